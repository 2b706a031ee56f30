//! What a type owes its bases: that they may be derived from, a constructor to run, and each abstract member.

use naksh_model::{DefKind, Expr, Fault, FaultKind, Flags, LinkKind, Span};
use rustc_hash::FxHashSet;

use crate::resolver::Resolver;
use crate::resolver::lineage::{Ancestor, Lineage};
use crate::resolver::types::{DefRef, Hit, Ty, Type};

impl Resolver<'_> {
    pub(super) fn check_bases(&mut self, faults: &mut Vec<Fault>) {
        let (file, facts) = (self.home, self.facts(self.home));
        for id in facts.def_ids().filter(|&id| facts[id].kind.has_members() && !facts[id].bases().is_empty()) {
            let holder = DefRef { file, id };
            if let Some(base) = self.base_class(holder) {
                if self.is_final_type(base) && self.is_readable(base) {
                    faults.push(self.fault_of_definition(holder, self.spelling(base), FaultKind::FinalBase));
                }
                self.check_base_constructor(holder, base, faults);
            }
            if self.must_be_complete(holder) {
                self.check_owed(holder, faults);
            }
        }
    }

    fn base_class(&mut self, holder: DefRef) -> Option<DefRef> {
        let def = self.def(holder);
        if !matches!(def.kind, DefKind::Class | DefKind::Object) {
            return None;
        }
        def.bases().iter().find_map(|&written| {
            let base = self.ty(holder.file, written);
            let Type::Instance { def: base, .. } = self.types[base] else { return None };
            let is_ours = base != holder && !self.world.is_prelude(base.file);
            (is_ours && self.def(base).kind == DefKind::Class).then_some(base)
        })
    }

    fn check_base_constructor(&mut self, class: DefRef, base: DefRef, faults: &mut Vec<Fault>) {
        let def = self.def(class);
        // An anonymous class and one with parameters give the arguments in their header.
        if !self.switches().runs_base_constructor || def.kind != DefKind::Class || !def.params().is_empty() {
            return;
        }
        let Some(inherited) = self.constructors_of(base) else { return };
        let needs_none = |hit: &Hit| {
            let params = self.parameters(*hit);
            params.iter().all(|&param| self.def(param).flags.intersects(Flags::OPTIONAL | Flags::VARIADIC))
        };
        if inherited.hits.is_empty() || inherited.hits.iter().any(needs_none) {
            return;
        }
        if self.may_gain_constructor(base) || self.may_gain_constructor(class) {
            return;
        }
        let Some(own) = self.constructors_of(class) else { return };
        let mut silent: Vec<DefRef> = own.hits.iter().map(|hit| hit.def).collect();
        silent.retain(|&constructor| !self.runs_another(self.def(constructor).span));
        if own.hits.is_empty() {
            silent.push(class);
        }
        for place in silent {
            faults.push(self.fault_of_definition(place, self.spelling(base), FaultKind::BaseNeedsArguments));
        }
    }

    /// Whether the constructor at `span` calls one of its own class or of its base.
    fn runs_another(&self, span: Span) -> bool {
        let facts = self.facts(self.home);
        let later = &facts.uses[facts.uses.partition_point(|mention| mention.at < span.start)..];
        later
            .iter()
            .take_while(|mention| mention.at < span.end)
            .any(|mention| mention.kind == LinkKind::Call && matches!(facts[self.head_of(mention)], Expr::ClassOf(_)))
    }

    fn must_be_complete(&self, holder: DefRef) -> bool {
        let (facts, def) = (self.facts(holder.file), self.def(holder));
        match def.kind {
            DefKind::Class | DefKind::Struct | DefKind::Object => !def.flags.contains(Flags::ABSTRACT),
            DefKind::Extension => true,
            // The bodies of its cases may each implement what it does not.
            DefKind::Enum => {
                !facts.defs.iter().any(|case| case.kind == DefKind::Object && Some(case.scope) == def.body())
            }
            _ => false,
        }
    }

    fn check_owed(&mut self, holder: DefRef, faults: &mut Vec<Fault>) {
        let Some(own) = self.implicit_receiver(holder).filter(|&own| !self.is_interface(own)) else { return };
        let lineage = self.lineage(own);
        if lineage.ancestors.iter().any(|body| self.def(body.def).flags.contains(Flags::DELEGATES)) {
            return;
        }
        // Another body of the type answers for the bases that it names.
        let mut creditors = FxHashSet::default();
        for &written in self.def(holder).bases() {
            let base = self.ty(holder.file, written);
            creditors.extend(self.lineage(base).ancestors.iter().map(|ancestor| ancestor.def));
        }
        let mut reported = FxHashSet::default();
        for body in lineage.ancestors.iter().filter(|body| creditors.contains(&body.def)) {
            let facts = self.facts(body.def.file);
            let Some(scope) = self.def(body.def).body().filter(|_| !self.world.is_prelude(body.def.file)) else {
                continue;
            };
            for id in facts.defs_in(scope) {
                let def = &facts[id];
                let is_owed = matches!(def.kind, DefKind::Function | DefKind::Variable)
                    && def.flags.contains(Flags::ABSTRACT)
                    && !def.flags.intersects(Flags::OPTIONAL | Flags::HIDDEN | Flags::FILE_LOCAL);
                let owed = Hit { env: body.env, ..Hit::plain(body.def.sibling(id)) };
                if !is_owed || self.may_be_implemented(&lineage, owed) {
                    continue;
                }
                let text = self.spelling(owed.def);
                if !self.may_inherit_body(own, &lineage, text) && reported.insert(text) {
                    faults.push(self.fault_of_definition(
                        holder,
                        text,
                        FaultKind::Unimplemented { base: self.spelling(body.def).into() },
                    ));
                }
            }
        }
    }

    fn may_inherit_body(&mut self, own: Ty, lineage: &Lineage, text: &str) -> bool {
        let is_standard = lineage.ancestors.first().is_none_or(|body| self.world.is_prelude(body.def.file));
        is_standard || self.may_have_unseen(own, text)
    }

    fn may_be_implemented(&mut self, lineage: &Lineage, owed: Hit) -> bool {
        let Some(name) = self.name_of(owed.def) else { return true };
        let methods_apart = self.dialect(self.home).methods_apart;
        lineage.ancestors.iter().any(|&Ancestor { def: holder, env, distance, .. }| {
            let facts = self.facts(holder.file);
            let mut namesakes = self.def(holder).body().into_iter().flat_map(|scope| facts.defs_named(scope, name));
            namesakes.any(|id| match facts[id].kind {
                _ if facts[id].flags.contains(Flags::ABSTRACT) && distance > 0 => false,
                DefKind::Variable if methods_apart => false,
                DefKind::Function if self.def(owed.def).kind == DefKind::Function => {
                    self.compare_parameters(Hit { env, ..Hit::plain(holder.sibling(id)) }, owed) != Some(false)
                }
                _ => true,
            })
        })
    }
}
