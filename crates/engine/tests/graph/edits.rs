//! An updated graph must equal a new one.

use std::fs;

use crate::support::{self, Project};

/// The projects of the language tests, each in a folder of its own.
fn fixture() -> String {
    let projects = include_str!("languages.rs").split("r#\"").skip(1).filter_map(|rest| rest.split("\"#").next());
    projects.enumerate().map(|(number, project)| project.replace("\n=== ", &format!("\n=== p{number}/"))).collect()
}

#[test]
fn random_edits_match_rebuild() {
    let fixture = fixture();
    let originals: Vec<(&str, &str)> = support::files(&fixture).collect();
    for seed in 1..=3u64 {
        let (project, mut state) = (Project::new(&fixture), seed * 7919);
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
            let rebuilt = project.reopened(&format!("rebuilt-{step}"));
            assert!(
                project.graph_of(&project.workspace) == project.graph_of(&rebuilt),
                "seed {seed}, step {step}, {path}"
            );
        }
    }
}
