//! Razor's views, pages and components, each as a class of C# with one method for its markup.

use crate::draft::Draft;
use crate::templates::scan::{bracketed, find_outside, is_word, prose_length, split_word};
use crate::templates::{Woven, markup};

const STATEMENTS: [&str; 9] = ["if", "for", "foreach", "while", "switch", "lock", "using", "try", "do"];
const CONTINUATIONS: [&str; 3] = ["else", "catch", "finally"];
const IGNORED_LINES: [&str; 9] = [
    "page",
    "addTagHelper",
    "removeTagHelper",
    "layout",
    "attribute",
    "implements",
    "typeparam",
    "rendermode",
    "preservewhitespace",
];
const VOID: [&str; 6] = ["br", "hr", "img", "input", "link", "meta"];
/// Attributes whose value is a member of the model.
const OF_MODEL: [&str; 2] = ["asp-for=", "asp-validation-for="];
const MAX_DEPTH: u32 = 100;

struct Page<'t> {
    imports: Woven<'t>,
    base: Option<&'t str>,
    members: Woven<'t>,
    body: Woven<'t>,
    depth: u32,
}

pub fn weave(text: &str) -> Option<Woven<'_>> {
    let part = || Woven::new(text);
    let mut page = Page { imports: part(), base: None, members: part(), body: part(), depth: 0 };
    page.markup(text, false)?;
    let mut woven = page.imports;
    woven.move_to(text).write("class __Page : ");
    match page.base {
        Some(base) => woven.copy(base),
        None => woven.write("__Base"),
    };
    woven.move_to(text).write(" { void __Render() {").append(page.body);
    woven.move_to(&text[text.len()..]).write("\n}").append(page.members).write("\n}");
    Some(woven)
}

pub fn settle(draft: &mut Draft) {
    let import_files = ["_ViewImports.cshtml", "_Imports.razor"].map(|name| draft.intern(name));
    let companion_ending = draft.intern(".cs");
    markup(draft).import_files = import_files.into();
    markup(draft).companion_ending = Some(companion_ending);
}

fn split_line(text: &str) -> (&str, &str) {
    let (line, rest) = text.split_at(text.find('\n').unwrap_or(text.len()));
    (line.trim().trim_end_matches(';'), rest)
}

impl<'t> Page<'t> {
    /// Reads to the end of `text` or, if `is_element`, of the element that it starts with.
    fn markup(&mut self, text: &'t str, is_element: bool) -> Option<&'t str> {
        let name = if is_element { split_word(&text[1..]).0 } else { "" };
        let mut open = 0;
        let mut is_in_own_tag = false;
        let mut rest = text;
        while let Some(at) = rest.find(['@', '<', '>', '"']) {
            let before = &self.body.source[..self.body.span(rest).start as usize + at];
            rest = &rest[at..];
            let after = &rest[1..];
            if rest.starts_with('<') {
                self.component(after);
            }
            rest = match rest.as_bytes()[0] {
                b'@' if after.starts_with('@') => &after[1..],
                b'@' if before.ends_with(is_word) && !after.starts_with('(') => after,
                b'@' => self.transition(after)?,
                b'"' => self.attribute(before, after),
                b'<' if is_element && split_word(after).0 == name => {
                    open += 1;
                    is_in_own_tag = true;
                    after
                }
                b'<' if is_element && after.strip_prefix('/').is_some_and(|tag| split_word(tag).0 == name) => {
                    open -= 1;
                    after
                }
                b'>' if is_element => {
                    if std::mem::take(&mut is_in_own_tag) && (before.ends_with('/') || VOID.contains(&name)) {
                        open -= 1;
                    }
                    if open <= 0 {
                        return Some(after);
                    }
                    after
                }
                _ => after,
            };
        }
        (!is_element).then(|| &text[text.len()..])
    }

    /// The tag of a component, which `text` may start with, names a class, its parameters, and what they are given.
    fn component(&mut self, text: &'t str) {
        if text.starts_with(char::is_uppercase)
            && let Some(end) = find_outside(text, |rest| rest.starts_with('>'))
        {
            let is_plain = |word: &&str| word.chars().all(|c| is_word(c) || c == '.');
            for word in text[..end]
                .split([' ', '\t', '\r', '\n', '=', '"', '/'])
                .map(|it| it.trim_start_matches("@bind-"))
                .filter(is_plain)
            {
                self.body.leave_unread(word);
            }
        }
    }

    /// `text` follows a quote, and `before` ends just before it.
    fn attribute(&mut self, before: &str, text: &'t str) -> &'t str {
        let Some((value, after)) = text.split_once('"').filter(|_| before.ends_with('=')) else { return text };
        let name = before.rsplit(char::is_whitespace).next().unwrap_or_default();
        if value.is_empty() || value.starts_with('@') {
            return text;
        }
        if OF_MODEL.contains(&name) {
            self.body.move_to(value).write("__Write(Model.").copy(value).write(");");
        } else if name.starts_with("@on")
            || name.starts_with("@ref")
            || name.starts_with("@bind") && !name.contains(':')
        {
            self.body.move_to(value).write("__Write(").copy(value).write(");");
        } else {
            return text;
        }
        after
    }

    /// `text` follows an `@` in markup.
    fn transition(&mut self, text: &'t str) -> Option<&'t str> {
        self.body.move_to(text);
        let (word, after) = split_word(text);
        let (line, next_line) = split_line(after);
        let is_line = after.starts_with(' ') && !line.starts_with('(');
        match word {
            "" if text.starts_with('*') => return Some(text.split_once("*@")?.1),
            "" if text.starts_with('{') => return self.code(&text[1..]),
            "" if text.starts_with('(') => {
                let (code, after) = bracketed(text)?;
                self.body.write("__Write(").copy(code).write(");");
                return Some(after);
            }
            "" => return Some(text),
            "using" | "namespace" if is_line => {
                self.imports.move_to(line).write("using ").copy(line).write(";");
            }
            "model" if is_line => {
                self.members.move_to(line).copy(line).write(" Model;");
            }
            "inject" if is_line => {
                self.members.move_to(line).copy(line).write(";");
            }
            "inherits" if is_line => self.base = Some(line),
            "section" if is_line => return Some(after),
            "code" | "functions" if after.trim_start().starts_with('{') => {
                std::mem::swap(&mut self.body, &mut self.members);
                let rest = self.code(&after.trim_start()[1..]);
                std::mem::swap(&mut self.body, &mut self.members);
                return rest;
            }
            _ if IGNORED_LINES.contains(&word) && !after.starts_with(['.', '(', '[']) => {}
            _ if STATEMENTS.contains(&word) => return self.statement(text),
            // The name of an attribute, such as `@onclick`.
            _ if after.trim_start_matches(|c| is_word(c) || "-:".contains(c)).starts_with("=\"") => return Some(after),
            _ => return self.expression(text),
        }
        Some(next_line)
    }

    fn expression(&mut self, text: &'t str) -> Option<&'t str> {
        let mut rest = split_word(text.strip_prefix("await ").unwrap_or(text)).1;
        loop {
            let member = rest.trim_start_matches(['?', '!']).strip_prefix('.');
            rest = match member.map(split_word) {
                Some((name, after)) if name.starts_with(|c: char| !c.is_numeric()) => after,
                _ if rest.starts_with(['(', '[']) => bracketed(rest)?.1,
                _ => break,
            };
        }
        self.body.write("__Write(").copy(&text[..text.len() - rest.len()]).write(");");
        Some(rest)
    }

    fn statement(&mut self, mut text: &'t str) -> Option<&'t str> {
        loop {
            let header = find_outside(text, |rest| rest.starts_with('{'))?;
            self.body.copy(&text[..=header]);
            let rest = self.code(&text[header + 1..])?;
            self.body.move_to(rest).write("\n}");
            text = rest.trim_start();
            if !CONTINUATIONS.contains(&split_word(text).0) {
                return Some(rest);
            }
        }
    }

    /// Reads code, with the markup in it, up to the brace that closes it.
    fn code(&mut self, text: &'t str) -> Option<&'t str> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return None;
        }
        let mut braces = 0;
        let mut pending = text;
        let mut rest = text;
        let mut starts_statement = true;
        loop {
            let c = rest.chars().next()?;
            let after = &rest[c.len_utf8()..];
            let is_tag = c == '<' && starts_statement && after.starts_with(|c: char| c.is_alphabetic() || c == '!');
            let is_transition = c == '@' && (after.starts_with('*') || starts_statement && !after.starts_with('"'));
            if is_tag || is_transition || c == '}' && braces == 0 {
                self.body.copy(&pending[..pending.len() - rest.len()]).write("\n");
                rest = match after.strip_prefix(':') {
                    _ if c == '}' => break,
                    _ if rest.starts_with("<!--") => rest.split_once("-->")?.1,
                    _ if is_tag => self.markup(rest, true)?,
                    Some(line) => {
                        let (line, next_line) = line.split_at(line.find('\n')?);
                        self.markup(line, false)?;
                        next_line
                    }
                    None => self.transition(after)?,
                };
                pending = rest;
                continue;
            }
            braces += i32::from(c == '{') - i32::from(c == '}');
            let prose = prose_length(rest);
            if !(c.is_whitespace() || c == '/' && prose.is_some()) {
                starts_statement = "{};:".contains(c);
            }
            rest = &rest[prose.unwrap_or(c.len_utf8())..];
        }
        self.depth -= 1;
        Some(&rest[1..])
    }
}
