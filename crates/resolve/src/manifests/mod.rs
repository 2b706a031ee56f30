//! What a project's own configuration says about where modules are, and which of them are dependencies.
//!
//! Invariant: all that the resolver can learn here is covered by an [`Entry`] with a digest, and it records the entries
//! that it reads. So a new version or script resolves nothing again, and a new dependency only its importers.

mod aliases;
mod base_paths;
pub(crate) mod cargo;
pub(crate) mod dart;
pub(crate) mod go;
pub(crate) mod jvm;
mod links;
pub(crate) mod node;
pub(crate) mod python;
pub(crate) mod swift;

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use naksh_model::{Key, Name};
use rustc_hash::{FxHashMap, FxHasher};

use crate::paths;

/// A manifest that could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub path: String,
    pub cause: String,
}

/// The kinds of things that manifests say.
#[derive(Clone, Copy)]
pub(crate) enum Entry {
    Links = 200,
    /// What the `package.json` and `tsconfig.json` of a folder say.
    NodeFolder,
    /// The workspace's own packages of a name.
    NodePackage,
    NodeDependency,
    NuxtProjects,
    PythonProjects,
    PythonDependency,
    GoModules,
    GoDependency,
    Crates,
    CargoDependency,
    SwiftTargets,
    /// There is a build file of the JVM.
    JvmBuild,
    JvmGenerator,
    JvmProcessor,
    JvmGroup,
    PythonVersions,
    /// What the settings of a framework put before all of its routes.
    BasePaths,
    DartPackage,
    DartDependency,
    /// What the `package.json` of a folder says of whether others can import its files.
    NodeOffer,
}

impl Entry {
    pub fn named(self, name: &str) -> Name {
        Name::tag(self as u64).join(Name::of(name))
    }

    pub fn whole(self) -> Name {
        self.named("")
    }
}

/// What reading the manifests gives besides their content.
#[derive(Default)]
pub(crate) struct Ledger {
    digests: FxHashMap<Name, u64>,
    problems: Vec<Problem>,
}

impl Ledger {
    fn cover(&mut self, entry: Name, content: impl Hash) {
        let digest = self.digests.entry(entry).or_default();
        let mut hasher = FxHasher::default();
        (*digest, content).hash(&mut hasher);
        *digest = hasher.finish();
    }

    /// For an entry that says only that something is there, however many manifests say so.
    fn declare(&mut self, entry: Name) {
        self.digests.insert(entry, 0);
    }

    fn report(&mut self, path: &str, cause: impl ToString) {
        self.problems.push(Problem { path: path.to_owned(), cause: cause.to_string() });
    }

    /// The cause names a line but does not quote it, since it may hold a secret.
    fn read_toml(&mut self, path: &str, text: &str) -> Option<toml::Table> {
        match text.parse::<toml::Table>() {
            Ok(table) => Some(table),
            Err(error) => {
                let at = error.span().map_or(0, |span| span.start);
                let line = 1 + text.bytes().take(at).filter(|&byte| byte == b'\n').count();
                self.report(path, format!("{} on line {line}", error.message().trim()));
                None
            }
        }
    }
}

#[derive(Default)]
pub struct Manifests {
    pub(crate) node: node::Projects,
    pub(crate) python: python::Projects,
    pub(crate) go: go::Modules,
    pub(crate) cargo: cargo::Crates,
    pub(crate) swift: swift::Targets,
    pub(crate) dart: dart::Packages,
    pub(crate) links: links::Links,
    pub(crate) base_paths: base_paths::BasePaths,
    ledger: Ledger,
}

impl Manifests {
    pub fn is_manifest(path: &str) -> bool {
        matches!(paths::file_name(path), "Cargo.toml" | "go.mod" | "Package.swift" | "pubspec.yaml")
            || jvm::is_manifest(path)
            || node::is_manifest(path)
            || aliases::is_settings(path)
            || base_paths::is_spring_settings(path)
            || python::is_manifest(path)
    }

    /// Reads manifests, given by path. A symbolic link is given as the text `-> TARGET`, with TARGET from the root.
    pub fn new(files: &BTreeMap<&str, &str>) -> Manifests {
        let mut ledger = Ledger::default();
        let links = links::Links::read(files, &mut ledger);
        let mut texts = BTreeMap::new();
        for &path in files.keys().filter(|path| Manifests::is_manifest(path)) {
            if let Some(text) = files.get(&*links.follow(path)).filter(|text| links::target(text).is_none()) {
                texts.insert(path, text.trim_start_matches('\u{feff}'));
            }
        }
        let node = node::Projects::read(&texts, &mut ledger);
        let python = python::Projects::read(&texts, &mut ledger);
        let go = go::Modules::read(&texts, &mut ledger);
        let cargo = cargo::Crates::read(&texts, &mut ledger);
        let swift = swift::Targets::read(&texts, &mut ledger);
        let dart = dart::Packages::read(&texts, &mut ledger);
        let base_paths = base_paths::BasePaths::read(&texts, &mut ledger);
        jvm::read(&texts, &mut ledger);
        ledger.problems.sort_by(|one, other| one.path.cmp(&other.path));
        Manifests { node, python, go, cargo, swift, dart, links, base_paths, ledger }
    }

    /// In the order of their paths. The imports that rest on them are undecided.
    pub fn problems(&self) -> &[Problem] {
        &self.ledger.problems
    }

    pub(crate) fn has(&self, entry: Name) -> bool {
        self.ledger.digests.contains_key(&entry)
    }

    pub(crate) fn differences(&self, other: &Manifests) -> Vec<Key> {
        let (own, others) = (&self.ledger.digests, &other.ledger.digests);
        let entries = own.keys().chain(others.keys());
        entries.filter(|entry| own.get(entry) != others.get(entry)).map(|entry| entry.key()).collect()
    }
}
