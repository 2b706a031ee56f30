//! How far an expression, a type or another fragment of a macro's arguments reaches.
//!
//! No parser is needed, since only a few tokens may follow each:
//! <https://doc.rust-lang.org/reference/macros-by-example.html#follow-set-ambiguity-restrictions>.

use super::tokens::{Kind, Token, text_at, trees};

/// After one of these, a word goes on with the same expression or type.
const JOINING_WORDS: [&str; 22] = [
    "as", "async", "box", "break", "const", "dyn", "else", "extern", "fn", "for", "if", "impl", "in", "let", "match",
    "move", "mut", "raw", "ref", "return", "unsafe", "while",
];
const ITEM_WORDS: [&str; 9] = ["enum", "mod", "pub", "static", "struct", "trait", "type", "use", "where"];

/// How many of `tokens` the fragment takes. `None` if they do not begin with one.
pub fn length(fragment: &str, tokens: &[Token]) -> Option<usize> {
    if fragment == "vis" {
        return Some(visibility(tokens));
    }
    let first = tokens.first()?;
    let length = match fragment {
        "tt" => first.tree,
        "ident" if first.kind == Kind::Word && first.text != "_" => 1,
        "lifetime" if first.kind == Kind::Lifetime => 1,
        "block" if first.text == "{" => first.tree,
        "literal" if first.text == "-" => 1 + length("literal", &tokens[1..tokens.len().min(2)])?,
        "literal" if matches!(first.kind, Kind::Scalar | Kind::String) || matches!(first.text, "true" | "false") => 1,
        "expr" | "expr_2021" if !matches!(first.text, "let" | "fn" | "impl") => expression(tokens),
        "ty" if matches!(first.kind, Kind::Word) || "( [ & && * < ! ::".split(' ').any(|it| it == first.text) => {
            written_type(tokens)
        }
        "path" if first.kind == Kind::Word || first.text == "::" => written_type(tokens),
        "pat" => until(tokens, &["=>", ",", "=", "if", "in", ";"]),
        "pat_param" => until(tokens, &["=>", ",", "=", "if", "in", ";", "|"]),
        "meta" if first.kind == Kind::Word => until(tokens, &[",", ";"]),
        "stmt" if first.text == "let" => until(tokens, &[";"]),
        "stmt" => expression(tokens),
        "item" if first.kind == Kind::Word || first.text == "#" => item(tokens)?,
        _ => 0,
    };
    (length > 0).then_some(length)
}

fn until(tokens: &[Token], ends: &[&str]) -> usize {
    trees(tokens).take_while(|tree| !ends.contains(&tree[0].text)).map(<[Token]>::len).sum()
}

fn visibility(tokens: &[Token]) -> usize {
    match (text_at(tokens, 0), text_at(tokens, 1), text_at(tokens, 2)) {
        ("pub", "(", "crate" | "super" | "self" | "in") => 1 + tokens[1].tree,
        ("pub", ..) => 1,
        _ => 0,
    }
}

/// The `<` with which `tokens` begin, up to its `>`.
fn type_arguments(tokens: &[Token]) -> usize {
    let mut depth = 0;
    let mut length = 0;
    for tree in trees(tokens) {
        depth += i32::from(tree[0].text == "<") - i32::from(tree[0].text == ">");
        length += tree.len();
        if depth == 0 {
            break;
        }
    }
    length
}

fn is_operand(token: &Token) -> bool {
    !matches!(token.kind, Kind::Mark | Kind::Lifetime) && !JOINING_WORDS.contains(&token.text)
}

fn expression(tokens: &[Token]) -> usize {
    let mut at = 0;
    let mut follows_operand = false;
    while let Some(token) = tokens.get(at) {
        let is_label_end = at > 0 && tokens[at - 1].kind == Kind::Lifetime;
        let rest = &tokens[at..];
        let mut is_complete = is_operand(token) || token.text == "?";
        at += match token.text {
            "," | ";" | "=>" | "@" | "$" => break,
            ":" if !is_label_end => break,
            "=" | "%" | "?" | "." | ">" | "/" | "+" if at == 0 => break,
            word if ITEM_WORDS.contains(&word) => break,
            _ if follows_operand && is_complete && token.kind != Kind::Open && token.text != "?" => break,
            "|" if !follows_operand => 2 + until(&rest[1..], &["|"]),
            "<" if !follows_operand && (at == 0 || tokens[at - 1].text != "<") => {
                is_complete = true;
                type_arguments(rest)
            }
            "as" | "->" => {
                is_complete = true;
                1 + written_type(&rest[1..])
            }
            _ => token.tree,
        };
        follows_operand = is_complete;
    }
    at.min(tokens.len())
}

fn written_type(tokens: &[Token]) -> usize {
    let mut at = 0;
    let mut is_complete = false;
    while let Some(token) = tokens.get(at) {
        let length = match token.text {
            "<" => type_arguments(&tokens[at..]),
            "(" | "::" | "->" | "+" | "!" => token.tree,
            _ if is_complete => break,
            "[" | "&" | "&&" | "*" | "?" => token.tree,
            _ if matches!(token.kind, Kind::Word | Kind::Lifetime | Kind::String) => 1,
            _ => break,
        };
        let ends_binder = token.text == "<" && at > 0 && tokens[at - 1].text == "for";
        is_complete = is_operand(token) && token.kind != Kind::String || token.text == "<" && !ends_binder;
        at += length;
    }
    at
}

fn item(tokens: &[Token]) -> Option<usize> {
    let mut length = 0;
    let mut needs_semicolon = false;
    let mut has_body = false;
    for tree in trees(tokens) {
        length += tree.len();
        match tree[0].text {
            ";" => return Some(length),
            "{" if !needs_semicolon => return Some(length),
            "fn" | "impl" | "struct" | "enum" | "trait" | "union" => has_body = true,
            "=" | "use" if !has_body => needs_semicolon = true,
            _ => {}
        }
    }
    None
}
