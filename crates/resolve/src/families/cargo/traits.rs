//! Which implementation a call runs: <https://doc.rust-lang.org/reference/expressions/method-call-expr.html>.

use naksh_model::{DefId, DefKind, Doubt, Expr, ExprId, Facts, FileId, Flags, Name, ScopeId, Space};
use smallvec::smallvec;

use crate::publish::{Publication, Table};
use crate::resolver::fit::Fit;
use crate::resolver::scopes::prefer;
use crate::resolver::types::{DefRef, Group, Hit, Outside, Ty, Type};
use crate::resolver::{Meaning, Resolver, Sense, doubt};

/// `impl<T> Trait for T`, each with the name of its trait.
fn blankets(facts: &Facts) -> impl Iterator<Item = (DefId, Name)> {
    facts.def_ids().filter_map(|id| {
        let def = &facts[id];
        let is_blanket = def.kind == DefKind::Extension && def.generics().iter().any(|&it| facts[it].name == def.name);
        Some((id, Name::of(facts.final_name(*def.bases().first().filter(|_| is_blanket)?)?)))
    })
}

pub(super) fn publish(publication: &mut Publication) {
    for (id, base) in blankets(publication.facts) {
        let digest = publication.digester.def(id);
        publication.add(Table::Derived.entry_in(publication.dialect, base), digest);
    }
}

/// The provided methods of the traits that are implemented for every type which fits a bound.
pub(super) fn blanket_members(resolver: &mut Resolver, receiver: Ty, name: Name) -> Meaning {
    let dialect = resolver.dialect(resolver.home);
    let mut traits = Vec::new();
    for &file in resolver.publishers(Table::InterfaceMethod.entry_in(dialect, name)) {
        let facts = resolver.facts(file);
        let holders = facts.def_ids().filter(|&id| facts[id].kind == DefKind::Trait);
        let has_it = |id: &DefId| facts[*id].body().is_some_and(|body| facts.defs_named(body, name).next().is_some());
        traits.extend(holders.filter(has_it).filter_map(|id| facts.name_of(id)));
    }
    let mut hits = Group::new();
    let mut is_possible = false;
    for base in traits {
        for &file in resolver.publishers(Table::Derived.entry_in(dialect, base)) {
            for (id, _) in blankets(resolver.facts(file)).filter(|(_, implemented)| *implemented == base) {
                let pattern = resolver.extended_type(DefRef { file, id });
                match resolver.fit(pattern, receiver) {
                    Fit::No => continue,
                    Fit::Maybe if !is_own(resolver, receiver) => {
                        is_possible = true;
                        continue;
                    }
                    _ => {}
                }
                let implemented = resolver.ty(file, resolver.facts(file)[id].bases()[0]);
                let lineage = resolver.lineage(implemented);
                let found = resolver.hits_in(&lineage.ancestors, receiver, name, Space::Callee, false);
                if is_in_scope(resolver, resolver.home, base) {
                    hits.extend(
                        found.into_iter().filter(|hit| hits.iter().all(|it| it.def != hit.def)).collect::<Group>(),
                    );
                } else {
                    is_possible |= !found.is_empty();
                }
            }
        }
    }
    match hits.len() {
        1 => smallvec![Sense::Defs(hits)],
        0 if !is_possible => Meaning::new(),
        _ => doubt(Doubt::UnknownReceiver),
    }
}

/// Whether it is a type of the workspace, or a parameter whose bound is.
fn is_own(resolver: &mut Resolver, ty: Ty) -> bool {
    let ty = resolver.apparent(ty);
    matches!(resolver.types[ty], Type::Instance { def, .. } if !resolver.world.is_prelude(def.file))
}

/// Whether some module of the file declares or imports a trait of the workspace.
fn is_in_scope(resolver: &mut Resolver, file: FileId, base: Name) -> bool {
    let facts = resolver.facts(file);
    let mut tops = (0..facts.scopes.len() as u32).map(ScopeId).filter(|&scope| facts.is_top(scope));
    is_named_in(facts, base)
        || tops.any(|scope| !resolver.in_globs(file, scope, base, Space::Type, true, &mut Vec::new()).is_empty())
}

fn is_named_in(facts: &Facts, base: Name) -> bool {
    facts.defs.iter().any(|def| match def.kind {
        DefKind::Trait => def.name.is_some_and(|name| facts.names.name(name) == base),
        DefKind::Alias => def.value.and_then(|value| facts.final_name(value)).is_some_and(|it| Name::of(it) == base),
        _ => false,
    })
}

/// The name of the trait that the block around a method implements.
fn trait_of(resolver: &Resolver, method: DefRef) -> Option<Name> {
    let block = resolver.container(method).filter(|&holder| resolver.def(holder).kind == DefKind::Extension)?;
    resolver.facts(block.file).final_name(*resolver.def(block).bases().first()?).map(Name::of)
}

pub(super) fn dispatch(
    resolver: &mut Resolver,
    file: FileId,
    callee: ExprId,
    args: &[ExprId],
    mut named: Meaning,
) -> Meaning {
    let Expr::Member { object, name, .. } = resolver.facts(file)[callee] else { return named };
    let receiver = resolver.value(file, object);
    let name = resolver.facts(file).names.name(name);
    if let Some(group) = args.first().and_then(|&first| through_trait(resolver, file, receiver, name, first)) {
        return smallvec![Sense::Defs(group)];
    }
    let [Sense::Defs(group)] = &mut named[..] else { return named };
    if group.len() > 1 {
        narrow(resolver, file, object, receiver, group);
    }
    match args.last() {
        Some(&last) if group.iter().all(|hit| has_outside_rivals(resolver, hit.def)) => {
            let given = resolver.value(file, last);
            by_argument(resolver, group, given)
        }
        _ => named,
    }
}

/// A library's type has more implementations of a trait such as `From<T>` than those of the workspace.
fn has_outside_rivals(resolver: &mut Resolver, method: DefRef) -> bool {
    let Some(block) = resolver.container(method).filter(|block| !resolver.world.is_prelude(block.file)) else {
        return false;
    };
    let Some(&base) = resolver.def(block).bases().first().filter(|_| resolver.def(block).kind == DefKind::Extension)
    else {
        return false;
    };
    let facts = resolver.facts(block.file);
    if !matches!(facts[base], Expr::Apply { .. }) {
        return false;
    }
    let (extended, base) = (resolver.extended_type(block), resolver.ty(block.file, base));
    !is_own(resolver, extended) && !is_own(resolver, base)
}

fn by_argument(resolver: &mut Resolver, group: &Group, given: Ty) -> Meaning {
    let mut fitting = Group::new();
    let mut is_possible = false;
    for &hit in group {
        let Some(&last) = resolver.parameters(hit).last() else { continue };
        let wanted = resolver.argument_type(last);
        match resolver.fit(wanted, given) {
            Fit::Yes(_) => fitting.push(hit),
            Fit::Maybe => is_possible = true,
            Fit::No => {}
        }
    }
    if !fitting.is_empty() {
        smallvec![Sense::Defs(fitting)]
    } else if is_possible {
        doubt(Doubt::Ambiguous)
    } else {
        smallvec![Sense::Value(resolver.types.outside(Outside::Value(None)))]
    }
}

/// `Trait::method(value)` runs the implementation for the type of the value.
fn through_trait(resolver: &mut Resolver, file: FileId, path: Ty, name: Name, first: ExprId) -> Option<Group> {
    let base = match resolver.types[path] {
        Type::Outside(Outside::Named { name, .. }) => name,
        Type::Class(instance) => match resolver.types[instance] {
            Type::Instance { def, .. } if resolver.def(def).kind == DefKind::Trait => resolver.name_of(def)?,
            _ => return None,
        },
        _ => return None,
    };
    let value = resolver.value(file, first);
    let Some(Sense::Defs(mut group)) = resolver.own_member(value, name, Space::Callee).pop() else { return None };
    group.retain(|hit| {
        trait_of(resolver, hit.def) == Some(base) && resolver.def(hit.def).flags.contains(Flags::RECEIVER)
    });
    group.iter_mut().for_each(|hit| hit.is_bound = false);
    (!group.is_empty()).then_some(group)
}

/// A type's own method comes before a trait's, and a trait's only counts where that is in scope.
fn narrow(resolver: &mut Resolver, file: FileId, object: ExprId, receiver: Ty, group: &mut Group) {
    let facts = resolver.facts(file);
    let is_inherent = |hit: &Hit| {
        let block = resolver.container(hit.def).map(|holder| resolver.def(holder));
        let is_callable = !hit.is_bound || resolver.def(hit.def).flags.contains(Flags::RECEIVER);
        is_callable && block.is_some_and(|block| block.kind == DefKind::Extension && block.bases().is_empty())
    };
    if group.iter().any(is_inherent) {
        return group.retain(|hit| is_inherent(hit));
    }
    // `self` is a value or a reference, just as its block says.
    let own = match resolver.types[receiver] {
        Type::Class(inner) => inner,
        _ => receiver,
    };
    let traits: Vec<Name> = group.iter().filter_map(|hit| trait_of(resolver, hit.def)).collect();
    if let (Type::Param(block), true) = (&resolver.types[own], traits.windows(2).all(|pair| pair[0] == pair[1])) {
        let has_arguments = |base: &ExprId| matches!(facts[*base], Expr::Apply { .. });
        if block.file == file && !resolver.def(*block).bases().iter().any(has_arguments) {
            prefer(group, |hit| resolver.container(hit.def) == Some(*block));
        }
        return;
    }
    let blocks = scope_of(facts, object).into_iter().flat_map(|scope| facts.scope_chain(scope));
    let around = blocks.filter_map(|scope| facts[scope].owner).find(|&id| facts[id].kind == DefKind::Extension);
    let implemented = around.and_then(|id| facts.final_name(*facts[id].bases().first()?)).map(Name::of);
    prefer(group, |hit| {
        trait_of(resolver, hit.def)
            .is_some_and(|base| Some(base) == implemented || file == resolver.home && is_named_in(facts, base))
    });
}

/// The scope in which the name stands with which an expression begins.
fn scope_of(facts: &Facts, mut expr: ExprId) -> Option<ScopeId> {
    loop {
        expr = match facts[expr] {
            Expr::Name { scope, .. } | Expr::This(scope) => return Some(scope),
            Expr::Member { object: inner, .. } | Expr::Call { callee: inner, .. } | Expr::Nth { tuple: inner, .. } => {
                inner
            }
            _ => return None,
        };
    }
}
