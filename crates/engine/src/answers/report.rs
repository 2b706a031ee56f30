//! Writes `NAKSHASTRA_REPORT.md` and `graph.json`.

use std::fmt::Write as _;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::json;

use super::export::Export;
use super::{Answer, View, kind_name};
use crate::index::File;
use crate::roles::Role;
use crate::{Error, Result};

const SHOWN: usize = 20;

#[derive(Deserialize)]
pub struct Arguments {
    /// Only the command line can give it.
    out: Option<PathBuf>,
}

pub fn answer(view: View, Arguments { out }: Arguments) -> Result<Answer> {
    if out.is_none() {
        view.confine("nakshastra-out")?;
    }
    let folder = out.unwrap_or_else(|| view.workspace.root.join("nakshastra-out"));
    let (report, graph) = (folder.join("NAKSHASTRA_REPORT.md"), folder.join("graph.json"));
    let (export, hubs) = (Export::new(view.index), view.hub_files());
    write_whole(&graph, |file| export.write_json(file))?;
    write_whole(&report, |file| file.write_all(markdown(view, &export, &hubs).as_bytes()))?;
    let top_files: Vec<&str> = hubs.iter().take(5).map(|file| file.path()).collect();
    let summary = json!({"nodes": export.nodes.len(), "edges": export.edges.len(), "top_files": top_files});
    Ok(Answer::of(json!({"report": report, "graph": graph, "summary": summary})))
}

fn write_whole(path: &Path, fill: impl FnOnce(&mut BufWriter<&std::fs::File>) -> std::io::Result<()>) -> Result<()> {
    let write = || {
        let folder = path.parent().unwrap_or(path);
        std::fs::create_dir_all(folder)?;
        let file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        let mut buffered = BufWriter::new(file.as_file());
        fill(&mut buffered)?;
        buffered.flush()?;
        drop(buffered);
        file.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| Error::new(format!("{} could not be written: {error}.", path.display()), "Choose a writable folder with `report --out`."))
}

impl<'a> View<'a> {
    /// The project's own source files that others depend on, by PageRank.
    pub(super) fn hub_files(self) -> Vec<&'a File> {
        let ranks = self.index.file_ranks();
        let is_hub = |file: &&File| file.record.role == Role::Source && self.index.dependents(file.id).next().is_some();
        let mut files: Vec<&File> = self.index.files().filter(is_hub).collect();
        // Rounded, so that the order of addition cannot decide a tie.
        files.sort_by_key(|file| std::cmp::Reverse((ranks[file.id.0 as usize] * 1e9) as u64));
        files
    }
}

/// Keeps a name from being read as Markdown or HTML.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        escaped.extend("\\`*_[]<>|&#~$!".contains(c).then_some('\\'));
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
    let languages: Vec<String> = view.languages().iter().map(|(name, count)| format!("{} ({count})", escape(name))).collect();
    let mut text = format!("# {}\n\n{files} files and {} symbols.", escape(&name), export.nodes.len() - files);
    if languages.is_empty() {
        return text + " There is no source code here to report on.\n";
    }
    let _ = writeln!(text, " Source files: {}.", languages.join(", "));

    text += "\n## High-impact files\n\nBy PageRank over the dependencies between files. Tests and examples are not listed.\n\n";
    text += "| File | PageRank | Files that use it |\n|-|-:|-:|\n";
    for file in hubs.iter().take(SHOWN) {
        let (rank, users) = (view.index.file_ranks()[file.id.0 as usize], view.index.dependents(file.id).count());
        let _ = writeln!(text, "| {} | {rank:.4} | {users} |", link(view, file.path(), file, None));
    }

    text += "\n## High-impact symbols\n\nBy PageRank over the uses in source files.\n\n| Symbol | Kind | File | Used by |\n|-|-|-|-:|\n";
    let is_source = |node: u32| export.nodes[node as usize].file.record.role == Role::Source;
    let uses = export.edges.iter().filter(|edge| !edge.is_structural() && edge.kind != "IMPORTS" && edge.source != edge.target);
    let uses: Vec<(u32, u32, f32)> = uses.filter(|edge| is_source(edge.source) && is_source(edge.target)).map(|edge| (edge.source, edge.target, 1.0)).collect();
    let mut users = vec![0; export.nodes.len()];
    uses.iter().for_each(|&(_, target, _)| users[target as usize] += 1);
    let is_data = |node: u32| export.nodes[node as usize].kind().is_data();
    let ranks = naksh_graph::pagerank(&naksh_graph::graph(export.nodes.len(), uses.into_iter().filter(|&(_, target, _)| !is_data(target))));
    let mut order: Vec<usize> = (0..export.nodes.len()).filter(|&node| users[node] > 0 && !is_data(node as u32)).collect();
    // A helper with one busy caller inherits its rank, so breadth of use counts too.
    order.sort_by(|&a, &b| (ranks[b] * f64::from(users[b]).sqrt()).total_cmp(&(ranks[a] * f64::from(users[a]).sqrt())));
    for (node, symbol) in order.into_iter().filter_map(|node| Some((node, export.nodes[node].symbol?))).take(SHOWN) {
        let file = export.nodes[node].file;
        let shown = link(view, &symbol.path(), file, Some(symbol.name_line));
        let _ = writeln!(text, "| {shown} | {} | {} | {} |", kind_name(symbol.kind), escape(file.path()), users[node]);
    }

    text += "\n## Blast-radius warnings\n\nThe files that most others depend on directly.\n\n";
    let mut widest = hubs.to_vec();
    widest.sort_by_cached_key(|file| std::cmp::Reverse(view.index.dependents(file.id).count()));
    for file in widest.into_iter().take(SHOWN / 2) {
        let (all, tests) = view.index.dependents(file.id).fold((0, 0), |(all, tests), user| (all + 1, tests + usize::from(user.record.role == Role::Test)));
        let _ = writeln!(text, "- A change to {} can reach {all} files, {tests} of them tests.", link(view, file.path(), file, None));
    }
    text
}
