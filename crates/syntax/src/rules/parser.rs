//! Reads rule files and binds their names to one grammar's node kinds and fields.

use naksh_model::Flags;
use serde::de::DeserializeOwned;
use serde::de::value::{Error as ValueError, StrDeserializer};
use tree_sitter::Language;

use super::selector::{Axis, Step};
use super::{Action, Condition, Role, Rule, Rules, Selector, Term, Test, Verbs};
use crate::pattern::Pattern;

type Parsed<T> = Result<T, String>;

fn forks(grammar: &Language) -> Vec<bool> {
    const TOKENS: [&str; 18] = [
        "if", "elif", "elsif", "elseif", "unless", "guard", "for", "foreach", "while", "until", "case", "catch",
        "except", "rescue", "&&", "||", "and", "or",
    ];
    // Python writes its conditional expression with an `if`, which is counted already.
    let has_ternary = grammar.id_for_node_kind("?", false) != 0;
    let is_fork =
        |kind: u16| match (grammar.node_kind_for_id(kind).unwrap_or_default(), grammar.node_kind_is_named(kind)) {
            (token, false) => TOKENS.contains(&token),
            ("conditional_expression" | "ternary_expression", _) => has_ternary,
            (name, _) => ["match_arm", "when_entry"].contains(&name),
        };
    (0..grammar.node_kind_count() as u16).map(is_fork).collect()
}

/// Compiles rule files, given as (name, text). Rules of earlier files take precedence.
pub fn compile<V: Verbs>(grammar: &Language, files: &[(&str, &str)]) -> Parsed<Rules<V>> {
    let mut rules = Rules {
        by_kind: vec![Default::default(); grammar.node_kind_count()],
        forks: forks(grammar),
        kinds: crate::tree::Kinds::of(grammar),
        rules: Vec::new(),
        tokens: Vec::new(),
        unknown_names: Vec::new(),
    };
    for (file, text) in files {
        let mut snippets: Vec<(String, String)> = Vec::new();
        for (line, entry) in entries(text) {
            let expand = |text: &str| {
                snippets.iter().fold(text.trim().to_owned(), |text, (name, body)| text.replace(name, body))
            };
            if let Some((name, body)) = entry.strip_prefix("let ").and_then(|rest| rest.split_once('=')) {
                snippets.push((name.trim().to_owned(), expand(body)));
                // Longest first, so that `$CALL` does not take the start of `$CALLEE`.
                snippets.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
            } else {
                let entry = expand(&entry);
                let mut parser = Parser { rest: &entry, grammar, rules: &mut rules };
                parser.rule().map_err(|problem| format!("{file}:{line}: {problem}"))?;
            }
        }
    }
    Ok(rules)
}

/// Each entry with the number of its first line. An indented line continues the one before.
fn entries(text: &str) -> Vec<(usize, String)> {
    let mut entries: Vec<(usize, String)> = Vec::new();
    for (index, line) in text.lines().enumerate() {
        match entries.last_mut() {
            _ if line.trim().is_empty() || line.trim_start().starts_with('#') => {}
            Some((_, entry)) if line.starts_with(' ') => entry.push_str(line),
            _ => entries.push((index + 1, line.to_owned())),
        }
    }
    entries
}

pub fn keyword<T: DeserializeOwned>(word: &str) -> Parsed<T> {
    T::deserialize(StrDeserializer::<ValueError>::new(word)).map_err(|error| error.to_string())
}

/// What a `tolerate` is prepared for.
pub fn failure_of(action: &Action) -> Parsed<naksh_model::Failure> {
    match action.args.get(1) {
        Some(Term::Text(word)) => keyword(word),
        _ => Ok(naksh_model::Failure::Any),
    }
}

struct Parser<'a, V> {
    rest: &'a str,
    grammar: &'a Language,
    rules: &'a mut Rules<V>,
}

impl<'a, V: Verbs> Parser<'a, V> {
    fn rule(&mut self) -> Parsed<()> {
        let roles = [("binding ", Role::Binding), ("holds ", Role::Holds), ("fails ", Role::Fails)];
        let role = roles.into_iter().find(|(word, _)| self.eat(word)).map_or(Role::Value, |(_, role)| role);
        let (mut kinds, mut condition) = (Vec::new(), Condition::default());
        while !self.eat("=") {
            if !kinds.is_empty() && self.eat("when ") {
                condition = self.condition()?;
            } else {
                kinds.push(self.kind()?);
            }
        }
        let mut terms = Vec::new();
        while !self.rest.trim().is_empty() {
            terms.push(self.term()?);
        }
        for kind in kinds.into_iter().flatten() {
            let own = self.rules.by_kind.get_mut(kind as usize).ok_or("a syntax error can have no rule")?;
            own[role as usize].push(self.rules.rules.len() as u16);
            if !self.grammar.node_kind_is_named(kind) {
                self.rules.tokens.push(kind);
            }
        }
        self.rules.rules.push(Rule { condition, terms });
        Ok(())
    }

    fn condition(&mut self) -> Parsed<Condition> {
        let mut tests = Vec::new();
        loop {
            let expected = !self.eat("!");
            tests.push((expected, self.test()?));
            if !self.eat("and ") {
                return Ok(Condition(tests));
            }
        }
    }

    fn test(&mut self) -> Parsed<Test> {
        if self.eat("in ") {
            return Ok(Test::In(keyword(self.word()?)?));
        }
        let selector = self.selector()?;
        Ok(if self.eat("==") {
            Test::TextIn(selector, self.quoted('"')?.split(' ').map(str::to_owned).collect())
        } else if self.eat("~") {
            Test::TextMatches(selector, Pattern::new(self.quoted('"')?)?)
        } else {
            Test::Exists(selector)
        })
    }

    fn term(&mut self) -> Parsed<Term<V>> {
        let mut options = vec![self.simple_term()?];
        while self.eat("|") {
            options.push(self.simple_term()?);
        }
        Ok(if options.len() == 1 { options.remove(0) } else { Term::Either(options) })
    }

    fn simple_term(&mut self) -> Parsed<Term<V>> {
        if self.rest.trim_start().starts_with('"') {
            return Ok(Term::Text(self.quoted('"')?.to_owned()));
        }
        match self.word_before('(') {
            Some(word) => self.action(word).map(Term::Action),
            None => self.selector().map(Term::Select),
        }
    }

    fn action(&mut self, word: &str) -> Parsed<Action<V>> {
        let verb = V::named(word)?;
        let mut action = Action {
            verb,
            args: Vec::new(),
            options: Vec::new(),
            flags: Vec::new(),
            visibilities: Vec::new(),
            passings: Vec::new(),
        };
        while !self.eat(")") {
            if self.eat("+") {
                self.modifier(&mut action)?;
            } else if let Some(setting) = self.word_before(':') {
                action.options.push((keyword(setting)?, self.term()?));
            } else {
                action.args.push(self.term()?);
            }
            if !self.rest.trim_start().starts_with(')') {
                self.expect(",")?;
            }
        }
        V::check(word, &action)?;
        Ok(action)
    }

    fn modifier(&mut self, action: &mut Action<V>) -> Parsed<()> {
        let name = self.word()?;
        let mut condition = Condition::default();
        if self.eat("(") {
            condition = self.condition()?;
            self.expect(")")?;
        }
        if let Some(flag) = Flags::from_name(&name.to_uppercase()) {
            action.flags.push((flag, condition));
        } else if let Ok(visibility) = keyword(name) {
            action.visibilities.push((visibility, condition));
        } else if let Ok(passing) = keyword(name) {
            action.passings.push((passing, condition));
        } else {
            return Err(format!("+{name} is no flag, visibility or way of passing"));
        }
        Ok(())
    }

    fn selector(&mut self) -> Parsed<Selector> {
        let mut steps = vec![self.step()?];
        while self.eat("/") {
            steps.push(self.step()?);
        }
        Ok(Selector(steps))
    }

    fn step(&mut self) -> Parsed<Step> {
        let signs = [
            ("@", Axis::Itself),
            ("^^", Axis::Ancestors),
            ("^", Axis::Parent),
            (">>", Axis::NextToken),
            ("<<", Axis::PreviousToken),
            ("<*", Axis::Earlier),
            (">*", Axis::Later),
            ("<", Axis::Previous),
            (">", Axis::Next),
        ];
        let axis = match signs.into_iter().chain([("*", Axis::Children)]).find(|(sign, _)| self.eat(sign)) {
            Some((_, axis)) => axis,
            None if self.eat(".") => self.field()?.map_or(Axis::Never, Axis::Field),
            None => self.kind()?.map_or(Axis::Never, Axis::Kind),
        };
        let mut step = Step { axis, kinds: None, place: None };
        if self.eat("{") {
            let (keep, mut kinds) = (!self.eat("!"), Vec::new());
            while !self.eat("}") {
                kinds.extend(self.kind()?);
            }
            step.kinds = Some((keep, kinds));
        }
        if self.eat("[") {
            let sign = if self.eat("-") { -1 } else { 1 };
            step.place = Some(sign * self.word()?.parse::<i32>().map_err(|error| error.to_string())?);
            self.expect("]")?;
        }
        Ok(step)
    }

    fn field(&mut self) -> Parsed<Option<u16>> {
        let name = self.word()?;
        let id = self.grammar.field_id_for_name(name).map(u16::from);
        Ok(self.note_if_unknown(name, id))
    }

    fn kind(&mut self) -> Parsed<Option<u16>> {
        let is_token = self.rest.trim_start().starts_with('\'');
        let name = if is_token { self.quoted('\'')? } else { self.word()? };
        let id = Some(self.grammar.id_for_node_kind(name, !is_token)).filter(|&id| id != 0);
        Ok(self.note_if_unknown(name, id))
    }

    fn note_if_unknown(&mut self, name: &str, id: Option<u16>) -> Option<u16> {
        if id.is_none() {
            self.rules.unknown_names.push(name.to_owned());
        }
        id
    }

    fn word(&mut self) -> Parsed<&'a str> {
        let rest = self.rest.trim_start();
        let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len());
        if length == 0 {
            return Err(format!("expected a name before `{rest}`"));
        }
        self.rest = &rest[length..];
        Ok(&rest[..length])
    }

    /// Takes a word only if `sign` follows it directly.
    fn word_before(&mut self, sign: char) -> Option<&'a str> {
        let before = self.rest;
        let found = self.word().ok().zip(self.rest.strip_prefix(sign));
        self.rest = found.map_or(before, |(_, rest)| rest);
        found.map(|(word, _)| word)
    }

    fn quoted(&mut self, quote: char) -> Parsed<&'a str> {
        let parts = self.rest.trim_start().strip_prefix(quote).and_then(|rest| rest.split_once(quote));
        let (text, rest) = parts.ok_or_else(|| format!("expected text between {quote} marks at `{}`", self.rest))?;
        self.rest = rest;
        Ok(text)
    }

    fn eat(&mut self, sign: &str) -> bool {
        self.rest.trim_start().strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, sign: &str) -> Parsed<()> {
        if self.eat(sign) { Ok(()) } else { Err(format!("expected `{sign}` before `{}`", self.rest.trim())) }
    }
}
