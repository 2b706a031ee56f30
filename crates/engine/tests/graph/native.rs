//! C, C++, Go and Swift.

use serde_json::json;

use crate::check;
use crate::support::Project;

#[test]
fn annotated_members_and_the_fixture_of_a_test() {
    check(
        r#"
=== kiln.cc
struct Lid { void lift() LOCKS(mu) {} };
class KilnTest {
 protected:
  Lid* lid GUARDED_BY(mu);
  void load() {}
};
TEST_F(KilnTest, Opens) {
  load(); // => KilnTest.load
  lid->lift(); // => Lid.lift
}
"#,
    );
}

#[test]
fn the_nearest_body_and_that_of_the_usual_build() {
    check(
        r#"
=== include/once.h
void once(void);
=== unix/once.c
void once(void) {}
=== win/once.c
void once(void) {}
=== unix/loop.c
#include "once.h"
#ifdef __APPLE__
static void wait(void) {}
#else
static void wait(void) {}
#endif
void run(void) {
  once(); // => unix/once.c:once ?win/once.c:once
  wait(); // => wait#2
}
=== main.c
#include "once.h"
void start(void) { once(); } // => include/once.h:once ?win/once.c:once
"#,
    );
}

#[test]
fn namespaces_through_arguments_headers_and_macros() {
    check(
        r#"
=== kiln.h
namespace shop { struct Pot {}; inline void glaze(Pot pot) {} }
namespace yard { inline int dig() { return 1; } }
using namespace yard;
KILN_BEGIN_NAMESPACE
inline void fire() {}
KILN_END_NAMESPACE
=== main.cc
#include "kiln.h"
void run(shop::Pot pot) {
  glaze(pot); // => kiln.h:shop.glaze
  dig(); // => kiln.h:yard.dig
  kiln::fire(); // => kiln.h:fire
  Counter counter(yard::dig()); // => kiln.h:yard.dig
}
"#,
    );
}

#[test]
fn a_const_receiver_takes_the_const_method() {
    check(
        r#"
=== main.cc
struct Rack {
  int top() { return 1; }
  int top() const { return 2; }
};
void run(Rack& own, const Rack* lent) {
  own.top(); // => Rack.top
  lent->top(); // => Rack.top#2
}
"#,
    );
}

#[test]
fn a_declaration_and_its_definition_have_the_same_uses() {
    let project = Project::new(
        r#"
=== rack.h
struct Cursor {
  virtual int key() = 0;
};
template <class T> struct Rack {
  struct Cursor {
    int key();
  };
};
template <class T> int Rack<T>::Cursor::key() { return 0; }
=== main.cc
#include "rack.h"
int run(Rack<int>::Cursor cursor) { return cursor.key(); }
"#,
    );
    let count = |place: &str| {
        let answer = project.workspace.ask("find_references", json!({"symbol_name": place})).unwrap().fields;
        answer["references"].as_array().unwrap().len()
    };
    assert_eq!([count("rack.h:6"), count("rack.h:9"), count("rack.h:2")], [1, 1, 0]);
}

#[test]
fn go_type_arguments_and_new_of_a_value() {
    check(
        r#"
=== go.mod
module studio
=== main.go
package main
type Pot struct{}
func (Pot) Fire() {}
func Only[T any](all []T) T { return all[0] }
func Fresh[T any]() T { panic(1) }
func throw() Pot { return Pot{} }
func main() {
	pots := []Pot{}
	Only[Pot](pots).Fire() // => Only Pot.Fire
	Fresh[Pot]().Fire() // => Fresh Pot.Fire
	makers := []func(int) Pot{}
	makers[0](1).Fire() // => Pot.Fire
	new(throw()).Fire() // => throw Pot.Fire
	pot := pots[0]
	new(pot).Fire() // => Pot.Fire
	new(Pot).Fire() // => Pot.Fire
	_ = new(len(pots) + 1)
	_ = new([]func(int))
}
"#,
    );
}

#[test]
fn go_calls_the_bodies_for_the_usual_systems() {
    check(
        r#"
=== go.mod
module studio
=== lock_linux.go
package main
func Lock() {}
=== lock_plan9.go
package main
func Lock() {}
=== main_test.go
package main_test
import main "studio"
func run() { main.Lock() } // => lock_linux.go:Lock ?lock_plan9.go:Lock
"#,
    );
}

#[test]
fn swift_members_by_the_type_of_their_place() {
    check(
        r#"
=== Kiln.swift
struct Cone { static func of(_ number: Int) -> Cone { fatalError() } }
struct Shelf { static func of(_ number: Int) -> Shelf { fatalError() } }
func fire(to cone: Cone) {}
func day() {
    fire(to: .of(6)) // => fire Cone.of
    let shelf: Shelf = .of(1) // => Shelf.of
}
"#,
    );
}
