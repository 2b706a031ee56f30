use naksh_store::StoreError;
use serde::Serialize;

pub type Result<T> = std::result::Result<T, Error>;

/// A failure, with what the user can do about it.
#[derive(Debug, Serialize, thiserror::Error)]
#[error("{error} {cure}")]
pub struct Error {
    pub error: String,
    pub cure: String,
    #[serde(skip)]
    pub(crate) is_damage: bool,
}

impl Error {
    pub fn new(error: impl Into<String>, cure: impl Into<String>) -> Error {
        Error { error: error.into(), cure: cure.into(), is_damage: false }
    }

    fn unwritable(cause: impl std::fmt::Display) -> Error {
        let cure = "Free some disk space, or check the data folder's permissions with `nakshastramcp doctor`.";
        Error::new(format!("The index could not be updated: {cause}."), cure)
    }
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Error {
        Error { is_damage: matches!(error, StoreError::Damaged(_)), ..Error::unwritable(error) }
    }
}

impl From<naksh_search::SearchError> for Error {
    fn from(error: naksh_search::SearchError) -> Error {
        Error::unwritable(error)
    }
}
