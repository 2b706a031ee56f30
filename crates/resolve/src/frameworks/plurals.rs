//! English plurals, as frameworks make them for the names of routes and relations.

/// The ending of a plural and that of its singular, the likelier first.
const ENDINGS: [(&str, &str); 13] = [
    ("people", "person"),
    ("children", "child"),
    ("movies", "movie"),
    ("ies", "y"),
    ("sses", "ss"),
    ("statuses", "status"),
    ("xes", "x"),
    ("ches", "ch"),
    ("shes", "sh"),
    ("ss", "ss"),
    ("s", ""),
    ("es", ""),
    ("ves", "f"),
];

/// What `plural` may be the plural of, the likelier first. The last is the word itself.
pub(super) fn singulars(plural: &str) -> impl Iterator<Item = String> {
    let singular = move |(ending, other): &(&str, &str)| Some(format!("{}{other}", plural.strip_suffix(ending)?));
    ENDINGS.iter().filter_map(singular).chain([plural.to_owned()])
}

pub(super) fn singular(plural: &str) -> String {
    singulars(plural).next().unwrap_or_default()
}

pub(super) fn plural(word: &str) -> String {
    match word.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if ["ss", "us", "x", "ch", "sh"].iter().any(|ending| word.ends_with(ending)) => format!("{word}es"),
        None if word.ends_with('s') => word.to_owned(),
        None => format!("{word}s"),
    }
}
