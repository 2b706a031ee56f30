//! The safe side of `internals.c`.

use tree_sitter::Language;
use tree_sitter::ffi::{TSLanguage, TSTree};

use super::Node;

/// It makes parsing a tenth faster. A larger table would be out of the processor's cache.
const WIDENED_TABLE_BYTES: usize = 3 << 19;

unsafe extern "C" {
    fn naksh_copy_tree(tree: *const TSTree, nodes: *mut Node, first: u32, capacity: u32) -> u32;
    fn naksh_widen_table(language: *const TSLanguage, most_bytes: usize) -> *const TSLanguage;
}

/// Adds the nodes of `tree`, each before its children. The root gets no parent.
pub fn copy_tree(tree: &tree_sitter::Tree, nodes: &mut Vec<Node>) {
    let count = tree.root_node().descendant_count();
    let first = nodes.len();
    nodes.reserve(count);
    // SAFETY: the handle is only a second name for `tree`, and is never dropped.
    let raw = unsafe { std::ptr::read(tree) }.into_raw();
    // SAFETY: there is room for `count` nodes, which is at least one, and the function says how many it has written.
    unsafe {
        let end = naksh_copy_tree(raw, nodes.as_mut_ptr(), first as u32, (first + count) as u32);
        nodes.set_len(end as usize);
    }
}

/// The same grammar, which parses faster. Call it once for each, since its memory is never freed.
pub fn widened(grammar: Language) -> Language {
    // SAFETY: a grammar that is built in lives for ever, and so does the copy.
    unsafe { Language::from_raw(naksh_widen_table(grammar.into_raw(), WIDENED_TABLE_BYTES)) }
}

#[cfg(test)]
mod tests {
    use super::{copy_tree, widened};
    use crate::fuel::Fuel;
    use crate::tree::{ERROR_KIND, NONE, parse};
    use crate::{Catalog, data};

    /// Kind, field, bytes, depth, and whether it is named, is a comment and has children.
    type Seen = (u16, u16, std::ops::Range<usize>, usize, [bool; 3]);

    fn by_cursor(tree: &tree_sitter::Tree) -> Vec<Seen> {
        let (mut seen, mut cursor, mut depth) = (Vec::new(), tree.walk(), 0);
        loop {
            let node = cursor.node();
            let traits = [node.is_named(), node.is_extra() && node.kind_id() != ERROR_KIND, node.child_count() > 0];
            seen.push((node.kind_id(), cursor.field_id().map_or(0, u16::from), node.byte_range(), depth, traits));
            if cursor.goto_first_child() {
                depth += 1;
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return seen;
                }
                depth -= 1;
            }
        }
    }

    fn by_copy(tree: &tree_sitter::Tree) -> Vec<Seen> {
        let mut nodes = Vec::new();
        copy_tree(tree, &mut nodes);
        let mut seen: Vec<Seen> = Vec::new();
        let mut last_child = vec![NONE; nodes.len() + 1];
        for (id, node) in (0..).zip(&nodes) {
            let previous = std::mem::replace(&mut last_child[node.parent.wrapping_add(1) as usize], id);
            assert_eq!(node.previous, previous);
            assert!(previous == NONE || nodes[previous as usize].next == id);
            let depth = seen.get(node.parent as usize).map_or(0, |parent| parent.3 + 1);
            seen.push((
                node.kind,
                node.field,
                node.bytes(),
                depth,
                [node.is_named, node.is_comment, node.has_children],
            ));
        }
        assert!(last_child.iter().all(|&last| last == NONE || nodes[last as usize].next == NONE));
        seen
    }

    /// The prelude of another language is full of errors, which give the oddest trees.
    #[test]
    fn a_copy_from_a_widened_grammar_is_what_the_cursor_shows_of_the_plain_one() {
        let catalog = Catalog::new(&[], &Default::default()).unwrap();
        let prelude =
            |language: &std::sync::Arc<crate::Language>| language.spec.prelude.as_deref().and_then(data::file);
        let foreign = catalog.languages().iter().filter_map(prelude).map(|text| &text[..text.floor_char_boundary(300)]);
        let foreign: Vec<&str> = foreign.chain(["", " \n", "// a"]).collect();
        let mut checked = 0;
        for language in catalog.languages() {
            let Some(plain) = crate::catalog::built_in_grammar(&language.spec.grammar) else { continue };
            let wide = widened(plain.clone());
            for text in foreign.iter().copied().chain(prelude(language)) {
                let tree_of = |grammar| parse(grammar, text.as_bytes(), &Fuel::for_text(text.as_bytes())).unwrap();
                assert_eq!(by_copy(&tree_of(&wide)), by_cursor(&tree_of(&plain)), "{}: {text}", language.name);
                checked += 1;
            }
        }
        assert!(checked > 200);
    }
}
