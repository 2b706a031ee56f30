//! A grammar reads an `#if` only around whole statements. Any other loses its directives, and if its branches cannot
//! follow each other, all branches but one.

use super::Edits;
use super::tokens::{Kind, Token};
use crate::builds::directive_holds;

/// What one branch holds.
#[derive(Default)]
struct Branch {
    /// How many more brackets it opens than it closes.
    nesting: i32,
    /// It is no run of whole statements.
    is_partial: bool,
    /// It is a part of a statement, which another branch's part cannot follow.
    is_alternative: bool,
}

impl Branch {
    fn of(tokens: &[Token]) -> Branch {
        let mut branch = Branch::default();
        let mut code = tokens.iter().filter(|token| !token.is_directive());
        let (Some(first), Some(last)) = (code.clone().next(), code.clone().next_back()) else { return branch };
        for token in code.clone() {
            branch.nesting += token.nesting();
            branch.is_partial |= branch.nesting < 0;
        }
        branch.is_partial |= branch.nesting != 0 || first.is("else") || !ends_statement(last);
        branch.is_alternative = !ends_statement(last) && !last.is(",") && !code.any(|token| token.is(";"));
        branch
    }
}

fn ends_statement(token: &Token) -> bool {
    matches!(token.text, b";" | b"{" | b"}" | b":")
}

/// Deeper conditions are left as they are, since each level reads its tokens again.
const MAX_DEPTH: usize = 32;

/// Gives the tokens that the grammar will see.
pub fn straighten<'t>(tokens: Vec<Token<'t>>, edits: &mut Edits) -> Vec<Token<'t>> {
    if !tokens.iter().any(|token| token.kind == Kind::If) {
        return tokens;
    }
    let mut kept: Vec<Token> = Vec::with_capacity(tokens.len());
    // For each open `#if`, the places of its directives, and whether it stands inside a statement.
    let mut open: Vec<(Vec<usize>, bool)> = Vec::new();
    let mut is_in_statement = false;
    for (index, token) in tokens.iter().enumerate() {
        kept.push(*token);
        match (token.kind, open.last_mut()) {
            (Kind::If, _) => open.push((vec![kept.len() - 1], is_in_statement)),
            (Kind::Else | Kind::EndIf, Some((directives, _))) => directives.push(kept.len() - 1),
            _ if !token.is_directive() => is_in_statement = !ends_statement(token),
            _ => {}
        }
        if token.kind == Kind::EndIf
            && let Some((directives, is_inside)) = open.pop()
            && open.len() < MAX_DEPTH
        {
            let is_continued = tokens.get(index + 1).is_some_and(|next| next.is("else"));
            close(&mut kept, &directives, is_inside || is_continued, edits);
        }
    }
    kept
}

fn close(kept: &mut Vec<Token>, directives: &[usize], is_in_statement: bool, edits: &mut Edits) {
    let bodies = || directives.windows(2).map(|pair| pair[0] + 1..pair[1]);
    let branches: Vec<Branch> = bodies().map(|body| Branch::of(&kept[body])).collect();
    let mut usual = None;
    let mut is_taken = false;
    for (index, pair) in directives.windows(2).enumerate() {
        let holds = directive_holds(str::from_utf8(kept[pair[0]].text).unwrap_or_default());
        if is_taken || holds == Some(false) {
            edits.unusual.push(kept[pair[0]].bytes().end..kept[pair[1]].bytes().start);
        } else {
            usual = usual.or(Some(index));
            is_taken = holds == Some(true);
        }
    }
    if !is_in_statement && !branches.iter().any(|branch| branch.is_partial) {
        return;
    }
    let start = directives[0];
    // Where an `#if` has no `#else`, a later one closes what it opens, and must choose alike.
    let chosen = if branches.len() == 1 { 0 } else { usual.unwrap_or(0) };
    let keeps_one = branches.iter().any(|branch| branch.nesting != 0 || branch.is_alternative);
    edits.conditional.push(kept[start].bytes().start..kept[kept.len() - 1].bytes().end);
    let mut left = Vec::new();
    for (index, body) in bodies().enumerate() {
        if keeps_one && index != chosen {
            edits.remove(&kept[body]);
        } else {
            left.extend_from_slice(&kept[body]);
        }
    }
    directives.iter().for_each(|&directive| edits.remove(&kept[directive..=directive]));
    kept.truncate(start);
    kept.extend(left);
}
