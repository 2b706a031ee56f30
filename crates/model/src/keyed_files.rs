//! The files that have each key. There may be millions of keys, and most are in one file, which then costs 8 bytes.

use rustc_hash::FxHashMap;

use crate::{FileId, Key};

#[derive(Default)]
pub struct KeyedFiles {
    single: FxHashMap<Key, FileId>,
    several: FxHashMap<Key, Vec<FileId>>,
}

impl KeyedFiles {
    pub fn get(&self, key: Key) -> &[FileId] {
        let single = self.single.get(&key).map(std::slice::from_ref);
        single.or_else(|| self.several.get(&key).map(Vec::as_slice)).unwrap_or_default()
    }

    /// A file that was the last to be added under the key is not added again.
    pub fn add(&mut self, key: Key, file: FileId) {
        if let Some(files) = self.several.get_mut(&key) {
            files.extend((files.last() != Some(&file)).then_some(file));
        } else if let Some(earlier) = self.single.insert(key, file).filter(|earlier| *earlier != file) {
            self.single.remove(&key);
            self.several.insert(key, vec![earlier, file]);
        }
    }

    pub fn remove(&mut self, key: Key, file: FileId) {
        if self.single.get(&key) == Some(&file) {
            self.single.remove(&key);
        } else if let Some(files) = self.several.get_mut(&key) {
            files.retain(|other| *other != file);
            if files.is_empty() {
                self.several.remove(&key);
            }
        }
    }
}
