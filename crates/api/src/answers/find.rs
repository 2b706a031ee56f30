//! The answers of the tools that find and read.

use serde::Serialize;
use serde_with_macros::skip_serializing_none;
use ts_rs::TS;

use super::{Definition, FileWithReason, Identified, Miss, Notes, Site};
use crate::Ordered;

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct DeepContext {
    #[serde(flatten)]
    pub notes: Notes,
    pub results: Vec<RankedFile>,
    pub results_total: Option<usize>,
    pub symbols: Vec<ListedSymbol>,
    pub reranked: bool,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct RankedFile {
    pub file: String,
    pub start_line: u32,
    pub end_line: u32,
    /// The function or type that those lines are.
    pub symbol: Option<String>,
    /// Empty for an unlikely hit.
    pub snippet: String,
    /// Where the snippet begins, if it is only a part of those lines.
    pub snippet_line: Option<u32>,
    pub score: f64,
    pub evidence: Option<std::collections::BTreeMap<String, f64>>,
}

#[derive(Serialize, TS)]
#[serde(untagged)]
pub enum ListedSymbol {
    Compact(String),
    Plain(Definition),
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct Search {
    #[serde(flatten)]
    pub notes: Notes,
    pub results: Vec<SearchHit>,
    pub results_total: Option<usize>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct SearchHit {
    pub file: String,
    pub line: u32,
    /// Where the snippet begins, if that is above `line`.
    pub start_line: Option<u32>,
    pub snippet: String,
    pub symbol: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct FoundSymbols {
    #[ts(skip)]
    #[serde(flatten)]
    pub miss: Option<Miss>,
    pub symbols: Vec<FoundSymbol>,
    pub symbols_total: Option<usize>,
    /// Of the name at a place, as far as it is inferred.
    #[serde(rename = "type")]
    pub ty: Option<String>,
    #[serde(flatten)]
    pub notes: Notes,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct FoundSymbol {
    #[serde(flatten)]
    pub symbol: Identified,
    /// This and the next are given for a library's definition.
    pub package: Option<String>,
    pub doc: Option<String>,
}

impl From<Identified> for FoundSymbol {
    fn from(symbol: Identified) -> FoundSymbol {
        FoundSymbol { symbol, package: None, doc: None }
    }
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct References {
    pub symbol: Identified,
    pub references: Vec<Site>,
    pub references_total: Option<usize>,
    pub possible: Vec<Site>,
    pub possible_total: Option<usize>,
    pub ruled_out: usize,
    #[serde(flatten)]
    pub notes: Notes,
    pub complete: bool,
}

#[derive(Serialize, TS)]
#[serde(untagged)]
pub enum FileText {
    Unchanged { status: Unchanged },
    Lines(FileLines),
    Bodies(FileBodies),
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Unchanged {
    Unchanged,
}

#[derive(Serialize, TS)]
pub struct FileHead {
    pub file: String,
    pub sha256: String,
    pub total_lines: usize,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct FileLines {
    #[serde(flatten)]
    pub head: FileHead,
    pub outline: Option<Vec<String>>,
    pub outline_total: Option<usize>,
    #[serde(flatten)]
    pub notes: Notes,
    pub start_line: usize,
    pub end_line: usize,
    pub masked: Option<Vec<String>>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct FileBodies {
    #[serde(flatten)]
    pub head: FileHead,
    #[serde(flatten)]
    pub notes: Notes,
    pub not_found: Option<Vec<String>>,
    pub symbols: Vec<Definition>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct CodeInBudget {
    #[serde(flatten)]
    pub notes: Notes,
    pub tokens: usize,
    pub bodies: usize,
    pub signatures: usize,
    pub left_out: Vec<String>,
    pub left_out_total: usize,
    pub masked: Option<Vec<String>>,
}

#[derive(Serialize, TS)]
pub struct Report {
    pub report: String,
    pub graph: String,
    pub summary: ReportSummary,
}

#[derive(Default, Serialize, TS)]
pub struct ScipExport {
    pub file: String,
    pub documents: usize,
    pub symbols: usize,
    pub occurrences: usize,
}

#[derive(Serialize, TS)]
pub struct ReportSummary {
    pub nodes: usize,
    pub edges: usize,
    pub top_files: Vec<String>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct Status {
    pub files: usize,
    pub symbols: usize,
    pub edges: usize,
    pub calls: usize,
    pub calls_resolved: f64,
    pub languages: Ordered<usize>,
    pub files_with_syntax_errors: usize,
    pub skipped: Vec<FileWithReason>,
    pub skipped_total: Option<usize>,
}

#[skip_serializing_none]
#[derive(Default, Serialize, TS)]
#[ts(optional_fields)]
pub struct Session {
    #[serialize_always]
    #[ts(optional = false)]
    pub project: Option<String>,
    pub files: usize,
    pub symbols: usize,
    pub languages: Ordered<usize>,
    /// Build tools and frameworks.
    pub built_with: Vec<String>,
    pub commands: Vec<ProjectCommand>,
    pub commands_total: Option<usize>,
    pub branch: Option<String>,
    pub modules: Vec<ModuleSize>,
    pub modules_total: Option<usize>,
    pub entry_points: Vec<EntryPoint>,
    pub entry_points_total: Option<usize>,
    pub hub_files: Vec<String>,
    pub hub_files_total: Option<usize>,
    pub uncommitted: Option<Vec<String>>,
    pub uncommitted_total: Option<usize>,
    pub conflicts: Option<Vec<String>>,
    pub conflicts_total: Option<usize>,
    pub recent_commits: Option<Vec<String>>,
    pub recent_commits_total: Option<usize>,
    pub constraints: Vec<String>,
    pub constraints_total: Option<usize>,
    pub decisions: Vec<String>,
    pub decisions_total: Option<usize>,
    #[serde(flatten)]
    pub notes: Notes,
}

/// A way to run, build, test or check the project.
#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct ProjectCommand {
    pub command: String,
    /// Where to run it, if not at the root.
    pub folder: Option<String>,
    /// The project's own script that it stands for.
    pub runs: Option<String>,
}

#[derive(Serialize, TS)]
pub struct ModuleSize {
    pub name: String,
    pub files: usize,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct EntryPoint {
    pub name: String,
    pub file: String,
    pub route: Option<String>,
}

/// A grammar that was tried: where its symbols come from, or what is wrong with it.
#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct LanguageCheck {
    pub name: String,
    pub source: Option<String>,
    pub error: Option<String>,
}
