//! All chains from some changed code to tests, as a small graph that can be walked many times.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use naksh_index::NodeId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cases::Case;
use super::leads::{Cost, Lead, Leads, Vertex};
use crate::Analysis;

const MOST_PROVEN: usize = 200_000;
/// Undecided uses lead from any symbol to nearly all others, so the search behind them has two limits: one for code
/// that has tests already, and one for code that has none yet.
const MOST_POSSIBLE: usize = 5_000;
const MOST_POSSIBLE_FOR_UNTESTED: usize = 30_000;
/// From its first undecided step on, a chain that costs more has less than one chance in fifty.
const FAR_FETCHED: Cost = 400;
/// How much further each round goes for the code that has no test yet.
const FURTHER: Cost = 100;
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
    /// `None` for a vertex that has not been followed.
    edges: Vec<Option<Vec<Edge>>>,
    places: FxHashMap<Vertex<'a>, usize>,
}

/// The vertices behind an undecided use that are still to be followed, the likeliest first.
type Doubted = BinaryHeap<Reverse<(Cost, usize)>>;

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
            self.edges.push(None);
            self.vertices.len() - 1
        })
    }

    fn edges_of(&self, place: usize) -> &[Edge] {
        self.edges[place].as_deref().unwrap_or_default()
    }

    /// Follows all proven links before any undecided one, and far-fetched chains only from code that has no test yet.
    fn explore(&mut self, view: Analysis<'a>) {
        let mut leads = Leads::new(view);
        let mut doubted = self.follow_proven(view, &mut leads);
        let mut allowed = MOST_POSSIBLE;
        let mut ceiling = FAR_FETCHED;
        let mut followed = 0;
        while !doubted.is_empty() && followed < MOST_POSSIBLE_FOR_UNTESTED && !view.cancel.is_cancelled() {
            followed += self.follow_doubted(&mut leads, &mut doubted, ceiling, allowed);
            self.is_cut |= doubted.peek().is_some_and(|&Reverse((cost, _))| cost <= ceiling);
            let is_wanted = self.reached_from_untested();
            doubted.retain(|&Reverse((_, place))| is_wanted[place]);
            allowed = MOST_POSSIBLE_FOR_UNTESTED - followed;
            ceiling += FURTHER;
        }
        self.is_cut |= leads.is_cut || !doubted.is_empty();
    }

    /// False if it has been followed before.
    fn follow(&mut self, leads: &mut Leads<'a>, place: usize) -> bool {
        if self.edges[place].is_some() {
            return false;
        }
        let found = leads.from(&self.vertices[place]);
        let edge = |Lead { to, cost, is_possible }| Edge { to: self.place_of(to), cost, is_possible };
        let edges = found.into_iter().map(edge).collect();
        self.edges[place] = Some(edges);
        true
    }

    fn onward_from(&self, place: usize) -> impl Iterator<Item = &Edge> {
        let is_open =
            |edge: &&Edge| self.edges[edge.to].is_none() && !matches!(self.vertices[edge.to], Vertex::Case(_));
        self.edges_of(place).iter().filter(is_open)
    }

    fn follow_proven(&mut self, view: Analysis<'a>, leads: &mut Leads<'a>) -> Doubted {
        let mut pending: VecDeque<usize> = (0..self.seed_count).collect();
        let mut doubted = Doubted::new();
        let mut followed = 0;
        while let Some(place) = pending.pop_front() {
            if followed >= MOST_PROVEN || view.cancel.is_cancelled() {
                self.is_cut = true;
                break;
            }
            if self.follow(leads, place) {
                followed += 1;
                for edge in self.onward_from(place) {
                    if edge.is_possible {
                        doubted.push(Reverse((edge.cost, edge.to)))
                    } else {
                        pending.push_back(edge.to)
                    }
                }
            }
        }
        doubted
    }

    /// Follows at most `allowed` vertices, none of which costs more than `ceiling`. Gives their number.
    fn follow_doubted(&mut self, leads: &mut Leads<'a>, doubted: &mut Doubted, ceiling: Cost, allowed: usize) -> usize {
        let mut followed = 0;
        while let Some(&Reverse((cost, place))) = doubted.peek() {
            if self.edges[place].is_none() && (cost > ceiling || followed == allowed) {
                break;
            }
            doubted.pop();
            if self.follow(leads, place) {
                followed += 1;
                doubted.extend(self.onward_from(place).map(|edge| Reverse((cost + edge.cost, edge.to))));
            }
        }
        followed
    }

    /// For each vertex, whether a seed that has no test leads to it.
    fn reached_from_untested(&self) -> Vec<bool> {
        let is_tested = self.leads_to_a_test();
        let seeds: Vec<usize> = (0..self.seed_count).filter(|&seed| !is_tested[seed]).collect();
        self.arrivals(&seeds, 0).iter().map(Option::is_some).collect()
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
            for edge in self.edges_of(place).iter().filter(|edge| arrivals[edge.to].is_none()) {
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

    fn leads_to_a_test(&self) -> Vec<bool> {
        let mut sources = vec![Vec::new(); self.vertices.len()];
        for place in 0..self.vertices.len() {
            self.edges_of(place).iter().for_each(|edge| sources[edge.to].push(place));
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
        is_tested
    }

    /// The seeds from which a chain leads to a test.
    pub fn tested_nodes(&self) -> FxHashSet<NodeId> {
        let is_tested = self.leads_to_a_test();
        let seeds = (0..self.seed_count).filter(|&seed| is_tested[seed]);
        seeds.filter_map(|seed| self.vertices[seed].node()).collect()
    }
}
