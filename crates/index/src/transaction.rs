//! Carries an update's writes to the store, and then to the snapshot.
//!
//! Invariant: the latest snapshot only ever holds what the store has committed. An update that takes long commits in
//! parts, marked unfinished, so that it can be asked early and resumed after a kill.

use std::sync::Arc;
use std::time::{Duration, Instant};

use naksh_model::FileId;
use naksh_search::{Grams, Writer};
use naksh_store::{Entry, Layer, Lock, SegmentWriter, Version};

use crate::compaction::pages_for;
use crate::totals::Totals;
use crate::{Indexer, Result, Searchable, Snapshot};

const COMMIT_INTERVAL: Duration = Duration::from_secs(4);

pub struct Transaction<'a> {
    pub indexer: &'a Indexer,
    /// With all that has been sealed, committed or not.
    pub index: Arc<Snapshot>,
    /// The search index that a first run fills as it reads, and the generation at which it is next published.
    pub search: Option<(&'a Writer, i64)>,
    lock: &'a Lock,
    /// It started from another workspace's index, of which nothing may show until all is ours.
    is_borrowed: bool,
    segment: Option<SegmentWriter>,
    filters: Vec<(u32, Grams)>,
    began: Instant,
}

impl<'a> Transaction<'a> {
    pub fn begin(indexer: &'a Indexer, index: Arc<Snapshot>, search: Option<&'a Writer>, lock: &'a Lock) -> Self {
        Transaction {
            is_borrowed: index.version != indexer.snapshot.read().version,
            indexer,
            index,
            search: search.map(|writer| (writer, 1)),
            lock,
            segment: None,
            filters: Vec::new(),
            began: Instant::now(),
        }
    }

    fn generation(&self) -> i64 {
        self.index.version.generation + 1
    }

    fn segment(&mut self) -> Result<&mut SegmentWriter> {
        Ok(match &mut self.segment {
            Some(segment) => segment,
            empty => empty.insert(SegmentWriter::new(self.lock)?),
        })
    }

    pub fn put(&mut self, entry: Entry) -> Result<()> {
        let generation = self.generation();
        Ok(self.segment()?.put(entry, generation)?)
    }

    /// Those of each text that is put.
    pub fn note_filters(&mut self, id: FileId, grams: Grams) {
        self.filters.push((id.0, grams));
    }

    pub fn remove(&mut self, layer: Layer, id: FileId) -> Result<()> {
        let generation = self.generation();
        if self.index.segments.row(layer, id).is_some() {
            self.segment()?.remove(layer, id, generation);
        }
        Ok(())
    }

    /// Makes what has been put so far part of [`Transaction::index`].
    pub fn seal(&mut self, is_unfinished: bool) -> Result<()> {
        let pages = pages_for(&std::mem::take(&mut self.filters));
        let segment = self.segment.take().map_or_else(|| SegmentWriter::new(self.lock), Ok)?;
        let segments = self.index.segments.with(segment.finish(pages)?);
        let version = Version { generation: self.generation(), is_unfinished, ..self.index.version };
        let (mut next, changed) = self.index.followed_by(version, segments);
        next.totals = Totals::patched(&self.index, &next, &changed);
        self.index = Arc::new(next);
        self.began = Instant::now();
        Ok(())
    }

    pub fn commit_if_due(&mut self) -> Result<()> {
        if self.began.elapsed() < COMMIT_INTERVAL {
            return Ok(());
        }
        self.seal(true)?;
        if self.is_borrowed {
            return Ok(());
        }
        self.indexer.commit(self.index.clone(), self.lock)?;
        let version = self.index.version;
        // Each time holds up the reading, and leaves a segment more for every search.
        if let Some((writer, due)) = self.search.as_mut().filter(|(_, due)| version.generation >= *due) {
            *due *= 3;
            Searchable::publish(&self.indexer.searchable, writer, version)?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Arc<Snapshot>> {
        self.seal(false)?;
        // So that it is stored, and no other process has to count.
        self.index.undecided_calls();
        self.indexer.commit(self.index.clone(), self.lock)?;
        Ok(self.index)
    }
}
