//! The faults of Go, Rust, C and C++, beside the valid code that looks like them.

use crate::check;

#[test]
fn go_counts_results() {
    check(
        r#"
=== go.mod
module m
=== a.go
package m
func none() {}
func one() int { return 1 }
func two() (int, error) { return 1, nil }
func pair(n int, err error) {}
func all(values ...any) {}
func named() (n int, err error) { return }
func passed() (int, error) { return two() }
func short() (int, error) { return 1 } // => short!Miscount
func bare() int { return } // => bare!Miscount
func wrong() int { return two() } // => two!Miscount
func run(next func() (int, bool)) {
	two()
	defer two()
	pair(two())
	all(two())
	_, _ = two()
	_, _ = next()
	_ = next() // => next!Miscount
	_, _ = one() // => one!Miscount
	_ = none() // => none!Miscount
	all(two(), 1) // => two!Miscount
	pair(one()) // => pair!Misfit(1/2)
	if two() > 1 {} // => two!Miscount
}
"#,
    );
}

#[test]
fn go_names_are_declared_once_and_used() {
    check(
        r#"
=== go.mod
module m
require example.com/go-yaml v1.0.0
require example.com/other v1.0.0
=== a.go
package m
import (
	"fmt"
	"os" // => os!Unused
	"m/nowhere" // => m/nowhere!MissingModule
	"m/gen" // => m/gen?MissingModule
)
var handlers []func(int)
func init() {}
func total() {
	left := 1 // => left!Unused
	for _, n := range []int{1} { fmt.Println(n, len(""), nowhere.X, gen.X) }
	totl() // => totl!Unbound(total)
}
=== b.go
package m
func init() {}
func total() {} // => total!Redeclared
func clean(i int) {
	handlers[i](1)
	strings.TrimSpace("") // => strings!Unbound
}
=== c.go
package m
import "example.com/other"
var _ = renamed.Value
=== open_linux.go
package m
func open() {}
=== shut_linux.gen.go
package m
func shut() {}
=== shut_windows.gen.go
package m
func shut() {}
=== open_other.go
//go:build !linux
package m
func open() {}
=== testdata/bad.go
package bad
var _ = missing // => missing?Unbound
"#,
    );
}

#[test]
fn go_types_have_their_members_and_fields() {
    check(
        r#"
=== go.mod
module m
=== a.go
package m
import "sync"
type Point struct { X, Y int }
type Safe struct { sync.Mutex; count int }
type Level int
const _ Level = 0
type Names map[string]int
type Shape interface { Area() int }
type Box[T any] struct { item T }
func (p Point) Area(scale int) int { return 0 }
func move(p Point, to Level, name string) {}
func run(safe *Safe, level Level, shape Shape, key string, n int) {
	safe.Lock()
	_ = safe.cuont // => cuont!MissingMember(count)
	level.Up() // => Up!MissingMember
	shape.Aria() // => Aria!MissingMember(Area)
	_ = Names{key: 1}
	_ = map[Point]int{{X: 1}: 2} // => X=a.go:Point.X
	_ = []map[string]Point{{key: {Y: 1}}} // => Y=a.go:Point.Y key:Local
	_ = Point{Z: 1} // => Z!MissingMember
	_ = []Point{{1, 2}, {1}} // => Point!Miscount
	var _ Box[int, int] // => Box!Miscount
	var _ Shape = Point{} // => Area!Unsatisfied
	move(Point{}, 2, key)
	_ = Point{}
	var _ Level = n // => !WrongType
	var _ string = 1 // => !WrongType
	var _ map[string]int = Names{}
}
"#,
    );
}

#[test]
fn rust_modules_lack_only_what_no_macro_or_glob_can_give() {
    check(
        r#"
=== Cargo.toml
[package]
name = "shop"
[dependencies]
rayon = "1"
=== src/lib.rs
mod made;
mod plain;
mod wide;
mod absent; // => absent!MissingModule
use made::Anything;
use plain::Tll; // => Tll!MissingMember(Till)
use plain::{Mode::*, Till};
fn run(till: Till) -> Option<Cart> { // => Cart!Unbound
    let _ = (Fast, u8::MAX, matches!(till, other if other.ready));
    let _ = HashMap::new(); // => HashMap!Unbound
    println!("{a} {}", totl, a = 1); // => totl!Unbound
    None
}
fn twice() {}
fn twice() {} // => twice!Redeclared
#[cfg(unix)]
fn either() {}
#[cfg(windows)]
fn either() {}
=== src/plain.rs
pub struct Till;
pub enum Mode { Fast }
=== src/made.rs
make_types!();
=== src/wide.rs
use rayon::prelude::*;
fn run(_: impl ParallelIterator) {}
=== src/unmounted.rs
fn run() { nothing(); }
"#,
    );
}

#[test]
fn rust_types_lack_only_what_no_trait_can_give() {
    check(
        r#"
=== Cargo.toml
[package]
name = "shop"
[dependencies]
tap = "1"
=== src/lib.rs
use std::sync::Arc;
mod tapped;
#[derive(Clone, Debug)]
pub struct Till { cash: u32 }
impl Till { fn open(&self, key: u8) {} }
#[derive(Getters)]
struct Derived;
struct Walk;
impl Iterator for Walk { type Item = u8; fn next(&mut self) -> Option<u8> { None } }
struct Wrap;
impl std::ops::Deref for Wrap { type Target = str; fn deref(&self) -> &str { "" } }
enum Mode { Fast }
fn run(till: Till, shared: Arc<Till>, derived: Derived, walk: Walk, wrap: Wrap, tills: Vec<Till>, raw: *const Till) {
    till.clone().to_owned();
    till.opem(); // => opem!MissingMember(open)
    till.cash(); // => cash!MissingMember(cash)
    shared.cahs; // => cahs!MissingMember
    shared.open(); // => open!Misfit(0/1)
    Till::open(&till, 1);
    Mode::Slow; // => Slow!MissingMember
    derived.anything();
    walk.step_by(2);
    wrap.trim();
    tills.get(0..2).unwrap().len();
    unsafe { raw.read() };
}
=== src/tapped.rs
use tap::Tap;
fn run(till: crate::Till) { till.tap(); }
"#,
    );
}

#[test]
fn rust_literals_and_patterns_have_their_fields() {
    check(
        r#"
=== Cargo.toml
[package]
name = "shop"
=== src/lib.rs
struct Point { x: u8, y: u8, #[cfg(test)] z: u8 }
enum Shape { Dot, Line(u8, u8), Ring { radius: u8 } }
fn pair() -> (u8, u8) { (1, 2) }
fn run(shape: Shape, old: Point) {
    Point { x: 1, y: 2 };
    Point { x: 1, ..old };
    Point { x: 1 }; // => y!MissingField
    Shape::Ring { radios: 1, radius: 1 }; // => radios!UnknownField
    Shape::Dot(1); // => Dot!Miscount
    let (_, _, _) = pair(); // => pair!Miscount
    let (_, ..) = pair();
    match shape {
        Shape::Dot | Shape::Line(_, _) | Shape::Line(..) | Shape::Ring { .. } => {}
        Shape::Line(_) => {} // => Line!Miscount
        Shape::Line => {} // => Line!Miscount
        Shape::Ring {} => {} // => radius!MissingField
    }
}
"#,
    );
}

#[test]
fn rust_traits_types_and_futures_must_fit() {
    check(
        r#"
=== Cargo.toml
[package]
name = "shop"
=== src/lib.rs
trait Store { type Key; fn save(&self, size: u8); }
struct Disk;
struct Cache<K, V = u8>(K, V);
impl Store for Disk { // => Key!Unimplemented
    fn save(&self) {} // => save!Miscount
    fn load(&self) {} // => load!OverridesNothing
}
fn find() -> Option<Disk> { None }
fn boxed(disk: &Box<Disk>) -> &Disk { disk }
fn plain() -> Disk { find() } // => !WrongType
struct Vector;
fn named(name: String) -> Vector { name } // => !WrongType
fn sized(_: Cache<u8>, _: Cache<u8, u8>, _: Cache) {} // => Cache!Miscount
async fn fetch() -> Result<u8, u8> { Ok(1) }
async fn run(size: u8) -> Result<u8, u8> {
    let _: u32 = size; // => !WrongType
    let later = fetch();
    later.await?;
    fetch().await?;
    fetch()?; // => fetch!NotAwaited
    fetch(); // => fetch?NotAwaited
    Ok(size)
}
"#,
    );
}

#[test]
fn rust_code_that_only_looks_wrong_has_no_fault() {
    check(
        r#"
=== Cargo.toml
[package]
name = "shop"
=== src/lib.rs
type Span = std::ops::Range<usize>;
struct Unit;
impl Unit { fn ping(&self, times: u8) {} }
#[derive(Default)]
struct Job { run: Option<u8>, step: fn(u8) }
struct Pair<A, #[cfg(test)] B>(A);
enum Kind { Two(u8, u8) }
trait Loud { fn shout(&self) {} }
impl<T> Loud for T {}
impl From<Unit> for Vec<u8> { fn from(_: Unit) -> Vec<u8> { Vec::new() } }
#[cfg(unix)]
type Word = u32;
#[cfg(not(unix))]
type Word = u64;
#[cfg(not(unix))]
fn wide(word: u64) -> Word { word } // => ?WrongType
impl Job {
    fn start(&self, kind: Kind, each: impl Fn(Pair<u8>)) {
        Unit.ping(1);
        Self::default().start(kind, each);
        (self.step)(1);
        self.shout();
        let _: Vec<Job> = Vec::from([Job::default()]);
        let _ = |end: usize| 0 as u32..end;
        let _ = |start: u8, end: u8| start as u32..(start + end) as u32;
        matches!(kind, Kind::Two(..));
    }
    fn shown(&self) -> &(dyn Loud + 'static) { self }
    fn part(bytes: Vec<u8>, range: Option<Span>) -> Option<Vec<u8>> { range.map(|range| &bytes[range]) }
    fn pinned(self: std::pin::Pin<&mut Self>) { self.get_unchecked_mut(); }
}
"#,
    );
}

#[test]
fn rust_finds_what_a_half_done_change_leaves() {
    check(
        r#"
=== Cargo.toml
[package]
name = "shop"
=== src/lib.rs
mod inner { pub(crate) struct Secret; }
pub use inner::Secret; // => Secret!Inaccessible
trait Listing { fn first(&self); }
struct Till { cash: u8 }
impl Till { fn count(&self) {} }
impl Gone {} // => Gone!Unbound
enum Kind { One }
fn find() -> Option<Till> { None }
fn run(till: Till, kind: Kind) {
    find().count(); // => count!MissingMember
    find().cash; // => cash!MissingMember
    find().is_some();
    till.first(); // => first!MissingMember
    matches!(kind, Kind::Gone); // => Gone!MissingMember(One)
    log::info!("{}", till.total); // => total!MissingMember
}
"#,
    );
}

#[test]
fn c_proves_only_what_no_macro_can_change() {
    check(
        r#"
=== motor.h
#ifndef MOTOR_H
#define MOTOR_H
#define BOTH 1, 2
#define pace speed
typedef struct motor { int speed; } motor_t;
struct grown { COMMON_FIELDS; int size; };
int start(int mode, int speed);
int stop(void);
int old();
#endif
=== main.c
#include "motor.h"
int run(motor_t *motor, struct grown *grown) {
  start(1); // => start!Misfit(1/2)
  start(BOTH); // => start?Misfit(1/2)
  stop(1); // => stop!Misfit(1/0)
  old(1); // => old?Misfit(1/0)
#ifdef FAST
  motor->turbo;
#endif
  return motor->pace + grown->flags + motor->sped; // => sped!MissingMember(speed)
}
=== shim.h
struct event { int fd; };
=== poll.c
#ifdef __MVS__
#include "shim.h"
#endif
int wait(struct event *event) { return event->data; }
=== door.cpp
class Door { int width; public: Door(); void open(int wide, int fast = 0); };
Door::Door() : width(1) {}
void oil(int wide) { Guard guard(wide); }
void care() { oil(1); }
void run(Door *door) {
  door->open(1);
  door->open(); // => open!Misfit(0/1)
  door->shut(); // => shut!MissingMember
}
"#,
    );
}
