//! Reaches the text of the workspace's files.

use std::path::Path;

use naksh_index::{Error, File, Result};
use naksh_search::Pattern;
use naksh_vfs::paths::{self, Place};
use rayon::prelude::*;

use crate::Analysis;

impl<'a> Analysis<'a> {
    /// Every matching line, by path, with the byte in it at which the match starts.
    pub fn matching_lines(
        self,
        pattern: &Pattern,
        accepts: &(dyn Fn(&File) -> bool + Sync),
    ) -> Vec<(&'a File, u32, usize)> {
        let mut files: Vec<&File> = self.index.files_that_may_match(pattern).filter(|file| accepts(file)).collect();
        files.sort_unstable_by_key(|file| file.path());
        let search = |file: &'a File| -> Vec<_> {
            pattern.lines(&self.indexer.text(file)).into_iter().map(|(line, _, column)| (file, line, column)).collect()
        };
        // A few are read sooner than another thread wakes.
        files.into_par_iter().with_min_len(4).filter(|_| !self.cancel.is_cancelled()).flat_map_iter(search).collect()
    }

    /// `written` relative to the workspace, with links followed. `None` if there is no such file.
    pub fn confine(self, written: &str) -> Result<Option<String>> {
        let root = &self.indexer.root;
        match paths::locate(root, Path::new(&written.replace('\\', "/"))) {
            Place::Inside(path) => Ok(Some(path)),
            Place::Missing(_) => Ok(None),
            Place::Outside => Err(Error::new(
                format!("{written} is outside the workspace."),
                format!("Give a path inside {}.", root.display()),
            )),
        }
    }

    /// An absolute path into the workspace, from its root. What it names need not exist, so it may end in a glob.
    pub fn relative_path(self, written: &str) -> Option<String> {
        let path = Path::new(written);
        if !path.is_absolute() {
            return None;
        }
        paths::below(&self.indexer.root, path).or_else(|| match paths::locate(&self.indexer.root, path) {
            Place::Inside(path) | Place::Missing(path) => Some(path),
            Place::Outside => None,
        })
    }
}
