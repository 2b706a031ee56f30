//! What macros, attributes and `cfg` may do to the code that we see.

use naksh_model::{
    Attribute, Def, DefId, DefKind, Expr, ExprId, Facts, Flags, LangItem, LinkKind, Name, ScopeId, Space, Span, Use,
    last_name,
};
use rustc_hash::FxHashSet;

use crate::families::is_among;
use crate::publish::{EXISTS, LISTED, Publication, Table};
use crate::resolver::Resolver;
use crate::resolver::types::DefRef;

/// Attributes that add no name, and leave an item's signature and its code's names as they are.
const INERT_ATTRIBUTES: &str = "allow arg async_trait automatically_derived bench cfg clap cold command default deny \
    deprecated doc error expect export_name forbid global_allocator ignore inline instrument link link_name \
    link_section macro_export macro_use main must_use no_mangle non_exhaustive path proc_macro proc_macro_attribute \
    proc_macro_derive repr serde should_panic skip target_feature test track_caller unsafe used value warn";

/// Derives that add no name, and no member but those of the standard library's traits and serde's.
const PLAIN_DERIVES: &str = "Clone Copy Debug Default Deserialize Eq Error Hash Ord PartialEq PartialOrd Serialize";

fn words<'f>(facts: &'f Facts, attribute: &Attribute) -> impl Iterator<Item = &'f str> {
    facts[attribute.args].iter().filter_map(|&arg| match facts[arg] {
        Expr::Literal { text, .. } => Some(facts.names.text(text?)),
        _ => None,
    })
}

pub(super) fn is_derive(facts: &Facts, attribute: &Attribute) -> bool {
    matches!(facts.names.text(attribute.name), "derive" | "cfg_attr")
}

fn is_inert(facts: &Facts, attribute: &Attribute) -> bool {
    if is_derive(facts, attribute) {
        return words(facts, attribute)
            .all(|word| !word.starts_with(char::is_uppercase) || is_among(PLAIN_DERIVES, word));
    }
    is_among(INERT_ATTRIBUTES, last_name(facts.names.text(attribute.name)))
}

/// Whether a macro of its attributes may give the definition members, or put others beside it.
pub(super) fn may_grow(facts: &Facts, def: DefId) -> bool {
    facts[def].flags.contains(Flags::MADE)
        || !facts.attributes_of(def).iter().all(|attribute| is_inert(facts, attribute))
}

/// Whether a macro of its attributes may rewrite it. A derive cannot, nor the attributes that it reads.
pub(super) fn may_be_rewritten(facts: &Facts, def: DefId) -> bool {
    let before_derives = facts.attributes_of(def).iter().take_while(|attribute| !is_derive(facts, attribute));
    let is_part = matches!(facts[def].kind, DefKind::Variant | DefKind::Parameter | DefKind::Variable);
    facts[def].flags.contains(Flags::MADE)
        || !is_part && !before_derives.into_iter().all(|attribute| is_inert(facts, attribute))
}

pub(super) fn has_cfg(facts: &Facts, def: DefId) -> bool {
    facts[def].flags.contains(Flags::MADE)
        || facts.attributes_of(def).iter().any(|attribute| facts.names.text(attribute.name) == "cfg")
}

/// Whether `def` may be built only on some systems, or with some features.
pub(super) fn is_for_some_builds(facts: &Facts, def: DefId) -> bool {
    let is_for_tests = |attribute: &Attribute| facts[attribute.args].len() == 1 && words(facts, attribute).eq(["test"]);
    let mut attributes = facts.attributes_of(def).iter();
    facts[def].flags.contains(Flags::MADE)
        || attributes.any(|attribute| facts.names.text(attribute.name) == "cfg" && !is_for_tests(attribute))
}

/// The macros that are called in the place of an item or a statement.
pub(super) fn expansions(facts: &Facts, scope: ScopeId) -> impl Iterator<Item = &Def> {
    facts.defs_named(scope, LangItem::Expansion.name()).map(|id| &facts[id])
}

/// Whether a module or block may have names that stand nowhere in its text.
pub(super) fn is_open(facts: &Facts, scope: ScopeId) -> bool {
    let is_opaque = |expansion: &Def| expansion.flags.contains(Flags::INCOMPLETE);
    facts.has_syntax_errors
        || facts.is_top(scope) && expansions(facts, scope).any(is_opaque)
        || facts.defs_in(scope).any(|id| may_grow(facts, id))
}

/// The names that are used or declared in a stretch of the file.
pub(super) fn names_in(facts: &Facts, span: Span) -> impl Iterator<Item = Name> {
    let later = &facts.uses[facts.uses.partition_point(|mention| mention.at < span.start)..];
    let used = later.iter().take_while(move |mention| mention.at < span.end).map(|mention| mention.name);
    let declared = facts.defs.iter().filter(move |def| span.contains(def.name_span.start)).filter_map(|def| def.name);
    used.chain(declared).map(|name| facts.names.name(name))
}

/// Whether a macro's definition, or a call of one that makes items, has the name. The name of a trait that is
/// implemented for all types counts too.
pub(super) fn is_in_macro(resolver: &mut Resolver, name: Name) -> bool {
    !resolver.publishers(Table::Expanded.entry(name)).is_empty()
}

/// The files that call a macro of this name.
fn callers_of(name: Name) -> Name {
    Table::Macro.entry(Name::tag(0).join(name))
}

/// Whether a word of a macro's body has been read as code, for every call of that macro.
pub(super) fn is_expanded_wherever_called(resolver: &mut Resolver, word: &Use) -> bool {
    let (home, facts) = (resolver.home, resolver.facts(resolver.home));
    let later = &facts.uses[facts.uses.partition_point(|mention| mention.at < word.at)..];
    let mut twins = later.iter().take_while(|mention| mention.at == word.at);
    if facts.has_unexpanded_calls || twins.all(|mention| mention.expr == ExprId::UNKNOWN) {
        return false;
    }
    if let Some(known) = resolver.memo.keeps_its_macros {
        return known;
    }
    let own = facts.def_ids().filter(|&id| facts[id].kind == DefKind::Macro).filter_map(|id| facts.name_of(id));
    // What is exported, or named by a `use`, may be called by a path or under another name.
    let is_offered = |name: Name| {
        let mut imports = facts.uses.iter().filter(|mention| mention.kind == LinkKind::Import);
        imports.any(|mention| facts.names.name(mention.name) == name)
    };
    let mut keeps_them = !facts.attributes.iter().any(|attribute| facts.names.text(attribute.name) == "macro_export");
    for name in own {
        let callers = [callers_of(name), Table::Expanded.entry(name)].map(|entry| resolver.publishers(entry));
        keeps_them &= !is_offered(name) && callers.concat().iter().all(|&file| file == home);
    }
    *resolver.memo.keeps_its_macros.insert(keeps_them)
}

/// Notes that the answer depends on which names the modules of a file have, and on whether they may have more.
pub(super) fn depend_on_names(resolver: &mut Resolver, file: naksh_model::FileId) {
    resolver.depend_on(file, |id| Table::Names.entry(id));
    resolver.depend_on(file, |id| Table::Globs.entry(id));
}

/// Whether the definition is what its text says, and so is all that holds it.
pub(super) fn is_as_written(resolver: &mut Resolver, def: DefRef) -> bool {
    let facts = resolver.facts(def.file);
    let around = facts.scope_chain(facts[def.id].scope).filter_map(|scope| facts[scope].owner);
    let mut holders = around.take_while(|&id| facts[id].kind != DefKind::Module).chain([def.id]);
    !holders.any(|id| may_be_rewritten(facts, id))
}

/// Whether it implements a trait for a parameter, or for a type that may hold or be any other.
fn is_blanket(facts: &Facts, id: DefId) -> bool {
    let def = &facts[id];
    if def.kind != DefKind::Extension {
        return false;
    }
    let is_parameter = def.generics().iter().any(|&generic| facts[generic].name == def.name);
    is_parameter || def.name.is_none_or(|name| matches!(facts.names.text(name), "Arc" | "Box" | "Rc"))
}

pub(super) fn publish(publication: &mut Publication) {
    let facts = publication.facts;
    let mut digest = Name::tag(u64::from(facts.has_syntax_errors));
    // Each is added once, so that one more mention of a name changes no digest.
    let mut listed = FxHashSet::default();
    for id in facts.def_ids() {
        let (def, Some(name)) = (&facts[id], facts.name_of(id)) else { continue };
        let is_expansion = name == LangItem::Expansion.name();
        let is_top = facts.is_top(def.scope);
        if is_top {
            let traits = [def.scope.0.min(1).into(), def.kind as u64, def.flags.bits(), def.visibility as u64];
            digest = traits.into_iter().map(Name::tag).fold(digest.join(name), Name::join);
            digest = digest.join(Name::tag(u64::from(may_grow(facts, id))));
            digest = digest.join(Name::tag(u64::from(is_for_some_builds(facts, id))));
            if let Some(Expr::Module { specifier, .. }) = def.value.map(|value| facts[value]) {
                digest = digest.join(facts.names.name(specifier));
            }
            digest = facts.container(id).and_then(|module| facts.name_of(module)).map_or(digest, |it| digest.join(it));
        }
        if is_top && matches!(def.kind, DefKind::Struct | DefKind::Enum | DefKind::Trait | DefKind::Type) {
            listed.insert(Table::Declared.entry(name));
        }
        if def.kind == DefKind::Macro || is_expansion && is_top {
            listed.extend(names_in(facts, def.span).map(|mentioned| Table::Expanded.entry(mentioned)));
        }
        let base = facts.container(id).filter(|&holder| facts[holder].kind == DefKind::Trait);
        if let Some(base) = base.and_then(|base| facts.name_of(base)) {
            publication.add(Table::InterfaceMethod.entry_in(publication.dialect, name), base.short() | 1);
        }
    }
    for id in facts.def_ids().filter(|&id| is_blanket(facts, id)) {
        for base in facts[id].bases().iter().filter_map(|&base| facts.final_name(base)) {
            publication.add(Table::Expanded.entry(Name::of(base)), EXISTS);
        }
    }
    for expr in &facts.exprs {
        if let Expr::Name { name, space: Space::Macro, .. } | Expr::Member { name, space: Space::Macro, .. } = *expr {
            listed.insert(callers_of(facts.names.name(name)));
        }
    }
    for entry in listed {
        publication.add(entry, LISTED);
    }
    // What could not be parsed may extend any type that the file names.
    if facts.has_syntax_errors {
        for text in facts.names.texts().filter(|text| text.starts_with(char::is_uppercase)) {
            publication.add(Table::Expanded.entry(Name::of(text)), EXISTS);
        }
    }
    publication.add(Table::Names.entry(Name::of(publication.path)), digest.short() | 1);
}
