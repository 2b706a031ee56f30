//! Chains of calls between symbols, and of imports between files.

use std::collections::VecDeque;

use naksh_index::{Arrow, File, Node, NodeId, is_override};
use naksh_model::{FileId, LinkKind};
use rustc_hash::FxHashMap;

use crate::Analysis;

pub struct CallChain {
    /// Each with the link that leads to it. Empty if there is no chain.
    pub steps: Vec<(NodeId, Option<Arrow>)>,
    /// There is no chain, but an undecided call, or one that ends at a prototype, could make one.
    pub is_in_doubt: bool,
}

impl<'a> Analysis<'a> {
    /// The shortest chain of proven calls, through overrides and requests too.
    pub fn call_chain(self, from: Node, to: Node) -> CallChain {
        let graph = self.index.graph();
        let goals = self.with_members(to);
        let mut pending = VecDeque::from(self.with_members(from));
        let mut sources: FxHashMap<NodeId, Option<(NodeId, Arrow)>> =
            pending.iter().map(|&node| (node, None)).collect();
        while let Some(node) = pending.pop_front() {
            if goals.binary_search(&node).is_ok() {
                let chain = std::iter::successors(Some(node), |node| Some(sources[node]?.0));
                let mut steps: Vec<_> = chain.map(|node| (node, sources[&node].map(|(_, arrow)| arrow))).collect();
                steps.reverse();
                return CallChain { steps, is_in_doubt: false };
            }
            let calls = graph.outgoing(node).into_iter().filter(|arrow| arrow.kind == LinkKind::Call);
            let requests = self.requested(node).into_iter().filter(|step| step.confidence == crate::REQUESTED);
            let calls = calls.chain(requests.map(|step| step.arrow)).chain(self.callbacks_of(node));
            for arrow in calls.chain(graph.incoming(node).into_iter().filter(|arrow| is_override(arrow.kind))) {
                sources.entry(arrow.other).or_insert_with(|| {
                    pending.push_back(arrow.other);
                    Some((node, arrow))
                });
            }
        }
        let has_undecided_call = |node: Node| {
            let mut uses = node.file.undecided_from(node.reference().key);
            uses.any(|mention| mention.kind == LinkKind::Call && self.index.is_defined(mention.name))
                || self.index.traffic().sent_by(node.reference()).iter().any(|exchange| !exchange.is_sure)
        };
        let may_lead_on = |&id: &NodeId| has_undecided_call(self.index.node(id)) || !self.definitions_of(id).is_empty();
        CallChain { steps: Vec::new(), is_in_doubt: sources.keys().any(may_lead_on) }
    }

    /// To the methods of a function's literals that nothing names, and that it must so hand to a library.
    fn callbacks_of(self, id: NodeId) -> Vec<Arrow> {
        let node = self.index.node(id);
        let Some(symbol) = node.symbol.filter(|symbol| symbol.kind.is_callable()) else { return Vec::new() };
        let mut arrows = Vec::new();
        for &place in node.file.record.outline.children(symbol.key) {
            let inner = &node.file.symbols()[place as usize];
            if inner.kind == naksh_model::SymbolKind::Method
                && self.index.links_to(node.file.reference(inner.key)).next().is_none()
            {
                arrows.push(Arrow { other: id.beside(place), kind: LinkKind::Read, line: inner.name_line });
            }
        }
        arrows
    }

    /// The shortest chain of dependencies from a file back to itself, through files that `accepts` takes.
    pub fn cycle_through(self, start: FileId, accepts: &dyn Fn(FileId) -> bool) -> Option<Vec<&'a str>> {
        let mut sources = FxHashMap::<FileId, &File>::default();
        let mut pending = VecDeque::from([self.index.file(start)?]);
        while let Some(file) = pending.pop_front() {
            for next in self.imported_files(file).into_iter().filter(|next| accepts(next.id)) {
                if next.id == start {
                    let mut cycle: Vec<&str> = std::iter::successors(Some(file), |file| sources.get(&file.id).copied())
                        .map(File::path)
                        .collect();
                    cycle.reverse();
                    cycle.push(next.path());
                    return Some(cycle);
                }
                if let std::collections::hash_map::Entry::Vacant(unseen) = sources.entry(next.id) {
                    unseen.insert(file);
                    pending.push_back(next);
                }
            }
        }
        None
    }

    /// By path. Within a package that needs no imports, files may use each other freely, so those are left out.
    /// So are imports that only type checkers follow.
    pub fn imported_files(self, file: &File) -> Vec<&'a File> {
        let imports =
            file.links.proven.iter().filter(|link| link.kind == LinkKind::Import && link.target.file != file.id);
        let imports = imports.filter(|link| !file.record.outline.is_erased(link.line));
        let mut files: Vec<&File> = imports.filter_map(|link| self.index.file(link.target.file)).collect();
        files.sort_by_key(|file| file.path());
        files.dedup_by_key(|file| file.id);
        files
    }
}
