use std::sync::Arc;

use naksh_api::{Risk, requests};
use naksh_ide::across::{Edits, Group, Offer};
use naksh_ide::changes::ChangedFiles;
use serde_json::{Value, json};

use super::Spanning;
use super::merge::merge;
use crate::answers::safety::changes::{changed_files, word};
use crate::answers::{Answer, Footnotes, View};
use crate::{Error, Result};

pub(super) fn answer(spanning: &Spanning, arguments: &requests::DetectChanges) -> Result<Answer> {
    let mut members = Vec::new();
    let mut all_files = Vec::new();
    let mut all_edits = Vec::new();
    let mut failures: Vec<Error> = Vec::new();
    for (place, part) in spanning.parts.iter().enumerate() {
        let mut member = spanning.member(place, spanning.offer(place));
        let footnotes = Footnotes::default();
        let found =
            changed_files(View::new(spanning.call(place), &part.index, &footnotes), arguments).and_then(|files| {
                if files.paths.is_empty() && files.after.is_empty() {
                    return Ok((files, Edits::default()));
                }
                let edits = spanning.in_sandbox(place, |sandbox| Ok(Edits::find(&member, sandbox, files.clone())))?;
                Ok((files, edits))
            });
        // What others have broken in it can still be told.
        let (files, edits) = found.unwrap_or_else(|error| {
            spanning.note_unread(place, format!("Its own changes are not known. {error}"));
            failures.push(error);
            Default::default()
        });
        if edits.has_manifests() {
            member.offer = Arc::new(Offer::read(member.view, Some(&edits)));
        }
        members.push(member);
        all_files.push(files);
        all_edits.push(edits);
    }
    if failures.len() == members.len() && !failures.is_empty() {
        return Err(failures.remove(0));
    }

    let group = spanning.group_of(members);
    let mut parts = Vec::new();
    let mut risk = Risk::None;
    let mut commands = Vec::new();
    for (member, files) in all_files.iter().enumerate() {
        let part = &spanning.parts[member];
        match part_of(spanning, &group, member, arguments, files, &all_edits) {
            Ok((mut answer, own_risk)) => {
                if let Some(Value::String(command)) = answer.fields.shift_remove("test_command") {
                    commands.push(json!({"workspace": part.name, "folder": part.workspace.root, "command": command}));
                }
                risk = risk.max(own_risk);
                parts.push((part.name, answer));
            }
            Err(error) if parts.is_empty() && member + 1 == all_files.len() => return Err(error),
            Err(error) => spanning.note_unread(member, error.to_string()),
        }
    }
    if spanning.has_unread() {
        risk = if risk == Risk::None { Risk::Unknown } else { risk.max(Risk::Medium) };
    }
    let mut answer = merge(parts, spanning.page, &["changed_symbols", "breaks", "possible_breaks"]);
    answer.fields["risk_level"] = json!(risk);
    answer.fields["summary"]["risk_level"] = json!(risk);
    answer.fields.insert("test_commands".into(), commands.into());
    Ok(answer)
}

fn part_of(
    spanning: &Spanning,
    group: &Group,
    member: usize,
    arguments: &requests::DetectChanges,
    files: &ChangedFiles,
    edits: &[Edits],
) -> Result<(Answer, Risk)> {
    let visits = group.visits(member, edits)?;
    spanning.in_sandbox(member, |sandbox| {
        let mut files = files.clone();
        let (comparison, felt) = group.compare(member, sandbox, &mut files, &visits, edits);
        let mut risk = Risk::None;
        let answer = spanning.word(member, |view| {
            let part = word(view, arguments, &files, &comparison, Some(felt));
            risk = part.risk_level;
            part
        })?;
        Ok((answer, risk))
    })
}
