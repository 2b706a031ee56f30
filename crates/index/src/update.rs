//! Brings the index in line with the files.

use std::cmp::Reverse;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use naksh_model::{Doubt, Facts, FileId};
use naksh_resolve::{Published, Resolution};
use naksh_search::{Grams, Writer};
use naksh_store::{Lock, Part, Store, Version, encode};
use naksh_syntax::Macros;
use naksh_vfs::source::PARSE_LIMIT;
use naksh_vfs::walk::{Entry, UNSETTLED};
use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::linker::{Linker, ManifestEdits, place_of};
use crate::macros::{self, ChangedMacros};
use crate::progress::Stage;
use crate::reading::{self, Reading};
use crate::recall::{Side, Traces};
use crate::snapshot::{Changes, LARGE_FILES};
use crate::stored_facts::StoredFacts;
use crate::threads::{alongside, pipeline};
use crate::transaction::Transaction;
use crate::{Content, File, Indexer, Installation, Record, Result, Searchable, Snapshot};

/// With more source than this, facts do not stay in memory between parsing and resolving, but are read back.
const KEPT_SOURCE_BYTES: u64 = 64 << 20;
/// Opening a file costs about as much as parsing this many bytes.
const BYTES_PER_FILE: u64 = 500;
/// After resolving this many files, the facts that they did not need are freed.
const BATCH: usize = 1500;
/// After resolving more files than this, the facts that it loaded are freed.
pub(crate) const LARGE_UPDATE: usize = 200;

/// What only a process that writes needs.
#[derive(Default)]
pub struct Updater {
    pub(crate) store: Option<Mutex<Store>>,
}

#[expect(clippy::large_enum_variant, reason = "each is moved once, and the large one is the usual one")]
enum Read {
    /// Only its stamp is new.
    Same(Record),
    Changed {
        record: Record,
        grams: Grams,
        published: Published,
        facts: Option<(Facts, Vec<u8>)>,
    },
}

impl Updater {
    /// Reads what other processes have written.
    pub fn catch_up(&mut self, indexer: &Indexer, lock: &Lock) -> Result<()> {
        self.store.take_if(|store| !store.get_mut().is_on_disk());
        let store = match &mut self.store {
            Some(store) => store.get_mut(),
            empty => empty.insert(Mutex::new(Store::open(&indexer.index_folder, lock)?)).get_mut(),
        };
        let (version, known) = (store.version()?, indexer.snapshot.read().version);
        if version.epoch != known.epoch || version.generation < known.generation {
            indexer.snapshot.clear();
            indexer.linker.clear();
        }
        let known = indexer.snapshot.read().version;
        if version == known {
            return Ok(());
        }
        if let Some(installation) = &indexer.installation {
            installation.catch_up(store, known.generation)?;
        }
        let changes = Changes {
            records: store.since(Part::Record, known.generation)?,
            grams: store.since(Part::Grams, known.generation)?,
            links: store.since(Part::Links, known.generation)?,
        };
        if known.generation > 0 || changes.records.len() <= LARGE_FILES {
            indexer.snapshot.apply(changes, version);
            return Ok(());
        }
        // The first edit of a large workspace would wait seconds for the linker, and a core is free now.
        let places: FxHashMap<_, _> =
            changes.records.iter().filter_map(|(id, record)| Some((FileId(*id), place_of(record.as_ref()?)))).collect();
        let mut linker = Linker::new(indexer);
        let apply = || {
            indexer.snapshot.apply(changes, version);
            Ok(())
        };
        alongside(Some(apply), || linker.read_files(store, |id| places.get(&id).cloned()))?;
        linker.finish_reading(&indexer.snapshot.read());
        indexer.linker.share(linker);
        Ok(())
    }

    /// Gives the number of files whose text had changed, and the number resolved.
    pub fn update(
        &mut self,
        indexer: &Indexer,
        stale: Vec<&Entry>,
        removed: Vec<FileId>,
        has_new_libraries: bool,
        lock: &Lock,
    ) -> Result<(usize, usize)> {
        // It comes back only if all goes well. Dropping the store rolls its transaction back.
        let Some(store) = self.store.take() else { return Ok((0, 0)) };
        let mut linker = Linker::load(indexer, &store.lock())?;
        let known = indexer.snapshot.read().version;
        let version = Version { generation: known.generation + 1, ..known };
        let search = if known.generation == 0 { Some(indexer.searchable.write().start_afresh(lock)?) } else { None };
        let mut transaction = Transaction::begin(indexer, &store, version, search.as_ref());

        let mut manifests = ManifestEdits::default();
        let (mut changed_keys, resolves_all) = (FxHashSet::default(), known.generation == 0 || known.is_unfinished);
        if let Some(installation) = indexer.installation.as_ref().filter(|_| has_new_libraries) {
            installation.renew(&mut linker.world, &mut changed_keys);
        }
        for &id in &removed {
            Part::ALL.into_iter().try_for_each(|part| transaction.put(part, id, None))?;
            transaction.changes.records.push((id.0, None));
            transaction.changes.grams.push((id.0, None));
            linker.world.remove(id, &mut changed_keys);
            linker.askers.set(id, Vec::new());
            let snapshot = indexer.snapshot.read();
            if let Some(file) = snapshot.file(id) {
                manifests.note(&snapshot, file.path(), None);
            }
        }
        let before = indexer.snapshot.read();
        let macros = changed_macros(indexer, &before, &stale, &removed);
        let outdated: Vec<Entry> = macros.outdated().into_iter().map(|file| entry_of(indexer, file)).collect();
        let mut jobs = assign_ids(&before, stale.into_iter().chain(&outdated).collect());
        let (mut edited, mut changed_files) = (FxHashSet::default(), removed.len());
        let keeps_facts = jobs.iter().map(|(entry, _)| entry.size).sum::<u64>() <= KEPT_SOURCE_BYTES;
        if keeps_facts {
            // So that no core is left alone with a large file at the end. A long run gains more from the order of paths.
            jobs.sort_by_key(|(entry, _)| Reverse(entry.size));
        }
        let cost = |entry: &Entry| entry.size.min(PARSE_LIMIT as u64) + BYTES_PER_FILE;
        indexer.tracker.lock().begin(Stage::Reading, jobs.iter().map(|(entry, _)| cost(entry)));
        let read = |&(entry, id): &(&Entry, FileId)| read(indexer, &macros, entry, id, search.as_ref());
        pipeline(&jobs, read, |&(entry, id), read| {
            let mut record = match read? {
                Read::Same(record) => record,
                Read::Changed { mut record, grams, published, facts } => {
                    transaction.put(Part::Grams, id, Some(&encode(&grams)))?;
                    transaction.changes.grams.push((id.0, Some(grams)));
                    transaction.put(Part::Published, id, Some(&encode(&published)))?;
                    transaction.put(Part::Facts, id, facts.as_ref().map(|(_, bytes)| &bytes[..]))?;
                    if facts.is_some() {
                        edited.insert(id);
                    } else if known.generation > 0 {
                        [Part::Links, Part::Lookups]
                            .into_iter()
                            .try_for_each(|part| transaction.put(part, id, None))?;
                        linker.askers.set(id, Vec::new());
                    }
                    let facts = facts.filter(|_| keeps_facts).map(|(facts, _)| Arc::new(facts));
                    linker.world.put(
                        id,
                        record.path.clone(),
                        record.language(),
                        Arc::new(published),
                        facts,
                        &mut changed_keys,
                    );
                    if resolves_all {
                        changed_keys.clear();
                    }
                    manifests.note(&indexer.snapshot.read(), &entry.path, Some(&record));
                    record.written = transaction.version.generation;
                    changed_files += 1;
                    record
                }
            };
            let may_pass = matches!(&record.content, Content::Skipped(skip) if skip.may_pass());
            record.stamp = if may_pass { UNSETTLED } else { entry.stamp };
            transaction.put(Part::Record, id, Some(&encode(&record)))?;
            transaction.changes.records.push((id.0, Some(record)));
            indexer.tracker.lock().advance(cost(entry));
            transaction.commit_if_due()
        })?;

        if resolves_all || !manifests.is_empty() {
            linker.world.set_manifests(manifests.read(&indexer.snapshot.read()), &mut changed_keys);
        }
        let mut affected =
            if resolves_all { linker.world.source_files().collect() } else { linker.askers.of(&changed_keys) };
        affected.extend(edited);
        affected.sort_unstable();
        affected.dedup();
        if affected.len() > LARGE_UPDATE {
            // It would keep all the facts that this update loads.
            indexer.linker.clear();
        }
        // Ids follow paths, so the files of a batch are neighbours, and need the same facts.
        indexer.tracker.lock().begin(Stage::Resolving, affected.iter().map(|_| 1));
        let batches = affected.chunks(if keeps_facts && known.generation == 0 { usize::MAX } else { BATCH });
        let writer = transaction.search.take().map(|(writer, _)| writer);
        let committed = indexer.snapshot.read().version;
        let version = alongside(
            writer.map(|writer| move || Searchable::publish(&indexer.searchable, writer, committed)),
            || {
                for batch in batches {
                    linker.resolve(batch, &mut transaction)?;
                    if batch.len() == BATCH {
                        linker.world.forget_idle_facts();
                    }
                }
                Ok(Version { is_unfinished: false, ..transaction.version })
            },
        )?;
        indexer.installation.iter().try_for_each(|installation| installation.store(&transaction, resolves_all))?;
        transaction.commit(false)?;
        indexer.installation.iter().for_each(Installation::note_commit);
        search.into_iter().try_for_each(|writer| indexer.searchable.write().finish(writer, version))?;
        linker.version = version;
        if affected.len() > LARGE_UPDATE {
            linker.world.forget_facts();
        }
        indexer.linker.share(linker);
        self.store = Some(store);
        Ok((changed_files, affected.len()))
    }
}

fn assign_ids<'e>(snapshot: &Snapshot, entries: Vec<&'e Entry>) -> Vec<(&'e Entry, FileId)> {
    let mut free = snapshot.free_ids();
    entries
        .into_iter()
        .filter_map(|entry| Some((entry, snapshot.file_at(&entry.path).map(|file| file.id).or_else(|| free.next())?)))
        .collect()
}

/// A file's macros must be known before the files that call them are parsed, so its text is read once more.
fn changed_macros<'a>(
    indexer: &Indexer,
    index: &'a Snapshot,
    stale: &[&Entry],
    removed: &[FileId],
) -> ChangedMacros<'a> {
    let offering: Vec<&Entry> =
        stale.iter().copied().filter(|entry| macros::may_offer(&indexer.catalog, &entry.path)).collect();
    let offered = |entry: &Entry| {
        let text = reading::text_of(&indexer.root, entry).unwrap_or_default();
        (entry.path.clone(), macros::offered(&indexer.catalog, &entry.path, &text))
    };
    let mut files: Vec<_> = offering.into_par_iter().map(offered).collect();
    files.extend(removed.iter().filter_map(|&id| Some((index.file(id)?.path().to_owned(), Vec::new()))));
    ChangedMacros::new(index, files)
}

fn entry_of(indexer: &Indexer, file: &File) -> Entry {
    let size = indexer.root.join(file.path()).metadata().map_or(0, |metadata| metadata.len());
    Entry { path: file.path().to_owned(), stamp: file.record.stamp, size, skip: None }
}

fn read(indexer: &Indexer, macros: &dyn Macros, entry: &Entry, id: FileId, search: Option<&Writer>) -> Result<Read> {
    let text = reading::text_of(&indexer.root, entry);
    if let Ok(text) = &text
        && let Some(known) = indexer.snapshot.read().file(id).filter(|known| known.record.hash == Record::hash_of(text))
        && known.record.agrees_with(macros)
    {
        return Ok(Read::Same(Record::clone(&known.record)));
    }
    let Reading { record, text, facts, published } =
        Reading::of(&indexer.catalog, macros, &indexer.root, &entry.path, text);
    let mut grams = Grams::default();
    if record.is_indexed() {
        search.into_iter().try_for_each(|writer| Searchable::add(writer, id, &record, &text))?;
        grams = Grams::of(&text);
    }
    let encoded = facts.as_ref().map(encode);
    Ok(Read::Changed { record, grams, published, facts: facts.zip(encoded) })
}

impl Linker {
    fn resolve(&mut self, files: &[FileId], transaction: &mut Transaction) -> Result<()> {
        let (indexer, world) = (transaction.indexer, &self.world);
        let library = StoredFacts::locked(transaction.store, &indexer.catalog);
        let mut lookups = Vec::with_capacity(files.len());
        let give_up = |id: FileId| {
            let facts = world.facts(id, &library);
            tracing::error!(path = world.path(id), "the resolver failed on a file, whose uses are undecided");
            all_undecided(facts)
        };
        // Whoever has asked for one comparison will ask for the next, which needs the traces of just these files.
        let wants_traces = files.len() <= LARGE_UPDATE && indexer.recalled.lock()[Side::After as usize].is_in_use();
        let mut traces = Traces::default();
        let work = |id: FileId| {
            if !wants_traces {
                return (naksh_resolve::resolve(world, &library, id), None);
            }
            let (resolved, trace) = naksh_resolve::resolve_and_trace(world, &library, id);
            (resolved, Some(trace))
        };
        let resolve = |&id: &FileId| {
            let (resolved, trace) = catch_unwind(AssertUnwindSafe(|| work(id)))
                .or_else(|_| catch_unwind(AssertUnwindSafe(|| (give_up(id), None))))?;
            Ok((encode(&resolved.links), encode(&resolved.lookups), resolved, trace))
        };
        pipeline(files, resolve, |&id, outcome: std::thread::Result<_>| {
            library.check()?;
            let (links, looked_up, resolved, trace) = outcome.unwrap_or_else(|panic| resume_unwind(panic));
            transaction.put(Part::Links, id, Some(&links))?;
            transaction.put(Part::Lookups, id, Some(&looked_up))?;
            transaction.changes.links.push((id.0, Some(resolved.links)));
            traces.extend(trace.map(|trace| (id, Arc::new(trace))));
            lookups.push((id, resolved.lookups));
            indexer.tracker.lock().advance(1);
            transaction.commit_if_due()
        })?;
        if wants_traces {
            indexer.recalled.lock()[Side::After as usize].move_on(world, traces);
        }
        lookups.into_iter().for_each(|(id, keys)| self.askers.set(id, keys));
        Ok(())
    }
}

/// For a file on which the resolver failed: its uses stay visible as possible ones.
fn all_undecided(facts: &Facts) -> Resolution {
    Resolution { links: naksh_resolve::all_undecided(facts, Doubt::Failed), lookups: Vec::new() }
}
