//! Hints in files that are not parsed: templates, settings, scripts, and source that was skipped.

use std::sync::LazyLock;

use naksh_model::{Facts, Hint, HintKind, Span, Use};
use regex::Regex;
use rustc_hash::FxHashSet;

use super::{DATA, add_path, compile, follows_dot, is_word, looks_like_code, path_parts, patterns, words};
use crate::Lines;

patterns!(
    TEMPLATE = "template",
    RAZOR = "razor",
    INDENTED_TEMPLATE = "indented_template",
    PROSE = "prose",
    SETTINGS = "settings",
    LOCK_FILE = "lock_file",
    SCRIPT_FOLDER = "script_folder",
    TEMPLATE_COMMENT = "template_comment",
    TEMPLATE_CODE = "template_code",
    RAZOR_CODE = "razor_code",
    INDENTED_CODE = "indented_code",
    PAGE_SCRIPT = "page_script",
);

/// A larger file of settings is data.
const LARGEST_SETTINGS: usize = 256 << 10;

/// Whether it is written for people, and no program acts on it.
pub fn is_prose(path: &str) -> bool {
    PROSE.is_match(path)
}

pub fn is_template(path: &str) -> bool {
    TEMPLATE.is_match(path)
}

/// For source in a language without a grammar: the language whose symbols it can use.
pub fn language_used_by(path: &str) -> Option<&'static str> {
    static SOURCES: LazyLock<Vec<(&str, Regex)>> =
        LazyLock::new(|| DATA.sources.iter().map(|(name, pattern)| (name.as_str(), compile(pattern))).collect());
    SOURCES.iter().find(|(_, pattern)| pattern.is_match(path)).map(|(name, _)| *name)
}

pub fn in_text(path: &str, text: &str) -> Vec<Hint> {
    let has_extension = path.rsplit('/').next().is_some_and(|name| name.contains('.'));
    let is_script = !has_extension && (text.starts_with("#!") || SCRIPT_FOLDER.is_match(path));
    if is_template(path) {
        in_template(path, text, None)
    } else if is_script {
        in_script(text)
    } else if text.len() <= LARGEST_SETTINGS && SETTINGS.is_match(path) && !LOCK_FILE.is_match(path) {
        in_settings(text)
    } else {
        Vec::new()
    }
}

/// One hint for each name in source that gave no facts.
pub fn unread(text: &str) -> Vec<Hint> {
    let names: FxHashSet<&str> = code_lines(text).flat_map(|(_, line)| words(line)).map(|(_, word)| word).collect();
    names.into_iter().map(|name| Hint::new(name, 0, HintKind::Unread)).collect()
}

/// The lines behind a hint of [`unread`].
pub fn unread_lines(text: &str, name: &str) -> Vec<u32> {
    let holds_name = |line: &str| line.contains(name) && words(line).any(|(_, word)| word == name);
    code_lines(text).filter(|(_, line)| holds_name(line)).map(|(number, _)| number).collect()
}

/// The lines that are not plainly comments, with their numbers.
fn code_lines(text: &str) -> impl Iterator<Item = (u32, &str)> {
    let is_comment = |line: &str| {
        let line = line.trim_start();
        ["//", "# ", "* "].iter().any(|mark| line.starts_with(mark))
            || line.starts_with("/*") && line.find("*/").is_none_or(|end| end + 2 == line.len())
    };
    (1..).zip(text.lines()).filter(move |(_, line)| !is_comment(line))
}

/// What `facts` have read is no hint.
pub fn in_template(path: &str, text: &str, facts: Option<&Facts>) -> Vec<Hint> {
    let facts = facts.filter(|facts| facts.markup().is_some() && !facts.has_syntax_errors);
    let mut read: Vec<Span> = facts.iter().flat_map(|facts| facts.uses.iter().map(Use::span)).collect();
    read.extend(facts.iter().flat_map(|facts| facts.defs.iter().map(|def| def.name_span)));
    read.retain(|span| !span.is_empty());
    read.sort_unstable();
    let is_read =
        |at: u32| read[..read.partition_point(|span| span.start <= at)].last().is_some_and(|it| it.contains(at));
    let blank = |comment: &regex::Captures| -> String {
        comment[0].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect()
    };
    let text = &*TEMPLATE_COMMENT.replace_all(text, blank);
    let lines = Lines::new(text);
    let mut patterns = vec![(&*TEMPLATE_CODE, HintKind::Template), (&*PAGE_SCRIPT, HintKind::PageScript)];
    if facts.is_none() && RAZOR.is_match(path) {
        patterns.push((&*RAZOR_CODE, HintKind::Template));
    } else if INDENTED_TEMPLATE.is_match(path) {
        patterns.push((&*INDENTED_CODE, HintKind::Template));
    }
    let mut hints = Vec::new();
    for (pattern, kind) in patterns {
        for found in pattern.captures_iter(text) {
            let Some(code) = found.iter().skip(1).flatten().next() else { continue };
            for (at, word) in words_outside_sentences(code.as_str()) {
                if is_read((code.start() + at) as u32) {
                    continue;
                }
                let is_member = kind == HintKind::Template && follows_dot(code.as_str(), at);
                let kind = if is_member { HintKind::TemplateMember } else { kind };
                hints.push(Hint::new(word, lines.line_of((code.start() + at) as u32), kind));
            }
        }
    }
    hints
}

/// Leaves out the words of quoted text that has a space in it, unless they look like code.
fn words_outside_sentences(code: &str) -> impl Iterator<Item = (usize, &str)> {
    static QUOTED: LazyLock<Regex> = LazyLock::new(|| compile(r#""[^"\n]*"|'[^'\n]*'"#));
    let mut sentences = QUOTED.find_iter(code).filter(|quoted| quoted.as_str().contains(' ')).peekable();
    words(code).filter(move |&(at, word)| {
        while sentences.next_if(|sentence| sentence.end() <= at).is_some() {}
        sentences.peek().is_none_or(|sentence| at < sentence.start()) || looks_like_code(code, at, word)
    })
}

fn in_script(text: &str) -> Vec<Hint> {
    let mut hints = in_settings(text);
    for (number, line) in code_lines(text).filter(|(_, line)| !line.starts_with("#!")) {
        let is_import = words(line).any(|(_, word)| word == "import");
        for (at, word) in words(line) {
            if is_import || line[at + word.len()..].starts_with('(') {
                hints.push(Hint::new(word, number, HintKind::Script));
            }
        }
    }
    hints
}

/// Dotted names, such as an entry point or a class to load.
fn in_settings(text: &str) -> Vec<Hint> {
    let mut hints = Vec::new();
    for (number, line) in code_lines(text) {
        for token in line.split(|c: char| !is_word(c) && !".:#@\\$/".contains(c)) {
            if let Some(parts) = path_parts(token).filter(|parts| parts.len() > 1) {
                add_path(&parts, number, &mut hints);
            }
        }
    }
    hints
}
