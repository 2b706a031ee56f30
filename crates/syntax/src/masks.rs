//! Blanks what a grammar cannot read. Every byte keeps its place, so positions hold for the original text.

use std::borrow::Cow;

use regex::Regex;

pub struct Masks {
    code: Option<Regex>,
    unsupported: Vec<Regex>,
}

impl Masks {
    pub fn new(code: Option<&str>, unsupported: &[String]) -> Result<Masks, String> {
        let compile = |pattern: &str| Regex::new(pattern).map_err(|error| error.to_string());
        Ok(Masks {
            code: code.map(compile).transpose()?,
            unsupported: unsupported.iter().map(|pattern| compile(pattern)).collect::<Result<_, _>>()?,
        })
    }

    pub fn apply<'t>(&self, text: &'t str) -> Cow<'t, [u8]> {
        let mut bytes = Cow::Borrowed(text.as_bytes());
        for gap in self.outside_code(text) {
            blank(&mut bytes.to_mut()[gap]);
        }
        for found in self.unsupported.iter().flat_map(|pattern| pattern.captures_iter(text)) {
            for group in found.iter().skip(1).flatten() {
                blank(&mut bytes.to_mut()[group.range()]);
            }
        }
        bytes
    }

    /// The stretches of a file that are not code, such as the template of a component.
    pub fn outside_code(&self, text: &str) -> Vec<std::ops::Range<usize>> {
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
