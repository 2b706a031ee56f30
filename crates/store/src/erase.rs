//! Erases an index that another process may have open.
//!
//! Windows deletes no file that is mapped, so such a file is left for the next time. Without the manifest it means
//! nothing, and the other process learns of that at its next update.

use std::path::Path;
use std::{fs, io};

use crate::manifest::MANIFEST;
use crate::{Lock, Result};

pub(crate) type Remove<'r> = &'r dyn Fn(&Path) -> io::Result<()>;

impl Lock {
    /// Leaves no index in the folder.
    pub fn erase(&self) -> Result<()> {
        self.erase_by(&|file| fs::remove_file(file))
    }

    pub(crate) fn erase_by(&self, remove: Remove) -> Result<()> {
        remove_tree(&self.folder.join(MANIFEST), remove)?;
        for entry in fs::read_dir(&self.folder)? {
            let entry = entry?;
            if !entry.file_name().to_string_lossy().ends_with("lock") {
                remove_tree(&entry.path(), remove)?;
            }
        }
        Ok(())
    }
}

/// For a file, or a folder whose mapped files mean nothing once the others are gone.
pub fn erase_cache(path: &Path) -> Result<()> {
    remove_tree(path, &|file| fs::remove_file(file))
}

fn remove_tree(path: &Path, remove: Remove) -> Result<()> {
    if !path.symlink_metadata().is_ok_and(|found| found.is_dir()) {
        return remove_unless_held(path, remove);
    }
    for entry in fs::read_dir(path)? {
        remove_tree(&entry?.path(), remove)?;
    }
    match fs::remove_dir(path) {
        Err(error) if error.kind() != io::ErrorKind::DirectoryNotEmpty => Err(error.into()),
        _ => Ok(()),
    }
}

fn remove_unless_held(file: &Path, remove: Remove) -> Result<()> {
    // ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION and ERROR_USER_MAPPED_FILE.
    const HELD_ON_WINDOWS: [i32; 3] = [5, 32, 1224];
    let Err(error) = remove(file) else { return Ok(()) };
    let is_held_on_windows = cfg!(windows) && error.raw_os_error().is_some_and(|code| HELD_ON_WINDOWS.contains(&code));
    match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::ResourceBusy => Ok(()),
        _ if is_held_on_windows => Ok(()),
        _ => Err(error.into()),
    }
}
