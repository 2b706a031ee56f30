//! The libraries that the workspace is resolved with, and whether they are still as they were read.
//!
//! Invariant: the store holds a witness of all that its links rest on, written in the transaction that wrote them. When
//! one no longer holds, everything that was read is dropped and the files that may have used it are resolved again.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use naksh_libraries::{Libraries, Settings, Witnesses};
use naksh_model::Key;
use naksh_resolve::{Shelf, World};
use naksh_store::{Entry, Segments};
use naksh_syntax::Catalog;
use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use crate::Result;
use crate::layout::{LIBRARIES, THE_LIBRARIES, WITNESSES};
use crate::transaction::Transaction;

fn witnesses_in(segments: &Segments) -> Witnesses {
    segments.row(LIBRARIES, THE_LIBRARIES).map(|row| row.read(WITNESSES)).unwrap_or_default()
}

pub struct Installation {
    catalog: Arc<Catalog>,
    root: PathBuf,
    settings: Settings,
    current: Mutex<Current>,
}

struct Current {
    libraries: Arc<Libraries>,
    shelf: Arc<Shelf>,
    /// Stored links may rest on what an earlier one read.
    is_ahead_of_store: bool,
}

impl Current {
    fn new(catalog: &Arc<Catalog>, root: &Path, settings: &Settings, is_ahead_of_store: bool) -> Current {
        let libraries = Arc::new(Libraries::new(catalog.clone(), root, settings));
        Current { shelf: Arc::new(Shelf::new(libraries.clone())), libraries, is_ahead_of_store }
    }
}

impl Installation {
    pub(crate) fn new(catalog: Arc<Catalog>, root: &Path, settings: Settings) -> Installation {
        let current = Mutex::new(Current::new(&catalog, root, &settings, false));
        Installation { catalog, root: root.to_owned(), settings, current }
    }

    pub fn libraries(&self) -> Arc<Libraries> {
        self.current.lock().libraries.clone()
    }

    pub(crate) fn shelf(&self) -> Arc<Shelf> {
        self.current.lock().shelf.clone()
    }

    /// Whether an update is due. It is cheap unless `is_thorough` or an installer has run.
    pub fn has_changed(&self, is_thorough: bool) -> bool {
        let is_ahead_of_store = self.current.lock().is_ahead_of_store;
        is_ahead_of_store || self.libraries().disk().has_changed(is_thorough)
    }

    /// Takes in what other processes have stored since `earlier`.
    pub(crate) fn catch_up(&self, earlier: &Segments, now: &Segments) {
        if !now.files_changed_from(earlier, LIBRARIES).is_empty() {
            self.libraries().disk().adopt(witnesses_in(now));
        }
    }

    /// Takes in what the links of the workspace at `lender` rest on, as if they had been made here.
    pub(crate) fn take_over(&self, borrowed: &Segments, lender: &Path) {
        if !self.libraries().disk().adopt_moved(witnesses_in(borrowed), lender, &self.root) {
            self.current.lock().is_ahead_of_store = true;
        }
    }

    /// Starts over, and adds the key of the files that must be resolved again.
    pub(crate) fn renew(&self, world: &mut World, changed: &mut FxHashSet<Key>) {
        *self.current.lock() = Current::new(&self.catalog, &self.root, &self.settings, true);
        world.set_shelf(Some(self.shelf()));
        World::note_changed_libraries(changed);
    }

    /// Call it just before the commit that ends an update.
    pub(crate) fn store(&self, transaction: &mut Transaction, is_afresh: bool) -> Result<()> {
        let is_ahead_of_store = self.current.lock().is_ahead_of_store;
        match self.libraries().disk().witnesses_to_store(is_afresh || is_ahead_of_store) {
            Some(witnesses) => {
                // Until the commit has gone well, they are in no store.
                self.current.lock().is_ahead_of_store = true;
                let mut entry = Entry::new(LIBRARIES, THE_LIBRARIES, Vec::new());
                entry.put(WITNESSES, &witnesses);
                transaction.put(entry)
            }
            None => Ok(()),
        }
    }

    pub(crate) fn note_commit(&self) {
        self.current.lock().is_ahead_of_store = false;
    }

    /// Lets go of the declarations, which the cache can give again.
    pub(crate) fn shed(&self) {
        let mut current = self.current.lock();
        current.shelf = Arc::new(Shelf::new(current.libraries.clone()));
    }
}
