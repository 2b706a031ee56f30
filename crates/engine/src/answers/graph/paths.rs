//! Chains of calls between symbols.

use naksh_api::{self as api, ReachedBy};
use naksh_ide::CallChain;
use naksh_index::{Arrow, Node, NodeId, is_override};

use crate::answers::View;
use crate::answers::show::show_node;

pub fn call_path(view: View, from: Node, to: Node) -> api::CallPath {
    let CallChain { steps, is_in_doubt } = view.call_chain(from, to);
    if is_in_doubt {
        view.warn("No chain of proven calls leads there, but some calls on the way are undecided.");
    }
    let show = |&(node, arrow): &(NodeId, Option<Arrow>)| {
        let (by, called_at_line) = match arrow {
            Some(arrow) if is_override(arrow.kind) => (Some(ReachedBy::Override), None),
            Some(arrow) if arrow.kind == naksh_model::LinkKind::Request => (Some(ReachedBy::Request), Some(arrow.line)),
            Some(arrow) if arrow.kind == naksh_model::LinkKind::Read => (Some(ReachedBy::Callback), Some(arrow.line)),
            Some(arrow) => (Some(ReachedBy::Call), Some(arrow.line)),
            None => (None, None),
        };
        api::PathStep { definition: show_node(view.index.node(node)), by, called_at_line }
    };
    api::CallPath { found: !steps.is_empty(), path: steps.iter().map(show).collect() }
}
