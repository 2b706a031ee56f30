//! Finds the names that may mean a symbol where no grammar reads them as code.
//!
//! Invariant: prose and comments give no hint. All else that could be a use does, since a hint only costs a look.

mod code;
mod plain;
mod texts;

use std::collections::BTreeMap;
use std::sync::LazyLock;

pub(crate) use naksh_model::is_word;
use naksh_model::{Hint, HintKind, Name};
use regex::{Regex, RegexBuilder};
use serde::Deserialize;

pub(crate) use code::{Marks, in_code};
pub use plain::is_plain_string;
pub use texts::{in_template, in_text, is_prose, is_template, language_used_by, unread, unread_lines};

use crate::data;

#[derive(Deserialize)]
struct Data {
    sources: BTreeMap<String, String>,
    patterns: BTreeMap<String, String>,
}

static DATA: LazyLock<Data> = LazyLock::new(|| {
    toml::from_str(data::file("unparsed/hints.toml").expect("it is embedded")).expect("a test reads hints.toml")
});

fn compile(pattern: &str) -> Regex {
    // Unicode classes take milliseconds to compile, and every marker here is ASCII.
    let ascii = pattern.replace(r"\w", "[0-9A-Za-z_]").replace(r"\s", r"[\x20\t\n]");
    RegexBuilder::new(&ascii).build().expect("a test compiles every pattern")
}

/// Declares patterns of `hints.toml`, each compiled when it is first used.
macro_rules! patterns {
    ($($name:ident = $key:literal),* $(,)?) => {
        $(static $name: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| super::compile(&super::DATA.patterns[$key]));)*
    };
}
use patterns;

/// Each name in `text`, with the byte at which it starts.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let names = text.split(|c| !is_word(c)).filter(|word| word.starts_with(|c: char| !c.is_numeric()));
    names.map(move |word| (word.as_ptr() as usize - text.as_ptr() as usize, word))
}

fn follows_dot(text: &str, at: usize) -> bool {
    ["->", "::", "."].iter().any(|mark| text[..at].ends_with(mark))
}

/// Whether the word is called, or is a member of something.
fn looks_like_code(text: &str, at: usize, word: &str) -> bool {
    follows_dot(text, at) || text[at + word.len()..].starts_with('(')
}

/// The parts of `a.b`, `a:b`, `A::b`, `A#b`, `A@b` or `A\B`, if that is all that `text` is.
fn path_parts(text: &str) -> Option<Vec<&str>> {
    let parts: Vec<&str> = text.split(['.', ':', '#', '@', '\\', '$']).filter(|part| !part.is_empty()).collect();
    let is_name = |part: &&str| part.chars().all(is_word) && part.starts_with(|c: char| !c.is_numeric());
    (!parts.is_empty() && parts.iter().all(is_name)).then_some(parts)
}

fn add_path(parts: &[&str], line: u32, hints: &mut Vec<Hint>) {
    if parts[0].starts_with(char::is_uppercase) {
        hints.push(Hint::new(parts[0], line, HintKind::Path(None)));
    }
    for pair in parts.windows(2) {
        hints.push(Hint::new(pair[1], line, HintKind::Path(Some(Name::of(pair[0]).key()))));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_pattern_compiles() {
        for pattern in super::DATA.sources.values().chain(super::DATA.patterns.values()) {
            super::compile(pattern);
        }
    }
}
