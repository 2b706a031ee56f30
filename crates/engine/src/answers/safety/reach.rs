//! All that depends on a change, for the page. `detect_changes` gives an agent only the first few flows.

use naksh_api::{self as api, requests};
use naksh_ide::Step;
use naksh_ide::changes::{self, ChangedFiles, Scope};
use naksh_index::{Role, Sandbox};
use naksh_model::LinkKind;

use super::impact::{show_flows, show_step};
use crate::Result;
use crate::answers::{Reply, View};

const DEPTH: u32 = 3;

pub fn answer(view: View, sandbox: &mut Sandbox, arguments: &requests::Reach) -> Result<Reply<api::Reach>> {
    let mut files = ChangedFiles::find(view.analysis, Scope::All, arguments.base_ref.as_deref())?;
    let comparison = changes::compare(view.analysis, sandbox, &mut files);
    let changed = comparison.changed_symbols();
    let affected = changes::affected(&comparison, &changed, &comparison.breaks(&changed));
    let counts = |step: &Step| {
        step.arrow.kind != LinkKind::Import && view.index.node(step.arrow.other).file.record.role != Role::Test
    };
    let steps = view.reach(&affected, DEPTH, |node| view.users(node).into_iter().filter(counts).collect());
    let mut reached = affected.iter().copied().chain(steps.iter().map(|step| step.arrow.other));
    let is_lower_bound = files.is_in_doubt || reached.any(|node| view.has_possible_users(node));
    let (symbols, symbols_total) = view.page.of(&steps, 100, |step| api::ReachedSymbol {
        step: show_step(view, step, true),
        depth: step.depth,
        uses: view.index.node(step.from).label(),
    });
    let (flows, flows_total) = show_flows(view, view.page, &view.flows_through(&affected), 100);
    Ok(Reply::Fields(api::Reach { symbols, symbols_total, flows, flows_total, is_lower_bound }))
}
