//! Changes several files, or none.
//!
//! Invariant: before any file is touched, the journal holds every file's old and new bytes. Files are written in the
//! journal's order and restored in the opposite one, and the journal is deleted when all is well. So one that is found
//! under its lock was left by a process that died, and any other pattern of old and new files is someone's later work.

mod files;
mod format;
mod notice;
mod recovery;
#[cfg(test)]
mod tests;
mod tree;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use naksh_sync::{Cancel, Cancelled, FileLock, LockError};

pub use files::write_whole;
pub use format::Rewrite;
pub use recovery::{Found, Outcome, Recovery};
use tree::{State, Tree};

/// Unless it says otherwise, no file was changed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error("The plan has no edits")]
    NothingToDo,
    #[error("{0} has changed since the rename was planned")]
    Changed(String),
    #[error("{0} is read-only")]
    ReadOnly(String),
    #[error("{0} leads outside the workspace through a link")]
    Outside(String),
    #[error("{0} has a hard link that the rename does not cover, and that would change with it")]
    Shared(String),
    #[error("{0} exists already")]
    Taken(String),
    #[error("{path} could not be written ({cause})")]
    Io { path: String, cause: io::Error },
    /// Some files are changed. The journal stays, for the next recovery.
    #[error("an unfinished rename could not be undone, since {0}")]
    Stuck(Box<Error>),
}

pub type Result<T> = std::result::Result<T, Error>;

fn failed(path: impl AsRef<Path>) -> impl Fn(io::Error) -> Error {
    move |cause| Error::Io { path: path.as_ref().display().to_string(), cause }
}

/// The journal of one root, which every process that changes that root shares.
pub struct Journal {
    tree: Tree,
    path: PathBuf,
}

/// The sole right to change the root's files.
pub struct Locked<'j> {
    journal: &'j Journal,
    _lock: FileLock,
}

impl Journal {
    /// `root` is absolute and has no links in it.
    pub fn new(folder: &Path, root: &Path) -> Journal {
        let name = format!("{:016x}", xxhash_rust::xxh3::xxh3_64(root.as_os_str().as_encoded_bytes()));
        Journal { tree: Tree::new(root), path: folder.join(name) }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A change is being applied, or was cut short.
    pub fn exists(&self) -> bool {
        self.path.exists()
    }

    pub fn lock(&self, cancel: &Cancel, waiting_for: impl FnMut(u32)) -> Result<Locked<'_>> {
        let path = self.path.with_extension("lock");
        match FileLock::acquire(&path, cancel, waiting_for) {
            Ok(lock) => Ok(Locked { journal: self, _lock: lock }),
            Err(LockError::Cancelled(cancelled)) => Err(cancelled.into()),
            Err(LockError::Io(cause)) => Err(failed(&path)(cause)),
        }
    }

    fn remove(&self) -> Result<()> {
        std::fs::remove_file(&self.path).and_then(|()| files::sync_folder_of(&self.path)).map_err(failed(&self.path))
    }
}

impl Locked<'_> {
    /// The caller has first called [`Locked::recover`].
    pub fn apply(&self, rewrites: Vec<Rewrite>, cancel: &Cancel) -> Result<()> {
        self.apply_while(rewrites, || cancel.check())
    }

    fn apply_while(
        &self,
        rewrites: Vec<Rewrite>,
        mut go_on: impl FnMut() -> std::result::Result<(), Cancelled>,
    ) -> Result<()> {
        let Journal { tree, path } = self.journal;
        if self.journal.exists() {
            return Err(Error::Taken(path.display().to_string()));
        }
        let rewrites = tree.check(rewrites)?;
        let new_folders = tree.folders_to_make(&rewrites);
        go_on()?;
        write_whole(path, |file| file.write_all(&format::encode(&rewrites, &new_folders))).map_err(failed(path))?;

        let mut begun = 0;
        let mut write_all = || -> Result<()> {
            tree.make_folders(&new_folders)?;
            // Nothing waits for the disk here, so that the tree is half renamed for as short a time as can be.
            for rewrite in &rewrites {
                go_on()?;
                let file = tree.open_unchanged(rewrite)?;
                begun += 1;
                tree.apply(file, rewrite)?;
            }
            for rewrite in &rewrites {
                go_on()?;
                if tree.state(rewrite) != State::New {
                    return Err(Error::Changed(rewrite.path.clone()));
                }
                tree.sync(rewrite)?;
            }
            go_on()?;
            self.journal.remove()
        };
        let Err(error) = write_all() else { return Ok(()) };
        tree.undo(&rewrites[..begun]).map_err(|cause| Error::Stuck(Box::new(cause)))?;
        tree.remove_if_empty(&new_folders);
        if self.journal.exists() {
            self.journal.remove()?;
        }
        Err(error)
    }
}
