//! A question or bug report as weighted terms.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::terms::{for_each_term, terms_of, words};

/// A report's first line is its title.
const TITLE_WEIGHT: f32 = 3.0;
/// A stack trace is mostly the way to the fault, and an example mostly the reporter's own code.
const TRACE_COUNT: f32 = 0.2;
const CODE_COUNT: f32 = 0.5;
/// A report's long names are rare, and their parts count too, so at full weight they would drown its other words.
const WHOLE_NAME_SHARE: f32 = 0.5;

#[derive(Clone, Debug, Default)]
pub struct Query {
    /// Sorted by term.
    pub terms: Vec<(String, f32)>,
    /// The terms of its first line.
    pub title: Vec<String>,
    /// The terms that no file has, once it has been run.
    pub absent: Vec<String>,
    /// The terms that follow one another, by their places in `terms`. Sorted.
    pub(crate) pairs: Vec<(usize, usize)>,
}

impl Query {
    pub fn new(text: &str) -> Query {
        let (title, body) = text.trim().split_once('\n').unwrap_or((text, ""));
        let mut counts: FxHashMap<String, (bool, f32)> = FxHashMap::default();
        for_each_term(title, |term| counts.entry(term.to_owned()).or_default().0 = true);
        let mut follows_frame = false;
        for line in body.lines() {
            let start = line.trim_start();
            let is_frame = start.starts_with("File \"") || start.starts_with("at ") && line.contains(':');
            let is_in_trace = std::mem::replace(&mut follows_frame, is_frame) && start.len() < line.len() || is_frame;
            let is_code = line.contains(['=', ';', '{', '}']) && line.split_whitespace().nth(14).is_none();
            let count = if is_in_trace {
                TRACE_COUNT
            } else if is_code {
                CODE_COUNT
            } else {
                1.0
            };
            for_each_term(line, |term| counts.entry(term.to_owned()).or_default().1 += count);
        }
        let mut wholes = FxHashSet::default();
        for terms in words(text).map(terms_of).filter(|_| !body.is_empty()) {
            wholes.extend(terms.split_terminator(' ').skip(2).last().map(String::from));
        }
        let weigh = |(term, (in_title, repeats)): (String, (bool, f32))| {
            let weight = f32::from(in_title) * TITLE_WEIGHT + repeats * 2.5 / (repeats + 1.5);
            let share = if wholes.contains(&term) { WHOLE_NAME_SHARE } else { 1.0 };
            (term, weight * share)
        };
        let mut terms: Vec<_> = counts.into_iter().map(weigh).collect();
        terms.sort_by(|a, b| a.0.cmp(&b.0));
        let title = terms_of(title).split_terminator(' ').map(String::from).collect();
        let mut query = Query { terms, title, ..Query::default() };
        query.pairs = query.pairs_in(text);
        query.pairs.sort_unstable();
        query.pairs.dedup();
        query
    }

    /// The words of `text`, each with a weight of 1.
    pub fn keywords(text: &str) -> Query {
        let mut query = Query::new(&crate::plain_words(text).join(" "));
        query.terms.iter_mut().for_each(|(_, weight)| *weight = 1.0);
        query
    }

    /// 0 for a term that it lacks.
    pub fn weight(&self, term: &str) -> f32 {
        self.place_of(term).map_or(0.0, |place| self.terms[place].1)
    }

    /// The pairs of terms that follow one another in both the query and `text`, each with its lesser weight.
    pub fn shared_pairs(&self, text: &str) -> impl Iterator<Item = ((usize, usize), f32)> {
        let shared = self.pairs_in(text).into_iter().filter(|pair| self.pairs.binary_search(pair).is_ok());
        shared.map(|(first, second)| ((first, second), self.terms[first].1.min(self.terms[second].1)))
    }

    fn pairs_in(&self, text: &str) -> Vec<(usize, usize)> {
        let mut pairs = Vec::new();
        let mut last = None;
        for_each_term(text, |term| {
            let place = self.place_of(term);
            pairs.extend(last.zip(place));
            last = place;
        });
        pairs
    }

    fn place_of(&self, term: &str) -> Option<usize> {
        self.terms.binary_search_by(|(known, _)| known.as_str().cmp(term)).ok()
    }

    /// The summed weight of the terms that occur in `text`, each counted once.
    pub fn overlap(&self, text: &str) -> f32 {
        let mut found = Vec::new();
        for_each_term(text, |term| found.extend(self.place_of(term)));
        found.sort_unstable();
        found.dedup();
        found.into_iter().map(|index| self.terms[index].1).sum()
    }
}
