//! Resolves the workspace as it would be if some files had other text, without touching the files or the index.
//!
//! It works on a snapshot and a clone of that snapshot's linker, and so holds no lock.

use std::sync::Arc;
use std::time::Duration;

use naksh_model::{FileId, Outline, Symbol, SymbolRef};
use naksh_resolve::{Trace, World};
use naksh_store::catch_other_panics;
use naksh_sync::Cancel;
use naksh_vfs::source;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::linker::{Linker, ManifestEdits};
use crate::macros::{self, ChangedMacros};
use crate::reading::Reading;
use crate::recall::{Draft, Recall, Side, Traces};
use crate::stored_facts::StoredFacts;
use crate::update::LARGE_UPDATE;
use crate::{Error, Guests, Indexer, Record, Result, Snapshot};

pub struct Sandbox<'a> {
    indexer: &'a Indexer,
    index: &'a Snapshot,
    linker: &'a Linker,
    library: StoredFacts<'a>,
    /// Ids for the files that the index lacks.
    added: FxHashMap<String, FileId>,
    traced: usize,
    /// Kept only if the whole run goes well.
    to_recall: Vec<(Side, Recall)>,
    cancel: &'a Cancel,
}

/// One state of the workspace.
pub struct Supposed<'a> {
    index: &'a Snapshot,
    world: &'a World,
    library: &'a StoredFacts<'a>,
    cancel: &'a Cancel,
    recalled: Traces,
    given: Traces,
    /// The files that may resolve otherwise than in the index.
    pub affected: Vec<FileId>,
    pub drafts: Drafts,
}

/// The files that differ from the index. `None` for one that is absent.
#[derive(Default)]
pub struct Drafts(FxHashMap<FileId, Option<Arc<Draft>>>);

fn busy() -> Error {
    Error::new("The index is being updated.", "Ask again when server_status says that it is ready.")
}

impl Indexer {
    /// What `work` gives counts only if it was not cancelled.
    pub fn in_sandbox<T>(&self, cancel: &Cancel, work: impl FnOnce(&Snapshot, &mut Sandbox) -> Result<T>) -> Result<T> {
        let index = &*self.finished_snapshot(cancel)?;
        let linker = &*self.linker.of(index.version).unwrap_or_else(|| self.linker.share(Linker::load(self, index)));
        let (library, added) = (StoredFacts { index, catalog: &self.catalog }, FxHashMap::default());
        let mut sandbox =
            Sandbox { indexer: self, index, linker, library, added, traced: 0, to_recall: Vec::new(), cancel };
        let outcome = work(index, &mut sandbox);
        if sandbox.traced > LARGE_UPDATE {
            self.linker.forget_facts();
        }
        cancel.check()?;
        for (side, recall) in sandbox.to_recall {
            self.recalled.lock()[side as usize] = recall;
        }
        outcome
    }

    fn finished_snapshot(&self, cancel: &Cancel) -> Result<Arc<Snapshot>> {
        let finished =
            || Some(self.snapshot.read()).filter(|it| it.version.generation > 0 && !it.version.is_unfinished);
        loop {
            if let Some(index) = finished() {
                return Ok(index);
            }
            drop(self.updater.try_lock_for(Duration::from_secs(5)).ok_or_else(busy)?);
            if finished().is_none() {
                self.refresh_once(None, cancel)?;
            }
        }
    }
}

impl<'a> Sandbox<'a> {
    pub fn manifests(&self) -> &'a naksh_resolve::Manifests {
        self.linker.world.manifests()
    }

    pub(crate) fn catalog(&self) -> &naksh_syntax::Catalog {
        &self.indexer.catalog
    }

    pub fn id_of(&mut self, path: &str) -> FileId {
        let next = FileId((self.index.capacity() + self.added.len()) as u32);
        self.index.id_at(path).unwrap_or_else(|| *self.added.entry(path.to_owned()).or_insert(next))
    }

    /// `texts` gives some paths another text, or none. For a `side`, what is read and traced is kept for the next time.
    pub fn suppose<T>(
        &mut self,
        side: Option<Side>,
        texts: Vec<(String, Option<String>)>,
        work: impl FnOnce(&mut Supposed) -> T,
    ) -> (T, Drafts) {
        self.suppose_among(&Guests::default(), side, texts, work)
    }

    /// The same with the files of other workspaces beside its own. They are among the drafts, and never `affected`.
    pub fn suppose_among<T>(
        &mut self,
        guests: &Guests,
        side: Option<Side>,
        mut texts: Vec<(String, Option<String>)>,
        work: impl FnOnce(&mut Supposed) -> T,
    ) -> (T, Drafts) {
        let indexer = self.indexer;
        let recall = side.map(|side| std::mem::take(&mut indexer.recalled.lock()[side as usize])).unwrap_or_default();
        let offered = |(path, text): &(String, Option<String>)| {
            (path.clone(), macros::offered(&indexer.catalog, path, text.as_deref().unwrap_or_default()))
        };
        let macros = ChangedMacros::new(self.index, texts.iter().map(offered).collect());
        let outdated = macros.outdated().into_iter();
        texts.extend(outdated.map(|file| (file.path().to_owned(), Some(indexer.unmasked_text(file)))));
        let read = |(path, text): (String, Option<String>)| {
            let draft = text.filter(|_| !source::is_private(&path)).map(|text| match recall.draft(&path, &text) {
                Some(draft) if draft.record.agrees_with(&macros) => draft,
                _ => Arc::new(Reading::of(&indexer.catalog, &macros, &indexer.root, &path, Ok(text)).into()),
            });
            (path, draft)
        };
        let mut changed = FxHashSet::default();
        let mut drafts = Drafts::default();
        let mut world = self.linker.world.clone();
        let mut manifests = ManifestEdits::default();
        manifests.add(&guests.manifests);
        let lent = guests.files.iter().map(|(path, draft)| (path.to_string(), Some(draft.clone())));
        for (path, draft) in texts.into_par_iter().map(read).collect::<Vec<_>>().into_iter().chain(lent) {
            let id = self.id_of(&path);
            match draft.as_deref() {
                Some(Draft { record, facts, published, .. }) => world.put(
                    id,
                    record.path.clone(),
                    record.language(),
                    published.clone(),
                    facts.clone(),
                    &mut changed,
                ),
                None => world.remove(id, &mut changed),
            }
            manifests.note(self.index, &path, draft.as_ref().map(|draft| &draft.record));
            drafts.0.insert(id, draft);
        }
        if !manifests.is_empty() {
            world.set_manifests(manifests.read(self.index), &mut changed);
        }
        let mut affected = self.index.askers_of(&changed);
        affected.extend(drafts.0.keys());
        let is_own_code = |record: &Record| record.language().is_some() && !guests.files.contains_key(&record.path);
        affected.retain(|&id| drafts.record(self.index, id).is_some_and(is_own_code));
        affected.sort_unstable();
        affected.dedup();
        self.traced += affected.len();
        let mut supposed = Supposed {
            index: self.index,
            world: &world,
            library: &self.library,
            cancel: self.cancel,
            recalled: recall.traces_true_of(&world),
            given: Traces::default(),
            affected,
            drafts,
        };
        let outcome = work(&mut supposed);
        let Supposed { drafts, given, .. } = supposed;
        if let Some(side) = side {
            self.to_recall.push((side, Recall::new(world, drafts.0.values().flatten(), given)));
        }
        (outcome, drafts)
    }

    /// Asks the resolver about the files as they are.
    pub fn ask<T>(&self, question: impl FnOnce(&World, &dyn naksh_resolve::Library) -> T) -> T {
        question(&self.linker.world, &self.library)
    }

    /// Says that a question has read the facts of so many files, which are then not kept if they are many.
    pub fn note_read(&mut self, files: usize) {
        self.traced += files;
    }

    /// The files as they are.
    pub fn trace(&mut self, files: &[FileId]) -> Traces {
        self.traced += files.len();
        self.suppose(None, Vec::new(), |now| now.trace(files)).0
    }
}

impl Supposed<'_> {
    /// Those of `files` that hold code in this state.
    pub fn trace(&mut self, files: &[FileId]) -> Traces {
        let is_code =
            |id: &FileId| self.drafts.record(self.index, *id).is_some_and(|record| record.language().is_some());
        let (known, unknown): (Vec<FileId>, Vec<FileId>) =
            files.iter().copied().filter(is_code).partition(|id| self.recalled.contains_key(id));
        let mut traces: Traces = unknown.into_par_iter().map(|id| (id, Arc::new(self.trace_anew(id)))).collect();
        traces.extend(known.into_iter().map(|id| (id, self.recalled[&id].clone())));
        self.given.extend(traces.iter().map(|(&id, trace)| (id, trace.clone())));
        traces
    }

    /// Asks the resolver about the files in this state.
    pub fn ask<T>(&self, question: impl FnOnce(&World, &dyn naksh_resolve::Library) -> T) -> T {
        question(self.world, self.library)
    }

    fn trace_anew(&self, id: FileId) -> Trace {
        if self.cancel.is_cancelled() {
            return Trace::default();
        }
        catch_other_panics(|| naksh_resolve::trace(self.world, self.library, id)).unwrap_or_else(|| {
            let facts = self.world.facts(id, self.library);
            tracing::error!(path = self.world.path(id), "the resolver failed on a file, whose uses are undecided");
            Trace::failed(facts)
        })
    }
}

impl Drafts {
    pub(crate) fn get(&self, id: FileId) -> Option<&Draft> {
        self.0.get(&id)?.as_deref()
    }

    pub fn record<'s>(&'s self, index: &'s Snapshot, id: FileId) -> Option<&'s Record> {
        match self.0.get(&id) {
            Some(draft) => draft.as_ref().map(|draft| &draft.record),
            None => index.file(id).map(|file| &*file.record),
        }
    }

    pub fn outline<'s>(&'s self, index: &'s Snapshot, id: FileId) -> Option<&'s Outline> {
        self.record(index, id).map(|record| &*record.outline)
    }

    pub fn symbol<'s>(&'s self, index: &'s Snapshot, target: SymbolRef) -> Option<&'s Symbol> {
        self.outline(index, target.file)?.get(target.key)
    }

    pub fn text(&self, indexer: &Indexer, index: &Snapshot, id: FileId) -> String {
        match self.0.get(&id) {
            Some(draft) => draft.as_ref().map(|draft| draft.text.clone()),
            None => index.file(id).map(|file| indexer.text(file)),
        }
        .unwrap_or_default()
    }
}
