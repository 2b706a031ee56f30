//! Takes from the indexes of other work trees and clones what they have already worked out.
//!
//! A first index starts from the neighbour that has most of its files, and is then updated like any other: so it equals
//! a rebuild, and costs what differs. The two share their segments as hard links, so deleting either frees just what the
//! other does not use. Any other large update takes the parses of the files whose path and text a neighbour has.
//!
//! Invariant: a neighbour is only read, without its lock, and whatever is wrong with it costs only time.

use std::path::PathBuf;
use std::sync::Arc;

use naksh_store::{Lock, Manifest, Row, Segments, Version, catch_failed_read};
use naksh_vfs::walk::Entry;

use crate::commits::Summary;
use crate::layout::{Label, TEXT, content_key};
use crate::reverse::By;
use crate::{Indexer, Record, Result, Snapshot, reading};

/// Fewer files are parsed sooner than the neighbours are looked through.
const FEWEST_FILES: usize = 50;
const SAMPLED_FILES: usize = 40;
const MOST_NEIGHBOURS: usize = 3;

pub struct Neighbour {
    folder: PathBuf,
    pub segments: Segments,
    /// The share of the sampled files that it has now.
    likeness: f64,
}

/// The rows, current or since replaced, that were made from this text at this path.
pub fn rows_of<'s>(segments: &'s Segments, path: &'s str, hash: u64) -> impl Iterator<Item = Row<'s>> {
    let rows = segments.iter().flat_map(move |segment| {
        let files = segment.holders(By::Content.table(), content_key(path, hash));
        files.iter().filter_map(|&file| segment.row(TEXT, file))
    });
    rows.filter(move |&row| (Label::of(row).path, Label::of(row).hash) == (path, hash))
}

impl Neighbour {
    fn open(folder: PathBuf, sample: &[(&str, u64)]) -> Option<Neighbour> {
        let segments = Segments::default().following(&folder, &Manifest::read(&folder).ok()??).ok()?;
        let is_current = |row: Row| segments.row(TEXT, row.file()).map(Row::generation) == Some(row.generation());
        let held = || sample.iter().filter(|(path, hash)| rows_of(&segments, path, *hash).any(is_current)).count();
        let likeness = catch_failed_read(held).ok()? as f64 / sample.len() as f64;
        (likeness > 0.0).then_some(Neighbour { folder, segments, likeness })
    }
}

impl Indexer {
    /// Those that have some of `wanted`, the most alike first.
    pub(crate) fn neighbours(&self, wanted: &[&Entry]) -> Vec<Neighbour> {
        let Some(ending) = self.neighbours_ending.as_deref().filter(|_| wanted.len() >= FEWEST_FILES) else {
            return Vec::new();
        };
        let beside = self.index_folder.parent().and_then(|all| all.read_dir().ok()).into_iter().flatten().flatten();
        let mut folders: Vec<PathBuf> = beside.map(|entry| entry.path()).collect();
        folders.retain(|folder| *folder != self.index_folder && folder.to_string_lossy().ends_with(ending));
        if folders.is_empty() {
            return Vec::new();
        }
        let mut sample = Vec::new();
        for entry in wanted.iter().step_by(wanted.len() / SAMPLED_FILES) {
            sample.extend(reading::text_of(&self.root, entry).map(|text| (&*entry.path, Record::hash_of(&text))));
        }
        let mut found: Vec<Neighbour> = folders.into_iter().filter_map(|it| Neighbour::open(it, &sample)).collect();
        found.sort_by(|one, other| other.likeness.total_cmp(&one.likeness).then(one.folder.cmp(&other.folder)));
        found.truncate(MOST_NEIGHBOURS);
        found
    }

    /// A snapshot to start a first index from, if a neighbour has most of `entries` and not far more.
    pub(crate) fn borrow_index(&self, entries: &[Entry], lock: &Lock) -> Option<Arc<Snapshot>> {
        let is_close = |neighbour: &&Neighbour| {
            neighbour.likeness >= 0.5 && neighbour.segments.rows(TEXT).count() <= 2 * entries.len()
        };
        self.neighbours(&Vec::from_iter(entries)).iter().filter(is_close).find_map(|lender| {
            let borrowed = catch_failed_read(|| self.borrow_from(lender, lock)).unwrap_or_else(|it| Err(it.into()));
            borrowed.inspect_err(|error| tracing::info!(%error, "another work tree's index could not be used")).ok()?
        })
    }

    fn borrow_from(&self, lender: &Neighbour, lock: &Lock) -> Result<Option<Arc<Snapshot>>> {
        // First, since the search index may lag behind the segments but must not be ahead of them.
        self.searchable.write().borrow_from(&lender.folder, lock)?;
        let Some(manifest) = Manifest::read(&lender.folder)?.filter(|it| !it.version.is_unfinished) else {
            return Ok(None);
        };
        let segments = Segments::borrow(&lender.folder, &manifest, lock)?;
        let version = Version { epoch: self.snapshot.read().version.epoch, ..manifest.version };
        self.searchable.write().change_epoch(manifest.version, version.epoch, lock)?;
        let summary = Summary::of(&manifest)?;
        if let Some(installation) = &self.installation {
            installation.take_over(&segments, &summary.root());
        }
        tracing::info!(lender = %summary.root().display(), "the index starts from that of another work tree");
        Ok(Some(Arc::new(Snapshot::open(version, segments, summary.totals()))))
    }
}
