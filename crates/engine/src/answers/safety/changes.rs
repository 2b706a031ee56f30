//! What a git diff changed and broke, and which tests reach it.

use naksh_api::requests::{self, DetectChangesScope as Scope};
use naksh_api::{self as api, Page, Risk};
use naksh_ide::Selection;
use naksh_ide::across::Felt;
use naksh_ide::changes::{self, Break, Change, ChangedFiles, ChangedSymbol, Comparison};
use naksh_index::Sandbox;

use super::breaks::BreakWording;
use super::impact::show_flows;
use super::tests::{show_test, tests_with_warning, warn_of_tests_left_out};
use crate::Result;
use crate::answers::show::{show_node, show_symbol_at};
use crate::answers::{Reply, View};

/// As many breaks are given as ripgrep would print lines in this.
const BREAK_CHARS: usize = 10_000;
const POSSIBLE_CHARS_BESIDE_BREAKS: usize = 1000;
/// Whatever the limit, which callers raise for the breaks. `impact` lists them all.
const FLOWS: usize = 3;
const MANY_FLOWS: usize = 6;
const VERY_MANY_FLOWS: usize = 16;

pub fn answer(view: View, sandbox: &mut Sandbox, arguments: &requests::DetectChanges) -> Result<Reply<api::Changes>> {
    let mut files = changed_files(view, arguments)?;
    let comparison = changes::compare(view.analysis, sandbox, &mut files);
    Ok(Reply::Fields(word(view, arguments, &files, &comparison, None)))
}

pub(in crate::answers) fn changed_files(view: View, arguments: &requests::DetectChanges) -> Result<ChangedFiles> {
    let scope = match arguments.scope {
        Scope::All => changes::Scope::All,
        Scope::Staged => changes::Scope::Staged,
        Scope::Unstaged => changes::Scope::Unstaged,
        Scope::Compare => changes::Scope::Compare,
    };
    ChangedFiles::find(view.analysis, scope, arguments.base_ref.as_deref())
}

/// `felt` is what it has to do with other workspaces.
pub(in crate::answers) fn word(
    view: View,
    arguments: &requests::DetectChanges,
    files: &ChangedFiles,
    comparison: &Comparison,
    felt: Option<Felt>,
) -> api::Changes {
    let changed_files = comparison.changed.len() + files.not_compared.len();
    let symbols = comparison.changed_symbols();
    let mut all_breaks = comparison.breaks(&symbols);
    let mut affected = changes::affected(comparison, &symbols, &all_breaks);
    if let Some(felt) = felt {
        felt.add_to(comparison, &mut all_breaks, &mut affected);
    }
    let is_untouched = changed_files == 0 && all_breaks.is_empty() && affected.is_empty();
    let (breaks, possible): (Vec<Break>, Vec<Break>) = all_breaks.into_iter().partition(|broken| broken.is_certain);
    let flows = view.flows_through(&affected);
    let Selection { reached, files_left_out, untested } =
        view.select_tests(comparison, &symbols, &affected, &files.unread);
    let tests = tests_with_warning(view, reached);
    // Mending a break touches more code, which must not make the change look more dangerous than it was.
    let risk = match flows.len() {
        _ if is_untouched => Risk::None,
        VERY_MANY_FLOWS.. if !breaks.is_empty() || !possible.is_empty() => Risk::Critical,
        MANY_FLOWS.. => Risk::High,
        _ if !breaks.is_empty() => Risk::High,
        0 if possible.is_empty() && !files.is_in_doubt && !view.may_miss_flows(&affected) => Risk::Low,
        _ => Risk::Medium,
    };
    warn_of_gaps(view, files);
    if let Some(file) = comparison.newly_misread().next() {
        view.warn(&format!(
            "{} does not parse cleanly now, so what is said of it may be wrong.",
            comparison.path(file)
        ));
    }

    let summary = api::ChangeSummary {
        changed_count: symbols.len(),
        affected_count: flows.len(),
        changed_files,
        risk_level: risk,
    };
    let (test_command, without_command) = view.test_command(&tests);
    let (tests_without_command, tests_without_command_total) =
        view.page.of_any(&without_command, 10, |file| file.path().to_owned());
    warn_of_tests_left_out(view, files_left_out);
    let (untested, untested_total) = untested
        .map(|nodes| view.page.of(&nodes, if breaks.is_empty() { 10 } else { 3 }, |&id| show_node(view.index.node(id))))
        .unzip();
    let mut wording = BreakWording::new(view, comparison, arguments.full_reasons);
    let (breaks, breaks_total) = wording.page(&breaks, BREAK_CHARS);
    let (possible_breaks, possible_breaks_total) =
        wording.page(&possible, if breaks.is_empty() { BREAK_CHARS } else { POSSIBLE_CHARS_BESIDE_BREAKS });
    let possible_breaks = (!possible.is_empty()).then_some(possible_breaks);
    let (changed_symbols, changed_symbols_total) =
        view.page.of(&symbols, 50, |changed| show_change(comparison, changed));
    let (affected_processes, affected_processes_total) =
        show_flows(view, Page::default(), &flows, if breaks.is_empty() { FLOWS } else { 1 });
    // `test_command` names them all.
    let (tests, tests_total) =
        view.page.of(&tests, if breaks.is_empty() { 10 } else { 3 }, |test| show_test(view, test));
    let (conflicts, conflicts_total) = view.page.of_any(&files.conflicts, 20, String::clone);
    let (not_compared, not_compared_total) =
        view.page.of_any(&Vec::from_iter(&files.not_compared), 20, |&(file, reason)| api::FileWithReason {
            file: file.clone(),
            reason: reason.clone(),
        });
    api::Changes {
        summary,
        risk_level: risk,
        breaks,
        breaks_total,
        possible_breaks,
        possible_breaks_total,
        changed_symbols,
        changed_symbols_total,
        affected_processes,
        affected_processes_total,
        tests,
        tests_total,
        test_command,
        tests_without_command,
        tests_without_command_total,
        test_files_left_out: (files_left_out > 0).then_some(files_left_out),
        untested,
        untested_total: untested_total.flatten(),
        conflicts,
        conflicts_total,
        not_compared,
        not_compared_total,
    }
}

fn show_change(comparison: &Comparison, &ChangedSymbol { change, file, symbol }: &ChangedSymbol) -> api::ChangedSymbol {
    let change = match change {
        Change::Removed => api::Change::Removed,
        Change::Signature => api::Change::Signature,
        Change::Body => api::Change::Body,
        Change::Added => api::Change::Added,
    };
    api::ChangedSymbol { definition: show_symbol_at(comparison.path(file), symbol), change }
}

/// Says what the comparison does not cover.
fn warn_of_gaps(view: View, files: &ChangedFiles) {
    for warning in &files.warnings {
        view.warn(warning);
    }
    if !files.not_compared.is_empty() {
        view.warn("What is under not_compared has changed too, and what that breaks is not known.");
    }
    for filter in &files.filters {
        view.warn(&format!(
            "Files under the git filter {filter} were compared as git stores them, so breaks may be missing."
        ));
    }
}
