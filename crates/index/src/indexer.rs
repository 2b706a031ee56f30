//! The one writer of a workspace's index, and the way to its latest snapshot.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use naksh_git::Repository;
use naksh_journal::Journal;
use naksh_store::{Lock, Manifest};
use naksh_sync::Cancel;
use naksh_syntax::Catalog;
use naksh_vfs::walk::Walker;
use naksh_vfs::{ChangeQueue, source};
use parking_lot::{Mutex, RwLock};

use crate::linker::LatestLinker;
use crate::progress::{Progress, Tracker};
use crate::recall::Recall;
use crate::record::is_source;
use crate::snapshot::Latest;
use crate::uncommitted::Compared;
use crate::{File, Installation, Record, Result, Searchable, Snapshot, Updater};

/// Raise it when the stored data, or what the same files would give, changes outside `grammars/`.
pub const FORMAT: u32 = 6;
/// How much of the store may stay decoded between answers.
const KEPT_BYTES: usize = 4 << 20;

pub struct Indexer {
    pub catalog: Arc<Catalog>,
    pub root: PathBuf,
    pub index_folder: PathBuf,
    pub searchable: RwLock<Searchable>,
    /// Ignore files, or lines of them, that could not be used.
    pub problems: Mutex<Vec<String>>,
    /// `None` if libraries are not read.
    pub installation: Option<Installation>,
    /// What the names of the index folders beside this one end with, if their work can be shared.
    pub neighbours_ending: Option<String>,
    pub(crate) snapshot: Latest,
    pub(crate) linker: LatestLinker,
    /// Taken before the store's lock.
    pub(crate) updater: Mutex<Updater>,
    pub(crate) walker: Mutex<Walker>,
    pub(crate) repository: Arc<Mutex<Repository>>,
    /// Taken before `repository`.
    pub(crate) compared: Mutex<Compared>,
    /// For each [`Side`](crate::Side). A sandbox takes it out while it runs.
    pub(crate) recalled: Mutex<[Recall; 4]>,
    pub(crate) tracker: Mutex<Tracker>,
    pub(crate) journal: Journal,
    /// Counts repairs. Questions share it and a repair has it alone, so that none is answered from an erased index.
    pub(crate) repairing: RwLock<u64>,
    /// For the log.
    pub(crate) events: Mutex<Vec<String>>,
}

impl Indexer {
    /// `root` is absolute and has no links in it. Nothing is read before the first refresh.
    pub fn new(catalog: Arc<Catalog>, root: &Path, index_folder: &Path, journal_folder: &Path) -> Indexer {
        let repository = Arc::new(Mutex::new(Repository::new(root)));
        let languages = catalog.clone();
        let walker = Walker::new(root, repository.clone(), Box::new(move |path| is_source(&languages, path)));
        Indexer {
            catalog,
            root: root.to_owned(),
            index_folder: index_folder.to_owned(),
            searchable: RwLock::new(Searchable::new(index_folder)),
            problems: Mutex::default(),
            installation: None,
            neighbours_ending: None,
            snapshot: Latest::default(),
            linker: LatestLinker::default(),
            updater: Mutex::default(),
            walker: Mutex::new(walker),
            repository,
            compared: Mutex::default(),
            recalled: Mutex::default(),
            tracker: Mutex::default(),
            journal: Journal::new(journal_folder, root),
            repairing: RwLock::default(),
            events: Mutex::default(),
        }
    }

    /// Resolves with the libraries that are installed. The index must never have been built without.
    pub fn read_libraries(&mut self, settings: naksh_libraries::Settings) {
        self.installation = Some(Installation::new(self.catalog.clone(), &self.root, settings));
    }

    pub fn have_libraries_changed(&self, is_thorough: bool) -> bool {
        self.installation.as_ref().is_some_and(|installation| installation.has_changed(is_thorough))
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.snapshot.read()
    }

    /// Whether `snapshot` is still the latest, and no update is running.
    pub fn is_quiet_since(&self, snapshot: &Snapshot) -> bool {
        !self.updater.is_locked() && self.snapshot().version == snapshot.version
    }

    /// The chores of a quiet moment: compacts the store, and lets go of what answers have read.
    pub fn settle(&self) -> Result<()> {
        if self.is_quiet_since(&self.snapshot()) {
            self.compact()?;
        }
        self.trim();
        Ok(())
    }

    /// Lets go of what answers have read, if that is much. It may take some milliseconds.
    pub fn trim(&self) {
        self.snapshot.trim_to(KEPT_BYTES);
    }

    /// From the next refresh on, `queue` learns of every change to what is indexed.
    pub fn report_changes_to(&self, queue: Arc<ChangeQueue>) {
        self.walker.lock().queue = Some(queue);
    }

    pub fn progress(&self) -> Progress {
        self.tracker.lock().progress(Instant::now())
    }

    /// Deletes the index, so that the next refresh builds it anew.
    pub fn erase(&self) -> Result<()> {
        let mut updater = self.updater.lock();
        self.erase_with(&mut updater, &self.lock_index(&Cancel::default())?)
    }

    pub(crate) fn erase_with(&self, updater: &mut Updater, lock: &Lock) -> Result<()> {
        updater.must_start_afresh = true;
        self.searchable.write().index = None;
        self.snapshot.set(Arc::default());
        self.forget_worlds();
        Ok(lock.erase()?)
    }

    pub(crate) fn forget_worlds(&self) {
        self.linker.clear();
        *self.recalled.lock() = Default::default();
    }

    /// False once the index has been deleted or rebuilt by another process. The next refresh deals with that; the latest
    /// snapshot is still right.
    pub(crate) fn is_on_disk(&self) -> bool {
        let epoch = self.snapshot.read().version.epoch;
        Manifest::read(&self.index_folder).is_ok_and(|found| found.is_some_and(|it| it.version.epoch == epoch))
    }

    /// Frees what can be read again.
    pub fn shed(&self) {
        self.forget_worlds();
        self.snapshot.trim_to(0);
        if let Some((installation, _updater)) = self.installation.as_ref().zip(self.updater.try_lock()) {
            installation.shed();
        }
    }

    /// Catches the search index up, unless an update is running. Says whether it is current.
    pub fn prepare_search(&self) -> Result<bool> {
        let cancel = &Cancel::default();
        self.repairing_if_damaged(cancel, || self.catch_search_up(cancel))
    }

    pub fn catch_search_up(&self, cancel: &Cancel) -> Result<bool> {
        let version = self.snapshot.read().version;
        if self.searchable.read().reflects(version) {
            return Ok(true);
        }
        let patience = Duration::from_secs(if version.is_unfinished { 0 } else { 2 });
        let Some(_updater) = self.updater.try_lock_for(patience) else { return Ok(false) };
        let lock = self.lock_index(cancel)?;
        if self.is_on_disk() {
            self.catch_up(&lock)?;
        }
        self.searchable.write().catch_up(&self.snapshot.read(), &|file| self.text(file), &lock)?;
        Ok(true)
    }

    /// A file's text as it is now; empty if it is skipped or has just gone. It must not be shown.
    pub fn unmasked_text(&self, file: &File) -> String {
        let path = self.root.join(file.path());
        if !file.record.is_indexed() || path.is_symlink() {
            return String::new();
        }
        source::read_text(&path).unwrap_or_else(|why| {
            // The next refresh notices a file that has gone.
            if !matches!(path.try_exists(), Ok(false)) {
                tracing::warn!(path = %path.display(), %why, "an indexed file could not be read, and counts as empty");
            }
            String::new()
        })
    }

    /// Likewise, with its secrets masked.
    pub fn text(&self, file: &File) -> String {
        self.masked(file, self.unmasked_text(file))
    }

    /// `text` was read from `file`.
    pub fn masked(&self, file: &File, mut text: String) -> String {
        if !file.record.secrets.is_empty() || Record::hash_of(&text) != file.record.hash {
            source::mask(&mut text, file.record.is_only_code);
        }
        text
    }
}
