use naksh_api::{Epistemic, Risk, requests};
use naksh_ide::across::{Course, Reached};
use naksh_ide::{Direction, Step};
use serde_json::{Value, json};

use super::merge::{merge, placed};
use super::{Spanning, warn_of_unlinkable};
use crate::Result;
use crate::answers::Answer;
use crate::answers::safety::impact::{direction_of, filter_of, risk_by_size, show_step, wanted_by, word};

pub(super) fn answer(spanning: &Spanning, arguments: &requests::Impact) -> Result<Answer> {
    let accepts = filter_of(arguments)?;
    let (owner, target) = match spanning.locate(&wanted_by(arguments), true)? {
        Ok(found) => found,
        Err(miss) => return Ok(miss),
    };
    let direction = direction_of(arguments);
    let is_upstream = direction == Direction::Upstream;
    let course = Course { direction, max_depth: arguments.max_depth as u32, includes_tests: arguments.include_tests };
    let group = spanning.group();
    let mut reached: Vec<_> = group.impact(owner, target, course, accepts).into_iter().enumerate().collect();
    reached.sort_by_key(|(member, _)| *member == owner);

    let mut parts = Vec::new();
    let mut counts = [0; 4];
    let mut risk = Risk::Unknown;
    let mut is_exact = true;
    for (member, Reached { impact, entered_from }) in reached {
        let is_readable = spanning.analysis(member).unsearchable_for(target.name()).is_empty();
        if member != owner && impact.seeds.is_empty() && impact.steps.is_empty() && !impact.has_doubts && is_readable {
            continue;
        }
        let part = spanning.word(member, |view| {
            let show = |step: &Step| {
                let mut shown = show_step(view, step, is_upstream);
                if let Some(&(other, from)) = entered_from.get(&(step.arrow.other, step.depth)).filter(|_| !is_upstream)
                {
                    shown.line_in =
                        Some(group.members[other].guest_path(spanning.parts[other].index.node(from).file.path()));
                }
                shown
            };
            let part = word(view, arguments, target, impact, show);
            let own = [
                part.summary.direct,
                part.summary.processes_affected,
                part.summary.modules_affected,
                part.impacted_count,
            ];
            counts = std::array::from_fn(|place| counts[place] + own[place]);
            risk = risk.max(part.risk);
            is_exact &= part.epistemic == Epistemic::Exact;
            part
        })?;
        parts.push((spanning.parts[member].name, part));
    }

    let mut answer = merge(parts, spanning.page, &["impacted_count"]);
    let unlinkable = if is_upstream { group.unlinkable_users(owner, target.file, target.name()) } else { Vec::new() };
    is_exact &= !warn_of_unlinkable(&mut answer, &unlinkable) && !spanning.has_unread();
    if risk != Risk::Unknown {
        risk = risk.max(risk_by_size(counts)).max(if is_exact || !is_upstream { Risk::Low } else { Risk::Medium });
    }
    let fields = &mut answer.fields;
    fields["target"] = placed(spanning.parts[owner].name, fields["target"].take());
    fields["risk"] = json!(risk);
    fields["epistemic"] = json!(if is_exact { Epistemic::Exact } else { Epistemic::LowerBound });
    if let Some(Value::Object(by_depth)) = fields.get_mut("by_depth") {
        let mut lists = Vec::from_iter(std::mem::take(by_depth));
        lists.sort_by_key(|(name, _)| name.trim_end_matches("_total").parse::<u32>().ok());
        by_depth.extend(lists);
    }
    Ok(answer)
}
