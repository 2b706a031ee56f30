//! Turns one listed file into what the index keeps of it.
//!
//! Invariant: whatever goes wrong with a file costs that file alone, and a file that gives no facts still says which
//! names it holds.

use std::path::Path;

use naksh_model::{Facts, Hints, Outline};
use naksh_resolve::Published;
use naksh_store::{Segments, catch_failed_read, catch_other_panics};
use naksh_syntax::{Catalog, Macros};
use naksh_vfs::source::{self, Skip};
use naksh_vfs::walk::Entry;

use crate::Record;
use crate::layout::{FACTS, HINTS, OUTLINE, PUBLISHED};
use crate::neighbours::rows_of;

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
        catch_other_panics(read).unwrap_or_else(|| {
            tracing::error!(path, "the indexer failed on a file, which is skipped");
            Reading::skipped(catalog, root, path, Skip::Failed)
        })
    }

    /// What `segments` hold of this text at this path. It may have been another branch's, or another work tree's.
    pub fn stored_in(segments: &Segments, macros: &dyn Macros, path: &str, text: &str) -> Option<Reading> {
        let read = || {
            let row = rows_of(segments, path, Record::hash_of(text)).last()?;
            let (mut record, _) = Record::stored_in(row);
            (record.outline, record.hints) = (row.read::<Outline>(OUTLINE).into(), row.read::<Hints>(HINTS).into());
            Some((record, row.blob(FACTS).map(|facts| facts.read::<Facts>()), row.read(PUBLISHED)))
        };
        let (record, mut facts, published) = catch_failed_read(read).ok()??;
        if !record.agrees_with(macros) {
            return None;
        }
        facts.iter_mut().for_each(Facts::build_tables);
        let mut text = text.to_owned();
        if !record.secrets.is_empty() {
            source::mask(&mut text, record.is_only_code);
        }
        Some(Reading { record, text, facts, published })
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
