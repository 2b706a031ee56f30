//! Answers that rest on what a declaration says: its parameters, its attributes, and the keys of a literal.

use serde_json::json;

use crate::support::Project;

fn tests_of(project: &Project, target: &str) -> Vec<String> {
    let answer = project.ask("impact", json!({"target": target, "direction": "upstream"}));
    let tests = answer["tests"].as_array().cloned().unwrap_or_default();
    let mut names: Vec<String> = tests.iter().map(|test| test["name"].as_str().unwrap().to_owned()).collect();
    names.sort();
    names
}

#[test]
fn a_test_is_known_by_its_attribute_and_not_by_its_text() {
    let project = Project::new(
        r#"
=== src/lib.rs
fn core() {}
fn latest() { core() }
#[tokio::test(
    flavor = "current_thread"
)]
async fn runs() { core() }
"#,
    );
    assert_eq!(tests_of(&project, "core"), ["runs"]);
}

#[test]
fn a_block_has_its_title_however_it_is_laid_out() {
    let project = Project::new(
        r#"
=== core.js
export function core() {}
=== core.test.js
import { core } from "./core";
it(
  "on a later line",
  () => {
core();
  },
);
describe("group", () => { test("on one line", () => core()); });
"#,
    );
    assert_eq!(tests_of(&project, "core"), ["on a later line", "on one line"]);
}

#[test]
fn a_fixture_reaches_the_tests_that_have_a_parameter_of_its_name() {
    let project = Project::new(
        r#"
=== core.py
def core(): ...
=== tests/conftest.py
import pytest
from core import core
@pytest.fixture(autouse=False)
def store(): return core()
=== tests/test_a.py
def test_takes(store): ...
def test_has_a_default(store=None): ...
def test_names_a_type(other: store): ...
"#,
    );
    assert_eq!(tests_of(&project, "core"), ["test_takes"]);
}

#[test]
fn parameters_are_told_apart_whatever_they_hold() {
    let project = Project::new(
        "\n=== a.py\ndef split(text: str, mark = \",)\", *, limit: dict[str, int] = {}) -> list[str]: ...",
    );
    let answer = project.ask("function_detail", json!({"name": "split"}));
    assert_eq!(answer["functions"][0]["params"], json!(["text: str", "mark = \",)\"", "limit: dict[str, int] = {}"]));
    assert_eq!(answer["functions"][0]["returnType"], "list[str]");
}

#[test]
fn a_key_of_a_returned_object_has_references_and_its_code_stays_with_the_function() {
    let project = Project::new(
        r#"
=== a.ts
function count() { return 1; }
export function useCart() { return { total: count() }; }
=== b.ts
import { useCart } from "./a";
const { total: sum } = useCart();
"#,
    );
    let references = project.ask("find_references", json!({"symbol_name": "useCart.total"}));
    assert_eq!(
        (&references["references"][0]["file"], &references["references"][0]["line"]),
        (&json!("b.ts"), &json!(2))
    );
    assert_eq!(
        project.ask("function_detail", json!({"name": "count"}))["functions"][0]["calledBy"],
        json!(["a.ts:useCart"])
    );
}

#[test]
fn super_may_lead_only_to_a_class_that_can_stand_after_its_own() {
    let project = Project::new(
        r#"
=== a.py
class Base:
    def save(self): ...
class Audited(Base):
    def save(self): super().save()
class Cached(Base):
    def save(self): super().save()
class Mixin:
    def save(self): super().save()
class Loner:
    def save(self): super().save()
class Open:
    def save(self): super().save()
class Stranger(Base):
    def save(self): super().save()
class Both(Cached, Audited): ...
class Mixed(Mixin, Audited): ...
def mix(base):
    class Unknown(Open, base): ...
def state(it): return it.__dict__.save()
"#,
    );
    let answer = project.workspace.ask("find_references", json!({"symbol_name": "Audited.save"})).unwrap().fields;
    let lines: Vec<_> =
        answer["possible"].as_array().unwrap().iter().map(|site| site["line"].as_u64().unwrap()).collect();
    assert_eq!(lines, [6, 8, 12]);
}

#[test]
fn a_method_of_a_class_whose_standard_base_calls_nothing_can_be_renamed() {
    let project = Project::new(
        r#"
=== a.py
from typing import NamedTuple
from threading import Thread
class Span(NamedTuple):
    def crop(self): ...
    def default(self): ...
class Worker(Thread):
    def run(self): ...
"#,
    );
    let status = |name| {
        let arguments = json!({"symbol_name": name, "new_name": "other", "dry_run": false});
        let is_applied = project.workspace.ask("rename", arguments).unwrap().fields["applied"] == true;
        project.write("a.py", &std::fs::read_to_string(project.root.join("a.py")).unwrap().replace("other", name));
        is_applied
    };
    assert_eq!(["crop", "default", "run"].map(status), [true, true, false]);
}

#[test]
fn a_go_method_that_a_library_may_need_is_not_renamed_unasked() {
    let project = Project::new(
        r#"
=== go.mod
module shop
require github.com/kilns/disk v1.0.0
=== store.go
package shop
type Cellar struct{}
func NewCellar() *Cellar { return &Cellar{} }
func (c *Cellar) Join() {}
func (c *Cellar) tidy() {}
type Screen struct{}
func (s Screen) View() {}
func (s Screen) Title() {}
=== main.go
package shop
import "github.com/kilns/disk"
func open() disk.Filesystem { return NewCellar() }
func show(s Screen) { s.Title(); disk.Run(s) }
"#,
    );
    let doubts = |name| {
        let plan = project.ask("rename", json!({"symbol_name": name, "new_name": "Other"}));
        Vec::from_iter(plan["possible"].as_array().into_iter().flatten().map(|place| place["line"].as_u64().unwrap()))
    };
    assert_eq!(["Join", "tidy", "View", "Title"].map(doubts), [vec![3], vec![], vec![4], vec![]]);
}
