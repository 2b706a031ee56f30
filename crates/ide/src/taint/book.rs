//! The rules of one language and its frameworks, looked up by the names that code stands for.

use std::sync::Arc;

use naksh_model::last_name;
use naksh_model::taint::{Callback, Check, Fill, Handlers, NamePatterns, Rules, Sanitiser, Sink, SinkKind, Source};
use naksh_syntax::{Language, ParseError};
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::arguments::Call;
use super::texts::Style;

/// Stands for a receiver in the name of a member, whatever the receiver is.
pub const ANY_RECEIVER: &str = "?";

#[derive(Clone, Copy)]
pub enum Rule<'r> {
    Source(&'r Source),
    Sink(&'r Sink),
    Sanitiser(&'r Sanitiser),
    Check(&'r Check),
    Callback(&'r Callback),
    Fill(&'r Fill),
    Carries,
    Formats(Style),
    Maps,
    Wraps,
    Lists,
    Reads,
    Writes,
    Adds,
    Stops,
}

#[derive(Default)]
pub struct Book<'r> {
    /// The patterns by their last parts.
    rules: FxHashMap<String, Vec<(String, Rule<'r>)>>,
    first_parts: FxHashSet<String>,
    handlers: FxHashMap<String, &'r Handlers>,
    /// The rules' regular expressions, by their text.
    literals: FxHashMap<&'r str, Regex>,
    pub plain_types: FxHashSet<String>,
    pub plain_members: FxHashSet<String>,
    pub main: Option<&'r str>,
}

impl<'r> Book<'r> {
    pub fn new(language: &'r Language) -> Result<Book<'r>, ParseError> {
        let mut book = Book::default();
        book.add_rules(language.taint_rules()?)?;
        for framework in naksh_syntax::frameworks().iter().filter(|it| it.family == language.dialect().modules) {
            book.add_rules(&framework.taint)?;
            if let Some(handlers) = &framework.taint.handlers {
                book.handlers.insert(framework.label(), handlers);
                book.note_first_parts(&handlers.injected);
            }
        }
        Ok(book)
    }

    fn add_rules(&mut self, rules: &'r Rules) -> Result<(), ParseError> {
        let mut all = vec![
            (&rules.carries, Rule::Carries),
            (&rules.printf, Rule::Formats(Style::Percent)),
            (&rules.formats, Rule::Formats(Style::Braces)),
            (&rules.maps, Rule::Maps),
            (&rules.wraps, Rule::Wraps),
            (&rules.lists, Rule::Lists),
            (&rules.reads, Rule::Reads),
            (&rules.writes, Rule::Writes),
            (&rules.adds, Rule::Adds),
            (&rules.stops, Rule::Stops),
        ];
        all.extend(rules.sources.iter().map(|it| (&it.names, Rule::Source(it))));
        all.extend(rules.sinks.iter().map(|it| (&it.names, Rule::Sink(it))));
        all.extend(rules.sanitisers.iter().map(|it| (&it.names, Rule::Sanitiser(it))));
        all.extend(rules.checks.iter().map(|it| (&it.names, Rule::Check(it))));
        all.extend(rules.callbacks.iter().map(|it| (&it.names, Rule::Callback(it))));
        all.extend(rules.fills.iter().map(|it| (&it.names, Rule::Fill(it))));
        for (patterns, rule) in all {
            self.note_first_parts(patterns);
            for pattern in patterns.each() {
                self.rules.entry(last_name(&pattern).to_owned()).or_default().push((pattern, rule));
            }
        }
        let of_sinks = rules.sinks.iter().flat_map(|sink| [&sink.first, &sink.beside]);
        for patterns in of_sinks.chain(rules.sanitisers.iter().map(|sanitiser| &sanitiser.beside)).flatten() {
            self.note_first_parts(patterns);
        }
        self.main = self.main.or(rules.main.as_deref());
        self.plain_types.extend(rules.plain_types.each());
        self.plain_members.extend(rules.plain_members.each());
        let given = rules.sanitisers.iter().map(|it| &it.given).chain(rules.checks.iter().map(|it| &it.given));
        for text in given.flatten() {
            self.literals.insert(text, Regex::new(text).map_err(|error| ParseError::Language(error.to_string()))?);
        }
        Ok(())
    }

    /// Whether a call has the literal that a rule asks for, if it asks for one.
    pub fn is_given(&self, given: &Option<String>, call: &Call) -> bool {
        let Some(pattern) = given.as_deref().and_then(|text| self.literals.get(text)) else { return true };
        call.arguments.iter().find_map(|argument| argument.value.constant()).is_some_and(|text| pattern.is_match(text))
    }

    fn note_first_parts(&mut self, patterns: &NamePatterns) {
        self.first_parts.extend(patterns.each().iter().map(|pattern| first_part(pattern).to_owned()));
    }

    pub fn may_lead_to_a_rule(&self, name: &str) -> bool {
        self.first_parts.contains(first_part(name))
    }

    pub fn handlers_of(&self, framework: &str) -> Option<&'r Handlers> {
        self.handlers.get(framework).copied()
    }

    /// The rules about any of `names`, each with the name that fits it. One that says whose member it is about hides
    /// those about the members of anything, and one that spells the member hides those about all members.
    pub fn rules_for(&self, names: &[Arc<str>]) -> Vec<(Arc<str>, Rule<'r>)> {
        let mut found = Vec::new();
        for name in names {
            for (pattern, rule) in [last_name(name), "*"].iter().filter_map(|last| self.rules.get(*last)).flatten() {
                if fits(pattern, name) {
                    found.push(((!pattern.starts_with('*'), !pattern.ends_with('*')), name, *rule));
                }
            }
        }
        let best = found.iter().map(|(precision, ..)| *precision).max();
        let kept = found.into_iter().filter(|(precision, ..)| Some(*precision) == best);
        kept.map(|(_, name, rule)| (name.clone(), rule)).collect()
    }

    pub fn has_sink_named(&self, last: &str) -> bool {
        self.rules.get(last).into_iter().flatten().any(|(_, rule)| matches!(rule, Rule::Sink(_)))
    }
}

fn first_part(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

pub fn any_fits(patterns: &NamePatterns, names: &[Arc<str>]) -> bool {
    !names.is_empty() && patterns.each().iter().any(|pattern| names.iter().any(|name| fits(pattern, name)))
}

fn fits(pattern: &str, name: &str) -> bool {
    let Some((before, after)) = pattern.split_once('*') else { return pattern == name };
    let Some(rest) = name.strip_prefix(before) else { return false };
    let Some(after) = after.strip_prefix('.') else { return !rest.is_empty() };
    !before.is_empty() && fits(after, rest) || rest.match_indices('.').any(|(at, _)| fits(after, &rest[at + 1..]))
}

/// The names that a caller adds. Each may also be that of a symbol of the workspace, or as the code writes it.
#[derive(Default)]
pub struct Added {
    pub sources: Vec<String>,
    pub sinks: Vec<(SinkKind, String)>,
    pub sanitisers: Vec<String>,
}

impl Added {
    pub fn all(&self) -> impl Iterator<Item = &String> {
        self.sources.iter().chain(self.sinks.iter().map(|(_, name)| name)).chain(&self.sanitisers)
    }

    pub(super) fn may_start_with(&self, name: &str) -> bool {
        self.all().any(|pattern| first_part(pattern) == first_part(name))
    }

    pub(super) fn fits(pattern: &str, names: &[Arc<str>]) -> bool {
        names.iter().any(|name| fits(pattern, name))
    }
}
