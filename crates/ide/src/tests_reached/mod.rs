//! The tests from which a change can be reached, the nearest first.
//!
//! Invariant: a test is left out only if no chain leads to it but a far-fetched one, or the result says that it was.
//! Code is called untested only if the search ran to its end.

mod cases;
mod chains;
mod data;
mod leads;
mod nearest;
mod top_level;

use naksh_index::{File, NodeId, Role};
use naksh_model::{FileId, Flags, SymbolKey, SymbolRef};
use rustc_hash::FxHashSet;

use crate::Analysis;
use crate::changes::{Change, ChangedSymbol, Comparison};
use chains::Chains;
use leads::Vertex;

pub struct Test<'a> {
    pub file: &'a File,
    /// `None` for every test of the file.
    pub name: Option<&'a str>,
    pub class: String,
    /// Where a test that has a name begins.
    pub line: u32,
    /// From what the test uses to what was changed.
    pub via: Vec<NodeId>,
    /// The chain holds an undecided use.
    pub is_possible: bool,
}

pub struct TestsReached<'a> {
    /// Proven chains first, the nearest first.
    pub tests: Vec<Test<'a>>,
    /// The search stopped before it had seen all that may reach the change.
    pub is_cut: bool,
}

pub struct Selection<'a> {
    pub reached: TestsReached<'a>,
    /// The number of files of tests that reach the change only from farther away, and are not in `reached`.
    pub files_left_out: usize,
    /// The changed functions that no test reaches. `None` if that is not known.
    pub untested: Option<Vec<NodeId>>,
}

impl<'a> Analysis<'a> {
    pub fn tests_reaching(self, seeds: &[NodeId]) -> TestsReached<'a> {
        let chains = Chains::from(self, seeds.iter().map(|&seed| Vertex::Node(seed)).collect());
        TestsReached { tests: self.list_tests(&chains), is_cut: chains.is_cut }
    }

    /// `unread` are the changed files that the comparison lacks, such as images.
    pub fn select_tests(
        self,
        comparison: &Comparison,
        symbols: &[ChangedSymbol],
        affected: &[NodeId],
        unread: &[String],
    ) -> Selection<'a> {
        let mut seeds: Vec<Vertex> = affected.iter().map(|&node| Vertex::Node(node)).collect();
        for &file in &comparison.changed {
            let has_changed_symbols = symbols.iter().any(|changed| changed.file == file);
            seeds.extend(self.seed_of_file(comparison.path(file), has_changed_symbols));
            if top_level::has_changed(comparison, symbols, file) {
                let node = self.index.graph().id(SymbolRef { file, key: SymbolKey::FILE });
                seeds.extend(node.map(Vertex::Node));
            }
        }
        seeds.extend(unread.iter().filter_map(|path| self.seed_of_file(path, false)));
        let chains = Chains::from(self, seeds);

        let untested = self.untested(&chains, symbols);
        let mut tests = self.list_tests(&chains);
        let all_files: FxHashSet<FileId> = tests.iter().map(|test| test.file.id).collect();
        let kept_files = nearest::files(self, &chains, &all_files);
        tests.retain(|test| kept_files.contains(&test.file.id));
        Selection {
            reached: TestsReached { tests, is_cut: chains.is_cut },
            files_left_out: all_files.len() - kept_files.len(),
            untested: Some(untested).filter(|untested| !chains.is_cut || untested.is_empty()),
        }
    }

    /// For a file that matters as a whole, and not only through its symbols.
    fn seed_of_file(self, path: &str, has_changed_symbols: bool) -> Option<Vertex<'a>> {
        let file = self.index.file_at(path);
        let Some(node) = file.and_then(|file| self.index.graph().ids_in(file).next()) else {
            let is_code = self.indexer.catalog.is_only_code(path, "") && !naksh_syntax::hints::is_template(path);
            return (!is_code || self.is_runner_settings(path)).then(|| Vertex::Path(path.into()));
        };
        let file = self.index.node(node).file;
        let is_set_up = !has_changed_symbols && self.is_shared_set_up(file);
        (data::is_data(file) || self.is_runner_settings(path) || is_set_up).then_some(Vertex::Node(node))
    }

    fn list_tests(self, chains: &Chains<'a>) -> Vec<Test<'a>> {
        let mut tests = Vec::new();
        for (case, via, is_possible) in chains.nearest_cases() {
            let Some(file) = self.index.file(case.file) else { continue };
            tests.push(Test { file, name: case.name, class: case.class.clone(), line: case.line, via, is_possible });
        }
        let whole: FxHashSet<FileId> =
            tests.iter().filter(|test| test.name.is_none() && !test.is_possible).map(|test| test.file.id).collect();
        tests.retain(|test| test.name.is_none() || !whole.contains(&test.file.id));
        tests
    }

    fn untested(self, chains: &Chains, symbols: &[ChangedSymbol]) -> Vec<NodeId> {
        let tested = chains.tested_nodes();
        let mut untested = Vec::new();
        for changed in symbols.iter().filter(|changed| changed.change != Change::Removed) {
            let Some(id) = self.index.graph().id(SymbolRef { file: changed.file, key: changed.symbol.key }) else {
                continue;
            };
            let node = self.index.node(id);
            let has_body = !changed.symbol.flags.contains(Flags::SIGNATURE);
            if node.kind().is_callable() && has_body && node.file.record.role == Role::Source && !tested.contains(&id) {
                untested.push(id);
            }
        }
        untested
    }
}
