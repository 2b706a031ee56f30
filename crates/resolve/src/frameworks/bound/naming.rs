//! Finds the places where a rule says that strings, keywords or keys are names.

use naksh_model::bindings::Naming;
use naksh_model::{Attribute, ContentKind, DefId, DefKind, Expr, ExprId, SymbolKey, Use};

use super::meanings::Holder;
use super::selection::given_value;
use super::subjects::Mode;
use super::{Bound, Form, Place, Spelling, Tie};
use crate::resolver::types::{DefRef, Type};
use crate::resolver::{Resolver, Verdict};

/// One place at which a rule holds.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub rule: &'static Naming,
    /// For the keys in it, which have no place of their own.
    pub place: Place,
    pub receiver: Option<Holder>,
    pub first: Option<ExprId>,
    /// The definition that it stands in, or marks.
    pub def: Option<DefId>,
    pub query: Option<Holder>,
}

impl Resolver<'_> {
    pub(super) fn bind_names(&mut self, labels: &[Verdict]) {
        let rules = self.bound_rules(|bindings| &bindings.naming);
        self.bind_calls(&rules);
        let facts = self.facts(self.home);
        for rule in rules {
            for attribute in facts.attributes.iter().filter(|_| !rule.attribute.is_empty()) {
                self.bind_attribute(rule, attribute);
            }
            if let Some(selection) = &rule.variable {
                for id in facts.def_ids().filter(|&id| facts[id].symbol.is_some()) {
                    if let Some(value) = given_value(facts, id)
                        && self.selects(selection, DefRef { file: self.home, id })
                    {
                        let site = self.site_of_def(rule, id);
                        self.read_site(site, value);
                    }
                }
            }
            if let Some(selection) = &rule.member {
                self.bind_member_names(rule, selection);
            }
            if rule.pairs {
                self.bind_pairs(rule);
            }
        }
        self.doubt_keys(labels);
    }

    fn bind_calls(&mut self, rules: &[&'static Naming]) {
        let facts = self.facts(self.home);
        // The queries whose arguments are being read, each with its end.
        let mut queries: Vec<(u32, Option<Holder>)> = Vec::new();
        for mention in &facts.uses {
            let Expr::Call { args, end, .. } = facts[mention.expr] else { continue };
            let head = self.head_of(mention);
            while queries.pop_if(|(end, _)| *end <= mention.at).is_some() {}
            let query = queries.last().and_then(|(_, holder)| *holder);
            let last_names = self.last_names(self.home, head);
            for &rule in rules {
                let mut receiver = None;
                if rule.methods.has_name(facts.names.name(mention.name)) {
                    let Some(holder) = self.queried(mention, head) else { continue };
                    receiver = holder;
                    queries.push((end, holder));
                } else if !self.is_call_of(rule, mention, head, &last_names) {
                    continue;
                }
                let def = facts.scope_chain(self.scope_of(head)).find_map(|scope| facts[scope].owner);
                let first = facts[args].first().copied();
                self.read_arguments(
                    Site { rule, place: Place::of(mention), receiver, first, def, query },
                    &facts[args],
                );
            }
        }
    }

    /// `None` if the call is no query. Else its model, if that is known.
    fn queried(&mut self, mention: &Use, head: ExprId) -> Option<Option<Holder>> {
        let facts = self.facts(self.home);
        let subject = match facts[head] {
            Expr::Member { object, .. } => {
                let Some(subject) = self.subject(self.home, object) else {
                    let value = self.value(self.home, object);
                    let is_plain = matches!(self.types[value], Type::Module(_))
                        || matches!(self.types[value], Type::Instance { def, .. } if self.world.is_prelude(def.file));
                    return (!is_plain).then_some(None);
                };
                self.bind_client(object, subject.class);
                subject
            }
            Expr::Name { scope, .. } if self.dialect(self.home).implicit_this => {
                let this = self.this(self.home, scope);
                self.subject_of_type(this)?
            }
            _ => return None,
        };
        if self.model_rule(subject.class).is_some() {
            return Some(Some(Holder::Class(subject.class)));
        }
        // A class of the workspace may have the method from a library, as a manager does.
        let is_inherited = subject.mode == Mode::One && self.own_defs(self.home, self.head_of(mention)).is_empty();
        is_inherited.then_some(None)
    }

    /// The `order` of `client.order.findMany()` is a use of the model.
    fn bind_client(&mut self, object: ExprId, class: DefRef) {
        let facts = self.facts(self.home);
        let Expr::Member { name, .. } = facts[object] else { return };
        let text = facts.names.text(name);
        if self.subject_of_client(self.home, object, text).is_some()
            && let Some((place, target)) = self.place_of(object).zip(self.symbol(class))
        {
            self.add_bound(Bound {
                spelling: Spelling::Apart,
                ..Bound::new(place, text, Tie::Sure(target), Form::Other)
            });
        }
    }

    fn is_call_of(&mut self, rule: &Naming, mention: &Use, head: ExprId, last_names: &[naksh_model::Name]) -> bool {
        if last_names.iter().any(|&last| rule.calls.may_end_in(last)) && self.is_outside(self.home, head, &rule.calls) {
            return true;
        }
        let last = self.facts(self.home).names.text(mention.name);
        rule.written.iter().any(|written| written.ends_with(last) && self.is_written(head, written))
    }

    /// Whether `expr` is this dotted name, and starts at a parameter or at something that the workspace lacks.
    pub(super) fn is_written(&mut self, expr: ExprId, written: &str) -> bool {
        let facts = self.facts(self.home);
        match (facts[expr], written.rsplit_once('.')) {
            (Expr::Member { object, name, .. }, Some((outer, last))) => {
                facts.names.text(name) == last && self.is_written(object, outer)
            }
            (Expr::Name { name, .. }, None) if facts.names.text(name) == written => {
                self.own_defs(self.home, expr).iter().all(|&def| self.def(def).kind == DefKind::Parameter)
            }
            _ => false,
        }
    }

    /// The scope in which a chain of members and calls starts.
    pub(super) fn scope_of(&self, mut expr: ExprId) -> naksh_model::ScopeId {
        let facts = self.facts(self.home);
        loop {
            match facts[expr] {
                Expr::Name { scope, .. } | Expr::This(scope) | Expr::Super(scope) => return scope,
                Expr::Member { object: inner, .. } | Expr::Call { callee: inner, .. } => expr = inner,
                _ => return naksh_model::ScopeId::FILE,
            }
        }
    }

    pub(super) fn site_of_def(&mut self, rule: &'static Naming, id: DefId) -> Site {
        let def = &self.facts(self.home)[id];
        let place = self.place_at(def.name_span, def.symbol.unwrap_or(SymbolKey::FILE));
        Site { rule, place, receiver: None, first: None, def: Some(id), query: None }
    }

    fn bind_attribute(&mut self, rule: &'static Naming, attribute: &Attribute) {
        if self.is_outside_attribute(self.home, attribute, &rule.attribute) {
            let args = &self.facts(self.home)[attribute.args];
            let site = Site { first: args.first().copied(), ..self.site_of_def(rule, attribute.def) };
            self.read_arguments(site, args);
        }
    }

    /// As in `[$this, "compare"]`.
    fn bind_pairs(&mut self, rule: &'static Naming) {
        let facts = self.facts(self.home);
        for content in facts.contents.iter().filter(|content| content.kind == ContentKind::Items) {
            let [first, second] = facts[content.parts] else { continue };
            let Some((text, place)) = facts.string(second).zip(self.place_of(second)) else { continue };
            let member =
                self.subject(self.home, first).and_then(|subject| self.nearest_own_member(subject.class, text));
            if member.is_some_and(|member| self.def(member).kind == DefKind::Function) {
                self.read_site(
                    Site { rule, place, receiver: None, first: Some(first), def: None, query: None },
                    second,
                );
            }
        }
    }
}
