//! Execution flows: chains of proven calls from the places where the program is entered.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use naksh_model::LinkKind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::answers::View;
use crate::index::{NodeId, is_override};
use crate::roles::Role;

const ENTRY_POINTS: usize = 200;
const STEPS: RangeInclusive<usize> = 3..=10;
const BRANCHES: usize = 4;
const FLOWS_PER_ENTRY: usize = 3;
/// The beginnings of names that people give to where work starts.
const STARTING_WORDS: [&str; 9] = ["handle", "run", "serve", "start", "exec", "process", "dispatch", "on_", "cli"];

pub struct EntryPoint {
    pub node: NodeId,
    /// The place of its route.
    pub route: Option<usize>,
    /// The lines whose calls count, which are fewer than the node's for a handler written in place.
    lines: RangeInclusive<u32>,
    score: f64,
}

pub struct Flow {
    pub label: String,
    pub steps: Vec<NodeId>,
    pub route: Option<usize>,
    pub crosses_modules: bool,
}

pub struct Flows {
    /// The best first.
    pub entry_points: Vec<EntryPoint>,
    pub all: Vec<Flow>,
    /// For each node, the flows through it and its step in each, from 1.
    steps: FxHashMap<NodeId, Vec<(usize, usize)>>,
}

impl Flow {
    pub fn process_type(&self) -> &'static str {
        if self.crosses_modules { "cross_community" } else { "intra_community" }
    }
}

impl Flows {
    pub(super) fn new(view: View) -> Flows {
        let entry_points = entry_points(view);
        let paths: Vec<Vec<Vec<NodeId>>> = entry_points.iter().map(|entry| paths(view, entry)).collect();
        let mut flows = Flows { entry_points, all: Vec::new(), steps: FxHashMap::default() };
        // Each entry point's best flow comes before any one's second.
        let rounds = (0..FLOWS_PER_ENTRY).flat_map(|round| {
            paths.iter().enumerate().filter_map(move |(entry, paths)| Some((entry, paths.get(round)?)))
        });
        for (entry, steps) in rounds {
            let route = flows.entry_points[entry].route;
            let is_part_of =
                |other: &Flow| route.is_none() && other.steps.windows(steps.len()).any(|part| part == steps);
            if flows.all.len() >= (view.index.graph().ids().len() / 10).max(20) || flows.all.iter().any(is_part_of) {
                continue;
            }
            let (first, last) = (view.index.node(steps[0]), view.index.node(steps[steps.len() - 1]));
            let inline = route.map(|route| &view.routes()[route]).filter(|route| route.handler.is_none());
            let start = inline.map_or_else(|| first.label(), |route| route.label());
            let cluster = |&step: &NodeId| view.clusters().place_of(view.index.node(step).file.id);
            let crosses_modules = steps.iter().any(|step| cluster(step) != cluster(&steps[0]));
            steps
                .iter()
                .zip(1..)
                .for_each(|(&node, step)| flows.steps.entry(node).or_default().push((flows.all.len(), step)));
            flows.all.push(Flow {
                label: format!("{start} → {}", last.label()),
                steps: steps.clone(),
                route,
                crosses_modules,
            });
        }
        flows
    }

    pub fn through(&self, node: NodeId) -> &[(usize, usize)] {
        self.steps.get(&node).map_or(&[], |steps| steps)
    }

    pub fn id(place: usize) -> String {
        format!("flow-{}", place + 1)
    }
}

fn is_source(view: View, node: NodeId) -> bool {
    view.index.node(node).file.record.role == Role::Source
}

fn callees(view: View, node: NodeId, lines: &RangeInclusive<u32>) -> Vec<NodeId> {
    let calls = view
        .index
        .graph()
        .outgoing(node)
        .iter()
        .filter(|arrow| arrow.kind == LinkKind::Call && arrow.other != node && lines.contains(&arrow.line));
    let mut seen = FxHashSet::default();
    calls
        .map(|arrow| arrow.other)
        .filter(|&callee| seen.insert(callee) && is_source(view, callee) && !view.index.node(callee).kind().is_data())
        .collect()
}

fn entry_points(view: View) -> Vec<EntryPoint> {
    let (graph, everywhere) = (view.index.graph(), 0..=u32::MAX);
    let mut entries = Vec::new();
    for (place, route) in view.routes().iter().enumerate() {
        let lines = if route.handler.is_some() { everywhere.clone() } else { route.line..=route.end_line };
        let node = graph.id(route.handler.unwrap_or(route.within)).filter(|&node| is_source(view, node));
        entries.extend(node.map(|node| EntryPoint { node, route: Some(place), lines, score: 1000.0 }));
    }
    let handlers: FxHashSet<NodeId> = entries.iter().map(|entry| entry.node).collect();
    for id in graph
        .ids()
        .filter(|&id| is_source(view, id) && !handlers.contains(&id) && view.index.node(id).kind().is_callable())
    {
        let (node, calls) = (view.index.node(id), callees(view, id, &everywhere).len() as f64);
        let users = graph
            .incoming(id)
            .iter()
            .filter(|arrow| arrow.kind != LinkKind::Import && !is_override(arrow.kind) && arrow.other != id);
        let (inside, outside): (Vec<&_>, Vec<&_>) =
            users.partition(|arrow| is_source(view, arrow.other) && view.index.node(arrow.other).symbol.is_some());
        let name = node.name().to_lowercase();
        let weight = match () {
            () if name == "main" => 100.0,
            () if !node.is_exported() || !graph.overridden(id).is_empty() && !name.starts_with("handle") => 0.2,
            () if STARTING_WORDS.iter().any(|word| name.starts_with(word)) => 2.0,
            () => 1.0,
        };
        // What tests and examples call, and little else does, is how users come in.
        let score = weight * calls.sqrt() * (outside.len() as f64 + std::f64::consts::E).ln()
            / (inside.len() + graph.undecided(node.name()).len().min(2) + 1) as f64;
        entries.extend((calls > 0.0).then(|| EntryPoint { node: id, route: None, lines: everywhere.clone(), score }));
    }
    entries.sort_by(|a, b| b.score.total_cmp(&a.score));
    entries.truncate(ENTRY_POINTS);
    entries
}

/// The longest of the shortest ways from an entry point, each through another of its callees.
fn paths(view: View, entry: &EntryPoint) -> Vec<Vec<NodeId>> {
    const VISITED: usize = 300;
    let (mut paths, mut seen, mut next) = (vec![vec![entry.node]], FxHashSet::from_iter([entry.node]), 0);
    while let Some(path) = paths.get(next).filter(|path| path.len() < *STEPS.end() && paths.len() < VISITED).cloned() {
        let mut callees =
            callees(view, path[path.len() - 1], &if next == 0 { entry.lines.clone() } else { 0..=u32::MAX });
        callees.retain(|callee| !seen.contains(callee));
        // A step that does much and is called by few is the work itself, not a helper.
        let graph = view.index.graph();
        callees.sort_by_key(|&callee| Reverse(graph.outgoing(callee).len() * 16 / (graph.incoming(callee).len() + 2)));
        paths.extend(
            callees
                .into_iter()
                .take(BRANCHES)
                .filter(|&callee| seen.insert(callee))
                .map(|callee| [&path[..], &[callee]].concat()),
        );
        next += 1;
    }
    paths.retain(|path| STEPS.contains(&path.len()));
    paths.sort_by_key(|path| Reverse(path.len()));
    let mut seconds = FxHashSet::default();
    paths.into_iter().filter(|path| seconds.insert(path[1])).take(FLOWS_PER_ENTRY).collect()
}
