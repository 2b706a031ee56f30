//! Jinja, Django's templates and Twig, which differ too little to be told apart.

use naksh_model::template::Claim;
use naksh_model::{DefKind, Expr, ExprId, Flags, NameId, Passing, ScopeId, Span};

use super::expressions::{Grammar, Reader};
use super::page::Page;
use crate::conventions::is_among;
use crate::draft::Site;
use crate::templates::scan::{
    bracketed, is_name, pieces, split_at_keyword, split_outside, split_word, string_length, unquoted,
};

const GRAMMAR: Grammar = Grammar {
    keywords: "and or not in is if else as with without only true false none null True False None reversed recursive",
    built_ins: "forloop loop block csrf_token _ _self",
    has_filters: true,
    keeping_filters: "dictsort dictsortreversed list reverse slice sort unique selectattr rejectattr filter",
    picking_filters: "first last random",
};
/// Tags whose words are no variables.
const WITHOUT_VARIABLES: &str = "load autoescape templatetag csrf_token lorem now filter apply spaceless debug";
/// Tags that the languages have themselves, and that need no more than their operands read.
const PLAIN: &str =
    "elif elseif else empty url static trans translate cycle firstof ifchanged regroup widthratio do plural";

struct Template<'p, 'd, 't> {
    page: &'p mut Page<'d, 't>,
    /// The tags that have opened a scope, and for a macro, the place of its site.
    open: Vec<(&'t str, Option<usize>)>,
    conditions: usize,
}

pub fn read<'t>(page: &mut Page<'_, 't>, text: &'t str) {
    let mut template = Template { page, open: Vec::new(), conditions: 0 };
    let mut rest = text;
    while let Some(start) = rest.find('{') {
        let opened = &rest[start..];
        let closer = match opened.as_bytes().get(1) {
            Some(b'{') => "}}",
            Some(b'%') => "%}",
            Some(b'#') => "#}",
            _ => {
                rest = &opened[1..];
                continue;
            }
        };
        let Some((code, after)) = opened[2..].split_once(closer) else { return };
        let code = code.trim_matches(['-', '+', '~']).trim();
        rest = after;
        match (closer, split_word(code)) {
            ("}}", _) => drop(template.expression(code)),
            ("%}", (tag @ ("comment" | "verbatim" | "raw"), _)) => {
                rest = after.find(&format!("end{tag}")).map_or(after, |end| &after[end..]);
            }
            ("%}", (tag, arguments)) => template.statement(tag, arguments.trim(), after),
            _ => {}
        }
    }
}

impl<'t> Template<'_, '_, 't> {
    fn expression(&mut self, code: &'t str) -> ExprId {
        if code.contains("defined") || code.contains("??") {
            self.page.tolerate(code);
        }
        Reader::new(self.page, &GRAMMAR, code).all()
    }

    fn open(&mut self, tag: &'t str) {
        self.page.enter();
        self.open.push((tag, None));
    }

    /// `rest` is all that follows the tag.
    fn statement(&mut self, tag: &'t str, arguments: &'t str, rest: &'t str) {
        match tag {
            "if" => {
                self.conditions += 1;
                self.expression(arguments);
            }
            "endif" => self.conditions = self.conditions.saturating_sub(1),
            "for" => self.repeat(tag, arguments),
            "with" | "blocktrans" | "blocktranslate" => {
                let variables = self.variables(arguments);
                self.open(tag);
                for (name, value) in variables {
                    self.page.declare(name, value);
                }
            }
            "block" => self.open(tag),
            "set" => self.set(arguments, rest),
            "macro" => self.define_macro(tag, arguments),
            "call" => {
                let (names, call) = bracketed(arguments).unwrap_or((&arguments[..0], arguments));
                self.expression(call);
                self.open(tag);
                self.declare_unknown(names, rest);
            }
            "include" | "extends" | "embed" => self.include(tag, arguments),
            "import" | "from" => self.import(arguments, rest),
            _ if tag.starts_with("end") => self.close(&tag[3..], rest),
            _ if tag.is_empty() || is_among(tag, WITHOUT_VARIABLES) => {}
            _ => {
                if !is_among(tag, PLAIN) {
                    self.page.offered('%', tag);
                }
                let (operands, names) = split_at_keyword(arguments, "as")
                    .or_else(|| Some((&arguments[..0], arguments.strip_prefix("as ")?)))
                    .unwrap_or((arguments, &arguments[..0]));
                self.variables(operands);
                self.declare_unknown(names, rest);
            }
        }
    }

    fn close(&mut self, tag: &str, rest: &str) {
        let Some(depth) = self.open.iter().rposition(|(opened, _)| *opened == tag) else { return };
        for (_, site) in self.open.split_off(depth) {
            self.page.leave();
            if let Some(site) = site {
                self.page.draft.sites[site].span.end = self.page.span(rest).start;
            }
        }
    }

    fn declare_unknown(&mut self, names: &'t str, rest: &str) {
        for name in names.split([',', ' ']).filter(|name| is_name(name)) {
            self.page.assign(name, ExprId::UNKNOWN, rest);
        }
    }

    /// Reads operands, and gives those that are named by `a=b`, `b as a` or `{a: b}`.
    fn variables(&mut self, code: &'t str) -> Vec<(&'t str, ExprId)> {
        let text = self.page.text;
        let mut variables = Vec::new();
        let mut reader = Reader::new(self.page, &GRAMMAR, code);
        while !reader.rest.trim_start().is_empty() {
            let mut name = reader.keyword_argument();
            let value = reader.operand();
            let next = reader.rest.trim_start();
            let is_whole = next.is_empty() || next.starts_with(|c: char| c == ',' || c.is_alphabetic());
            if name.is_none() && reader.eat("as ") {
                name = reader.word();
            }
            let is_whole = is_whole && !is_among(split_word(next).0, "if or");
            variables.extend(name.map(|name| (name, if is_whole { value } else { ExprId::UNKNOWN })));
            let facts = &reader.page.draft.facts;
            let Expr::Keyed { entries, .. } = facts[value] else { continue };
            for &entry in facts[entries].iter().filter(|_| name.is_none()) {
                if let Expr::Labelled { label, value, at } = facts[entry] {
                    variables.push((&text[at as usize..][..facts.names.text(label).len()], value));
                }
            }
        }
        variables
    }

    fn repeat(&mut self, tag: &'t str, header: &'t str) {
        let Some((names, list)) = split_at_keyword(header, "in") else { return self.open(tag) };
        let (list, condition) = split_at_keyword(list, "if").unwrap_or((list, &list[..0]));
        let list = self.expression(list.trim_end_matches(" reversed").trim_end_matches(" recursive"));
        let item = self.page.item_of(list);
        self.open(tag);
        let names = pieces(names.trim().trim_matches(['(', ')']), ",");
        for (index, name) in (0..).zip(&names).filter(|(_, name)| is_name(name)) {
            let value = if names.len() == 1 { item } else { self.page.push(Expr::Nth { tuple: item, index }) };
            self.page.declare(name, value);
        }
        self.expression(condition);
    }

    fn set(&mut self, arguments: &'t str, rest: &str) {
        let (target, value) = split_outside(arguments, "=").unwrap_or((arguments, &arguments[..0]));
        let mut value = self.expression(value);
        if self.conditions > 0 {
            value = self.page.either(value, ExprId::UNKNOWN);
        }
        match target.trim() {
            name if is_name(name) => self.page.assign(name, value, rest),
            names => self.declare_unknown(names, rest),
        }
    }

    fn define_macro(&mut self, tag: &'t str, header: &'t str) {
        let (written, rest) = split_word(header);
        let span = self.page.span(written);
        let root = self.page.root;
        let draft = &mut *self.page.draft;
        let name = draft.intern(written);
        let site = Site {
            span: Span::new(span.start, span.end + rest.len() as u32),
            name: span,
            doc_at: span.start,
            ..Site::default()
        };
        let function = draft.add_def(DefKind::Function, Some(name), ScopeId::FILE, Flags::empty(), site);
        let body = draft.add_body(function, root);
        let target = self.page.push(Expr::Def(function));
        self.alias(name, &written[..0], target, self.page.root);
        self.page.enter_scope(body);
        self.open.push((tag, Some(function.0 as usize)));
        let parameters = bracketed(rest.trim_start()).map(|(parameters, _)| pieces(parameters, ","));
        for (name, default) in parameters.unwrap_or_default().into_iter().map(split_word) {
            self.expression(default);
            let parameter = self.page.declare(name, ExprId::UNKNOWN);
            let facts = &mut self.page.draft.facts;
            (facts[parameter].kind, facts[parameter].passing) = (DefKind::Parameter, Passing::ByEither);
            facts[parameter].flags |= Flags::OPTIONAL;
            if let Some(shape) = facts[function].shape.as_mut().filter(|_| !name.is_empty()) {
                shape.params.push(parameter);
            }
        }
    }

    fn alias(&mut self, name: NameId, written: &str, target: ExprId, scope: ScopeId) {
        let span = self.page.span(written);
        let site = Site { span, name: span, ..Site::default() };
        let alias = self.page.draft.add_def(DefKind::Alias, Some(name), scope, Flags::HIDDEN, site);
        self.page.draft.facts[alias].value = Some(target);
    }

    /// The name of a template, if `arguments` start with all of one, and the rest.
    fn split_name(arguments: &'t str) -> Option<(&'t str, &'t str)> {
        let (name, rest) = arguments.split_at(string_length(arguments)?);
        let is_whole = rest.trim_start().chars().next().is_none_or(char::is_alphabetic);
        Some((unquoted(name).filter(|_| is_whole && split_word(rest.trim_start()).0 != "if")?, rest))
    }

    fn include(&mut self, tag: &str, arguments: &'t str) {
        let Some((name, rest)) = Self::split_name(arguments) else { return drop(self.variables(arguments)) };
        let is_optional = rest.contains("ignore missing");
        let variables = self.variables(rest.trim_start().trim_start_matches("ignore missing"));
        let values = variables.into_iter().map(|(name, value)| (self.page.draft.intern(name), value)).collect();
        let root = self.page.root;
        let rendering = self.page.render(name, name, if is_optional { Claim::Implied } else { Claim::Required });
        rendering.values = values;
        if rest.ends_with("only") || rest.ends_with("without context") {
            rendering.inherits = None;
        } else if tag == "extends" {
            rendering.inherits = Some(root);
        }
    }

    fn import(&mut self, arguments: &'t str, rest: &str) {
        let Some((name, names)) = Self::split_name(arguments) else {
            let names = split_at_keyword(arguments, "as").or_else(|| split_at_keyword(arguments, "import"));
            return self.declare_unknown(names.map_or(&arguments[..0], |(_, names)| names), rest);
        };
        let rendering = self.page.render(name, name, Claim::Required);
        if !names.ends_with("with context") {
            rendering.inherits = None;
        }
        let module = Expr::Rendered(self.page.draft.facts.renderings().len() as u32 - 1);
        let module = self.page.push(module);
        let (keyword, names) = split_word(names.trim_start());
        for item in pieces(names, ",") {
            let (name, after) = split_word(item);
            if keyword == "as" {
                self.page.declare(name, module);
                continue;
            }
            let target = self.page.member(module, name);
            let bound = after.trim_start().strip_prefix("as ").map_or(name, |alias| split_word(alias.trim_start()).0);
            let name = self.page.draft.intern(bound);
            self.alias(name, bound, target, self.page.scope);
        }
    }
}
