//! What a language's test runners take for a test. Each `language.toml` says so under `[tests]`.

use naksh_model::{DefId, Expr, ExprId, Facts, LinkKind, LiteralKind, TestBlock, TestRole, Use, last_name};
use serde::Deserialize;

use crate::{Lines, Words};

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Testing {
    /// The files that runners collect, without their extension. If none are given, all in a folder of tests.
    pub files: Words,
    /// Files whose set-up is for every test in their folder and below.
    pub shared_files: Words,
    /// The whole names of the files that say how the tests of their folder are run.
    pub settings: Words,
    /// Folders whose files tests may load without naming them.
    pub resource_folders: Words,
    /// The comments that name files to be built into the program.
    embeds: Words,
    /// The classes whose tests are collected. If none are given, all that are not abstract.
    pub classes: Words,
    /// Those with one of these bases are too.
    pub base_classes: Words,
    /// The functions that are tests in a file that is collected.
    names: Words,
    /// Attributes that make a test of a function, wherever it is.
    attributes: Words,
    /// Attributes that make a fixture of a function.
    fixtures: Words,
    /// Their arguments that make it run without being asked for.
    automatic: Words,
    /// The names or attributes of functions that run around the tests of their class or file.
    set_up: Words,
    /// The functions that run around every test of their folder.
    folder_set_up: Words,
    /// The functions that are called with a title and a test.
    pub blocks: Words,
    /// The same for a group of tests.
    suites: Words,
}

impl Testing {
    /// Whether a test is a callback rather than a symbol.
    pub fn has_blocks(&self) -> bool {
        !self.blocks.is_empty()
    }

    pub fn has_attributes(&self) -> bool {
        !self.attributes.is_empty()
    }

    pub fn embeds_files(&self, line: &str) -> bool {
        line.split_whitespace().next().is_some_and(|word| self.embeds.contains(word))
    }

    pub(crate) fn role(&self, facts: &Facts, function: DefId, name: &str) -> Option<TestRole> {
        for attribute in facts.attributes_of(function) {
            let attribute_name = last_name(facts.names.text(attribute.name));
            if self.attributes.contains(attribute_name) {
                return Some(TestRole::Marked);
            }
            if self.fixtures.contains(attribute_name) {
                let is_automatic = facts[attribute.args].iter().any(|&arg| self.makes_automatic(facts, arg));
                return Some(if is_automatic { TestRole::SetUp } else { TestRole::Fixture });
            }
            if self.set_up.contains(attribute_name) {
                return Some(TestRole::SetUp);
            }
        }
        if self.folder_set_up.contains(name) {
            return Some(TestRole::FolderSetUp);
        }
        if self.set_up.contains(name) {
            return Some(TestRole::SetUp);
        }
        self.names.contains(name).then_some(TestRole::Named)
    }

    fn makes_automatic(&self, facts: &Facts, arg: ExprId) -> bool {
        let Expr::Labelled { label, value, .. } = facts[arg] else { return false };
        let is_off = matches!(facts[value], Expr::Literal { kind: LiteralKind::Boolean, text: Some(text), .. }
            if facts.names.text(text).eq_ignore_ascii_case("false"));
        self.automatic.contains(facts.names.text(label)) && !is_off
    }

    /// `facts.uses` must have their lines.
    pub(crate) fn blocks(&self, facts: &Facts, lines: &Lines) -> Box<[TestBlock]> {
        if !self.has_blocks() {
            return Box::default();
        }
        let calls = facts.uses.iter().filter(|mention| mention.kind == LinkKind::Call);
        calls.filter_map(|call| self.block(facts, lines, call)).collect()
    }

    fn block(&self, facts: &Facts, lines: &Lines, call: &Use) -> Option<TestBlock> {
        let Expr::Call { callee, args, end, .. } = facts[call.expr] else { return None };
        let [title, _, ..] = facts[args] else { return None };
        // `it.only(…)` is a test, and `test.describe(…)` a group.
        let mut is_suite = false;
        let mut head = callee;
        while let Expr::Member { object, name, .. } = facts[head] {
            is_suite |= self.suites.contains(facts.names.text(name));
            head = object;
        }
        let Expr::Name { name, .. } = facts[head] else { return None };
        let name = facts.names.text(name);
        if !self.blocks.contains(name) && !self.suites.contains(name) {
            return None;
        }
        Some(TestBlock {
            is_suite: is_suite || self.suites.contains(name),
            title: facts.string(title).map(Box::from),
            start_line: call.line,
            end_line: lines.line_of(end.saturating_sub(1)),
        })
    }
}
