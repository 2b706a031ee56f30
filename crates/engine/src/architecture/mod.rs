//! The shape of a codebase: modules, routes, flows, and what matters most.
//!
//! Invariant: each part is worked out when it is first asked for, so that no edit pays for it, and from paths rather
//! than ids, so that the same code gives the same result.

mod clusters;
mod flows;
mod routes;

use std::sync::OnceLock;

use naksh_model::LinkKind;

pub use clusters::{Cluster, Clusters};
pub use flows::{Flow, Flows};
pub use routes::Route;

use crate::answers::View;
use crate::roles::Role;

#[derive(Default)]
pub struct Architecture {
    clusters: OnceLock<Clusters>,
    routes: OnceLock<Vec<Route>>,
    flows: OnceLock<Flows>,
    symbol_ranks: OnceLock<Vec<f64>>,
}

impl<'a> View<'a> {
    pub fn clusters(self) -> &'a Clusters {
        self.index.derived.architecture.clusters.get_or_init(|| Clusters::new(self.index))
    }

    pub fn routes(self) -> &'a [Route] {
        self.index.derived.architecture.routes.get_or_init(|| routes::find(self))
    }

    pub fn flows(self) -> &'a Flows {
        self.index.derived.architecture.flows.get_or_init(|| Flows::new(self))
    }

    /// PageRank over the uses in source files, by node. The highest is 1.
    pub fn symbol_ranks(self) -> &'a [f64] {
        self.index.derived.architecture.symbol_ranks.get_or_init(|| {
            let (graph, mut edges) = (self.index.graph(), Vec::new());
            let is_source = |id| self.index.node(id).file.record.role == Role::Source;
            for source in graph.ids().filter(|&id| is_source(id)) {
                let uses = graph
                    .outgoing(source)
                    .iter()
                    .filter(|arrow| arrow.kind != LinkKind::Import && arrow.other != source);
                let mut targets: Vec<_> = uses
                    .map(|arrow| arrow.other)
                    .filter(|&id| is_source(id) && !self.index.node(id).kind().is_data())
                    .collect();
                targets.sort_unstable();
                targets.dedup();
                edges.extend(targets.into_iter().map(|target| (source, target, 1.0)));
            }
            let ranks = naksh_graph::pagerank(&naksh_graph::graph(graph.ids().len(), edges));
            let highest = ranks.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
            ranks.into_iter().map(|rank| rank / highest).collect()
        })
    }
}
