//! What a query says outright: the paths of a stack trace, the names in its code, the messages that it quotes.

use std::sync::LazyLock;

use naksh_ide::Found;
use naksh_index::{File, Role};
use naksh_model::{FileId, Flags, Symbol};
use naksh_search::Pattern;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Evidence, Ranked, add_missing};
use crate::Insight;

const MAX_NAMES: usize = 300;
const MAX_MESSAGES: usize = 8;
/// A name or message that more files share points at none of them.
const MAX_SHARERS: usize = 12;

const IN_TITLE: f32 = 0.8;
const IN_BODY: f32 = 0.25;

#[derive(Default)]
pub struct Clues<'a> {
    by_file: FxHashMap<FileId, Evidence>,
    pub named: Vec<Named<'a>>,
}

/// A definition that the query names, and how surely it is meant.
#[derive(Clone, Copy)]
pub struct Named<'a> {
    pub file: &'a File,
    pub symbol: &'a Symbol,
    pub weight: f32,
}

impl<'a> Clues<'a> {
    fn about(&mut self, file: FileId) -> &mut Evidence {
        self.by_file.entry(file).or_default()
    }

    /// A file that is pointed at is a hit, whatever its words.
    pub fn weigh(&self, view: Insight<'a>, prior_of: &dyn Fn(&File) -> f32, hits: &mut Vec<Ranked<'a>>) {
        let mut files: Vec<&File> = self.by_file.keys().filter_map(|&id| view.index.file(id)).collect();
        files.sort_by_key(|file| file.path());
        for file in files {
            add_missing(hits, file, prior_of(file));
        }
        for Ranked { file, evidence, prior, .. } in hits {
            let Some(clue) = self.by_file.get(&file.id) else { continue };
            evidence.path = *prior * clue.path;
            evidence.name_in_title = *prior * clue.name_in_title;
            evidence.name_in_body = *prior * clue.name_in_body;
            evidence.definition = *prior * clue.definition;
            evidence.message = *prior * clue.message;
        }
    }
}

/// Joins two degrees of belief.
fn either(one: &mut f32, other: f32) {
    *one = 1.0 - (1.0 - *one) * (1.0 - other);
}

pub fn find<'a>(view: Insight<'a>, text: &str) -> Clues<'a> {
    let mut clues = Clues::default();
    let title_end = text.trim_end().find('\n').unwrap_or(text.len());
    let mut seen = FxHashSet::default();
    let mut paths = Vec::new();
    let tokens =
        text.split(|c: char| !c.is_alphanumeric() && !"_./\\-".contains(c)).map(|token| token.trim_matches(['.', '-']));
    for token in tokens {
        let is_all = token.len() == text.trim().len();
        if token.len() <= 2 && !is_all && (token == "I" || !token.starts_with(char::is_uppercase)) {
            continue;
        }
        let start = token.as_ptr() as usize - text.as_ptr() as usize;
        if token.contains(['/', '\\', '.']) && paths.len() < MAX_NAMES {
            paths.push(token);
        }
        let is_in_code = token.contains('.') || text[start + token.len()..].starts_with(['(', '`']);
        let parts: Vec<&str> = token.split(['.', '-']).filter(|_| !token.contains(['/', '\\'])).collect();
        for (place, &name) in parts.iter().enumerate() {
            let is_compound =
                name.contains('_') || name.chars().skip(1).any(char::is_uppercase) && name.contains(char::is_lowercase);
            let is_proper = name.starts_with(char::is_uppercase)
                && text[..start].trim_end_matches(' ').ends_with(char::is_alphabetic);
            let container = place.checked_sub(1).map(|before| parts[before]);
            if (is_in_code || is_compound || is_proper || is_all)
                && seen.len() < MAX_NAMES
                && seen.insert((name, container))
            {
                let found = definitions(view, name, container);
                note_definers(&found, start < title_end, is_all && place + 1 == parts.len(), &mut clues);
            }
        }
    }
    note_paths(view, &paths, text.contains("most recent call last"), &mut clues);
    note_messages(view, text, &mut clues);
    clues
}

fn definitions<'a>(view: Insight<'a>, name: &str, container: Option<&str>) -> Vec<Found<'a>> {
    let mut found = view.index.symbols_named(name);
    found.retain(|(_, symbol)| !symbol.flags.contains(Flags::KEY));
    let is_inside = |(file, symbol): &Found| {
        container.is_some_and(|outer| symbol.container().ends_with(outer) || file.stem() == outer)
    };
    let is_qualified = found.iter().any(is_inside);
    if is_qualified {
        found.retain(is_inside);
    }
    found.retain(|(file, symbol)| {
        file.record.role != Role::Test && (is_qualified || !symbol.kind.is_data() || symbol.container().is_empty())
    });
    found
}

fn note_definers<'a>(found: &[Found<'a>], is_in_title: bool, is_whole_query: bool, clues: &mut Clues<'a>) {
    let files: Vec<&[Found]> = found.chunk_by(|a, b| a.0.id == b.0.id).collect();
    if files.len() > MAX_SHARERS {
        return;
    }
    let weight = if is_in_title { IN_TITLE } else { IN_BODY };
    for own in &files {
        let clue = clues.about(own[0].0.id);
        either(if is_in_title { &mut clue.name_in_title } else { &mut clue.name_in_body }, weight / files.len() as f32);
        if is_whole_query {
            // A function or variable of a type's name most often makes or holds one.
            let is_type = own.iter().any(|(_, symbol)| !symbol.kind.is_callable() && !symbol.kind.is_data());
            clue.definition = if is_type { 1.0 } else { 0.7 };
        }
    }
    let weight = weight / found.len() as f32;
    clues.named.extend(found.iter().take(MAX_SHARERS).map(|&(file, symbol)| Named { file, symbol, weight }));
}

/// The frame in which an error arose says most. Python prints it last, and other languages first.
fn note_paths(view: Insight, tokens: &[&str], ends_at_cause: bool, clues: &mut Clues) {
    let mut named: Vec<Vec<FileId>> = Vec::new();
    for token in tokens {
        let parts: Vec<&str> = token.split(['/', '\\', '.']).filter(|part| !part.is_empty()).collect();
        let mut best = (1, Vec::new());
        for (end, stem) in parts.iter().enumerate() {
            for file in view.index.files_with_stem(stem) {
                let folders = file.folder().rsplit('/');
                let has_extension =
                    parts.get(end + 1).is_some_and(|ending| file.path().ends_with(&format!("{stem}.{ending}")));
                let length = 1
                    + usize::from(has_extension)
                    + folders.zip(parts[..end].iter().rev()).take_while(|(a, b)| a == *b).count();
                if length > best.0 {
                    best = (length, Vec::new());
                }
                best.1.extend((length == best.0 && length > 1).then_some(file.id));
            }
        }
        named.extend(Some(best.1).filter(|files| (1..=MAX_SHARERS).contains(&files.len())));
    }
    if ends_at_cause {
        named.reverse();
    }
    let mut seen = FxHashSet::default();
    for (files, place) in named.iter().filter(|files| seen.insert(files[0])).zip(0u16..) {
        files.iter().for_each(|file| {
            either(&mut clues.about(*file).path, 1.0 / (1.0 + f32::from(place) / 2.0) / files.len() as f32)
        });
    }
}

/// The fixed parts of error messages, and other quoted sentences, are sought as they are.
fn note_messages(view: Insight, text: &str, clues: &mut Clues) {
    static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?:Error|Exception|Warning|error|panic): ([^\n]+)|"([^"\n]{16,})"|`([^`\n]{16,})`"#)
            .expect("the pattern is valid")
    });
    let quoted = QUOTED.captures_iter(text).filter_map(|found| found.iter().skip(1).flatten().next());
    let stretches = quoted
        .flat_map(|quote| quote.as_str().split(|c: char| !c.is_alphabetic() && !" ,-".contains(c)))
        .map(str::trim);
    let mut seen = FxHashSet::default();
    for stretch in stretches
        .filter(|stretch| stretch.len() >= 16 && stretch.split(' ').count() >= 3 && seen.insert(*stretch))
        .take(MAX_MESSAGES)
    {
        let Ok(pattern) = Pattern::literal(&stretch[..stretch.floor_char_boundary(48)]) else { continue };
        let is_code = |file: &File| file.record.role == Role::Source;
        if view.index.files_that_may_match(&pattern).filter(|file| is_code(file)).count() > 20 * MAX_SHARERS {
            continue;
        }
        let mut lines = view.matching_lines(&pattern, &is_code);
        lines.dedup_by_key(|(file, ..)| file.id);
        for (file, ..) in lines.iter().filter(|_| lines.len() <= MAX_SHARERS) {
            either(&mut clues.about(file.id).message, 0.8 / lines.len() as f32);
        }
    }
}
