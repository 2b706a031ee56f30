//! In a server, flows and modules may lag behind edits. Links never do, and no all-clear rests on what lags.

use naksh_engine::Workspace;
use serde_json::{Value, json};

use crate::support::Project;

const CHAIN: &str = "def main():\n    pay()\ndef pay():\n    charge()\ndef charge(): ...\n";

/// Too large for its flows to be made after every edit.
fn project() -> Project {
    let macros: String = (0..25_000).map(|number| format!("#define REGISTER_{number} {number}\n")).collect();
    Project::new(&format!("\n=== registers.h\n{macros}\n=== app.py\n{CHAIN}"))
}

fn impact(workspace: &Workspace, target: &str) -> Value {
    workspace.refresh(None).unwrap();
    Value::Object(workspace.ask("impact", json!({"target": target})).unwrap().fields)
}

#[test]
fn a_server_answers_from_the_last_flows_and_says_so() {
    let project = project();
    let server = project.served();
    let first = impact(&server, "charge");
    assert_eq!(first["affected_processes"][0]["name"], "main → pay");
    assert_eq!((&first["risk"], &first["warning"]), (&json!("low"), &Value::Null));

    project.write("app.py", &format!("# Only lines move.\n{CHAIN}"));
    assert_eq!(impact(&server, "charge")["warning"], Value::Null);

    project.write("app.py", &CHAIN.replace("charge(): ...", "charge():\n    log()\ndef log(): ..."));
    let lagging = impact(&server, "log");
    assert_eq!(lagging["by_depth"]["1"][0]["name"], "charge");
    assert_eq!(lagging["affected_processes"][0]["step_count"], 3);
    assert_eq!(lagging["risk"], "medium");
    assert!(lagging["warning"].as_str().unwrap().contains("before the latest edits"));

    server.warm_up().unwrap();
    let caught_up = impact(&server, "log");
    assert_eq!(caught_up["affected_processes"][0]["step_count"], 4);
    assert_eq!((&caught_up["risk"], &caught_up["warning"]), (&json!("low"), &Value::Null));
}

#[test]
fn a_command_never_lags() {
    let project = project();
    impact(&project.workspace, "charge");
    project.write("app.py", &CHAIN.replace("pay", "bill"));
    assert_eq!(impact(&project.workspace, "bill")["affected_processes"][0]["name"], "main → bill");
}
