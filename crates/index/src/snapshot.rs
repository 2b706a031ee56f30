//! One state of the index, from which answers are made.
//!
//! Invariant: a snapshot never changes. The one writer makes the next from the last, sharing all that the update did
//! not touch, and swaps it in. So a reader takes no lock, and no reader holds up an update.

use std::sync::{Arc, OnceLock};

use arc_swap::ArcSwap;
use naksh_model::{FileId, Key, Link, Name, SharedVec, Symbol, SymbolRef};
use naksh_resolve::Problem;
use naksh_search::Pattern;
use naksh_store::{Segments, Version};
use rayon::prelude::*;

use crate::File;
use crate::file::stem_of;
use crate::layout::{DEPENDENCIES, GRAMS, Label, RESOLVED, STAMP, TEXT, stamp_in};
use crate::reverse::{By, Mark, file_key, symbol_key};
use crate::routes::Served;
use crate::totals::Totals;
use crate::touched::Touched;

/// Above this many files, work that grows with the workspace is spared, or done before it is needed.
pub const LARGE_FILES: usize = 5000;
const FILES_IN_A_BATCH: usize = 1000;
/// The rank of an id that no file has.
const NO_RANK: u32 = u32::MAX;

/// The newest snapshot of a workspace. Only the holder of the updater changes what it says.
#[derive(Default)]
pub struct Latest(ArcSwap<Snapshot>);

impl Latest {
    pub fn read(&self) -> Arc<Snapshot> {
        self.0.load_full()
    }

    pub fn set(&self, snapshot: Arc<Snapshot>) {
        self.0.store(snapshot);
    }

    /// Lets go of what has been read, if that is more than `bytes` of the store.
    pub fn trim_to(&self, bytes: usize) {
        let current = self.read();
        if current.segments.kept_bytes() > bytes {
            self.0.compare_and_swap(&current, Arc::new(current.anew()));
        }
    }
}

#[derive(Clone, Default)]
pub struct Snapshot {
    pub version: Version,
    pub totals: Totals,
    pub touched: Touched,
    pub(crate) segments: Segments,
    /// Those that have been read.
    files: SharedVec<OnceLock<Option<Arc<File>>>>,
    /// The files in the order of their paths. Like `ranks`, it is made again only when a file comes or goes.
    order: Arc<[FileId]>,
    /// Each id's place in `order`.
    ranks: Arc<[u32]>,
    pub(crate) served: Served,
}

fn unread(capacity: usize) -> SharedVec<OnceLock<Option<Arc<File>>>> {
    let mut files = SharedVec::default();
    if let Some(last) = capacity.checked_sub(1) {
        files.slot(last);
    }
    files
}

impl Snapshot {
    pub(crate) fn open(version: Version, segments: Segments, totals: Totals) -> Snapshot {
        let files = unread(segments.capacity(TEXT));
        let mut snapshot = Snapshot { version, totals, segments, files, ..Snapshot::default() };
        let mut paths: Vec<_> = snapshot.segments.rows(TEXT).map(|row| (Label::of(row).path, row.file())).collect();
        // Ids mostly follow paths, which makes this sort quick.
        paths.sort();
        snapshot.set_order(paths.into_iter().map(|(_, id)| id).collect());
        snapshot
    }

    /// A later state of the same index, which still has this one's totals. Also gives the files whose text or links
    /// differ, sorted.
    pub(crate) fn followed_by(&self, version: Version, segments: Segments) -> (Snapshot, Vec<FileId>) {
        let rewritten = segments.files_changed_from(&self.segments, TEXT);
        let mut changed = segments.files_changed_from(&self.segments, RESOLVED);
        changed.extend(&rewritten);
        changed.sort_unstable();
        changed.dedup();

        let mut next = Snapshot { version, segments, ..self.clone() };
        // A file that was only merged into another segment is read again too, so that the old one can be closed.
        for id in next.segments.files_apart_from(&self.segments, &[TEXT, RESOLVED]) {
            let slot = next.files.slot(id.0 as usize);
            if let Some(earlier) = slot.take().flatten().filter(|_| changed.len() <= FILES_IN_A_BATCH) {
                *slot = File::read(&next.segments, id, Some(&earlier)).map(Arc::new).into();
            }
        }
        next.reorder(self, &rewritten);
        next.touched = self.touched.with(next.paths_touched_since(self));
        next.served = Served::kept(self, &next, &changed);
        (next, changed)
    }

    /// `None` if they are too many to be worth listing.
    fn paths_touched_since(&self, old: &Snapshot) -> Option<Vec<Arc<str>>> {
        let files = self.segments.files_changed_from(&old.segments, STAMP);
        if files.len() > FILES_IN_A_BATCH {
            return None;
        }
        let mut paths: Vec<&str> = files.iter().flat_map(|&id| [old.path_of(id), self.path_of(id)]).flatten().collect();
        paths.dedup();
        Some(paths.into_iter().map(Arc::from).collect())
    }

    /// The same, with nothing read yet. What is read through it is freed with it.
    pub fn anew(&self) -> Snapshot {
        Snapshot { segments: self.segments.anew(), files: unread(self.capacity()), ..self.clone() }
    }

    /// For work that reads every file. Each batch of a large workspace has a snapshot of its own, so that little is in
    /// memory at a time. Ids and ranks are the same in all.
    pub fn for_each_batch(&self, mut visit: impl FnMut(&Snapshot, Vec<&File>)) {
        if !self.is_large() {
            return visit(self, self.files().collect());
        }
        for ids in self.order.chunks(FILES_IN_A_BATCH) {
            let batch = self.anew();
            visit(&batch, ids.iter().filter_map(|&id| batch.file(id)).collect());
        }
    }

    pub fn manifest_problems(&self) -> impl Iterator<Item = Problem> {
        self.files_by(By::Mark, Mark::Malformed.key()).filter_map(|file| file.record.manifest_problem())
    }

    fn reorder(&mut self, old: &Snapshot, rewritten: &[FileId]) {
        let moved: Vec<FileId> = rewritten.iter().copied().filter(|&id| self.path_of(id) != old.path_of(id)).collect();
        if moved.is_empty() {
            return;
        }
        let stayed: Vec<FileId> = old.order.iter().copied().filter(|id| moved.binary_search(id).is_err()).collect();
        let mut added: Vec<(&str, FileId)> = moved.iter().filter_map(|&id| Some((self.path_of(id)?, id))).collect();
        added.sort();
        let mut order = Vec::with_capacity(stayed.len() + added.len());
        let mut rest = &stayed[..];
        for (path, id) in added {
            let (before, after) = rest.split_at(rest.partition_point(|&other| self.path_of(other) < Some(path)));
            order.extend_from_slice(before);
            order.push(id);
            rest = after;
        }
        order.extend_from_slice(rest);
        self.set_order(order);
    }

    fn set_order(&mut self, order: Vec<FileId>) {
        let mut ranks = vec![NO_RANK; self.capacity()];
        for (rank, id) in (0..).zip(&order) {
            ranks[id.0 as usize] = rank;
        }
        self.order = order.into();
        self.ranks = ranks.into();
    }

    pub fn file(&self, id: FileId) -> Option<&File> {
        let read = || File::read(&self.segments, id, None).map(Arc::new);
        self.files.get(id.0 as usize)?.get_or_init(read).as_deref()
    }

    /// This and the next four read no file.
    pub(crate) fn label(&self, id: FileId) -> Option<Label<'_>> {
        self.segments.row(TEXT, id).map(Label::of)
    }

    pub fn path_of(&self, id: FileId) -> Option<&str> {
        Some(self.label(id)?.path)
    }

    pub(crate) fn stamp_of(&self, id: FileId) -> Option<u64> {
        self.segments.row(STAMP, id).map(stamp_in)
    }

    pub fn id_at(&self, path: &str) -> Option<FileId> {
        self.order_from(path).first().copied().filter(|&id| self.path_of(id) == Some(path))
    }

    /// In order: that of the file at `path`, or those in that folder. The empty path is the root.
    pub fn paths_under<'s>(&'s self, path: &str) -> impl Iterator<Item = (FileId, &'s str)> + use<'s> {
        let prefix = if path.is_empty() { String::new() } else { format!("{path}/") };
        let with_path = |id: FileId| Some((id, self.path_of(id)?));
        let later = self.order_from(&prefix).iter().copied().filter_map(with_path);
        self.id_at(path).and_then(with_path).into_iter().chain(later.take_while(move |(_, it)| it.starts_with(&prefix)))
    }

    /// A file's place in the order of paths. It holds for this snapshot only.
    pub fn rank(&self, id: FileId) -> u32 {
        self.ranks.get(id.0 as usize).copied().unwrap_or(NO_RANK)
    }

    pub(crate) fn file_ranked(&self, rank: u32) -> Option<&File> {
        self.file(*self.order.get(rank as usize)?)
    }

    /// No file has an id from this one on.
    pub fn capacity(&self) -> usize {
        self.files.len()
    }

    /// The ids that no file has, the lowest first and without end.
    pub(crate) fn free_ids(&self) -> impl Iterator<Item = FileId> {
        let has_gaps = self.order.len() < self.capacity();
        let first = if has_gaps { 0 } else { self.capacity() as u32 };
        (first..).map(FileId).filter(|&id| self.rank(id) == NO_RANK)
    }

    /// So large that a search spares the work which would seldom change its answer.
    pub fn is_large(&self) -> bool {
        self.order.len() > LARGE_FILES
    }

    /// The ids of the files whose paths do not come before `path`.
    fn order_from(&self, path: &str) -> &[FileId] {
        &self.order[self.order.partition_point(|&id| self.path_of(id) < Some(path))..]
    }

    pub fn file_at(&self, path: &str) -> Option<&File> {
        self.file(self.id_at(path)?)
    }

    /// In the order of their paths, skipped ones too.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.order.iter().filter_map(|&id| self.file(id))
    }

    /// Much faster where there are many.
    pub fn files_in_parallel(&self) -> impl ParallelIterator<Item = &File> {
        self.order.par_iter().with_min_len(2048).filter_map(|&id| self.file(id))
    }

    /// In the order of their ids. No other file holds a match.
    pub fn files_that_may_match<'s>(&'s self, pattern: &Pattern) -> impl Iterator<Item = &'s File> + use<'s> {
        let mut ids = Vec::new();
        for (place, segment) in self.segments.iter().enumerate() {
            let is_current = |id: &FileId| !self.segments.is_replaced(place, TEXT, *id);
            if segment.has_pages() {
                ids.extend(pattern.candidates(&|page| segment.page(page)).into_iter().map(FileId).filter(is_current));
            } else {
                let rows = segment.rows(TEXT).filter(|row| is_current(&row.file()));
                ids.extend(rows.filter(|row| pattern.may_match(&row.read(GRAMS))).map(|row| row.file()));
            }
        }
        ids.sort_unstable();
        ids.into_iter().filter_map(|id| self.file(id))
    }

    /// The file at `path`, or those in that folder. The empty path is the root.
    pub fn files_under<'s>(&'s self, path: &str) -> impl Iterator<Item = &'s File> + use<'s> {
        self.paths_under(path).filter_map(|(id, _)| self.file(id))
    }

    /// The indexed files that have this name, less their extension.
    pub fn files_with_stem(&self, stem: &str) -> impl Iterator<Item = &File> {
        let files = self.files_by(By::Stem, Name::of(stem).key());
        files.filter(move |file| file.stem() == stem && file.record.is_indexed())
    }

    /// The files whose path has `ending` after a slash.
    pub fn files_ending_in<'s>(&'s self, ending: &str) -> Vec<&'s File> {
        let files = self.files_by(By::Stem, Name::of(stem_of(ending)).key());
        files.filter(|file| file.path().strip_suffix(ending).is_some_and(|rest| rest.ends_with('/'))).collect()
    }

    pub fn manifests(&self) -> impl Iterator<Item = &File> {
        self.files_by(By::Mark, Mark::Manifest.key())
    }

    pub fn garbled_files(&self) -> impl Iterator<Item = &File> {
        self.files_by(By::Mark, Mark::Garbled.key())
    }

    pub fn skipped_or_unparsed_files(&self) -> impl Iterator<Item = &File> {
        self.files_by(By::Mark, Mark::SkippedOrUnparsed.key())
    }

    pub fn files_hinting(&self, name: Key) -> impl Iterator<Item = &File> {
        self.files_by(By::Hint, name)
    }

    /// The source files and folders that could not be looked into at all.
    pub fn unread_files(&self) -> impl Iterator<Item = &File> {
        self.files_by(By::Mark, Mark::Unread.key())
    }

    pub fn symbol(&self, target: SymbolRef) -> Option<(&File, &Symbol)> {
        let file = self.file(target.file)?;
        Some((file, file.record.outline.get(target.key)?))
    }

    pub fn is_defined(&self, name: Name) -> bool {
        self.defines(name.key())
    }

    pub(crate) fn defines(&self, key: Key) -> bool {
        self.holders(By::Definition, key).next().is_some()
    }

    /// In the order of their paths, like all that follows.
    pub fn symbols_named<'s>(&'s self, name: &str) -> Vec<(&'s File, &'s Symbol)> {
        let files = self.files_by(By::Definition, Name::of(name).key());
        let symbols = files.flat_map(|file| file.symbols().iter().map(move |symbol| (file, symbol)));
        symbols.filter(|(_, symbol)| symbol.is_named(name)).collect()
    }

    /// The files whose code uses a name, whatever it leads to.
    pub fn files_mentioning(&self, name: Name) -> impl Iterator<Item = &File> {
        self.files_by(By::Mention, name.key())
    }

    /// The files that may have an undecided use of a name. No other has one.
    pub fn files_in_doubt_of(&self, name: Name) -> impl Iterator<Item = &File> {
        self.files_by(By::Doubt, name.key())
    }

    /// The same in no useful order, for a caller that needs only the first few.
    pub fn any_files_in_doubt_of(&self, name: Name) -> impl Iterator<Item = &File> {
        self.holders(By::Doubt, name.key()).filter_map(|id| self.file(id))
    }

    /// The files that use the module of `id` as a value, or offer its names as their own.
    pub fn files_holding_module(&self, id: FileId) -> impl Iterator<Item = &File> {
        self.files_by(By::Loose, file_key(id))
    }

    /// What [`File::dependencies`] has, without keeping anything of the file in memory.
    pub fn dependencies_of(&self, id: FileId) -> Vec<(FileId, u32)> {
        self.segments.row(RESOLVED, id).map(|row| row.read(DEPENDENCIES)).unwrap_or_default()
    }

    /// The other files that have a link into `id`.
    pub fn dependents(&self, id: FileId) -> impl Iterator<Item = &File> {
        self.files_by(By::Dependency, file_key(id))
    }

    pub fn links_to(&self, target: SymbolRef) -> impl Iterator<Item = (&File, &Link)> {
        let files = self.files_by(By::Target, symbol_key(target));
        files.flat_map(move |file| file.links_to(target).map(move |link| (file, link)))
    }
}
