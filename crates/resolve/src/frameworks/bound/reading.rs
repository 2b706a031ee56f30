//! Reads the names at a place: in its strings, lists, keywords and keys.

use naksh_model::bindings::{Among, Means, Owner};
use naksh_model::{ContentKind, DefId, DefKind, Expr, ExprId, Flags, Name, Span};

use super::meanings::Holder;
use super::naming::Site;
use super::{Bound, Form, Tie, known};
use crate::resolver::types::DefRef;
use crate::resolver::{Resolver, Verdict};

impl Resolver<'_> {
    pub(super) fn read_arguments(&mut self, site: Site, args: &[ExprId]) {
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

    pub(super) fn read_site(&mut self, site: Site, expr: ExprId) {
        let holders = self.holders(site);
        if !holders.is_empty() || !site.rule.only_known {
            self.read_names(site, &holders, expr, 0);
        }
    }

    /// Empty if one of them is not known.
    fn holders(&mut self, site: Site) -> Vec<Holder> {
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
    pub(super) fn doubt_keys(&mut self, verdicts: &[Verdict]) {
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
