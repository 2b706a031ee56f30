//! A value that stays on the disk until it is first used.

use std::ops::Deref;
use std::sync::OnceLock;

use naksh_store::{Blob, Part, Row};
use serde::de::DeserializeOwned;

/// A read that fails unwinds, and [`Indexer::repairing_if_damaged`](crate::Indexer::repairing_if_damaged) deals with it.
#[derive(Clone, Default)]
pub struct Stored<T> {
    value: OnceLock<Box<T>>,
    /// Without one, the value is the default.
    blob: Option<Blob>,
}

impl<T> Stored<T> {
    pub(crate) fn in_row(row: Option<Row>, part: Part) -> Stored<T> {
        Stored { value: OnceLock::new(), blob: row.and_then(|row| row.blob(part)) }
    }
}

impl<T> From<T> for Stored<T> {
    fn from(value: T) -> Stored<T> {
        Stored { value: Box::new(value).into(), blob: None }
    }
}

impl<T: DeserializeOwned + Default> Deref for Stored<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.value.get_or_init(|| Box::new(self.blob.as_ref().map(Blob::keep).unwrap_or_default()))
    }
}
