//! Works around what a grammar cannot read. Every byte keeps its place, so positions hold for the original text.

use std::borrow::Cow;

use crate::language::Spec;
use crate::pattern::Pattern;

pub struct Masks {
    unsupported: Vec<Pattern>,
    missed_semicolon: Option<Pattern>,
    waiver: Option<Pattern>,
    disguised: Option<Pattern>,
}

impl Masks {
    pub fn new(spec: &Spec) -> Result<Masks, String> {
        // With a Unicode word boundary, one accented letter in a file would force the slowest engine.
        let compile = |pattern: &str| Pattern::new(&pattern.replace(r"\b", r"(?-u:\b)"));
        Ok(Masks {
            missed_semicolon: spec.missed_semicolon.as_deref().map(compile).transpose()?,
            waiver: spec.waiver.as_deref().map(compile).transpose()?,
            disguised: spec.disguised.as_deref().map(compile).transpose()?,
            unsupported: spec.masks.iter().map(|pattern| compile(pattern)).collect::<Result<_, _>>()?,
        })
    }

    /// The text to parse, and the stretches that were blanked in it.
    pub fn apply<'t>(&self, text: &'t str) -> (Cow<'t, [u8]>, Vec<std::ops::Range<usize>>) {
        let (mut bytes, mut blanked) = (Cow::Borrowed(text.as_bytes()), Vec::new());
        for found in self.unsupported.iter().flat_map(|pattern| pattern.captures_iter(text)) {
            blanked.extend(found.iter().skip(1).flatten().map(|group| group.range()));
        }
        for name in self.disguised.iter().flat_map(|pattern| pattern.captures_iter(text)).filter_map(|it| it.get(1)) {
            bytes.to_mut()[name.range()].fill(b'x');
        }
        // A lexer takes a NUL for the end of the file.
        memchr::memchr_iter(0, text.as_bytes()).for_each(|at| bytes.to_mut()[at] = b' ');
        self.missed_semicolons(text).for_each(|at| bytes.to_mut()[at] = b';');
        blanked.iter().for_each(|stretch| blank(&mut bytes.to_mut()[stretch.clone()]));
        (bytes, blanked)
    }

    /// The whole lines on which a comment tells checkers to keep silent.
    pub fn waived_lines(&self, text: &str) -> impl Iterator<Item = naksh_model::Span> {
        self.waiver.iter().flat_map(|pattern| pattern.find_iter(text)).map(|found| {
            let start = text[..found.start()].rfind('\n').map_or(0, |at| at + 1);
            let end = text[found.end()..].find('\n').map_or(text.len(), |at| found.end() + at);
            (start..end).into()
        })
    }

    fn missed_semicolons(&self, text: &str) -> impl Iterator<Item = usize> {
        // The last line of one match may be the first of the next.
        let next = move |&from: &usize| {
            let found = self.missed_semicolon.as_deref()?.find_at(text, from)?;
            Some(found.start() + found.as_str().rfind('\n')? + 1)
        };
        std::iter::successors(next(&0), next).filter(|&at| text[at..].starts_with([' ', '\t']))
    }
}

/// `shown`, but with each name that the tree has in a covered stretch as `text` has it, so that no fact changes.
pub fn with_names_restored<'t>(text: &str, shown: &'t str, tree: &tree_sitter::Tree) -> Cow<'t, str> {
    if text == shown {
        return Cow::Borrowed(shown);
    }
    let mut restored = shown.as_bytes().to_vec();
    let mut pending = vec![tree.root_node()];
    while let Some(node) = pending.pop() {
        let bytes = node.byte_range();
        if node.is_error() || text.as_bytes().get(bytes.clone()) == shown.as_bytes().get(bytes.clone()) {
            continue;
        }
        let is_name = node.kind().ends_with("identifier") || ["name", "constant"].contains(&node.kind());
        if is_name && node.child_count() == 0 && !node.parent().is_some_and(|parent| parent.has_error()) {
            restored[bytes.clone()].copy_from_slice(&text.as_bytes()[bytes]);
        }
        pending.extend(node.children(&mut node.walk()));
    }
    String::from_utf8(restored).map_or(Cow::Borrowed(shown), Cow::Owned)
}

fn blank(bytes: &mut [u8]) {
    bytes.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
}
