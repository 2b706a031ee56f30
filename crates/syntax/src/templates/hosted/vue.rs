//! A Vue component, as its scripts and a block for its template.

use naksh_model::template::capitalised;

use super::components::{expression, mark_around, note_tag, open_loop, optional, prop};
use crate::templates::Woven;
use crate::templates::html::{Attribute, Delimiters, Tag, Token, tokens};
use crate::templates::scan::{bracketed, camel_case, is_name, pieces, split_at_keyword, unquoted};

const BUILT_IN_DIRECTIVES: [&str; 8] = ["show", "html", "text", "model", "memo", "once", "cloak", "pre"];

pub fn weave(text: &str) -> Option<Woven<'_>> {
    let mut woven = Woven::new(text);
    let mut scripts = Vec::new();
    // For each open element, its name and what closes its blocks.
    let mut open: Vec<(&str, String)> = Vec::new();
    // The depth of the element whose content is not compiled.
    let mut inert: Option<usize> = None;
    for token in tokens(text, Delimiters::Mustaches)? {
        match token {
            Token::Open(tag) if open.is_empty() => {
                if tag.name == "template" && tag.value("lang").is_some_and(|language| language != "html") {
                    return None;
                }
                woven.markup.is_closed |= tag.name == "script" && tag.has("setup") && !tag.has("generic");
                inert = (tag.name != "template").then_some(0);
                open.push((tag.name, String::new()));
            }
            Token::Open(tag) => {
                inert = inert.or(tag.has("v-pre").then_some(open.len()));
                let closer = if inert.is_none() { element(&mut woven, &tag)? } else { String::new() };
                open.push((tag.name, closer));
            }
            Token::Close(name) => {
                let (_, closer) = open.pop()?;
                if let Some(component) = component_of(name).filter(|_| inert.is_none()) {
                    optional(&mut woven, name, &component);
                }
                woven.move_to(name).write(&closer);
                inert = inert.filter(|&depth| depth < open.len());
            }
            Token::Raw(script) if matches!(open[..], [("script", _)]) => {
                woven.copy(script).write("\n;");
                scripts.push(script);
            }
            Token::Raw(style) => style_bindings(&mut woven, style),
            Token::Code(code) if inert.is_none() && !open.is_empty() => expression(&mut woven, code),
            Token::Code(_) | Token::Text(_) => {}
        }
    }
    mark_around(&mut woven, &scripts);
    Some(woven)
}

/// The name under which a script has the component of a tag.
fn component_of(tag: &str) -> Option<String> {
    if tag.contains('.') {
        return Some(tag.to_owned());
    }
    (tag.starts_with(char::is_uppercase) || tag.contains('-')).then(|| capitalised(&camel_case(tag)))
}

fn style_bindings(woven: &mut Woven, style: &str) {
    for (at, mark) in style.match_indices("v-bind(") {
        if let Some((code, _)) = bracketed(&style[at + mark.len() - 1..]) {
            expression(woven, unquoted(code.trim()).unwrap_or(code));
        }
    }
}

/// Gives what closes the blocks that it opens.
fn element(woven: &mut Woven, tag: &Tag) -> Option<String> {
    let mut closer = String::new();
    if let Some(header) = tag.value("v-for") {
        let (names, list) = split_at_keyword(header, "in").or_else(|| split_at_keyword(header, "of"))?;
        let names = names.trim();
        let names = pieces(if names.starts_with('(') { bracketed(names)?.0 } else { names }, ",");
        open_loop(woven, tag.name, list, names[0], &names[1..]);
        closer.push_str("}}");
    }
    if let Some(condition) = tag.value("v-if").or_else(|| tag.value("v-else-if")) {
        woven.move_to(condition).write("if (").copy(condition).write("\n)").move_to(tag.name).write("{");
        closer.push('}');
    }
    let component = component_of(tag.name);
    if let Some(component) = &component {
        optional(woven, tag.name, component);
    }
    let is_open = |it: &Attribute| it.name == "v-bind" || it.name == "v-on" || it.name.contains('[');
    if component.is_some() && !tag.attributes.iter().any(is_open) {
        note_tag(woven, tag.name, tag.attributes.iter().map(|attribute| prop_of(attribute.name)));
    }
    for attribute in &tag.attributes {
        add_attribute(woven, attribute, component.as_deref());
    }
    let is_slot = |name: &str| name.starts_with('#') || name.starts_with("v-slot") || name == "slot-scope";
    if let Some(names) = tag.attributes.iter().find(|it| is_slot(it.name)).and_then(|slot| slot.value) {
        woven.move_to(names).write("[(").copy(names).write(") => {");
        closer.insert_str(0, "}];");
    }
    Some(closer)
}

/// The directive of an attribute, which is empty for a plain one, and its argument with any modifiers.
fn split_directive(name: &str) -> (&str, &str) {
    let (directive, argument) = match name.split_at_checked(1) {
        Some((":" | ".", argument)) => ("bind", argument),
        Some(("@", argument)) => ("on", argument),
        Some(("#", argument)) => ("slot", argument),
        _ => match name.strip_prefix("v-") {
            Some(rest) => rest.split_once(':').unwrap_or((rest, &rest[..0])),
            None => ("", name),
        },
    };
    (directive.split('.').next().unwrap_or(directive), argument)
}

/// The prop that an attribute gives.
fn prop_of(name: &str) -> String {
    let (directive, argument) = split_directive(name);
    let argument = camel_case(argument.split('.').next().unwrap_or(argument));
    match directive {
        "model" if argument.is_empty() => "modelValue".to_owned(),
        "on" => format!("on{}", capitalised(&argument)),
        _ => argument,
    }
}

fn add_attribute(woven: &mut Woven, &Attribute { name, value }: &Attribute, component: Option<&str>) {
    let (directive, argument) = split_directive(name);
    if let Some((computed, _)) = bracketed(argument) {
        expression(woven, computed);
    }
    let argument = argument.split('.').next().unwrap_or_default();
    if let Some(component) = component.filter(|_| matches!(directive, "" | "bind" | "model")) {
        prop(woven, component, argument);
    }
    match (directive, value) {
        ("", Some(binding)) if name == "ref" => optional(woven, binding, binding),
        ("" | "for" | "if" | "else-if" | "else" | "slot", _) => {}
        ("on", Some(handler)) if !argument.is_empty() && !handler.trim_start().starts_with("function") => {
            woven.move_to(handler).write("[() => {").copy(handler).write("\n}];");
        }
        ("bind", None) if is_name(&camel_case(argument)) => {
            woven.markup.shorthands.push(woven.span(argument).start);
            woven.move_to(argument).write("[").respell(argument, &camel_case(argument)).write("];");
        }
        _ => {
            if !matches!(directive, "bind" | "on") && !BUILT_IN_DIRECTIVES.contains(&directive) {
                let written = &name[..directive.len() + 2];
                optional(woven, written, &camel_case(written));
            }
            if let Some(code) = value {
                expression(woven, code);
            }
        }
    }
}
