//! The two stages that need a model: likeness of meaning, and the reranker.

use std::collections::BTreeMap;
use std::time::Instant;

use naksh_neural::{Embedder, Reranker};
use naksh_search::{Query, is_stop_word, plain_words};
use rayon::prelude::*;

use super::Ranked;
use crate::answers::View;
use crate::index::File;

const PATH_WEIGHT: f32 = 3.0;
const MAX_NAMES: usize = 400;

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
            .take(MAX_NAMES)
            .for_each(|symbol| count(&symbol.name, if symbol.kind.is_data() { 0.3 } else { 1.0 }));
        let vector = embedder.embed(counts.iter().map(|(word, count)| (word.as_str(), count.sqrt())));
        // A component of a unit vector with hundreds of them is rarely above a third.
        vector.into_iter().map(|value| (value * 384.0).round() as i8).collect()
    })
}

/// The source files by how near they are to the query in meaning, the nearest first.
pub fn nearest<'a>(
    view: View<'a>,
    embedder: &Embedder,
    text: &str,
    query: &Query,
    accepts: &dyn Fn(&File) -> bool,
) -> Vec<(&'a File, f32)> {
    let mut words = plain_words(text);
    words.sort();
    words.dedup();
    let wanted = embedder.embed(words.iter().map(|word| (word.as_str(), query.overlap(word))));
    let wanted: Vec<i8> = wanted.into_iter().map(|value| (value * 384.0).round() as i8).collect();
    let files: Vec<&File> = view.index.files().filter(|file| !file.symbols().is_empty() && accepts(file)).collect();
    let likeness = |file: &'a File| {
        let product: i32 =
            meaning(embedder, file).iter().zip(&wanted).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum();
        (file, product as f32 / (384.0 * 384.0))
    };
    let mut scored: Vec<(&File, f32)> = files.into_par_iter().with_min_len(256).map(likeness).collect();
    embedder.rest();
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    scored
}

/// The few of `nearest` that are near enough to be hits though they share no word with the query.
pub fn outstanding<'a>(nearest: &[(&'a File, f32)]) -> impl Iterator<Item = &'a File> {
    const MARGIN: f32 = 0.2;
    let usual = nearest.get(nearest.len() / 2).map_or(0.0, |(_, likeness)| *likeness);
    nearest.iter().take(3).filter(move |(_, likeness)| *likeness > usual + MARGIN).map(|(file, _)| *file)
}

/// The reranker's opinion of each hit's best passage. `None` if the deadline passes first.
pub fn judge(view: View, reranker: &Reranker, text: &str, hits: &[Ranked], deadline: Instant) -> Option<Vec<f32>> {
    let question = plain_words(text.trim_start().lines().next().unwrap_or_default());
    let score = |hit: &Ranked| {
        let ((start, end), text) = (hit.lines(), view.workspace.text(hit.file));
        let mut passage =
            plain_words(&format!("{} {}", hit.file.folder().rsplit('/').next().unwrap_or_default(), hit.file.stem()));
        let lines = text.lines().skip(start as usize - 1).take((end + 1 - start) as usize);
        passage.extend(lines.flat_map(plain_words).filter(|word| word != "self").take(120));
        reranker.score(&question, &passage, deadline)
    };
    let opinions = hits.par_iter().map(score).collect();
    reranker.rest();
    opinions
}
