//! The steps that cross HTTP: from code that sends a request to the code that its route runs, and back.
//!
//! They rest on a URL fitting a path, so they are no links: an export does not have them, and a rename leaves them.

use naksh_index::{Arrow, Exchange, Node, NodeId, Route, Traffic};
use naksh_model::{ANY_METHOD, HTTP_METHODS, LinkKind, SymbolRef};

use crate::{Analysis, Site, Step};

/// For a request whose URL fits one route, and for one that may reach it.
pub const REQUESTED: f64 = 0.9;
pub(crate) const MAYBE_REQUESTED: f64 = 0.5;

impl<'a> Analysis<'a> {
    pub(crate) fn route_of(self, exchange: &Exchange) -> &'a Route {
        &self.index.routes().all[exchange.route]
    }

    fn step(self, from: NodeId, other: SymbolRef, exchange: &Exchange, is_sure: bool) -> Option<Step> {
        let arrow = Arrow { other: self.index.graph().id(other)?, kind: LinkKind::Request, line: exchange.line };
        let confidence = if is_sure && exchange.is_sure { REQUESTED } else { MAYBE_REQUESTED };
        Some(Step::new(from, arrow, confidence, None))
    }

    /// Whether a framework runs `member` for a request that an object of its class serves. `None` if it may.
    fn runs_for(self, member: Node, exchange: &Exchange) -> Option<bool> {
        let route = self.route_of(exchange);
        if route.handler == Some(member.reference()) {
            return Some(true);
        }
        let method = HTTP_METHODS.into_iter().find(|method| method.eq_ignore_ascii_case(member.name()));
        match method {
            Some(method) if route.handler == route.class && exchange.method != ANY_METHOD => {
                Some(method == exchange.method)
            }
            _ if self.index.routes().is_served_by(member.reference()) => Some(false),
            _ => None,
        }
    }

    /// The requests that run `node` itself, each with whether its route surely does.
    pub(crate) fn exchanges_into<'t>(self, traffic: &'t Traffic, node: Node) -> Vec<(&'t Exchange, bool)> {
        let own = node.reference();
        let is_served = |exchange: &&Exchange| {
            let route = self.route_of(exchange);
            route.handler == Some(own) || route.class == Some(own)
        };
        let mut found: Vec<_> = traffic.to(own).iter().filter(is_served).map(|exchange| (exchange, true)).collect();
        let Some(class) = node.parent().map(Node::reference) else { return found };
        for exchange in traffic.to(class) {
            let route = self.route_of(exchange);
            if route.class == Some(class) && route.handler != Some(own) {
                let runs = self.runs_for(node, exchange);
                found.extend((runs != Some(false)).then_some((exchange, runs.is_some())));
            }
        }
        found
    }

    /// To the senders of the requests that run `id`. `users` are its incoming arrows, of which some may stand in a
    /// handler that is no symbol.
    pub fn requesters(self, id: NodeId, users: impl Iterator<Item = Arrow>) -> Vec<Step> {
        let traffic = self.index.traffic();
        if traffic.is_empty() {
            return Vec::new();
        }
        let mut exchanges = self.exchanges_into(traffic, self.index.node(id));
        for user in users.filter(|arrow| arrow.kind != LinkKind::Import) {
            exchanges.extend(self.exchanges_around(user).map(|exchange| (exchange, true)));
        }
        exchanges.into_iter().filter_map(|(it, is_sure)| self.step(id, self.sender_of(it), it, is_sure)).collect()
    }

    /// The requests of the route in whose handler a use stands, if that is written in place.
    pub fn exchanges_around(self, user: Arrow) -> impl Iterator<Item = &'a Exchange> {
        self.exchanges_around_in(self.index.traffic(), user)
    }

    pub(crate) fn exchanges_around_in(self, traffic: &Traffic, user: Arrow) -> impl Iterator<Item = &Exchange> {
        let declared = traffic.to(self.index.node(user.other).reference());
        declared.iter().filter(move |exchange| {
            let route = self.route_of(exchange);
            route.handler.is_none() && (route.line..=route.end_line).contains(&user.line)
        })
    }

    /// A callback that nothing names sends its request for the function that it is written in.
    pub(crate) fn sender_of(self, exchange: &Exchange) -> SymbolRef {
        let Some((file, symbol)) = self.index.symbol(exchange.sender) else { return exchange.sender };
        let outer = file.record.outline.get(symbol.parent).filter(|outer| outer.kind.is_callable());
        let outer = outer.filter(|_| self.index.links_to(exchange.sender).next().is_none());
        outer.map_or(exchange.sender, |outer| file.reference(outer.key))
    }

    /// To the senders of the requests whose handlers are written in place in `id`.
    pub fn requesters_within(self, id: NodeId) -> Vec<Step> {
        let exchanges = self.index.traffic().to(self.index.node(id).reference()).iter();
        let in_place = exchanges.filter(|exchange| self.route_of(exchange).handler.is_none());
        in_place.filter_map(|exchange| self.step(id, exchange.sender, exchange, false)).collect()
    }

    /// To the code that the requests of `id` run.
    pub fn requested(self, id: NodeId) -> Vec<Step> {
        self.requested_in(self.index.traffic().sent_by(self.index.node(id).reference()), id)
    }

    /// The steps from `id` to the code that `exchanges` run.
    pub(crate) fn requested_in(self, exchanges: &[Exchange], id: NodeId) -> Vec<Step> {
        let mut steps = Vec::new();
        for exchange in exchanges {
            let route = self.route_of(exchange);
            let Some(handler) = route.handler else {
                let links =
                    self.index.file(route.within.file).into_iter().flat_map(|it| it.links_from(route.within.key));
                for link in
                    links.filter(|it| it.kind == LinkKind::Call && (route.line..=route.end_line).contains(&it.line))
                {
                    steps.extend(self.step(id, link.target, exchange, true));
                }
                continue;
            };
            steps.extend(self.step(id, handler, exchange, true));
            if let Some((file, class)) = self.index.symbol(handler).filter(|_| route.class == route.handler) {
                for &place in file.record.outline.children(class.key) {
                    let member = Node { file, symbol: Some(&file.symbols()[place as usize]) };
                    let runs = self.runs_for(member, exchange);
                    if member.kind().is_callable() && runs != Some(false) {
                        steps.extend(self.step(id, member.reference(), exchange, runs.is_some()));
                    }
                }
            }
        }
        steps
    }

    /// The requests whose route has `node` as its handler. One that only may reach it has a doubt.
    pub fn request_sites(self, node: Node) -> Vec<Site<'a>> {
        let handled = self.exchanges_into(self.index.traffic(), node).into_iter().filter(|&(_, is_sure)| is_sure);
        handled.filter_map(|(exchange, _)| self.site_of(exchange, self)).collect()
    }

    /// The same for the route at this place of the table.
    pub fn requests_of_route(self, place: usize) -> Vec<Site<'a>> {
        let route = &self.index.routes().all[place];
        let exchanges = self.index.traffic().to(route.handler.unwrap_or(route.within)).iter();
        crate::sorted(exchanges.filter(|it| it.route == place).filter_map(|it| self.site_of(it, self)).collect())
    }

    /// `sender` is the workspace that the request stands in.
    pub(crate) fn site_of(self, exchange: &Exchange, sender: Analysis<'a>) -> Option<Site<'a>> {
        let doubt = (!exchange.is_sure).then(|| format!("it may request {}", self.route_of(exchange).label()));
        let file = sender.index.file(exchange.sender.file)?;
        Some(Site { file, line: exchange.line, kind: LinkKind::Request, within: exchange.sender.key, doubt })
    }
}
