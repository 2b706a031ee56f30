//! Classes that name their template in a field or in a decorator.

use naksh_model::template::{Claim, Conditioned, Finding};
use naksh_model::{DefId, Expr, ExprId, Name, Rendering, ViewClass, ViewComponent, last_name};

use super::{Finder, text_of};
use crate::templates::scan::{string_length, unquoted};
use crate::templates::{Own, templating};

impl Finder<'_> {
    pub(super) fn find_views(&mut self) {
        for (place, rule) in self.rules.views.iter().enumerate() {
            for class in self.classes() {
                let Some(mut rendering) = self.template_of_view(rule, class) else { continue };
                rendering.condition = self.condition(place, Conditioned::Bases(class));
                // Its bases add variables of their own.
                rendering.is_open = true;
                self.add_models(&mut rendering, rule, class);
                if let Some(name) = &rule.own_variable {
                    rendering.values.push((self.draft.intern(name), self.instance_of(class)));
                }
                let results = self.member(class, &rule.context_method).and_then(|id| self.facts()[id].shape.as_ref());
                for context in results.map(|shape| shape.results.clone()).unwrap_or_default() {
                    self.add_context(&mut rendering, context, None);
                }
                self.add(rendering);
            }
        }
    }

    fn value_of_field(&self, class: DefId, name: &str) -> Option<ExprId> {
        let value = self.facts()[self.member(class, name)?].value?;
        Some(self.facts().initial(value).unwrap_or(value))
    }

    fn template_of_view(&mut self, rule: &ViewClass, class: DefId) -> Option<Rendering> {
        if let Some(field) = self.member(class, &rule.template_field) {
            let (name, span) = self.name_in(self.value_of_field(class, &rule.template_field)?, self.span_of(field))?;
            return Some(Rendering::new(self.path_of(&name), span, Claim::Required));
        }
        let model = self.facts().final_name(self.value_of_field(class, &rule.model_field)?)?;
        let name = format!("{}{}", model.to_lowercase(), rule.template_ending);
        let span = self.draft.sites[self.member(class, &rule.model_field)?.0 as usize].name;
        let rendering = Rendering::new(self.path_of(&name), span, Claim::Implied);
        (!rule.template_ending.is_empty()).then_some(Rendering { finding: Finding::Anywhere, ..rendering })
    }

    fn add_models(&mut self, rendering: &mut Rendering, rule: &ViewClass, class: DefId) {
        let Some(model) = self.value_of_field(class, &rule.model_field) else { return };
        let facts = self.facts();
        let own_name = self.value_of_field(class, &rule.name_field).map(|name| text_of(facts, name).map(str::to_owned));
        let default = || facts.final_name(model).map(|name| name.to_lowercase() + &rule.name_ending);
        let names: Vec<String> = rule.variables.iter().cloned().chain(own_name.unwrap_or_else(default)).collect();
        let mut ty = model;
        if let Some(list) = &rule.list {
            let list = self.draft.intern(list);
            let base = self.draft.facts.push_expr(Expr::Builtin(list));
            let args = self.draft.facts.push_list(&[model]);
            ty = self.draft.facts.push_expr(Expr::Apply { base, args });
        }
        let value = self.draft.facts.push_expr(Expr::Instance(ty));
        rendering.values.extend(names.iter().map(|name| (self.draft.intern(name), value)));
    }

    pub(super) fn find_components(&mut self) {
        for rule in &self.rules.components {
            for attribute in self.facts().attributes.clone() {
                let facts = self.facts();
                let is_it = rule.attributes.may_end_in(Name::of(last_name(facts.names.text(attribute.name))));
                if let Some(&options) = facts[attribute.args].first().filter(|_| is_it)
                    && let Expr::Def(options) = facts[options]
                {
                    self.add_component(rule, attribute.def, options);
                }
            }
        }
    }

    fn add_component(&mut self, rule: &ViewComponent, class: DefId, options: DefId) {
        let instance = self.instance_of(class);
        let string_at = |this: &Self, key| this.name_in(this.value_of_field(options, key)?, this.span_of(options));
        if let Some((path, span)) = string_at(self, &rule.path_key) {
            let rendering = Rendering::new(self.draft.intern(&path), span, Claim::Required);
            self.add(Rendering { finding: Finding::Beside, subject: Some(instance), ..rendering });
        }
        if let Some((selector, _)) = string_at(self, &rule.element_key) {
            for element in selector.split(',') {
                let name = self.draft.intern(&format!("<{}", element.trim()));
                templating(self.draft).offers.push((name, instance));
            }
        }
        let Some(key) = self.member(options, &rule.text_key) else { return };
        let text = self.text;
        let value = text[self.draft.sites[key.0 as usize].name.end as usize..]
            .trim_start()
            .trim_start_matches(':')
            .trim_start();
        if let Some(template) = string_length(value).and_then(|length| unquoted(&value[..length])) {
            Own::Angular.read_into(self.draft, text, template, Some(instance));
        }
    }
}
