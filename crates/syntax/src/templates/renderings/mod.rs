//! Finds where code renders a template, by the `[templates]` of `grammars/frameworks/`.
//!
//! Only the file's own facts are read, so a rule is matched by its last name. Whether that name is the framework's is
//! a condition, which the resolver checks.

mod calls;
mod classes;
mod contexts;
mod controllers;
mod offers;

use naksh_model::template::{Claim, Condition, Conditioned};
use naksh_model::{
    DefId, DefKind, Dialect, Expr, ExprId, Facts, LinkKind, Name, NameId, Rendering, Span, Templates, last_name,
};
use rustc_hash::FxHashSet;

use super::{has_template_ending, templating};
use crate::draft::Draft;

/// How many variables are followed to a value.
const MAX_STEPS: usize = 8;
/// After one of these on its line, the name of a template is only compared, as a test does.
const COMPARING: [&str; 4] = ["assert", "expect", "==", "!="];

struct Finder<'a> {
    draft: &'a mut Draft,
    text: &'a str,
    framework: u16,
    rules: &'static Templates,
}

pub fn find(draft: &mut Draft, text: &str, dialect: &Dialect) {
    let mut has_tables = false;
    for (framework, rules) in (0..).zip(crate::frameworks()).filter(|(_, rules)| rules.family == dialect.modules) {
        let mut finder = Finder { draft, text, framework, rules: &rules.templates };
        if !finder.may_find() {
            continue;
        }
        if !std::mem::replace(&mut has_tables, true) {
            finder.draft.facts.build_tables();
        }
        finder.find_calls();
        finder.find_views();
        finder.find_components();
        finder.find_handlers();
        finder.find_controllers();
        finder.find_offers();
    }
    find_mentions(draft, text);
    add_uses(draft);
}

/// A template that code names in another way may be given anything.
fn find_mentions(draft: &mut Draft, text: &str) {
    let explained: FxHashSet<Span> = draft.facts.renderings().iter().map(|rendering| rendering.span).collect();
    for place in 0..draft.marks.strings.len() {
        let Some(written) = text.get(draft.marks.strings[place].clone()).filter(|it| it.len() < 200) else { continue };
        let path = written.trim_matches(['"', '\'', '`']);
        let is_path =
            || path.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) && !path.starts_with(['/', '.']);
        let span = super::scan::span_in(text, path);
        if path.contains('.') && has_template_ending(path) && is_path() && !explained.contains(&span) {
            let near = &text[text.floor_char_boundary(span.bytes().start.saturating_sub(80))..span.bytes().start];
            let line = near.rsplit('\n').next().unwrap_or(near);
            let is_open = !COMPARING.iter().any(|word| line.contains(word));
            let rendering = Rendering { is_open, ..Rendering::new(draft.intern(path), span, Claim::Mentioned) };
            templating(draft).renderings.push(rendering);
        }
    }
}

/// One use for each place that names a template.
fn add_uses(draft: &mut Draft) {
    let mut seen = FxHashSet::default();
    for place in 0..draft.facts.renderings().len() {
        let Rendering { path, span, .. } = draft.facts.renderings()[place];
        if !span.is_empty() && seen.insert((path, span)) {
            let expr = draft.facts.push_expr(Expr::Rendered(place as u32));
            draft.add_use(path, expr, LinkKind::Import, span);
        }
    }
}

/// The arguments of a call, or none.
fn arguments(facts: &Facts, call: ExprId) -> &[ExprId] {
    if let Expr::Call { args, .. } = facts[call] { &facts[args] } else { &[] }
}

/// The one that has one of `names` as its place or its keyword.
fn argument(facts: &Facts, args: &[ExprId], names: &[String]) -> Option<ExprId> {
    args.iter().enumerate().find_map(|(place, &arg)| match facts.keyword(arg) {
        Some((keyword, value)) => names.iter().any(|name| name == keyword).then_some(value),
        None => names.iter().any(|name| name.parse() == Ok(place)).then_some(arg),
    })
}

/// The variable of this file that `expr` names, if there is just one.
fn variable(facts: &Facts, expr: ExprId) -> Option<DefId> {
    let Expr::Name { name, scope, at, .. } = facts[expr] else { return None };
    let name = facts.names.name(name);
    let scope = facts.scope_chain(scope).find(|&scope| facts.defs_named(scope, name).next().is_some())?;
    let holds = |&id: &DefId| facts[id].reach.is_none_or(|reach| reach.from <= at.byte());
    match facts.defs_named(scope, name).filter(holds).collect::<Vec<_>>()[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// Follows the variables of this file to what they were given.
fn written(facts: &Facts, mut expr: ExprId) -> ExprId {
    for _ in 0..MAX_STEPS {
        let variable = variable(facts, expr).filter(|&id| facts[id].kind == DefKind::Variable);
        let Some(value) = variable.and_then(|id| facts[id].value) else { break };
        expr = facts.initial(value).unwrap_or(value);
    }
    expr
}

/// The text of a string or a symbol.
fn text_of(facts: &Facts, expr: ExprId) -> Option<&str> {
    match facts.content(expr, naksh_model::ContentKind::Text) {
        Some(&[only]) => match facts[only] {
            Expr::Literal { text, .. } => Some(facts.names.text(text?).trim_start_matches(':')),
            _ => None,
        },
        Some(_) => None,
        None => facts.string(expr),
    }
}

impl Finder<'_> {
    fn facts(&self) -> &Facts {
        &self.draft.facts
    }

    /// Most files have no name that a rule is about.
    fn may_find(&self) -> bool {
        let (facts, rules) = (self.facts(), self.rules);
        let has = |name: &String| self.draft.has_name(Name::of(name));
        let has_type = |ending: &String| {
            let mut types = facts.def_ids().filter(|&id| facts[id].kind.has_members());
            types.any(|id| self.spelling(id).ends_with(ending))
        };
        let mut calls = rules.calls.iter().flat_map(|rule| rule.names.last_names());
        let mut attributes = facts.attributes.iter().map(|attribute| last_name(facts.names.text(attribute.name)));
        let is_of_rule = |name: &str| {
            rules.handlers.iter().any(|rule| rule.attributes.may_end_in(Name::of(name)))
                || rules.components.iter().any(|rule| rule.attributes.may_end_in(Name::of(name)))
                || rules.offers.iter().any(|rule| rule.decorators.iter().any(|decorator| decorator == name))
        };
        let has_attributes = !(rules.handlers.is_empty() && rules.components.is_empty() && rules.offers.is_empty());
        calls.any(|&name| self.draft.has_name(name))
            || rules.views.iter().any(|rule| has(&rule.template_field) || has(&rule.model_field))
            || rules.controllers.iter().any(|rule| has_type(&rule.ending))
            || rules.offers.iter().any(|rule| rule.lister.iter().any(has) || rule.module_ending.iter().any(has_type))
            || has_attributes && attributes.any(is_of_rule)
    }

    fn span_of(&self, def: DefId) -> Span {
        self.draft.sites[def.0 as usize].span
    }

    fn spelling(&self, def: DefId) -> &str {
        self.facts()[def].name.map_or("", |name| self.facts().names.text(name))
    }

    fn classes(&self) -> Vec<DefId> {
        let facts = self.facts();
        facts.def_ids().filter(|&id| facts[id].kind == DefKind::Class && facts[id].name.is_some()).collect()
    }

    /// In the order of the text.
    fn members(&self, class: DefId, kind: DefKind) -> Vec<DefId> {
        let facts = self.facts();
        let members = facts[class].body().into_iter().flat_map(|body| facts.defs_in(body));
        let mut members: Vec<DefId> = members.filter(|&id| facts[id].kind == kind).collect();
        members.sort_unstable();
        members
    }

    fn member(&self, holder: DefId, name: &str) -> Option<DefId> {
        self.facts().defs_named(self.facts()[holder].body()?, Name::of(name)).last()
    }

    fn instance_of(&mut self, class: DefId) -> ExprId {
        let class = self.draft.facts.push_expr(Expr::Def(class));
        self.draft.facts.push_expr(Expr::Instance(class))
    }

    fn condition(&self, rule: usize, on: Conditioned) -> Option<Condition> {
        Some(Condition { framework: self.framework, rule: rule as u16, on })
    }

    /// The name that `expr` has, and where it is written: in `near`, or where its constant is declared.
    fn name_in(&self, expr: ExprId, near: Span) -> Option<(String, Span)> {
        let facts = self.facts();
        let name = text_of(facts, written(facts, expr)).filter(|name| !name.is_empty())?;
        let near = variable(facts, expr).map_or(near, |constant| self.span_of(constant));
        let code = self.text.get(near.bytes())?;
        let (at, _) = code.match_indices(name).find(|&(at, _)| {
            code[..at].ends_with(['"', '\'', '`', ':']) && !code[at + name.len()..].starts_with(char::is_alphanumeric)
        })?;
        let start = near.start as usize + at;
        Some((name.to_owned(), Span::from(start..start + name.len())))
    }

    fn path_of(&mut self, name: &str) -> NameId {
        let mut path = name.trim_start_matches(['~', '/']).to_owned();
        if let Some(separator) = self.rules.separator {
            path = path.replace(separator, "/");
        }
        if !path.ends_with(&self.rules.extension) {
            path.push_str(&self.rules.extension);
        }
        self.draft.intern(&path)
    }

    fn add(&mut self, rendering: Rendering) {
        templating(self.draft).renderings.push(rendering);
    }
}
