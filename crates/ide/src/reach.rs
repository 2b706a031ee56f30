//! Walks the graph outwards from some symbols, through overrides and interfaces.

use std::collections::BTreeSet;

use naksh_index::{Arrow, Node, NodeId, is_override};
use naksh_model::{LinkKind, Name, SymbolKind};
use rustc_hash::FxHashSet;

use crate::Analysis;
use crate::candidates::Candidate;

/// For a use of a base method, which may run the override.
pub const DISPATCHED: f64 = 0.8;
pub const UNDECIDED: f64 = 0.3;

#[derive(Clone, Copy)]
pub struct Step {
    pub arrow: Arrow,
    /// The node at the arrow's near end.
    pub from: NodeId,
    pub depth: u32,
    pub confidence: f64,
    /// The base method or interface method that it goes through.
    pub via: Option<NodeId>,
}

impl Step {
    fn new(from: NodeId, arrow: Arrow, confidence: f64, via: Option<NodeId>) -> Step {
        Step { arrow, from, depth: 1, confidence, via }
    }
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
        users.append(&mut self.requesters(node, users.iter().map(|step| step.arrow)));
        // A call says more than the import that allows it.
        users.sort_by_key(|step| (step.via.is_some(), step.arrow.kind));
        users
    }

    pub fn possible_users(self, id: NodeId) -> Vec<Step> {
        let node = self.index.node(id);
        let Some((name, symbol)) = name_in_doubt(node).map(Name::of).zip(node.symbol) else { return Vec::new() };
        let candidate = Candidate::new(self, node.file, symbol);
        let mut steps = Vec::new();
        for user in self.index.files_in_doubt_of(name) {
            for mention in user.undecided_named(name).filter(|mention| candidate.is_in_reach(user, mention)) {
                let source = self.node_id(user, mention.source);
                let arrow = source.map(|other| Arrow { other, kind: mention.kind, line: mention.line });
                steps.extend(arrow.map(|arrow| Step::new(id, arrow, UNDECIDED, None)));
            }
        }
        steps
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
            used.extend(
                overrides
                    .map(|arrow| Step::new(node, Arrow { other: arrow.other, ..*call }, DISPATCHED, Some(call.other))),
            );
        }
        used.extend(self.requested(node));
        used.sort_by_key(|step| (step.via.is_some(), step.arrow.kind));
        used
    }

    /// Every node that `next` leads to from `seeds`, once, by depth.
    pub fn reach(self, seeds: &[NodeId], max_depth: u32, next: impl Fn(NodeId) -> Vec<Step>) -> Vec<Step> {
        let (mut seen, mut steps): (FxHashSet<NodeId>, Vec<Step>) = (seeds.iter().copied().collect(), Vec::new());
        let mut frontier: Vec<(NodeId, f64)> = seeds.iter().map(|&seed| (seed, 1.0)).collect();
        for depth in 1..=max_depth {
            let first = steps.len();
            let mut found = Vec::new();
            for (node, confidence) in frontier {
                let deepen = |step: Step| Step { depth, confidence: step.confidence.min(confidence), ..step };
                found.extend(next(node).into_iter().map(deepen));
            }
            // A file's import must not stand in for its top-level call of something else.
            found.sort_by_key(|step| step.arrow.kind == LinkKind::Import);
            steps.extend(found.into_iter().filter(|step| seen.insert(step.arrow.other)));
            // A file that only imports a symbol passes nothing on to its own importers.
            frontier = steps[first..]
                .iter()
                .filter(|step| step.arrow.kind != LinkKind::Import)
                .map(|step| (step.arrow.other, step.confidence))
                .collect();
        }
        steps
    }
}
