//! Types that lack a method which they owe, and methods that say that they override and do not.

use naksh_model::{Certainty, DefKind, Fault, FaultKind, Flags, Link, Overloads, Space, SymbolKey};
use rustc_hash::FxHashSet;

use crate::resolver::Resolver;
use crate::resolver::lineage::{Ancestor, Lineage};
use crate::resolver::types::{DefRef, Hit, Type};

impl Resolver<'_> {
    /// Whether the workspace declares all the members of a type. A prelude declares only some.
    pub fn is_known_whole(&self, lineage: &Lineage) -> bool {
        let is_standard = |ancestor: &Ancestor| self.world.is_prelude(ancestor.def.file);
        !lineage.has_unknown && lineage.outside.is_empty() && !lineage.ancestors.iter().any(is_standard)
    }

    pub(super) fn check_implementations(&mut self, faults: &mut Vec<Fault>) {
        let (file, facts) = (self.home, self.facts(self.home));
        for id in facts.def_ids() {
            let def = &facts[id];
            if def.kind != DefKind::Class || def.bases().is_empty() || def.flags.contains(Flags::ABSTRACT) {
                continue;
            }
            let holder = DefRef { file, id };
            let own = self.instance(holder, &[]);
            let lineage = self.lineage(own);
            let is_whole = self.is_known_whole(&lineage);
            for (method, certainty) in self.unimplemented(&lineage.ancestors) {
                let is_proven = self.family(file).must_declare(self, holder, self.spelling(method));
                let certainty = if is_proven { Certainty::Proven } else { certainty };
                let is_binding = is_whole && self.rules(file).must_implement;
                let base = self.container(method).map_or("", |base| self.spelling(base)).into();
                let fault = self.fault_of_definition(holder, self.spelling(method), FaultKind::Unimplemented { base });
                faults.push(Fault { certainty: if is_binding { certainty } else { Certainty::Possible }, ..fault });
            }
        }
    }

    fn unimplemented(&mut self, bodies: &[Ancestor]) -> Vec<(DefRef, Certainty)> {
        let root = self.root_type(self.home);
        let mut found = Vec::new();
        let mut seen = FxHashSet::default();
        for body in bodies.iter().filter(|body| body.distance > 0 && !self.world.is_prelude(body.def.file)) {
            let facts = self.facts(body.def.file);
            for id in self.def(body.def).body().into_iter().flat_map(|scope| facts.defs_in(scope)) {
                let flags = facts[id].flags;
                let is_owed = facts[id].kind == DefKind::Function
                    && flags.contains(Flags::ABSTRACT | Flags::SIGNATURE)
                    && !flags.intersects(Flags::OPTIONAL | Flags::HIDDEN);
                let Some(name) = facts.name_of(id).filter(|_| is_owed) else { continue };
                let owed = Hit { env: body.env, ..Hit::plain(body.def.sibling(id)) };
                if let Some(certainty) = self.lacks(bodies, owed)
                    && self.own_member(root, name, Space::Callee).is_empty()
                    && seen.insert(name)
                {
                    found.push((owed.def, certainty));
                }
            }
        }
        found
    }

    /// `None` if one of `bodies` implements the method.
    fn lacks(&mut self, bodies: &[Ancestor], owed: Hit) -> Option<Certainty> {
        let name = self.name_of(owed.def)?;
        let goes_by_name = self.dialect(self.home).overloads == Overloads::Merged;
        let mut certainty = Certainty::IfOnceSound;
        for body in bodies {
            let facts = self.facts(body.def.file);
            for id in self.def(body.def).body().into_iter().flat_map(|scope| facts.defs_named(scope, name)) {
                if facts[id].flags.contains(Flags::ABSTRACT) && body.distance > 0 {
                    continue;
                }
                let given = Hit { env: body.env, ..Hit::plain(body.def.sibling(id)) };
                if goes_by_name || facts[id].kind != DefKind::Function || self.has_same_parameters(given, owed) {
                    return None;
                }
                // One type can be written in ways that we do not see as the same.
                if facts[id].params().len() == self.def(owed.def).params().len() {
                    certainty = Certainty::Possible;
                }
            }
        }
        Some(certainty)
    }

    pub(super) fn check_overrides(&mut self, hierarchy: &[Link], faults: &mut Vec<Fault>) {
        let (file, facts) = (self.home, self.facts(self.home));
        let overriding: FxHashSet<SymbolKey> = hierarchy.iter().map(|link| link.source).collect();
        for id in facts.def_ids() {
            let def = &facts[id];
            let says_so = def.kind == DefKind::Function && def.flags.contains(Flags::OVERRIDE);
            if !says_so || def.symbol.is_none_or(|key| overriding.contains(&key)) {
                continue;
            }
            let method = DefRef { file, id };
            if let Some(certainty) = self.family(file).certainty_of_overriding_nothing(self, method) {
                let fault = self.fault_of_definition(method, self.spelling(method), FaultKind::OverridesNothing);
                faults.push(Fault { certainty: self.certainty_at(def.name_span.start, certainty), ..fault });
            }
        }
    }

    pub fn may_override_unseen(&mut self, method: DefRef) -> bool {
        let Some((holder, name)) = self.container(method).zip(self.name_of(method)) else { return true };
        let root = self.root_type(self.home);
        if self.def(holder).kind == DefKind::Object || !self.own_member(root, name, Space::Callee).is_empty() {
            return true;
        }
        let mut fields = self.def(holder).params().iter().map(|&id| holder.sibling(id));
        if fields.any(|field| self.name_of(field) == Some(name) && self.is_accessor_of_field(field)) {
            return true;
        }
        let this = self.types.intern(Type::Param(holder));
        let own = self.apparent(this);
        if !matches!(self.types[own], Type::Instance { .. }) {
            return true;
        }
        self.direct_bases(own).into_iter().any(|base| {
            let lineage = self.lineage(base);
            !self.is_known_whole(&lineage)
        })
    }
}
