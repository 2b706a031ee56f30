//! `pubspec.yaml`, as <https://dart.dev/tools/pub/pubspec> describes it. Only the keys of its lines are read.

use std::collections::BTreeMap;

use super::{Entry, Ledger};
use crate::paths;

/// The names of the workspace's packages, with their folders.
#[derive(Default)]
pub(crate) struct Packages(Vec<(String, String)>);

impl Packages {
    pub(super) fn read(files: &BTreeMap<&str, &str>, ledger: &mut Ledger) -> Packages {
        let mut packages = Vec::new();
        for (path, text) in files.iter().filter(|(path, _)| paths::file_name(path) == "pubspec.yaml") {
            let mut section = "";
            for (key, value) in text.lines().filter_map(|line| line.split('#').next()?.split_once(':')) {
                if !key.starts_with(' ') {
                    section = key;
                } else if section.contains("dependenc") {
                    ledger.declare(Entry::DartDependency.named(key.trim()));
                }
                if key == "name" {
                    let name = value.trim().trim_matches(['"', '\'']);
                    ledger.cover(Entry::DartPackage.named(name), path);
                    packages.push((name.to_owned(), paths::folder(path).to_owned()));
                }
            }
        }
        Packages(packages)
    }

    /// The folder of the package of this name that is nearest to `importer`.
    pub fn folder_of(&self, importer: &str, name: &str) -> Option<&str> {
        let folders = self.0.iter().filter(|(own, _)| own == name).map(|(_, folder)| folder.as_str());
        folders.max_by_key(|folder| paths::closeness(importer, folder))
    }
}
