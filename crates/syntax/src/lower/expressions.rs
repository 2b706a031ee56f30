//! Verbs that build expressions. One that lacks a part gives nothing, so that `a | b` can try another.

use naksh_model::{Expr, ExprId, Flags, LinkKind, LiteralKind, NameId, Position, Space, Span};

use super::{Lowerer, Values};
use crate::rules::{Action, Setting, Term, Verb};
use crate::tree::NodeId;

/// A longer union is cut, and ends in an unknown.
const MAX_PARTS: usize = 12;
/// A longer tuple is cut, and ends in a spread.
const MAX_TUPLE_PARTS: usize = 32;

impl<'a> Lowerer<'a> {
    pub(super) fn push(&mut self, expr: Expr) -> ExprId {
        self.draft.facts.push_expr(expr)
    }

    /// For expressions that a file repeats many times, such as the type of a literal.
    pub(super) fn share(&mut self, expr: Expr) -> ExprId {
        *self.shared.entry(expr).or_insert_with(|| self.draft.facts.push_expr(expr))
    }

    pub(super) fn express(&mut self, action: &'a Action, node: NodeId) -> Option<ExprId> {
        let (first, second) = (action.args.first(), action.args.get(1));
        let rest = action.args.get(1..).unwrap_or_default();
        let scope = self.here.scope;
        let expr = match action.verb {
            Verb::Name | Verb::TypeName | Verb::MacroName => {
                let (name, spelled) = self.name(first, node)?;
                let (space, at) = (self.space(action.verb), Position::At(self.tree[spelled.unwrap_or(node)].start));
                return Some(self.mention(Expr::Name { name, scope, at, space }, name, spelled));
            }
            Verb::Member | Verb::TypeMember | Verb::Field => {
                let object = self.value(first, node)?;
                let (name, spelled) = self.name(second, node)?;
                let member = Expr::Member { object, name, space: self.space(action.verb) };
                return Some(self.mention(member, name, spelled.filter(|_| action.verb != Verb::Field)));
            }
            Verb::Case => {
                let subject = self.value(first, node)?;
                let (name, spelled) = self.name(second, node)?;
                let at = self.tree[spelled.unwrap_or(node)].start;
                return Some(self.mention(Expr::Case { subject, name, scope, at }, name, spelled));
            }
            Verb::Path => return self.path(action, node),
            Verb::Call => return self.call(action, node),
            Verb::Apply => {
                let base = self.value(first, node)?;
                let args = self.all_values(rest, node);
                if args.is_empty() {
                    return Some(base);
                }
                Expr::Apply { base, args: self.draft.facts.push_list(&args) }
            }
            Verb::Index => {
                let base = self.value(first, node)?;
                let args = self.values(second?, node);
                let fallback = self.value(action.args.get(2), node)?;
                let list = self.draft.facts.push_list(&args);
                let index = self.push(Expr::Index { base, args: list, fallback });
                if let [key] = args[..]
                    && let Expr::Literal { kind: LiteralKind::String, text: Some(text), .. } = self.draft.facts[key]
                    && let Some(&written) = self.nodes(second, node).first()
                {
                    self.draft.add_label(text, index, LinkKind::Read, self.tree[written].span());
                }
                return Some(index);
            }
            Verb::Tuple | Verb::Union | Verb::Intersection | Verb::First => {
                let parts = self.all_values(&action.args, node);
                return self.combine(action.verb, parts);
            }
            Verb::Nth => {
                let tuple = self.value(first, node)?;
                let index = match second? {
                    Term::Text(digits) => digits.parse().ok()?,
                    Term::Action(_) => self.here.binder.position,
                    selector => self.text_of(*self.nodes(Some(selector), node).first()?).parse().ok()?,
                };
                Expr::Nth { tuple, index }
            }
            Verb::Payload => {
                let (variant, subject) = (self.value(first, node)?, self.value(second, node)?);
                let (name, spelled) = self.name(action.args.get(2), node)?;
                return Some(self.mention(Expr::Payload { variant, subject, name }, name, spelled));
            }
            Verb::Labelled => {
                let (label, spelled) = self.name(first, node)?;
                Expr::Labelled { label, value: self.value(second, node)?, at: self.tree[spelled.unwrap_or(node)].start }
            }
            Verb::Keyed => {
                let value = self.value(first, node)?;
                let entries = self.all_values(rest, node);
                Expr::Keyed { value, entries: self.draft.facts.push_list(&entries), at: self.tree[node].start }
            }
            Verb::Joined => return self.with_content(naksh_model::ContentKind::Text, action, node),
            Verb::Listed => return self.with_content(naksh_model::ContentKind::Items, action, node),
            Verb::Literal(kind) => return self.literal(kind, action, node),
            Verb::Exactly => Expr::Exactly(self.value(first, node)?),
            Verb::Optional => Expr::Optional(self.value(first, node)?),
            Verb::Roughly => Expr::Roughly(self.value(first, node)?),
            Verb::Load => {
                let (specifier, spelled) = self.name(first, node)?;
                let module = self.push(Expr::Module { specifier, scope });
                if let Some(spelled) = spelled {
                    self.draft.add_use(specifier, module, LinkKind::Import, self.tree[spelled].span());
                }
                return Some(module);
            }
            Verb::TypeOf => Expr::TypeOf(self.value(first, node)?),
            Verb::ClassOf => Expr::ClassOf(self.value(first, node)?),
            Verb::Await => Expr::Await(self.value(first, node)?),
            Verb::Instance => Expr::Instance(self.value(first, node)?),
            Verb::Builtin => Expr::Builtin(self.name(first, node)?.0),
            Verb::This => Expr::This(scope),
            Verb::Super => Expr::Super(scope),
            Verb::Root => Expr::Root,
            Verb::Spread => Expr::Spread,
            Verb::Nothing => Expr::Nothing,
            Verb::Subject => return self.here.binder.subject,
            _ => return Some(ExprId::UNKNOWN),
        };
        let is_common = match expr {
            Expr::Instance(inner) => matches!(self.draft.facts[inner], Expr::Builtin(_)),
            _ => matches!(expr, Expr::Builtin(_) | Expr::This(_) | Expr::Root | Expr::Spread | Expr::Nothing),
        };
        Some(if is_common { self.share(expr) } else { self.push(expr) })
    }

    fn space(&self, verb: Verb) -> Space {
        match verb {
            Verb::TypeName | Verb::TypeMember => Space::Type,
            Verb::MacroName => Space::Macro,
            Verb::Field | Verb::Path => Space::Any,
            _ if self.here.in_import => Space::Any,
            // Where classes are values, a variable can name a type.
            _ if self.here.in_type && self.dialect.rebinding => Space::Any,
            _ if self.here.in_type => Space::Type,
            _ => Space::Value,
        }
    }

    fn mention(&mut self, expr: Expr, name: NameId, spelled: Option<NodeId>) -> ExprId {
        self.mention_at(expr, name, spelled.map(|spelled| self.tree[spelled].span()))
    }

    fn mention_at(&mut self, expr: Expr, name: NameId, span: Option<Span>) -> ExprId {
        let id = self.push(expr);
        if let Some(span) = span {
            let is_type =
                matches!(expr, Expr::Name { space: Space::Type, .. } | Expr::Member { space: Space::Type, .. });
            let kind = match (self.here.in_import, self.here.in_type || is_type) {
                (true, _) => LinkKind::Import,
                (_, true) => LinkKind::Type,
                _ => LinkKind::Read,
            };
            let mention = self.draft.add_use(name, id, kind, span);
            self.uses.resize(id.0 as usize, None);
            self.uses.push(Some(mention));
        }
        id
    }

    /// The name or member at the head of `expr`, which is what a call or a base class mentions.
    pub(super) fn head(&self, expr: ExprId) -> ExprId {
        match self.draft.facts[expr] {
            Expr::Apply { base, .. } => self.head(base),
            Expr::Index { base, .. } if self.here.in_type => self.head(base),
            _ => expr,
        }
    }

    pub(super) fn use_made_by(&self, expr: ExprId) -> Option<u32> {
        *self.uses.get(expr.0 as usize)?
    }

    pub(super) fn retag(&mut self, expr: ExprId, kind: LinkKind) -> Option<u32> {
        let mention = self.use_made_by(self.head(expr))?;
        self.draft.facts.uses[mention as usize].kind = kind;
        Some(mention)
    }

    /// `path(names, value: start)`: the first name, or the start, and then a member for each further name.
    /// With `+variadic`, one node may hold several names, of which only the last is a use; with `+hidden`, none is.
    fn path(&mut self, action: &'a Action, node: NodeId) -> Option<ExprId> {
        let mut path = self.value(action.option(Setting::Value), node);
        let flags = self.flags(action, node);
        let is_dotted = flags.contains(Flags::VARIADIC);
        for part in action.args.iter().flat_map(|term| self.nodes(Some(term), node)).collect::<Vec<_>>() {
            self.consume(part);
            let whole = [(self.spelling(part), self.tree[part].span())];
            let parts = if is_dotted { self.parts_of(part) } else { Vec::new() };
            let parts = if is_dotted { &parts[..] } else { &whole[..] };
            for (place, &(name, span)) in parts.iter().enumerate() {
                let (scope, at, space) = (self.here.scope, Position::At(span.start), Space::Any);
                let step =
                    path.map_or(Expr::Name { name, scope, at, space }, |object| Expr::Member { object, name, space });
                let is_use = place + 1 == parts.len() && !flags.contains(Flags::HIDDEN);
                path = Some(self.mention_at(step, name, is_use.then_some(span)));
            }
        }
        path
    }

    fn call(&mut self, action: &'a Action, node: NodeId) -> Option<ExprId> {
        let callee = self.value(action.args.first(), node)?;
        let args = self.all_values(&action.args[1..], node);
        let constructs = self.flags(action, node).contains(Flags::NEW);
        let list = self.draft.facts.push_list(&args);
        let call = self.push(Expr::Call { callee, args: list, constructs, end: self.tree[node].end });
        let head = self.head(callee);
        if let Expr::Name { space, .. } | Expr::Member { space, .. } = &mut self.draft.facts[head]
            && *space == Space::Value
            && !constructs
        {
            *space = Space::Callee;
        }
        if let Expr::Index { base, .. } = self.draft.facts[callee]
            && let Expr::Name { space, .. } | Expr::Member { space, .. } = &mut self.draft.facts[base]
            && self.dialect.indexes_instantiate
        {
            *space = Space::Callee;
        }
        if let Some((name, spelled)) = self.name(action.option(Setting::Label), node) {
            self.draft.add_use(name, call, LinkKind::Call, self.tree[spelled.unwrap_or(node)].span());
        } else if let Some(mention) = self.retag(callee, LinkKind::Call) {
            self.draft.facts.uses[mention as usize].expr = call;
            self.uses[head.0 as usize] = None;
        }
        for (index, &arg) in args.iter().enumerate() {
            if let Expr::Labelled { label, at, .. } = self.draft.facts[arg] {
                let length = self.draft.facts.names.text(label).len() as u32;
                self.draft.add_label(label, call, LinkKind::Write, Span::new(at, at + length));
            }
            if self.takes_context(arg) {
                let expected = self.push(Expr::Expected { call, index: index as u32 });
                self.give_context(arg, expected);
            }
        }
        Some(call)
    }

    pub(super) fn combine(&mut self, verb: Verb, mut parts: Values) -> Option<ExprId> {
        let is_cut_beyond = |length: usize, parts: &Values| parts.len() > length && !self.here.in_type;
        if verb == Verb::Tuple {
            if is_cut_beyond(MAX_TUPLE_PARTS, &parts) {
                parts.truncate(MAX_TUPLE_PARTS);
                parts.push(self.share(Expr::Spread));
            }
        } else {
            parts.dedup();
            if verb == Verb::Union && self.here.in_type {
                self.flatten_literal_types(&mut parts);
            } else if parts.len() > MAX_PARTS {
                self.widen(&mut parts);
            }
            if parts.len() <= 1 {
                return parts.pop();
            }
            if is_cut_beyond(MAX_PARTS, &parts) {
                parts.truncate(MAX_PARTS);
                parts.push(ExprId::UNKNOWN);
            }
        }
        let list = self.draft.facts.push_list(&parts);
        Some(self.push(match verb {
            Verb::Tuple => Expr::Tuple(list),
            Verb::Union => Expr::Union(list),
            Verb::Intersection => Expr::Intersection(list),
            _ => Expr::First(list),
        }))
    }
}
