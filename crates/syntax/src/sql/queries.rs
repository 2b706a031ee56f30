//! The uses in SQL code: tables where a query names them, and columns by the tables of their query.

use std::sync::LazyLock;

use naksh_model::{Expr, ExprId, LinkKind, Space};
use rustc_hash::FxHashSet;

use super::Reader;
use super::tokens::{Kind, Token, group_length, path, skip};

/// Deeper queries are read as names alone.
const MAX_DEPTH: usize = 32;
/// A query with more tables is generated, and its bare columns stay undecided.
const MAX_SOURCES: usize = 64;
/// Each starts a query, or a part of one that has other tables.
const STARTS: &str = "select insert update delete merge perform returning conflict union except intersect ; begin loop";

static KEYWORDS: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| crate::data::file("sql/keywords.txt").unwrap_or_default().split_whitespace().collect());

/// What a query reads from or writes to.
#[derive(Clone, Copy)]
struct Source<'t> {
    alias: &'t str,
    row: ExprId,
}

/// What the code around a query has named.
#[derive(Clone, Default)]
struct Around<'t> {
    sources: Vec<Source<'t>>,
    /// The names that `WITH` gives to queries.
    derived: Vec<&'t str>,
    depth: usize,
}

/// The names of one query, which mean something only once all its tables are known.
#[derive(Default)]
struct Query<'a, 't> {
    sources: Vec<Source<'t>>,
    columns: Vec<Vec<Token<'t>>>,
    inner: Vec<&'a [Token<'t>]>,
}

fn is_keyword(token: &Token) -> bool {
    token.kind == Kind::Word && KEYWORDS.contains(&*token.text.to_ascii_lowercase())
}

fn opens_query(tokens: &[Token]) -> bool {
    matches!(tokens, [open, first, ..] if open.is("(") && first.is("select with insert update delete"))
}

fn opens_group(tokens: &[Token]) -> bool {
    tokens.first().is_some_and(|token| token.is("("))
}

impl Reader<'_> {
    /// `rows` are the tables whose columns the code may name outside any query.
    pub(super) fn code(&mut self, tokens: &[Token], rows: &[ExprId]) {
        let sources = rows.iter().map(|&row| Source { alias: "", row }).collect();
        self.queries(tokens, Query { sources, ..Query::default() }, Around::default());
    }

    fn queries<'a, 't>(&mut self, tokens: &'a [Token<'t>], mut query: Query<'a, 't>, mut around: Around<'t>) {
        let (mut rest, mut depth, mut is_in_from) = (tokens, 0, false);
        let mut written: Option<Source> = None;
        let is_on_table =
            !tokens.iter().take_while(|it| !it.is("on")).any(|it| it.is("join using distinct references"));
        while let [token, after @ ..] = rest {
            let before = &tokens[..tokens.len() - rest.len()];
            let follows = |words| before.last().is_some_and(|last: &Token| last.is(words));
            if opens_query(rest) && around.depth < MAX_DEPTH {
                let (group, later) = rest.split_at(group_length(rest));
                query.inner.push(&group[1..]);
                rest = later;
                continue;
            }
            rest = after;
            depth += i32::from(token.is("(")) - i32::from(token.is(")"));
            // Elsewhere `UPDATE` and `DELETE` are events, rights or locks.
            let is_event = follows("on for do before after of or grant revoke , key");
            if depth == 0 && token.is(STARTS) && !is_event {
                self.finish(std::mem::take(&mut query), &around);
                written = written.filter(|_| !token.is(";"));
                query.sources.extend(written.filter(|_| token.is("returning conflict")));
            }
            if depth == 0 && token.is("where group order having limit set select window returning into ; loop then") {
                is_in_from = false;
            }
            let is_read =
                token.is("join") || depth == 0 && token.is("from") && !follows("distinct") && !is_revoked(before);
            let is_written =
                token.is("into") && follows("insert merge replace ignore") || token.is("update") && !is_event;
            let is_subject = token.is("on")
                && is_on_table
                && query.sources.is_empty()
                && !before.iter().rev().take(64).any(|it| it.is("on select"));
            if is_read || is_in_from && depth == 0 && token.is(",") || token.is("using") && written.is_some() {
                is_in_from |= depth == 0;
                let kind = if follows("delete") { LinkKind::Write } else { LinkKind::Read };
                rest = self.source(rest, kind, &mut query, &around);
                written = written.or(query.sources.last().copied().filter(|_| kind == LinkKind::Write));
            } else if is_written || token.is("truncate") {
                rest = self.source(rest, LinkKind::Write, &mut query, &around);
                written = query.sources.last().copied();
            } else if is_subject || token.is("table view") && !opens_group(rest) {
                rest = self.source(rest, LinkKind::Type, &mut query, &around);
            } else if token.is("key") && follows("primary foreign duplicate") || token.is("enum") || follows("language")
            {
                // These words are names elsewhere.
            } else if token.is("references") {
                rest = self.referenced(rest);
            } else if names_type(token, before) && rest.first().is_some_and(|it| it.is_name() && !is_keyword(it)) {
                let (name, later) = path(rest);
                self.object(&name, LinkKind::Type);
                rest = later;
            } else if token.is_name() && (!is_keyword(token) || after.first().is_some_and(|it| it.is("."))) {
                let (name, later) = path(&tokens[before.len()..]);
                rest = later;
                if names_query(later) && follows("with recursive ,") {
                    around.derived.push(token.text);
                } else if opens_group(later) && !follows("key index constraint")
                    || follows("function procedure call exec execute")
                {
                    self.object(&name, LinkKind::Call);
                } else if !follows("as constraint") {
                    query.columns.push(name);
                }
            }
        }
        self.finish(query, &around);
    }

    /// Reads a table and its alias, if `tokens` start with one. Gives the tokens that are left.
    fn source<'a, 't>(
        &mut self,
        tokens: &'a [Token<'t>],
        kind: LinkKind,
        query: &mut Query<'a, 't>,
        around: &Around,
    ) -> &'a [Token<'t>] {
        let tokens = skip(tokens, "only lateral if not exists table");
        let (name, mut rest) = path(tokens);
        let mut source = Source { alias: name.last().map_or("", |last| last.text), row: ExprId::UNKNOWN };
        match name[..] {
            [] if opens_query(tokens) && around.depth < MAX_DEPTH => {
                let (group, later) = tokens.split_at(group_length(tokens));
                query.inner.push(&group[1..]);
                rest = later;
            }
            [] => return tokens,
            [only] if is_keyword(&only) => return tokens,
            [only] if around.derived.iter().any(|derived| derived.eq_ignore_ascii_case(only.text)) => {}
            // A function that gives rows.
            _ if kind == LinkKind::Read && opens_group(rest) => return tokens,
            _ => source.row = self.row(&name, kind),
        }
        if let [alias, later @ ..] = skip(rest, "as")
            && alias.is_name()
            && !is_keyword(alias)
            && kind != LinkKind::Type
        {
            (source.alias, rest) = (alias.text, later);
        }
        query.sources.push(source);
        rest
    }

    /// `REFERENCES table (columns)`.
    fn referenced<'a, 't>(&mut self, tokens: &'a [Token<'t>]) -> &'a [Token<'t>] {
        let (name, rest) = path(tokens);
        let row = self.row(&name, LinkKind::Type);
        let (columns, rest) = rest.split_at(if opens_group(rest) { group_length(rest) } else { 0 });
        for &column in columns.iter().filter(|token| token.is_name()) {
            self.mention(Some(row), column, Space::Value, LinkKind::Read);
        }
        rest
    }

    /// A path that starts with no table of its query: `schema.table`, `schema.table.column`, or a record's field.
    fn outside_query(&mut self, path: &[Token]) {
        match *path {
            [_, _] => _ = self.object(path, LinkKind::Type),
            [ref table @ .., column] => {
                let row = self.row(table, LinkKind::Type);
                self.mention(Some(row), column, Space::Value, LinkKind::Read);
            }
            [] => {}
        }
    }

    fn finish<'t>(&mut self, query: Query<'_, 't>, around: &Around<'t>) {
        if query.columns.is_empty() && query.inner.is_empty() {
            return;
        }
        let rows: Vec<ExprId> = query.sources.iter().map(|source| source.row).collect();
        let any_row = match rows[..] {
            [only] => only,
            _ if rows.is_empty() || rows.len() > MAX_SOURCES => ExprId::UNKNOWN,
            _ => {
                let rows = self.draft.facts.push_list(&rows);
                self.draft.facts.push_expr(Expr::Intersection(rows))
            }
        };
        let mut inside = Around { depth: around.depth + 1, ..around.clone() };
        inside.sources.extend(query.sources.iter().take(MAX_SOURCES));
        for column in query.columns {
            let Some((&name, qualifier)) = column.split_last() else { continue };
            let is_named =
                |source: &&Source| qualifier.last().is_some_and(|it| source.alias.eq_ignore_ascii_case(it.text));
            match inside.sources.iter().rfind(is_named) {
                Some(source) => _ = self.mention(Some(source.row), name, Space::Value, LinkKind::Read),
                None if qualifier.is_empty() => _ = self.mention(Some(any_row), name, Space::Value, LinkKind::Read),
                None => self.outside_query(&column),
            }
        }
        for inner in query.inner {
            self.queries(inner, Query::default(), inside.clone());
        }
    }
}

/// Whether the tokens after a name are those of `name (columns) AS (query)`.
fn names_query(tokens: &[Token]) -> bool {
    let rest = if opens_group(tokens) { &tokens[group_length(&tokens[..tokens.len().min(256)])..] } else { tokens };
    rest.first().is_some_and(|token| token.is("as")) && opens_group(skip(rest, "as not materialized"))
}

/// After `REVOKE`, `FROM` names a role.
fn is_revoked(before: &[Token]) -> bool {
    before.first().is_some_and(|first| first.is("revoke"))
}

/// Whether the name of a type comes next.
fn names_type(token: &Token, before: &[Token]) -> bool {
    token.is(":: returns setof") || token.is("type") && before.last().is_some_and(|last| last.is("alter drop on"))
}
