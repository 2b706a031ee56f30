//! The tokens of C and C++, as far as finding declarations needs them. A directive is one token.

use std::ops::Range;

use memchr::{memchr, memmem};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Word,
    Literal,
    Mark,
    If,
    Else,
    EndIf,
    OtherDirective,
}

#[derive(Clone, Copy)]
pub struct Token<'t> {
    pub text: &'t [u8],
    pub at: u32,
    pub kind: Kind,
    /// White space follows it at once.
    pub is_spaced: bool,
    /// That, and nothing more stands on its line.
    pub ends_line: bool,
}

impl Token<'_> {
    pub fn bytes(&self) -> Range<usize> {
        self.at as usize..self.at as usize + self.text.len()
    }

    pub fn is(&self, text: &str) -> bool {
        self.text == text.as_bytes()
    }

    pub fn is_directive(&self) -> bool {
        !matches!(self.kind, Kind::Word | Kind::Literal | Kind::Mark)
    }

    /// 1 for an opening bracket, and -1 for a closing one.
    pub fn nesting(&self) -> i32 {
        match self.text {
            b"(" | b"[" | b"{" => 1,
            b")" | b"]" | b"}" => -1,
            _ => 0,
        }
    }
}

/// How many tokens the brackets take with which `tokens` begin. All, if they are not closed.
pub fn group_length(tokens: &[Token]) -> usize {
    let mut depth = 0;
    let closing = tokens.iter().position(|token| {
        depth += token.nesting();
        depth <= 0
    });
    closing.map_or(tokens.len(), |index| index + 1)
}

pub enum Role {
    /// It says nothing of the type or the name, whatever stands in parentheses after it.
    Modifier,
    BuiltInType,
    Tag,
    /// What holds it is no declaration of a function or a variable.
    Stop,
    Name,
}

pub fn role(word: &[u8]) -> Role {
    match word {
        b"static" | b"extern" | b"inline" | b"const" | b"volatile" | b"constexpr" | b"consteval" | b"constinit"
        | b"virtual" | b"explicit" | b"friend" | b"typedef" | b"mutable" | b"register" | b"thread_local"
        | b"typename" | b"restrict" | b"override" | b"final" | b"noexcept" | b"throw" | b"alignas" | b"asm"
        | b"__asm__" | b"__attribute__" | b"__declspec" => Role::Modifier,
        b"void" | b"char" | b"short" | b"int" | b"long" | b"float" | b"double" | b"signed" | b"unsigned" | b"bool"
        | b"auto" | b"decltype" | b"typeof" | b"__typeof__" => Role::BuiltInType,
        b"struct" | b"class" | b"union" | b"enum" => Role::Tag,
        b"using" | b"namespace" | b"static_assert" | b"requires" | b"concept" | b"return" | b"else" | b"case"
        | b"goto" | b"new" | b"delete" | b"try" => Role::Stop,
        _ => Role::Name,
    }
}

/// Whether a word is written as macros are.
pub fn is_odd(word: &[u8]) -> bool {
    word.starts_with(b"__") || word.len() > 1 && !word.iter().any(u8::is_ascii_lowercase) || word.starts_with(b"PyAPI_")
}

pub fn lex(code: &[u8]) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::with_capacity(code.len() / 8);
    let mut at = 0;
    while let Some(&byte) = code.get(at) {
        if byte.is_ascii_whitespace() {
            if let (b'\n', Some(last)) = (byte, tokens.last_mut()) {
                last.ends_line = last.is_spaced;
            }
            at += 1;
            continue;
        }
        let rest = &code[at..];
        let (kind, length) = match rest {
            [b'/', b'/' | b'*', ..] => {
                at += comment_length(rest);
                continue;
            }
            [b'#', ..] => (directive_kind(rest), directive_length(rest)),
            [b'"' | b'\'', ..] => (Kind::Literal, quoted_length(rest)),
            [b'0'..=b'9', ..] => (Kind::Literal, length_while(rest, |byte| is_word(byte) || b".'".contains(&byte))),
            [b':', b':', ..] | [b'-', b'>', ..] => (Kind::Mark, 2),
            _ if is_word(byte) => word_or_raw_string(rest),
            _ => (Kind::Mark, 1),
        };
        let is_spaced = rest.get(length).is_some_and(u8::is_ascii_whitespace);
        tokens.push(Token { text: &rest[..length], at: at as u32, kind, is_spaced, ends_line: false });
        at += length;
    }
    tokens
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$' || !byte.is_ascii()
}

fn length_while(code: &[u8], test: impl Fn(u8) -> bool) -> usize {
    code.iter().position(|&byte| !test(byte)).unwrap_or(code.len())
}

fn word_or_raw_string(code: &[u8]) -> (Kind, usize) {
    const LONGEST_DELIMITER: usize = 16;
    let (word, rest) = code.split_at(length_while(code, is_word));
    if matches!(word, b"R" | b"LR" | b"uR" | b"UR" | b"u8R")
        && rest.starts_with(b"\"")
        && let Some(open) = rest.iter().take(LONGEST_DELIMITER + 2).position(|&byte| byte == b'(')
    {
        let closing = [b")", &rest[1..open], b"\""].concat();
        return (Kind::Literal, memmem::find(code, &closing).map_or(code.len(), |at| at + closing.len()));
    }
    (Kind::Word, word.len())
}

fn comment_length(code: &[u8]) -> usize {
    if code[1] == b'/' {
        return memchr(b'\n', code).unwrap_or(code.len());
    }
    let closing = memchr::memchr_iter(b'/', code).find(|&at| at > 2 && code[at - 1] == b'*');
    closing.map_or(code.len(), |at| at + 1)
}

/// One that is not closed ends with its line, as an apostrophe in the message of an `#error` does.
fn quoted_length(code: &[u8]) -> usize {
    let mut at = 1;
    while let Some(&byte) = code.get(at) {
        match byte {
            b'\\' => at += if code[at + 1..].starts_with(b"\r\n") { 3 } else { 2 },
            b'\n' => return at,
            _ if byte == code[0] => return at + 1,
            _ => at += 1,
        }
    }
    code.len()
}

fn directive_kind(code: &[u8]) -> Kind {
    let name = code[1..].trim_ascii_start();
    match &name[..length_while(name, is_word)] {
        b"if" | b"ifdef" | b"ifndef" => Kind::If,
        b"else" | b"elif" | b"elifdef" | b"elifndef" => Kind::Else,
        b"endif" => Kind::EndIf,
        _ => Kind::OtherDirective,
    }
}

fn directive_length(code: &[u8]) -> usize {
    let mut at = 0;
    while let Some(skipped) = memchr::memchr3(b'\n', b'/', b'"', &code[at..]) {
        at += skipped;
        at += match code[at..] {
            [b'\n', ..] if !code[..at].ends_with(b"\\") && !code[..at].ends_with(b"\\\r") => return at,
            [b'/', b'/' | b'*', ..] => comment_length(&code[at..]),
            [b'"', ..] => quoted_length(&code[at..]),
            _ => 1,
        };
    }
    code.len()
}
