//! Code that could keep a resolver going for ever, or overflow its stack.

use naksh_model::{Doubt, FileId, Outcome};

use crate::check;
use crate::support::Project;

#[test]
fn a_shared_type_is_not_walked_as_a_tree() {
    let levels: String =
        (1..=12).map(|level| format!("t{level} = ({})\n", format!("t{},", level - 1).repeat(12))).collect();
    check(&format!("\n=== a.py\nfrom json import Thing\nt0 = 1\n{levels}Thing(t12).go()  # => go:External"));
}

#[test]
fn a_very_long_package_name_is_survived() {
    let package = ["a"; 20_000].join(".");
    check(&format!("\n=== A.java\npackage {package};\nclass A {{ void f() {{ f(); }} }} // => f=A.java:A.f"));
}

#[test]
fn the_rest_of_a_file_is_undecided_once_its_work_is_spent() {
    // Each call compares every overload with every other.
    let overloads: String = (0..300).map(|number| format!("void f(T{number} a) {{}}\n")).collect();
    let calls = "f(unknown);\n".repeat(100);
    let project = Project::new(&format!("\n=== A.java\nclass A {{ {overloads} void g() {{ g(); {calls} g(); }} }}"));
    let outcomes = &project.resolutions[&FileId(0)].links.outcomes;
    assert_eq!(outcomes.iter().filter(|outcome| **outcome == Outcome::Resolved).count(), 1);
    assert_eq!(outcomes.last(), Some(&Outcome::Undecided(Doubt::TooMuchWork)));
}

#[test]
fn a_name_that_is_made_of_itself_is_not_followed_for_ever() {
    check(
        r#"
=== a.js
const one = other.x;
const other = one.y;
function get(url) { var config = config.inner; return fetch(config.path + one.path + url); }
get("/api/x"); // => get=a.js:get
=== A.cs
using Result = Result<int>;
class Result<T> { public static void Ok() {} }
class A { Result f() { g(); return new Result(); } void g() {} } // => g=A.cs:A.g
"#,
    );
}

#[test]
fn the_options_of_a_route_may_stand_in_a_longer_file() {
    let filler = "x = print(1)\n".repeat(200);
    check(&format!(
        r#"
=== urls.py
from django.urls import include, path
from options import LIST, ROUTE
urlpatterns = [path(ROUTE), path("a/", include(LIST)), path("b/", ROUTE)] # => LIST=options.py:LIST
=== options.py
{filler}ROUTE = {{"route": "a/", "view": (x, x)}}
LIST = {{"arg": (x, x)}}"#
    ));
}
