//! The faults of Ruby and PHP code, beside what only looks like one.

use crate::check;

#[test]
fn ruby_arguments_go_by_count_and_keyword() {
    check(
        r#"
=== till.rb
class Till
  def initialize(drawer, currency: :eur); end
  def ring(note = nil, amount); end
  def log(options); end
  alias charge ring
  def run(&block)
    ring(1, &block)
    ring(:symbol)
    ring(1, 2) { }
    log(a: 1, b: 2)
    charge(1)
    ring(1, 2, 3) # => ring!Misfit(3/1)
  end
end
class Shop < Till
  def log(options)
    super
  end
end
Till.new # => Till!Misfit(0/1)
Till.new(1, curency: :gbp) # => Till!Misfit(no:curency)
"#,
    );
}

#[test]
fn a_ruby_method_is_missing_only_if_nothing_can_make_it() {
    check(
        r#"
=== till.rb
class Till
  def initialize; end
  def ring(amount)
    count ||= 0
    puts count, amont # => amont!Unbound(amount)
    Outside.configure { anything }
  end
end
class Proxy
  def initialize; end
  def method_missing(name); end
end
class Record
  has_many :things
  def initialize; end
end
class Time
  def noon; end
end
Till.new.rang # => rang!MissingMember(ring)
Till.new.to_json
Till.new.things
Proxy.new.whatever
Record.new.thing_ids
Time.now
"#,
    );
}

#[test]
fn php_types_members_and_arguments() {
    check(
        r#"
=== Till.php
<?php
namespace App\Shop;
enum Coin { case Penny; }
abstract class Base { function run() { $this->later(); } }
class Magic { function __call($name, $args) {} }
class Till extends Base {
  const LIMIT = 1;
  function __construct(public int $drawer) {}
  function ring(int $amount) {}
  function later() {}
}
=== Shop.php
<?php
namespace App;
class Shop {}
trait Quiet { private function hush() {} }
=== Main.php
<?php
namespace App;
use App\Shop\{Base, Coin, Magic, Till};
use App\Shop\Tills; // => Tills!MissingMember(Till)
use App\Plugin\Extra;
use Vendor\Thing;
interface Pet { function feed(); }
class Cat implements Pet { // => feed!Unimplemented
  #[\Override] function purr() {} // => purr!OverridesNothing
}
class Cage { function __construct(private array &$pets = []) {} }
new Cage();
class Mouse { use Quiet; function run() { $this->hush(); } }
function run(Till $till, Magic $magic) {
  new Till(drawer: 1); // => drawer=Till.php:Till.drawer
  new Till(); // => Till!Misfit(0/1)
  new Base(); // => Base!Abstract
  new Exception(); // => Exception!Unbound
  new \Exception(strlen(PHP_EOL));
  $till->RING('1');
  $till->ring([1]); // => amount_of_ring!WrongType
  run($magic, $magic); // => till_of_run!WrongType
  $till->ring($magic->$till);
  $till->rang(1); // => rang!MissingMember(ring)
  $till->ring(amont: 1); // => ring!Misfit(no:amont)
  $till->ring(1, 2); // => ring?Misfit(2/1)
  $til->ring(1); // => $til!Unbound($till)
  preg_match('/a/', 'a', $found);
  $magic->anything(Coin::cases(), $found);
  Coin::Peny; // => Peny!MissingMember(Penny)
  Till::LIMITS; // => LIMITS!MissingMember(LIMIT)
}
"#,
    );
}
