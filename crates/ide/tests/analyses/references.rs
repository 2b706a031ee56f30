use std::collections::BTreeSet;

use crate::{analyse, files};

/// Each line that may use the symbol at `path` ends in `=> possible`.
fn check(path: &str, fixture: &str) {
    let files = files(fixture);
    let mut expected = BTreeSet::new();
    for (file, text) in &files {
        let marked = text.lines().zip(1..).filter(|(line, _)| line.ends_with("=> possible"));
        expected.extend(marked.map(|(_, number)| format!("{file}:{number}")));
    }
    let found: BTreeSet<String> = analyse(&files, |analysis, _| {
        let named = analysis.index.symbols_named(path.rsplit('.').next().unwrap());
        let (file, symbol) = named.into_iter().find(|(_, symbol)| symbol.path() == path).unwrap();
        let possible = analysis.references(file, symbol).possible;
        possible.iter().map(|site| format!("{}:{}", site.file.path(), site.line)).collect()
    });
    assert_eq!(found, expected);
}

#[test]
fn a_member_of_an_unknown_value_is_no_function_of_a_module() {
    check(
        "get",
        r#"
=== store.ts
export function get() {}
=== main.ts
import * as store from "./store";
import * as lost from "./lost";
store.get();
export const read = (x: any) => x.get();
lost.get(); // => possible
"#,
    );
}

#[test]
fn it_may_be_if_the_module_is_passed_around() {
    check(
        "get",
        r#"
=== store.ts
export function get() {}
=== index.ts
export * from "./store";
=== main.ts
import * as all from "./index";
export const backends: any[] = [all];
=== read.ts
export const read = (x: any) => x.get(); // => possible
"#,
    );
    check(
        "get",
        r#"
=== store.py
def get(): ...
=== plugins.py
import importlib
def load(name):
    return importlib.import_module(name)
=== main.py
from plugins import load
load("st" + "ore").get() # => possible
=== other.py
def read(x):
    x.get()
"#,
    );
}

#[test]
fn a_call_must_fit_and_may_not_be_private() {
    let fixture = r#"
=== till.rb
class Till
  def ring(amount, note = nil); end
  private
  def count; end
end
=== shop.rb
def sell(x, all)
  x.ring
  x.ring(1) { } # => possible
  x.ring(1, 2, 3)
  x.ring(*all) # => possible
  x.count
end
"#;
    check("Till.ring", fixture);
    check("Till.count", &fixture.replace("# => possible", ""));
}

#[test]
fn an_override_runs_only_for_a_receiver_that_may_be_of_its_class() {
    check(
        "Leaf.size",
        r#"
=== Node.java
class Node { int size() { return 0; } }
class Leaf extends Node {
  int size() { return super.size(); }
}
class Branch extends Node {}
class Tree {
  void count(Node node, Branch branch) {
    node.size(); // => possible
    branch.size();
  }
}
"#,
    );
}

#[test]
fn a_call_that_is_open_among_overloads_is_none_of_another_class() {
    let fixture = r#"
=== Pen.cs
class Pen { public void Write(int value) {} public void Write(string value) {} }
class Brush { public void Write(int value) {} }
class Desk {
  void Work(Pen pen, dynamic value) {
    pen.Write(value); // => possible
  }
}
"#;
    check("Pen.Write", fixture);
    check("Brush.Write", &fixture.replace("// => possible", ""));
}
