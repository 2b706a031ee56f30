//! The text or the items that an expression has, as far as constants in any file decide them.

use naksh_model::{ContentKind, DefKind, Expr, ExprId, FileId, Flags, LinkKind, LiteralKind};

use crate::resolver::Resolver;
use crate::resolver::types::DefRef;

/// How many expressions are read for one text, or for one list.
const MAX_STEPS: u32 = 200;

impl<'w> Resolver<'w> {
    /// The value of a string or a symbol, if all of it is known.
    pub fn constant_text(&mut self, file: FileId, expr: ExprId) -> Option<String> {
        let mut text = String::new();
        let mut pending = vec![(file, expr)];
        for _ in 0..=MAX_STEPS {
            let Some((file, expr)) = pending.pop() else { return Some(text) };
            let (file, expr) = self.written_value(file, expr);
            let facts = self.facts(file);
            if let Some(parts) = facts.content(expr, ContentKind::Text) {
                pending.extend(parts.iter().rev().map(|&part| (file, part)));
                continue;
            }
            let Expr::Literal { kind, text: Some(known), .. } = facts[expr] else { return None };
            text += match kind {
                LiteralKind::String | LiteralKind::Number => facts.names.text(known),
                LiteralKind::Word => facts.names.text(known).trim_start_matches(':'),
                _ => return None,
            };
        }
        None
    }

    /// The items of a list, or the entries of a dictionary, with the file that writes them.
    pub fn written_items(&mut self, file: FileId, expr: ExprId) -> Option<(FileId, &'w [ExprId])> {
        let (file, expr) = self.written_value(file, expr);
        let facts = self.facts(file);
        match facts[expr] {
            Expr::Tuple(items) | Expr::Keyed { entries: items, .. } => Some((file, &facts[items])),
            _ => Some((file, facts.content(expr, ContentKind::Items)?)),
        }
    }

    /// Follows names to the expression that gave them their one value.
    pub fn written_value(&mut self, mut file: FileId, mut expr: ExprId) -> (FileId, ExprId) {
        for _ in 0..MAX_STEPS {
            let facts = self.facts(file);
            if facts.content(expr, ContentKind::Text).is_some() {
                break;
            }
            (file, expr) = match facts[expr] {
                Expr::Labelled { value, .. } => (file, value),
                Expr::Name { .. } | Expr::Member { .. } => match self.own_defs(file, expr)[..] {
                    [only] => match self.only_value(only) {
                        Some(value) => (only.file, value),
                        None => break,
                    },
                    _ => break,
                },
                _ => break,
            };
        }
        (file, expr)
    }

    /// What a variable is given where it is declared, unless the file being resolved gives it more.
    fn only_value(&self, variable: DefRef) -> Option<ExprId> {
        let facts = self.facts(variable.file);
        let def = self.def(variable);
        let value = def.value.filter(|_| def.kind == DefKind::Variable)?;
        if variable.file == self.home && !def.flags.contains(Flags::READONLY) {
            let name = facts.name_of(variable.id)?;
            let is_binding = |at: u32| facts.defs_named(def.scope, name).any(|id| facts[id].name_span.start == at);
            let mut writes = facts.uses.iter().filter(|it| it.kind == LinkKind::Write && Some(it.name) == def.name);
            if writes.any(|write| !is_binding(write.at)) {
                return None;
            }
        }
        Some(facts.initial(value).unwrap_or(value))
    }
}
