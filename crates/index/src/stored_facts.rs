//! Reads facts back from the store when the resolver first needs them.

use naksh_model::{Facts, FileId};
use naksh_resolve::Library;
use naksh_store::{Entry, StoreError, decode, or_unwind};
use naksh_syntax::Catalog;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::Snapshot;
use crate::layout::{FACTS, TEXT, required};

pub struct StoredFacts<'a> {
    pub index: &'a Snapshot,
    pub catalog: &'a Catalog,
}

/// The facts of an update, which the store cannot give yet. Encoded, they take a third of the memory.
#[derive(Default)]
pub struct PendingFacts(Mutex<FxHashMap<FileId, Box<[u8]>>>);

impl PendingFacts {
    pub fn put(&mut self, file: FileId, entry: &Entry) {
        self.0.get_mut().insert(file, entry.encoded(FACTS).into());
    }

    /// Each is given once, since the world keeps it.
    pub fn before<'a>(&'a self, stored: StoredFacts<'a>) -> impl Library {
        WithPending { pending: self, stored }
    }
}

struct WithPending<'a> {
    pending: &'a PendingFacts,
    stored: StoredFacts<'a>,
}

impl Library for WithPending<'_> {
    fn facts(&self, file: FileId) -> Facts {
        let encoded = self.pending.0.lock().remove(&file);
        encoded.map_or_else(|| self.stored.facts(file), |bytes| or_unwind(decode(&bytes)))
    }

    fn prelude(&self, language: usize) -> Facts {
        self.stored.prelude(language)
    }
}

impl Library for StoredFacts<'_> {
    fn facts(&self, file: FileId) -> Facts {
        let row = self.index.segments.row(TEXT, file).ok_or_else(|| StoreError::Damaged("a file is missing".into()));
        required(or_unwind(row), FACTS).read()
    }

    fn prelude(&self, language: usize) -> Facts {
        self.catalog.prelude(language).unwrap_or_else(|error| {
            let language = &self.catalog.languages()[language];
            tracing::error!(language = language.name, %error, "a standard library could not be read");
            Facts::default()
        })
    }
}
