//! Lowers a type that is written in a comment. What it cannot read is unknown.

use naksh_model::{Expr, ExprId, Flags, Position, ScopeId, Space};

use super::DocTypes;
use crate::draft::Draft;

const MAX_BYTES: usize = 300;

pub fn lower(draft: &mut Draft, written: &str, scope: ScopeId, style: &DocTypes) -> ExprId {
    if written.len() > MAX_BYTES {
        return ExprId::UNKNOWN;
    }
    Reader { draft, scope, style }.union(written)
}

/// The bytes of the type with which `line` begins.
pub fn length(line: &str) -> usize {
    outside_brackets(line, &[' ', '\t']).next().unwrap_or(line.len())
}

/// Where one of `marks` stands in no brackets.
fn outside_brackets<'t>(text: &'t str, marks: &'t [char]) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    text.char_indices().filter_map(move |(at, c)| {
        depth += i32::from("<({[".contains(c)) - i32::from(">)}]".contains(c));
        (depth == 0 && marks.contains(&c)).then_some(at)
    })
}

fn split<'t>(text: &'t str, marks: &[char]) -> Vec<&'t str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for end in outside_brackets(text, marks).chain([text.len()]) {
        parts.push(text[start..end].trim());
        start = end + 1;
    }
    parts
}

struct Reader<'a> {
    draft: &'a mut Draft,
    scope: ScopeId,
    style: &'a DocTypes,
}

impl Reader<'_> {
    fn push(&mut self, expr: Expr) -> ExprId {
        self.draft.facts.push_expr(expr)
    }

    fn union(&mut self, text: &str) -> ExprId {
        let parts: Vec<ExprId> = split(text, &['|', ',']).into_iter().map(|part| self.single(part)).collect();
        if let [only] = parts[..] {
            return only;
        }
        let parts = self.draft.facts.push_list(&parts);
        self.push(Expr::Union(parts))
    }

    fn single(&mut self, text: &str) -> ExprId {
        let text = text.trim_start_matches(['?', '!']).trim_end_matches('=');
        if let Some(item) = text.strip_suffix("[]") {
            let item = self.single(item);
            return self.list_of(item);
        }
        if let Some(inner) = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
            return self.union(inner);
        }
        let Some((head, args)) = text.strip_suffix('>').and_then(|rest| rest.split_once('<')) else {
            return self.path(text);
        };
        let args: Vec<ExprId> = split(args, &[',']).into_iter().map(|arg| self.union(arg)).collect();
        let head = head.trim_end_matches('.');
        if let Some(&item) = args.last().filter(|_| self.style.lists.contains(head.trim_start_matches('\\'))) {
            return self.list_of(item);
        }
        let base = self.path(head);
        let args = self.draft.facts.push_list(&args);
        self.push(Expr::Apply { base, args })
    }

    fn list_of(&mut self, item: ExprId) -> ExprId {
        let list = self.draft.intern(&self.style.list);
        let base = self.push(Expr::Builtin(list));
        let args = self.draft.facts.push_list(&[item]);
        self.push(Expr::Apply { base, args })
    }

    /// `A`, `a.B`, `A::B`, `\A\B` or `import("./a").B`.
    fn path(&mut self, text: &str) -> ExprId {
        if self.style.nulls.contains(text) {
            return self.push(Expr::Nothing);
        }
        if self.style.selves.contains(text) {
            let this = self.push(Expr::This(self.scope));
            let facts = &self.draft.facts;
            let is_class = facts[self.scope].owner.is_some_and(|owner| facts[owner].flags.contains(Flags::STATIC));
            return if is_class { this } else { self.push(Expr::TypeOf(this)) };
        }
        let (mut path, names) = match text.strip_prefix("import(").and_then(|rest| rest.split_once(").")) {
            Some((quoted, names)) => {
                let specifier = self.draft.intern(quoted.trim_matches(['"', '\'']));
                (Some(self.push(Expr::Module { specifier, scope: self.scope })), names)
            }
            None => (text.starts_with(['\\', ':']).then(|| self.push(Expr::Root)), text),
        };
        let names: Vec<&str> = names.split(['.', '\\', ':']).filter(|name| !name.is_empty()).collect();
        for (place, part) in names.iter().enumerate() {
            if !part.chars().all(|c| c.is_alphanumeric() || c == '_') {
                return ExprId::UNKNOWN;
            }
            let name = self.draft.intern(part);
            let space = if place + 1 == names.len() { Space::Type } else { Space::Any };
            path = Some(self.push(match path {
                Some(object) => Expr::Member { object, name, space },
                None => Expr::Name { name, scope: self.scope, at: Position::AtEnd, space },
            }));
        }
        path.unwrap_or(ExprId::UNKNOWN)
    }
}
