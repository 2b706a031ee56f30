//! A workspace's index: what is kept for each file, in memory and on disk, and how it is brought up to date.

mod chunks;
mod record;
mod searchable;
mod snapshot;
mod update;

pub use record::{Content, Record};
pub use searchable::Searchable;
pub use snapshot::{File, Snapshot};
pub use update::Updater;
