//! The answers of `inspect`.

use serde::Serialize;
use serde_with_macros::skip_serializing_none;
use ts_rs::TS;

use super::Definition;
use crate::Whole;

#[derive(Serialize, TS)]
#[serde(untagged)]
pub enum Inspection {
    Modules(Modules),
    Clusters(Clusters),
    Module(ModuleDetail),
    Files(Files),
    Outline(Outline),
    Routes(Routes),
    CallPath(CallPath),
    CallGraph(CallGraph),
    ModuleChart { modules: usize },
    Cycles(Cycles),
    DeadCode(DeadCode),
    Complexity(Complexity),
    Constraints(Constraints),
    Taint(super::Taint),
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct Modules {
    pub modules: Vec<ModuleSummary>,
    pub modules_total: Option<usize>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct Clusters {
    pub clusters: Vec<ModuleSummary>,
    pub clusters_total: Option<usize>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct ModuleSummary {
    pub name: String,
    pub files: usize,
    pub symbols: usize,
    pub cohesion: Option<f64>,
    pub description: Option<String>,
    pub uses_most: Vec<String>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct ModuleDetail {
    pub module: ModuleSummary,
    pub files: Vec<String>,
    pub files_total: Option<usize>,
    pub symbols: Vec<ModuleSymbol>,
    pub symbols_total: Option<usize>,
    pub depends_on: Vec<ModuleUses>,
    pub depends_on_total: Option<usize>,
    pub used_by: Vec<ModuleUses>,
    pub used_by_total: Option<usize>,
}

#[derive(Serialize, TS)]
pub struct ModuleSymbol {
    #[serde(flatten)]
    pub definition: Definition,
    pub uses_from_outside: usize,
}

#[derive(Serialize, TS)]
pub struct ModuleUses {
    pub name: String,
    pub uses: u32,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct Files {
    pub files: Vec<FileSize>,
    pub files_total: Option<usize>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct FileSize {
    pub file: String,
    pub lines: u32,
    pub symbols: usize,
    pub language: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct Outline {
    pub file: String,
    pub symbols: Vec<OutlineSymbol>,
    pub symbols_total: Option<usize>,
}

#[derive(Serialize, TS)]
pub struct OutlineSymbol {
    #[serde(flatten)]
    pub definition: Definition,
    pub signature: String,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct Routes {
    pub routes: Vec<Route>,
    pub routes_total: Option<usize>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct Route {
    pub method: String,
    pub path: String,
    pub framework: String,
    #[serialize_always]
    #[ts(optional = false)]
    pub file: Option<String>,
    pub line: u32,
    #[serialize_always]
    #[ts(optional = false)]
    pub handler: Option<Definition>,
    /// Why its path may be another.
    pub unsure: Option<String>,
    /// The code that asks for it, where few routes are shown.
    pub requests: Option<Vec<crate::Site>>,
    pub requests_total: Option<usize>,
}

#[derive(Serialize, TS)]
pub struct CallPath {
    pub found: bool,
    pub path: Whole<PathStep>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct PathStep {
    #[serde(flatten)]
    pub definition: Definition,
    /// How the step before leads to it.
    pub by: Option<ReachedBy>,
    pub called_at_line: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ReachedBy {
    Call,
    Override,
    Request,
    /// The step before hands it to a library.
    Callback,
}

#[derive(Serialize, TS)]
pub struct CallGraph {
    pub target: Definition,
    #[serde(flatten)]
    pub chart: Chart,
}

/// The size of the Mermaid chart that follows.
#[derive(Serialize, TS)]
pub struct Chart {
    pub nodes: usize,
    pub edges: usize,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct Cycles {
    pub cycles: Vec<Cycle>,
    pub cycles_total: Option<usize>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct Cycle {
    pub files: Vec<String>,
    #[serialize_always]
    #[ts(optional = false)]
    pub example: Option<Whole<String>>,
    pub files_total: Option<usize>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct DeadCode {
    pub symbols: Vec<Definition>,
    pub symbols_total: Option<usize>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct Complexity {
    pub functions: Vec<ComplexFunction>,
    pub functions_total: Option<usize>,
}

#[derive(Serialize, TS)]
pub struct ComplexFunction {
    #[serde(flatten)]
    pub definition: Definition,
    pub complexity: u32,
}

#[skip_serializing_none]
#[derive(Default, Serialize, TS)]
#[ts(optional_fields)]
pub struct Constraints {
    pub constraints: Vec<String>,
    pub constraints_total: Option<usize>,
    pub violations: Vec<Violation>,
    pub violations_total: Option<usize>,
    /// As `mikk.json` has them.
    #[ts(type = "Array<unknown>")]
    pub decisions: Vec<serde_json::Value>,
    pub decisions_total: Option<usize>,
    pub not_understood: Option<Vec<String>>,
    pub hint: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct Violation {
    pub rule: String,
    pub module: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// The file that is used against the rule.
    pub target: Option<String>,
    pub reason: String,
}
