//! A workspace's index: what is kept for each file, in memory and on disk, and how it is brought up to date.

mod chunks;
mod linker;
mod record;
mod sandbox;
mod searchable;
mod snapshot;
mod symbol_graph;
mod threads;
mod transaction;
mod update;

pub use record::{Content, Record};
pub use sandbox::{Drafts, Sandbox};
pub use searchable::Searchable;
pub use snapshot::{File, Snapshot};
pub use symbol_graph::{Arrow, Node, NodeId, SymbolGraph, is_override};
pub use update::Updater;
