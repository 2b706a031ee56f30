//! The resolver's view of the workspace: the store's base, with the files of its delta put into it.
//!
//! Like a snapshot, a linker that has been shared never changes: an update or a "what if" works on a clone.

use std::collections::BTreeMap;
use std::sync::Arc;

use arc_swap::ArcSwapOption;
use naksh_model::{FileId, Key};
use naksh_resolve::{Base, Manifests, Published, World};
use naksh_store::{Segments, Version};
use rustc_hash::FxHashSet;

use crate::layout::{Label, PUBLISHED, TEXT};
use crate::reverse::By;
use crate::{Indexer, Installation, Record, Snapshot};

#[derive(Clone)]
pub struct Linker {
    pub world: World,
    /// The state of the store that it has read.
    version: Version,
    segments: Segments,
}

/// The newest linker of a workspace, if one has been loaded. It may be of an earlier version than the snapshot.
#[derive(Default)]
pub struct LatestLinker(ArcSwapOption<Linker>);

impl LatestLinker {
    pub(crate) fn of(&self, version: Version) -> Option<Arc<Linker>> {
        self.0.load_full().filter(|linker| linker.version == version)
    }

    pub(crate) fn share(&self, linker: Linker) -> Arc<Linker> {
        let linker = Arc::new(linker);
        self.0.store(Some(linker.clone()));
        linker
    }

    pub fn clear(&self) {
        self.0.store(None);
    }

    /// Frees what can be read again. It alters no answer, and so is dropped if an update comes first.
    pub fn forget_facts(&self) {
        let current = self.0.load_full();
        let Some(mut linker) = current.as_deref().cloned() else { return };
        linker.world.forget_facts();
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

/// At most one segment.
struct StoredBase(Segments);

impl Base for StoredBase {
    fn capacity(&self) -> usize {
        self.0.capacity(TEXT)
    }

    fn place(&self, file: FileId) -> Option<(Arc<str>, Option<usize>)> {
        let label = Label::of(self.0.row(TEXT, file)?);
        Some((label.path.into(), label.language))
    }

    fn published(&self, file: FileId) -> Published {
        self.0.row(TEXT, file).map(|row| row.read(PUBLISHED)).unwrap_or_default()
    }

    fn publishers(&self, key: Key) -> &[FileId] {
        self.0.iter().next().map_or(&[], |base| base.holders(By::Publication.table(), key))
    }
}

impl Linker {
    fn on_base_of(indexer: &Indexer, index: &Snapshot) -> Linker {
        let dialects = indexer.catalog.languages().iter().map(|language| language.dialect().clone()).collect();
        let mut world = World::new(dialects, naksh_syntax::frameworks);
        let segments = index.segments.base().anew();
        world.start_from(Arc::new(StoredBase(segments.clone())));
        Linker { world, version: Version::default(), segments }
    }

    /// One that is true of `index`. It reads only the files that differ from the latest linker, or from the base.
    pub fn load(indexer: &Indexer, index: &Snapshot) -> Linker {
        let latest = indexer.linker.0.load_full();
        let mut linker = match latest.filter(|it| it.version.epoch == index.version.epoch && it.has_base_of(index)) {
            Some(latest) => Linker::clone(&latest),
            None => Linker::on_base_of(indexer, index),
        };
        linker.world.set_shelf(indexer.installation.as_ref().map(Installation::shelf));
        if linker.version != index.version {
            let ignored = &mut FxHashSet::default();
            for id in index.segments.files_changed_from(&linker.segments, TEXT) {
                match index.segments.row(TEXT, id).map(|row| (Label::of(row), Arc::new(row.read(PUBLISHED)))) {
                    Some((label, published)) => {
                        linker.world.put(id, label.path.into(), label.language, published, None, ignored)
                    }
                    None => linker.world.remove(id, ignored),
                }
                ignored.clear();
            }
            linker.world.set_manifests(ManifestEdits::default().read(index), ignored);
        }
        linker.now_true_of(index)
    }

    fn has_base_of(&self, index: &Snapshot) -> bool {
        self.segments.has_base_of(&index.segments)
    }

    pub fn now_true_of(self, index: &Snapshot) -> Linker {
        Linker { version: index.version, segments: index.segments.anew(), ..self }
    }
}
