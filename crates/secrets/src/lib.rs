//! Finds keys and passwords in text, and masks them.
//!
//! Invariant: masking moves no byte and no line, so every position holds for the original text.

mod bindings;
mod files;
mod names;
mod pem;
mod providers;
mod shapes;
#[cfg(test)]
mod tests;
mod values;

use std::cmp::Reverse;
use std::ops::Range;

use regex::bytes::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

pub use files::is_secret_file;

/// Stands in every masked value that has room for it.
pub const MARK: &str = "[masked]";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    #[serde(alias = "all")]
    Medium,
    High,
    Critical,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub bytes: Range<usize>,
    pub kind: &'static str,
    pub severity: Severity,
}

/// In the order of the text, and without overlaps. In code, what stands without quotes is a name and no secret.
pub fn find(text: &str, is_code: bool) -> Vec<Finding> {
    let mut found = Vec::new();
    providers::find(text, &mut found);
    pem::find(text, &mut found);
    shapes::find(text, &mut found);
    bindings::find(text, is_code, &mut found);
    merged(text, found)
}

/// As `find`, for a file of which `is_secret_file` holds: there, a name such as `MAIL_KEY` is enough.
pub fn find_in_secret_file(text: &str) -> Vec<Finding> {
    let mut found = find(text, false);
    files::find_assigned(text, &mut found);
    merged(text, found)
}

fn merged(text: &str, mut found: Vec<Finding>) -> Vec<Finding> {
    found.retain(|finding| text.get(finding.bytes.clone()).is_some_and(|value| !value.is_empty()));
    found.sort_by_key(|finding| (finding.bytes.start, Reverse(finding.severity)));
    found.dedup_by(|later, kept| {
        let overlaps = later.bytes.start < kept.bytes.end;
        if overlaps {
            kept.bytes.end = kept.bytes.end.max(later.bytes.end);
            (kept.kind, kept.severity) =
                if later.severity > kept.severity { (later.kind, later.severity) } else { (kept.kind, kept.severity) };
        }
        overlaps
    });
    found
}

pub fn mask(text: &mut String, findings: &[Finding]) {
    for Finding { bytes, kind, .. } in findings {
        if *kind != pem::KIND {
            cover(text, bytes.clone());
            continue;
        }
        // Quotes, escapes and line ends around the key's text stay.
        let parts: Vec<_> = pem::parts(&text[bytes.clone()]).collect();
        for part in parts {
            cover(text, bytes.start + part.start..bytes.start + part.end);
        }
    }
}

/// Whether `text` may show a masked value. One that has no room for [`MARK`] is only stars.
pub fn may_be_masked(text: &str) -> bool {
    text.contains(MARK) || text.contains("***")
}

fn cover(text: &mut String, bytes: Range<usize>) {
    let mark = if bytes.len() >= MARK.len() { MARK } else { "" };
    let stars = "*".repeat(bytes.len() - mark.len());
    text.replace_range(bytes, &(mark.to_owned() + &stars));
}

fn pattern(source: &str) -> Regex {
    RegexBuilder::new(source).unicode(false).build().expect("the pattern is valid")
}

/// Bits for each byte.
fn entropy(value: &[u8]) -> f32 {
    let mut counts = [0u32; 256];
    value.iter().for_each(|&byte| counts[usize::from(byte)] += 1);
    counts
        .iter()
        .filter(|&&count| count > 0)
        .map(|&count| count as f32 / value.len() as f32)
        .map(|share| -share * share.log2())
        .sum()
}
