//! The files of other workspaces, which a "what if" can put beside a workspace's own under paths of their own.

use std::collections::BTreeMap;
use std::sync::Arc;

use naksh_model::FileId;

use crate::{Draft, Drafts, Record, Sandbox, Snapshot};

#[derive(Clone, Default)]
pub struct Guests {
    /// By their paths.
    pub files: BTreeMap<Arc<str>, Arc<Draft>>,
    /// The texts of their manifests, by path.
    pub manifests: BTreeMap<String, String>,
}

impl Sandbox<'_> {
    /// A file as it is in the state that `drafts` describe, to be a guest at `path`. Nothing is parsed again.
    pub fn lend(&self, index: &Snapshot, drafts: &Drafts, id: FileId, path: &str, text: String) -> Option<Arc<Draft>> {
        let record = Record { path: path.into(), manifest: None, ..drafts.record(index, id)?.clone() };
        let facts = match drafts.get(id) {
            Some(draft) => draft.facts.clone(),
            None => record.language().and_then(|_| self.ask(|world, library| world.shared_facts(id, library))),
        };
        let dialect = record.language().map(|language| self.catalog().languages()[language].dialect());
        let published = naksh_resolve::publish(path, facts.as_deref().zip(dialect), naksh_syntax::frameworks());
        Some(Arc::new(Draft { record, text, facts, published: Arc::new(published) }))
    }
}
