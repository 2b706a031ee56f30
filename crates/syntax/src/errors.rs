//! Where a grammar could not read a file.

use naksh_model::{Span, SyntaxError};
use tree_sitter::{Node, Tree};

use crate::Lines;

const MAX_ERRORS: usize = 100;

/// `place` says where bytes of the tree are in `text`.
pub fn find(tree: &Tree, text: &str, ended_by_bracket: &[String], place: impl Fn(Span) -> Span) -> Box<[SyntaxError]> {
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
        if pending.len() == before && !lacks_only_last_semicolon(node, ended_by_bracket) {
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

/// `node` is an error, or has one that is in none of its children.
fn lacks_only_last_semicolon(node: Node, item_kinds: &[String]) -> bool {
    let is_item = |part: &Node| item_kinds.iter().any(|kind| kind == part.kind()) && !part.has_error();
    if node.is_error() {
        // The parser has set the last item aside, whole.
        let mut later = std::iter::successors(node.next_sibling(), Node::next_sibling);
        return node.child_count() == 1
            && node.child(0).is_some_and(|item| is_item(&item))
            && node.prev_sibling().is_some_and(|before| are_apart(before, node))
            && later.find(|part| part.is_error() || !part.is_extra()).is_some_and(|next| next.kind() == ")");
    }
    // The parser has made up a `;`, which has no node.
    let parts: Vec<Node> = node.children(&mut node.walk()).filter(|part| !part.is_extra()).collect();
    matches!(&parts[..], [.., last, bracket] if is_item(last) && bracket.kind() == ")")
        && parts.windows(2).all(|pair| are_apart(pair[0], pair[1]))
}

fn are_apart(one: Node, next: Node) -> bool {
    !one.is_named() || !next.is_named() || one.end_position().row < next.start_position().row
}
