//! The macros with which files are read, and the files to read again when one of them changes.

use std::collections::{BTreeMap, BTreeSet};

use naksh_model::{Key, Name};
use naksh_syntax::{Catalog, Macro, Macros};
use naksh_vfs::source::{self, PARSE_LIMIT};
use rustc_hash::FxHashSet;

use crate::reverse::By;
use crate::{File, Record, Snapshot};

fn offered_key(name: &str) -> Key {
    Name::of(name).key()
}

fn asked_key(name: &str) -> Key {
    Name::tag(0).join(Name::of(name)).key()
}

pub(crate) fn keys(record: &Record) -> Vec<Key> {
    let offered = record.macros.iter().map(|found| offered_key(&found.name));
    offered.chain(record.asked_macros.iter().map(|asked| asked_key(&asked.name))).collect()
}

pub(crate) fn may_offer(catalog: &Catalog, path: &str) -> bool {
    catalog.detect(path, "").is_some_and(|language| catalog.languages()[language].shares_macros())
}

pub(crate) fn offered(catalog: &Catalog, path: &str, text: &str) -> Vec<Macro> {
    let Some(language) = catalog.detect(path, "").filter(|_| text.len() <= PARSE_LIMIT) else { return Vec::new() };
    let found = catalog.languages()[language].macros_in(text);
    if !found.is_empty() && source::is_minified(path, text) { Vec::new() } else { found }
}

impl Macros for Snapshot {
    fn named(&self, name: &str) -> Vec<(&str, &Macro)> {
        let files = self.files_by(By::Macro, offered_key(name));
        let all = files.flat_map(|file| file.record.macros.iter().map(|found| (file.path(), found)));
        all.filter(|(_, found)| *found.name == *name).collect()
    }
}

/// The macros of a snapshot in which some files have changed.
pub(crate) struct ChangedMacros<'a> {
    index: &'a Snapshot,
    paths: FxHashSet<String>,
    /// By name, what the changed files offer now.
    offered: BTreeMap<Box<str>, Vec<(String, Macro)>>,
}

impl<'a> ChangedMacros<'a> {
    /// `files` holds what each changed file offers. One that is gone offers nothing.
    pub fn new(index: &'a Snapshot, files: Vec<(String, Vec<Macro>)>) -> Self {
        let mut changed = ChangedMacros { index, paths: FxHashSet::default(), offered: BTreeMap::new() };
        for (path, macros) in files {
            for found in macros {
                changed.offered.entry(found.name.clone()).or_default().push((path.clone(), found));
            }
            changed.paths.insert(path);
        }
        changed
    }

    /// The other files, which were read with a macro that has changed.
    pub fn outdated(&self) -> Vec<&'a File> {
        let earlier = self.paths.iter().filter_map(|path| self.index.file_at(path));
        let mut names: BTreeSet<&str> = earlier.flat_map(|file| &file.record.macros).map(|it| &*it.name).collect();
        names.extend(self.offered.keys().map(|name| &**name));
        let mut files: Vec<&File> = match self.index.version.is_unfinished {
            // The update that was cut short may have stored a macro, and not yet its callers.
            true => self.index.files().collect(),
            false => names.into_iter().flat_map(|name| self.index.files_by(By::Macro, asked_key(name))).collect(),
        };
        files.sort_by_key(|file| file.id);
        files.dedup_by_key(|file| file.id);
        files.retain(|file| !self.paths.contains(file.path()) && !file.record.agrees_with(self));
        files
    }
}

impl Macros for ChangedMacros<'_> {
    fn named(&self, name: &str) -> Vec<(&str, &Macro)> {
        let mut all = self.index.named(name);
        all.retain(|(path, _)| !self.paths.contains(*path));
        all.extend(self.offered.get(name).into_iter().flatten().map(|(path, found)| (path.as_str(), found)));
        all.sort_by_key(|(path, _)| *path);
        all
    }
}
