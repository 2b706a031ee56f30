//! Elixir. The names of modules are global, and a function is known by its name and its number of arguments.

use naksh_model::{
    Certainty, Def, DefKind, Doubt, Expr, ExprId, Facts, FileId, Flags, Glob, Name, NameId, Position, ScopeId, Space,
    Use,
};
use smallvec::smallvec;

use super::{Family, Rules};
use crate::modules::globs::{leaves_out, start_of};
use crate::paths;
use crate::publish::{self, EXISTS, Publication, Table};
use crate::resolver::types::{DefRef, Group, Hit, Origin, Ty, Type};
use crate::resolver::{Meaning, Resolver, Sense, doubt};

/// How many times one `use` is followed to another.
const MOST_USES: usize = 4;

pub(super) struct Elixir;

impl Family for Elixir {
    fn rules(&self) -> &'static Rules {
        &Rules { shares_root_namespace: true, ..Rules::PLAIN }
    }

    fn publish(&self, publication: &mut Publication) {
        let facts = publication.facts;
        for name in facts.defs.iter().filter(|def| def.symbol.is_some()).filter_map(|def| def.name) {
            publication.add(Table::Member.entry_in(publication.dialect, facts.names.name(name)), EXISTS);
        }
    }

    /// They are read by [`find_in_scope`].
    fn passes_globs_by(&self, _: &mut Resolver, _: FileId, _: NameId, _: Position) -> bool {
        true
    }

    fn respell(&self, resolver: &mut Resolver, file: FileId, expr: ExprId, found: &Meaning) -> Option<Meaning> {
        let facts = resolver.facts(file);
        let (Expr::Name { name, space, .. } | Expr::Member { name, space, .. }) = facts[expr] else { return None };
        let text = facts.names.text(name);
        match (facts[expr], &found[..]) {
            _ if space == Space::Any && text.starts_with(char::is_uppercase) => {
                Some(module(resolver, file, expr, text))
            }
            // Which function it is depends on the arguments.
            (Expr::Name { .. }, _) => Some(resolver.outside_name(Origin::UNNAMED, Name::tag(0), text)),
            (_, [Sense::Doubt(Doubt::NoSuchMember)]) if space == Space::Type => {
                Some(smallvec![Sense::Value(Ty::UNKNOWN)])
            }
            // The rules give the module of a `@spec` one entry for each argument.
            (Expr::Member { object, .. }, [Sense::Defs(group)]) => match facts[object] {
                Expr::Keyed { entries, .. } => Some(choose(resolver, file, group.clone(), entries.len as usize)),
                _ => None,
            },
            _ => None,
        }
    }

    fn dispatch(
        &self,
        resolver: &mut Resolver,
        file: FileId,
        callee: ExprId,
        args: &[ExprId],
        named: Meaning,
    ) -> Meaning {
        let facts = resolver.facts(file);
        let count = count_of(facts, args);
        match (facts[callee], &named[..]) {
            (Expr::Name { name, scope, .. }, _) => {
                let name = facts.names.name(name);
                let found = find_function(resolver, file, scope, name, count);
                if !found.is_empty() {
                    return choose(resolver, file, found, count);
                }
                if may_be_injected(resolver, file, scope, name) { doubt(Doubt::Unbound) } else { named }
            }
            (_, [Sense::Defs(group)]) => choose(resolver, file, group.clone(), count),
            _ => named,
        }
    }

    fn made_members(&self, resolver: &mut Resolver, owner: DefRef, _: Ty, name: Name, _: bool) -> Group {
        let Some(body) = resolver.def(owner).body() else { return Group::new() };
        resolver.depend_on(owner.file, |id| Table::Globs.entry(id));
        let mut found = Group::new();
        for (file, scope) in injections(resolver, owner.file, body, u32::MAX) {
            found.extend(functions_in(resolver, file, scope, name));
        }
        found
    }

    fn certainty_of_misfit(&self, _: &mut Resolver, _: &Use, _: Hit, _: Certainty) -> Option<Certainty> {
        None
    }
}

/// The rules write `&name/2` as a call with a spread and that number.
fn count_of(facts: &Facts, args: &[ExprId]) -> usize {
    if let [first, second] = *args
        && let (Expr::Spread, Expr::Literal { text: Some(count), .. }) = (facts[first], facts[second])
    {
        return facts.names.text(count).parse().unwrap_or_default();
    }
    args.len()
}

fn module(resolver: &mut Resolver, file: FileId, expr: ExprId, text: &str) -> Meaning {
    let Some(name) = full_name(resolver, file, expr) else { return doubt(Doubt::UnknownReceiver) };
    let mut found: Group = resolver.published(name).into_iter().map(Hit::plain).collect();
    found.retain(|hit| resolver.def(hit.def).flags.contains(Flags::OPEN));
    if !found.is_empty() {
        return nearest(resolver, file, found);
    }
    // A macro may have made an alias.
    let facts = resolver.facts(file);
    if let Expr::Name { name, scope, .. } = facts[expr]
        && facts.scope_chain(scope).all(|scope| facts.defs_named(scope, facts.names.name(name)).next().is_none())
        && may_be_injected(resolver, file, scope, facts.names.name(name))
    {
        return doubt(Doubt::Unbound);
    }
    resolver.outside_name(Origin::UNNAMED, Name::tag(0), text)
}

/// The name of the module that `expr` spells, with its aliases written out.
fn full_name(resolver: &mut Resolver, file: FileId, expr: ExprId) -> Option<Name> {
    let facts = resolver.facts(file);
    let (path, dialect) = (resolver.path(file), resolver.dialect(file));
    let is_module = |scope: ScopeId| facts[scope].owner.is_some_and(|owner| facts[owner].kind == DefKind::Mixin);
    match facts[expr] {
        Expr::This(scope) => {
            publish::namespace(path, facts, dialect, facts.scope_chain(scope).find(|&it| is_module(it))?)
        }
        Expr::Member { object, name, .. } => {
            Some(resolver.deeper(|this| full_name(this, file, object))??.join(facts.names.name(name)))
        }
        Expr::Name { name, scope, at, .. } => {
            let (name, at) = (facts.names.name(name), at.byte());
            for scope in facts.scope_chain(scope) {
                let binds = |def: &&Def| match def.kind {
                    DefKind::Alias => def.span.end <= at,
                    _ => def.flags.contains(Flags::OPEN) && is_module(scope) && def.span.start <= at,
                };
                if let Some(def) = facts.defs_named(scope, name).map(|id| &facts[id]).filter(binds).last() {
                    return match def.body() {
                        Some(body) => publish::namespace(path, facts, dialect, body),
                        None => resolver.deeper(|this| full_name(this, file, def.value?))?,
                    };
                }
                for (other, quoted) in injections(resolver, file, scope, at) {
                    let facts = resolver.facts(other);
                    if let Some(alias) = facts.defs_named(quoted, name).find(|&id| facts[id].kind == DefKind::Alias) {
                        return resolver.deeper(|this| full_name(this, other, facts[alias].value?))?;
                    }
                }
            }
            Some(publish::namespace(path, facts, dialect, ScopeId::FILE)?.join(name))
        }
        _ => None,
    }
}

/// The module of the workspace that an `import` or a `use` names.
fn module_of(resolver: &mut Resolver, file: FileId, glob: &Glob) -> Option<DefRef> {
    let value = resolver.value(file, glob.module);
    let instance = if let Type::Class(instance) = resolver.types[value] { instance } else { value };
    match resolver.types[instance] {
        Type::Instance { def, .. } | Type::Param(def) => Some(def),
        _ => None,
    }
}

/// The bodies of the `__using__` macros that `scope` calls before byte `at`. The glob of a `use` is open.
fn injections(resolver: &mut Resolver, file: FileId, scope: ScopeId, at: u32) -> Vec<(FileId, ScopeId)> {
    let mut found = vec![(file, scope)];
    for next in 0..MOST_USES {
        let Some(&(user, scope)) = found.get(next) else { break };
        let facts = resolver.facts(user);
        for glob in facts.globs.iter().filter(|glob| glob.scope == scope && glob.flags.contains(Flags::OPEN)) {
            if next == 0 && start_of(facts, glob) >= at {
                continue;
            }
            let Some(used) = module_of(resolver, user, glob) else { continue };
            resolver.depend_on(used.file, |id| Table::Bodies.entry(id));
            resolver.depend_on(used.file, |id| Table::Globs.entry(id));
            let facts = resolver.facts(used.file);
            let macros =
                facts[used.id].body().into_iter().flat_map(|body| facts.defs_named(body, Name::of("__using__")));
            found.extend(macros.filter_map(|id| Some((used.file, facts[id].body()?))));
        }
    }
    found.split_off(1)
}

fn functions_in(resolver: &Resolver, file: FileId, scope: ScopeId, name: Name) -> Group {
    let facts = resolver.facts(file);
    let functions = facts.defs_named(scope, name).filter(|&id| facts[id].kind.is_callable());
    functions.map(|id| Hit::plain(DefRef { file, id })).collect()
}

/// What a call without a module runs: a function of its own module, one that is imported, or one that a `use` gives.
fn find_function(resolver: &mut Resolver, file: FileId, start: ScopeId, name: Name, count: usize) -> Group {
    let facts = resolver.facts(file);
    let mut is_own_module = true;
    for scope in facts.scope_chain(start) {
        let mut places = vec![(file, scope)];
        places.extend(injections(resolver, file, scope, u32::MAX));
        for (file, scope) in places {
            let found = find_in_scope(resolver, file, scope, name, count, is_own_module);
            if !found.is_empty() {
                return found;
            }
        }
        is_own_module &= facts[scope].owner.is_none_or(|owner| facts[owner].kind != DefKind::Mixin);
    }
    Group::new()
}

fn find_in_scope(
    resolver: &mut Resolver,
    file: FileId,
    scope: ScopeId,
    name: Name,
    count: usize,
    is_own: bool,
) -> Group {
    let facts = resolver.facts(file);
    let mut found = functions_in(resolver, file, scope, name);
    found.retain(|hit| is_own && takes(resolver, hit, count));
    for glob in facts.globs.iter().filter(|glob| glob.scope == scope && !glob.flags.contains(Flags::OPEN)) {
        if !found.is_empty() || leaves_out(facts, glob, name) {
            continue;
        }
        let Some(module) = module_of(resolver, file, glob) else { continue };
        let instance = resolver.instance(module, &[]);
        if let Some(Sense::Defs(offered)) = resolver.own_member(instance, name, Space::Callee).pop() {
            found.extend(
                offered
                    .into_iter()
                    .filter(|hit| resolver.def(hit.def).visibility.is_public() && takes(resolver, hit, count)),
            );
        }
    }
    found
}

/// Whether a macro of the workspace may bring in a name that it defines somewhere, or the code is itself quoted.
fn may_be_injected(resolver: &mut Resolver, file: FileId, start: ScopeId, name: Name) -> bool {
    let facts = resolver.facts(file);
    let is_around = |glob: &&Glob| facts.scope_chain(start).any(|scope| scope == glob.scope);
    let is_in_macro =
        facts.scope_chain(start).any(|it| facts[it].owner.is_some_and(|id| facts[id].kind == DefKind::Macro));
    resolver.is_member_name(file, name)
        && !resolver.dialect(file).library.implicit.has_name(name)
        && (is_in_macro
            || facts.globs.iter().filter(is_around).any(|glob| {
                // `except` may leave out another function of the name.
                let is_partial = !glob.flags.contains(Flags::NAMED_ONLY) && leaves_out(facts, glob, name);
                resolver.value(file, glob.module) == Ty::UNKNOWN
                    || (is_partial || glob.flags.contains(Flags::OPEN)) && module_of(resolver, file, glob).is_some()
            }))
}

/// A callback is abstract, and no call runs it.
fn takes(resolver: &Resolver, hit: &Hit, count: usize) -> bool {
    let def = resolver.def(hit.def);
    let needed = def.params().iter().filter(|&&id| !resolver.def(hit.def.sibling(id)).flags.contains(Flags::OPTIONAL));
    def.kind.is_callable()
        && !def.flags.contains(Flags::ABSTRACT)
        && hit.level == 0
        && (needed.count()..=def.params().len()).contains(&count)
}

fn choose(resolver: &mut Resolver, file: FileId, mut group: Group, count: usize) -> Meaning {
    group.retain(|hit| takes(resolver, hit, count));
    if group.is_empty() { doubt(Doubt::NoSuchMember) } else { nearest(resolver, file, group) }
}

/// Several projects, or several tests, may each have a module of one name.
fn nearest(resolver: &mut Resolver, file: FileId, mut group: Group) -> Meaning {
    let closeness = |hit: &Hit| paths::closeness(resolver.path(file), resolver.path(hit.def.file));
    let (best, rivals) = (group.iter().map(closeness).max(), group.len());
    group.retain(|hit| Some(closeness(hit)) == best);
    if group.iter().any(|hit| hit.def.file != group[0].def.file) {
        return doubt(Doubt::Ambiguous);
    }
    if group.len() < rivals {
        resolver.guessed.extend(group.iter().map(|hit| hit.def));
    }
    smallvec![Sense::Defs(group)]
}
