//! Changes several files, or none.
//!
//! Invariant: before any file is touched, the journal holds every file's old and new bytes. It is deleted when all is
//! well, so one that is found under the index's lock was left by a process that died, and is undone.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use naksh_store::{Lock, decode, encode};
use serde::{Deserialize, Serialize};

use crate::source::{TEMPORARY_PREFIX, write_whole};
use crate::{Error, Result, Workspace};

#[derive(Serialize, Deserialize)]
pub struct Rewrite {
    pub path: String,
    pub moved_to: Option<String>,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
}

pub struct Journal<'w> {
    root: &'w Path,
    path: PathBuf,
}

impl<'w> Journal<'w> {
    pub fn of(workspace: &'w Workspace) -> Journal<'w> {
        let name = format!("{:016x}", xxhash_rust::xxh3::xxh3_64(workspace.root.as_os_str().as_encoded_bytes()));
        let folder = Some(&workspace.engine.options.journal_folder).filter(|folder| folder.is_absolute());
        Journal { root: &workspace.root, path: folder.unwrap_or(&workspace.index_folder).join(name) }
    }

    pub fn exists(&self) -> bool {
        self.path.exists()
    }

    pub fn apply(&self, rewrites: &[Rewrite], lock: &Lock) -> Result<()> {
        for rewrite in rewrites {
            let path = self.root.join(&rewrite.path);
            if fs::metadata(&path).is_ok_and(|file| file.permissions().readonly()) {
                return Err(Error::new(
                    format!("{} is read-only, so no file was changed.", rewrite.path),
                    "Make it writable and try again.",
                ));
            }
            self.expect(&rewrite.path, &rewrite.before)?;
        }
        let failed = |path: &Path, error| {
            Error::new(
                format!("{} could not be written ({error}), so no file was changed.", path.display()),
                "Check its folder's permissions and the free disk space.",
            )
        };
        write_whole(&self.path, |file| file.write_all(&encode(&rewrites)))
            .map_err(|error| failed(&self.path, error))?;
        let written = rewrites.iter().try_for_each(|rewrite| {
            self.expect(&rewrite.path, &rewrite.before)?;
            let path = self.root.join(&rewrite.path);
            write_whole(&path, |file| file.write_all(&rewrite.after)).map_err(|error| failed(&path, error))?;
            rewrite
                .moved_to
                .iter()
                .try_for_each(|new| fs::rename(&path, self.root.join(new)))
                .map_err(|error| failed(&path, error))
        });
        let verified = written.and_then(|()| {
            rewrites
                .iter()
                .try_for_each(|rewrite| self.expect(rewrite.moved_to.as_ref().unwrap_or(&rewrite.path), &rewrite.after))
        });
        match verified {
            Ok(()) => fs::remove_file(&self.path).map_err(|error| failed(&self.path, error)),
            Err(error) => self.undo(lock).and(Err(error)),
        }
    }

    fn expect(&self, path: &str, bytes: &[u8]) -> Result<()> {
        if fs::read(self.root.join(path)).is_ok_and(|found| found == bytes) {
            return Ok(());
        }
        Err(Error::new(
            format!("{path} has changed since the rename was planned, so no file was changed."),
            "Ask for the rename again.",
        ))
    }

    /// Restores each file that is as the journal would leave it. One that has been edited since keeps that edit.
    pub fn undo(&self, _: &Lock) -> Result<()> {
        let Ok(bytes) = fs::read(&self.path) else { return Ok(()) };
        let restore = |rewrite: &Rewrite| -> std::io::Result<()> {
            let path = self.root.join(&rewrite.path);
            if let Some(moved) = rewrite
                .moved_to
                .as_ref()
                .map(|new| self.root.join(new))
                .filter(|moved| moved.exists() && !path.exists())
            {
                fs::rename(moved, &path)?;
            }
            if fs::read(&path).is_ok_and(|found| found == rewrite.after) {
                write_whole(&path, |file| file.write_all(&rewrite.before))?;
            }
            let beside = fs::read_dir(path.parent().unwrap_or(self.root)).into_iter().flatten().flatten();
            beside
                .filter(|entry| entry.file_name().to_string_lossy().starts_with(TEMPORARY_PREFIX))
                .try_for_each(|entry| fs::remove_file(entry.path()))
        };
        let undone = decode::<Vec<Rewrite>>(&bytes)
            .unwrap_or_default()
            .iter()
            .try_for_each(restore)
            .and_then(|()| fs::remove_file(&self.path));
        let cure = format!("Make the files writable, or restore them with git and delete {}.", self.path.display());
        undone.map_err(|error| Error::new(format!("An unfinished rename could not be undone: {error}."), cure))
    }
}
