//! When a failure to resolve is proof of a fault, in a language that can make any name while it runs.

use naksh_model::{Certainty, DefKind, Expr, ExprId, Facts, LinkKind, Name, Position, ScopeId, Space, SymbolKey, Use};

use super::classes::{self, Style};
use super::constructors;
use super::standard;
use crate::checks::Lack;
use crate::families::is_among;
use crate::paths;
use crate::publish::Table;
use crate::resolver::types::{DefRef, Hit, Module, Type};
use crate::resolver::{Resolver, Sense};

/// Ends the walk up a class that derives from itself.
const MOST_BASES: usize = 64;
/// The files from which a module of the same stem is built.
const SOURCES: [&str; 9] = ["pyx", "c", "cc", "cpp", "rs", "proto", "py.in", "so", "pyd"];
/// The files of a project that may build modules whose sources have other names.
const NATIVE_BUILDS: [&str; 3] = ["Cargo.toml", "CMakeLists.txt", "meson.build"];
/// Modules that a build or each developer writes are named so.
const WRITTEN_LATER: [&str; 6] = ["version", "_pb2", "local", "generated", "build", "secret"];

/// Whether code may add names to the module that it does not declare.
pub(super) fn may_add_names(facts: &Facts) -> bool {
    let is_named = |expr: ExprId, name: &str| facts.final_name(expr) == Some(name);
    let is_own_module = |expr: &Expr| match *expr {
        Expr::Index { base, args, .. } => {
            is_named(base, "modules") && facts[args].iter().any(|&key| is_named(key, "__name__"))
        }
        _ => false,
    };
    let adds = |mention: &Use| match (facts.names.text(mention.name), facts[mention.expr]) {
        (_, Expr::Unknown) | ("globals" | "global_enum" | "_convert_" | "__path__", _) => true,
        ("exec" | "locals" | "vars" | "setattr", _) => mention.within == SymbolKey::FILE,
        // What only a `global` statement binds.
        (_, Expr::Name { name, scope, .. }) if mention.kind == LinkKind::Write => {
            facts.scope_chain(scope).all(|scope| facts.defs_named(scope, facts.names.name(name)).next().is_none())
        }
        _ => false,
    };
    facts.defs_named(ScopeId::FILE, Name::of("__getattr__")).next().is_some()
        || facts.uses.iter().any(adds)
        || facts.exprs.iter().any(is_own_module)
}

/// Of a module at `stem` that has no source.
pub(super) fn of_missing_module(resolver: &mut Resolver, stem: &str) -> Certainty {
    let name = paths::file_name(stem);
    let mut may_be_built = WRITTEN_LATER.iter().any(|word| name.contains(word));
    for ending in SOURCES {
        may_be_built |= resolver.file_at(&format!("{stem}.{ending}")).is_some();
    }
    for folder in paths::ancestors(stem).filter(|_| name.starts_with('_')) {
        for build in NATIVE_BUILDS {
            may_be_built |= resolver.file_at(&paths::join(folder, build)).is_some();
        }
    }
    if may_be_built { Certainty::IfOnceSound } else { Certainty::Proven }
}

pub(super) fn of_unbound(resolver: &mut Resolver, mention: &Use) -> Option<Certainty> {
    let facts = resolver.facts(resolver.home);
    let text = facts.names.text(mention.name);
    // A build script or a notebook is run with names of its own.
    let is_module = [".py", ".pyi"].iter().any(|ending| resolver.path(resolver.home).ends_with(ending));
    if !is_module || is_among(standard::BUILTINS, text) || mention.kind == LinkKind::Write {
        return None;
    }
    resolver.files_behind(&Module::File(resolver.home))?;
    // Importing a module of a package binds its name in that package.
    let path = resolver.path(resolver.home);
    if super::is_package(path) && super::module_at(resolver, &paths::join(paths::folder(path), text), true).is_some() {
        return None;
    }
    let is_quoted = matches!(facts[resolver.head_of(mention)], Expr::Name { at: Position::AtEnd, .. });
    let looks_like_type = text.starts_with(char::is_uppercase) && text.contains(char::is_lowercase);
    if is_quoted && !looks_like_type {
        return None;
    }
    let may_be_put_there = is_among(standard::SOMETIMES_BUILT_IN, text) || resolver.is_assigned_anywhere(text);
    Some(if may_be_put_there { Certainty::IfOnceSound } else { Certainty::Proven })
}

pub(super) fn of_missing_member(resolver: &mut Resolver, lack: &Lack) -> Option<Certainty> {
    let is_mangled = lack.text.trim_matches('_').contains("__");
    if lack.mention.kind == LinkKind::Write || is_mangled || resolver.world.is_prelude(lack.owner.file) {
        return None;
    }
    let makeup = classes::makeup(resolver, lack.owner);
    let has_outside_base = !lack.lineage.outside.is_empty();
    let may_be_of_model = makeup.style == Some(Style::Model) && has_outside_base && lack.text.starts_with("__");
    if makeup.is_opaque || makeup.is_dynamic || makeup.has_standard_member(lack.text) || may_be_of_model {
        return None;
    }
    // A class without members is there to be given some.
    if !lack.via_class && !makeup.is_exception && resolver.member_names(&lack.lineage).is_empty() {
        return None;
    }
    let may_be_added = !makeup.is_strict && resolver.is_assigned_anywhere(lack.text);
    if may_be_added || resolver.is_quoted_here(lack.text) {
        return None;
    }
    let name = Name::of(lack.text);
    if lack.via_class && makeup.metaclass.is_some_and(|metaclass| resolver.declared_by(metaclass, name).is_some()) {
        return None;
    }
    if !resolver.is_sure(resolver.home, lack.object) || resolver.had_before_narrowing(lack.object, name) {
        return None;
    }
    let is_own = resolver.is_receiver(lack.object);
    let object = resolver.facts(resolver.home).final_name(lack.object).filter(|_| !is_own && !makeup.is_strict);
    let mut holders = Vec::from_iter(object.map(Name::of));
    holders.extend(lack.lineage.ancestors.iter().filter_map(|class| resolver.name_of(class.def)));
    let dialect = resolver.dialect(resolver.home);
    if holders.into_iter().any(|holder| !resolver.publishers(Table::Filled.entry_in(dialect, holder)).is_empty()) {
        return None;
    }
    let is_exact = lack.via_class && resolver.names_class(lack.object);
    let counts_on_others = is_own && !makeup.is_strict;
    let may_have = |resolver: &mut Resolver, class: DefRef, lineage: &_| {
        let makeup = classes::makeup(resolver, class);
        resolver.declaration_in(lineage, name).is_some()
            || counts_on_others && (makeup.is_opaque || makeup.is_dynamic || makeup.has_standard_member(lack.text))
    };
    if !is_exact && resolver.has_descendant(lack.owner, may_have) {
        return None;
    }
    // A library's mixin counts on what its users derive from.
    let is_part =
        is_own && is_mixin(resolver, lack) || matches!(resolver.facts(resolver.home)[lack.object], Expr::Super(_));
    Some(if is_part { Certainty::IfOnceSound } else { Certainty::Proven })
}

/// By its name, or because it has no constructor and uses a second member that it does not have.
fn is_mixin(resolver: &mut Resolver, lack: &Lack) -> bool {
    if resolver.spelling(lack.owner).contains("Mixin") {
        return true;
    }
    let has_constructor = resolver.declaration_in(&lack.lineage, Name::of("__init__")).is_some();
    if has_constructor || lack.owner.file != resolver.home || constructors::made(resolver, lack.owner).is_some() {
        return false;
    }
    let facts = resolver.facts(resolver.home);
    let body = resolver.def(lack.owner).span;
    facts.uses.iter().filter(|other| body.contains(other.at) && other.name != lack.mention.name).any(|other| {
        let Expr::Member { object, name, .. } = facts[resolver.head_of(other)] else { return false };
        resolver.is_receiver(object)
            && resolver.declaration_in(&lack.lineage, facts.names.name(name)).is_none()
            && !is_among(standard::OF_OBJECTS, facts.names.text(name))
    })
}

pub(super) fn of_overriding_nothing(resolver: &mut Resolver, method: DefRef) -> Option<Certainty> {
    let (class, name) = resolver.container(method).zip(resolver.name_of(method))?;
    let makeup = classes::makeup(resolver, class);
    let instance = resolver.instance(class, &[]);
    let lineage = resolver.lineage(instance);
    let text = resolver.spelling(method);
    let is_inherited = lineage.ancestors.iter().skip(1).any(|base| resolver.declared_by(base.def, name).is_some());
    let is_special = text.starts_with("__") && !lineage.outside.is_empty();
    (!makeup.is_opaque && !is_inherited && !is_special && !makeup.has_standard_member(text))
        .then_some(Certainty::Proven)
}

pub(super) fn of_missing_key(resolver: &mut Resolver, key: &Use, object: ExprId, owner: DefRef) -> Option<Certainty> {
    let name = resolver.facts(resolver.home).names.name(key.name);
    let may_have = |resolver: &mut Resolver, _, lineage: &_| resolver.declaration_in(lineage, name).is_some();
    let is_proven = resolver.is_sure(resolver.home, object) && !resolver.has_descendant(owner, may_have);
    is_proven.then_some(Certainty::Proven)
}

pub(super) fn of_misfit(resolver: &mut Resolver, call: &Use, callee: Hit) -> Option<Certainty> {
    let text = resolver.spelling(callee.def);
    // These are passed their class in ways of their own.
    if matches!(text, "__new__" | "__class_getitem__" | "__init_subclass__") {
        return None;
    }
    let callees = resolver.callees(resolver.home, call.expr);
    let head = resolver.head_of(call);
    let [Sense::Defs(group)] = &resolver.meaning(resolver.home, head, Space::Any)[..] else {
        return Some(Certainty::IfOnceSound);
    };
    let is_defined =
        group.iter().all(|hit| !matches!(resolver.def(hit.def).kind, DefKind::Variable | DefKind::Parameter));
    // `method = classmethod(function)` and `alias = method` bind in ways that we do not follow.
    if !is_defined && (resolver.names_its_receiver(callee.def) && !callee.is_bound || group.len() > 1) {
        return None;
    }
    let mut is_proven = is_defined && callees.is_single() && takes_as_written(resolver, callee.def);
    if let Some((made, _)) = callees.made() {
        let class = resolver.class_behind(made)?;
        let makeup = classes::makeup(resolver, class);
        if makeup.is_enum {
            return None;
        }
        let is_inherited = !comes_first(resolver, class, callee.def);
        let may_be_made_otherwise = makeup.is_opaque || makeup.has_new || is_inherited && has_standard_base(makeup);
        is_proven &= !may_be_made_otherwise;
    } else if let Expr::Member { object, .. } = resolver.facts(resolver.home)[head] {
        is_proven = is_proven && !resolver.is_assigned_anywhere(text) && reaches_only(resolver, object, callee);
    }
    Some(if is_proven { Certainty::Proven } else { Certainty::IfOnceSound })
}

/// Whether `method` is of `class`, of its first base, and so on, so that no base from outside comes before it.
fn comes_first(resolver: &mut Resolver, class: DefRef, method: DefRef) -> bool {
    let holder = resolver.container(method);
    let mut next = Some(class);
    for _ in 0..MOST_BASES {
        let Some(class) = next.filter(|_| next != holder) else { break };
        let base = resolver.def(class).bases().first().map(|&base| resolver.ty(class.file, base));
        next = base.and_then(|base| resolver.class_behind(base));
    }
    next.is_some() && next == holder
}

fn has_standard_base(makeup: classes::Makeup) -> bool {
    makeup.is_value || makeup.is_exception || makeup.style.is_some()
}

pub(super) fn takes_as_written(resolver: &mut Resolver, function: DefRef) -> bool {
    let facts = resolver.facts(function.file);
    facts.attributes_of(function.id).iter().all(|decorator| {
        facts.names.text(decorator.name).ends_with("contextmanager")
            || classes::is_plain(resolver, function.file, decorator)
            || classes::keeps_parameters(resolver, function.file, decorator)
    })
}

pub(super) fn is_used_as_written(resolver: &mut Resolver, function: DefRef) -> bool {
    resolver.facts(function.file).attributes_of(function.id).iter().all(|decorator| {
        let name = resolver.facts(function.file).names.text(decorator.name);
        name.ends_with("contextmanager") || classes::is_plain(resolver, function.file, decorator)
    })
}

/// Whether the member of `object` can be no other function than `callee`, or one that takes the same.
fn reaches_only(resolver: &mut Resolver, object: ExprId, callee: Hit) -> bool {
    let receiver = resolver.value(resolver.home, object);
    if matches!(resolver.types[receiver], Type::Module(_)) {
        return true;
    }
    let Some(class) = resolver.class_behind(receiver) else { return false };
    let makeup = classes::makeup(resolver, class);
    let may_be_hidden = !comes_first(resolver, class, callee.def) && (makeup.is_opaque || makeup.is_value);
    if may_be_hidden || !resolver.is_sure(resolver.home, object) {
        return false;
    }
    !resolver.may_run_other(object, class, callee)
}
