//! Decides which files a change covers, and gets their text before and after it.
//!
//! Invariant: a file that differs is compared, or is named with the reason why it is not. Such a file keeps its
//! present text on both sides, so that it gives no false break.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use naksh_git::{Blob, Conflict, Differences, History, State, Stored};
use naksh_index::{Content, Error, Result};
use naksh_vfs::source;

use crate::Analysis;

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    All,
    Staged,
    Unstaged,
    Compare,
}

/// The files of a state that differ from the work tree. `None` for one that it lacks.
pub type Texts = Vec<(String, Option<String>)>;

#[derive(Clone, Default)]
pub struct ChangedFiles {
    pub before: Texts,
    pub after: Texts,
    /// The files whose text differs between the two. Sorted.
    pub paths: Vec<String>,
    /// What has changed but could not be compared, and why.
    pub not_compared: BTreeMap<String, String>,
    /// The changed files that are not indexed, such as images.
    pub unread: Vec<String>,
    /// Some of that is code, or may be.
    pub is_in_doubt: bool,
    pub conflicts: Vec<String>,
    /// The filters that a compared text had gone through.
    pub filters: BTreeSet<String>,
    /// The number of files with changes that the scope leaves out.
    left_out: usize,
    pub warnings: Vec<String>,
}

/// A file's text in one state, or why that is not known.
type Text = std::result::Result<Option<String>, String>;

impl ChangedFiles {
    pub fn find(view: Analysis, scope: Scope, base_ref: Option<&str>) -> Result<ChangedFiles> {
        let history = History::of(&view.indexer.root)?;
        let differences_from = |state| view.indexer.differences_from(view.index, state);
        let base = base(view, &history, scope, base_ref)?;
        let before = differences_from(base)?;
        let after = if scope == Scope::Staged { differences_from(State::Staged)? } else { Differences::default() };

        let mut changed = ChangedFiles::default();
        changed.note_operation(&history, &before.conflicts);
        changed.compare(view, &before, &after)?;
        changed.note_unseen(&before, &after);
        if base == State::Staged {
            let since_head = differences_from(history.head()?)?;
            let staged = since_head.files.iter().filter(|&(path, blob)| before.files.get(path) != Some(blob));
            changed.left_out = staged.count();
        }
        if changed.left_out > 0 {
            let what = if base == State::Staged { "staged" } else { "unstaged" };
            let files = if changed.left_out == 1 { "1 file".into() } else { format!("{} files", changed.left_out) };
            changed
                .warnings
                .push(format!("This scope leaves out the {what} changes in {files}. The scope all has them."));
        }
        Ok(changed)
    }

    fn compare(&mut self, view: Analysis, before: &Differences, after: &Differences) -> Result<()> {
        let mut paths: BTreeSet<&String> = before.files.keys().chain(after.files.keys()).collect();
        paths.retain(|path| {
            let Some(Content::Skipped(skip)) = view.index.file_at(path).map(|file| &file.record.content) else {
                return true;
            };
            let earlier = before.files.get(*path);
            if earlier != after.files.get(*path) {
                self.unread.push((*path).clone());
            }
            if earlier.is_some_and(Option::is_some) && earlier != after.files.get(*path) && is_code(view, path) {
                self.leave_out(view, path, format!("It is not indexed: {skip}."));
            }
            false
        });
        let blobs = paths.iter().flat_map(|path| [before.files.get(*path), after.files.get(*path)]).flatten().flatten();
        let stored = view.indexer.read_blobs(blobs)?;

        for path in paths {
            let present = present_text(view, path);
            let old_blob = before.files.get(path);
            let new_blob = after.files.get(path);
            let mut text_of = |blob: Option<&Option<Blob>>| match blob {
                Some(Some(blob)) => self.stored_text(&stored, blob),
                Some(None) => Ok(None),
                None => present.clone(),
            };
            let (old, new) = match (text_of(old_blob), text_of(new_blob)) {
                (Ok(old), Ok(new)) => (old, new),
                (Err(reason), _) | (_, Err(reason)) => {
                    self.left_out += usize::from(new_blob.is_some());
                    if old_blob != new_blob {
                        self.leave_out(view, path, reason);
                    }
                    continue;
                }
            };
            if self.conflicts.binary_search(path).is_ok() && new.as_deref().is_some_and(has_conflict_markers) {
                self.leave_out(view, path, "It has conflict markers.".into());
                continue;
            }
            if old != new {
                self.paths.push(path.clone());
            }
            if present.as_ref() != Ok(&old) {
                self.before.push((path.clone(), old));
            }
            if present.as_ref() != Ok(&new) {
                self.after.push((path.clone(), new));
                self.left_out += 1;
            }
        }
        Ok(())
    }

    fn stored_text(&mut self, stored: &HashMap<Vec<u8>, Arc<Stored>>, blob: &Blob) -> Text {
        match &*stored[blob.id()] {
            Stored::Bytes(bytes) => Ok(source::decode(bytes).ok()),
            Stored::Filtered(bytes, filter) => {
                let text = source::decode(bytes)
                    .map_err(|_| format!("Git stores it through the filter {filter}, which is never run."))?;
                self.filters.insert(filter.clone());
                Ok(Some(text))
            }
            Stored::Link => Err("Git has it as a link.".into()),
            Stored::TooLarge => Err("Git's version of it is too large to read.".into()),
            Stored::InLfs => Err("Git's version of it is in LFS. `git lfs fetch` downloads it.".into()),
            Stored::NotFetched => {
                Err("This clone lacks git's version of it. In a partial clone, `git diff` fetches it.".into())
            }
        }
    }

    fn leave_out(&mut self, view: Analysis, path: &str, reason: String) {
        self.is_in_doubt |= is_code(view, path);
        self.not_compared.insert(path.to_owned(), reason);
    }

    fn note_unseen(&mut self, before: &Differences, after: &Differences) {
        for path in &before.not_checked_out {
            self.not_compared.insert(path.clone(), "The sparse checkout leaves it out.".into());
            self.is_in_doubt = true;
        }
        for (submodule, error) in before.failures.iter().chain(&after.failures) {
            self.not_compared.insert(submodule.clone(), error.to_string());
            self.is_in_doubt = true;
        }
    }

    fn note_operation(&mut self, history: &History, conflicts: &[Conflict]) {
        self.conflicts = conflicts.iter().map(|conflict| conflict.path.clone()).collect();
        self.conflicts.sort();
        self.warnings.extend(advice(history, conflicts));
    }
}

/// What to do about a merge or the like that has stopped midway.
pub fn advice(history: &History, conflicts: &[Conflict]) -> Option<String> {
    let operation = conflicts.first().map_or_else(|| history.operation(), |conflict| conflict.operation);
    let resolve = "Resolve the files under conflicts and `git add` them.";
    let Some(command) = operation.map(|operation| operation.command()) else {
        return (!conflicts.is_empty()).then(|| resolve.to_owned());
    };
    let first = if conflicts.is_empty() { "What it brings in counts as changed." } else { resolve };
    Some(format!(
        "A git {command} is in progress. {first} Finish with `git {command} --continue`, or give up with `git {command} --abort`."
    ))
}

fn base(view: Analysis, history: &History, scope: Scope, base_ref: Option<&str>) -> Result<State> {
    let give_a_ref = "Give a branch, tag or commit, such as main.";
    match (scope, base_ref) {
        (Scope::Compare, None) => Err(Error::new("The scope compare needs base_ref.", give_a_ref)),
        (_, Some(name)) if name.starts_with('-') => {
            Err(Error::new(format!("{name} is a flag, not a ref."), give_a_ref))
        }
        (Scope::Staged, Some(_)) => {
            Err(Error::new("The scope staged compares with HEAD, and takes no base_ref.", "Use the scope compare."))
        }
        (_, Some(name)) => view.indexer.parting_from(history, name),
        (Scope::Unstaged, None) => Ok(State::Staged),
        (Scope::All | Scope::Staged, None) => Ok(history.head()?),
    }
}

fn present_text(view: Analysis, path: &str) -> Text {
    if view.index.file_at(path).is_none() {
        return Ok(None);
    }
    source::read_text(&view.indexer.root.join(path)).map(Some).map_err(|skip| format!("It cannot be read: {skip}."))
}

fn is_code(view: Analysis, path: &str) -> bool {
    let is_indexed_as_code = view.index.file_at(path).is_some_and(|file| file.record.language().is_some());
    is_indexed_as_code || view.indexer.catalog.detect(path, "").is_some()
}

fn has_conflict_markers(text: &str) -> bool {
    ["<<<<<<<", ">>>>>>>"].iter().all(|marker| text.lines().any(|line| line.starts_with(marker)))
}
