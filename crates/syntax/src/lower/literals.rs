//! Strings, numbers and other literals.

use naksh_model::{ContentKind, Expr, ExprId, LiteralKind, NameId};

use super::{Lowerer, Values};
use crate::rules::{Action, Term};
use crate::tree::NodeId;

/// A longer text is no path, title or key.
const MAX_TEXT_BYTES: usize = 256;
const MAX_QUERY_BYTES: usize = 4096;
/// A longer list is data, and no table of a framework.
const MAX_CONTENT_PARTS: usize = 500;
/// A longer union of literal types becomes the types of its literals.
const MAX_LITERAL_TYPES: usize = 32;

impl<'a> Lowerer<'a> {
    /// `string(value, text)`, and the same for the other kinds. A text that selects no node is empty.
    pub(super) fn literal(&mut self, kind: LiteralKind, action: &'a Action, node: NodeId) -> Option<ExprId> {
        let value = match kind {
            LiteralKind::Null => self.share(Expr::Nothing),
            _ => self.value(action.args.first(), node)?,
        };
        let text = action.args.get(1).and_then(|term| self.literal_text(kind, term, node));
        let literal = Expr::Literal { kind, text, value };
        let is_text = matches!(kind, LiteralKind::String | LiteralKind::Word);
        let Some(text) = text.filter(|&text| is_text && self.may_be_name(text)) else {
            return Some(self.share(literal));
        };
        let literal = self.push(literal);
        if let Some(&written) = self.nodes(action.args.get(1), node).first() {
            let mut span = self.tree[written].span();
            span.start += u32::from(kind == LiteralKind::Word && self.text_of(written).starts_with(':'));
            self.draft.add_quote(text, literal, span);
        }
        Some(literal)
    }

    /// An attribute may hold a whole query.
    fn may_be_name(&self, text: NameId) -> bool {
        let text = self.draft.facts.names.text(text);
        let is_plain = |c: char| c.is_alphanumeric() || "_-.:,?!\\".contains(c);
        let is_name = text.contains(char::is_alphabetic) && text.chars().all(is_plain);
        self.dialect.binds_names && !self.here.in_type && (is_name || self.here.in_attribute)
    }

    /// `joined(value, parts)` and `listed(value, parts)`: a copy of the value, which is known to hold the parts.
    pub(super) fn with_content(&mut self, kind: ContentKind, action: &'a Action, node: NodeId) -> Option<ExprId> {
        let value = self.value(action.args.first(), node)?;
        let parts = self.all_values(&action.args[1..], node);
        if parts.len() > MAX_CONTENT_PARTS {
            return Some(value);
        }
        let copy = self.push(self.draft.facts[value]);
        self.draft.facts.push_content(copy, kind, &parts);
        Some(copy)
    }

    fn literal_text(&mut self, kind: LiteralKind, term: &Term, node: NodeId) -> Option<NameId> {
        let text = match self.nodes(Some(term), node)[..] {
            [] => "",
            [only] if kind == LiteralKind::Template => self.text_of(only).trim_matches('`'),
            [only] => self.text_of(only),
            _ => return None,
        };
        let most = if self.here.in_attribute { MAX_QUERY_BYTES } else { MAX_TEXT_BYTES };
        (text.len() <= most).then(|| self.draft.intern(text))
    }

    /// Makes one union of `"a" | "b" | "c"`, which grammars nest as deeply as it is long.
    pub(super) fn flatten_literal_types(&self, parts: &mut Values) {
        let facts = &self.draft.facts;
        let Some(Expr::Union(inner)) = parts.first().map(|&first| facts[first]) else { return };
        if facts[inner].iter().any(|&part| matches!(facts[part], Expr::Exactly(_))) {
            parts.remove(0);
            parts.insert_from_slice(0, &facts[inner]);
        }
        if parts.len() > MAX_LITERAL_TYPES {
            self.widen(parts);
        }
    }

    /// Forgets which literals `parts` are, so that those of one type are one part.
    pub(super) fn widen(&self, parts: &mut Values) {
        let facts = &self.draft.facts;
        for part in parts.iter_mut() {
            match facts[*part] {
                Expr::Literal { value, .. } => *part = value,
                Expr::Exactly(literal) => {
                    if let Expr::Literal { value, .. } = facts[literal]
                        && let Expr::Instance(ty) = facts[value]
                    {
                        *part = ty;
                    }
                }
                _ => {}
            }
        }
        parts.dedup();
    }
}
