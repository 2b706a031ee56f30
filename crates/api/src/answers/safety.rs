//! The answers of the tools that guard an edit.

use serde::Serialize;
use serde_with_macros::skip_serializing_none;
use ts_rs::TS;

use super::{Definition, FileWithReason, Identified, Notes, ReachedTest, Site, Violation};
use crate::{Lists, Whole};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Risk {
    None,
    Unknown,
    Low,
    Medium,
    High,
    Critical,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct Impact {
    #[serde(flatten)]
    pub notes: Notes,
    pub target: Identified,
    pub direction: Direction,
    pub impacted_count: usize,
    pub risk: Risk,
    pub epistemic: Epistemic,
    pub summary: ImpactSummary,
    /// It is left out with `summaryOnly`, as are `possible` and `tests`.
    pub by_depth: Option<Lists<Impacted>>,
    pub possible: Option<Vec<Site>>,
    pub possible_total: Option<usize>,
    pub tests: Option<Vec<ReachedTest>>,
    pub tests_total: Option<usize>,
    pub affected_processes: Vec<AffectedFlow>,
    pub affected_processes_total: Option<usize>,
    pub affected_modules: Vec<AffectedModule>,
    pub affected_modules_total: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Upstream,
    Downstream,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Epistemic {
    Exact,
    LowerBound,
}

#[derive(Serialize, TS)]
pub struct ImpactSummary {
    pub direct: usize,
    pub possible: usize,
    pub processes_affected: usize,
    pub modules_affected: usize,
    pub tests: usize,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct Impacted {
    #[serde(flatten)]
    pub definition: Definition,
    pub id: String,
    pub relation_type: String,
    pub confidence: f64,
    pub line: u32,
    /// The file that `line` is in, if it is not this symbol's.
    pub line_in: Option<String>,
    /// The base method that the link goes through.
    pub via: Option<String>,
}

#[derive(Serialize, TS)]
pub struct AffectedFlow {
    pub id: String,
    pub name: String,
    pub step_count: usize,
    pub changed_steps: Whole<usize>,
}

#[derive(Serialize, TS)]
pub struct AffectedModule {
    pub name: String,
    pub hits: usize,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct Changes {
    pub summary: ChangeSummary,
    pub risk_level: Risk,
    pub breaks: Vec<Break>,
    pub breaks_total: Option<usize>,
    pub possible_breaks: Option<Vec<Break>>,
    pub possible_breaks_total: Option<usize>,
    pub changed_symbols: Vec<ChangedSymbol>,
    pub changed_symbols_total: Option<usize>,
    pub affected_processes: Vec<AffectedFlow>,
    pub affected_processes_total: Option<usize>,
    pub tests: Vec<ReachedTest>,
    pub tests_total: Option<usize>,
    #[serialize_always]
    #[ts(optional = false)]
    pub test_command: Option<String>,
    /// The files of `tests` that `test_command` does not run, since their runner is not known.
    pub tests_without_command: Option<Vec<String>>,
    pub tests_without_command_total: Option<usize>,
    /// How many more files of tests reach the change, but only from farther away.
    pub test_files_left_out: Option<usize>,
    /// The changed functions that no test reaches. It is left out if the search was cut short.
    pub untested: Option<Vec<Definition>>,
    pub untested_total: Option<usize>,
    pub conflicts: Option<Vec<String>>,
    pub conflicts_total: Option<usize>,
    pub not_compared: Option<Vec<FileWithReason>>,
    pub not_compared_total: Option<usize>,
}

#[derive(Serialize, TS)]
pub struct ChangeSummary {
    pub changed_count: usize,
    pub affected_count: usize,
    pub changed_files: usize,
    pub risk_level: Risk,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct Break {
    pub file: String,
    pub line: u32,
    pub reason: String,
    pub text: Option<String>,
}

#[derive(Serialize, TS)]
pub struct ChangedSymbol {
    #[serde(flatten)]
    pub definition: Definition,
    pub change: Change,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Removed,
    Signature,
    Body,
    Added,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct EditAdvice {
    pub recommendation: Recommendation,
    pub reason: String,
    pub impacted_count: usize,
    #[serialize_always]
    #[ts(optional = false)]
    pub warning: Option<String>,
    pub impacted_functions: Vec<ImpactedFunction>,
    #[serde(rename = "impactedFunctions_total")]
    pub impacted_functions_total: Option<usize>,
    pub exported_at_risk: Vec<ExportAtRisk>,
    #[serde(rename = "exportedAtRisk_total")]
    pub exported_at_risk_total: Option<usize>,
    pub violations: Vec<Violation>,
    #[serde(rename = "violations_total")]
    pub violations_total: Option<usize>,
    pub circular_deps: Vec<Vec<String>>,
    #[serde(rename = "circularDeps_total")]
    pub circular_deps_total: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Recommendation {
    Safe,
    Review,
    Block,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct ImpactedFunction {
    #[serde(flatten)]
    pub definition: Definition,
    pub depth: u32,
    pub critical: Option<bool>,
}

#[derive(Serialize, TS)]
pub struct RiskScore {
    /// For a file, its symbol with the highest score.
    pub symbol: Definition,
    pub score: u32,
    pub level: Risk,
    pub factors: Whole<RiskFactor>,
}

#[derive(Serialize, TS)]
pub struct RiskFactor {
    pub name: String,
    pub points: u32,
}

#[derive(Serialize, TS)]
pub struct ExportAtRisk {
    #[serde(flatten)]
    pub definition: Definition,
    pub uses: usize,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct Secrets {
    pub files_scanned: usize,
    pub by_severity: SeverityCounts,
    pub findings: Vec<SecretFinding>,
    pub findings_total: Option<usize>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct SecretMoves {
    pub status: RenameStatus,
    pub applied: bool,
    pub replacements: Vec<MovedSecret>,
    pub replacements_total: Option<usize>,
    pub refused: Vec<KeptSecret>,
    pub refused_total: Option<usize>,
    /// All that are written.
    pub files: Vec<String>,
    pub files_total: Option<usize>,
    #[serde(flatten)]
    pub notes: Notes,
}

#[derive(Serialize, TS)]
pub struct SecretPlace {
    pub file: String,
    pub line: u32,
    #[serde(rename = "type")]
    pub kind: String,
}

#[derive(Serialize, TS)]
pub struct MovedSecret {
    #[serde(flatten)]
    pub place: SecretPlace,
    pub variable: String,
}

#[derive(Serialize, TS)]
pub struct KeptSecret {
    #[serde(flatten)]
    pub place: SecretPlace,
    pub why: String,
}

#[derive(Serialize, TS)]
pub struct SeverityCounts {
    pub critical: usize,
    pub high: usize,
    pub medium: usize,
}

#[derive(Serialize, TS)]
pub struct SecretFinding {
    pub file: String,
    pub line: u32,
    #[serde(rename = "type")]
    pub kind: String,
    pub severity: Severity,
    pub preview: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Medium,
    High,
    Critical,
}

#[derive(Serialize, TS)]
#[serde(untagged)]
pub enum Rename {
    Refused(RefusedRename),
    Planned(PlannedRename),
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RenameStatus {
    Refused,
    Planned,
    Applied,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct RenameHead {
    pub status: RenameStatus,
    pub applied: bool,
    /// Null for a file.
    #[serialize_always]
    #[ts(optional = false)]
    pub symbol: Option<Identified>,
    /// Why it is refused.
    pub reason: Option<String>,
}

/// No plan could be made.
#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct RefusedRename {
    #[serde(flatten)]
    pub head: RenameHead,
    pub conflicts: Option<Vec<Obstacle>>,
    pub conflicts_total: Option<usize>,
}

/// A plan, which is refused as long as nothing is said of its possible uses.
#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct PlannedRename {
    #[serde(flatten)]
    pub head: RenameHead,
    pub plan_id: Option<String>,
    pub possible: Option<Vec<Obstacle>>,
    pub possible_total: Option<usize>,
    pub files_affected: usize,
    pub total_edits: usize,
    pub graph_edits: usize,
    pub text_search_edits: usize,
    pub text_mentions_left: Option<usize>,
    /// The comments and docs that still name a file as it was.
    pub mentions: Option<Vec<Obstacle>>,
    pub mentions_total: Option<usize>,
    pub changes: Vec<FileEdits>,
    pub changes_total: Option<usize>,
}

#[derive(Serialize, TS)]
pub struct Obstacle {
    pub file: String,
    pub line: u32,
    pub text: String,
    pub why: String,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct FileEdits {
    pub file: String,
    /// In a plan.
    pub edits: Option<Vec<LineEdit>>,
    /// Once it is applied.
    pub lines: Option<Vec<u32>>,
    pub moved_to: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct LineEdit {
    pub line: u32,
    pub new_text: String,
    /// Only for a line with an edit that the graph does not prove.
    pub confidence: Option<EditSource>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum EditSource {
    TextSearch,
}
