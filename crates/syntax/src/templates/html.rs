//! Splits markup into tags and text. Every token is a slice of the text, and every tag that opens is closed.

use super::scan::bracketed;

const VOID: [&str; 14] =
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"];

/// How code stands between the tags.
#[derive(Clone, Copy, PartialEq)]
pub enum Delimiters {
    None,
    Mustaches,
    /// In tags too.
    Braces,
}

pub struct Attribute<'t> {
    /// Empty for code in the place of an attribute.
    pub name: &'t str,
    /// Without quotes, and with any braces.
    pub value: Option<&'t str>,
}

pub struct Tag<'t> {
    pub name: &'t str,
    pub attributes: Vec<Attribute<'t>>,
}

pub enum Token<'t> {
    Open(Tag<'t>),
    /// The name in the closing tag, or an empty slice where none is written.
    Close(&'t str),
    Text(&'t str),
    /// The text of a script or a style.
    Raw(&'t str),
    /// Without its delimiters.
    Code(&'t str),
}

impl<'t> Tag<'t> {
    pub fn value(&self, name: &str) -> Option<&'t str> {
        self.attributes.iter().find(|attribute| attribute.name == name)?.value
    }

    pub fn has(&self, name: &str) -> bool {
        self.attributes.iter().any(|attribute| attribute.name == name)
    }
}

/// `None` if a tag or a piece of code never ends.
pub fn tokens(text: &str, delimiters: Delimiters) -> Option<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    let mut open: Vec<&str> = Vec::new();
    let mut rest = text;
    while let Some(start) = next_mark(rest, delimiters) {
        tokens.push(Token::Text(&rest[..start]));
        rest = &rest[start..];
        if let Some(comment) = rest.strip_prefix("<!--") {
            rest = comment.split_once("-->").map_or(&comment[comment.len()..], |(_, after)| after);
        } else if rest.starts_with('{') {
            let (code, after) = code(rest, delimiters)?;
            tokens.push(Token::Code(code));
            rest = after;
        } else if let Some(closing) = rest.strip_prefix("</") {
            let (name, after) = closing.split_once('>')?;
            let name = name.trim_end();
            if let Some(depth) = open.iter().rposition(|opened| opened.eq_ignore_ascii_case(name)) {
                tokens.extend(open.drain(depth..).skip(1).map(|_| Token::Close(&rest[..0])));
                tokens.push(Token::Close(name));
            }
            rest = after;
        } else {
            let (tag, is_closed, after) = tag(&rest[1..], delimiters)?;
            let name = tag.name;
            tokens.push(Token::Open(tag));
            rest = after;
            if is_closed || VOID.contains(&name) {
                tokens.push(Token::Close(&rest[..0]));
                continue;
            }
            open.push(name);
            if name == "script" || name == "style" {
                let end = rest.find(&format!("</{name}")).unwrap_or(rest.len());
                tokens.push(Token::Raw(&rest[..end]));
                rest = &rest[end..];
            }
        }
    }
    tokens.push(Token::Text(rest));
    tokens.extend(open.iter().map(|_| Token::Close(&rest[rest.len()..])));
    Some(tokens)
}

fn next_mark(text: &str, delimiters: Delimiters) -> Option<usize> {
    memchr::memchr2_iter(b'<', b'{', text.as_bytes()).find(|&at| match text.as_bytes()[at..] {
        [b'<', b'/', next, ..] | [b'<', next, ..] if next.is_ascii_alphabetic() => true,
        [b'<', ..] => text[at..].starts_with("<!--"),
        [_, b'{', ..] => delimiters != Delimiters::None,
        _ => delimiters == Delimiters::Braces,
    })
}

fn code(text: &str, delimiters: Delimiters) -> Option<(&str, &str)> {
    match delimiters {
        Delimiters::Braces if text.starts_with("{/") && !text.starts_with("{/*") && !text.starts_with("{//") => {
            text[1..].split_once('}')
        }
        Delimiters::Braces => bracketed(text),
        _ => text[2..].split_once("}}"),
    }
}

/// The tag, whether it closes itself, and what follows it.
fn tag(text: &str, delimiters: Delimiters) -> Option<(Tag<'_>, bool, &str)> {
    let (name, mut rest) = text.split_at(text.find(|c: char| c.is_whitespace() || c == '/' || c == '>')?);
    let mut tag = Tag { name, attributes: Vec::new() };
    loop {
        rest = rest.trim_start();
        if let Some(after) = rest.strip_prefix("/>") {
            return Some((tag, true, after));
        }
        if let Some(after) = rest.strip_prefix('>') {
            return Some((tag, false, after));
        }
        if delimiters == Delimiters::Braces && rest.starts_with('{') {
            let (value, after) = value(rest, delimiters)?;
            tag.attributes.push(Attribute { name: &rest[..0], value: Some(value) });
            rest = after;
            continue;
        }
        let ends_name =
            |&(at, c): &(usize, char)| c.is_whitespace() || "=>".contains(c) || rest[at..].starts_with("/>");
        let (name, after) = rest.split_at(rest.char_indices().skip(1).find(ends_name)?.0);
        let mut attribute = Attribute { name, value: None };
        rest = after;
        if let Some(written) = rest.trim_start().strip_prefix('=') {
            let (value, after) = value(written.trim_start(), delimiters)?;
            attribute.value = Some(value);
            rest = after;
        }
        tag.attributes.push(attribute);
    }
}

fn value(text: &str, delimiters: Delimiters) -> Option<(&str, &str)> {
    let quote = text.chars().next().filter(|c| matches!(c, '"' | '\''));
    let inner = &text[usize::from(quote.is_some())..];
    let mut rest = inner;
    loop {
        let c = rest.chars().next()?;
        if quote.map_or(c.is_whitespace() || c == '>' || rest.starts_with("/>"), |quote| c == quote) {
            return Some((&inner[..inner.len() - rest.len()], &rest[usize::from(quote.is_some())..]));
        }
        rest = if c == '{' && delimiters == Delimiters::Braces { bracketed(rest)?.1 } else { &rest[c.len_utf8()..] };
    }
}
