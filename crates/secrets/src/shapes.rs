//! Secrets that are known by what stands around them, and common keys in a looser form than their provider's rule.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::names::{Claim, Class, is_among};
use crate::{Finding, Severity, entropy, pattern, values};

struct Shape {
    kind: &'static str,
    severity: Severity,
    regex: Regex,
    accepts: fn(&str) -> bool,
}

fn is_varied(value: &str) -> bool {
    entropy(value.as_bytes()) > 2.5
}

fn is_token(value: &str) -> bool {
    values::is_secret(value, Claim { class: Class::Token, is_firm: false })
}

fn is_password(value: &str) -> bool {
    !values::is_stand_in(value) && !is_among(value, "pass password passwd passphrase secret token")
}

fn is_login(value: &str) -> bool {
    values::is_secret(value, Claim { class: Class::Password, is_firm: true })
}

fn shape(kind: &'static str, severity: Severity, accepts: fn(&str) -> bool, source: &str) -> Shape {
    Shape { kind, severity, regex: pattern(source), accepts }
}

/// A user's name, in which a program may fill in a part: `{user}`, `#{user}`, `\(user)`, `<%= user %>`, `" + user + "`.
/// No part holds a slash, so an attempt ends before the next URL.
const USER: &str = concat!(
    r"(?:[\w.%+@$-]|#?\{[^}/\n]*\}+|[$%\\]\([^)/\n]*\)|<[^>/\n]*>",
    r#"|["'] *(?:[+.&]|\.\.|\|\|) *[\w$.]+ *(?:[+.&]|\.\.|\|\|) *["'])*"#,
);

/// The host is not looked at, since it may be filled in, joined on or left out.
static URL: LazyLock<Shape> = LazyLock::new(|| {
    let source = format!(r#"://{USER}:([^\s@/"'`]{{4,}}(?:@[^\s@/"'`,;]+)?)@\S"#);
    shape("url-password", Severity::High, is_password, &source)
});

/// Each of `RARE` holds one of these, and few files do, so that one pass mostly does for all.
static SIGNS_OF_RARE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"AKIA|ASIA|gh[pousr]_|github_pat_|sk-|@tcp\(|earer |Basic |Token |curl |IDENTIFIED BY|identified by")
});

static RARE: LazyLock<Vec<Shape>> = LazyLock::new(|| {
    vec![
        shape("aws-access-token", Severity::Critical, is_varied, r"\b((?:AKIA|ASIA)[A-Z0-9]{16})\b"),
        shape("github-token", Severity::Critical, is_varied, r"\b((?:gh[pousr]|github_pat)_[A-Za-z0-9]{20}\w{10,})"),
        shape("api-key", Severity::High, is_token, r"\b(sk-(?:[a-z0-9]{2,8}-){0,2}[A-Za-z0-9_]{20}[\w-]*)"),
        shape("url-password", Severity::High, is_password, r#":([^\s:"'`]{4,})@tcp\("#),
        shape(
            "bearer-token",
            Severity::Medium,
            is_token,
            r#"(?:[Bb]earer|[:"'] ?(?:Basic|Token)) ([\w.~+/-]{7,}[\w+/-]=*)"#,
        ),
        shape(
            "password",
            Severity::Medium,
            is_login,
            &format!(r#"curl (?:[^\n]*? )??(?:-u|--user) ["']?{USER}:([^\s"'`]{{4,}})"#),
        ),
        shape("password", Severity::Medium, is_password, r"(?:IDENTIFIED BY|identified by) '([^\s']{4,})'"),
    ]
});

impl Shape {
    fn find(&self, text: &str, found: &mut Vec<Finding>) {
        let values = self.regex.captures_iter(text.as_bytes()).filter_map(|groups| groups.get(1));
        let values = values.filter(|value| text.get(value.range()).is_some_and(self.accepts));
        found.extend(values.map(|value| Finding { bytes: value.range(), kind: self.kind, severity: self.severity }));
    }
}

pub fn find(text: &str, found: &mut Vec<Finding>) {
    URL.find(text, found);
    if SIGNS_OF_RARE.is_match(text.as_bytes()) {
        for shape in RARE.iter() {
            shape.find(text, found);
        }
    }
}
