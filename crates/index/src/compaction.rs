//! Keeps the segments few. An edit waits only for a merge of small ones; a server does the rest when it is quiet.

use std::sync::Arc;

use naksh_search::{Grams, gram_pages};
use naksh_store::{Lock, Merged, Segments, StoreError};
use naksh_sync::Cancel;

use crate::layout::{GRAMS, TEXT};
use crate::{Indexer, Result};

/// Each lookup asks them all.
const MANY_SEGMENTS: usize = 8;
/// Commands have no quiet moment, so with this many an update merges whatever it takes.
const TOO_MANY_SEGMENTS: usize = 16;
const SMALL_MERGE_BYTES: u64 = 16 << 20;
/// Fewer filters are read one by one sooner than their pages are made.
const FEWEST_FILES_FOR_PAGES: usize = 32;

pub(crate) fn pages_for(filters: &[(u32, Grams)]) -> Vec<Vec<u8>> {
    if filters.len() < FEWEST_FILES_FOR_PAGES { Vec::new() } else { gram_pages(filters) }
}

impl Indexer {
    /// Only the holder of the updater calls it. After an update that resolved every file, all becomes one segment.
    pub(crate) fn compact_after_update(&self, has_resolved_all: bool, lock: &Lock) -> Result<()> {
        let segments = self.snapshot.read().segments.clone();
        let first = match segments.iter().len() {
            count if has_resolved_all && count > 1 => Some(0),
            ..MANY_SEGMENTS => None,
            MANY_SEGMENTS..TOO_MANY_SEGMENTS => segments.worth_merging(SMALL_MERGE_BYTES),
            _ => segments.worth_merging(u64::MAX),
        };
        self.merge(&segments, first)?.map_or(Ok(()), |merged| self.commit_merged(merged, lock))
    }

    /// No update waits for it.
    pub(crate) fn compact(&self) -> Result<()> {
        let segments = self.snapshot.read().segments.clone();
        let Some(merged) = self.merge(&segments, segments.worth_merging(u64::MAX))? else { return Ok(()) };
        let _updater = self.updater.lock();
        let lock = self.lock_index(&Cancel::default())?;
        if self.is_on_disk() {
            self.catch_up(&lock)?;
            self.commit_merged(merged, &lock)?;
        }
        Ok(())
    }

    fn merge(&self, segments: &Segments, first: Option<usize>) -> Result<Option<Merged>> {
        let Some(first) = first else { return Ok(None) };
        let pages = |sources: &Segments| {
            pages_for(&Vec::from_iter(sources.rows(TEXT).map(|row| (row.file().0, row.read(GRAMS)))))
        };
        match segments.merge(first, &self.index_folder, pages) {
            Err(damage @ StoreError::Damaged(_)) => Err(damage.into()),
            Err(error) => {
                tracing::warn!(%error, "the index could not be compacted, and stays as it is");
                Ok(None)
            }
            Ok(merged) => Ok(merged),
        }
    }

    fn commit_merged(&self, merged: Merged, lock: &Lock) -> Result<()> {
        let index = self.snapshot.read();
        let Some(segments) = index.segments.with_merged(merged, lock)? else { return Ok(()) };
        if !segments.has_base_of(&index.segments) {
            self.forget_worlds();
        }
        self.commit(Arc::new(index.followed_by(index.version, segments).0), lock)
    }
}
