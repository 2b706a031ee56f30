//! The index on disk: immutable segments, and a manifest that lists those that count.
//!
//! A segment has rows, each with a file's blobs in one [`Layer`], and [`Table`]s that lead from keys back to those rows.
//! A row replaces its file's row of that layer in all earlier segments. So an edit is one small segment, and a reader
//! that holds segments needs no lock, whatever is written or deleted meanwhile.
//!
//! Invariant: what is read is what was written, or the read fails as [`StoreError::Damaged`]. Each piece has a checksum,
//! which is tested when the piece is read. A read of an open segment fails by unwinding: see [`catch_failed_read`].

mod erase;
mod error;
mod format;
mod manifest;
mod merge;
mod segment;
mod segments;
mod table;
#[cfg(test)]
mod tests;
mod writer;

use std::path::{Path, PathBuf};

use naksh_sync::{Cancel, FileLock};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use erase::erase_cache;
pub use error::{Result, StoreError, catch_failed_read, catch_other_panics, or_unwind};
pub use manifest::{Manifest, Version};
pub use merge::Merged;
pub use segment::{Blob, Row, Segment};
pub use segments::Segments;
pub use writer::{Entry, SegmentWriter};

/// What of a file is replaced as a whole. There are at most [`format::LAYERS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Layer(pub u8);

/// The place of a blob in its row. There are at most [`format::PARTS`].
#[derive(Clone, Copy, Debug)]
pub struct Part(pub u8);

/// A reverse index of one layer, and its number there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Table(pub Layer, pub u8);

/// The sole right to change the index in a folder.
pub struct Lock {
    folder: PathBuf,
    _held: FileLock,
}

impl Lock {
    /// While it waits, `waiting_for` is told the id of the process that holds the lock.
    pub fn acquire(folder: &Path, cancel: &Cancel, waiting_for: impl FnMut(u32)) -> Result<Lock> {
        Ok(Lock { folder: folder.to_owned(), _held: FileLock::acquire(&folder.join("lock"), cancel, waiting_for)? })
    }
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode_onto(&mut bytes, value);
    bytes
}

fn encode_onto(bytes: &mut Vec<u8>, value: &impl Serialize) {
    postcard::serialize_with_flavor(value, Onto(bytes)).expect("plain data can be encoded");
}

/// Most pieces are numbers of a byte or two, for which postcard's own outputs call `memcpy`.
struct Onto<'a>(&'a mut Vec<u8>);

impl postcard::ser_flavors::Flavor for Onto<'_> {
    type Output = ();

    #[inline(always)]
    fn try_extend(&mut self, piece: &[u8]) -> postcard::Result<()> {
        match *piece {
            [only] => self.0.push(only),
            [first, second] => self.0.extend_from_slice(&[first, second]),
            [first, second, third] => self.0.extend_from_slice(&[first, second, third]),
            _ => self.0.extend_from_slice(piece),
        }
        Ok(())
    }

    #[inline(always)]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.try_extend(&[byte])
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|error| StoreError::Damaged(error.to_string()))
}
