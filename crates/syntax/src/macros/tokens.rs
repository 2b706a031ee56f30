//! Rust's tokens, as <https://doc.rust-lang.org/reference/tokens.html> has them, in one flat list.

/// `<<`, `>>` and `>=` are left as two tokens, since each half may be a bracket of type arguments.
const OPERATORS: [&str; 19] = [
    "...", "..=", "::", "->", "=>", "==", "!=", "<=", "&&", "||", "..", "+=", "-=", "*=", "/=", "%=", "^=", "&=", "|=",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Word,
    Lifetime,
    /// A number or a character.
    Scalar,
    String,
    Mark,
    Open,
    Close,
}

#[derive(Clone, Copy)]
pub struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub at: u32,
    /// White space or a comment stands before it.
    pub is_spaced: bool,
    /// How many tokens make the tree that it begins: more than one only for an opening bracket.
    pub tree: usize,
}

impl Token<'_> {
    pub fn end(&self) -> u32 {
        self.at + self.text.len() as u32
    }
}

/// The tokens of `text`, which starts at byte `offset`. A bracket that has no partner is a mere mark.
pub fn lex(text: &str, offset: u32) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut open = Vec::new();
    let mut end = 0;
    loop {
        let start = end + blank_length(&text[end..]);
        let Some((mut kind, length)) = first_token(&text[start..]) else { break };
        match kind {
            Kind::Open => {
                open.push(tokens.len());
                kind = Kind::Mark;
            }
            Kind::Close => match open.pop() {
                Some(partner) => {
                    tokens[partner].tree = tokens.len() + 1 - partner;
                    tokens[partner].kind = Kind::Open;
                }
                None => kind = Kind::Mark,
            },
            _ => {}
        }
        let is_spaced = start > end;
        end = start + length;
        tokens.push(Token { kind, text: &text[start..end], at: offset + start as u32, is_spaced, tree: 1 });
    }
    tokens
}

/// Each tree of `tokens`: a single token, or a pair of brackets with all between them.
pub fn trees<'a, 't>(mut tokens: &'a [Token<'t>]) -> impl Iterator<Item = &'a [Token<'t>]> {
    std::iter::from_fn(move || {
        let (tree, rest) = tokens.split_at_checked(tokens.first()?.tree)?;
        tokens = rest;
        Some(tree)
    })
}

/// What stands between the brackets with which `tokens` begin.
pub fn inside<'a, 't>(tokens: &'a [Token<'t>]) -> Option<&'a [Token<'t>]> {
    let open = tokens.first().filter(|first| first.kind == Kind::Open)?;
    tokens.get(1..open.tree - 1)
}

pub fn text_at<'t>(tokens: &[Token<'t>], index: usize) -> &'t str {
    tokens.get(index).map_or("", |token| token.text)
}

pub fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn word_length(text: &str) -> usize {
    text.find(|c| !is_word_character(c)).unwrap_or(text.len())
}

fn blank_length(text: &str) -> usize {
    let mut rest = text.trim_start();
    loop {
        if rest.starts_with("//") {
            rest = rest.split_once('\n').map_or("", |(_, after)| after).trim_start();
        } else if rest.starts_with("/*") {
            rest = rest[comment_length(rest)..].trim_start();
        } else {
            return text.len() - rest.len();
        }
    }
}

fn comment_length(text: &str) -> usize {
    let mut depth = 0;
    let mut at = 0;
    while let Some(pair) = text.as_bytes().get(at..at + 2) {
        match pair {
            b"/*" => depth += 1,
            b"*/" => depth -= 1,
            _ => {
                at += 1;
                continue;
            }
        }
        at += 2;
        if depth == 0 {
            return at;
        }
    }
    text.len()
}

fn first_token(text: &str) -> Option<(Kind, usize)> {
    let first = text.chars().next()?;
    Some(match first {
        '(' | '[' | '{' => (Kind::Open, 1),
        ')' | ']' | '}' => (Kind::Close, 1),
        '"' => (Kind::String, quoted_length(text, b'"')),
        '\'' => match word_length(&text[1..]) {
            name if name > 0 && !text[1 + name..].starts_with('\'') => (Kind::Lifetime, 1 + name),
            _ => (Kind::Scalar, quoted_length(text, b'\'')),
        },
        '0'..='9' => {
            let whole = word_length(text);
            let fraction = text[whole..].strip_prefix('.').filter(|rest| rest.starts_with(char::is_numeric));
            (Kind::Scalar, whole + fraction.map_or(0, |digits| 1 + word_length(digits)))
        }
        _ if is_word_character(first) => word_or_prefixed_literal(text),
        _ => {
            let operator = OPERATORS.iter().find(|operator| text.starts_with(**operator));
            (Kind::Mark, operator.map_or(first.len_utf8(), |operator| operator.len()))
        }
    })
}

fn word_or_prefixed_literal(text: &str) -> (Kind, usize) {
    let (word, rest) = text.split_at(word_length(text));
    let after_hashes = rest.trim_start_matches('#');
    match word {
        "r" | "br" | "cr" if after_hashes.starts_with('"') => {
            let closing = format!("\"{}", &rest[..rest.len() - after_hashes.len()]);
            let after = after_hashes[1..].split_once(&closing).map_or("", |(_, after)| after);
            (Kind::String, text.len() - after.len())
        }
        "r" if rest.starts_with('#') => (Kind::Word, 2 + word_length(&rest[1..])),
        "b" | "c" if rest.starts_with('"') => (Kind::String, 1 + quoted_length(rest, b'"')),
        "b" if rest.starts_with('\'') => (Kind::Scalar, 1 + quoted_length(rest, b'\'')),
        _ => (Kind::Word, word.len()),
    }
}

fn quoted_length(text: &str, quote: u8) -> usize {
    let mut at = 1;
    while let Some(&byte) = text.as_bytes().get(at) {
        at += if byte == b'\\' { 2 } else { 1 };
        if byte == quote {
            return at;
        }
    }
    text.len()
}
