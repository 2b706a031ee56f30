use naksh_api::{self as api, Notes, requests};
use naksh_index::File;
use naksh_insight::{Ranked, Ranking, Shape};
use naksh_model::{FileId, Symbol};
use naksh_search::{Passage, Pattern, Query};
use rustc_hash::FxHashSet;

use super::show::{kind_name, round, show_symbol};
use super::{LineReader, Reply, View, check_query};
use crate::Result;

const DEFAULT_SYMBOLS: usize = 5;
const MAX_SYMBOLS: usize = 25;
/// The odds beside the best hit at which one is listed, has a snippet, and has its whole function shown.
const LISTED: f32 = 0.004;
const SHOWN: f32 = 0.2;
const SHOWN_WHOLE: f32 = 0.7;
const WHOLE_BODIES: usize = 2;
const BODY_CHARS: usize = 2000;
const SNIPPET_CHARS: usize = 200;
const LISTED_IN_DOUBT: usize = 3;
const NEIGHBOUR_WEIGHT: f64 = 0.4;

pub fn answer(view: View, arguments: requests::DeepContext) -> Result<Reply<api::DeepContext>> {
    check_query(&arguments.query)?;
    let mut notes = Notes::default();
    let most = view.workspace.engine.options.snippet_limit;
    let wanted = view.page.offset + view.page.limit.unwrap_or(most);
    let mut ranking = view.rank(&arguments.query, wanted, &|_| true, arguments.rerank, &mut notes)?;
    if ranking.hits.is_empty()
        && let Ok(pattern) = Pattern::literal(arguments.query.trim())
    {
        let mut lines = view.matching_lines(&pattern, &|_| true);
        lines.dedup_by_key(|(file, ..)| file.id);
        let passage = |line| vec![Passage { start_line: line, end_line: line, score: 1.0 }];
        ranking.hits.extend(lines.into_iter().map(|(file, line, _)| {
            let mut hit = Ranked::new(file, 1.0);
            hit.passages = passage(line);
            hit
        }));
    }
    let doubt = doubt_about(view, &arguments.query, &ranking);
    if view.page.limit.is_none() {
        ranking.hits.retain(|hit| hit.odds() >= LISTED);
        if doubt.is_some() {
            ranking.hits.truncate(LISTED_IN_DOUBT);
        }
    }
    let mut whole_bodies = if doubt.is_some() { 0 } else { WHOLE_BODIES };
    let (results, results_total) = view.page.of(&ranking.hits, most, |hit| {
        let room = match (arguments.snippet_chars, hit.odds()) {
            (Some(chars), _) => Room { whole: chars, part: chars },
            (None, SHOWN_WHOLE..) if whole_bodies > 0 => {
                whole_bodies -= 1;
                Room { whole: BODY_CHARS, part: 3 * SNIPPET_CHARS }
            }
            (None, SHOWN..) => Room { whole: SNIPPET_CHARS, part: SNIPPET_CHARS },
            (None, _) => Room { whole: 0, part: 0 },
        };
        let evidence = arguments
            .explain
            .then(|| hit.evidence.named().map(|(name, value)| (name.to_owned(), round(value.into()))).collect());
        api::RankedFile { evidence, ..show_hit(view, hit, &ranking.query, room) }
    });
    if let Some(doubt) = &doubt {
        notes.warn(doubt);
    }
    ranking.hits.drain(..view.page.offset.min(ranking.hits.len()));

    let found = symbols(view, &ranking, arguments.expand_neighbors);
    let mut symbols = Vec::new();
    for (file, symbol) in found.into_iter().take(view.page.limit.unwrap_or(DEFAULT_SYMBOLS).min(MAX_SYMBOLS)) {
        symbols.push(if arguments.compact_symbols {
            api::ListedSymbol::Compact(compact(file, symbol))
        } else {
            api::ListedSymbol::Plain(show_symbol(file, symbol))
        });
    }
    Ok(Reply::Fields(api::DeepContext { notes, results, results_total, symbols, reranked: ranking.is_reranked }))
}

/// The characters for a definition that is shown whole, and for a part of one that is longer.
struct Room {
    whole: usize,
    part: usize,
}

fn show_hit(view: View, hit: &Ranked, query: &Query, room: Room) -> api::RankedFile {
    let symbol = hit.subject(query);
    let (start_line, end_line) = symbol.map_or(hit.lines(), |symbol| (symbol.start_line, symbol.end_line));
    let mut snippet = String::new();
    let mut snippet_line = None;
    if room.whole > 0 {
        let whole = LineReader::new(view).lines(hit.file, start_line..=end_line);
        snippet = naksh_search::outdented(&Vec::from_iter(whole.trim_end().lines()));
        if snippet.chars().count() > if symbol.is_some() { room.whole } else { room.part } {
            let (line, excerpt) = view.snippet(hit, query, room.part);
            snippet = excerpt;
            snippet_line = Some(line);
        }
        view.note_shown(hit.file, snippet_line.unwrap_or(start_line)..=end_line, &snippet);
    }
    api::RankedFile {
        file: hit.file.path().to_owned(),
        start_line,
        end_line,
        symbol: symbol.map(Symbol::path),
        snippet,
        snippet_line,
        score: (f64::from(hit.score) * 100.0).round() / 100.0,
        evidence: None,
    }
}

/// Why the hits, if there are any, are probably not what is asked for.
fn doubt_about(view: View, text: &str, ranking: &Ranking) -> Option<String> {
    let Ranking { hits, query, .. } = ranking;
    let Some(best) = hits.first() else { return Some("Nothing matches.".into()) };
    let is_absent = |term: &str| query.absent.iter().any(|absent| absent == term);
    let lacks = |word: &&str| naksh_search::terms_of(word).split_terminator(' ').next_back().is_some_and(is_absent);
    let words: Vec<&str> = text
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !naksh_search::terms_of(word).is_empty())
        .collect();
    let lacking: Vec<&str> = words.iter().copied().filter(lacks).collect();
    let is_pointed_at = best.evidence.path + best.evidence.name_in_title + best.evidence.message > 0.0;
    if is_pointed_at || Shape::of(text) == Shape::Report && 2 * lacking.len() < words.len() {
        return None;
    } else if 2 * lacking.len() >= words.len() && !lacking.is_empty() {
        let shown = lacking[..lacking.len().min(5)].join(", ");
        return Some(format!("Nothing really matches: no file has {shown}. These are only the nearest."));
    }
    let all: f32 = query.terms.iter().map(|(_, weight)| weight).sum();
    let held = query.overlap(&format!("{} {}", best.file.path(), view.indexer.text(best.file)));
    (3.0 * held < all).then(|| "Nothing really matches: the best file has few of the words that matter.".into())
}

fn compact(file: &File, symbol: &Symbol) -> String {
    format!("{} {} {}:{}-{}", kind_name(symbol.kind), symbol.path(), file.path(), symbol.start_line, symbol.end_line)
}

/// The symbols of the matching passages, and those of other files that they use or are used by.
fn symbols<'a>(view: View<'a>, ranking: &Ranking<'a>, with_neighbours: bool) -> Vec<(&'a File, &'a Symbol)> {
    const EXPANDED: usize = 5;
    let alpha = view.workspace.engine.options.scoring_alpha;
    let ranks = view.file_ranks();
    let score = |file: &File, symbol: &Symbol, lexical: f64| {
        let named = if ranking.query.overlap(symbol.name()) > 0.0 { 2.0 } else { 1.0 };
        named * (alpha * lexical + (1.0 - alpha) * ranks.of(file) / ranks.highest)
    };
    let best_first = |scored: &mut Vec<(f64, f64, &File, &Symbol)>| scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut scored: Vec<_> = view
        .symbols_hit(ranking)
        .into_iter()
        .map(|(lexical, file, symbol)| (score(file, symbol, lexical), lexical, file, symbol))
        .collect();
    best_first(&mut scored);
    let hit_files: FxHashSet<FileId> = ranking.hits.iter().map(|hit| hit.file.id).collect();
    for (_, lexical, file, symbol) in
        scored.iter().take(if with_neighbours { EXPANDED } else { 0 }).copied().collect::<Vec<_>>()
    {
        let used = file.links.proven.iter().filter(|link| link.source == symbol.key).map(|link| link.target);
        let users =
            view.index.links_to(file.reference(symbol.key)).filter(|(user, _)| user.record.role == file.record.role);
        let linked = used.take(40).chain(users.take(20).map(|(user, link)| user.reference(link.source)));
        for (file, symbol) in
            linked.filter(|linked| !hit_files.contains(&linked.file)).filter_map(|linked| view.index.symbol(linked))
        {
            scored.extend(
                (!symbol.kind.is_data())
                    .then(|| (NEIGHBOUR_WEIGHT * score(file, symbol, lexical), lexical, file, symbol)),
            );
        }
    }
    best_first(&mut scored);
    let mut seen = FxHashSet::default();
    scored
        .into_iter()
        .map(|(.., file, symbol)| (file, symbol))
        .filter(|(file, symbol)| seen.insert(file.reference(symbol.key)))
        .collect()
}
