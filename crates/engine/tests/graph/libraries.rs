//! What installed libraries add: types, breaks and definitions, in each ecosystem.

use std::fs;
use std::path::PathBuf;

use naksh_engine::{Engine, Options, Workspace};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{jars, support};

/// A project, and beside it the home folder of a machine. Paths that begin with `~/` lie there.
struct Machine {
    base: PathBuf,
    workspace: Workspace,
    _folder: TempDir,
}

fn open(base: &std::path::Path, index: &str, libraries: bool) -> Workspace {
    let home = base.join("home").to_string_lossy().into_owned();
    let variables = [("HOME", home.clone()), ("GOROOT", format!("{home}/goroot"))];
    let variables = variables.map(|(name, value)| (name.to_owned(), value)).into();
    let options = Options { libraries, libraries_folder: base.join("cache"), variables, ..Options::default() };
    Workspace::new(Engine::new(options).unwrap(), &base.join("project"), &base.join(index))
}

impl Machine {
    fn new(fixture: &str) -> Machine {
        let folder = TempDir::new().unwrap();
        let base = dunce::canonicalize(folder.path()).unwrap();
        fs::create_dir(base.join("project")).unwrap();
        let machine = Machine { workspace: open(&base, "index", true), base, _folder: folder };
        support::files(fixture).for_each(|(path, text)| machine.write(path, format!("{text}\n")));
        machine
    }

    fn path(&self, path: &str) -> PathBuf {
        match path.strip_prefix("~/") {
            Some(inner) => self.base.join("home").join(inner),
            None => self.base.join("project").join(path),
        }
    }

    fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    fn ask(&self, question: &str, arguments: Value) -> Value {
        self.workspace.refresh(None).unwrap();
        self.workspace.ask(question, arguments).unwrap().fields.into()
    }

    fn find(&self, name: &str) -> Value {
        self.ask("find_symbol", json!({"name": name}))
    }

    /// Each line says after `=>` what it calls in the workspace, as `?name` what is undecided, and as `!name` what is
    /// proven wrong. What is not marked fails the test.
    fn check(&self) {
        self.workspace.refresh(None).unwrap();
        let mut marked = Vec::new();
        for file in self.workspace.snapshot().files() {
            for (line, number) in self.workspace.text(file).lines().zip(1..) {
                let marks = line.split_once("// => ").or(line.split_once("# => ")).map_or("", |(_, marks)| marks);
                marked.extend(marks.split_whitespace().map(|mark| format!("{}:{number} {mark}", file.path())));
            }
        }
        marked.sort();
        assert_eq!(marks(&self.workspace), marked);
    }
}

fn marks(workspace: &Workspace) -> Vec<String> {
    let index = workspace.snapshot();
    let mut marks = Vec::new();
    for file in index.files() {
        let (links, text) = (&file.links, workspace.text(file));
        let mut add = |line: u32, mark: String| marks.push(format!("{}:{line} {mark}", file.path()));
        let faults = links.faults.iter().filter(|fault| fault.certainty == naksh_model::Certainty::Proven);
        faults.clone().for_each(|fault| add(fault.line, format!("!{}", fault.name)));
        for undecided in links.undecided.iter().filter(|it| faults.clone().all(|fault| fault.line != it.line)) {
            add(undecided.line, format!("?{}", &text[undecided.span().bytes()]));
        }
        for link in links.proven.iter().filter(|link| link.kind == naksh_model::LinkKind::Call) {
            add(link.line, index.symbol(link.target).unwrap().1.path());
        }
    }
    marks.sort();
    marks.dedup();
    marks
}

const PYTHON: &str = r#"
=== .venv/pyvenv.cfg
version = 3.11.7
=== .venv/lib/python3.11/site-packages/pyrometer/__init__.py
from .probes import *
from . import units
=== .venv/lib/python3.11/site-packages/pyrometer/units.py
def __getattr__(name): ...
=== .venv/lib/python3.11/site-packages/pyrometer/_fast.cpython-311-x86_64-linux-gnu.so
=== .venv/lib/python3.11/site-packages/pyrometer/probes.py
from typing import Callable, TypeVar
from elsewhere import Base
T = TypeVar("T")
API_TOKEN = "ghp_Zk3vQ8mB1xR7tYw2LcN9pHs4Jd6FgA0eUiOq"
class Probe:
    def celsius(self, digits: int = 0) -> float:
        """The heat, in degrees."""
    def fire(self) -> None: ...
class Derived(Base):
    def known(self): ...
def connect(port: str) -> Probe: ...
def derived() -> Derived: ...
def retry(work: Callable[[], T]) -> T: ...
def untyped(anything): return anything
def patch(probe): probe.patched = print
=== .venv/lib/python3.11/site-packages/native-stubs/__init__.pyi
def start() -> None: ...
"#;

#[test]
fn python_keeps_types_through_a_library_and_finds_what_it_lacks() {
    let machine = Machine::new(&format!(
        r#"{PYTHON}
=== watch.py
import pyrometer
import native
from pyrometer import connect, _fast
from pyrometer import conect  # => !conect
import pyrometer.gauges  # => !pyrometer.gauges
class Kiln:
    def fire(self): ...
def make() -> Kiln: ...
pyrometer.retry(make).fire()  # => Kiln.fire
connect("a").fire()
connect("a").kelvin()  # => !kelvin
connect("a").celsius(places=1)  # => !celsius
pyrometer.open_port()  # => !open_port
native.start()
native.stop()  # => !stop
pyrometer.units.anything()
connect("a").patched()  # => ?patched
pyrometer.derived().inherited()  # => ?inherited
pyrometer.untyped(1).fire()  # => ?fire
=== compatible.py
import pyrometer
if hasattr(pyrometer, "newer"):
    pyrometer.newer()
try:
    from pyrometer import older
except ImportError:
    pass"#
    ));
    machine.check();
}

#[test]
fn typescript_keeps_types_through_a_library_and_finds_what_it_lacks() {
    Machine::new(
        r#"
=== package.json
{"dependencies": {"keepsake": "1", "legacy": "1", "plugin": "1"}}
=== node_modules/keepsake/package.json
{"exports": {".": {"types": "./dist/index.d.ts", "default": "./dist/index.js"}, "./parts/*": "./dist/parts/*.js"}}
=== node_modules/keepsake/dist/index.d.ts
export * from "./box.js";
=== node_modules/keepsake/dist/box.d.ts
export interface Box<T> { current: T; fire(): void; each(visit: (item: T) => void): void }
export declare function keep<T>(make: () => T): Box<T>;
export declare function pick<T>(value: T): T extends Box<infer U> ? U : never;
export declare function load<T = unknown, R = Box<T>>(): R;
export declare const visit: ((name: string) => void) & (<T>(value: T, each: (item: T) => void) => void);
export declare function bounded<T extends Box<string>>(): T;
=== node_modules/keepsake/dist/parts/lid.d.ts
export declare function same<T>(value: T): T;
=== node_modules/plugin/package.json
{"peerDependencies": {"keepsake": "1"}}
=== node_modules/plugin/index.d.ts
import "keepsake";
declare module "keepsake" { interface Box<T> { polish(): void } }
=== node_modules/legacy/package.json
{"main": "index.js"}
=== node_modules/@types/legacy/index.d.ts
export = Legacy;
declare namespace Legacy { function hold<T>(value: T): T }
=== node_modules/@types/node/timers.d.ts
declare module "timers" { function later<T>(value: T): T }
declare module "node:timers" { export * from "timers" }
=== node_modules/typescript/lib/lib.es5.d.ts
interface Array<T> { with(index: number, value: T): T[] }
declare function structuredClone<T>(value: T): T;
=== main.ts
import { keep, pick, bounded, load, visit } from "keepsake";
import { kept } from "keepsake"; // => !kept
import { same } from "keepsake/parts/lid";
import "keepsake/lid"; // => !keepsake/lid
import Legacy, { drop } from "legacy"; // => !drop
import { later } from "node:timers";
class Kiln { fire() {} }
declare const kiln: Kiln;
const box = keep(() => kiln);
box.current.fire(); // => Kiln.fire
box.each((item) => item.fire()); // => Kiln.fire
box.fire();
box.shake(); // => !shake
box.polish(); // => ?polish
same(kiln).fire(); // => Kiln.fire
same(kiln, 2); // => !same
Legacy.hold(kiln).fire(); // => Kiln.fire
later(kiln).fire(); // => Kiln.fire
structuredClone([kiln].with(0, kiln))[0].fire(); // => Kiln.fire
load<Kiln>().current.fire(); // => Kiln.fire
visit(kiln, (item) => item.fire()); // => Kiln.fire
pick(box).fire(); // => ?fire
bounded().fire(); // => ?fire"#,
    )
    .check();
}

#[test]
fn go_reads_the_module_cache_and_goroot() {
    let machine = Machine::new(
        r#"
=== ~/goroot/VERSION
go1.24.1
=== ~/goroot/src/runtime/proc.go
package runtime
=== ~/goroot/src/slices/slices.go
package slices

// First gives the first item.
func First[T any](items []T) T {
	return items[0]
}
=== ~/go/pkg/mod/example.com/!acme/keep@v1.2.0/box.go
package keepsake

type Box[T any] struct{ Current T }

func Keep[T any](value T) *Box[T] {
	return nil
}

type Lid struct{}

func NewLid() *Lid {
	return nil
}
=== ~/go/pkg/mod/example.com/!acme/keep@v1.2.0/lid.go
package keepsake

func (l *Lid) Fire() {}
=== ~/go/pkg/mod/example.com/!acme/keep@v1.2.0/lid_windows.go
package keepsake

func Handle() {}
=== go.mod
module studio
go 1.24
require example.com/Acme/keep v1.2.0
=== main.go
package main

import (
	"slices"
	keepsake "example.com/Acme/keep"
)

type Kiln struct{}

func (k Kiln) Fire() {}

func run(kilns []Kiln) {
	slices.First(kilns).Fire() // => Kiln.Fire
	keepsake.Keep(kilns[0]).Current.Fire() // => Kiln.Fire
	keepsake.NewLid().Fire()
	keepsake.NewLid().Shake() // => !Shake
	keepsake.NewLid(1) // => !NewLid
	keepsake.Drop() // => !Drop
	keepsake.Handle()
	slices.Last(kilns) // => !Last
}"#,
    );
    machine.check();
    assert_eq!(machine.find("slices.First")["symbols"][0]["doc"], "First gives the first item.");
    for name in ["example.com/Acme/keep.Lid.Fire", "keepsake.Lid.Fire"] {
        assert_eq!(machine.find(name)["symbols"][0]["package"], "example.com/Acme/keep", "{name}");
    }
}

#[test]
fn rust_reads_the_locked_version_of_a_crate() {
    let machine = Machine::new(
        r#"
=== ~/.cargo/registry/src/index/keep-sake-1.3.0/Cargo.toml
package = { name = "keep-sake", version = "1.3.0" }
=== ~/.cargo/registry/src/index/keep-sake-1.3.0/src/lib.rs
pub fn newer() {}
=== ~/.cargo/registry/src/index/keep-sake-1.2.0/Cargo.toml
package = { name = "keep-sake", version = "1.2.0" }
=== ~/.cargo/registry/src/index/keep-sake-1.2.0/src/lib.rs
mod boxes;
mod more;
pub use crate::boxes::{Lid, Shelf};
pub trait Polish {
    fn polish(&self) {}
}
impl<T> Polish for T {}
pub use crate::more::Cover;
=== ~/.cargo/registry/src/index/keep-sake-1.2.0/src/boxes.rs
pub struct Shelf<T>(T);
pub struct Lid;
impl<T> Shelf<T> {
    pub fn new(value: T) -> Shelf<T> {
        Shelf(value)
    }
}
=== ~/.cargo/registry/src/index/keep-sake-1.2.0/src/more.rs
use crate::boxes::{Lid, Shelf};
impl<T> Shelf<T> {
    /// Takes it down.
    pub fn take(self) -> T {
        self.0
    }
}
impl Lid {
    pub fn fire(&self) {}
}
pub struct Cover;
forward!(Cover);
=== Cargo.toml
[package]
name = "studio"
[dependencies]
keep-sake = "1"
=== Cargo.lock
[[package]]
name = "keep-sake"
version = "1.2.0"
source = "registry+https://github.com/rust-lang/crates.io-index"
=== src/lib.rs
use keep_sake::{Lid, Shelf};
struct Kiln;
impl Kiln {
    fn fire(&self) {}
}
fn run(kiln: Kiln, lid: Lid) {
    Shelf::new(kiln).take().fire(); // => Kiln.fire
    lid.fire();
    lid.clone();
    lid.shake(); // => !shake
    keep_sake::newer(); // => !newer
}
mod polished {
    use keep_sake::Polish;
    fn run(lid: keep_sake::Lid) {
        lid.polish();
    }
}
fn covered(cover: keep_sake::Cover) {
    cover.lift();
}
#[cfg(unix)] // => ?unix
#[path = "unix.rs"]
mod system;
#[cfg(windows)] // => ?windows
#[path = "windows.rs"]
mod system;
fn guessed(oven: system::Oven) {
    Shelf::new(oven).take().heat(); // => ?heat
}
=== src/unix.rs
pub struct Oven;
impl Oven { pub fn heat(&self) {} }
=== src/windows.rs
pub struct Oven;
impl Oven { pub fn heat(&self) {} }"#,
    );
    machine.check();
    assert_eq!(machine.find("keep_sake::Shelf::take")["symbols"][0]["doc"], "Takes it down.");
}

#[test]
fn java_reads_the_jars_of_maven_and_gradle() {
    const MAIN: &str = r#"
=== src/main/java/studio/Kiln.java
package studio;
import org.acme.Box;
class Kiln {
  void fire() {}
  void run(Box<Kiln> box) {
    box.take().fire(); // => Kiln.fire
    box.fire();
    box.shake(); // => !shake
  }
}"#;
    let maven = r#"
=== pom.xml
<project><artifactId>studio</artifactId><properties><keep>1.2</keep></properties>
<dependencies><dependency><groupId>org.acme</groupId><artifactId>keep</artifactId><version>${keep}</version></dependency></dependencies></project>
=== ~/.m2/repository/org/acme/keep/1.2/keep-1.2.pom
<project><artifactId>keep</artifactId></project>
=== src/main/java/studio/Other.java
package studio;
import org.acme.Crate; // => !Crate"#;
    let gradle = "\n=== build.gradle\ndependencies { implementation 'org.acme:keep:1.2' }";
    let shelves = ["~/.m2/repository/org/acme/keep/1.2", "~/.gradle/caches/modules-2/files-2.1/org.acme/keep/1.2/5f0c"];
    for (build, shelf) in [maven, gradle].into_iter().zip(shelves) {
        let machine = Machine::new(&format!("{MAIN}{build}"));
        let methods = [("take", "()Ljava/lang/Object;", "()TT;"), ("fire", "()V", "()V")];
        let jar = jars::of_interface("org/acme/Box", "<T:Ljava/lang/Object;>Ljava/lang/Object;", &methods);
        machine.write(&format!("{shelf}/keep-1.2.jar"), jar);
        machine.check();
        let found = &machine.find("org.acme.Box.take")["symbols"][0];
        assert!(found["signature"].as_str().unwrap().contains("T take()"), "{found}");
        let read = machine.workspace.ask("read_file", json!({"path": found["file"]})).unwrap();
        assert!(read.text.unwrap().contains("public interface Box<T> {"));
    }
}

#[test]
fn an_environment_that_gains_a_manifest_is_a_project() {
    let machine = Machine::new("\n=== shop/pyvenv.cfg\nhome = /usr/bin\n=== shop/cart.py\ndef save(): ...");
    let has_cart = || machine.workspace.snapshot().files().any(|file| file.path() == "shop/cart.py");
    machine.workspace.refresh(None).unwrap();
    assert!(!has_cart());
    machine.write("shop/requirements.txt", "");
    machine.workspace.refresh(Some(vec!["shop/requirements.txt".into()])).unwrap();
    assert!(has_cart());
}

#[test]
fn the_jar_of_a_librarys_tests_is_another_than_its_own() {
    let machine = Machine::new(
        r#"
=== pom.xml
<project><artifactId>studio</artifactId><dependencies>
<dependency><groupId>org.acme</groupId><artifactId>keep</artifactId><version>1.2</version></dependency>
<dependency><groupId>org.acme</groupId><artifactId>keep</artifactId><version>1.2</version><type>test-jar</type></dependency>
</dependencies></project>
=== ~/.m2/repository/org/acme/keep/1.2/keep-1.2.pom
<project><artifactId>keep</artifactId></project>
=== src/main/java/studio/Kiln.java
package studio;
import org.acme.Box;
import org.acme.FakeBox;
import org.acme.Crate; // => !Crate"#,
    );
    for (jar, class) in [("keep-1.2", "org/acme/Box"), ("keep-1.2-tests", "org/acme/FakeBox")] {
        let bytes = jars::of_interface(class, "Ljava/lang/Object;", &[]);
        machine.write(&format!("~/.m2/repository/org/acme/keep/1.2/{jar}.jar"), bytes);
    }
    machine.check();
}

#[test]
fn installing_upgrading_and_removing_match_a_rebuild() {
    let machine = Machine::new(
        r#"
=== package.json
{"dependencies": {"keepsake": "1"}}
=== main.ts
import { keep } from "keepsake";
class Kiln { fire() {} }
declare const kiln: Kiln;
keep(kiln).fire();"#,
    );
    let steps: [(Option<&str>, &[&str]); 5] = [
        (None, &["main.ts:4 ?fire"]),
        (Some("export declare function keep<T>(value: T): T;"), &["main.ts:4 Kiln.fire"]),
        (Some("export declare function hold<T>(value: T): T;"), &["main.ts:1 !keep", "main.ts:4 ?fire"]),
        (Some("export declare function keep(value: {}): { fire(): void };"), &[]),
        (None, &["main.ts:4 ?fire"]),
    ];
    for (step, (declarations, expected)) in steps.into_iter().enumerate() {
        match declarations {
            Some(text) => machine.write("node_modules/keepsake/index.d.ts", text),
            None => _ = fs::remove_dir_all(machine.path("node_modules")),
        }
        // As a server does when its watcher saw nothing, as a new process does, and from nothing.
        machine.workspace.refresh(Some(Vec::new())).unwrap();
        assert_eq!(marks(&machine.workspace), expected, "step {step}");
        for index in ["reopened".to_owned(), format!("rebuilt-{step}")] {
            let workspace = open(&machine.base, &index, true);
            workspace.refresh(None).unwrap();
            assert_eq!(marks(&workspace), expected, "step {step} in {index}");
        }
        assert_eq!(machine.workspace.refresh(None).unwrap().resolved_files, 0);
    }
}

const WATCH: &str =
    "=== watch.py\nimport pyrometer\ndef heat(port):\n    probe = pyrometer.connect(port)\n    return probe.celsius()";

#[test]
fn a_damaged_cache_is_made_again_and_the_setting_turns_libraries_off() {
    let machine = Machine::new(&format!("{PYTHON}{WATCH}"));
    machine.check();
    let cache = fs::read_dir(machine.base.join("cache")).unwrap().next().unwrap().unwrap().path();
    fs::read_dir(cache).unwrap().for_each(|entry| fs::write(entry.unwrap().path(), "not the declarations").unwrap());
    for (libraries, expected) in [(true, &[][..]), (false, &["watch.py:4 ?celsius"])] {
        let workspace = open(&machine.base, &format!("index-{libraries}"), libraries);
        workspace.refresh(None).unwrap();
        assert_eq!(marks(&workspace), expected);
    }
}

#[test]
fn a_library_is_looked_up_but_not_searched() {
    let machine = Machine::new(&format!("{PYTHON}{WATCH}"));
    let found = &machine.find("pyrometer.Probe.celsius")["symbols"][0];
    assert_eq!(found["id"], ".venv/lib/python3.11/site-packages/pyrometer/probes.py:Probe.celsius");
    assert_eq!((&found["package"], &found["doc"]), (&json!("pyrometer"), &json!("The heat, in degrees.")));
    assert_eq!(machine.ask("context", json!({"uid": found["id"]}))["symbol"]["signature"], found["signature"]);
    assert_eq!(machine.ask("context", json!({"name": "pyrometer.Probe"}))["outgoing"]["has_method"][1]["name"], "fire");
    let read = machine.workspace.ask("read_file", json!({"path": found["file"], "symbols": ["Probe.fire"]})).unwrap();
    assert_eq!(read.text.unwrap(), "    def fire(self) -> None: ...");
    assert!(
        !machine.find("pyrometer.probes.API_TOKEN")["symbols"][0]["signature"].as_str().unwrap().contains("Zk3vQ8mB")
    );
    assert_eq!(machine.find("Probe")["symbols"], json!([]));
    assert_eq!(machine.ask("search_codebase", json!({"query": "degrees"}))["results"], json!([]));
}

#[test]
fn a_place_gives_the_definition_and_the_type() {
    let machine = Machine::new(&format!("{PYTHON}{WATCH}"));
    let places = [
        ("watch.py:4:13", "watch.py:3:5", json!("Probe")),
        (
            "watch.py:4:20",
            ".venv/lib/python3.11/site-packages/pyrometer/probes.py:Probe.celsius",
            json!("(digits: int) -> float"),
        ),
        ("watch.py:3:31", "watch.py:2:10", Value::Null),
        ("watch.py:2:5", "watch.py:heat", json!("(port) -> float")),
        ("watch.py:1:8", ".venv/lib/python3.11/site-packages/pyrometer/__init__.py", json!("a module")),
    ];
    for (place, id, ty) in places {
        let answer = machine.find(place);
        assert_eq!((&answer["symbols"][0]["id"], &answer["type"]), (&json!(id), &ty), "{place}");
    }
    for (place, cause) in [("watch.py:9:1", "no line 9"), ("watch.py:1:0", "no column 0"), ("watch.py:4:1", "No name")]
    {
        let error = machine.workspace.ask("find_symbol", json!({"name": place})).unwrap_err();
        assert!(error.error.contains(cause), "{place}: {}", error.error);
    }
}

#[cfg(unix)]
#[test]
fn outside_the_workspace_only_the_source_of_libraries_is_read() {
    let machine = Machine::new(
        r#"
=== ~/go/pkg/mod/example.com/keep@v1.0.0/keep.go
package keep
=== ~/go/pkg/mod/example.com/keep@v1.0.0/notes.txt
private
=== ~/own/main.go
package private
=== ~/own/index.d.ts
export declare const private: 1;
=== package.json
{"dependencies": {"linked": "1"}}
=== node_modules/.keep
=== main.ts
import { missing } from "linked";
=== go.mod
module studio
=== main.go
package main"#,
    );
    let module = "~/go/pkg/mod/example.com/keep@v1.0.0";
    std::os::unix::fs::symlink(machine.path("~/own/main.go"), machine.path(&format!("{module}/link.go"))).unwrap();
    std::os::unix::fs::symlink(machine.path("~/own"), machine.path("node_modules/linked")).unwrap();
    machine.check();
    let read = |path: &str| machine.workspace.ask("read_file", json!({"path": machine.path(path)}));
    assert_eq!(read(&format!("{module}/keep.go")).unwrap().text.unwrap(), "package keep");
    let inner = ["notes.txt", "link.go", "../../../../../own/main.go"].map(|name| format!("{module}/{name}"));
    for path in inner.iter().map(String::as_str).chain(["~/own/main.go", "node_modules/linked/index.d.ts"]) {
        assert!(read(path).unwrap_err().error.contains("outside the workspace"), "{path}");
    }
    assert_eq!(machine.find("linked.private")["symbols"], json!([]));
}

#[test]
fn a_dependency_whose_parent_is_missing_may_bring_any_class() {
    let machine = Machine::new(
        r#"
=== pom.xml
<project><artifactId>studio</artifactId><dependencies>
<dependency><groupId>org.acme</groupId><artifactId>keep</artifactId><version>1.2</version></dependency>
</dependencies></project>
=== ~/.m2/repository/org/acme/keep/1.2/keep-1.2.pom
<project><parent><groupId>org.acme</groupId><artifactId>all</artifactId><version>1</version></parent>
<artifactId>keep</artifactId></project>
=== src/main/java/studio/Kiln.java
package studio;
import org.acme.Box;
import org.acme.Crate;"#,
    );
    let jar = jars::of_interface("org/acme/Box", "Ljava/lang/Object;", &[]);
    machine.write("~/.m2/repository/org/acme/keep/1.2/keep-1.2.jar", jar);
    machine.check();
}

#[test]
fn a_file_of_a_library_that_cannot_be_read_may_add_any_name() {
    let machine = Machine::new(&format!("{PYTHON}\n=== watch.py\nimport pyrometer\npyrometer.open_port()"));
    machine.write(".venv/lib/python3.11/site-packages/pyrometer/patches.py", "#".repeat(17 << 20));
    machine.check();
}
