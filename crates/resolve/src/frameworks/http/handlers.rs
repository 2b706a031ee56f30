//! Finds the function or class that serves a route, whether code names it or a string does.

use naksh_model::{DefKind, Expr, Framework, Name, Space};

use super::wording::camel_case;
use super::{Group, Reader, Value};
use crate::resolver::Sense;
use crate::resolver::types::DefRef;

#[derive(Clone, Copy, Default)]
pub(super) struct Handler {
    pub function: Option<DefRef>,
    /// The class of which the framework makes an object.
    pub class: Option<DefRef>,
    /// It is written in the call that declares the route.
    pub is_inline: bool,
}

impl Handler {
    fn is_found(&self) -> bool {
        self.function.is_some() || self.class.is_some() || self.is_inline
    }
}

#[derive(Clone)]
pub(super) enum Controller {
    Class(DefRef),
    /// It is looked for in the namespace of the group in which it is used.
    Named(String),
}

impl Reader<'_, '_> {
    pub(super) fn handler_of(&mut self, framework: &Framework, value: Value, group: Option<&Group>) -> Handler {
        let (file, expr) = value;
        let facts = self.resolver.facts(file);
        if let Some(separator) = framework.routes.controllers.separator {
            if let Some(text) = self.resolver.constant_text(file, expr) {
                return match text.split_once(separator) {
                    Some((class, method)) => {
                        self.action_of(framework, Some(&Controller::Named(class.to_owned())), method, group)
                    }
                    None => self.action_of(framework, group.and_then(|it| it.controller.as_ref()), &text, group),
                };
            }
            if let [class, (file, method)] = self.each_of(value)[..] {
                let class = self.controller_of(class);
                let method = self.resolver.constant_text(file, method).unwrap_or_default();
                return self.action_of(framework, class.as_ref(), &method, group);
            }
        }
        match facts[expr] {
            Expr::Def(id) if facts[id].kind == DefKind::Function => {
                let function = Some(DefRef { file, id }).filter(|_| facts[id].symbol.is_some());
                Handler { function, class: None, is_inline: function.is_none() }
            }
            Expr::Name { .. } | Expr::Member { .. } | Expr::Module { .. } => self.named_handler(framework, value),
            Expr::Tuple(items) | Expr::Keyed { entries: items, .. } => {
                facts[items].last().map(|&last| self.handler_of(framework, (file, last), None)).unwrap_or_default()
            }
            Expr::Labelled { value, .. } | Expr::Apply { base: value, .. } => {
                self.handler_of(framework, (file, value), None)
            }
            Expr::Call { .. } => self.wrapped_handler(framework, value),
            _ => Handler::default(),
        }
    }

    fn named_handler(&mut self, framework: &Framework, (file, expr): Value) -> Handler {
        let Some(&found) = self.resolver.own_defs(file, expr).last() else { return Handler::default() };
        let def = self.resolver.def(found);
        if matches!(def.kind, DefKind::Class | DefKind::Struct) {
            let method = framework.routes.controllers.method.as_deref();
            let function = method.and_then(|method| self.member_of(found, method));
            return Handler { function, class: Some(found), is_inline: false };
        }
        let value = def.value.filter(|_| def.kind == DefKind::Variable);
        let is_data = value.is_some_and(|value| {
            matches!(self.resolver.facts(found.file)[value], Expr::Literal { .. } | Expr::Def(_) | Expr::Keyed { .. })
        });
        let mut handler = Handler::default();
        if let Some(value) = value.filter(|_| self.steps > 0) {
            self.steps -= self.steps.min(100);
            handler = self.handler_of(framework, (found.file, value), None);
        }
        // The code that a variable wraps is that variable's.
        let is_own_code = def.kind.is_callable() || def.kind == DefKind::Variable && !is_data;
        if handler.function.is_none() && handler.class.is_none() {
            handler = Handler::default();
            handler.function = Some(found).filter(|_| is_own_code && def.symbol.is_some());
        }
        handler
    }

    /// For `View.as_view()`, `guard(show)`, `show.bind(this)` and `make()`.
    fn wrapped_handler(&mut self, framework: &Framework, call: Value) -> Handler {
        let receiver = self.receiver_of(call).map(|receiver| self.handler_of(framework, receiver, None));
        let receiver = receiver.unwrap_or_default();
        let is_function = receiver.function.is_some_and(|function| self.resolver.def(function).kind.is_callable());
        let callee = self.callee_of(call);
        let is_own = callee.is_some_and(|(file, callee)| !self.resolver.own_defs(file, callee).is_empty());
        if !is_own && (receiver.class.is_some() || is_function) {
            return receiver;
        }
        for arg in self.positional(self.arguments(call)).into_iter().rev() {
            let is_text = self.resolver.facts(call.0).string(arg).is_some();
            let handler = if is_text { Handler::default() } else { self.handler_of(framework, (call.0, arg), None) };
            let is_variable = handler.function.is_some_and(|it| !self.resolver.def(it).kind.is_callable());
            if handler.is_found() && !(is_variable && is_own) {
                return handler;
            }
        }
        callee.map(|callee| self.named_handler(framework, callee)).unwrap_or_default()
    }

    pub(super) fn controller_of(&mut self, (file, expr): Value) -> Option<Controller> {
        if let Some(text) = self.resolver.constant_text(file, expr) {
            return Some(Controller::Named(text));
        }
        let defs = self.resolver.own_defs(file, expr);
        defs.into_iter().find(|&def| self.resolver.def(def).kind.has_members()).map(Controller::Class)
    }

    pub(super) fn class_of(&mut self, framework: &Framework, it: &Controller, group: Option<&Group>) -> Option<DefRef> {
        let name = match it {
            Controller::Class(class) => return Some(*class),
            Controller::Named(name) => name,
        };
        let controllers = &framework.routes.controllers;
        let module = group.filter(|_| !name.starts_with(['/', '\\'])).map_or("", |group| &group.module);
        let whole = format!("{module}/{name}{}", controllers.suffix.as_deref().unwrap_or_default());
        let root = self.resolver.namespace_of(self.home, naksh_model::ScopeId::FILE)?;
        ["", &controllers.namespace].into_iter().find_map(|outer| {
            let parts = outer.split('.').chain(whole.split(['/', '\\'])).filter(|part| !part.is_empty());
            let qualified = parts.fold(root, |outer, part| outer.join(Name::of(&camel_case(part))));
            self.resolver.published(qualified).into_iter().find(|&def| self.resolver.def(def).kind == DefKind::Class)
        })
    }

    pub(super) fn action_of(
        &mut self,
        framework: &Framework,
        controller: Option<&Controller>,
        action: &str,
        group: Option<&Group>,
    ) -> Handler {
        let class = controller.and_then(|controller| self.class_of(framework, controller, group));
        Handler { function: class.and_then(|class| self.member_of(class, action)), class, is_inline: false }
    }

    /// What a class declares or inherits in the workspace.
    pub(super) fn member_of(&mut self, class: DefRef, name: &str) -> Option<DefRef> {
        let instance = self.resolver.instance(class, &[]);
        match self.resolver.own_member(instance, Name::of(name), Space::Any).first()? {
            Sense::Defs(group) => group.iter().map(|hit| hit.def).find(|&def| self.resolver.is_own(def)),
            _ => None,
        }
    }
}
