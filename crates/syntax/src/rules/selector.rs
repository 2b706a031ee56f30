//! Paths from one node to others, such as `.arguments/*[0]` or `^/decorator`.

use smallvec::{SmallVec, smallvec};

use crate::tree::{NodeId, Tree};

pub type Nodes = SmallVec<[NodeId; 4]>;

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
    Previous,
    Next,
    Children,
    Field(u16),
    Kind(u16),
    /// A kind or field that the grammar lacks.
    Never,
}

impl Selector {
    pub fn select(&self, tree: &Tree, from: NodeId) -> Nodes {
        let mut nodes: Nodes = smallvec![from];
        for step in &self.0 {
            let mut reached = Nodes::new();
            for &node in &nodes {
                step.follow(tree, node, &mut reached);
            }
            if let Some((keep, kinds)) = &step.kinds {
                reached.retain(|node| kinds.contains(&tree[*node].kind) == *keep);
            }
            if let Some(place) = step.place {
                let index = if place < 0 { place + reached.len() as i32 } else { place };
                reached = reached.get(index as usize).copied().into_iter().collect();
            }
            nodes = reached;
        }
        nodes
    }
}

impl Step {
    fn follow(&self, tree: &Tree, node: NodeId, reached: &mut Nodes) {
        let is_code = |node: &NodeId| tree[*node].is_code();
        match self.axis {
            Axis::Itself => reached.push(node),
            Axis::Parent => reached.extend(tree.parent(node)),
            Axis::Ancestors => reached.extend(std::iter::successors(tree.parent(node), |&inner| tree.parent(inner))),
            Axis::NextToken => reached.extend(tree.next_sibling(node)),
            Axis::Previous => reached.extend(tree.earlier_siblings(node).find(is_code)),
            Axis::Next => reached.extend(tree.later_siblings(node).find(is_code)),
            Axis::Children => reached.extend(tree.children(node).filter(is_code)),
            Axis::Field(field) => reached
                .extend(tree.children(node).filter(|&child| tree[child].field == field && !tree[child].is_comment)),
            Axis::Kind(kind) => reached.extend(tree.children(node).filter(|&child| tree[child].kind == kind)),
            Axis::Never => {}
        }
    }
}
