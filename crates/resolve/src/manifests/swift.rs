//! `Package.swift`: the targets of a package, and their folders. It is a program, so only plain literals are read.

use std::collections::BTreeMap;

use super::{Entry, Ledger};
use crate::paths;

/// Each kind of target, with the folders in which its own is sought.
const KINDS: [(&str, &[&str]); 4] = [
    (".target(", &["Sources", "Source", "src", "srcs"]),
    (".executableTarget(", &["Sources", "Source", "src", "srcs"]),
    (".macro(", &["Sources"]),
    (".testTarget(", &["Tests"]),
];

/// The names of targets, by their folders.
#[derive(Default)]
pub(crate) struct Targets(BTreeMap<String, String>);

impl Targets {
    pub(super) fn read(files: &BTreeMap<&str, &str>, ledger: &mut Ledger) -> Targets {
        let mut targets = BTreeMap::new();
        for (path, text) in files.iter().filter(|(path, _)| paths::file_name(path) == "Package.swift") {
            for (kind, homes) in KINDS {
                for arguments in text.split(kind).skip(1).map(own_arguments) {
                    let Some(name) = literal(&arguments, "name:") else { continue };
                    let folders = match literal(&arguments, "path:") {
                        Some(folder) => vec![folder.to_owned()],
                        None => homes.iter().map(|home| format!("{home}/{name}")).collect(),
                    };
                    for folder in folders {
                        targets.insert(paths::join(paths::folder(path), &folder), name.replace('-', "_"));
                    }
                }
            }
        }
        ledger.cover(Entry::SwiftTargets.whole(), &targets);
        Targets(targets)
    }

    /// The name of the module that a file is built into.
    pub fn module_of(&self, path: &str) -> Option<&str> {
        paths::ancestors(path).find_map(|folder| self.0.get(folder)).map(String::as_str)
    }
}

/// The text up to the parenthesis that ends a call, without what stands in further brackets.
fn own_arguments(text: &str) -> String {
    let mut arguments = String::new();
    let mut depth = 0;
    for c in text.chars() {
        match c {
            '(' | '[' => depth += 1,
            ')' | ']' if depth == 0 => break,
            ')' | ']' => depth -= 1,
            _ if depth == 0 => arguments.push(c),
            _ => {}
        }
    }
    arguments
}

fn literal<'t>(arguments: &'t str, label: &str) -> Option<&'t str> {
    let (_, value) = arguments.split_once(label)?;
    value.trim_start().strip_prefix('"')?.split('"').next()
}
