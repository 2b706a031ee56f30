//! What Vue's and Svelte's components share: scripts beside markup, tags that are imports, and props.

use std::sync::LazyLock;

use naksh_model::template::{DEFAULTS, PROPS, SUBJECT, Tag};
use naksh_model::{DefId, DefKind, Expr, ExprId, Facts, Flags, LinkKind, Name, Narrowing, ScopeId, Space, Span};
use regex::Regex;

use super::Hosted;
use crate::draft::{Draft, Site};
use crate::keys::object_literal;
use crate::templates::scan::{camel_case, is_name};
use crate::templates::{Woven, markup};

/// Attributes that any element may have, so that they say nothing of its props.
const COMMON_ATTRIBUTES: [&str; 6] = ["class", "style", "key", "ref", "is", "slot"];
/// Functions whose result the markup reads as the value that they are given.
const HOLDERS: [&str; 8] =
    ["ref", "shallowRef", "reactive", "shallowReactive", "readonly", "defineModel", "$state", "$derived"];
/// The same for what the function that they are given returns.
const COMPUTERS: [&str; 1] = ["computed"];
/// Names without a `$` that common plugins give every template.
const OF_PLUGINS: [&str; 3] = ["route", "trans", "can"];
/// The options of a component whose members the markup sees, and whether each is a function that gives them.
const OPTIONS: [(&str, bool); 5] =
    [("setup", true), ("data", true), ("props", false), ("computed", false), ("methods", false)];

pub fn scripts_alone(text: &str) -> Woven<'_> {
    static SCRIPT: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(?s)<!--.*?-->|<script(?-u:\b)(?:"[^"]*"|'[^']*'|[^>"'])*>(.*?)</script\s*>"#;
        Regex::new(pattern).expect("a test reads a component")
    });
    let mut woven = Woven::new(text);
    for script in SCRIPT.captures_iter(text).filter_map(|found| found.get(1)) {
        woven.copy(script.as_str()).write("\n;");
    }
    woven.unread = woven.gaps();
    woven
}

/// The markup is all that the scripts leave.
pub fn mark_around(woven: &mut Woven, scripts: &[&str]) {
    let mut from = 0;
    for script in scripts {
        let span = woven.span(script);
        woven.markup.spans.push(Span::new(from, span.start));
        from = span.end;
    }
    woven.markup.spans.push(Span::new(from, woven.source.len() as u32));
}

pub fn expression(woven: &mut Woven, code: &str) {
    if !code.trim().is_empty() {
        woven.move_to(code).write("[").copy(code).write("\n];");
    }
}

/// A use of `name`, which may be no name of ours.
pub fn optional(woven: &mut Woven, written: &str, name: &str) {
    if name.split('.').all(is_name) {
        woven.markup.optional.push(woven.span(written).start);
        woven.move_to(written).write("[").respell(written, name).write("];");
    }
}

pub fn prop(woven: &mut Woven, component: &str, written: &str) {
    let name = camel_case(written);
    let is_common = COMMON_ATTRIBUTES.contains(&written) || ["data-", "aria-"].iter().any(|it| written.starts_with(it));
    if is_name(&name) && !is_common && component.split('.').all(is_name) {
        woven.markup.optional.push(woven.span(written).start);
        woven.move_to(written).write(&format!("{component}.{PROPS}.")).respell(written, &name).write(";");
    }
}

/// Notes which props the tag of this name gives.
pub fn note_tag(woven: &mut Woven, tag: &str, given: impl Iterator<Item = String>) {
    if !tag.contains('.') {
        let at = woven.span(tag).start;
        woven.markup.tags.push(Tag { at, given: given.map(|name| Name::of(&name)).collect() });
    }
}

/// Opens two blocks, in which `pattern` is an item of `list` and `others` are unknown. They start at `place`.
pub fn open_loop(woven: &mut Woven, place: &str, list: &str, pattern: &str, others: &[&str]) {
    woven.move_to(place).write("{ const __list = ").copy(list).write("\n;");
    woven.move_to(place).write("{ const ").copy(pattern).write(" = __list.__item;");
    for other in others {
        woven.write("let ").copy(other).write(";");
    }
}

pub fn settle(syntax: Hosted, draft: &mut Draft) {
    draft.facts.build_tables();
    unwrap_holders(draft);
    let options = options_of(&draft.facts);
    let props = props_of(draft, options).or_else(|| variables_as_props(syntax, draft));
    if let Some(props) = props {
        declare(draft, PROPS, props, Flags::EXPORTED);
    }
    if syntax == Hosted::Svelte {
        return add_stores(draft);
    }
    if let Some(props) = props.filter(|_| options.is_none()) {
        if let Some(defaults) = defaults_of(&draft.facts) {
            declare(draft, DEFAULTS, defaults, Flags::EXPORTED);
        }
        give_to_macros(&mut draft.facts, props);
    }
    let mut subjects = Vec::from_iter(props.filter(|_| options.is_none()));
    for (option, is_function) in OPTIONS {
        let Some(member) = options.and_then(|options| member_of(&draft.facts, options, option)) else { continue };
        let value = draft.facts.push_expr(Expr::Def(member));
        let call = Expr::Call { callee: value, args: Default::default(), constructs: false, end: 0 };
        subjects.push(if is_function { draft.facts.push_expr(call) } else { value });
    }
    for subject in subjects {
        declare(draft, SUBJECT, subject, Flags::empty());
    }
    let facts = &draft.facts;
    let of_plugins = facts.uses.iter().filter(|it| OF_PLUGINS.contains(&facts.names.text(it.name))).map(|it| it.at);
    let of_plugins: Vec<u32> = of_plugins.collect();
    markup(draft).optional.extend(of_plugins);
    // Props that are only listed, and the options that take names from elsewhere, declare what we do not see.
    let has_unseen_props = props.is_none() && call_named(&draft.facts, "defineProps").is_some();
    let has_options = draft.facts.defs_named(ScopeId::FILE, Name::of("default")).next().is_some();
    if has_unseen_props || has_options {
        markup(draft).is_closed = false;
    }
}

/// A pattern that takes the props apart may give any of them a default.
fn defaults_of(facts: &Facts) -> Option<ExprId> {
    let props = call_named(facts, "defineProps")?;
    if facts.exprs.iter().any(|expr| matches!(*expr, Expr::Member { object, .. } if object == props)) {
        return Some(ExprId::UNKNOWN);
    }
    let Expr::Call { args, .. } = facts[call_named(facts, "withDefaults")?] else { return None };
    let literal = facts[args].get(1).copied().filter(|&defaults| {
        object_literal(facts, defaults).is_some_and(|literal| !facts[literal].flags.contains(Flags::INCOMPLETE))
    });
    Some(literal.unwrap_or(ExprId::UNKNOWN))
}

/// Makes `props` the value of the calls that declare them. Their uses keep the calls.
fn give_to_macros(facts: &mut Facts, props: ExprId) {
    for name in ["defineProps", "withDefaults"] {
        let Some(call) = call_named(facts, name) else { continue };
        let copy = facts.push_expr(facts[call]);
        facts[call] = facts[props];
        facts.uses.iter_mut().filter(|mention| mention.expr == call).for_each(|mention| mention.expr = copy);
    }
}

fn declare(draft: &mut Draft, name: &str, value: ExprId, flags: Flags) {
    let name = draft.intern(name);
    let def = draft.add_def(DefKind::Variable, Some(name), ScopeId::FILE, flags | Flags::HIDDEN, Site::default());
    draft.facts[def].value = Some(value);
}

/// The name that a call spells, its first type argument, and its first argument.
fn parts_of_call(facts: &Facts, call: ExprId) -> Option<(&str, Option<ExprId>, Option<ExprId>)> {
    let Expr::Call { callee, args, .. } = facts[call] else { return None };
    let ty = match facts[callee] {
        Expr::Apply { args, .. } => facts[args].first().copied(),
        _ => None,
    };
    Some((facts.final_name(callee)?, ty, facts[args].first().copied()))
}

fn call_named(facts: &Facts, name: &str) -> Option<ExprId> {
    let mut calls = facts.uses.iter().filter(|mention| mention.kind == LinkKind::Call);
    calls.find(|call| facts.names.text(call.name) == name).map(|call| call.expr)
}

fn member_of(facts: &Facts, holder: DefId, name: &str) -> Option<DefId> {
    facts.defs_named(facts[holder].body()?, Name::of(name)).next()
}

/// The literal of `export default {}` or `export default defineComponent({})`.
fn options_of(facts: &Facts) -> Option<DefId> {
    let exported = facts[facts.defs_named(ScopeId::FILE, Name::of("default")).next()?].value?;
    object_literal(facts, exported).or_else(|| object_literal(facts, parts_of_call(facts, exported)?.2?))
}

/// A value whose members are the props. Those that are written in place become symbols.
fn props_of(draft: &mut Draft, options: Option<DefId>) -> Option<ExprId> {
    let facts = &mut draft.facts;
    let declared = |call| {
        let initial = facts.contents.iter().find(|content| facts.initial(content.expr) == Some(call));
        initial.map(|content| content.expr)
    };
    let props = if let Some(call) = call_named(facts, "defineProps") {
        match parts_of_call(facts, call)? {
            (_, Some(ty), _) => facts.push_expr(Expr::Instance(ty)),
            (_, None, literal) => literal.filter(|&literal| object_literal(facts, literal).is_some())?,
        }
    } else if let Some(call) = call_named(facts, "$props") {
        declared(call)?
    } else {
        facts[member_of(facts, options?, "props")?].value.filter(|&literal| object_literal(facts, literal).is_some())?
    };
    let written = if let Expr::Instance(ty) = facts[props] { ty } else { props };
    let body = object_literal(facts, written).and_then(|literal| facts[literal].body());
    for key in body.map(|body| facts.defs_in(body).collect::<Vec<_>>()).unwrap_or_default() {
        facts[key].flags.remove(Flags::HIDDEN);
        // The values of a literal that is no type describe the props, and are not theirs.
        if written == props {
            facts[key].value = Some(ExprId::UNKNOWN);
        }
    }
    Some(props)
}

/// Svelte's `export let a`, and `let { a } = $props()` with no type.
fn variables_as_props(syntax: Hosted, draft: &mut Draft) -> Option<ExprId> {
    let facts = &draft.facts;
    let given = call_named(facts, "$props");
    let is_prop = |&id: &DefId| match facts[id].value.map(|value| facts[value]) {
        Some(Expr::Member { object, name, .. }) if Some(object) == given => Some(name) == facts[id].name,
        _ => facts[id].kind == DefKind::Variable && facts[id].flags.contains(Flags::EXPORTED),
    };
    let variables: Vec<DefId> = facts.defs_in(ScopeId::FILE).filter(is_prop).collect();
    if syntax != Hosted::Svelte || variables.is_empty() {
        return None;
    }
    let props = draft.add_def(DefKind::Object, None, ScopeId::FILE, Flags::INCOMPLETE, Site::default());
    let body = draft.add_body(props, ScopeId::FILE);
    for variable in variables {
        let alias = draft.add_def(DefKind::Alias, draft.facts[variable].name, body, Flags::HIDDEN, Site::default());
        draft.facts[alias].value = Some(draft.facts.push_expr(Expr::Def(variable)));
    }
    Some(draft.facts.push_expr(Expr::Def(props)))
}

/// In the markup, `const items = ref<Item[]>([])` is the list itself.
fn unwrap_holders(draft: &mut Draft) {
    let result = draft.intern(naksh_model::LangItem::Result.text());
    let spans = markup(draft).spans.clone();
    let facts = &mut draft.facts;
    for id in facts.defs_in(ScopeId::FILE).collect::<Vec<_>>() {
        let Some((name, value)) = facts[id].name.zip(facts[id].value) else { continue };
        let is_shadowed = facts.defs.iter().any(|def| def.name == Some(name) && is_in(&spans, def.name_span));
        let held = match parts_of_call(facts, value).filter(|_| !is_shadowed) {
            Some((maker, Some(ty), _)) if HOLDERS.contains(&maker) || COMPUTERS.contains(&maker) => Expr::Instance(ty),
            Some((maker, None, Some(function))) if COMPUTERS.contains(&maker) => {
                Expr::Member { object: function, name: result, space: Space::Any }
            }
            Some((maker, None, Some(held))) if HOLDERS.contains(&maker) && maker != "defineModel" => facts[held],
            _ => continue,
        };
        let value = facts.push_expr(held);
        facts.narrowings.extend(spans.iter().map(|span| Narrowing { name, bytes: span.start..span.end, value }));
    }
}

fn is_in(spans: &[Span], name: Span) -> bool {
    !name.is_empty() && spans.iter().any(|span| span.contains(name.start))
}

/// `$count` uses the store `count`.
fn add_stores(draft: &mut Draft) {
    for place in 0..draft.facts.uses.len() {
        let facts = &draft.facts;
        let mention = &facts.uses[place];
        let span = mention.span();
        let head = if let Expr::Call { callee, .. } = facts[mention.expr] { callee } else { mention.expr };
        let Expr::Name { scope, at, .. } = facts[head] else { continue };
        let Some(store) = facts.names.text(mention.name).strip_prefix('$') else { continue };
        let Some(name) = facts.defs_named(ScopeId::FILE, Name::of(store)).next().and_then(|id| facts[id].name) else {
            continue;
        };
        if ["state", "derived", "props", "effect"].contains(&store) && mention.kind == LinkKind::Call {
            continue;
        }
        // What the store holds is unknown.
        draft.facts[head] = Expr::Unknown;
        let expr = draft.facts.push_expr(Expr::Name { name, scope, at, space: Space::Value });
        let mention = &mut draft.facts.uses[place];
        (mention.name, mention.expr, mention.kind) = (name, expr, LinkKind::Read);
        (mention.at, mention.length) = (span.start + 1, mention.length - 1);
    }
}
