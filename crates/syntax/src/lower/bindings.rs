//! Verbs that bind names to values: variables, parameters, patterns, assignments and narrowing.

use naksh_model::{
    DefId, DefKind, Expr, ExprId, Flags, LinkKind, NameId, Narrowing, Position, ScopeId, Span, Visibility,
};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::Lowerer;
use crate::draft::Site;
use crate::rules::{Action, Role, Setting, Verb};
use crate::tree::NodeId;

/// The state of reading one pattern.
#[derive(Clone, Copy, Default)]
pub(super) struct Binder {
    /// The value that the pattern takes apart.
    pub subject: Option<ExprId>,
    pub position: u32,
    /// The value given to a variable whose declared type is the subject.
    initial: Option<ExprId>,
    /// Where the type of the subject is written.
    declared: Span,
    flags: Flags,
    visibility: Option<Visibility>,
    /// The declaration that holds the pattern.
    statement: NodeId,
    /// The parameter that this node names, if it is a plain name.
    parameter: Option<(DefId, NodeId)>,
}

impl<'a> Lowerer<'a> {
    pub(super) fn bind(&mut self, action: &'a Action, node: NodeId) -> Option<()> {
        let (first, second) = (action.args.first(), action.args.get(1));
        match action.verb {
            Verb::Bind => self.bind_patterns(action, node),
            Verb::Param => self.add_parameters(action, node),
            Verb::Declare => {
                let outer = self.here.binder;
                if !action.options.is_empty() {
                    self.here.binder = self.binder(action, node, false);
                }
                self.here.binder.flags |= self.flags(action, node);
                self.here.binder.visibility = self.choose(&action.visibilities, node).or(self.here.binder.visibility);
                if let Some((name, spelled)) = self.name(first, node) {
                    self.add_variable(name, spelled, node);
                }
                self.here.binder = outer;
            }
            Verb::Attribute => {
                let (name, spelled) = self.name(first, node)?;
                let visibility = self.choose(&action.visibilities, node).or(self.here.binder.visibility);
                self.add_attribute(name, spelled.unwrap_or(node), self.flags(action, node), visibility);
            }
            Verb::Assign | Verb::Expect => {
                let (targets, value) = (self.values(first?, node), self.value(second, node));
                for &target in targets.iter().filter(|_| action.verb == Verb::Assign) {
                    self.retag(target, LinkKind::Write);
                    self.assignments.extend(value.map(|value| (target, value)));
                }
                self.give_context(value?, *targets.first()?);
            }
            Verb::Holds | Verb::Fails => self.assume(action, node),
            Verb::Narrow => {
                let subject = self.value(first, node)?;
                let Expr::Name { name, .. } = self.draft.facts[subject] else { return None };
                let value = self.value(second, node)?;
                let (start, end) = self.region(action, 2, node)?;
                self.draft.facts.narrowings.push(Narrowing { name, bytes: start..end, value });
            }
            _ => {
                for spelled in self.nodes(first, node) {
                    let name = self.spelling(spelled);
                    self.outer_names.push((self.here.scope, name));
                }
            }
        }
        None
    }

    /// Reads the `type:` and `value:` of an action.
    fn binder(&mut self, action: &'a Action, node: NodeId, is_nested: bool) -> Binder {
        let outer = self.here.binder;
        let declared = self.types(action.option(Setting::Type), node).first().copied();
        let declared = declared.map(|declared| self.push(Expr::Instance(declared)));
        let initial = self.value(action.option(Setting::Value), node);
        if let Some((initial, declared)) = initial.zip(declared) {
            self.give_context(initial, declared);
            self.draft.facts.push_content(declared, naksh_model::ContentKind::Initial, &[initial]);
            let written = action.option(Setting::Value).and_then(|term| self.first_node(term, node));
            self.add_conversion(initial, declared, written.unwrap_or(node));
        }
        let mut binder = Binder { subject: declared.or(initial), initial, statement: node, parameter: None, ..outer };
        binder.declared = self.written_type(action, action.option(Setting::Type), node);
        binder.flags = self.flags(action, node);
        binder.visibility = self.choose(&action.visibilities, node);
        binder.flags.set(Flags::TYPED, declared.is_some());
        if is_nested {
            binder.visibility = binder.visibility.or(outer.visibility);
            (binder.flags, binder.statement) = (binder.flags | (outer.flags - Flags::TYPED), outer.statement);
            if action.options.is_empty() {
                // A wrapper such as `mut x` passes everything on.
                binder = Binder { flags: binder.flags | outer.flags, ..outer };
            }
        }
        binder.statement = self.nodes(action.option(Setting::Span), node).first().copied().unwrap_or(binder.statement);
        binder
    }

    fn bind_patterns(&mut self, action: &'a Action, node: NodeId) {
        let (outer, is_nested) = (self.here.binder, self.here.in_pattern);
        for (position, pattern) in self.nodes(action.args.first(), node).into_iter().enumerate() {
            self.here.binder = outer;
            if !is_nested || !action.options.is_empty() {
                self.here.binder.position = position as u32;
            }
            let mut binder = self.binder(action, node, is_nested);
            binder.parameter = binder.parameter.filter(|(_, named)| *named == node).map(|(def, _)| (def, pattern));
            self.match_pattern(pattern, binder);
        }
        self.here.binder = outer;
    }

    fn match_pattern(&mut self, pattern: NodeId, binder: Binder) {
        self.here.binder = binder;
        if self.rule_for(pattern, Role::Binding).is_some() {
            self.run(pattern, Role::Binding);
        } else if let Some(&target) = self.visit(pattern).first() {
            self.retag(target, LinkKind::Write);
        }
    }

    fn add_parameters(&mut self, action: &'a Action, node: NodeId) {
        let outer = self.here.binder;
        let patterns = self.nodes(action.args.first(), node);
        for index in 0..patterns.len().max(1) {
            let mut binder = self.binder(action, node, false);
            let Some(owner) = self.owner() else { return };
            let function = &self.draft.facts[owner];
            if function.flags.contains(Flags::RECEIVER) && function.params().is_empty() {
                binder.flags |= Flags::RECEIVER;
                binder.subject = Some(self.share(Expr::This(self.here.scope)));
            }
            let def = self.add(DefKind::Parameter, None, binder.flags, binder.statement);
            let site = &mut self.draft.sites[def.0 as usize];
            site.declared = binder.declared;
            if patterns.len() > 1 {
                // In `a, b int` the type is written with the last.
                let own = self.tree[patterns[index]].span();
                site.span = Span::new(own.start, if index + 1 == patterns.len() { site.span.end } else { own.end });
            }
            self.set_visibility(def, binder.visibility);
            self.draft.facts[def].passing = self.choose(&action.passings, node).unwrap_or_default();
            self.draft.facts[def].value = binder.subject;
            self.draft.facts[def].label = self.label(action, node);
            self.shape().into_iter().for_each(|shape| shape.params.push(def));
            match patterns.get(index) {
                Some(&pattern) => {
                    let subject = Some(self.push(Expr::Def(def)));
                    let parameter = Some((def, pattern));
                    self.match_pattern(
                        pattern,
                        Binder { subject, parameter, statement: node, declared: binder.declared, ..Binder::default() },
                    );
                }
                None => self.draft.facts[def].name = self.name(action.args.first(), node).map(|(name, _)| name),
            }
            self.here.binder = outer;
        }
    }

    /// A label that is taken from a private field loses its underscore.
    fn label(&mut self, action: &Action, node: NodeId) -> Option<NameId> {
        let (label, spelled) = self.name(action.option(Setting::Label), node)?;
        let public = spelled.filter(|_| action.args.is_empty()).and_then(|it| self.text_of(it).strip_prefix('_'));
        Some(public.filter(|rest| !rest.is_empty()).map_or(label, |rest| self.draft.intern(rest)))
    }

    fn add_variable(&mut self, name: NameId, spelled: Option<NodeId>, node: NodeId) {
        let Binder { subject, flags, visibility, statement, parameter, declared, .. } = self.here.binder;
        if let Some((def, _)) = parameter.filter(|(_, pattern)| *pattern == node) {
            self.draft.facts[def].name = Some(name);
            self.draft.sites[def.0 as usize].name = self.tree[spelled.unwrap_or(node)].span();
            let is_in_type = self.owner().is_some_and(|owner| self.draft.facts[owner].kind.has_members());
            if self.draft.facts[def].flags.contains(Flags::FIELD) && !is_in_type {
                let own_flags = self.draft.facts[def].flags & (Flags::TYPED | Flags::READONLY | Flags::OVERRIDE);
                self.add_attribute(name, spelled.unwrap_or(node), own_flags, Some(self.draft.facts[def].visibility));
            }
            return;
        }
        let scope = if flags.contains(Flags::HOISTED) { self.function_scope() } else { self.here.scope };
        let is_outer = self.outer_names.contains(&(scope, name));
        if let Some(spelled) = spelled.filter(|_| is_outer || self.may_rebind(scope)) {
            let span = self.tree[spelled].span();
            let target =
                self.push(Expr::Name { name, scope, at: Position::At(span.start), space: naksh_model::Space::Value });
            self.draft.add_use(name, target, LinkKind::Write, span);
        }
        if is_outer {
            return;
        }
        let kind = if subject.is_some_and(|value| self.is_loaded(value)) { DefKind::Alias } else { DefKind::Variable };
        let def = self.add(kind, Some((name, spelled)), flags, statement);
        if flags.contains(Flags::TYPED) {
            self.draft.sites[def.0 as usize].declared = declared;
        }
        self.set_visibility(def, visibility);
        self.draft.facts[def].value = subject;
        let facts = &self.draft.facts;
        let is_local = !facts.is_top(scope) && facts[scope].owner.is_none_or(|owner| facts[owner].kind.is_callable());
        let is_local = is_local || self.dialect.defines_globally && flags.contains(Flags::FILE_LOCAL);
        if (is_local || self.dialect.rebinding) && !flags.contains(Flags::EARLY) {
            let from = self.reached.max(self.tree[node].end.min(self.tree[spelled.unwrap_or(node)].end));
            self.draft.facts[def].reach = Some(self.reach(from));
        }
        self.adopt(def);
        self.pass_context_on(def);
    }

    /// The literals among the branches or items of a key's value stand in the place of that key's field.
    fn pass_context_on(&mut self, key: DefId) {
        let facts = &self.draft.facts;
        let Some(literal) = facts.container(key).filter(|&holder| facts[holder].kind == DefKind::Object) else {
            return;
        };
        let Some((name, value)) = facts[key].name.zip(facts[key].value) else { return };
        if !matches!(facts[value], Expr::Def(_)) && self.holds_literal(value) {
            let call = self.share(Expr::Def(literal));
            let object = self.share(Expr::Expected { call, index: 0 });
            let field = self.push(Expr::Member { object, name, space: naksh_model::Space::Any });
            self.give_context(value, field);
        }
    }

    /// Whether a binding here may be a write to a symbol that an earlier line defined.
    fn may_rebind(&self, scope: ScopeId) -> bool {
        self.dialect.rebinding && self.draft.facts.is_top(scope)
    }

    /// Whether `value` is a module or one of its members, as `require` gives.
    fn is_loaded(&self, value: ExprId) -> bool {
        match self.draft.facts[value] {
            Expr::Module { .. } => true,
            Expr::Member { object, .. } => matches!(self.draft.facts[object], Expr::Module { .. }),
            _ => false,
        }
    }

    /// A variable that is given a new function or class becomes that function or class.
    fn adopt(&mut self, variable: DefId) {
        let Some(Expr::Def(made)) = self.here.binder.initial.map(|value| self.draft.facts[value]) else { return };
        let (facts, sites) = (&mut self.draft.facts, &mut self.draft.sites);
        let (name, scope, flags, reach) = {
            let def = &facts[variable];
            (def.name, def.scope, def.flags, def.reach)
        };
        let is_prop = facts.container(variable).is_some_and(|tag| facts[tag].flags.contains(Flags::PROPS));
        if facts[made].kind == DefKind::Object || is_prop {
            facts[made].shape.iter_mut().for_each(|shape| shape.holder = shape.holder.or(name));
            return;
        }
        // Where a variable cannot be called, one that holds a lambda stays a variable.
        let is_apart = self.dialect.functions_apart && self.dialect.implicit_this;
        if is_apart || !matches!(facts[made].kind, DefKind::Function | DefKind::Class) {
            return;
        }
        // In `a = b = function () {}` it becomes only the first that it is given to.
        if !self.adopted.insert(made) {
            return;
        }
        facts[made].visibility = facts[variable].visibility;
        sites[made.0 as usize] =
            Site { declared: sites[made.0 as usize].declared, ..sites[variable.0 as usize].clone() };
        sites[variable.0 as usize].node = None;
        let (own_name, own_scope) = (facts[made].name, facts[made].scope);
        let mut kept = flags - Flags::HIDDEN - Flags::CONSTANT - Flags::ASSIGNED;
        kept.set(Flags::LAMBDA, self.dialect.implicit_this && !self.dialect.reads_call);
        let def = &mut facts[made];
        (def.name, def.scope, def.reach, def.flags) = (name, scope, reach, def.flags | kept);
        // What is left of the variable keeps the name that the function has inside itself.
        let def = &mut facts[variable];
        (def.kind, def.name, def.scope, def.flags, def.reach) =
            (DefKind::Alias, own_name, own_scope, Flags::empty(), None);
        def.value = self.here.binder.initial;
    }

    /// Defines a field of the enclosing type, from an assignment such as `self.name = value`.
    fn add_attribute(&mut self, name: NameId, spelled: NodeId, flags: Flags, visibility: Option<Visibility>) {
        let facts = &self.draft.facts;
        let owners = facts.scope_chain(self.here.scope).filter_map(|scope| facts[scope].owner);
        let holder = owners.into_iter().find_map(|owner| match facts[owner].kind {
            DefKind::Object => None,
            kind if kind.has_members() => Some(owner),
            _ if facts[owner].flags.contains(Flags::OWN_THIS) => {
                Some(facts.container(owner).filter(|&outer| facts[outer].kind.has_members()).unwrap_or(owner))
            }
            _ => None,
        });
        let Some(body) = holder.and_then(|holder| facts[holder].body()) else { return };
        let binder = self.here.binder;
        let flags = flags | (binder.flags & (Flags::TYPED | Flags::READONLY)) | Flags::ASSIGNED | Flags::UNSCOPED;
        let site = Site { declared: binder.declared, ..self.site(binder.statement, binder.statement, Some(spelled)) };
        let def = self.draft.add_def(DefKind::Variable, Some(name), body, flags, site);
        self.set_visibility(def, visibility);
        self.draft.facts[def].value = binder.subject;
    }

    /// Whether `value` is a lambda or an object literal, whose meaning depends on where it stands.
    pub(super) fn takes_context(&self, value: ExprId) -> bool {
        match self.draft.facts[value] {
            Expr::Labelled { value, .. } => self.takes_context(value),
            Expr::Def(def) => matches!(self.draft.facts[def].kind, DefKind::Function | DefKind::Object),
            _ => self.holds_literal(value) || self.open_type(value).is_some(),
        }
    }

    /// The type that `.name` leaves to its place, which rules write as `type_of(unknown())`.
    fn open_type(&self, mut value: ExprId) -> Option<ExprId> {
        let facts = &self.draft.facts;
        loop {
            value = match facts[value] {
                Expr::Call { callee: inner, .. } | Expr::Member { object: inner, .. } => inner,
                Expr::ClassOf(ty) => return (facts[ty] == Expr::TypeOf(ExprId::UNKNOWN)).then_some(ty),
                _ => return None,
            };
        }
    }

    /// Whether `value` is an object literal, or has one as a branch or an item.
    fn holds_literal(&self, value: ExprId) -> bool {
        let facts = &self.draft.facts;
        match facts[value] {
            Expr::Def(def) => facts[def].kind == DefKind::Object,
            Expr::Union(parts) | Expr::Keyed { entries: parts, .. } => {
                facts[parts].iter().any(|&part| self.holds_literal(part))
            }
            _ => false,
        }
    }

    pub(super) fn give_context(&mut self, value: ExprId, context: ExprId) {
        match self.draft.facts[value] {
            Expr::Union(parts) | Expr::Keyed { entries: parts, .. } if self.holds_literal(value) => {
                let mut context = context;
                if matches!(self.draft.facts[value], Expr::Keyed { .. }) {
                    let name = self.draft.intern(naksh_model::LangItem::Item.text());
                    context = self.push(Expr::Member { object: context, name, space: naksh_model::Space::Any });
                }
                for place in 0..parts.len as usize {
                    let part = self.draft.facts[parts][place];
                    if self.holds_literal(part) {
                        self.give_context(part, context);
                    }
                }
            }
            Expr::Labelled { value, .. } => self.give_context(value, context),
            Expr::Def(def) if self.takes_context(value) => {
                self.draft.facts[def]
                    .shape
                    .iter_mut()
                    .for_each(|shape| shape.context = shape.context.or(Some(context)));
            }
            _ => {
                if let Some(ty) = self.open_type(value) {
                    self.draft.facts[ty] = Expr::TypeOf(context);
                }
            }
        }
    }

    /// `holds(condition, from, to)`: reads a condition for what it shows about the code from one node to another.
    fn assume(&mut self, action: &'a Action, node: NodeId) {
        let Some(region) = self.region(action, 1, node) else { return };
        let role = if action.verb == Verb::Holds { Role::Holds } else { Role::Fails };
        let outer = self.here;
        for condition in self.nodes(action.args.first(), node) {
            self.visit(condition);
            (self.here.region, self.here.depth) = (region, outer.depth + 1);
            for term in self.rule_for(condition, role).filter(|_| outer.depth < 200).iter().flat_map(|rule| &rule.terms)
            {
                self.values(term, condition);
            }
            self.here = outer;
        }
    }

    fn region(&self, action: &Action, from: usize, node: NodeId) -> Option<(u32, u32)> {
        let Some(start) = action.args.get(from) else { return Some(self.here.region) };
        let starts = self.nodes(Some(start), node);
        let last = *self.nodes(action.args.get(from + 1), node).last().or(starts.last())?;
        Some((self.tree[*starts.first()?].start, self.tree[last].end))
    }

    /// A variable declared with no type holds whatever is assigned to it later.
    pub(super) fn merge_assignments(&mut self) {
        if !self.dialect.infers_results || self.assignments.is_empty() {
            return;
        }
        let facts = &self.draft.facts;
        let defs: FxHashMap<(ScopeId, NameId), DefId> =
            facts.def_ids().filter_map(|id| Some(((facts[id].scope, facts[id].name?), id))).collect();
        for (target, value) in std::mem::take(&mut self.assignments) {
            let facts = &self.draft.facts;
            let Expr::Name { name, scope, .. } = facts[target] else { continue };
            let Some(&def) = facts.scope_chain(scope).find_map(|scope| defs.get(&(scope, name))) else { continue };
            if facts[def].kind == DefKind::Variable && !facts[def].flags.contains(Flags::TYPED) {
                let mut parts: super::Values = smallvec![value];
                match facts[def].value.map(|earlier| (earlier, facts[earlier])) {
                    Some((_, Expr::Union(earlier))) => parts.insert_from_slice(0, &facts[earlier]),
                    Some((earlier, _)) => parts.insert(0, earlier),
                    None => {}
                }
                self.draft.facts[def].value = self.combine(Verb::Union, parts);
            }
        }
    }
}
