//! The routes that attributes, decorators and annotations declare.

use naksh_model::{ANY_METHOD, Attribute, DefId, Does, Flags, MountKind, RouterId, SymbolKey, last_name};

use super::arguments::Arguments;
use super::handlers::Handler;
use super::wording::{hole, join};
use super::{Match, Reader};
use crate::resolver::types::DefRef;

/// What one attribute of a function says.
struct Marked<'w> {
    attribute: &'w Attribute,
    matched: Match,
    methods: Vec<String>,
    paths: Option<Vec<String>>,
}

impl<'w> Reader<'_, 'w> {
    pub(super) fn read_attributes(&mut self) {
        let facts = self.facts;
        for attributes in facts.attributes.chunk_by(|one, other| one.def == other.def) {
            let function = attributes[0].def;
            let mut marks = Vec::new();
            for attribute in attributes {
                let Some(callee) = attribute.callee else { continue };
                let Some(matched) = self.match_attribute((self.home, callee)) else { continue };
                self.decorators.insert(callee);
                if matched.rule.does == Does::Route && facts[function].kind.is_callable() {
                    let arguments = Arguments { file: self.home, list: &facts[attribute.args], call: None };
                    let names = self.resolver.outside_names(self.home, callee);
                    let name = names.iter().find(|name| matched.rule.names.has(name));
                    let called = last_name(name.map_or(facts.names.text(attribute.name), |name| name));
                    let methods = self.methods(arguments, matched.rule, called);
                    marks.push(Marked { attribute, matched, methods, paths: self.paths(arguments, matched.rule) });
                }
            }
            for mark in combined(marks) {
                self.add_marked(function, mark);
            }
        }
    }

    fn add_marked(&mut self, id: DefId, Marked { attribute, matched, methods, paths }: Marked<'w>) {
        let Match { framework, rule } = matched;
        let facts = self.facts;
        let function = DefRef { file: self.home, id };
        let class = self.resolver.container(function).filter(|&class| self.resolver.def(class).kind.has_members());
        let of_class = class.map_or(&[][..], |class| facts.attributes_of(class.id));
        if of_class.iter().any(|it| self.resolver.is_outside_attribute(self.home, it, &rule.unless)) {
            return;
        }
        let receiver = attribute.callee.and_then(|callee| self.receiver_in((self.home, callee)));
        let (router, paths) = match receiver.filter(|_| !rule.receivers.is_empty()) {
            Some((_, receiver)) => {
                let Some(paths) = paths.filter(|paths| paths[0].is_empty() || paths[0].starts_with(['/', '$'])) else {
                    return;
                };
                (self.router_of(receiver).unwrap_or(self.file_router(self.home)), paths)
            }
            None => {
                let router = Self::framework_router(framework);
                if self.joined.insert(router) {
                    self.mount(router, RouterId::ROOT, "", MountKind::Fallback);
                }
                (router, self.paths_in_class(function, class, matched, paths))
            }
        };
        let handler = Handler { function: Some(function), ..Handler::default() };
        let mut route = self.route(framework, router, handler, attribute.line);
        route.within = facts[id].symbol.unwrap_or(SymbolKey::FILE);
        if route.handler.is_none() {
            let first = facts.uses.iter().find(|mention| facts[id].span.contains(mention.at));
            route.within = first.map_or(SymbolKey::FILE, |mention| mention.within);
            route.end_line = self.last_line_in(facts[id].span).max(route.line);
        }
        if !rule.name.0.is_empty() {
            let arguments = Arguments { file: self.home, list: &facts[attribute.args], call: None };
            let own = facts[id].name.map(|name| facts.names.text(name).to_owned());
            route.name = self.word(arguments, &rule.name).or(own);
        }
        self.add_routes(&route, &methods, &paths);
    }

    fn paths_in_class(
        &mut self,
        function: DefRef,
        class: Option<DefRef>,
        it: Match,
        own: Option<Vec<String>>,
    ) -> Vec<String> {
        let prefixes = class.and_then(|class| self.prefixes_of_class(class));
        // Where a path may stand alone, a function with none has the one that a convention gives it.
        if it.rule.replaces && prefixes.is_none() && own.is_none() {
            return vec![hole("convention")];
        }
        let prefixes = prefixes.unwrap_or_else(|| vec![String::new()]);
        let mut paths = Vec::new();
        for path in own.unwrap_or_else(|| vec![String::new()]) {
            if it.rule.replaces && path.starts_with(['/', '~']) {
                paths.push(path.trim_start_matches('~').to_owned());
            } else {
                paths.extend(prefixes.iter().map(|prefix| join(prefix, &path)));
            }
        }
        let name =
            |def: Option<DefRef>| def.and_then(|def| self.facts[def.id].name).map(|it| self.facts.names.text(it));
        let suffix = it.framework.routes.controllers.suffix.as_deref().unwrap_or_default();
        let controller = name(class).unwrap_or_default().trim_end_matches(suffix);
        let mut action = name(Some(function)).unwrap_or_default();
        if self.facts[function.id].flags.contains(Flags::ASYNC) {
            action = action.trim_end_matches("Async");
        }
        paths.iter().map(|path| path.replace("[controller]", controller).replace("[action]", action)).collect()
    }

    /// Those of the nearest of the class and its bases that has any.
    fn prefixes_of_class(&mut self, class: DefRef) -> Option<Vec<String>> {
        for class in self.resolver.with_own_bases(class) {
            let facts = self.resolver.facts(class.file);
            let mut prefixes = Vec::new();
            for attribute in facts.attributes_of(class.id) {
                let matched = attribute.callee.and_then(|callee| self.match_attribute((class.file, callee)));
                if let Some(matched) = matched.filter(|it| matches!(it.rule.does, Does::Route | Does::Group)) {
                    let arguments = Arguments { file: class.file, list: &facts[attribute.args], call: None };
                    prefixes.extend(self.prefixes(arguments, matched.rule));
                }
            }
            if !prefixes.is_empty() {
                return Some(prefixes);
            }
        }
        None
    }
}

/// An attribute with only a method and another with only a path make one route.
fn combined(mut marks: Vec<Marked>) -> Vec<Marked> {
    let is_open = |mark: &Marked| mark.methods == [ANY_METHOD];
    let is_bare = |mark: &Marked| mark.paths.is_none() && !is_open(mark);
    let methods: Vec<String> = marks.iter().filter(|mark| is_bare(mark)).flat_map(|it| it.methods.clone()).collect();
    if methods.is_empty() || !marks.iter().any(is_open) {
        return marks;
    }
    marks.retain(|mark| !is_bare(mark));
    for mark in marks.iter_mut().filter(|mark| is_open(mark)) {
        mark.methods = methods.clone();
    }
    marks
}
