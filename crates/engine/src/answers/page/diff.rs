//! The files that differ from the last commit or from a branch, and where git stands.

use std::collections::BTreeMap;
use std::time::Duration;

use naksh_api::{self as api, DiffFile, FileChange, requests};
use naksh_git::{History, State};
use naksh_ide::changes::{ChangedFiles, Scope};
use naksh_vfs::source;
use similar::{DiffTag, TextDiff};

use super::files::why_skipped;
use crate::Result;
use crate::answers::{Reply, View};

/// After this, the hunks are still right, but may be larger than they need be.
const PATIENCE: Duration = Duration::from_secs(1);

pub fn answer(view: View, arguments: requests::Diff) -> Result<Reply<api::Diff>> {
    let base_ref = arguments.base_ref.as_deref();
    let changed = ChangedFiles::find(view.analysis, Scope::All, base_ref)?;
    let history = History::of(&view.workspace.root)?;
    let differences = view.workspace.differences_from(view.index, base(view, &history, base_ref)?)?;
    let describe = |path: &str, hidden: Option<String>| {
        let change = match differences.files.get(path) {
            Some(None) => FileChange::Added,
            Some(_) if view.index.file_at(path).is_none() => FileChange::Deleted,
            _ => FileChange::Modified,
        };
        DiffFile { file: path.to_owned(), change, added: 0, removed: 0, hidden }
    };
    let mut files = BTreeMap::new();
    for path in differences.files.keys() {
        if let Some(why) = view.index.file_at(path).and_then(why_skipped) {
            files.insert(path, describe(path, Some(format!("It is not indexed: {why}."))));
        }
    }
    for (path, reason) in &changed.not_compared {
        files.insert(path, describe(path, Some(reason.clone())));
    }
    for (path, earlier) in &changed.before {
        let mut file = describe(path, view.check_showable(path).err().map(|refusal| refusal.error));
        if file.hidden.is_none() {
            let now = view.index.file_at(path).and_then(|_| source::read_if_there(&view.workspace.root.join(path)));
            let earlier = earlier.as_deref().unwrap_or_default();
            for (was_start, was_end, start, end) in hunks(earlier, &now.unwrap_or_default()) {
                file.removed += was_end - was_start;
                file.added += end - start;
            }
        }
        files.insert(path, file);
    }
    Ok(Reply::Fields(api::Diff { files: files.into_values().collect(), branches: history.branches()? }))
}

pub fn git_state(view: View, arguments: requests::GitState) -> Result<Reply<api::GitState>> {
    let Some(history) = History::around(&view.workspace.root)? else {
        return Ok(Reply::Fields(api::GitState { branch: None, stamp: None }));
    };
    // What is wrong with a base is for `diff` to say.
    let base = base(view, &history, arguments.base_ref.as_deref()).ok();
    let stamp = format!("{:?} {base:?} {:?}", history.head_id()?, history.operation());
    Ok(Reply::Fields(api::GitState { branch: history.branch()?, stamp: Some(stamp) }))
}

fn base(view: View, history: &History, base_ref: Option<&str>) -> Result<State> {
    match base_ref {
        Some(name) => view.workspace.parting_from(history, name),
        None => Ok(history.head()?),
    }
}

/// Not masked. It is empty for a new file, and `None` for one that has not changed or cannot be compared.
pub(super) fn earlier_text(view: View, path: &str, base_ref: Option<&str>) -> Result<Option<String>> {
    let changed = ChangedFiles::find(view.analysis, Scope::All, base_ref)?;
    if let Some(reason) = changed.not_compared.get(path) {
        view.warn(&format!("It has changed, but is not compared. {reason}"));
    }
    Ok(changed.before.into_iter().find(|(other, _)| other == path).map(|(_, text)| text.unwrap_or_default()))
}

/// As [`api::Earlier`] has them.
pub(super) fn hunks(earlier: &str, now: &str) -> Vec<(usize, usize, usize, usize)> {
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(earlier, now);
    let mut hunks = Vec::new();
    // The places are counted here, since an operation gives a true one only on the side that it touches.
    let mut was_start = 0;
    let mut start = 0;
    for (tag, was, now) in diff.ops().iter().map(similar::DiffOp::as_tag_tuple) {
        if tag != DiffTag::Equal {
            hunks.push((was_start, was_start + was.len(), start, start + now.len()));
        }
        was_start += was.len();
        start += now.len();
    }
    hunks
}
