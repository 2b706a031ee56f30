//! Names as hashes, so that files compare them without sharing a string table.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// Whether a name may hold the character, in any language.
pub fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The identity of a name, or of a path of names, in any file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Name(u64);

impl Name {
    pub const fn tag(number: u64) -> Name {
        Name(number)
    }

    pub fn of(text: &str) -> Name {
        Name(xxh3_64(text.as_bytes()))
    }

    pub fn join(self, child: Name) -> Name {
        Name(xxh3_64_with_seed(&child.0.to_le_bytes(), self.0))
    }

    pub fn short(self) -> u32 {
        self.0 as u32
    }

    pub fn key(self) -> Key {
        Key(self.short())
    }
}

/// A short hash of something that can be looked up. Keys may collide, so a hit is a candidate to check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "[u8; 4]", into = "[u8; 4]")]
pub struct Key(u32);

impl Key {
    pub fn from_bits(bits: u32) -> Key {
        Key(bits)
    }

    pub fn bits(self) -> u32 {
        self.0
    }
}

impl From<[u8; 4]> for Key {
    fn from(bytes: [u8; 4]) -> Key {
        Key(u32::from_le_bytes(bytes))
    }
}

impl From<Key> for [u8; 4] {
    fn from(key: Key) -> [u8; 4] {
        key.0.to_le_bytes()
    }
}

/// A name's place in one file's [`Names`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NameId(u32);

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Names {
    text: String,
    ends: Vec<u32>,
    #[serde(skip)]
    hashes: Vec<Name>,
}

impl Names {
    pub fn push(&mut self, text: &str) -> NameId {
        self.text.push_str(text);
        self.ends.push(self.text.len() as u32);
        self.hashes.push(Name::of(text));
        NameId(self.ends.len() as u32 - 1)
    }

    pub fn text(&self, id: NameId) -> &str {
        let index = id.0 as usize;
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..self.ends[index] as usize]
    }

    pub fn name(&self, id: NameId) -> Name {
        self.hashes[id.0 as usize]
    }

    /// It reads them all.
    pub fn find(&self, name: Name) -> Option<NameId> {
        self.hashes.iter().position(|&own| own == name).map(|index| NameId(index as u32))
    }

    pub fn hashes(&self) -> impl Iterator<Item = Name> {
        self.hashes.iter().copied()
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        (0..self.ends.len()).map(|index| self.text(NameId(index as u32)))
    }

    pub(crate) fn restore_hashes(&mut self) {
        if self.hashes.is_empty() {
            self.hashes = (0..self.ends.len()).map(|index| Name::of(self.text(NameId(index as u32)))).collect();
        }
    }
}
