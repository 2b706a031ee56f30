//! All chains from some changed code to tests, as a small graph that can be walked many times.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use naksh_index::NodeId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cases::Case;
use super::leads::{Cost, Lead, Leads, Vertex};
use crate::Analysis;

/// In a very large workspace, undecided uses lead from any symbol to nearly all others.
const MOST_POSSIBLE: usize = 30_000;
const MOST_PROVEN: usize = 200_000;
/// More than any chain of proven links costs.
const DOUBT: Cost = 1 << 20;

struct Edge {
    to: usize,
    cost: Cost,
    is_possible: bool,
}

pub struct Chains<'a> {
    /// The seeds come first.
    pub vertices: Vec<Vertex<'a>>,
    pub seed_count: usize,
    pub is_cut: bool,
    edges: Vec<Vec<Edge>>,
    places: FxHashMap<Vertex<'a>, usize>,
}

/// How a vertex is best reached.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub cost: Cost,
    from: Option<usize>,
}

impl<'a> Chains<'a> {
    pub fn from(view: Analysis<'a>, seeds: Vec<Vertex<'a>>) -> Chains<'a> {
        let mut chains = Chains {
            vertices: Vec::new(),
            seed_count: 0,
            is_cut: false,
            edges: Vec::new(),
            places: FxHashMap::default(),
        };
        for seed in seeds {
            chains.place_of(seed);
        }
        chains.seed_count = chains.vertices.len();
        if view.index.totals.files_among_tests + view.index.totals.test_files > 0 {
            chains.explore(view);
        }
        chains
    }

    fn place_of(&mut self, vertex: Vertex<'a>) -> usize {
        *self.places.entry(vertex).or_insert_with_key(|vertex| {
            self.vertices.push(vertex.clone());
            self.edges.push(Vec::new());
            self.vertices.len() - 1
        })
    }

    /// Follows all proven links before any undecided one.
    fn explore(&mut self, view: Analysis<'a>) {
        let mut leads = Leads::new(view);
        let mut expanded = FxHashSet::default();
        let mut pending: VecDeque<usize> = (0..self.seed_count).collect();
        let mut doubted = VecDeque::new();
        for most in [MOST_PROVEN, MOST_POSSIBLE] {
            let limit = expanded.len() + most;
            while let Some(place) = pending.pop_front() {
                if expanded.len() >= limit || view.cancel.is_cancelled() {
                    self.is_cut = true;
                    break;
                }
                if !expanded.insert(place) {
                    continue;
                }
                for Lead { to, cost, is_possible } in leads.from(&self.vertices[place]) {
                    let to = self.place_of(to);
                    self.edges[place].push(Edge { to, cost, is_possible });
                    if matches!(self.vertices[to], Vertex::Case(_)) {
                        continue;
                    }
                    if is_possible && most == MOST_PROVEN { doubted.push_back(to) } else { pending.push_back(to) }
                }
            }
            pending = std::mem::take(&mut doubted);
        }
        self.is_cut |= leads.is_cut;
    }

    /// By Dijkstra's algorithm. `doubt` is added for the first undecided use of a chain.
    pub fn arrivals(&self, seeds: &[usize], doubt: Cost) -> Vec<Option<Arrival>> {
        let mut arrivals = vec![None; self.vertices.len()];
        let mut queue: BinaryHeap<_> = seeds.iter().map(|&seed| Reverse((0, seed, None))).collect();
        while let Some(Reverse((cost, place, from))) = queue.pop() {
            if arrivals[place].is_some() {
                continue;
            }
            arrivals[place] = Some(Arrival { cost, from });
            for edge in self.edges[place].iter().filter(|edge| arrivals[edge.to].is_none()) {
                let extra = if edge.is_possible && cost < doubt { doubt } else { 0 };
                queue.push(Reverse((cost + edge.cost + extra, edge.to, Some(place))));
            }
        }
        arrivals
    }

    /// Each test with its chain, and whether that is only possible. Proven ones come first, the nearest first.
    pub fn nearest_cases(&self) -> Vec<(&Case<'a>, Vec<NodeId>, bool)> {
        let arrivals = self.arrivals(&Vec::from_iter(0..self.seed_count), DOUBT);
        let mut reached: Vec<(Arrival, &Case)> = self.cases(&arrivals).collect();
        reached.sort_by_key(|(arrival, _)| arrival.cost);
        let mut cases = Vec::new();
        for (arrival, case) in reached {
            let places = std::iter::successors(arrival.from, |&place| arrivals[place]?.from);
            let mut via: Vec<NodeId> = places.filter_map(|place| self.vertices[place].node()).collect();
            if via.len() > 1 && case.symbol == Some(via[0]) {
                via.remove(0);
            }
            cases.push((case, via, arrival.cost >= DOUBT));
        }
        cases
    }

    pub fn cases<'s>(&'s self, arrivals: &[Option<Arrival>]) -> impl Iterator<Item = (Arrival, &'s Case<'a>)> {
        self.vertices.iter().zip(arrivals).filter_map(|(vertex, arrival)| match vertex {
            Vertex::Case(case) => Some(((*arrival)?, case)),
            _ => None,
        })
    }

    /// The seeds from which a chain leads to a test.
    pub fn tested_nodes(&self) -> FxHashSet<NodeId> {
        let mut sources = vec![Vec::new(); self.vertices.len()];
        for (place, edges) in self.edges.iter().enumerate() {
            edges.iter().for_each(|edge| sources[edge.to].push(place));
        }
        let mut is_tested: Vec<bool> = self.vertices.iter().map(|vertex| matches!(vertex, Vertex::Case(_))).collect();
        let mut pending: Vec<usize> = (0..is_tested.len()).filter(|&place| is_tested[place]).collect();
        while let Some(place) = pending.pop() {
            for &source in &sources[place] {
                if !std::mem::replace(&mut is_tested[source], true) {
                    pending.push(source);
                }
            }
        }
        let seeds = (0..self.seed_count).filter(|&seed| is_tested[seed]);
        seeds.filter_map(|seed| self.vertices[seed].node()).collect()
    }
}
