//! The rule language of `grammars/*/facts.rules`, which `docs/languages.md` describes.
//!
//! Rules are indexed by node kind, so a file is lowered in one pass and a language loads in about a millisecond.

#[cfg(test)]
mod fuzz;
mod parser;
mod selector;
mod signature;

use naksh_model::{DefKind, Flags, LiteralKind, Passing, Visibility};
use serde::Deserialize;

use crate::pattern::Pattern;
use crate::tree::{NodeId, Tree};
pub use parser::{compile, failure_of, keyword};
pub use selector::{Nodes, Selector};
pub use signature::{ANY, check_arity};

/// The verbs of one kind of rule file.
pub trait Verbs: Sized {
    fn named(word: &str) -> Result<Self, String>;
    /// Whether the verb, which the rule spells as `word`, is given what it takes.
    fn check(word: &str, action: &Action<Self>) -> Result<(), String>;
}

pub struct Rules<V = Verb> {
    pub rules: Vec<Rule<V>>,
    /// For each node kind and role, its rules in order of precedence.
    pub by_kind: Vec<[Vec<u16>; 4]>,
    /// For each node kind, whether control flow forks there.
    pub forks: Vec<bool>,
    pub kinds: crate::tree::Kinds,
    /// The kinds of token that have a rule, and so count as code.
    pub tokens: Vec<u16>,
    /// Kinds and fields that the rules name and the grammar lacks. Rules are shared by related grammars, so these
    /// match nothing and are no error.
    pub unknown_names: Vec<String>,
}

/// What a node is read as.
#[derive(Clone, Copy)]
pub enum Role {
    Value,
    /// A pattern, which binds names.
    Binding,
    /// A condition that is known to be true.
    Holds,
    /// A condition that is known to be false.
    Fails,
}

pub struct Rule<V = Verb> {
    pub condition: Condition,
    pub terms: Vec<Term<V>>,
}

pub enum Term<V = Verb> {
    Select(Selector),
    Text(String),
    /// The first of these that gives anything.
    Either(Vec<Term<V>>),
    Action(Action<V>),
}

pub struct Action<V = Verb> {
    pub verb: V,
    pub args: Vec<Term<V>>,
    pub options: Vec<(Setting, Term<V>)>,
    pub flags: Vec<(Flags, Condition)>,
    /// The last that holds is taken.
    pub visibilities: Vec<(Visibility, Condition)>,
    pub passings: Vec<(Passing, Condition)>,
}

impl Action {
    pub fn option(&self, wanted: Setting) -> Option<&Term> {
        self.options.iter().find(|(setting, _)| *setting == wanted).map(|(_, term)| term)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Setting {
    Type,
    Value,
    Label,
    Span,
    Context,
    /// Where the type starts, if that is before its node.
    From,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    // Expressions.
    Name,
    TypeName,
    MacroName,
    Path,
    Member,
    TypeMember,
    Field,
    Call,
    Apply,
    Index,
    This,
    Super,
    Builtin,
    Instance,
    TypeOf,
    ClassOf,
    Load,
    Root,
    Tuple,
    Nth,
    Union,
    Intersection,
    First,
    Await,
    Payload,
    Case,
    Labelled,
    Spread,
    #[serde(skip)]
    Literal(LiteralKind),
    Exactly,
    Optional,
    Roughly,
    Keyed,
    Joined,
    Listed,
    Nothing,
    Unknown,
    Subject,
    Position,
    // Declarations.
    #[serde(skip)]
    Define(DefKind),
    Namespace,
    Package,
    Bind,
    Declare,
    Attribute,
    Param,
    Bound,
    Import,
    Glob,
    Returns,
    Result,
    Receiver,
    Extends,
    Implements,
    Assign,
    Expect,
    Convert,
    Flag,
    Section,
    Restrict,
    Annotate,
    VisibleIn,
    Unpack,
    Holds,
    Fails,
    Narrow,
    Outer,
    Tolerate,
    Erase,
    Configure,
    Constrain,
    // Ways to read.
    Scope,
    Branch,
    Typed,
    Untyped,
    Importing,
    Mark,
    Reparse,
    Expand,
    Captures,
    MacroBody,
    Words,
    Skip,
    Each,
}

/// Holds when all its tests do.
#[derive(Default)]
pub struct Condition(pub Vec<(bool, Test)>);

pub enum Test {
    Exists(Selector),
    TextIn(Selector, Vec<String>),
    TextMatches(Selector, Pattern),
    In(Place),
}

impl Condition {
    #[inline]
    pub fn holds<'t>(
        &self,
        tree: &Tree,
        node: NodeId,
        text_of: impl Fn(NodeId) -> &'t str,
        is_in: impl Fn(Place) -> bool,
    ) -> bool {
        let passes = |test: &Test| match test {
            Test::Exists(selector) => selector.any(tree, node, |_| true),
            Test::TextIn(selector, words) => selector.any(tree, node, |found| {
                let text = text_of(found);
                words.iter().any(|word| word == text)
            }),
            Test::TextMatches(selector, pattern) => selector.any(tree, node, |found| pattern.is_match(text_of(found))),
            Test::In(place) => is_in(*place),
        };
        self.0.iter().all(|(expected, test)| passes(test) == *expected)
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    /// Directly in the body of a type.
    Class,
    /// Directly in the file or a module.
    Module,
    /// In a type annotation.
    Type,
    /// In an import.
    Import,
}
