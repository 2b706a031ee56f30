//! A Svelte component, as its scripts and a block for its markup.

use super::components::{expression, mark_around, note_tag, open_loop, optional, prop};
use crate::templates::Woven;
use crate::templates::html::{Attribute, Delimiters, Tag, Token, tokens};
use crate::templates::scan::{bracketed, find_outside, is_name, pieces, span_in, split_at_keyword, split_word};

pub fn weave(text: &str) -> Option<Woven<'_>> {
    let mut woven = Woven::new(text);
    let mut scripts = Vec::new();
    // For each open element, its name and what closes its block.
    let mut elements: Vec<(&str, &str)> = Vec::new();
    // What closes each open `{#…}`.
    let mut blocks: Vec<&str> = Vec::new();
    for token in tokens(text, Delimiters::Braces)? {
        match token {
            Token::Open(tag) if matches!(tag.name, "script" | "style") => elements.push((tag.name, "")),
            Token::Open(tag) => elements.push((tag.name, element(&mut woven, &tag)?)),
            Token::Close(name) => {
                if is_component(name) {
                    optional(&mut woven, name, name);
                }
                woven.move_to(name).write(elements.pop()?.1);
            }
            Token::Raw(script) if matches!(elements[..], [("script", _)]) => {
                woven.copy(script).write("\n;");
                scripts.push(script);
            }
            Token::Code(code) => tag_in_text(&mut woven, code.trim_start(), &mut blocks)?,
            Token::Raw(_) | Token::Text(_) => {}
        }
    }
    mark_around(&mut woven, &scripts);
    // `$: total = …` declares its variable.
    woven.markup.is_closed = !scripts.iter().any(|script| script.contains("$:"));
    Some(woven)
}

fn is_component(tag: &str) -> bool {
    tag.starts_with(char::is_uppercase) || tag.contains('.')
}

fn tag_in_text(woven: &mut Woven, code: &str, blocks: &mut Vec<&'static str>) -> Option<()> {
    let is_comment = code.starts_with("//") || code.starts_with("/*");
    let Some(rest) = code.strip_prefix(['#', ':', '/', '@']).filter(|_| !is_comment) else {
        expression(woven, code);
        return Some(());
    };
    let (word, rest) = split_word(rest);
    woven.move_to(code);
    if code.starts_with([':', '/']) {
        woven.write(blocks.pop()?);
    }
    let closer = match (&code[..1], word) {
        ("/", _) => {
            if word == "await" {
                woven.write(blocks.pop()?);
            }
            return Some(());
        }
        ("@", "const") => {
            woven.write("const ").copy(rest).write("\n;");
            return Some(());
        }
        ("@", _) => {
            expression(woven, rest);
            return Some(());
        }
        (_, "if" | "key" | "else") => {
            let condition = if word == "else" { rest.trim_start().strip_prefix("if") } else { Some(rest) };
            if let Some(condition) = condition {
                woven.write("if (").copy(condition).write("\n)");
            }
            woven.write("{");
            "}"
        }
        (_, "each") => each(woven, rest),
        (_, "await") => wait(woven, rest),
        (_, "then") if !rest.trim().is_empty() => {
            woven.write("{ const ").copy(rest).write(" = await __pending;");
            "}"
        }
        (_, "snippet") => {
            woven.write("function ").copy(rest).write("{");
            "}"
        }
        _ => {
            woven.write("[(").copy(rest).write(") => {");
            "}];"
        }
    };
    // The promise stays in scope for all the arms of its block.
    if word == "await" {
        blocks.push("}");
    }
    blocks.push(closer);
    Some(())
}

fn each(woven: &mut Woven, header: &str) -> &'static str {
    let (list, names) = split_at_keyword(header, "as").unwrap_or((header, &header[header.len()..]));
    let (names, key) = names.split_at(find_outside(names, |rest| rest.starts_with('(')).unwrap_or(names.len()));
    let names = pieces(names, ",");
    if names[0].is_empty() {
        let parts = pieces(list, ",");
        expression(woven, parts[0]);
        woven.write("[(").copy(parts.get(1).unwrap_or(&names[0])).write(") => {");
        return "}];";
    }
    open_loop(woven, header, list, names[0], &names[1..]);
    expression(woven, key);
    "}}"
}

fn wait(woven: &mut Woven, header: &str) -> &'static str {
    let fulfilled = split_at_keyword(header, "then");
    let (promise, name) = fulfilled.or_else(|| split_at_keyword(header, "catch")).unwrap_or((header, &header[..0]));
    woven.write("{ const __pending = ").copy(promise).write("\n;");
    if fulfilled.is_some() && !name.trim().is_empty() {
        woven.write("{ const ").copy(name).write(" = await __pending;");
        return "}";
    }
    woven.write("[(").copy(name).write(") => {");
    "}];"
}

/// Gives what closes the block that it opens.
fn element(woven: &mut Woven, tag: &Tag) -> Option<&'static str> {
    let component = is_component(tag.name).then_some(tag.name);
    if let Some(component) = component {
        optional(woven, component, component);
    }
    let is_spread = |it: &Attribute| it.name.is_empty() && it.value.is_some_and(|code| code.contains("..."));
    if component.is_some() && !tag.attributes.iter().any(is_spread) {
        let written =
            tag.attributes.iter().map(|it| if it.name.is_empty() { it.value.unwrap_or_default() } else { it.name });
        let names = written.map(|name| name.trim_start_matches("bind:").trim_matches(['{', ' ', '}']));
        note_tag(woven, tag.name, names.chain(["children"]).map(str::to_owned));
    }
    let mut given = Vec::new();
    for &Attribute { name, value } in &tag.attributes {
        let (directive, argument) = name.split_once(':').unwrap_or(("", name));
        let argument = argument.split('|').next().unwrap_or_default();
        let code = value.and_then(bracketed).map(|(code, _)| code.trim());
        let shorthand = match directive {
            "let" => {
                given.push(code.unwrap_or(argument));
                continue;
            }
            "use" | "transition" | "in" | "out" | "animate" => {
                expression(woven, argument);
                None
            }
            "bind" | "class" | "style" if value.is_none() && is_name(argument) => {
                expression(woven, argument);
                Some(argument)
            }
            _ => code.filter(|code| name.is_empty() && is_name(code)),
        };
        woven.markup.shorthands.extend(shorthand.map(|name| span_in(woven.source, name).start));
        if let Some(component) = component.filter(|_| matches!(directive, "" | "bind") && argument != "this") {
            prop(woven, component, shorthand.unwrap_or(argument));
        }
        let mut rest = value.unwrap_or_default();
        while let Some(start) = rest.find('{') {
            let (code, after) = bracketed(&rest[start..])?;
            expression(woven, code.strip_prefix("@attach").unwrap_or(code));
            rest = after;
        }
    }
    if given.is_empty() {
        return Some("");
    }
    woven.move_to(tag.name).write("[(");
    for name in given {
        woven.copy(name).write(",");
    }
    woven.write(") => {");
    Some("}];")
}
