//! Finds the places where a rule says that strings, keywords or keys are names.

use naksh_model::bindings::{Among, Means, Naming, Owner};
use naksh_model::{Attribute, ContentKind, DefId, DefKind, Expr, ExprId, Flags, Name, Span, SymbolKey, Use};

use super::meanings::Holder;
use super::selection::given_value;
use super::subjects::Mode;
use super::{Bound, Form, Place, Spelling, Tie, known};
use crate::resolver::types::{DefRef, Type};
use crate::resolver::{Resolver, Verdict};

/// One place at which a rule holds.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub rule: &'static Naming,
    /// For the keys in it, which have no place of their own.
    pub place: Place,
    receiver: Option<Holder>,
    first: Option<ExprId>,
    /// The definition that it stands in, or marks.
    def: Option<DefId>,
    query: Option<Holder>,
}

impl<'w> Resolver<'w> {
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
            for &rule in rules {
                let mut receiver = None;
                if rule.methods.has_name(facts.names.name(mention.name)) {
                    let Some(holder) = self.queried(mention, head) else { continue };
                    receiver = holder;
                    queries.push((end, holder));
                } else if !self.is_call_of(rule, mention, head) {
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

    fn is_call_of(&mut self, rule: &Naming, mention: &Use, head: ExprId) -> bool {
        if !rule.calls.is_empty() && self.is_outside(self.home, head, &rule.calls) {
            return true;
        }
        let last = self.facts(self.home).names.text(mention.name);
        rule.written.iter().any(|written| naksh_model::last_name(written) == last && self.is_written(head, written))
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

    fn read_arguments(&mut self, site: Site, args: &[ExprId]) {
        let facts = self.facts(self.home);
        let rule = site.rule;
        let is_given = |keyword: &String| super::selection::argument(facts, args, keyword).is_some();
        if rule.after_object && args.first().is_some_and(|&first| facts.string(first).is_some())
            || rule.unless_given.as_ref().is_some_and(is_given)
        {
            return;
        }
        for (place, &arg) in args.iter().enumerate() {
            let is_read = match facts[arg] {
                Expr::Labelled { label, value, .. } if rule.at.has_name(facts.names.name(label)) => {
                    self.read_site(site, value);
                    continue;
                }
                Expr::Labelled { label, .. } => rule.keywords || rule.through.has_name(facts.names.name(label)),
                _ => rule.at.has("*") || rule.at.has(&place.to_string()),
            };
            if is_read {
                self.read_site(site, arg);
            }
        }
    }

    fn read_site(&mut self, site: Site, expr: ExprId) {
        let holders = self.holders(site);
        if !holders.is_empty() || !site.rule.only_known {
            self.read_names(site, &holders, expr, 0);
        }
    }

    /// Empty if one of them is not known.
    pub(super) fn holders(&mut self, site: Site) -> Vec<Holder> {
        let file = self.home;
        let facts = self.facts(file);
        let around =
            std::iter::successors(site.def, |&def| facts.scope_chain(facts[def].scope).find_map(|it| facts[it].owner));
        let classes: Vec<DefRef> =
            around.filter(|&id| facts[id].kind.has_members()).map(|id| DefRef { file, id }).collect();
        let mut holders = Vec::new();
        for owner in &site.rule.of {
            let holder = match owner {
                Owner::Receiver => site.receiver,
                Owner::Query => site.query,
                Owner::First => site.first.and_then(|first| self.holder_named_by(first)),
                Owner::Class => classes
                    .last()
                    .copied()
                    .filter(|_| site.rule.variable.is_some())
                    .or(classes.first().copied())
                    .map(Holder::Class),
                Owner::Model => classes.first().and_then(|&class| self.model_of(class)).map(Holder::Class),
                Owner::Related => self.relation_at(site).map(Holder::Class),
            };
            match holder {
                Some(holder) => holders.push(holder),
                None => return Vec::new(),
            }
        }
        holders
    }

    /// The class at the other end of the relation that is declared at `site`.
    fn relation_at(&mut self, site: Site) -> Option<DefRef> {
        let facts = self.facts(self.home);
        let is_here = |id: &DefId| facts[*id].symbol == Some(site.place.within);
        let id = site.def.filter(is_here).or_else(|| facts.def_ids().find(is_here))?;
        self.relation(DefRef { file: self.home, id })?.0
    }

    fn read_names(&mut self, site: Site, holders: &[Holder], expr: ExprId, depth: usize) {
        const MAX_DEPTH: usize = 24;
        let facts = self.facts(self.home);
        if depth > MAX_DEPTH || !self.spend() {
            return;
        }
        let parts = match (facts[expr], facts.content_of(expr).filter(|it| it.kind != ContentKind::Initial)) {
            (_, Some(content)) => {
                // A string that is joined of several is no name, but lists may be joined too.
                let parts = &facts[content.parts];
                let is_text = content.kind == ContentKind::Text && parts.len() > 1;
                parts.iter().copied().filter(|&part| !is_text || facts.string(part).is_none()).collect()
            }
            (Expr::Tuple(parts) | Expr::Union(parts) | Expr::Keyed { entries: parts, .. }, _) => facts[parts].to_vec(),
            (Expr::Literal { text: Some(text), .. }, _) => {
                if let Some(place) = self.place_of(expr).filter(|_| !site.rule.no_strings) {
                    self.read_text(site, holders, place, facts.names.text(text).trim_start_matches(':'));
                }
                return;
            }
            (Expr::Labelled { label, value, at }, _) => {
                let span = Span::new(at, at + facts.names.text(label).len() as u32);
                return self.read_key(site, holders, (facts.names.text(label), span, Form::Member), Some(value), depth);
            }
            (Expr::Def(id), _) => return self.read_literal(site, holders, id, depth),
            (Expr::Name { .. }, _) => match self.written_value(self.home, expr) {
                (file, value) if file == self.home && value != expr => vec![value],
                _ => return,
            },
            _ => return,
        };
        for part in parts {
            self.read_names(site, holders, part, depth + 1);
        }
    }

    /// An object, or a function that returns one.
    fn read_literal(&mut self, site: Site, holders: &[Holder], id: DefId, depth: usize) {
        let facts = self.facts(self.home);
        let Some(shape) = facts[id].shape.as_ref().filter(|_| site.rule.keys) else { return };
        if facts[id].kind == DefKind::Function && site.rule.of == [Owner::First] {
            return shape.results.iter().for_each(|&result| self.read_names(site, holders, result, depth + 1));
        }
        for key in facts.defs_in(shape.body).filter(|_| facts[id].kind == DefKind::Object) {
            let def = &facts[key];
            let Some(text) = def.name.map(|name| facts.names.text(name)) else { continue };
            let quote = (def.name_span.bytes().len().saturating_sub(text.len()) / 2) as u32;
            let span = Span::new(def.name_span.start + quote, def.name_span.end - quote);
            let form = if def.kind == DefKind::Alias { Form::Shorthand } else { Form::Member };
            let value = def.value.filter(|_| !def.kind.is_callable());
            self.read_key(site, holders, (text, span, form), value, depth);
        }
    }

    fn read_key(
        &mut self,
        site: Site,
        holders: &[Holder],
        key: (&str, Span, Form),
        value: Option<ExprId>,
        depth: usize,
    ) {
        let (text, span, form) = key;
        let rule = site.rule;
        let mut inner = None;
        if rule.through.has(text) {
            inner = Some(holders.to_vec());
        } else if rule.means == Means::Member && (rule.keys || depth == 0) && !rule.passes.has(text) {
            let place = self.place_at(span, site.place.within);
            let last = self.read_members(rule, holders, place, text, form);
            let relation = last.and_then(|last| self.relation(last));
            if rule.nests && (relation.is_some() || holders.is_empty()) {
                inner = Some(Vec::from_iter(relation.and_then(|(related, _)| related).map(Holder::Class)));
            }
        }
        if let Some((inner, value)) = inner.zip(value) {
            self.read_names(site, &inner, value, depth + 1);
        }
    }

    /// A key that no type claims may be handed on to a query.
    fn doubt_keys(&mut self, verdicts: &[Verdict]) {
        if !self.bound_rules(|bindings| &bindings.known).iter().any(|rule| rule.among == Among::Keys) {
            return;
        }
        let facts = self.facts(self.home);
        let is_claimed =
            |span: Span| facts.labels.iter().zip(verdicts).any(|(it, v)| it.span() == span && !v.targets.is_empty());
        for id in facts.def_ids() {
            let def = &facts[id];
            let is_key =
                |holder: DefId| facts[holder].kind == DefKind::Object && !facts[holder].flags.contains(Flags::PROPS);
            let Some(name) =
                def.name.filter(|_| facts.container(id).is_some_and(is_key) && !def.flags.contains(Flags::TYPED))
            else {
                continue;
            };
            let text = facts.names.text(name);
            let entry: Name = known::entry(self.dialect(self.home), Among::Keys, text);
            if def.name_span.bytes().len() == text.len()
                && !self.publishers(entry).is_empty()
                && !is_claimed(def.name_span)
            {
                let form = if def.kind == DefKind::Alias { Form::Shorthand } else { Form::Member };
                let place = self.place_at(def.name_span, self.symbol_of_scope(def.scope));
                self.add_bound(Bound::new(place, text, Tie::Undecided, form));
            }
        }
    }
}
