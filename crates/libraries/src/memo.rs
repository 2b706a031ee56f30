//! Answers that are worked out once, by whichever thread asks first.

use std::sync::{Arc, OnceLock};

use parking_lot::RwLock;
use rustc_hash::FxHashMap;

pub struct Memo<T>(RwLock<FxHashMap<String, Arc<OnceLock<T>>>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Memo(RwLock::default())
    }
}

impl<T: Clone> Memo<T> {
    /// `work` must not ask for the same key.
    pub fn get(&self, key: &str, work: impl FnOnce() -> T) -> T {
        let known = self.0.read().get(key).cloned();
        let cell = known.unwrap_or_else(|| self.0.write().entry(key.to_owned()).or_default().clone());
        cell.get_or_init(work).clone()
    }
}
