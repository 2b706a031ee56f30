//! Compaction: the newest segments become one, without the rows that later ones have replaced.
//!
//! Segments never change, so the long part needs no lock on the index. Only putting the result in their place does.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use crate::format::{LAYERS, file_name};
use crate::table::{Pair, Run, Shares};
use crate::writer::new_name;
use crate::{Layer, Lock, Result, Segment, SegmentWriter, Segments, Table};

/// A segment is merged with the later ones once one of them is this much of its size, so that each byte is rewritten
/// only a few times.
const GROWTH: u64 = 4;
/// Bounds the memory that a table takes.
const PAIRS_AT_ONCE: u64 = 1 << 19;
const UNFINISHED: &str = "merging";

/// A segment that can take the place of some others.
pub struct Merged {
    name: u64,
    sources: Vec<u64>,
    /// The place of the first of them.
    first: usize,
    file: PathBuf,
    /// Only one process merges at a time, so one that is killed leaves at most one file behind.
    _turn: File,
}

impl Drop for Merged {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.file);
    }
}

impl Segments {
    /// The place from which it pays to merge, if that takes no more than `budget` bytes.
    pub fn worth_merging(&self, budget: u64) -> Option<usize> {
        let sizes: Vec<u64> = self.iter().map(|segment| segment.size()).collect();
        (0..sizes.len()).find(|&first| {
            let is_rivalled = sizes[first + 1..].iter().any(|later| sizes[first] <= GROWTH * later);
            is_rivalled && sizes[first..].iter().sum::<u64>() <= budget
        })
    }

    /// Merges those from `first` on. `pages` is given just them. `None` if another process is merging.
    pub fn merge(
        &self,
        first: usize,
        folder: &Path,
        pages: impl FnOnce(&Segments) -> Vec<Vec<u8>>,
    ) -> Result<Option<Merged>> {
        let turn = File::options().create(true).append(true).read(true).open(folder.join("merge.lock"))?;
        if turn.try_lock().is_err() {
            return Ok(None);
        }
        let sources = Segments(self.0[first..].to_vec());
        let merged =
            Merged { name: new_name(), sources: sources.names(), first, file: folder.join(UNFINISHED), _turn: turn };
        crate::erase_cache(&merged.file)?;
        let mut writer = SegmentWriter::at(folder, UNFINISHED, merged.name)?;
        for layer in (0..LAYERS as u8).map(Layer) {
            // A removal is kept for as long as there is an earlier segment, which may have the file.
            let mut rows: Vec<_> = sources.newest_rows(layer).filter(|row| first > 0 || !row.is_removal()).collect();
            rows.sort_by_key(|row| row.file());
            rows.into_iter().try_for_each(|row| writer.copy(row))?;
        }
        sources.merge_tables(&mut writer)?;
        writer.close(pages(&sources))?;
        Ok(Some(merged))
    }

    fn merge_tables(&self, writer: &mut SegmentWriter) -> Result<()> {
        let current: Vec<[FixedBitSet; LAYERS]> = (0..self.0.len()).map(|place| self.current_files(place)).collect();
        // Too many pairs only make the buckets smaller, but those that were replaced must not pile up.
        let mut sizes: BTreeMap<Table, u64> = BTreeMap::new();
        for (segment, current) in self.iter().zip(&current) {
            for head in segment.tables() {
                let rows = segment.rows(head.table.0).len().max(1) as u64;
                let kept = current[usize::from(head.table.0.0)].count_ones(..) as u64;
                *sizes.entry(head.table).or_default() += (head.pairs * kept).div_ceil(rows);
            }
        }
        for (table, pairs) in sizes {
            let (slices, buckets) = (Shares::of(pairs, PAIRS_AT_ONCE), Shares::of_buckets(pairs));
            let run = |&slice: &usize| {
                let pairs = self.pairs_in(table, slices, slice, &current)?;
                Ok(Run::of_buckets(table, buckets, buckets.overlapping(slices, slice), &pairs))
            };
            let all: Vec<usize> = (0..slices.count()).collect();
            let together = |some: &[usize]| some.par_iter().map(run).collect::<Vec<Result<Run>>>();
            writer.write_table(table, pairs, all.chunks(rayon::current_num_threads()).flat_map(together))?;
        }
        Ok(())
    }

    /// For each layer, the files whose rows in the segment at `place` no later one has replaced.
    fn current_files(&self, place: usize) -> [FixedBitSet; LAYERS] {
        let mut current: [FixedBitSet; LAYERS] = Default::default();
        for row in self.0[place].all_rows().filter(|row| !self.is_replaced(place, row.layer(), row.file())) {
            current[usize::from(row.layer().0)].grow_and_insert(row.file().0 as usize);
        }
        current
    }

    /// Sorted.
    fn pairs_in(
        &self,
        table: Table,
        slices: Shares,
        slice: usize,
        current: &[[FixedBitSet; LAYERS]],
    ) -> Result<Vec<Pair>> {
        let mut pairs = Vec::new();
        for (segment, current) in self.iter().zip(current) {
            let Some(head) = segment.tables().iter().find(|head| head.table == table) else { continue };
            let current = &current[usize::from(table.0.0)];
            let is_wanted =
                |pair: &Pair| slices.holding(pair.key()) == slice && current.contains(pair.file().0 as usize);
            for bucket in segment.read_buckets(head, Shares::of_buckets(head.pairs).overlapping(slices, slice))? {
                pairs.extend(bucket.pairs().filter(is_wanted));
            }
        }
        // This sort is quick on runs that are in order already.
        pairs.sort();
        Ok(pairs)
    }

    /// These with `merged` in the place of its sources. `None` if those are no longer here.
    pub fn with_merged(&self, merged: Merged, lock: &Lock) -> Result<Option<Segments>> {
        let places = merged.first..merged.first + merged.sources.len();
        if self.names().get(places.clone()) != Some(&merged.sources) {
            return Ok(None);
        }
        fs::rename(&merged.file, lock.folder.join(file_name(merged.name)))?;
        let mut segments = self.clone();
        segments.0.splice(places, [Segment::open(&lock.folder, merged.name)?]);
        Ok(Some(segments))
    }
}
