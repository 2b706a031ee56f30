//! Exact search, line by line, in time linear in the text.

use std::ops::Range;

use memchr::memmem::Finder;
use regex::{Regex, RegexBuilder};
use regex_syntax::hir::literal::{ExtractKind, Extractor};
use regex_syntax::hir::{Hir, HirKind};

use crate::grams::{self, Grams, Needs};

pub struct Pattern {
    matcher: Matcher,
    needs: Needs,
}

enum Matcher {
    /// Compiling a regular expression would take longer than most searches.
    Plain {
        finder: Box<Finder<'static>>,
        ignores_case: bool,
    },
    Regex(Regex),
}

impl Pattern {
    /// Case is ignored unless the text has capitals.
    pub fn literal(text: &str) -> Result<Pattern, String> {
        let ignores_case = !text.contains(char::is_uppercase);
        let matcher = match text.is_ascii() && !text.contains('\n') {
            true => Matcher::Plain { finder: Box::new(Finder::new(text).into_owned()), ignores_case },
            false => Matcher::Regex(build(&regex::escape(text), ignores_case)?),
        };
        Ok(Pattern { matcher, needs: vec![vec![grams::hashes(text.as_bytes())]] })
    }

    pub fn regex(pattern: &str) -> Result<Pattern, String> {
        // Capitals in `\S` or `\p{Lu}` are syntax.
        let escapes = Regex::new(r"\\[pP]\{[^}]*\}|\\[pP].|\\.|\(\?P").expect("the pattern is valid");
        let regex = build(pattern, !escapes.replace_all(pattern, "").contains(char::is_uppercase))?;
        let syntax = regex_syntax::parse(pattern).ok();
        let needs = [ExtractKind::Prefix, ExtractKind::Suffix].into_iter().filter_map(|kind| {
            let strings = Extractor::new().kind(kind).extract(syntax.as_ref()?);
            Some(strings.literals()?.iter().map(|string| grams::hashes(string.as_bytes())).collect())
        });
        Ok(Pattern { matcher: Matcher::Regex(regex), needs: needs.collect() })
    }

    /// Whether a regular expression spells out a line end, which no line holds.
    pub fn names_line_end(pattern: &str) -> bool {
        fn has_line_end(part: &Hir) -> bool {
            match part.kind() {
                HirKind::Literal(literal) => literal.0.contains(&b'\n'),
                kind => kind.subs().iter().any(has_line_end),
            }
        }
        regex_syntax::parse(pattern).is_ok_and(|syntax| has_line_end(&syntax))
    }

    /// The files that may hold a match, in order. `page` gives each of their [pages](crate::gram_pages).
    pub fn candidates(&self, page: &dyn Fn(usize) -> Vec<u8>) -> Vec<u32> {
        grams::candidates(&self.needs, page)
    }

    pub fn may_match(&self, grams: &Grams) -> bool {
        grams.meet(&self.needs)
    }

    /// The number and text of each matching line, and the byte in it at which the match starts.
    pub fn lines<'t>(&self, text: &'t str) -> Vec<(u32, &'t str, usize)> {
        match &self.matcher {
            Matcher::Regex(regex) => lines(text, |text, from| regex.find_at(text, from).map(|hit| hit.range())),
            Matcher::Plain { finder, ignores_case } => {
                let lower = ignores_case.then(|| text.to_ascii_lowercase());
                lines(text, |_, from| {
                    let start = from + finder.find(&lower.as_deref().unwrap_or(text).as_bytes()[from..])?;
                    Some(start..start + finder.needle().len())
                })
            }
        }
    }
}

/// `find` is given single lines only after it has matched across a line end.
fn lines(text: &str, find: impl Fn(&str, usize) -> Option<Range<usize>>) -> Vec<(u32, &str, usize)> {
    let (mut found, mut from, mut number) = (Vec::new(), 0, 1);
    while let Some(hit) = (from < text.len()).then(|| find(text, from)).flatten() {
        let start = text[..hit.start].rfind('\n').map_or(0, |end| end + 1);
        let end = text[start..].find('\n').map_or(text.len(), |length| start + length);
        number += memchr::memchr_iter(b'\n', &text.as_bytes()[from..start]).count() as u32;
        if hit.end > end {
            // A match never spans lines. Searching on from here might rescan the rest for every line.
            let rest = text[start..].lines().zip(number..);
            found.extend(rest.filter_map(|(line, number)| Some((number, line, find(line, 0)?.start))));
            break;
        }
        found.extend((start < text.len()).then_some((number, &text[start..end], hit.start - start)));
        (from, number) = (end + 1, number + 1);
    }
    found
}

fn build(pattern: &str, ignores_case: bool) -> Result<Regex, String> {
    let built = RegexBuilder::new(pattern).case_insensitive(ignores_case).multi_line(true).build();
    built.map_err(|error| error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned())
}
