//! What the store holds of a file, and where.

use naksh_model::{Facts, FileId, Key, Name};
use naksh_resolve::{Published, Resolution};
use naksh_search::Grams;
use naksh_store::{Blob, Entry, Layer, Part, Row, StoreError, or_unwind};

use crate::Record;
use crate::reverse::{self, By};
use crate::tally::{LinkTally, TextTally};

/// Its label alone. It has a layer of its own, since all of them differ in another work tree.
pub const STAMP: Layer = Layer(0);

/// What is learnt from the file alone. Its label is a [`Label`].
pub const TEXT: Layer = Layer(1);
pub const RECORD: Part = Part(0);
pub const OUTLINE: Part = Part(1);
pub const HINTS: Part = Part(2);
pub const NAMES: Part = Part(3);
pub const FACTS: Part = Part(4);
pub const PUBLISHED: Part = Part(5);
pub const GRAMS: Part = Part(6);

/// What is learnt by resolving it.
pub const RESOLVED: Layer = Layer(2);
pub const LINKS: Part = Part(0);
pub const DEPENDENCIES: Part = Part(1);
pub const LINK_TALLY: Part = Part(2);

/// What was read of the installed libraries, as if it were one file.
pub const LIBRARIES: Layer = Layer(3);
pub const WITNESSES: Part = Part(0);
pub const THE_LIBRARIES: FileId = FileId(0);

/// Stands between the names of a file's symbols.
pub const NAME_END: char = '\0';

/// What is known of a file without reading anything.
#[derive(Clone, Copy)]
pub struct Label<'a> {
    pub hash: u64,
    pub language: Option<usize>,
    pub path: &'a str,
}

fn malformed() -> StoreError {
    StoreError::Damaged("a file's label is malformed".into())
}

impl<'a> Label<'a> {
    pub fn of(row: Row<'a>) -> Label<'a> {
        let read = || {
            let (hash, rest) = row.label().split_first_chunk()?;
            let (language, path) = rest.split_first_chunk()?;
            let language = usize::from(u16::from_le_bytes(*language)).checked_sub(1);
            Some(Label { hash: u64::from_le_bytes(*hash), language, path: str::from_utf8(path).ok()? })
        };
        or_unwind(read().ok_or_else(malformed))
    }

    fn bytes(self) -> Vec<u8> {
        let language = self.language.map_or(0, |language| language as u16 + 1);
        [&self.hash.to_le_bytes()[..], &language.to_le_bytes(), self.path.as_bytes()].concat()
    }
}

pub fn required(row: Row, part: Part) -> Blob {
    or_unwind(row.blob(part).ok_or_else(|| StoreError::Damaged("a part of a file is missing".into())))
}

pub fn stamp_in(row: Row) -> u64 {
    u64::from_le_bytes(or_unwind(row.label().try_into().map_err(|_| malformed())))
}

/// What is made of a file follows from its path and its text.
pub fn content_key(path: &str, hash: u64) -> Key {
    Name::of(path).join(Name::tag(hash)).key()
}

pub fn stamp_entry(id: FileId, stamp: u64) -> Entry {
    Entry::new(STAMP, id, stamp.to_le_bytes().to_vec())
}

pub fn text_entry(id: FileId, record: &Record, facts: Option<&Facts>, published: &Published, grams: &Grams) -> Entry {
    let label = Label { hash: record.hash, language: record.language(), path: &record.path };
    let mut entry = Entry::new(TEXT, id, label.bytes());
    entry.put(RECORD, &(record, TextTally::of(record)));
    entry.put(OUTLINE, &*record.outline);
    entry.put(HINTS, &*record.hints);
    let mut names = String::new();
    for symbol in &record.outline.symbols {
        names.push_str(symbol.name());
        names.push(NAME_END);
    }
    entry.put(NAMES, &names);
    if let Some(facts) = facts {
        entry.put(FACTS, facts);
    }
    entry.put(PUBLISHED, published);
    entry.put(GRAMS, grams);
    reverse::list_record(&mut entry, record);
    entry.list_under(By::Publication.table(), published.keys());
    entry
}

pub fn resolved_entry(id: FileId, Resolution { links, lookups }: Resolution) -> Entry {
    let mut targets: Vec<FileId> =
        links.proven.iter().map(|link| link.target.file).filter(|&file| file != id).collect();
    targets.sort_unstable();
    let dependencies: Vec<_> = targets.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as u32)).collect();
    let mut entry = Entry::new(RESOLVED, id, Vec::new());
    entry.put(LINKS, &links);
    entry.put(DEPENDENCIES, &dependencies);
    entry.put(LINK_TALLY, &LinkTally::of(&links));
    reverse::list_links(&mut entry, &links, &dependencies);
    entry.list_under(By::Lookup.table(), lookups);
    entry
}
