//! PageRank by sparse iteration. petgraph's own takes time quadratic in the number of nodes.

use crate::Graph;

const DAMPING: f64 = 0.85;
const TOLERANCE: f64 = 1e-6;
const MAX_ROUNDS: usize = 100;

/// One rank for each node. They add up to 1.
pub fn pagerank(graph: &Graph) -> Vec<f64> {
    let count = graph.node_count();
    let mut outflow = vec![0.0; count];
    for edge in graph.raw_edges() {
        outflow[edge.source().index()] += f64::from(edge.weight);
    }
    let mut ranks = vec![1.0 / count as f64; count];
    for _ in 0..MAX_ROUNDS {
        let stranded: f64 =
            ranks.iter().zip(&outflow).filter(|(_, outflow)| **outflow == 0.0).map(|(rank, _)| rank).sum();
        let mut next = vec![(1.0 - DAMPING + DAMPING * stranded) / count as f64; count];
        for edge in graph.raw_edges() {
            let source = edge.source().index();
            next[edge.target().index()] += DAMPING * ranks[source] * f64::from(edge.weight) / outflow[source];
        }
        let change: f64 = next.iter().zip(&ranks).map(|(new, old)| (new - old).abs()).sum();
        ranks = next;
        if change < TOLERANCE {
            break;
        }
    }
    ranks
}

#[cfg(test)]
mod tests {
    #[test]
    fn matches_the_closed_form_for_a_star() {
        let ranks = super::pagerank(&crate::graph(3, [(1, 0, 1.0), (2, 0, 1.0)]));
        let leaf = 1.0 / (3.0 + 2.0 * super::DAMPING);
        assert!((ranks[1] - leaf).abs() < 1e-5 && (ranks[0] - (1.0 - 2.0 * leaf)).abs() < 1e-5, "{ranks:?}");
    }
}
