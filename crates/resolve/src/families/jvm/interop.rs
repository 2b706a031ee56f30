//! How Java and Kotlin spell each other's members, as <https://kotlinlang.org/docs/java-interop.html> and
//! <https://kotlinlang.org/docs/java-to-kotlin-interop.html> describe it.

use naksh_model::{
    DefId, DefKind, Dialect, Expr, ExprId, Facts, FileId, Flags, Name, ScopeId, Space, Visibility, accessors_of,
    last_name, properties_of,
};
use smallvec::smallvec;

use super::is_kotlin;
use crate::modules::opening_scopes;
use crate::paths;
use crate::publish::{self, EXISTS, Publication, Table};
use crate::resolver::types::{DefRef, Group, Hit, Ty, Type};
use crate::resolver::{Meaning, Resolver, Sense};

/// The class in which Java sees the top-level members of a Kotlin file, and the scope that holds them.
fn facade(path: &str, facts: &Facts, dialect: &Dialect) -> Option<(Name, ScopeId)> {
    if !is_kotlin(dialect) {
        return None;
    }
    let scope = opening_scopes(facts).last()?;
    let class = match facts.package {
        Some(given) => facts.names.name(given),
        None => {
            let mut stem = paths::file_name(path).strip_suffix(".kt")?.chars();
            let first = stem.next()?.to_uppercase();
            Name::of(&format!("{first}{}Kt", stem.as_str().replace(['-', '.'], "_")))
        }
    };
    let is_member = |id: DefId| matches!(facts[id].kind, DefKind::Function | DefKind::Variable);
    let package = publish::namespace(path, facts, dialect, scope)?;
    facts.defs_in(scope).any(is_member).then(|| (package.join(class), scope))
}

pub(super) fn publish_facade(publication: &mut Publication) {
    if let Some((class, _)) = facade(publication.path, publication.facts, publication.dialect) {
        publication.add(Table::Namespace.entry(class), EXISTS);
    }
}

pub(super) fn add_facade_members(path: &str, facts: &Facts, dialect: &Dialect, entries: &mut Vec<(Name, DefId)>) {
    let Some((class, scope)) = facade(path, facts, dialect) else { return };
    for id in facts.defs_in(scope).filter(|&id| matches!(facts[id].kind, DefKind::Function | DefKind::Variable)) {
        let Some(own) = facts[id].name.map(|name| facts.names.text(name)) else { continue };
        entries.push((class.join(Name::of(given_name(facts, id).unwrap_or(own))), id));
        if is_property(facts, id) {
            let accessors = accessors_of(own).into_iter().filter(|accessor| accessor != own);
            entries.extend(accessors.map(|accessor| (class.join(Name::of(&accessor)), id)));
        }
    }
}

fn is_property(facts: &Facts, id: DefId) -> bool {
    matches!(facts[id].kind, DefKind::Variable | DefKind::Parameter) || facts[id].flags.contains(Flags::GETTER)
}

/// The name that `@JvmName` gives a member.
fn given_name(facts: &Facts, id: DefId) -> Option<&str> {
    let mut attributes = facts.attributes_of(id).iter();
    let attribute = attributes.find(|attribute| last_name(facts.names.text(attribute.name)) == "JvmName")?;
    match facts[*facts[attribute.args].first()?] {
        Expr::Labelled { value, .. } => facts.string(value),
        _ => facts.string(facts[attribute.args][0]),
    }
}

pub(super) fn respell(resolver: &mut Resolver, file: FileId, expr: ExprId, found: &Meaning) -> Option<Meaning> {
    let facts = resolver.facts(file);
    let (Expr::Name { name, space, .. } | Expr::Member { name, space, .. }) = facts[expr] else { return None };
    let from_kotlin = is_kotlin(resolver.dialect(file));
    if !matches!(space, Space::Value | Space::Callee) || is_settled(resolver, file, found) {
        return None;
    }
    let text = facts.names.text(name);
    for receiver in receivers(resolver, file, expr) {
        let hits = match space {
            Space::Value if from_kotlin => java_accessors(resolver, receiver, text),
            Space::Value if text == "INSTANCE" && is_object(resolver, receiver) => {
                return Some(smallvec![Sense::Value(receiver)]);
            }
            Space::Callee if !from_kotlin => kotlin_members(resolver, receiver, text),
            _ => return None,
        };
        if !hits.is_empty() {
            return Some(smallvec![Sense::Defs(hits)]);
        }
    }
    None
}

/// Whether lookup has found something that `file` may use under that name.
fn is_settled(resolver: &Resolver, file: FileId, found: &Meaning) -> bool {
    let Some(Sense::Defs(group)) = found.first() else { return false };
    let (def, dialect) = (resolver.def(group[0].def), resolver.dialect(group[0].def.file));
    if is_kotlin(dialect) == is_kotlin(resolver.dialect(file)) || resolver.world.is_prelude(group[0].def.file) {
        return true;
    }
    if is_kotlin(dialect) {
        // A function that is kept for old Kotlin code may have left its name to another.
        given_name(resolver.facts(group[0].def.file), group[0].def.id).is_none()
    } else {
        def.visibility != Visibility::Private
    }
}

fn receivers(resolver: &mut Resolver, file: FileId, expr: ExprId) -> Vec<Ty> {
    match resolver.facts(file)[expr] {
        Expr::Member { object, .. } => vec![resolver.value(file, object)],
        Expr::Name { scope, .. } => {
            let scopes = resolver.facts(file).scope_chain(scope);
            scopes.filter_map(|scope| resolver.receiver_in(file, scope)).collect()
        }
        _ => Vec::new(),
    }
}

fn is_object(resolver: &Resolver, ty: Ty) -> bool {
    matches!(resolver.types[ty], Type::Instance { def, .. } if resolver.def(def).flags.contains(Flags::SINGLETON))
}

fn members_named(resolver: &mut Resolver, receiver: Ty, text: &str, space: Space, in_kotlin: bool) -> Group {
    let Some(Sense::Defs(mut group)) = resolver.own_member(receiver, Name::of(text), space).pop() else {
        return Group::new();
    };
    group.retain(|hit| is_kotlin(resolver.dialect(hit.def.file)) == in_kotlin);
    group
}

/// The getter and the setter that Kotlin takes for the property `text`.
fn java_accessors(resolver: &mut Resolver, receiver: Ty, text: &str) -> Group {
    let mut hits = Group::new();
    for accessor in accessors_of(text) {
        let takes = usize::from(accessor.starts_with("set"));
        let named = members_named(resolver, receiver, &accessor, Space::Callee, false);
        let is_accessor = |hit: &Hit| {
            let def = resolver.def(hit.def);
            def.kind == DefKind::Function && def.params().len() == takes && !def.flags.contains(Flags::STATIC)
        };
        hits.extend(named.into_iter().find(is_accessor));
        // A setter alone makes no property.
        if hits.is_empty() {
            break;
        }
    }
    hits
}

/// The property of which Java calls the accessor `text`, or the functions that `@JvmName` gives that name.
fn kotlin_members(resolver: &mut Resolver, receiver: Ty, text: &str) -> Group {
    for property in properties_of(text) {
        let mut hits = members_named(resolver, receiver, &property, Space::Value, true);
        hits.retain(|hit| is_property(resolver.facts(hit.def.file), hit.def.id));
        if !hits.is_empty() {
            return hits;
        }
    }
    let Some(class) = resolver.class_behind(receiver) else { return Group::new() };
    let mut hits = Group::new();
    for holder in [Some(resolver.instance(class, &[])), resolver.companion(class)].into_iter().flatten() {
        for body in &resolver.lineage(holder).ancestors {
            let facts = resolver.facts(body.def.file);
            if facts.attributes.is_empty() || !is_kotlin(resolver.dialect(body.def.file)) {
                continue;
            }
            let members = resolver.def(body.def).body().into_iter().flat_map(|scope| facts.defs_in(scope));
            let renamed = members.filter(|&id| given_name(facts, id) == Some(text));
            hits.extend(renamed.map(|id| Hit { env: body.env, ..Hit::plain(DefRef { file: body.def.file, id }) }));
        }
    }
    hits
}
