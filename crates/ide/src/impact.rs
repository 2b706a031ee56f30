//! What depends on a symbol or a file, or what it depends on.

use naksh_index::{File, Node, NodeId, Role};
use naksh_model::{LinkKind, SymbolKind};
use rustc_hash::FxHashSet;

use crate::{Analysis, Site, Step, sorted};

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    /// Towards its users.
    Upstream,
    Downstream,
}

#[derive(Default)]
pub struct Impact<'a> {
    /// The target with all that it declares.
    pub seeds: Vec<NodeId>,
    pub steps: Vec<Step>,
    /// The seeds, and where the steps lead.
    pub reached: Vec<NodeId>,
    /// The undecided uses of the seeds.
    pub possible: Vec<Site<'a>>,
    /// How many files do more than import what is reached.
    pub files_used_in: usize,
    /// More may be reached than is proven.
    pub has_doubts: bool,
}

/// Tests count if they are asked for, or if the target is among them.
pub(crate) fn is_counted(file: &File, target: Node, includes_tests: bool) -> bool {
    includes_tests || file.record.role != Role::Test || target.file.record.role == Role::Test
}

impl<'a> Analysis<'a> {
    pub fn impact(
        self,
        target: Node<'a>,
        direction: Direction,
        max_depth: u32,
        includes_tests: bool,
        accepts: impl Fn(&Step) -> bool,
    ) -> Impact<'a> {
        let seeds = self.with_members(target);
        let counts = |file: &File| is_counted(file, target, includes_tests);
        let file_of = |step: &Step| self.index.node(step.arrow.other).file;
        let mut steps = self.reach(&seeds, max_depth, |node| {
            let mut next = if direction == Direction::Upstream { self.users(node) } else { self.dependencies(node) };
            next.retain(|step| accepts(step) && counts(file_of(step)));
            next
        });
        let files_used_in = self.drop_needless_imports(&mut steps, target);
        let reached: Vec<NodeId> = seeds.iter().copied().chain(steps.iter().map(|step| step.arrow.other)).collect();

        let mut possible = Vec::new();
        let has_doubts = if direction == Direction::Upstream {
            possible = self.undecided_from_outside(target, &seeds);
            possible.retain(|site| counts(site.file));
            !possible.is_empty() || steps.iter().any(|step| self.has_possible_users(step.arrow.other))
        } else {
            reached.iter().any(|&id| self.has_undecided_uses(self.index.node(id)))
        };
        Impact { seeds, steps, reached, possible, files_used_in, has_doubts }
    }

    /// An import is listed only where nothing else in its file is, and no node twice. Gives the number of files that do more.
    pub(crate) fn drop_needless_imports(self, steps: &mut Vec<Step>, target: Node) -> usize {
        let file_of = |step: &Step| self.index.node(step.arrow.other).file.id;
        let is_import = |step: &Step| step.arrow.kind == LinkKind::Import;
        let used_in: FxHashSet<_> = steps.iter().filter(|step| !is_import(step)).map(file_of).collect();
        let mut listed = FxHashSet::default();
        steps.retain(|step| {
            let imports_target = target.symbol.is_none() && step.depth == 1;
            let is_needless = is_import(step) && !imports_target && used_in.contains(&file_of(step));
            !is_needless && listed.insert(step.arrow.other)
        });
        used_in.len()
    }

    /// The possible uses of `seeds`, which are `target` with its members, that stand in none of them.
    pub fn undecided_from_outside(self, target: Node, seeds: &[NodeId]) -> Vec<Site<'a>> {
        let file = target.file;
        let mut sites = Vec::new();
        let mut names = FxHashSet::default();
        for symbol in seeds.iter().filter_map(|&seed| self.index.node(seed).symbol) {
            // A generated file may have thousands of methods of one name, whose uses in code are the same.
            if symbol.kind == SymbolKind::Constructor || names.insert(symbol.name()) {
                sites.extend(self.undecided_uses(file, symbol));
            } else {
                sites.extend(self.hinted_uses(file, symbol));
            }
            // This reads each file that has the name, which for the members of a type is most files.
            if symbol.kind == SymbolKind::Function || symbol.key == target.reference().key {
                sites.extend(self.guessed_otherwise(file, symbol));
            }
        }
        sites = sorted(sites);
        sites
            .retain(|site| self.node_id(site.file, site.within).is_none_or(|node| seeds.binary_search(&node).is_err()));
        sites
    }

    pub(crate) fn has_undecided_uses(self, node: Node) -> bool {
        node.file.undecided_from(node.reference().key).any(|mention| self.index.is_defined(mention.name))
    }
}
