//! Paths, methods and names as text.

use naksh_model::HTTP_METHODS;

pub(super) fn hole(name: &str) -> String {
    format!("${{{}}}", name.trim_start_matches('$'))
}

/// The method that a name such as `GetMapping` or `MethodPost` has as one of its words.
pub(super) fn method_in(name: &str) -> Option<&'static str> {
    let upper = name.to_ascii_uppercase();
    HTTP_METHODS.into_iter().find(|method| {
        upper.match_indices(method).any(|(start, _)| {
            let is_letter = |at: usize| name.as_bytes().get(at).is_some_and(u8::is_ascii_lowercase);
            let follows_letter = start > 0 && is_letter(start - 1) && is_letter(start);
            !follows_letter && !is_letter(start + method.len())
        })
    })
}

/// The method that a value gives: by its text, or as a library's constant such as `MethodPost` or `METHOD_GET`.
pub(super) fn method_of_value(text: &str) -> Option<&'static str> {
    let letters = text.replace(['$', '{', '}', '_'], "").to_ascii_uppercase();
    let rest = ["HTTP", "METHOD", "METH"].iter().fold(letters.as_str(), |rest, lead| rest.trim_start_matches(lead));
    HTTP_METHODS.into_iter().find(|method| *method == rest)
}

/// Whether a text has a part of a path that is known, or names a route.
pub(super) fn is_url(text: &str) -> bool {
    let rest = if text.starts_with("${") { text.split_once('}').map_or("", |(_, rest)| rest) } else { text };
    let has_word = rest.split('/').any(|part| !part.is_empty() && !part.starts_with("${"));
    let starts_well = rest.starts_with(['/', '@']) || rest.starts_with("http") || rest != text && rest.contains('/');
    text == "/" || starts_well && has_word && !text.contains(char::is_whitespace)
}

pub(super) fn without_query(url: &str) -> &str {
    url.split(['?', '#']).next().unwrap_or_default()
}

pub(super) fn join(prefix: &str, path: &str) -> String {
    match (prefix, path) {
        (only, "") | ("", only) => only.to_owned(),
        _ => format!("{}/{}", prefix.trim_end_matches('/'), path.trim_start_matches('/')),
    }
}

/// A path may hold a secret, as that of a webhook does, and paths are shown.
pub(super) fn is_secret_name(name: &str) -> bool {
    let name = name.to_lowercase();
    ["token", "secret", "password", "key"].iter().any(|word| name.contains(word))
}

/// `^a/(?P<id>\d+)/$` as `a/<id>/`.
pub(super) fn path_of_pattern(pattern: &str) -> String {
    let mut path = String::new();
    let mut rest = pattern.trim_start_matches('^').trim_end_matches("\\Z").trim_end_matches('$');
    while let Some(next) = rest.chars().next() {
        let mut length = next.len_utf8();
        match next {
            '(' => {
                length = length_of_group(rest);
                let group = &rest[..length];
                let name = group.strip_prefix("(?P<").and_then(|named| named.split('>').next());
                let takes_slashes = group.ends_with(".*)") || group.ends_with(".+)");
                path += &format!("<{}{}>", if takes_slashes { "path:" } else { "" }, name.unwrap_or("var"));
            }
            '\\' | '?' => {}
            _ => path.push(next),
        }
        rest = &rest[length..];
    }
    path
}

fn length_of_group(text: &str) -> usize {
    let mut depth = 0;
    let mut is_escaped = false;
    for (at, next) in text.char_indices() {
        match next {
            '(' if !is_escaped => depth += 1,
            ')' if !is_escaped && depth == 1 => return at + 1,
            ')' if !is_escaped => depth -= 1,
            _ => {}
        }
        is_escaped = next == '\\' && !is_escaped;
    }
    text.len()
}

/// `story_urls` as `StoryUrls`.
pub(super) fn camel_case(snake: &str) -> String {
    let mut camel = String::new();
    for word in snake.split('_') {
        let mut letters = word.chars();
        camel.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        camel.extend(letters);
    }
    camel
}
