//! The resolver's view of the workspace, loaded from the store by a process that is about to resolve.
//!
//! Like a snapshot, a linker that has been shared never changes: an update or a "what if" works on a clone.

use std::collections::BTreeMap;
use std::sync::Arc;

use arc_swap::ArcSwapOption;
use naksh_model::FileId;
use naksh_resolve::{Manifests, World};
use naksh_store::{Part, Store, Version};
use rustc_hash::FxHashSet;

use crate::askers::Askers;
use crate::{Indexer, Installation, Record, Result, Snapshot};

#[derive(Clone)]
pub struct Linker {
    pub world: World,
    pub askers: Askers,
    /// The state of the store that it has read.
    pub version: Version,
}

/// The newest linker of a workspace, if one has been loaded. It may be of an earlier version than the snapshot.
#[derive(Default)]
pub struct LatestLinker(ArcSwapOption<Linker>);

impl LatestLinker {
    pub(crate) fn of(&self, version: Version) -> Option<Arc<Linker>> {
        self.0.load_full().filter(|linker| linker.version == version)
    }

    /// Only the holder of the updater calls it.
    pub(crate) fn share(&self, linker: Linker) -> Arc<Linker> {
        let linker = Arc::new(linker);
        self.0.store(Some(linker.clone()));
        linker
    }

    pub fn clear(&self) {
        self.0.store(None);
    }

    /// Frees what can be read again.
    pub fn forget_facts(&self) {
        self.improve(|linker| linker.world.forget_facts());
    }

    /// Does what a later edit would otherwise wait for.
    pub fn settle(&self) {
        if self.0.load().as_ref().is_some_and(|linker| linker.askers.should_settle()) {
            self.improve(|linker| linker.askers.settle());
        }
    }

    /// For a change that alters no answer, and so can be dropped if an update comes first.
    pub(crate) fn improve(&self, change: impl FnOnce(&mut Linker)) {
        let current = self.0.load_full();
        let Some(mut linker) = current.as_deref().cloned() else { return };
        change(&mut linker);
        self.0.compare_and_swap(&current, Some(Arc::new(linker)));
    }
}

/// The manifests whose text differs from a snapshot's, by path. `None` for one that is gone.
#[derive(Default)]
pub struct ManifestEdits(BTreeMap<String, Option<String>>);

impl ManifestEdits {
    /// `record` is what any file, manifest or not, has become.
    pub fn note(&mut self, snapshot: &Snapshot, path: &str, record: Option<&Record>) {
        let text = record.and_then(|record| record.manifest.as_ref());
        if text != snapshot.file_at(path).and_then(|file| file.record.manifest.as_ref()) {
            self.0.insert(path.to_owned(), text.cloned());
        }
    }

    /// Those of another workspace.
    pub fn add(&mut self, manifests: &BTreeMap<String, String>) {
        self.0.extend(manifests.iter().map(|(path, text)| (path.clone(), Some(text.clone()))));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The snapshot's manifests with these edits.
    pub fn read(&self, snapshot: &Snapshot) -> Manifests {
        let mut texts: BTreeMap<&str, Option<&str>> =
            snapshot.manifests().map(|file| (file.path(), file.record.manifest.as_deref())).collect();
        texts.extend(self.0.iter().map(|(path, text)| (path.as_str(), text.as_deref())));
        Manifests::new(&texts.into_iter().filter_map(|(path, text)| Some((path, text?))).collect())
    }
}

/// A file's path and language.
pub type Place = (Arc<str>, Option<usize>);

pub fn place_of(record: &Record) -> Place {
    (record.path.clone(), record.language())
}

impl Linker {
    pub fn new(indexer: &Indexer) -> Linker {
        let dialects = indexer.catalog.languages().iter().map(|language| language.dialect().clone()).collect();
        let mut world = World::new(dialects, naksh_syntax::frameworks);
        world.set_shelf(indexer.installation.as_ref().map(Installation::shelf));
        Linker { world, askers: Askers::default(), version: Version::default() }
    }

    /// One with all that the store has committed. The snapshot must have caught up.
    pub fn load(indexer: &Indexer, store: &Store) -> Result<Linker> {
        let snapshot = indexer.snapshot.read();
        let mut linker = match indexer.linker.0.load_full() {
            Some(earlier) => Linker::clone(&earlier),
            None => Linker::new(indexer),
        };
        linker.world.set_shelf(indexer.installation.as_ref().map(Installation::shelf));
        // Before reading, so that only a process which resolves a second time pays for it.
        if linker.askers.should_settle() {
            linker.askers.settle();
        }
        if linker.version.generation != snapshot.version.generation {
            linker.read_files(store, |id| snapshot.file(id).map(|file| place_of(&file.record)))?;
            linker.finish_reading(&snapshot);
        }
        Ok(linker)
    }

    /// The slow half of loading, which needs no snapshot.
    pub fn read_files(&mut self, store: &Store, place: impl Fn(FileId) -> Option<Place>) -> Result<()> {
        let ignored = &mut FxHashSet::default();
        for (id, published) in store.since(Part::Published, self.version.generation)? {
            match place(FileId(id)).zip(published) {
                Some(((path, language), published)) => {
                    self.world.put(FileId(id), path, language, Arc::new(published), None, ignored)
                }
                None => self.world.remove(FileId(id), ignored),
            };
            ignored.clear();
        }
        for (id, lookups) in store.since(Part::Lookups, self.version.generation)? {
            self.askers.set(FileId(id), lookups.unwrap_or_default());
        }
        Ok(())
    }

    pub fn finish_reading(&mut self, snapshot: &Snapshot) {
        self.world.set_manifests(ManifestEdits::default().read(snapshot), &mut FxHashSet::default());
        self.version = snapshot.version;
    }
}
