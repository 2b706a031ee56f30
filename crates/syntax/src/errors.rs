//! Where a grammar could not read a file.

use naksh_model::{Span, SyntaxError};
use tree_sitter::Tree;

use crate::Lines;

const MAX_ERRORS: usize = 100;

/// `place` says where bytes of the tree are in `text`.
pub fn find(tree: &Tree, text: &str, place: impl Fn(Span) -> Span) -> Box<[SyntaxError]> {
    if !tree.root_node().has_error() {
        return Box::default();
    }
    let lines = Lines::new(text);
    let mut errors = Vec::new();
    let mut pending = vec![tree.root_node()];
    while let Some(node) = pending.pop().filter(|_| errors.len() < MAX_ERRORS) {
        let before = pending.len();
        if !node.is_error() {
            pending.extend(node.children(&mut node.walk()).filter(|child| child.has_error()));
            pending[before..].reverse();
        }
        // What is missing may be a token that has no node, and then its parent stands for it.
        if pending.len() == before {
            let Span { start, end } = place(node.byte_range().into());
            errors.push(SyntaxError {
                start_line: lines.line_of(start),
                end_line: lines.line_of(end.saturating_sub(1).max(start)),
                missing: node.is_missing().then(|| node.kind().into()),
            });
        }
    }
    errors.into()
}
