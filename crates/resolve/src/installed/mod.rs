//! What the libraries that are installed add to a file's links.
//!
//! A file is first resolved as if there were none. A second resolver, which follows imports into them, then reviews the
//! uses that the first left undecided or external, and its verdict counts only where it is firm.
//!
//! Invariants:
//! - What the first resolver proved stands, so a library that we cannot type leaves everything as it was.
//! - A library's file has a [`FileId`](naksh_model::FileId) that depends on the order of work. None leaves this crate.
//! - A file that libraries could matter to has looked up [`key`], which changes when any of them does.

mod barrels;
mod definitions;
mod faults;
mod names;
mod review;
mod shelf;
mod signatures;
mod wording;

use naksh_model::{Dialect, ExprId, Facts, Key, ModuleSystem, Name};

pub use definitions::{Declared, Holder, Meant, meant_at, named_in_library};
pub(crate) use names::Sight;
pub use shelf::Shelf;
pub(crate) use shelf::is_library_path;

/// Reads the libraries of a machine. Paths are absolute, with forward slashes. An answer never changes.
pub trait Installed: Send + Sync {
    /// Whether the project has libraries to be resolved with. Without, there may still be some to look up.
    fn has_any(&self, project: Project) -> bool;

    /// Where a module name leads that the project writes, or else the library's file `importer`.
    fn module(&self, project: Project, importer: Option<&str>, specifier: &str) -> Found;

    /// What a namespace holds under a name, where libraries share namespaces.
    fn in_namespace(&self, project: Project, namespace: Name, name: Name) -> Found;

    /// The files whose top-level names need no import.
    fn globals(&self, project: Project) -> Vec<LibraryFile>;

    /// The file that declares the module at `path`, which was made from the path of another file.
    fn file_at(&self, path: &str) -> Option<LibraryFile>;

    fn is_folder(&self, path: &str) -> bool;

    /// The files that may add members to the type `name` of the file at `path`.
    fn extenders(&self, path: &str, name: &str) -> Vec<LibraryFile>;

    /// Whether the project may be built with another version of the library that holds `path`.
    fn may_differ(&self, project: Project, path: &str) -> bool;

    /// Whether something that is installed may add `word` to a module or a type of the file at `path`.
    fn may_add(&self, project: Project, path: &str, word: &str) -> bool;

    /// They have been through [`keep_declarations`].
    fn facts(&self, path: &str) -> Facts;
}

/// A part of the workspace that has libraries of its own.
#[derive(Clone, Copy, Debug)]
pub struct Project<'a> {
    pub system: ModuleSystem,
    /// From the workspace's root.
    pub folder: &'a str,
}

#[derive(Clone, Debug)]
pub struct LibraryFile {
    pub path: String,
    pub language: usize,
    pub package: String,
    /// The prelude stands in for those of its top-level names that it declares too.
    pub mirrors_prelude: bool,
}

#[derive(Clone, Debug)]
pub enum Found {
    File(LibraryFile),
    /// The files of one folder, which share a namespace.
    Package(Vec<LibraryFile>),
    /// A folder or a namespace that only holds others.
    Folder(String),
    /// Its library is installed, and surely lacks it.
    Missing,
    Unknown,
}

/// The key that every answer from a library rests on.
pub(crate) fn key() -> Key {
    Name::of("installed libraries").key()
}

/// Drops what only the resolving of the file itself would need.
pub fn keep_declarations(facts: &mut Facts, dialect: &Dialect) {
    // One unread word keeps the knowledge that the file may have names which it does not declare.
    let is_open = crate::families::packaging(dialect).is_some_and(|packaging| (packaging.may_add_names)(facts));
    facts.uses.truncate(usize::from(is_open));
    for mention in &mut facts.uses {
        mention.expr = ExprId::UNKNOWN;
    }
    facts.labels.clear();
    facts.quotes.clear();
    facts.line_lengths.clear();
    facts.tolerated.clear();
    facts.conversions.clear();
    facts.unpackings.clear();
}
