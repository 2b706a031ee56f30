//! Writes `NAKSHASTRA_REPORT.md` and `graph.json`.

use std::fmt::Write as _;
use std::io::Write;
use std::path::{Path, PathBuf};

use naksh_api::{self as api, requests};
use naksh_index::{File, NodeId, Role};
use naksh_journal::write_whole;

use super::export::Export;
use super::graph::modules;
use super::show::{kind_name, show_path};
use super::{Reply, View};
use crate::{Error, Result, destination};

const SHOWN: usize = 20;

pub fn answer(view: View, arguments: requests::GenerateReport) -> Result<Reply<api::Report>> {
    let root = &view.workspace.root;
    let wanted = arguments.out.map_or_else(|| root.join("nakshastra-out"), PathBuf::from);
    let folder = match wanted.strip_prefix(root) {
        Ok(inside) => destination(root, inside)?,
        Err(_) => wanted,
    };
    let report = folder.join("NAKSHASTRA_REPORT.md");
    let graph = folder.join("graph.json");
    // These files are replaced whole, so a link in their place is never followed, not even for its target's mode.
    for path in [&report, &graph] {
        if path.is_symlink() {
            std::fs::remove_file(path).map_err(unwritable(path))?;
        }
    }
    let export = Export::new(view.index);
    let hubs = view.hub_files();
    write_whole(&graph, |file| export.write_json(file)).map_err(unwritable(&graph))?;
    write_whole(&report, |file| file.write_all(markdown(view, &export, &hubs).as_bytes()))
        .map_err(unwritable(&report))?;
    let top_files = hubs.iter().take(5).map(show_path).collect();
    let summary = api::ReportSummary { nodes: export.nodes.len(), edges: export.edges.len(), top_files };
    Ok(Reply::Fields(api::Report { report: report.display().to_string(), graph: graph.display().to_string(), summary }))
}

fn unwritable(path: &Path) -> impl Fn(std::io::Error) -> Error {
    move |error| {
        Error::new(
            format!("{} could not be written: {error}.", path.display()),
            "Choose a writable folder with `report --out`.",
        )
    }
}

impl<'a> View<'a> {
    /// The project's own source files that others depend on, by PageRank.
    pub(super) fn hub_files(self) -> Vec<&'a File> {
        let ranks = self.file_ranks();
        let is_hub = |file: &&File| file.record.role == Role::Source && self.index.dependents(file.id).next().is_some();
        let mut files: Vec<&File> = self.index.files().filter(is_hub).collect();
        // Rounded, so that the order of addition cannot decide a tie.
        files.sort_by_cached_key(|file| std::cmp::Reverse((ranks.of(file) * 1e9) as u64));
        files
    }
}

/// Keeps a name from being read as Markdown or HTML.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if "\\`*_[]<>|&#~$!".contains(c) {
            escaped.push('\\');
        }
        escaped.push(if c.is_control() { ' ' } else { c });
    }
    escaped
}

fn link(view: View, label: &str, file: &File, line: Option<u32>) -> String {
    let url = url::Url::from_file_path(view.workspace.root.join(file.path())).map(String::from).unwrap_or_default();
    let url = url.replace('(', "%28").replace(')', "%29").replace('|', "%7C");
    format!("[{}]({url}{})", escape(label), line.map(|line| format!("#L{line}")).unwrap_or_default())
}

fn markdown(view: View, export: &Export, hubs: &[&File]) -> String {
    let name = view.workspace.root.file_name().unwrap_or_default().to_string_lossy();
    let files = export.nodes.iter().filter(|node| node.symbol.is_none()).count();
    let languages: Vec<String> =
        view.languages().0.iter().map(|(name, count)| format!("{} ({count})", escape(name))).collect();
    let mut text = format!("# {}\n\n{files} files and {} symbols.", escape(&name), export.nodes.len() - files);
    if languages.is_empty() {
        return text + " There is no source code here to report on.\n";
    }
    let _ = writeln!(text, " Source files: {}.", languages.join(", "));

    text += "\n## High-impact files\n\nBy PageRank over the dependencies between files. Tests and examples are not listed.\n\n";
    text += "| File | PageRank | Files that use it |\n|-|-:|-:|\n";
    for file in hubs.iter().take(SHOWN) {
        let rank = view.file_ranks().of(file);
        let users = view.index.dependents(file.id).count();
        let _ = writeln!(text, "| {} | {rank:.4} | {users} |", link(view, file.path(), file, None));
    }

    text += "\n## High-impact symbols\n\nBy PageRank over the uses in source files.\n\n| Symbol | Kind | File | Used by |\n|-|-|-|-:|\n";
    let graph = view.index.graph();
    let ranks = view.symbol_ranks();
    let users = |id: NodeId| {
        let uses = graph.incoming(id).into_iter().filter(|arrow| {
            arrow.kind != naksh_model::LinkKind::Import && view.index.node(arrow.other).file.record.role == Role::Source
        });
        uses.map(|arrow| arrow.other).collect::<rustc_hash::FxHashSet<_>>().len()
    };
    let is_listed = |&id: &NodeId| {
        let node = view.index.node(id);
        node.symbol.is_some() && !node.kind().is_data() && node.file.record.role == Role::Source
    };
    let mut order: Vec<(NodeId, usize)> =
        graph.ids().filter(is_listed).map(|id| (id, users(id))).filter(|&(_, users)| users > 0).collect();
    // A helper with one busy caller inherits its rank, so breadth of use counts too.
    let weight = |&(id, users): &(NodeId, usize)| ranks.of(view.index.node(id)) * (users as f64).sqrt();
    order.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
    for (node, users) in order.into_iter().take(SHOWN).map(|(id, users)| (view.index.node(id), users)) {
        let shown = link(view, &node.label(), node.file, node.symbol.map(|symbol| symbol.name_line));
        let _ = writeln!(text, "| {shown} | {} | {} | {users} |", kind_name(node.kind()), escape(node.file.path()));
    }

    describe_modules(view, &mut text);
    describe_entries(view, &mut text);

    text += "\n## Blast-radius warnings\n\nThe files that most others depend on directly.\n\n";
    let mut widest = hubs.to_vec();
    widest.sort_by_cached_key(|file| std::cmp::Reverse(view.index.dependents(file.id).count()));
    for file in widest.into_iter().take(SHOWN / 2) {
        let (all, tests) = view
            .index
            .dependents(file.id)
            .fold((0, 0), |(all, tests), user| (all + 1, tests + usize::from(user.record.role == Role::Test)));
        let _ = writeln!(
            text,
            "- A change to {} can reach {all} files, {tests} of them tests.",
            link(view, file.path(), file, None)
        );
    }
    text
}

fn describe_modules(view: View, text: &mut String) {
    let all = view.cluster_modules();
    *text +=
        "\n## Module communities\n\nSource files that use each other and stand together, named by their main folder. ";
    let _ = writeln!(
        text,
        "The map has the largest, each with the two that it uses most.\n\n```mermaid\n{}```\n",
        modules::chart(&all)
    );
    *text += "| Module | Files | Symbols | Cohesion | Main files |\n|-|-:|-:|-:|-|\n";
    for module in all.iter().take(3 * SHOWN) {
        let main: Vec<String> = module
            .files
            .iter()
            .take(3)
            .map(|file| link(view, file.path().rsplit('/').next().unwrap_or_default(), file, None))
            .collect();
        let cohesion = module.cohesion.unwrap_or_default();
        let _ = writeln!(
            text,
            "| {} | {} | {} | {cohesion:.2} | {} |",
            escape(&module.name),
            module.files.len(),
            module.symbols(),
            main.join(", ")
        );
    }
    note_rest(text, all.len(), 3 * SHOWN);
}

fn describe_entries(view: View, text: &mut String) {
    if !view.routes().is_empty() {
        *text += "\n## HTTP routes\n\n| Route | Declared in | Handler |\n|-|-|-|\n";
    }
    for (route, file) in
        view.routes().iter().take(2 * SHOWN).filter_map(|route| Some((route, view.index.file(route.within.file)?)))
    {
        let handler = route
            .handler
            .and_then(|handler| view.index.symbol(handler))
            .map(|(file, symbol)| link(view, &symbol.path(), file, Some(symbol.name_line)));
        let _ = writeln!(
            text,
            "| {} | {} | {} |",
            escape(&route.label()),
            link(view, file.path(), file, Some(route.line)),
            handler.unwrap_or_default()
        );
    }
    note_rest(text, view.routes().len(), 2 * SHOWN);
    if !view.flows().all.is_empty() {
        *text += "\n## Execution flows\n\nChains of proven calls from the likeliest entry points.\n\n";
    }
    for flow in view.flows().all.iter().take(SHOWN) {
        let steps = flow
            .steps_in(view.index)
            .into_iter()
            .map(|step| view.index.node(step))
            .map(|node| link(view, &node.label(), node.file, Some(node.lines().0)));
        let _ = writeln!(text, "- {}", steps.collect::<Vec<_>>().join(" → "));
    }
    note_rest(text, view.flows().all.len(), SHOWN);
}

fn note_rest(text: &mut String, total: usize, shown: usize) {
    if total > shown {
        let _ = writeln!(text, "\nThere are {} more.", total - shown);
    }
}
