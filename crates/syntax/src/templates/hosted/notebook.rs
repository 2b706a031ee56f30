//! The code cells of a Jupyter notebook, as one Python module.

use crate::templates::Woven;
use crate::templates::scan::{bracketed, pieces, split_outside, split_word, unquoted};

/// The magics whose argument or cell is still Python.
const RUNNING_MAGICS: [&str; 6] = ["time", "timeit", "capture", "prun", "debug", "memit"];

pub fn weave(text: &str) -> Option<Woven<'_>> {
    let mut woven = Woven::new(text);
    let notebook = text.trim_start_matches('\u{feff}').trim();
    for cell in items(field(&items(notebook)?, "cells")?)? {
        let Some(fields) = items(cell) else { continue };
        if field(&fields, "cell_type") != Some("\"code\"") {
            continue;
        }
        let source = field(&fields, "source")?;
        let strings = items(source).unwrap_or_else(|| vec![source]);
        let lines: Vec<&str> = strings.into_iter().filter_map(unquoted).flat_map(lines).collect();
        add_cell(&mut woven, &lines);
    }
    Some(woven)
}

/// Of an array or an object.
fn items(json: &str) -> Option<Vec<&str>> {
    Some(pieces(bracketed(json)?.0, ","))
}

fn field<'t>(entries: &[&'t str], name: &str) -> Option<&'t str> {
    let mut pairs = entries.iter().filter_map(|entry| split_outside(entry, ":"));
    pairs.find(|(key, _)| unquoted(key.trim()) == Some(name)).map(|(_, value)| value.trim())
}

/// The lines of a string as JSON writes it, without their ends.
fn lines(string: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut start = 0;
    let mut bytes = string.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        if byte == b'\\' && bytes.next().is_some_and(|(_, next)| next == b'n') {
            lines.push(&string[start..at]);
            start = at + 2;
        }
    }
    if start < string.len() {
        lines.push(&string[start..]);
    }
    lines
}

fn add_cell(woven: &mut Woven, lines: &[&str]) {
    let magic = lines.first().and_then(|line| line.strip_prefix("%%"));
    if magic.is_some_and(|magic| !RUNNING_MAGICS.contains(&split_word(magic).0)) {
        return lines.iter().for_each(|line| woven.leave_unread(line));
    }
    let mut depth = 0;
    let mut is_continued = false;
    for line in lines {
        let code = line.trim_start();
        if is_continued {
            woven.leave_unread(line);
        } else if depth <= 0 && is_command(code) {
            add_command(woven, line);
        } else {
            let kept = command_in_assignment(line).filter(|_| depth <= 0);
            add_code(woven, kept.map_or(line, |at| &line[..at]));
            if let Some(at) = kept {
                woven.write("__shell__()").leave_unread(&line[at..]);
            }
            // A line in brackets may start with the operator `%`.
            depth += code.matches(['(', '[', '{']).count() as isize - code.matches([')', ']', '}']).count() as isize;
        }
        is_continued = (is_continued || is_command(code)) && line.ends_with(r"\\");
        woven.write("\n");
    }
}

fn is_command(code: &str) -> bool {
    let asks_help = code.ends_with('?') && !code.contains([' ', '#', '"', '\'']);
    code.starts_with(['%', '?']) || code.starts_with('!') && !code.starts_with("!=") || asks_help
}

/// Where the command starts in `files = !ls`.
fn command_in_assignment(line: &str) -> Option<usize> {
    let (target, value) = line.split_once('=')?;
    let is_plain = target.chars().all(|c| c.is_alphanumeric() || " _,".contains(c));
    (is_plain && value.trim_start().starts_with(['!', '%'])).then(|| line.len() - value.trim_start().len())
}

fn add_command(woven: &mut Woven, line: &str) {
    let code = line.trim_start();
    woven.copy(&line[..line.len() - code.len()]);
    let (magic, argument) = split_word(code.strip_prefix('%').unwrap_or(&code[..0]));
    let argument = argument.trim_start();
    if RUNNING_MAGICS.contains(&magic) && !argument.is_empty() && !argument.starts_with('-') {
        add_code(woven, argument);
    } else {
        woven.write("pass").leave_unread(code);
    }
}

fn add_code(woven: &mut Woven, mut code: &str) {
    while let Some(at) = code.find('\\') {
        woven.copy(&code[..at]);
        let escape = &code[at..];
        let length = escape.ceil_char_boundary(if escape.starts_with(r"\u") { 6 } else { 2 });
        match &escape[1..length] {
            kept @ ("\"" | "\\" | "/") => woven.copy(kept),
            "t" => woven.respell(&escape[..length], "\t"),
            "r" | "b" | "f" => woven.respell(&escape[..length], " "),
            other => {
                let number = other.strip_prefix('u').and_then(|digits| u32::from_str_radix(digits, 16).ok());
                woven.respell(&escape[..length], &number.and_then(char::from_u32).unwrap_or('_').to_string())
            }
        };
        code = &escape[length..];
    }
    woven.copy(code);
}
