//! The calls that declare routes and make routers.

use naksh_model::{ANY_METHOD, DeclaredRoute, Does, Expr, HTTP_METHODS, MountKind, ResourcePart, RouterId, Span, Use};

use super::handlers::Handler;
use super::urls::MAX_STEPS;
use super::wording::{hole, method_in};
use super::{Group, Match, Reader, Value};

impl Reader<'_, '_> {
    pub(super) fn read_call(&mut self, mention: &Use, matched: Match) {
        let Match { framework, rule } = matched;
        let call = (self.home, mention.expr);
        let arguments = self.arguments(call);
        let own = self.call_router(mention.expr);
        self.steps = MAX_STEPS;
        match rule.does {
            Does::Route => self.read_route(mention, matched),
            Does::Group => self.read_group(mention, matched),
            Does::Mount => self.read_mount(mention, matched),
            Does::Include => self.read_include(mention, matched),
            Does::Resource => self.read_resource(mention, matched),
            Does::Reverse => self.read_reverse(mention, rule),
            Does::Router => {
                self.joined.insert(own);
                let prefix = self.prefixes(arguments, rule).swap_remove(0);
                self.http.prefixes.extend((!prefix.is_empty()).then_some((own, prefix)));
                if rule.is_root {
                    self.mount(own, RouterId::ROOT, "", MountKind::Fallback);
                } else if framework.routes.is_lexical {
                    let around = self.group_at(mention.at, framework).router;
                    self.mount(own, around, "", MountKind::Fallback);
                }
            }
            Does::Wrap => {
                let prefix = self.prefixes(arguments, rule).swap_remove(0);
                let child = self.among(arguments, &rule.child);
                for child in child.map(|child| self.routers_in(child)).unwrap_or_default() {
                    self.mount(child, own, &prefix, MountKind::Plain);
                }
            }
            Does::PrefixAll => {
                let prefix = self.prefixes(arguments, rule).swap_remove(0);
                let except = self.among(arguments, &rule.except).map(|list| self.each_of(list)).unwrap_or_default();
                let except: Vec<Value> = except.into_iter().map(|it| self.key_of(it, "path").unwrap_or(it)).collect();
                let except = except.into_iter().map(|path| self.path_text(path)).collect();
                let child = Self::framework_router(framework);
                let kind = MountKind::Nearest;
                self.http.mounts.push(naksh_model::Mount { child, parent: RouterId::ROOT, prefix, kind, except });
            }
            Does::Unfollowed => {
                self.mount(Self::framework_router(framework), RouterId::ROOT, "", MountKind::Unfollowed)
            }
            Does::Action | Does::Request | Does::Format => {}
        }
    }

    pub(super) fn span_of(&self, mention: &Use) -> Span {
        let end = if let Expr::Call { end, .. } = self.facts[mention.expr] { end } else { mention.at };
        Span::new(mention.at + 1, end)
    }

    /// Where a call adds its routes.
    pub(super) fn group_of(&mut self, mention: &Use, Match { framework, rule }: Match) -> Group {
        let receiver = self.receiver_of((self.home, mention.expr));
        if framework.routes.is_lexical && (framework.routes.routers.is_empty() || receiver.is_none()) {
            return self.group_at(mention.at, framework);
        }
        let router = receiver.and_then(|(_, receiver)| self.router_of(receiver));
        let unknown = if rule.is_root { RouterId::ROOT } else { self.file_router(self.home) };
        Group::of(router.unwrap_or(unknown))
    }

    fn read_route(&mut self, mention: &Use, matched: Match) {
        let Match { framework, rule } = matched;
        let call = (self.home, mention.expr);
        let arguments = self.arguments(call);
        let given = self.among(arguments, &rule.handler);
        let mut paths = match self.paths(arguments, rule) {
            Some(paths) => paths,
            None if rule.path.0.is_empty() => vec![String::new()],
            None => return,
        };
        let is_alone = given.is_some() && given == self.among(arguments, &rule.path);
        if is_alone || given.is_none() && framework.routes.controllers.separator.is_none() {
            return;
        }
        if given.is_some_and(|given| self.holds_routes(given, framework)) {
            return self.read_nested_list(mention, matched, &paths[0]);
        }
        let mut group = self.group_of(mention, matched);
        if let Some(part) = self.word(arguments, &rule.on) {
            group.enter(if part == "member" { ResourcePart::Member } else { ResourcePart::Collection });
        }
        let handler = match given {
            Some(given) => self.handler_of(framework, given, Some(&group)),
            None => self.implied_handler(call, matched, &paths[0], &group),
        };
        let mut route = self.route_at(mention, matched, group.router, handler);
        route.name = self.name_of_route(call, matched, &paths[0], &group);
        if let Some(given) = given.filter(|_| rule.has_handler_chain) {
            return self.read_handler_chain(mention, matched, given, &route, &paths);
        }
        if let Some(given) = given.filter(|_| rule.may_mount) {
            route.yields_to = self.routers_in(given);
            for &child in &route.yields_to {
                self.mount(child, group.router, "", MountKind::Plain);
            }
        }
        let mut methods = self.methods(arguments, rule, self.called_name(call));
        if let Some((method, path)) = paths[0].split_once(' ').filter(|_| rule.has_method_in_path)
            && HTTP_METHODS.contains(&method)
        {
            methods = vec![method.to_owned()];
            paths = vec![path.trim_start().to_owned()];
        }
        self.add_routes(&route, &methods, &paths);
    }

    pub(super) fn route_at(
        &mut self,
        mention: &Use,
        matched: Match,
        router: RouterId,
        handler: Handler,
    ) -> DeclaredRoute {
        let mut route = self.route(matched.framework, router, handler, mention.line);
        route.within = mention.within;
        if route.handler.is_none() {
            route.end_line = self.last_line_in(self.span_of(mention)).max(mention.line);
        }
        route
    }

    /// Where no handler is given, the options or the path name one.
    fn implied_handler(&mut self, call: Value, Match { framework, rule }: Match, path: &str, group: &Group) -> Handler {
        let arguments = self.arguments(call);
        let (before, last) = path.trim_matches('/').rsplit_once('/').unwrap_or(("", path.trim_matches('/')));
        let action = self.word(arguments, &rule.action).unwrap_or_else(|| last.replace('-', "_"));
        let given = self.among(arguments, &rule.controller).and_then(|given| self.controller_of(given));
        let in_path = (!before.is_empty()).then(|| super::handlers::Controller::Named(before.to_owned()));
        let controller = given.or(group.controller.clone()).or(in_path);
        self.action_of(framework, controller.as_ref(), &action, Some(group))
    }

    fn name_of_route(
        &mut self,
        call: Value,
        Match { framework, rule }: Match,
        path: &str,
        it: &Group,
    ) -> Option<String> {
        let given = self.word(self.arguments(call), &rule.name);
        if framework.routes.helper_endings.is_empty() {
            return Some(format!("{}{}", it.name_prefix, given?));
        }
        let is_plain = path.chars().all(|letter| letter.is_alphanumeric() || "/_-".contains(letter));
        let name = match given {
            None if rule.path.0.is_empty() => self.called_name(call).to_owned(),
            None if is_plain => path.trim_matches('/').replace(['/', '-'], "_"),
            given => given?,
        };
        Some(match it.resource.as_ref().and_then(|resource| resource.name_of_part.as_ref()) {
            Some(resource) => format!("{name}_{resource}"),
            None => format!("{}{name}", it.name_prefix),
        })
    }

    /// For `get(list).post(add)`.
    fn read_handler_chain(&mut self, mention: &Use, it: Match, chain: Value, route: &DeclaredRoute, paths: &[String]) {
        let chain = self.resolver.written_value(chain.0, chain.1);
        let mut links: Vec<Value> = std::iter::successors(Some(chain), |&link| self.receiver_of(link)).collect();
        links.retain(|&link| method_in(self.called_name(link)).is_some() || self.called_name(link) == "any");
        if links.is_empty() {
            return self.add_routes(route, &[ANY_METHOD.to_owned()], paths);
        }
        for link in links.into_iter().rev() {
            let given = self.arguments(link).list.first();
            let handler = given.map(|&given| self.handler_of(it.framework, (link.0, given), None)).unwrap_or_default();
            let method = method_in(self.called_name(link)).unwrap_or(ANY_METHOD);
            let route = self.route_at(mention, it, route.router, handler);
            self.add_routes(&route, &[method.to_owned()], paths);
        }
    }

    /// A route that stands for those of a list which cannot be read.
    pub(super) fn add_unread(&mut self, mention: &Use, matched: Match, router: RouterId, children: Vec<RouterId>) {
        let mut route = self.route(matched.framework, router, Handler::default(), mention.line);
        route.within = mention.within;
        route.yields_to = children;
        self.add_routes(&route, &[ANY_METHOD.to_owned()], &[hole("routes")]);
    }
}
