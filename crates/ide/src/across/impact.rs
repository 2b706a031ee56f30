//! What depends on a symbol or a file in every workspace, or what it depends on.

use naksh_index::{Arrow, File, Node, NodeId, is_override};
use naksh_model::{LinkKind, SymbolRef};
use rustc_hash::FxHashMap;

use super::crossing::Outbound;
use super::references::Wanted;
use super::{Group, Place};
use crate::impact::is_counted;
use crate::reach::{self, DISPATCHED};
use crate::requests::MAYBE_REQUESTED;
use crate::{Direction, Impact, REQUESTED, Site, Step, sorted};

/// For a link that rests on a package which may not be the one that is used.
const MAYBE_LINKED: f64 = 0.5;

#[derive(Clone, Copy)]
pub struct Course {
    pub direction: Direction,
    pub max_depth: u32,
    pub includes_tests: bool,
}

/// What is reached in one member.
#[derive(Default)]
pub struct Reached<'a> {
    /// Its `seeds` are where the walk begins or enters the member.
    pub impact: Impact<'a>,
    /// For each step from another member, by its end and depth: that member, and the node there.
    pub entered_from: FxHashMap<(NodeId, u32), (usize, NodeId)>,
}

type Hop = reach::Hop<usize>;

impl<'a> Group<'a> {
    /// For each member.
    pub fn impact(
        &self,
        owner: usize,
        target: Node<'a>,
        course: Course,
        accepts: impl Fn(&Step) -> bool,
    ) -> Vec<Reached<'a>> {
        let is_upstream = course.direction == Direction::Upstream;
        let counts = |file: &File| is_counted(file, target, course.includes_tests);
        let mut all: Vec<Reached> = self.members.iter().map(|_| Reached::default()).collect();
        let seeds = self.view(owner).with_members(target);
        all[owner].impact.seeds = seeds.clone();
        let next = |from: usize, node| {
            let mut hops = if is_upstream { self.users(from, node) } else { self.dependencies(from, node) };
            hops.retain(|hop| accepts(&hop.step));
            for Hop { member, step } in &hops {
                if *member != from && step.arrow.kind != LinkKind::Import {
                    all[*member].impact.seeds.push(step.arrow.other);
                }
            }
            hops.retain(|hop| counts(self.view(hop.member).index.node(hop.step.arrow.other).file));
            hops
        };
        for (from, Hop { member, mut step }) in reach::walk(owner, &seeds, course.max_depth, next) {
            let Reached { impact, entered_from } = &mut all[member];
            if from != member {
                entered_from.insert((step.arrow.other, step.depth), (from, step.from));
                impact.has_doubts |= step.confidence <= MAYBE_LINKED;
                step = Step { from: step.arrow.other, via: None, ..step };
            }
            impact.steps.push(step);
        }
        for (member, Reached { impact, .. }) in all.iter_mut().enumerate() {
            let view = self.view(member);
            impact.seeds.sort_unstable();
            impact.seeds.dedup();
            impact.files_used_in = view.drop_needless_imports(&mut impact.steps, target);
            impact.reached = impact.steps.iter().map(|step| step.arrow.other).collect();
            impact.reached.extend(seeds.iter().filter(|_| member == owner));
            if !is_upstream {
                impact.has_doubts |= impact.reached.iter().any(|&id| view.has_undecided_uses(view.index.node(id)));
                continue;
            }
            impact.possible = self.possible_uses(member, owner, target, &seeds);
            impact.possible.retain(|site| counts(site.file));
            impact.has_doubts |= !impact.possible.is_empty()
                || impact.steps.iter().any(|step| self.has_possible_users(member, step.arrow.other));
        }
        all
    }

    fn possible_uses(&self, user: usize, owner: usize, target: Node<'a>, seeds: &[NodeId]) -> Vec<Site<'a>> {
        let view = self.view(owner);
        if user == owner {
            return view.undecided_from_outside(target, seeds);
        }
        let mut sites = Vec::new();
        for symbol in seeds.iter().filter_map(|&seed| view.index.node(seed).symbol) {
            let wanted = Wanted { member: owner, file: target.file, symbol };
            sites.extend(self.undecided_in(user, wanted));
            sites.extend(self.hinted_in(user, wanted));
        }
        sorted(sites)
    }

    fn has_possible_users(&self, member: usize, id: NodeId) -> bool {
        let view = self.view(member);
        let Node { file, symbol } = view.index.node(id);
        let is_in_doubt = |symbol| {
            self.others(member).any(|user| !self.undecided_in(user, Wanted { member, file, symbol }).is_empty())
        };
        view.has_possible_users(id) || symbol.is_some_and(is_in_doubt)
    }

    fn hop(&self, from: NodeId, to: Place, kind: LinkKind, line: u32, confidence: f64) -> Option<Hop> {
        let arrow = Arrow { other: self.view(to.member).index.graph().id(to.symbol)?, kind, line };
        Some(Hop { member: to.member, step: Step::new(from, arrow, confidence, None) })
    }

    fn users(&self, member: usize, id: NodeId) -> Vec<Hop> {
        let view = self.view(member);
        let node = view.index.node(id);
        let own = Place { member, symbol: node.reference() };
        let local = view.users(id);
        let mut hops: Vec<Hop> = local.iter().map(|&step| Hop { member, step }).collect();
        let bases = self.overridden(own).into_iter().map(|base| (base, DISPATCHED));
        for (target, confidence) in std::iter::once((own, 1.0)).chain(bases) {
            let may_run_it = |kind| target == own || !is_override(kind) && kind != LinkKind::Import;
            for (user, crossing) in self.users_of(target.member) {
                for outbound in crossing.links_to(target).filter(|outbound| may_run_it(outbound.link.kind)) {
                    let Outbound { file, link, .. } = outbound;
                    let source = Place { member: user, symbol: SymbolRef { file: *file, key: link.source } };
                    hops.extend(self.hop(id, source, link.kind, link.line, confidence_of(outbound).min(confidence)));
                }
            }
            if target.member != member {
                for (file, link) in self.view(target.member).index.links_to(target.symbol) {
                    let source = Place { member: target.member, symbol: file.reference(link.source) };
                    hops.extend(
                        self.hop(id, source, link.kind, link.line, confidence).filter(|_| may_run_it(link.kind)),
                    );
                }
            }
        }
        for sender in self.others(member).filter(|_| !view.index.routes().all.is_empty()) {
            let traffic = self.traffic(sender, member);
            let mut exchanges = view.exchanges_into(traffic, node);
            for step in local.iter().filter(|step| !matches!(step.arrow.kind, LinkKind::Import | LinkKind::Request)) {
                exchanges.extend(view.exchanges_around_in(traffic, step.arrow).map(|exchange| (exchange, true)));
            }
            for (exchange, runs_it) in exchanges {
                let source = Place { member: sender, symbol: self.view(sender).sender_of(exchange) };
                let confidence = if runs_it && exchange.is_sure { REQUESTED } else { MAYBE_REQUESTED };
                hops.extend(self.hop(id, source, LinkKind::Request, exchange.line, confidence));
            }
        }
        // A call says more than the import that allows it, and what is sure more than what is not.
        hops.sort_by_key(|hop| (hop.step.confidence < 1.0, hop.step.arrow.kind));
        hops
    }

    fn dependencies(&self, member: usize, id: NodeId) -> Vec<Hop> {
        let view = self.view(member);
        let own = view.index.node(id).reference();
        let mut hops: Vec<Hop> = view.dependencies(id).into_iter().map(|step| Hop { member, step }).collect();
        for outbound in self.links_leaving(Place { member, symbol: own }) {
            hops.extend(self.hop(id, outbound.target, outbound.link.kind, outbound.link.line, confidence_of(outbound)));
        }
        for server in self.others(member) {
            let steps = self.view(server).requested_in(self.traffic(member, server).sent_by(own), id);
            hops.extend(steps.into_iter().map(|step| Hop { member: server, step }));
        }
        hops.sort_by_key(|hop| (hop.step.confidence < 1.0, hop.step.arrow.kind));
        hops
    }
}

fn confidence_of(outbound: &Outbound) -> f64 {
    if outbound.doubt.is_some() { MAYBE_LINKED } else { 1.0 }
}
