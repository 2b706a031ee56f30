//! Verbs that find the names in a macro's tokens: in a format string, and in the body of a definition.

use naksh_model::{Expr, ExprId, LinkKind, Position, Space, Span};

use super::Lowerer;
use crate::macros::captures;
use crate::macros::tokens::{Kind, Token, lex, text_at};
use crate::rules::{Action, Term};
use crate::tree::NodeId;

impl<'a> Lowerer<'a> {
    /// `captures(arguments, "skipped")`: the names in the format string, which follows that many arguments. Without a
    /// number the string may be no format, and its names are mere words.
    pub(super) fn captures(&mut self, action: &'a Action, node: NodeId) {
        let skipped = match action.args.get(1) {
            Some(Term::Text(digits)) => digits.parse().ok(),
            _ => None,
        };
        for brackets in self.nodes(action.args.first(), node) {
            for (offset, text) in captures::in_call(self.text_of(brackets), skipped.unwrap_or(0)) {
                let start = self.tree[brackets].start + offset as u32;
                let name = self.draft.intern(text);
                let read = Expr::Name { name, scope: self.here.scope, at: Position::At(start), space: Space::Value };
                let expr = if skipped.is_some() { self.push(read) } else { ExprId::UNKNOWN };
                self.draft.add_use(name, expr, LinkKind::Read, Span::new(start, start + text.len() as u32));
            }
        }
    }

    /// A path from `$crate` means the same wherever the macro is called. Any other name is a mere word.
    pub(super) fn macro_body(&mut self, action: &'a Action, node: NodeId) {
        for body in self.nodes(action.args.first(), node) {
            let tokens = lex(self.text_of(body), self.tree[body].start);
            let mut rest = &tokens[..];
            while let Some((token, later)) = rest.split_first() {
                rest = later;
                match token.kind {
                    Kind::Mark if token.text == "$" && text_at(rest, 0) == "crate" => {
                        rest = self.crate_path(&rest[1..])
                    }
                    Kind::Mark if token.text == "$" && rest.first().is_some_and(|name| name.kind == Kind::Word) => {
                        rest = &rest[1..];
                    }
                    Kind::Word => self.draft.words_at(token.text, token.at as usize),
                    Kind::String => {
                        for name in captures::in_string(token.text) {
                            let offset = name.as_ptr() as usize - token.text.as_ptr() as usize;
                            self.draft.words_at(name, token.at as usize + offset);
                        }
                    }
                    _ => {}
                }
            }
        }
    }

    /// Reads `::a::b`, and gives what follows it.
    fn crate_path<'t>(&mut self, mut tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
        let specifier = self.draft.intern("crate");
        let mut object = self.push(Expr::Module { specifier, scope: self.here.scope });
        while let [Token { text: "::", .. }, word @ Token { kind: Kind::Word, .. }, rest @ ..] = tokens {
            let (space, kind) = match text_at(rest, 0) {
                "(" => (Space::Callee, LinkKind::Call),
                "!" => (Space::Macro, LinkKind::Call),
                "::" if text_at(rest, 1) != "<" => (Space::Type, LinkKind::Type),
                _ => (Space::Any, LinkKind::Read),
            };
            let name = self.draft.intern(word.text);
            object = self.push(Expr::Member { object, name, space });
            if kind == LinkKind::Call {
                let spread = self.share(Expr::Spread);
                let args = self.draft.facts.push_list(&[spread]);
                object = self.push(Expr::Call { callee: object, args, constructs: false, end: word.end() });
            }
            self.draft.add_use(name, object, kind, Span::new(word.at, word.end()));
            tokens = rest;
        }
        tokens
    }
}
