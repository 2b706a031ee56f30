//! The constructors that dataclasses, attrs, named tuples, typed dictionaries and pydantic make from a class's fields.

use std::rc::Rc;

use naksh_model::{Attribute, Certainty, DefId, DefKind, Expr, Facts, Flags, Name, Passing};

use super::classes::{self, Style};
use crate::checks::{MadeConstructor, Slot};
use crate::resolver::Resolver;
use crate::resolver::types::DefRef;

pub(super) fn made(resolver: &mut Resolver, class: DefRef) -> Option<Rc<MadeConstructor>> {
    if let Some(known) = resolver.memo.classes.constructors.get(&class) {
        return known.clone();
    }
    let made = find_made(resolver, class).map(Rc::new);
    resolver.memo.classes.constructors.insert(class, made.clone());
    made
}

fn find_made(resolver: &mut Resolver, class: DefRef) -> Option<MadeConstructor> {
    let makeup = classes::makeup(resolver, class);
    let ancestors = resolver.with_own_bases(class);
    let is_lenient = ancestors.iter().any(|&def| resolver.def(def).flags.contains(Flags::LENIENT));
    let (style, holders) = match makeup.style {
        Some(style) => {
            // The base that says how constructors are made may have one that takes anything.
            let is_root = |def: DefRef| resolver.def(def).bases().is_empty();
            if ancestors.iter().any(|&def| has_init(resolver, def) && !is_root(def)) {
                return None;
            }
            (style, ancestors.clone())
        }
        None => decorated_holders(resolver, &ancestors)?,
    };
    let mut slots: Vec<Slot> = Vec::new();
    for &holder in holders.iter().rev() {
        for mut slot in fields(resolver, holder, style) {
            slot.is_optional |= style != Style::TypedDict && has_other_value(resolver, &ancestors, slot.def);
            match slots.iter_mut().find(|earlier| resolver.name_of(earlier.def) == resolver.name_of(slot.def)) {
                Some(earlier) => *earlier = slot,
                None => slots.push(slot),
            }
        }
    }
    let certainty = if makeup.is_opaque || makeup.has_new || makeup.is_enum {
        None
    } else if is_lenient && style != Style::TypedDict {
        Some(Certainty::Possible)
    } else {
        Some(Certainty::Proven)
    };
    Some(MadeConstructor {
        slots,
        certainty,
        converts: matches!(style, Style::Model | Style::Attrs | Style::Validated),
    })
}

fn has_init(resolver: &Resolver, class: DefRef) -> bool {
    resolver.declared_by(class, Name::of("__init__")).is_some()
}

/// The classes whose fields the nearest constructor takes, if a decorator makes that one.
fn decorated_holders(resolver: &mut Resolver, ancestors: &[DefRef]) -> Option<(Style, Vec<DefRef>)> {
    for &class in ancestors {
        if has_init(resolver, class) {
            return None;
        }
        let Some((style, decorator)) = maker(resolver, class) else { continue };
        if !is_switched_off(resolver.facts(class.file), decorator, "init") {
            let mut holders = resolver.with_own_bases(class);
            holders.retain(|&holder| maker(resolver, holder).is_some());
            return Some((style, holders));
        }
    }
    None
}

fn maker<'w>(resolver: &mut Resolver<'w>, class: DefRef) -> Option<(Style, &'w Attribute)> {
    let mut decorators = resolver.facts(class.file).attributes_of(class.id).iter();
    decorators.find_map(|decorator| Some((classes::style_of(resolver, class.file, decorator)?, decorator)))
}

fn is_switched_off(facts: &Facts, decorator: &Attribute, option: &str) -> bool {
    facts[decorator.args].iter().any(|&arg| match facts[arg] {
        Expr::Labelled { label, value, .. } if facts.names.text(label) == option => {
            !matches!(facts[value], Expr::Literal { text: Some(text), .. } if facts.names.text(text) == "True")
        }
        _ => false,
    })
}

/// In the order of the text.
fn fields(resolver: &Resolver, holder: DefRef, style: Style) -> Vec<Slot> {
    let facts = resolver.facts(holder.file);
    let class = resolver.def(holder);
    let mut members: Vec<DefId> = class.body().into_iter().flat_map(|body| facts.defs_in(body)).collect();
    members.sort_unstable();
    let mut is_by_name = class.flags.contains(Flags::NAMED_ONLY) || matches!(style, Style::Model | Style::TypedDict);
    let mut slots = Vec::new();
    for id in members {
        let field = &facts[id];
        if field.kind != DefKind::Variable || field.flags.intersects(Flags::ASSIGNED | Flags::HIDDEN) {
            continue;
        }
        let name = resolver.spelling(holder.sibling(id));
        if name == "_" {
            // `_: KW_ONLY`
            is_by_name = true;
            continue;
        }
        // The first pydantic, and attrs, also take fields that have no type.
        let is_untyped = !field.flags.contains(Flags::TYPED) && matches!(style, Style::Model | Style::Attrs);
        let is_setting = style == Style::Model && (name.starts_with('_') || name == "model_config");
        if is_setting || !field.flags.contains(Flags::FIELD) && !is_untyped {
            continue;
        }
        let is_conditional = field.reach.is_some_and(|reach| reach.until != u32::MAX);
        let may_be_left_out = style == Style::Model && field.flags.contains(Flags::LENIENT);
        slots.push(Slot {
            def: holder.sibling(id),
            passing: if is_by_name || field.flags.contains(Flags::NAMED_ONLY) {
                Passing::ByName
            } else {
                Passing::ByEither
            },
            is_optional: field.flags.contains(Flags::OPTIONAL) || is_untyped || is_conditional || may_be_left_out,
            is_variadic: false,
            drops_underscores: style == Style::Attrs,
        });
    }
    slots
}

/// A field without a default takes as one what any class of the lineage holds under its name.
fn has_other_value(resolver: &Resolver, ancestors: &[DefRef], field: DefRef) -> bool {
    let Some(name) = resolver.name_of(field) else { return false };
    ancestors.iter().any(|&class| {
        let facts = resolver.facts(class.file);
        let mut namesakes = resolver.def(class).body().into_iter().flat_map(|body| facts.defs_named(body, name));
        namesakes.any(|id| {
            facts[id].flags.contains(Flags::OPTIONAL) || !facts[id].flags.intersects(Flags::FIELD | Flags::ASSIGNED)
        })
    })
}
