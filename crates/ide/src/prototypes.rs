//! Where a function is declared in one place and defined in another, the two are one symbol to their users.

use naksh_index::{File, Node, NodeId};
use naksh_model::{Flags, Symbol, SymbolKind};

use crate::reach::DISPATCHED;
use crate::{Analysis, Found, Site, Step};

impl<'a> Analysis<'a> {
    /// The proven and the possible uses that `symbol` has through its prototypes or definitions.
    pub fn uses_of_counterparts(self, file: &File, symbol: &Symbol) -> (Vec<Site<'a>>, Vec<Site<'a>>) {
        let mut proven = Vec::new();
        let mut possible = Vec::new();
        for (other_file, other) in self.counterparts(file, symbol) {
            let uses = self.proven_uses(other_file, other);
            if self.has_several_definitions(other_file, other) {
                let doubt = Some("it has several definitions, and only the build can tell which".to_owned());
                possible.extend(uses.into_iter().map(|site| Site { doubt: doubt.clone(), ..site }));
            } else {
                proven.extend(uses);
            }
        }
        (proven, possible)
    }

    /// The same as steps to the users.
    pub fn users_of_counterparts(self, id: NodeId) -> Vec<Step> {
        let Node { file, symbol: Some(symbol) } = self.index.node(id) else { return Vec::new() };
        let mut steps = Vec::new();
        for (other_file, other) in self.counterparts(file, symbol) {
            let Some(counterpart) = self.node_id(other_file, other.key) else { continue };
            let via = self.has_several_definitions(other_file, other).then_some(counterpart);
            let confidence = if via.is_some() { DISPATCHED } else { 1.0 };
            let uses = self.index.graph().incoming(counterpart);
            steps.extend(uses.into_iter().map(|arrow| Step::new(id, arrow, confidence, via)));
        }
        steps
    }

    /// None for anything but a prototype.
    pub(crate) fn definitions_of(self, id: NodeId) -> Vec<NodeId> {
        let Node { file, symbol } = self.index.node(id);
        let Some(prototype) = symbol.filter(|symbol| symbol.flags.contains(Flags::SIGNATURE)) else {
            return Vec::new();
        };
        self.counterparts(file, prototype).iter().filter_map(|(file, body)| self.node_id(file, body.key)).collect()
    }

    fn has_several_definitions(self, file: &File, symbol: &Symbol) -> bool {
        symbol.flags.contains(Flags::SIGNATURE) && self.counterparts(file, symbol).len() > 1
    }

    /// The definitions of a prototype, or the prototypes of a definition.
    pub fn counterparts(self, file: &File, symbol: &Symbol) -> Vec<Found<'a>> {
        if !self.language(file).is_some_and(|language| language.conventions().has_prototypes) {
            return Vec::new();
        }
        let is_local = |symbol: &Symbol| symbol.flags.contains(Flags::FILE_LOCAL);
        let mut found: Vec<Found> = match self.index.file(file.id).filter(|_| is_local(symbol)) {
            Some(own) => own.symbols().iter().filter(|it| it.is_named(symbol.name())).map(|it| (own, it)).collect(),
            None => self.index.symbols_named(symbol.name()),
        };
        found.retain(|&(other_file, other)| {
            (symbol.flags ^ other.flags).contains(Flags::SIGNATURE)
                && self.system(other_file) == self.system(file)
                && ![symbol.kind, other.kind].contains(&SymbolKind::Macro)
                && (symbol.kind.is_callable(), symbol.parameters) == (other.kind.is_callable(), other.parameters)
                && is_same_container(symbol.container(), other.container())
                && names_class(file, other_file, other)
                && names_class(other_file, file, symbol)
                && (other_file.id == file.id || !is_local(other))
        });
        // Overloads differ in their types, which a definition may spell otherwise only if it has no rival.
        let types = parameter_types(file, symbol);
        let has_rival = file.symbols().iter().any(|other| is_overload(symbol, other))
            || found.iter().any(|(file, one)| file.symbols().iter().any(|other| is_overload(one, other)));
        if has_rival {
            found.retain(|(other_file, other)| parameter_types(other_file, other) == types);
        }
        found
    }
}

/// The definition of a method names the class that declares it.
fn names_class(defining: &File, declaring: &File, prototype: &Symbol) -> bool {
    let holder = declaring.record.outline.get(prototype.parent).filter(|holder| holder.kind != SymbolKind::Module);
    let class = holder.filter(|_| prototype.flags.contains(Flags::SIGNATURE));
    class.is_none_or(|class| defining.links_to(declaring.reference(class.key)).next().is_some())
}

/// A definition may leave out the namespaces that its file uses.
fn is_same_container(one: &str, other: &str) -> bool {
    let ends_in = |long: &str, short: &str| long.strip_suffix(short).is_some_and(|outer| outer.ends_with('.'));
    one == other || ends_in(one, other) || ends_in(other, one)
}

fn is_overload(one: &Symbol, other: &Symbol) -> bool {
    one.key != other.key
        && (one.name(), one.container(), one.parameters) == (other.name(), other.container(), other.parameters)
        && !(one.flags ^ other.flags).contains(Flags::SIGNATURE)
}

/// Without white space and qualifiers.
fn parameter_types(file: &File, symbol: &Symbol) -> Vec<String> {
    let details = file.record.outline.details(symbol);
    let plain = |written: &str| written.split_whitespace().map(naksh_model::last_name).collect();
    details.parameters.iter().map(|parameter| plain(parameter.declared())).collect()
}
