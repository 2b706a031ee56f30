//! Finds the libraries that are installed for a workspace, and reads their declarations when they are first needed.
//!
//! Invariants:
//! - Nothing is run or fetched, and nothing is written but the cache.
//! - A file is a library's only if its real path lies in a [root](roots) and it has the ending of source there. So no
//!   link and no `..` leads to anything else.
//! - All that an answer rests on is read through the [`Disk`], which can then tell whether it still holds.

mod bodies;
mod cache;
mod cargo;
mod disk;
mod go;
mod jvm;
mod memo;
mod node;
mod python;
mod roots;
mod words;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use naksh_model::{Facts, ModuleSystem, Name, Outline};
use naksh_resolve::{Found, Installed, LibraryFile, Project};
use naksh_syntax::{Catalog, Surroundings};
use naksh_vfs::source;

use cache::Cache;
pub use disk::{Disk, Witnesses};
use roots::Roots;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Where declarations are kept for all workspaces. Its name must change with what the same text would give.
    pub cache_folder: Option<PathBuf>,
    /// The variables of the environment, which say where toolchains and their caches are.
    pub variables: BTreeMap<String, String>,
}

/// A library's file, to be shown.
pub struct Document {
    pub path: String,
    pub package: String,
    /// With its secrets masked.
    pub text: String,
    pub secrets: Vec<source::Secret>,
    pub outline: Outline,
}

/// What the ecosystems share.
struct Machine {
    catalog: Arc<Catalog>,
    /// The workspace's root.
    root: String,
    disk: Disk,
    roots: Roots,
}

/// One way of installing libraries. Each method is that of [`Installed`], with `project` as an absolute path.
trait Ecosystem: Sync {
    fn has_any(&self, machine: &Machine, project: &str) -> bool;

    /// Makes all the roots of the project known.
    fn find_roots(&self, machine: &Machine, project: &str) {
        self.has_any(machine, project);
    }

    fn module(&self, _: &Machine, _project: &str, _importer: Option<&str>, _specifier: &str) -> Found {
        Found::Unknown
    }

    fn globals(&self, _: &Machine, _project: &str) -> Vec<LibraryFile> {
        Vec::new()
    }

    fn file_at(&self, machine: &Machine, path: &str) -> Option<LibraryFile> {
        machine.file(path)
    }

    fn extenders(&self, _: &Machine, _path: &str, _name: &str) -> Vec<LibraryFile> {
        Vec::new()
    }

    fn may_differ(&self, _: &Machine, _project: &str, _path: &str) -> bool {
        false
    }

    fn may_add(&self, _: &Machine, _project: &str, _path: &str, _word: &str) -> bool {
        false
    }

    /// The text without what no other file can see of it, and with every byte in its place.
    fn declarations_in(&self, _text: &str) -> Option<String> {
        None
    }
}

pub struct Libraries {
    machine: Machine,
    cache: Cache,
    node: node::Node,
    python: python::Python,
    go: go::Go,
    cargo: cargo::Cargo,
    jvm: jvm::Jvm,
}

impl Libraries {
    /// `root` is absolute and has no links in it. Nothing is read yet.
    pub fn new(catalog: Arc<Catalog>, root: &Path, settings: &Settings) -> Libraries {
        let disk = Disk::new(settings.variables.clone());
        let machine = Machine { catalog, root: disk::text_of(root), disk, roots: Roots::default() };
        let (node, python, go, cargo, jvm) = Default::default();
        Libraries { machine, cache: Cache::new(settings.cache_folder.clone()), node, python, go, cargo, jvm }
    }

    pub fn disk(&self) -> &Disk {
        &self.machine.disk
    }

    /// The library's file at an absolute path that was given out by the resolver. `None` for any other file.
    pub fn document(&self, path: &str) -> Option<Document> {
        let file = self.jvm.file_in_archive(&self.machine, path).or_else(|| self.machine.file(path))?;
        let written = self.text(&file.path)?;
        let mut text = written.clone();
        let secrets = source::mask(&mut text, true);
        let parsed = self.machine.catalog.languages()[file.language].parse_hiding(&written, &text, Surroundings::NONE);
        let outline = parsed.map(|parsed| parsed.outline).unwrap_or_default();
        Some(Document { path: file.path, package: file.package, text, secrets, outline })
    }

    /// The same for a path that a caller wrote, which may be of a library that nothing has reached yet. `projects` are
    /// the workspace's folders that have a manifest, and `is_used` says which families it has code of.
    pub fn open(&self, path: &Path, projects: &[&str], is_used: impl Fn(ModuleSystem) -> bool) -> Option<Document> {
        let path = disk::text_of(path);
        let system = match jvm::archive_of(&path) {
            Some(_) => ModuleSystem::Jvm,
            None => self.machine.catalog.languages()[self.machine.catalog.detect(&path, "")?].dialect().modules,
        };
        let ecosystem = self.of(system).filter(|_| is_used(system))?;
        for project in std::iter::once(&"").chain(projects) {
            ecosystem.find_roots(&self.machine, &self.machine.folder_of(project));
        }
        // Its spelling is held to the roots first, since merely to look at a path may reach another machine.
        self.machine.roots.around(jvm::archive_of(&path).unwrap_or(&path))?;
        self.document(&path)
    }

    /// The source that a compiled class was made from, if it is installed too.
    pub fn source_of(&self, path: &str) -> Option<Document> {
        self.document(&self.jvm.source_of(&self.machine, path)?)
    }

    fn ecosystems(&self) -> [(ModuleSystem, &dyn Ecosystem); 5] {
        [
            (ModuleSystem::Node, &self.node),
            (ModuleSystem::Python, &self.python),
            (ModuleSystem::Go, &self.go),
            (ModuleSystem::Cargo, &self.cargo),
            (ModuleSystem::Jvm, &self.jvm),
        ]
    }

    fn of(&self, system: ModuleSystem) -> Option<&dyn Ecosystem> {
        self.ecosystems().into_iter().find(|(own, _)| *own == system).map(|(_, ecosystem)| ecosystem)
    }

    fn holding(&self, path: &str) -> Option<&dyn Ecosystem> {
        self.of(self.machine.roots.around(path)?.system)
    }

    fn text(&self, path: &str) -> Option<String> {
        match jvm::archive_of(path) {
            Some(_) => self.jvm.text(&self.machine, path),
            None => self.machine.disk.text(path),
        }
    }

    fn lower(&self, path: &str, language: usize, text: &str) -> Facts {
        let language = &self.machine.catalog.languages()[language];
        let short = self.holding(path).and_then(|ecosystem| ecosystem.declarations_in(text));
        let parsed = short.and_then(|short| language.parse(&short).ok()).filter(|parsed| !parsed.has_syntax_errors);
        let Some(mut facts) = parsed.or_else(|| language.parse(text).ok()).map(|parsed| parsed.facts) else {
            return unread();
        };
        naksh_resolve::keep_declarations(&mut facts, language.dialect());
        facts
    }
}

/// The facts of a file that may declare anything.
fn unread() -> Facts {
    let mut facts = Facts::default();
    facts.has_syntax_errors = true;
    facts
}

impl Installed for Libraries {
    fn has_any(&self, project: Project) -> bool {
        let folder = self.machine.folder_of(project.folder);
        self.of(project.system).is_some_and(|ecosystem| ecosystem.has_any(&self.machine, &folder))
    }

    fn module(&self, project: Project, importer: Option<&str>, specifier: &str) -> Found {
        let Some(ecosystem) = self.of(project.system).filter(|_| is_plain(specifier)) else { return Found::Unknown };
        ecosystem.module(&self.machine, &self.machine.folder_of(project.folder), importer, specifier)
    }

    fn in_namespace(&self, project: Project, namespace: Name, name: Name) -> Found {
        self.jvm.in_namespace(&self.machine, &self.machine.folder_of(project.folder), namespace, name)
    }

    fn globals(&self, project: Project) -> Vec<LibraryFile> {
        let folder = self.machine.folder_of(project.folder);
        self.of(project.system).map(|ecosystem| ecosystem.globals(&self.machine, &folder)).unwrap_or_default()
    }

    fn file_at(&self, path: &str) -> Option<LibraryFile> {
        self.holding(path)?.file_at(&self.machine, path)
    }

    fn is_folder(&self, path: &str) -> bool {
        self.holding(path).is_some() && self.machine.disk.folder(path).is_some_and(|real| self.holding(&real).is_some())
    }

    fn extenders(&self, path: &str, name: &str) -> Vec<LibraryFile> {
        self.holding(path).map(|ecosystem| ecosystem.extenders(&self.machine, path, name)).unwrap_or_default()
    }

    fn may_differ(&self, project: Project, path: &str) -> bool {
        let folder = self.machine.folder_of(project.folder);
        self.of(project.system).is_none_or(|ecosystem| ecosystem.may_differ(&self.machine, &folder, path))
    }

    fn may_add(&self, project: Project, path: &str, word: &str) -> bool {
        let folder = self.machine.folder_of(project.folder);
        self.of(project.system).is_none_or(|ecosystem| ecosystem.may_add(&self.machine, &folder, path, word))
    }

    fn facts(&self, path: &str) -> Facts {
        let file = self.jvm.file_in_archive(&self.machine, path).or_else(|| self.machine.file(path));
        let text = self.text(path).filter(|text| text.len() <= source::PARSE_LIMIT);
        let Some((file, text)) = file.zip(text) else { return unread() };
        let lower = || {
            let lower = std::panic::AssertUnwindSafe(|| self.lower(path, file.language, &text));
            std::panic::catch_unwind(lower).unwrap_or_else(|_| {
                tracing::error!(path, "the indexer failed on a library's file, which is passed over");
                unread()
            })
        };
        self.cache.facts(file.language, &text, lower)
    }
}

/// Whether a module name can lead only downwards from where it is sought.
fn is_plain(specifier: &str) -> bool {
    !specifier.contains(['\\', '\0']) && specifier.split('/').all(|part| !matches!(part, "" | "." | ".."))
}

impl Machine {
    fn folder_of(&self, project: &str) -> String {
        if project.is_empty() { self.root.clone() } else { format!("{}/{project}", self.root) }
    }

    /// `folder` and those around it, as far as the workspace's root.
    fn within_workspace<'f>(&self, folder: &'f str) -> impl Iterator<Item = &'f str> + use<'f> {
        let least = self.root.len();
        disk::upwards(folder).take_while(move |around| around.len() >= least)
    }

    fn home(&self) -> Option<String> {
        self.disk.variable("HOME").or_else(|| self.disk.variable("USERPROFILE"))
    }

    /// The library's file to which `path` leads.
    fn file(&self, path: &str) -> Option<LibraryFile> {
        if !roots::may_be_source(path) {
            return None;
        }
        let real = self.disk.file(path)?;
        let root = self.roots.around(&real)?;
        let inner = real.get(root.path.len() + 1..)?;
        if !root.endings.iter().any(|ending| real.ends_with(ending)) || source::is_private(inner) {
            return None;
        }
        Some(LibraryFile {
            language: self.catalog.detect(&real, "")?,
            package: (root.package_of)(inner),
            mirrors_prelude: (root.mirrors_prelude)(inner),
            path: real,
        })
    }
}
