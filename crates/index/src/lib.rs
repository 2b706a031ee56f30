//! A workspace's index: what is kept for each file, in memory and on disk, and how it is brought up to date.
//!
//! Knows no question. Readers take a [`Snapshot`]; a "what if" runs in a [`Sandbox`] on top of one.

mod chunks;
mod commits;
mod compaction;
mod error;
mod file;
mod guests;
mod indexer;
mod installation;
mod layout;
mod linker;
mod macros;
mod neighbours;
mod progress;
mod reading;
mod recall;
mod record;
mod refresh;
mod repair;
mod resolving;
mod reverse;
mod roles;
mod routes;
mod sandbox;
mod searchable;
mod snapshot;
mod stored;
mod stored_facts;
mod symbol_graph;
mod tally;
mod threads;
mod totals;
mod touched;
mod transaction;
mod uncommitted;
mod update;

pub use error::{Error, Result};
pub use file::File;
pub use guests::Guests;
pub use indexer::{FORMAT, Indexer};
pub use installation::Installation;
pub use naksh_store::catch_other_panics;
pub use progress::Progress;
pub use recall::{Draft, Side, Traces};
pub use record::{Content, Record};
pub use refresh::Refreshed;
pub use roles::Role;
pub use routes::{Answering, Exchange, HttpFile, MAX_ANSWERS, Route, RouteTable, Traffic};
pub use sandbox::{Drafts, Sandbox};
pub use searchable::Searchable;
pub use snapshot::Snapshot;
pub use stored::Stored;
pub use symbol_graph::{Anchor, Arrow, Node, NodeId, is_base, is_override};
pub use uncommitted::{Blobs, last_commit};
use update::Updater;
