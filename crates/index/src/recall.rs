//! What the last comparison read and traced, so that the next pays only for what was edited since.
//!
//! Invariant: a trace is used again only if its file is the same, and no key that it looked up has changed. That is
//! the rule by which an update leaves a file's links alone.

use std::sync::Arc;

use naksh_model::{Facts, FileId};
use naksh_resolve::{Published, Trace, World};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Record;
use crate::reading::Reading;

/// More than this are not worth their memory.
const MOST_TRACES: usize = 2000;

pub type Traces = FxHashMap<FileId, Arc<Trace>>;

/// A state that is supposed again and again.
#[derive(Clone, Copy)]
pub enum Side {
    Before,
    After,
    /// The same two, with the files of other workspaces beside its own.
    BeforeAmongGuests,
    AfterAmongGuests,
}

/// A file with a text that the index does not have.
pub struct Draft {
    pub record: Record,
    /// With its secrets masked.
    pub text: String,
    pub facts: Option<Arc<Facts>>,
    pub published: Arc<Published>,
}

#[derive(Default)]
pub struct Recall {
    world: Option<World>,
    drafts: FxHashMap<Arc<str>, Arc<Draft>>,
    traces: Traces,
}

impl From<Reading> for Draft {
    fn from(Reading { record, text, facts, published }: Reading) -> Draft {
        Draft { record, text, facts: facts.map(Arc::new), published: Arc::new(published) }
    }
}

impl Recall {
    pub fn new<'d>(world: World, drafts: impl Iterator<Item = &'d Arc<Draft>>, traces: Traces) -> Recall {
        if traces.len() > MOST_TRACES {
            return Recall::default();
        }
        let drafts = drafts.map(|draft| (draft.record.path.clone(), draft.clone())).collect();
        Recall { world: Some(world), drafts, traces }
    }

    pub fn is_in_use(&self) -> bool {
        self.world.is_some()
    }

    /// Takes in the traces that an update made of `world`.
    pub fn move_on(&mut self, world: &World, fresh: Traces) {
        let mut traces = std::mem::take(self).traces_true_of(world);
        traces.extend(fresh);
        *self = Recall::new(world.clone(), [].into_iter(), traces);
    }

    pub fn draft(&self, path: &str, text: &str) -> Option<Arc<Draft>> {
        self.drafts.get(path).filter(|draft| draft.record.hash == Record::hash_of(text)).cloned()
    }

    pub fn traces_true_of(mut self, world: &World) -> Traces {
        let Some(earlier) = &self.world else { return Traces::default() };
        let mut changed = FxHashSet::default();
        let Some(files) = world.differences(earlier, &mut changed) else { return Traces::default() };
        for file in files {
            self.traces.remove(&file);
        }
        if !changed.is_empty() {
            self.traces.retain(|_, trace| !trace.lookups.iter().any(|key| changed.contains(key)));
        }
        self.traces
    }
}
