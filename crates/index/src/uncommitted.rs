//! Keeps git's view of a workspace in step with the index, so that asking what differs costs what was touched.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use naksh_git::{Blob, Differences, Files, History, Reader, State, Stored};
use naksh_vfs::source::TEXT_LIMIT;

use crate::touched::Moment;
use crate::{Error, Indexer, Result, Snapshot};

/// What the last comparison with git knew.
#[derive(Default)]
pub struct Compared {
    /// How much of the index's journal the repository has been told.
    told: Option<Moment>,
    /// What it read, by blob id.
    stored: Blobs,
}

pub type Blobs = HashMap<Vec<u8>, Arc<Stored>>;

impl Indexer {
    /// Forgets all other blobs.
    pub fn read_blobs<'b>(&self, blobs: impl Iterator<Item = &'b Blob>) -> Result<Blobs> {
        let mut compared = self.compared.lock();
        let mut reader = Reader::default();
        let mut found = HashMap::new();
        for blob in blobs {
            let stored = match compared.stored.get(blob.id()).or(found.get(blob.id())) {
                Some(known) => Arc::clone(known),
                None => Arc::new(reader.read(blob, TEXT_LIMIT)?),
            };
            found.insert(blob.id().to_vec(), stored);
        }
        compared.stored = found.clone();
        compared.stored.retain(|_, stored| matches!(**stored, Stored::Bytes(_) | Stored::Filtered(..)));
        Ok(found)
    }

    /// The commit at which HEAD and the ref `name` parted.
    pub fn parting_from(&self, history: &History, name: &str) -> Result<State> {
        Ok(self.repository.lock().parting_from(history, name)?)
    }

    /// Where the work tree may differ from `state`, among the files that the index has or would have if they existed.
    pub fn differences_from(&self, index: &Snapshot, state: State) -> Result<Differences> {
        let mut compared = self.compared.lock();
        let mut repository = self.repository.lock();
        match compared.told.replace(index.touched.now()).and_then(|moment| index.touched.since(moment)) {
            Some(paths) => paths.for_each(|path| repository.touch(path)),
            None => repository.touch_all(),
        }
        let mut differences = repository.differences(state, index)?;
        // The walker takes this lock while it holds its own.
        drop((repository, compared));
        let is_deleted = |path: &str| !self.root.join(path).symlink_metadata().is_ok_and(|found| !found.is_dir());
        let is_known = |path: &str| index.contains(path) || is_deleted(path) && self.walker.lock().allows(path);
        differences.files.retain(|path, _| is_known(path));
        differences.conflicts.retain(|conflict| is_known(&conflict.path));
        differences.not_checked_out.retain(|path| is_known(path));
        Ok(differences)
    }
}

impl Files for Snapshot {
    fn contains(&self, path: &str) -> bool {
        self.id_at(path).is_some()
    }

    fn all(&self) -> Vec<&str> {
        self.paths_under("").map(|(_, path)| path).collect()
    }
}

impl From<naksh_git::Error> for Error {
    fn from(error: naksh_git::Error) -> Error {
        Error::new(error.cause, error.cure)
    }
}

/// The commit that is checked out in `folder`. `None` outside a repository, and before its first commit.
pub fn last_commit(folder: &Path) -> Result<Option<String>> {
    let Some(history) = History::around(folder)? else { return Ok(None) };
    Ok(history.head_id()?.map(|id| id.to_string()))
}
