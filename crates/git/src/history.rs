//! Branches and commits, as they are at one moment.

use std::path::Path;

use gix::ObjectId;
use gix::revision::walk::Sorting;
use gix::state::InProgress;

use crate::location::Location;
use crate::staged::tree_at;
use crate::{Error, Result, State};

/// The search for the commits that touched a subfolder ends after this many.
const MOST_COMMITS_SEARCHED: usize = 2000;

pub struct History {
    pub(crate) repository: gix::Repository,
    pub(crate) prefix: String,
}

#[derive(Debug, PartialEq)]
pub struct Commit {
    pub short_id: String,
    /// The author's, as 2025-01-31.
    pub date: String,
    pub subject: String,
}

/// A command that has stopped midway.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Merge,
    Rebase,
    CherryPick,
    Revert,
    Mailbox,
}

/// A merge base, with the commits that it was found for.
pub(crate) struct Parting {
    theirs: ObjectId,
    ours: Vec<ObjectId>,
    base: ObjectId,
}

impl History {
    /// `None` if `folder` is in no repository.
    pub fn around(folder: &Path) -> Result<Option<History>> {
        let Some(location) = Location::around(folder)? else { return Ok(None) };
        if let Some(error) = location.unreadable_refs() {
            return Err(error);
        }
        Ok(Some(History { repository: location.open()?, prefix: location.prefix }))
    }

    pub fn of(folder: &Path) -> Result<History> {
        History::around(folder)?.ok_or_else(|| Error::no_repository(folder))
    }

    pub fn head(&self) -> Result<State> {
        Ok(self.head_id()?.map_or(State::Empty, State::Commit))
    }

    /// `None` before the first commit.
    pub fn head_id(&self) -> Result<Option<ObjectId>> {
        let mut head = self.repository.head()?;
        match head.id() {
            Some(id) => Ok(Some(id.detach())),
            None => Ok(head.try_peel_to_id()?.map(gix::Id::detach)),
        }
    }

    /// `None` where HEAD is detached.
    pub fn branch(&self) -> Result<Option<String>> {
        Ok(self.repository.head_name()?.map(|name| name.shorten().to_string()))
    }

    /// The local branches, and then those of remotes.
    pub fn branches(&self) -> Result<Vec<String>> {
        let references = self.repository.references()?;
        let all = references.local_branches()?.chain(references.remote_branches()?);
        Ok(all.flatten().map(|reference| reference.name().shorten().to_string()).collect())
    }

    pub fn operation(&self) -> Option<Operation> {
        Operation::in_progress(&self.repository)
    }

    /// The latest commits that changed the folder, newest first.
    pub fn recent(&self, count: usize) -> Result<Vec<Commit>> {
        let Some(head) = self.head_id()? else { return Ok(Vec::new()) };
        let walk = self.repository.rev_walk([head]).sorting(Sorting::ByCommitTime(Default::default())).all()?;
        let mut found = Vec::new();
        for step in walk.take(MOST_COMMITS_SEARCHED) {
            let commit = step?.object()?;
            if !self.prefix.is_empty() && !self.changes_folder(&commit)? {
                continue;
            }
            found.push(Commit {
                short_id: commit.id().shorten_or_id().to_string(),
                date: commit.author()?.time().unwrap_or_default().format_or_unix(gix::date::time::format::SHORT),
                subject: commit.message()?.summary().to_string(),
            });
            if found.len() >= count {
                break;
            }
        }
        Ok(found)
    }

    fn changes_folder(&self, commit: &gix::Commit) -> Result<bool> {
        let tree = tree_at(&self.repository, commit.id, &self.prefix)?;
        let mut has_parent = false;
        // A shallow clone lacks the parents of its first commits.
        for parent in commit.parent_ids().filter(|parent| self.repository.has_object(parent)) {
            if tree_at(&self.repository, parent.detach(), &self.prefix)? == tree {
                return Ok(false);
            }
            has_parent = true;
        }
        Ok(has_parent || tree.is_some())
    }

    pub(crate) fn parting_from(&self, name: &str, known: &mut Option<Parting>) -> Result<State> {
        let theirs = self.commit_named(name).ok_or_else(|| {
            Error::new(
                format!("git knows no commit named {name}."),
                "Check the name with `git branch -a`, or fetch it.",
            )
        })?;
        let mut ours = Vec::from_iter(self.head_id()?);
        // During a merge the work tree holds the work of both sides.
        if self.operation() == Some(Operation::Merge) {
            ours.extend(self.commit_named("MERGE_HEAD"));
        }
        if let Some(known) = known.as_ref().filter(|known| known.theirs == theirs && known.ours == ours) {
            return Ok(State::Commit(known.base));
        }
        let bases = if ours.is_empty() { Vec::new() } else { self.repository.merge_bases_many(theirs, &ours)? };
        let is_shallow = self.repository.is_shallow()?;
        let Some(base) = bases.first().map(|base| base.detach()) else {
            if is_shallow {
                let cause = format!("This clone is shallow, and lacks the commit at which HEAD and {name} parted.");
                return Err(Error::new(cause, "Run `git fetch --unshallow`. In GitHub Actions, set `fetch-depth: 0`."));
            }
            let cause = format!("HEAD and {name} have no commit in common.");
            return Err(Error::new(cause, "Give a branch or commit that this branch was made from."));
        };
        // Deepening a clone can bring a later one.
        if !is_shallow {
            *known = Some(Parting { theirs, ours, base });
        }
        Ok(State::Commit(base))
    }

    fn commit_named(&self, name: &str) -> Option<ObjectId> {
        Some(self.repository.rev_parse_single(name).ok()?.object().ok()?.peel_to_commit().ok()?.id)
    }
}

impl Operation {
    pub(crate) fn in_progress(repository: &gix::Repository) -> Option<Operation> {
        match repository.state()? {
            InProgress::Merge => Some(Operation::Merge),
            InProgress::Rebase | InProgress::RebaseInteractive | InProgress::ApplyMailboxRebase => {
                Some(Operation::Rebase)
            }
            InProgress::CherryPick | InProgress::CherryPickSequence => Some(Operation::CherryPick),
            InProgress::Revert | InProgress::RevertSequence => Some(Operation::Revert),
            InProgress::ApplyMailbox => Some(Operation::Mailbox),
            InProgress::Bisect => None,
        }
    }

    /// The git command that takes `--continue` and `--abort` for it.
    pub fn command(self) -> &'static str {
        match self {
            Operation::Merge => "merge",
            Operation::Rebase => "rebase",
            Operation::CherryPick => "cherry-pick",
            Operation::Revert => "revert",
            Operation::Mailbox => "am",
        }
    }
}
