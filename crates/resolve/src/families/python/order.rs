//! Annotations that name a class before it exists. Up to Python 3.13 they are evaluated where they stand (PEP 649).

use naksh_model::{DefKind, Expr, ExprId, Facts, Failure, Fault, FaultKind, Flags, Position, ScopeId};

use super::standard;
use crate::families::is_among;
use crate::manifests::Entry;
use crate::resolver::Resolver;

pub(super) fn check(resolver: &mut Resolver, faults: &mut Vec<Fault>) {
    let facts = resolver.facts(resolver.home);
    let path = resolver.path(resolver.home);
    if !path.ends_with(".py") || !facts.globs.is_empty() {
        return;
    }
    let mut names = Vec::new();
    for id in facts.def_ids() {
        let def = &facts[id];
        let declared_in = match def.kind {
            DefKind::Parameter => facts.container(id).map(|function| facts[function].scope),
            DefKind::Variable if def.flags.contains(Flags::TYPED) => Some(def.scope),
            kind if kind.is_callable() && def.name.is_some() => Some(def.scope),
            _ => None,
        };
        let is_annotated = def.kind.is_callable() || def.flags.contains(Flags::TYPED);
        if let Some((scope, annotation)) = declared_in.zip(def.value)
            && is_annotated
            && is_run_on_loading(facts, scope)
        {
            // A method may declare a field of its class, and does so only when it runs.
            let is_in_method = |name: &ExprId| {
                def.kind == DefKind::Variable
                    && matches!(facts[*name], Expr::Name { scope, .. } if !is_run_on_loading(facts, scope))
            };
            names.extend(names_in(facts, annotation).into_iter().filter(|name| !is_in_method(name)));
        }
    }
    names.retain(|&name| comes_later(facts, name));
    if names.is_empty() || resolver.manifests(Entry::PythonVersions.whole()).python.defers_annotations(path) {
        return;
    }
    for mention in facts.uses.iter().filter(|mention| names.contains(&mention.expr)) {
        if !resolver.is_tolerated(mention.at, Failure::Order) && !resolver.is_tolerated(mention.at, Failure::Name) {
            let name = facts.names.text(mention.name);
            faults.push(resolver.fault_at(mention.span(), mention.line, name, FaultKind::DefinedLater));
        }
    }
}

fn is_run_on_loading(facts: &Facts, scope: ScopeId) -> bool {
    facts.scope_chain(scope).all(|scope| facts[scope].owner.is_none_or(|owner| !facts[owner].kind.is_callable()))
}

fn names_in(facts: &Facts, annotation: ExprId) -> Vec<ExprId> {
    let mut names = Vec::new();
    let mut pending = vec![annotation];
    while let Some(expr) = pending.pop() {
        match facts[expr] {
            Expr::Name { .. } => names.push(expr),
            Expr::Member { object: inner, .. } | Expr::Instance(inner) | Expr::ClassOf(inner) => pending.push(inner),
            Expr::Union(parts) | Expr::Tuple(parts) => pending.extend(&facts[parts]),
            Expr::Apply { base, args } => pending.extend(facts[args].iter().chain([&base])),
            _ => {}
        }
    }
    names
}

/// Whether it names a class, and nothing has bound that name yet. One in quotes has no place.
fn comes_later(facts: &Facts, name: ExprId) -> bool {
    let Expr::Name { name, scope, at: Position::At(at), .. } = facts[name] else { return false };
    let bindings = || facts.scope_chain(scope).flat_map(|scope| facts.defs_named(scope, facts.names.name(name)));
    bindings().any(|id| facts[id].kind == DefKind::Class)
        && bindings().all(|id| facts[id].span.end > at)
        && !is_among(standard::BUILTINS, facts.names.text(name))
}
