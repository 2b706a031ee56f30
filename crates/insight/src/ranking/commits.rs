//! The project's history as a guide to its words: a commit's message describes the files that it changed.

use std::sync::Arc;

use arc_swap::ArcSwapOption;
use naksh_git::{History, State};
use naksh_search::{Query, terms_of};
use rustc_hash::FxHashMap;

use super::Ranked;
use crate::Insight;

const COMMITS_READ: usize = 1500;
const MESSAGE_BYTES: usize = 400;
const VOTERS: usize = 10;

#[derive(Default)]
pub struct Commits {
    head: Option<State>,
    all: Vec<Commit>,
    by_term: FxHashMap<Box<str>, Vec<u32>>,
    /// How many changed each path.
    churn: FxHashMap<Arc<str>, u32>,
}

struct Commit {
    terms: usize,
    paths: Vec<Arc<str>>,
}

/// They only put files in order, so they may be some commits behind.
#[derive(Default)]
pub struct LatestCommits(ArcSwapOption<Commits>);

impl LatestCommits {
    pub fn is_wanted(&self) -> bool {
        self.0.load().is_some()
    }

    /// Reads them again if HEAD has moved.
    pub fn refresh(&self, view: Insight) {
        let known = self.0.load().as_ref().and_then(|commits| commits.head);
        match Commits::read(view, known) {
            Ok(Some(commits)) => self.0.store(Some(Arc::new(commits))),
            Ok(None) => {}
            Err(error) => tracing::info!(?error, "search goes without the history, which could not be read"),
        }
    }

    fn get(&self, view: Insight) -> Arc<Commits> {
        if !self.is_wanted() {
            self.0.store(Some(Arc::default()));
            // A large history takes seconds, so a server reads it when it is quiet.
            if !view.limits.is_serving || !view.index.is_large() {
                self.refresh(view);
            }
        }
        self.0.load_full().unwrap_or_default()
    }
}

impl Commits {
    fn read(view: Insight, known: Option<State>) -> naksh_git::Result<Option<Commits>> {
        let Some(history) = History::around(&view.indexer.root)? else { return Ok(None) };
        let mut commits = Commits { head: Some(history.head()?), ..Commits::default() };
        if commits.head == known {
            return Ok(None);
        }
        for (change, place) in history.changes(COMMITS_READ)?.into_iter().zip(0..) {
            let terms = terms_of(&change.message[..change.message.floor_char_boundary(MESSAGE_BYTES)]);
            let mut terms: Vec<&str> = terms.split_terminator(' ').collect();
            terms.sort_unstable();
            terms.dedup();
            for &term in &terms {
                commits.by_term.entry(term.into()).or_default().push(place);
            }
            let paths: Vec<Arc<str>> = change.paths.into_iter().map(Arc::from).collect();
            for path in &paths {
                *commits.churn.entry(path.clone()).or_default() += 1;
            }
            commits.all.push(Commit { terms: terms.len(), paths });
        }
        Ok(Some(commits))
    }

    /// The best first, each with its score.
    fn matching(&self, query: &Query) -> Vec<(&Commit, f32)> {
        let mut scored: Vec<(&Commit, f32)> = self.all.iter().map(|commit| (commit, 0.0)).collect();
        for (term, weight) in &query.terms {
            let Some(holders) = self.by_term.get(term.as_str()) else { continue };
            let rarity = (self.all.len() as f32 / holders.len() as f32).ln_1p();
            for &place in holders {
                let (commit, score) = &mut scored[place as usize];
                *score += weight * rarity / (10.0 + commit.terms as f32).sqrt();
            }
        }
        scored.retain(|(_, score)| *score > 0.0);
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        scored.truncate(VOTERS);
        scored
    }
}

/// `query` has not been run yet, so its weights are its own.
pub fn weigh(view: Insight, query: &Query, hits: &mut [Ranked]) {
    let commits = view.architecture.commits.get(view);
    let voters = commits.matching(query);
    let best = voters.first().map_or(1.0, |(_, score)| *score);
    for Ranked { file, evidence, .. } in hits.iter_mut().filter(|hit| hit.evidence.is_source > 0.0) {
        let own = voters.iter().filter(|(commit, _)| commit.paths.iter().any(|path| **path == *file.path()));
        let votes = own.map(|(commit, score)| (score / best).powi(2) / (commit.paths.len() as f32).sqrt());
        evidence.commits = (votes.sum::<f32>() / 2.0).min(1.0);
        evidence.churn = (commits.churn.get(file.path()).copied().unwrap_or(0) as f32).ln_1p() / 4.0;
    }
}
