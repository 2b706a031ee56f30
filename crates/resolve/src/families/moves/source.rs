//! One file's text beside what its names mean, and the small readings of it that every family needs.

use std::ops::Range;

use naksh_model::{Expr, Facts, FileId, SymbolKey, is_word};
use regex::Regex;

use super::{Mends, Move};
use crate::{Trace, Traced, paths};

const QUOTES: [char; 5] = ['"', '\'', '`', '<', '>'];

pub struct Source<'s> {
    pub id: FileId,
    pub path: &'s str,
    pub text: &'s str,
    pub facts: &'s Facts,
    pub trace: &'s Trace,
}

/// What an import names a module by.
pub(super) struct Specifier<'s> {
    /// Without its quotes.
    pub bytes: Range<usize>,
    pub text: &'s str,
    pub target: Option<FileId>,
}

impl<'s> Source<'s> {
    pub(super) fn specifiers(&self) -> Vec<Specifier<'s>> {
        let mut found = Vec::new();
        for mention in &self.facts.uses {
            let Expr::Module { .. } = self.facts[mention.expr] else { continue };
            let Some(written) = self.text.get(mention.span().bytes()) else { continue };
            let text = written.trim_matches(QUOTES);
            let start = mention.at as usize + written.len() - written.trim_start_matches(QUOTES).len();
            let name = self.facts.names.name(mention.name);
            let traced = self.trace.uses.iter().find(|traced| traced.at == mention.at && traced.name == name);
            let target = traced.and_then(file_named);
            found.push(Specifier { bytes: start..start + text.len(), text, target });
        }
        found
    }

    /// Each use with the bytes and the text of its word. Those of one place come together.
    pub(super) fn words(&self) -> impl Iterator<Item = (&'s Traced, Range<usize>, &'s str)> {
        let text = self.text;
        self.trace.uses.iter().filter_map(move |mention| {
            let at = mention.at as usize;
            let word = text.get(at..)?.split(|c| !is_word(c)).next().filter(|word| !word.is_empty())?;
            Some((mention, at..at + word.len(), word))
        })
    }

    /// Where the chain of names that ends just before `at` begins, as that of `a.b.` does.
    pub(super) fn qualifier_start(&self, at: usize, separator: &str) -> usize {
        let mut before = &self.text[..at];
        while let Some(rest) = before.strip_suffix(separator) {
            before = rest.trim_end_matches(is_word);
            if before.len() == rest.len() {
                break;
            }
        }
        before.len()
    }

    /// The lines that `bytes` touch, with the end of the last.
    pub(super) fn lines_around(&self, bytes: Range<usize>) -> Range<usize> {
        let start = self.text[..bytes.start].rfind('\n').map_or(0, |end| end + 1);
        start..self.text[bytes.end..].find('\n').map_or(self.text.len(), |length| bytes.end + length + 1)
    }

    pub(super) fn line_before(&self, at: usize) -> &'s str {
        &self.text[self.lines_around(at..at).start..at]
    }

    pub(super) fn indent_at(&self, at: usize) -> &'s str {
        let line = self.line_before(at);
        &line[..line.len() - line.trim_start().len()]
    }

    /// An item of a list with the comma after it, or else the one before it.
    pub(super) fn with_comma(&self, item: Range<usize>) -> Range<usize> {
        if let Some(rest) = self.text[item.end..].trim_start().strip_prefix(',') {
            let end = self.text.len() - rest.trim_start_matches(' ').len();
            let has_own_line = self.line_before(item.start).trim().is_empty() && self.text[end..].starts_with('\n');
            return if has_own_line { self.lines_around(item) } else { item.start..end };
        }
        self.text[..item.start].trim_end().strip_suffix(',').map_or(item.start, str::len)..item.end
    }

    /// Mends the paths that start from the file's own folder. Each is the first group of `pattern`.
    pub(super) fn mend_relative_paths(&self, moving: Move, pattern: &Regex, mends: &mut Mends) {
        for found in pattern.captures_iter(self.text).filter_map(|groups| groups.get(1)) {
            let target = paths::join(paths::folder(self.path), found.as_str());
            if self.id != moving.file && target != moving.from {
                continue;
            }
            let folder = paths::folder(moving.after(self.path));
            if paths::join(folder, found.as_str()) == moving.after(&target) {
                continue;
            }
            let path = paths::relative(folder, moving.after(&target));
            let start = if found.as_str().starts_with('.') && !path.starts_with("..") { "./" } else { "" };
            let end = if found.as_str().ends_with('/') { "/" } else { "" };
            mends.replace(self, found.range(), format!("{start}{path}{end}"));
        }
    }
}

/// The file that a use names as a module.
pub(super) fn file_named(mention: &Traced) -> Option<FileId> {
    mention.targets.iter().find(|target| target.key == SymbolKey::FILE).map(|target| target.file)
}
