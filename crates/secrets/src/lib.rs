//! Finds keys and passwords in text, and masks them.
//!
//! Invariant: masking moves no byte and no line, so every position holds for the original text.

mod providers;
mod shapes;

use std::cmp::Reverse;
use std::ops::Range;

use serde::{Deserialize, Serialize};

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

/// In the order of the text, and without overlaps.
pub fn find(text: &str, is_code: bool) -> Vec<Finding> {
    let mut found = Vec::new();
    providers::find(text, &mut found);
    shapes::find(text, is_code, &mut found);
    found.retain(|finding| text.get(finding.bytes.clone()).is_some());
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
    for finding in findings {
        let (mut masked, value) = (String::new(), &text[finding.bytes.clone()]);
        if finding.kind == "private-key" {
            // Quotes, escapes and line ends around the key's text stay, so that code still parses.
            for run in value.split_inclusive(|c: char| !c.is_ascii_alphanumeric() && !"+/=".contains(c)) {
                let key = run.trim_end_matches(|c: char| !c.is_ascii_alphanumeric() && !"+/=".contains(c));
                let escape = usize::from(masked.ends_with('\\')).min(key.len());
                masked.extend([
                    &key[..escape],
                    &if key.len() > 3 { cover(key.len() - escape) } else { key[escape..].to_owned() },
                    &run[key.len()..],
                ]);
            }
        } else {
            masked = cover(value.len());
        }
        text.replace_range(finding.bytes.clone(), &masked);
    }
}

fn cover(length: usize) -> String {
    format!("{:*<length$}", if length >= MARK.len() { MARK } else { "" })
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
