//! Counts over all files, kept up from those that change.

use std::sync::OnceLock;

use naksh_model::{FileId, Key, LinkKind, Name, TestRole};
use naksh_resolve::paths;
use rustc_hash::FxHashSet;

use crate::reverse::By;
use crate::{Content, File, Role, Snapshot};

#[derive(Clone, Default)]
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
    undecided_calls: OnceLock<usize>,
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
        }
        if let Some(total) = totals.undecided_calls.get_mut() {
            let keys = names_defined_in(old, touched).chain(names_defined_in(new, touched));
            let flipped: FxHashSet<Key> = keys.filter(|&key| old.defines(key) != new.defines(key)).collect();
            *total += undecided_calls_at_stake(new, touched, &flipped);
            *total -= undecided_calls_at_stake(old, touched, &flipped);
        }
        totals
    }

    fn count(&mut self, file: &File, change: impl Fn(&mut usize, usize)) {
        change(&mut self.files, usize::from(file.record.is_indexed()));
        change(&mut self.symbols, file.symbols().len());
        change(&mut self.links, file.links.proven.len());
        change(&mut self.calls, file.links.proven.iter().filter(|link| link.kind == LinkKind::Call).count());
        if let Content::Code { language, has_syntax_errors, .. } = file.record.content {
            change(&mut self.files_with_syntax_errors, usize::from(has_syntax_errors));
            change(&mut self.files_among_tests, usize::from(file.record.role == Role::Test));
            change(&mut self.test_files, usize::from(has_tests(file)));
            self.languages.resize(self.languages.len().max(language + 1), 0);
            change(&mut self.languages[language], 1);
        }
    }
}

impl Snapshot {
    /// A name that the workspace never defines cannot be a call into it, and is not counted.
    pub fn undecided_calls(&self) -> usize {
        *self.totals.undecided_calls.get_or_init(|| self.files().map(|file| undecided_calls_in(self, file)).sum())
    }
}

fn has_tests(file: &File) -> bool {
    let has_role = |role| file.symbols().iter().any(|symbol| symbol.test_role == Some(role));
    if file.record.role != Role::Test {
        return has_role(TestRole::Marked);
    }
    !file.record.outline.test_blocks.is_empty()
        || Role::of(paths::file_name(file.path()), true) == Role::Test
        || has_role(TestRole::Marked)
        || has_role(TestRole::Named)
}

fn names_defined_in(index: &Snapshot, files: &[FileId]) -> impl Iterator<Item = Key> {
    let symbols = files.iter().filter_map(|&id| index.file(id)).flat_map(File::symbols);
    symbols.map(|symbol| Name::of(symbol.name()).key())
}

fn undecided_calls_in(index: &Snapshot, file: &File) -> usize {
    let uses = file.links.undecided.iter();
    uses.filter(|mention| mention.kind == LinkKind::Call && index.is_defined(mention.name)).count()
}

/// Those in the touched files, and elsewhere those of the names that have come to be defined, or ceased to be.
fn undecided_calls_at_stake(index: &Snapshot, touched: &[FileId], flipped: &FxHashSet<Key>) -> usize {
    let mut count = touched.iter().filter_map(|&id| index.file(id)).map(|file| undecided_calls_in(index, file)).sum();
    for &key in flipped.iter().filter(|&&key| index.defines(key)) {
        let others = index.holders(By::Doubt, key).iter().filter(|id| touched.binary_search(id).is_err());
        for file in others.filter_map(|&id| index.file(id)) {
            count += file.undecided_with_key(key).filter(|mention| mention.kind == LinkKind::Call).count();
        }
    }
    count
}
