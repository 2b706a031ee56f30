//! `go.mod`, as <https://go.dev/ref/mod#go-mod-file> describes it.

use std::collections::BTreeMap;

use super::{Entry, Ledger};
use crate::paths;

/// Module paths with their folders.
#[derive(Default)]
pub(crate) struct Modules(Vec<(String, String)>);

impl Modules {
    pub(super) fn read(files: &BTreeMap<&str, &str>, ledger: &mut Ledger) -> Modules {
        let mut modules = Vec::new();
        for (path, text) in files.iter().filter(|(path, _)| paths::file_name(path) == "go.mod") {
            let folder = paths::folder(path);
            let directives = directives(text);
            // An empty one is the usual way to keep a folder out of a module.
            if !directives.is_empty() && !directives.iter().any(|words| matches!(words[..], ["module", _])) {
                ledger.report(path, "it has no module line");
            }
            for words in directives {
                match words[..] {
                    ["module", module] => modules.push((module.to_owned(), folder.to_owned())),
                    ["require", module, ..] => ledger.declare(Entry::GoDependency.named(module)),
                    ["replace", module, .., "=>", local] if local.starts_with('.') => {
                        let local = paths::join(folder, local);
                        if !local.starts_with("..") {
                            modules.push((module.to_owned(), local));
                        }
                    }
                    _ => {}
                }
            }
        }
        ledger.cover(Entry::GoModules.whole(), &modules);
        Modules(modules)
    }

    /// The folder that an import path names, if a module of the workspace holds it, and that module's path.
    pub fn folder_of(&self, importer: &str, import_path: &str) -> Option<(String, &str)> {
        let holders = self.0.iter().filter_map(|(module, folder)| {
            let rest = import_path.strip_prefix(module).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            Some(((module.len(), paths::closeness(importer, folder)), paths::join(folder, rest), module.as_str()))
        });
        holders.max().map(|(_, folder, module)| (folder, module))
    }
}

/// The words of each directive. Those of a block each get its verb.
pub fn directives(text: &str) -> Vec<Vec<&str>> {
    let mut directives = Vec::new();
    let mut block = None;
    for line in text.lines() {
        let line = line.split("//").next().unwrap_or_default().trim();
        if let Some(verb) = line.strip_suffix('(') {
            block = Some(verb.trim());
        } else if line == ")" {
            block = None;
        } else if !line.is_empty() {
            let words = line.split_whitespace().map(|word| word.trim_matches(['"', '`']));
            directives.push(block.into_iter().chain(words).collect());
        }
    }
    directives
}
