//! Functions and types that nothing can be using. Any doubt keeps one off the list.

mod exports;

use naksh_index::{Arrow, File, Node, Role, Sandbox, is_override};
use naksh_model::{Flags, LinkKind, Name, Symbol, SymbolKind};
use naksh_resolve::{Trace, whole_word};
use naksh_search::Pattern;
use rayon::prelude::*;

use crate::Analysis;

impl<'a> Analysis<'a> {
    /// `with_exports` adds what only code outside the workspace could be using.
    pub fn dead_code(self, sandbox: &mut Sandbox, files: Vec<&'a File>, with_exports: bool) -> Vec<Node<'a>> {
        let files = files.into_iter().filter(|file| file.record.role == Role::Source);
        let nodes = files.flat_map(|file| file.symbols().iter().map(move |symbol| Node { file, symbol: Some(symbol) }));
        let unlinked = nodes.filter(|&node| is_unlinked(self, node) && !is_run_unnamed(self, node));
        let (mut exported, mut unused): (Vec<Node>, Vec<Node>) =
            unlinked.partition(|&node| !with_exports && is_offered(self, node));
        exported.retain(|&node| exports::is_judged(node));
        unused.extend(exports::unreachable(self, sandbox, exported));
        let is_unnamed = |&node: &Node| {
            !self.cancel.is_cancelled() && !may_be_found_by_name(self, node) && !may_extend_others(self, node)
        };
        let mut unused: Vec<Node> = unused.into_par_iter().filter(is_unnamed).collect();
        unused.sort_by_key(|node| (node.file.path(), node.lines()));
        let mut holders: Vec<_> = unused.iter().map(|node| node.file.id).collect();
        holders.dedup();
        let traces = sandbox.trace(&holders);
        unused.retain(|&node| traces.get(&node.file.id).is_none_or(|trace| !is_held(self, trace, node)));
        unused
    }
}

/// Whether a library or a framework uses it, or something in it.
fn is_held(view: Analysis, trace: &Trace, node: Node) -> bool {
    let keys: Vec<_> = view.with_members(node).into_iter().map(|id| view.index.node(id).reference().key).collect();
    trace.with_foreign_base.contains(&node.reference().key)
        || trace.standing.is_history
        || trace.standing.pins.iter().any(|pin| keys.contains(&pin.symbol))
}

fn is_unlinked(view: Analysis, node: Node) -> bool {
    let graph = view.index.graph();
    let kind = node.kind();
    if kind.is_data() || matches!(kind, SymbolKind::Module | SymbolKind::Constructor | SymbolKind::Macro) {
        return false;
    }
    let Some(id) = graph.id(node.reference()) else { return false };
    if graph.incoming(id).iter().any(|arrow| arrow.other != id) {
        return false;
    }
    let is_structural = view.language(node.file).is_some_and(|language| language.dialect().structural_interfaces);
    let fills_in = |arrow: &Arrow| is_override(arrow.kind) || is_structural && arrow.kind == LinkKind::Implements;
    let members = view.with_members(node);
    let mut uses_of_members = members.iter().flat_map(|&member| graph.incoming(member));
    graph.holders_of_undecided(node.name()).next().is_none()
        && !graph.outgoing(id).iter().any(fills_in)
        && uses_of_members.all(|arrow| members.binary_search(&arrow.other).is_ok())
        && view.users_of_counterparts(id).is_empty()
}

/// Whether code outside the workspace can name it.
fn is_offered(view: Analysis, node: Node) -> bool {
    let (Some(symbol), Some(language)) = (node.symbol, view.language(node.file)) else { return true };
    let conventions = language.conventions();
    let is_script = conventions.package_file.as_ref().is_some_and(|name| {
        view.index.file_at(format!("{}/{name}", node.file.folder()).trim_start_matches('/')).is_none()
    });
    // An object of a private class can still be handed out.
    !is_script && if symbol.kind == SymbolKind::Method { symbol.is_public } else { node.is_exported() }
}

/// Whether the language uses it although no code names it.
fn is_run_unnamed(view: Analysis, node: Node) -> bool {
    let (Some(symbol), Some(language)) = (node.symbol, view.language(node.file)) else { return true };
    let conventions = language.conventions();
    let holds_entry =
        view.with_members(node).into_iter().any(|member| conventions.is_entry_point(view.index.node(member).name()));
    // A literal is often handed whole to a library, which reads its keys.
    let is_key = conventions.has_structural_shapes
        && symbol.kind == SymbolKind::Method
        && node
            .parent()
            .is_none_or(|holder| holder.kind() != SymbolKind::Class || holder.label() != symbol.container());
    holds_entry
        || is_key
        || view.index.routes().is_served_by(node.reference())
        || symbol.flags.intersects(Flags::SIGNATURE | Flags::IN_PLACE | Flags::OVERRIDE)
        || conventions.is_called_by_name(symbol.name())
        || !conventions.is_identifier(symbol.name())
        || node.file.record.outline.is_erased(symbol.name_line)
}

/// An extension method is called on a value of another type, without the name of its class.
fn may_extend_others(view: Analysis, node: Node) -> bool {
    let mut members = view.with_members(node).into_iter().map(|id| view.index.node(id));
    !node.kind().is_callable()
        && members.any(|member| member.kind() == SymbolKind::Method && may_be_found_by_name(view, member))
}

/// Through a decorator, a string, a template, a setting, an unread file, or a name that is put together at run time.
fn may_be_found_by_name(view: Analysis, node: Node) -> bool {
    let (Some(symbol), Some(language)) = (node.symbol, view.language(node.file)) else { return true };
    let conventions = language.conventions();
    let outline = &node.file.record.outline;
    let mut members = view.with_members(node).into_iter().filter_map(|id| view.index.node(id).symbol);
    let is_marked = members
        .any(|member| outline.details(member).attributes.iter().any(|it| !conventions.inert_attributes.contains(it)));
    // A framework may look for all that derives from a base of its own.
    let is_subclass = !outline.details(symbol).bases.is_empty()
        && (conventions.bases_find_subclasses || is_offered(view, node) && !conventions.public_by_export);
    is_marked
        || is_subclass
        || may_be_built(symbol.name(), &view.indexer.text(node.file))
        || is_written_elsewhere(view, node.file, symbol)
}

/// Whether a string in `text` holds the beginning of `name`, as `"visit_" + kind` does.
fn may_be_built(name: &str, text: &str) -> bool {
    let is_in_string = |start: &str| {
        ['"', '\'']
            .iter()
            .any(|quote| [quote, &'%', &'{'].iter().any(|next| text.contains(&format!("{quote}{start}{next}"))))
    };
    name.match_indices('_').any(|(at, _)| at > 1 && is_in_string(&name[..=at]))
}

/// Whether its name stands anywhere but in itself, in Markdown, or where it is known to mean something else.
fn is_written_elsewhere(view: Analysis, home: &File, symbol: &Symbol) -> bool {
    // A use may leave out a sign at the name's beginning or end, such as `$` or `=`.
    let word = regex::escape(symbol.name().trim_matches(|c: char| !c.is_alphanumeric() && c != '_'));
    let Ok(pattern) = Pattern::regex(&format!("(?-i){}", whole_word(&word))) else { return true };
    let spelled = Name::of(symbol.name()).key();
    let is_unexplained = |file: &File, line: u32| {
        let is_own = file.id == home.id && (symbol.doc_line..=symbol.end_line).contains(&line);
        let explains =
            |other: &Symbol| other.name() == symbol.name() && (other.doc_line..=other.name_line).contains(&line);
        !is_own
            && !file.path().ends_with(".md")
            && !file.symbols().iter().any(explains)
            && !file.links.proven.iter().any(|link| link.line == line && link.spelled == spelled)
    };
    view.matching_lines(&pattern, &|_| true).iter().any(|&(file, line, _)| is_unexplained(file, line))
        || view.hinted_uses(home, symbol).iter().any(|site| is_unexplained(site.file, site.line))
}
