//! Hints in a file that was parsed: strings that are names, and code that the parser may have misread.

use std::ops::Range;

use naksh_model::{Hint, HintKind};

use super::{add_path, looks_like_code, path_parts, patterns, words};
use crate::Lines;

patterns!(
    PROSE_CALL = "prose_call",
    REFLECTION = "reflection",
    PROPERTY_LOOKUP = "property_lookup",
    ANNOTATION = "annotation",
    STORAGE_ANNOTATION = "storage_annotation",
);

const LONGEST_NAME: usize = 200;
/// How much of the line before a string is looked at.
const CONTEXT_BYTES: usize = 120;

/// What the tree says of the text, in bytes and in order.
#[derive(Default)]
pub struct Marks {
    pub strings: Vec<Range<usize>>,
    pub comments: Vec<Range<usize>>,
}

/// `read` holds the sorted bytes at which the facts have a name.
pub fn in_code(text: &str, marks: &Marks, read: &[u32], has_errors: bool, names_in_strings: bool) -> Vec<Hint> {
    let lines = Lines::new(text);
    let mut hints = Vec::new();
    let exports = export_lists(text);
    for bytes in marks.strings.iter().filter(|bytes| bytes.len() <= LONGEST_NAME) {
        let next_read = read.get(read.partition_point(|&at| (at as usize) < bytes.start));
        let is_read = next_read.is_some_and(|&at| (at as usize) < bytes.end);
        if !is_read && !is_within(&exports, bytes.start) {
            add_string(text, bytes, &lines, names_in_strings, &mut hints);
        }
    }
    for bytes in &marks.strings {
        add_template(text, bytes, read, &lines, &mut hints);
    }
    let torn = torn_lines(text, &lines);
    if !has_errors && torn.is_empty() {
        return hints;
    }
    for (at, word) in words(text) {
        let is_code = looks_like_code(text, at, word) && !is_within(&marks.comments, at);
        if !is_code && torn.is_empty() {
            continue;
        }
        let line = lines.line_of(at as u32);
        // A name may be recorded at its sigil.
        let is_read = [at, at.wrapping_sub(1)].iter().any(|&at| read.binary_search(&(at as u32)).is_ok());
        if !is_read && (is_code || torn.binary_search(&line).is_ok()) {
            hints.push(Hint::new(word, line, HintKind::Misparsed));
        }
    }
    hints
}

/// A string may be a template, whose members are then those of whatever it is given.
fn add_template(text: &str, bytes: &Range<usize>, read: &[u32], lines: &Lines, hints: &mut Vec<Hint>) {
    let mut rest = text.get(bytes.clone()).unwrap_or_default();
    while let Some(start) = memchr::memmem::find(rest.as_bytes(), b"{{")
        && let Some((code, after)) = rest[start + 2..].split_once("}}")
    {
        let offset = bytes.end - after.len() - 2 - code.len();
        for (at, word) in words(code).filter(|&(at, _)| code[..at].ends_with('.')) {
            let at = (offset + at) as u32;
            if read.binary_search(&at).is_err() {
                hints.push(Hint::new(word, lines.line_of(at), HintKind::TemplateMember));
            }
        }
        rest = after;
    }
}

fn is_within(ranges: &[Range<usize>], at: usize) -> bool {
    ranges.get(ranges.partition_point(|bytes| bytes.end <= at)).is_some_and(|bytes| bytes.contains(&at))
}

/// The strings of `__all__` follow the names that they list, so they are in no doubt.
fn export_lists(text: &str) -> Vec<Range<usize>> {
    let starts = memchr::memmem::find_iter(text.as_bytes(), "__all__");
    let starts = starts.filter(|&at| at == 0 || text[..at].ends_with('\n'));
    starts.map(|at| at..text[at..].find([']', ')']).map_or(text.len(), |length| at + length)).collect()
}

fn add_string(text: &str, bytes: &Range<usize>, lines: &Lines, names_in_strings: bool, hints: &mut Vec<Hint>) {
    let Some(written) = text.get(bytes.clone()) else { return };
    // A sign before a field's name gives the order of a query.
    let content = written.trim_matches(['"', '\'', '`']).trim_start_matches('-');
    let Some(parts) = path_parts(content) else { return };
    let near = &text[text.floor_char_boundary(bytes.start.saturating_sub(CONTEXT_BYTES))..bytes.start];
    let before = near.rsplit('\n').next().unwrap_or(near);
    let last_words = &before[before.floor_char_boundary(before.len().saturating_sub(24))..];
    let line = lines.line_of(bytes.start as u32);
    if parts.len() > 1 {
        if !PROSE_CALL.is_match(last_words) {
            add_path(&parts, line, hints);
        }
    } else if PROPERTY_LOOKUP.is_match(before) {
        hints.push(Hint::new(parts[0], line, HintKind::Property));
    } else if is_reflected(before) {
        hints.push(Hint::new(parts[0], line, HintKind::Reflected));
    } else if names_in_strings && !PROSE_CALL.is_match(last_words) {
        let kind = if before.trim_end().ends_with('=') { HintKind::AssignedString } else { HintKind::String };
        hints.push(Hint::new(parts[0], line, kind));
        // `author__name` follows a relation to a field.
        if !content.starts_with('_') {
            hints.extend(content.split("__").map(|part| Hint::new(part, line, kind)));
        }
    }
}

/// Whether a string is given to reflection or to an annotation, by what stands before it on its line.
pub(super) fn is_reflected(before: &str) -> bool {
    REFLECTION.is_match(before) || ANNOTATION.is_match(before) && !STORAGE_ANNOTATION.is_match(before)
}

/// In Shift-JIS, GBK and Big5 a character may end in the byte of `\` or of a backtick, which then derails its line
/// and the next.
fn torn_lines(text: &str, lines: &Lines) -> Vec<u32> {
    let mut torn = Vec::new();
    for at in memchr::memmem::find_iter(text.as_bytes(), "\u{FFFD}") {
        if text[at + '\u{FFFD}'.len_utf8()..].starts_with(['\\', '`']) {
            let line = lines.line_of(at as u32);
            torn.extend([line, line + 1]);
        }
    }
    torn.sort_unstable();
    torn
}
