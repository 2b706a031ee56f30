//! The indexes that lead from a name or a symbol back to files.
//!
//! Invariant: a file's keys follow from that file alone, and are stored with it. Keys may collide, so a file that is
//! found is a candidate to check.

use naksh_model::{FileId, Key, Links, Name, SymbolRef};
use naksh_store::{Entry, Table};
use rustc_hash::FxHashSet;

use crate::file::stem_of;
use crate::layout::{RESOLVED, TEXT, content_key};
use crate::{Content, File, Record, Snapshot};

#[derive(Clone, Copy)]
pub(crate) enum By {
    /// The names of its symbols.
    Definition,
    /// The symbols that its links lead to.
    Target,
    /// The other files that its links lead to.
    Dependency,
    /// The names that its code uses.
    Mention,
    /// The names of its undecided uses.
    Doubt,
    /// The names in its strings, templates or unparsed text.
    Hint,
    /// The modules that it uses as values, or offers as its own.
    Loose,
    Stem,
    /// The macros that it offers, and those that it asked for.
    Macro,
    Mark,
    /// Its path and text.
    Content,
    /// The keys under which other files find its definitions.
    Publication,
    /// The keys that it looked up, and for whose change it must be resolved again.
    Lookup,
    /// One key, if it has routes, mounts or requests.
    Http,
}

/// The kinds of file that are few, and are asked for together.
#[derive(Clone, Copy)]
pub(crate) enum Mark {
    Manifest,
    SkippedOrUnparsed,
    /// Those of them that may hold code.
    Unread,
    Garbled,
    /// The manifests that do not parse.
    Malformed,
}

impl Mark {
    pub fn key(self) -> Key {
        Key::from_bits(self as u32)
    }
}

pub(crate) fn symbol_key(symbol: SymbolRef) -> Key {
    Name::tag(symbol.file.0.into()).join(Name::tag(symbol.key.0.into())).key()
}

/// Spreads the ids evenly, and gives no two the same key.
pub(crate) fn file_key(file: FileId) -> Key {
    Key::from_bits(file.0.wrapping_mul(0x9E37_79B9))
}

impl By {
    pub fn table(self) -> Table {
        let layer = match self {
            By::Definition | By::Hint | By::Stem | By::Macro | By::Mark | By::Content | By::Publication => TEXT,
            By::Target | By::Dependency | By::Mention | By::Doubt | By::Loose | By::Lookup | By::Http => RESOLVED,
        };
        Table(layer, self as u8)
    }
}

pub(crate) fn http_key() -> Key {
    Key::from_bits(0)
}

pub(crate) fn list_record(entry: &mut Entry, record: &Record) {
    let marks = [
        (Mark::Manifest, record.manifest.is_some()),
        (Mark::Malformed, record.manifest_problem().is_some()),
        (Mark::SkippedOrUnparsed, matches!(record.content, Content::Skipped(_) | Content::Unparsed(_))),
        (Mark::Unread, record.is_opaque),
        (Mark::Garbled, record.is_garbled),
    ];
    let mut list = |by: By, keys| entry.list_under(by.table(), keys);
    list(By::Definition, record.outline.symbols.iter().map(|symbol| Name::of(symbol.name()).key()).collect());
    list(By::Hint, record.hints.names().collect());
    list(By::Stem, vec![Name::of(stem_of(&record.path)).key()]);
    list(By::Macro, crate::macros::keys(record));
    list(By::Mark, marks.iter().filter(|(_, applies)| *applies).map(|(mark, _)| mark.key()).collect());
    list(By::Content, vec![content_key(&record.path, record.hash)]);
}

pub(crate) fn list_links(entry: &mut Entry, links: &Links, dependencies: &[(FileId, u32)]) {
    let mut list = |by: By, keys| entry.list_under(by.table(), keys);
    list(By::Target, links.proven.iter().map(|link| symbol_key(link.target)).collect());
    list(By::Dependency, dependencies.iter().map(|&(target, _)| file_key(target)).collect());
    list(By::Mention, links.mentions.iter().map(|mentions| mentions.name).collect());
    list(By::Doubt, links.undecided.iter().map(|mention| mention.name.key()).collect());
    list(By::Loose, links.loose.handed.iter().chain(&links.loose.offered).map(|&id| file_key(id)).collect());
    list(By::Http, links.http.iter().map(|_| http_key()).collect());
}

impl Snapshot {
    /// In no useful order.
    pub(crate) fn holders(&self, by: By, key: Key) -> impl Iterator<Item = FileId> {
        self.segments.holders(by.table(), key)
    }

    /// In the order of their paths.
    pub(crate) fn files_by(&self, by: By, key: Key) -> impl Iterator<Item = &File> {
        let mut ids: smallvec::SmallVec<[FileId; 4]> = self.holders(by, key).collect();
        ids.sort_unstable_by_key(|&id| self.rank(id));
        ids.into_iter().filter_map(|id| self.file(id))
    }

    /// The files that looked up any of `keys`, in no useful order.
    pub(crate) fn askers_of(&self, keys: &FxHashSet<Key>) -> Vec<FileId> {
        let askers: FxHashSet<FileId> = keys.iter().flat_map(|&key| self.holders(By::Lookup, key)).collect();
        askers.into_iter().collect()
    }
}
