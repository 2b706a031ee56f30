//! Rust's macros, modules and traits.

use serde_json::json;

use crate::check;
use crate::support::Project;

const MANIFEST: &str = "\n=== Cargo.toml\n[package]\nname = \"kiln\"\n[dependencies]\nglaze = \"1\"";

fn check_crate(fixture: &str) {
    check(&format!("{MANIFEST}{fixture}"));
}

#[test]
fn a_macro_makes_items_and_calls() {
    check_crate(
        r#"
=== src/lib.rs
fn round() {}
macro_rules! units {
    ($($name:ident => $body:expr),* $(,)?) => {$(
        struct $name;
        impl $name {
            fn raw(&self) {
                round(); // => round
                $body
            }
        }
    )*};
}
fn cool() {}
units! { // => units
    Cone => cool(), // => cool
    Degree => (),
}
fn heat(cone: Cone, degree: Degree) {
    cone.raw(); // => Cone.raw
    degree.raw(); // => Degree.raw
}
"#,
    );
}

const ACROSS_FILES: &str = r#"
=== src/lib.rs
#[macro_use]
mod macros;
with_wheel! { // => src/macros.rs:with_wheel
    mod wheel;
    pub fn log() {}
}
=== src/macros.rs
macro_rules! with_wheel { ($($item:item)*) => { $(#[cfg(feature = "wheel")] $item)* } }
macro_rules! getter {
    ($owner:ty, $field:ident: $type:ty) => {
        impl $owner { fn get(&self) -> &$type {
            $crate::log(); // => src/lib.rs:log
            &self.$field
        } }
    };
}
macro_rules! must { ($result:expr) => { match $result { Ok(value) => value, Err(_) => return } } }
=== src/wheel.rs
struct Clay;
impl Clay { fn knead(&self) {} }
struct Wheel { clay: Clay }
getter!(Wheel, clay: Clay); // => src/macros.rs:getter
fn throw(value: Result<Wheel, ()>) {
    let wheel = must!(value); // => src/macros.rs:must
    let value = Clay;
    wheel.get().knead(); // => Wheel.get Clay.knead
    value.knead(); // => Clay.knead
}
"#;

#[test]
fn macros_of_other_files_are_expanded() {
    check_crate(ACROSS_FILES);
}

#[test]
fn the_callers_of_a_macro_are_read_again_when_it_changes() {
    let project = Project::new(&format!("{MANIFEST}{ACROSS_FILES}"));
    let original = std::fs::read_to_string(project.root.join("src/macros.rs")).unwrap();
    let edited = original.replace("fn get", "fn fetch");
    let found = project.ask("find_symbol", json!({"name": "Wheel.get"}));
    assert_eq!(found["symbols"][0]["file"], "src/wheel.rs");
    for (step, text) in [&edited, "", &original].into_iter().enumerate() {
        project.write("src/macros.rs", text);
        project.workspace.refresh(None).unwrap();
        let updated = project.graph_of(&project.workspace);
        let rebuilt = project.graph_of(&project.reopened(&format!("fresh-{step}")));
        assert_eq!((&updated["nodes"], &updated["edges"]), (&rebuilt["nodes"], &rebuilt["edges"]));
        assert_eq!(updated.to_string().contains("Wheel.fetch"), step == 0);
    }
}

#[test]
fn what_is_not_expanded_leaves_calls_possible() {
    check_crate(
        r#"
=== src/lib.rs
pub trait Fire { fn fire(&self) {} }
glaze::make!(Cone fires);
struct Pot;
impl std::fmt::Debug for Pot {}
glaze::fire_for!(Pot);
fn heat(cone: Cone, pot: Pot) {
    cone.fire(); // => ?Fire.fire
    pot.fire(); // => ?Fire.fire
}
"#,
    );
}

#[test]
fn a_macro_without_end_costs_only_itself() {
    check_crate(
        r#"
=== src/lib.rs
macro_rules! twice { ($($all:tt)*) => {
    twice!($($all)* $($all)*); // => twice
} }
twice!(a); // => twice
fn cool() {}
fn heat() { cool() } // => cool
"#,
    );
}

#[test]
fn well_known_macros_and_derives() {
    check_crate(
        r#"
=== src/lib.rs
#[derive(Parser, Clone)]
struct Kiln;
impl Kiln { fn fire(&self) {} }
thread_local!(static OWN: Kiln = Kiln);
lazy_static! { static ref SHARED: Kiln = Kiln; }
cfg_if::cfg_if! {
    if #[cfg(windows)] { mod door; use door::open; } else { mod lid; use lid::open; }
}
fn main() {
    Kiln::parse().fire(); // => Kiln.fire
    OWN.with(|kiln| kiln.fire()); // => Kiln.fire
    SHARED.fire(); // => Kiln.fire
    open(); // => src/lid.rs:open ?src/door.rs:open
}
=== src/door.rs
pub fn open() {}
=== src/lid.rs
pub fn open() {}
"#,
    );
}

#[test]
fn modules_by_path_and_beside_a_function_of_their_name() {
    check_crate(
        r#"
=== src/lib.rs
#[path = "other/place.rs"]
mod shelf;
mod fire;
pub use self::fire::fire;
=== src/fire.rs
pub fn fire() {}
=== src/other/place.rs
use glaze::prelude::*;
use std::io::prelude::*;
fn load() {
    crate::fire(); // => src/fire.rs:fire
    super::fire::fire(); // => src/fire.rs:fire
}
"#,
    );
}

#[test]
fn the_implementation_that_runs() {
    check_crate(
        r#"
=== src/lib.rs
use std::fmt;
trait Fire { fn fire(&self); }
trait Twice: Fire { fn twice(&self) {} }
impl<T: Fire> Twice for T {}
struct Kiln;
impl Kiln { fn fire(&self) {} }
impl Fire for Kiln {
    fn fire(&self) { self.fire() } // => Kiln.fire
}
impl<T: Fire> Fire for Box<T> {
    fn fire(&self) { (**self).fire() } // => Fire.fire
}
struct Cone;
impl fmt::Debug for Cone { fn fmt(&self, out: &mut fmt::Formatter) {} }
impl From<Cone> for String { fn from(cone: Cone) -> String { todo!() } }
fn run(kiln: Kiln, raw: *const Kiln, cone: Cone, out: &mut fmt::Formatter) {
    kiln.twice(); // => Twice.twice
    unsafe { raw.as_ref().unwrap().fire() }; // => Kiln.fire
    fmt::Debug::fmt(&cone, out); // => Cone.fmt
    String::from(cone); // => String.from
    String::from("text");
}
"#,
    );
}

#[test]
fn a_rename_reaches_into_a_macro_and_leaves_its_namesakes() {
    let text = "pub trait Fire: Clone { fn new(); }\n\
        macro_rules! fire { ($name:ty) => { impl Fire for $name { fn new() {\n\
        String::new();\n} } } }\nfire!(u8);\nfire!(u16);\n";
    let project = Project::new(&format!("{MANIFEST}\n=== src/lib.rs\n{text}"));
    project.ask("rename", json!({"symbol_name": "Fire.new", "new_name": "lit", "dry_run": false}));
    assert_eq!(
        std::fs::read_to_string(project.root.join("src/lib.rs")).unwrap(),
        text.replace("fn new", "fn lit") + "\n"
    );
}

#[test]
fn a_rename_reaches_the_variants_for_other_builds() {
    let text = "#[cfg(unix)]\nfn open() {}\n#[cfg(windows)]\nfn open() {}\nfn main() { open() }\n";
    let project = Project::new(&format!("{MANIFEST}\n=== src/main.rs\n{text}"));
    project.ask("rename", json!({"symbol_name": "src/main.rs:2", "new_name": "lift", "dry_run": false}));
    assert_eq!(std::fs::read_to_string(project.root.join("src/main.rs")).unwrap(), text.replace("open", "lift") + "\n");
}
