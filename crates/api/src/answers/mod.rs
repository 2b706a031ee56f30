//! The shape of each answer. Fields are written in the order that they stand in, and `None` is left out unless the
//! field is marked `serialize_always`.

mod find;
mod graph;
mod inspect;
mod listings;
mod page;
mod resources;
mod safety;
mod shared;
mod taint;

use ts_rs::TS;

pub use find::*;
pub use graph::*;
pub use inspect::*;
pub use listings::*;
pub use page::*;
pub use resources::*;
pub use safety::*;
pub use shared::*;
pub use taint::*;

/// What each question gives, unless it gives a `Miss`. It exists for TypeScript.
#[derive(TS)]
pub struct Answers {
    pub deep_context: DeepContext,
    pub search_codebase: Search,
    pub find_symbol: FoundSymbols,
    pub read_file: FileText,
    pub find_references: References,
    pub generate_report: Report,
    pub export_scip: ScipExport,
    pub status: Status,
    pub query: MatchingFlows,
    pub context: Context,
    pub impact: Impact,
    pub detect_changes: Changes,
    pub rename: Rename,
    pub get_session_context: Session,
    pub query_context: CodeInBudget,
    pub before_edit: EditAdvice,
    pub secrets_scan: Secrets,
    pub secrets_replace: SecretMoves,
    pub inspect: Inspection,
    pub search_functions: FunctionMatches,
    pub function_detail: FunctionDetails,
    pub list_functions: FunctionList,
    pub list_files: FileList,
    pub explain_risk: RiskScore,
    pub chart: Chart,
    pub map: Level,
    pub source: Source,
    pub folder: Folder,
    pub uses: Uses,
    pub misread: Misread,
    pub diff: Diff,
    pub reach: Reach,
    pub git_state: GitState,
    pub write_tables: WrittenTables,
    pub contract: Contract,
    pub lock: Lock,
    pub flows: Flows,
}
