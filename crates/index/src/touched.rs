//! The paths that the latest updates touched, so that what is derived from files need not look at them all again.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

const REMEMBERED_UPDATES: usize = 256;

static JOURNALS: AtomicU64 = AtomicU64::new(0);

/// A place in one journal.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    journal: u64,
    updates: usize,
}

#[derive(Clone)]
pub struct Touched {
    /// An index that is built anew gets another.
    journal: u64,
    forgotten: usize,
    updates: VecDeque<Arc<[Arc<str>]>>,
}

impl Default for Touched {
    fn default() -> Touched {
        Touched { journal: JOURNALS.fetch_add(1, Ordering::Relaxed), forgotten: 0, updates: VecDeque::new() }
    }
}

impl Touched {
    /// The journal after one more update. Without `paths`, any file may have been touched.
    pub fn with(&self, paths: Option<Vec<Arc<str>>>) -> Touched {
        let Some(paths) = paths else { return Touched::default() };
        let mut next = self.clone();
        next.updates.push_back(paths.into());
        if next.updates.len() > REMEMBERED_UPDATES {
            next.updates.pop_front();
            next.forgotten += 1;
        }
        next
    }

    pub fn now(&self) -> Moment {
        Moment { journal: self.journal, updates: self.forgotten + self.updates.len() }
    }

    /// The files that were written, added or removed since, some more than once. `None` if any may have been.
    pub fn since(&self, moment: Moment) -> Option<impl Iterator<Item = &str>> {
        let first = moment.updates.checked_sub(self.forgotten)?;
        if moment.journal != self.journal || first > self.updates.len() {
            return None;
        }
        Some(self.updates.range(first..).flat_map(|paths| paths.iter().map(|path| &**path)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_knows_what_came_after_a_moment_or_says_that_it_does_not() {
        let first = Touched::default().with(Some(vec!["a".into()]));
        let mut later = first.with(Some(vec!["b".into()]));
        assert_eq!(later.since(first.now()).map(Vec::from_iter), Some(vec!["b"]));
        assert!(first.since(later.now()).is_none());
        assert!(Touched::default().with(Some(Vec::new())).since(first.now()).is_none());
        for _ in 0..REMEMBERED_UPDATES {
            later = later.with(Some(Vec::new()));
        }
        assert!(later.since(first.now()).is_none());
    }
}
