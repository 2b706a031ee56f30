//! Source that cannot be read may use anything.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use serde_json::json;

use crate::support::Project;

#[test]
fn a_file_that_cannot_be_read_keeps_an_edit_from_being_safe_and_dead_code_from_being_sure() {
    let project = Project::new("\n=== tax.py\ndef rate(): ...");
    let advice = || project.ask("before_edit", json!({"files": ["tax.py"]}));
    assert_eq!(advice()["recommendation"], "safe");

    std::fs::write(project.root.join(OsStr::from_bytes(b"caf\xe9.py")), "from tax import rate\n").unwrap();
    assert_eq!(advice()["recommendation"], "review");
    let dead = project.ask("inspect", json!({"what": "dead_code"}));
    assert!(dead["warning"].as_str().unwrap().contains("could not be read"), "{dead:?}");
}
