//! What is known of all files together. It is stored, and kept up from the files that change.

use std::sync::OnceLock;

use naksh_model::{FileId, Key, Name};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::layout::{LINK_TALLY, RESOLVED};
use crate::reverse::By;
use crate::tally::LinkTally;
use crate::{Content, File, Role, Snapshot};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Totals {
    /// Skipped ones are not counted.
    pub files: usize,
    pub symbols: usize,
    pub links: usize,
    pub calls: usize,
    pub files_with_syntax_errors: usize,
    /// The files of code that are tests or their helpers, by their path.
    pub files_among_tests: usize,
    /// The files of code that seem to hold a test.
    pub test_files: usize,
    /// The number of files in each language, by its place in the catalog.
    pub languages: Vec<usize>,
    /// The generation in which the files, symbols or links last changed by more than their lines.
    pub reshaped: i64,
    #[serde(skip)]
    pub(crate) undecided_calls: OnceLock<usize>,
}

impl Totals {
    /// The totals of `new`, which differs from `old` in `touched`. Those are sorted.
    pub(crate) fn patched(old: &Snapshot, new: &Snapshot, touched: &[FileId]) -> Totals {
        let mut totals = old.totals.clone();
        for &id in touched {
            if let Some(file) = old.file(id) {
                totals.count(file, |total, own| *total -= own);
            }
            if let Some(file) = new.file(id) {
                totals.count(file, |total, own| *total += own);
            }
            if old.file(id).map(File::shape) != new.file(id).map(File::shape) {
                totals.reshaped = new.version.generation;
            }
        }
        if touched.len() > old.totals.files / 4 {
            totals.undecided_calls.take();
        }
        if let Some(total) = totals.undecided_calls.get_mut() {
            let [before, after] = [old, new].map(|index| names_defined_in(index, touched));
            let come_or_gone = before.symmetric_difference(&after).copied();
            let flipped: Vec<Key> = come_or_gone.filter(|&key| old.defines(key) != new.defines(key)).collect();
            *total += undecided_calls_at_stake(new, touched, &flipped);
            *total -= undecided_calls_at_stake(old, touched, &flipped);
        }
        totals
    }

    fn count(&mut self, file: &File, change: impl Fn(&mut usize, usize)) {
        change(&mut self.files, usize::from(file.record.is_indexed()));
        change(&mut self.symbols, file.symbol_count());
        change(&mut self.links, file.link_tally.links);
        change(&mut self.calls, file.link_tally.calls);
        if let Content::Code { language, has_syntax_errors, .. } = file.record.content {
            change(&mut self.files_with_syntax_errors, usize::from(has_syntax_errors));
            change(&mut self.files_among_tests, usize::from(file.record.role == Role::Test));
            change(&mut self.test_files, usize::from(file.text_tally.has_tests));
            self.languages.resize(self.languages.len().max(language + 1), 0);
            change(&mut self.languages[language], 1);
        }
    }
}

impl Snapshot {
    /// A name that the workspace never defines cannot be a call into it, and is not counted.
    pub fn undecided_calls(&self) -> usize {
        *self.totals.undecided_calls.get_or_init(|| {
            let mut calls: FxHashMap<Key, usize> = FxHashMap::default();
            for row in self.segments.rows(RESOLVED) {
                for (name, count) in row.read::<LinkTally>(LINK_TALLY).undecided_calls {
                    *calls.entry(name).or_default() += count;
                }
            }
            calls.into_iter().filter(|&(name, _)| self.defines(name)).map(|(_, count)| count).sum()
        })
    }
}

fn names_defined_in(index: &Snapshot, files: &[FileId]) -> FxHashSet<Key> {
    let names = files.iter().filter_map(|&id| index.file(id)).flat_map(File::symbol_names);
    names.map(|name| Name::of(name).key()).collect()
}

/// Those in the touched files, and elsewhere those of the names that have come to be defined, or ceased to be.
fn undecided_calls_at_stake(index: &Snapshot, touched: &[FileId], flipped: &[Key]) -> usize {
    let own = touched.iter().filter_map(|&id| index.file(id)).flat_map(|file| &file.link_tally.undecided_calls);
    let mut count = own.filter(|&&(name, _)| index.defines(name)).map(|&(_, count)| count).sum();
    for &name in flipped.iter().filter(|&&name| index.defines(name)) {
        let others = index.holders(By::Doubt, name).filter(|id| touched.binary_search(id).is_err());
        for file in others.filter_map(|id| index.file(id)) {
            count += file.link_tally.undecided_calls_of(name);
        }
    }
    count
}
