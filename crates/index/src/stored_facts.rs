//! Reads facts back from the store when the resolver first needs them.

use naksh_model::{Facts, FileId};
use naksh_resolve::Library;
use naksh_store::{StoreError, or_unwind};
use naksh_syntax::Catalog;

use crate::Snapshot;
use crate::layout::{FACTS, TEXT, required};

pub struct StoredFacts<'a> {
    pub index: &'a Snapshot,
    pub catalog: &'a Catalog,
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
