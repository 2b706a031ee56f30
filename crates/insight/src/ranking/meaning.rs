//! The two stages that need a model: likeness of meaning, and the reranker.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use naksh_index::File;
use naksh_neural::{Embedder, Reranker};
use naksh_search::{Query, is_stop_word, plain_words};
use rayon::prelude::*;

use super::{CANDIDATES, Ranked, add_missing};
use crate::Insight;

pub const RERANKED: usize = 6;
/// The reranker cannot overturn longer odds, so it is not asked.
const CLOSE: f32 = 0.3;
const PATH_WEIGHT: f32 = 3.0;
const MAX_NAMES: usize = 400;
/// Fits a vector into bytes: a component of a unit vector with hundreds of them is rarely above a third.
const SCALE: f32 = 384.0;

/// A vector for what a file's path and names say.
fn meaning<'f>(embedder: &Embedder, file: &'f File) -> &'f [i8] {
    file.meaning.get_or_init(|| {
        let mut counts: BTreeMap<String, f32> = BTreeMap::new();
        let mut count = |text: &str, weight| {
            plain_words(text)
                .into_iter()
                .filter(|word| !is_stop_word(word))
                .for_each(|word| *counts.entry(word).or_default() += weight)
        };
        count(file.stem(), PATH_WEIGHT * PATH_WEIGHT);
        count(file.folder().rsplit('/').next().unwrap_or_default(), PATH_WEIGHT);
        file.symbols()
            .iter()
            .filter(|symbol| !symbol.flags.contains(naksh_model::Flags::KEY))
            .take(MAX_NAMES)
            .for_each(|symbol| count(symbol.name(), if symbol.kind.is_data() { 0.3 } else { 1.0 }));
        let vector = embedder.embed(counts.iter().map(|(word, count)| (word.as_str(), count.sqrt())));
        vector.into_iter().map(|value| (value * SCALE).round() as i8).collect()
    })
}

/// Favours the files that are nearest to the query in meaning, and makes hits of those that stand out.
///
/// Where a large workspace has plenty of `hits`, only they are compared: a file that shares no word would come last.
pub fn weigh_likeness<'a>(
    view: Insight<'a>,
    embedder: &Embedder,
    text: &str,
    query: &Query,
    prior_of: &(dyn Fn(&File) -> f32 + Sync),
    hits: &mut Vec<Ranked<'a>>,
) {
    let limit = 2 * CANDIDATES;
    const MARGIN: i32 = (0.2 * SCALE * SCALE) as i32;
    let mut words = plain_words(text);
    words.sort();
    words.dedup();
    let wanted = embedder.embed(words.iter().map(|word| (word.as_str(), query.overlap(word))));
    let wanted: Vec<i16> = wanted.into_iter().map(|value| ((value * SCALE).round() as i8).into()).collect();
    let likeness = |file: &'a File| -> (i32, &File) {
        (meaning(embedder, file).iter().zip(&wanted).map(|(&a, &b)| i32::from(i16::from(a) * b)).sum(), file)
    };
    let is_compared = |file: &&File| file.symbol_count() > 0 && prior_of(file) > 0.0;
    let mut scored: Vec<_> = match view.index.is_large() && hits.len() >= CANDIDATES {
        true => hits.par_iter().map(|hit| hit.file).filter(is_compared).map(likeness).collect(),
        false => view.index.files_in_parallel().filter(is_compared).map(likeness).collect(),
    };
    embedder.rest();
    let nearer = |a: &(i32, &File), b: &(i32, &File)| b.0.cmp(&a.0).then_with(|| a.1.path().cmp(b.1.path()));
    let middle = scored.len() / 2;
    let usual = if scored.is_empty() { 0 } else { scored.select_nth_unstable_by(middle, nearer).1.0 };
    if scored.len() > limit {
        scored.select_nth_unstable_by(limit, nearer);
        scored.truncate(limit);
    }
    scored.sort_unstable_by(nearer);
    for &(_, file) in scored.iter().take(3).filter(|(likeness, _)| *likeness > usual + MARGIN) {
        add_missing(hits, file, prior_of(file));
    }
    for Ranked { file, evidence, prior, .. } in hits {
        let place = scored.iter().position(|(_, near)| near.id == file.id);
        evidence.meaning = place.map_or(0.0, |place| *prior * reciprocal(place));
    }
}

/// Has the reranker choose among the best hits that are close. False if its time runs out.
pub fn rerank(view: Insight, reranker: &Reranker, text: &str, hits: &mut [Ranked]) -> bool {
    let deadline = Instant::now() + Duration::from_millis(view.limits.rerank_timeout_ms);
    let question = plain_words(text.trim_start().lines().next().unwrap_or_default());
    let close = hits.iter().take(RERANKED).take_while(|hit| hit.odds() >= CLOSE).count();
    let score = |hit: &Ranked| reranker.score(&question, &function_text(view, hit), deadline);
    let opinions: Option<Vec<f32>> = hits[..close].par_iter().map(score).collect();
    reranker.rest();
    let Some(opinions) = opinions else { return false };
    for (hit, opinion) in hits.iter_mut().zip(&opinions) {
        let beaten = opinions.iter().filter(|other| *other < opinion).count();
        hit.evidence.reranked = (beaten + 1) as f32 / close as f32;
    }
    true
}

/// Its path, class and name, and then the function itself.
fn function_text(view: Insight, hit: &Ranked) -> Vec<String> {
    let folder = hit.file.folder().rsplit('/').next().unwrap_or_default();
    let symbol = hit.definition();
    let name = symbol.map(|symbol| symbol.path()).unwrap_or_default();
    let (start, end) = symbol.map_or(hit.lines(), |symbol| (symbol.doc_line, symbol.end_line));
    let mut words = plain_words(&format!("{folder} {} {name}", hit.file.stem()));
    let text = view.indexer.text(hit.file);
    let lines = text.lines().skip(start as usize - 1).take((end + 1 - start) as usize);
    words.extend(lines.flat_map(plain_words).filter(|word| word != "self").take(120));
    words
}

fn reciprocal(place: usize) -> f32 {
    5.0 / (5.0 + place as f32)
}
