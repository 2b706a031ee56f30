//! Paths from one node to others, such as `.arguments/*[0]` or `^/decorator`.

use smallvec::SmallVec;

use crate::tree::{NodeId, Tree};

pub type Nodes = SmallVec<[NodeId; 4]>;

/// Keeps a rule that looks at all siblings of each node from taking quadratic time.
const MAX_SIBLINGS: usize = 512;

pub struct Selector(pub Vec<Step>);

pub struct Step {
    pub axis: Axis,
    /// Keeps only these kinds, or with `false` all others.
    pub kinds: Option<(bool, Vec<u16>)>,
    /// Keeps one node; a negative place counts from the end.
    pub place: Option<i32>,
}

pub enum Axis {
    Itself,
    Parent,
    /// All that are around it, innermost first.
    Ancestors,
    /// The next sibling, even if it is a mere token.
    NextToken,
    /// The sibling before it, even if that is a token or a comment.
    PreviousToken,
    Previous,
    Next,
    /// The siblings before it, nearest first.
    Earlier,
    Later,
    Children,
    Field(u16),
    Kind(u16),
    /// A kind or field that the grammar lacks.
    Never,
}

impl Selector {
    #[inline]
    pub fn select(&self, tree: &Tree, from: NodeId) -> Nodes {
        let mut nodes = Nodes::new();
        match self.walk(tree, from) {
            Reached::None => {}
            Reached::One(only) => nodes.push(only),
            Reached::Fork { from, step } => {
                nodes.push(from);
                self.0[step..].iter().for_each(|step| step.take(tree, &mut nodes));
            }
        }
        nodes
    }

    pub fn first(&self, tree: &Tree, from: NodeId) -> Option<NodeId> {
        match self.walk(tree, from) {
            Reached::None => None,
            Reached::One(only) => Some(only),
            Reached::Fork { .. } => self.select(tree, from).first().copied(),
        }
    }

    #[inline]
    pub fn any(&self, tree: &Tree, from: NodeId, passes: impl Fn(NodeId) -> bool) -> bool {
        match self.walk(tree, from) {
            Reached::None => false,
            Reached::One(only) => passes(only),
            Reached::Fork { .. } => self.select(tree, from).iter().any(|&found| passes(found)),
        }
    }

    /// Most paths never reach two nodes, and need no list.
    fn walk(&self, tree: &Tree, mut from: NodeId) -> Reached {
        for (number, step) in self.0.iter().enumerate() {
            let (mut count, mut kept) = (0, None);
            step.for_each_reached(tree, from, |found| {
                if step.place.is_none_or(|place| place == count || place == -1) {
                    kept = Some(found);
                }
                count += 1;
            });
            if step.place.map_or(count > 1, |place| place < -1) {
                return Reached::Fork { from, step: number };
            }
            let Some(kept) = kept else { return Reached::None };
            from = kept;
        }
        Reached::One(from)
    }
}

enum Reached {
    None,
    One(NodeId),
    /// This step needs a list, from this node on.
    Fork {
        from: NodeId,
        step: usize,
    },
}

impl Step {
    /// Replaces `nodes` by those that it reaches from them.
    fn take(&self, tree: &Tree, nodes: &mut Nodes) {
        for &node in &std::mem::take(nodes) {
            self.for_each_reached(tree, node, |found| nodes.push(found));
        }
        if let Some(place) = self.place {
            let index = if place < 0 { place + nodes.len() as i32 } else { place };
            let kept = nodes.get(index as usize).copied();
            nodes.clear();
            kept.into_iter().for_each(|node| nodes.push(node));
        }
    }

    #[inline(always)]
    fn for_each_reached(&self, tree: &Tree, from: NodeId, mut reach: impl FnMut(NodeId)) {
        self.follow(tree, from, |found| {
            if self.kinds.as_ref().is_none_or(|(keep, kinds)| kinds.contains(&tree[found].kind) == *keep) {
                reach(found);
            }
        });
    }

    #[inline(always)]
    fn follow(&self, tree: &Tree, node: NodeId, mut reach: impl FnMut(NodeId)) {
        let is_code = |node: &NodeId| tree[*node].is_code();
        match self.axis {
            Axis::Itself => reach(node),
            Axis::Parent => tree.parent(node).into_iter().for_each(reach),
            Axis::Ancestors => std::iter::successors(tree.parent(node), |&inner| tree.parent(inner)).for_each(reach),
            Axis::NextToken => tree.next_sibling(node).into_iter().for_each(reach),
            Axis::PreviousToken => tree.earlier_siblings(node).take(1).for_each(reach),
            Axis::Previous => tree.earlier_siblings(node).find(is_code).into_iter().for_each(reach),
            Axis::Next => tree.later_siblings(node).find(is_code).into_iter().for_each(reach),
            Axis::Earlier => tree.earlier_siblings(node).take(MAX_SIBLINGS).filter(is_code).for_each(reach),
            Axis::Later => tree.later_siblings(node).take(MAX_SIBLINGS).filter(is_code).for_each(reach),
            Axis::Children => tree.children(node).filter(is_code).for_each(reach),
            Axis::Field(field) => tree
                .children(node)
                .filter(|&child| tree[child].field == field && !tree[child].is_comment)
                .for_each(reach),
            Axis::Kind(kind) => tree.children(node).filter(|&child| tree[child].kind == kind).for_each(reach),
            Axis::Never => {}
        }
    }
}
