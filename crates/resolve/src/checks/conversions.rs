//! The places where a value is used as an interface that it fits by its methods alone, which break when either side's
//! methods change.

use naksh_model::{Certainty, DefKind, Expr, ExprId, Fault, FaultKind, LinkKind, Span, SymbolKey, SymbolRef};
use rustc_hash::FxHashSet;

use crate::resolver::Resolver;
use crate::resolver::types::{DefRef, Hit, Outside, Ty, Type};

/// A value that may have to fit an interface outside the workspace.
pub struct HandedOut {
    pub line: u32,
    pub methods: Vec<SymbolRef>,
    /// The code names that type. Otherwise it is a library's parameter or field, which may well take anything.
    pub is_named: bool,
}

impl Resolver<'_> {
    /// Each line that gives a value where a type is called for, with the value and that type.
    fn typed_places(&mut self) -> Vec<(u32, ExprId, Ty)> {
        let (file, facts) = (self.home, self.facts(self.home));
        if !self.dialect(file).structural_interfaces {
            return Vec::new();
        }
        let mut places: Vec<_> =
            facts.conversions.iter().map(|at| (at.line, at.given, self.value(file, at.wanted))).collect();
        for call in facts.uses.iter().filter(|mention| mention.kind == LinkKind::Call) {
            let Expr::Call { args, .. } = facts[call.expr] else { continue };
            places.extend(
                facts[args]
                    .iter()
                    .enumerate()
                    .map(|(index, &arg)| (call.line, arg, self.expected_argument(file, call.expr, index))),
            );
        }
        places
    }

    /// The methods of the types that the file uses as something that the workspace does not declare.
    pub fn handed_out(&mut self) -> Vec<HandedOut> {
        let mut seen = FxHashSet::default();
        let mut found = Vec::new();
        for (line, value, wanted) in self.typed_places() {
            let is_named = match self.types[wanted] {
                Type::Outside(Outside::Named { .. } | Outside::Value(Some(_)) | Outside::Holder(Some(_))) => true,
                Type::Outside(_) | Type::Unknown => false,
                _ => continue,
            };
            let given = self.value(self.home, value);
            if self.declaration(given).is_some() && seen.insert((given, is_named)) {
                let methods = self.methods(given).into_iter().filter_map(|(_, method)| self.symbol(method)).collect();
                found.push(HandedOut { line, methods, is_named });
            }
        }
        found
    }

    /// Each line that uses a value of one type as an interface of the workspace, with the value and those two.
    fn uses_as_interface(&mut self) -> Vec<(u32, ExprId, Ty, Ty)> {
        let (file, mut found) = (self.home, Vec::new());
        for (line, value, wanted) in self.typed_places() {
            let Some(interface) = self.declaration(wanted).filter(|&def| self.def(def).kind == DefKind::Interface)
            else {
                continue;
            };
            let given = self.value(file, value);
            if self.declaration(given).is_some_and(|def| def != interface) {
                found.push((line, value, given, wanted));
            }
        }
        found
    }

    /// The names of each type that the file uses as an interface, and of that interface.
    pub fn conversions(&mut self) -> Vec<(Box<str>, Box<str>)> {
        let places = self.uses_as_interface();
        places.into_iter().map(|(_, _, given, wanted)| (self.type_name(given), self.type_name(wanted))).collect()
    }

    pub(super) fn check_conversions(&mut self, faults: &mut Vec<Fault>) {
        for (line, value, given, wanted) in self.uses_as_interface() {
            let lineage = self.lineage(given);
            let is_known_whole = !lineage.has_unknown && lineage.outside.is_empty();
            for (name, declared) in self.methods(wanted) {
                let certainty = match self.has_method(given, name, declared) {
                    Some(true) => continue,
                    None if !is_known_whole => Certainty::Possible,
                    _ if self.surely_lacks(value, given, wanted, declared) => self.certainty_at(0, Certainty::Proven),
                    _ => Certainty::IfOnceSound,
                };
                faults.push(Fault {
                    span: Span::default(),
                    line,
                    within: SymbolKey::FILE,
                    name: self.spelling(declared).into(),
                    kind: FaultKind::Unsatisfied { given: self.type_name(given), interface: self.type_name(wanted) },
                    certainty,
                });
            }
        }
    }

    /// Whether `value` has no method of the name of `declared`, or one that plainly differs from it.
    fn surely_lacks(&mut self, value: ExprId, given: Ty, wanted: Ty, declared: DefRef) -> bool {
        let (family, lineage, owed) = (self.family(self.home), self.lineage(given), self.lineage(wanted));
        let mut bodies = lineage.ancestors.iter().chain(&owed.ancestors);
        if !bodies.all(|body| family.is_as_written(self, body.def)) || !self.is_grounded(value) {
            return false;
        }
        let Some(name) = self.name_of(declared) else { return false };
        let own: Vec<DefRef> = lineage.ancestors.iter().filter_map(|body| self.declared_by(body.def, name)).collect();
        let is_whole = !lineage.has_unknown && lineage.outside.is_empty();
        is_whole && own.into_iter().all(|method| self.signatures_differ(method, declared))
    }

    fn signatures_differ(&mut self, one: DefRef, other: DefRef) -> bool {
        let [own, others] = [one, other].map(|def| self.parameters(Hit { is_bound: true, ..Hit::plain(def) }));
        if own.len() != others.len() || self.declared_results(one) != self.declared_results(other) {
            return true;
        }
        let mut pairs: Vec<(Ty, Ty)> =
            own.iter().zip(&others).map(|(&a, &b)| (self.def_value(a), self.def_value(b))).collect();
        pairs.push((self.result(one), self.result(other)));
        pairs.into_iter().any(|(own, other)| self.differs(own, other))
    }

    fn declaration(&self, ty: Ty) -> Option<DefRef> {
        let Type::Instance { def, .. } = self.types[ty] else { return None };
        (!self.world.is_prelude(def.file)).then_some(def)
    }

    fn type_name(&self, ty: Ty) -> Box<str> {
        self.declaration(ty).map_or("", |def| self.spelling(def)).into()
    }
}
