//! The import that a read of the environment needs.

use naksh_model::ScopeId;
use tree_sitter::Node;

use super::settings::Import;
use super::{Source, TextEdit, named_children, pattern};

impl Source<'_> {
    /// `None` if the read at byte `first` needs none.
    pub(super) fn import(&self, first: usize) -> Result<Option<TextEdit>, &'static str> {
        let facts = self.language.parse(self.text).map_err(|_| "its file could not be parsed")?.facts;
        let imported = self.settings.imported.as_deref().map(pattern);
        let mut is_there = false;
        for def in &facts.defs {
            if def.name.is_none_or(|name| facts.names.text(name) != self.settings.needs) {
                continue;
            }
            let at = def.name_span.start as usize;
            let line = self.text[self.line_start(at)..self.next_line_start(at)].trim();
            if def.scope != ScopeId::FILE || !imported.as_ref().is_some_and(|imported| imported.is_match(line)) {
                return Err("its file gives another meaning to the name by which the environment is read");
            }
            is_there |= at < first && self.is_unconditional(at);
        }
        Ok(self.settings.import.as_ref().filter(|_| !is_there).map(|import| self.add(import)))
    }

    fn is_unconditional(&self, at: usize) -> bool {
        self.nodes_around(at..at + 1).all(|node| node.kind() != "block")
    }

    fn add(&self, import: &Import) -> TextEdit {
        let line_end = self.line_end();
        let insert = |at: usize, text: String| TextEdit { bytes: at..at, text };
        let statements = named_children(self.tree.root_node());
        let list =
            statements.iter().flat_map(|&statement| named_children(statement)).find(|it| it.kind() == import.list);
        if let Some(list) = list.filter(|list| list.start_position().row < list.end_position().row) {
            // The standard library's come first, in order, and have no dot.
            let is_later = |entry: &Node| {
                let written = &self.text[entry.child_by_field_name("path").unwrap_or(*entry).byte_range()];
                written.contains('.') || *written > *import.entry
            };
            let earlier = named_children(list).into_iter().take_while(|entry| !is_later(entry)).last();
            let at = self.next_line_start(earlier.map_or(list.start_byte(), |entry| entry.end_byte()));
            if at < list.end_byte() {
                return insert(at, format!("\t{}{line_end}", import.entry));
            }
        }
        let is_docstring = |node: &Node| {
            import.after_docstring && self.text[node.byte_range()].ends_with(['"', '\'']) && {
                named_children(*node).first().is_some_and(|only| self.settings.strings.contains(only.kind()))
            }
        };
        let comes_before =
            |node: &Node| node.kind() == "comment" || import.after.contains(node.kind()) || is_docstring(node);
        let mut place = statements.iter().position(|node| !comes_before(node)).unwrap_or(statements.len() - 1);
        let is_among_imports = statements[place].kind().contains("import");
        while place > 0 && self.describes_next(statements[place - 1], statements[place]) {
            place -= 1;
        }
        let gap = if is_among_imports { "" } else { line_end };
        insert(self.line_start(statements[place].start_byte()), format!("{}{line_end}{gap}", import.line))
    }

    /// Whether it is a comment about the statement below it, and not one that the file must begin with.
    fn describes_next(&self, node: Node, next: Node) -> bool {
        let written = &self.text[node.byte_range()];
        let has_own_line = self.line_start(node.start_byte()) == node.start_byte();
        let is_header = written.starts_with("#!") || written.contains("coding");
        node.kind() == "comment"
            && has_own_line
            && !is_header
            && node.end_position().row + 1 == next.start_position().row
    }
}
