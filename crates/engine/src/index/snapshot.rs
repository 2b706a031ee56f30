//! The part of the index that answers are made from. It is held in memory, and changes a whole update at a time.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use naksh_model::{FileId, KeyedFiles, Link, Links, Name, Symbol, SymbolKey, SymbolRef};
use naksh_resolve::paths;
use naksh_search::{GramIndex, Grams, Pattern};
use naksh_store::Version;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Content, Record, SymbolGraph};
use crate::architecture::Architecture;
use crate::source::Skip;

/// Above this many files, work that grows with the workspace is spared, or done before it is needed.
pub const LARGE_FILES: usize = 5000;

pub struct File {
    pub id: FileId,
    pub record: Record,
    pub links: Links,
    /// The other files that its links lead to, each with their number. Sorted.
    pub dependencies: Vec<(FileId, u32)>,
    /// What its path and names mean, in the embedder's terms. Made when a search first needs it.
    pub meaning: OnceLock<Box<[i8]>>,
}

/// Changes by file id. `None` removes.
#[derive(Default)]
pub struct Changes {
    pub records: Vec<(u32, Option<Record>)>,
    pub grams: Vec<(u32, Option<Grams>)>,
    pub links: Vec<(u32, Option<Links>)>,
}

#[derive(Default)]
pub struct Snapshot {
    pub version: Version,
    files: Vec<Option<File>>,
    by_path: BTreeMap<Arc<str>, FileId>,
    /// The files that define a symbol of each name.
    definers: KeyedFiles,
    grams: GramIndex,
    /// Worked out when first asked for, so that an edit does not pay for it.
    pub derived: Derived,
    /// Likewise, but most edits leave it true.
    layout: Layout,
}

#[derive(Default)]
pub struct Derived {
    graph: OnceLock<SymbolGraph>,
    pub architecture: Architecture,
}

/// What follows from the files' paths, kinds of content and dependencies alone.
#[derive(Default)]
struct Layout {
    file_ranks: OnceLock<Vec<f64>>,
    unread: OnceLock<Vec<FileId>>,
    dependents: OnceLock<Vec<Vec<FileId>>>,
    stems: OnceLock<FxHashMap<Name, Vec<FileId>>>,
}

impl Snapshot {
    pub fn apply(&mut self, changes: Changes, version: Version) {
        let touched = changes.records.iter().map(|(id, _)| id).chain(changes.links.iter().map(|(id, _)| id));
        let touched: Vec<FileId> = touched.map(|&id| FileId(id)).collect();
        let place = |file: &File| (file.record.path.clone(), file.record.content.clone(), file.dependencies.clone());
        let (capacity, before): (_, Vec<_>) =
            (self.capacity(), touched.iter().map(|&id| self.file(id).map(place)).collect());
        self.take_in(changes);
        if capacity != self.capacity() || !touched.iter().map(|&id| self.file(id).map(place)).eq(before) {
            self.layout = Layout::default();
        }
        (self.version, self.derived) = (version, Derived::default());
    }

    fn take_in(&mut self, changes: Changes) {
        for (id, record) in changes.records {
            self.replace(FileId(id), record);
        }
        for (id, grams) in changes.grams {
            self.grams.replace(id, &grams.unwrap_or_default());
        }
        for (id, links) in changes.links {
            let Some(file) = self.files.get_mut(id as usize).and_then(Option::as_mut) else { continue };
            file.links = links.unwrap_or_default();
            let mut targets: Vec<FileId> =
                file.links.proven.iter().map(|link| link.target.file).filter(|target| target.0 != id).collect();
            targets.sort_unstable();
            file.dependencies = targets.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as u32)).collect();
        }
    }

    fn replace(&mut self, id: FileId, record: Option<Record>) {
        let index = id.0 as usize;
        self.files.resize_with(self.files.len().max(index + 1), || None);
        let (mut links, mut dependencies) = Default::default();
        if let Some(old) = self.files[index].take() {
            if self.by_path.get(&old.record.path) == Some(&id) {
                self.by_path.remove(&old.record.path);
            }
            for symbol in &old.record.outline.symbols {
                self.definers.remove(Name::of(symbol.name()).key(), id);
            }
            if record.as_ref().is_some_and(|new| new.path == old.record.path && new.hash == old.record.hash) {
                (links, dependencies) = (old.links, old.dependencies);
            }
        }
        let Some(record) = record else { return };
        self.by_path.insert(record.path.clone(), id);
        for symbol in &record.outline.symbols {
            self.definers.add(Name::of(symbol.name()).key(), id);
        }
        self.files[index] = Some(File { id, record, links, dependencies, meaning: OnceLock::new() });
    }

    pub fn file(&self, id: FileId) -> Option<&File> {
        self.files.get(id.0 as usize)?.as_ref()
    }

    /// No file has an id from this one on.
    pub fn capacity(&self) -> usize {
        self.files.len()
    }

    /// So large that a search spares the work which would seldom change its answer.
    pub fn is_large(&self) -> bool {
        self.capacity() > LARGE_FILES
    }

    pub fn graph(&self) -> &SymbolGraph {
        self.derived.graph.get_or_init(|| SymbolGraph::new(self))
    }

    pub fn file_at(&self, path: &str) -> Option<&File> {
        self.file(*self.by_path.get(path)?)
    }

    /// In the order of their paths, skipped ones too.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.by_path.values().filter_map(|&id| self.file(id))
    }

    /// In no useful order, and much faster where there are many.
    pub fn files_in_parallel(&self) -> impl ParallelIterator<Item = &File> {
        self.files.par_iter().with_min_len(2048).flat_map_iter(Option::as_ref)
    }

    /// In the order of their ids. No other file holds a match.
    pub fn files_that_may_match<'s>(&'s self, pattern: &Pattern) -> impl Iterator<Item = &'s File> + use<'s> {
        pattern.candidates(&self.grams).into_iter().filter_map(|id| self.file(FileId(id)))
    }

    /// The file at `path`, or those in that folder.
    pub fn files_under<'s>(&'s self, path: &str) -> impl Iterator<Item = &'s File> + use<'s> {
        let range = self.by_path.range(Arc::from(format!("{path}/"))..Arc::from(format!("{path}0")));
        self.file_at(path).into_iter().chain(range.filter_map(|(_, &id)| self.file(id)))
    }

    /// The files that have this name, less their extension.
    pub fn files_with_stem(&self, stem: &str) -> impl Iterator<Item = &File> {
        let stems = self.layout.stems.get_or_init(|| {
            let mut stems: FxHashMap<Name, Vec<FileId>> = FxHashMap::default();
            self.files()
                .filter(|file| file.record.is_indexed())
                .for_each(|file| stems.entry(Name::of(file.stem())).or_default().push(file.id));
            stems
        });
        stems.get(&Name::of(stem)).into_iter().flatten().filter_map(|&id| self.file(id))
    }

    /// The files whose code, if they have any, could not be read.
    pub fn unread_files(&self) -> impl Iterator<Item = &File> {
        let is_unread = |file: &&File| {
            matches!(file.record.content, Content::Unparsed(_) | Content::Skipped(Skip::Unreadable(_) | Skip::TooLarge))
        };
        let unread = self.layout.unread.get_or_init(|| self.files().filter(is_unread).map(|file| file.id).collect());
        unread.iter().filter_map(|&id| self.file(id))
    }

    pub fn symbol(&self, target: SymbolRef) -> Option<(&File, &Symbol)> {
        let file = self.file(target.file)?;
        Some((file, file.record.outline.get(target.key)?))
    }

    pub fn is_defined(&self, name: Name) -> bool {
        !self.definers.get(name.key()).is_empty()
    }

    pub fn symbols_named<'s>(&'s self, name: &str) -> Vec<(&'s File, &'s Symbol)> {
        let files = self.definers.get(Name::of(name).key()).iter().filter_map(|&id| self.file(id));
        let symbols = files.flat_map(|file| file.record.outline.symbols.iter().map(move |symbol| (file, symbol)));
        symbols.filter(|(_, symbol)| symbol.is_named(name)).collect()
    }

    /// The other files that have a link into `id`, in the order of their paths.
    pub fn dependents(&self, id: FileId) -> impl Iterator<Item = &File> {
        let all = self.layout.dependents.get_or_init(|| {
            let mut all = vec![Vec::new(); self.files.len()];
            for file in self.files() {
                file.dependencies.iter().for_each(|(target, _)| all[target.0 as usize].push(file.id));
            }
            all
        });
        all[id.0 as usize].iter().filter_map(|&id| self.file(id))
    }

    pub fn links_to(&self, target: SymbolRef) -> impl Iterator<Item = (&File, &Link)> {
        let files = self.file(target.file).into_iter().chain(self.dependents(target.file));
        files.flat_map(move |file| {
            file.links.proven.iter().filter(move |link| link.target == target).map(move |link| (file, link))
        })
    }

    /// PageRank over the dependencies between files, by file id.
    pub fn file_ranks(&self) -> &[f64] {
        self.layout.file_ranks.get_or_init(|| {
            let weigh = |file: &File, &(target, count): &(FileId, u32)| (file.id.0, target.0, (count as f32).sqrt());
            let edges =
                self.files().flat_map(|file| file.dependencies.iter().map(move |dependency| weigh(file, dependency)));
            naksh_graph::pagerank(&naksh_graph::graph(self.files.len(), edges))
        })
    }
}

impl File {
    pub fn path(&self) -> &str {
        &self.record.path
    }

    pub fn folder(&self) -> &str {
        paths::folder(self.path())
    }

    pub fn stem(&self) -> &str {
        let name = self.path().rsplit('/').next().unwrap_or_default();
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    pub fn symbols(&self) -> &[Symbol] {
        &self.record.outline.symbols
    }

    pub fn reference(&self, key: SymbolKey) -> SymbolRef {
        SymbolRef { file: self.id, key }
    }

    /// How often the file's code uses a name.
    pub fn mentions(&self, name: Name) -> u32 {
        let mentions = &self.links.mentions;
        mentions.binary_search_by_key(&name.key(), |(key, _)| *key).map_or(0, |index| mentions[index].1)
    }
}
