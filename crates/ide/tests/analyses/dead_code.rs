use crate::{analyse, files};

/// Exports are judged too. Each line that names a dead symbol ends in `=> dead`.
fn check(fixture: &str) {
    let files = files(fixture);
    let mut expected = Vec::new();
    for (file, text) in &files {
        let marked = text.lines().zip(1..).filter(|(line, _)| line.ends_with("=> dead"));
        expected.extend(marked.map(|(_, number)| format!("{file}:{number}")));
    }
    let found: Vec<String> = analyse(&files, |analysis, sandbox| {
        let dead = analysis.dead_code(sandbox, analysis.index.files().collect(), true);
        dead.iter().map(|node| format!("{}:{}", node.file.path(), node.lines().0)).collect()
    });
    assert_eq!(found, expected);
}

#[test]
fn a_getter_that_a_template_reads_as_a_property_is_not_dead() {
    check(
        r#"
=== src/User.java
public class User {
  public String getNick() { return ""; }
  public String getUnused() { return ""; } // => dead
}
=== web/user.jsp
<p>${user.nick}</p>"#,
    );
}

#[test]
fn no_definition_of_a_prototype_that_is_called_is_dead() {
    check(
        r#"
=== price.h
int price(int x);
=== a/price.c
#include "../price.h"
int price(int x) { return x; }
int unused(int x) { return x; } // => dead
=== b/price.c
#include "../price.h"
int price(int x) { return 2 * x; }
=== main.c
#include "price.h"
int main(void) { return price(1); }"#,
    );
}
