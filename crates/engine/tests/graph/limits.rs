//! Code that could keep a resolver going for ever.

use crate::check;

#[test]
fn cyclic_imports_and_bases_end() {
    check(
        r#"
=== a.py
from b import *
from b import B, ghost
class A(B):
    def own(self):
        self.missing()
        ghost()
        self.own()  # => A.own
=== b.py
from a import *
from a import A, ghost
class B(A): ...
=== c.ts
export * from "./d";
export { loop } from "./d";
export type Self<T> = Self<Self<T>>;
class C extends C { run(self: Self<C>) { self.go(); } }
=== d.ts
export * from "./c";
import { loop, other } from "./c";
export { loop };
loop(other());
=== E.java
class E extends F { void run() { missing(); } }
class F extends E {}
=== src/lib.rs
pub use a::*;
mod a { pub use crate::*; fn run() { missing(); } }
"#,
    );
}

#[test]
fn very_deep_nesting_keeps_the_rest_of_the_file() {
    let (nested, chained) = (format!("{}1{}", "[".repeat(50_000), "]".repeat(50_000)), ".next()".repeat(20_000));
    check(&format!(
        "\n=== a.ts\nfunction first() {{}}\nconst deep = {nested};\nlibrary{chained};\nfirst(); // => first"
    ));
}
