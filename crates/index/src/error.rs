use naksh_journal::Error as JournalError;
use naksh_search::SearchError;
use naksh_store::StoreError;
use naksh_sync::Cancelled;
use serde::Serialize;

pub type Result<T> = std::result::Result<T, Error>;

const CURE_FOR_DAMAGE: &str = "Build it anew with `nakshastramcp analyze --force`. If that recurs, check the disk.";
const CURE_FOR_UNKNOWN: &str = "Check the free disk space, and the data folder with `nakshastramcp doctor`. \
                                If both are well, run `nakshastramcp analyze --force`.";

/// A failure, with what the user can do about it.
#[derive(Debug, Serialize, thiserror::Error)]
#[error("{error} {cure}")]
pub struct Error {
    pub error: String,
    pub cure: String,
    #[serde(skip)]
    pub(crate) damage: Option<Damage>,
}

/// What must be built anew.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Damage {
    Store,
    Search,
}

impl Error {
    pub fn new(error: impl Into<String>, cure: impl Into<String>) -> Error {
        Error { error: error.into(), cure: cure.into(), damage: None }
    }

    fn damaged(damage: Damage, cause: impl std::fmt::Display) -> Error {
        Error { damage: Some(damage), ..Error::new(format!("The index is damaged: {cause}."), CURE_FOR_DAMAGE) }
    }

    fn unusable(cause: impl std::fmt::Display, cure: &str) -> Error {
        Error::new(format!("The index could not be read or updated: {cause}."), cure)
    }
}

impl From<Cancelled> for Error {
    fn from(_: Cancelled) -> Error {
        Error::new("The call was cancelled, and no file was changed.", "Ask again when you like.")
    }
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Error {
        match error {
            StoreError::Cancelled(cancelled) => cancelled.into(),
            StoreError::Damaged(cause) => Error::damaged(Damage::Store, cause),
            StoreError::Full(cause) => Error::unusable(cause, "Free some disk space."),
            StoreError::Forbidden(cause) => {
                Error::unusable(cause, "Check the data folder's permissions with `nakshastramcp doctor`.")
            }
            StoreError::Unknown(cause) => Error::unusable(cause, CURE_FOR_UNKNOWN),
        }
    }
}

impl From<SearchError> for Error {
    fn from(error: SearchError) -> Error {
        if error.is_damage { Error::damaged(Damage::Search, error) } else { Error::unusable(error, CURE_FOR_UNKNOWN) }
    }
}

impl From<JournalError> for Error {
    fn from(error: JournalError) -> Error {
        let cure = match error {
            JournalError::Cancelled(cancelled) => return cancelled.into(),
            JournalError::Stuck(cause) => {
                return Error::new(
                    format!("An unfinished rename could not be undone: {cause}."),
                    "The code may use both names. Mend that cause, and the next call will say how each file stands.",
                );
            }
            JournalError::NothingToDo | JournalError::Changed(_) => "Ask for the rename again.",
            JournalError::ReadOnly(_) => "Make it writable and try again.",
            JournalError::Outside(_) => "Replace the link with a copy, or leave it out with .mcpignore.",
            JournalError::Shared(_) => "Replace the file with a copy of itself, or remove the other link.",
            JournalError::Taken(_) => "Move that file away, or choose another name.",
            JournalError::Io { .. } => "Check its permissions and the free disk space.",
        };
        Error::new(format!("{error}, so no file was changed."), cure)
    }
}
