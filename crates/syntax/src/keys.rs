//! Makes symbols of the keys of the object literals that other code relies on: those that are exported or returned.
//!
//! A literal that stands where a type is called for is left alone, since its keys are uses of that type's fields.

use naksh_model::{DefId, DefKind, Expr, ExprId, Facts, Flags, LangItem, LinkKind, Visibility};

use crate::draft::Draft;

/// A literal with more keys than this, those of the literals in it included, is data rather than an interface.
const MAX_KEYS: usize = 200;

pub fn reveal(facts: &mut Facts) {
    if facts.defs.iter().all(|def| def.kind != DefKind::Object) {
        return;
    }
    for id in facts.def_ids() {
        for key in keys_offered_by(facts, id) {
            facts[key].flags.remove(Flags::HIDDEN);
            facts[key].flags.insert(Flags::KEY);
        }
    }
}

/// Makes labels of the keys of each literal whose place may call for a type.
pub fn label(draft: &mut Draft) {
    for literal in draft.facts.def_ids() {
        let facts = &draft.facts;
        if facts[literal].kind != DefKind::Object || !has_place(facts, literal) {
            continue;
        }
        let mut keys: Vec<DefId> = facts[literal].body().into_iter().flat_map(|body| facts.defs_in(body)).collect();
        keys.retain(|&key| {
            !facts[key].name_span.is_empty() && !facts[key].flags.intersects(Flags::KEY | Flags::ASSIGNED)
        });
        let whole = draft.facts.push_expr(Expr::Def(literal));
        for key in keys {
            if let Some(name) = draft.facts[key].name {
                draft.add_label(name, whole, LinkKind::Write, draft.facts[key].name_span);
            }
        }
    }
}

fn has_place(facts: &Facts, mut def: DefId) -> bool {
    loop {
        let context = facts[def].shape.as_ref().and_then(|shape| shape.context);
        let outer = match context.map(|context| facts[context]) {
            Some(Expr::Expected { call, .. }) => match facts[call] {
                Expr::Def(function) if facts[function].value.is_none() => Some(function),
                _ => return true,
            },
            Some(_) => return true,
            None => facts.container(def).filter(|&holder| facts[holder].kind == DefKind::Object),
        };
        let Some(outer) = outer else { return false };
        def = outer;
    }
}

fn keys_offered_by(facts: &Facts, id: DefId) -> Vec<DefId> {
    let def = &facts[id];
    let has_context = |id: DefId| facts[id].shape.as_ref().is_some_and(|shape| shape.context.is_some());
    if def.name.is_none() {
        return Vec::new();
    }
    match (def.kind, def.value, &def.shape) {
        (DefKind::Function, None, Some(shape)) if !has_context(id) => shape
            .results
            .iter()
            .filter_map(|&result| object_literal(facts, result))
            .flat_map(|object| keys(facts, object))
            .collect(),
        (DefKind::Variable | DefKind::Alias, Some(value), _)
            if facts.is_top(def.scope) && def.visibility == Visibility::Public =>
        {
            let Some(object) = object_literal(facts, value).filter(|&object| !has_context(object)) else {
                return Vec::new();
            };
            let mut keys = keys(facts, object);
            if facts.name_of(id) == Some(LangItem::AssignedExport.name()) {
                // These only export what is a symbol already.
                keys.retain(|&key| !facts[key].value.is_some_and(|value| matches!(facts[value], Expr::Name { .. })));
            }
            keys
        }
        _ => Vec::new(),
    }
}

pub fn object_literal(facts: &Facts, value: ExprId) -> Option<DefId> {
    match facts[value] {
        Expr::Def(id) if facts[id].kind == DefKind::Object => Some(id),
        _ => None,
    }
}

fn keys(facts: &Facts, object: DefId) -> Vec<DefId> {
    let mut keys = Vec::new();
    let mut pending = vec![object];
    while let Some(body) = pending.pop().and_then(|object| facts[object].body()) {
        for member in facts.defs_in(body) {
            if facts[member].kind != DefKind::Variable || !facts[member].flags.contains(Flags::HIDDEN) {
                continue;
            }
            if keys.len() == MAX_KEYS {
                return Vec::new();
            }
            keys.push(member);
            pending.extend(facts[member].value.and_then(|value| object_literal(facts, value)));
        }
    }
    keys
}
