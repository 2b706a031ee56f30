//! The files that have each key, where that differs from an underlying table. There may be millions of keys, and most
//! are in one file, which then costs 8 bytes. A clone shares all but the shards that it changes.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{FileId, Key, SharedVec};

const SHARD_BITS: u32 = 10;

#[derive(Clone, Default)]
pub struct KeyedFiles {
    shards: SharedVec<Option<Arc<Shard>>>,
}

/// A key is in `several` only if it is marked so in `keys`, so most lookups read one table.
#[derive(Clone, Default)]
struct Shard {
    keys: FxHashMap<Key, FileId>,
    several: FxHashMap<Key, Vec<FileId>>,
}

/// Stands for any number of files but one.
const SEVERAL: FileId = FileId(u32::MAX);

fn shard_of(key: Key) -> usize {
    (key.bits() >> (32 - SHARD_BITS)) as usize
}

impl KeyedFiles {
    /// `None` if the underlying table has the answer.
    pub fn get(&self, key: Key) -> Option<&[FileId]> {
        let shard = self.shards.get(shard_of(key))?.as_ref()?;
        let file = shard.keys.get(&key)?;
        if *file == SEVERAL { shard.several.get(&key).map(Vec::as_slice) } else { Some(std::slice::from_ref(file)) }
    }

    /// `underlying` has the files of the key before any change.
    pub fn add(&mut self, key: Key, file: FileId, underlying: &[FileId]) {
        let shard = self.shard_mut(key);
        match shard.keys.entry(key) {
            Entry::Vacant(unknown) if underlying.is_empty() => {
                unknown.insert(file);
            }
            _ => shard.list(key, underlying).push(file),
        }
    }

    pub fn remove(&mut self, key: Key, file: FileId, underlying: &[FileId]) {
        let shard = self.shard_mut(key);
        if shard.keys.get(&key) == Some(&file) {
            shard.keys.remove(&key);
        } else {
            shard.list(key, underlying).retain(|other| *other != file);
        }
    }

    fn shard_mut(&mut self, key: Key) -> &mut Shard {
        Arc::make_mut(self.shards.slot(shard_of(key)).get_or_insert_default())
    }
}

impl Shard {
    fn list(&mut self, key: Key, underlying: &[FileId]) -> &mut Vec<FileId> {
        let only = self.keys.insert(key, SEVERAL);
        self.several.entry(key).or_insert_with(|| only.map_or_else(|| underlying.to_vec(), |only| vec![only]))
    }
}
