//! A syntax tree copied into one array.
//!
//! Rules look at parents, siblings and children many times over. Each such step costs a search in tree-sitter and an
//! index here.

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};
use std::sync::Once;

use tree_sitter::{Allocator, Language, ParseOptions, Parser};

use crate::ParseError;
use crate::fuel::Fuel;
use crate::hints::Marks;

pub type NodeId = u32;

const NONE: NodeId = NodeId::MAX;
pub const ERROR_KIND: u16 = u16::MAX;

#[derive(Clone, Copy)]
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

pub struct Tree {
    nodes: Vec<Node>,
    /// Each step from a node to its sibling spends some.
    pub fuel: Fuel,
}

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// Parsing is mostly small allocations, at which mimalloc is faster than the system.
pub fn choose_allocator() {
    use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};
    static CHOSEN: Once = Once::new();
    let allocator = Allocator { malloc: mi_malloc, calloc: mi_calloc, realloc: mi_realloc, free: mi_free };
    // SAFETY: every use of tree-sitter begins with a catalog, which is made only after this.
    CHOSEN.call_once(|| unsafe { tree_sitter::set_allocator(Some(allocator)) });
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

    /// Copies the nodes under `root`, moved by `shift` bytes, and returns the copy's root.
    pub fn append(&mut self, root: tree_sitter::Node, shift: i64, parent: Option<NodeId>) -> NodeId {
        let first = self.nodes.len() as NodeId;
        self.nodes.reserve(root.descendant_count());
        let wildcard = root.language().id_for_node_kind("_", false);
        // A kind is named or not wherever it stands, and asking a node is slow.
        let mut named = vec![None; root.language().node_kind_count()];
        let mut cursor = root.walk();
        let (mut parent, mut previous) = (parent.unwrap_or(NONE), NONE);
        loop {
            let (node, id) = (cursor.node(), self.nodes.len() as NodeId);
            let (kind, field) = (node.kind_id(), cursor.field_id().map_or(0, u16::from));
            let has_children = cursor.goto_first_child();
            let is_named = match named.get_mut(usize::from(kind)) {
                Some(known) => *known.get_or_insert_with(|| node.is_named()),
                None => node.is_named(),
            };
            self.nodes.push(Node {
                kind,
                field,
                start: (node.start_byte() as i64 + shift).max(0) as u32,
                end: (node.end_byte() as i64 + shift).max(0) as u32,
                // Some grammars leave the wildcard unnamed, but it takes a position in a pattern.
                is_named: is_named || kind == wildcard && node.byte_range().len() == 1,
                is_comment: kind != ERROR_KIND && node.is_extra(),
                has_children,
                parent,
                previous,
                next: NONE,
            });
            if previous != NONE {
                self.nodes[previous as usize].next = id;
            }
            (parent, previous) = if has_children { (id, NONE) } else { (parent, id) };
            while previous != NONE && !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return first;
                }
                (parent, previous) = (self[parent].parent, parent);
            }
        }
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
    pub fn marks(&self, grammar: &Language) -> Marks {
        let mut is_string = vec![None; grammar.node_kind_count()];
        let mut marks = Marks::default();
        for node in self.nodes.iter().filter(|node| node.is_named) {
            let Some(known) = is_string.get_mut(usize::from(node.kind)) else { continue };
            let is_string = *known.get_or_insert_with(|| {
                grammar
                    .node_kind_for_id(node.kind)
                    .is_some_and(|kind| kind.contains("string") || kind.ends_with("symbol"))
            });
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
