//! An updated project must equal a new one, and an update must cost what it changed.

use naksh_resolve::World;

use crate::support::{self, Project};

const FIXTURE: &str = include_str!("edited.txt");

#[test]
fn random_edits_match_rebuild() {
    edit_at_random(FIXTURE, 150);
}

#[test]
fn random_edits_of_bound_names_match_rebuild() {
    edit_at_random(include_str!("edited_frameworks.txt"), 150);
}

#[test]
fn random_edits_of_unchecked_languages_match_rebuild() {
    for tests in [
        include_str!("dart.rs"),
        include_str!("elixir.rs"),
        include_str!("lua.rs"),
        include_str!("scala.rs"),
        include_str!("schemas.rs"),
        include_str!("shell.rs"),
    ] {
        for fixture in tests.split("r#\"").skip(1).filter_map(|rest| rest.split("\"#,").next()) {
            edit_at_random(fixture, 40);
        }
    }
}

pub fn edit_at_random(fixture: &str, steps: usize) {
    let originals: Vec<(&str, &str)> = support::files(fixture).collect();
    let mut project = Project::new(fixture);
    let mut state = 7919u64;
    let mut below = |limit: usize| {
        state = state * 48_271 % 2_147_483_647;
        state as usize % limit
    };
    for step in 0..steps {
        let (path, original) = originals[below(originals.len())];
        let words: Vec<&str> = original.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 2).collect();
        let mut lines: Vec<&str> = original.lines().collect();
        let text = match below(8) {
            0 => None,
            1 | 2 => {
                let old = words[below(words.len())];
                Some(original.replace(old, words[below(words.len())]))
            }
            3 => Some(original.replacen(words[below(words.len())], "", 1)),
            4 => {
                lines.remove(below(lines.len()));
                Some(lines.join("\n"))
            }
            _ => Some(original.to_owned()),
        };
        project.write(path, text.as_deref());
        let rebuilt = Project::of(project.texts.clone());
        assert!(project.resolutions.keys().eq(rebuilt.resolutions.keys()));
        for (file, fresh) in &rebuilt.resolutions {
            let (kept, fresh) = (format!("{:?}", project.resolutions[file].links), format!("{:?}", fresh.links));
            assert_eq!(kept, fresh, "step {step}: {} after {path} became {text:?}", project.path(*file));
        }
    }
}

#[test]
fn a_second_file_under_a_key_resolves_those_that_list_its_files() {
    let cases = [
        (
            "lib.sh",
            "two.sh",
            ". ./lib.sh\nstamp() { :; }",
            "lib.sh\nf() { stamp; }\n=== one.sh\n. ./lib.sh\nstamp() { :; }\n=== two.sh\nstamp() { :; }",
        ),
        (
            "main.tf",
            "net/b.tf",
            "locals { b = 1 }",
            "main.tf\nmodule \"n\" { source = \"./net\" }\n=== net/a.tf\nlocals { a = 1 }",
        ),
        (
            "lib.rs",
            "other.rs",
            "struct Till;",
            "lib.rs\nuse a::Till;\nmod a;\nfn f() -> Till { 1 }\n=== a.rs\npub struct Till;",
        ),
        (
            "lib.rs",
            "other.rs",
            "fn g() { m!(); }",
            "lib.rs\nfn f() {}\nmacro_rules! m { () => { f() } }\nfn h() { m!(); }",
        ),
        (
            "lib.rs",
            "other.rs",
            "macro_rules! n { () => { m!() } }",
            "lib.rs\nfn f() {}\nmacro_rules! m { () => { f() } }\nfn h() { m!(); }",
        ),
    ];
    let mut stale = Vec::new();
    for (reader, path, text, others) in cases {
        let mut project = Project::new(&format!("\n=== {others}"));
        for text in [Some(text), None] {
            project.write(path, text);
            let links = |project: &Project| format!("{:?}", project.resolutions[&project.id(reader)].links);
            if links(&project) != links(&Project::of(project.texts.clone())) {
                stale.push(format!("{reader} after {path} became {text:?}"));
            }
        }
    }
    assert!(stale.is_empty(), "{stale:#?}");
}

#[test]
fn a_changed_manifest_resolves_only_what_it_changed() {
    let mut project = Project::new(
        r#"
=== package.json
{"version": "1.0.0", "dependencies": {"left": "1"}}
=== a.ts
import "left";
=== b.ts
import "right";
=== c.py
import json
"#,
    );
    let bumped = r#"{"version": "2.0.0", "scripts": {"test": "x"}, "dependencies": {"left": "2"}}"#;
    assert!(project.write("package.json", Some(bumped)).is_empty());
    assert_eq!(project.write("package.json", Some(r#"{"dependencies": {"left": "2", "right": "1"}}"#)), ["b.ts"]);
    assert_eq!(project.write("tsconfig.json", Some(r#"{"compilerOptions": {"baseUrl": "."}}"#)), ["a.ts", "b.ts"]);
}

#[test]
fn a_trace_rests_on_what_makes_its_package_an_application() {
    let mut project = Project::new("\n=== package.json\n{\"private\": true}\n=== a.ts\nexport const a = 1;");
    let before = project.world.clone();
    let trace = naksh_resolve::trace(&before, &project, project.id("a.ts"));
    assert!(trace.standing.is_in_application);
    project.write("package.json", Some(r#"{"private": true, "exports": "./a.ts"}"#));
    let mut changed = Default::default();
    project.world.differences(&before, &mut changed);
    assert!(trace.lookups.iter().any(|key| changed.contains(key)));
}

#[test]
fn a_clone_of_a_world_does_not_see_later_edits() {
    fn shareable(world: &World) -> impl AsRef<World> + Send + Sync + use<> {
        Box::new(world.clone())
    }
    let mut project = Project::new(FIXTURE);
    let snapshot = shareable(&project.world);
    let before: Vec<_> = project.resolutions.iter().map(|(file, it)| (*file, format!("{:?}", it.links))).collect();
    for (path, _) in support::files(FIXTURE).step_by(2) {
        project.write(path, None);
    }
    for (file, links) in before {
        assert_eq!(format!("{:?}", naksh_resolve::resolve(snapshot.as_ref(), &project, file).links), links);
    }
}
