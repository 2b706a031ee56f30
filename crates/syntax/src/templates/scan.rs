//! Finds where a piece of code ends, with no grammar.

use naksh_model::Span;

pub(crate) use crate::hints::is_word;

/// The name at the start of `text`, which may be empty, and the rest.
pub fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_word(c)).unwrap_or(text.len()))
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_numeric()) && text.chars().all(|c| is_word(c) || c == '$')
}

/// Where `part`, a slice of `whole`, stands in it.
pub fn span_in(whole: &str, part: &str) -> Span {
    let start = part.as_ptr() as usize - whole.as_ptr() as usize;
    Span::from(start..start + part.len())
}

/// The length of the string that `text` starts with, with its quotes. `None` if it starts with none.
pub fn string_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let quote = bytes.first().filter(|first| matches!(first, b'"' | b'\'' | b'`'))?;
    let mut at = 1;
    while at < bytes.len() {
        match bytes[at] {
            b'\\' => at += 1,
            byte if byte == *quote => return Some(at + 1),
            _ => {}
        }
        at += 1;
    }
    None
}

/// The length of the string or comment that `text` starts with.
pub fn prose_length(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [b'"' | b'\'' | b'`', ..] => string_length(text),
        [b'/', b'*', ..] => text[2..].find("*/").map(|end| end + 4),
        [b'/', b'/', ..] => text.find('\n'),
        _ => None,
    }
}

/// The first byte outside brackets, strings and comments at which `is_end` holds for the rest.
pub fn find_outside(text: &str, is_end: impl Fn(&str) -> bool) -> Option<usize> {
    let mut depth = 0usize;
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        if depth == 0 && is_end(rest) {
            return Some(at);
        }
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.checked_sub(1)?,
            _ => {}
        }
        at += prose_length(rest).unwrap_or(c.len_utf8());
    }
    None
}

/// What is in the brackets that `text` starts with, and what follows them.
pub fn bracketed(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix(['(', '[', '{'])?;
    let end = find_outside(inner, |rest| rest.starts_with([')', ']', '}']))?;
    Some((&inner[..end], &inner[end + 1..]))
}

/// Splits at the first `mark` outside brackets and strings.
pub fn split_outside<'t>(text: &'t str, mark: &str) -> Option<(&'t str, &'t str)> {
    let at = find_outside(text, |rest| rest.starts_with(mark))?;
    Some((&text[..at], &text[at + mark.len()..]))
}

/// Splits at the first `keyword` that stands between spaces, outside brackets and strings.
pub fn split_at_keyword<'t>(text: &'t str, keyword: &str) -> Option<(&'t str, &'t str)> {
    let is_here = |rest: &str| rest.strip_prefix(char::is_whitespace).is_some_and(|rest| split_word(rest).0 == keyword);
    let (before, rest) = text.split_at(find_outside(text, is_here)?);
    Some((before, &rest.trim_start()[keyword.len()..]))
}

/// The pieces between each `mark` outside brackets and strings, trimmed.
pub fn pieces<'t>(mut text: &'t str, mark: &str) -> Vec<&'t str> {
    let mut pieces = Vec::new();
    while let Some((piece, rest)) = split_outside(text, mark) {
        pieces.push(piece.trim());
        text = rest;
    }
    pieces.push(text.trim());
    pieces
}

/// What is between the quotes, if `text` is one string.
pub fn unquoted(text: &str) -> Option<&str> {
    (string_length(text)? == text.len()).then(|| &text[1..text.len() - 1])
}

/// `maxSize` for `max-size`.
pub fn camel_case(name: &str) -> String {
    let mut words = name.split('-');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &naksh_model::template::capitalised(word))
}
