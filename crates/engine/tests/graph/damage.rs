//! A damaged index gives the answers of a sound one.

use std::fs;
use std::path::{Path, PathBuf};

use naksh_engine::{Cancel, Workspace};
use serde_json::json;

use crate::support::{Project, segments_in};

const PAGE: usize = 512;
const CALLERS: usize = 12;

fn shop() -> Project {
    let mut fixture = String::from("\n=== lib.py\ndef price(): ...");
    for number in 0..CALLERS {
        fixture += &format!("\n=== u{number}.py\nfrom lib import price\ndef buy{number}(): return price()");
    }
    Project::new(&fixture)
}

fn files_holding(project: &Project, word: &str) -> usize {
    let paths = fs::read_dir(&project.root).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| fs::read_to_string(path).unwrap().contains(word)).count()
}

/// The files directly in `folder`, with their bytes.
fn saved(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.is_file()).map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

fn restore(folder: &Path, files: &[(PathBuf, Vec<u8>)]) {
    fs::remove_dir_all(folder).unwrap();
    fs::create_dir(folder).unwrap();
    for (path, bytes) in files {
        fs::write(path, bytes).unwrap();
    }
}

#[test]
fn a_rename_is_whole_whichever_page_is_zeroed() {
    let project = shop();
    let folder = project.root.with_file_name("damaged");
    drop(project.reopened("damaged"));
    let index = saved(&folder);
    let sources = saved(&project.root);
    let segment = &segments_in(&folder)[0];
    let stored = fs::read(segment).unwrap();
    let mut rebuilt = 0;
    for (number, page) in stored.chunks(PAGE).enumerate() {
        if page.iter().all(|&byte| byte == 0) {
            continue;
        }
        restore(&folder, &index);
        restore(&project.root, &sources);
        let mut damaged = stored.clone();
        damaged[number * PAGE..][..page.len()].fill(0);
        fs::write(segment, damaged).unwrap();

        let workspace = project.reopened("damaged");
        let answer = workspace.ask("rename", json!({"symbol_name": "price", "new_name": "cost", "dry_run": false}));
        assert_eq!(answer.unwrap().fields["applied"], true, "page {number}");
        assert_eq!(files_holding(&project, "price"), 0, "page {number}");
        rebuilt += workspace.take_events().len();
    }
    assert!(rebuilt > 10, "{rebuilt}");
}

#[test]
fn a_running_process_heals_whatever_is_done_to_its_files() {
    let project = shop();
    let folder = project.root.with_file_name("index");
    let harms: [fn(&Path); 4] = [
        |file| fs::write(file, "").unwrap(),
        |file| fs::write(file, vec![0xff; file.metadata().unwrap().len() as usize]).unwrap(),
        |file| fs::File::options().write(true).open(file).unwrap().set_len(20).unwrap(),
        |file| fs::remove_file(file).unwrap(),
    ];
    let mut callers = CALLERS;
    for harm in harms {
        for is_manifest in [false, true] {
            harm(&if is_manifest { folder.join("manifest") } else { segments_in(&folder).remove(0) });
            let count = |workspace: &Workspace| {
                workspace.ask("find_references", json!({"symbol_name": "price"})).unwrap().fields["references"]
                    .as_array()
                    .unwrap()
                    .len()
            };
            assert_eq!(count(&project.workspace), 2 * callers);
            project.write(&format!("u{callers}.py"), "from lib import price\nprice()\n");
            callers += 1;
            project.workspace.refresh(None).unwrap();
            assert_eq!([count(&project.workspace), count(&project.reopened("index"))], [2 * callers; 2]);
        }
    }
}

#[test]
fn a_search_is_right_whichever_file_is_damaged() {
    let project = shop();
    let folder = project.root.with_file_name("damaged").join("search");
    let search = || project.reopened("damaged").ask("search_codebase", json!({"query": "price"})).unwrap().fields;
    let expected = search();
    let files = saved(&folder);
    for (path, bytes) in files.iter().filter(|(_, bytes)| !bytes.is_empty()) {
        let mut flipped = bytes.clone();
        flipped[bytes.len() / 4] ^= 0x10;
        for damaged in [flipped, bytes[..bytes.len() / 2].to_vec(), vec![0; bytes.len()]] {
            restore(&folder, &files);
            fs::write(path, damaged).unwrap();
            assert_eq!(search(), expected, "{}", path.display());
        }
    }
}

#[test]
fn a_cancelled_rename_changes_nothing() {
    let project = shop();
    let cancel = Cancel::default();
    cancel.cancel();
    let arguments = json!({"symbol_name": "price", "new_name": "cost", "dry_run": false});
    assert!(project.workspace.ask_unless("rename", arguments, &cancel).unwrap_err().error.contains("cancelled"));
    assert_eq!(files_holding(&project, "cost"), 0);
}
