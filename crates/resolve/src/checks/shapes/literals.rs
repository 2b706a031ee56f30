//! Holds a value of the file being resolved to the form that its place calls for. A literal is held to it part by part.

use std::rc::Rc;

use naksh_model::{DefId, DefKind, Expr, ExprId, Flags, LangItem, Space};

use super::fields::Presence;
use super::fits::{Problem, Wrong};
use super::forms::{Data, Form};
use crate::resolver::Resolver;
use crate::resolver::types::DefRef;

/// Whether the form is the only one that the value may have, or one of several.
#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    Only,
    Several,
}

impl<'w> Resolver<'w> {
    pub(super) fn problems(&mut self, value: ExprId, wanted: Form, choice: Choice) -> Vec<Problem> {
        if self.is_opaque(wanted) {
            return Vec::new();
        }
        self.step(|this| this.find_problems(value, wanted, choice)).unwrap_or_default()
    }

    fn find_problems(&mut self, value: ExprId, wanted: Form, choice: Choice) -> Vec<Problem> {
        let (file, facts) = (self.home, self.facts(self.home));
        let given = match facts[value] {
            Expr::Literal { .. } => self.literal_form(file, value),
            Expr::Union(list) => {
                let each: Vec<_> = facts[list].iter().map(|&part| self.problems(part, wanted, choice)).collect();
                // Each branch may fit another alternative.
                let may_fit = choice == Choice::Several && each.iter().any(Vec::is_empty);
                return if may_fit { Vec::new() } else { each.concat() };
            }
            Expr::Def(id) if facts[id].kind == DefKind::Object => return self.problems_of_object(id, wanted, choice),
            Expr::Keyed { entries, .. } => return self.problems_of_array(value, &facts[entries], wanted, choice),
            _ => self.receiver_form(file, value, &self.unbound()),
        };
        self.unfit(given, wanted).into_iter().collect()
    }

    fn problems_of_array(&mut self, array: ExprId, items: &[ExprId], wanted: Form, choice: Choice) -> Vec<Problem> {
        let facts = self.facts(self.home);
        let options = self.options(wanted);
        let is_scalar = |option: &Form| matches!(self.data(*option), Data::Primitive(_) | Data::Literal(..));
        let lists: Vec<Form> = options.iter().copied().filter(|option| !is_scalar(option)).collect();
        let is_spread = |item: &ExprId| matches!(facts[*item], Expr::Member { name, space: Space::Any, .. } if facts.names.name(name) == LangItem::Item.name());
        let only = if let [only] = lists[..] { self.data(only) } else { Data::Unknown };
        match only {
            Data::Array(item) => items.iter().flat_map(|&value| self.problems(value, item, choice)).collect(),
            Data::Tuple { .. } if items.iter().any(is_spread) => Vec::new(),
            Data::Tuple { parts, least } if (least..=parts.len()).contains(&items.len()) => {
                items.iter().zip(&*parts).flat_map(|(&value, &part)| self.problems(value, part, choice)).collect()
            }
            Data::Tuple { .. } => {
                let given =
                    self.form(Data::Tuple { parts: vec![Form::UNKNOWN; items.len()].into(), least: items.len() });
                vec![Problem::mismatch(given, lists[0])]
            }
            _ => {
                let given = self.value_form(self.home, array);
                self.unfit(given, wanted).into_iter().collect()
            }
        }
    }

    fn problems_of_object(&mut self, literal: DefId, wanted: Form, mut choice: Choice) -> Vec<Problem> {
        let def = DefRef { file: self.home, id: literal };
        let spreads = self.inherited(def, &self.unbound());
        let mut all = self.alternatives(wanted);
        // What is spread may be of any type, and then so is the literal.
        if spreads.iter().chain(&all).any(|&form| self.is_opaque(form)) {
            return Vec::new();
        }
        let given = self.form(Data::Object(def, self.unbound()));
        if all.iter().all(|&option| !self.is_object(option)) {
            return self.unfit(given, wanted).into_iter().collect();
        }
        let mut objects = Vec::new();
        for option in all.drain(..) {
            if self.is_object(option) {
                objects.push(option);
            } else if self.unfit(given, option).is_none() {
                return Vec::new();
            }
        }
        let keys = self.keys(literal);
        let mut problems = Vec::new();
        if choice == Choice::Only {
            problems = self.excess(literal, &keys, &objects);
        }
        if objects.len() > 1 {
            let fitting: Vec<Form> = objects.iter().copied().filter(|&option| self.has_tags(&keys, option)).collect();
            if !fitting.is_empty() {
                objects = fitting;
            }
        }
        if objects.len() > 1 {
            choice = Choice::Several;
        }
        let each = objects.into_iter().map(|option| self.problems_of_keys(def, &keys, &spreads, option, choice));
        problems.extend(each.min_by_key(Vec::len).unwrap_or_default());
        problems
    }

    pub(super) fn keys(&self, literal: DefId) -> Vec<DefId> {
        let facts = self.facts(self.home);
        let mut keys: Vec<DefId> = facts[literal].body().into_iter().flat_map(|body| facts.defs_in(body)).collect();
        keys.retain(|&key| !facts[key].flags.contains(Flags::ASSIGNED));
        keys.sort_by_key(|&key| facts[key].name_span);
        keys
    }

    fn key_name(&self, key: DefId) -> &'w str {
        self.spelling(DefRef { file: self.home, id: key })
    }

    pub(super) fn excess(&mut self, literal: DefId, keys: &[DefId], objects: &[Form]) -> Vec<Problem> {
        let facts = self.facts(self.home);
        let is_tag = facts[literal].flags.contains(Flags::PROPS);
        let mut problems = Vec::new();
        for &key in keys {
            let name = self.key_name(key);
            let is_free = is_tag && self.structure().is_none_or(|structure| structure.is_free_prop(name));
            if is_free || objects.iter().any(|&option| self.field(option, name) != Presence::Absent) {
                continue;
            }
            // A type without fields takes any object.
            if !is_tag && objects.iter().any(|&option| self.listing(option).is_empty()) {
                return Vec::new();
            }
            let owner = self.any_of(objects.to_vec());
            problems.push(Problem {
                wrong: Wrong::Excess(owner),
                field: Some(name.into()),
                span: Some(facts[key].name_span),
            });
        }
        problems
    }

    /// Whether the keys that hold literals allow this part of a union.
    pub(super) fn has_tags(&mut self, keys: &[DefId], option: Form) -> bool {
        let facts = self.facts(self.home);
        keys.iter().all(|&key| {
            let is_literal = |value: &ExprId| matches!(facts[*value], Expr::Literal { .. });
            let Some(value) = facts[key].value.filter(is_literal) else { return true };
            let Presence::Field(field) = self.field(option, self.key_name(key)) else { return true };
            self.keys_of(field.form).is_none() || self.problems(value, field.form, Choice::Only).is_empty()
        })
    }

    fn problems_of_keys(
        &mut self,
        literal: DefRef,
        keys: &[DefId],
        spreads: &[Form],
        wanted: Form,
        choice: Choice,
    ) -> Vec<Problem> {
        let facts = self.facts(self.home);
        let mut problems = Vec::new();
        let mut seen: Vec<Rc<str>> = Vec::new();
        // Of a literal with a wrong key, the compiler reports only that key, so silencing it silences all.
        let is_waived = keys.iter().any(|&key| self.is_waived(facts[key].name_span));
        for (name, is_required) in self.listing(wanted) {
            let is_given = |this: &mut Self| {
                keys.iter().any(|&key| this.key_name(key) == &*name)
                    || spreads.iter().any(|&spread| this.field(spread, &name) != Presence::Absent)
                    || this.standard_member(super::Standard::Object, &name) != Presence::Absent
            };
            if is_required && !is_waived && !seen.contains(&name) && !is_given(self) {
                seen.push(name.clone());
                let span = Some(self.def(literal).name_span);
                problems.push(Problem { wrong: Wrong::Missing(wanted), field: Some(name), span });
            }
        }
        for &key in keys {
            let name = self.key_name(key);
            let Presence::Field(field) = self.field(wanted, name) else { continue };
            if self.is_opaque(field.form) || spreads.iter().any(|&spread| self.field(spread, name) != Presence::Absent)
            {
                continue;
            }
            let found = match (facts[key].kind, facts[key].value) {
                (DefKind::Variable | DefKind::Alias, Some(value)) => self.problems(value, field.form, choice),
                _ => {
                    let given = self.form_of_defs(&[literal.sibling(key)], &self.unbound());
                    self.unfit(given, field.form).into_iter().collect()
                }
            };
            for problem in found {
                let span = problem.span.or(Some(facts[key].name_span));
                problems.push(Problem { field: problem.field.or(Some(name.into())), span, ..problem });
            }
        }
        problems
    }
}
