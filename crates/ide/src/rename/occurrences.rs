//! Goes through each place where a symbol's old name is written, and makes the plan from their verdicts.

use std::collections::{BTreeMap, BTreeSet};

use naksh_index::Node;
use naksh_model::is_word;
use naksh_syntax::{Lines, Surroundings, hints};

use super::family::Family;
use super::plan::{Confidence, Edit, FilePlan, Plan};
use super::verdict::{Code, Verdict};
use super::{Obstacle, Possible, Refusal, Request, bound, respelled, templates};
use crate::hinted::IN_STRING;
use crate::{Analysis, Site};

const PLAIN: &str = "a plain string with its name, which only include_text edits";

fn occurrences<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = usize> {
    text.match_indices(name).map(|(at, _)| at).filter(move |&at| {
        let before = &text[..at];
        let after = &text[at + name.len()..];
        (!before.ends_with(is_word) || before.ends_with("__"))
            && (!after.starts_with(is_word) || after.starts_with("__"))
    })
}

/// Not a part of a query's `author__name`.
fn is_whole_word(text: &str, at: usize, name: &str) -> bool {
    !text[..at].ends_with(is_word) && !text[at + name.len()..].starts_with(is_word)
}

impl<'a> Plan<'a> {
    pub fn new(
        view: Analysis<'a>,
        family: &Family<'a>,
        old: &'a str,
        request: &Request<'a>,
    ) -> Result<Plan<'a>, Refusal<'a>> {
        let members: Vec<Node> = family
            .members
            .iter()
            .filter_map(|&member| view.index.symbol(member))
            .map(|(file, symbol)| Node { file, symbol: Some(symbol) })
            .collect();
        let mut plan = Plan::empty(old, request.new_name);
        members.iter().try_for_each(|&member| plan.check_member(view, family, member))?;
        members.iter().for_each(|&member| plan.check_pins(family, member));
        let hinted = members.iter().filter_map(|member| Some(view.hinted_uses(member.file, member.symbol?))).flatten();
        let mut hinted: BTreeMap<(&str, u32), Site> =
            hinted.map(|site| ((site.file.path(), site.line), site)).collect();
        let mut met = BTreeSet::new();
        for &file in &family.files {
            let FilePlan { text, shown, .. } = FilePlan::of(view, file);
            // A template with a language of its own may be rendered by any other.
            let is_related = members.iter().any(|member| view.system(member.file) == view.system(file))
                || !file.record.outline.markup.is_empty() && view.system(file) == Default::default();
            let code = view.language(file).zip(family.traces.get(&file.id)).and_then(|(language, trace)| {
                Some(Code {
                    file,
                    text: &text,
                    parsed: language
                        .parse_hiding(&text, &text, Surroundings { path: file.path(), macros: view.index })
                        .ok()?,
                    prose: language.prose(&text).ok()?,
                    trace,
                })
            });
            let lines = Lines::new(&text);
            let mut edits = Vec::new();
            let mut decided = Vec::new();
            if let Some(code) = code.as_ref().filter(|_| is_related) {
                let setting = bound::Setting {
                    view,
                    family,
                    members: &members,
                    request,
                    file,
                    text: &text,
                    facts: &code.parsed.facts,
                };
                decided = plan.carry_bound(&setting, &mut edits)?;
                respelled::carry(&setting, &plan, &mut edits);
            }
            let is_history = code.as_ref().is_some_and(|code| code.trace.standing.is_history);
            for at in occurrences(&text, old) {
                let mut verdict = match &code {
                    _ if !is_whole_word(&text, at, old) => Verdict::Leave,
                    Some(code) if is_related => plan.judge(view, code, family, &members, at)?,
                    Some(_) => Verdict::Leave,
                    None => Verdict::Prose,
                };
                met.insert((file.path(), lines.line_of(at as u32)));
                let is_secret = shown.get(at..at + old.len()) != Some(old);
                let is_code = code.as_ref().is_some_and(|code| code.has_name_at(at));
                if (is_secret || is_history) && !is_code || decided.contains(&at) {
                    continue;
                }
                // A part of a URL is no name, whatever else its line holds.
                let is_in_url = code.is_some() && text[..at].ends_with('/');
                if matches!(verdict, Verdict::Leave | Verdict::Prose) && !is_code && !is_in_url {
                    let site = hinted.get(&(file.path(), lines.line_of(at as u32)));
                    verdict = site.and_then(|site| site.doubt.clone()).map_or(verdict, Verdict::Doubt);
                }
                let is_wanted = match verdict {
                    Verdict::Replace(text) => {
                        edits.push(Edit { at, length: old.len(), text, confidence: Confidence::Graph });
                        continue;
                    }
                    Verdict::Leave => false,
                    Verdict::Doubt(why) if why == IN_STRING && hints::is_plain_string(&text, at..at + old.len()) => {
                        plan.doubts.push(Obstacle { file, line: lines.line_of(at as u32), why: PLAIN.into() });
                        plan.mentions_left += usize::from(!request.include_text);
                        request.include_text
                    }
                    Verdict::Doubt(why) => {
                        plan.doubts.push(Obstacle { file, line: lines.line_of(at as u32), why });
                        request.possible == Some(Possible::Include)
                    }
                    Verdict::Prose => {
                        plan.mentions_left += usize::from(!request.include_text);
                        request.include_text
                    }
                };
                edits.extend(is_wanted.then(|| Edit {
                    at,
                    length: old.len(),
                    text: plan.new.to_owned(),
                    confidence: Confidence::TextSearch,
                }));
            }
            if let Some(code) = &code {
                let respelled = templates::respelled(family, &text, &code.parsed.facts, code.trace, old, plan.new);
                edits.retain(|edit| !respelled.iter().any(|it| (it.at..it.at + it.length).contains(&edit.at)));
                edits.extend(respelled);
            }
            edits.sort_by_key(|edit| edit.at);
            edits.dedup_by_key(|edit| edit.at);
            drop(code);
            plan.files.extend((!edits.is_empty()).then_some(FilePlan { file, text, shown, edits, moved_to: None }));
        }
        // What is left is in a skipped file, or does not spell the name.
        hinted.retain(|place, _| !met.contains(place));
        plan.doubts.dedup_by(|later, kept| (later.file.id, later.line) == (kept.file.id, kept.line));
        let unwritable: Vec<Obstacle> = hinted
            .into_values()
            .map(|site| Obstacle { file: site.file, line: site.line, why: site.doubt.unwrap_or_default() })
            .collect();
        if request.possible == Some(Possible::Include) && !unwritable.is_empty() {
            let reason = "Some possible uses cannot be edited: their file is skipped, or they spell the name otherwise. Set possible to skip, and edit them yourself.";
            return Err(Refusal { reason: reason.into(), obstacles: unwritable });
        }
        plan.doubts.extend(unwritable);
        plan.doubts.extend(respelled::doubts(view, &members));
        Ok(plan)
    }
}
