//! The types that hold, derive from and are the bases of others, and the methods that one overrides.

use naksh_index::{Node, NodeId, is_base};
use naksh_model::{SymbolKind, SymbolRef};

use crate::Analysis;

#[derive(Clone, Copy)]
pub(crate) enum Kin {
    Heirs,
    Bases,
}

impl<'a> Analysis<'a> {
    /// `types`, and then their heirs or bases at any remove. `None` if that is more than `most`.
    pub(crate) fn with_kin(self, mut types: Vec<NodeId>, kin: Kin, most: usize) -> Option<Vec<NodeId>> {
        let graph = self.index.graph();
        let mut next = 0;
        while let Some(&current) = types.get(next) {
            let arrows = match kin {
                Kin::Heirs => graph.incoming(current),
                Kin::Bases => graph.outgoing(current),
            };
            for arrow in arrows {
                if is_base(arrow.kind) && !types.contains(&arrow.other) {
                    types.push(arrow.other);
                }
            }
            if types.len() > most {
                return None;
            }
            next += 1;
        }
        Some(types)
    }

    /// The methods that `method` overrides or implements, at any remove.
    pub(crate) fn overridden(self, method: SymbolRef) -> Vec<SymbolRef> {
        let graph = self.index.graph();
        let bases = graph.id(method).into_iter().flat_map(|id| graph.overridden(id));
        bases.map(|base| self.index.node(base).reference()).collect()
    }

    /// The class or the like of which `node` is a member.
    pub(crate) fn type_that_holds(self, node: Node<'a>) -> Option<Node<'a>> {
        let is_type = |kind: SymbolKind| {
            !kind.is_callable() && !kind.is_data() && !matches!(kind, SymbolKind::File | SymbolKind::Module)
        };
        let parent = node.parent()?;
        if is_type(parent.kind()) {
            return Some(parent);
        }
        // A method may be declared apart from its type.
        let name = node.symbol.filter(|symbol| symbol.kind == SymbolKind::Method)?.container().rsplit('.').next()?;
        if let Some(symbol) = node.file.symbols().iter().find(|symbol| is_type(symbol.kind) && symbol.is_named(name)) {
            return Some(Node { file: node.file, symbol: Some(symbol) });
        }
        let linked = node.file.links_from(node.reference().key).filter_map(|link| self.index.symbol(link.target));
        let mut types = linked.filter(|(_, symbol)| is_type(symbol.kind) && symbol.is_named(name));
        types.next().map(|(file, symbol)| Node { file, symbol: Some(symbol) })
    }
}
