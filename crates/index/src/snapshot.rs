//! The part of the index that answers are made from, held in memory.
//!
//! Invariant: a snapshot never changes. The one writer makes the next from the last, sharing all that the update did
//! not touch, and swaps it in. So a reader takes no lock, and no reader holds up an update.

use std::collections::BTreeMap;
use std::sync::Arc;

use arc_swap::ArcSwap;
use naksh_model::{FileId, Key, Link, Links, Name, SharedVec, Symbol, SymbolRef};
use naksh_resolve::{Manifests, Problem};
use naksh_search::{GramIndex, Grams, Pattern};
use naksh_store::Version;
use rayon::prelude::*;

use crate::file::stem_of;
use crate::reverse::{By, Mark, Reverse, file_key, symbol_key};
use crate::routes::Served;
use crate::totals::Totals;
use crate::touched::Touched;
use crate::{File, Record};

/// Above this many files, work that grows with the workspace is spared, or done before it is needed.
pub const LARGE_FILES: usize = 5000;
/// The rank of an id that no file has.
const NO_RANK: u32 = u32::MAX;

/// Changes by file id. `None` removes.
#[derive(Default)]
pub struct Changes {
    pub records: Vec<(u32, Option<Record>)>,
    pub grams: Vec<(u32, Option<Grams>)>,
    pub links: Vec<(u32, Option<Links>)>,
}

/// The newest snapshot of a workspace. Only the holder of the updater changes it.
#[derive(Default)]
pub struct Latest(ArcSwap<Snapshot>);

impl Latest {
    pub fn read(&self) -> Arc<Snapshot> {
        self.0.load_full()
    }

    pub fn apply(&self, changes: Changes, version: Version) {
        self.0.store(Arc::new(self.read().with(changes, version)));
    }

    pub fn clear(&self) {
        self.0.store(Arc::default());
    }
}

#[derive(Default)]
pub struct Snapshot {
    pub version: Version,
    /// The generation in which the files, symbols or links last changed by more than their lines.
    pub reshaped: i64,
    pub totals: Totals,
    pub touched: Touched,
    files: SharedVec<Option<Arc<File>>>,
    /// The files in the order of their paths. Like `ranks`, it is made again only when a file comes or goes.
    order: Arc<[FileId]>,
    /// Each id's place in `order`.
    ranks: Arc<[u32]>,
    grams: GramIndex,
    pub(crate) reverse: Reverse,
    pub(crate) served: Served,
    /// The manifests that do not parse.
    problems: BTreeMap<Arc<str>, Problem>,
}

/// What a touched file is made of. Without a record it is gone.
#[derive(Default)]
struct Parts {
    record: Option<Arc<Record>>,
    links: Arc<Links>,
}

impl Snapshot {
    fn with(&self, changes: Changes, version: Version) -> Snapshot {
        let mut paths = Vec::new();
        for (id, record) in &changes.records {
            paths.extend(self.file(FileId(*id)).map(|file| file.record.path.clone()));
            paths.extend(record.as_ref().map(|record| record.path.clone()));
        }
        paths.dedup();
        let mut next = Snapshot {
            version,
            reshaped: self.reshaped,
            touched: self.touched.with(paths),
            files: self.files.clone(),
            order: self.order.clone(),
            ranks: self.ranks.clone(),
            grams: self.grams.clone(),
            ..Snapshot::default()
        };
        for (id, grams) in changes.grams {
            next.grams.replace(id, &grams.unwrap_or_default());
        }
        let parts = self.parts_after(changes.records, changes.links);
        let touched: Vec<FileId> = parts.keys().copied().collect();
        for (id, Parts { record, links }) in parts {
            let file = record.map(|record| {
                let earlier = self.file(id).filter(|earlier| earlier.record.path == record.path);
                Arc::new(File::new(id, record, links, earlier, version.generation))
            });
            if file.as_ref().map(|file| file.reshaped) != self.file(id).map(|file| file.reshaped) {
                next.reshaped = version.generation;
            }
            *next.files.slot(id.0 as usize) = file;
        }
        next.reorder(self, &touched);
        next.check_manifests(self, &touched);
        next.reverse = Reverse::patched(self, &next, &touched);
        next.served = Served::kept(self, &next, &touched);
        next.totals = Totals::patched(self, &next, &touched);
        next
    }

    fn parts_after(
        &self,
        records: Vec<(u32, Option<Record>)>,
        links: Vec<(u32, Option<Links>)>,
    ) -> BTreeMap<FileId, Parts> {
        let mut touched = BTreeMap::new();
        let known = |id| match self.file(FileId(id)) {
            Some(file) => Parts { record: Some(file.record.clone()), links: file.links.clone() },
            None => Parts::default(),
        };
        for (id, record) in records {
            let parts = touched.entry(FileId(id)).or_insert_with(|| known(id));
            let both = parts.record.as_ref().zip(record.as_ref());
            if !both.is_some_and(|(old, new)| old.path == new.path && old.hash == new.hash) {
                parts.links = Arc::default();
            }
            parts.record = record.map(Arc::new);
        }
        for (id, links) in links {
            touched.entry(FileId(id)).or_insert_with(|| known(id)).links = Arc::new(links.unwrap_or_default());
        }
        touched
    }

    fn check_manifests(&mut self, old: &Snapshot, touched: &[FileId]) {
        let mut problems = old.problems.clone();
        for file in touched.iter().filter_map(|&id| old.file(id)) {
            problems.remove(file.path());
        }
        for file in touched.iter().filter_map(|&id| self.file(id)) {
            let Some(text) = &file.record.manifest else { continue };
            let alone = Manifests::new(&BTreeMap::from([(file.path(), text.as_str())]));
            problems.extend(alone.problems().first().map(|problem| (file.record.path.clone(), problem.clone())));
        }
        self.problems = problems;
    }

    pub fn manifest_problems(&self) -> impl Iterator<Item = &Problem> {
        self.problems.values()
    }

    fn reorder(&mut self, old: &Snapshot, touched: &[FileId]) {
        let has_moved = |id: &FileId| self.file(*id).map(File::path) != old.file(*id).map(File::path);
        let moved: Vec<FileId> = touched.iter().copied().filter(has_moved).collect();
        if moved.is_empty() {
            return;
        }
        let stayed: Vec<FileId> = old.order.iter().copied().filter(|id| moved.binary_search(id).is_err()).collect();
        let mut added: Vec<&File> = moved.iter().filter_map(|&id| self.file(id)).collect();
        added.sort_by_key(|file| file.path());
        let mut order = Vec::with_capacity(stayed.len() + added.len());
        let mut rest = &stayed[..];
        for file in added {
            let (before, after) = rest.split_at(rest.partition_point(|&id| self.path_of(id) < file.path()));
            order.extend_from_slice(before);
            order.push(file.id);
            rest = after;
        }
        order.extend_from_slice(rest);
        let mut ranks = vec![NO_RANK; self.capacity()];
        for (rank, id) in (0..).zip(&order) {
            ranks[id.0 as usize] = rank;
        }
        self.order = order.into();
        self.ranks = ranks.into();
    }

    pub fn file(&self, id: FileId) -> Option<&File> {
        self.files.get(id.0 as usize)?.as_deref()
    }

    fn path_of(&self, id: FileId) -> &str {
        self.file(id).map_or("", File::path)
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
        &self.order[self.order.partition_point(|&id| self.path_of(id) < path)..]
    }

    pub fn file_at(&self, path: &str) -> Option<&File> {
        self.file(*self.order_from(path).first()?).filter(|file| file.path() == path)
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
        pattern.candidates(&self.grams).into_iter().filter_map(|id| self.file(FileId(id)))
    }

    /// The file at `path`, or those in that folder. The empty path is the root.
    pub fn files_under<'s>(&'s self, path: &str) -> impl Iterator<Item = &'s File> + use<'s> {
        let prefix = if path.is_empty() { String::new() } else { format!("{path}/") };
        let later = self.order_from(&prefix).iter().filter_map(|&id| self.file(id));
        self.file_at(path).into_iter().chain(later.take_while(move |file| file.path().starts_with(&prefix)))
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
        !self.holders(By::Definition, key).is_empty()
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

    /// The files that use the module of `id` as a value, or offer its names as their own.
    pub fn files_holding_module(&self, id: FileId) -> impl Iterator<Item = &File> {
        self.holders(By::Loose, file_key(id)).iter().filter_map(|&id| self.file(id))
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
