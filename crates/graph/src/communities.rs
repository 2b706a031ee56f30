//! Groups of nodes with more weight between them than chance would give, by the Leiden algorithm.

use leiden_rs::{GraphDataBuilder, Leiden, LeidenConfig};

/// Each node's community, numbered in order of first appearance. The same edges give the same result.
///
/// Edges have no direction, and each pair comes once. A higher `resolution` gives smaller communities.
pub fn communities(nodes: usize, edges: &[(u32, u32, f64)], resolution: f64) -> Vec<u32> {
    let run = || {
        let mut builder = GraphDataBuilder::new(nodes);
        for &(one, other, weight) in edges {
            builder.add_edge(one as usize, other as usize, weight).ok()?;
        }
        let config = LeidenConfig { resolution, seed: Some(1), ..LeidenConfig::default() };
        Some(Leiden::new(config).run(&builder.build().ok()?).ok()?.partition.as_slice().to_vec())
    };
    let labels = if edges.is_empty() { None } else { run() }.unwrap_or_else(|| (0..nodes).collect());
    let mut numbers = std::collections::HashMap::new();
    let number = |label| {
        let next = numbers.len() as u32;
        *numbers.entry(label).or_insert(next)
    };
    labels.into_iter().map(number).collect()
}

/// The sets of two or more nodes that all reach each other, each sorted, the largest first.
pub fn cycles(graph: &crate::Graph) -> Vec<Vec<u32>> {
    let sets = petgraph::algo::kosaraju_scc(graph).into_iter().filter(|set| set.len() > 1);
    let mut sets: Vec<Vec<u32>> = sets.map(|set| set.into_iter().map(|node| node.index() as u32).collect()).collect();
    sets.iter_mut().for_each(|set| set.sort_unstable());
    sets.sort_by_key(|set| (std::cmp::Reverse(set.len()), set[0]));
    sets
}

#[cfg(test)]
mod tests {
    #[test]
    fn two_triangles_with_one_bridge_are_two_communities() {
        let edges = [(0, 1), (1, 2), (0, 2), (3, 4), (4, 5), (3, 5), (2, 3)].map(|(one, other)| (one, other, 1.0));
        assert_eq!(super::communities(7, &edges, 1.0), [0, 0, 0, 1, 1, 1, 2]);
    }
}
