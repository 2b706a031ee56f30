//! Walks the graph outwards from some symbols, through overrides, interfaces and prototypes.

use std::collections::BTreeSet;
use std::hash::Hash;

use naksh_index::{Arrow, Node, NodeId, is_override};
use naksh_model::{LinkKind, Name, SymbolKind};
use rustc_hash::FxHashSet;

use crate::Analysis;
use crate::candidates::Candidate;

/// For a use of a base method, which may run the override, or of a prototype that has several definitions.
pub const DISPATCHED: f64 = 0.8;
pub const UNDECIDED: f64 = 0.3;

#[derive(Clone, Copy)]
pub struct Step {
    pub arrow: Arrow,
    /// The node at the arrow's near end.
    pub from: NodeId,
    pub depth: u32,
    pub confidence: f64,
    /// The base method, interface method or prototype that it goes through.
    pub via: Option<NodeId>,
}

impl Step {
    pub(crate) fn new(from: NodeId, arrow: Arrow, confidence: f64, via: Option<NodeId>) -> Step {
        Step { arrow, from, depth: 1, confidence, via }
    }
}

/// A step that ends in the workspace `member`. If it begins in another, its `from` and `via` mean nothing there.
#[derive(Clone, Copy)]
pub(crate) struct Hop<M> {
    pub member: M,
    pub step: Step,
}

/// The name by which an undecided use may mean `node`.
pub(super) fn name_in_doubt(node: Node<'_>) -> Option<&str> {
    node.symbol.filter(|symbol| symbol.kind != SymbolKind::Constructor).map(|symbol| symbol.name())
}

impl Analysis<'_> {
    /// A symbol or file with all that it declares.
    pub fn with_members(self, node: Node) -> Vec<NodeId> {
        let graph = self.index.graph();
        let Some(symbol) = node.symbol else { return graph.ids_in(node.file).collect() };
        let Some(id) = graph.id(node.reference()) else { return Vec::new() };
        let outline = &node.file.record.outline;
        let mut pending = outline.children(symbol.key).to_vec();
        // Go and Rust declare methods apart from their type.
        if !symbol.kind.is_callable() && !symbol.kind.is_data() {
            pending.extend(outline.contained_in(&node.label()));
        }
        let mut ids = BTreeSet::from([id]);
        while let Some(place) = pending.pop() {
            if ids.insert(id.beside(place)) {
                pending.extend(outline.children(outline.symbols[place as usize].key));
            }
        }
        Vec::from_iter(ids)
    }

    pub fn users(self, node: NodeId) -> Vec<Step> {
        let graph = self.index.graph();
        let mut users: Vec<Step> =
            graph.incoming(node).iter().map(|&arrow| Step::new(node, arrow, 1.0, None)).collect();
        for base in graph.overridden(node) {
            let uses = graph
                .incoming(base)
                .into_iter()
                .filter(|arrow| !is_override(arrow.kind) && arrow.kind != LinkKind::Import);
            users.extend(uses.map(|arrow| Step::new(node, arrow, DISPATCHED, Some(base))));
        }
        users.extend(self.users_of_counterparts(node));
        users.append(&mut self.requesters(node, users.iter().map(|step| step.arrow)));
        // A call says more than the import that allows it.
        users.sort_by_key(|step| (step.via.is_some(), step.arrow.kind));
        users
    }

    pub fn has_possible_users(self, id: NodeId) -> bool {
        let node = self.index.node(id);
        let Some((name, symbol)) = name_in_doubt(node).map(Name::of).zip(node.symbol) else { return false };
        let candidate = Candidate::new(self, node.file, symbol);
        let mut users = self.index.any_files_in_doubt_of(name);
        users.any(|user| user.undecided_named(name).any(|mention| candidate.is_in_reach(user, mention)))
    }

    pub fn dependencies(self, node: NodeId) -> Vec<Step> {
        let graph = self.index.graph();
        let outgoing = graph.outgoing(node);
        let mut used: Vec<Step> = outgoing.iter().map(|&arrow| Step::new(node, arrow, 1.0, None)).collect();
        for call in outgoing.iter().filter(|arrow| arrow.kind == LinkKind::Call) {
            let overrides = graph.incoming(call.other).into_iter().filter(|arrow| is_override(arrow.kind));
            for other in overrides.map(|arrow| arrow.other).chain(self.definitions_of(call.other)) {
                used.push(Step::new(node, Arrow { other, ..*call }, DISPATCHED, Some(call.other)));
            }
        }
        used.extend(self.requested(node));
        used.sort_by_key(|step| (step.via.is_some(), step.arrow.kind));
        used
    }

    /// [`walk`] within this workspace.
    pub fn reach(self, seeds: &[NodeId], max_depth: u32, next: impl Fn(NodeId) -> Vec<Step>) -> Vec<Step> {
        let hops = |(), node| next(node).into_iter().map(|step| Hop { member: (), step }).collect();
        walk((), seeds, max_depth, hops).into_iter().map(|(_, hop)| hop.step).collect()
    }
}

/// Every node that `next` leads to from the `seeds` of `owner`, by depth, with the member that the hop to it left.
///
/// An import passes nothing on, and so does not stand in for a use: a node that it has led to may come a second time.
pub(crate) fn walk<M: Copy + Eq + Hash>(
    owner: M,
    seeds: &[NodeId],
    max_depth: u32,
    mut next: impl FnMut(M, NodeId) -> Vec<Hop<M>>,
) -> Vec<(M, Hop<M>)> {
    let mut followed: FxHashSet<(M, NodeId)> = seeds.iter().map(|&seed| (owner, seed)).collect();
    let mut imported = FxHashSet::default();
    let mut frontier: Vec<(M, NodeId, f64)> = seeds.iter().map(|&seed| (owner, seed, 1.0)).collect();
    let mut hops = Vec::new();
    for depth in 1..=max_depth {
        let mut found = Vec::new();
        for (from, node, confidence) in std::mem::take(&mut frontier) {
            for Hop { member, step } in next(from, node) {
                let step = Step { depth, confidence: step.confidence.min(confidence), ..step };
                found.push((from, Hop { member, step }));
            }
        }
        found.sort_by_key(|(_, hop)| hop.step.arrow.kind == LinkKind::Import);
        for (from, hop) in found {
            let end = (hop.member, hop.step.arrow.other);
            if hop.step.arrow.kind == LinkKind::Import {
                if !followed.contains(&end) && imported.insert(end) {
                    hops.push((from, hop));
                }
            } else if followed.insert(end) {
                frontier.push((hop.member, hop.step.arrow.other, hop.step.confidence));
                hops.push((from, hop));
            }
        }
    }
    hops
}
