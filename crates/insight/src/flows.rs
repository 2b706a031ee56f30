//! Execution flows: chains of proven calls from the places where the program is entered.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use naksh_ide::Analysis;
use naksh_index::{Anchor, File, Node, NodeId, Role, Snapshot, is_override};
use naksh_model::{LinkKind, SymbolKey, SymbolRef};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Insight;

const ENTRY_POINTS: usize = 200;
/// Routes and `main` functions are no guesses, and more of them are kept.
const DECLARED_ENTRY_POINTS: usize = 1000;
const STEPS: RangeInclusive<usize> = 3..=10;
const BRANCHES: usize = 4;
const FLOWS_PER_ENTRY: usize = 3;
/// The beginnings of names that people give to where work starts.
const STARTING_WORDS: [&str; 9] = ["handle", "run", "serve", "start", "exec", "process", "dispatch", "on_", "cli"];

pub struct EntryPoint {
    pub anchor: Anchor,
    /// The label of its route.
    pub route: Option<String>,
    /// It has a route, or the name at which its language starts a program.
    pub is_declared: bool,
}

/// An entry point while the flows are made.
struct Entry {
    node: NodeId,
    /// The place of its route.
    route: Option<usize>,
    /// The lines whose calls count, which are fewer than the node's for a handler written in place.
    lines: RangeInclusive<u32>,
    is_declared: bool,
    score: f64,
}

pub struct Flow {
    pub label: String,
    pub steps: Vec<Anchor>,
    /// The label of the route that it serves.
    pub route: Option<String>,
    pub crosses_modules: bool,
}

#[derive(Default)]
pub struct Flows {
    /// The best first.
    pub entry_points: Vec<EntryPoint>,
    pub all: Vec<Flow>,
    /// For each node, the flows through it and its step in each, from 1.
    steps: FxHashMap<Anchor, Vec<(usize, usize)>>,
}

/// How often a symbol is linked to.
#[derive(Clone, Copy, Default)]
struct Uses {
    all: u32,
    /// By symbols of the source, less imports, overrides and recursion.
    inside: u32,
    /// Likewise by tests, examples and the top of a file.
    outside: u32,
}

type UseCounts = FxHashMap<SymbolRef, Uses>;

impl Flow {
    /// Those of its steps that `index` has.
    pub fn steps_in(&self, index: &Snapshot) -> Vec<NodeId> {
        self.steps.iter().filter_map(|step| index.graph().find(step)).collect()
    }

    pub fn process_type(&self) -> &'static str {
        if self.crosses_modules { "cross_community" } else { "intra_community" }
    }
}

impl Flows {
    pub(crate) fn new(view: Insight) -> Flows {
        let uses = count_uses(view.index);
        let entries = entry_points(view, &uses);
        let mut onward = FxHashMap::default();
        let mut work = Work { view, uses: &uses, known: FxHashMap::default() };
        let paths: Vec<Vec<Vec<NodeId>>> =
            entries.iter().map(|entry| paths(view, &mut work, &mut onward, entry)).collect();
        let label = |route: Option<usize>| route.map(|route| view.routes()[route].label());
        let anchor = |&node: &NodeId| view.index.node(node).anchor();
        let entry_points = entries
            .iter()
            .map(|entry| EntryPoint {
                anchor: anchor(&entry.node),
                route: label(entry.route),
                is_declared: entry.is_declared,
            })
            .collect();
        let mut flows = Flows { entry_points, ..Flows::default() };
        let mut taken: Vec<&[NodeId]> = Vec::new();
        let mut names = FxHashSet::default();
        // Each entry point's best flow comes before any one's second.
        let rounds = (0..FLOWS_PER_ENTRY).flat_map(|round| {
            paths.iter().enumerate().filter_map(move |(entry, paths)| Some((entry, paths.get(round)?)))
        });
        for (entry, steps) in rounds {
            let route = entries[entry].route;
            let is_part_of =
                |other: &&[NodeId]| route.is_none() && other.windows(steps.len()).any(|part| part == steps);
            if taken.len() >= (view.index.graph().node_count() / 10).max(20) || taken.iter().any(is_part_of) {
                continue;
            }
            let name = name_of(view, &mut work, label(route), steps, &names);
            names.insert(name.clone());
            let cluster = |&step: &NodeId| view.clusters().place_of(view.index.node(step).file);
            let crosses_modules = steps.iter().any(|step| cluster(step) != cluster(&steps[0]));
            for (node, step) in steps.iter().zip(1..) {
                flows.steps.entry(anchor(node)).or_default().push((flows.all.len(), step));
            }
            taken.push(steps);
            flows.all.push(Flow {
                label: name,
                steps: steps.iter().map(anchor).collect(),
                route: label(route),
                crosses_modules,
            });
        }
        flows
    }

    pub fn through(&self, node: Node) -> &[(usize, usize)] {
        self.steps.get(&node.anchor()).map_or(&[], |steps| steps)
    }

    pub fn id(place: usize) -> String {
        format!("flow-{}", place + 1)
    }
}

fn is_source(view: Insight, node: NodeId) -> bool {
    view.index.node(node).file.record.role == Role::Source
}

fn callees(view: Insight, node: NodeId, lines: &RangeInclusive<u32>) -> Vec<NodeId> {
    let calls = view
        .index
        .graph()
        .outgoing(node)
        .into_iter()
        .filter(|arrow| arrow.kind == LinkKind::Call && arrow.other != node && lines.contains(&arrow.line));
    let mut seen = FxHashSet::default();
    calls
        .map(|arrow| arrow.other)
        .filter(|&callee| seen.insert(callee) && is_source(view, callee) && !view.index.node(callee).kind().is_data())
        .collect()
}

fn count_uses(index: &Snapshot) -> UseCounts {
    let mut counts = UseCounts::default();
    let mut count = |file: &File| {
        for link in &file.links.proven {
            let uses = counts.entry(link.target).or_default();
            uses.all += 1;
            if link.kind == LinkKind::Import || is_override(link.kind) || link.target == file.reference(link.source) {
                continue;
            }
            if file.record.role == Role::Source && link.source != SymbolKey::FILE {
                uses.inside += 1;
            } else {
                uses.outside += 1;
            }
        }
    };
    index.for_each_batch(|_, files| files.into_iter().for_each(&mut count));
    counts
}

fn entry_points(view: Insight, uses: &UseCounts) -> Vec<Entry> {
    let graph = view.index.graph();
    let everywhere = 0..=u32::MAX;
    let mut entries = Vec::new();
    for (place, route) in view.routes().iter().enumerate() {
        let lines = if route.handler.is_some() { everywhere.clone() } else { route.line..=route.end_line };
        let node = graph.id(route.handler.unwrap_or(route.within)).filter(|&node| is_source(view, node));
        entries.extend(node.map(|node| Entry { node, route: Some(place), lines, is_declared: true, score: 1000.0 }));
    }
    let handlers: FxHashSet<NodeId> = entries.iter().map(|entry| entry.node).collect();
    view.index.for_each_batch(|index, files| {
        let ids = files.into_iter().filter(|file| file.record.role == Role::Source).flat_map(|file| graph.ids_in(file));
        let view = Insight { analysis: Analysis { index, ..view.analysis }, ..view };
        entries.extend(ids.filter(|id| !handlers.contains(id)).filter_map(|id| as_entry(view, uses, id)));
    });
    entries.sort_by(|a, b| b.is_declared.cmp(&a.is_declared).then(b.score.total_cmp(&a.score)));
    let declared = entries.iter().filter(|entry| entry.is_declared).count();
    entries.truncate(declared.clamp(ENTRY_POINTS, DECLARED_ENTRY_POINTS));
    entries
}

/// `None` unless it is a function that calls another.
fn as_entry(view: Insight, uses: &UseCounts, id: NodeId) -> Option<Entry> {
    let graph = view.index.graph();
    let node = view.index.node(id);
    let everywhere = 0..=u32::MAX;
    let calls = if node.kind().is_callable() { callees(view, id, &everywhere).len() as f64 } else { 0.0 };
    if calls == 0.0 {
        return None;
    }
    let Uses { inside, outside, .. } = uses.get(&node.reference()).copied().unwrap_or_default();
    let name = node.name().to_lowercase();
    let is_declared =
        view.language(node.file).is_some_and(|language| language.conventions().is_entry_point(node.name()));
    let weight = match () {
        () if is_declared => 100.0,
        () if !node.is_exported() || !graph.overridden(id).is_empty() && !name.starts_with("handle") => 0.2,
        () if STARTING_WORDS.iter().any(|word| name.starts_with(word)) => 2.0,
        () => 1.0,
    };
    // What tests and examples call, and little else does, is how users come in.
    let doubts = graph.holders_of_undecided(node.name()).take(2).count();
    let score =
        weight * calls.sqrt() * (f64::from(outside) + std::f64::consts::E).ln() / (inside as usize + doubts + 1) as f64;
    Some(Entry { node: id, route: None, lines: everywhere, is_declared, score })
}

/// A step that does much and is used by few is the work itself, not a helper.
struct Work<'a, 'u> {
    view: Insight<'a>,
    uses: &'u UseCounts,
    known: FxHashMap<NodeId, usize>,
}

impl Work<'_, '_> {
    fn of(&mut self, node: NodeId) -> usize {
        let index = self.view.index;
        let uses = self.uses;
        *self.known.entry(node).or_insert_with(|| {
            let users = uses.get(&index.node(node).reference()).map_or(0, |uses| uses.inside as usize);
            index.graph().outgoing(node).len() * 64 / (users + 2)
        })
    }

    /// The steps after the first, each with its work, which counts for less the further it is from the entry point.
    fn along(&mut self, steps: &[NodeId]) -> Vec<(NodeId, usize)> {
        steps.iter().enumerate().skip(1).map(|(depth, &step)| (step, self.of(step) / depth)).collect()
    }
}

/// Where it is entered and the step that does the work, such as `PUT /feeds/{id} → UpdateFeed`. It is none of `taken`.
fn name_of(
    view: Insight,
    work: &mut Work,
    route: Option<String>,
    steps: &[NodeId],
    taken: &FxHashSet<String>,
) -> String {
    let entry = view.index.node(steps[0]);
    let start = route.unwrap_or_else(|| entry.label());
    let busiest = work.along(steps).into_iter().min_by_key(|&(_, work)| Reverse(work));
    let plain = format!("{start} → {}", busiest.map_or(entry, |(step, _)| view.index.node(step)).label());
    let mut name = plain.clone();
    let mut attempt = 1;
    while taken.contains(&name) {
        let number = if attempt > 1 { format!(" {attempt}") } else { String::new() };
        name = format!("{plain} ({}){number}", entry.file.path());
        attempt += 1;
    }
    name
}

/// The one that does most work comes first.
fn next_steps(view: Insight, work: &mut Work, node: NodeId, lines: &RangeInclusive<u32>) -> Vec<NodeId> {
    let mut steps = callees(view, node, lines);
    steps.sort_by_cached_key(|&callee| Reverse(work.of(callee)));
    steps
}

/// Of the shortest ways from an entry point, those that do most work, each through another of its callees.
///
/// `onward` keeps the next steps of each node that any entry point has reached.
fn paths(
    view: Insight,
    work: &mut Work,
    onward: &mut FxHashMap<NodeId, Vec<NodeId>>,
    entry: &Entry,
) -> Vec<Vec<NodeId>> {
    const VISITED: usize = 300;
    let mut paths = vec![vec![entry.node]];
    let mut seen = FxHashSet::from_iter([entry.node]);
    let mut next = 0;
    while let Some(path) = paths.get(next).filter(|path| path.len() < *STEPS.end() && paths.len() < VISITED).cloned() {
        let last = path[path.len() - 1];
        let mut callees = if next == 0 {
            next_steps(view, work, last, &entry.lines)
        } else {
            onward.entry(last).or_insert_with(|| next_steps(view, work, last, &(0..=u32::MAX))).clone()
        };
        callees.retain(|callee| !seen.contains(callee));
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
    paths.sort_by_cached_key(|path| {
        Reverse((work.along(path).iter().map(|&(_, work)| work).sum::<usize>(), path.len()))
    });
    let mut seconds = FxHashSet::default();
    paths.into_iter().filter(|path| seconds.insert(path[1])).take(FLOWS_PER_ENTRY).collect()
}
