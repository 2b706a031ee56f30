//! Mends what a kill or a bad disk has left: an unfinished rename, or a damaged index.
//!
//! Invariant: locks are taken in the order `Indexer::repairing`, journal, updater, store.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use naksh_journal::Locked;
use naksh_store::{Lock, catch_failed_read};
use naksh_sync::Cancel;

use crate::error::Damage;
use crate::{Error, Indexer, Result};

/// How many files of each state the log names.
const MOST_LOGGED: usize = 200;
/// How much of the store may stay decoded from one call to the next.
const KEPT_BYTES_WHILE_BUSY: usize = 32 << 20;

impl Indexer {
    /// What has happened since the last call that belongs in the log.
    pub fn take_events(&self) -> Vec<String> {
        std::mem::take(&mut self.events.lock())
    }

    /// What the answer that is about to be given should say of a rename that was cut short.
    pub fn take_notice(&self) -> Option<String> {
        self.journal.take_notice()
    }

    pub(crate) fn lock_index(&self, cancel: &Cancel) -> Result<Lock> {
        let lock = Lock::acquire(&self.index_folder, cancel, |holder| self.tracker.lock().holder = Some(holder));
        self.tracker.lock().holder = None;
        Ok(lock?)
    }

    /// Waits for a rename in progress, and deals with one that was killed.
    pub fn lock_journal(&self, cancel: &Cancel) -> Result<Locked<'_>> {
        let locked = self.journal.lock(cancel, |holder| self.tracker.lock().holder = Some(holder));
        self.tracker.lock().holder = None;
        let locked = locked?;
        if let Some(recovery) = locked.recover(|began| has_head_moved(&self.root, began))? {
            self.events.lock().push(recovery.describe(MOST_LOGGED));
        }
        Ok(locked)
    }

    /// Runs `work`. If it meets damage, that part of the index is built anew and it runs again, so it must change
    /// nothing before it has read all that it needs.
    pub fn repairing_if_damaged<T>(&self, cancel: &Cancel, work: impl Fn() -> Result<T>) -> Result<T> {
        let mut repaired = Vec::new();
        loop {
            let working = self.repairing.read();
            let repairs_before = *working;
            let outcome = self.reading_store(&work);
            self.snapshot.trim_to(KEPT_BYTES_WHILE_BUSY);
            let error = match outcome {
                Ok(value) => return Ok(value),
                Err(error) => error,
            };
            drop(working);
            let Some(damage) = error.damage.filter(|damage| !repaired.contains(damage)) else { return Err(error) };
            repaired.push(damage);
            let mut repairs = self.repairing.write();
            // Otherwise another call has met the same damage, and repaired it.
            if *repairs == repairs_before {
                self.repair(damage, &error, cancel)?;
                *repairs += 1;
            }
        }
    }

    /// All work that reads a snapshot runs inside it.
    pub(crate) fn reading_store<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.snapshot.read().segments.check()?;
        catch_failed_read(work)?
    }

    fn repair(&self, damage: Damage, error: &Error, cancel: &Cancel) -> Result<()> {
        self.report_damage(error);
        let mut updater = self.updater.lock();
        let lock = self.lock_index(cancel)?;
        if damage == Damage::Search {
            return self.searchable.write().erase(&lock);
        }
        self.erase_with(&mut updater, &lock)?;
        drop((lock, updater));
        // Other calls wait for this, so the caller cannot cancel it.
        self.refresh_once(None, &Cancel::default()).map(drop)
    }

    pub(crate) fn report_damage(&self, error: &Error) {
        self.events.lock().push(format!("{} It is being built anew.", error.error));
    }
}

/// Whether there has been a commit, a checkout, a merge or a reset since `time`.
fn has_head_moved(root: &Path, time: SystemTime) -> bool {
    let mut tops = root.ancestors().filter(|folder| folder.join(".git").exists());
    let Some(folder) = tops.find_map(|top| naksh_git::git_folder_of(top).ok()) else { return false };
    let is_later = |name| fs::metadata(folder.join(name)).and_then(|file| file.modified()).is_ok_and(|at| at > time);
    ["HEAD", "logs/HEAD", "COMMIT_EDITMSG", "ORIG_HEAD", "reftable/tables.list"].into_iter().any(is_later)
}
