//! Types and calls that are given too few or too many type arguments.

use naksh_model::{Certainty, Counted, DefKind, Expr, ExprId, Fault, FaultKind, Flags, LinkKind, Space, Use};
use rustc_hash::{FxHashMap, FxHashSet};

use super::forms::Data;
use crate::checks::count;
use crate::resolver::types::DefRef;
use crate::resolver::{Resolver, Sense};

impl Resolver<'_> {
    pub(super) fn check_generics(&mut self, faults: &mut Vec<Fault>) {
        let facts = self.facts(self.home);
        let mut counts: FxHashMap<ExprId, usize> = FxHashMap::default();
        let mut qualifiers = FxHashSet::default();
        for expr in &facts.exprs {
            match *expr {
                Expr::Apply { base, args } => {
                    counts.insert(base, args.len as usize);
                }
                Expr::Member { object, .. } => {
                    qualifiers.insert(object);
                }
                _ => {}
            }
        }
        for mention in &facts.uses {
            let head = self.head_of(mention);
            let given = counts.get(&head).copied().unwrap_or(0);
            let takers = match mention.kind {
                LinkKind::Call if given > 0 => self.generic_callees(mention),
                LinkKind::Type | LinkKind::Extends | LinkKind::Implements if !qualifiers.contains(&head) => {
                    self.generic_types(head)
                }
                _ => continue,
            };
            let Some(&first) = takers.first() else { continue };
            if takers.iter().any(|&def| self.arity(def).contains(&given)) || self.is_waived(mention.span()) {
                continue;
            }
            let (least, most) = self.arity(first).into_inner();

            let has = count(if given < least { least } else { most });
            let kind = FaultKind::Miscount { of: Counted::TypeArguments, has, wanted: count(given) };
            faults.push(self.fault_of(mention, (kind, Certainty::Proven)));
        }
    }

    fn arity(&self, def: DefRef) -> std::ops::RangeInclusive<usize> {
        let generics = self.def(def).generics();
        let required = generics.iter().filter(|&&id| !self.def(def.sibling(id)).flags.contains(Flags::OPTIONAL));
        required.count()..=generics.len()
    }

    fn generic_callees(&mut self, call: &Use) -> Vec<DefRef> {
        let Expr::Call { callee, constructs, .. } = self.facts(self.home)[call.expr] else { return Vec::new() };
        let mut takers = Vec::new();
        if constructs {
            let made = self.constructed(self.home, callee);
            if let Data::Object(class, _) = self.data(made) {
                takers.push(class);
            }
        } else if let Some((overloads, _)) = self.callable(self.home, callee)
            // A library's wrapper may take other type arguments than the function that it hands on.
            && self.callees(self.home, call.expr).targets.iter().any(|target| overloads.contains(target))
        {
            takers.extend(overloads.iter());
        }
        takers.retain(|def| !self.world.is_prelude(def.file));
        takers
    }

    fn generic_types(&mut self, name: ExprId) -> Vec<DefRef> {
        let (Expr::Name { space, .. } | Expr::Member { space, .. }) = self.facts(self.home)[name] else {
            return Vec::new();
        };
        let meaning = self.meaning(self.home, name, Space::Any);
        let [Sense::Defs(group)] = &meaning[..] else { return Vec::new() };
        let mut takers: Vec<DefRef> = group.iter().map(|hit| hit.def).collect();
        takers.retain(|&def| self.def(def).kind != DefKind::Module);
        let is_declared = |this: &mut Self, def: DefRef| {
            let is_type = match this.def(def).kind {
                DefKind::Class => true,
                DefKind::Interface | DefKind::Type => space == Space::Type,
                _ => false,
            };
            // Another declaration may give its parameters defaults.
            is_type && this.is_typed(def.file) && !this.world.is_prelude(def.file) && !this.is_merged(def)
        };
        if takers.iter().all(|&def| is_declared(self, def)) { takers } else { Vec::new() }
    }
}
