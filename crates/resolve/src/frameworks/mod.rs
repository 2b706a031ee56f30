//! Applies the rules of `grammars/frameworks/`. It names no framework and no language.
//!
//! Invariant: a rule matches what an expression stands for (`names.rs`) and the text that it has (`texts.rs`), never how
//! it is spelled. Both read of another file only what the digests of recorded keys cover.

pub(crate) mod bound;
mod denoted;
mod http;
mod names;
mod plurals;
mod texts;

use naksh_model::{ExprId, FileId, Framework};
use rustc_hash::FxHashMap;

use crate::resolver::Resolver;
use crate::resolver::types::DefRef;
pub use denoted::{DeclaredType, Denoted, denoted};
pub(crate) use names::Names;

#[derive(Default)]
pub(crate) struct Memo {
    names: FxHashMap<(FileId, ExprId), Names>,
    bases: FxHashMap<DefRef, Names>,
}

impl Resolver<'_> {
    /// Those whose rules hold in the language of `file`.
    pub fn frameworks(&self, file: FileId) -> impl Iterator<Item = &'static Framework> + Clone + use<> {
        let family = self.dialect(file).modules;
        self.world.frameworks().iter().filter(move |framework| framework.family == family)
    }

    /// Whether a definition is the workspace's, and not a library's.
    pub fn is_own(&self, def: DefRef) -> bool {
        !self.world.is_prelude(def.file)
    }
}
