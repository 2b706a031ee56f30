//! The calls that send a request: those of a client, and those of the project's own functions around one.

use std::rc::Rc;

use naksh_model::{ANY_METHOD, ContentKind, Does, Expr, ExprId, Facts, LinkKind, Request, RouteRule, Use};

use super::urls::{Called, Frame, MAX_STEPS};
use super::wording::{hole, is_url, join, method_in, method_of_value, without_query};
use super::{Reader, Value};
use crate::resolver::types::DefRef;

/// How many of the project's functions may stand between a call and the client.
const MAX_WRAPPERS: u32 = 5;
/// A function of another file is read only if it has a parameter of such a name.
const URL_PARAMETERS: [&str; 10] =
    ["url", "uri", "path", "pathname", "endpoint", "route", "resource", "input", "apiPath", "urlPath"];

struct Sent {
    method: String,
    urls: Vec<String>,
}

impl<'w> Reader<'_, 'w> {
    pub(super) fn read_request(&mut self, mention: &Use) {
        let call = (self.home, mention.expr);
        let has_path = self.arguments(call).list.iter().any(|&arg| is_written_as_path(self.facts, arg));
        if !has_path && self.match_call(call).is_none() {
            return;
        }
        self.steps = MAX_STEPS;
        for Sent { method, urls } in self.sent_by(call, None, 0) {
            let request = Request { method, urls, is_sent: true, within: mention.within, line: mention.line };
            if self.http.requests.last() != Some(&request) {
                self.http.requests.push(request);
            }
        }
    }

    pub(super) fn read_reverse(&mut self, mention: &Use, rule: &RouteRule) {
        let Some(name) = self.word(self.arguments((self.home, mention.expr)), &rule.name) else { return };
        let Use { within, line, .. } = *mention;
        let urls = vec![format!("@{name}")];
        self.http.requests.push(Request { method: ANY_METHOD.to_owned(), urls, is_sent: false, within, line });
    }

    fn sent_by(&mut self, call: Value, frame: Called<'_, 'w>, depth: u32) -> Vec<Sent> {
        let Some(callee) = self.callee_of(call) else { return Vec::new() };
        let is_variable = matches!(self.resolver.facts(callee.0)[callee.1], Expr::Name { .. });
        let matched = self.match_call(call).or_else(|| is_variable.then(|| self.match_names(callee))?);
        if let Some(matched) = matched {
            let is_request = matched.rule.does == Does::Request;
            return Vec::from_iter(is_request.then(|| self.sent_to_client(call, matched.rule, frame)).flatten());
        }
        let Some(function) = self.function_called(call).filter(|&it| depth < MAX_WRAPPERS && self.may_wrap(it)) else {
            return Vec::new();
        };
        self.read_body_of(function);
        let inner = Rc::new(Frame { function, arguments: self.arguments(call), caller: frame.cloned() });
        let facts = self.resolver.facts(function.file);
        let body = facts[function.id].span;
        let mut sent = Vec::new();
        for mention in facts.uses.iter().filter(|it| it.kind == LinkKind::Call && body.contains(it.at)) {
            let call = (function.file, mention.expr);
            if self.steps > 0 && self.passes_url_on(call, &inner) {
                sent.extend(self.sent_by(call, Some(&inner), depth + 1));
            }
        }
        sent
    }

    fn may_wrap(&self, function: DefRef) -> bool {
        let facts = self.resolver.facts(function.file);
        let mut names = facts[function.id].params().iter().filter_map(|&id| facts[id].name);
        names.any(|name| URL_PARAMETERS.contains(&facts.names.text(name).trim_start_matches('$')))
    }

    /// Whether an argument of `call` has a URL that is made from what the function around it was given.
    fn passes_url_on(&mut self, call: Value, frame: &Rc<Frame<'w>>) -> bool {
        let arguments = self.arguments(call);
        let blind = Rc::new(Frame { function: frame.function, arguments: arguments.without_any(), caller: None });
        let mut values: Vec<Value> = arguments.list.iter().map(|&arg| (call.0, arg)).collect();
        values.extend(values.clone().into_iter().filter_map(|value| self.key_of(value, "url")));
        values.into_iter().any(|value| {
            let texts = self.texts(value, Some(frame));
            texts.iter().any(|text| is_url(text)) && texts != self.texts(value, Some(&blind))
        })
    }

    fn sent_to_client(&mut self, call: Value, rule: &RouteRule, frame: Called<'_, 'w>) -> Option<Sent> {
        let url = self.argument(call, &rule.path)?;
        let mut urls: Vec<String> = self.texts(url, frame).iter().map(|url| without_query(url).to_owned()).collect();
        let bases = self.bases_of(call, rule);
        for url in std::mem::take(&mut urls) {
            let is_whole = url.starts_with(['@', '$']) || url.contains("://");
            match &bases {
                _ if is_whole => urls.push(url),
                Some(bases) => urls.extend(bases.iter().map(|base| join(base, &url))),
                // Its client may be given a base anywhere.
                None if !rule.base.0.is_empty() => urls.extend([join("/", &url), join(&hole("base"), &url)]),
                None if self.adds_slash(call, rule) && !url.is_empty() => urls.push(join("/", &url)),
                None => urls.push(url),
            }
        }
        urls.retain(|url| is_url(url) && !(rule.ignores_root && url == "/"));
        urls.sort_unstable();
        urls.dedup();
        let method = match self.argument(call, &rule.method) {
            Some(given) => self.method_given(given, frame),
            None if self.may_hide_method(call, rule, url) => self.method_in_options(call, frame),
            None => method_in(self.called_name(call)).or(rule.default_method.as_deref()),
        };
        (!urls.is_empty()).then(|| Sent { method: method.unwrap_or(ANY_METHOD).to_owned(), urls })
    }

    /// A call on anything but the test itself, or what its methods give, may be given any kind of key.
    pub(super) fn adds_slash(&self, call: Value, rule: &RouteRule) -> bool {
        let facts = self.resolver.facts(call.0);
        let first = std::iter::successors(Some(call), |&link| self.receiver_of(link)).last().unwrap_or(call);
        let is_on_test = matches!(facts[first.1], Expr::This(_)) || facts.final_name(first.1) == Some("$this");
        rule.adds_slash && (first == call || is_on_test)
    }

    /// The uses of the functions that a framework makes to give the path of each named route.
    pub(super) fn read_helpers(&mut self) {
        for mention in self.facts.uses.iter().filter(|it| it.kind != LinkKind::Import) {
            let helper = self.callee_of((self.home, mention.expr)).unwrap_or((self.home, mention.expr));
            if let Some(url) = self.named_by_helper(helper) {
                let Use { within, line, .. } = *mention;
                let method = ANY_METHOD.to_owned();
                self.http.requests.push(Request { method, urls: vec![url], is_sent: false, within, line });
            }
        }
    }

    fn method_given(&mut self, given: Value, frame: Called<'_, 'w>) -> Option<&'static str> {
        // A constant of a library is a hole that has its name.
        let texts = self.texts(given, frame);
        let mut methods = texts.iter().map(|text| method_of_value(text));
        methods.next()?.filter(|&first| methods.all(|other| other == Some(first)))
    }

    /// Whether a call has options that are not all written in it.
    fn may_hide_method(&mut self, call: Value, rule: &RouteRule, url: Value) -> bool {
        let facts = self.resolver.facts(call.0);
        let is_open = |&arg: &ExprId| match facts[arg] {
            _ if (call.0, arg) == url => false,
            Expr::Def(def) => facts[def].flags.contains(naksh_model::Flags::INCOMPLETE),
            Expr::Labelled { .. } | Expr::Literal { .. } => false,
            _ => true,
        };
        let is_named = method_in(self.called_name(call)).is_some();
        !is_named && !rule.method.0.is_empty() && self.arguments(call).list.iter().any(is_open)
    }

    /// The method among the options that the first caller gave, if it gave any.
    fn method_in_options(&mut self, call: Value, frame: Called<'_, 'w>) -> Option<&'static str> {
        let frames = std::iter::successors(frame, |frame| frame.caller.as_ref());
        let arguments = frames.last().map_or(self.arguments(call), |first| first.arguments);
        let method = arguments.list.iter().find_map(|&arg| self.key_of((arguments.file, arg), "method"));
        match method {
            Some(method) => self.method_given(method, None),
            None if frame.is_some() && arguments.list.len() == 1 => Some("GET"),
            None => None,
        }
    }

    /// What the call that made the client puts before its paths.
    fn bases_of(&mut self, call: Value, rule: &RouteRule) -> Option<Vec<String>> {
        let mut base = self.argument(call, &rule.base);
        let mut client = self.receiver_of(call).or(self.callee_of(call));
        for _ in 0..MAX_WRAPPERS {
            let Some((file, expr)) = client.filter(|_| base.is_none() && !rule.base.0.is_empty()) else { break };
            let maker = self.resolver.written_value(file, expr);
            base = self.argument(maker, &rule.base);
            client = self.receiver_of(maker);
        }
        Some(self.texts(base?, None))
    }
}

/// It costs little enough to ask of every argument.
fn is_written_as_path(facts: &Facts, arg: ExprId) -> bool {
    let is_path = |&part: &ExprId| facts.string(part).is_some_and(|text| text.starts_with('/') && text.len() > 1);
    match facts[arg] {
        Expr::Labelled { value, .. } => is_written_as_path(facts, value),
        Expr::Literal { text: Some(_), .. } if is_path(&arg) => true,
        _ => facts.content(arg, ContentKind::Text).is_some_and(|parts| {
            parts.iter().take(2).any(is_path) || parts.first().is_some_and(|&first| is_written_as_path(facts, first))
        }),
    }
}
