//! The class that an expression is about, through queries, relations, builders and stores whose types no code declares.

use naksh_model::bindings::{Among, Gives, Model};
use naksh_model::{DefKind, Expr, ExprId, FileId, Flags, LangItem, Name, ScopeId};

use super::selection::value_call;
use crate::resolver::Resolver;
use crate::resolver::types::{DefRef, Ty, Type};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mode {
    Class,
    One,
    /// A query, a builder or a store.
    Many,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Subject {
    pub class: DefRef,
    pub mode: Mode,
    /// For a store, the place of its rule, and the type that its object is said to have.
    pub store: Option<(usize, Option<DefRef>)>,
}

impl Subject {
    pub fn new(class: DefRef, mode: Mode) -> Subject {
        Subject { class, mode, store: None }
    }

    fn with(self, mode: Mode) -> Subject {
        Subject { mode, ..self }
    }
}

impl<'w> Resolver<'w> {
    pub(super) fn subject(&mut self, file: FileId, expr: ExprId) -> Option<Subject> {
        if let Some(&known) = self.memo.bound.subjects.get(&(file, expr)) {
            return known;
        }
        self.memo.bound.subjects.insert((file, expr), None);
        let found = self.deeper(|this| this.find_subject(file, expr)).flatten().or_else(|| {
            let ty = self.value(file, expr);
            self.subject_of_type(ty)
        });
        self.memo.bound.subjects.insert((file, expr), found);
        found
    }

    pub(super) fn subject_of_type(&mut self, ty: Ty) -> Option<Subject> {
        let apparent = self.apparent(ty);
        let (instance, mode) = match self.types[apparent] {
            Type::Class(instance) => (self.apparent(instance), Mode::Class),
            _ => (apparent, Mode::One),
        };
        match self.types[instance] {
            Type::Instance { def, .. } if self.is_own(def) => Some(Subject::new(def, mode)),
            _ => None,
        }
    }

    /// The rule by which a class is a model.
    pub(super) fn model_rule(&mut self, class: DefRef) -> Option<&'static Model> {
        if let Some(&known) = self.memo.bound.models.get(&class) {
            return known;
        }
        let rules = self.bound_rules(|bindings| &bindings.models);
        let found = rules.into_iter().find(|rule| rule.stores.is_empty() && self.selects(&rule.what, class));
        self.memo.bound.models.insert(class, found);
        found
    }

    fn find_subject(&mut self, file: FileId, expr: ExprId) -> Option<Subject> {
        let facts = self.facts(file);
        match facts[expr] {
            Expr::Name { name, scope, .. } => self.subject_of_name(file, expr, scope, facts.names.text(name), false),
            Expr::Member { object, name, .. } => {
                let text = facts.names.text(name);
                self.subject_of_member(file, object, text, false).or_else(|| self.subject_of_client(file, expr, text))
            }
            Expr::Call { callee, args, .. } => self.subject_of_call(file, callee, &facts[args]),
            Expr::Await(inner) => self.subject(file, inner),
            Expr::First(options) => facts[options].iter().find_map(|&option| self.subject(file, option)),
            Expr::Union(parts) => self.subject_of_all(facts[parts].iter().map(|&part| (file, part)).collect()),
            _ => None,
        }
    }

    fn subject_of_all(&mut self, mut exprs: Vec<(FileId, ExprId)>) -> Option<Subject> {
        exprs.retain(|&(file, expr)| self.value(file, expr) != Ty::NOTHING);
        let (&(file, expr), others) = exprs.split_first()?;
        let first = self.subject(file, expr)?;
        others.iter().all(|&(file, other)| self.subject(file, other) == Some(first)).then_some(first)
    }

    fn subject_of_name(
        &mut self,
        file: FileId,
        expr: ExprId,
        scope: ScopeId,
        text: &str,
        is_called: bool,
    ) -> Option<Subject> {
        let defs = self.own_defs(file, expr);
        let is_member = |def: &DefRef| self.container(*def).is_some_and(|holder| self.def(holder).kind.has_members());
        if self.dialect(file).implicit_this && defs.iter().all(is_member) {
            let this = self.this(file, scope);
            let this = self.subject_of_type(this)?;
            return self.step_to(this, text, is_called);
        }
        match defs[..] {
            _ if is_called => None,
            [only] if self.def(only).kind == DefKind::Parameter => self.subject_of_parameter(only),
            _ => {
                let value = |def: &DefRef| {
                    Some((def.file, self.def(*def).value.filter(|_| self.def(*def).kind == DefKind::Variable)?))
                };
                let values = defs.iter().map(value).collect::<Option<Vec<_>>>()?;
                self.subject_of_all(values)
            }
        }
    }

    /// A store hands its object to the function that selects from it.
    fn subject_of_parameter(&mut self, parameter: DefRef) -> Option<Subject> {
        let facts = self.facts(parameter.file);
        let function = self.def(self.container(parameter)?);
        let Expr::Expected { call, index: 0 } = facts[function.shape.as_ref()?.context?] else { return None };
        let Expr::Call { callee, .. } = facts[call] else { return None };
        let store = if let Expr::Member { object, .. } = facts[callee] { object } else { callee };
        let store =
            self.subject(parameter.file, store).filter(|store| store.store.is_some() && store.mode == Mode::Many)?;
        (function.params().first() == Some(&parameter.id)).then_some(store.with(Mode::One))
    }

    fn subject_of_member(&mut self, file: FileId, object: ExprId, text: &str, is_called: bool) -> Option<Subject> {
        let holder = self.subject(file, object)?;
        self.step_to(holder, text, is_called)
    }

    /// For `client.order`, where only a generated client declares that member.
    pub(super) fn subject_of_client(&mut self, file: FileId, expr: ExprId, text: &str) -> Option<Subject> {
        let rules = self.bound_rules(|bindings| &bindings.models);
        let rule = rules.into_iter().find(|rule| !rule.clients.is_empty())?;
        let class =
            self.known_among(Among::Classes, text).into_iter().find(|&class| self.selects(&rule.what, class))?;
        let defs = self.own_defs(file, expr);
        let is_declared = !defs.iter().all(|def| rule.clients.has(self.path(def.file)));
        let names = self.outside_names(file, expr);
        let is_of_client = names.is_empty() || names.iter().any(|name| rule.clients.has(name));
        (is_of_client && !is_declared).then_some(Subject::new(class, Mode::Many))
    }

    fn subject_of_call(&mut self, file: FileId, callee: ExprId, args: &[ExprId]) -> Option<Subject> {
        let facts = self.facts(file);
        let head = if let Expr::Apply { base, .. } = facts[callee] { base } else { callee };
        let name = facts.final_name(head).unwrap_or_default();
        for (place, rule) in self.bound_rules(|bindings| &bindings.models).into_iter().enumerate() {
            if rule.loaders.has(name) {
                let strings = args.iter().map(|&arg| facts.string(arg)).collect::<Option<Vec<_>>>()?;
                return Some(Subject::new(self.class_named(file, &strings.join("."))?, Mode::Class));
            }
            if rule.finders.has(name) {
                return self.subject(file, *args.first()?).map(|found| found.with(Mode::One));
            }
            let maker = if let Expr::Call { callee, .. } = facts[head] { callee } else { callee };
            if !rule.stores.is_empty() && self.is_outside(file, maker, &rule.stores) {
                return self.store(file, maker, *args.first()?, place);
            }
        }
        let stepped = match facts[head] {
            Expr::Member { object, .. } => self.subject_of_member(file, object, name, true),
            Expr::Name { scope, .. } => self.subject_of_name(file, head, scope, name, true),
            _ => None,
        };
        if stepped.is_some() {
            return stepped;
        }
        if args.is_empty()
            && let Some(store) = self.subject(file, head).filter(|callee| callee.store.is_some())
        {
            return self.step_to(store, "()", true);
        }
        let [function] = self.own_defs(file, head)[..] else { return None };
        let def = self.def(function);
        let shape = def.shape.as_ref().filter(|_| def.kind == DefKind::Function && def.value.is_none())?;
        self.subject_of_all(shape.results.iter().map(|&result| (function.file, result)).collect())
    }

    /// `setup` is the function that returns the store's object, perhaps inside calls that wrap it.
    fn store(&mut self, file: FileId, maker: ExprId, mut setup: ExprId, rule: usize) -> Option<Subject> {
        let facts = self.facts(file);
        while let Expr::Call { args, .. } = facts[setup] {
            setup = *facts[args].first()?;
        }
        let Expr::Def(function) = facts[setup] else { return None };
        let Expr::Def(object) = facts[*facts[function].shape.as_ref()?.results.first()?] else { return None };
        let declared = match facts[maker] {
            Expr::Apply { args, .. } => facts[args].first().map(|&written| self.ty(file, written)),
            _ => None,
        };
        let declared = declared.and_then(|ty| self.subject_of_type(ty)).map(|subject| subject.class);
        Some(Subject { class: DefRef { file, id: object }, mode: Mode::Many, store: Some((rule, declared)) })
    }

    /// What a member of `holder` is about.
    fn step_to(&mut self, holder: Subject, text: &str, is_called: bool) -> Option<Subject> {
        let rule = match holder.store {
            Some((place, _)) => Some(self.bound_rules(|bindings| &bindings.models)[place]),
            None => self.model_rule(holder.class),
        };
        if holder.mode == Mode::Many && text == LangItem::Item.text() {
            return Some(holder.with(Mode::One));
        }
        let declared = self.nearest_own_member(holder.class, text);
        if let Some(member) = declared
            && let Some((related, relation)) = self.relation(member)
            && (holder.mode == Mode::One || relation.to_own)
        {
            let is_many = relation.is_many || relation.is_query_when_called && is_called;
            let class = if relation.to_own { holder.class } else { related? };
            return Some(Subject::new(class, if is_many { Mode::Many } else { Mode::One }));
        }
        if let Some(made) = self.made_member(holder, text) {
            return match made.rule.gives {
                Gives::Query => Some(holder.with(Mode::Many)),
                Gives::Value => {
                    let ty = self.def_value(made.def);
                    self.subject_of_type(ty)
                }
                Gives::Unknown => None,
            };
        }
        let rule = rule?;
        let maker =
            declared.and_then(|def| self.facts(def.file).final_name(value_call(self.facts(def.file), def.id)?.0));
        let is_written =
            declared.is_some_and(|def| self.def(def).kind == DefKind::Function && holder.mode != Mode::Many);
        if rule.many.has(text) && !is_written || maker.is_some_and(|maker| rule.managers.has(maker)) {
            return Some(holder.with(Mode::Many));
        }
        if rule.one.has(text) && holder.mode != Mode::One && !is_written {
            return Some(holder.with(Mode::One));
        }
        let reverse = (holder.mode == Mode::One && declared.is_none()).then(|| self.reverse(holder.class, text))??;
        Some(Subject::new(reverse.class, if reverse.is_many { Mode::Many } else { Mode::One }))
    }

    /// The nearest member of this name that a class or one of its bases in the workspace declares.
    pub(super) fn nearest_own_member(&mut self, class: DefRef, text: &str) -> Option<DefRef> {
        let name = Name::of(text);
        let mut members = Vec::new();
        for holder in self.with_own_bases(class) {
            let Some(body) = self.def(holder).body() else { continue };
            members.extend(self.facts(holder.file).defs_named(body, name).map(|id| holder.sibling(id)));
        }
        members.retain(|&member| self.def(member).kind != DefKind::Generic);
        // An assignment in a method writes to the field that a base declares.
        let declared = members.iter().find(|&&member| !self.def(member).flags.contains(Flags::ASSIGNED));
        declared.or(members.first()).copied()
    }

    /// Whether one of the two classes is the other, or derives from it.
    pub(super) fn are_kin(&mut self, one: DefRef, other: DefRef) -> bool {
        [(one, other), (other, one)].into_iter().any(|(heir, base)| {
            let instance = self.instance(heir, &[]);
            self.lineage(instance).ancestors.iter().any(|ancestor| ancestor.def == base)
        })
    }
}
