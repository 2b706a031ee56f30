//! Splits SQL into tokens. The code between dollar quotes is split too, since it is nearly always a routine's body.

use std::ops::Range;

use naksh_model::{Span, is_word};

const END_OF_ROWS: &str = "\n\\.";

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Word,
    /// A name in quotes, which is never a keyword.
    Quoted,
    DollarQuote,
    /// A string, a number, a variable or a sign.
    Other,
}

#[derive(Clone, Copy)]
pub struct Token<'t> {
    pub kind: Kind,
    /// A name is without its quotes.
    pub text: &'t str,
    pub span: Span,
}

impl Token<'_> {
    /// Whether it is one of `words`, which are keywords or signs with spaces between them.
    pub fn is(&self, words: &str) -> bool {
        self.kind != Kind::Quoted && words.split_ascii_whitespace().any(|word| word.eq_ignore_ascii_case(self.text))
    }

    pub fn is_name(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Quoted)
    }
}

/// The tokens, and the bytes of comments, strings and the rows of a dump.
pub fn split(text: &str) -> (Vec<Token<'_>>, Vec<Range<usize>>) {
    let mut tokens: Vec<Token> = Vec::new();
    let mut prose = Vec::new();
    let mut ends_of_rows = memchr::memmem::find_iter(text.as_bytes(), END_OF_ROWS);
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let up_to =
            |skipped: usize, end: &str| rest[skipped..].find(end).map_or(rest.len(), |n| skipped + n + end.len());
        let follows_value =
            tokens.last().is_some_and(|last| last.span.end as usize == at && last.text != "(" && last.text != ".");
        let (kind, length) = match first {
            _ if first.is_whitespace() => (None, first.len_utf8()),
            _ if rest.starts_with("--") || rest.starts_with("# ") => (None, up_to(1, "\n")),
            _ if rest.starts_with("/*") => (None, up_to(2, "*/")),
            '\'' => (Some(Kind::Other), string_length(rest)),
            '"' | '`' => (Some(Kind::Quoted), up_to(1, &rest[..1])),
            '[' if !follows_value && rest[1 + word_length(&rest[1..])..].starts_with(']') => {
                (Some(Kind::Quoted), up_to(1, "]"))
            }
            '$' if rest[1 + word_length(&rest[1..])..].starts_with('$') => (Some(Kind::DollarQuote), up_to(1, "$")),
            ':' if rest.starts_with("::") => (Some(Kind::Other), 2),
            '@' | ':' | '$' | '\\' => (Some(Kind::Other), 1 + word_length(&rest[1..])),
            _ if first.is_alphabetic() || first == '_' => (Some(Kind::Word), word_length(rest)),
            _ => (Some(Kind::Other), word_length(rest).max(first.len_utf8())),
        };
        let mut bytes = at..at + length;
        at = bytes.end;
        if first == '\'' || kind.is_none() && !first.is_whitespace() {
            prose.push(bytes.clone());
        }
        if kind == Some(Kind::Quoted) && length > 2 && text.is_char_boundary(at - 1) {
            bytes = bytes.start + 1..at - 1;
        }
        tokens.extend(kind.map(|kind| Token { kind, text: &text[bytes.clone()], span: bytes.into() }));
        if first == ';'
            && ends_with_copy(&tokens)
            && let Some(end) = ends_of_rows.find(|&end| end >= at)
        {
            prose.push(at..end);
            at = end + END_OF_ROWS.len();
        }
    }
    (tokens, prose)
}

/// Whether the statement that has just ended is a `COPY … FROM stdin;`, after which a dump has the rows.
fn ends_with_copy(tokens: &[Token]) -> bool {
    let statement = tokens.rsplit(|token| token.text == ";").nth(1).unwrap_or_default();
    statement.first().is_some_and(|first| first.is("copy")) && statement.iter().any(|token| token.is("stdin"))
}

fn word_length(text: &str) -> usize {
    text.find(|c| !is_word(c)).unwrap_or(text.len())
}

/// Only some dialects let a backslash escape a quote, so it does where the string would end before a word.
fn string_length(text: &str) -> usize {
    let mut quotes = text.match_indices('\'').skip(1).map(|(at, _)| at);
    let is_escaped = |at: usize| text[..at].ends_with('\\') && word_length(&text[at + 1..]) > 0;
    quotes.find(|&at| !is_escaped(at)).map_or(text.len(), |at| at + 1)
}

/// How many tokens the group takes that `tokens` open with a parenthesis, both parentheses included.
pub fn group_length(tokens: &[Token]) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        depth <= 0
    };
    tokens.iter().position(closes).map_or(tokens.len(), |last| last + 1)
}

/// The parts of a list, between the commas that stand in no parentheses.
pub fn items<'a, 't>(tokens: &'a [Token<'t>]) -> impl Iterator<Item = &'a [Token<'t>]> {
    let mut depth = 0;
    tokens.split(move |token| {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        depth == 0 && token.is(",")
    })
}

/// The parts of the name such as `a.b.c` with which `tokens` start, and the tokens after it.
pub fn path<'a, 't>(tokens: &'a [Token<'t>]) -> (Vec<Token<'t>>, &'a [Token<'t>]) {
    let mut parts = Vec::new();
    let mut rest = tokens;
    while let [name, after @ ..] = rest
        && name.is_name()
    {
        parts.push(*name);
        match after {
            [dot, next, ..] if dot.is(".") && next.is_name() => rest = &after[1..],
            _ => return (parts, after),
        }
    }
    (parts, rest)
}

/// `tokens` without the keywords among `words` at their start.
pub fn skip<'a, 't>(tokens: &'a [Token<'t>], words: &str) -> &'a [Token<'t>] {
    &tokens[tokens.iter().take_while(|token| token.is(words)).count()..]
}
