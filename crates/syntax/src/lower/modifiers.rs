//! Flags and visibility: those that a verb gives, and those that the code around a definition gives it.

use naksh_model::{DefId, Flags, ScopeId, Span, Visibility};

use super::Lowerer;
use crate::rules::{Action, Condition, Setting, Verb};
use crate::tree::NodeId;

/// What a wrapper such as `export` gives the definitions made directly in it.
#[derive(Clone, Copy)]
pub(super) struct Marks {
    pub flags: Flags,
    pub visibility: Option<Visibility>,
    /// The node whose span they take.
    pub wrapper: NodeId,
}

/// What follows a label such as `private:`.
pub(super) struct Section {
    scope: ScopeId,
    span: Span,
    visibility: Visibility,
}

impl<'a> Lowerer<'a> {
    pub(super) fn flags(&self, action: &Action, node: NodeId) -> Flags {
        action.flags.iter().filter(|(_, condition)| self.holds(condition, node)).map(|(flag, _)| *flag).collect()
    }

    /// The last of `choices` whose condition holds.
    pub(super) fn choose<T: Copy>(&self, choices: &[(T, Condition)], node: NodeId) -> Option<T> {
        choices.iter().rev().find(|(_, condition)| self.holds(condition, node)).map(|(choice, _)| *choice)
    }

    pub(super) fn set_visibility(&mut self, def: DefId, visibility: Option<Visibility>) {
        if let Some(visibility) = visibility {
            self.draft.facts[def].visibility = visibility;
        }
    }

    pub(super) fn section_around(&self, scope: ScopeId, node: NodeId) -> Option<Visibility> {
        let at = self.tree[node].start;
        let section = self.sections.iter().rev().find(|section| section.span.contains(at))?;
        (section.scope == scope).then_some(section.visibility)
    }

    pub(super) fn modify(&mut self, action: &'a Action, node: NodeId) {
        let scope = self.here.scope;
        match (action.verb, self.choose(&action.visibilities, node)) {
            (Verb::Flag, _) => {
                let flags = self.flags(action, node);
                if let Some(owner) = self.owner() {
                    self.draft.facts[owner].flags |= flags;
                }
            }
            (Verb::Section, Some(visibility)) => {
                let whole = self.nodes(action.option(Setting::Span), node).first().copied().unwrap_or(node);
                let span = Span::new(self.tree[node].start, self.tree[whole].end);
                // Those that have ended go, and the one that this replaces.
                let is_over = |last: &mut Section| {
                    last.span.end <= span.start || (last.scope, last.span.end) == (scope, span.end)
                };
                while self.sections.pop_if(is_over).is_some() {}
                self.sections.push(Section { scope, span, visibility });
            }
            (Verb::Restrict, Some(visibility)) => {
                let is_static = self.flags(action, node).contains(Flags::STATIC)
                    || self.here.marks.is_some_and(|marks| marks.flags.contains(Flags::STATIC));
                for spelled in self.nodes(action.args.first(), node) {
                    let name = self.spelling(spelled);
                    self.restrictions.insert((scope, name, is_static), visibility);
                }
            }
            _ => {}
        }
    }

    /// `tolerate(code, "failure")`, by default any.
    pub(super) fn tolerate(&mut self, action: &Action, node: NodeId) {
        let failure = crate::rules::failure_of(action).unwrap_or(naksh_model::Failure::Any);
        let nodes = self.nodes(action.args.first(), node);
        self.draft.facts.tolerated.extend(nodes.iter().map(|&code| (self.tree[code].span(), failure)));
    }

    /// `configure(condition, code)`: the code is built only where the condition of a `cfg` holds.
    pub(super) fn configure(&mut self, action: &Action, node: NodeId) {
        let conditions = self.nodes(action.args.first(), node);
        if conditions.iter().any(|&condition| crate::builds::cfg_holds(self.text_of(condition)) == Some(false)) {
            let code = self.nodes(action.args.get(1), node);
            self.draft.facts.unusual.extend(code.iter().map(|&code| self.tree[code].span()));
        }
    }

    /// `constrain(comments)`: the node is built only where these and the file's name allow it.
    pub(super) fn constrain(&mut self, action: &Action, node: NodeId) {
        let comments: Vec<&str> = self.nodes(action.args.first(), node).iter().map(|&it| self.text_of(it)).collect();
        if crate::builds::constraints_hold(self.expanding.surroundings.path, &comments) == Some(false) {
            self.draft.facts.unusual.push(self.tree[node].span());
        }
    }

    /// Applies each `restrict(names, +visibility)`, which may stand anywhere in the scope.
    pub(super) fn apply_restrictions(&mut self) {
        if self.restrictions.is_empty() {
            return;
        }
        for def in &mut self.draft.facts.defs {
            let Some(name) = def.name else { continue };
            if let Some(&visibility) = self.restrictions.get(&(def.scope, name, def.flags.contains(Flags::STATIC))) {
                def.visibility = visibility;
            }
        }
    }
}
