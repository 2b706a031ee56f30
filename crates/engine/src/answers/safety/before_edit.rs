//! Whether some files are safe to edit. The fields and the score are Mikk's.

use naksh_api::{self as api, Recommendation, requests};
use naksh_ide::{Site, Step};
use naksh_index::{File, Node, NodeId, Role};
use naksh_insight::Lag;
use naksh_model::LinkKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::risk::{CRITICAL, MAX_DEPTH, MAX_SCORED, RANK_WEIGHT, Scorer};
use crate::answers::show::{owned, show_node, show_violation};
use crate::answers::{Reply, View};
use crate::{Error, Result};

/// With this many symbols that depend on them, or that may, files are not safe to edit.
const SEVERAL: usize = 5;
/// With more, a broken rule blocks the edit.
const MANY: usize = 20;

pub fn answer(view: View, arguments: requests::BeforeEdit) -> Result<Reply<api::EditAdvice>> {
    let mut files: Vec<&File> = Vec::new();
    let mut new_files = Vec::new();
    for written in &arguments.files {
        let path = view.confine(written)?;
        match path.as_ref().and_then(|path| view.index.file_at(path)).filter(|file| file.record.is_indexed()) {
            Some(file) => files.push(file),
            None if path.is_some_and(|path| view.workspace.root.join(path).is_dir()) => {
                return Err(Error::new(format!("{written} is a folder."), "Give the files in it."));
            }
            None => new_files.push(written),
        }
    }
    if let Some(first) = new_files.first().filter(|_| files.is_empty()) {
        return Ok(Reply::Miss(view.no_such_file(first)));
    }
    let seeds: Vec<NodeId> = files.iter().flat_map(|&file| view.with_members(Node { file, symbol: None })).collect();
    let is_source = |id: NodeId| view.index.node(id).file.record.role != Role::Test;
    let mut impacted = view.reach(&seeds, MAX_DEPTH, |node| {
        view.users(node).into_iter().filter(|step| is_source(step.arrow.other)).collect()
    });
    impacted.retain(|step| step.arrow.kind != LinkKind::Import);
    let is_outside = |id: NodeId| files.iter().all(|file| file.id != view.index.node(id).file.id);
    let users = |id| {
        view.index
            .graph()
            .incoming(id)
            .iter()
            .filter(|arrow| is_outside(arrow.other) && arrow.kind != LinkKind::Import)
            .count()
    };
    let mut exported: Vec<(NodeId, usize)> = seeds
        .iter()
        .filter(|&&id| view.index.node(id).symbol.is_some())
        .map(|&id| (id, users(id)))
        .filter(|&(_, users)| users > 0)
        .collect();
    exported.sort_by_key(|&(_, users)| std::cmp::Reverse(users));
    let possible = possible_uses(view, &files);
    let has_unread = view.warn_of_unread_source() || view.index.version.is_unfinished;

    let contract = view.contract()?.unwrap_or_default();
    let mut violations = contract.violations(view.insight);
    violations.retain(|violation| match violation.file {
        Some(_) => files.iter().any(|file| [violation.file, violation.target].contains(&Some(file.path()))),
        None => files.iter().any(|file| {
            contract.module_of(file.path()).is_some_and(|module| contract.modules[module].id == violation.module)
        }),
    });
    let protected = |node: Node| {
        contract
            .module_of(node.file.path())
            .map(|module| &contract.modules[module])
            .filter(|module| module.is_protected)
    };
    let mut scorer = Scorer::new(view);
    let scored = impacted.iter().take(MAX_SCORED).map(|step| step.arrow.other);
    let scores: FxHashMap<NodeId, f64> = scored.map(|id| (id, scorer.score(id))).collect();
    // A rank that lags may have risen since.
    let may_be_critical =
        view.pinned.lag() != Lag::None && scores.values().any(|score| score + RANK_WEIGHT >= CRITICAL);
    let critical = |id: NodeId| match protected(view.index.node(id)) {
        Some(module) => Some(format!("is in the protected module {}", module.id)),
        None => {
            scores.get(&id).filter(|score| **score >= CRITICAL).map(|score| format!("has a risk score of {score:.0}"))
        }
    };
    let counts =
        format!("{} symbol(s) depend on these files, and {} rule(s) are broken", impacted.len(), violations.len());
    let dependents = || impacted.iter().map(|step| view.index.node(step.arrow.other));
    let own = files.iter().find_map(|&file| Some((file, protected(Node { file, symbol: None })?)));
    let risky = impacted.iter().find_map(|step| Some((step.arrow.other, critical(step.arrow.other)?)));
    // Only the project's own rules block. A score is our guess, and asks for a review at most.
    let (recommendation, reason) = if let Some((file, module)) = own {
        (Recommendation::Block, format!("{} is in the protected module {}.", file.path(), module.id))
    } else if let Some((node, module)) = dependents().find_map(|node| Some((node, protected(node)?))) {
        let reason = format!("{} depends on these files, and is in the protected module {}.", node.label(), module.id);
        (Recommendation::Block, reason)
    } else if !violations.is_empty() && impacted.len() > MANY {
        (Recommendation::Block, format!("{counts}."))
    } else if let Some((id, why)) = risky {
        (Recommendation::Review, format!("{counts}. {} depends on them, and {why}.", view.index.node(id).label()))
    } else if !violations.is_empty() || impacted.len() >= SEVERAL || may_be_critical {
        (Recommendation::Review, format!("{counts}."))
    } else if has_unread || count_users(view, &impacted, &possible) >= SEVERAL {
        (Recommendation::Review, format!("{counts}. More may depend on them than is proven."))
    } else {
        (Recommendation::Safe, format!("{counts}."))
    };
    if !possible.is_empty() {
        let count = possible.len();
        view.warn(&format!("{count} undecided use(s) may depend on these files too; find_references lists them."));
    }
    for path in new_files {
        view.warn(&format!("{path} is not in the index."));
    }
    for problem in &contract.problems {
        view.warn(&format!("A rule of mikk.json was not understood ({problem})."));
    }

    let cycles: Vec<Vec<&str>> = files.iter().filter_map(|file| view.cycle_through(file.id, &|_| true)).collect();
    let (impacted_functions, impacted_functions_total) = view.page.of(&impacted, 30, |step| api::ImpactedFunction {
        definition: show_node(view.index.node(step.arrow.other)),
        depth: step.depth,
        critical: critical(step.arrow.other).map(|_| true),
    });
    let (exported_at_risk, exported_at_risk_total) = view
        .page
        .of(&exported, 15, |&(id, uses)| api::ExportAtRisk { definition: show_node(view.index.node(id)), uses });
    let (violations, violations_total) = view.page.of(&violations, 20, show_violation);
    let (circular_deps, circular_deps_total) = view.page.of(&cycles, 10, |cycle| owned(cycle));
    Ok(Reply::Fields(api::EditAdvice {
        recommendation,
        reason,
        impacted_count: impacted.len(),
        warning: None,
        impacted_functions,
        impacted_functions_total,
        exported_at_risk,
        exported_at_risk_total,
        violations,
        violations_total,
        circular_deps,
        circular_deps_total,
    }))
}

/// Those that stand neither in `files` nor in tests.
fn possible_uses<'a>(view: View<'a>, files: &[&File]) -> Vec<Site<'a>> {
    let mut sites = Vec::new();
    for &file in files {
        let whole = Node { file, symbol: None };
        sites.extend(view.undecided_from_outside(whole, &view.with_members(whole)));
    }
    sites.retain(|site| site.file.record.role != Role::Test && files.iter().all(|file| file.id != site.file.id));
    naksh_ide::sorted(sites)
}

/// A symbol counts once, however many uses it holds.
fn count_users(view: View, proven: &[Step], possible: &[Site]) -> usize {
    let proven = proven.iter().map(|step| view.index.node(step.arrow.other).reference());
    proven.chain(possible.iter().map(|site| site.file.reference(site.within))).collect::<FxHashSet<_>>().len()
}
