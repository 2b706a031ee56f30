//! Gives each router an id that every file works out alike, and follows routers through variables, calls and results.

use naksh_model::{
    Conversion, DefId, DefKind, Does, Expr, ExprId, Facts, FileId, Flags, Framework, MountKind, Name, RouterId, ScopeId,
};

use super::{Reader, Value};
use crate::publish::Table;
use crate::resolver::types::{DefRef, Module, Type};

/// The function that returns the value, if one does.
pub(super) fn returner(facts: &Facts, conversion: &Conversion) -> Option<DefId> {
    let wanted = match facts[conversion.wanted] {
        Expr::Nth { tuple, index: 0 } => tuple,
        _ => conversion.wanted,
    };
    let Expr::Expected { call, .. } = facts[wanted] else { return None };
    if let Expr::Def(function) = facts[call] { Some(function) } else { None }
}

fn makes_router(rule: &naksh_model::RouteRule) -> bool {
    matches!(rule.does, Does::Router | Does::Group | Does::Wrap)
}

impl Reader<'_, '_> {
    pub(super) fn file_router(&self, file: FileId) -> RouterId {
        RouterId(Name::of(self.resolver.path(file)))
    }

    /// No other file can name it.
    pub(super) fn call_router(&self, call: ExprId) -> RouterId {
        RouterId(self.file_router(self.home).0.join(Name::tag(1)).join(Name::tag(call.0.into())))
    }

    /// The routes that a framework's attributes declare.
    pub(super) fn framework_router(framework: &Framework) -> RouterId {
        RouterId(Name::tag(1).join(Name::of(&framework.name)))
    }

    /// For what another file can name, it rests only on what digests cover.
    pub(super) fn def_router(&self, at: DefRef) -> RouterId {
        let def = self.resolver.def(at);
        let facts = self.resolver.facts(at.file);
        let file = self.file_router(at.file).0;
        let container = self.resolver.container(at);
        let place = container.and_then(|it| self.resolver.def(it).params().iter().position(|&id| id == at.id));
        let is_member = container.is_some_and(|holder| self.resolver.def(holder).kind.has_members());
        let name = def.known_as().map(|name| facts.names.name(name));
        RouterId(match (container.zip(place), def.symbol, name) {
            (Some((function, place)), ..) => self.def_router(function).0.join(Name::tag(place as u64)),
            (_, Some(key), _) => file.join(Name::tag(2)).join(Name::tag(key.0.into())),
            (_, _, Some(name)) if is_member || def.scope == ScopeId::FILE => {
                container.map_or(file, |holder| self.def_router(holder).0).join(name)
            }
            _ if at.file == self.home => file.join(Name::tag(3)).join(Name::tag(at.id.0.into())),
            _ => file.join(Name::tag(4)),
        })
    }

    pub(super) fn note_same(&mut self, one: RouterId, other: RouterId) {
        if one != other && !self.http.same.contains(&(one, other)) {
            self.http.same.push((one, other));
        }
    }

    /// The router that `expr` is, if it is one.
    pub(super) fn router_of(&mut self, expr: ExprId) -> Option<RouterId> {
        let facts = self.facts;
        match facts[expr] {
            Expr::Call { .. } => self.router_of_call(expr),
            Expr::Name { .. } | Expr::Member { .. } | Expr::Module { .. } | Expr::Def(_) => self.named_router(expr),
            Expr::Instance(_) => self.router_of(facts.initial(expr)?),
            Expr::This(scope) => {
                let mut owners = facts.scope_chain(scope).filter_map(|scope| facts[scope].owner);
                let class = owners.find(|&id| facts[id].kind.has_members())?;
                Some(self.def_router(DefRef { file: self.home, id: class }))
            }
            Expr::Await(inner) | Expr::Labelled { value: inner, .. } | Expr::Nth { tuple: inner, index: 0 } => {
                self.router_of(inner)
            }
            Expr::Union(parts) | Expr::First(parts) | Expr::Intersection(parts) => {
                let routers: Vec<RouterId> = facts[parts].iter().filter_map(|&part| self.router_of(part)).collect();
                routers.windows(2).for_each(|pair| self.note_same(pair[0], pair[1]));
                routers.first().copied()
            }
            _ => None,
        }
    }

    fn named_router(&mut self, expr: ExprId) -> Option<RouterId> {
        let defs = match self.facts[expr] {
            Expr::Def(id) => smallvec::smallvec![DefRef { file: self.home, id }],
            _ => self.resolver.own_defs(self.home, expr),
        };
        let Some(&def) = defs.first() else {
            let value = self.resolver.value(self.home, expr);
            let Type::Module(Module::File(file)) = self.resolver.types[value] else { return None };
            return Some(self.file_router(file));
        };
        let router = self.def_router(def);
        if def.file == self.home && self.joined.insert(router) {
            // A field may be declared in one place and be given its value in another.
            for def in defs.into_iter().filter(|def| def.file == self.home).collect::<Vec<_>>() {
                let value = self.facts[def.id].value.filter(|_| self.facts[def.id].kind == DefKind::Variable);
                if let Some(source) = value.and_then(|value| self.router_of(value)) {
                    self.note_same(router, source);
                }
            }
        }
        Some(router)
    }

    fn router_of_call(&mut self, expr: ExprId) -> Option<RouterId> {
        let mut call = (self.home, expr);
        // A chain may be thousands of calls long.
        loop {
            let rule = self.match_call(call).map(|matched| matched.rule);
            if rule.is_some_and(|rule| makes_router(rule) && !rule.gives_receiver) {
                return Some(self.call_router(call.1));
            }
            let callee = self.callee_of(call)?;
            if rule.is_none() && !self.resolver.own_defs(self.home, callee.1).is_empty() {
                return self.named_router(callee.1);
            }
            call = self.receiver_of(call)?;
            if !matches!(self.facts[call.1], Expr::Call { .. }) {
                return self.router_of(call.1);
            }
        }
    }

    /// The routers that an argument is or holds: in a list, or wrapped in middleware.
    pub(super) fn routers_in(&mut self, (file, expr): Value) -> Vec<RouterId> {
        match self.resolver.facts(file)[expr] {
            _ if file != self.home => {
                self.resolver.own_defs(file, expr).into_iter().take(1).map(|def| self.def_router(def)).collect()
            }
            Expr::Tuple(items) | Expr::Keyed { entries: items, .. } => {
                self.facts[items].iter().filter_map(|&item| self.router_of(item)).collect()
            }
            _ => {
                let inner = self.wrapped_router(expr).unwrap_or(expr);
                Vec::from_iter(self.router_of(inner))
            }
        }
    }

    /// `expr` if it is a router, or the router that calls of middleware in it are given.
    fn wrapped_router(&mut self, expr: ExprId) -> Option<ExprId> {
        if self.is_router(expr) {
            return Some(expr);
        }
        let Expr::Call { args, .. } = self.facts[expr] else { return None };
        let facts = self.facts;
        let inner = facts[args].iter().find_map(|&arg| self.wrapped_router(arg))?;
        (self.match_call((self.home, expr)).is_none() && self.function_takes_no_router(expr)).then_some(inner)
    }

    /// Whether what a call is given may come out of it again, rather than be given routes.
    fn function_takes_no_router(&mut self, call: ExprId) -> bool {
        let Some(function) = self.function_called((self.home, call)) else { return true };
        let facts = self.resolver.facts(function.file);
        let types: Vec<ExprId> = facts[function.id].params().iter().filter_map(|&id| facts[id].value).collect();
        !types.is_empty() && !types.into_iter().any(|ty| self.has_type_of_router((function.file, ty)))
    }

    fn has_type_of_router(&mut self, (file, expr): Value) -> bool {
        let names = self.resolver.outside_names(file, expr);
        names.iter().any(|name| self.frameworks.iter().any(|framework| framework.routes.routers.has(name)))
    }

    fn is_named_as_router(&self, name: &str) -> bool {
        let mut rules = self.frameworks.iter().flat_map(|framework| &framework.routes.calls);
        rules.any(|rule| rule.does == Does::Route && rule.receivers.iter().any(|receiver| receiver == name))
    }

    pub(super) fn is_router(&mut self, expr: ExprId) -> bool {
        let value = (self.home, expr);
        match self.facts[expr] {
            Expr::Literal { .. } | Expr::Def(_) | Expr::Unknown => false,
            Expr::Labelled { value, .. } => self.is_router(value),
            _ if self.has_type_of_router(value) => true,
            Expr::Instance(_) => self.facts.initial(expr).is_some_and(|initial| self.is_router(initial)),
            Expr::Name { name, .. } => self.is_named_as_router(self.facts.names.text(name)) && self.is_untyped(value),
            Expr::Call { .. } => self.match_call(value).is_some_and(|matched| makes_router(matched.rule)),
            _ => false,
        }
    }

    fn may_handle_routers(&self) -> bool {
        let facts = self.facts;
        let is_server = |it: &&&Framework| !it.routes.routers.is_empty();
        let imports_one = |expr: &Expr| match *expr {
            Expr::Module { specifier, .. } => {
                self.frameworks.iter().filter(is_server).any(|framework| framework.owns(facts.names.text(specifier)))
            }
            _ => false,
        };
        let is_router_type = |name| self.frameworks.iter().any(|it| it.routes.routers.may_end_in(name));
        !self.joined.is_empty()
            || !self.http.mounts.is_empty()
            || facts.uses.iter().any(|mention| match mention.kind {
                naksh_model::LinkKind::Import => imports_one(&facts[mention.expr]),
                naksh_model::LinkKind::Type => is_router_type(facts.names.name(mention.name)),
                _ => false,
            })
    }

    /// Notes where the file's routers go: into variables and fields, out of functions, and into their parameters.
    pub(super) fn follow_routers(&mut self) {
        let passes_untyped = |this: &Self| {
            let is_untyped = |def: &&naksh_model::Def| def.kind == DefKind::Parameter && def.value.is_none();
            let mut names = this.facts.defs.iter().filter(is_untyped).filter_map(|def| def.name);
            names.any(|name| this.is_named_as_router(this.facts.names.text(name)))
        };
        if !self.may_handle_routers() && !passes_untyped(self) {
            return;
        }
        let facts = self.facts;
        for id in facts.def_ids() {
            let def = &facts[id];
            let values = match (def.kind, &def.shape) {
                (DefKind::Variable, _) => def.value.as_slice(),
                (DefKind::Function, Some(shape)) => &shape.results,
                _ => &[],
            };
            for &value in values {
                self.join_if_router(value, |this| Some(this.def_router(DefRef { file: this.home, id })));
            }
        }
        for conversion in &facts.conversions {
            let returned = returner(facts, conversion).and_then(|_| self.wrapped_router(conversion.given));
            self.join_if_router(returned.unwrap_or(conversion.given), |this| match returner(facts, conversion) {
                Some(id) => Some(this.def_router(DefRef { file: this.home, id })),
                None => this.router_of(conversion.wanted),
            });
        }
        for mention in self.calls() {
            if self.match_call((self.home, mention.expr)).is_none() {
                self.follow_into_call(mention.expr);
            }
        }
    }

    fn join_if_router(&mut self, value: ExprId, holder: impl FnOnce(&mut Self) -> Option<RouterId>) {
        if self.is_router(value)
            && let Some((router, holder)) = self.router_of(value).zip(holder(self))
        {
            self.note_same(holder, router);
        }
    }

    /// The routes that a function adds to a parameter are served under each router that it is given.
    fn follow_into_call(&mut self, call: ExprId) {
        let arguments = self.arguments((self.home, call));
        let receiver = self.receiver_of((self.home, call)).filter(|_| self.resolver.dialect(self.home).implicit_this);
        let receiver = receiver.map(|(_, receiver)| receiver).filter(|&receiver| self.is_router(receiver));
        if receiver.is_none() && !arguments.list.iter().any(|&arg| self.is_router(arg)) {
            return;
        }
        let mut functions = self.resolver.callees(self.home, call).targets.clone();
        // The type of a library's router is unknown, so no call on one is linked to an extension.
        if functions.is_empty() && receiver.is_some() {
            let name = Name::of(self.called_name((self.home, call)));
            functions
                .extend(self.resolver.published(Table::AddedMember.entry_in(self.resolver.dialect(self.home), name)));
        }
        functions.retain(|function| self.resolver.is_own(*function));
        for function in functions {
            let facts = self.resolver.facts(function.file);
            for &id in facts[function.id].params() {
                let parameter = function.sibling(id);
                let is_receiver = facts[id].flags.contains(Flags::RECEIVER);
                let given = if is_receiver { receiver } else { self.argument_for(parameter, arguments) };
                if let Some(router) = given.filter(|&given| self.is_router(given)).and_then(|it| self.router_of(it)) {
                    self.mount(self.def_router(parameter), router, "", MountKind::Plain);
                }
            }
        }
    }
}
