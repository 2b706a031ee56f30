//! A question or bug report as weighted terms.

use rustc_hash::FxHashMap;

use crate::terms::for_each_term;

/// A report's first line is its title.
const TITLE_WEIGHT: f32 = 3.0;

#[derive(Clone, Debug)]
pub struct Query {
    /// Sorted by term.
    pub terms: Vec<(String, f32)>,
}

impl Query {
    pub fn new(text: &str) -> Query {
        let (title, body) = text.trim().split_once('\n').unwrap_or((text, ""));
        let mut counts: FxHashMap<String, (bool, f32)> = FxHashMap::default();
        for_each_term(title, |term| counts.entry(term.to_owned()).or_default().0 = true);
        for_each_term(body, |term| counts.entry(term.to_owned()).or_default().1 += 1.0);
        let weight = |in_title: bool, repeats: f32| f32::from(in_title) * TITLE_WEIGHT + repeats * 2.5 / (repeats + 1.5);
        let mut terms: Vec<_> = counts.into_iter().map(|(term, (in_title, repeats))| (term, weight(in_title, repeats))).collect();
        terms.sort_by(|a, b| a.0.cmp(&b.0));
        Query { terms }
    }

    /// The words of `text`, each with a weight of 1.
    pub fn keywords(text: &str) -> Query {
        let mut query = Query::new(&crate::plain_words(text).join(" "));
        query.terms.iter_mut().for_each(|(_, weight)| *weight = 1.0);
        query
    }

    /// The summed weight of the terms that occur in `text`, each counted once.
    pub fn overlap(&self, text: &str) -> f32 {
        let mut found = Vec::new();
        for_each_term(text, |term| found.extend(self.terms.binary_search_by(|(known, _)| known.as_str().cmp(term))));
        found.sort_unstable();
        found.dedup();
        found.into_iter().map(|index| self.terms[index].1).sum()
    }
}
