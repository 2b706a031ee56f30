//! The second half of an update: resolves files, and stores their links.

use std::sync::Arc;

use naksh_model::{Doubt, FileId};
use naksh_resolve::{Resolution, World};
use naksh_store::catch_other_panics;

use crate::recall::{Side, Traces};
use crate::stored_facts::{PendingFacts, StoredFacts};
use crate::threads::pipeline;
use crate::transaction::Transaction;
use crate::update::LARGE_UPDATE;
use crate::{Result, layout};

pub fn resolve(world: &World, files: &[FileId], pending: &PendingFacts, transaction: &mut Transaction) -> Result<()> {
    let (indexer, index) = (transaction.indexer, transaction.index.clone());
    let library = pending.before(StoredFacts { index: &index, catalog: &indexer.catalog });
    // Whoever has asked for one comparison will ask for the next, which needs the traces of just these files.
    let wants_traces = files.len() <= LARGE_UPDATE && indexer.recalled.lock()[Side::After as usize].is_in_use();
    let attempt = |id: FileId| {
        if !wants_traces {
            return (naksh_resolve::resolve(world, &library, id), None);
        }
        let (resolved, trace) = naksh_resolve::resolve_and_trace(world, &library, id);
        (resolved, Some(trace))
    };
    // Its uses stay visible as possible ones.
    let give_up = |id: FileId| {
        let links = naksh_resolve::all_undecided(world.facts(id, &library), Doubt::Failed);
        tracing::error!(path = world.path(id), "the resolver failed on a file, whose uses are undecided");
        (Resolution { links, lookups: Vec::new() }, None)
    };
    let work = |&id: &FileId| {
        let (resolved, trace) = catch_other_panics(|| attempt(id)).unwrap_or_else(|| give_up(id));
        (layout::resolved_entry(id, resolved), trace)
    };
    let mut traces = Traces::default();
    pipeline(files, work, |&id, (entry, trace)| {
        transaction.put(entry)?;
        traces.extend(trace.map(|trace| (id, Arc::new(trace))));
        indexer.tracker.lock().advance(1);
        transaction.commit_if_due()
    })?;
    if wants_traces {
        indexer.recalled.lock()[Side::After as usize].move_on(world, traces);
    }
    Ok(())
}
