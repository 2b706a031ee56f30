//! The resolver's view of the workspace, loaded from the store by a process that is about to resolve.

use std::collections::BTreeMap;

use naksh_model::{Facts, FileId, Key};
use naksh_resolve::{Library, Manifests, World};
use naksh_store::{Part, Store, StoreError, decode};
use naksh_syntax::Catalog;
use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use super::Snapshot;
use crate::{Result, Workspace};

pub struct Linker {
    pub world: World,
    lookups: Vec<Vec<Key>>,
    /// The generation that it has read.
    pub generation: i64,
}

pub struct StoredFacts<'a> {
    pub store: &'a Mutex<Store>,
    pub catalog: &'a Catalog,
    pub failure: Mutex<Option<StoreError>>,
}

impl Library for StoredFacts<'_> {
    fn facts(&self, file: FileId) -> Facts {
        let bytes = self.store.lock().get(Part::Facts, file.0);
        bytes.and_then(|bytes| decode(&bytes)).unwrap_or_else(|error| {
            *self.failure.lock() = Some(error);
            Facts::default()
        })
    }

    fn prelude(&self, language: usize) -> Facts {
        self.catalog.languages()[language].prelude().unwrap_or_default()
    }
}

pub fn manifest_texts(snapshot: &Snapshot) -> BTreeMap<String, String> {
    snapshot
        .files()
        .filter_map(|file| file.record.manifest.clone().map(|text| (file.path().to_owned(), text)))
        .collect()
}

pub fn read_manifests(texts: &BTreeMap<String, String>) -> Manifests {
    Manifests::new(&texts.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect())
}

impl Linker {
    /// `earlier`, or a new one, with all that the store has committed.
    pub fn load(earlier: Option<Linker>, workspace: &Workspace, store: &Store) -> Result<Linker> {
        let dialects =
            || workspace.engine.catalog.languages().iter().map(|language| language.dialect().clone()).collect();
        let mut linker =
            earlier.unwrap_or_else(|| Linker { world: World::new(dialects()), lookups: Vec::new(), generation: 0 });
        let snapshot = workspace.snapshot.read();
        if linker.generation == snapshot.version.generation {
            return Ok(linker);
        }
        let ignored = &mut FxHashSet::default();
        for (id, published) in store.since(Part::Published, linker.generation)? {
            match snapshot.file(FileId(id)).zip(published) {
                Some((file, published)) => linker.world.put(
                    file.id,
                    file.record.path.clone(),
                    file.record.language(),
                    published,
                    None,
                    ignored,
                ),
                None => linker.world.remove(FileId(id), ignored),
            };
            ignored.clear();
        }
        for (id, lookups) in store.since(Part::Lookups, linker.generation)? {
            linker.set_lookups(FileId(id), lookups.unwrap_or_default());
        }
        linker.world.manifests = read_manifests(&manifest_texts(&snapshot));
        linker.generation = snapshot.version.generation;
        Ok(linker)
    }

    pub fn set_lookups(&mut self, id: FileId, lookups: Vec<Key>) {
        self.lookups.resize(self.lookups.len().max(id.0 as usize + 1), Vec::new());
        self.lookups[id.0 as usize] = lookups;
    }

    pub fn looked_up_any(&self, id: FileId, keys: &FxHashSet<Key>) -> bool {
        let lookups = self.lookups.get(id.0 as usize).map_or(&[][..], Vec::as_slice);
        if keys.len() * 8 < lookups.len() {
            keys.iter().any(|key| lookups.binary_search(key).is_ok())
        } else {
            lookups.iter().any(|key| keys.contains(key))
        }
    }
}
