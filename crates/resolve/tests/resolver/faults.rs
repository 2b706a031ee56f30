//! The faults that are found, beside the tempting ones that are none.

use crate::check;

#[test]
fn a_module_lacks_a_name_only_if_it_declares_all_that_it_has() {
    check(
        r#"
=== price.ts
export function roundPrice() {}
function secret() {}
=== barrel.ts
export * from "./price";
=== open.ts
export * from "node:fs";
=== outer.ts
export * from "./open";
=== legacy.js
exports.one = 1;
=== cart.ts
import { roundPrise } from "./barrel"; // => roundPrise!MissingMember(roundPrice) roundPrise:Missing
import { secret } from "./price"; // => secret!Inaccessible
import { readFile } from "./outer";
import { two } from "./legacy";
import "./nowhere"; // => ./nowhere!MissingModule
=== price.py
def round_price(): ...
=== lazy.py
def __getattr__(name): ...
=== cart.py
from price import round_prise  # => round_prise!MissingMember(round_price)
from lazy import anything
"#,
    );
}

#[test]
fn go_is_resolved_exactly() {
    check(
        r#"
=== go.mod
module m
=== disk/disk.go
package disk
import "os"
type Disk struct { Size int; hidden int }
type File struct { os.File }
type Store interface { Save() }
func Open(name string, mode int) Disk { return Disk{} }
func Both() (string, int) { return "", 0 }
=== main.go
package main
import "m/disk"
func run(d disk.Disk, f disk.File) {
	disk.Opem() // => Opem!MissingMember(Open)
	disk.Open("a") // => Open!Misfit(1/2) Open:Misfit
	disk.Open(disk.Both())
	_ = d.Sise // => Sise!MissingMember(Size)
	_ = d.hidden // => hidden!Inaccessible hidden:Inaccessible
	f.Close()
	var _ disk.Store = d // => Save!Unsatisfied
}
"#,
    );
}

#[test]
fn java_visibility_goes_by_package_and_descent() {
    check(
        r#"
=== anywhere/Door.java
package kiln;
public class Door {
  protected void open() {}
  void oil() {}
  private int width;
}
=== elsewhere/Friend.java
package kiln;
class Friend {
  void run(Door door) {
    door.open();
    door.oil();
    int width = door.width; // => width!Inaccessible
  }
}
=== anywhere/Potter.java
package yard;
import kiln.Door;
class Potter {
  void run(Door door) {
    door.open(); // => open!Inaccessible
    door.oil(); // => oil!Inaccessible
  }
}
class Hatch extends Door { void run() { open(); } }
"#,
    );
}

#[test]
fn rust_visibility_goes_by_module_and_crate() {
    check(
        r#"
=== Cargo.toml
[package]
name = "shop"
=== src/lib.rs
pub mod domain;
mod inner;
fn at_root() {}
fn run() {
    domain::private(); // => private!Inaccessible
    domain::in_crate();
    domain::above();
}
=== src/inner.rs
pub fn open() { crate::at_root(); }
=== src/domain.rs
fn private() {}
pub(crate) fn in_crate() {}
pub(super) fn above() {}
mod tests { fn run() { super::private(); } }
=== tests/all.rs
fn run() {
    shop::domain::in_crate(); // => in_crate!Inaccessible
    shop::inner::open(); // => inner!Inaccessible
}
"#,
    );
}

#[test]
fn a_private_member_stays_in_its_class() {
    check(
        r#"
=== a.ts
class Safe {
  private code = 1;
  protected hint() { return this.code; }
}
class Vault extends Safe { run() { this.hint(); } }
new Safe().code; // => code!Inaccessible
new Safe().hint(); // => hint!Inaccessible
"#,
    );
}

#[test]
fn abstract_methods_are_owed_and_overrides_need_a_base() {
    check(
        r#"
=== Shape.java
interface Shape { int area(); boolean equals(Object other); default void draw() {} }
abstract class Partial implements Shape {}
class Square extends Partial { public int area() { return 1; } }
class Blob extends Partial { // => area!Unimplemented
  @Override public int size() { return 1; } // => size!OverridesNothing
  @Override public String toString() { return ""; }
}
class Task extends java.util.TimerTask { @Override public void run() {} }
=== src/lib.rs
trait Speak { fn speak(&self); fn rest(&self) {} }
struct Dog;
impl Speak for Dog { // => speak?Unimplemented
    fn bark(&self) {} // => bark?OverridesNothing
}
impl std::fmt::Display for Dog { fn fmt(&self) {} }
"#,
    );
}

#[test]
fn a_ruby_module_that_is_only_reopened_may_have_any_method() {
    check(
        r#"
=== helper.rb
require "rack"
module Minitest::Assertions
  def assert_file; end
end
module Rack
  module Utils
    def mine; end
  end
end
module Own
  def ours; end
end
=== checks.rb
class Qualified
  include Minitest::Assertions
  def initialize; end
  def run; assert(1); end
end
class Required
  include Rack::Utils
  def initialize; end
  def run; escape(1); end
end
class Whole
  include Own
  def initialize; end
  def run; vanish(1); end # => vanish!Unbound
end
"#,
    );
}
