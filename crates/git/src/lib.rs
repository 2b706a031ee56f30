//! Reads a git repository: what it tracks, where the work tree differs from a commit, and what was there before.
//!
//! Invariant: it runs no program, takes no lock, writes nothing and fetches nothing. Between calls it holds no file
//! open, so it is never in git's way. Paths are relative to the folder that it was given, which may be any folder of
//! a work tree, and lead into submodules. Names that are not UTF-8 are left out.

mod changes;
mod checkout;
mod error;
mod history;
mod index;
mod location;
mod repository;
mod staged;
mod stored;
mod work_tree;

pub use checkout::{Conflict, Differences, State};
pub use error::{Error, Result};
pub use history::{Commit, History, Operation};
pub use location::git_folder_of;
pub use repository::{Repository, Tracked};
pub use stored::{Blob, Reader, Stored};
pub use work_tree::Files;
