//! Algorithms on weighted directed graphs. Knows nothing of code.

mod communities;
mod pagerank;

pub use communities::communities;
pub use pagerank::pagerank;

/// Nodes are numbered from 0, and an edge's weight says how strongly its source depends on its target.
pub type Graph = petgraph::graph::DiGraph<(), f32>;

pub fn graph(nodes: usize, edges: impl IntoIterator<Item = (u32, u32, f32)>) -> Graph {
    let mut graph = Graph::with_capacity(nodes, 0);
    (0..nodes).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(edges);
    graph
}

/// The sets of two or more nodes that all reach each other, each sorted, the largest first.
pub fn cycles(graph: &Graph) -> Vec<Vec<u32>> {
    let sets = petgraph::algo::kosaraju_scc(graph).into_iter().filter(|set| set.len() > 1);
    let mut sets: Vec<Vec<u32>> = sets.map(|set| set.into_iter().map(|node| node.index() as u32).collect()).collect();
    sets.iter_mut().for_each(|set| set.sort_unstable());
    sets.sort_by_key(|set| (std::cmp::Reverse(set.len()), set[0]));
    sets
}
