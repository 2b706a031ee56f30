//! Paths from one node to others, such as `.arguments/*[0]` or `^/decorator`.

use smallvec::{SmallVec, smallvec};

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
    pub fn select(&self, tree: &Tree, from: NodeId) -> Nodes {
        let Some((first, later)) = self.0.split_first() else { return smallvec![from] };
        let mut nodes = first.take(tree, &[from]);
        for step in later {
            if nodes.is_empty() {
                break;
            }
            nodes = step.take(tree, &nodes);
        }
        nodes
    }
}

impl Step {
    #[inline]
    fn take(&self, tree: &Tree, from: &[NodeId]) -> Nodes {
        let mut reached = Nodes::new();
        for &node in from {
            self.follow(tree, node, |found| {
                if self.kinds.as_ref().is_none_or(|(keep, kinds)| kinds.contains(&tree[found].kind) == *keep) {
                    reached.push(found);
                }
            });
        }
        if let Some(place) = self.place {
            let index = if place < 0 { place + reached.len() as i32 } else { place };
            let kept = reached.get(index as usize).copied();
            reached.clear();
            kept.into_iter().for_each(|node| reached.push(node));
        }
        reached
    }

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
