//! The code that talks of a thing is often a user of the code that does it, so a match votes for what it uses.

use naksh_index::{File, Role};
use naksh_model::FileId;
use naksh_search::Passage;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Ranked;
use super::clues::Named;
use crate::Insight;

const VOTING_FILES: usize = 8;
const VOTING_PASSAGES: usize = 20;
/// Beyond this many users, something is used by all.
const MANY: usize = 300;

#[derive(Default)]
struct Votes(FxHashMap<FileId, f32>);

impl Votes {
    fn add(&mut self, voter: &File, files: impl Iterator<Item = FileId>, weight: f32) {
        for file in FxHashSet::from_iter(files).into_iter().filter(|&file| file != voter.id) {
            *self.0.entry(file).or_default() += weight;
        }
    }

    fn of(&self, file: &File) -> f32 {
        self.0.get(&file.id).copied().unwrap_or(0.0)
    }
}

/// `hits` are in the order of their words.
pub fn weigh(view: Insight, named: &[Named], hits: &mut [Ranked]) {
    let mut used = Votes::default();
    for Ranked { file, evidence, .. } in hits.iter().take(VOTING_FILES) {
        let share = evidence.words.powi(4) / (file.dependencies.len() as f32 + 1.0).sqrt();
        used.add(file, file.dependencies.iter().map(|(id, _)| *id), share);
    }
    let called = of_passages(hits, |role| role == Role::Source);
    let tested = of_passages(hits, |role| role != Role::Source);
    let mut used_by_named = Votes::default();
    let mut uses_named = Votes::default();
    for &Named { file, symbol, weight } in named {
        used_by_named.add(file, file.links_from(symbol.key).map(|link| link.target.file), weight);
        let users: Vec<FileId> =
            view.index.links_to(file.reference(symbol.key)).take(MANY).map(|(user, _)| user.id).collect();
        uses_named.add(file, users.iter().copied(), weight / (users.len() as f32 + 1.0).sqrt());
    }
    for Ranked { file, evidence, prior, .. } in hits {
        let commonness = (view.index.dependents(file.id).take(MANY).count() as f32 + 2.0).sqrt();
        evidence.used = *prior * used.of(file) / commonness;
        evidence.called = *prior * called.of(file) / commonness;
        evidence.tested = evidence.is_source * (tested.of(file) / commonness).min(1.0);
        evidence.used_by_named = *prior * used_by_named.of(file).min(1.0);
        evidence.uses_named = *prior * uses_named.of(file).min(1.0);
    }
}

fn of_passages(hits: &[Ranked], may_vote: impl Fn(Role) -> bool) -> Votes {
    let mut passages: Vec<(&File, &Passage)> = Vec::new();
    for hit in hits {
        passages.extend(hit.passages.iter().take(VOTING_PASSAGES).map(|passage| (hit.file, passage)));
    }
    passages.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
    let best = passages.first().map_or(1.0, |(_, passage)| passage.score);
    let mut votes = Votes::default();
    for (file, passage) in passages.into_iter().filter(|(file, _)| may_vote(file.record.role)).take(VOTING_PASSAGES) {
        let links =
            file.links.proven.iter().filter(|link| (passage.start_line..=passage.end_line).contains(&link.line));
        votes.add(file, links.map(|link| link.target.file), (passage.score / best).powi(3));
    }
    votes
}
