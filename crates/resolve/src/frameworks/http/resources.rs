//! The calls that declare all the routes of a resource at once.

use naksh_model::{DeclaredRoute, Does, Expr, MountKind, Name, Resource, ResourcePart, RouterId, Use};

use super::arguments::Arguments;
use super::handlers::{Controller, Handler};
use super::wording::{hole, join};
use super::{Group, Match, Reader};
use crate::frameworks::plurals::{plural, singular};
use crate::resolver::types::DefRef;

/// The resource in whose block routes are written.
#[derive(Clone)]
pub(super) struct Around {
    collection: (RouterId, String),
    member: (RouterId, String),
    /// What ends the names of routes, in the part that has been entered.
    pub name_of_part: Option<String>,
}

impl Group {
    pub(super) fn enter(&mut self, part: ResourcePart) {
        let Some(around) = &mut self.resource else { return };
        let (router, name) = if part == ResourcePart::Member { &around.member } else { &around.collection };
        self.router = *router;
        around.name_of_part = Some(name.clone());
    }
}

/// What fills the texts of a [`Resource`].
struct Words {
    prefix: String,
    plural: String,
    singular: String,
    id: String,
}

impl Words {
    fn fill(&self, form: &str) -> String {
        let form = form.replace("{id}", &self.id).replace("{prefix}", &self.prefix);
        form.replace("{plural}", &self.plural).replace("{singular}", &self.singular)
    }
}

/// One resource that a call declares.
struct Declared {
    path: String,
    member: String,
    words: Words,
    controller: Option<Controller>,
    class: Option<DefRef>,
    group: Group,
}

impl<'w> Reader<'_, 'w> {
    pub(super) fn read_resource(&mut self, mention: &Use, matched: Match) {
        let arguments = self.arguments((self.home, mention.expr));
        let plain = self.positional(arguments);
        // Several may be named at once, where the name says which class serves each.
        let count = if matched.framework.routes.controllers.suffix.is_some() { plain.len() } else { 1 };
        let mut names: Vec<String> = plain.iter().take(count).map(|&it| self.path_text((self.home, it))).collect();
        if names.is_empty() {
            names.extend(self.word(arguments, &matched.rule.path));
        }
        for name in names {
            let declared = self.declared_resource(mention, matched, &name);
            let first = self.http.routes.len();
            self.add_actions(mention, matched, &declared);
            self.add_marked_actions(mention, matched, &declared);
            if self.has_no_slashes(arguments, &matched.rule.resource) {
                self.http.routes[first..].iter_mut().for_each(|route| route.keeps_slash = false);
            }
            if !matched.rule.resource.nested.is_empty() {
                self.open_block(mention, &matched.rule.resource, declared);
            }
        }
    }

    fn declared_resource(&mut self, mention: &Use, matched: Match, name: &str) -> Declared {
        let Match { framework, rule } = matched;
        let resource = &rule.resource;
        let arguments = self.arguments((self.home, mention.expr));
        let mut group = self.group_of(mention, matched);
        if let Some(module) = self.word(arguments, &rule.module) {
            group.module = join(&group.module, &module);
        }
        let controller = match self.among(arguments, &rule.controller) {
            Some(given) => self.controller_of(given),
            None => Some(Controller::Named(plural(name))),
        };
        let class = controller.as_ref().and_then(|controller| self.class_of(framework, controller, Some(&group)));
        let parameter =
            |word: &str| resource.default_parameter.replace("{singular}", &singular(word).replace('-', "_"));
        let mut path = self.paths(arguments, rule).map_or(name.to_owned(), |mut paths| paths.swap_remove(0));
        // `a.b` is `b` inside one `a`.
        if let Some((outer, last)) = path.rsplit_once('.').filter(|_| resource.default_parameter.contains('{')) {
            let nest = |word: &str| format!("{word}{}/", resource.member.replace("{id}", &parameter(word)));
            path = format!("{}{last}", outer.split('.').map(nest).collect::<String>());
        }
        let field = resource.parameter_fields.iter().find_map(|field| self.text_of_field(class?, field));
        let last = name.rsplit(['.', '/']).next().unwrap_or(name);
        let id = self.word(arguments, &rule.parameter).or(field).unwrap_or_else(|| parameter(last));
        let given_name = self.word(arguments, &rule.name);
        let plural =
            given_name.unwrap_or_else(|| if resource.needs_methods { singular(last) } else { name.to_owned() });
        let words = Words { prefix: group.name_prefix.clone(), singular: singular(&plural), plural, id };
        Declared { member: format!("{path}{}", words.fill(&resource.member)), path, words, controller, class, group }
    }

    fn text_of_field(&mut self, class: DefRef, name: &str) -> Option<String> {
        let field = self.member_of(class, name)?;
        self.resolver.constant_text(field.file, self.resolver.def(field).value?)
    }

    fn add_actions(&mut self, mention: &Use, matched: Match, declared: &Declared) {
        let Match { framework, rule } = matched;
        let arguments = self.arguments((self.home, mention.expr));
        let only = self.among(arguments, &rule.only).map(|only| self.words(only));
        let except = self.among(arguments, &rule.except).map(|except| self.words(except)).unwrap_or_default();
        if rule.resource.needs_methods && declared.class.is_none() {
            let route = self.route_at(mention, matched, declared.group.router, Handler::default());
            let path = join(&declared.path, &hole("routes"));
            return self.add_routes(&route, &[naksh_model::ANY_METHOD.to_owned()], &[path]);
        }
        for action in &rule.resource.actions {
            if except.contains(&action.action) || only.as_ref().is_some_and(|only| !only.contains(&action.action)) {
                continue;
            }
            let group = Some(&declared.group);
            let handler = self.action_of(framework, declared.controller.as_ref(), &action.action, group);
            let is_inherited = handler.class.is_some_and(|it| self.resolver.derives_from_outside(it, &action.given_by));
            if rule.resource.needs_methods && handler.function.is_none() && !is_inherited {
                continue;
            }
            let mut route = self.route(framework, declared.group.router, handler, mention.line);
            route.within = mention.within;
            route.name = action.name.as_ref().map(|name| declared.words.fill(name));
            let start = if action.is_member { &declared.member } else { &declared.path };
            self.add_routes(&route, &action.methods, &[format!("{start}{}", action.path)]);
        }
    }

    /// The routes that attributes in its class add.
    fn add_marked_actions(&mut self, mention: &Use, matched: Match, declared: &Declared) {
        let mut seen: Vec<Option<Name>> = Vec::new();
        for class in declared.class.map(|class| self.resolver.with_own_bases(class)).unwrap_or_default() {
            let facts = self.resolver.facts(class.file);
            let mut methods = Vec::from_iter(facts[class.id].body().into_iter().flat_map(|body| facts.defs_in(body)));
            methods.sort_unstable();
            methods.retain(|&id| !seen.contains(&facts.name_of(id)));
            seen.extend(methods.iter().map(|&id| facts.name_of(id)));
            for attribute in methods.into_iter().flat_map(|id| facts.attributes_of(id)) {
                let found = attribute.callee.and_then(|callee| self.match_attribute((class.file, callee)));
                let Some(Match { rule, .. }) = found.filter(|it| it.rule.does == Does::Action) else { continue };
                let arguments = Arguments { file: class.file, list: &facts[attribute.args], call: None };
                let function = facts[attribute.def].name.map_or("", |name| facts.names.text(name));
                let handler =
                    Handler { function: Some(class.sibling(attribute.def)), class: declared.class, is_inline: false };
                let name = self.word(arguments, &rule.name).unwrap_or_else(|| function.replace('_', "-"));
                let route = DeclaredRoute {
                    within: mention.within,
                    name: Some(declared.words.fill(&format!("{{prefix}}{{plural}}-{name}"))),
                    ..self.route(matched.framework, declared.group.router, handler, mention.line)
                };
                let is_member = self.among(arguments, &rule.on).is_some_and(|on| self.is_true(on) == Some(true));
                let start = if is_member { &declared.member } else { &declared.path };
                let path = self.paths(arguments, rule).map_or(function.to_owned(), |mut paths| paths.swap_remove(0));
                let methods = self.methods(arguments, rule, "");
                self.add_routes(&route, &methods, &[format!("{start}/{path}/")]);
            }
        }
    }

    fn is_true(&mut self, (file, expr): super::Value) -> Option<bool> {
        let (file, expr) = self.resolver.written_value(file, expr);
        let facts = self.resolver.facts(file);
        let Expr::Literal { text, .. } = facts[expr] else { return None };
        Some(facts.names.text(text?).eq_ignore_ascii_case("true"))
    }

    fn has_no_slashes(&mut self, arguments: Arguments<'w>, resource: &Resource) -> bool {
        let Some((file, router)) = arguments.call.and_then(|call| self.receiver_of((self.home, call))) else {
            return false;
        };
        let maker = self.resolver.written_value(file, router);
        self.argument(maker, &resource.slash).is_some_and(|slash| self.is_true(slash) == Some(false))
    }

    fn open_block(&mut self, mention: &Use, resource: &Resource, declared: Declared) {
        let Declared { path, member, words, controller, mut group, .. } = declared;
        let own = self.call_router(mention.expr);
        let nested = format!("{path}{}", words.fill(&resource.nested));
        let [collection, member, nested] = [path, member, nested].map(|prefix| {
            let router = RouterId(own.0.join(Name::of(&prefix)));
            if self.joined.insert(router) {
                self.mount(router, group.router, &prefix, MountKind::Plain);
            }
            router
        });
        group.resource = Some(Around {
            collection: (collection, words.fill("{prefix}{plural}")),
            member: (member, words.fill("{prefix}{singular}")),
            name_of_part: None,
        });
        group.router = nested;
        group.controller = controller;
        group.name_prefix = words.fill("{prefix}{singular}_");
        self.groups.push((self.span_of(mention), group));
    }
}
