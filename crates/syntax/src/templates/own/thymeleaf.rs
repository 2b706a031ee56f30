//! Thymeleaf: `${…}` and `*{…}` in its attributes and between double brackets, and the fragments that it names.

use naksh_model::template::Claim;
use naksh_model::{ExprId, LinkKind};

use super::expressions::{Grammar, Reader};
use super::page::Page;
use crate::templates::html::{Delimiters, Tag, Token, tokens};
use crate::templates::scan::{bracketed, is_name, is_word, pieces, split_outside, string_length};

const GRAMMAR: Grammar = Grammar {
    keywords: "and or not gt lt ge le eq ne div mod true false null new instanceof matches",
    built_ins: "param",
    has_filters: false,
    keeping_filters: "",
    picking_filters: "",
};
/// The attributes that bind names, in the order in which they are run.
const BINDERS: [&str; 4] = ["fragment", "each", "object", "with"];
const INCLUDERS: [&str; 4] = ["replace", "insert", "include", "decorate"];
/// The variable, which no template spells, that holds the object of `*{…}`.
const SELECTED: &str = "__selected";

struct Template<'p, 'd, 't> {
    page: &'p mut Page<'d, 't>,
}

pub fn read<'t>(page: &mut Page<'_, 't>, text: &'t str) {
    let mut template = Template { page };
    // Whether each open element has a scope.
    let mut open = Vec::new();
    for token in tokens(text, Delimiters::None).unwrap_or_default() {
        match token {
            Token::Open(tag) => open.push(template.element(&tag)),
            Token::Close(_) if open.pop() == Some(true) => template.page.leave(),
            Token::Text(text) | Token::Raw(text) => template.inlined(text),
            _ => {}
        }
    }
}

fn directive(name: &str) -> Option<&str> {
    ["th:", "data-th-", "layout:"].iter().find_map(|prefix| name.strip_prefix(prefix))
}

/// The first `[[` or `[(`.
fn inlining_in(text: &str) -> Option<usize> {
    text.match_indices('[').map(|(at, _)| at).find(|at| text[at + 1..].starts_with(['[', '(']))
}

impl<'t> Template<'_, '_, 't> {
    fn element(&mut self, tag: &Tag<'t>) -> bool {
        let directives = tag.attributes.iter().filter_map(|it| directive(it.name).zip(it.value));
        let mut directives: Vec<(&str, &str)> = directives.collect();
        directives.sort_by_key(|(name, _)| BINDERS.iter().position(|binder| binder == name).unwrap_or(BINDERS.len()));
        let has_scope = directives.first().is_some_and(|(name, _)| BINDERS.contains(name));
        if has_scope {
            self.page.enter();
        }
        for (name, value) in directives {
            match name {
                "fragment" => {
                    let names =
                        value.split_once('(').map_or(&value[..0], |(_, names)| names.trim_end_matches([')', ' ']));
                    self.declare(names, ExprId::UNKNOWN);
                }
                "each" => {
                    let Some((names, list)) = value.split_once(':') else { continue };
                    let list = self.value(list);
                    let item = self.page.item_of(list);
                    self.declare(names, item);
                }
                "object" => {
                    let object = self.value(value);
                    self.page.declare_as(SELECTED, &value[..0], object);
                }
                "with" => {
                    for (name, written) in pieces(value, ",").into_iter().filter_map(|it| split_outside(it, "=")) {
                        let value = self.value(written);
                        self.page.assign(name.trim(), value, &written[written.len()..]);
                    }
                }
                "field" => self.bind(value),
                _ => {
                    if INCLUDERS.contains(&name) {
                        self.include(value.trim());
                    }
                    self.value(value);
                }
            }
        }
        has_scope
    }

    /// The first of `names` has `value`.
    fn declare(&mut self, names: &'t str, mut value: ExprId) {
        for name in pieces(names, ",").into_iter().filter(|name| is_name(name)) {
            self.page.declare(name, std::mem::replace(&mut value, ExprId::UNKNOWN));
        }
    }

    /// A form's field is read by its getter, and may be written by its setter.
    fn bind(&mut self, value: &'t str) {
        let before = self.page.draft.facts.uses.len();
        self.value(value);
        let draft = &mut *self.page.draft;
        if let Some((name, span)) = draft.facts.uses[before..].last().map(|last| (last.name, last.span())) {
            draft.add_use(name, ExprId::UNKNOWN, LinkKind::Write, span);
        }
    }

    fn include(&mut self, value: &'t str) {
        let fragment = value.strip_prefix("~{").map_or(value, |inner| inner.trim_end_matches('}'));
        let name = fragment.split("::").next().unwrap_or_default().trim();
        if !name.is_empty() && name != "this" && name.chars().all(|c| is_word(c) || "/-.".contains(c)) {
            let path = format!("{}.html", name.trim_start_matches('/').trim_end_matches(".html"));
            let rendering = self.page.render(name, &path, Claim::Required);
            rendering.is_open = true;
        }
    }

    fn inlined(&mut self, mut text: &'t str) {
        while let Some(start) = inlining_in(text) {
            let Some((code, after)) = bracketed(&text[start..]) else { return };
            self.value(code);
            text = after;
        }
    }

    /// Reads each `${…}`, `*{…}` and `#{…}`. Gives the value of one that is all of `text`.
    fn value(&mut self, text: &'t str) -> ExprId {
        let text = text.trim();
        let mut rest = text;
        while let Some(start) = rest.find(['$', '*', '#', '\'']) {
            let marked = &rest[start..];
            let code = marked[1..].starts_with('{').then(|| bracketed(&marked[1..])).flatten();
            let Some((code, after)) = code.filter(|_| !marked.starts_with('\'')) else {
                let is_text = marked.starts_with('\'') && !text.contains('|');
                rest = &marked[if is_text { string_length(marked).unwrap_or(1) } else { 1 }..];
                continue;
            };
            if marked.starts_with('#') {
                let key = &code[..code.find(|c| !is_word(c) && c != '.').unwrap_or(code.len())];
                let message = self.page.built_in("__message");
                self.page.mention(key, message);
                rest = &marked[2..];
                continue;
            }
            rest = after;
            // `__${a}__` is replaced before the expression around it is read.
            if code.contains("__$") || code.contains("__*") {
                rest = &marked[2..];
                continue;
            }
            let code = code.strip_prefix('{').and_then(|inner| inner.strip_suffix('}')).unwrap_or(code);
            let selected = marked.starts_with('*').then(|| self.page.variable(SELECTED, code));
            let mut reader = Reader::new(self.page, &GRAMMAR, code);
            reader.selected = selected;
            let value = reader.all();
            if marked.len() == text.len() && after.is_empty() {
                return value;
            }
        }
        ExprId::UNKNOWN
    }
}
