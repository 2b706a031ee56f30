//! Tells damage, which is cured by erasing the index, from all that erasing would not cure.

use std::any::Any;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use naksh_sync::{Cancelled, LockError};

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{0}")]
    Damaged(String),
    #[error("{0}")]
    Full(String),
    #[error("{0}")]
    Forbidden(String),
    #[error("{0}")]
    Unknown(String),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

pub type Result<T> = std::result::Result<T, StoreError>;

pub(crate) fn damaged(cause: &str) -> StoreError {
    StoreError::Damaged(cause.to_owned())
}

/// Any field of a snapshot may be read from the disk, and no caller could mend a failure where it happens.
pub fn or_unwind<T>(read: Result<T>) -> T {
    read.unwrap_or_else(|error| resume_unwind(Box::new(error)))
}

/// Runs work that reads open segments. Other panics go on.
pub fn catch_failed_read<T>(work: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| match panic.downcast::<StoreError>() {
        Ok(error) => *error,
        Err(other) => resume_unwind(other),
    })
}

/// `None` if `work` panicked. A failed read goes on, so that it is not taken for a fault of one file.
pub fn catch_other_panics<T>(work: impl FnOnce() -> T) -> Option<T> {
    let pass_on = |panic: Box<dyn Any + Send>| {
        if panic.is::<StoreError>() {
            resume_unwind(panic);
        }
    };
    catch_unwind(AssertUnwindSafe(work)).map_err(pass_on).ok()
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> StoreError {
        let cause = error.to_string();
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => StoreError::Full(cause),
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => StoreError::Forbidden(cause),
            io::ErrorKind::UnexpectedEof => damaged("a segment has been cut short"),
            _ => StoreError::Unknown(cause),
        }
    }
}

impl From<LockError> for StoreError {
    fn from(error: LockError) -> StoreError {
        match error {
            LockError::Cancelled(cancelled) => cancelled.into(),
            LockError::Io(error) => error.into(),
        }
    }
}
