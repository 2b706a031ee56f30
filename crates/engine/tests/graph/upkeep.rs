//! What is kept between edits, or spared in a large workspace, must not change an answer.

use serde_json::{Value, json};

use crate::support::{Project, segments_in};

fn files_of(project: &Project, question: &str, arguments: Value, list: &str) -> Vec<String> {
    let answer = project.ask(question, arguments);
    answer[list].as_array().unwrap().iter().map(|item| item["file"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn references_follow_edits_that_do_and_do_not_change_dependencies() {
    let project = Project::new("\n=== a.py\ndef pay(): ...\n=== b.py\nx = 1");
    let users = || files_of(&project, "find_references", json!({"symbol_name": "pay"}), "references");
    assert_eq!(users(), [""; 0]);
    project.write("b.py", "import a\na.pay()\n");
    assert_eq!(users(), ["b.py"]);
    project.write("b.py", "import a\n\na.pay()\n");
    assert_eq!(users(), ["b.py"]);
    project.write("b.py", "x = 2\n");
    assert_eq!(users(), [""; 0]);
}

#[test]
fn a_large_workspace_ranks_other_spellings_of_a_name_after_its_exact_hits() {
    let project = Project::new("\n=== a.py\ndef round_price(): ...\n=== b.js\nfunction roundPrice() {}");
    (0..5000).for_each(|number| project.write(&format!("notes/{number}.txt"), "a price\n"));
    let search = |query| files_of(&project, "search_codebase", json!({"query": query}), "results");
    assert_eq!(search("round_price"), ["a.py", "b.js"]);
    assert!(search("price_rounding").contains(&"a.py".to_owned()));
}

#[test]
fn a_what_if_takes_no_lock_and_needs_no_segment_to_stay() {
    let project = Project::new("\n=== a.py\ndef pay(): ...\n=== b.py\nimport a\na.pay()");
    let edits = || {
        project.workspace.shed();
        let plan = project.workspace.ask("rename", json!({"symbol_name": "pay", "new_name": "settle"})).unwrap();
        plan.fields["total_edits"].clone()
    };
    let lock = std::fs::File::open(project.root.join("../index/lock")).unwrap();
    lock.lock().unwrap();
    assert_eq!(edits(), 2);
    drop(lock);

    project.reopened("index").erase().unwrap();
    assert_eq!(edits(), 2);
}

#[test]
fn segments_stay_few_and_two_processes_follow_each_others_merges() {
    let project = Project::new("\n=== a.py\ndef pay(): ...");
    let other = project.reopened("index");
    for round in 1..=40 {
        project.write(&format!("u{}.py", round % 25), &format!("import a\na.pay()\nmark_{round} = 1\n"));
        let writer = if round % 3 == 0 { &other } else { &project.workspace };
        writer.refresh(None).unwrap();
        if round % 17 == 0 {
            writer.warm_up().unwrap();
        }
        let users = files_of(&project, "find_references", json!({"symbol_name": "pay"}), "references");
        assert_eq!(users.len(), round.min(25));
        let marked = json!({"query": format!("mark_{round} ="), "mode": "literal"});
        assert_eq!(files_of(&project, "search_codebase", marked, "results"), [format!("u{}.py", round % 25)]);
        assert!(segments_in(&project.root.join("../index")).len() <= 9);
    }
    let rebuilt = project.reopened("rebuilt");
    assert_eq!(project.graph_of(&project.workspace), project.graph_of(&rebuilt));
    assert_eq!(
        project.workspace.ask("status", json!({})).unwrap().fields,
        rebuilt.ask("status", json!({})).unwrap().fields
    );
}

#[test]
fn an_answer_reads_only_what_it_reaches() {
    let project = Project::new("\n=== a.py\ndef pay(): ...\n=== b.py\nimport a\na.pay()");
    (0..50).for_each(|number| project.write(&format!("other/{number}.py"), "def unrelated_function(): ...\n"));
    drop(project.reopened("read"));
    // No outline, name or fact of the other files is left to be read.
    let [segment] = &segments_in(&project.root.join("../read"))[..] else { panic!("a first index is one segment") };
    let bytes = std::fs::read(segment).unwrap();
    let harmed = regex::bytes::Regex::new("unrelated_function").unwrap().replace_all(&bytes, b"xxxxxxxxxxxxxxxxxx");
    std::fs::write(segment, harmed).unwrap();

    project.write("a.py", "def pay(amount): ...\n");
    let workspace = project.reopened("read");
    assert_eq!(
        workspace.ask("find_references", json!({"symbol_name": "pay"})).unwrap().fields["references"][0]["file"],
        "b.py"
    );
    assert_eq!(workspace.ask("status", json!({})).unwrap().fields["symbols"], 51);
    assert_eq!(workspace.take_events(), [""; 0]);
    assert_eq!(
        workspace.ask("find_symbol", json!({"name": "unrelated_function"})).unwrap().fields["symbols_total"],
        50
    );
    assert_eq!(workspace.take_events().len(), 1);
}

#[test]
fn a_large_workspace_that_is_opened_again_follows_edits() {
    let project = Project::new("\n=== a.py\ndef pay(): ...\n=== b.py\nimport a\na.pay()\na.ship()");
    (0..5000).for_each(|number| project.write(&format!("notes/{number}.txt"), "a price\n"));
    project.workspace.refresh(None).unwrap();
    let reopened = project.reopened("index");
    project.write("a.py", "def ship(): ...\n");
    reopened.refresh(None).unwrap();
    let answer = reopened.ask("find_references", json!({"symbol_name": "ship"})).unwrap();
    assert_eq!(answer.fields["references"][0]["line"], 3);
}

#[test]
fn a_far_fetched_chain_counts_only_for_code_that_has_no_other_test() {
    let mut fixture = String::from("\n=== test_far.py\ndef test_far(x): x.step6()");
    for step in 1..=6 {
        fixture += &format!("\n=== s{step}.py\nclass S{step}:\n    def step{step}(self, x): x.step{}()", step - 1);
    }
    let project = Project::new(&(fixture + "\n=== s0.py\nclass S0:\n    def step0(self): ..."));
    let tests = || files_of(&project, "impact", json!({"target": "S0.step0"}), "tests");
    assert_eq!(tests(), ["test_far.py"]);
    project.write("test_near.py", "def test_near(x): x.step0()\n");
    assert_eq!(tests(), ["test_near.py"]);
}
