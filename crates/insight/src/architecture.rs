//! The shape of a codebase: modules, flows, and what matters most.
//!
//! Each of these products takes the whole workspace to make, so no edit pays for one. A server makes them when it is
//! quiet, and a question about one symbol or one change uses the last that were made, and says so if they lag. They
//! name files by path and symbols by [`Anchor`](naksh_index::Anchor), so they can be read beside a later snapshot.

use std::collections::BTreeMap;

use naksh_index::{NodeId, Role, Route};
use naksh_model::LinkKind;

use crate::products::{Follows, Made, Product};
use crate::ranking::LatestCommits;
use crate::ranks::{FileRanks, SymbolRanks};
use crate::{Clusters, Flows, Insight, Lag, Pinned};

/// The latest of each product.
#[derive(Default)]
pub struct Architecture {
    clusters: Product<Clusters>,
    flows: Product<Flows>,
    file_ranks: Product<FileRanks>,
    symbol_ranks: Product<SymbolRanks>,
    pub(crate) commits: LatestCommits,
}

impl<'a> Insight<'a> {
    pub fn clusters(self) -> &'a Clusters {
        let product = &self.architecture.clusters;
        let made = self.pinned.clusters.get_or_init(|| {
            self.lagging(product).unwrap_or_else(|| product.current(self.index, Follows::Shape, Clusters::new))
        });
        self.note_lag(made)
    }

    /// They never lag.
    pub fn routes(self) -> &'a [Route] {
        &self.index.routes().all
    }

    pub fn flows(self) -> &'a Flows {
        let product = &self.architecture.flows;
        let make = |_: &_| Flows::new(Insight { pinned: &Pinned::current(), ..self });
        let made = (self.pinned.flows)
            .get_or_init(|| self.lagging(product).unwrap_or_else(|| product.current(self.index, Follows::Text, make)));
        self.note_lag(made)
    }

    /// They only put things in order, so their lag goes unsaid.
    pub fn file_ranks(self) -> &'a FileRanks {
        let product = &self.architecture.file_ranks;
        let made = self.pinned.file_ranks.get_or_init(|| {
            let lagging = self.lagging(product).filter(|made| !made.is_placeholder());
            lagging.unwrap_or_else(|| product.current(self.index, Follows::Shape, FileRanks::new))
        });
        &made.value
    }

    pub fn symbol_ranks(self) -> &'a SymbolRanks {
        let product = &self.architecture.symbol_ranks;
        let made = self.pinned.symbol_ranks.get_or_init(|| {
            self.lagging(product).unwrap_or_else(|| product.current(self.index, Follows::Shape, SymbolRanks::new))
        });
        self.note_lag(made)
    }

    /// The flows that hold any of `nodes`, each with those steps.
    pub fn flows_through(self, nodes: &[NodeId]) -> Vec<(usize, Vec<usize>)> {
        let mut flows: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        nodes
            .iter()
            .flat_map(|&node| self.flows().through(self.index.node(node)))
            .for_each(|&(flow, step)| flows.entry(flow).or_default().push(step));
        flows.values_mut().for_each(|steps| steps.sort_unstable());
        flows.into_iter().collect()
    }

    /// Whether the flows lag, and one that they lack could pass through any of `nodes`.
    pub fn may_miss_flows(self, nodes: &[NodeId]) -> bool {
        self.flows();
        let graph = self.index.graph();
        let is_source = |id: NodeId| self.index.node(id).file.record.role == Role::Source;
        let is_step = |id: NodeId| {
            let mut arrows = graph.outgoing(id).into_iter().chain(graph.incoming(id));
            arrows.any(|arrow| arrow.kind == LinkKind::Call && is_source(arrow.other))
        };
        self.pinned.lag() != Lag::None && nodes.iter().any(|&id| is_source(id) && is_step(id))
    }

    /// Makes one product after another, for as long as `goes_on` says so.
    pub fn make_products(self, goes_on: impl Fn() -> bool) {
        let architecture = &self.architecture;
        // Short of a change of shape, only the name of a route can make the flows differ.
        let keeps_flows = self.index.is_large() && architecture.flows.is_current(self.index, Follows::Shape);
        if goes_on() {
            self.file_ranks();
        }
        // In a large workspace they take seconds, which a server spends only once it has been asked.
        let is_small = !self.index.is_large();
        if goes_on() && (is_small || architecture.clusters.is_wanted()) {
            self.clusters();
        }
        if goes_on() && !keeps_flows && (is_small || architecture.flows.is_wanted()) {
            self.flows();
        }
        if goes_on() && architecture.symbol_ranks.is_wanted() {
            self.symbol_ranks();
        }
        if goes_on() && architecture.commits.is_wanted() {
            architecture.commits.refresh(self);
        }
    }

    fn note_lag<T>(self, made: &'a Made<T>) -> &'a T {
        self.pinned.note(made.lag_behind(self.index));
        &made.value
    }
}
