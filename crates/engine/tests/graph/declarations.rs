//! Answers that rest on what a declaration says: its parameters, its attributes, and the keys of a literal.

use serde_json::{Value, json};

use crate::support::Project;

fn ask(project: &Project, question: &str, arguments: Value) -> Value {
    Value::Object(project.workspace.ask(question, arguments).unwrap().fields)
}

fn tests_of(project: &Project, target: &str) -> Vec<String> {
    let answer = ask(project, "impact", json!({"target": target, "direction": "upstream"}));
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
    let answer = ask(&project, "function_detail", json!({"name": "split"}));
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
    let references = ask(&project, "find_references", json!({"symbol_name": "useCart.total"}));
    assert_eq!(
        (&references["references"][0]["file"], &references["references"][0]["line"]),
        (&json!("b.ts"), &json!(2))
    );
    assert_eq!(
        ask(&project, "function_detail", json!({"name": "count"}))["functions"][0]["calledBy"],
        json!(["a.ts:useCart"])
    );
}
