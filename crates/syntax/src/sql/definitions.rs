//! The statements that define something: `CREATE`, and `ALTER TABLE`.

use naksh_model::{DefId, DefKind, Expr, ExprId, Flags, LinkKind, ScopeId, Space, Span};

use super::tokens::{Token, group_length, items, path, skip};
use super::{Reader, schema_of};
use crate::draft::Site;

const CREATED: &str = "table view type domain function procedure proc aggregate index trigger sequence";
/// What is created without becoming a symbol.
const UNLISTED: &str = "policy rule schema extension role user database publication";
const CONSTRAINTS: &str = "constraint primary foreign unique check exclude like fulltext spatial partition";
/// `CREATE` and what it creates are at most this many tokens apart.
const MOST_MODIFIERS: usize = 12;

impl Reader<'_> {
    pub(super) fn statement(&mut self, tokens: &[Token]) {
        let created = tokens.iter().take(MOST_MODIFIERS).position(|token| token.is(CREATED) || token.is(UNLISTED));
        match (tokens, created) {
            ([first, ..], Some(place)) if first.is("create") && tokens[place].is(CREATED) => {
                self.create(tokens[place], &tokens[place + 1..], span_of(tokens))
            }
            ([first, second, rest @ ..], _) if first.is("alter") && second.is("table") => self.alter(rest),
            _ => self.code(tokens, &[]),
        }
    }

    fn create(&mut self, what: Token, tokens: &[Token], span: Span) {
        let (name, rest) = path(skip(tokens, "if not exists concurrently"));
        let Some(&last) = name.last().filter(|last| !last.is("on")) else { return self.code(tokens, &[]) };
        let kind = match () {
            _ if what.is("table view") => DefKind::Struct,
            _ if what.is("type") && rest.get(1).is_some_and(|token| token.is("enum")) => DefKind::Enum,
            _ if what.is("type domain") => DefKind::Struct,
            _ if what.is("index trigger sequence") => DefKind::Variable,
            _ => DefKind::Function,
        };
        let scope = self.schema(&name);
        let def = self.define(kind, last, scope, span);
        if kind == DefKind::Variable {
            return self.code(rest, &[]);
        }
        let body = self.draft.add_body(def, scope);
        let rest = if what.is("type") { skip(rest, "as") } else { rest };
        if !what.is("table type") || !rest.first().is_some_and(|token| token.is("(")) {
            return self.code(rest, &[]);
        }
        let (columns, rest) = rest.split_at(group_length(rest));
        let row = self.draft.facts.push_expr(Expr::This(body));
        for column in items(columns.get(1..columns.len() - 1).unwrap_or_default()) {
            self.column(column, body, row);
        }
        self.code(rest, &[row]);
    }

    fn alter(&mut self, tokens: &[Token]) {
        let (name, rest) = path(skip(tokens, "if exists only"));
        let Some(&last) = name.last() else { return };
        let table = self.object(&name, LinkKind::Write);
        let row = self.draft.facts.push_expr(Expr::Instance(table));
        for action in items(rest) {
            match action {
                [add, column @ ..] if add.is("add") => {
                    let body = self.extension(last, table, span_of(action));
                    self.column(skip(column, "column if not exists"), body, row);
                }
                [rename, to, new, ..] if rename.is("rename") && to.is("to") && new.is_name() => {
                    let scope = self.schema(&name);
                    let renamed = self.define(DefKind::Struct, *new, scope, span_of(action));
                    self.draft.add_body(renamed, scope);
                    self.draft.facts[renamed].shape.iter_mut().for_each(|shape| shape.bases.push(table));
                }
                [rename, rest @ ..] if rename.is("rename") => match skip(rest, "column") {
                    [old, to, new, ..] if to.is("to") && new.is_name() => {
                        self.mention(Some(row), *old, Space::Value, LinkKind::Write);
                        let body = self.extension(last, table, span_of(action));
                        self.define(DefKind::Variable, *new, body, new.span);
                    }
                    other => self.code(other, &[]),
                },
                _ => self.code(action, &[row]),
            }
        }
    }

    /// A column or a constraint, of the table whose members are in `body`.
    fn column(&mut self, tokens: &[Token], body: ScopeId, row: ExprId) {
        let [name, rest @ ..] = tokens else { return };
        // `key text` is a column, and `KEY by_name (name)` an index.
        let lists_names = |group: &[Token]| matches!(group, [open, first, ..] if open.is("(") && first.is_name());
        let is_index = name.is("key index") && (lists_names(rest) || rest.get(1..).is_some_and(lists_names));
        if !name.is_name() || name.is(CONSTRAINTS) || is_index {
            return self.code(tokens, &[row]);
        }
        self.define(DefKind::Variable, *name, body, span_of(tokens));
        let (declared, rest) = path(rest);
        self.object(&declared, LinkKind::Type);
        self.code(rest, &[row]);
    }

    fn define(&mut self, kind: DefKind, token: Token, scope: ScopeId, span: Span) -> DefId {
        let name = self.name(token);
        let site = Site { span, name: token.span, doc_at: span.start, ..Site::default() };
        self.draft.add_def(kind, Some(name), scope, Flags::empty(), site)
    }

    fn extension(&mut self, name: Token, table: ExprId, span: Span) -> ScopeId {
        let extension = self.define(DefKind::Extension, name, ScopeId::FILE, span);
        self.draft.facts[extension].value = Some(table);
        self.draft.add_body(extension, ScopeId::FILE)
    }

    /// The scope of the schema in which `path` puts what it names.
    fn schema(&mut self, path: &[Token]) -> ScopeId {
        let Some(schema) = schema_of(path) else { return ScopeId::FILE };
        let module = self.define(DefKind::Module, schema, ScopeId::FILE, schema.span);
        self.draft.facts[module].flags = Flags::OPEN | Flags::HIDDEN | Flags::QUALIFIES;
        self.draft.add_body(module, ScopeId::FILE)
    }
}

fn span_of(tokens: &[Token]) -> Span {
    tokens
        .first()
        .zip(tokens.last())
        .map_or(Span::default(), |(first, last)| Span::new(first.span.start, last.span.end))
}
