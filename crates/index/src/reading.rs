//! Turns one listed file into what the index keeps of it.
//!
//! Invariant: whatever goes wrong with a file costs that file alone, and a file that gives no facts still says which
//! names it holds.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use naksh_model::Facts;
use naksh_resolve::Published;
use naksh_syntax::{Catalog, Macros};
use naksh_vfs::source::{self, Skip};
use naksh_vfs::walk::Entry;

use crate::Record;

pub struct Reading {
    pub record: Record,
    /// With its secrets masked. Empty for a file that is skipped.
    pub text: String,
    pub facts: Option<Facts>,
    pub published: Published,
}

pub fn text_of(root: &Path, entry: &Entry) -> Result<String, Skip> {
    match &entry.skip {
        Some(skip) => Err(skip.clone()),
        None if source::is_private(&entry.path) => Err(Skip::Secret),
        None => source::read_text(&root.join(&entry.path)),
    }
}

impl Reading {
    pub fn of(catalog: &Catalog, macros: &dyn Macros, root: &Path, path: &str, text: Result<String, Skip>) -> Reading {
        let read = || match text {
            Ok(text) if source::is_minified(path, &text) => Reading::skipped(catalog, root, path, Skip::Minified),
            Ok(text) => Reading::of_text(catalog, macros, path, text),
            Err(skip) => Reading::skipped(catalog, root, path, skip),
        };
        catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| {
            tracing::error!(path, "the indexer failed on a file, which is skipped");
            Reading::skipped(catalog, root, path, Skip::Failed)
        })
    }

    fn of_text(catalog: &Catalog, macros: &dyn Macros, path: &str, mut text: String) -> Reading {
        let (record, facts) = Record::read(catalog, macros, path, &mut text);
        let dialect = record.language().map(|language| catalog.languages()[language].dialect());
        let published = naksh_resolve::publish(path, facts.as_ref().zip(dialect), naksh_syntax::frameworks());
        Reading { record, text, facts, published }
    }

    fn skipped(catalog: &Catalog, root: &Path, path: &str, skip: Skip) -> Reading {
        let record = Record::skipped(catalog, root, path, skip);
        Reading { record, text: String::new(), facts: None, published: naksh_resolve::publish(path, None, &[]) }
    }
}
