//! The files that a query is about, best first.
//!
//! Words pick the candidates. Each module here then adds its evidence, and weights that were fitted decide.

mod clues;
mod commits;
mod evidence;
mod functions;
mod meaning;
mod traits;
mod votes;

use std::time::{Duration, Instant};

use naksh_index::{File, Result, Role};
use naksh_model::FileId;
use naksh_search::{Passage, Query};

use crate::Insight;
pub use commits::LatestCommits;
use evidence::Evidence;
pub use evidence::Shape;

const CANDIDATES: usize = 40;
/// A score is the odds against the best file, to the power of one over this, so that it falls gently.
const FLATNESS: f32 = 6.0;

pub struct Ranked<'a> {
    pub file: &'a File,
    /// The best has 1.
    pub score: f32,
    pub passages: Vec<Passage>,
    pub evidence: Evidence,
    /// What its role leaves of the evidence from words.
    pub prior: f32,
}

impl<'a> Ranked<'a> {
    /// A hit with nothing to show for itself yet.
    pub fn new(file: &'a File, prior: f32) -> Ranked<'a> {
        let evidence =
            Evidence { is_source: f32::from(file.record.role == Role::Source || prior == 1.0), ..Evidence::default() };
        Ranked { file, score: 1.0, passages: Vec::new(), evidence, prior }
    }

    /// How likely it is to be meant, beside the best.
    pub fn odds(&self) -> f32 {
        self.score.powf(FLATNESS)
    }
}

/// What kept a ranking from being as good as it could be.
#[derive(Default)]
pub struct Remarks {
    pub warnings: Vec<String>,
    pub note: Option<String>,
}

pub struct Ranking<'a> {
    pub hits: Vec<Ranked<'a>>,
    pub query: Query,
    pub is_reranked: bool,
}

/// A question is mostly about the code that does the work.
fn prior(role: Role, asks_for_tests: bool) -> f32 {
    match role {
        Role::Source => 1.0,
        Role::Test if asks_for_tests => 1.0,
        Role::Test => 0.5,
        Role::Aside => 0.6,
        Role::Text => 0.5,
    }
}

fn add_missing<'a>(hits: &mut Vec<Ranked<'a>>, file: &'a File, prior: f32) {
    if prior > 0.0 && hits.iter().all(|hit| hit.file.id != file.id) {
        hits.push(Ranked::new(file, prior));
    }
}

/// Makes the most that any hit has 1, for the evidence that has no scale of its own.
fn scale(hits: &mut [Ranked]) {
    let parts: [fn(&mut Evidence) -> &mut f32; 10] = [
        |it| &mut it.rare_words,
        |it| &mut it.topical_words,
        |it| &mut it.title_words,
        |it| &mut it.function,
        |it| &mut it.branching_function,
        |it| &mut it.passages,
        |it| &mut it.heading,
        |it| &mut it.phrases,
        |it| &mut it.used,
        |it| &mut it.called,
    ];
    for part in parts {
        let most = hits.iter_mut().map(|hit| *part(&mut hit.evidence)).fold(f32::MIN_POSITIVE, f32::max);
        hits.iter_mut().for_each(|hit| *part(&mut hit.evidence) /= most);
    }
}

fn decide(hits: &mut [Ranked], shape: Shape) {
    hits.iter_mut().for_each(|hit| hit.score = hit.evidence.weighed(shape));
    hits.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| a.file.path().cmp(b.file.path())));
    let best = hits.first().map_or(0.0, |hit| hit.score);
    hits.iter_mut().for_each(|hit| hit.score = ((hit.score - best) / FLATNESS).exp());
}

impl<'a> Insight<'a> {
    /// The best `limit` files.
    pub fn rank(
        self,
        text: &str,
        limit: usize,
        accepts: &(dyn Fn(&File) -> bool + Sync),
        reranks: bool,
        remarks: &mut Remarks,
    ) -> Result<Ranking<'a>> {
        let shape = Shape::of(text);
        let asked = Query::new(text);
        let mut query = asked.clone();
        let asks_for_tests = query.terms.len() <= 12 && query.weight("test") > 0.0;
        let weigh = |file: &File| if accepts(file) { prior(file.record.role, asks_for_tests) } else { 0.0 };
        let mut hits = self.match_words(&mut query, limit.max(CANDIDATES), &weigh, remarks)?;
        let clues = clues::find(self, text);
        clues.weigh(self, &weigh, &mut hits);
        let models = self.models.current();
        if let Some(embedder) = models.embedder() {
            meaning::weigh_likeness(self, embedder, text, &query, &weigh, &mut hits);
        }
        traits::weigh(self, &query, &mut hits);
        votes::weigh(self, &clues.named, &mut hits);
        commits::weigh(self, &asked, &mut hits);
        scale(&mut hits);
        decide(&mut hits, shape);
        for hit in hits.iter_mut().take(limit.max(meaning::RERANKED)) {
            functions::reorder(hit, &query, &clues.named, shape == Shape::Report);
        }
        let reranker = (reranks && !hits.is_empty()).then(|| models.reranker()).flatten();
        let is_reranked = reranker.is_some_and(|reranker| meaning::rerank(self, reranker, text, &mut hits));
        decide(&mut hits, shape);
        hits.truncate(limit);
        if let Some((role, _)) = models.faults().first() {
            remarks.note =
                Some(format!("The {role} model is damaged, and was not used; `nakshastramcp models pull` renews it."));
        }
        Ok(Ranking { hits, query, is_reranked })
    }

    /// The files that hold a name in any spelling. Its parts may be in most files of a large workspace.
    pub fn rank_by_whole_name(
        self,
        name: &str,
        limit: usize,
        accepts: &(dyn Fn(&File) -> bool + Sync),
        remarks: &mut Remarks,
    ) -> Result<Ranking<'a>> {
        let mut query = Query::new(&name.replace('_', "").to_lowercase());
        let weigh = |file: &File| if accepts(file) { prior(file.record.role, false) } else { 0.0 };
        let hits = self.match_words(&mut query, limit, &weigh, remarks)?;
        Ok(Ranking { hits, query, is_reranked: false })
    }

    /// Tries the query's terms, then terms that begin like them. The best has a score of 1.
    fn match_words(
        self,
        query: &mut Query,
        limit: usize,
        weigh: &dyn Fn(&File) -> f32,
        remarks: &mut Remarks,
    ) -> Result<Vec<Ranked<'a>>> {
        let searchable = self.indexer.searchable.try_read_for(Duration::from_secs(1));
        let Some(index) = searchable.as_ref().and_then(|searchable| searchable.index.as_ref()) else {
            remarks.warnings.push("The search index is being updated; ask again in a moment.".into());
            return Ok(Vec::new());
        };
        let weigh = |id| self.index.file(FileId(id)).map_or(0.0, weigh);
        let timeout = self.limits.search_timeout_ms;
        let deadline = Instant::now() + Duration::from_millis(timeout);
        let (mut hits, mut is_cut) = index.rank(query, &weigh, limit, deadline)?;
        if hits.is_empty()
            && !is_cut
            && let Some(relaxed) = Some(index.relax(query)?).filter(|relaxed| !relaxed.terms.is_empty())
        {
            *query = relaxed;
            (hits, is_cut) = index.rank(query, &weigh, limit, deadline)?;
        }
        if is_cut {
            remarks
                .warnings
                .push(format!("The search stopped at search_timeout_ms ({timeout}) before it had used every word."));
        }
        let best = hits.first().map_or(1.0, |hit| hit.score);
        let mut ranked = Vec::new();
        for hit in hits {
            let Some(file) = self.index.file(FileId(hit.file)) else { continue };
            let mut own =
                Ranked { score: hit.score / best, passages: hit.passages, ..Ranked::new(file, weigh(hit.file)) };
            own.evidence.words = own.score;
            own.evidence.rare_words = own.prior * hit.views.rare;
            own.evidence.topical_words = own.prior * hit.views.topical;
            own.evidence.title_words = own.prior * hit.views.title;
            ranked.push(own);
        }
        Ok(ranked)
    }
}
