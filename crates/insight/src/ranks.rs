//! What matters most, by PageRank.

use naksh_index::{Anchor, File, Node, NodeId, Role, Snapshot};
use naksh_model::{FileId, LinkKind, Name};
use rustc_hash::FxHashMap;

/// Over the dependencies between files. They add up to 1.
#[derive(Default)]
pub struct FileRanks {
    by_path: FxHashMap<Name, f64>,
    pub highest: f64,
}

impl FileRanks {
    pub(crate) fn new(index: &Snapshot) -> FileRanks {
        let paths: Vec<(FileId, &str)> = index.paths_under("").collect();
        let edges_of = |&(id, _): &(FileId, &str)| {
            let mut targets = index.dependencies_of(id);
            targets.retain(|&(target, _)| index.path_of(target).is_some());
            targets.sort_unstable_by_key(|&(target, _)| index.rank(target));
            targets.into_iter().map(move |(target, count)| (index.rank(id), index.rank(target), (count as f32).sqrt()))
        };
        let ranks = naksh_graph::pagerank(&naksh_graph::graph(paths.len(), paths.iter().flat_map(edges_of)));
        FileRanks {
            highest: ranks.iter().copied().fold(f64::MIN_POSITIVE, f64::max),
            by_path: paths.iter().map(|(_, path)| Name::of(path)).zip(ranks).collect(),
        }
    }

    pub fn of(&self, file: &File) -> f64 {
        self.by_path.get(&Name::of(file.path())).copied().unwrap_or_default()
    }
}

/// Over the uses in source files. The highest is 1.
#[derive(Default)]
pub struct SymbolRanks {
    used: FxHashMap<Anchor, f64>,
    /// The rank of all that nothing uses.
    lowest: f64,
}

impl SymbolRanks {
    pub(crate) fn new(index: &Snapshot) -> SymbolRanks {
        let graph = index.graph();
        let is_source = |id| index.node(id).file.record.role == Role::Source;
        let mut numbers: FxHashMap<NodeId, u32> = FxHashMap::default();
        let mut number = |id| {
            // The first stands for the nodes without edges.
            let next = numbers.len() as u32 + 1;
            *numbers.entry(id).or_insert(next)
        };
        let mut edges = Vec::new();
        for source in graph.ids().filter(|&id| is_source(id)) {
            let uses = graph.outgoing(source).into_iter().filter(|arrow| arrow.kind != LinkKind::Import);
            let mut targets: Vec<NodeId> = uses.map(|arrow| arrow.other).collect();
            targets.retain(|&id| id != source && is_source(id) && !index.node(id).kind().is_data());
            targets.sort_unstable();
            targets.dedup();
            for target in targets {
                edges.push((number(source), number(target), 1.0));
            }
        }
        let ranks = naksh_graph::pagerank(&naksh_graph::graph(numbers.len() + 1, edges));
        let highest = ranks.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let used = numbers.into_iter().filter(|&(_, number)| ranks[number as usize] > ranks[0]);
        SymbolRanks {
            used: used.map(|(id, number)| (index.node(id).anchor(), ranks[number as usize] / highest)).collect(),
            lowest: ranks[0] / highest,
        }
    }

    pub fn of(&self, node: Node) -> f64 {
        self.used.get(&node.anchor()).copied().unwrap_or(self.lowest)
    }
}
