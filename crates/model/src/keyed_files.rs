//! The files that have each key, where that differs from an underlying table. There may be millions of keys, and most
//! are in one file, which then costs 8 bytes. A clone shares all but the shards that it changes.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{FileId, Key, SharedVec};

const SHARD_BITS: u32 = 10;

#[derive(Clone, Default)]
pub struct KeyedFiles {
    shards: SharedVec<Option<Arc<Shard>>>,
}

#[derive(Clone, Default)]
struct Shard {
    single: FxHashMap<Key, FileId>,
    several: FxHashMap<Key, Vec<FileId>>,
}

fn shard_of(key: Key) -> usize {
    (key.bits() >> (32 - SHARD_BITS)) as usize
}

impl KeyedFiles {
    /// `None` if the underlying table has the answer.
    pub fn get(&self, key: Key) -> Option<&[FileId]> {
        let shard = self.shards.get(shard_of(key))?.as_ref()?;
        shard.single.get(&key).map(std::slice::from_ref).or_else(|| shard.several.get(&key).map(Vec::as_slice))
    }

    /// `underlying` has the files of the key before any change.
    pub fn add(&mut self, key: Key, file: FileId, underlying: &[FileId]) {
        let shard = self.shard_mut(key);
        if let Some(files) = shard.several.get_mut(&key) {
            files.push(file);
        } else if let Some(earlier) = shard.single.remove(&key) {
            shard.several.insert(key, vec![earlier, file]);
        } else if underlying.is_empty() {
            shard.single.insert(key, file);
        } else {
            shard.several.insert(key, [underlying, &[file]].concat());
        }
    }

    pub fn remove(&mut self, key: Key, file: FileId, underlying: &[FileId]) {
        let shard = self.shard_mut(key);
        if shard.single.get(&key) == Some(&file) {
            shard.single.remove(&key);
        } else if !shard.single.contains_key(&key) {
            shard.several.entry(key).or_insert_with(|| underlying.to_vec()).retain(|other| *other != file);
        }
    }

    fn shard_mut(&mut self, key: Key) -> &mut Shard {
        Arc::make_mut(self.shards.slot(shard_of(key)).get_or_insert_default())
    }
}
