//! The files of libraries that have been reached so far, shared by every file that is resolved and by every thread.
//!
//! Invariant: it only grows, and holds only answers of one [`Installed`]. So what it gives does not depend on who asked
//! first. When a library changes, the world gets another shelf.

use std::sync::{Arc, OnceLock};

use naksh_model::{FileId, Name};
use parking_lot::RwLock;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Found, Installed, LibraryFile, Project};
use crate::resolver::types::DefRef;
use crate::world::{FIRST_LIBRARY_FILE, Unit};

/// Stands before the path of a library's file. No path of the workspace has it, and joining paths keeps it.
const MARK: &str = "\0/";

pub(crate) fn is_library_path(path: &str) -> bool {
    path.starts_with(MARK)
}

fn marked(path: &str) -> String {
    // Joining paths drops empty parts, which the start of an absolute path has.
    let rest = path.trim_start_matches('/');
    format!("{MARK}{}/{rest}", path.len() - rest.len())
}

fn unmarked(path: &str) -> Option<String> {
    let (slashes, rest) = path.strip_prefix(MARK)?.split_once('/')?;
    Some("/".repeat(slashes.parse::<u8>().ok()?.into()) + rest)
}

pub(crate) struct Shelved {
    pub unit: Unit,
    pub file: LibraryFile,
    /// Every name that it declares or takes by a glob. `None` if they cannot be listed.
    pub offered: OnceLock<Option<FxHashSet<Name>>>,
    /// The file of each of its globs, where that is one.
    pub glob_files: OnceLock<Vec<Option<FileId>>>,
}

/// Files that share their top-level names.
pub(crate) struct Bundle {
    pub files: Vec<FileId>,
    pub names: OnceLock<FxHashMap<Name, Vec<DefRef>>>,
}

/// A [`Found`] whose files are on the shelf.
#[derive(Clone)]
pub(crate) enum Reached {
    File(FileId),
    Bundle(usize),
    Folder(Arc<str>),
    Missing,
    Unknown,
}

pub struct Shelf {
    pub(crate) source: Arc<dyn Installed>,
    files: boxcar::Vec<Shelved>,
    bundles: boxcar::Vec<Bundle>,
    ids: RwLock<FxHashMap<String, FileId>>,
    /// By a hash of the question.
    answers: RwLock<FxHashMap<Name, Reached>>,
}

fn question(project: Project, what: &str) -> Name {
    Name::tag(project.system as u64).join(Name::of(project.folder)).join(Name::of(what))
}

impl Shelf {
    pub fn new(source: Arc<dyn Installed>) -> Shelf {
        let (files, bundles, ids, answers) = Default::default();
        Shelf { source, files, bundles, ids, answers }
    }

    pub(crate) fn get(&self, file: FileId) -> &Shelved {
        &self.files[(file.0 - FIRST_LIBRARY_FILE) as usize]
    }

    pub(crate) fn bundle(&self, place: usize) -> &Bundle {
        &self.bundles[place]
    }

    pub(crate) fn module(&self, project: Project, importer: Option<FileId>, specifier: &str) -> Reached {
        let importer = importer.map(|file| self.get(file).file.path.as_str());
        let from = Name::of(crate::paths::folder(importer.unwrap_or_default()));
        let asked = question(project, "module").join(from).join(Name::of(specifier));
        self.answer(asked, || self.source.module(project, importer, specifier))
    }

    pub(crate) fn in_namespace(&self, project: Project, namespace: Name, name: Name) -> Reached {
        let asked = question(project, "namespace").join(namespace).join(name);
        self.answer(asked, || self.source.in_namespace(project, namespace, name))
    }

    pub(crate) fn globals(&self, project: Project) -> Option<&Bundle> {
        self.bundle_of(question(project, "globals"), || self.source.globals(project))
    }

    pub(crate) fn extenders(&self, file: FileId, name: &str) -> &[FileId] {
        let path = &self.get(file).file.path;
        let asked = Name::of("extenders").join(Name::of(path)).join(Name::of(name));
        self.bundle_of(asked, || self.source.extenders(path, name)).map_or(&[], |bundle| &bundle.files)
    }

    /// `path` is marked as a library's.
    pub(crate) fn file_at(&self, path: &str) -> Option<FileId> {
        let find = || unmarked(path).and_then(|path| self.source.file_at(&path)).map_or(Found::Unknown, Found::File);
        match self.answer(Name::of(path), find) {
            Reached::File(file) => Some(file),
            _ => None,
        }
    }

    pub(crate) fn is_folder(&self, path: &str) -> bool {
        unmarked(path).is_some_and(|path| self.source.is_folder(&path))
    }

    fn bundle_of(&self, asked: Name, find: impl FnOnce() -> Vec<LibraryFile>) -> Option<&Bundle> {
        match self.answer(asked, || Found::Package(find())) {
            Reached::Bundle(place) => Some(self.bundle(place)),
            _ => None,
        }
    }

    fn answer(&self, asked: Name, find: impl FnOnce() -> Found) -> Reached {
        if let Some(known) = self.answers.read().get(&asked) {
            return known.clone();
        }
        let reached = match find() {
            Found::File(file) => Reached::File(self.put(file)),
            Found::Package(files) if files.is_empty() => Reached::Unknown,
            Found::Package(files) => {
                let files = files.into_iter().map(|file| self.put(file)).collect();
                Reached::Bundle(self.bundles.push(Bundle { files, names: OnceLock::new() }))
            }
            Found::Folder(path) => Reached::Folder(marked(&path).into()),
            Found::Missing => Reached::Missing,
            Found::Unknown => Reached::Unknown,
        };
        self.answers.write().entry(asked).or_insert(reached).clone()
    }

    fn put(&self, file: LibraryFile) -> FileId {
        *self.ids.write().entry(file.path.clone()).or_insert_with(|| {
            let unit = Unit::of_library(marked(&file.path), file.language);
            let place = self.files.push(Shelved { unit, file, offered: OnceLock::new(), glob_files: OnceLock::new() });
            FileId(FIRST_LIBRARY_FILE + place as u32)
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_path_survives_joining_on_every_system() {
        for folder in ["/usr/lib", "C:/lib", "//nas/lib"] {
            let joined = crate::paths::join(&super::marked(folder), "./a/../b.py");
            assert_eq!(super::unmarked(&joined), Some(format!("{folder}/b.py")));
        }
    }
}
