//! The analyses on tiny projects, with what they should find marked in place.

mod breaks;
mod dead_code;
mod references;
mod rename;

use std::collections::BTreeMap;
use std::fs;
use std::sync::{Arc, LazyLock};

use naksh_ide::Analysis;
use naksh_index::{Indexer, Sandbox};
use naksh_sync::Cancel;
use naksh_syntax::Catalog;

static CATALOG: LazyLock<Arc<Catalog>> = LazyLock::new(|| Arc::new(Catalog::new(&[], &BTreeMap::new()).unwrap()));

/// The files of a project that is written as `=== path`, each followed by its text.
fn files(fixture: &str) -> BTreeMap<String, String> {
    let files = fixture.split("\n=== ").skip(1).map(|file| file.split_once('\n').unwrap_or((file, "")));
    files.map(|(path, text)| (path.to_owned(), format!("{text}\n"))).collect()
}

/// The fixture with each `«old|new»` as one of its sides.
fn side(fixture: &str, is_new: bool) -> String {
    let mut parts = fixture.split(['«', '»']);
    let mut text = String::from(parts.next().unwrap());
    while let Some(both) = parts.next() {
        let (old, new) = both.split_once('|').unwrap();
        text += if is_new { new } else { old };
        text += parts.next().unwrap();
    }
    text
}

fn analyse<T>(files: &BTreeMap<String, String>, work: impl Fn(Analysis, &mut Sandbox) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("project");
    for (path, text) in files {
        fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        fs::write(root.join(path), text).unwrap();
    }
    let data = folder.path().join("index");
    let indexer = &Indexer::new(CATALOG.clone(), &root, &data, &data);
    indexer.refresh(None).unwrap();
    let cancel = &Cancel::default();
    indexer.in_sandbox(cancel, |index, sandbox| Ok(work(Analysis { indexer, index, cancel }, sandbox))).unwrap()
}
