//! The files that a query is about, best first.

use std::time::{Duration, Instant};

use naksh_model::FileId;
use naksh_search::{Passage, Query};

use super::{Answer, View};
use crate::Result;
use crate::index::File;
use crate::roles::Role;

pub struct Ranked<'a> {
    pub file: &'a File,
    /// The best has 1.
    pub score: f32,
    pub passages: Vec<Passage>,
}

pub struct Ranking<'a> {
    pub hits: Vec<Ranked<'a>>,
    pub query: Query,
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

impl<'a> View<'a> {
    /// Tries the query's terms, then terms that begin like them.
    pub(super) fn rank(self, text: &str, limit: usize, accepts: &dyn Fn(&File) -> bool, answer: &mut Answer) -> Result<Ranking<'a>> {
        let mut query = Query::new(text);
        let searchable = self.workspace.searchable.try_read_for(Duration::from_secs(1));
        let Some(index) = searchable.as_ref().and_then(|searchable| searchable.index.as_ref()) else {
            answer.warn("The search index is being updated; ask again in a moment.");
            return Ok(Ranking { hits: Vec::new(), query });
        };
        let asks_for_tests = query.terms.len() <= 12 && query.terms.iter().any(|(term, _)| term == "test");
        let weigh = |id| self.index.file(FileId(id)).filter(|file| accepts(file)).map_or(0.0, |file| prior(file.record.role, asks_for_tests));
        let timeout = self.workspace.engine.options.search_timeout_ms;
        let deadline = Instant::now() + Duration::from_millis(timeout);
        let (mut hits, mut is_cut) = index.rank(&mut query, &weigh, limit, deadline)?;
        if hits.is_empty() && !is_cut {
            query = index.relax(&query)?;
            (hits, is_cut) = index.rank(&mut query, &weigh, limit, deadline)?;
        }
        if is_cut {
            answer.warn(&format!("The search stopped at search_timeout_ms ({timeout}) before it had used every word."));
        }
        let best = hits.first().map_or(1.0, |hit| hit.score);
        let hits = hits.into_iter().filter_map(|hit| Some(Ranked { file: self.index.file(FileId(hit.file))?, score: hit.score / best, passages: hit.passages }));
        Ok(Ranking { hits: hits.collect(), query })
    }

    /// The line of the best passage that says most about the query, and the text from there on.
    pub(super) fn snippet(self, hit: &Ranked, query: &Query, chars: usize) -> (u32, String) {
        let (start, end) = hit.lines();
        let text = self.workspace.text(hit.file);
        let lines: Vec<&str> = text.lines().skip(start as usize - 1).take((end + 1 - start) as usize).collect();
        let best = naksh_search::best_line(&lines, query);
        (start + best as u32, naksh_search::excerpt(&lines[best..], chars))
    }
}

impl Ranked<'_> {
    pub fn lines(&self) -> (u32, u32) {
        self.passages.first().map_or((1, self.file.record.lines.clamp(1, 20)), |best| (best.start_line, best.end_line))
    }
}
