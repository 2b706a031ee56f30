//! Builds strings. What stands before input in one decides whether it can choose the host of a URL, and
//! whether it is between quotes.

use naksh_model::taint::SinkKind;

use super::arguments::Argument;
use super::value::{Kinds, Value};

/// A stretch of a string that is not known.
pub const HOLE: char = '\0';
const MAX_TEXT_BYTES: usize = 400;

pub fn literal(text: &str) -> Value {
    Value { text: Some(text.into()), ..Value::default() }
}

pub fn joined(parts: &[Value]) -> Value {
    // An operator gives a value of the type on its left, such as a path.
    let mut whole = Value::named(parts.first().map(|first| first.names.clone()).unwrap_or_default());
    let mut text = String::new();
    for part in parts {
        let mut input = part.flat();
        if fixes_host(&text) {
            input.clear(Kinds::of(&[SinkKind::Url]));
        }
        if opens_quote(&text) {
            input.clear(Kinds::QUOTED);
        }
        whole.add_taints(&input.taints);
        match &part.text {
            Some(known) => text.push_str(known),
            None => text.push(HOLE),
        }
    }
    if text.len() > MAX_TEXT_BYTES {
        text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES));
        text.push(HOLE);
    }
    whole.text = Some(text.into());
    // Lists are joined with the same operator as strings, and keep their first items.
    if let Some(first) = parts.first().filter(|first| !first.items().is_empty()) {
        whole = first.clone();
        parts[1..].iter().for_each(|part| whole.add(part.element()));
    }
    whole
}

fn opens_quote(start: &str) -> bool {
    let is_open = |quote: char| start.matches(quote).count() % 2 == 1 || start.trim_end_matches('%').ends_with(quote);
    is_open('\'') || is_open('"')
}

/// A start that is not known is taken for the address of a server.
fn fixes_host(start: &str) -> bool {
    match start.split_once("//") {
        Some((scheme, rest)) if !scheme.contains(['/', '?', '#']) => rest.contains(['/', '?', '#']),
        _ => start.contains(['/', '?', '#', HOLE]),
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Percent,
    Braces,
}

/// A place in a template for a value.
struct Slot<'t> {
    start: usize,
    end: usize,
    /// A keyword, a position from 0, or nothing for the next value.
    key: &'t str,
    is_number: bool,
}

fn next_slot(text: &str, style: Style) -> Option<Slot<'_>> {
    if style == Style::Braces {
        let start = text.find('{')?;
        let end = start + text[start..].find('}')? + 1;
        let key = text[start + 1..end - 1].split([':', '!', '.', '[']).next().unwrap_or_default();
        return Some(Slot { start, end, key, is_number: text[..end].ends_with(":d}") });
    }
    let mut from = 0;
    loop {
        let start = from + text[from..].find('%')?;
        let after = &text[start + 1..];
        if after.starts_with('%') {
            from = start + 2;
            continue;
        }
        let (key, rest) = after.strip_prefix('(').and_then(|rest| rest.split_once(')')).unwrap_or(("", after));
        let verb = rest.trim_start_matches(|c: char| c.is_ascii_digit() || "+-#.".contains(c));
        // Once a template counts its own positions, the order of its slots says nothing.
        let letter = verb.chars().next().filter(char::is_ascii_alphabetic)?;
        return Some(Slot { start, end: text.len() - verb.len() + 1, key, is_number: "dfegxXtb".contains(letter) });
    }
}

pub fn formatted(template: &Value, values: &[Argument], style: Style) -> Value {
    let mut parts = vec![Value { text: Some("".into()), ..template.flat() }];
    let mut rest = template.text.as_deref().unwrap_or("\0");
    let mut is_used = vec![false; values.len()];
    let mut next = 0;
    while let Some(slot) = next_slot(rest, style) {
        let place = match slot.key {
            "" => Some(next),
            key => key.parse().ok().or_else(|| values.iter().position(|value| value.label.as_deref() == Some(key))),
        };
        next += usize::from(slot.key.is_empty());
        parts.push(literal(&rest[..slot.start]));
        rest = &rest[slot.end..];
        let Some((place, argument)) = place.and_then(|place| Some((place, values.get(place)?))) else {
            parts.push(Value::default());
            continue;
        };
        is_used[place] = !argument.is_spread;
        parts.push(if slot.is_number { Value::default() } else { argument.value.clone() });
    }
    parts.push(literal(rest));
    parts.extend(values.iter().zip(is_used).filter(|(_, is_used)| !is_used).map(|(unused, _)| unused.value.flat()));
    joined(&parts)
}
