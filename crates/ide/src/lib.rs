//! The analyses: references, reach, tests, breaks and rename.
//!
//! Each reads a snapshot and gives plain structs. None knows JSON, a lock or a language by name, and none needs a
//! product of the whole workspace, so each costs only what it looks at.

pub mod across;
mod candidates;
pub mod changes;
mod dead_code;
mod hierarchy;
mod hinted;
mod impact;
mod locate;
mod named_paths;
mod paths;
mod project;
mod prototypes;
mod reach;
mod references;
pub mod rename;
mod requests;
pub mod secret_moves;
pub mod taint;
mod tests_reached;
mod text;

pub use impact::{Direction, Impact};
pub use locate::{Found, in_outline};
use naksh_index::{File, Indexer, Snapshot};
use naksh_model::{Outline, SymbolKey};
use naksh_sync::Cancel;
pub use paths::CallChain;
pub use reach::{Step, UNDECIDED};
pub use references::{References, Site, sorted};
pub use requests::REQUESTED;
pub use tests_reached::{Selection, Test, TestsReached};

#[derive(Clone, Copy)]
pub struct Analysis<'a> {
    /// For the text of files, and for git.
    pub indexer: &'a Indexer,
    pub index: &'a Snapshot,
    /// A long loop may stop once it is set. Its result is then thrown away.
    pub cancel: &'a Cancel,
}

impl<'a> Analysis<'a> {
    pub fn language(self, file: &File) -> Option<&'a naksh_syntax::Language> {
        file.record.language().map(|language| &*self.indexer.catalog.languages()[language])
    }

    pub fn system(self, file: &File) -> naksh_model::ModuleSystem {
        self.language(file).map(|language| language.dialect().modules).unwrap_or_default()
    }

    pub fn node_id(self, file: &File, key: SymbolKey) -> Option<naksh_index::NodeId> {
        self.index.graph().id(file.reference(key))
    }
}

/// The symbol that holds a line, or else the file.
fn key_around(outline: &Outline, line: u32) -> SymbolKey {
    outline.around(line).map_or(SymbolKey::FILE, |symbol| symbol.key)
}
