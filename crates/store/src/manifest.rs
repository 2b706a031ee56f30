//! Says which segments count. Writing it is what commits them.
//!
//! It is one small write in place, which a kill cannot tear. Replacing the file would make ext4 flush it at each edit.
//! Nothing is synced: what a power cut loses fails a checksum, and the index is a cache.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::damaged;
use crate::format::{EXTENSION, Piece, file_name};
use crate::{Lock, Result, decode, encode};

pub(crate) const MANIFEST: &str = "manifest";

/// Names one state of one index. An index that was built anew has another epoch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    pub epoch: i64,
    pub generation: i64,
    /// An update was committed in part, so some links may be missing or out of date.
    pub is_unfinished: bool,
}

impl Version {
    /// That of an index which is empty.
    pub fn new_epoch() -> Version {
        Version { epoch: (crate::writer::new_name() >> 1) as i64, ..Version::default() }
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub version: Version,
    pub segments: Vec<u64>,
    /// What its writer knows of the whole.
    pub summary: Vec<u8>,
}

impl Manifest {
    /// `None` if nothing has been committed. Without the lock, a failure may mean only that a writer is at work.
    pub fn read(folder: &Path) -> Result<Option<Manifest>> {
        let bytes = match fs::read(folder.join(MANIFEST)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            bytes => bytes?,
        };
        if bytes.is_empty() {
            return Ok(None);
        }
        // The end of a longer one may follow.
        let sealed =
            bytes.split_first_chunk().and_then(|(length, rest)| rest.get(..u32::from_le_bytes(*length) as usize));
        decode(Piece::Manifest.verified(sealed.ok_or_else(|| damaged("its manifest has been cut short"))?)?).map(Some)
    }

    /// Also deletes the segments that it does not list: those that were merged, and those of a writer that was killed.
    pub fn write(&self, lock: &Lock) -> Result<()> {
        let mut sealed = encode(self);
        Piece::Manifest.seal(&mut sealed, 0);
        let mut file = File::options().write(true).create(true).truncate(false).open(lock.folder.join(MANIFEST))?;
        file.write_all(&[&(sealed.len() as u32).to_le_bytes(), &sealed[..]].concat())?;

        let listed: Vec<String> = self.segments.iter().map(|&name| file_name(name)).collect();
        for path in fs::read_dir(&lock.folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
            if path.extension().is_some_and(|it| it == EXTENSION) && !listed.iter().any(|name| path.ends_with(name)) {
                // Windows keeps one that a process has mapped, until a later commit.
                _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}
