//! The types that untyped code gets from doc comments, derived types and callers.

use crate::check;
use crate::support::Project;

#[test]
fn a_parameter_has_the_type_that_all_callers_pass() {
    check(
        r#"
=== oven.py
class Oven:
    def heat(self): ...
class Stove:
    def heat(self): ...
class Baker:
    def __init__(self, oven):
        self.oven = oven
    def bake(self):
        self.oven.heat() # => heat~oven.py:Oven.heat
def warm(thing, twice=False):
    thing.heat() # => heat~oven.py:Oven.heat
    thing.cool() # => cool:UnknownReceiver
    thing.heat(1, 2) # => heat~oven.py:Oven.heat
def either(thing):
    thing.heat() # => heat:UnknownReceiver
def unseen(thing):
    thing.heat() # => heat:UnknownReceiver
=== main.py
from oven import *
def run(anything):
    Baker(Oven())
    warm(Oven())
    warm(thing=Oven(), twice=True)
    warm(None)
    either(Oven())
    either(Stove())
    unseen(Oven())
    unseen(anything)
"#,
    );
}

#[test]
fn a_changed_call_resolves_its_callee_again_and_another_edit_does_not() {
    let mut project = Project::new(
        r#"
=== oven.js
export class Oven { heat() {} }
export function warm(thing) { thing.heat(); }
=== main.js
import { Oven, warm } from "./oven.js";
function run() { warm(new Oven()); }
"#,
    );
    let main = |body: &str| format!("import {{ Oven, warm }} from './oven.js';\nfunction run() {{ {body} }}");
    assert_eq!(project.write("main.js", Some(&main("const n = 1; warm(new Oven());"))), ["main.js"]);
    assert_eq!(project.write("main.js", Some(&main("warm(1);"))), ["oven.js", "main.js"]);
}

#[test]
fn a_name_that_many_files_call_costs_nothing() {
    let callers: String = (0..20).map(|n| format!("\n=== m{n}.py\nfrom oven import *\nwarm(Oven())")).collect();
    let oven = "\n=== oven.py\nclass Oven:\n    def heat(self): ...\ndef warm(thing):\n    thing.heat()";
    let mut project = Project::new(&format!("{oven}{callers}"));
    assert_eq!(project.write("m0.py", Some("from oven import *\nwarm(1)")), ["m0.py"]);
    for n in 1..20 {
        project.write(&format!("m{n}.py"), None);
    }
    project.write("m0.py", Some("from oven import *\nwarm(Oven())"));
    let oven = project.id("oven.py");
    assert!(project.resolutions[&oven].links.proven.iter().any(|link| link.is_guess));
}

#[test]
fn doc_comments_give_types_and_ground_no_fault() {
    check(
        r#"
=== Shop.php
<?php
class Item { public function price() {} }
class Gift extends Item { public function wrap() {} }
class Shop {
    /** @var array<string, Item> */
    private array $items = [];
    /**
     * @param Gift $gift
     * @param Item[]|null $more
     */
    public function sell(Item $gift, $more) {
        $gift->wrap(); // => wrap=Shop.php:Gift.wrap
        foreach ($this->items as $name => $item) { $item->price(); } // => price=Shop.php:Item.price
        $more[0]->price(1, 2); // => price=Shop.php:Item.price
        $more[0]->wrap(); // => wrap:UnknownReceiver
    }
}
=== map.js
export class Tile { draw() {} }
=== view.js
/**
 * @param {Array<import("./map.js").Tile>} tiles
 * @param {Options} options
 */
export function show(tiles, options) {
  tiles.forEach((tile) => tile.draw()); // => draw=map.js:Tile.draw
  options.tile.draw(); // => draw:UnknownReceiver
}
=== till.rb
class Till
  def ring; end
  # @param tills [Array<Till>]
  def self.close(tills)
    tills.each { |till| till.ring } # => ring=till.rb:Till.ring
  end
end
"#,
    );
}

#[test]
fn ruby_follows_readers_blocks_and_mixins() {
    check(
        r#"
=== shop.rb
class Drawer
  def open; end
end
module Counting
  def count
    total # => total=shop.rb:Till.total
  end
  module ClassMethods
    def audit; end
  end
end
class Till
  include Counting
  attr_reader :drawer
  attr_writer :code
  def initialize
    @drawer = Drawer.new
  end
  def code; end
  def total; end
  def self.with_drawer
    yield Drawer.new
  end
  def ring
    total = total() # => total=shop.rb:Till.total
    dup.total # => total=shop.rb:Till.total
    drawer.open # => open=shop.rb:Drawer.open
    code # => code=shop.rb:Till.code#2
    File.open("a") # => open:External
  end
end
class String
  def shout; end
end
Till.with_drawer { |drawer| drawer.open } # => open=shop.rb:Drawer.open
Till.audit # => audit=shop.rb:Counting.ClassMethods.audit
"a".shout # => shout=shop.rb:String.shout
"#,
    );
}

#[test]
fn promises_keep_the_type_of_each_part() {
    check(
        r#"
=== glaze.js
export function dip() {}
=== paint.js
export function dip() {}
=== main.js
export async function finish() {
  const { dip } = await import("./glaze.js");
  dip(); // => dip=glaze.js:dip
  const [glaze, paint] = await Promise.all([import("./glaze.js"), import("./paint.js")]);
  glaze.dip(); // => dip=glaze.js:dip
  paint.dip(); // => dip=paint.js:dip
}
"#,
    );
}

#[test]
fn a_star_brings_what_its_module_offers() {
    check(
        r#"
=== red.py
def fire(): ...
def _cool(): ...
=== white.py
__all__ = ["glaze", "_cool"]
def glaze(): ...
def fire(): ...
def _cool(): ...
=== main.py
from red import *
from white import *
fire() # => fire=red.py:fire
glaze() # => glaze=white.py:glaze
_cool() # => _cool=white.py:_cool
"#,
    );
}

#[test]
fn a_doc_comment_does_not_prove_a_file_that_is_only_guessed() {
    check(
        r#"
=== shop/lib/item.rb
class Item
  def price; end
end
=== other/lib/item.rb
class Other; end
=== shop/app/sell.rb
require "item"
# @param item [Item]
def sell(item)
  item.price # => price~shop/lib/item.rb:Item.price
end
"#,
    );
}
