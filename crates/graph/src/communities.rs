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

#[cfg(test)]
mod tests {
    #[test]
    fn two_triangles_with_one_bridge_are_two_communities() {
        let edges = [(0, 1), (1, 2), (0, 2), (3, 4), (4, 5), (3, 5), (2, 3)].map(|(one, other)| (one, other, 1.0));
        assert_eq!(super::communities(7, &edges, 1.0), [0, 0, 0, 1, 1, 1, 2]);
    }
}
