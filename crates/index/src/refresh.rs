//! Finds what differs between the files and the index, and has it updated.

use std::collections::BTreeMap;

use naksh_sync::Cancel;
use naksh_vfs::walk::{self, Listing, Scope, UNSETTLED};
use serde::Serialize;
use ts_rs::TS;

use crate::error::Damage;
use crate::progress::Stage;
use crate::update::Differences;
use crate::{Error, Indexer, Result, Snapshot, Updater};

#[derive(Debug, Default, Serialize, TS)]
pub struct Refreshed {
    pub changed_files: usize,
    pub resolved_files: usize,
    /// Changes whenever the index does.
    pub version: String,
    /// The folders that were entered, for a watcher.
    pub folders: Vec<String>,
    /// Git's indexes. When one changes, a refresh is due even if no file has.
    pub git_indexes: Vec<String>,
    /// What every answer should warn of.
    pub warning: Option<String>,
    /// A file could not be read for a reason that may pass, so the next refresh should look at all.
    pub should_retry: bool,
    pub milliseconds: BTreeMap<Stage, u128>,
}

impl Indexer {
    /// Brings the index up to date: with all files, or with `paths` if the caller knows that nothing else changed.
    pub fn refresh(&self, mut paths: Option<Vec<String>>) -> Result<Refreshed> {
        // A refresh serves every call that waits for it, so none of them can cancel it.
        let cancel = &Cancel::default();
        if self.journal.exists() && self.root.is_dir() {
            self.begin_stage(Stage::Waiting);
            let settled = self.lock_journal(cancel).map(drop);
            self.tracker.lock().end();
            settled?;
            paths = None;
        }
        match self.refresh_once(paths, cancel) {
            Err(error) if error.damage == Some(Damage::Store) => {
                self.report_damage(&error);
                self.erase()?;
                self.refresh_once(None, cancel)
            }
            refreshed => refreshed,
        }
    }

    /// Leaves the journal and damage to its caller.
    pub fn refresh_once(&self, paths: Option<Vec<String>>, cancel: &Cancel) -> Result<Refreshed> {
        // At the highest level, so that every event within it names the workspace.
        let _span = tracing::error_span!("refresh", root = %self.root.display()).entered();
        let mut updater = self.updater.lock();
        let mut scope: Option<Scope> =
            paths.filter(|paths| !paths.iter().any(|path| walk::changes_rules(path))).map(Scope::from_iter);
        let refreshed = self.reading_store(|| self.refresh_scope(&mut updater, &mut scope, cancel));
        let milliseconds = self.tracker.lock().end();
        let refreshed = Refreshed { milliseconds, ..refreshed? };
        tracing::debug!(swept = scope.is_none(), read = refreshed.changed_files, resolved = refreshed.resolved_files, milliseconds = ?refreshed.milliseconds, "done");
        Ok(refreshed)
    }

    fn begin_stage(&self, stage: Stage) {
        self.tracker.lock().begin(stage, [].into_iter());
    }

    fn refresh_scope(&self, updater: &mut Updater, scope: &mut Option<Scope>, cancel: &Cancel) -> Result<Refreshed> {
        if !self.root.is_dir() {
            let cure = "Restore the folder, or forget the workspace with `nakshastramcp gc`.";
            return Err(Error::new(format!("The folder {} is gone.", self.root.display()), cure));
        }
        let mut refreshed = Refreshed::default();
        let known = self.snapshot.read().version;
        let is_loaded = known.generation > 0 && !known.is_unfinished;
        if !is_loaded {
            *scope = None;
        }
        self.begin_stage(Stage::Listing);
        if let Some(scope) = scope {
            self.walker.lock().follow_git(scope);
        }
        let mut listing = is_loaded.then(|| self.walker.lock().list(scope.as_ref()));
        if scope.is_some() && listing.as_ref().is_some_and(|listing| listing.has_new_shared_files) {
            *scope = None;
            listing = Some(self.walker.lock().list(None));
        }
        let mut has_new_libraries = is_loaded && self.have_libraries_changed(scope.is_none());
        let has_changes = |listing: &Listing| {
            !differences(&self.snapshot.read(), listing, scope.as_ref(), has_new_libraries).is_empty()
        };
        if listing.as_ref().is_none_or(has_changes) {
            self.begin_stage(Stage::Waiting);
            let lock = self.lock_index(cancel)?;
            self.begin_stage(Stage::Listing);
            if is_loaded {
                self.catch_up(&lock)?;
            } else {
                let (loaded, listed) = rayon::join(|| self.catch_up(&lock), || self.walker.lock().list(None));
                listing = loaded.map(|()| Some(listed))?;
            }
            let current = self.snapshot.read().version;
            if is_loaded && current != known {
                // What another process wrote may be newer than the listing, or lack files outside the scope.
                scope.take_if(|_| current.epoch != known.epoch || current.is_unfinished);
                listing = Some(self.walker.lock().list(scope.as_ref()));
            }
            let listing = listing.get_or_insert_default();
            let may_borrow = current.generation == 0 && !updater.must_start_afresh;
            let borrowed = if may_borrow { self.borrow_index(&listing.entries, &lock) } else { None };
            let before = borrowed.unwrap_or_else(|| self.snapshot.read());
            if !is_loaded || current != known {
                has_new_libraries = self.have_libraries_changed(true);
            }
            let differences = differences(&before, listing, scope.as_ref(), has_new_libraries);
            if current.is_unfinished || current.generation == 0 || !differences.is_empty() {
                (refreshed.changed_files, refreshed.resolved_files) =
                    updater.update(self, before, differences, &lock)?;
            }
        }
        let listing = listing.unwrap_or_default();
        if scope.is_none() {
            *self.problems.lock() = listing.problems;
        }
        let index = self.snapshot.read();
        let walker = self.walker.lock();
        let git_indexes = walker.tracked.index_files.iter().map(|path| path.to_string_lossy().into_owned()).collect();
        let git_failure = walker.tracked.failures.first().map(|error| {
            format!("Files that git tracks although it ignores them may be missing from the index. {error}")
        });
        drop(walker);
        Ok(Refreshed {
            git_indexes,
            version: format!("{}.{}", index.version.epoch, index.version.generation),
            folders: listing.folders,
            warning: git_failure.or_else(|| self.emptiness()),
            should_retry: index.unread_files().any(|file| index.stamp_of(file.id) == Some(UNSETTLED)),
            ..refreshed
        })
    }

    /// Why there is nothing to index, if that is so.
    fn emptiness(&self) -> Option<String> {
        let snapshot = self.snapshot.read();
        if snapshot.files().any(|file| file.record.is_indexed() && !file.path().ends_with("ignore")) {
            return None;
        }
        let names = std::fs::read_dir(&self.root).into_iter().flatten().flatten().map(|entry| entry.file_name());
        let mut names: Vec<String> =
            names.filter_map(|name| name.into_string().ok()).filter(|name| name != ".git").collect();
        names.sort_by_key(|name| (name.starts_with('.'), name.clone()));
        let rule = names.iter().find_map(|name| walk::ignoring_rule(&self.root, name));
        Some(match rule {
            Some(rule) => format!("Nothing is indexed: the rule {rule} leaves everything out."),
            None if snapshot.files().next().is_some() => {
                "Nothing is indexed: every file was skipped. `nakshastramcp status --skipped` says why.".into()
            }
            None => "Nothing is indexed: the folder has no files, apart from what git ignores and node_modules.".into(),
        })
    }
}

fn differences<'l>(
    index: &Snapshot,
    listing: &'l Listing,
    scope: Option<&Scope>,
    has_new_libraries: bool,
) -> Differences<'l> {
    let mut known: Vec<_> = match scope {
        None => index.paths_under("").collect(),
        Some(scope) => {
            let is_outermost =
                |path: &&String| !path.rsplit_once('/').is_some_and(|(folder, _)| walk::is_within(scope, folder));
            scope.iter().filter(is_outermost).flat_map(|path| index.paths_under(path)).collect()
        }
    };
    known.sort_by_key(|&(_, path)| path);
    let mut known = known.into_iter().peekable();
    let mut found = Differences { stale: Vec::new(), removed: Vec::new(), has_new_libraries };
    for entry in &listing.entries {
        found
            .removed
            .extend(std::iter::from_fn(|| known.next_if(|&(_, path)| path < entry.path.as_str())).map(|(id, _)| id));
        // What is listed may lie above the scope: a folder that has come to be skipped.
        let id = known.next_if(|&(_, path)| path == entry.path).map(|(id, _)| id).or_else(|| index.id_at(&entry.path));
        if entry.stamp == UNSETTLED || id.and_then(|id| index.stamp_of(id)) != Some(entry.stamp) {
            found.stale.push(entry);
        }
    }
    found.removed.extend(known.map(|(id, _)| id));
    found
}
