//! Literals and patterns that name a struct or a variant, and do not have its fields.

use naksh_model::{Certainty, Counted, DefKind, Expr, ExprId, Fault, FaultKind, Flags, Space, Unpacking, Use};
use smallvec::SmallVec;

use super::names::nearest;
use super::results::Miscount;
use super::{Finding, count};
use crate::resolver::types::{DefRef, Type};
use crate::resolver::{Resolver, Sense};

impl<'w> Resolver<'w> {
    /// A key that the struct or variant lacks.
    pub(super) fn check_key(&mut self, key: &Use) -> Option<Finding> {
        let facts = self.facts(self.home);
        let Expr::Payload { variant, name, .. } = facts[key.expr] else { return None };
        if !self.rules(self.home).counts_parts {
            return None;
        }
        let record = self.record_named(variant)?;
        let names: Vec<&str> = self.fields_of(record).into_iter().map(|field| self.spelling(field)).collect();
        let text = facts.names.text(name);
        if names.contains(&text) {
            return None;
        }
        let kind = FaultKind::UnknownField { owner: self.spelling(record).into(), nearest: nearest(text, names) };
        Some((kind, Certainty::Proven))
    }

    /// A call of a variant that has no fields in order.
    pub(super) fn check_variant_call(&mut self, call: &Use) -> Option<Finding> {
        let facts = self.facts(self.home);
        let Expr::Call { callee, args, .. } = facts[call.expr] else { return None };
        let &[named] = &self.callees(self.home, call.expr).named_types[..] else { return None };
        let is_bare = self.def(named).kind == DefKind::Variant && self.def(named).params().is_empty();
        if !self.rules(self.home).counts_parts || !is_bare || args.len == 0 || self.record_named(callee) != Some(named)
        {
            return None;
        }
        let wanted = count(facts[args].len());
        Some((FaultKind::Miscount { of: Counted::Fields, has: 0, wanted }, Certainty::Proven))
    }

    pub(super) fn check_missing_fields(&mut self, faults: &mut Vec<Fault>) {
        let facts = self.facts(self.home);
        if !self.rules(self.home).literals_name_all_fields {
            return;
        }
        for &expr in &facts.exprs {
            let Expr::Keyed { value, entries, at } = expr else { continue };
            let Expr::Instance(written) = facts[value] else { continue };
            if facts[entries].iter().any(|&entry| facts[entry] == Expr::Spread) {
                continue;
            }
            let Some(record) = self.record_named(written) else { continue };
            for field in self.fields_of(record) {
                let name = self.spelling(field);
                let is_given = |&entry: &ExprId| matches!(facts[entry], Expr::Labelled { label, .. } if facts.names.text(label) == name);
                if facts[entries].iter().any(is_given) || !self.is_required(field) {
                    continue;
                }
                // A literal has no line of its own, and begins with the name of its type or else soon has a key.
                let Some(first) = facts.uses.get(facts.uses.partition_point(|mention| mention.at < at)) else {
                    continue;
                };
                let kind = FaultKind::MissingField { owner: self.spelling(record).into() };
                faults.push(self.fault_at(first.span(), first.line, name, kind));
            }
        }
    }

    /// For fields that are given or taken by their places.
    pub(super) fn miscount_of_fields(&mut self, place: &Unpacking) -> Option<Miscount<'w>> {
        let record = match self.facts(self.home)[place.tuple] {
            Expr::Instance(written) => self.record_named(written)?,
            _ => self.record_of_value(place.tuple)?,
        };
        let fields = self.fields_of(record);
        let (has, wanted) = (fields.len(), place.count as usize);
        let is_wrong = has < wanted || has > wanted && !place.allows_more;
        if !is_wrong || !fields.into_iter().all(|field| self.is_required(field)) {
            return None;
        }
        Some(Miscount { name: self.spelling(record), of: Counted::Fields, has, wanted })
    }

    fn is_required(&mut self, field: DefRef) -> bool {
        !self.def(field).flags.contains(Flags::OPTIONAL) && !self.family(field.file).is_conditional(self, field)
    }

    fn fields_of(&self, record: DefRef) -> SmallVec<[DefRef; 8]> {
        let facts = self.facts(record.file);
        let members = self.def(record).body().into_iter().flat_map(|body| facts.defs_in(body));
        let fields = members.filter(|&id| matches!(facts[id].kind, DefKind::Variable | DefKind::Parameter));
        let mut fields: SmallVec<[DefRef; 8]> = fields.map(|id| record.sibling(id)).collect();
        fields.sort_unstable_by_key(|field| field.id);
        fields
    }

    /// The struct or variant of the workspace that `written` names, if its fields are surely those that we see.
    fn record_named(&mut self, written: ExprId) -> Option<DefRef> {
        let facts = self.facts(self.home);
        let head = if let Expr::Apply { base, .. } = facts[written] { base } else { written };
        if let Expr::Name { .. } | Expr::Member { .. } = facts[head] {
            let meaning = self.meaning(self.home, head, Space::Any);
            let [Sense::Defs(group)] = &meaning[..] else { return None };
            let [named] = group[..] else { return None };
            match self.def(named.def).kind {
                DefKind::Variant | DefKind::Struct => return self.if_settled(named.def, head),
                DefKind::Type => {}
                _ => return None,
            }
        }
        let ty = self.ty(self.home, written);
        let ty = self.apparent(ty);
        let Type::Instance { def, .. } = self.types[ty] else { return None };
        self.if_settled(def, head)
    }

    fn record_of_value(&mut self, value: ExprId) -> Option<DefRef> {
        let ty = self.value(self.home, value);
        let Type::Instance { def, .. } = self.types[ty] else { return None };
        self.if_settled(def, value)
    }

    fn if_settled(&mut self, record: DefRef, expr: ExprId) -> Option<DefRef> {
        let is_record = matches!(self.def(record).kind, DefKind::Struct | DefKind::Variant | DefKind::Object);
        let family = self.family(record.file);
        let is_settled = is_record
            && !self.world.is_prelude(record.file)
            && family.is_as_written(self, record)
            && self.is_grounded(expr);
        is_settled.then_some(record)
    }
}
