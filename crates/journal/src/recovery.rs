//! Deals with the journal of a process that died.
//!
//! Invariant: files are restored only if all of them are just as that process left them.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use crate::tree::{State, is_plain};
use crate::{Error, Locked, Result, Rewrite, failed, format, write_whole};

#[derive(Debug)]
pub struct Recovery {
    pub outcome: Outcome,
    pub found: Found,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Every file had its old text.
    Absent,
    /// Every file had its new text.
    Whole,
    /// The files that had been written were restored.
    Undone,
    /// There is later work, so no file was touched. The folder has each file's old text.
    Left { old_texts: PathBuf },
    /// No file was touched, and the journal was moved here.
    Unreadable { kept: PathBuf },
}

/// The journal's files, by how they were found.
#[derive(Debug, Default)]
pub struct Found {
    pub old: Vec<String>,
    pub new: Vec<String>,
    pub torn: Vec<String>,
    pub edited: Vec<String>,
}

impl Locked<'_> {
    /// `has_later_work` says whether anything was built on the files, such as a commit, since the time that it is given.
    /// What was found is also left as a notice.
    pub fn recover(&self, has_later_work: impl FnOnce(SystemTime) -> bool) -> Result<Option<Recovery>> {
        let path = &self.journal.path;
        let bytes = match fs::read(path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(Error::Stuck(Box::new(failed(path)(error)))),
        };
        let recover = || {
            let began = fs::metadata(path).and_then(|journal| journal.modified()).map_err(failed(path))?;
            let recovery = match format::decode(&bytes).filter(|(rewrites, folders)| stay_inside(rewrites, folders)) {
                Some((rewrites, new_folders)) => {
                    let recovery = self.settle(&rewrites, has_later_work(began))?;
                    self.journal.tree.remove_if_empty(&new_folders);
                    recovery
                }
                None => {
                    let kept = self.place_to_keep("unreadable");
                    write_whole(&kept, |file| file.write_all(&bytes)).map_err(failed(&kept))?;
                    Recovery { outcome: Outcome::Unreadable { kept }, found: Found::default() }
                }
            };
            self.journal.leave_notice(&recovery)?;
            self.journal.remove()?;
            Ok(Some(recovery))
        };
        recover().map_err(|cause| Error::Stuck(Box::new(cause)))
    }

    fn settle(&self, rewrites: &[Rewrite], has_later_work: bool) -> Result<Recovery> {
        let tree = &self.journal.tree;
        let states: Vec<State> = rewrites.iter().map(|rewrite| tree.state(rewrite)).collect();
        let mut found = Found::default();
        for (rewrite, state) in rewrites.iter().zip(&states) {
            match state {
                State::Old => found.old.push(rewrite.path.clone()),
                State::New => found.new.push(rewrite.moved_to.as_ref().unwrap_or(&rewrite.path).clone()),
                State::Torn => found.torn.push(rewrite.path.clone()),
                State::Edited => found.edited.push(rewrite.path.clone()),
            }
        }
        let outcome = if found.old.len() == rewrites.len() {
            Outcome::Absent
        } else if found.new.len() == rewrites.len() {
            Outcome::Whole
        } else if is_as_we_left_it(&states) && !has_later_work {
            tree.undo(rewrites)?;
            Outcome::Undone
        } else {
            Outcome::Left { old_texts: self.keep_old_texts(rewrites, &states)? }
        };
        Ok(Recovery { outcome, found })
    }

    /// They may have been uncommitted, so that only the journal has them.
    fn keep_old_texts(&self, rewrites: &[Rewrite], states: &[State]) -> Result<PathBuf> {
        let folder = self.place_to_keep("before");
        for (rewrite, &state) in rewrites.iter().zip(states) {
            if state != State::Old {
                let path = folder.join(&rewrite.path);
                write_whole(&path, |file| file.write_all(&rewrite.before)).map_err(failed(&path))?;
            }
        }
        Ok(folder)
    }

    fn place_to_keep(&self, what: &str) -> PathBuf {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        self.journal.path.with_extension(format!("{what}-{}", now.as_millis()))
    }
}

fn stay_inside(rewrites: &[Rewrite], folders: &[String]) -> bool {
    let paths = rewrites.iter().flat_map(|rewrite| std::iter::once(&rewrite.path).chain(&rewrite.moved_to));
    paths.chain(folders).all(|path| is_plain(path))
}

/// New files, then at most one torn one, then old ones.
fn is_as_we_left_it(states: &[State]) -> bool {
    let written = states.iter().take_while(|&&state| state == State::New).count();
    let rest = &states[written..];
    rest.strip_prefix(&[State::Torn]).unwrap_or(rest).iter().all(|&state| state == State::Old)
}
