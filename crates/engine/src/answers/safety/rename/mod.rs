//! Words a plan for a rename, or the refusal.

mod apply;
mod subject;

use std::collections::BTreeMap;

use naksh_api::requests::{Rename as Arguments, RenamePossible as Possible};
use naksh_api::{self as api, RenameStatus};
use naksh_ide::rename::{
    self, Confidence, Edit, FilePlan, Obstacle, Refusal, Request, checked_move, checked_plan, rewrite,
};
use naksh_index::Sandbox;
use naksh_journal::Rewrite;
use naksh_syntax::Lines;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::answers::show::{show_line, show_symbol_in_full};
use crate::answers::{LineReader, Reply, View};
use crate::{Error, Result};
pub(in crate::answers) use apply::answer;

/// Fills `approved` if the plan is to be applied. The reply then says that it was, so it may be given only after that.
fn propose(
    view: View,
    sandbox: &mut Sandbox,
    arguments: &Arguments,
    approved: &mut Option<Vec<Rewrite>>,
) -> Result<Reply<api::Rename>> {
    let (target, new) = match subject::of(view, arguments)? {
        Ok(subject) => subject,
        Err(miss) => return Ok(Reply::Miss(miss)),
    };
    let symbol = target.symbol.map(|symbol| show_symbol_in_full(view, target.file, symbol));
    let mut head = api::RenameHead { status: RenameStatus::Refused, applied: false, symbol, reason: None };
    let mut lines = LineReader::new(view);
    let mut show = |obstacle: &Obstacle| api::Obstacle {
        file: obstacle.file.path().to_owned(),
        line: obstacle.line,
        text: show_line(view, obstacle.file, obstacle.line, target.name(), &mut lines),
        why: obstacle.why.clone(),
    };
    let possible = arguments.possible.map(|possible| match possible {
        Possible::Include => rename::Possible::Include,
        Possible::Skip => rename::Possible::Skip,
    });
    let request = Request { new_name: &new, possible, include_text: arguments.include_text };
    let plan = match arguments.new_path {
        Some(_) => checked_move(view.analysis, sandbox, target.file, &request),
        None => checked_plan(view.analysis, sandbox, target, &request),
    };
    let plan = match plan {
        Ok(plan) => plan,
        Err(Refusal { reason, obstacles }) => {
            head.reason = Some(reason);
            let (conflicts, conflicts_total) = view.page.of_any(&obstacles, 10, show);
            return Ok(Reply::Fields(api::Rename::Refused(api::RefusedRename { head, conflicts, conflicts_total })));
        }
    };
    let rewrites = plan.files.iter().map(|file| rewrite(view.analysis, file)).collect::<Result<Vec<_>>>()?;
    let id = id_of(&rewrites);
    let mut plan_id = None;
    if let Some(Obstacle { file, line, why }) = &plan.held_back {
        head.reason = Some(format!("{}:{line}: {why}", file.path()));
    } else if !plan.doubts.is_empty() && arguments.possible.is_none() {
        let doubts = plan.doubts.len();
        head.reason =
            Some(format!("{doubts} place(s) could not be decided. Read them, then set possible to include or skip."));
    } else if arguments.dry_run {
        head.status = RenameStatus::Planned;
        plan_id = Some(id);
    } else if arguments.plan_id.as_ref().is_some_and(|planned| *planned != id) {
        return Err(Error::new(
            "The files have changed since that plan, so no file was changed.",
            "Plan the rename again.",
        ));
    } else {
        head.status = RenameStatus::Applied;
        head.applied = true;
        *approved = Some(rewrites);
    }
    let count = |confidence| {
        plan.files.iter().flat_map(|file| &file.edits).filter(|edit| edit.confidence == confidence).count()
    };
    let graph_edits = count(Confidence::Graph);
    let text_search_edits = count(Confidence::TextSearch);
    let (possible, possible_total) = view.page.of_any(&plan.doubts, 20, &mut show);
    let (mentions, mentions_total) = view.page.of_any(&plan.mentions, 10, show);
    plan.advice.iter().for_each(|advice| view.warn(advice));
    let (changes, changes_total) = view.page.of(&plan.files, 100, |file| show_file(view, file, head.applied));
    Ok(Reply::Fields(api::Rename::Planned(api::PlannedRename {
        head,
        plan_id,
        possible,
        possible_total,
        files_affected: plan.files.len(),
        total_edits: graph_edits + text_search_edits,
        graph_edits,
        text_search_edits,
        text_mentions_left: (plan.mentions_left > 0).then_some(plan.mentions_left),
        mentions,
        mentions_total,
        changes,
        changes_total,
    })))
}

fn id_of(rewrites: &[Rewrite]) -> String {
    let mut hash = 0;
    for rewrite in rewrites {
        hash = xxh3_64_with_seed(rewrite.moved_to.as_ref().unwrap_or(&rewrite.path).as_bytes(), hash);
        hash = xxh3_64_with_seed(&rewrite.before, hash);
        hash = xxh3_64_with_seed(&rewrite.after, hash);
    }
    format!("{hash:016x}")
}

/// Each line once, by its new number: as it will be, or only that number when it is done. A removed line is empty.
fn show_file(view: View, plan: &FilePlan, is_applied: bool) -> api::FileEdits {
    let edited = plan.edited(&plan.shown);
    let old_lines = Lines::new(&plan.text);
    let new_lines = Lines::new(&edited);
    let after: Vec<&str> = edited.lines().collect();
    let mut by_line: BTreeMap<(u32, bool), Vec<&Edit>> = BTreeMap::new();
    let mut growth = 0;
    for edit in &plan.edits {
        let first = new_lines.line_of(edit.at.saturating_add_signed(growth) as u32);
        let is_kept = !edit.text.is_empty() || !plan.text[edit.at..edit.at + edit.length].ends_with('\n');
        for (line, text) in (first..).zip(edit.text.split('\n')) {
            if !text.trim().is_empty() || edit.text.is_empty() {
                by_line.entry((line, is_kept)).or_default().push(edit);
            }
        }
        growth += edit.text.len() as isize - edit.length as isize;
    }
    let file = plan.file.path().to_owned();
    let moved_to = plan.moved_to.clone();
    if is_applied {
        let mut lines: Vec<u32> = by_line.into_keys().map(|(line, _)| line).collect();
        lines.dedup();
        return api::FileEdits { file, edits: None, lines: Some(lines), moved_to };
    }
    let mut edits = Vec::new();
    for ((line, is_kept), own) in by_line {
        let text = after.get(line as usize - 1).filter(|_| is_kept).copied().unwrap_or_default();
        let new_text = naksh_search::window(text, text.find(&own[0].text).unwrap_or(0), 120);
        let old_line = old_lines.line_of(own[0].at as u32);
        view.note_shown(plan.file, old_line..=old_line, &new_text);
        let is_proven = own.iter().all(|edit| edit.confidence == Confidence::Graph);
        edits.push(api::LineEdit { line, new_text, confidence: (!is_proven).then_some(api::EditSource::TextSearch) });
    }
    api::FileEdits { file, edits: Some(edits), lines: None, moved_to }
}
