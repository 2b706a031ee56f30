//! For languages in which one statement both defines a global and assigns a local, as the names around it decide.

use naksh_model::{DefId, DefKind, Expr, ExprId, Flags, LinkKind, NameId, Position, ScopeId, Space};
use rustc_hash::FxHashMap;

use super::Lowerer;

/// The locals and parameters of each scope by their name, in the order of the text.
pub(super) type Locals = FxHashMap<(ScopeId, NameId), Vec<DefId>>;

impl Lowerer<'_> {
    pub(super) fn settle_globals(&mut self) {
        if !self.dialect.defines_globally {
            return;
        }
        let locals = self.locals();
        for id in self.draft.facts.def_ids() {
            let (facts, at) = (&self.draft.facts, self.draft.sites[id.0 as usize].name.start);
            let Some(name) = facts[id].name.filter(|_| self.may_be_global(id)) else { continue };
            let is_function = facts[id].kind == DefKind::Function;
            let local = self.local_at(&locals, facts[id].scope, name, at);
            match local.filter(|_| !(is_function && self.dialect.functions_apart)) {
                Some(local)
                    if is_function && facts[local].kind == DefKind::Variable && facts[local].value.is_none() =>
                {
                    self.define_declared(id, local)
                }
                Some(local) => self.assign_local(id, local, name),
                None => {
                    let def = &mut self.draft.facts[id];
                    (def.scope, def.reach) = (ScopeId::FILE, None);
                    // Other files see no alias.
                    if def.kind == DefKind::Alias {
                        def.kind = DefKind::Variable;
                    }
                }
            }
        }
    }

    fn may_be_global(&self, id: DefId) -> bool {
        let facts = &self.draft.facts;
        matches!(facts[id].kind, DefKind::Function | DefKind::Variable | DefKind::Alias)
            && !facts[id].flags.intersects(Flags::FILE_LOCAL | Flags::UNSCOPED)
            && !facts.container(id).is_some_and(|holder| facts[holder].kind.has_members())
    }

    pub(super) fn locals(&self) -> Locals {
        let facts = &self.draft.facts;
        let mut locals = Locals::default();
        for id in facts.def_ids() {
            let is_local = facts[id].kind == DefKind::Parameter || facts[id].flags.contains(Flags::FILE_LOCAL);
            if let Some(name) = facts[id].name.filter(|_| is_local && facts[id].kind != DefKind::Extension) {
                locals.entry((facts[id].scope, name)).or_default().push(id);
            }
        }
        locals
    }

    pub(super) fn local_at(&self, locals: &Locals, scope: ScopeId, name: NameId, at: u32) -> Option<DefId> {
        let facts = &self.draft.facts;
        let is_declared = |id: &DefId| facts[*id].reach.is_none_or(|reach| reach.from <= at);
        facts.scope_chain(scope).find_map(|scope| locals.get(&(scope, name))?.iter().copied().rfind(is_declared))
    }

    /// `function` is the body of a local that was declared ahead, and takes its place.
    fn define_declared(&mut self, function: DefId, local: DefId) {
        let facts = &mut self.draft.facts;
        let (scope, reach) = (facts[local].scope, facts[local].reach);
        let def = &mut facts[function];
        (def.scope, def.reach, def.flags) = (scope, reach, def.flags | Flags::FILE_LOCAL);
        if let Some(name) = facts[local].name.take() {
            let span = self.draft.sites[local.0 as usize].name;
            let at = Position::At(reach.map_or(span.end, |reach| reach.from));
            let declared = self.push(Expr::Name { name, scope, at, space: Space::Value });
            self.draft.add_use(name, declared, LinkKind::Write, span);
        }
    }

    fn assign_local(&mut self, id: DefId, local: DefId, name: NameId) {
        let at = Position::At(self.draft.sites[id.0 as usize].name.start);
        let target = self.push(Expr::Name { name, scope: self.draft.facts[local].scope, at, space: Space::Value });
        let value = self.turn_into_write(id, target);
        self.assignments.push((target, value));
    }

    /// What looked like a definition only writes to `target`. Gives the value that it writes.
    pub(super) fn turn_into_write(&mut self, id: DefId, target: ExprId) -> ExprId {
        if let Some(name) = self.draft.facts[id].name.take() {
            self.draft.add_use(name, target, LinkKind::Write, self.draft.sites[id.0 as usize].name);
        }
        match self.draft.facts[id].kind {
            DefKind::Function => self.push(Expr::Def(id)),
            _ => self.draft.facts[id].value.unwrap_or(ExprId::UNKNOWN),
        }
    }
}
