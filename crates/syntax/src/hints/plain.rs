//! Tells a string that stands where code is named from one that merely has the same letters.

use std::ops::Range;

use super::code::is_reflected;
use super::{is_word, patterns};

patterns!(TAKES_NAMES = "takes_names");

const QUOTES: [char; 3] = ['"', '\'', '`'];
/// How far back the bracket around a string is looked for.
const MOST_BYTES: usize = 4000;

/// Whether the word at `bytes` is a whole string that is no key, and is given to nothing that takes names.
pub fn is_plain_string(text: &str, bytes: Range<usize>) -> bool {
    let before = text[..bytes.start].strip_suffix(QUOTES);
    let Some((before, after)) = before.zip(text[bytes.end..].strip_prefix(QUOTES)) else { return false };
    let line = before.rsplit('\n').next().unwrap_or(before);
    let before = before[before.floor_char_boundary(before.len().saturating_sub(MOST_BYTES))..].trim_end();
    let after = after.trim_start();
    let is_key = after.starts_with("=>") || after.starts_with(':') && before.ends_with(['{', ',', '(']);
    let is_subscript = after.starts_with(']')
        && before.strip_suffix('[').is_some_and(|value| value.ends_with(is_word) || value.ends_with([')', ']', '.']));
    if is_key || is_subscript || after.starts_with("in ") || after.starts_with("not in ") {
        return false;
    }
    match taker(before) {
        (name, _) if TAKES_NAMES.is_match(name) => false,
        // `tags=` says what its value is, whatever it is a keyword of.
        (_, Taker::Label) if !line.trim_start().starts_with(['[', '#']) && !is_jvm_annotation(line) => true,
        _ => !is_reflected(line),
    }
}

/// Its keywords are mostly for names, unlike those of a decorator, which is no type.
fn is_jvm_annotation(line: &str) -> bool {
    line.trim_start().strip_prefix('@').is_some_and(|name| name.starts_with(char::is_uppercase))
}

enum Taker {
    /// A keyword, a key or a variable.
    Label,
    Call,
}

/// What a value is given to, alone or in a list, by the text before it.
fn taker(mut before: &str) -> (&str, Taker) {
    loop {
        before = before.trim_end();
        if let Some(label) = before.strip_suffix("=>").or(before.strip_suffix(['=', ':'])) {
            return (last_word(label.trim_end().trim_end_matches(QUOTES)), Taker::Label);
        }
        let Some(start) = open_bracket(before) else { return (last_word(before), Taker::Call) };
        let is_call = before[start..].starts_with('(') && before[..start].ends_with(is_word);
        before = &before[..start];
        if is_call {
            return (last_word(before), Taker::Call);
        }
    }
}

fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_word).len()..]
}

/// The bracket that is still open at the end of `text`, if that is where an item of it starts.
fn open_bracket(text: &str) -> Option<usize> {
    if !text.ends_with(['(', '[', '{', ',']) {
        return None;
    }
    let mut depth = 0;
    for (at, letter) in text.char_indices().rev() {
        match letter {
            ')' | ']' | '}' => depth += 1,
            '(' | '[' | '{' if depth == 0 => return Some(at),
            '(' | '[' | '{' => depth -= 1,
            _ => {}
        }
    }
    None
}

#[test]
fn a_string_is_plain_unless_its_place_takes_names() {
    let cases = [
        (r#"APIRouter(prefix="/x", tags=["items"])"#, true),
        (r#"@router.patch("/", tags=["a", "items"])"#, true),
        (r#"Blueprint("items", __name__)"#, true),
        (r#"title = "items""#, true),
        (r#"{"label": "items"}"#, true),
        (r#"wide ? "items" : "rows""#, true),
        (r#"update={"items": items}"#, false),
        ("['items' => 1]", false),
        (r#"data["items"] = 1"#, false),
        (r#"data.pop("items", None)"#, false),
        (r#"if "items" in data:"#, false),
        (r#"getattr(find(a), "items")"#, false),
        (r#"patch.object(User, "items")"#, false),
        (r#"@JsonView(value = "items")"#, false),
        ("fields = (\n  \"id\",\n  \"items\",\n)", false),
        (r#"dump(exclude={"items"})"#, false),
        (r#"load("shop.User.items")"#, false),
    ];
    for (text, is_plain) in cases {
        let at = text.find("items").unwrap();
        assert_eq!(is_plain_string(text, at..at + "items".len()), is_plain, "{text}");
    }
}
