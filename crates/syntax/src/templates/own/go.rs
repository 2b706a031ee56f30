//! Go's `text/template` and `html/template`. The fields of the outermost dot are read as variables.

use naksh_model::template::{Claim, Finding, SUBJECT};
use naksh_model::{Expr, ExprId};

use super::page::Page;
use crate::templates::markup;
use crate::templates::scan::{bracketed, find_outside, pieces, split_outside, split_word, string_length, unquoted};

const MAX_DEPTH: u32 = 60;

struct Template<'p, 'd, 't> {
    page: &'p mut Page<'d, 't>,
    /// `None` where it is what the template was given.
    dot: Option<ExprId>,
    /// The dot around each open action.
    around: Vec<Option<ExprId>>,
    depth: u32,
}

pub fn read<'t>(page: &mut Page<'_, 't>, text: &'t str) {
    let mut template = Template { page, dot: None, around: Vec::new(), depth: 0 };
    let mut rest = text;
    while let Some((_, opened)) = rest.split_once("{{") {
        let Some(end) = find_outside(opened, |rest| rest.starts_with("}}")) else { return };
        rest = &opened[end + 2..];
        let action = opened[..end].trim_matches('-').trim();
        if !action.starts_with("/*") {
            template.action(action, rest);
        }
    }
}

impl<'t> Template<'_, '_, 't> {
    fn action(&mut self, action: &'t str, rest: &'t str) {
        let (keyword, arguments) = split_word(action);
        let arguments = arguments.trim();
        match keyword {
            "if" | "with" | "range" => {
                self.around.push(self.dot);
                self.page.enter();
                self.condition(keyword, arguments, rest);
            }
            "else" => {
                self.dot = self.around.last().copied().flatten();
                let (keyword, arguments) = split_word(arguments);
                self.condition(keyword, arguments.trim(), rest);
            }
            "end" => {
                self.dot = self.around.pop().flatten();
                self.page.leave();
            }
            "template" => drop(self.invoke(arguments)),
            "block" | "define" => {
                let name = if keyword == "block" { self.invoke(arguments) } else { unquoted(arguments) };
                let scope = self.page.isolated_scope();
                let name = self.page.draft.intern(name.unwrap_or_default());
                markup(self.page.draft).parts.push((name, scope));
                self.around.push(self.dot.take());
                self.page.enter_scope(scope);
            }
            _ => self.condition("", action, rest),
        }
    }

    /// A pipeline, with the variables that it declares.
    fn condition(&mut self, keyword: &str, code: &'t str, rest: &'t str) {
        let declaration =
            split_outside(code, ":=").or_else(|| split_outside(code, "=")).filter(|_| code.starts_with('$'));
        let (names, pipeline) = declaration.unwrap_or((&code[..0], code));
        let mut value = self.pipeline(pipeline);
        if keyword == "range" {
            let pair = self.page.call_unspelled(value, "__range");
            value = self.page.push(Expr::Nth { tuple: pair, index: 1 });
        }
        if matches!(keyword, "range" | "with") {
            self.dot = Some(value);
        }
        for name in pieces(names, ",").into_iter().rev().filter(|name| !name.is_empty()) {
            self.page.assign(name, std::mem::replace(&mut value, ExprId::UNKNOWN), rest);
        }
    }

    /// Gives the name of the template.
    fn invoke(&mut self, arguments: &'t str) -> Option<&'t str> {
        let (name, pipeline) = arguments.split_at(string_length(arguments)?);
        let name = unquoted(name)?;
        let pipeline = pipeline.trim();
        let is_passed_on = pipeline == "$" || pipeline == "." && self.dot.is_none();
        let subject = (!is_passed_on).then(|| self.pipeline(pipeline));
        let rendering = self.page.render(name, name, Claim::Required);
        rendering.finding = Finding::Anywhere;
        rendering.subject = subject;
        rendering.inherits = rendering.inherits.filter(|_| is_passed_on);
        Some(name)
    }

    fn pipeline(&mut self, code: &'t str) -> ExprId {
        if self.depth >= MAX_DEPTH {
            return ExprId::UNKNOWN;
        }
        self.depth += 1;
        let mut piped = None;
        for command in pieces(code, "|") {
            piped = Some(self.command(command, piped));
        }
        self.depth -= 1;
        piped.unwrap_or(ExprId::UNKNOWN)
    }

    fn command(&mut self, mut code: &'t str, piped: Option<ExprId>) -> ExprId {
        let is_index = split_word(code).0 == "index";
        let mut operands = Vec::new();
        while !code.is_empty() {
            let end = find_outside(code, |rest| rest.starts_with(char::is_whitespace)).unwrap_or(code.len());
            operands.push(self.operand(&code[..end]));
            code = code[end..].trim_start();
        }
        operands.extend(piped);
        match operands[..] {
            [] => ExprId::UNKNOWN,
            [only] => only,
            [_, list, _] if is_index => self.page.call_unspelled(list, "__index"),
            [ExprId::UNKNOWN, ..] => ExprId::UNKNOWN,
            [method, ..] => self.page.call(method, &vec![ExprId::UNKNOWN; operands.len() - 1], code),
        }
    }

    fn operand(&mut self, code: &'t str) -> ExprId {
        let (mut value, mut fields) = match bracketed(code) {
            Some((inner, fields)) => (Some(self.pipeline(inner)), fields),
            None if code.starts_with('.') && !code[1..].starts_with(char::is_numeric) => (self.dot, code),
            None if code.starts_with('$') => match code.split_at(code.find('.').unwrap_or(code.len())) {
                ("$", fields) => (None, fields),
                (name, fields) => (Some(self.page.variable(name, name)), fields),
            },
            // A function of the template's own, or a constant.
            None => (Some(ExprId::UNKNOWN), split_word(code).1),
        };
        while let Some((name, after)) = fields.strip_prefix('.').map(split_word) {
            if !name.starts_with(|c: char| !c.is_numeric()) {
                break;
            }
            value = Some(match value {
                Some(object) => self.page.member(object, name),
                None => self.page.name(name),
            });
            fields = after;
        }
        value.unwrap_or_else(|| self.page.variable(SUBJECT, code))
    }
}
