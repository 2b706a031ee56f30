use naksh_ide::rename::{Request, checked_plan};
use naksh_index::Node;

use crate::{analyse, files, side};

/// The texts after renaming `symbol` to `fresh`, or why that is refused or in doubt.
fn renamed(fixture: &str, symbol: &str) -> Result<Vec<String>, String> {
    let before = files(&side(fixture, false));
    analyse(&before, |analysis, sandbox| {
        let (file, symbol) = analysis.candidates(symbol)[0];
        let request = Request { new_name: "fresh", possible: None, include_text: false };
        let plan = checked_plan(analysis, sandbox, Node { file, symbol: Some(symbol) }, &request);
        let plan = plan.map_err(|refusal| refusal.reason)?;
        if let Some(doubt) = plan.doubts.first() {
            return Err(format!("{}:{} {}", doubt.file.path(), doubt.line, doubt.why));
        }
        let mut texts = before.clone();
        for file in &plan.files {
            texts.insert(file.file.path().to_owned(), file.edited(&file.text));
        }
        Ok(texts.into_values().collect())
    })
}

/// Each edit is written as `«old|new»`.
fn check(fixture: &str, symbol: &str) {
    assert_eq!(renamed(fixture, symbol), Ok(files(&side(fixture, true)).into_values().collect()));
}

#[test]
fn overrides_follow_and_namesakes_stay() {
    check(
        "
=== a.ts
export class Base { «old|fresh»() {} }
export class Heir extends Base { «old|fresh»() { super.«old|fresh»(); } }
export class Other { old() {} }
new Heir().«old|fresh»();
new Other().old(); // old",
        "Base.old",
    );
}

#[test]
fn a_call_beside_a_secret_is_renamed_and_the_secret_stays() {
    check(
        "\n=== a.rb\ndef «old|fresh»\nend\npassword = \"made4up9#{«old|fresh»}\"\ntoken = \"made4up9.old.value7\"",
        "old",
    );
}

#[test]
fn a_name_that_would_be_captured_is_refused() {
    let refusal = renamed("\n=== a.py\ndef old(): ...\ndef f(fresh):\n    old()", "old").unwrap_err();
    assert!(refusal.contains("would no longer mean"), "{refusal}");
}

#[test]
fn an_undecided_use_is_a_doubt() {
    let doubt = renamed("\n=== a.py\nclass A:\n    def old(self): ...\ndef f(x):\n    x.old()", "A.old");
    assert_eq!(doubt, Err("a.py:4 the receiver's type is unknown".into()));
}

#[test]
fn a_name_that_its_language_spells_otherwise_follows() {
    check(
        r#"
=== Member.kt
class Member(var «nickname|fresh»: String)
=== Door.java
class Door {
    void open(Member member) { member.«setNickname|setFresh»(member.«getNickname|getFresh»()); }
}
"#,
        "Member.nickname",
    );
    check(
        r#"
=== Marks.cs
class «AuditedAttribute|fresh» : System.Attribute {}
=== Account.cs
[«Audited|fresh»] class Account {}
"#,
        "AuditedAttribute",
    );
}
