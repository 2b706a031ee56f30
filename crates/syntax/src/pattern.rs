//! The regular expressions of `grammars/`. Compiling them all takes longer than reading a file, and few files need many.

use std::sync::OnceLock;

use regex::Regex;

pub struct Pattern {
    source: String,
    compiled: OnceLock<Regex>,
}

impl Pattern {
    pub fn new(source: &str) -> Result<Pattern, String> {
        regex_syntax::parse(source).map_err(|error| error.to_string())?;
        Ok(Pattern { source: source.to_owned(), compiled: OnceLock::new() })
    }
}

impl std::ops::Deref for Pattern {
    type Target = Regex;

    fn deref(&self) -> &Regex {
        self.compiled.get_or_init(|| Regex::new(&self.source).expect("no built-in pattern is too large"))
    }
}
