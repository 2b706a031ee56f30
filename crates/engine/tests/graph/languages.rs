use crate::check;

#[test]
fn python_library_methods_are_not_ours() {
    check(
        r#"
=== club.py
def join(name): ...
class Shelf:
    def append(self, book): ...
=== main.py
from club import join as enrol, Shelf
enrol("Ada")  # => club.py:join
", ".join(["Ada"])
books = []
books.append(1)
def put(anything):
    anything.append(1)  # => ?Shelf.append
def shadowed(enrol):
    enrol()
"#,
    );
}

#[test]
fn python_receivers_come_from_returns_fields_loops_and_super() {
    check(
        r#"
=== shop.py
class Base:
    def total(self): ...
class Cart(Base):
    def total(self):
        return super().total()  # => Base.total
Either = Union[str, "Till"]
def pay(either: Either):
    either.ring()  # => Till.ring
def load() -> list[Cart]: ...
async def fetch() -> Cart: ...
class Till:
    def __init__(self):
        self.cart = Cart()  # => Cart
    async def ring(self):
        self.cart.total()  # => Cart.total
        for cart in load():  # => load
            cart.total()  # => Cart.total
        (await fetch()).total()  # => fetch Cart.total
"#,
    );
}

#[test]
fn python_star_imports_and_reexports() {
    check(
        r#"
=== src/pkg/__init__.py
from .inner import *
=== src/pkg/inner.py
def run(): ...
=== other.py
def run(): ...
=== main.py
import pkg
pkg.run()  # => src/pkg/inner.py:run
"#,
    );
}

#[test]
fn typescript_generics_and_callback_parameters() {
    check(
        r#"
=== a.ts
export class Box<T> { constructor(public item: T) {} each(visit: (item: T) => void) {} }
export class Pen { write() {} }
export class Disk { write() {} }
=== b.ts
import { Box, Pen as Quill } from "./a.js";
const pen = new Quill(); // => a.ts:Pen
const box = new Box(pen); // => a.ts:Box.constructor
box.item.write(); // => a.ts:Pen.write
box.each((item) => item.write()); // => a.ts:Box.each a.ts:Pen.write
[pen].map((each) => each.write()); // => a.ts:Pen.write
process.stdout.write("");
function loose(thing: any) { thing.write(); } // => ?Disk.write
"#,
    );
}

#[test]
fn typescript_interface_calls_go_to_the_declaration() {
    check(
        r#"
=== a.ts
interface Shape { area(): number }
class Square implements Shape { area() { return 1; } }
export function measure(shape: Shape) {
  return shape.area(); // => Shape.area ?Square.area
}
"#,
    );
}

#[test]
fn java_overloads_inheritance_and_library_calls() {
    check(
        r#"
=== p/Log.java
package p;
public class Log {
  public void add(String text) {}
  public void add(int number) {}
  public static Log open() { return null; }
}
=== q/App.java
package q;
import java.util.*;
import static p.Log.open;
class App extends p.Log {
  void run(List<App> apps) {
    open().add(1); // => p/Log.java:Log.open p/Log.java:Log.add#2
    apps.add(this);
    apps.forEach(app -> app.add("x")); // => p/Log.java:Log.add
  }
}
"#,
    );
}

#[test]
fn go_promoted_methods_and_renamed_imports() {
    check(
        r#"
=== go.mod
module example.com/shop
=== store/store.go
package store
type Base struct{}
func (b *Base) Close() {}
type Store struct{ *Base }
func Open() (*Store, error) { return nil, nil }
=== main.go
package main
import (
	"os"
	db "example.com/shop/store"
)
func main() {
	s, _ := db.Open() // => store/store.go:Open
	s.Close() // => store/store.go:Base.Close
	f, _ := os.Open("x")
	f.Close()
}
"#,
    );
}

#[test]
fn rust_workspaces_reexports_and_wrappers() {
    check(
        r#"
=== Cargo.toml
[workspace]
members = ["core", "app"]
=== core/Cargo.toml
[package]
name = "my-core"
=== core/src/lib.rs
mod pen;
pub use pen::Pen as Quill;
=== core/src/pen.rs
pub struct Pen;
impl Pen { pub fn new() -> Option<Box<Self>> { None } pub fn len(&self) {} }
=== app/Cargo.toml
[package]
name = "app"
[dependencies]
my-core = { path = "../core" }
=== app/src/main.rs
fn main() {
    if let Some(pen) = my_core::Quill::new() { // => core/src/pen.rs:Pen.new
        pen.len(); // => core/src/pen.rs:Pen.len
    }
    "text".len();
}
"#,
    );
}

#[test]
fn kotlin_extensions_need_an_import() {
    check(
        r#"
=== a/Text.kt
package a
fun String.shout() = this
class Outer {
    fun greet() {}
    inner class Inner {
        fun greet() {
            this@Outer.greet() // => Outer.greet
        }
    }
}
=== b/Text.kt
package b
fun String.shout() = this
=== c/Use.kt
package c
import b.*
fun run(text: String) {
    text.shout() // => b/Text.kt:shout
}
=== d/Use.kt
package d
import library.shout
fun run(text: String) {
    text.shout()
}
"#,
    );
}

#[test]
fn swift_labels_choose_the_overload() {
    check(
        r#"
=== Sources/App/Door.swift
class Door {
    func open(with key: Key) {}
    func open(code: Int, twice: Bool = false) {}
}
struct Key {
    func turn() {}
}
func enter(through door: Door, _ key: Key) {
    door.open(with: key) // => Door.open
    door.open(code: 1) // => Door.open#2
    key.turn() // => Key.turn
}
"#,
    );
}

#[test]
fn csharp_extensions_bases_and_tuples() {
    check(
        r#"
=== A.cs
namespace Shop {
  public class Item { public virtual void Ship() {} }
  public static class Ours { public static bool IsFree(this in Item item) => true; }
}
namespace Other {
  public static class Theirs { public static bool IsFree(this Shop.Item item) => true; }
}
=== B.cs
using Shop;
class Parcel : Item {
  public override void Ship() {
    base.Ship(); // => A.cs:Shop.Item.Ship
    this.Ship(); // => Parcel.Ship
  }
  void Send((Item, int) pair) {
    var (item, count) = pair;
    item.IsFree(); // => A.cs:Shop.Ours.IsFree
  }
}
"#,
    );
}

#[test]
fn c_prototypes_lead_to_the_body() {
    check(
        r#"
=== lib.h
int run(struct state *s, size_t count);
=== lib.c
#include "lib.h"
static void help(void) {}
int run(struct state *s, unsigned long count) {
  help(); // => help
}
=== main.c
#include "lib.h"
static void help(void) {}
int main(void) {
  help(); // => help
  return run(0, unknown); // => lib.c:run
}
#define AGAIN run(0, 0) // => ?run
"#,
    );
}

#[test]
fn c_sees_through_includes_and_doubts_a_header_for_each_processor() {
    check(
        r#"
=== include/os/io.h
#include "log.h"
#include <asm/port.h>
=== include/os/log.h
#define trace(text) 0
=== tools/include/os/io.h
#define trace(text) 1
=== arch/arm/include/asm/port.h
static inline int peek(void) { return 0; }
=== arch/x86/include/asm/port.h
static inline int peek(void) { return 1; }
=== arch/mips/port.c
int peek(void) { return 2; }
=== drivers/shared.c
static void reset(void) {}
=== drivers/disk.c
#include <os/io.h>
#include "shared.c"
void probe(void) {
  trace("disk"); // => include/os/log.h:trace
  reset(); // => drivers/shared.c:reset
  peek(); // => ?arch/mips/port.c:peek
}
=== arch/x86/boot.c
#include <asm/port.h>
void boot(void) {
  peek(); // => arch/x86/include/asm/port.h:peek
  reset();
}
"#,
    );
}

#[test]
fn cpp_members_defined_out_of_line() {
    check(
        r#"
=== db.h
namespace kv {
class Slice { public: Slice(const char *text); };
class Db { public: void Put(const Slice &key, int flags = 0); };
}
=== db.cc
#include "db.h"
namespace kv {
void Db::Put(const Slice &key, int flags) {}
}
=== main.cc
#include "db.h"
#include <memory>
void run(std::unique_ptr<kv::Db> db) {
  db->Put("key"); // => db.cc:kv.Db.Put
}
"#,
    );
}

#[test]
fn ruby_constants_mixins_and_unknown_receivers() {
    check(
        r#"
=== lib/shop.rb
module Shop
  module Priced
    def price; end
  end
  class Item
    include Priced
    def self.find; end
  end
  def self.run(thing)
    Item.find # => Shop.Item.find
    Item.new.price # => Shop.Item Shop.Priced.price
    thing.price # => ?Priced.price
  end
end
"#,
    );
}

#[test]
fn php_aliases_parents_and_typed_properties() {
    check(
        r#"
=== src/Mail.php
<?php
namespace App;
class Mail { public function send() {} public static function make(): Mail {} }
=== src/Post.php
<?php
namespace Other;
use App\Mail as Letter;
class Post extends Letter {
  public function __construct(private Letter $letter) {}
  public function send() {
    parent::send(); // => src/Mail.php:Mail.send
    $this->letter->send(); // => src/Mail.php:Mail.send
    Letter::make(); // => src/Mail.php:Mail.make
  }
}
"#,
    );
}
