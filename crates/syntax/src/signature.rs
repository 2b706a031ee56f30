//! Words a definition's header on one line.
//!
//! Invariant: an edit of a body alone leaves the signature as it was, even if the body begins on the header's line.

use naksh_model::{Def, DefKind, Dialect, Flags, is_word};

use crate::draft::Site;

const SIGNATURE_CHARS: usize = 200;

/// The text from the start of the name's line to the body. `sites` are those of all the file's definitions.
pub fn of(text: &str, def: &Def, site: &Site, sites: &[Site], dialect: &Dialect) -> String {
    let name_at = site.name.start as usize;
    let before = text.get((site.span.start as usize).max(name_at.saturating_sub(80))..name_at).unwrap_or_default();
    let before = before.rsplit('\n').next().unwrap_or_default();
    let whole = text.get(name_at..site.span.end as usize).unwrap_or_default();
    let mut header = first_line(whole);
    let is_function = matches!(def.kind, DefKind::Function | DefKind::Constructor);
    if (is_function || def.kind == DefKind::Class) && !def.flags.contains(Flags::SIGNATURE) {
        let parts = def.params().iter().map(|param| sites[param.0 as usize].span).chain([site.name, site.declared]);
        let line = Line {
            text: header,
            name_end: site.name.bytes().len(),
            parts_end: parts.map(|span| span.end as usize).max().unwrap_or_default().saturating_sub(name_at),
            is_function,
            is_untyped: dialect.untyped,
            has_keyword: before.split(' ').any(|word| word == "def"),
            closes_with_end: whole.strip_suffix("end").is_some_and(|rest| !rest.ends_with(is_word)),
        };
        header = &header[..line.body_start().unwrap_or(header.len())];
    }
    squeezed(before.chars().chain(header.chars()))
}

/// Up to a brace or a line end that stands in no brackets.
fn first_line(text: &str) -> &str {
    let mut depth = 0;
    for (count, (at, c)) in text.char_indices().enumerate() {
        depth += nesting(c);
        if depth <= 0 && matches!(c, '{' | '\n') || count == SIGNATURE_CHARS * 4 {
            return &text[..at];
        }
    }
    text
}

fn nesting(c: char) -> i32 {
    i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'))
}

fn squeezed(chars: impl Iterator<Item = char>) -> String {
    let mut signature = String::with_capacity(SIGNATURE_CHARS + 8);
    for c in chars {
        if signature.len() >= SIGNATURE_CHARS {
            return signature + "…";
        } else if !c.is_whitespace() {
            signature.push(c);
        } else if !signature.is_empty() && !signature.ends_with([' ', '(']) {
            signature.push(' ');
        }
    }
    signature.truncate(signature.trim_end_matches([' ', ':', ';', '=', ',']).len());
    signature
}

/// The first line of a function or a class, from its name on.
struct Line<'t> {
    text: &'t str,
    name_end: usize,
    /// Where the last of its name, its parameters and its result type ends.
    parts_end: usize,
    is_function: bool,
    is_untyped: bool,
    /// It is declared by `def`, and so is no variable that is given a function.
    has_keyword: bool,
    closes_with_end: bool,
}

impl Line<'_> {
    /// Where a body without braces begins. Facts do not keep that, so it is told from the marks that open one.
    fn body_start(&self) -> Option<usize> {
        let mut depth = 0;
        let mut parts_end = self.parts_end;
        for (at, c) in self.text.char_indices() {
            if depth == 0 && at >= self.parts_end {
                let (head, rest) = self.text.split_at(at);
                if c == ':' && at == parts_end && at > self.name_end && self.is_function && !self.is_untyped {
                    // The result type of a function with several lists is not among its parts, and may have arrows.
                    return rest.find(" = ").map(|length| at + length);
                } else if self.is_function && rest.starts_with("=>") {
                    // The type of a variable may have an arrow too, before that of its function.
                    let is_last = self.text.trim_end().ends_with("=>");
                    return (!is_last).then_some(if head.contains(" = ") { at + 2 } else { at });
                } else if self.opens_body(head, rest, parts_end) {
                    return Some(at);
                }
            }
            depth += nesting(c);
            if c == ')' && depth == 0 {
                parts_end = parts_end.max(at + 1);
            }
        }
        None
    }

    /// `parts_end` takes in the parentheses that `head` has.
    fn opens_body(&self, head: &str, rest: &str, parts_end: usize) -> bool {
        let has_parts = parts_end > self.name_end;
        let follows_parts = head.len() == parts_end;
        match rest.as_bytes()[0] {
            b';' => true,
            // `def f(): …`, `class A: …` and `f = lambda: …`. Typed languages put a type or a base there.
            b':' if self.is_untyped => follows_parts && (has_parts || !self.is_function) || head.ends_with("lambda"),
            // `fun f() = …`, but neither `f = () => …`, a bound in a `where`, nor `void f() = delete;`.
            b'=' => {
                let follows_header = head.get(parts_end..).is_some_and(|between| between.trim().is_empty());
                self.is_function && follows_header && (has_parts || self.has_keyword) && !rest.ends_with(';')
            }
            b',' => rest.starts_with(", do:"),
            // `function f() … end` and `def f(a) when a > 0 do … end`.
            b' ' if self.closes_with_end => {
                self.is_untyped && follows_parts && has_parts || rest == " do" || rest.starts_with(" do ")
            }
            _ => false,
        }
    }
}
