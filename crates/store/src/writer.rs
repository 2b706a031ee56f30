//! Writes one segment. Blobs go to the disk as they come, and only their keys are held until the end.

use std::collections::BTreeMap;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{BufWriter, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use naksh_model::{FileId, Key};
use rayon::prelude::*;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::format::{CHECKSUM_BYTES, Footer, LAYERS, PARTS, Piece, RowHead, TableHead, file_name};
use crate::table::{Run, Shares, sorted_pairs};
use crate::{Layer, Lock, Part, Result, Row, Segment, Table, encode, encode_onto};

const BUFFER_BYTES: usize = 256 << 10;
/// Fewer are sorted sooner than another thread wakes.
const PAIRS_FOR_ALL_CORES: usize = 100_000;

/// A row that is ready to be written. Any thread can make one.
pub struct Entry {
    layer: Layer,
    file: FileId,
    label: Vec<u8>,
    blobs: Vec<u8>,
    ends: [u32; PARTS],
    keys: Vec<(Table, Vec<Key>)>,
}

impl Entry {
    pub fn new(layer: Layer, file: FileId, label: Vec<u8>) -> Entry {
        Entry { layer, file, label, blobs: Vec::new(), ends: [0; PARTS], keys: Vec::new() }
    }

    /// Parts must come in their order.
    pub fn put(&mut self, part: Part, value: &impl Serialize) {
        let start = self.blobs.len();
        encode_onto(&mut self.blobs, value);
        Piece::Blob(self.layer, self.file, part).seal(&mut self.blobs, start);
        self.ends[usize::from(part.0)..].fill(self.blobs.len() as u32);
    }

    /// What was put as `part`, for [`decode`](crate::decode).
    pub fn encoded(&self, part: Part) -> &[u8] {
        let part = usize::from(part.0);
        let start = part.checked_sub(1).map_or(0, |before| self.ends[before]);
        let sealed = &self.blobs[start as usize..self.ends[part] as usize];
        &sealed[..sealed.len().saturating_sub(CHECKSUM_BYTES)]
    }

    /// `keys` may come in any order, and with repeats.
    pub fn list_under(&mut self, table: Table, mut keys: Vec<Key>) {
        keys.sort_unstable();
        keys.dedup();
        keys.shrink_to_fit();
        if !keys.is_empty() {
            self.keys.push((table, keys));
        }
    }
}

pub struct SegmentWriter {
    folder: PathBuf,
    out: BufWriter<File>,
    length: u64,
    rows: [BTreeMap<FileId, (RowHead, Vec<u8>)>; LAYERS],
    keys: BTreeMap<Table, Vec<(FileId, Vec<Key>)>>,
    footer: Footer,
}

pub(crate) fn new_name() -> u64 {
    RandomState::new().hash_one(SystemTime::now())
}

impl SegmentWriter {
    /// Until a manifest lists the segment, it means nothing.
    pub fn new(lock: &Lock) -> Result<SegmentWriter> {
        let name = new_name();
        SegmentWriter::at(&lock.folder, &file_name(name), name)
    }

    pub(crate) fn at(folder: &Path, file: &str, name: u64) -> Result<SegmentWriter> {
        Ok(SegmentWriter {
            folder: folder.to_owned(),
            out: BufWriter::with_capacity(BUFFER_BYTES, File::create_new(folder.join(file))?),
            length: 0,
            rows: Default::default(),
            keys: BTreeMap::new(),
            footer: Footer { name, ..Footer::default() },
        })
    }

    fn write(&mut self, bytes: &[u8]) -> Result<Range<u64>> {
        self.out.write_all(bytes)?;
        self.length += bytes.len() as u64;
        Ok(self.length - bytes.len() as u64..self.length)
    }

    /// A file gets at most one entry for each layer. It may follow a removal.
    pub fn put(&mut self, entry: Entry, generation: i64) -> Result<()> {
        let Entry { layer, file, label, blobs, ends, keys } = entry;
        let start = Some(self.write(&blobs)?.start);
        self.rows[usize::from(layer.0)].insert(file, (RowHead { file, label_end: 0, generation, start, ends }, label));
        for (table, keys) in keys {
            self.keys.entry(table).or_default().push((file, keys));
        }
        Ok(())
    }

    pub fn remove(&mut self, layer: Layer, file: FileId, generation: i64) {
        let head = RowHead { file, label_end: 0, generation, start: None, ends: [0; PARTS] };
        self.rows[usize::from(layer.0)].insert(file, (head, Vec::new()));
    }

    /// Its blobs keep their checksums, so damage is found when one is read. Its keys are not copied.
    pub(crate) fn copy(&mut self, row: Row) -> Result<()> {
        let mut head = row.head();
        if head.start.is_some() {
            head.start = Some(self.write(&row.segment().read(&head.stretch(0..PARTS))?)?.start);
        }
        self.rows[usize::from(row.layer().0)].insert(head.file, (head, row.label().to_vec()));
        Ok(())
    }

    /// Gives where the offsets of the pieces are.
    fn write_runs(&mut self, runs: impl Iterator<Item = Result<Run>>) -> Result<Range<u64>> {
        let mut offsets = self.length.to_le_bytes().to_vec();
        for run in runs {
            let run = run?;
            let start = self.write(&run.bytes)?.start;
            offsets.extend(run.ends.iter().flat_map(|end| (start + end).to_le_bytes()));
        }
        self.write(&offsets)
    }

    /// Tables must come in their order. `runs` are all the buckets of a table with that many `pairs`.
    pub(crate) fn write_table(
        &mut self,
        table: Table,
        pairs: u64,
        runs: impl Iterator<Item = Result<Run>>,
    ) -> Result<()> {
        let offsets = self.write_runs(runs)?;
        self.footer.tables.push(TableHead { table, pairs, offsets });
        Ok(())
    }

    fn write_keys(&mut self) -> Result<()> {
        let tables = Vec::from_iter(std::mem::take(&mut self.keys));
        let all: usize = tables.iter().flat_map(|(_, files)| files).map(|(_, keys)| keys.len()).sum();
        let build = |(table, files): (Table, Vec<(FileId, Vec<Key>)>)| {
            let pairs = sorted_pairs(&files);
            drop(files);
            let shares = Shares::of_buckets(pairs.len() as u64);
            (table, pairs.len() as u64, Run::of_buckets(table, shares, 0..shares.count(), &pairs))
        };
        let built: Vec<_> = match all < PAIRS_FOR_ALL_CORES {
            true => tables.into_iter().map(build).collect(),
            false => tables.into_par_iter().map(build).collect(),
        };
        built.into_iter().try_for_each(|(table, pairs, run)| self.write_table(table, pairs, [Ok(run)].into_iter()))
    }

    fn write_directory(&mut self) -> Result<()> {
        let mut directory = Vec::new();
        let start = self.length;
        for (layer, rows) in self.rows.iter().enumerate() {
            let rows_start = start + directory.len() as u64;
            let mut labels = Vec::new();
            for (head, label) in rows.values() {
                labels.extend_from_slice(label);
                RowHead { label_end: labels.len() as u32, ..*head }.write(&mut directory);
            }
            let rows_end = start + directory.len() as u64;
            self.footer.rows[layer] = rows_start..rows_end;
            self.footer.labels[layer] = rows_end..rows_end + labels.len() as u64;
            directory.extend(labels);
        }
        self.footer.directory_checksum = xxh3_64(&directory);
        self.footer.directory = self.write(&directory)?;
        Ok(())
    }

    pub(crate) fn close(mut self, pages: Vec<Vec<u8>>) -> Result<()> {
        self.write_keys()?;
        let mut run = Run::default();
        for (number, page) in pages.into_iter().enumerate() {
            let start = run.bytes.len();
            run.bytes.extend(page);
            run.end_piece(Piece::Page(number), start);
        }
        self.footer.pages = self.write_runs([Ok(run)].into_iter())?;
        self.write_directory()?;
        let mut footer = encode(&self.footer);
        Piece::Footer.seal(&mut footer, 0);
        footer.extend((footer.len() as u32).to_le_bytes());
        self.write(&footer)?;
        Ok(self.out.flush()?)
    }

    /// `pages` hold whatever the caller has derived from all the rows.
    pub fn finish(self, pages: Vec<Vec<u8>>) -> Result<Arc<Segment>> {
        let (folder, name) = (self.folder.clone(), self.footer.name);
        self.close(pages)?;
        Segment::open(&folder, name)
    }
}
