//! The indexes that lead from a name or a symbol back to files.
//!
//! Invariant: a file's keys follow from that file alone, so an update patches an index with the keys that the changed
//! files gained and lost. Each index is built when it is first asked, so a command pays only for those that it uses.
//! Keys may collide, so a file that is found is a candidate to check.

use std::sync::OnceLock;

use naksh_model::{FileId, Key, Name, Postings, SymbolRef};

use crate::{Content, File, Snapshot};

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
}

const ALL: [By; 10] = [
    By::Definition,
    By::Target,
    By::Dependency,
    By::Mention,
    By::Doubt,
    By::Hint,
    By::Loose,
    By::Stem,
    By::Macro,
    By::Mark,
];

/// The kinds of file that are few, and are asked for together.
#[derive(Clone, Copy)]
pub(crate) enum Mark {
    Manifest,
    SkippedOrUnparsed,
    /// Those of them that may hold code.
    Unread,
    Garbled,
    /// Those with routes, mounts or requests.
    Http,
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
    fn keys(self, file: &File) -> Vec<Key> {
        match self {
            By::Definition => file.symbols().iter().map(|symbol| Name::of(symbol.name()).key()).collect(),
            By::Target => file.links.proven.iter().map(|link| symbol_key(link.target)).collect(),
            By::Dependency => file.dependencies.iter().map(|&(target, _)| file_key(target)).collect(),
            By::Mention => file.links.mentions.iter().map(|mentions| mentions.name).collect(),
            By::Doubt => file.links.undecided.iter().map(|mention| mention.name.key()).collect(),
            By::Hint => file.record.hints.names().collect(),
            By::Loose => {
                file.links.loose.handed.iter().chain(&file.links.loose.offered).map(|&id| file_key(id)).collect()
            }
            By::Stem => vec![Name::of(file.stem()).key()],
            By::Macro => crate::macros::keys(&file.record),
            By::Mark => {
                let mut keys = Vec::new();
                if file.record.manifest.is_some() {
                    keys.push(Mark::Manifest.key());
                }
                if matches!(file.record.content, Content::Skipped(_) | Content::Unparsed(_)) {
                    keys.push(Mark::SkippedOrUnparsed.key());
                }
                if file.record.is_opaque {
                    keys.push(Mark::Unread.key());
                }
                if file.links.http.is_some() {
                    keys.push(Mark::Http.key());
                }
                if file.record.is_garbled {
                    keys.push(Mark::Garbled.key());
                }
                keys
            }
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Reverse([OnceLock<Postings>; ALL.len()]);

impl Reverse {
    /// Brings the indexes that `old` has built in line with `new`, which differs from it in `touched`.
    pub fn patched(old: &Snapshot, new: &Snapshot, touched: &[FileId]) -> Reverse {
        let mut reverse = old.reverse.clone();
        for by in ALL {
            let Some(postings) = reverse.0[by as usize].get_mut() else { continue };
            let keys = |snapshot: &Snapshot, id| snapshot.file(id).map(|file| by.keys(file)).unwrap_or_default();
            postings.replace(touched.iter().map(|&id| (id, keys(old, id), keys(new, id))));
        }
        reverse
    }
}

impl Snapshot {
    /// In the order of their ids.
    pub(crate) fn holders(&self, by: By, key: Key) -> &[FileId] {
        self.postings(by).get(key)
    }

    /// In the order of their paths.
    pub(crate) fn files_by(&self, by: By, key: Key) -> impl Iterator<Item = &File> {
        let mut ids: smallvec::SmallVec<[FileId; 4]> = self.holders(by, key).into();
        ids.sort_unstable_by_key(|&id| self.rank(id));
        ids.into_iter().filter_map(|id| self.file(id))
    }

    /// Builds one index after another, for as long as `goes_on` says so.
    pub fn build_reverse_indexes(&self, goes_on: impl Fn() -> bool) {
        for by in ALL.into_iter().take_while(|_| goes_on()) {
            self.postings(by);
        }
    }

    fn postings(&self, by: By) -> &Postings {
        self.reverse.0[by as usize].get_or_init(|| {
            let mut postings = Postings::default();
            postings.replace(self.files().map(|file| (file.id, Vec::new(), by.keys(file))));
            postings
        })
    }
}
