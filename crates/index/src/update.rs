//! Brings the index in line with the files: reads those that changed, and resolves those that this affects.

use std::cmp::Reverse;
use std::sync::Arc;

use naksh_model::{FileId, Key};
use naksh_resolve::Published;
use naksh_search::{Grams, Writer};
use naksh_store::{Lock, Segments};
use naksh_vfs::source::PARSE_LIMIT;
use naksh_vfs::walk::{Entry, UNSETTLED};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::layout::{self, RESOLVED, STAMP, TEXT};
use crate::linker::{Linker, ManifestEdits};
use crate::macros::{self, ChangedMacros};
use crate::progress::Stage;
use crate::reading::{self, Reading};
use crate::resolving::resolve;
use crate::stored_facts::PendingFacts;
use crate::threads::{alongside, pipeline};
use crate::transaction::Transaction;
use crate::{Content, File, Indexer, Installation, Record, Result, Searchable, Snapshot};

/// With more source than this, facts do not wait in memory between parsing and resolving, but are read back.
const KEPT_SOURCE_BYTES: u64 = 64 << 20;
/// Opening a file costs about as much as parsing this many bytes.
const BYTES_PER_FILE: u64 = 500;
/// After resolving this many files, the facts that they did not need are freed.
const BATCH: usize = 1500;
/// After resolving more files than this, the facts that it loaded are freed.
pub(crate) const LARGE_UPDATE: usize = 200;

/// Its holder is the one writer in this process.
#[derive(Default)]
pub struct Updater {
    /// The index has been erased, as damaged or by the user's wish, so the next takes nothing from its neighbours.
    pub(crate) must_start_afresh: bool,
}

/// How the files differ from a snapshot.
pub struct Differences<'l> {
    /// Those that may have changed.
    pub stale: Vec<&'l Entry>,
    pub removed: Vec<FileId>,
    pub has_new_libraries: bool,
}

impl Differences<'_> {
    pub fn is_empty(&self) -> bool {
        self.stale.is_empty() && self.removed.is_empty() && !self.has_new_libraries
    }
}

/// One update, until it has read all that changed.
struct Reader<'a> {
    transaction: Transaction<'a>,
    before: &'a Snapshot,
    linker: Linker,
    resolves_all: bool,
    keeps_facts: bool,
    pending: PendingFacts,
    manifests: ManifestEdits,
    changed_keys: FxHashSet<Key>,
    edited: Vec<FileId>,
    changed_files: usize,
}

/// What a worker has made of a file.
struct Read {
    entry: naksh_store::Entry,
    record: Record,
    grams: Grams,
    published: Published,
    has_facts: bool,
}

impl Updater {
    /// `before` is the latest snapshot, or a borrowed one. Gives the number of files whose text had changed, and the
    /// number resolved.
    pub fn update(
        &mut self,
        indexer: &Indexer,
        before: Arc<Snapshot>,
        differences: Differences,
        lock: &Lock,
    ) -> Result<(usize, usize)> {
        let is_first = before.version.generation == 0;
        let search = if is_first { Some(indexer.searchable.write().start_afresh(lock)?) } else { None };
        let mut reader = Reader {
            transaction: Transaction::begin(indexer, before.clone(), search.as_ref(), lock),
            before: &before,
            linker: Linker::load(indexer, &before),
            resolves_all: is_first || before.version.is_unfinished,
            keeps_facts: true,
            pending: PendingFacts::default(),
            manifests: ManifestEdits::default(),
            changed_keys: FxHashSet::default(),
            edited: Vec::new(),
            changed_files: 0,
        };
        if let Some(installation) = indexer.installation.as_ref().filter(|_| differences.has_new_libraries) {
            installation.renew(&mut reader.linker.world, &mut reader.changed_keys);
        }
        reader.remove(&differences.removed)?;
        let changed = reader.restamp_unchanged(differences.stale)?;
        let neighbours = if self.must_start_afresh { Vec::new() } else { indexer.neighbours(&changed) };
        let earlier: Vec<&Segments> =
            [&before.segments].into_iter().chain(neighbours.iter().map(|it| &it.segments)).collect();
        reader.read(changed, &differences.removed, &earlier)?;

        let affected = reader.affected();
        let Reader { mut transaction, mut linker, resolves_all, keeps_facts, pending, changed_files, .. } = reader;
        let batch = if keeps_facts && (is_first || affected.len() <= BATCH) { usize::MAX } else { BATCH };
        if batch == BATCH {
            // Facts will be read back.
            transaction.seal(true)?;
        }
        if affected.len() > LARGE_UPDATE {
            // It would keep all the facts that this update loads.
            indexer.linker.clear();
        }
        indexer.tracker.lock().begin(Stage::Resolving, affected.iter().map(|_| 1));
        let committed = indexer.snapshot.read().version;
        let writer = transaction.search.take().map(|(writer, _)| writer);
        alongside(writer.map(|writer| move || Searchable::publish(&indexer.searchable, writer, committed)), || {
            // Ids follow paths, so the files of a batch are neighbours, and need the same facts.
            for files in affected.chunks(batch) {
                resolve(&linker.world, files, &pending, &mut transaction)?;
                if files.len() == batch {
                    linker.world.forget_idle_facts();
                }
            }
            Ok(())
        })?;
        if affected.len() > LARGE_UPDATE {
            linker.world.forget_facts();
        }

        indexer.installation.iter().try_for_each(|installation| installation.store(&mut transaction, resolves_all))?;
        // The next update starts from the base that this one writes.
        let linker = Some(linker).filter(|_| !resolves_all);
        let after = transaction.finish()?;
        indexer.installation.iter().for_each(Installation::note_commit);
        search.into_iter().try_for_each(|writer| indexer.searchable.write().finish(writer, after.version))?;
        if let Some(linker) = linker {
            indexer.linker.share(linker.now_true_of(&after));
        }
        self.must_start_afresh = false;
        indexer.compact_after_update(resolves_all, lock)?;
        Ok((changed_files, affected.len()))
    }
}

impl Reader<'_> {
    fn remove(&mut self, files: &[FileId]) -> Result<()> {
        for &id in files {
            [STAMP, TEXT, RESOLVED].into_iter().try_for_each(|layer| self.transaction.remove(layer, id))?;
            self.linker.world.remove(id, &mut self.changed_keys);
            self.manifests.note(self.before, self.before.path_of(id).unwrap_or_default(), None);
            self.changed_files += 1;
        }
        Ok(())
    }

    /// Gives the others.
    fn restamp_unchanged<'e>(&mut self, stale: Vec<&'e Entry>) -> Result<Vec<&'e Entry>> {
        let (root, before) = (&self.transaction.indexer.root, self.before);
        let id_if_unchanged = |entry: &&Entry| {
            let id = before.id_at(&entry.path)?;
            (before.label(id)?.hash == Record::hash_of(&reading::text_of(root, entry).ok()?)).then_some(id)
        };
        if before.capacity() == 0 {
            return Ok(stale);
        }
        let mut changed = Vec::new();
        pipeline(&stale, id_if_unchanged, |&entry, id| {
            match id {
                Some(id) => self.transaction.put(layout::stamp_entry(id, entry.stamp))?,
                None => changed.push(entry),
            }
            Ok(())
        })?;
        changed.sort_by_key(|entry| &entry.path);
        Ok(changed)
    }

    /// `earlier` may hold what a parse would give.
    fn read(&mut self, changed: Vec<&Entry>, removed: &[FileId], earlier: &[&Segments]) -> Result<()> {
        let (indexer, before) = (self.transaction.indexer, self.before);
        let macros = changed_macros(indexer, before, &changed, removed);
        let outdated: Vec<Entry> = macros.outdated().into_iter().map(|file| entry_of(indexer, before, file)).collect();
        let mut jobs = assign_ids(before, changed.into_iter().chain(&outdated).collect());
        self.keeps_facts = jobs.iter().map(|(entry, _)| entry.size).sum::<u64>() <= KEPT_SOURCE_BYTES;
        if self.keeps_facts {
            // So that no core is left alone with a large file at the end. A long run gains more from the order of paths.
            jobs.sort_by_key(|(entry, _)| Reverse(entry.size));
        }
        let cost = |entry: &Entry| entry.size.min(PARSE_LIMIT as u64) + BYTES_PER_FILE;
        indexer.tracker.lock().begin(Stage::Reading, jobs.iter().map(|(entry, _)| cost(entry)));
        let search = self.transaction.search.map(|(writer, _)| writer);
        let work = |&(entry, id): &(&Entry, FileId)| {
            let text = reading::text_of(&indexer.root, entry);
            let stored =
                |text: &String| earlier.iter().find_map(|it| Reading::stored_in(it, &macros, &entry.path, text));
            let reading = text.as_ref().ok().and_then(stored);
            let reading =
                reading.unwrap_or_else(|| Reading::of(&indexer.catalog, &macros, &indexer.root, &entry.path, text));
            prepare(id, reading, search)
        };
        pipeline(&jobs, work, |&(entry, id), read| {
            self.take(id, entry, read?)?;
            indexer.tracker.lock().advance(cost(entry));
            self.transaction.commit_if_due()
        })
    }

    fn take(
        &mut self,
        id: FileId,
        listed: &Entry,
        Read { entry, record, grams, published, has_facts }: Read,
    ) -> Result<()> {
        let may_pass = matches!(&record.content, Content::Skipped(skip) if skip.may_pass());
        self.transaction.put(layout::stamp_entry(id, if may_pass { UNSETTLED } else { listed.stamp }))?;
        if has_facts && self.keeps_facts {
            self.pending.put(id, &entry);
        }
        self.transaction.put(entry)?;
        self.transaction.note_filters(id, grams);
        // A commit may come before its new links do.
        self.transaction.remove(RESOLVED, id)?;
        self.edited.extend(has_facts.then_some(id));
        let (path, language) = (record.path.clone(), record.language());
        self.linker.world.put(id, path, language, Arc::new(published), None, &mut self.changed_keys);
        if self.resolves_all {
            self.changed_keys.clear();
        }
        self.manifests.note(self.before, &listed.path, Some(&record));
        self.changed_files += 1;
        Ok(())
    }

    /// The files to resolve, in the order of their ids.
    fn affected(&mut self) -> Vec<FileId> {
        let world = &mut self.linker.world;
        if !self.manifests.is_empty() {
            world.set_manifests(self.manifests.read(self.before), &mut self.changed_keys);
        }
        if self.resolves_all {
            return world.source_files().collect();
        }
        let mut affected = self.before.askers_of(&self.changed_keys);
        affected.retain(|&id| world.has_code(id));
        affected.append(&mut self.edited);
        affected.sort_unstable();
        affected.dedup();
        affected
    }
}

fn assign_ids<'e>(snapshot: &Snapshot, entries: Vec<&'e Entry>) -> Vec<(&'e Entry, FileId)> {
    let mut free = snapshot.free_ids();
    entries
        .into_iter()
        .filter_map(|entry| Some((entry, snapshot.id_at(&entry.path).or_else(|| free.next())?)))
        .collect()
}

/// A file's macros must be known before the files that call them are parsed, so its text is read once more.
fn changed_macros<'a>(
    indexer: &Indexer,
    index: &'a Snapshot,
    changed: &[&Entry],
    removed: &[FileId],
) -> ChangedMacros<'a> {
    let offering: Vec<&Entry> =
        changed.iter().copied().filter(|entry| macros::may_offer(&indexer.catalog, &entry.path)).collect();
    let offered = |entry: &Entry| {
        let text = reading::text_of(&indexer.root, entry).unwrap_or_default();
        (entry.path.clone(), macros::offered(&indexer.catalog, &entry.path, &text))
    };
    let mut files: Vec<_> = offering.into_par_iter().map(offered).collect();
    files.extend(removed.iter().filter_map(|&id| Some((index.path_of(id)?.to_owned(), Vec::new()))));
    ChangedMacros::new(index, files)
}

/// For a file that is read again although it has not changed.
fn entry_of(indexer: &Indexer, index: &Snapshot, file: &File) -> Entry {
    let size = indexer.root.join(file.path()).metadata().map_or(0, |metadata| metadata.len());
    Entry { path: file.path().to_owned(), stamp: index.stamp_of(file.id).unwrap_or(UNSETTLED), size, skip: None }
}

fn prepare(id: FileId, Reading { record, text, facts, published }: Reading, search: Option<&Writer>) -> Result<Read> {
    let mut grams = Grams::default();
    if record.is_indexed() {
        search.into_iter().try_for_each(|writer| Searchable::add(writer, id, &record, &text))?;
        grams = Grams::of(&text);
    }
    let entry = layout::text_entry(id, &record, facts.as_ref(), &published, &grams);
    Ok(Read { entry, record, grams, published, has_facts: facts.is_some() })
}
