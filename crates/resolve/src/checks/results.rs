//! Numbers that must agree: a function's results with those who take them, and a tuple's parts with a pattern's.

use naksh_model::{
    Certainty, Counted, DefId, DefKind, Expr, ExprId, Fault, FaultKind, LinkKind, Span, SymbolKey, Unpacking,
};

use super::count;
use crate::resolver::Resolver;
use crate::resolver::types::{DefRef, Type};

/// What has how many, and how many its place calls for.
pub(crate) struct Miscount<'a> {
    pub name: &'a str,
    pub of: Counted,
    pub has: usize,
    pub wanted: usize,
}

impl<'w> Resolver<'w> {
    pub(super) fn check_counts(&mut self, faults: &mut Vec<Fault>) {
        let (facts, rules) = (self.facts(self.home), self.rules(self.home));
        if !rules.counts_parts {
            return;
        }
        for place in &facts.unpackings {
            let miscount = match facts[place.tuple] {
                _ if place.is_of_fields => self.miscount_of_fields(place),
                _ if place.count == 0 && place.allows_more => None,
                _ if rules.has_several_results => self.miscount_of_results(place),
                _ => self.miscount_of_parts(place),
            };
            faults.extend(miscount.map(|miscount| self.miscount_at(place.span, place.line, miscount)));
        }
        if rules.has_several_results {
            self.check_passed_results(faults);
        }
    }

    pub fn miscount_at(&mut self, span: Span, line: u32, miscount: Miscount) -> Fault {
        let kind = FaultKind::Miscount { of: miscount.of, has: count(miscount.has), wanted: count(miscount.wanted) };
        self.fault_at(span, line, miscount.name, kind)
    }

    /// A proven fault that belongs to no use. With `line` 0, the line is that of `span`.
    pub fn fault_at(&mut self, span: Span, line: u32, name: &str, kind: FaultKind) -> Fault {
        let is_tolerated = self.is_tolerated(span.start, naksh_model::Failure::Fit);
        let certainty =
            self.certainty_at(span.start, if is_tolerated { Certainty::IfOnceSound } else { Certainty::Proven });
        Fault { span, line, within: self.symbol_around(span.start), name: name.into(), kind, certainty }
    }

    fn symbol_around(&self, at: u32) -> SymbolKey {
        let around = self.facts(self.home).defs.iter().filter(|def| def.symbol.is_some() && def.span.contains(at));
        around.max_by_key(|def| def.span.start).and_then(|def| def.symbol).unwrap_or(SymbolKey::FILE)
    }

    fn miscount_of_results(&mut self, place: &Unpacking) -> Option<Miscount<'w>> {
        let count = place.count as usize;
        if let Some(id) = self.function_returning(place.tuple) {
            let function = DefRef { file: self.home, id };
            let wanted = self.declared_results(function);
            return (wanted != count).then(|| Miscount {
                name: self.spelling(function),
                of: Counted::Returned,
                has: count,
                wanted,
            });
        }
        let has = self.results_of_call(place.tuple).filter(|&has| has != count)?;
        let name = self.callee_name(place.tuple);
        self.is_callee_grounded(place.tuple).then_some(Miscount { name, of: Counted::Results, has, wanted: count })
    }

    /// `return f()` and `g(f())` pass on all the results of `f`.
    fn check_passed_results(&mut self, faults: &mut Vec<Fault>) {
        let (file, facts) = (self.home, self.facts(self.home));
        for place in &facts.conversions {
            let Some(id) = self.function_returning(place.wanted) else { continue };
            let wanted = self.declared_results(DefRef { file, id });
            let Some(has) = self.results_of_call(place.given).filter(|&has| has != wanted) else { continue };
            if self.is_callee_grounded(place.given) && !faults.iter().any(|fault| fault.line == place.line) {
                let miscount = Miscount { name: self.callee_name(place.given), of: Counted::Results, has, wanted };
                faults.push(self.miscount_at(place.span, place.line, miscount));
            }
        }
        for outer in facts.uses.iter().filter(|mention| mention.kind == LinkKind::Call) {
            let Expr::Call { args, .. } = facts[outer.expr] else { continue };
            let [inner] = facts[args] else { continue };
            let Some(has) = self.results_of_call(inner).filter(|&has| has != 1) else { continue };
            let Some(callee) = self.callees(file, outer.expr).functions().next() else { continue };
            let slots = self.slots(callee);
            let wanted = slots.iter().filter(|slot| slot.is_required()).count();
            let fits = has > 0 && (has == wanted || has > wanted && slots.len() > wanted);
            if !fits && self.is_callee_grounded(inner) && self.is_callee_grounded(outer.expr) {
                let name = self.callee_name(inner);
                let miscount = Miscount { name, of: Counted::Results, has, wanted: wanted.max(1) };
                faults.push(self.miscount_at(outer.span(), outer.line, miscount));
            }
        }
    }

    /// The function whose results `expr` stands for.
    fn function_returning(&self, expr: ExprId) -> Option<DefId> {
        let facts = self.facts(self.home);
        let Expr::Expected { call, .. } = facts[expr] else { return None };
        let Expr::Def(id) = facts[call] else { return None };
        (facts[id].kind == DefKind::Function).then_some(id)
    }

    /// `None` unless `expr` calls a function of the workspace, and all its variants agree.
    pub fn results_of_call(&mut self, expr: ExprId) -> Option<usize> {
        let Expr::Call { callee, .. } = self.facts(self.home)[expr] else { return None };
        let callee = self.value(self.home, callee);
        let functions = match self.types.get(callee) {
            Type::Function(group) => group,
            Type::Instance { .. } => [self.signature(callee)?].into(),
            _ => return None,
        };
        let count = self.declared_results(functions.first()?.def);
        let agrees = |def: DefRef| !self.world.is_prelude(def.file) && self.declared_results(def) == count;
        functions.iter().all(|hit| agrees(hit.def)).then_some(count)
    }

    pub fn declared_results(&self, function: DefRef) -> usize {
        let facts = self.facts(function.file);
        match self.def(function).value.map(|declared| facts[declared]) {
            None => 0,
            Some(Expr::Tuple(results)) => facts[results].len(),
            Some(_) => 1,
        }
    }

    pub fn is_callee_grounded(&mut self, call: ExprId) -> bool {
        matches!(self.facts(self.home)[call], Expr::Call { callee, .. } if self.is_grounded(callee))
    }

    fn callee_name(&self, call: ExprId) -> &'w str {
        let facts = self.facts(self.home);
        let Expr::Call { callee, .. } = facts[call] else { return "" };
        facts.final_name(callee).unwrap_or_default()
    }

    fn miscount_of_parts(&mut self, place: &Unpacking) -> Option<Miscount<'w>> {
        let facts = self.facts(self.home);
        let tuple = self.value(self.home, place.tuple);
        let Type::Tuple(parts) = &self.types[tuple] else { return None };
        let (has, wanted) = (parts.len(), place.count as usize);
        let is_cut = matches!(facts[place.tuple], Expr::Tuple(parts) if facts[parts].iter().any(|&part| facts[part] == Expr::Spread));
        let is_wrong = has < wanted || has > wanted && !place.allows_more;
        let name = self.callee_name(place.tuple);
        (is_wrong && !is_cut && self.is_grounded(place.tuple)).then_some(Miscount {
            name,
            of: Counted::Parts,
            has,
            wanted,
        })
    }
}
