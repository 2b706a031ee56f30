//! Finds the argument that a rule speaks of: by its place, by its label, in an object, or in a chain of calls.

use naksh_model::{
    ANY_METHOD, Argument, ArgumentPlace, ContentKind, DefKind, Expr, ExprId, FileId, Flags, LiteralKind, Name,
    RouteRule,
};
use rustc_hash::FxHashMap;

use super::wording::{method_in, method_of_value};
use super::{Reader, Value};

/// The arguments of a call or of an attribute.
#[derive(Clone, Copy)]
pub(super) struct Arguments<'w> {
    pub file: FileId,
    pub list: &'w [ExprId],
    pub call: Option<ExprId>,
}

impl<'w> Reader<'_, 'w> {
    pub(super) fn arguments(&self, (file, call): Value) -> Arguments<'w> {
        let facts = self.resolver.facts(file);
        let list = if let Expr::Call { args, .. } = facts[call] { &facts[args] } else { &[][..] };
        Arguments { file, list, call: Some(call) }
    }

    pub(super) fn callee_of(&self, (file, call): Value) -> Option<Value> {
        let facts = self.resolver.facts(file);
        let Expr::Call { callee, .. } = facts[call] else { return None };
        Some((file, if let Expr::Apply { base, .. } = facts[callee] { base } else { callee }))
    }

    /// `a` in `a.b`.
    pub(super) fn receiver_in(&self, (file, callee): Value) -> Option<Value> {
        match self.resolver.facts(file)[callee] {
            Expr::Apply { base, .. } => self.receiver_in((file, base)),
            Expr::Member { object, .. } => Some((file, object)),
            _ => None,
        }
    }

    pub(super) fn receiver_of(&self, call: Value) -> Option<Value> {
        self.receiver_in(self.callee_of(call)?)
    }

    pub(super) fn called_name(&self, call: Value) -> &'w str {
        self.callee_of(call).and_then(|(file, callee)| self.resolver.facts(file).final_name(callee)).unwrap_or_default()
    }

    pub(super) fn argument(&mut self, call: Value, wanted: &Argument) -> Option<Value> {
        self.among(self.arguments(call), wanted)
    }

    pub(super) fn among(&mut self, arguments: Arguments<'w>, wanted: &Argument) -> Option<Value> {
        wanted.0.iter().find_map(|place| match place {
            ArgumentPlace::Position(position) => {
                let plain = self.positional(arguments);
                let index = if *position < 0 { plain.len() as i32 + position } else { *position };
                let found = (arguments.file, *plain.get(usize::try_from(index).ok()?)?);
                (!self.is_options(found)).then_some(found)
            }
            ArgumentPlace::Label(label) => match label.strip_suffix("()") {
                Some(name) => {
                    let link = self.in_chain((arguments.file, arguments.call?), name)?;
                    // Several arguments are a list.
                    Some(if let [only] = self.arguments(link).list { (link.0, *only) } else { link })
                }
                None => self.labelled(arguments, label),
            },
        })
    }

    /// An entry whose key is a string counts as two arguments.
    pub(super) fn positional(&self, Arguments { file, list, .. }: Arguments) -> Vec<ExprId> {
        let facts = self.resolver.facts(file);
        let mut plain = Vec::new();
        for &arg in list {
            match (facts[arg], facts.content(arg, ContentKind::Items)) {
                (Expr::Labelled { .. }, _) => {}
                (Expr::Def(def), _) if facts[def].flags.contains(Flags::TRAILING) => {}
                (Expr::Spread, Some(&[key, value])) if self.symbol_text((file, key)).is_none() => {
                    plain.extend([key, value]);
                }
                (Expr::Spread, Some(_)) => {}
                _ => plain.push(arg),
            }
        }
        plain
    }

    pub(super) fn symbol_text(&self, (file, expr): Value) -> Option<&'w str> {
        let facts = self.resolver.facts(file);
        match facts[*facts.content(expr, ContentKind::Text)?.first()?] {
            Expr::Literal { kind: LiteralKind::Word, text, .. } => {
                Some(facts.names.text(text?).trim_start_matches(':'))
            }
            _ => None,
        }
    }

    /// Whether it is written as an object or a dictionary, whose keys are labels.
    fn is_options(&self, (file, expr): Value) -> bool {
        let facts = self.resolver.facts(file);
        let items = facts.content(expr, ContentKind::Items).unwrap_or_default();
        matches!(facts[expr], Expr::Def(def) if facts[def].kind == DefKind::Object)
            || items.first().is_some_and(|&first| matches!(facts[first], Expr::Labelled { .. }))
    }

    fn entry(&self, file: FileId, entries: &[ExprId], wanted: &str) -> Option<Value> {
        let facts = self.resolver.facts(file);
        entries.iter().find_map(|&entry| match (facts[entry], facts.content(entry, ContentKind::Items)) {
            (Expr::Labelled { label, value, .. }, _) if facts.names.text(label) == wanted => Some((file, value)),
            (Expr::Spread, Some(&[key, value])) if self.symbol_text((file, key)) == Some(wanted) => Some((file, value)),
            _ => None,
        })
    }

    fn labelled(&mut self, arguments: Arguments<'w>, label: &str) -> Option<Value> {
        let found = self.entry(arguments.file, arguments.list, label);
        found.or_else(|| {
            self.positional(arguments).into_iter().find_map(|arg| self.key_of((arguments.file, arg), label))
        })
    }

    pub(super) fn key_of(&mut self, (file, object): Value, key: &str) -> Option<Value> {
        let (file, object) = self.resolver.written_value(file, object);
        let facts = self.resolver.facts(file);
        match facts[object] {
            Expr::Def(def) if facts[def].kind == DefKind::Object => {
                let member = facts.defs_named(facts[def].body()?, Name::of(key)).next()?;
                let value = facts[member].value.filter(|_| !facts[member].kind.is_callable());
                // A function that has become the key is no expression any more.
                Some((file, value.or_else(|| self.expr_of_def(file, member)).unwrap_or(ExprId::UNKNOWN)))
            }
            _ => {
                let (file, entries) = self.resolver.written_items(file, object)?;
                self.entry(file, entries, key)
            }
        }
    }

    fn expr_of_def(&self, file: FileId, def: naksh_model::DefId) -> Option<ExprId> {
        let place = self.resolver.facts(file).exprs.iter().position(|expr| *expr == Expr::Def(def))?;
        Some(ExprId(place as u32))
    }

    /// The call named `name` before or after `call` in its chain.
    fn in_chain(&mut self, call: Value, name: &str) -> Option<Value> {
        let mut before = std::iter::successors(self.receiver_of(call), |&link| self.receiver_of(link));
        if let Some(link) = before.find(|&link| self.called_name(link) == name) {
            return Some(link);
        }
        if call.0 != self.home {
            return None;
        }
        if self.chains.is_none() {
            let next = self.calls().filter_map(|it| Some((self.receiver_of((self.home, it.expr))?.1, it.expr)));
            self.chains = Some(next.collect::<FxHashMap<_, _>>());
        }
        let chains = self.chains.as_ref()?;
        let mut after = std::iter::successors(chains.get(&call.1), |link| chains.get(link));
        after.find(|&&link| self.called_name((self.home, link)) == name).map(|&link| (self.home, link))
    }

    /// The items of a list, or else the one value.
    pub(super) fn each_of(&mut self, (file, expr): Value) -> Vec<Value> {
        match self.resolver.written_items(file, expr) {
            Some((file, items)) => items.iter().map(|&item| (file, item)).collect(),
            None => vec![(file, expr)],
        }
    }

    /// The known words of a list, of a single value, or of the arguments of a call in a chain.
    pub(super) fn words(&mut self, (file, expr): Value) -> Vec<String> {
        let facts = self.resolver.facts(file);
        let items = match facts[expr] {
            Expr::Call { args, .. } => facts[args].iter().map(|&arg| (file, arg)).collect(),
            _ => self.each_of((file, expr)),
        };
        let word = |(file, item)| {
            let spelled = self.resolver.facts(file).final_name(item).map(str::to_owned);
            self.resolver.constant_text(file, item).or(spelled)
        };
        items.into_iter().filter_map(word).collect()
    }

    pub(super) fn word(&mut self, arguments: Arguments<'w>, wanted: &Argument) -> Option<String> {
        let (file, expr) = self.among(arguments, wanted)?;
        self.resolver.constant_text(file, expr)
    }

    /// `called` is the name of the call or of the attribute.
    pub(super) fn methods(&mut self, arguments: Arguments<'w>, rule: &RouteRule, called: &str) -> Vec<String> {
        let mut methods: Vec<String> = match self.among(arguments, &rule.method) {
            Some(given) => {
                self.words(given).iter().filter_map(|word| method_of_value(word)).map(str::to_owned).collect()
            }
            None => Vec::from_iter(method_in(called).or(rule.default_method.as_deref()).map(str::to_owned)),
        };
        if methods.is_empty() {
            methods.push(ANY_METHOD.to_owned());
        }
        methods
    }

    /// Each path of a list, or the one path. `None` if none is given.
    pub(super) fn paths(&mut self, arguments: Arguments<'w>, rule: &RouteRule) -> Option<Vec<String>> {
        let given = self.among(arguments, &rule.path)?;
        let mut paths: Vec<String> = self.each_of(given).into_iter().map(|path| self.path_text(path)).collect();
        for path in &mut paths {
            if rule.is_pattern {
                *path = super::wording::path_of_pattern(path);
            }
            if let Some(form) = &rule.form {
                *path = form.replace("{}", path);
            }
        }
        (!paths.is_empty()).then_some(paths)
    }

    pub(super) fn prefixes(&mut self, arguments: Arguments<'w>, rule: &RouteRule) -> Vec<String> {
        self.paths(arguments, rule).unwrap_or_else(|| vec![String::new()])
    }
}

impl Arguments<'_> {
    pub fn without_any(self) -> Self {
        Arguments { list: &[], ..self }
    }
}
