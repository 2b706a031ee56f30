//! Classes whose methods each have a template: by returning its name, or by having it as their own.

use naksh_model::template::{Claim, Conditioned, Finding, property_of, separated};
use naksh_model::{
    DefId, DefKind, Expr, ExprId, LinkKind, Name, NameId, Rendering, Span, ViewController, ViewHandlers, last_name,
};

use super::{Finder, arguments, text_of, variable, written};

impl Finder<'_> {
    pub(super) fn find_handlers(&mut self) {
        for (place, rule) in self.rules.handlers.iter().enumerate() {
            for class in self.classes() {
                let facts = self.facts();
                let mut names = facts.attributes_of(class).iter().map(|it| last_name(facts.names.text(it.name)));
                if !names.any(|name| rule.attributes.may_end_in(Name::of(name))) {
                    continue;
                }
                let methods = self.members(class, DefKind::Function);
                let shared: Vec<_> = methods.iter().filter_map(|&method| self.shared_variable(rule, method)).collect();
                for method in methods {
                    for (name, span) in self.views_named_by(rule, method) {
                        // A method may return other text, and a plain word may be such.
                        let claim = if name.contains('/') { Claim::Required } else { Claim::Implied };
                        let mut rendering = Rendering::new(self.path_of(&name), span, claim);
                        rendering.condition = self.condition(place, Conditioned::Handlers(class));
                        rendering.is_open = true;
                        rendering.values.clone_from(&shared);
                        self.add_variables(&mut rendering, rule, method);
                        self.add(rendering);
                    }
                }
            }
        }
    }

    /// The calls in a definition, each with its name.
    fn calls_in(&self, def: DefId) -> Vec<(&str, ExprId)> {
        let (facts, span) = (self.facts(), self.span_of(def));
        let calls = facts.uses.iter().filter(|mention| mention.kind == LinkKind::Call && span.contains(mention.at));
        calls.map(|call| (facts.names.text(call.name), call.expr)).collect()
    }

    fn views_named_by(&self, rule: &ViewHandlers, method: DefId) -> Vec<(String, Span)> {
        let facts = self.facts();
        let mut names = facts[method].shape.as_ref().map(|shape| shape.results.clone()).unwrap_or_default();
        for (_, call) in self.calls_in(method).into_iter().filter(|(name, _)| rule.holders.iter().any(|it| it == name))
        {
            names.extend(arguments(facts, call).first());
        }
        let arms = |&name: &ExprId| if let Expr::Union(arms) = facts[name] { facts[arms].to_vec() } else { vec![name] };
        let named = names.iter().flat_map(arms).filter_map(|name| self.name_in(name, self.span_of(method)));
        let mut named: Vec<_> = named.filter(|(name, _)| !name.contains([':', ' '])).collect();
        named.dedup();
        named
    }

    /// The name that the attribute of `def` gives its variable, or else that of the type `ty`.
    fn variable_name(&mut self, rule: &ViewHandlers, def: Option<DefId>, ty: Option<ExprId>) -> Option<NameId> {
        let facts = self.facts();
        let mut attributes = def.into_iter().flat_map(|def| facts.attributes_of(def));
        let attribute = attributes.find(|it| last_name(facts.names.text(it.name)) == rule.variable_attribute);
        let given = attribute.and_then(|attribute| facts[attribute.args].first()).map(|&arg| match facts[arg] {
            Expr::Labelled { value, .. } => value,
            _ => arg,
        });
        let name = match given {
            Some(given) => text_of(facts, written(facts, given))?.to_owned(),
            None => property_of(&format!("get{}", facts.final_name(ty?)?))?,
        };
        Some(self.draft.intern(&name))
    }

    fn declared_type(&self, variable: DefId) -> Option<ExprId> {
        if let Expr::Instance(ty) = self.facts()[self.facts()[variable].value?] { Some(ty) } else { None }
    }

    /// What a method gives every template of its class.
    fn shared_variable(&mut self, rule: &ViewHandlers, method: DefId) -> Option<(NameId, ExprId)> {
        let facts = self.facts();
        facts
            .attributes_of(method)
            .iter()
            .find(|it| last_name(facts.names.text(it.name)) == rule.variable_attribute)?;
        let ty = facts[method].value?;
        Some((self.variable_name(rule, Some(method), Some(ty))?, self.draft.facts.push_expr(Expr::Instance(ty))))
    }

    fn add_variables(&mut self, rendering: &mut Rendering, rule: &ViewHandlers, method: DefId) {
        for parameter in self.facts()[method].params().to_vec() {
            let name = self.variable_name(rule, Some(parameter), self.declared_type(parameter));
            rendering.values.extend(name.zip(self.facts()[parameter].value));
        }
        let adders = self.calls_in(method).into_iter().filter(|(name, _)| rule.adders.iter().any(|it| it == name));
        for call in adders.map(|(_, call)| call).collect::<Vec<_>>() {
            let facts = self.facts();
            let (name, value) = match *arguments(facts, call) {
                [key, value] => {
                    let key = text_of(facts, written(facts, key)).map(str::to_owned);
                    (key.map(|key| self.draft.intern(&key)), value)
                }
                [value] => {
                    let ty = variable(facts, value).and_then(|variable| self.declared_type(variable));
                    (self.variable_name(rule, None, ty), value)
                }
                _ => continue,
            };
            rendering.values.extend(name.map(|name| (name, value)));
        }
    }

    pub(super) fn find_controllers(&mut self) {
        for rule in &self.rules.controllers {
            for class in self.classes() {
                let Some(folder) = self.folder_of(rule, class) else { continue };
                if rule.is_subject {
                    let rendering = Rendering::new(self.draft.intern(&folder), Span::default(), Claim::Implied);
                    let subject = Some(self.instance_of(class));
                    self.add(Rendering { finding: Finding::Folder, subject, ..rendering });
                }
                for method in self.members(class, DefKind::Function) {
                    let path = self.path_of(&format!("{folder}/{}", self.spelling(method)));
                    self.add(Rendering::new(path, self.draft.sites[method.0 as usize].name, Claim::Implied));
                }
            }
        }
    }

    fn folder_of(&self, rule: &ViewController, class: DefId) -> Option<String> {
        let whole = self.spelling(class);
        let name = whole.strip_suffix(&rule.ending).filter(|name| !name.is_empty())?;
        let name = if rule.keeps_ending { whole } else { name };
        if !rule.is_snake_case {
            return Some(name.to_owned());
        }
        let modules = std::iter::successors(self.facts().container(class), |&inner| self.facts().container(inner));
        let outer = modules.map(|module| separated(self.spelling(module), '_'));
        Some(outer.fold(separated(name, '_'), |inner, outer| format!("{outer}/{inner}")))
    }

    /// The folder of the controller in which `span` stands.
    pub(super) fn folder_around(&self, span: Span) -> Option<String> {
        let class = self.classes().into_iter().rfind(|&class| self.span_of(class).contains(span.start))?;
        self.rules.controllers.iter().find_map(|rule| self.folder_of(rule, class))
    }
}
