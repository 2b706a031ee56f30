//! Blanks what a grammar cannot read. Every byte keeps its place, so positions hold for the original text.

use std::borrow::Cow;

use regex::Regex;

pub struct Masks {
    code: Option<Regex>,
    unsupported: Vec<Regex>,
}

impl Masks {
    pub fn new(code: Option<&str>, unsupported: &[String]) -> Result<Masks, String> {
        // With a Unicode word boundary, one accented letter in a file would force the slowest engine.
        let compile =
            |pattern: &str| Regex::new(&pattern.replace(r"\b", r"(?-u:\b)")).map_err(|error| error.to_string());
        Ok(Masks {
            code: code.map(compile).transpose()?,
            unsupported: unsupported.iter().map(|pattern| compile(pattern)).collect::<Result<_, _>>()?,
        })
    }

    /// The text to parse, and the stretches that were blanked in it.
    pub fn apply<'t>(&self, text: &'t str) -> (Cow<'t, [u8]>, Vec<std::ops::Range<usize>>) {
        let (mut bytes, mut blanked) = (Cow::Borrowed(text.as_bytes()), self.outside_code(text));
        for found in self.unsupported.iter().flat_map(|pattern| pattern.captures_iter(text)) {
            blanked.extend(found.iter().skip(1).flatten().map(|group| group.range()));
        }
        blanked.iter().for_each(|stretch| blank(&mut bytes.to_mut()[stretch.clone()]));
        (bytes, blanked)
    }

    /// The stretches of a file that are not code, such as the template of a component.
    fn outside_code(&self, text: &str) -> Vec<std::ops::Range<usize>> {
        let Some(pattern) = &self.code else { return Vec::new() };
        let (mut gaps, mut from) = (Vec::new(), 0);
        for code in pattern.captures_iter(text).filter_map(|found| found.get(1)) {
            gaps.push(from..code.start());
            from = code.end();
        }
        gaps.push(from..text.len());
        gaps
    }
}

fn blank(bytes: &mut [u8]) {
    bytes.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
}
