use std::collections::BTreeSet;

use naksh_ide::changes::{ChangedFiles, compare};

use crate::{analyse, files, side};

/// The change is written as `«old|new»`. Each line that it breaks ends in `=> break`, or in `=> possible`.
fn check(fixture: &str) {
    let before = files(&side(fixture, false));
    let after = files(&side(fixture, true));
    let mut expected = BTreeSet::new();
    for (path, text) in &after {
        for (line, number) in text.lines().zip(1..) {
            if let Some((_, mark)) = line.rsplit_once(" => ") {
                expected.insert(format!("{path}:{number} {mark}"));
            }
        }
    }
    let found = analyse(&after, |analysis, sandbox| {
        let mut changed = ChangedFiles::default();
        for (path, text) in before.iter().filter(|(path, text)| after[*path] != **text) {
            changed.paths.push(path.clone());
            changed.before.push((path.clone(), Some(text.clone())));
        }
        let comparison = compare(analysis, sandbox, &mut changed);
        let mut found = BTreeSet::new();
        for broken in comparison.breaks(&comparison.changed_symbols()) {
            let mark = if broken.is_certain { "break" } else { "possible" };
            found.insert(format!("{}:{} {mark}", comparison.path(broken.file), broken.line));
        }
        found
    });
    assert_eq!(found, expected);
}

#[test]
fn a_removed_method_breaks_its_proven_callers_and_may_break_the_others() {
    check(
        "
=== cart.py
class Cart:
    def «total|sum»(self): ...
=== use.py
from cart import Cart
def pay(cart: Cart, anything):
    cart.total()  # => break
    anything.total()  # => possible
    anything.other()",
    );
}

#[test]
fn what_was_wrong_before_is_no_break_even_where_it_has_moved() {
    check(
        "
=== lib.ts
export function price(a: number«|, b: number») {}
export function weight(a: number) {}
=== use.ts
«|// A new first line.
»import { price, weight } from './lib';
weight();
price(1); // => break",
    );
}

#[test]
fn a_change_that_is_complete_breaks_nothing() {
    check(
        "
=== Lib.java
class Lib { static int «price(int a)|cost(int a, int b)» { return a; } }
=== Use.java
class Use { int total = Lib.«price(1)|cost(1, 2)»; }",
    );
}

#[test]
fn an_unedited_override_of_a_changed_method_is_possible() {
    check(
        "
=== shelf.py
from amounts import Few, Many
class Shelf:
    def count(self) -> «Few|Many»: ...
=== tall.py
from shelf import Shelf
class Tall(Shelf):
    def count(self): ...  # => possible",
    );
}

#[test]
fn a_change_far_into_a_long_signature_counts() {
    let parameters: String = (0..40).map(|number| format!("part{number}=0, ")).collect();
    check(&format!(
        "\n=== a.py\nfrom amounts import Few, Many\ndef f({parameters}last: «Few|Many» = 0): ...\n=== b.py\nimport a\na.f()  # => possible"
    ));
}

#[test]
fn an_inferred_type_grounds_no_certain_break() {
    check(
        r#"
=== oven.py
class Oven:
    def «heat|warm»(self): ...
=== bake.py
from oven import Oven
def bake(oven):
    oven.heat() # => possible
bake(Oven())
"#,
    );
}
