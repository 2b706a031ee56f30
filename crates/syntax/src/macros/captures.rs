//! The names that a format string takes from its scope: <https://doc.rust-lang.org/std/fmt/#named-parameters>.

use super::tokens::{Kind, Token, inside, is_word_character, lex, text_at, trees};

/// Each with its place in `call`, the brackets of a macro's call. At least `skipped` arguments precede the string.
pub fn in_call(call: &str, skipped: usize) -> Vec<(usize, &str)> {
    if !call.get(1..).is_some_and(|inner| inner.contains('{') && inner.contains('"')) {
        return Vec::new();
    }
    let tokens = lex(call, 0);
    let mut arguments: Vec<Vec<Token>> = vec![Vec::new()];
    for tree in trees(inside(&tokens).unwrap_or_default()) {
        match arguments.last_mut() {
            Some(last) if tree[0].text != "," => last.push(tree[0]),
            _ => arguments.push(Vec::new()),
        }
    }
    let is_string = |argument: &&Vec<Token>| matches!(argument[..], [Token { kind: Kind::String, .. }]);
    let Some(string) = arguments.iter().skip(skipped).find(is_string).map(|argument| argument[0]) else {
        return Vec::new();
    };
    let later = arguments.iter().filter(|argument| argument.first().is_some_and(|first| first.at > string.at));
    let named: Vec<&str> = later.filter(|argument| text_at(argument, 1) == "=").map(|it| it[0].text).collect();
    let mut found = in_string(string.text);
    found.retain(|name| !named.contains(name));
    found.into_iter().map(|name| (name.as_ptr() as usize - call.as_ptr() as usize, name)).collect()
}

pub fn in_string(string: &str) -> Vec<&str> {
    let mut names = Vec::new();
    let mut rest = string;
    while let Some((before, after)) = rest.split_once('{') {
        if let Some(later) = after.strip_prefix('{') {
            rest = later;
            continue;
        }
        let Some((field, later)) = after.split_once('}') else { break };
        rest = later;
        if before.ends_with("\\u") {
            continue;
        }
        let (value, format) = field.split_once(':').unwrap_or((field, ""));
        names.push(value.trim_end());
        // A width or a precision, which may follow the flag `0`
        for count in format.split_inclusive('$').filter_map(|part| part.strip_suffix('$')) {
            let word = &count[count.trim_end_matches(is_word_character).len()..];
            names.push(word.trim_start_matches('0'));
        }
    }
    names.retain(|name| name.starts_with(|c: char| !c.is_numeric()) && name.chars().all(is_word_character));
    names
}

#[cfg(test)]
mod tests {
    fn names(call: &str, skipped: usize) -> Vec<&str> {
        super::in_call(call, skipped).into_iter().map(|(_, name)| name).collect()
    }

    #[test]
    fn values_widths_and_precisions_are_captured() {
        assert_eq!(names(r#"("{a} {b:?} {:>c$.d$} {0:0e$}", 1)"#, 0), ["a", "b", "c", "d", "e"]);
    }

    #[test]
    fn escapes_named_arguments_and_other_strings_are_not() {
        assert_eq!(names(r#"("{{a}} \u{b} {c} {{{d}}}", c = 1)"#, 0), ["d"]);
        assert_eq!(names(r#"(text, "{a}", "{b}")"#, 2), ["b"]);
    }
}
