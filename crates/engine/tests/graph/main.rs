//! The call graph of tiny projects, and that it stays right under edits.

mod damage;
mod declarations;
mod edits;
mod jars;
mod lag;
mod languages;
mod libraries;
mod limits;
mod native;
mod rust;
mod scip;
mod support;
mod typescript;
#[cfg(target_os = "linux")]
mod unread;
mod upkeep;
mod work_trees;

use std::collections::BTreeSet;

use serde_json::json;
use support::Project;

/// Each line that makes a proven call says so after `=>`, with the ids of all its targets; `?name` says that the
/// line is a possible use of the symbol of that name. A proven call on an unmarked line fails the test.
fn check(fixture: &str) {
    let project = Project::new(fixture);
    let (mut expected, mut doubts) = (BTreeSet::new(), Vec::new());
    for (path, text) in support::files(fixture) {
        for (marks, line) in text
            .lines()
            .zip(1u64..)
            .filter_map(|(text, line)| Some((text.rsplit_once("// => ").or(text.rsplit_once("# => "))?.1, line)))
        {
            for mark in marks.split(' ') {
                match mark.strip_prefix('?') {
                    Some(name) => doubts.push((name, path, line)),
                    None => {
                        _ = expected.insert(format!(
                            "{path}:{line} -> {}",
                            if mark.contains(':') { mark.to_owned() } else { format!("{path}:{mark}") }
                        ))
                    }
                }
            }
        }
    }
    let graph = project.graph_of(&project.workspace);
    let mut found = BTreeSet::new();
    for edge in graph["edges"].as_array().unwrap().iter().filter(|edge| edge["type"] == "CALLS") {
        let file = edge["source"].as_str().unwrap().split(':').next().unwrap();
        found.extend(
            edge["lines"]
                .as_array()
                .unwrap()
                .iter()
                .map(|line| format!("{file}:{line} -> {}", edge["target"].as_str().unwrap())),
        );
    }
    let (missed, invented): (Vec<_>, Vec<_>) =
        (expected.difference(&found).collect(), found.difference(&expected).collect());
    assert!(missed.is_empty() && invented.is_empty(), "missed {missed:#?}\ninvented {invented:#?}");
    for (name, path, line) in doubts {
        let answer = project.workspace.ask("find_references", json!({"symbol_name": name})).unwrap().fields;
        assert!(
            answer["possible"].as_array().unwrap().iter().any(|site| site["file"] == path && site["line"] == line),
            "{path}:{line} in {answer:?}"
        );
        assert_eq!(answer["complete"], false);
    }
}
