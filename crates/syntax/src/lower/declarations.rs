//! Verbs that define types, functions, modules and imports, and give them their parts.

use naksh_model::{
    Conversion, DefId, DefKind, Expr, ExprId, Flags, Glob, LinkKind, NameId, Position, Reach, ScopeId, Shape, Span,
    Unpacking,
};

use super::{Lowerer, Values};
use crate::draft::Site;
use crate::rules::{Action, Setting, Term, Verb};
use crate::tree::NodeId;

/// Later stages walk up through namespaces for every name, so the parts beyond this open none.
const MAX_NAMESPACE_DEPTH: usize = 64;

impl<'a> Lowerer<'a> {
    /// `convert(given, wanted)` pairs them in order, or each with the only one. By default, with the function's results.
    pub(super) fn convert(&mut self, action: &'a Action, node: NodeId) {
        let nodes = self.nodes(action.args.first(), node);
        let mut wanted = self.all_values(&action.args[1..], node);
        if let Some(owner) = self.owner().filter(|_| action.args.len() == 1) {
            let tuple = self.expected_result(owner);
            wanted = (0..nodes.len() as u32)
                .map(|index| if nodes.len() == 1 { tuple } else { self.share(Expr::Nth { tuple, index }) })
                .collect();
        }
        for (&given, &wanted) in nodes.iter().zip(wanted.iter().cycle()) {
            if let Some(&value) = self.visit(given).first() {
                self.add_conversion(value, wanted, given);
            }
        }
    }

    pub(super) fn add_conversion(&mut self, given: ExprId, wanted: ExprId, node: NodeId) {
        // A condition is read once for each branch.
        let mut latest = self.draft.facts.conversions.iter().rev().take(8);
        let is_repeat = latest.any(|earlier| earlier.span == self.tree[node].span() && earlier.wanted == wanted);
        if !is_repeat && !matches!(self.draft.facts[given], Expr::Unknown | Expr::Nothing) {
            self.draft.facts.conversions.push(Conversion { given, wanted, span: self.tree[node].span(), line: 0 });
        }
    }

    /// `unpack(parts, value: tuple)`. By default the tuple is the function's results. Gives the tuple.
    pub(super) fn unpack(&mut self, action: &'a Action, node: NodeId) -> Option<ExprId> {
        let tuple = match action.option(Setting::Value) {
            Some(term) => self.value(Some(term), node).filter(|&tuple| tuple != ExprId::UNKNOWN)?,
            None => self.expected_result(self.owner()?),
        };
        let count = self.nodes(action.args.first(), node).len() as u32;
        let flags = self.flags(action, node);
        self.draft.facts.unpackings.push(Unpacking {
            tuple,
            count,
            allows_more: flags.contains(Flags::VARIADIC),
            is_of_fields: flags.contains(Flags::FIELD),
            span: self.tree[node].span(),
            line: 0,
        });
        Some(tuple)
    }

    /// A value of the type that `function` should return.
    fn expected_result(&mut self, function: DefId) -> ExprId {
        let call = self.share(Expr::Def(function));
        self.share(Expr::Expected { call, index: 0 })
    }

    /// The bytes of the type that `term` reads.
    pub(super) fn written_type(&self, action: &Action, term: Option<&Term>, node: NodeId) -> Span {
        let Some(written) = term.and_then(|term| self.first_node(term, node)) else { return Span::default() };
        let from = self.nodes(action.option(Setting::From), node).first().copied().unwrap_or(written);
        Span::new(self.tree[from].start.min(self.tree[written].start), self.tree[written].end)
    }

    pub(super) fn define(&mut self, kind: DefKind, action: &'a Action, node: NodeId) -> Option<ExprId> {
        let named = self.name(action.args.first(), node);
        let flags = self.flags(action, node);
        let whole = self.nodes(action.option(Setting::Span), node).first().copied().unwrap_or(node);
        let def = self.add(kind, named, flags, whole);
        self.set_visibility(def, self.choose(&action.visibilities, node));
        if kind == DefKind::Generic {
            self.shape().into_iter().for_each(|shape| shape.generics.push(def));
        } else {
            if self.dialect.rebinding && !flags.contains(Flags::EARLY) {
                self.draft.facts[def].reach = Some(self.reach(self.tree[node].end));
            }
            if self.dialect.defines_globally && flags.contains(Flags::FILE_LOCAL) {
                self.draft.facts[def].reach = Some(self.reach(self.tree[node].start));
            }
            self.enter(def);
        }
        let first_expr = self.draft.facts.exprs.len();
        let bounds = self.types(action.option(Setting::Type), node);
        self.mark_header(first_expr);
        self.draft.facts[def].value =
            self.combine(Verb::Intersection, bounds).or_else(|| self.value(action.option(Setting::Value), node));
        let value = self.push(Expr::Def(def));
        if let Some(context) = self.value(action.option(Setting::Context), node) {
            self.give_context(value, context);
        }
        Some(value)
    }

    /// The names in a type's header cannot be inherited members, since they say what it inherits from.
    fn mark_header(&mut self, first_expr: usize) {
        for expr in self.draft.facts.exprs[first_expr..].iter_mut().filter(|_| self.dialect.implicit_this) {
            if let Expr::Name { at, .. } = expr {
                *at = Position::InHeader;
            }
        }
    }

    fn enter(&mut self, def: DefId) {
        self.here.scope = self.draft.add_body(def, self.here.scope);
        (self.here.marks, self.here.branch) = (None, (u32::MAX, u32::MAX));
    }

    pub(super) fn add(
        &mut self,
        kind: DefKind,
        named: Option<(NameId, Option<NodeId>)>,
        flags: Flags,
        node: NodeId,
    ) -> DefId {
        let marks = self.here.marks.filter(|_| named.is_some());
        let whole = marks.map_or(node, |marks| marks.wrapper);
        let site = self.site(node, whole, named.and_then(|(_, spelled)| spelled));
        let scope = if flags.contains(Flags::HOISTED) { self.function_scope() } else { self.here.scope };
        let flags = flags | marks.map_or(Flags::empty(), |marks| marks.flags);
        let def = self.draft.add_def(kind, named.map(|(name, _)| name), scope, flags, site);
        self.set_visibility(def, marks.and_then(|marks| marks.visibility).or_else(|| self.section_around(scope, node)));
        def
    }

    /// `whole` is `node`, or what wraps it with `export` or decorators.
    pub(super) fn site(&self, node: NodeId, whole: NodeId, spelled: Option<NodeId>) -> Site {
        let is_first = self.tree.earlier_siblings(node).all(|earlier| self.tree[earlier].kind != self.tree[node].kind);
        let whole = if is_first { whole } else { node };
        let start = self.tree[whole].start.min(self.tree[node].start);
        let mut doc_at = start;
        for earlier in self.tree.earlier_siblings(whole).take_while(|&earlier| self.tree[earlier].is_comment) {
            let gap = self.text.get(self.tree[earlier].end as usize..doc_at as usize).unwrap_or_default();
            if gap.matches('\n').count() > 1 {
                break;
            }
            doc_at = self.tree[earlier].start;
        }
        let unnamed = Span::new(self.tree[node].start, self.tree[node].start);
        let name = spelled.map_or(unnamed, |spelled| self.tree[spelled].span());
        Site { span: Span::new(start, self.tree[node].end), name, doc_at, declared: Span::default(), node: Some(node) }
    }

    pub(super) fn reach(&self, from: u32) -> Reach {
        Reach { from, until: self.here.branch.0, resumes: self.here.branch.1 }
    }

    /// The nearest scope that is not a block.
    pub(super) fn function_scope(&self) -> ScopeId {
        let facts = &self.draft.facts;
        facts.scope_chain(self.here.scope).find(|&scope| facts[scope].owner.is_some()).unwrap_or(ScopeId::FILE)
    }

    /// The definition whose parts are being read.
    pub(super) fn owner(&self) -> Option<DefId> {
        self.draft.facts[self.function_scope()].owner
    }

    pub(super) fn shape(&mut self) -> Option<&mut Shape> {
        let owner = self.owner()?;
        self.draft.facts[owner].shape.as_deref_mut()
    }

    pub(super) fn types(&mut self, term: Option<&'a Term>, node: NodeId) -> Values {
        let Some(term) = term else { return Values::new() };
        let was_in_type = std::mem::replace(&mut self.here.in_type, true);
        let types = self.values(term, node);
        self.here.in_type = was_in_type;
        types
    }

    pub(super) fn declare(&mut self, action: &'a Action, node: NodeId) -> Option<()> {
        let (first, flags) = (action.args.first(), self.flags(action, node));
        match action.verb {
            Verb::Package if flags.contains(Flags::SELF_NAMED) => {
                self.draft.facts.package = Some(self.name(first, node)?.0)
            }
            Verb::Package => {
                if !flags.contains(Flags::OPEN) {
                    self.here.scope = ScopeId::FILE;
                }
                self.open_namespaces(first, flags | Flags::HIDDEN, node);
                self.package = Some((self.tree.parent(node)?, self.here.scope));
            }
            Verb::Namespace => self.open_namespaces(first, flags, node),
            Verb::Import => {
                let target = self.value(action.args.get(1), node)?;
                let mut named = self.name(first, node)?;
                let last = named.1.filter(|_| flags.contains(Flags::SELF_NAMED)).and_then(|it| self.parts_of(it).pop());
                named.0 = last.map_or(named.0, |(name, _)| name);
                let alias = self.add(DefKind::Alias, Some(named), flags - Flags::SELF_NAMED, node);
                if let Some((_, span)) = last {
                    self.draft.sites[alias.0 as usize].name = span;
                }
                self.set_visibility(alias, self.choose(&action.visibilities, node));
                self.draft.facts[alias].value = Some(target);
                self.draft.facts[alias].reach = self.dialect.rebinding.then(|| self.reach(self.tree[node].end));
            }
            Verb::Glob => {
                let module = self.value(first, node)?;
                let flags = flags | self.here.marks.map_or(Flags::empty(), |marks| marks.flags);
                let visibility = self.here.marks.and_then(|marks| marks.visibility).unwrap_or_default();
                let scope = if flags.contains(Flags::HOISTED) { ScopeId::FILE } else { self.here.scope };
                self.draft.facts.globs.push(Glob { scope, module, flags, visibility });
            }
            Verb::Bound => {
                let (name, _) = self.name(first, node)?;
                let mut bounds = self.types(action.args.get(1), node);
                let facts = &self.draft.facts;
                let owners = facts.scope_chain(self.here.scope).filter_map(|scope| facts[scope].owner);
                let generic =
                    *owners.flat_map(|owner| facts[owner].generics()).find(|&&id| facts[id].name == Some(name))?;
                bounds.extend(facts[generic].value);
                self.draft.facts[generic].value = self.combine(Verb::Intersection, bounds);
            }
            Verb::Returns => {
                let (result, owner) = (*self.types(first, node).first()?, self.owner()?);
                self.draft.facts[owner].value = Some(result);
                self.draft.sites[owner.0 as usize].declared = self.written_type(action, first, node);
            }
            Verb::Receiver => {
                let receiver = *self.types(first, node).first()?;
                self.shape()?.receiver = Some(receiver);
            }
            Verb::Result => {
                let (value, owner) = (self.value(first, node)?, self.owner()?);
                if self.takes_context(value) {
                    let context = self.expected_result(owner);
                    self.give_context(value, context);
                }
                if self.draft.facts[owner].value.is_some() {
                    let wanted = self.expected_result(owner);
                    self.add_conversion(value, wanted, self.first_node(first?, node).unwrap_or(node));
                }
                self.shape()?.results.push(value);
            }
            _ => {
                let kind = if action.verb == Verb::Extends { LinkKind::Extends } else { LinkKind::Implements };
                let first_expr = self.draft.facts.exprs.len();
                let bases: Values = match action.option(Setting::Value) {
                    Some(term) => self.values(term, node),
                    None => self.types(first, node),
                };
                let was_in_type = std::mem::replace(&mut self.here.in_type, true);
                for &base in &bases {
                    self.retag(base, kind);
                }
                self.here.in_type = was_in_type;
                self.mark_header(first_expr);
                self.shape()?.bases.extend(bases);
            }
        }
        None
    }

    /// An extension goes by the name of the type that it extends.
    pub(super) fn name_extensions(&mut self) {
        for id in self.draft.facts.def_ids() {
            let def = &self.draft.facts[id];
            if let (DefKind::Extension, None, Some(target)) = (def.kind, def.name, def.value)
                && let Expr::Name { name, .. } | Expr::Member { name, .. } | Expr::Builtin(name) =
                    self.draft.facts[self.head(target)]
            {
                self.draft.facts[id].name = Some(name);
            }
        }
    }

    /// The parts of a name such as `a.b`, `A::B` or `A\B`, each with its bytes.
    pub(super) fn parts_of(&mut self, spelled: NodeId) -> Vec<(NameId, Span)> {
        let text = self.text_of(spelled);
        let mut parts = Vec::new();
        for part in text.split(['.', ':', '\\']).map(|part| part.trim().trim_matches(['`', '"'])) {
            let start = self.tree[spelled].start as usize + (part.as_ptr() as usize - text.as_ptr() as usize);
            if !part.is_empty() && parts.len() < MAX_NAMESPACE_DEPTH {
                parts.push((self.draft.intern(part), Span::from(start..start + part.len())));
            }
        }
        parts
    }

    /// Opens a module for each part of a name. With `+unscoped`, code sees the names of the last part alone. With
    /// `+self_named`, that part is a symbol with members.
    fn open_namespaces(&mut self, term: Option<&Term>, flags: Flags, node: NodeId) {
        let Some((whole, spelled)) = self.name(term, node) else { return };
        let parts = spelled.map_or_else(|| vec![(whole, Span::default())], |spelled| self.parts_of(spelled));
        let depth = self.draft.facts.scope_chain(self.here.scope).take(MAX_NAMESPACE_DEPTH).count();
        for (place, &(name, span)) in parts.iter().enumerate().take(MAX_NAMESPACE_DEPTH - depth) {
            let is_last = place + 1 == parts.len();
            let module = if is_last && flags.contains(Flags::SELF_NAMED) {
                let module = self.add(DefKind::Mixin, Some((name, spelled)), Flags::OPEN, node);
                self.draft.sites[module.0 as usize].name = span;
                module
            } else {
                let flags = if is_last { flags - Flags::UNSCOPED } else { flags - Flags::SELF_NAMED };
                self.add(DefKind::Module, Some((name, spelled)), flags | Flags::OPEN, node)
            };
            self.enter(module);
        }
    }
}
