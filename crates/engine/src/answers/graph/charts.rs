//! What lies around a symbol or a module, as a chart.

use std::collections::{BTreeSet, VecDeque};

use naksh_api as api;
use naksh_api::requests::{self, ChartDirection as Direction, ChartOf};
use naksh_index::{Arrow, Node, NodeId};
use naksh_insight::Module;
use naksh_model::LinkKind;

use super::mermaid::flowchart;
use super::modules;
use crate::Result;
use crate::answers::locate::Wanted;
use crate::answers::show::show_node;
use crate::answers::{Reply, View};

const DEPTH: usize = 3;
const NODES: usize = 40;

#[derive(Clone, Copy)]
struct Extent {
    depth: usize,
    direction: Direction,
}

pub fn answer(view: View, arguments: requests::Chart) -> Result<Reply<api::Chart>> {
    let requests::Chart { target, of, depth, direction } = arguments;
    let extent = Extent { depth, direction };
    let drawn = match of {
        ChartOf::Function => {
            view.locate_node(&Wanted { name: Some(target), ..Wanted::default() })?.map(|node| calls(view, node, extent))
        }
        ChartOf::Module => {
            let all = view.modules()?;
            modules::find(&all, &target).map(|place| dependencies(view, &all, place, extent))
        }
    };
    Ok(match drawn {
        Ok((chart, text)) => Reply::WithText(chart, text),
        Err(miss) => Reply::Miss(miss),
    })
}

pub fn call_graph(view: View, centre: Node) -> Reply<api::CallGraph> {
    let (chart, text) = calls(view, centre, Extent { depth: DEPTH, direction: Direction::Both });
    Reply::WithText(api::CallGraph { target: show_node(centre), chart }, text)
}

fn calls(view: View, centre: Node, extent: Extent) -> (api::Chart, String) {
    let graph = view.index.graph();
    let ends = |arrows: Vec<Arrow>| -> Vec<NodeId> {
        arrows.iter().filter(|arrow| arrow.kind == LinkKind::Call).map(|arrow| arrow.other).collect()
    };
    let next = |id, is_onward| ends(if is_onward { graph.outgoing(id) } else { graph.incoming(id) });
    let mut seeds = view.with_members(centre);
    seeds.retain(|&id| {
        graph.id(centre.reference()) == Some(id) || !next(id, true).is_empty() || !next(id, false).is_empty()
    });
    draw(view, seeds, extent, next, |id| view.index.node(id).label())
}

fn dependencies(view: View, all: &[Module], centre: usize, extent: Extent) -> (api::Chart, String) {
    let used_by = |user: usize| all[user].dependencies.iter().map(|&(used, _)| used);
    let next = |place, is_onward| match is_onward {
        true => used_by(place).collect(),
        false => (0..all.len()).filter(|&user| used_by(user).any(|used| used == place)).collect(),
    };
    draw(view, vec![centre], extent, next, |place| all[place].name.clone())
}

/// `next` gives what a node uses, going onward, or else what uses it.
fn draw<N: Copy + PartialEq>(
    view: View,
    mut nodes: Vec<N>,
    Extent { depth: most_steps, direction }: Extent,
    next: impl Fn(N, bool) -> Vec<N>,
    label: impl Fn(N) -> String,
) -> (api::Chart, String) {
    let most = view.page.limit.unwrap_or(NODES);
    let mut is_cut = nodes.len() > most.div_ceil(2);
    nodes.truncate(most.div_ceil(2));
    let ways: &[bool] = match direction {
        Direction::Both => &[true, false],
        Direction::Callees => &[true],
        Direction::Callers => &[false],
    };
    let mut pending = VecDeque::new();
    for place in 0..nodes.len() {
        pending.extend(ways.iter().map(|&is_onward| (place, is_onward, 0)));
    }
    let mut arrows = BTreeSet::new();
    while let Some((place, is_onward, steps)) = pending.pop_front() {
        if steps == most_steps {
            continue;
        }
        for end in next(nodes[place], is_onward) {
            let other = nodes.iter().position(|&node| node == end).unwrap_or(nodes.len());
            if other == nodes.len() && other >= most {
                is_cut = true;
                continue;
            } else if other == nodes.len() {
                nodes.push(end);
                pending.push_back((other, is_onward, steps + 1));
            }
            arrows.insert(if is_onward { (place, other) } else { (other, place) });
        }
    }
    if is_cut {
        view.warn(&format!("Only the nearest {} are drawn; raise limit for more.", nodes.len()));
    }
    let labels: Vec<String> = nodes.iter().map(|&node| label(node)).collect();
    (api::Chart { nodes: nodes.len(), edges: arrows.len() }, flowchart(&labels, arrows))
}
