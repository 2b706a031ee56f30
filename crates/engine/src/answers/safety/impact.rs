use std::collections::BTreeMap;

use naksh_api::requests::{self, ImpactDirection};
use naksh_api::{self as api, Epistemic, Lists, Notes, Page, Risk};
use naksh_ide::{Direction, Impact, Step, UNDECIDED};
use naksh_index::Node;
use naksh_insight::{Flows, Lag};

use super::tests::{show_test, tests_with_warning};
use crate::answers::export::edge_type;
use crate::answers::locate::Wanted;
use crate::answers::show::{show_node, show_node_with_id, show_site};
use crate::answers::{LineReader, Reply, View};
use crate::{Error, Result};

const RELATIONS: [&str; 9] = [
    "CALLS",
    "IMPORTS",
    "EXTENDS",
    "IMPLEMENTS",
    "USES",
    "ACCESSES",
    "METHOD_OVERRIDES",
    "METHOD_IMPLEMENTS",
    "FETCHES",
];

pub fn answer(view: View, arguments: requests::Impact) -> Result<Reply<api::Impact>> {
    let accepts = filter_of(&arguments)?;
    let target = match view.locate_node(&wanted_by(&arguments))? {
        Ok(target) => target,
        Err(miss) => return Ok(Reply::Miss(miss)),
    };
    let direction = direction_of(&arguments);
    let impact = view.impact(target, direction, arguments.max_depth as u32, arguments.include_tests, accepts);
    let show = |step: &Step| show_step(view, step, direction == Direction::Upstream);
    Ok(Reply::Fields(word(view, &arguments, target, impact, show)))
}

pub(in crate::answers) fn wanted_by(arguments: &requests::Impact) -> Wanted {
    Wanted {
        name: arguments.target.clone(),
        uid: arguments.target_uid.clone(),
        file_path: arguments.file_path.clone(),
        kind: arguments.kind.clone(),
    }
}

pub(in crate::answers) fn direction_of(arguments: &requests::Impact) -> Direction {
    if arguments.direction == ImpactDirection::Upstream { Direction::Upstream } else { Direction::Downstream }
}

/// Which steps the caller wants followed.
pub(in crate::answers) fn filter_of(arguments: &requests::Impact) -> Result<impl Fn(&Step) -> bool + use<>> {
    let relations: Vec<String> = arguments.relation_types.iter().map(|name| name.to_uppercase()).collect();
    if let Some(unknown) =
        relations.iter().find(|name| !RELATIONS.contains(&name.as_str()) && !name.starts_with("HAS_"))
    {
        return Err(Error::new(
            format!("{unknown} is not a relation type."),
            format!("Use some of {}.", RELATIONS.join(", ")),
        ));
    }
    let min_confidence = arguments.min_confidence.unwrap_or(0.0);
    Ok(move |step: &Step| {
        let is_wanted = relations.is_empty() || relations.iter().any(|name| name == edge_type(step.arrow.kind));
        is_wanted && step.confidence >= min_confidence
    })
}

/// By the numbers of direct users, flows, modules and symbols that are reached.
pub(in crate::answers) fn risk_by_size(counts: [usize; 4]) -> Risk {
    let reaches = |limits: [usize; 4]| counts.into_iter().zip(limits).any(|(count, limit)| count >= limit);
    if reaches([30, 5, 5, 200]) {
        Risk::Critical
    } else if reaches([15, 3, 3, 100]) {
        Risk::High
    } else if reaches([5, usize::MAX, usize::MAX, 30]) {
        Risk::Medium
    } else {
        Risk::Low
    }
}

pub(in crate::answers) fn word(
    view: View,
    arguments: &requests::Impact,
    target: Node,
    Impact { seeds, steps, reached, mut possible, files_used_in, has_doubts }: Impact,
    show: impl Fn(&Step) -> api::Impacted,
) -> api::Impact {
    let is_upstream = arguments.direction == ImpactDirection::Upstream;
    let flows = view.flows_through(&reached);
    let modules = modules_of(view, &steps);
    let direct = steps.iter().filter(|step| step.depth == 1).count();
    let mut notes = Notes::default();
    let has_unread = is_upstream && view.warn_of_unread(target.name(), &mut notes) || view.index.version.is_unfinished;
    let is_unsure = is_upstream && has_doubts || has_unread;
    let may_lag = || view.may_miss_flows(&reached) || view.pinned.lag() != Lag::None && files_used_in >= 3;
    let risk = match risk_by_size([direct, flows.len(), modules.len(), steps.len()]) {
        _ if steps.is_empty() && is_upstream => Risk::Unknown,
        Risk::Low if is_unsure || may_lag() => Risk::Medium,
        risk => risk,
    };
    let tests = if is_upstream { tests_with_warning(view, view.tests_reaching(&seeds)) } else { Vec::new() };

    let (affected_processes, affected_processes_total) = show_flows(view, view.page, &flows, 8);
    let (affected_modules, affected_modules_total) =
        view.page.of(&modules, 10, |&(name, hits)| api::AffectedModule { name: name.to_owned(), hits });
    let mut impact = api::Impact {
        notes,
        target: show_node_with_id(target),
        direction: if is_upstream { api::Direction::Upstream } else { api::Direction::Downstream },
        impacted_count: steps.len(),
        risk,
        epistemic: if has_doubts || has_unread { Epistemic::LowerBound } else { Epistemic::Exact },
        summary: api::ImpactSummary {
            direct,
            possible: possible.len(),
            processes_affected: flows.len(),
            modules_affected: modules.len(),
            tests: tests.len(),
        },
        by_depth: None,
        possible: None,
        possible_total: None,
        tests: None,
        tests_total: None,
        affected_processes,
        affected_processes_total,
        affected_modules,
        affected_modules_total,
    };
    if !arguments.summary_only {
        let mut by_depth = Lists::default();
        for level in steps.chunk_by(|a, b| a.depth == b.depth) {
            by_depth.add(&level[0].depth.to_string(), view.page.of(level, 100, &show));
        }
        if arguments.min_confidence.is_some_and(|least| least > UNDECIDED) {
            possible.clear();
        }
        let mut lines = LineReader::new(view);
        let (possible, possible_total) =
            view.page.of(&possible, 10, |site| show_site(view, site, target.name(), &mut lines));
        let (tests, tests_total) = view.page.of(&tests, 5, |test| show_test(view, test));
        impact = api::Impact {
            by_depth: Some(by_depth),
            possible: Some(possible),
            possible_total,
            tests: Some(tests),
            tests_total,
            ..impact
        };
    }
    impact
}

pub(in crate::answers) fn show_step(view: View, step: &Step, is_upstream: bool) -> api::Impacted {
    let node = view.index.node(step.arrow.other);
    let from = view.index.node(step.from);
    let user = if is_upstream { node } else { from };
    api::Impacted {
        definition: show_node(node),
        id: node.id(),
        relation_type: edge_type(step.arrow.kind).to_owned(),
        confidence: step.confidence,
        line: if step.arrow.line > 0 { step.arrow.line } else { user.symbol.map_or(1, |symbol| symbol.name_line) },
        line_in: (!is_upstream).then(|| from.file.path().to_owned()),
        via: step.via.map(|base| view.index.node(base).label()),
    }
}

pub(super) fn show_flows(
    view: View,
    page: Page,
    flows: &[(usize, Vec<usize>)],
    most: usize,
) -> (Vec<api::AffectedFlow>, Option<usize>) {
    page.of(flows, most, |(place, steps)| {
        let flow = &view.flows().all[*place];
        api::AffectedFlow {
            id: Flows::id(*place),
            name: flow.label.clone(),
            step_count: flow.steps.len(),
            changed_steps: api::Whole(steps.clone()),
        }
    })
}

fn modules_of<'a>(view: View<'a>, steps: &[Step]) -> Vec<(&'a str, usize)> {
    let mut hits: BTreeMap<&str, usize> = BTreeMap::new();
    for step in steps {
        if let Some(cluster) = view.clusters().of(view.index.node(step.arrow.other).file) {
            *hits.entry(&cluster.name).or_default() += 1;
        }
    }
    let mut hits: Vec<_> = hits.into_iter().collect();
    hits.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    hits
}
