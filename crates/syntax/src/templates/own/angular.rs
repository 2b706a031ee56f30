//! Angular's templates: interpolations, bindings, structural directives, and blocks such as `@for`.

use naksh_model::ExprId;

use super::expressions::{Grammar, Reader};
use super::page::Page;
use crate::templates::html::{Attribute, Delimiters, Tag, Token, tokens};
use crate::templates::scan::{bracketed, is_name, pieces, split_at_keyword, split_outside, split_word};

const GRAMMAR: Grammar = Grammar {
    keywords: "true false null undefined typeof void in instanceof",
    built_ins: "this",
    has_filters: true,
    keeping_filters: "slice",
    picking_filters: "",
};
/// Attributes that any element may have.
const COMMON_ATTRIBUTES: [&str; 5] = ["class", "style", "id", "ngClass", "ngStyle"];

struct Template<'p, 'd, 't> {
    page: &'p mut Page<'d, 't>,
    /// How many blocks are open.
    blocks: usize,
}

pub fn read<'t>(page: &mut Page<'_, 't>, text: &'t str) {
    let mut template = Template { page, blocks: 0 };
    // Whether each open element has a scope.
    let mut open = Vec::new();
    // The header of a block may hold `<`, and so is read from the text and not from its tokens.
    let mut read_until = 0;
    for token in tokens(text, Delimiters::Mustaches).unwrap_or_default() {
        match token {
            Token::Open(tag) => open.push(template.element(&tag)),
            Token::Close(_) if open.pop() == Some(true) => template.page.leave(),
            Token::Code(code) => drop(template.expression(code)),
            Token::Text(between) => {
                let span = template.page.span(between);
                let end = template.page.span(text).end;
                while let Some(between) = template.page.text.get(read_until.max(span.start) as usize..span.end as usize)
                    && let Some(mark) = between.find(['@', '}'])
                {
                    let from = template.page.span(between).start as usize + mark;
                    let rest = template.block(&template.page.text[from..end as usize]);
                    read_until = template.page.span(rest).start;
                }
            }
            _ => {}
        }
    }
}

impl<'t> Template<'_, '_, 't> {
    fn expression(&mut self, code: &'t str) -> ExprId {
        Reader::new(self.page, &GRAMMAR, code).all()
    }

    /// Reads the start or the end of a block, and gives what follows it.
    fn block(&mut self, text: &'t str) -> &'t str {
        if let Some(rest) = text.strip_prefix('}') {
            if self.blocks > 0 {
                self.blocks -= 1;
                self.page.leave();
            }
            return rest;
        }
        let (keyword, rest) = split_word(&text[1..]);
        if keyword == "let"
            && let Some((declaration, after)) = split_outside(rest, ";")
            && let Some((name, value)) = declaration.split_once('=')
        {
            let value = self.expression(value);
            self.page.declare(name.trim(), value);
            return after;
        }
        let rest = rest.trim_start();
        let rest = if keyword == "else" { rest.trim_start_matches("if").trim_start() } else { rest };
        let header = bracketed(rest).filter(|_| rest.starts_with('('));
        let (header, rest) = header.unwrap_or((&rest[..0], rest));
        let Some(body) = rest.trim_start().strip_prefix('{') else { return &text[1..] };
        self.blocks += 1;
        match keyword {
            "for" | "if" | "else" | "switch" | "case" => self.directive(header, keyword == "for"),
            _ => self.page.enter(),
        }
        body
    }

    /// Opens the scope of `let a of b; let i = index` or of `a as b; else c`.
    fn directive(&mut self, header: &'t str, is_loop: bool) {
        let clauses = pieces(header, ";");
        let looped = split_at_keyword(clauses[0], "of").filter(|_| is_loop || header.trim_start().starts_with("let "));
        let (item, source) = looped.unwrap_or((&header[..0], clauses[0]));
        let is_declaration = source.starts_with("let ");
        let (source, alias) = split_at_keyword(source, "as").unwrap_or((source, &source[..0]));
        let source = ["else", "then"]
            .iter()
            .fold(source, |source, keyword| split_at_keyword(source, keyword).map_or(source, |(before, _)| before));
        let value = if is_declaration { ExprId::UNKNOWN } else { self.expression(source) };
        self.page.enter();
        self.declare(alias, value);
        let each = self.page.item_of(value);
        self.declare(item.trim_start_matches("let "), each);
        for clause in clauses[usize::from(!is_declaration)..].iter().flat_map(|clause| pieces(clause, ",")) {
            let (keyword, rest) = split_word(clause);
            match (keyword, split_at_keyword(clause, "as")) {
                ("as", _) => self.declare(rest, value),
                ("let", _) => self.declare(rest, ExprId::UNKNOWN),
                (_, Some((_, name))) => self.declare(name, ExprId::UNKNOWN),
                _ if rest.trim_start().starts_with('=') => self.declare(keyword, ExprId::UNKNOWN),
                _ => drop(self.expression(rest.trim_start().trim_start_matches(':'))),
            }
        }
    }

    fn declare(&mut self, text: &'t str, value: ExprId) {
        let text = text.trim();
        let name = text.split([' ', '=']).next().unwrap_or(text);
        if is_name(name) {
            self.page.declare(name, value);
        }
    }

    fn element(&mut self, tag: &Tag<'t>) -> bool {
        let structural = tag.attributes.iter().find(|it| it.name.starts_with('*')).and_then(|it| it.value);
        let has_variables = tag.attributes.iter().any(|it| it.name.starts_with("let-"));
        match structural {
            Some(header) => self.directive(header, false),
            None if has_variables => self.page.enter(),
            None => {}
        }
        for &Attribute { name, value } in tag.attributes.iter().filter(|it| !it.name.starts_with('*')) {
            if let Some(reference) = name.strip_prefix('#') {
                let inner = std::mem::replace(&mut self.page.scope, self.page.root);
                self.declare(reference, ExprId::UNKNOWN);
                self.page.scope = inner;
            } else if let Some(variable) = name.strip_prefix("let-") {
                self.declare(variable, ExprId::UNKNOWN);
            } else {
                self.attribute(tag.name, name, value.unwrap_or(&name[..0]));
            }
        }
        structural.is_some() || has_variables
    }

    fn attribute(&mut self, element: &'t str, written: &'t str, mut value: &'t str) {
        let name = written.trim_matches(['[', ']', '(', ')']);
        let is_bound = name.len() < written.len();
        if element.contains('-') && !element.starts_with("ng-") && is_name(name) && !COMMON_ATTRIBUTES.contains(&name) {
            let component = self.page.variable(&format!("<{element}"), element);
            self.page.member(component, name);
            self.page.make_optional(name);
        }
        if is_bound {
            self.expression(value);
            return;
        }
        while let Some((code, after)) = value.split_once("{{").and_then(|(_, opened)| opened.split_once("}}")) {
            self.expression(code);
            value = after;
        }
    }
}
