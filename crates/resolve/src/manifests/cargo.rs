//! `Cargo.toml`: where crates begin, and by which names code can reach others.

use std::collections::BTreeMap;

use naksh_model::Name;
use toml::{Table, Value};

use super::{Entry, Ledger};
use crate::paths;

const DEPENDENCY_TABLES: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];

#[derive(Default)]
pub(crate) struct Crates {
    crates: Vec<Crate>,
    renames: Vec<Rename>,
}

#[derive(Hash)]
struct Crate {
    folder: String,
    /// The name by which other crates use its library.
    name: Name,
    library: String,
    other_roots: Vec<String>,
    /// Cargo finds its tests, examples, benchmarks and programs by their folders.
    discovers_targets: bool,
}

/// A dependency on a folder under another name than that of its package.
#[derive(Hash)]
struct Rename {
    /// The folder of the manifest that gives the name.
    user: String,
    name: Name,
    folder: String,
}

impl Crates {
    pub(super) fn read(files: &BTreeMap<&str, &str>, ledger: &mut Ledger) -> Crates {
        let mut crates = Crates::default();
        for (path, text) in files.iter().filter(|(path, _)| paths::file_name(path) == "Cargo.toml") {
            let Some(manifest) = ledger.read_toml(path, text) else { continue };
            let folder = paths::folder(path);
            crates.crates.extend(Crate::read(folder, &manifest));
            for (name, source) in dependencies(&manifest) {
                let name = name.replace('-', "_");
                match source.get("path").and_then(Value::as_str).map(|local| paths::join(folder, local)) {
                    Some(local) if !local.starts_with("..") => {
                        if source.get("package").is_some() {
                            let name = Name::of(&name);
                            crates.renames.push(Rename { user: folder.to_owned(), name, folder: local });
                        }
                    }
                    // The workspace's own manifest says what it is.
                    _ if source.get("workspace").is_some() && has_manifest_above(files, folder) => {}
                    _ => ledger.declare(Entry::CargoDependency.named(&name)),
                }
            }
        }
        ledger.cover(Entry::Crates.whole(), (&crates.crates, &crates.renames));
        crates
    }

    /// The root file of the library that `user` reaches as `name`.
    pub fn library(&self, user: &str, name: Name) -> Option<&str> {
        let is_in_force = |rename: &&Rename| paths::ancestors(user).any(|folder| folder == rename.user);
        let renames = self.renames.iter().filter(|rename| rename.name == name).filter(is_in_force);
        let found = match renames.max_by_key(|rename| rename.user.len()) {
            Some(rename) => self.crates.iter().find(|found| found.folder == rename.folder),
            None => {
                let named = self.crates.iter().filter(|found| found.name == name);
                named.max_by_key(|found| paths::closeness(user, &found.folder))
            }
        };
        found.map(|found| found.library.as_str())
    }

    pub fn declared_roots(&self) -> impl Iterator<Item = &str> {
        self.crates.iter().flat_map(|found| found.other_roots.iter().chain([&found.library])).map(String::as_str)
    }

    /// The folder of the package that holds `path`.
    pub fn package_of<'p>(&self, path: &'p str) -> Option<&'p str> {
        paths::ancestors(path).find(|folder| self.crates.iter().any(|found| found.folder == *folder))
    }

    /// Whether Cargo surely builds a crate from `path`.
    pub fn is_target(&self, path: &str) -> bool {
        let Some(package) = self.package_of(path) else { return false };
        let inner = path[package.len()..].trim_start_matches('/');
        let folder = paths::folder(inner.strip_suffix("/main.rs").unwrap_or(inner));
        let discovers = self.crates.iter().any(|found| found.folder == package && found.discovers_targets);
        matches!(inner, "src/main.rs" | "build.rs")
            || discovers && ["tests", "examples", "benches", "src/bin"].contains(&folder)
            || self.declared_roots().any(|root| root == path)
    }

    pub fn is_root(&self, path: &str) -> bool {
        let in_package = self.package_of(path).map(|package| path[package.len()..].trim_start_matches('/'));
        matches!(paths::file_name(path), "lib.rs" | "main.rs")
            || in_package.is_some_and(|inner| {
                inner == "build.rs" || ["tests", "examples", "benches", "src/bin"].contains(&paths::folder(inner))
            })
            || self.declared_roots().any(|root| root == path)
    }
}

fn has_manifest_above(files: &BTreeMap<&str, &str>, folder: &str) -> bool {
    !folder.is_empty() && paths::ancestors(folder).any(|above| files.contains_key(&*paths::join(above, "Cargo.toml")))
}

pub(crate) fn dependencies(manifest: &Table) -> impl Iterator<Item = (&String, &Value)> {
    let platforms = manifest.get("target").and_then(Value::as_table).into_iter().flat_map(Table::values);
    let holders = platforms.chain(manifest.get("workspace")).filter_map(Value::as_table).chain([manifest]);
    holders.flat_map(|holder| DEPENDENCY_TABLES.iter().filter_map(|kind| holder.get(*kind)?.as_table())).flatten()
}

impl Crate {
    fn read(folder: &str, manifest: &Table) -> Option<Crate> {
        let text_at = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
        let name = text_at("lib", "name").or(text_at("package", "name"))?.replace('-', "_");
        let targets =
            ["bin", "test", "example", "bench"].into_iter().filter_map(|kind| manifest.get(kind)?.as_array()).flatten();
        let other_roots =
            targets.filter_map(|target| Some(paths::join(folder, target.get("path")?.as_str()?))).collect();
        let library = paths::join(folder, text_at("lib", "path").unwrap_or("src/lib.rs"));
        let is_off = |key: &str| manifest.get("package").and_then(|package| package.get(key)?.as_bool()) == Some(false);
        let discovers_targets = !["autobins", "autotests", "autoexamples", "autobenches"].into_iter().any(is_off);
        Some(Crate { folder: folder.to_owned(), name: Name::of(&name), library, other_roots, discovers_targets })
    }
}
