//! Builds the facts of a template. Each name is given as a slice of the text, which says where it stands.

use naksh_model::template::{Claim, SUBJECT};
use naksh_model::{
    DefId, DefKind, Expr, ExprId, Failure, Flags, LangItem, LinkKind, Position, Reach, Rendering, Scope, ScopeId,
    Space, Span,
};

use crate::draft::{Draft, Site};
use crate::templates::scan::span_in;
use crate::templates::{markup, templating};

/// Blocks that are never closed make no deeper scopes than this.
const MAX_SCOPES: usize = 200;

pub struct Page<'d, 't> {
    pub draft: &'d mut Draft,
    pub text: &'t str,
    pub scope: ScopeId,
    pub root: ScopeId,
    around: Vec<ScopeId>,
}

impl<'d, 't> Page<'d, 't> {
    pub fn new(draft: &'d mut Draft, text: &'t str, subject: Option<ExprId>) -> Self {
        let mut page = Page { draft, text, scope: ScopeId::FILE, root: ScopeId::FILE, around: Vec::new() };
        page.root = page.isolated_scope();
        page.scope = page.root;
        if let Some(subject) = subject {
            page.declare_as(SUBJECT, &text[..0], subject);
        }
        page
    }

    pub fn span(&self, part: &str) -> Span {
        span_in(self.text, part)
    }

    /// One that sees no name of its file.
    pub fn isolated_scope(&mut self) -> ScopeId {
        self.draft.facts.scopes.push(Scope { parent: None, owner: None });
        ScopeId(self.draft.facts.scopes.len() as u32 - 1)
    }

    pub fn enter(&mut self) {
        let inner = if self.around.len() < MAX_SCOPES { self.draft.add_scope(self.scope, None) } else { self.scope };
        self.enter_scope(inner);
    }

    pub fn enter_scope(&mut self, scope: ScopeId) {
        self.around.push(std::mem::replace(&mut self.scope, scope));
    }

    pub fn leave(&mut self) {
        self.scope = self.around.pop().unwrap_or(self.root);
    }

    pub fn push(&mut self, expr: Expr) -> ExprId {
        self.draft.facts.push_expr(expr)
    }

    /// The variable `name` as seen from `place`, with no use.
    pub fn variable(&mut self, name: &str, place: &str) -> ExprId {
        let name = self.draft.intern(name);
        self.push(Expr::Name { name, scope: self.scope, at: Position::At(self.span(place).start), space: Space::Value })
    }

    pub fn name(&mut self, word: &str) -> ExprId {
        let variable = self.variable(word, word);
        self.mention(word, variable)
    }

    /// What the workspace offers under `sigil` and `word`, such as a filter.
    pub fn offered(&mut self, sigil: char, word: &str) {
        let offered = self.variable(&format!("{sigil}{word}"), word);
        self.mention(word, offered);
        self.make_optional(word);
    }

    /// Something of the template's own language, whose members are not ours.
    pub fn built_in(&mut self, word: &str) -> ExprId {
        let name = self.draft.intern(word);
        self.push(Expr::Builtin(name))
    }

    /// A member that nothing spells.
    pub fn field(&mut self, object: ExprId, name: &str, space: Space) -> ExprId {
        let name = self.draft.intern(name);
        self.push(Expr::Member { object, name, space })
    }

    pub fn member(&mut self, object: ExprId, word: &str) -> ExprId {
        let member = self.field(object, word, Space::Value);
        self.mention(word, member)
    }

    pub fn mention(&mut self, word: &str, expr: ExprId) -> ExprId {
        if !word.is_empty() {
            let name = self.draft.intern(word);
            self.draft.add_use(name, expr, LinkKind::Read, self.span(word));
        }
        expr
    }

    pub fn make_optional(&mut self, word: &str) {
        let at = self.span(word).start;
        markup(self.draft).optional.push(at);
    }

    /// `part` asks whether something is there.
    pub fn tolerate(&mut self, part: &str) {
        let span = self.span(part);
        self.draft.facts.tolerated.push((span, Failure::Any));
    }

    /// `rest` is what follows the call.
    pub fn call(&mut self, callee: ExprId, args: &[ExprId], rest: &str) -> ExprId {
        let args = self.draft.facts.push_list(args);
        let call = self.push(Expr::Call { callee, args, constructs: false, end: self.span(rest).start });
        let facts = &mut self.draft.facts;
        if let Expr::Name { space, .. } | Expr::Member { space, .. } = &mut facts[callee] {
            *space = Space::Callee;
            let mut since = facts.uses.iter_mut().rev().take_while(|mention| mention.expr.0 >= callee.0);
            if let Some(mention) = since.find(|mention| mention.expr == callee) {
                (mention.expr, mention.kind) = (call, LinkKind::Call);
            }
        }
        call
    }

    pub fn call_unspelled(&mut self, object: ExprId, method: &str) -> ExprId {
        let callee = self.field(object, method, Space::Callee);
        self.push(Expr::Call { callee, args: Default::default(), constructs: false, end: 0 })
    }

    pub fn item_of(&mut self, list: ExprId) -> ExprId {
        let iterator = self.call_unspelled(list, "__iter__");
        let items = [list, iterator].map(|holder| self.field(holder, LangItem::Item.text(), Space::Any));
        let items = self.draft.facts.push_list(&items);
        self.push(Expr::First(items))
    }

    pub fn either(&mut self, one: ExprId, other: ExprId) -> ExprId {
        let parts = self.draft.facts.push_list(&[one, other]);
        self.push(Expr::Union(parts))
    }

    /// It holds in all of its scope.
    pub fn declare(&mut self, word: &str, value: ExprId) -> DefId {
        self.declare_as(word, word, value)
    }

    pub fn declare_as(&mut self, name: &str, written: &str, value: ExprId) -> DefId {
        let span = self.span(written);
        let name = self.draft.intern(name);
        let site = Site { span, name: span, doc_at: span.start, ..Site::default() };
        let def = self.draft.add_def(DefKind::Variable, Some(name), self.scope, Flags::HIDDEN, site);
        self.draft.facts[def].value = Some(value);
        def
    }

    /// It holds from where `rest` starts.
    pub fn assign(&mut self, word: &str, value: ExprId, rest: &str) {
        let def = self.declare(word, value);
        self.draft.facts[def].reach = Some(Reach { from: self.span(rest).start, ..Reach::EVERYWHERE });
    }

    /// `written` is the name of the template at `path`, which sees the variables of this scope.
    pub fn render(&mut self, written: &str, path: &str, claim: Claim) -> &mut Rendering {
        let rendering = Rendering::new(self.draft.intern(path), self.span(written), claim);
        let renderings = &mut templating(self.draft).renderings;
        renderings.push(Rendering { inherits: Some(self.scope), ..rendering });
        renderings.last_mut().expect("one was just added")
    }
}
