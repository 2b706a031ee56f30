//! One file of a snapshot. It never changes, and each part of it is read from the store when it is first used.

use std::sync::{Arc, OnceLock};

use naksh_model::{FileId, Link, Links, Lookup, Name, Symbol, SymbolKey, SymbolRef, Undecided};
use naksh_resolve::paths;
use naksh_store::Segments;

use crate::layout::{DEPENDENCIES, LINK_TALLY, LINKS, NAME_END, NAMES, RESOLVED, TEXT};
use crate::tally::{LinkTally, TextTally};
use crate::{Record, Stored};

pub struct File {
    pub id: FileId,
    pub record: Arc<Record>,
    pub links: Stored<Links>,
    /// The other files that its links lead to, each with their number. Sorted.
    pub dependencies: Stored<Vec<(FileId, u32)>>,
    /// What its path and names mean, in the embedder's terms. Made when a search first needs it.
    pub meaning: OnceLock<Box<[i8]>>,
    pub(crate) text_tally: TextTally,
    pub(crate) link_tally: Stored<LinkTally>,
    names: Stored<String>,
    /// The name of the segment that its record reads from.
    segment: u64,
    by_source: Lookup,
    by_target: Lookup,
    undecided_by_name: Lookup,
    undecided_by_source: Lookup,
}

impl File {
    /// `earlier` had this id in another snapshot.
    pub(crate) fn read(segments: &Segments, id: FileId, earlier: Option<&File>) -> Option<File> {
        let (text, resolved) = (segments.row(TEXT, id)?, segments.row(RESOLVED, id));
        let segment = text.segment().name();
        let same_text = earlier.filter(|earlier| earlier.segment == segment);
        let (record, text_tally) = match same_text {
            Some(earlier) => (earlier.record.clone(), earlier.text_tally),
            None => {
                let (record, tally) = Record::stored_in(text);
                (Arc::new(record), tally)
            }
        };
        Some(File {
            id,
            record,
            links: Stored::in_row(resolved, LINKS),
            dependencies: Stored::in_row(resolved, DEPENDENCIES),
            meaning: same_text.map(|earlier| earlier.meaning.clone()).unwrap_or_default(),
            text_tally,
            link_tally: Stored::in_row(resolved, LINK_TALLY),
            names: Stored::in_row(Some(text), NAMES),
            segment,
            by_source: Lookup::default(),
            by_target: Lookup::default(),
            undecided_by_name: Lookup::default(),
            undecided_by_source: Lookup::default(),
        })
    }

    /// It changes when its symbols or links change by more than their lines.
    pub fn shape(&self) -> u64 {
        self.text_tally.shape ^ self.link_tally.shape
    }

    /// It spares reading the symbols, as `symbol_names` does.
    pub fn symbol_count(&self) -> usize {
        self.text_tally.symbols
    }

    /// It spares reading the links.
    pub fn use_count(&self) -> usize {
        self.link_tally.uses
    }

    pub fn symbol_names(&self) -> impl Iterator<Item = &str> {
        self.names.split_terminator(NAME_END)
    }

    pub fn path(&self) -> &str {
        &self.record.path
    }

    pub fn folder(&self) -> &str {
        paths::folder(self.path())
    }

    pub fn stem(&self) -> &str {
        stem_of(self.path())
    }

    pub fn symbols(&self) -> &[Symbol] {
        &self.record.outline.symbols
    }

    pub fn reference(&self, key: SymbolKey) -> SymbolRef {
        SymbolRef { file: self.id, key }
    }

    /// How often the file's code uses a name.
    pub fn mentions(&self, name: Name) -> u32 {
        self.links.mentions_of(name).map_or(0, |mentions| mentions.all)
    }

    pub fn links_from(&self, source: SymbolKey) -> impl Iterator<Item = &Link> {
        let links = &self.links.proven;
        self.by_source.places(links, |link| link.source, source).iter().map(|&place| &links[place as usize])
    }

    pub fn links_to(&self, target: SymbolRef) -> impl Iterator<Item = &Link> {
        let links = &self.links.proven;
        self.by_target.places(links, |link| link.target, target).iter().map(|&place| &links[place as usize])
    }

    pub fn undecided_from(&self, source: SymbolKey) -> impl Iterator<Item = &Undecided> {
        let uses = &self.links.undecided;
        self.undecided_by_source
            .places(uses, |mention| mention.source, source)
            .iter()
            .map(|&place| &uses[place as usize])
    }

    pub fn undecided_named(&self, name: Name) -> impl Iterator<Item = &Undecided> {
        let uses = &self.links.undecided;
        self.undecided_by_name
            .places(uses, |mention| mention.name.key(), name.key())
            .iter()
            .map(|&place| &uses[place as usize])
            .filter(move |mention| mention.name == name)
    }
}

/// The last part of a path, less its extension.
pub(crate) fn stem_of(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or_default();
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
