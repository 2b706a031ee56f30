//! Reads SQL from its tokens. No one grammar takes all its dialects, and one that fails loses the statements after.
//!
//! Invariant: each statement is read apart from the others, and a name that is not understood is an undecided use.

mod definitions;
mod queries;
mod tokens;

use std::ops::Range;

use naksh_model::{Expr, ExprId, LinkKind, Position, ScopeId, Space};

use crate::draft::Draft;
use tokens::{Kind, Token};

/// The schemas in which a name without one is sought by default.
const DEFAULT_SCHEMAS: &str = "public dbo main";

struct Reader<'t> {
    draft: Draft,
    /// The text with its secrets covered.
    shown: &'t str,
}

pub fn read(text: &str, shown: &str) -> Draft {
    let (tokens, _) = tokens::split(text);
    let mut reader = Reader { draft: Draft::new(), shown };
    let mut rest = &tokens[..];
    while !rest.is_empty() {
        let (statement, later) = rest.split_at(statement_length(rest, text));
        reader.statement(statement);
        rest = later;
    }
    reader.draft
}

/// The bytes of comments and strings, in order.
pub fn prose(text: &str) -> Vec<Range<usize>> {
    tokens::split(text).1
}

/// A statement ends with a `;` that is in no body, or before the next line that starts a definition.
fn statement_length(tokens: &[Token], text: &str) -> usize {
    let is_routine =
        tokens[0].is("create alter") && tokens.iter().take(12).any(|it| it.is("function procedure proc trigger"));
    let (mut dollar_quote, mut blocks) = (None, 0);
    for (place, token) in tokens.iter().enumerate() {
        if token.kind == Kind::DollarQuote && dollar_quote.is_none_or(|open| open == token.text) {
            dollar_quote = dollar_quote.xor(Some(token.text));
        }
        if dollar_quote.is_some() {
            continue;
        }
        let starts_line = text[..token.span.start as usize].ends_with('\n');
        if place > 0 && starts_line && (token.is("go") || blocks <= 0 && token.is("create")) {
            return place;
        }
        let next_is = |words| tokens.get(place + 1).is_some_and(|next: &Token| next.is(words));
        if is_routine && token.is("begin case") && !next_is("tran transaction") && !tokens[place - 1].is("end") {
            blocks += 1;
        } else if token.is("end") && !next_is("if loop while repeat") {
            blocks -= 1;
        } else if token.is(";") && blocks <= 0 {
            return place + 1;
        }
    }
    tokens.len()
}

impl Reader<'_> {
    /// Adds `token` as a use of a member of `object`, or of a name of its own.
    fn mention(&mut self, object: Option<ExprId>, token: Token, space: Space, kind: LinkKind) -> ExprId {
        let name = self.name(token);
        let expr = match object {
            Some(object) => Expr::Member { object, name, space },
            None => Expr::Name { name, scope: ScopeId::FILE, at: Position::At(token.span.start), space },
        };
        let mut expr = self.draft.facts.push_expr(expr);
        if kind == LinkKind::Call {
            let spread = self.draft.facts.push_expr(Expr::Spread);
            let args = self.draft.facts.push_list(&[spread]);
            expr =
                self.draft.facts.push_expr(Expr::Call { callee: expr, args, constructs: false, end: token.span.end });
        }
        self.draft.add_use(name, expr, kind, token.span);
        expr
    }

    /// What stands in quotes may be a string, and so a secret.
    fn name(&mut self, token: Token) -> naksh_model::NameId {
        let shown = self.shown.get(token.span.bytes()).filter(|_| token.kind == Kind::Quoted);
        self.draft.intern(shown.unwrap_or(token.text))
    }

    /// Adds a use of the table, type or routine that `path` names.
    fn object(&mut self, path: &[Token], kind: LinkKind) -> ExprId {
        let Some(&last) = path.last() else { return ExprId::UNKNOWN };
        let schema = schema_of(path).map(|schema| {
            let name = self.name(schema);
            let root = self.draft.facts.push_expr(Expr::Root);
            self.draft.facts.push_expr(Expr::Member { object: root, name, space: Space::Any })
        });
        self.mention(schema, last, if kind == LinkKind::Call { Space::Callee } else { Space::Type }, kind)
    }

    /// A row of the table that `path` names.
    fn row(&mut self, path: &[Token], kind: LinkKind) -> ExprId {
        let table = self.object(path, kind);
        self.draft.facts.push_expr(Expr::Instance(table))
    }
}

fn schema_of<'t>(path: &[Token<'t>]) -> Option<Token<'t>> {
    let schema = *path.iter().nth_back(1)?;
    (!Token { kind: Kind::Word, ..schema }.is(DEFAULT_SCHEMAS)).then_some(schema)
}
