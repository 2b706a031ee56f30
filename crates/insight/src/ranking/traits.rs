//! What a file's own path, names and build say of it.

use naksh_index::File;
use naksh_search::{Query, plain_words, terms_of};

use super::Ranked;
use super::functions::definition_of;
use crate::Insight;

/// A file of such a name is known by its folder's.
const NAMELESS: [&str; 5] = ["index", "__init__", "mod", "base", "main"];
const OLD_FOLDERS: [&str; 3] = ["legacy", "compat", "deprecated"];
const FOLDERS_READ: usize = 3;
const PASSAGES_READ: usize = 8;

pub fn weigh(view: Insight, query: &Query, hits: &mut [Ranked]) {
    let weights = query.terms.iter().map(|(_, weight)| *weight);
    let all = weights.clone().sum::<f32>().max(f32::MIN_POSITIVE);
    let heaviest = weights.fold(f32::MIN_POSITIVE, f32::max);
    let best_passage = hits.iter().filter_map(|hit| Some(hit.prior * hit.passages.first()?.score)).fold(0.0, f32::max);
    for hit in hits {
        let Ranked { file, prior, .. } = *hit;
        let evidence = &mut hit.evidence;
        evidence.file_name = prior * query.overlap(file.stem()) / all / plain_words(file.stem()).len().max(1) as f32;
        evidence.file_name_in_title = prior * share_in_title(query, own_name(file));
        for folder in file.folder().rsplit('/').take(FOLDERS_READ) {
            let least = parts(folder).iter().map(|part| query.weight(part)).reduce(f32::min);
            evidence.folder += prior * least.unwrap_or(0.0) / heaviest;
        }
        evidence.is_superseded = f32::from(is_superseded(view, query, file));

        let lines = file.record.lines.max(1) as f32;
        let branches: u32 = file
            .symbols()
            .iter()
            .filter(|it| it.kind.is_callable())
            .map(|it| u32::from(it.complexity.saturating_sub(1)))
            .sum();
        evidence.branching = evidence.is_source * (5.0 * branches as f32 / lines).min(1.0);
        evidence.density = evidence.is_source * (file.use_count() as f32 / lines / 3.0).min(1.0);
        let strengths = hit.passages.iter().map(|passage| (prior * passage.score / best_passage).powi(4));
        evidence.passages = strengths.sum::<f32>().sqrt();
        weigh_definitions(query, hit);
    }
}

fn weigh_definitions(query: &Query, hit: &mut Ranked) {
    let Ranked { file, prior, evidence, passages, .. } = hit;
    let mut pairs = Vec::new();
    for passage in passages.iter().take(PASSAGES_READ) {
        let Some(symbol) = definition_of(file, passage) else { continue };
        if symbol.kind.is_callable() {
            let score = *prior * (passage.score + query.overlap(symbol.container()) / 2.0);
            evidence.function = evidence.function.max(score);
            let branching = score * (1.0 + f32::from(symbol.complexity)).ln();
            evidence.branching_function = evidence.branching_function.max(branching);
        }
        let heading = terms_of(&format!("{} {} {}", file.path(), symbol.container(), symbol.name()));
        let found = query.title.iter().filter(|term| heading.split(' ').any(|own| own == *term));
        evidence.heading = evidence.heading.max(*prior * found.map(|term| query.weight(term)).sum::<f32>());
        pairs.extend(query.shared_pairs(symbol.name()).chain(query.shared_pairs(symbol.container())));
    }
    pairs.sort_by_key(|(pair, _)| *pair);
    pairs.dedup_by_key(|(pair, _)| *pair);
    evidence.phrases = *prior * pairs.iter().map(|(_, weight)| weight).sum::<f32>();
}

fn own_name(file: &File) -> &str {
    if NAMELESS.contains(&file.stem()) { file.folder().rsplit('/').next().unwrap_or_default() } else { file.stem() }
}

/// A name's terms, without the one for all of it.
fn parts(name: &str) -> Vec<String> {
    terms_of(&plain_words(name).join(" ")).split_terminator(' ').map(String::from).collect()
}

/// Files are named with short forms, such as `auth` and `utils`, so a shared beginning is enough.
fn share_in_title(query: &Query, name: &str) -> f32 {
    let is_alike = |one: &str, other: &str| {
        let shared = one.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
        one == other || shared >= 5 || shared == 4 && one.len().min(other.len()) == 4
    };
    let parts = parts(name);
    let found = parts.iter().filter(|part| query.title.iter().any(|term| is_alike(part, term)));
    found.count() as f32 / parts.len().max(1) as f32
}

fn is_superseded(view: Insight, query: &Query, file: &File) -> bool {
    let mut above = String::new();
    for folder in file.folder().split('/') {
        let version = folder.strip_prefix('v').and_then(|number| number.parse::<u16>().ok());
        let has_next =
            |version| view.index.files_under(&format!("{above}v{}", u32::from(version) + 1)).next().is_some();
        if (OLD_FOLDERS.contains(&folder) || version.is_some_and(has_next)) && query.overlap(folder) == 0.0 {
            return true;
        }
        above = format!("{above}{folder}/");
    }
    false
}
