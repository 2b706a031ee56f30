//! What counts as outside, and what is only a guess.

use crate::check;
use crate::support::Project;

#[test]
fn a_node_import_is_outside_only_if_declared_or_built_in() {
    check(
        r#"
=== package.json
{"dependencies": {"lodash": "4", "local": "file:./libs/one"}, "devDependencies": {"@types/babel__core": "7"}}
=== libs/one/index.js
export function one() {}
=== src/coins.js
export class Purse { open() {} }
export function chunk() {}
=== src/app.js
import { chunk } from "lodash/fp"; // => chunk@lodash
import { join } from "node:path"; // => join@node:path
import { parse } from "@babel/core"; // => parse@@babel/core
import { one } from "local"; // => one=libs/one/index.js:one
import { Purse, Stranger } from "@sums/coins"; // => Purse:UndeclaredImport Stranger:UndeclaredImport
new Purse().open(); // => open:UnknownReceiver
new Stranger().open(); // => Stranger:UndeclaredImport open:External
"#,
    );
}

#[test]
fn a_python_import_may_come_through_the_search_path() {
    check(
        r#"
=== pyproject.toml
[project]
dependencies = ["PyYAML>=6"]
optional-dependencies = { pictures = ["Pillow[xmp]"] }
=== requirements/test.txt
requests==2.0  # pinned
=== tools/helpers.py
def tidy(): ...
=== fakes/yaml.py
def load(): ...
=== fakes/PIL.py
=== fakes/requests.py
=== app/main.py
from helpers import tidy  # => tidy:UndeclaredImport
from yaml import load  # => load@yaml
from PIL import Image  # => Image@PIL
from requests import get  # => get@requests
from os.path import join  # => join@os
"#,
    );
}

#[test]
fn go_and_rust_trust_their_manifests() {
    check(
        r#"
=== go.mod
module example.com/shop
require (
	gopkg.in/yaml.v3 v3.0.1 // indirect
	example.com/old v0.0.0
)
replace example.com/old => ./kept
=== kept/kept.go
package old
func Keep() {}
=== main.go
package main
import ("fmt"; "gopkg.in/yaml.v3"; "example.com/old"; "elsewhere/util")
func main() {
	fmt.Println() // => Println@fmt
	yaml.Marshal() // => Marshal@gopkg.in/yaml.v3
	old.Keep() // => Keep=kept/kept.go:Keep
	util.Keep() // => Keep:UndeclaredImport
}
=== Cargo.toml
[package]
name = "shop"
[dependencies]
serde-json = "1"
short = { package = "long-name", path = "long" }
=== long/Cargo.toml
[package]
name = "long-name"
=== long/src/lib.rs
pub fn parse() {}
=== src/main.rs
fn main() {
    serde_json::parse(); // => parse@serde_json
    short::parse(); // => parse=long/src/lib.rs:parse
    stranger::parse(); // => parse:UndeclaredImport
    u8::parse(); // => parse:External
}
"#,
    );
}

#[test]
fn what_rests_on_a_broken_manifest_is_undecided() {
    let fixture = r#"
=== package.json
{"dependencies": {"money": "1"}}
=== tsconfig.json
{"compilerOptions": {"paths": {"money": ["./money.ts"
=== pyproject.toml
[project
=== app.ts
import { round } from "money"; // => round:UndeclaredImport
"#;
    check(fixture);
    let project = Project::new(fixture);
    let paths: Vec<&str> = project.world.manifests().problems().iter().map(|problem| problem.path.as_str()).collect();
    assert_eq!(paths, ["pyproject.toml", "tsconfig.json"]);
}

#[test]
fn modules_are_found_through_links() {
    check(
        r#"
=== app/shared
-> common
=== include/api.h
-> common/real.h
=== loop
-> loop/inner
=== common/money.ts
export function pence() {}
=== common/money.py
def pence(): ...
=== common/real.h
static int pence(void) { return 1; }
=== app/pay.ts
import { pence } from "./shared/money"; // => pence=common/money.ts:pence
import "../loop/x"; // => ../loop/x!MissingModule
=== app/pay.py
from shared.money import pence  # => pence=common/money.py:pence
=== app/pay.c
#include <api.h>
int pay(void) { return pence(); } // => pence=common/real.h:pence
"#,
    );
}

#[test]
fn the_nearest_header_and_a_macro_of_the_package_are_guesses() {
    check(
        r#"
=== arch/near/io.h
static int poke(void) { return 1; }
=== far/away/io.h
static int poke(void) { return 2; }
=== arch/main.c
#include "io.h"
int main(void) { return poke(); } // => poke~arch/near/io.h:poke
=== src/macros.rs
macro_rules! shout { () => {} }
=== src/lib.rs
mod macros;
fn run() { shout!(); } // => shout~src/macros.rs:shout
"#,
    );
}

#[test]
fn the_members_of_a_guessed_class_are_guesses() {
    check(
        r#"
=== shop/Item.java
package goods;
public class Item { public int price() { return 1; } }
=== other/Item.java
package goods;
public class Item { public int price() { return 2; } }
=== shop/app/Sell.java
package app;
class Sell {
  int total(goods.Item item) { return item.price(); } // => price~shop/Item.java:Item.price
}
"#,
    );
}

#[test]
fn primitives_widen_and_their_boxes_do_not() {
    check(
        r#"
=== A.java
class A {
  void f(Long a) {}
  void f(Object a) {}
  void g(long a) {}
  void g(Integer a) {}
  void run(Integer boxed, int plain, long wide) {
    f(boxed); // => f=A.java:A.f#2
    f(plain); // => f=A.java:A.f#2
    f(wide); // => f=A.java:A.f
    g(plain); // => g=A.java:A.g
    g(boxed); // => g=A.java:A.g#2
  }
}
"#,
    );
}

#[test]
fn a_base_is_inert_only_in_the_language_that_says_so() {
    let project = Project::new(
        r#"
=== a.py
from langchain_core.load import Serializable
class A(Serializable):
    def to_json(self): ...
=== A.java
class A implements java.io.Serializable { void toJson() {} }
"#,
    );
    let foreign = |path| naksh_resolve::trace(&project.world, &project, project.id(path)).with_foreign_base.len();
    assert_eq!((foreign("a.py"), foreign("A.java")), (1, 0));
}
