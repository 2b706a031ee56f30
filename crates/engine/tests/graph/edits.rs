//! An updated graph must equal a new one, and so must the answers that are made from it.

use std::fs;

use naksh_engine::Workspace;
use serde_json::{Value, json};

use crate::support::{self, Project};

const FIXTURE: &str = include_str!("../../../resolve/tests/resolver/edited.txt");

/// What the reverse indexes and the totals give, for each symbol and file of one project.
fn answers(workspace: &Workspace, graph: &Value, folder: &str) -> Vec<Value> {
    let ask = |question, arguments| Value::Object(workspace.ask(question, arguments).unwrap().fields);
    let mut answers = vec![ask("status", json!({}))];
    let ids = graph["nodes"].as_array().unwrap().iter().map(|node| node["id"].as_str().unwrap());
    for id in ids.filter(|id| id.starts_with(folder)) {
        answers.push(ask("find_references", json!({"symbol_name": id})));
        answers.push(ask("impact", json!({"target": id, "includeTests": true})));
        answers.push(ask("context", json!({"name": id})));
    }
    answers
}

#[test]
fn random_edits_match_rebuild() {
    let originals: Vec<(&str, &str)> = support::files(FIXTURE).collect();
    for seed in 1..=3u64 {
        let (project, mut state) = (Project::new(FIXTURE), seed * 7919);
        // A second process shares the index, and takes some of the edits.
        let other = project.reopened("index");
        let mut below = |limit: usize| {
            state = state * 48_271 % 2_147_483_647;
            state as usize % limit
        };
        for step in 0..40 {
            let (path, original) = originals[below(originals.len())];
            let moved = path.replacen('/', "/moved/", 1);
            let mut lines: Vec<String> = fs::read_to_string(project.root.join(path))
                .unwrap_or(original.into())
                .lines()
                .map(String::from)
                .collect();
            let words: Vec<&str> = original.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 2).collect();
            let line = below(lines.len().max(1));
            match below(7) {
                0 => _ = fs::remove_file(project.root.join(path)),
                1 => {
                    project.write(&moved, &lines.join("\n"));
                    let _ = fs::remove_file(project.root.join(path));
                }
                2 => project.write(path, original),
                3 => {
                    let [old, new] = [(); 2].map(|()| words[below(words.len())]);
                    project.write(path, &lines.join("\n").replace(old, new))
                }
                kind => {
                    let taken = lines.get(line).cloned().unwrap_or_default();
                    lines.retain(|other| kind == 4 || *other != taken);
                    lines.extend((kind != 5).then_some(taken));
                    project.write(path, &lines.join("\n"));
                }
            }
            let changed = || Some(vec![path.to_owned(), moved.clone()]);
            if below(3) == 0 {
                other.refresh(changed()).unwrap();
            }
            project.workspace.refresh(changed()).unwrap();
            if step % 7 == 0 {
                project.workspace.warm_up().unwrap();
            }
            let rebuilt = project.reopened(&format!("rebuilt-{step}"));
            let graph = project.graph_of(&rebuilt);
            assert!(project.graph_of(&project.workspace) == graph, "seed {seed}, step {step}, {path}");
            if step % 4 != 3 {
                continue;
            }
            let folder = &path[..=path.find('/').unwrap()];
            let updated = answers(&project.workspace, &graph, folder);
            for (updated, new) in updated.into_iter().zip(answers(&rebuilt, &graph, folder)) {
                assert_eq!(updated, new, "seed {seed}, step {step}, {path}");
            }
        }
    }
}
