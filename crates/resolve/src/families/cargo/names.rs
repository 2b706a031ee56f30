//! Which names a Rust module or block surely lacks.

use naksh_model::{
    Certainty, DefKind, Expr, ExprId, Failure, FaultKind, FileId, Flags, LinkKind, Name, ScopeId, Space, Use,
    Visibility,
};

use super::macros;
use super::{PRIMITIVES, STANDARD_CRATES, crate_of, crates, tree};
use crate::checks::{Finding, nearest};
use crate::families::is_among;
use crate::manifests::Entry;
use crate::publish::Table;
use crate::resolver::Resolver;
use crate::resolver::types::{DefRef, Module, Type};

/// <https://doc.rust-lang.org/std/prelude/index.html>, of all editions.
const PRELUDE: &str = "AsMut AsRef AsyncFn AsyncFnMut AsyncFnOnce Box Clone Copy Debug Default DoubleEndedIterator \
    Drop Eq Err ExactSizeIterator Extend Fn FnMut FnOnce From FromIterator Future Hash Into IntoFuture IntoIterator \
    Iterator None Ok Option Ord PartialEq PartialOrd Result Self Send Sized Some String Sync ToOwned ToString TryFrom \
    TryInto Unpin Vec _ align_of align_of_val drop f128 f16 size_of size_of_val";

/// Modules of the standard library that code often names, and that no well-known crate is named as.
const STANDARD_MODULES: &str = "cmp collections env fmt fs io iter mem ops process ptr slice sync thread";

/// The file and scope of a module, or of a block.
type Place = (FileId, ScopeId);

/// Whether `mod` items lead from the root of a crate to the file. Else it is not built, or is placed in a way that we
/// do not follow. Also gives whether one of them is for some builds only.
pub(super) fn mounting(resolver: &mut Resolver, file: FileId) -> Option<bool> {
    let (mut current, mut is_conditional) = (file, false);
    for _ in 0..64 {
        let path = resolver.path(current);
        if crates(resolver).is_root(path) {
            return crates(resolver).is_target(path).then_some(is_conditional);
        }
        let item = tree::declaration(resolver, current)?;
        let facts = resolver.facts(item.file);
        macros::depend_on_names(resolver, item.file);
        if facts[item.id].flags.contains(Flags::MADE) || tree::specifier(facts, item.id)?.ends_with(".rs") {
            return None;
        }
        let around = facts.scope_chain(facts[item.id].scope).filter_map(|scope| facts[scope].owner);
        for id in around.chain([item.id]) {
            if id != item.id && macros::may_be_rewritten(facts, id) {
                return None;
            }
            is_conditional |= macros::is_for_some_builds(facts, id);
        }
        current = item.file;
    }
    None
}

pub(super) fn is_in_every_build(resolver: &mut Resolver, at: u32) -> bool {
    let facts = resolver.facts(resolver.home);
    let mut around = facts.def_ids().filter(|&id| facts[id].span.contains(at));
    !around.any(|id| macros::is_for_some_builds(facts, id)) && mounting(resolver, resolver.home) == Some(false)
}

/// A macro has a namespace of its own, and an exported one lies at the root of its crate.
pub(super) fn may_be_macro(resolver: &mut Resolver, name: Name) -> bool {
    !resolver.publishers(Table::Macro.entry_in(resolver.dialect(resolver.home), name)).is_empty()
}

/// Whether a macro that could not be expanded may declare a name that nothing binds.
pub(super) fn may_be_made(resolver: &mut Resolver, file: FileId, text: &str, space: Space) -> bool {
    let may_be_item = text.starts_with(char::is_uppercase) || space == Space::Callee;
    if !may_be_item || space == Space::Macro || is_among(PRELUDE, text) || resolver.world.is_prelude(file) {
        return false;
    }
    macros::depend_on_names(resolver, file);
    let is_opaque = |expansion: &naksh_model::Def| expansion.flags.contains(Flags::INCOMPLETE);
    macros::expansions(resolver.facts(file), ScopeId::FILE).any(is_opaque)
        || macros::is_in_macro(resolver, Name::of(text))
}

/// `pub use` of what is not public itself.
pub(super) fn widened_export(resolver: &mut Resolver, mention: &Use, object: ExprId) -> Option<Finding> {
    let facts = resolver.facts(resolver.home);
    let name = facts.names.name(mention.name);
    let holder = resolver.value(resolver.home, object);
    let Type::Module(module) = &resolver.types[holder] else { return None };
    let (file, scope) = resolver.body_of(module)?;
    let offering = resolver.facts(file);
    let mut named = offering.defs_named(scope, name).filter(|&id| offering[id].kind != DefKind::Extension).peekable();
    let first = DefRef { file, id: *named.peek()? };
    if named.any(|id| offering[id].visibility == Visibility::Public) {
        return None;
    }
    let import = facts.defs.iter().find(|def| def.kind == DefKind::Alias && def.value == Some(mention.expr))?;
    if import.visibility != Visibility::Public || may_be_macro(resolver, name) || !resolver.is_grounded(object) {
        return None;
    }
    macros::depend_on_names(resolver, file);
    if macros::is_open(offering, scope) || offering.globs.iter().any(|glob| glob.scope == scope) {
        return None;
    }
    let kind = FaultKind::Inaccessible { target: resolver.symbol(first), visibility: resolver.def(first).visibility };
    Some((kind, Certainty::Proven))
}

pub(super) fn certainty_of_missing_module(resolver: &mut Resolver, specifier: &str) -> Certainty {
    let facts = resolver.facts(resolver.home);
    let mut items = facts.def_ids().filter(|&id| facts.name_of(id) == Some(Name::of(specifier)));
    // An attribute may give it another path, or keep it out of every build that is shipped.
    let is_plain = |id| facts.attributes_of(id).is_empty() && facts[id].scope == ScopeId::FILE;
    if !specifier.ends_with(".rs") && items.all(is_plain) { Certainty::Proven } else { Certainty::IfOnceSound }
}

/// `start` and all that its globs take names from. `None` if one of them is not known whole.
pub(super) fn places_behind(resolver: &mut Resolver, start: Place) -> Option<Vec<Place>> {
    let mut places = vec![start];
    let mut next = 0;
    while let Some(&(file, scope)) = places.get(next) {
        next += 1;
        macros::depend_on_names(resolver, file);
        let facts = resolver.facts(file);
        if !resolver.spend() || resolver.world.unit(file).language.is_none() {
            return None;
        }
        for glob in facts.globs.iter().filter(|glob| glob.scope == scope) {
            let source = resolver.value(file, glob.module);
            let place = match resolver.types.get(source) {
                Type::Module(module) => resolver.body_of(&module)?,
                Type::Class(instance) => {
                    let instance = resolver.apparent(instance);
                    let Type::Instance { def, .. } = resolver.types[instance] else { return None };
                    (def.file, resolver.def(def).body()?)
                }
                _ => return None,
            };
            if !places.contains(&place) {
                places.push(place);
            }
        }
    }
    Some(places)
}

/// The names that `start` has. `None` if it may have `name`.
fn names_without<'w>(resolver: &mut Resolver<'w>, start: Place, name: Name) -> Option<Vec<&'w str>> {
    let mut names = Vec::new();
    let declaring = resolver.facts(start.0);
    macros::depend_on_names(resolver, start.0);
    if declaring.defs_named(start.1, name).any(|id| declaring[id].kind != DefKind::Extension) {
        return None;
    }
    for (file, scope) in places_behind(resolver, start)? {
        let facts = resolver.facts(file);
        let is_declared = facts.defs_named(scope, name).any(|id| facts[id].kind != DefKind::Extension);
        let holds_items = facts[scope].owner.is_none_or(|owner| facts[owner].kind == DefKind::Module);
        if is_declared || holds_items && macros::is_open(facts, scope) {
            return None;
        }
        for expansion in macros::expansions(facts, scope) {
            let is_here = file == resolver.home && macros::names_in(facts, expansion.span).any(|other| other == name);
            if is_here || macros::is_in_macro(resolver, name) {
                return None;
            }
        }
        let shown = facts.defs_in(scope).filter(|&id| !facts[id].flags.contains(Flags::HIDDEN));
        names.extend(shown.map(|id| resolver.spelling(DefRef { file, id })));
    }
    Some(names)
}

/// `object::name`, where `object` is a module.
pub(super) fn missing_export(resolver: &mut Resolver, mention: &Use, object: ExprId) -> Option<Finding> {
    let names = &resolver.facts(resolver.home).names;
    let (name, text) = (names.name(mention.name), names.text(mention.name));
    let holder = resolver.value(resolver.home, object);
    let Type::Module(module) = resolver.types.get(holder) else { return None };
    let (file, scope) = resolver.body_of(&module)?;
    let offered = names_without(resolver, (file, scope), name)?;
    let is_macro = may_be_macro(resolver, name);
    // A derive is named by an attribute of its function.
    let facts = resolver.facts(file);
    let derives = facts.attributes.iter().any(|attribute| facts.names.text(attribute.name) == "proc_macro_derive");
    // A function may be named as a module is.
    let is_value = matches!(resolver.facts(resolver.home)[object], Expr::Name { space: Space::Value, .. });
    if is_macro || derives || is_value || matches!(text, "self" | "super") || !resolver.is_grounded(object) {
        return None;
    }
    let owner = match module {
        Module::Body(def) => resolver.spelling(def),
        _ => resolver.path(file),
    };
    Some((FaultKind::MissingMember { owner: owner.into(), nearest: nearest(text, offered) }, Certainty::Proven))
}

/// A name such as `HashMap`, which our prelude has and the language's does not.
pub(super) fn missing_standard_import(resolver: &mut Resolver, mention: &Use) -> Option<Finding> {
    let meaning = resolver.meaning(resolver.home, resolver.head_of(mention), Space::Any);
    let [crate::resolver::Sense::Defs(group)] = &meaning[..] else { return None };
    if !resolver.world.is_prelude(group[0].def.file) {
        return None;
    }
    Some((FaultKind::Unbound { nearest: None }, certainty_of_unbound(resolver, mention)?))
}

pub(super) fn certainty_of_unbound(resolver: &mut Resolver, mention: &Use) -> Option<Certainty> {
    let (file, facts) = (resolver.home, resolver.facts(resolver.home));
    let Expr::Name { scope, space, .. } = facts[resolver.head_of(mention)] else { return None };
    let (name, text) = (facts.names.name(mention.name), facts.names.text(mention.name));
    let is_known = STANDARD_CRATES.contains(&text) || is_among(PRIMITIVES, text) || is_among(PRELUDE, text);
    if space == Space::Macro || is_known || text.starts_with("r#") || resolver.is_tolerated(mention.at, Failure::Name) {
        return None;
    }
    let may_be_crate = matches!(space, Space::Type | Space::Any) && !text.starts_with(char::is_uppercase);
    // A library need not be named as its package is.
    if may_be_crate && (!is_among(STANDARD_MODULES, text) || resolver.is_declared(Entry::CargoDependency.named(text))) {
        return None;
    }
    let is_declared = |scope| facts.defs_named(scope, name).any(|id| facts[id].kind == DefKind::Alias);
    if facts.scope_chain(scope).find(|&scope| facts.is_top(scope)).is_some_and(is_declared) {
        return None;
    }
    for scope in facts.scope_chain(scope) {
        let owner = facts[scope].owner;
        if owner.is_some_and(|owner| macros::may_be_rewritten(facts, owner)) {
            return None;
        }
        if owner.is_none_or(|owner| !facts[owner].kind.has_members()) {
            names_without(resolver, (file, scope), name)?;
        }
        if facts.is_top(scope) {
            break;
        }
    }
    // A name in a pattern declares a variable, in whatever case, if nothing else has it.
    let is_pattern =
        |other: &Use| other.name == mention.name && facts.tolerated.contains(&(other.span(), Failure::Any));
    if facts.uses.iter().any(is_pattern) {
        return None;
    }
    // In the edition of 2015 an import begins at the root, and an `extern crate` there holds everywhere.
    if mention.kind == LinkKind::Import || may_be_crate {
        let root = crate_of(resolver, file)?;
        names_without(resolver, (root, ScopeId::FILE), name)?;
    }
    mounting(resolver, file).map(|_| Certainty::Proven)
}

/// <https://doc.rust-lang.org/reference/names/namespaces.html>
pub(super) fn do_clash(resolver: &mut Resolver, one: DefRef, other: DefRef) -> bool {
    let holders = [one, other].map(|def| resolver.container(def));
    if holders[0] != holders[1] {
        // Blocks for different type arguments may each have the name, and a field may be named as a method.
        let is_plain = |holder: &Option<DefRef>| {
            holder.is_some_and(|holder| {
                let (facts, def) = (resolver.facts(holder.file), resolver.def(holder));
                def.kind == DefKind::Extension
                    && def.scope == resolver.def(holders[0].unwrap_or(holder)).scope
                    && def.value.is_some_and(|extended| matches!(facts[extended], Expr::Name { .. }))
                    && facts.attributes_of(holder.id).is_empty()
            })
        };
        if one.file != other.file || !holders.iter().all(is_plain) {
            return false;
        }
    }
    let facts = resolver.facts(one.file);
    let is_conditional = |def: DefRef| {
        macros::has_cfg(facts, def.id)
            || macros::may_be_rewritten(facts, def.id)
            || facts[def.id].flags.contains(Flags::OPTIONAL)
    };
    if is_conditional(one) || is_conditional(other) {
        return false;
    }
    let spaces = [one, other].map(|def| space_of(resolver, def));
    spaces[0].is_some() && spaces[0] == spaces[1]
}

fn space_of(resolver: &mut Resolver, at: DefRef) -> Option<Space> {
    let def = resolver.def(at);
    if def.kind == DefKind::Alias && may_be_macro(resolver, resolver.name_of(at)?) {
        return None;
    }
    let kind = match (def.kind, def.value) {
        (DefKind::Alias, Some(target)) => match &resolver.meaning(at.file, target, Space::Any)[..] {
            [crate::resolver::Sense::Defs(group)] if group.len() == 1 => resolver.def(group[0].def).kind,
            [crate::resolver::Sense::Value(ty)] if matches!(resolver.types[*ty], Type::Module(_)) => DefKind::Module,
            _ => return None,
        },
        (kind, _) => kind,
    };
    match kind {
        DefKind::Function | DefKind::Variable => Some(Space::Value),
        DefKind::Macro | DefKind::Alias => None,
        _ => Some(Space::Type),
    }
}
