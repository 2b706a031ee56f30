//! Laravel's Blade, as PHP. A variable of PHP holds in its whole function, so directives need not nest.

use crate::conventions::is_among;
use crate::templates::Woven;
use crate::templates::scan::{bracketed, is_word, split_word, unquoted};

/// Directives whose parentheses hold arguments.
const WITH_ARGUMENTS: &str = "if elseif unless while switch case break continue can cannot canany elsecan auth guest \
    env error json js class style checked selected disabled readonly required lang choice section yield push prepend \
    pushIf pushOnce stack slot props aware method dd dump session vite each hasSection includeFirst livewire";
/// These become calls, of which `grammars/frameworks/` has rules.
const RENDERING: [&str; 6] = ["include", "includeIf", "includeWhen", "includeUnless", "extends", "component"];

pub fn weave(text: &str) -> Option<Woven<'_>> {
    let mut woven = Woven::new(text);
    woven.write("<?php ");
    let mut rest = text;
    while let Some(start) = rest.find(['{', '@', '<', ':']) {
        let before = &text[..woven.span(rest).start as usize + start];
        rest = &rest[start..];
        woven.move_to(rest);
        rest = if let Some(comment) = rest.strip_prefix("{{--") {
            comment.split_once("--}}")?.1
        } else if let Some(escaped) = rest.strip_prefix("@{{").or_else(|| rest.strip_prefix("@@")) {
            escaped
        } else if let Some(echoed) = rest.strip_prefix("{{") {
            echo(&mut woven, echoed, "}}")?
        } else if let Some(echoed) = rest.strip_prefix("{!!") {
            echo(&mut woven, echoed, "!!}")?
        } else if let Some(code) = rest.strip_prefix("<?php").or_else(|| rest.strip_prefix("<?=")) {
            let (code, after) = code.split_once("?>").unwrap_or((code, &code[code.len()..]));
            woven.copy(code).write("\n;");
            after
        } else if rest.starts_with('@') && !before.ends_with(is_word) {
            directive(&mut woven, &rest[1..])?
        } else if rest.starts_with(':') && before.ends_with(char::is_whitespace) && is_in_component(before) {
            attribute(&mut woven, &rest[1..]).unwrap_or(&rest[1..])
        } else {
            &rest[1..]
        };
    }
    Some(woven)
}

fn echo<'t>(woven: &mut Woven, text: &'t str, end: &str) -> Option<&'t str> {
    let (code, after) = text.split_once(end)?;
    woven.copy(code).write("\n;");
    Some(after)
}

fn is_in_component(before: &str) -> bool {
    const LONGEST_TAG: usize = 2000;
    let near = &before[before.floor_char_boundary(before.len().saturating_sub(LONGEST_TAG))..];
    near.rfind('<').is_some_and(|at| near[at..].starts_with("<x-") || near[at..].starts_with("<livewire:"))
}

/// `:name="code"`.
fn attribute<'t>(woven: &mut Woven, text: &'t str) -> Option<&'t str> {
    let value = text.trim_start_matches(|c| is_word(c) || c == '-').strip_prefix("=\"")?;
    echo(woven, value, "\"")
}

fn directive<'t>(woven: &mut Woven, text: &'t str) -> Option<&'t str> {
    let (name, after) = split_word(text);
    let next = after.trim_start_matches([' ', '\t']);
    let is_rendering = RENDERING.contains(&name);
    let is_known = is_rendering
        || ["php", "for", "foreach", "forelse", "isset", "empty", "use"].contains(&name)
        || is_among(name, WITH_ARGUMENTS);
    if !next.starts_with('(') || !is_known {
        return match name {
            "php" => echo(woven, after, "@endphp"),
            "verbatim" => Some(after.split_once("@endverbatim")?.1),
            _ => {
                // An application may add directives of its own.
                if let Some((arguments, _)) = next.starts_with('(').then(|| bracketed(next)).flatten() {
                    woven.leave_unread(arguments);
                }
                Some(after)
            }
        };
    }
    let (code, after) = bracketed(next)?;
    match name {
        "php" => woven.copy(code).write(";"),
        "for" => woven.write("for(").copy(code).write("){}"),
        "foreach" | "forelse" => woven.write("foreach(").copy(code).write("){}"),
        "isset" | "empty" => woven.write("isset(").copy(code).write(");"),
        "use" => match unquoted(code.trim()) {
            Some(class) => woven.write("use ").copy(class).write(";"),
            None => woven,
        },
        _ if is_rendering => woven.write(&format!("__{name}(")).copy(code).write(");"),
        _ => woven.write("__directive(").copy(code).write(");"),
    };
    Some(after)
}
