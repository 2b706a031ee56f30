//! Which function a call means where lookup finds none, or one for each system.

use std::cmp::Reverse;

use naksh_model::{DefKind, Doubt, Expr, ExprId, Facts, FileId, Flags, ScopeId, Space};
use smallvec::smallvec;

use crate::paths;
use crate::resolver::types::{DefRef, Group, Hit, Module, Ty, Type};
use crate::resolver::{Meaning, Resolver, Sense};

pub(super) fn dispatch(
    resolver: &mut Resolver,
    file: FileId,
    callee: ExprId,
    args: &[ExprId],
    mut named: Meaning,
) -> Meaning {
    match &mut named[..] {
        [Sense::Doubt(Doubt::Unbound)] => by_arguments(resolver, file, callee, args).unwrap_or(named),
        [Sense::Defs(group)] if group.len() > 1 => {
            choose_by_constness(resolver, file, callee, group);
            choose_twin(resolver, file, group);
            named
        }
        _ => named,
    }
}

/// <https://en.cppreference.com/w/cpp/language/adl>
fn by_arguments(resolver: &mut Resolver, file: FileId, callee: ExprId, args: &[ExprId]) -> Option<Meaning> {
    let facts = resolver.facts(file);
    let Expr::Name { name, .. } = facts[callee] else { return None };
    if !resolver.dialect(file).nested_namespaces {
        return None;
    }
    for &arg in args {
        let ty = resolver.value(file, arg);
        let ty = resolver.apparent(ty);
        let Type::Instance { def, .. } = resolver.types[ty] else { continue };
        let mut around = resolver.facts(def.file).scope_chain(resolver.def(def).scope);
        let Some(namespace) = around.find_map(|scope| resolver.namespace_of(def.file, scope)) else { continue };
        let found = resolver.export(&Module::Shared(namespace), facts.names.name(name), Space::Callee);
        if let [Sense::Defs(group)] = &found[..]
            && resolver.def(group[0].def).kind == DefKind::Function
        {
            return Some(smallvec![Sense::Defs(group.clone())]);
        }
    }
    None
}

/// Of `begin()` and `begin() const`, the receiver decides.
fn choose_by_constness(resolver: &mut Resolver, file: FileId, callee: ExprId, group: &mut Group) {
    let is_const = |resolver: &Resolver, hit: &Hit| resolver.def(hit.def).flags.contains(Flags::READONLY);
    let (constant, plain): (Group, Group) = group.iter().copied().partition(|hit| is_const(resolver, hit));
    if constant.is_empty() || plain.is_empty() {
        return;
    }
    let facts = resolver.facts(file);
    let receiver_is_const = match facts[callee] {
        Expr::Name { scope, .. } => Some(is_in_const_method(facts, scope)),
        Expr::Member { object, .. } => constness(resolver, file, object, false),
        _ => None,
    };
    let (kept, others) = match receiver_is_const {
        Some(true) => (constant, plain),
        Some(false) => (plain, constant),
        None => return,
    };
    group.retain(|hit| !others.contains(hit) || !kept.iter().any(|&twin| resolver.has_same_parameters(*hit, twin)));
}

fn is_in_const_method(facts: &Facts, scope: ScopeId) -> bool {
    let mut around = facts.scope_chain(scope).filter_map(|scope| facts[scope].owner);
    around.any(|id| facts[id].kind.is_callable() && facts[id].flags.contains(Flags::READONLY))
}

/// Whether an object is `const`, or what it points to. `None` if its declaration does not say.
fn constness(resolver: &mut Resolver, file: FileId, object: ExprId, is_pointer: bool) -> Option<bool> {
    let facts = resolver.facts(file);
    let holder_is_const = match facts[object] {
        Expr::This(scope) => return Some(is_in_const_method(facts, scope)),
        // `a->b` is written as the first of an `operator->` and `a` itself.
        Expr::First(options) => {
            let &[overloaded, plain] = &facts[options] else { return None };
            let is_plain = resolver.value(file, overloaded) == Ty::UNKNOWN;
            return is_plain.then(|| resolver.deeper(|resolver| constness(resolver, file, plain, true)))??;
        }
        Expr::Name { scope, .. } => Some(is_in_const_method(facts, scope)),
        Expr::Member { object, .. } => resolver.deeper(|resolver| constness(resolver, file, object, false))?,
        _ => return None,
    };
    let [Sense::Defs(group)] = &resolver.meaning(file, object, Space::Any)[..] else { return None };
    let variable = resolver.def(group[0].def);
    let is_field = resolver.container(group[0].def).is_some_and(|holder| resolver.def(holder).kind.has_members());
    if variable.flags.contains(Flags::READONLY) {
        Some(true)
    } else if !variable.flags.contains(Flags::TYPED) {
        None
    } else if is_field && !is_pointer {
        holder_is_const
    } else {
        Some(false)
    }
}

/// A function may have a body for each system. The nearest is taken, and if none is nearest, the prototype.
fn choose_twin(resolver: &mut Resolver, asker: FileId, group: &mut Group) {
    let is_prototype = |hit: &Hit| resolver.def(hit.def).flags.contains(Flags::SIGNATURE);
    let prototype = group.iter().copied().find(is_prototype);
    let mut bodies: Vec<Hit> = group.iter().copied().filter(|hit| !is_prototype(hit)).collect();
    let is_linked = |hit: &Hit| {
        let def = resolver.def(hit.def);
        def.kind == DefKind::Function && !def.flags.contains(Flags::FILE_LOCAL) && hit.level == group[0].level
    };
    if bodies.len() < 2 || !group.iter().all(is_linked) {
        return;
    }
    let has_overloads = !bodies.iter().all(|hit| resolver.path(hit.def.file).ends_with(".c"));
    if has_overloads && !group.iter().all(|&hit| resolver.has_same_parameters(hit, bodies[0])) {
        return;
    }
    let closeness = |hit: &Hit| paths::closeness(resolver.path(asker), resolver.path(hit.def.file));
    bodies.sort_by_key(|hit| Reverse(closeness(hit)));
    if closeness(&bodies[0]) > closeness(&bodies[1]) {
        let others: Vec<DefRef> = bodies[1..].iter().map(|hit| hit.def).collect();
        if bodies[0].def.file != asker {
            resolver.add_variants(bodies[0].def, &others);
        }
        group.retain(|hit| !others.contains(&hit.def));
    } else if let Some(prototype) = prototype.filter(|_| bodies[0].def.file != bodies[1].def.file) {
        // Bodies in headers may be overloads that differ in what we do not read, such as `const`.
        if !paths::is_header(resolver.path(bodies[0].def.file)) {
            *group = smallvec![prototype];
        }
    }
}
