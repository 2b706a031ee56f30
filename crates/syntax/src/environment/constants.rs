//! A constant that is to hold a read must become a variable.

use tree_sitter::Node;

use super::{Source, TextEdit, descendants, lineage, named_children};

const KEYWORD: &str = "const";

impl Source<'_> {
    /// Whether the name stands anywhere that only a constant may, other than at byte `declared_at`.
    pub fn needs_constant(&self, name: &str, declared_at: Option<usize>) -> bool {
        let is_use = |node: &Node| &self.text[node.byte_range()] == name && Some(node.start_byte()) != declared_at;
        let is_in_constant = |node: Node| {
            self.constant_declaration(node).is_some() || lineage(node).any(|outer| self.is_constant_place(outer))
        };
        descendants(self.tree.root_node()).into_iter().filter(is_use).any(is_in_constant)
    }

    pub(super) fn constant_declaration<'t>(&self, node: Node<'t>) -> Option<Node<'t>> {
        let kinds = &self.settings.constant.as_ref()?.declaration;
        let declaration = lineage(node).find(|outer| kinds.contains(outer.kind()))?;
        self.keyword_of(declaration).map(|_| declaration)
    }

    fn keyword_of<'t>(&self, declaration: Node<'t>) -> Option<Node<'t>> {
        let mut pending: Vec<Node> = declaration.children(&mut declaration.walk()).collect();
        while let Some(node) = pending.pop() {
            if &self.text[node.byte_range()] == KEYWORD {
                return Some(node);
            } else if node.kind().contains("modifier") {
                pending.extend(node.children(&mut node.walk()));
            }
        }
        None
    }

    fn members<'t>(&self, declaration: Node<'t>) -> Vec<Node<'t>> {
        let kind = self.settings.constant.as_ref().map(|constant| constant.member.as_str());
        named_children(declaration).into_iter().filter(|child| Some(child.kind()) == kind).collect()
    }

    /// Whether nothing else changes when the constant that has this value is made a variable.
    pub(super) fn can_vary(&self, declaration: Node, value: Node) -> bool {
        let members = self.members(declaration);
        let Some(own) = lineage(value).find(|outer| members.contains(outer)) else {
            let declarators = descendants(declaration).into_iter().filter(|node| node.kind() == "variable_declarator");
            return declarators.count() <= 1;
        };
        let string_type = self.settings.constant.as_ref().map(|constant| constant.string_type.as_str());
        let has_own_type =
            own.child_by_field_name("type").is_some_and(|it| Some(&self.text[it.byte_range()]) != string_type);
        let is_alone = own.child_by_field_name("value").is_some_and(|all| all.byte_range() == value.byte_range());
        // A member with no value repeats the one before, and a counter follows a member's place.
        let counts = |member: &Node| {
            member.child_by_field_name("value").is_none()
                || descendants(*member).iter().any(|node| node.kind() == "iota")
        };
        let has_own_line =
            members.iter().all(|other| *other == own || other.end_position().row != own.start_position().row);
        !has_own_type && is_alone && has_own_line && !members.iter().any(counts)
    }

    /// `edits` replace literals. One in a group of constants gives way to edits that take its member out.
    pub(super) fn vary_constants(&self, edits: &mut Vec<TextEdit>) {
        let Some(constant) = &self.settings.constant else { return };
        let literals: Vec<usize> = edits.iter().map(|edit| edit.bytes.start).collect();
        let is_replaced = |member: &Node| literals.iter().any(|at| member.byte_range().contains(at));
        let mut keywords = Vec::new();
        for edit in std::mem::take(edits) {
            let declaration =
                self.nodes_around(edit.bytes.clone()).next().and_then(|node| self.constant_declaration(node));
            let Some((declaration, keyword)) = declaration.and_then(|it| Some((it, self.keyword_of(it)?))) else {
                edits.push(edit);
                continue;
            };
            let members = self.members(declaration);
            let own = members.iter().find(|member| member.byte_range().contains(&edit.bytes.start));
            if let Some(&own) = own.filter(|_| !members.iter().all(is_replaced)) {
                edits.extend(self.take_out(own, declaration, &constant.becomes, &edit));
                continue;
            }
            edits.push(edit);
            if !keywords.contains(&keyword) {
                keywords.push(keyword);
                let is_in_type = constant.declaration.iter().next() == Some(declaration.kind());
                let text = constant.in_type.clone().filter(|_| is_in_type).unwrap_or(constant.becomes.clone());
                let space = usize::from(text.is_empty());
                edits.push(TextEdit { bytes: keyword.start_byte()..keyword.end_byte() + space, text });
            }
        }
    }

    /// Moves a member's lines below its group, with the comment at their end.
    fn take_out(&self, member: Node, group: Node, keyword: &str, edit: &TextEdit) -> [TextEdit; 2] {
        let lines = self.line_start(member.start_byte())..self.next_line_start(member.end_byte());
        let indent = &self.text[self.line_start(group.start_byte())..group.start_byte()];
        let head = self.text[member.start_byte()..edit.bytes.start].split_whitespace().collect::<Vec<_>>().join(" ");
        let tail = self.text[edit.bytes.end..lines.end].trim_end();
        let text = format!("{0}{0}{indent}{keyword} {head} {1}{tail}", self.line_end(), edit.text);
        [TextEdit { bytes: lines, text: String::new() }, TextEdit { bytes: group.end_byte()..group.end_byte(), text }]
    }
}
