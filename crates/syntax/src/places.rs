//! The files that a framework finds by where they are, as `grammars/unparsed/places.toml` lists them.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use crate::data;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Place {
    marks: String,
    paths: String,
    why: String,
}

#[derive(Deserialize)]
struct Data {
    places: Vec<Place>,
}

static PLACES: LazyLock<Vec<(Regex, Place)>> = LazyLock::new(|| {
    let text = data::file("unparsed/places.toml").expect("it is embedded");
    let data: Data = toml::from_str(text).expect("a test reads places.toml");
    let compile = |place: &Place| Regex::new(&format!("(?x)^(?:{})$", place.paths)).expect("a test compiles them");
    data.places.into_iter().map(|place| (compile(&place), place)).collect()
});

/// Why a framework would notice that a file moved, if one would.
pub fn felt_by(from: &str, to: &str, exists: &dyn Fn(&str) -> bool) -> Option<&'static str> {
    let (_, place) = PLACES.iter().find(|(pattern, place)| {
        let meaning = |path| meaning(place, pattern, path, exists);
        meaning(from) != meaning(to)
    })?;
    Some(&place.why)
}

/// The parts of `path` that count for the framework, if it finds the file at all.
fn meaning<'p>(place: &Place, pattern: &Regex, path: &'p str, exists: &dyn Fn(&str) -> bool) -> Option<Vec<&'p str>> {
    let starts = std::iter::once(0).chain(path.match_indices('/').map(|(slash, _)| slash + 1));
    let is_root = |&start: &usize| {
        place.marks.is_empty()
            || place.marks.split_whitespace().any(|mark| exists(&format!("{}{mark}", &path[..start])))
    };
    let groups = starts.filter(is_root).find_map(|start| pattern.captures(&path[start..]))?;
    Some(groups.iter().skip(1).flatten().map(|group| group.as_str()).collect())
}

#[test]
fn a_move_is_felt_where_it_changes_what_counts() {
    let is_felt = |from, to| felt_by(from, to, &|path| path == "web/next.config.ts").is_some();
    assert!(is_felt("web/src/app/a/page.tsx", "web/src/app/b/page.tsx"));
    assert!(is_felt("web/src/lib/a.ts", "web/src/pages/a.ts"));
    assert!(!is_felt("web/src/app/a/page.jsx", "web/src/app/a/page.tsx"));
    assert!(!is_felt("web/src/app/a/Chart.tsx", "web/src/app/b/Chart.tsx"));
    assert!(!is_felt("other/app/a/page.tsx", "other/app/b/page.tsx"));
}
