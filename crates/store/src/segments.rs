//! One state of the index: its segments, the oldest first. The first is the base, and the others are its delta.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use naksh_model::{FileId, Key};

use crate::format::file_name;
use crate::{Layer, Lock, Manifest, Result, Row, Segment, Table};

#[derive(Clone, Default)]
pub struct Segments(pub(crate) Vec<Arc<Segment>>);

impl Segments {
    /// Those that `manifest` lists. Any that `self` has open is not opened again.
    pub fn following(&self, folder: &Path, manifest: &Manifest) -> Result<Segments> {
        let open = |&name: &u64| self.named(name).cloned().map_or_else(|| Segment::open(folder, name), Ok);
        manifest.segments.iter().map(open).collect::<Result<_>>().map(Segments)
    }

    /// Gives the locked index the segments of another. They are the same files, where the disk can link them.
    pub fn borrow(lender: &Path, manifest: &Manifest, lock: &Lock) -> Result<Segments> {
        for &name in &manifest.segments {
            let [theirs, ours] = [lender, &lock.folder].map(|folder| folder.join(file_name(name)));
            // Copying onto a link that a killed process has left would empty both.
            crate::erase_cache(&ours)?;
            fs::hard_link(&theirs, &ours).or_else(|_| fs::copy(&theirs, &ours).map(drop))?;
        }
        Segments::default().following(&lock.folder, manifest)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Arc<Segment>> + ExactSizeIterator {
        self.0.iter()
    }

    pub fn names(&self) -> Vec<u64> {
        self.iter().map(|segment| segment.name()).collect()
    }

    fn named(&self, name: u64) -> Option<&Arc<Segment>> {
        self.iter().find(|segment| segment.name() == name)
    }

    pub fn with(&self, newest: Arc<Segment>) -> Segments {
        Segments(self.iter().cloned().chain([newest]).collect())
    }

    /// The base alone.
    pub fn base(&self) -> Segments {
        Segments(self.iter().take(1).cloned().collect())
    }

    pub fn has_base_of(&self, other: &Segments) -> bool {
        self.0.first().map(|base| base.name()) == other.0.first().map(|base| base.name())
    }

    /// The same, with nothing read yet.
    pub fn anew(&self) -> Segments {
        Segments(self.iter().map(|segment| segment.anew()).collect())
    }

    /// How many of their bytes have been decoded to be kept.
    pub fn kept_bytes(&self) -> usize {
        self.iter().map(|segment| segment.kept_bytes()).sum()
    }

    /// Call it before each piece of work. It fails if one of them has shown damage, or has been written to.
    pub fn check(&self) -> Result<()> {
        self.iter().try_for_each(|segment| segment.check())
    }

    pub fn row(&self, layer: Layer, file: FileId) -> Option<Row<'_>> {
        self.iter().rev().find_map(|segment| segment.row(layer, file)).filter(|row| !row.is_removal())
    }

    /// The rows that count, in no useful order.
    pub fn rows(&self, layer: Layer) -> impl Iterator<Item = Row<'_>> {
        self.newest_rows(layer).filter(|row| !row.is_removal())
    }

    pub(crate) fn newest_rows(&self, layer: Layer) -> impl Iterator<Item = Row<'_>> {
        let mut seen = FixedBitSet::with_capacity(self.capacity(layer));
        let rows = self.iter().rev().flat_map(move |segment| segment.rows(layer));
        rows.filter(move |row| !seen.put(row.file().0 as usize))
    }

    /// No file has a row from this id on.
    pub fn capacity(&self, layer: Layer) -> usize {
        let last_rows = self.iter().filter_map(|segment| segment.rows(layer).next_back());
        last_rows.map(|row| row.file().0 as usize + 1).max().unwrap_or(0)
    }

    /// Whether a segment after the one at `place` has a row of `file`.
    pub fn is_replaced(&self, place: usize, layer: Layer, file: FileId) -> bool {
        self.0[place + 1..].iter().any(|later| later.row(layer, file).is_some())
    }

    /// The files that have `key`, each once and in no useful order.
    pub fn holders(&self, table: Table, key: Key) -> impl Iterator<Item = FileId> {
        self.iter().enumerate().flat_map(move |(place, segment)| {
            segment.holders(table, key).iter().copied().filter(move |&file| !self.is_replaced(place, table.0, file))
        })
    }

    /// The files that have a row in a segment which only one of the two has. Sorted.
    pub fn files_apart_from(&self, other: &Segments, layers: &[Layer]) -> Vec<FileId> {
        let mut files = Vec::new();
        for (one, another) in [(self, other), (other, self)] {
            for segment in one.iter().filter(|segment| another.named(segment.name()).is_none()) {
                files.extend(layers.iter().flat_map(|&layer| segment.rows(layer)).map(Row::file));
            }
        }
        files.sort_unstable();
        files.dedup();
        files
    }

    /// The files whose row is not the one that they have in `other`, which is another state of the same index. Sorted.
    pub fn files_changed_from(&self, other: &Segments, layer: Layer) -> Vec<FileId> {
        let mut files = self.files_apart_from(other, &[layer]);
        files.retain(|&file| self.row(layer, file).map(Row::generation) != other.row(layer, file).map(Row::generation));
        files
    }
}
