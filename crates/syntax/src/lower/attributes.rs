//! Attributes, decorators and annotations. One may be read before or after what it marks, so they meet at the end.

use naksh_model::{Attribute, DefKind, ExprId, ExprList, NameId};
use rustc_hash::FxHashMap;

use super::Lowerer;
use crate::Lines;
use crate::rules::{Action, Setting, Verb};
use crate::tree::NodeId;

/// A decorator may be any expression, and a longer one is no name.
const MAX_NAME_BYTES: usize = 200;

/// What is said of the definitions that one node declares.
pub(super) enum Note {
    Attribute { name: NameId, callee: Option<ExprId>, args: ExprList, at: u32 },
    VisibleIn(ExprId),
}

pub(super) type Notes = FxHashMap<NodeId, Vec<Note>>;

impl<'a> Lowerer<'a> {
    /// `annotate(name, arguments, value: callee, span: declaration)` and `visible_in(module, span: declaration)`.
    /// By default the declaration is the next sibling of another kind.
    pub(super) fn annotate(&mut self, action: &'a Action, node: NodeId) -> Option<()> {
        let note = if action.verb == Verb::VisibleIn {
            Note::VisibleIn(self.value(action.args.first(), node)?)
        } else {
            let callee = self.value(action.option(Setting::Value), node);
            let was_in_attribute = std::mem::replace(&mut self.here.in_attribute, true);
            let args = self.all_values(&action.args[1..], node);
            self.here.in_attribute = was_in_attribute;
            let written = self.text_of(*self.nodes(action.args.first(), node).first()?);
            let name = self.draft.intern(if written.len() > MAX_NAME_BYTES { "" } else { written });
            Note::Attribute {
                name,
                callee,
                args: self.draft.facts.push_list(&args),
                at: self.draft.made.written(self.tree[node].span()).start,
            }
        };
        let kind = self.tree[node].kind;
        let next =
            || self.tree.later_siblings(node).find(|&next| self.tree[next].is_code() && self.tree[next].kind != kind);
        let declaration = self.nodes(action.option(Setting::Span), node).first().copied().or_else(next)?;
        self.notes.entry(declaration).or_default().push(note);
        None
    }

    pub(super) fn attach_notes(&mut self) {
        if self.notes.is_empty() {
            return;
        }
        let lines = Lines::new(self.text);
        let facts = &mut self.draft.facts;
        for (def, site) in facts.def_ids().zip(&self.draft.sites) {
            let Some(notes) = site.node.and_then(|node| self.notes.get(&node)) else { continue };
            if facts[def].name.is_none() && !matches!(facts[def].kind, DefKind::Parameter | DefKind::Extension) {
                continue;
            }
            for note in notes {
                match *note {
                    Note::Attribute { name, callee, args, at } => {
                        facts.attributes.push(Attribute { def, name, callee, args, line: lines.line_of(at) });
                    }
                    Note::VisibleIn(module) => facts.visible_in.push((def, module)),
                }
            }
        }
    }
}
