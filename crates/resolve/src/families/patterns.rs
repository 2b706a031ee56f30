//! Regular expressions, each compiled when it is first used.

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
