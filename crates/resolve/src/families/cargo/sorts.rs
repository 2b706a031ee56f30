//! The types that no coercion turns into others (<https://doc.rust-lang.org/reference/type-coercions.html>), and
//! futures that are used as what they would give.

use naksh_model::{Certainty, DefKind, Expr, ExprId, FaultKind, Flags, Name, Space, Use};

use super::PRIMITIVES;
use super::macros;
use super::members::{has_namesake, may_deref, pointee};
use crate::checks::{Finding, Sort};
use crate::families::is_among;
use crate::resolver::types::{Outside, Ty, Type};
use crate::resolver::{Resolver, Sense};

/// What is called on a `Result` or an `Option`, and on no future.
const UNWRAPPING: &str = "__ok expect is_err is_none is_ok is_some ok ok_or unwrap unwrap_or unwrap_or_default";

pub(super) fn sort_of(resolver: &mut Resolver, ty: Ty) -> Option<Sort> {
    let ty = pointee(resolver, ty);
    let ty = match resolver.types[ty] {
        Type::Param(own) if resolver.def(own).kind != DefKind::Generic => resolver.apparent(ty),
        _ => ty,
    };
    let def = match resolver.types[ty] {
        Type::Outside(Outside::Value(Some(name))) => {
            return match PRIMITIVES.split(' ').find(|primitive| Name::of(primitive) == name)? {
                "bool" => Some(Sort::Truth),
                "str" => Some(Sort::Text),
                number => Some(Sort::Number(number)),
            };
        }
        Type::Tuple(_) => return Some(Sort::Tuple(ty)),
        Type::Instance { def, .. } => def,
        _ => return None,
    };
    if resolver.world.is_prelude(def.file) {
        return match resolver.spelling(def) {
            "String" => Some(Sort::Text),
            "Option" | "Result" | "Vec" | "HashMap" => Some(Sort::Named(ty)),
            _ => None,
        };
    }
    if !matches!(resolver.def(def).kind, DefKind::Struct | DefKind::Enum) {
        return None;
    }
    let lineage = resolver.lineage(ty);
    (!may_deref(resolver, def, &lineage) && !has_namesake(resolver, def)).then_some(Sort::Named(ty))
}

pub(super) fn not_awaited(resolver: &mut Resolver, call: &Use) -> Option<Finding> {
    let (file, facts) = (resolver.home, resolver.facts(resolver.home));
    let Expr::Call { .. } = facts[call.expr] else { return None };
    let callees = resolver.callees(file, call.expr);
    let function = callees.functions().next().filter(|_| callees.is_single())?.def;
    let later = call.expr.0 as usize..facts.exprs.len();
    if !resolver.def(function).flags.contains(Flags::ASYNC)
        || facts.exprs[later.clone()].contains(&Expr::Await(call.expr))
    {
        return None;
    }
    let is_plain = macros::is_as_written(resolver, function) && resolver.is_callee_grounded(call.expr);
    if !is_plain {
        return None;
    }
    let holds_it = |resolver: &mut Resolver, expr: ExprId| match facts[expr] {
        Expr::Name { .. } => match &resolver.meaning(file, expr, Space::Any)[..] {
            [Sense::Defs(group)] => {
                let variable = resolver.def(group[0].def);
                group[0].def.file == file && variable.reach.is_some() && variable.value == Some(call.expr)
            }
            _ => false,
        },
        _ => expr == call.expr,
    };
    let not_awaited = || FaultKind::NotAwaited { source: facts.names.text(call.name).into() };
    for id in later.map(|id| ExprId(id as u32)) {
        let is_misused = match facts[id] {
            Expr::Member { object, name, space } if holds_it(resolver, object) => {
                space == Space::Value || is_among(UNWRAPPING, facts.names.text(name))
            }
            Expr::Payload { subject, .. } | Expr::Nth { tuple: subject, .. } => holds_it(resolver, subject),
            _ => false,
        };
        if is_misused {
            return Some((not_awaited(), Certainty::Proven));
        }
    }
    for place in &facts.conversions {
        if holds_it(resolver, place.given) {
            let wanted = resolver.value(file, place.wanted);
            if sort_of(resolver, wanted).is_some() && resolver.is_grounded(place.wanted) {
                return Some((not_awaited(), Certainty::Proven));
            }
        }
    }
    // The compiler only warns of a future that is dropped, but it never runs.
    let is_dropped = facts.unpackings.iter().any(|place| place.tuple == call.expr);
    is_dropped.then_some((not_awaited(), Certainty::IfOnceSound))
}
