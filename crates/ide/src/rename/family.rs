//! The definitions that must keep one name between them.

use std::collections::BTreeSet;

use naksh_index::{File, Node, Sandbox, Traces, is_override};
use naksh_model::{Flags, Name, Overloads, SymbolKind, SymbolRef};
use naksh_search::Pattern;

use crate::Analysis;

pub struct Family<'a> {
    pub members: BTreeSet<SymbolRef>,
    /// The files whose text holds the name, by path.
    pub files: Vec<&'a File>,
    /// Those of them that hold code, as they resolve now.
    pub traces: Traces,
}

pub fn find<'a>(view: Analysis<'a>, sandbox: &mut Sandbox, target: Node<'a>) -> Family<'a> {
    let graph = view.index.graph();
    let name = Name::of(target.name());
    let mut files: Vec<&File> = Pattern::literal(target.name())
        .map(|pattern| view.matching_lines(&pattern, &|_| true))
        .unwrap_or_default()
        .into_iter()
        .map(|(file, ..)| file)
        .collect();
    // A mask may cover a use, and a template may spell it otherwise, here or for an override.
    for (file, namesake) in view.index.symbols_named(target.name()) {
        let users = view.index.links_to(file.reference(namesake.key)).map(|(user, _)| user);
        let is_target = file.reference(namesake.key) == target.reference();
        files.extend(users.filter(|user| is_target || !user.record.outline.markup.is_empty()));
    }
    // A framework may spell the name otherwise.
    files.extend(view.index.files_in_doubt_of(name));
    files.sort_by_key(|file| file.path());
    files.dedup_by_key(|file| file.id);
    let traces = sandbox.trace(&files.iter().map(|file| file.id).collect::<Vec<_>>());
    let namesakes: Vec<Node> = view
        .index
        .symbols_named(target.name())
        .into_iter()
        .map(|(file, symbol)| Node { file, symbol: Some(symbol) })
        .collect();
    // One use can name several definitions: the members of a union, or one function for each system.
    let shared: Vec<_> = traces
        .values()
        .flat_map(|trace| &trace.uses)
        .filter(|mention| mention.name == name && !mention.is_local && mention.targets.len() > 1)
        .collect();
    let mut members = BTreeSet::new();
    let mut pending = vec![target.reference()];
    while let Some(next) = pending.pop() {
        let Some(node) = namesakes.iter().find(|node| node.reference() == next).filter(|_| members.insert(next)) else {
            continue;
        };
        let arrows = graph.id(next).into_iter().flat_map(|id| graph.incoming(id).into_iter().chain(graph.outgoing(id)));
        pending.extend(
            arrows.filter(|arrow| is_override(arrow.kind)).map(|arrow| view.index.node(arrow.other).reference()),
        );
        pending.extend(
            shared.iter().filter(|mention| mention.targets.contains(&next)).flat_map(|mention| &mention.targets),
        );
        let counterparts = node.symbol.map(|symbol| view.counterparts(node.file, symbol)).unwrap_or_default();
        pending.extend(counterparts.iter().map(|(file, symbol)| file.reference(symbol.key)));
        pending.extend(
            namesakes.iter().filter(|other| is_same_thing(view, *node, **other)).map(|other| other.reference()),
        );
    }
    Family { members, files, traces }
}

/// A class and its constructors, a getter and its setter, a prototype and its body, the parts of an open class.
fn is_same_thing(view: Analysis, one: Node, other: Node) -> bool {
    let (Some(a), Some(b), Some(language)) = (one.symbol, other.symbol, view.language(one.file)) else { return false };
    let has_prototypes = language.conventions().has_prototypes;
    let is_beside = a.container() == b.container() && view.system(one.file) == view.system(other.file);
    if b.kind == SymbolKind::Constructor && a.kind != b.kind {
        return b.container().ends_with(a.name()) && (one.file.id == other.file.id || has_prototypes);
    }
    // Each call of a macro makes one, and the name is written once.
    if (a.flags & b.flags).contains(Flags::MADE) && (one.file.id, a.name_line) == (other.file.id, b.name_line) {
        return true;
    }
    let is_merged = language.dialect().overloads == Overloads::Merged
        && a.flags.contains(Flags::STATIC) == b.flags.contains(Flags::STATIC);
    let is_declared = has_prototypes
        && (a.flags | b.flags).contains(Flags::SIGNATURE)
        && !(a.flags | b.flags).contains(Flags::FILE_LOCAL)
        && a.parameters == b.parameters;
    is_beside
        && (one.file.id == other.file.id
            && a.parent == b.parent
            && (is_merged || a.flags.contains(Flags::SIGNATURE) && has_prototypes)
            || is_declared
            || (a.flags & b.flags).contains(Flags::OPEN))
}
