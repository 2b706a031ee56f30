//! What a runner takes for a test, by the conventions that each language gives under `[tests]`.

use naksh_index::{File, Node, NodeId, Role};
use naksh_model::{FileId, Flags, Name, TestRole};
use naksh_resolve::paths;
use naksh_syntax::Testing;

use crate::Analysis;
use crate::hierarchy::Kin;

/// What a runner can be told to run.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Case<'a> {
    pub file: FileId,
    /// `None` for every test of the file.
    pub name: Option<&'a str>,
    pub class: String,
    pub line: u32,
    /// The test's function, if it has one.
    pub symbol: Option<NodeId>,
}

impl Case<'_> {
    pub fn whole(file: &File) -> Self {
        Case { file: file.id, name: None, class: String::new(), line: 0, symbol: None }
    }
}

impl<'a> Analysis<'a> {
    fn testing(self, file: &File) -> Option<&'a Testing> {
        self.language(file).map(|language| language.testing())
    }

    /// Whether a runner would collect tests from it, rather than it being a helper.
    pub(super) fn holds_tests(self, file: &File) -> bool {
        let Some(testing) = self.testing(file) else { return false };
        let is_among_tests = file.record.role == Role::Test;
        if testing.shared_files.contains(file.stem()) {
            return false;
        }
        let is_named_so = testing.files.is_empty() || testing.files.contains(file.stem());
        is_among_tests && (is_named_so || testing.blocks.iter().any(|name| file.mentions(Name::of(name)) > 0))
            || testing.has_attributes()
                && file.symbols().iter().any(|symbol| symbol.test_role == Some(TestRole::Marked))
    }

    /// Whether the file's tests are callbacks, which are no symbols.
    pub(crate) fn has_callback_tests(self, file: &File) -> bool {
        let has_test_symbols = || file.symbols().iter().any(|symbol| symbol.test_role.is_some());
        file.record.role == Role::Test
            && self.testing(file).is_some_and(Testing::has_blocks)
            && (!file.record.outline.test_blocks.is_empty() || !has_test_symbols())
    }

    pub(super) fn is_shared_set_up(self, file: &File) -> bool {
        self.testing(file).is_some_and(|testing| testing.shared_files.contains(file.stem()))
    }

    pub(super) fn is_runner_settings(self, path: &str) -> bool {
        let name = paths::file_name(path);
        self.indexer.catalog.languages().iter().any(|language| language.testing().settings.contains(name))
    }

    pub(super) fn is_test(self, node: Node) -> bool {
        match node.symbol.and_then(|symbol| symbol.test_role) {
            Some(TestRole::Marked) => true,
            Some(TestRole::Named) => match node.parent().filter(|parent| parent.symbol.is_some()) {
                Some(parent) => !parent.kind().is_callable() && node.file.record.role == Role::Test,
                None => self.holds_tests(node.file),
            },
            _ => false,
        }
    }

    /// The test that is a callback and holds a line of `user`.
    pub(super) fn callback_around(self, user: Node<'a>, line: u32) -> Option<Case<'a>> {
        let file = user.file;
        let mut tests = file.record.outline.test_blocks.iter().filter(|block| !block.is_suite);
        let test = tests.find(|test| (test.start_line..=test.end_line).contains(&line))?;
        // A helper that makes tests is followed to its callers.
        let is_entry = self.language(file).is_some_and(|language| language.conventions().is_entry_point(user.name()));
        let is_in_helper = user.kind().is_callable() && !is_entry && user.lines().0 < test.start_line;
        if is_in_helper || !self.holds_tests(file) {
            return None;
        }
        match test.title.as_deref() {
            Some(title) => Some(Case { name: Some(title), line: test.start_line, ..Case::whole(file) }),
            None => Some(Case::whole(file)),
        }
    }

    /// A test of a base class runs under the names of those that derive from it.
    pub(super) fn cases_of_test(self, test: Node<'a>) -> Vec<Case<'a>> {
        let Some(symbol) = test.symbol else { return Vec::new() };
        let case = |file: &File, class: String| Case {
            file: file.id,
            name: Some(symbol.name()),
            class,
            line: symbol.name_line,
            symbol: self.node_id(test.file, symbol.key),
        };
        let Some(class) = self.type_that_holds(test) else { return vec![case(test.file, symbol.container().into())] };
        let mut cases = Vec::new();
        for heir in self.lineage(class, Kin::Heirs).into_iter().filter(|&heir| self.is_collected(heir)) {
            let file = if heir.reference() == class.reference() { test.file } else { heir.file };
            cases.push(case(file, heir.label()));
        }
        // The project may tell its runner to collect other names.
        if cases.is_empty() && self.holds_tests(test.file) {
            cases.push(Case::whole(test.file));
        }
        cases
    }

    /// The files of the tests that a class has, or passes on.
    pub(super) fn cases_of_class(self, class: Node<'a>) -> Vec<Case<'a>> {
        let has_tests = |class: Node<'a>| {
            let blocks = &class.file.record.outline.test_blocks;
            let (first, last) = class.lines();
            blocks.iter().any(|block| (first..=last).contains(&block.start_line))
                || self.with_members(class).into_iter().any(|member| self.is_test(self.index.node(member)))
        };
        let mut files = Vec::new();
        for heir in self.lineage(class, Kin::Heirs).into_iter().filter(|heir| self.holds_tests(heir.file)) {
            if self.lineage(heir, Kin::Bases).into_iter().any(has_tests) {
                files.push(Case::whole(heir.file));
            }
        }
        files
    }

    pub(super) fn cases_under(self, folder: &str) -> Vec<Case<'a>> {
        self.index.files_under(folder).filter(|file| self.holds_tests(file)).map(Case::whole).collect()
    }

    fn is_collected(self, class: Node<'a>) -> bool {
        let (Some(symbol), Some(testing)) = (class.symbol, self.testing(class.file)) else { return false };
        if symbol.flags.contains(Flags::ABSTRACT)
            || class.kind() != naksh_model::SymbolKind::Class && !testing.classes.is_empty()
        {
            return false;
        }
        if testing.classes.is_empty() {
            return true;
        }
        let has_runner_base = |node: Node| {
            let bases = node.symbol.map(|symbol| node.file.record.outline.details(symbol).bases).unwrap_or_default();
            bases.iter().any(|base| testing.base_classes.contains(base))
        };
        self.holds_tests(class.file)
            && (testing.classes.contains(symbol.name())
                || self.lineage(class, Kin::Bases).into_iter().any(has_runner_base))
    }

    fn lineage(self, class: Node<'a>, kin: Kin) -> Vec<Node<'a>> {
        let own = Vec::from_iter(self.index.graph().id(class.reference()));
        self.with_kin(own, kin, usize::MAX).into_iter().flatten().map(|id| self.index.node(id)).collect()
    }
}
