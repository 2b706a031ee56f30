//! Which rule holds for a call or an attribute.

use naksh_model::{DefKind, Does, Expr, ExprId, FileId, Flags, Name};

use super::{Match, Reader, Value};

impl Reader<'_, '_> {
    pub(super) fn match_call(&mut self, (file, call): Value) -> Option<Match> {
        let Expr::Call { callee, .. } = self.resolver.facts(file)[call] else { return None };
        let last_names = self.resolver.last_names(file, callee);
        let is_named = |last: &Name| self.frameworks.iter().any(|framework| framework.routes.has_call_named(*last));
        if !last_names.iter().any(is_named) || file == self.home && self.decorators.contains(&callee) {
            return None;
        }
        if let Some(&known) = self.matches.get(&(file, call)) {
            return known;
        }
        self.matches.insert((file, call), None);
        let found = self.match_names((file, callee)).or_else(|| self.presume((file, callee), Some(call)));
        self.matches.insert((file, call), found);
        found
    }

    pub(super) fn match_attribute(&mut self, (file, callee): Value) -> Option<Match> {
        let last_names = self.resolver.last_names(file, callee);
        let is_named = |last: &Name| self.frameworks.iter().any(|framework| framework.routes.has_call_named(*last));
        if !last_names.iter().any(is_named) {
            return None;
        }
        self.match_names((file, callee)).or_else(|| self.presume((file, callee), None))
    }

    /// Whatever the callee is called where it is used.
    pub(super) fn match_names(&mut self, (file, callee): Value) -> Option<Match> {
        let names = self.resolver.outside_names(file, callee);
        if names.is_empty() {
            return None;
        }
        self.rules_in(file).into_iter().find(|matched| names.iter().any(|name| matched.rule.names.has(name)))
    }

    fn rules_in(&self, file: FileId) -> Vec<Match> {
        let path = self.resolver.path(file);
        let mut all = Vec::new();
        for &framework in &self.frameworks {
            for rule in &framework.routes.calls {
                if rule.files.is_empty() || rule.files.iter().any(|part| path.contains(part.as_str())) {
                    all.push(Match { framework, rule });
                }
            }
        }
        all
    }

    /// For a receiver whose origin is not known. `call` is `None` for an attribute.
    fn presume(&mut self, (file, callee): Value, call: Option<ExprId>) -> Option<Match> {
        let facts = self.resolver.facts(file);
        let last_names = self.resolver.last_names(file, callee);
        let receiver = self.receiver_in((file, callee));
        let written = receiver.and_then(|(_, receiver)| facts.final_name(receiver));
        let mut rules = self.rules_in(file);
        rules.retain(|matched| last_names.iter().any(|&last| matched.rule.names.may_end_in(last)));
        for wanted in written.into_iter().chain(["*"]) {
            for &matched in rules.iter().filter(|it| it.rule.receivers.iter().any(|name| name == wanted)) {
                let is_request = matched.rule.does == Does::Request;
                let is_open = match receiver {
                    _ if is_request && wanted == "*" => true,
                    Some(receiver) if is_request => {
                        self.resolver.own_defs(file, callee).is_empty() && {
                            self.is_untyped(receiver) || self.resolver.outside_names(file, receiver.1).is_empty()
                        }
                    }
                    Some(receiver) => self.is_untyped(receiver),
                    None => false,
                };
                if is_open && call.is_none_or(|call| self.looks_right((file, call), matched)) {
                    return Some(matched);
                }
            }
        }
        None
    }

    fn looks_right(&mut self, call: Value, Match { rule, framework }: Match) -> bool {
        if !matches!(rule.does, Does::Route | Does::Request) {
            return true;
        }
        let Some(path) = self.argument(call, &rule.path) else { return false };
        let has_path =
            self.adds_slash(call, rule) || self.texts(path, None).iter().any(|text| super::wording::is_url(text));
        if !has_path || rule.does == Does::Request {
            return has_path;
        }
        let Some(handler) = self.argument(call, &rule.handler).filter(|&handler| handler != path) else { return false };
        let is_result = matches!(self.resolver.facts(handler.0)[handler.1], Expr::Call { args, .. } if args.len == 0);
        self.steps = self.steps.max(super::urls::MAX_STEPS);
        let handler = self.handler_of(framework, handler, None);
        !is_result && (handler.is_inline || handler.function.is_some())
    }

    /// Whether it is a parameter without a type, or a name that nothing binds.
    pub(super) fn is_untyped(&mut self, (file, expr): Value) -> bool {
        let facts = self.resolver.facts(file);
        let Expr::Name { name, .. } = facts[expr] else { return false };
        match self.resolver.own_defs(file, expr)[..] {
            [] => {
                let is_bound = facts.defs.iter().any(|def| def.name == Some(name) && def.kind == DefKind::Alias);
                !is_bound && facts.globs.iter().all(|glob| !glob.flags.contains(Flags::SELF_NAMED))
            }
            [only] => {
                let def = self.resolver.def(only);
                def.kind == DefKind::Parameter && !def.flags.intersects(Flags::TYPED | Flags::RECEIVER)
            }
            _ => false,
        }
    }
}
