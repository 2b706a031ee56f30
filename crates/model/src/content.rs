//! What an expression holds, where its type says nothing of that. Only the rules of frameworks ask.

use serde::{Deserialize, Serialize};

use crate::{ExprId, ExprList, Facts};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ContentKind {
    /// A string that is its parts, one after another.
    Text,
    /// A list, or a dictionary whose parts are labelled.
    Items,
    /// A value of a variable's declared type. Its one part is what the variable is given.
    Initial,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Content {
    pub expr: ExprId,
    pub kind: ContentKind,
    pub parts: ExprList,
}

impl Facts {
    pub fn content_of(&self, expr: ExprId) -> Option<&Content> {
        let place = self.contents.binary_search_by_key(&expr.0, |content| content.expr.0).ok()?;
        Some(&self.contents[place])
    }

    pub fn content(&self, expr: ExprId, kind: ContentKind) -> Option<&[ExprId]> {
        self.content_of(expr).filter(|content| content.kind == kind).map(|content| &self[content.parts])
    }

    /// What a variable is given, if `declared` is the value of its declared type.
    pub fn initial(&self, declared: ExprId) -> Option<ExprId> {
        self.content(declared, ContentKind::Initial)?.first().copied()
    }

    pub fn push_content(&mut self, expr: ExprId, kind: ContentKind, parts: &[ExprId]) {
        let parts = self.push_list(parts);
        self.contents.push(Content { expr, kind, parts });
    }
}
