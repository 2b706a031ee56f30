//! Which part of a file a query is about.

use naksh_index::File;
use naksh_model::{Flags, Symbol};
use naksh_search::{Passage, Query};

use super::clues::Named;
use super::{Ranked, Ranking};
use crate::Insight;

const REORDERED: usize = 24;
/// What a passage gains, as a share of its file's best score, if the query writes its name as code.
const NAMED_GAIN: f32 = 1.0;
/// Imports and tables match many words, and are seldom what is meant.
const OUTSIDE_FUNCTIONS: f32 = 0.6;
const GAIN_BY_BRANCHES: f32 = 0.25;
const MANY_BRANCHES: u16 = 10;

/// The function or type that a passage begins with or is a part of.
pub fn definition_of<'f>(file: &'f File, passage: &Passage) -> Option<&'f Symbol> {
    let is_own = |symbol: &&Symbol| !symbol.kind.is_data() && !symbol.flags.contains(Flags::KEY);
    file.symbols().iter().filter(is_own).find(|symbol| {
        let is_around = symbol.kind.is_callable() && (symbol.doc_line..=symbol.end_line).contains(&passage.start_line);
        is_around || (passage.start_line..=passage.end_line).contains(&symbol.name_line)
    })
}

/// Puts first the passage that is most likely meant, which its words alone do not tell.
pub fn reorder(hit: &mut Ranked, query: &Query, named: &[Named], is_report: bool) {
    let file = hit.file;
    let own: Vec<&Named> = named.iter().filter(|named| named.file.id == file.id).collect();
    let holds =
        |passage: &Passage, symbol: &Symbol| (passage.start_line..=passage.end_line).contains(&symbol.name_line);
    let mut place = 0;
    hit.passages.retain(|passage| {
        place += 1;
        place <= REORDERED || own.iter().any(|named| holds(passage, named.symbol))
    });
    if let ([], [Named { symbol, .. }, ..]) = (&hit.passages[..], &own[..]) {
        hit.passages.push(Passage { start_line: symbol.start_line, end_line: symbol.end_line, score: 1.0 });
    }
    let best = hit.passages.first().map_or(0.0, |passage| passage.score);
    for passage in &mut hit.passages {
        let symbol = definition_of(file, passage);
        passage.score += symbol.map_or(0.0, |symbol| query.overlap(symbol.container()) / 2.0);
        passage.score *= match symbol.filter(|symbol| symbol.kind.is_callable()) {
            Some(function) => 1.0 + GAIN_BY_BRANCHES * f32::from(function.complexity.clamp(1, MANY_BRANCHES)).ln(),
            None if symbol.is_some() && !is_report => 1.0,
            None => OUTSIDE_FUNCTIONS,
        };
        // A report names the class that it met, and its fault is in one of the methods.
        let counts = |named: &&&Named| holds(passage, named.symbol) && (!is_report || named.symbol.kind.is_callable());
        passage.score += NAMED_GAIN * best * own.iter().filter(counts).map(|named| named.weight).sum::<f32>();
    }
    hit.passages.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.start_line.cmp(&b.start_line)));
}

impl<'a> Ranked<'a> {
    /// That of its best passage.
    pub fn definition(&self) -> Option<&'a Symbol> {
        definition_of(self.file, self.passages.first()?)
    }

    /// That, unless the passage is a run of declarations, of which the query names another.
    pub fn subject(&self, query: &Query) -> Option<&'a Symbol> {
        let definition = self.definition();
        if definition.is_some_and(|it| it.kind.is_callable() || query.overlap(it.name()) > 0.0) {
            return definition;
        }
        let (start, end) = self.lines();
        let declared =
            self.file.symbols().iter().filter(|it| (start..=end).contains(&it.name_line) && it.container().is_empty());
        let named = declared.map(|it| (query.overlap(it.name()), it)).filter(|(weight, _)| *weight > 0.0);
        named.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, symbol)| symbol).or(definition)
    }

    pub fn lines(&self) -> (u32, u32) {
        self.passages.first().map_or((1, self.file.record.lines.clamp(1, 20)), |best| (best.start_line, best.end_line))
    }
}

impl<'a> Insight<'a> {
    /// The symbols of the best passages, the best first, each with a score up to 1.
    pub fn symbols_hit(self, ranking: &Ranking<'a>) -> Vec<(f64, &'a File, &'a Symbol)> {
        const PASSAGES: usize = 4;
        let mut scored = Vec::new();
        for (hit, passage) in
            ranking.hits.iter().flat_map(|hit| hit.passages.iter().take(PASSAGES).map(move |passage| (hit, passage)))
        {
            let named = hit
                .file
                .symbols()
                .iter()
                .filter(|symbol| (passage.start_line..=passage.end_line).contains(&symbol.name_line));
            let telling = named.filter(|symbol| {
                !symbol.kind.is_data() || symbol.container().is_empty() && ranking.query.overlap(symbol.name()) > 0.0
            });
            let symbols = telling
                .take(2)
                .chain(hit.file.record.outline.around(passage.start_line).filter(|symbol| symbol.kind.is_callable()));
            scored.extend(
                symbols.map(|symbol| (f64::from(hit.score * passage.score / hit.passages[0].score), hit.file, symbol)),
            );
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut seen = rustc_hash::FxHashSet::default();
        scored.retain(|(_, file, symbol)| seen.insert(file.reference(symbol.key)));
        scored
    }

    /// The text around the line of the best passage that says most about the query, and its first line.
    pub fn snippet(self, hit: &Ranked, query: &Query, chars: usize) -> (u32, String) {
        let (start, end) = hit.lines();
        let text = self.indexer.text(hit.file);
        let lines: Vec<&str> = text.lines().skip(start as usize - 1).take((end + 1 - start) as usize).collect();
        let best = naksh_search::best_line(&lines, query);
        let (first, snippet) = naksh_search::excerpt(&lines, best, chars);
        (start + first as u32, snippet)
    }
}
