//! Algorithms on weighted directed graphs. Knows nothing of code.

mod communities;
mod pagerank;

pub use communities::{communities, cycles};
pub use pagerank::pagerank;

/// Nodes are numbered from 0, and an edge's weight says how strongly its source depends on its target.
pub type Graph = petgraph::graph::DiGraph<(), f32>;

pub fn graph(nodes: usize, edges: impl IntoIterator<Item = (u32, u32, f32)>) -> Graph {
    let mut graph = Graph::with_capacity(nodes, 0);
    (0..nodes).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(edges);
    graph
}
