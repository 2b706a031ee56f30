//! Exact search, line by line, in time linear in the text.

use regex::{Regex, RegexBuilder};
use regex_syntax::hir::literal::{ExtractKind, Extractor};

use crate::trigrams::{self, Trigrams};

pub struct Pattern {
    regex: Regex,
    /// Each entry must hold: some one of its strings, as trigram hashes, occurs in a file that matches.
    needs: Vec<Vec<Vec<u32>>>,
}

impl Pattern {
    /// Case is ignored unless the text has capitals.
    pub fn literal(text: &str) -> Result<Pattern, String> {
        let regex = build(&regex::escape(text), !text.contains(char::is_uppercase))?;
        Ok(Pattern { regex, needs: vec![vec![trigrams::hashes(text.as_bytes()).collect()]] })
    }

    pub fn regex(pattern: &str) -> Result<Pattern, String> {
        // Capitals in `\S` or `\p{Lu}` are syntax.
        let escapes = Regex::new(r"\\[pP]\{[^}]*\}|\\[pP].|\\.|\(\?P").expect("the pattern is valid");
        let regex = build(pattern, !escapes.replace_all(pattern, "").contains(char::is_uppercase))?;
        let syntax = regex_syntax::parse(pattern).ok();
        let needs = [ExtractKind::Prefix, ExtractKind::Suffix].into_iter().filter_map(|kind| {
            let strings = Extractor::new().kind(kind).extract(syntax.as_ref()?);
            Some(strings.literals()?.iter().map(|string| trigrams::hashes(string.as_bytes()).collect()).collect())
        });
        Ok(Pattern { regex, needs: needs.collect() })
    }

    pub fn may_match(&self, file: &Trigrams) -> bool {
        self.needs.iter().all(|strings| strings.iter().any(|hashes| file.may_hold(hashes)))
    }

    /// The number and text of each matching line, and the byte in it at which the match starts.
    pub fn lines<'t>(&self, text: &'t str) -> Vec<(u32, &'t str, usize)> {
        let (mut found, mut from, mut number) = (Vec::new(), 0, 1);
        while let Some(hit) = (from < text.len()).then(|| self.regex.find_at(text, from)).flatten() {
            let start = text[..hit.start()].rfind('\n').map_or(0, |end| end + 1);
            let end = text[start..].find('\n').map_or(text.len(), |length| start + length);
            number += memchr::memchr_iter(b'\n', &text.as_bytes()[from..start]).count() as u32;
            if hit.end() > end {
                // A match never spans lines. Searching on from here might rescan the rest for every line.
                let rest = text[start..].lines().zip(number..);
                found.extend(rest.filter_map(|(line, number)| Some((number, line, self.regex.find(line)?.start()))));
                break;
            }
            found.extend((start < text.len()).then_some((number, &text[start..end], hit.start() - start)));
            (from, number) = (end + 1, number + 1);
        }
        found
    }
}

fn build(pattern: &str, ignores_case: bool) -> Result<Regex, String> {
    let built = RegexBuilder::new(pattern).case_insensitive(ignores_case).multi_line(true).build();
    built.map_err(|error| error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned())
}
