//! The answers about symbols and the flows through them.

use serde::Serialize;
use serde_with_macros::skip_serializing_none;
use ts_rs::TS;

use super::{Definition, Notes, Site};
use crate::{Lists, Whole};

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct Context {
    pub status: Found,
    pub symbol: ContextSymbol,
    /// By the kind of link.
    pub incoming: Lists<Linked>,
    pub outgoing: Lists<Linked>,
    pub possible: Option<Vec<Site>>,
    pub possible_total: Option<usize>,
    #[serde(flatten)]
    pub notes: Notes,
    pub processes: Vec<StepInFlow>,
    pub processes_total: Option<usize>,
    #[serialize_always]
    #[ts(optional = false)]
    pub cluster: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Found {
    Found,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct ContextSymbol {
    #[serde(flatten)]
    pub definition: Definition,
    pub id: String,
    pub uid: String,
    pub signature: Option<String>,
    pub doc: Option<String>,
    pub exported: Option<bool>,
    /// The library that declares it.
    pub package: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct Linked {
    #[serde(flatten)]
    pub definition: Definition,
    pub lines: Option<Vec<u32>>,
}

#[derive(Serialize, TS)]
pub struct StepInFlow {
    pub id: String,
    pub name: String,
    pub step_index: usize,
    pub step_count: usize,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct FunctionDetails {
    pub functions: Vec<FunctionDetail>,
    pub functions_total: Option<usize>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct FunctionDetail {
    #[serde(flatten)]
    pub definition: Definition,
    pub id: String,
    pub lines: String,
    pub module: Option<String>,
    pub params: Whole<String>,
    pub return_type: String,
    pub calls: Vec<String>,
    pub called_by: Vec<String>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct FunctionMatches {
    #[serde(flatten)]
    pub notes: Notes,
    pub matches: Vec<FunctionMatch>,
    pub matches_total: Option<usize>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct FunctionMatch {
    #[serde(flatten)]
    pub definition: Definition,
    pub module: Option<String>,
    pub exported: bool,
    pub lines: String,
    pub relevance: f64,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct MatchingFlows {
    #[serde(flatten)]
    pub notes: Notes,
    pub processes: Vec<MatchingFlow>,
    pub processes_total: Option<usize>,
    pub process_symbols: Vec<FlowSymbol>,
    pub definitions: Vec<Definition>,
    pub reranked: bool,
}

#[derive(Serialize, TS)]
pub struct MatchingFlow {
    pub id: String,
    pub summary: String,
    pub priority: f64,
    pub symbol_count: usize,
    pub process_type: String,
    pub step_count: usize,
}

#[derive(Serialize, TS)]
pub struct FlowSymbol {
    #[serde(flatten)]
    pub definition: Definition,
    pub process_id: String,
    pub step_index: usize,
}

/// The files that were written for the Cypher engine.
#[skip_serializing_none]
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct WrittenTables {
    pub tables: Vec<String>,
    pub serial: usize,
    /// Only for a patch.
    pub removed: Option<Removed>,
}

/// What goes before the rows of a patch come in. Edges go with their nodes.
#[derive(Serialize, TS)]
pub struct Removed {
    pub files: Vec<String>,
    pub folders: Vec<String>,
    pub communities: Vec<String>,
    /// All processes and routes.
    pub processes: bool,
}
