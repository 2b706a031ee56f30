//! A second work tree takes what it can from the first's index, and ends as if it had taken nothing.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use naksh_engine::{Engine, Options, Workspace};
use naksh_search::Pattern;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::segments_in;

const USERS: usize = 60;

struct Machine {
    base: PathBuf,
    engine: Arc<Engine>,
    _folder: TempDir,
}

impl Machine {
    fn new() -> Machine {
        let folder = TempDir::new().unwrap();
        let base = dunce::canonicalize(folder.path()).unwrap();
        Machine { base, engine: Engine::new(Options::default()).unwrap(), _folder: folder }
    }

    fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.base.join(path).parent().unwrap()).unwrap();
        fs::write(self.base.join(path), text).unwrap();
    }

    fn check_out(&self, tree: &str) {
        self.write(&format!("{tree}/package.json"), r#"{"dependencies": {"kiln": "1"}}"#);
        self.write(&format!("{tree}/lib.ts"), "export function price() {}\n");
        for number in 0..USERS {
            let text = "import { price } from './lib';\nimport { fire } from 'kiln';\nprice();\nfire();\n";
            self.write(&format!("{tree}/u{number}.ts"), text);
        }
    }

    fn install(&self, folder: &str, function: &str) {
        self.write(&format!("{folder}/node_modules/kiln/package.json"), r#"{"name": "kiln", "types": "index.d.ts"}"#);
        self.write(&format!("{folder}/node_modules/kiln/index.d.ts"), &format!("export function {function}(): void;"));
    }

    fn index_of(&self, tree: &str) -> PathBuf {
        self.base.join("indexes").join(format!("{}-{}", tree.replace('/', "_"), self.engine.index_name()))
    }

    fn open(&self, tree: &str) -> Workspace {
        Workspace::new(self.engine.clone(), &self.base.join(tree), &self.index_of(tree))
    }

    /// With the number of files that it read and resolved.
    fn indexed(&self, tree: &str) -> (Workspace, (usize, usize)) {
        let workspace = self.open(tree);
        let refreshed = workspace.refresh(None).unwrap();
        self.assert_as_if_alone(&workspace);
        (workspace, (refreshed.changed_files, refreshed.resolved_files))
    }

    fn assert_as_if_alone(&self, workspace: &Workspace) {
        let folder = TempDir::new().unwrap();
        let alone = Workspace::new(self.engine.clone(), &workspace.root, &folder.path().join("index"));
        alone.refresh(None).unwrap();
        assert_eq!(contents(workspace, folder.path()), contents(&alone, folder.path()));
    }
}

fn contents(workspace: &Workspace, out: &Path) -> Value {
    workspace.ask("generate_report", json!({"out": out})).unwrap();
    let graph: Value = serde_json::from_slice(&fs::read(out.join("graph.json")).unwrap()).unwrap();
    let ask = |question, arguments| workspace.ask(question, arguments).unwrap().fields;
    let faults: Vec<usize> = workspace.snapshot().files().map(|file| file.links.faults.len()).collect();
    let searches = ["auto", "literal"].map(|mode| ask("search_codebase", json!({"query": "discount", "mode": mode})));
    json!([graph["nodes"], graph["edges"], faults, ask("status", json!({})), searches])
}

#[test]
fn a_second_work_tree_costs_what_differs_and_outlives_the_first() {
    let machine = Machine::new();
    for tree in ["main", "same", "branch"] {
        machine.check_out(tree);
    }
    machine.write("main/only_here.ts", "export const discount = 1;\n");
    machine.write("same/only_here.ts", "export const discount = 1;\n");
    machine.write("branch/u0.ts", "export function discount() {}\n");
    assert_eq!(machine.indexed("main").1, (USERS + 3, USERS + 2));
    assert_eq!(machine.indexed("same").1, (0, 0));
    assert_eq!(machine.indexed("branch").1, (2, 1));

    let base = segments_in(&machine.index_of("main")).remove(0);
    assert!(machine.index_of("branch").join(base.file_name().unwrap()).exists());
    fs::remove_dir_all(machine.index_of("main")).unwrap();
    machine.write("branch/lib.ts", "export function cost() {}\n");
    assert_eq!(machine.indexed("branch").1, (1, USERS));
    assert_eq!(machine.indexed("same").1, (0, 0));
}

#[test]
fn what_one_work_tree_hides_is_not_shown_from_another() {
    let machine = Machine::new();
    for tree in ["main", "private"] {
        machine.check_out(tree);
        machine.write(&format!("{tree}/deal.ts"), "export function discount() {}\n");
    }
    machine.write("private/.mcpignore", "deal.ts\n");
    machine.indexed("main");
    let (private, (read, _)) = machine.indexed("private");
    assert_eq!(read, 2);
    assert_eq!(private.ask("search_codebase", json!({"query": "discount"})).unwrap().fields["results"], json!([]));
}

#[test]
fn links_are_kept_only_where_the_same_libraries_are_in_reach() {
    let machine = Machine::new();
    let trees = ["a/main", "a/same", "a/other", "a/bare", "b/below"];
    trees.iter().for_each(|tree| machine.check_out(tree));
    machine.install("a/main", "fire");
    machine.install("a/same", "fire");
    machine.install("a/other", "glaze");
    machine.install("b", "glaze");
    let resolved_after = |lender: &str, tree: &str| {
        _ = fs::remove_dir_all(machine.base.join("indexes"));
        machine.indexed(lender);
        machine.indexed(tree).1.1
    };
    assert_eq!(resolved_after("a/main", "a/same"), 0);
    for (lender, tree) in [("a/main", "a/other"), ("a/main", "a/bare"), ("a/bare", "b/below"), ("b/below", "a/bare")] {
        assert!(resolved_after(lender, tree) >= USERS, "{lender} {tree}");
    }

    assert_eq!(resolved_after("a/main", "a/same"), 0);
    machine.install("a/same", "glaze");
    assert!(machine.indexed("a/same").1.1 >= USERS);
}

#[test]
fn a_damaged_neighbour_costs_only_time_and_an_erased_index_borrows_nothing() {
    let machine = Machine::new();
    machine.check_out("main");
    machine.indexed("main");
    machine.check_out("forced");
    let forced = machine.open("forced");
    forced.erase().unwrap();
    assert_eq!(forced.refresh(None).unwrap().changed_files, USERS + 2);
    forced.erase().unwrap();

    let segment = segments_in(&machine.index_of("main")).remove(0);
    let whole = fs::read(&segment).unwrap();
    for (number, stretch) in [0..whole.len() / 2, whole.len() / 2..whole.len()].into_iter().enumerate() {
        let mut damaged = whole.clone();
        damaged[stretch].fill(0);
        fs::write(&segment, damaged).unwrap();
        let tree = format!("tree{number}");
        machine.check_out(&tree);
        machine.indexed(&tree).0.erase().unwrap();
    }
}

#[test]
fn a_file_that_returns_to_an_earlier_text_is_as_it_was() {
    let machine = Machine::new();
    machine.check_out("main");
    let first = "const token = 'ghp_Zk3vQ8mB1xR7tYw2LcN9pHs4Jd6FgA0eUiOq';\nexport function price(discount) {}\n";
    for text in [first, "export function cost() {}\n", first] {
        machine.write("main/lib.ts", text);
        let (workspace, _) = machine.indexed("main");
        let found = workspace.ask("search_codebase", json!({"query": "ghp_Zk3vQ8mB1x", "mode": "literal"})).unwrap();
        assert_eq!(found.fields["results"], json!([]));
    }
}

#[test]
fn a_script_that_comes_back_is_masked_as_when_it_was_first_read() {
    let machine = Machine::new();
    let script =
        "export DB_PASSWORD=zebraquartz7\nA=1 DB_PASSWORD=zebraquartz7 run\ncat <<E\npassword: zebraquartz7\nE\n";
    machine.check_out("main");
    machine.write("main/deploy.sh", script);
    let (workspace, _) = machine.indexed("main");
    for text in ["echo other\n", script] {
        machine.write("main/deploy.sh", text);
        workspace.refresh(None).unwrap();
        // Answers are masked anew, so only the index shows what was stored.
        assert_eq!(workspace.snapshot().files_that_may_match(&Pattern::literal("zebraquartz7").unwrap()).count(), 0);
    }
}
