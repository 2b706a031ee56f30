//! Secrets that are known by what stands around them, and common keys in a looser form than their provider's rule.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use crate::{Finding, Severity, entropy};

const NAMES: &str = "(?i:pass(?:word|wd|phrase)|secret|token|api_?key|api-key|access_?key|private_?key|auth_?key)(?i:_?key)?(?i:_base)?";
const PLACEHOLDERS: [&str; 16] = [
    "${",
    "{{",
    "$(",
    "%(",
    "%s",
    "{0",
    "<",
    "***",
    "...",
    "xxxx",
    "your",
    "changeme",
    "placeholder",
    "process.env",
    "[masked]",
    "://",
];

struct Shape {
    kind: &'static str,
    severity: Severity,
    regex: Regex,
    /// In code, what stands without quotes is a name.
    is_for_code: bool,
    accepts: fn(&str) -> bool,
}

fn is_no_placeholder(value: &str) -> bool {
    let lower = value.to_lowercase();
    !value.starts_with(['$', '{', '%']) && !PLACEHOLDERS.iter().any(|mark| lower.contains(mark))
}

fn looks_random(value: &str) -> bool {
    let has_letters_and_digits =
        value.contains(|c: char| c.is_ascii_digit()) && value.contains(|c: char| c.is_ascii_alphabetic());
    has_letters_and_digits && entropy(value.as_bytes()) >= 2.75 && is_no_placeholder(value)
}

fn is_password(value: &str) -> bool {
    is_no_placeholder(value) && !["password", "passwd", "secret"].contains(&value.to_lowercase().as_str())
}

static SHAPES: LazyLock<Vec<Shape>> = LazyLock::new(|| {
    let shape = |kind, severity, is_for_code, accepts, pattern: &str| {
        let regex = RegexBuilder::new(pattern).unicode(false).multi_line(true).build().expect("the pattern is valid");
        Shape { kind, severity, regex, is_for_code, accepts }
    };
    let is_varied: fn(&str) -> bool = |value| entropy(value.as_bytes()) > 2.5;
    let has_key_text: fn(&str) -> bool =
        |value| value.split(|c: char| !c.is_ascii_alphanumeric() && !"+/=".contains(c)).any(|run| run.len() >= 24);
    vec![
        shape(
            "private-key",
            Severity::Critical,
            true,
            has_key_text,
            r"-----BEGIN[ A-Z0-9]*PRIVATE KEY(?: BLOCK)?-----([^-]*(?:-[^-]+)*)-----END",
        ),
        shape("aws-access-token", Severity::Critical, true, is_varied, r"\b((?:AKIA|ASIA)[A-Z0-9]{16})\b"),
        shape(
            "github-token",
            Severity::Critical,
            true,
            is_varied,
            r"\b((?:gh[pousr]|github_pat)_[A-Za-z0-9]{20}\w{10,})",
        ),
        shape("api-key", Severity::High, true, looks_random, r"\b(sk-(?:[a-z0-9]{2,8}-){0,2}[A-Za-z0-9_]{20}[\w-]*)"),
        shape("url-password", Severity::High, true, is_password, r#"://[\w.%+-]*:([^\s@/"'`]{6,})@[\w\[]"#),
        shape(
            "password",
            Severity::Medium,
            true,
            looks_random,
            &format!(r#"{NAMES}["'\]]*(?: *: *&?\w+)? *(?:=|:|:=|=>) *b?["'`]([^\s"'`]{{8,}})["'`]"#),
        ),
        shape(
            "password",
            Severity::Medium,
            false,
            looks_random,
            &format!(r#"{NAMES} *[=:] *([^\s"'`,;()]{{8,}}) *(?:#.*)?$"#),
        ),
    ]
});

pub fn find(text: &str, is_code: bool, found: &mut Vec<Finding>) {
    for shape in SHAPES.iter().filter(|shape| shape.is_for_code || !is_code) {
        let values = shape.regex.captures_iter(text.as_bytes()).filter_map(|groups| groups.get(1));
        let values = values.filter(|value| text.get(value.range()).is_some_and(shape.accepts));
        found.extend(values.map(|value| Finding { bytes: value.range(), kind: shape.kind, severity: shape.severity }));
    }
}
