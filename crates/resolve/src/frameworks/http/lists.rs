//! For frameworks in which a route belongs to the group, list or file where it is written.

use naksh_model::{
    ContentKind, DefId, DefKind, Does, Expr, FileId, Framework, MountKind, Name, Position, RouterId, ScopeId, Use,
};

use super::{Group, Match, Reader, Value};
use crate::modules::Target;
use crate::paths;
use crate::resolver::types::{DefRef, Module};

impl Group {
    pub(super) fn of(router: RouterId) -> Group {
        Group { router, module: String::new(), controller: None, name_prefix: String::new(), resource: None }
    }
}

impl Reader<'_, '_> {
    fn group_around(&self, at: u32) -> Option<&Group> {
        self.groups.iter().rev().find(|(span, _)| span.contains(at)).map(|(_, group)| group)
    }

    pub(super) fn group_at(&mut self, at: u32, framework: &Framework) -> Group {
        if let Some(group) = self.group_around(at) {
            return group.clone();
        }
        let facts = self.facts;
        let rules = &framework.routes;
        let mut router = self.file_router(self.home);
        let is_list = rules.list_variable.as_deref().is_none_or(|name| self.variable(name).is_some());
        if self.joined.insert(router) && is_list {
            let path = self.resolver.path(self.home);
            let prefix = rules.file_prefixes.iter().find(|(ending, _)| path.ends_with(ending.as_str()));
            self.mount(router, RouterId::ROOT, prefix.map_or("", |(_, prefix)| prefix), MountKind::Presumed);
        }
        // A list that is named, or that a function gives, may be mounted by that name.
        let holds = |id: &DefId| {
            let def = &facts[*id];
            matches!(def.kind, DefKind::Variable | DefKind::Function) && def.name.is_some() && def.span.contains(at)
        };
        let mut holders: Vec<DefId> = facts.def_ids().filter(|_| rules.list_variable.is_some()).filter(holds).collect();
        holders.sort_by_key(|&id| facts[id].span.start);
        for id in holders {
            let inner = self.def_router(DefRef { file: self.home, id });
            if facts.name_of(id) == rules.list_variable.as_deref().map(Name::of) && facts[id].scope == ScopeId::FILE {
                self.note_same(inner, router);
            } else if self.joined.insert(RouterId(inner.0.join(router.0))) {
                self.mount(inner, router, "", MountKind::Fallback);
            }
            router = inner;
        }
        let namespace = rules.namespace_variable.as_deref().and_then(|name| self.text_of_variable(name));
        Group { name_prefix: namespace.map(|name| format!("{name}:")).unwrap_or_default(), ..Group::of(router) }
    }

    fn variable(&self, name: &str) -> Option<DefId> {
        self.facts.defs_named(ScopeId::FILE, Name::of(name)).last()
    }

    fn text_of_variable(&mut self, name: &str) -> Option<String> {
        let value = self.facts[self.variable(name)?].value?;
        self.resolver.constant_text(self.home, self.facts.initial(value).unwrap_or(value))
    }

    pub(super) fn read_variables(&mut self) {
        for framework in self.frameworks.clone() {
            let root = framework.routes.root_variable.as_deref().and_then(|name| self.text_of_variable(name));
            if let Some(file) = root.and_then(|module| self.module_named(&module)) {
                self.mount(self.file_router(file), RouterId::ROOT, "", MountKind::Chosen);
            }
            // It may be made of other lists alone.
            let list = framework.routes.list_variable.as_deref().and_then(|name| self.variable(name));
            if let Some(list) = list.filter(|&list| self.facts[list].kind == DefKind::Variable) {
                let router = self.group_at(self.facts[list].name_span.start, framework).router;
                let value = self.facts[list].value.unwrap_or(naksh_model::ExprId::UNKNOWN);
                for child in self.lists_in((self.home, value), framework) {
                    self.mount(child, router, "", MountKind::Plain);
                }
            }
        }
        if !self.groups.is_empty() {
            self.read_neighbours();
        }
    }

    /// A path that is joined from the file's own folder, in a group, is a file of that group's routes.
    fn read_neighbours(&mut self) {
        let facts = self.facts;
        for content in facts.contents.iter().filter(|content| content.kind == ContentKind::Text) {
            let &[folder, name] = &facts[content.parts] else { continue };
            let (Expr::Name { at: Position::At(at), .. }, Some(name)) = (facts[folder], facts.string(name)) else {
                continue;
            };
            let Some(parent) = self.group_around(at).map(|group| group.router).filter(|_| name.contains('.')) else {
                continue;
            };
            if let Some(file) = self.resolver.file_at(&paths::join(paths::folder(self.resolver.path(self.home)), name))
            {
                self.mount(self.file_router(file), parent, "", MountKind::Plain);
            }
        }
    }

    fn module_named(&mut self, name: &str) -> Option<FileId> {
        if name.contains('/') {
            let mut folders = paths::ancestors(self.resolver.path(self.home));
            return folders.find_map(|folder| self.resolver.file_at(&paths::join(folder, name)));
        }
        match self.resolver.family(self.home).find_module(self.resolver, self.home, ScopeId::FILE, name) {
            Target::Inside(Module::File(file)) => Some(file),
            _ => None,
        }
    }

    /// Whether what stands in the place of a handler is a list of routes.
    pub(super) fn holds_routes(&mut self, value: Value, framework: &Framework) -> bool {
        let Some(member) = framework.routes.list_member.as_deref() else { return false };
        let facts = self.resolver.facts(value.0);
        self.match_call(value).is_some_and(|matched| matched.rule.does == Does::Include)
            || matches!(facts[value.1], Expr::Tuple(_))
            || matches!(facts[value.1], Expr::Member { name, .. } if facts.names.text(name) == member)
    }

    pub(super) fn read_nested_list(&mut self, mention: &Use, matched: Match, prefix: &str) {
        let mut group = self.group_of(mention, matched);
        let own = self.call_router(mention.expr);
        self.mount(own, group.router, prefix, MountKind::Plain);
        group.router = own;
        self.groups.push((self.span_of(mention), group));
        let list = self.argument((self.home, mention.expr), &matched.rule.handler);
        if let Some(list) = list.filter(|&list| self.match_call(list).is_none()) {
            self.include(mention, matched, list, own);
        }
    }

    pub(super) fn read_include(&mut self, mention: &Use, matched: Match) {
        let Some(list) = self.argument((self.home, mention.expr), &matched.rule.child) else { return };
        if let Some(parent) = self.group_around(mention.at).map(|group| group.router) {
            self.include(mention, matched, list, parent);
        }
    }

    fn include(&mut self, mention: &Use, matched: Match, mut list: Value, parent: RouterId) {
        let facts = self.resolver.facts(list.0);
        if let Expr::Tuple(parts) = facts[list.1] {
            list.1 = facts[parts].first().copied().unwrap_or(list.1);
        }
        let children = match self.resolver.constant_text(list.0, list.1) {
            Some(name) => {
                let name = matched.rule.form.as_ref().map_or(name.clone(), |form| form.replace("{}", &name));
                Vec::from_iter(self.module_named(&name).map(|file| self.file_router(file)))
            }
            None => self.lists_in(list, matched.framework),
        };
        for &child in &children {
            self.mount(child, parent, "", MountKind::Plain);
        }
        let is_written_here = list.0 == self.home && facts.content(list.1, ContentKind::Items).is_some();
        if !is_written_here && matched.framework.routes.list_variable.is_some() {
            self.add_unread(mention, matched, parent, children);
        }
    }

    /// The named lists and the routers that a list is made of.
    fn lists_in(&mut self, (file, expr): Value, framework: &Framework) -> Vec<RouterId> {
        if file != self.home {
            return self.routers_in((file, expr));
        }
        let facts = self.facts;
        if let Some(content) = facts.content_of(expr) {
            return facts[content.parts].iter().flat_map(|&part| self.lists_in((file, part), framework)).collect();
        }
        let is_member = |name| Some(facts.names.text(name)) == framework.routes.list_member.as_deref();
        match facts[expr] {
            Expr::Call { .. } if self.match_call((file, expr)).is_some() => Vec::new(),
            Expr::Member { object, name, .. } if is_member(name) && self.router_of(expr).is_none() => {
                Vec::from_iter(self.router_of(object))
            }
            Expr::Union(_) => Vec::new(),
            _ => Vec::from_iter(self.router_of(expr)),
        }
    }
}
