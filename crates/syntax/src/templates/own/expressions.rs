//! Expressions of the usual shape: names, members, calls, subscripts and filters, between operators.
//!
//! Only a lone operand has a type. That is all that a use needs, and it takes no table of precedence.

use naksh_model::{Expr, ExprId, LangItem, Space};

use super::page::Page;
use crate::conventions::is_among;
use crate::templates::scan::{is_word, string_length};

const MAX_DEPTH: u32 = 60;

/// What sets one such language apart. Each list is of words, separated by white space.
pub struct Grammar {
    /// Operators and constants.
    pub keywords: &'static str,
    /// The variables that the language itself provides.
    pub built_ins: &'static str,
    pub has_filters: bool,
    /// The filters whose result has the type of what they are given, and those that give an item of it.
    pub keeping_filters: &'static str,
    pub picking_filters: &'static str,
}

pub struct Reader<'p, 'd, 't> {
    pub page: &'p mut Page<'d, 't>,
    grammar: &'static Grammar,
    pub rest: &'t str,
    /// The value whose members bare names are, if they are not variables.
    pub selected: Option<ExprId>,
    depth: u32,
}

impl<'p, 'd, 't> Reader<'p, 'd, 't> {
    pub fn new(page: &'p mut Page<'d, 't>, grammar: &'static Grammar, code: &'t str) -> Self {
        Reader { page, grammar, rest: code, selected: None, depth: 0 }
    }

    /// Reads all that is left. Gives its value, if it is one expression.
    pub fn all(&mut self) -> ExprId {
        let mut value = self.expression();
        while !self.rest.is_empty() {
            self.skip_character();
            self.expression();
            value = ExprId::UNKNOWN;
        }
        value
    }

    /// Reads up to a comma, a closing bracket or the end.
    pub fn expression(&mut self) -> ExprId {
        let mut value = None;
        loop {
            self.rest = self.rest.trim_start();
            if self.rest.is_empty() || self.rest.starts_with([',', ';', ')', ']', '}']) {
                return value.unwrap_or(ExprId::UNKNOWN);
            }
            let operand = self.operand();
            value = Some(if value.is_none() { operand } else { ExprId::UNKNOWN });
        }
    }

    pub fn eat(&mut self, mark: &str) -> bool {
        let Some(after) = self.rest.trim_start().strip_prefix(mark) else { return false };
        self.rest = after;
        true
    }

    pub fn word(&mut self) -> Option<&'t str> {
        let text = self.rest.trim_start();
        let (word, after) = text.split_at(text.find(|c| !is_word(c) && c != '$').unwrap_or(text.len()));
        if word.is_empty() {
            return None;
        }
        self.rest = after;
        Some(word)
    }

    /// The name before an `=`, which is then passed.
    pub fn keyword_argument(&mut self) -> Option<&'t str> {
        let before = self.rest;
        let word = self.word();
        if word.is_some() && self.eat("=") && !self.rest.starts_with(['=', '>']) {
            return word;
        }
        self.rest = before;
        None
    }

    fn skip_character(&mut self) {
        self.rest = &self.rest[self.rest.ceil_char_boundary(1)..];
    }

    /// One operand with its members and filters, or else one operator. It always reads something.
    pub fn operand(&mut self) -> ExprId {
        if self.depth >= MAX_DEPTH {
            self.rest = &self.rest[self.rest.len()..];
            return ExprId::UNKNOWN;
        }
        self.depth += 1;
        let start = self.rest;
        let mut value = ExprId::UNKNOWN;
        if let Some(primary) = self.primary() {
            value = self.with_postfixes(primary);
            value = self.with_filters(value, start);
        }
        self.depth -= 1;
        value
    }

    /// `None` for an operator.
    fn primary(&mut self) -> Option<ExprId> {
        self.rest = self.rest.trim_start();
        if self.rest.starts_with(['"', '\'', '`']) {
            self.rest = &self.rest[string_length(self.rest).unwrap_or(1)..];
            return Some(ExprId::UNKNOWN);
        }
        if self.eat("(") {
            let items = self.items(")");
            return Some(if let [only] = items[..] { only } else { ExprId::UNKNOWN });
        }
        if self.eat("[") {
            self.items("]");
            return Some(ExprId::UNKNOWN);
        }
        if self.eat("{") {
            let entries = self.items("}");
            let entries = self.page.draft.facts.push_list(&entries);
            return Some(self.page.push(Expr::Keyed { value: ExprId::UNKNOWN, entries, at: 0 }));
        }
        if self.eat("#") {
            return self.word().map(|word| self.page.built_in(word));
        }
        if self.eat("@") {
            return self.word().map(|_| ExprId::UNKNOWN);
        }
        let Some(word) = self.word() else {
            if !self.eat("||") {
                self.skip_character();
            }
            return None;
        };
        Some(match self.selected {
            _ if word == "is" && is_among(word, self.grammar.keywords) => {
                // The name of a test follows.
                self.eat("not ");
                self.word();
                return None;
            }
            _ if is_among(word, self.grammar.keywords) => return None,
            _ if word.starts_with(char::is_numeric) => ExprId::UNKNOWN,
            _ if word == "this" && is_among(word, self.grammar.built_ins) => {
                self.page.variable(naksh_model::template::SUBJECT, word)
            }
            _ if word.starts_with('$') => ExprId::UNKNOWN,
            _ if is_among(word, self.grammar.built_ins) => self.page.built_in(word),
            Some(object) if self.depth == 1 => self.page.member(object, word),
            _ => self.page.name(word),
        })
    }

    /// The arguments or entries up to `closer`, which is passed.
    fn items(&mut self, closer: &str) -> Vec<ExprId> {
        let mut items = Vec::new();
        while !self.eat(closer) && !self.rest.trim_start().is_empty() {
            let label = if closer == "}" { self.key() } else { self.keyword_argument() };
            let value = self.expression();
            items.push(match label {
                Some(label) => {
                    let at = self.page.span(label).start;
                    let label = self.page.draft.intern(label);
                    self.page.push(Expr::Labelled { label, value, at })
                }
                None => value,
            });
            if !self.rest.starts_with(closer) {
                self.skip_character();
            }
        }
        items
    }

    fn key(&mut self) -> Option<&'t str> {
        let before = self.rest;
        let is_quoted = self.eat("'") || self.eat("\"");
        let key = self.word();
        if key.is_some() && (!is_quoted || self.eat("'") || self.eat("\"")) && self.eat(":") {
            return key;
        }
        self.rest = before;
        None
    }

    fn with_postfixes(&mut self, mut value: ExprId) -> ExprId {
        loop {
            let next = self.rest.trim_start();
            let member = next.strip_prefix(['?', '!']).unwrap_or(next).strip_prefix('.');
            value = match member {
                Some(after) if after.starts_with(char::is_numeric) => {
                    self.rest = after;
                    self.word();
                    self.page.item_of(value)
                }
                Some(after) if after.starts_with(|c| is_word(c) || c == '$') => {
                    self.rest = after;
                    self.word().map_or(ExprId::UNKNOWN, |word| self.page.member(value, word))
                }
                // A projection or a selection, whose names are members of each item.
                Some(after) if after.starts_with(['?', '!', '^']) && after[1..].starts_with('[') => {
                    let inner = crate::templates::scan::bracketed(&after[1..]);
                    self.rest = inner.map_or(after, |(_, after)| after);
                    ExprId::UNKNOWN
                }
                _ if self.rest.starts_with('(') => {
                    self.skip_character();
                    let args = self.items(")");
                    self.page.call(value, &args, self.rest)
                }
                _ if self.rest.starts_with('[') => {
                    self.skip_character();
                    self.subscript(value)
                }
                _ => return value,
            };
        }
    }

    fn subscript(&mut self, list: ExprId) -> ExprId {
        let start = self.rest;
        self.items("]");
        let inner = &start[..start.len() - self.rest.len()];
        if inner.contains(':') {
            return list;
        }
        let by_method = [LangItem::Index.text(), "__getitem__"].map(|name| self.page.call_unspelled(list, name));
        let mut ways = by_method.to_vec();
        if inner.starts_with(char::is_numeric) {
            ways.push(self.page.field(list, LangItem::Item.text(), Space::Any));
        }
        let ways = self.page.draft.facts.push_list(&ways);
        self.page.push(Expr::First(ways))
    }

    fn with_filters(&mut self, mut value: ExprId, start: &'t str) -> ExprId {
        while self.grammar.has_filters && !self.rest.trim_start().starts_with("||") && self.eat("|") {
            let Some(filter) = self.word() else { break };
            if filter == "default" {
                self.page.tolerate(&start[..start.len() - self.rest.len()]);
            }
            self.page.offered('|', filter);
            if self.rest.starts_with('(') {
                self.skip_character();
                self.items(")");
            }
            while self.eat(":") {
                if let Some(argument) = self.primary() {
                    self.with_postfixes(argument);
                }
            }
            value = match filter {
                _ if is_among(filter, self.grammar.keeping_filters) => value,
                _ if is_among(filter, self.grammar.picking_filters) => self.page.item_of(value),
                _ => ExprId::UNKNOWN,
            };
        }
        value
    }
}
