//! The places where Go code uses a value as an interface, which break when either side's methods change.

use naksh_model::{DefKind, Expr, LinkKind};

use super::Resolver;
use super::types::{DefRef, Ty, Type};

#[derive(Clone, Debug)]
pub struct Fitting {
    pub line: u32,
    pub given: String,
    pub interface: String,
    /// The methods that the value lacks or has with another signature, each with whether that is certain.
    pub unmet: Vec<(String, bool)>,
}

impl Resolver<'_> {
    /// Each line that uses a value of one type as an interface of the workspace, with those two.
    pub(super) fn uses_as_interface(&mut self) -> Vec<(u32, Ty, Ty)> {
        let (file, facts, mut found) = (self.home, self.facts(self.home), Vec::new());
        if !self.dialect(file).structural_interfaces {
            return found;
        }
        let mut places: Vec<_> =
            facts.conversions.iter().map(|at| (at.place, at.given, self.value(file, at.wanted))).collect();
        for call in facts.uses.iter().filter(|mention| mention.kind == LinkKind::Call) {
            let Expr::Call { args, .. } = facts[call.expr] else { continue };
            places.extend(
                facts[args]
                    .iter()
                    .enumerate()
                    .map(|(index, &arg)| (call.line, arg, self.expected_argument(file, call.expr, index))),
            );
        }
        for (line, given, wanted) in places {
            let Some(interface) = self.declaration(wanted).filter(|&def| self.def(def).kind == DefKind::Interface)
            else {
                continue;
            };
            let given = self.value(file, given);
            if self.declaration(given).is_some_and(|def| def != interface) {
                // Reading both types' methods makes this file depend on them.
                let _ = (self.lineage(given), self.lineage(wanted));
                found.push((line, given, wanted));
            }
        }
        found
    }

    pub(super) fn fittings(&mut self) -> Vec<Fitting> {
        let places = self.uses_as_interface();
        let fit = |(line, given, wanted): (u32, Ty, Ty)| {
            let lineage = self.lineage(given);
            let is_known_whole = !lineage.has_unknown && lineage.outside.is_empty();
            let unmet = self.methods(wanted).into_iter().filter_map(|(name, declared)| {
                let verdict = self.has_method(given, name, declared);
                (verdict != Some(true)).then(|| (self.spelling(Some(declared)), verdict.is_some() || is_known_whole))
            });
            let unmet = unmet.collect();
            Fitting {
                line,
                given: self.spelling(self.declaration(given)),
                interface: self.spelling(self.declaration(wanted)),
                unmet,
            }
        };
        places.into_iter().map(fit).collect()
    }

    fn declaration(&self, ty: Ty) -> Option<DefRef> {
        let Type::Instance { def, .. } = self.types[ty] else { return None };
        (!self.world.is_prelude(def.file)).then_some(def)
    }

    fn spelling(&self, def: Option<DefRef>) -> String {
        def.and_then(|def| Some(self.facts(def.file).names.text(self.def(def).name?))).unwrap_or_default().to_owned()
    }
}
