//! A syntax tree copied into one array.
//!
//! Rules look at parents, siblings and children many times over. Each such step costs a search in tree-sitter and an
//! index here.

mod allocator;
mod grammar;
mod internals;

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};

use tree_sitter::{Language, ParseOptions, Parser};

use crate::ParseError;
use crate::fuel::Fuel;
use crate::hints::Marks;
pub use allocator::choose_allocator;
pub use grammar::Grammar;

pub type NodeId = u32;

const NONE: NodeId = NodeId::MAX;
pub const ERROR_KIND: u16 = u16::MAX;

/// `internals.c` writes these.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Node {
    pub kind: u16,
    pub field: u16,
    pub start: u32,
    pub end: u32,
    pub is_named: bool,
    pub is_comment: bool,
    has_children: bool,
    parent: NodeId,
    previous: NodeId,
    next: NodeId,
}

impl Node {
    pub fn bytes(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn span(&self) -> naksh_model::Span {
        naksh_model::Span::new(self.start, self.end)
    }

    /// A named node that is not a comment.
    pub fn is_code(&self) -> bool {
        self.is_named && !self.is_comment
    }
}

/// What is known of a grammar's kinds of node by their names.
pub struct Kinds {
    /// Some grammars leave it unnamed, but it takes a position in a pattern.
    wildcard: u16,
    is_string: Vec<bool>,
}

impl Kinds {
    pub fn of(grammar: &Language) -> Kinds {
        let names =
            (0..grammar.node_kind_count() as u16).map(|kind| grammar.node_kind_for_id(kind).unwrap_or_default());
        Kinds {
            wildcard: grammar.id_for_node_kind("_", false),
            is_string: names.map(|name| name.contains("string") || name.ends_with("symbol")).collect(),
        }
    }
}

pub struct Tree {
    nodes: Vec<Node>,
    /// Each step from a node to its sibling spends some.
    pub fuel: Fuel,
}

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// A lexer that looks far ahead again and again asks for many pieces, which is how its work is counted.
const PIECE_BYTES: usize = 1024;
/// Tree-sitter reports after every hundred steps. Recovering from an error makes them dearer.
const FUEL_PER_REPORT: u64 = 1000;
const FUEL_PER_REPORT_IN_ERROR: u64 = 5000;

pub fn parse(grammar: &Language, text: &[u8], fuel: &Fuel) -> Result<tree_sitter::Tree, ParseError> {
    PARSER.with_borrow_mut(|parser| {
        parser.set_language(grammar).map_err(|error| ParseError::Language(error.to_string()))?;
        let mut report = |state: &tree_sitter::ParseState| {
            fuel.spend(if state.has_error() { FUEL_PER_REPORT_IN_ERROR } else { FUEL_PER_REPORT });
            if fuel.is_spent() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let mut read = |at: usize, _| {
            let piece = text.get(at..text.len().min(at + PIECE_BYTES)).unwrap_or_default();
            fuel.spend(piece.len() as u64);
            piece
        };
        let options = ParseOptions::new().progress_callback(&mut report);
        parser.parse_with_options(&mut read, None, Some(options)).ok_or(ParseError::TooCostly)
    })
}

impl Tree {
    pub fn new(fuel: Fuel) -> Tree {
        Tree { nodes: Vec::new(), fuel }
    }

    /// Copies the nodes of `syntax`, moved by `shift` bytes, and returns the copy's root.
    pub fn append(&mut self, syntax: &tree_sitter::Tree, kinds: &Kinds, shift: i64, parent: Option<NodeId>) -> NodeId {
        let root = self.nodes.len();
        internals::copy_tree(syntax, &mut self.nodes);
        self.nodes[root].parent = parent.unwrap_or(NONE);
        for node in &mut self.nodes[root..] {
            node.is_named |= node.kind == kinds.wildcard && node.bytes().len() == 1;
            node.start = (i64::from(node.start) + shift).max(0) as u32;
            node.end = (i64::from(node.end) + shift).max(0) as u32;
        }
        root as NodeId
    }

    /// Makes `parent` the parent of `child`, though that does not list it among its children.
    pub fn adopt(&mut self, child: NodeId, parent: NodeId) {
        self.nodes[child as usize].parent = parent;
    }

    /// Moves each node to the place that `place` gives for it, and returns the places that the nodes had.
    pub fn relocate(&mut self, place: impl Fn(naksh_model::Span) -> naksh_model::Span) -> Vec<naksh_model::Span> {
        let former: Vec<_> = self.nodes.iter().map(Node::span).collect();
        for node in &mut self.nodes {
            let span = place(node.span());
            (node.start, node.end) = (span.start, span.end);
        }
        former
    }

    /// Counts the tokens of these kinds as code.
    pub fn name_tokens(&mut self, kinds: &[u16]) {
        for node in self.nodes.iter_mut().filter(|node| kinds.contains(&node.kind)) {
            node.is_named = true;
        }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        present(self[id].parent)
    }

    pub fn first_child(&self, id: NodeId) -> Option<NodeId> {
        self[id].has_children.then_some(id + 1)
    }

    pub fn next_sibling(&self, id: NodeId) -> Option<NodeId> {
        self.fuel.spend(1);
        present(self[id].next)
    }

    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.first_child(id), |&child| self.next_sibling(child))
    }

    pub fn later_siblings(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.next_sibling(id), |&sibling| self.next_sibling(sibling))
    }

    /// Nearest first.
    pub fn earlier_siblings(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(present(self[id].previous), |&sibling| {
            self.fuel.spend(1);
            present(self[sibling].previous)
        })
    }

    /// Where the outermost strings and the comments are.
    pub fn marks(&self, kinds: &Kinds) -> Marks {
        let mut marks = Marks::default();
        for node in self.nodes.iter().filter(|node| node.is_named) {
            let Some(&is_string) = kinds.is_string.get(usize::from(node.kind)) else { continue };
            if node.is_comment {
                marks.comments.push(node.bytes());
            } else if is_string && marks.strings.last().is_none_or(|outer| outer.end <= node.start as usize) {
                marks.strings.push(node.bytes());
            }
        }
        marks
    }
}

fn present(id: NodeId) -> Option<NodeId> {
    (id != NONE).then_some(id)
}

impl std::ops::Index<NodeId> for Tree {
    type Output = Node;
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }
}
