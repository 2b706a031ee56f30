//! The bytes of a segment. Numbers are little-endian.
//!
//! ```text
//! blobs | buckets of each table, and their offsets | pages, and their offsets | rows and labels | footer | its length
//! ```
//!
//! Each blob, bucket and page, and the footer, is followed by a checksum that also covers which one it is, so offsets
//! need none. The footer has the checksum of the rows and labels.

use std::ops::Range;

use naksh_model::FileId;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::error::damaged;
use crate::{Layer, Part, Result, Table};

pub const LAYERS: usize = 4;
pub const PARTS: usize = 8;
pub(crate) const ROW_BYTES: usize = 24 + 4 * PARTS;
pub(crate) const CHECKSUM_BYTES: usize = 8;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Footer {
    pub name: u64,
    /// The stretch that holds the rows and labels of all layers.
    pub directory: Range<u64>,
    pub directory_checksum: u64,
    pub rows: [Range<u64>; LAYERS],
    pub labels: [Range<u64>; LAYERS],
    pub tables: Vec<TableHead>,
    /// Where the offsets of the pages are. There is one more than pages.
    pub pages: Range<u64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct TableHead {
    pub table: Table,
    pub pairs: u64,
    /// Where the offsets of its buckets are. There is one more than buckets.
    pub offsets: Range<u64>,
}

/// What a checksum is of.
#[derive(Clone, Copy)]
pub(crate) enum Piece {
    Blob(Layer, FileId, Part),
    Bucket(Table, usize),
    Page(usize),
    Footer,
    Manifest,
}

impl Piece {
    fn seed(self) -> u64 {
        let (kind, first, second, number) = match self {
            Piece::Blob(layer, file, part) => (1, layer.0, part.0, file.0),
            Piece::Bucket(table, bucket) => (2, table.0.0, table.1, bucket as u32),
            Piece::Page(page) => (3, 0, 0, page as u32),
            Piece::Footer => (4, 0, 0, 0),
            Piece::Manifest => (5, 0, 0, 0),
        };
        u64::from(u32::from_le_bytes([kind, first, second, 0])) << 32 | u64::from(number)
    }

    /// Adds the checksum of `bytes[start..]`.
    pub fn seal(self, bytes: &mut Vec<u8>, start: usize) {
        bytes.extend(xxh3_64_with_seed(&bytes[start..], self.seed()).to_le_bytes());
    }

    /// `sealed` without its checksum.
    pub fn verified(self, sealed: &[u8]) -> Result<&[u8]> {
        match sealed.split_last_chunk() {
            Some((bytes, sum)) if xxh3_64_with_seed(bytes, self.seed()) == u64::from_le_bytes(*sum) => Ok(bytes),
            _ => Err(damaged("a part of it does not match its checksum")),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct RowHead {
    pub file: FileId,
    /// Where its label ends among those of its layer.
    pub label_end: u32,
    pub generation: i64,
    /// Where its blobs start. `None` for a row that says that the file has none any more.
    pub start: Option<u64>,
    /// Where each blob ends, from `start`. One that is absent has no bytes, not even a checksum.
    pub ends: [u32; PARTS],
}

fn bytes_at<const COUNT: usize>(row: &[u8; ROW_BYTES], at: usize) -> [u8; COUNT] {
    std::array::from_fn(|place| row[at + place])
}

impl RowHead {
    pub fn file_of(row: &[u8; ROW_BYTES]) -> FileId {
        FileId(u32::from_le_bytes(bytes_at(row, 0)))
    }

    pub fn label_end_of(row: &[u8; ROW_BYTES]) -> u32 {
        u32::from_le_bytes(bytes_at(row, 4))
    }

    pub fn generation_of(row: &[u8; ROW_BYTES]) -> i64 {
        i64::from_le_bytes(bytes_at(row, 8))
    }

    pub fn start_of(row: &[u8; ROW_BYTES]) -> Option<u64> {
        Some(u64::from_le_bytes(bytes_at(row, 16))).filter(|&start| start != u64::MAX)
    }

    pub fn read(row: &[u8; ROW_BYTES]) -> RowHead {
        RowHead {
            file: RowHead::file_of(row),
            label_end: RowHead::label_end_of(row),
            generation: RowHead::generation_of(row),
            start: RowHead::start_of(row),
            ends: std::array::from_fn(|part| u32::from_le_bytes(bytes_at(row, 24 + 4 * part))),
        }
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.file.0.to_le_bytes());
        out.extend(self.label_end.to_le_bytes());
        out.extend(self.generation.to_le_bytes());
        out.extend(self.start.unwrap_or(u64::MAX).to_le_bytes());
        out.extend(self.ends.iter().flat_map(|end| end.to_le_bytes()));
    }

    /// Where the blobs in `parts` are in the segment.
    pub fn stretch(&self, parts: Range<usize>) -> Range<u64> {
        let at = |count: usize| count.checked_sub(1).map_or(0, |last| u64::from(self.ends[last]));
        let start = self.start.unwrap_or(0);
        start.saturating_add(at(parts.start))..start.saturating_add(at(parts.end))
    }
}

pub(crate) fn file_name(name: u64) -> String {
    format!("{name:016x}.{EXTENSION}")
}

pub(crate) const EXTENSION: &str = "segment";
