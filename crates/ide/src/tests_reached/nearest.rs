//! Chooses the files of tests to run, where a change is reached by most of the suite.
//!
//! Most tests of a program go through the same few entry points, and so may reach nearly anything. Those that fail
//! are mostly near the change, and named after it. `bench/tests/` measures that.

use naksh_index::Role;
use naksh_model::FileId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::chains::Chains;
use crate::Analysis;

/// So few are always run.
const FEW_FILES: usize = 5;
/// Of all files of tests, for each changed symbol.
const MOST_PERCENT: usize = 40;
/// How many vertices may be visited in all. Beyond that, seeds are ranked for together.
const MOST_WORK: usize = 200_000;

/// The nearest of `reached` for each piece of changed source, and all of them for other changes.
pub fn files(view: Analysis, chains: &Chains, reached: &FxHashSet<FileId>) -> FxHashSet<FileId> {
    let budget = FEW_FILES.max(view.index.totals.test_files * MOST_PERCENT / 100);
    if reached.len() <= budget {
        return reached.clone();
    }
    let is_source = |&seed: &usize| {
        let node = chains.vertices[seed].node().map(|id| view.index.node(id));
        node.is_some_and(|node| {
            matches!(node.file.record.role, Role::Source | Role::Aside) && !view.is_runner_settings(node.file.path())
        })
    };
    let (sources, others): (Vec<usize>, Vec<usize>) = (0..chains.seed_count).partition(is_source);
    let mut kept: FxHashSet<FileId> = chains.cases(&chains.arrivals(&others, 0)).map(|(_, case)| case.file).collect();
    let group_size = (sources.len() * chains.vertices.len()).div_ceil(MOST_WORK).max(1);
    for seeds in sources.chunks(group_size) {
        if kept.len() < reached.len() {
            kept.extend(ranked(view, chains, seeds).into_iter().take(budget));
        }
    }
    kept
}

/// The files that reach `seeds`, those likeliest to fail first.
fn ranked(view: Analysis, chains: &Chains, seeds: &[usize]) -> Vec<FileId> {
    let mut subject = FxHashSet::default();
    for node in seeds.iter().filter_map(|&seed| chains.vertices[seed].node()).map(|id| view.index.node(id)) {
        subject.extend(terms(&[&node.label(), node.file.stem()]));
    }
    let arrivals = chains.arrivals(seeds, 0);
    let mut cases = Vec::new();
    let mut counts: FxHashMap<String, f32> = FxHashMap::default();
    for (arrival, case) in chains.cases(&arrivals) {
        let stem = view.index.file(case.file).map_or("", |file| file.stem());
        let mut shared = terms(&[case.name.unwrap_or_default(), &case.class, stem]);
        shared.retain(|term| subject.contains(term));
        shared.iter().for_each(|term| *counts.entry(term.clone()).or_default() += 1.0);
        cases.push((case.file, arrival.cost as f32 / 100.0, shared));
    }
    let mut chances: FxHashMap<FileId, f64> = FxHashMap::default();
    for (file, cost, shared) in &cases {
        let rarity: f32 = shared.iter().map(|term| (cases.len() as f32 / counts[term]).ln()).sum();
        *chances.entry(*file).or_default() += f64::from(rarity - cost).exp();
    }
    let mut files = Vec::from_iter(chances);
    files.sort_by(|a, b| b.1.total_cmp(&a.1).then(view.index.rank(a.0).cmp(&view.index.rank(b.0))));
    files.into_iter().map(|(file, _)| file).collect()
}

/// Each once, in order.
fn terms(names: &[&str]) -> Vec<String> {
    let mut terms = Vec::new();
    for name in names {
        naksh_search::for_each_term(name, |term| terms.push(term.to_owned()));
    }
    terms.sort_unstable();
    terms.dedup();
    terms
}
