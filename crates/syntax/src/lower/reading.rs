//! Verbs that change how the nodes below are read.

use naksh_model::{Expr, ExprId, Flags, Position, Span};
use smallvec::smallvec;

use super::modifiers::Marks;
use super::{Lowerer, Values, Visit};
use crate::rules::{Action, Setting, Term, Verb};
use crate::tree::{self, NodeId};

impl<'a> Lowerer<'a> {
    pub(super) fn read(&mut self, action: &'a Action, node: NodeId) -> Values {
        let (outer, first) = (self.here, action.args.first());
        match action.verb {
            Verb::Scope => {
                self.here.scope = self.draft.add_scope(outer.scope, None);
                self.here.marks = None;
            }
            Verb::Branch => {
                let whole = self.nodes(action.option(Setting::Span), node).first().copied().unwrap_or(node);
                self.here.branch = (self.tree[node].end, self.tree[whole].end);
            }
            Verb::Typed | Verb::Untyped => self.here.in_type = action.verb == Verb::Typed,
            Verb::Importing => self.here.in_import = true,
            Verb::Mark => {
                let mut marks = outer.marks.unwrap_or(Marks { flags: Flags::empty(), visibility: None, wrapper: node });
                marks.flags |= self.flags(action, node);
                marks.visibility = self.choose(&action.visibilities, node).or(marks.visibility);
                self.here.marks = Some(marks);
            }
            Verb::Skip | Verb::Words => {
                let chosen = if first.is_some() { self.nodes(first, node) } else { self.tree.children(node).collect() };
                for part in chosen {
                    if action.verb == Verb::Words {
                        self.words(part);
                    }
                    self.consume(part);
                }
                return Values::new();
            }
            Verb::Reparse => return self.reparse(action, node),
            _ => {
                let mut values = Values::new();
                for (position, part) in self.nodes(first, node).into_iter().enumerate() {
                    self.here.binder.position = position as u32;
                    values.extend(self.all_values(&action.args[1..], part));
                    self.here = outer;
                }
                return values;
            }
        }
        // With arguments, the change holds for them alone. Without, for the rest of the node.
        let values = self.all_values(&action.args, node);
        if first.is_some() {
            self.here = outer;
        }
        values
    }

    pub(super) fn words(&mut self, node: NodeId) {
        if !self.tree.fuel.is_spent() {
            self.draft.words_at(self.text_of(node), self.tree[node].start as usize);
        }
    }

    /// The outermost nodes under `root` that lie in `stretch`.
    pub(super) fn parts_within(&self, root: NodeId, stretch: Span) -> Vec<NodeId> {
        let mut parts = Vec::new();
        let mut pending = vec![root];
        while let Some(part) = pending.pop() {
            let found = self.tree[part];
            if found.start < stretch.start || found.end > stretch.end || part == root {
                let from = pending.len();
                pending.extend(self.tree.children(part));
                pending[from..].reverse();
            } else if found.is_code() && found.start < found.end {
                parts.push(part);
            }
        }
        parts
    }

    /// Parses a node's text again as code, between a prefix and a suffix that make it a whole file.
    fn reparse(&mut self, action: &'a Action, node: NodeId) -> Values {
        let Some(&inner) = self.nodes(action.args.first(), node).first() else { return Values::new() };
        let [_, Term::Text(prefix), Term::Text(suffix)] = &action.args[..] else { return Values::new() };
        self.consume(inner);
        let code = [prefix, self.text_of(inner), suffix].concat();
        let Ok(syntax) = tree::parse(&self.grammar, code.as_bytes(), &self.tree.fuel) else {
            return smallvec![ExprId::UNKNOWN];
        };
        let (start, end) = (self.tree[inner].start, self.tree[inner].end);
        let root = self.tree.append(&syntax, &self.rules.kinds, i64::from(start) - prefix.len() as i64, Some(inner));
        self.visits.resize(self.tree.len(), Visit::Pending);
        let first_expr = self.draft.facts.exprs.len();
        let values =
            self.parts_within(root, Span::new(start, end)).into_iter().flat_map(|part| self.visit(part)).collect();
        // A type in quotes may name what a later line defines.
        for expr in
            self.draft.facts.exprs[first_expr..].iter_mut().filter(|_| self.here.in_type && self.dialect.rebinding)
        {
            if let Expr::Name { at, .. } = expr {
                *at = Position::AtEnd;
            }
        }
        values
    }
}
