//! Matches a call against a macro's rules, and writes out the first that fits:
//! <https://doc.rust-lang.org/reference/macros-by-example.html>.

use std::ops::Range;

use super::fragments;
use super::tokens::{Kind, Token, inside, text_at, trees};
use crate::fuel::Fuel;

/// Patterns and templates that nest deeper are not expanded.
const MAX_NESTING: usize = 64;
const FUEL_PER_STEP: u64 = 20;

/// A token of the result.
#[derive(Clone, Copy)]
pub enum Made<'t> {
    /// By its place among the arguments.
    Argument {
        index: usize,
        is_spaced: bool,
    },
    Template(Token<'t>),
    /// `$crate`
    Crate,
    /// A parenthesis that keeps an expression whole.
    Bracket(&'static str),
}

#[derive(Clone)]
enum Capture {
    One { tokens: Range<usize>, is_expression: bool },
    Many(Vec<Capture>),
}

type Captures<'t> = Vec<(&'t str, Capture)>;

pub struct Expansion<'t> {
    pub tokens: Vec<Made<'t>>,
    /// The places of the words among the arguments that the rule takes, and leaves out.
    pub dropped: Vec<usize>,
}

/// `$( … ) separator *`
struct Repetition<'a, 't> {
    body: &'a [Token<'t>],
    separator: Option<Token<'t>>,
    operator: &'t str,
    length: usize,
}

impl<'a, 't> Repetition<'a, 't> {
    fn starting(tokens: &'a [Token<'t>]) -> Option<Self> {
        if text_at(tokens, 0) != "$" || text_at(tokens, 1) != "(" {
            return None;
        }
        let body = inside(&tokens[1..])?;
        let after = body.len() + 3;
        let is_operator = |index| matches!(text_at(tokens, index), "*" | "+" | "?");
        let has_separator = !is_operator(after) || text_at(tokens, after) == "+" && is_operator(after + 1);
        let separator = if has_separator { Some(*tokens.get(after)?) } else { None };
        let length = after + usize::from(has_separator) + 1;
        is_operator(length - 1).then(|| Repetition { body, separator, operator: tokens[length - 1].text, length })
    }

    fn names(&self) -> impl Iterator<Item = &'t str> {
        let variables = self.body.windows(2).filter(|pair| pair[0].text == "$" && pair[1].kind == Kind::Word);
        variables.map(|pair| pair[1].text)
    }
}

struct Expander<'a, 't> {
    arguments: &'a [Token<'t>],
    fuel: &'a Fuel,
    /// The most tokens that the result may have.
    limit: usize,
    made: Vec<Made<'t>>,
}

/// `rules` is what stands between the brackets of a definition. `None` if no rule fits, or the result is too long.
pub fn expand<'t>(rules: &[Token<'t>], arguments: &[Token<'t>], limit: usize, fuel: &Fuel) -> Option<Expansion<'t>> {
    let mut expander = Expander { arguments, fuel, limit, made: Vec::new() };
    let mut groups = trees(rules).filter_map(inside);
    loop {
        let pattern = groups.next()?;
        let template = groups.next()?;
        let mut captures = Captures::new();
        if expander.take(pattern, 0..arguments.len(), &mut captures, 0) != Some(arguments.len()) {
            continue;
        }
        expander.write(template, &captures, &mut Vec::new())?;
        let mut is_dropped = vec![false; arguments.len()];
        captures.iter().for_each(|(_, capture)| mark(capture, &mut is_dropped));
        for token in &expander.made {
            if let Made::Argument { index, .. } = *token {
                is_dropped[index] = false;
            }
        }
        let dropped = (0..arguments.len()).filter(|&index| is_dropped[index] && arguments[index].kind == Kind::Word);
        return Some(Expansion { tokens: expander.made, dropped: dropped.collect() });
    }
}

fn mark(capture: &Capture, is_taken: &mut [bool]) {
    match capture {
        Capture::One { tokens, .. } => is_taken[tokens.clone()].fill(true),
        Capture::Many(rounds) => rounds.iter().for_each(|round| mark(round, is_taken)),
    }
}

/// What `name` has taken in the given round of each repetition around.
fn captured<'c>(captures: &'c Captures, name: &str, rounds: &[usize]) -> Option<&'c Capture> {
    let mut capture = &captures.iter().find(|(known, _)| *known == name)?.1;
    for &round in rounds {
        if let Capture::Many(all) = capture {
            capture = all.get(round)?;
        }
    }
    Some(capture)
}

impl<'t> Expander<'_, 't> {
    /// Matches the start of a stretch of the arguments, and gives the place at which the match ends.
    fn take(
        &self,
        mut pattern: &[Token<'t>],
        Range { start: mut at, end }: Range<usize>,
        captures: &mut Captures<'t>,
        depth: usize,
    ) -> Option<usize> {
        while let Some(wanted) = pattern.first() {
            self.fuel.spend(FUEL_PER_STEP);
            if depth > MAX_NESTING || self.fuel.is_spent() {
                return None;
            }
            let given = &self.arguments[at..end];
            if let Some(repetition) = Repetition::starting(pattern) {
                at = self.take_rounds(&repetition, at..end, captures, depth)?;
                pattern = &pattern[repetition.length..];
            } else if wanted.text == "$" && text_at(pattern, 2) == ":" {
                let fragment = pattern.get(3)?.text;
                let length = fragments::length(fragment, given)?;
                self.fuel.spend(length as u64);
                let is_expression = fragment.starts_with("expr") && length > given[0].tree;
                captures.push((pattern[1].text, Capture::One { tokens: at..at + length, is_expression }));
                at += length;
                pattern = &pattern[4..];
            } else if text_at(given, 0) != wanted.text {
                return None;
            } else {
                let next = at + given[0].tree;
                if let Some(inner) = inside(pattern) {
                    let stretch = at + 1..at + 1 + inside(given)?.len();
                    self.take(inner, stretch, captures, depth + 1).filter(|&reached| reached + 1 == next)?;
                }
                at = next;
                pattern = pattern.get(wanted.tree..)?;
            }
        }
        Some(at)
    }

    fn take_rounds(
        &self,
        repetition: &Repetition<'_, 't>,
        Range { start: mut at, end }: Range<usize>,
        captures: &mut Captures<'t>,
        depth: usize,
    ) -> Option<usize> {
        let mut rounds: Vec<Captures> = Vec::new();
        while at < end && (repetition.operator != "?" || rounds.is_empty()) {
            let start = match repetition.separator.filter(|_| !rounds.is_empty()) {
                Some(separator) if self.arguments[at].text != separator.text => break,
                Some(_) => at + 1,
                None => at,
            };
            let mut round = Captures::new();
            match self.take(repetition.body, start..end, &mut round, depth + 1) {
                Some(next) if next > at => at = next,
                _ => break,
            }
            rounds.push(round);
        }
        if rounds.is_empty() && repetition.operator == "+" {
            return None;
        }
        for name in repetition.names() {
            let taken = rounds.iter().filter_map(|round| captured(round, name, &[])).cloned();
            captures.push((name, Capture::Many(taken.collect())));
        }
        Some(at)
    }

    fn write(&mut self, mut template: &[Token<'t>], captures: &Captures<'t>, rounds: &mut Vec<usize>) -> Option<()> {
        while let Some(&token) = template.first() {
            self.fuel.spend(FUEL_PER_STEP);
            if self.made.len() > self.limit || rounds.len() > MAX_NESTING || self.fuel.is_spent() {
                return None;
            }
            let name = if token.text == "$" { text_at(template, 1) } else { "" };
            let length = if let Some(repetition) = Repetition::starting(template) {
                self.write_rounds(&repetition, captures, rounds)?;
                repetition.length
            } else if name == "crate" {
                self.made.push(Made::Crate);
                2
            } else if let Some(capture) = captured(captures, name, rounds) {
                let Capture::One { tokens, is_expression } = capture else { return None };
                self.made.extend(is_expression.then_some(Made::Bracket("(")));
                for index in tokens.clone() {
                    let is_spaced =
                        if index == tokens.start { token.is_spaced } else { self.arguments[index].is_spaced };
                    self.made.push(Made::Argument { index, is_spaced });
                }
                self.made.extend(is_expression.then_some(Made::Bracket(")")));
                2
            } else {
                self.made.push(Made::Template(token));
                1
            };
            template = &template[length..];
        }
        Some(())
    }

    fn write_rounds(
        &mut self,
        repetition: &Repetition<'_, 't>,
        captures: &Captures<'t>,
        rounds: &mut Vec<usize>,
    ) -> Option<()> {
        let count = repetition.names().find_map(|name| match captured(captures, name, rounds)? {
            Capture::Many(all) => Some(all.len()),
            Capture::One { .. } => None,
        })?;
        // `$($rest)*` hands its tokens on as they were written.
        let is_verbatim = repetition.body.len() == 2 && repetition.separator.is_none();
        for round in 0..count {
            self.made.extend(repetition.separator.filter(|_| round > 0).map(Made::Template));
            let first = self.made.len();
            rounds.push(round);
            self.write(repetition.body, captures, rounds)?;
            rounds.pop();
            if is_verbatim && let Some(Made::Argument { index, is_spaced }) = self.made.get_mut(first) {
                *is_spaced = self.arguments[*index].is_spaced;
            }
        }
        Some(())
    }
}
