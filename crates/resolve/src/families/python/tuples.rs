//! Tuples that meet another number of names, or are returned where another number of parts is declared.

use naksh_model::{Counted, Expr, ExprId, Facts, Fault, Flags, LiteralKind};

use super::classes::{self, Style};
use super::constructors;
use crate::checks::Miscount;
use crate::resolver::Resolver;
use crate::resolver::types::{DefRef, Type};

pub(super) fn check(resolver: &mut Resolver, faults: &mut Vec<Fault>) {
    let facts = resolver.facts(resolver.home);
    for place in &facts.unpackings {
        let Some(has) = length_of(resolver, place.tuple, false) else { continue };
        let wanted = place.count as usize;
        if has < wanted || has > wanted && !place.allows_more {
            let miscount = Miscount { name: "", of: Counted::Parts, has, wanted };
            faults.push(resolver.miscount_at(place.span, place.line, miscount));
        }
    }
    for place in &facts.conversions {
        let Expr::Expected { call, .. } = facts[place.wanted] else { continue };
        let (Expr::Def(id), Some(has)) = (facts[call], written_length(facts, place.given)) else { continue };
        let function = DefRef { file: resolver.home, id };
        let is_plain_tuple = facts[id].value.is_some_and(|declared| matches!(facts[declared], Expr::Tuple(_)));
        if let Some(wanted) = declared_length(resolver, function).filter(|&wanted| is_plain_tuple && wanted != has) {
            let miscount = Miscount { name: resolver.spelling(function), of: Counted::Returned, has, wanted };
            faults.push(resolver.miscount_at(place.span, place.line, miscount));
        }
    }
}

fn written_length(facts: &Facts, value: ExprId) -> Option<usize> {
    let Expr::Tuple(parts) = facts[value] else { return None };
    facts[parts].iter().all(|&part| facts[part] != Expr::Spread).then_some(facts[parts].len())
}

fn length_of(resolver: &mut Resolver, value: ExprId, is_awaited: bool) -> Option<usize> {
    let facts = resolver.facts(resolver.home);
    let callee = match facts[value] {
        Expr::Await(call) if !is_awaited => return length_of(resolver, call, true),
        Expr::Call { callee, .. } => callee,
        _ => return written_length(facts, value),
    };
    let callees = resolver.callees(resolver.home, value);
    let function = callees.functions().next().filter(|_| callees.is_single())?.def;
    let def = resolver.def(function);
    let is_direct = def.flags.contains(Flags::ASYNC) == is_awaited && !def.flags.contains(Flags::SIGNATURE);
    if !is_direct || resolver.world.is_prelude(function.file) {
        return None;
    }
    if def.value.is_some() {
        return declared_length(resolver, function).filter(|_| resolver.is_sure(resolver.home, callee));
    }
    let length = returned_length(resolver, function)?;
    let is_meant = match facts[callee] {
        Expr::Member { object, .. } => resolver.is_sure(resolver.home, object) && !is_overridden(resolver, function),
        _ => callees.targets[..] == [function],
    };
    (is_meant && super::proofs::is_used_as_written(resolver, function)).then_some(length)
}

fn declared_length(resolver: &mut Resolver, function: DefRef) -> Option<usize> {
    if resolver.def(function).flags.contains(Flags::GENERATOR) {
        return None;
    }
    let result = resolver.result(function);
    match resolver.types.get(result) {
        Type::Tuple(parts) => Some(parts.len()),
        Type::Instance { def, .. } if classes::makeup(resolver, def).style == Some(Style::NamedTuple) => {
            constructors::made(resolver, def).map(|made| made.slots.len()).filter(|&length| length > 0)
        }
        _ => None,
    }
}

/// If every value that it returns is a tuple of that length, or `None`.
fn returned_length(resolver: &Resolver, function: DefRef) -> Option<usize> {
    let facts = resolver.facts(function.file);
    let results = resolver.def(function).shape.as_ref()?.results.iter();
    let values = results.filter(|&&result| !matches!(facts[result], Expr::Literal { kind: LiteralKind::Null, .. }));
    let mut lengths = values.map(|&result| written_length(facts, result));
    let first = lengths.next()?;
    lengths.all(|length| length == first).then_some(first)?
}

fn is_overridden(resolver: &mut Resolver, method: DefRef) -> bool {
    let Some((class, name)) = resolver.container(method).zip(resolver.name_of(method)) else { return false };
    resolver.has_descendant(class, |resolver, _, lineage| resolver.declaration_in(lineage, name) != Some(method))
}
