//! Notes the input that reaches a sink.

use std::sync::Arc;

use naksh_model::taint::{Sink, SinkForm, SinkKind};
use naksh_syntax::flow::{Node, NodeId};

use super::arguments::{Argument, Call};
use super::book::{ANY_RECEIVER, Rule, any_fits};
use super::places::{member_names, names_for_rules};
use super::texts::{self, Style};
use super::value::{Origin, Taint, Value};
use super::walker::Walker;
use super::{Path, SinkSite};

/// After one of these, a word of a command is itself a script.
const SCRIPT_OPTIONS: [&str; 5] = ["-c", "-lc", "/c", "/C", "-Command"];

impl Walker<'_> {
    pub fn reach(&mut self, sink: &SinkSite, taints: &[Taint]) {
        for taint in taints.iter().filter(|taint| !taint.cleared.has(sink.kind)) {
            let Origin::Source(source) = &taint.origin else {
                let is_same = |(own, known): &(SinkSite, Taint)| own == sink && known.origin == taint.origin;
                if !self.frame.hits.iter().any(is_same) {
                    self.frame.hits.push((sink.clone(), taint.clone()));
                }
                continue;
            };
            let steps = taint.trail.iter().copied().filter(|step| ![source.place, sink.place].contains(step)).collect();
            self.findings.add_path(Path { source: source.clone(), sink: sink.clone(), steps });
        }
    }

    pub fn sink_at(&self, node: NodeId, name: &str, kind: SinkKind) -> SinkSite {
        let name: Arc<str> = name.trim_start_matches(ANY_RECEIVER).into();
        SinkSite { place: self.frame.unit.place(node), name, kind }
    }

    /// False if the rule turns out not to be about this call.
    pub fn check_call(&mut self, call: &Call, name: &str, sink: &Sink) -> bool {
        let mut taken = call.operands(&sink.takes);
        if let Some(first) = &sink.first {
            if !call.positional(0).is_some_and(|argument| any_fits(first, &argument.value.names)) {
                return false;
            }
            taken.retain(|argument| argument.node != call.arguments[0].node);
        }
        if let Some(words) = &sink.begins {
            taken.retain(|argument| begins_with_one_of(&argument.value, words));
            if taken.is_empty() {
                return false;
            }
        }
        if !meets_keywords(call, sink) || sink.beside.as_ref().is_some_and(|names| !call.is_given_one_of(names)) {
            return true;
        }
        let reached = match (sink.form, &taken[..]) {
            (SinkForm::Assignment, _) => return false,
            (SinkForm::Command, _) => scripts_among(&taken),
            (SinkForm::Printf, [template, values @ ..]) => {
                vec![texts::formatted(&template.value, values, Style::Percent)]
            }
            _ if sink.kind == SinkKind::Shell => words_of(&taken),
            _ => taken.into_iter().map(|argument| argument.value).collect(),
        };
        let site = self.sink_at(call.node, name, sink.kind);
        reached.iter().for_each(|value| self.reach(&site, &value.taints));
        true
    }

    pub fn check_assignment(&mut self, target: NodeId, value: &Value) {
        let Node::Member(object, word) = self.node(target) else { return };
        let unit = self.frame.unit;
        if value.taints.is_empty() || !unit.book.has_sink_named(&word.text) || !unit.links_at(word).is_empty() {
            return;
        }
        let member = Value::named(member_names(&self.run(*object), &word.text));
        for (name, rule) in unit.book.rules_for(&names_for_rules(&member, Some(word))) {
            if let Rule::Sink(sink) = rule
                && sink.form == SinkForm::Assignment
            {
                self.reach(&self.sink_at(target, &name, sink.kind), &value.taints);
            }
        }
    }
}

fn meets_keywords(call: &Call, sink: &Sink) -> bool {
    let is_on = |keyword: &String| {
        call.keyword(keyword).is_some_and(|given| given.value.constant().is_none_or(|text| !text.is_empty()))
    };
    let is_of_other_kind = |keyword: &String| {
        let kind = format!("{:?}", sink.kind).to_lowercase();
        call.keyword(keyword).is_some_and(|given| !given.value.text.is_some_and(|text| text.contains(&kind)))
    };
    sink.needs.as_ref().is_none_or(is_on) && !sink.unless.as_ref().is_some_and(is_of_other_kind)
}

fn begins_with_one_of(value: &Value, words: &str) -> bool {
    let first = value.text.as_deref().and_then(|text| text.split_whitespace().next());
    first.is_some_and(|first| words.split_whitespace().any(|word| word.eq_ignore_ascii_case(first)))
}

fn words_of(arguments: &[Argument]) -> Vec<Value> {
    let mut words = Vec::new();
    for Argument { value, .. } in arguments {
        words.extend(value.items().into_iter().cloned());
        if value.items().is_empty() || !value.taints.is_empty() {
            words.push(Value { text: value.text.clone(), ..Value::holding(value.taints.clone()) });
        }
    }
    words
}

/// The words that say what is run: the program, and a script that it is given.
fn scripts_among(arguments: &[Argument]) -> Vec<Value> {
    let words = words_of(arguments);
    let announces = |word: &Value| word.constant().is_some_and(|text| SCRIPT_OPTIONS.contains(&&**text));
    let is_shell = |word: &Value| {
        let program = word.constant().map(|text| text.trim_end_matches(".exe"));
        program.is_none_or(|name| name.ends_with("sh") || name.ends_with("shell") || name.ends_with("cmd"))
    };
    let scripts = words.windows(2).filter(|pair| announces(&pair[0]) && is_shell(&words[0])).map(|pair| &pair[1]);
    words.first().into_iter().chain(scripts).cloned().collect()
}
