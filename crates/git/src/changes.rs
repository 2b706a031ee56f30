//! What the latest commits say, and which files each changed.

use std::collections::BTreeMap;

use gix::ObjectId;
use gix::revision::walk::Sorting;

use crate::index::{Kind, Object, children};
use crate::staged::tree_at;
use crate::{History, Result};

/// A commit that changes more is about none of them.
const MOST_FILES: usize = 20;

pub struct Change {
    pub message: String,
    /// From the folder that the history is of.
    pub paths: Vec<String>,
}

impl History {
    /// Looks at `count` commits, the newest first, and passes over merges and sweeping changes.
    pub fn changes(&self, count: usize) -> Result<Vec<Change>> {
        let Some(head) = self.head_id()? else { return Ok(Vec::new()) };
        let mut repository = self.repository.clone();
        // A commit's trees are those of the one before, which has just been read.
        repository.object_cache_size_if_unset(4 << 20);
        let walk = repository.rev_walk([head]).sorting(Sorting::ByCommitTime(Default::default())).all()?;
        let mut found = Vec::new();
        for step in walk.take(count) {
            let commit = step?.object()?;
            let [parent] = Vec::from_iter(commit.parent_ids())[..] else { continue };
            if !repository.has_object(parent) {
                continue;
            }
            let before = tree_at(&repository, parent.detach(), &self.prefix)?;
            let after = tree_at(&repository, commit.id, &self.prefix)?;
            let mut paths = Vec::new();
            add_changed(&repository, before, after, "", &mut paths)?;
            if (1..=MOST_FILES).contains(&paths.len()) {
                found.push(Change { message: commit.message_raw_sloppy().to_string(), paths });
            }
        }
        Ok(found)
    }
}

/// Adds the files that `after` has otherwise than `before`, until there are too many.
fn add_changed(
    repository: &gix::Repository,
    before: Option<ObjectId>,
    after: Option<ObjectId>,
    folder: &str,
    paths: &mut Vec<String>,
) -> Result<()> {
    let Some(after) = after.filter(|_| before != after) else { return Ok(()) };
    let earlier = before.map(|tree| children(repository, tree)).transpose()?;
    let earlier: BTreeMap<String, Object> = earlier.into_iter().flatten().collect();
    for (name, object) in children(repository, after)? {
        let was = earlier.get(&name).filter(|was| was.kind == object.kind).map(|was| was.id);
        if paths.len() > MOST_FILES || was == Some(object.id) {
            continue;
        } else if object.kind == Kind::Folder {
            add_changed(repository, was, Some(object.id), &format!("{folder}{name}/"), paths)?;
        } else {
            paths.push(format!("{folder}{name}"));
        }
    }
    Ok(())
}
