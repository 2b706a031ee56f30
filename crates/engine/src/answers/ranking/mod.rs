//! The files that a query is about, best first.

mod clues;
mod meaning;

use std::time::{Duration, Instant};

use naksh_model::{FileId, Symbol};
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

impl<'a> View<'a> {
    /// Tries the query's terms, then terms that begin like them.
    pub(super) fn rank(self, text: &str, limit: usize, accepts: &dyn Fn(&File) -> bool, reranks: bool, answer: &mut Answer) -> Result<Ranking<'a>> {
        let mut query = Query::new(text);
        let searchable = self.workspace.searchable.try_read_for(Duration::from_secs(1));
        let Some(index) = searchable.as_ref().and_then(|searchable| searchable.index.as_ref()) else {
            answer.warn("The search index is being updated; ask again in a moment.");
            return Ok(Ranking { hits: Vec::new(), query, is_reranked: false });
        };
        let asks_for_tests = query.terms.len() <= 12 && query.terms.iter().any(|(term, _)| term == "test");
        let weigh = |id| self.index.file(FileId(id)).filter(|file| accepts(file)).map_or(0.0, |file| prior(file.record.role, asks_for_tests));
        let timeout = self.workspace.engine.options.search_timeout_ms;
        let deadline = Instant::now() + Duration::from_millis(timeout);
        let limit = limit.max(60);
        let (mut hits, mut is_cut) = index.rank(&mut query, &weigh, limit, deadline)?;
        if hits.is_empty() && !is_cut {
            query = index.relax(&query)?;
            (hits, is_cut) = index.rank(&mut query, &weigh, limit, deadline)?;
        }
        if is_cut {
            answer.warn(&format!("The search stopped at search_timeout_ms ({timeout}) before it had used every word."));
        }
        let best = hits.first().map_or(1.0, |hit| hit.score);
        let parts: Vec<_> = hits.iter().map(|hit| hit.parts).collect();
        let hits = hits.into_iter().filter_map(|hit| Some(Ranked { file: self.index.file(FileId(hit.file))?, score: hit.score / best, passages: hit.passages }));
        let hits: Vec<Ranked> = hits.collect();
        if let Ok(path) = std::env::var("DUMP") {
            let clues = clues::find(self, text);
            let models = self.workspace.engine.models.current();
            let near = meaning::nearest(self, models.embedder().unwrap(), text, &query, accepts);
            let judged = meaning::judge(self, models.reranker().unwrap(), text, &hits[..hits.len().min(12)], Instant::now() + Duration::from_secs(99)).unwrap();
            let rows: Vec<_> = hits.iter().zip(parts).enumerate().map(|(i, (hit, parts))| {
                let clue = clues.get(&hit.file.id).copied().unwrap_or_default();
                let n = near.iter().position(|(f, _)| f.id == hit.file.id);
                serde_json::json!({"file": hit.file.path(), "role": hit.file.record.role, "parts": parts, "p": hit.passages.iter().take(3).map(|p| p.score).collect::<Vec<_>>(), "path": clue.path, "names": clue.names, "msg": clue.message, "er": n, "ec": n.map(|n| near[n].1), "rr": judged.get(i), "pr": self.index.file_ranks()[hit.file.id.0 as usize], "lines": hit.file.record.lines, "syms": hit.file.symbols().iter().filter(|s| s.kind.is_callable()).count(), "deps": hit.file.dependencies.iter().filter_map(|(d, _)| hits.iter().position(|h| h.file.id == *d)).collect::<Vec<_>>(), "indeg": self.index.dependents(hit.file.id).count(), "stem": query.overlap(hit.file.stem()), "nstem": naksh_search::plain_words(hit.file.stem()).len(), "qw": query.terms.iter().map(|t| t.1).sum::<f32>()})
            }).collect();
            use std::io::Write;
            writeln!(std::fs::File::options().append(true).create(true).open(path).unwrap(), "{}", serde_json::json!({"q": text, "rows": rows})).unwrap();
        }
        Ok(Ranking { hits, query, is_reranked: reranks })
    }

    /// The symbols of the best passages, the best first, each with a score up to 1.
    pub(super) fn symbols_hit(self, ranking: &Ranking<'a>) -> Vec<(f64, &'a File, &'a Symbol)> {
        const PASSAGES: usize = 4;
        let mut scored = Vec::new();
        for (hit, passage) in ranking.hits.iter().flat_map(|hit| hit.passages.iter().take(PASSAGES).map(move |passage| (hit, passage))) {
            let named = hit.file.symbols().iter().filter(|symbol| (passage.start_line..=passage.end_line).contains(&symbol.name_line));
            let telling = named.filter(|symbol| !symbol.kind.is_data() || symbol.container.is_empty() && ranking.query.overlap(&symbol.name) > 0.0);
            let symbols = telling.take(2).chain(hit.file.record.outline.around(passage.start_line).filter(|symbol| symbol.kind.is_callable()));
            scored.extend(symbols.map(|symbol| (f64::from(hit.score * passage.score / hit.passages[0].score), hit.file, symbol)));
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut seen = rustc_hash::FxHashSet::default();
        scored.retain(|(_, file, symbol)| seen.insert(file.reference(symbol.key)));
        scored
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
