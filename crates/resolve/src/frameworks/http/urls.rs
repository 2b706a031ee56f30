//! The texts that a path or a URL may have, through constants, conditions, and the functions that build it.

use std::rc::Rc;

use naksh_model::{ContentKind, DefKind, Does, Expr, ExprId, Flags, LiteralKind};

use super::arguments::Arguments;
use super::wording::{hole, is_secret_name};
use super::{Reader, Value};
use crate::publish::Table;
use crate::resolver::types::DefRef;

const MAX_TEXTS: usize = 8;
/// How deep in a parameter a key may lie. The value of a variable may be a key of that variable.
const MAX_KEYS: u32 = 16;
pub(super) const MAX_STEPS: u32 = 600;

/// A call of a function of the workspace, whose body is being read.
pub(super) struct Frame<'w> {
    pub function: DefRef,
    pub arguments: Arguments<'w>,
    pub caller: Option<Rc<Frame<'w>>>,
}

pub(super) type Called<'f, 'w> = Option<&'f Rc<Frame<'w>>>;

impl<'w> Reader<'_, 'w> {
    /// The text of a route's path. Of a setting with a default, it is the default.
    pub(super) fn path_text(&mut self, path: Value) -> String {
        let mut texts = self.texts(path, None);
        texts.sort_unstable();
        texts.dedup();
        let mut known = texts.iter().filter(|text| !text.contains("${"));
        match (known.next(), known.next()) {
            (Some(only), None) => only.clone(),
            (None, _) if !texts.is_empty() => texts[0].clone(),
            _ => self.hole_for(path),
        }
    }

    pub(super) fn texts(&mut self, value: Value, frame: Called<'_, 'w>) -> Vec<String> {
        if frame.is_some() {
            return self.texts_of(value, frame, true);
        }
        let steps = std::mem::replace(&mut self.steps, MAX_STEPS);
        let texts = self.texts_of(value, None, true);
        self.steps = steps;
        texts
    }

    fn hole_for(&self, (file, expr): Value) -> String {
        hole(self.resolver.facts(file).final_name(expr).unwrap_or("value"))
    }

    /// Only what `leads` a URL is followed into functions: a later part is mostly an id.
    fn texts_of(&mut self, written: Value, frame: Called<'_, 'w>, leads: bool) -> Vec<String> {
        if self.steps == 0 {
            return vec![self.hole_for(written)];
        }
        self.steps -= 1;
        let (file, expr) = self.resolver.written_value(written.0, written.1);
        let facts = self.resolver.facts(file);
        let mut texts = match (facts.content(expr, ContentKind::Text), facts[expr]) {
            (Some(parts), _) => {
                let mut texts = vec![String::new()];
                for &part in parts {
                    let is_first = leads && texts.iter().all(String::is_empty);
                    let ends = self.texts_of((file, part), frame, is_first);
                    let joined = texts.iter().flat_map(|start| ends.iter().map(move |end| format!("{start}{end}")));
                    texts = joined.take(MAX_TEXTS).collect();
                }
                texts
            }
            (_, Expr::Literal { kind: LiteralKind::String | LiteralKind::Number | LiteralKind::Word, .. }) => {
                let name = self.resolver.facts(written.0).final_name(written.1);
                let text = self.resolver.constant_text(file, expr);
                Vec::from_iter(text.filter(|text| text.contains('/') || !name.is_some_and(is_secret_name)))
            }
            (_, Expr::Union(parts) | Expr::First(parts)) => {
                facts[parts].iter().flat_map(|&part| self.texts_of((file, part), frame, leads)).collect()
            }
            (_, Expr::Call { .. }) if leads => self.texts_of_call((file, expr), frame),
            (_, Expr::Name { .. } | Expr::Member { .. }) => match self.given((file, expr), frame, 0) {
                Some((given, caller)) => self.texts_of(given, caller.as_ref(), leads),
                None => match self.named_by_helper((file, expr)) {
                    Some(name) => vec![name],
                    None => self.texts_of_bindings((file, expr), frame, leads),
                },
            },
            _ => Vec::new(),
        };
        texts.dedup();
        texts.truncate(MAX_TEXTS);
        if texts.is_empty() { vec![self.hole_for(written)] } else { texts }
    }

    /// What the caller gave for a parameter, or for a key of one, with the call in which that stands.
    fn given(
        &mut self,
        (file, expr): Value,
        frame: Called<'_, 'w>,
        keys: u32,
    ) -> Option<(Value, Option<Rc<Frame<'w>>>)> {
        let facts = self.resolver.facts(file);
        let parameter = match facts[expr] {
            _ if frame.is_none() || keys > MAX_KEYS => return None,
            Expr::Member { object, name, .. } => {
                let object = self.resolver.written_value(file, object);
                let (object, caller) = self.given(object, frame, keys + 1)?;
                return Some((self.key_of(object, facts.names.text(name))?, caller));
            }
            Expr::Def(id) => DefRef { file, id },
            Expr::Name { .. } => *self.resolver.own_defs(file, expr).first()?,
            _ => return None,
        };
        let function = self.resolver.container(parameter)?;
        let frame = std::iter::successors(frame, |frame| frame.caller.as_ref()).find(|it| it.function == function)?;
        let argument = self.argument_for(parameter, frame.arguments)?;
        Some(((frame.arguments.file, argument), frame.caller.clone()))
    }

    pub(super) fn argument_for(&self, parameter: DefRef, arguments: Arguments) -> Option<ExprId> {
        let facts = self.resolver.facts(parameter.file);
        let callers = self.resolver.facts(arguments.file);
        let is_named = |arg: &ExprId| match callers[*arg] {
            Expr::Labelled { label, .. } => Some(callers.names.name(label)) == facts.name_of(parameter.id),
            _ => false,
        };
        let all = facts[facts.container(parameter.id)?].params().iter();
        let place = all.filter(|&&id| !facts[id].flags.contains(Flags::RECEIVER)).position(|&id| id == parameter.id)?;
        arguments.list.iter().copied().find(is_named).or_else(|| self.positional(arguments).get(place).copied())
    }

    /// For a variable that several lines or branches bind.
    fn texts_of_bindings(&mut self, (file, expr): Value, frame: Called<'_, 'w>, leads: bool) -> Vec<String> {
        let defs = self.resolver.own_defs(file, expr);
        let mut texts = Vec::new();
        for variable in defs.iter().filter(|_| defs.len() > 1) {
            let def = self.resolver.def(*variable);
            let value = def.value.filter(|_| def.kind == DefKind::Variable).unwrap_or(ExprId::UNKNOWN);
            texts.extend(self.texts_of((variable.file, value), frame, leads));
        }
        texts
    }

    fn texts_of_call(&mut self, call: Value, frame: Called<'_, 'w>) -> Vec<String> {
        let arguments = self.arguments(call);
        match self.match_call(call) {
            Some(matched) if matched.rule.does == Does::Reverse => {
                return Vec::from_iter(self.word(arguments, &matched.rule.name).map(|name| format!("@{name}")));
            }
            Some(matched) if matched.rule.does == Does::Format => {
                let Some(form) = self.among(arguments, &matched.rule.path) else { return Vec::new() };
                let forms = self.texts_of(form, frame, true);
                return forms.iter().map(|form| self.fill(form, arguments, frame)).collect();
            }
            _ => {}
        }
        if let Some(name) = self.callee_of(call).and_then(|callee| self.named_by_helper(callee)) {
            return vec![name];
        }
        if let Some(receiver) = self.receiver_of(call).filter(|_| self.called_name(call).starts_with("format")) {
            return self.texts_of(receiver, frame, true);
        }
        let Some(function) = self.function_called(call) else { return Vec::new() };
        let inner = Rc::new(Frame { function, arguments, caller: frame.cloned() });
        self.read_body_of(function);
        let results = self.results_of(function);
        results.into_iter().flat_map(|result| self.texts_of((function.file, result), Some(&inner), true)).collect()
    }

    fn fill(&mut self, form: &str, arguments: Arguments<'w>, frame: Called<'_, 'w>) -> String {
        let mut values = self.positional(arguments).into_iter().skip(1);
        let mut parts = form.split('%');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let filled = values.next().map(|value| self.texts_of((arguments.file, value), frame, false));
            text += &filled.and_then(|texts| texts.into_iter().next()).unwrap_or_else(|| hole("value"));
            text += part.split_once(char::is_alphabetic).map_or("", |(_, rest)| rest);
        }
        text
    }

    /// `@name`, for a function that a framework makes for the route of that name.
    pub(super) fn named_by_helper(&mut self, (file, expr): Value) -> Option<String> {
        let facts = self.resolver.facts(file);
        let Expr::Name { name, .. } = facts[expr] else { return None };
        let mut endings = self.frameworks.iter().flat_map(|framework| &framework.routes.helper_endings);
        let route = endings.find_map(|ending| facts.names.text(name).strip_suffix(ending.as_str()))?;
        self.resolver.own_defs(file, expr).is_empty().then(|| format!("@{route}"))
    }

    /// The one function of the workspace that a call runs. It may have been handed to a library, which gave it back.
    pub(super) fn function_called(&mut self, call: Value) -> Option<DefRef> {
        let callee = self.callee_of(call)?;
        let (file, callee) = self.resolver.written_value(callee.0, callee.1);
        let facts = self.resolver.facts(file);
        let defs = match facts[callee] {
            Expr::Call { args, callee, .. } if self.resolver.own_defs(file, callee).is_empty() => {
                self.resolver.own_defs(file, *facts[args].first()?)
            }
            _ => self.resolver.own_defs(file, callee),
        };
        let has_body = |def: &DefRef| {
            let def = self.resolver.def(*def);
            def.kind == DefKind::Function && !def.flags.contains(Flags::SIGNATURE)
        };
        let mut functions = defs.into_iter().filter(has_body);
        functions.next().filter(|_| functions.next().is_none())
    }

    /// No digest of a definition covers its body, so this depends on all of its file.
    pub(super) fn read_body_of(&mut self, function: DefRef) {
        self.resolver.depend_on(function.file, |id| Table::Bodies.entry(id));
    }

    pub(super) fn results_of(&self, function: DefRef) -> Vec<ExprId> {
        let facts = self.resolver.facts(function.file);
        let mut results = facts[function.id].shape.as_ref().map(|shape| shape.results.clone()).unwrap_or_default();
        if results.is_empty() {
            let returned =
                facts.conversions.iter().filter(|it| super::routers::returner(facts, it) == Some(function.id));
            results.extend(returned.map(|conversion| conversion.given));
        }
        results
    }
}
