//! Regular expressions. Those of the macros are compiled when they are first used.

/// A regular expression for `word`, which is one too, where no ASCII letter, digit or `_` stands beside it.
///
/// Unicode's `\b` is slow, and ASCII's never holds between a space and a letter beyond ASCII.
pub fn whole_word(word: &str) -> String {
    format!(r"(?-u:\b{{start-half}}){word}(?-u:\b{{end-half}})")
}

/// Declares some by name.
macro_rules! patterns {
    ($($name:ident = $pattern:literal;)*) => {
        $(static $name: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("the pattern is valid"));)*
    };
}
pub(crate) use patterns;

/// Gives one in place.
macro_rules! pattern {
    ($pattern:literal) => {{
        $crate::families::patterns::patterns! { PATTERN = $pattern; }
        &*PATTERN
    }};
}
pub(crate) use pattern;
