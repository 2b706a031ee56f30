//! Reads facts back from the store when the resolver first needs them.
//!
//! Invariant: all clones of a world share the facts that it is given, so it is given only those of its own generation.
//! A read that fails unwinds instead, which leaves nothing behind in the world, and is reported when the work ends.

use std::panic::resume_unwind;
use std::path::Path;

use naksh_model::{Facts, FileId};
use naksh_resolve::Library;
use naksh_store::{Part, Reader, Store, StoreError, Version, decode};
use naksh_syntax::Catalog;
use parking_lot::Mutex;

pub struct StoredFacts<'a> {
    source: Source<'a>,
    catalog: &'a Catalog,
    failure: Mutex<Option<StoreError>>,
}

enum Source<'a> {
    Locked(&'a Mutex<Store>),
    /// The reader is opened when it is first needed, which it seldom is.
    Unlocked {
        folder: &'a Path,
        version: Version,
        reader: Mutex<Option<Reader>>,
    },
}

impl<'a> StoredFacts<'a> {
    /// For the holder of the store's lock.
    pub fn locked(store: &'a Mutex<Store>, catalog: &'a Catalog) -> Self {
        StoredFacts { source: Source::Locked(store), catalog, failure: Mutex::default() }
    }

    /// It fails on the facts of a file that has been written since `version`.
    pub fn unlocked(folder: &'a Path, version: Version, catalog: &'a Catalog) -> Self {
        let source = Source::Unlocked { folder, version, reader: Mutex::default() };
        StoredFacts { source, catalog, failure: Mutex::default() }
    }

    /// After an error, nothing that was worked out with these facts counts.
    pub fn check(&self) -> Result<(), StoreError> {
        self.failure.lock().take().map_or(Ok(()), Err)
    }

    fn read(&self, file: FileId) -> Result<Vec<u8>, StoreError> {
        match &self.source {
            Source::Locked(store) => store.lock().get(Part::Facts, file.0),
            Source::Unlocked { folder, version, reader } => match &mut *reader.lock() {
                Some(reader) => reader.get(Part::Facts, file.0),
                unopened => unopened.insert(Reader::open(folder, *version)?).get(Part::Facts, file.0),
            },
        }
    }
}

impl Library for StoredFacts<'_> {
    fn facts(&self, file: FileId) -> Facts {
        self.read(file).and_then(|bytes| decode(&bytes)).unwrap_or_else(|error| {
            *self.failure.lock() = Some(error);
            resume_unwind(Box::new("a file's facts could not be read"))
        })
    }

    fn prelude(&self, language: usize) -> Facts {
        self.catalog.prelude(language).unwrap_or_else(|error| {
            let language = &self.catalog.languages()[language];
            tracing::error!(language = language.name, %error, "a standard library could not be read");
            Facts::default()
        })
    }
}
