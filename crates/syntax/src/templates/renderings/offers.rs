//! The helpers, filters and tags that every template can name.

use naksh_model::template::Claim;
use naksh_model::{DefId, DefKind, Expr, LinkKind, Rendering, ViewOffer, last_name};

use super::{Finder, argument, arguments, text_of};
use crate::templates::templating;

impl Finder<'_> {
    pub(super) fn find_offers(&mut self) {
        for rule in &self.rules.offers {
            self.add_inclusions(rule);
            let mut offered = self.decorated(rule);
            let facts = self.facts();
            let has_ending = |id: DefId| rule.module_ending.as_ref().is_some_and(|it| self.spelling(id).ends_with(it));
            for module in facts.def_ids().filter(|&id| facts[id].kind == DefKind::Mixin && has_ending(id)) {
                let functions = self.members(module, DefKind::Function).into_iter();
                offered.extend(functions.map(|function| (self.spelling(function).to_owned(), function)));
            }
            offered.extend(self.listed(rule));
            for (name, function) in offered {
                let name = self.draft.intern(&format!("{}{name}", rule.sigil));
                let function = self.draft.facts.push_expr(Expr::Def(function));
                templating(self.draft).offers.push((name, function));
            }
        }
    }

    /// The templates that tags render with what their functions return.
    fn add_inclusions(&mut self, rule: &ViewOffer) {
        for attribute in
            self.facts().attributes.iter().filter(|_| !rule.template.is_empty()).cloned().collect::<Vec<_>>()
        {
            let facts = self.facts();
            let is_it = rule.decorators.iter().any(|it| it == last_name(facts.names.text(attribute.name)));
            let name = argument(facts, &facts[attribute.args], &rule.template).filter(|_| is_it);
            let Some((name, span)) = name.and_then(|name| self.name_in(name, self.span_of(attribute.def))) else {
                continue;
            };
            let results = facts[attribute.def].shape.as_ref().map(|shape| shape.results.clone()).unwrap_or_default();
            let mut rendering = Rendering::new(self.path_of(&name), span, Claim::Required);
            for context in results {
                self.add_context(&mut rendering, context, None);
            }
            self.add(rendering);
        }
    }

    fn decorated(&self, rule: &ViewOffer) -> Vec<(String, DefId)> {
        let facts = self.facts();
        let mut offered = Vec::new();
        for attribute in &facts.attributes {
            let written = facts.names.text(attribute.name);
            if !rule.decorators.iter().any(|it| it == last_name(written)) || !written.contains('.') {
                continue;
            }
            let given = argument(facts, &facts[attribute.args], &rule.name).and_then(|name| text_of(facts, name));
            offered.push((given.unwrap_or(self.spelling(attribute.def)).to_owned(), attribute.def));
        }
        offered
    }

    fn listed(&self, rule: &ViewOffer) -> Vec<(String, DefId)> {
        let facts = self.facts();
        let mut offered = Vec::new();
        let Some(lister) = &rule.lister else { return offered };
        for call in facts.uses.iter().filter(|it| it.kind == LinkKind::Call && facts.names.text(it.name) == lister) {
            let Some(class) = self.classes().into_iter().rfind(|&id| self.span_of(id).contains(call.at)) else {
                continue;
            };
            for name in arguments(facts, call.expr).iter().filter_map(|&name| text_of(facts, name)) {
                offered.extend(self.member(class, name).map(|method| (name.to_owned(), method)));
            }
        }
        offered
    }
}
