//! Written by `npm run generate` from `src/tools/`. Change the declarations there, not this file.

use serde::{Deserialize, Serialize};

#[derive(Clone, Deserialize)]
#[serde(tag = "question", content = "arguments", rename_all = "snake_case")]
pub enum Request {
    DeepContext(DeepContext),
    SearchCodebase(SearchCodebase),
    FindSymbol(FindSymbol),
    ReadFile(ReadFile),
    FindReferences(FindReferences),
    GenerateReport(GenerateReport),
    ExportScip(ExportScip),
    Status(Status),
    Query(Query),
    Context(Context),
    Impact(Impact),
    DetectChanges(DetectChanges),
    Rename(Rename),
    GetSessionContext(GetSessionContext),
    QueryContext(QueryContext),
    BeforeEdit(BeforeEdit),
    SecretsScan(SecretsScan),
    SecretsReplace(SecretsReplace),
    Inspect(Inspect),
    SearchFunctions(SearchFunctions),
    FunctionDetail(FunctionDetail),
    ListFunctions(ListFunctions),
    ListFiles(ListFiles),
    ExplainRisk(ExplainRisk),
    Chart(Chart),
    Map(Map),
    Source(Source),
    Folder(Folder),
    Uses(Uses),
    Misread(Misread),
    Diff(Diff),
    Reach(Reach),
    GitState(GitState),
    WriteTables(WriteTables),
    Contract(Contract),
    Lock(Lock),
    Flows(Flows),
}

impl Request {
    pub fn searches(&self) -> bool {
        matches!(self, Request::DeepContext(_) | Request::SearchCodebase(_) | Request::Query(_) | Request::QueryContext(_) | Request::SearchFunctions(_))
    }
    pub fn surveys(&self) -> bool {
        matches!(self, Request::GenerateReport(_) | Request::GetSessionContext(_) | Request::Inspect(_) | Request::ListFunctions(_) | Request::ListFiles(_) | Request::ExplainRisk(_) | Request::Chart(_) | Request::Map(_) | Request::Uses(_) | Request::Contract(_) | Request::Lock(_) | Request::Flows(_))
    }
    pub fn rests_on_links(&self) -> bool {
        matches!(self, Request::FindReferences(_) | Request::Status(_) | Request::Context(_) | Request::Impact(_) | Request::DetectChanges(_) | Request::Rename(_) | Request::BeforeEdit(_) | Request::Reach(_))
    }
}

#[derive(Clone, Deserialize)]
pub struct DeepContext {
    pub query: String,
    #[serde(default = "deep_context_rerank")]
    pub rerank: bool,
    pub snippet_chars: Option<usize>,
    #[serde(default)]
    pub explain: bool,
    #[serde(default = "deep_context_expand_neighbors")]
    pub expand_neighbors: bool,
    #[serde(default)]
    pub compact_symbols: bool,
}

fn deep_context_rerank() -> bool {
    true
}

fn deep_context_expand_neighbors() -> bool {
    true
}

#[derive(Clone, Deserialize)]
pub struct SearchCodebase {
    pub query: String,
    #[serde(default = "search_codebase_mode")]
    pub mode: SearchCodebaseMode,
    /// Such as src/**/*.ts
    pub path_glob: Option<String>,
    /// Around each exact hit
    #[serde(default)]
    pub context_lines: usize,
    #[serde(default = "search_codebase_snippet_chars")]
    pub snippet_chars: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SearchCodebaseMode {
    Auto,
    Literal,
    Regex,
    Ranked,
}

fn search_codebase_mode() -> SearchCodebaseMode {
    SearchCodebaseMode::Auto
}

fn search_codebase_snippet_chars() -> usize {
    200
}

#[derive(Clone, Deserialize)]
pub struct FindSymbol {
    /// name, Container.name, library.name, file:name, file:line or file:line:column
    pub name: String,
    pub kind: Option<FindSymbolKind>,
    #[serde(default)]
    pub fuzzy: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FindSymbolKind {
    Module,
    Class,
    Interface,
    Struct,
    Enum,
    Trait,
    Type,
    Function,
    Method,
    Constructor,
    Property,
    Constant,
    Variable,
    Macro,
}

#[derive(Clone, Deserialize)]
pub struct ReadFile {
    pub path: String,
    pub start_line: Option<usize>,
    pub end_line: Option<usize>,
    #[serde(default)]
    pub symbols: Vec<String>,
    #[serde(default)]
    pub line_numbers: bool,
    /// The sha256 of an earlier answer
    pub if_changed_since: Option<String>,
}

#[derive(Clone, Deserialize)]
pub struct FindReferences {
    /// name, Container.name, file:name, file:line or id
    pub symbol_name: String,
}

#[derive(Clone, Deserialize)]
pub struct GenerateReport {
    pub out: Option<String>,
}

#[derive(Clone, Deserialize)]
pub struct ExportScip {
    pub out: String,
    pub version: String,
}

#[derive(Clone, Deserialize)]
pub struct Status {}

#[derive(Clone, Deserialize)]
pub struct Query {
    pub search_query: String,
    #[serde(default = "query_max_symbols")]
    pub max_symbols: usize,
    #[serde(default)]
    pub include_content: bool,
}

fn query_max_symbols() -> usize {
    10
}

#[derive(Clone, Deserialize)]
pub struct Context {
    pub name: Option<String>,
    pub uid: Option<String>,
    pub file_path: Option<String>,
    pub kind: Option<String>,
    #[serde(default)]
    pub include_content: bool,
}

#[derive(Clone, Deserialize)]
pub struct Impact {
    /// A symbol or a file
    pub target: Option<String>,
    pub target_uid: Option<String>,
    #[serde(default = "impact_direction")]
    pub direction: ImpactDirection,
    pub file_path: Option<String>,
    pub kind: Option<String>,
    #[serde(rename = "maxDepth", default = "impact_max_depth")]
    pub max_depth: usize,
    /// Such as CALLS, IMPORTS
    #[serde(rename = "relationTypes", default)]
    pub relation_types: Vec<String>,
    #[serde(rename = "includeTests", default)]
    pub include_tests: bool,
    #[serde(rename = "minConfidence")]
    pub min_confidence: Option<f64>,
    #[serde(rename = "summaryOnly", default)]
    pub summary_only: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ImpactDirection {
    Upstream,
    Downstream,
}

fn impact_direction() -> ImpactDirection {
    ImpactDirection::Upstream
}

fn impact_max_depth() -> usize {
    3
}

#[derive(Clone, Deserialize)]
pub struct DetectChanges {
    #[serde(default = "detect_changes_scope")]
    pub scope: DetectChangesScope,
    pub base_ref: Option<String>,
    #[serde(default)]
    pub full_reasons: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DetectChangesScope {
    All,
    Staged,
    Unstaged,
    Compare,
}

fn detect_changes_scope() -> DetectChangesScope {
    DetectChangesScope::All
}

#[derive(Clone, Deserialize)]
pub struct Rename {
    pub symbol_name: Option<String>,
    pub symbol_uid: Option<String>,
    pub new_name: Option<String>,
    pub file_path: Option<String>,
    pub new_path: Option<String>,
    #[serde(default = "rename_dry_run")]
    pub dry_run: bool,
    /// What to do with undecided uses
    pub possible: Option<RenamePossible>,
    /// Comments and strings too
    #[serde(default)]
    pub include_text: bool,
    /// Apply only if the plan is still this one
    pub plan_id: Option<String>,
}

fn rename_dry_run() -> bool {
    true
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RenamePossible {
    Include,
    Skip,
}

#[derive(Clone, Deserialize)]
pub struct GetSessionContext {}

#[derive(Clone, Deserialize)]
pub struct QueryContext {
    pub question: String,
    #[serde(rename = "maxHops", default = "query_context_max_hops")]
    pub max_hops: usize,
    #[serde(rename = "tokenBudget", default = "query_context_token_budget")]
    pub token_budget: usize,
    #[serde(rename = "focusFile")]
    pub focus_file: Option<String>,
    #[serde(rename = "focusModule")]
    pub focus_module: Option<String>,
    #[serde(default)]
    pub strict: bool,
    #[serde(rename = "requiredTerms", default)]
    pub required_terms: Vec<String>,
    #[serde(rename = "requireAllKeywords", default)]
    pub require_all_keywords: bool,
    #[serde(rename = "minKeywordMatches", default = "query_context_min_keyword_matches")]
    pub min_keyword_matches: usize,
    #[serde(rename = "exactOnly", default)]
    pub exact_only: bool,
    #[serde(rename = "failFast", default)]
    pub fail_fast: bool,
    #[serde(rename = "autoFallback", default = "query_context_auto_fallback")]
    pub auto_fallback: bool,
    #[serde(default = "query_context_provider")]
    pub provider: QueryContextProvider,
}

fn query_context_max_hops() -> usize {
    4
}

fn query_context_token_budget() -> usize {
    6000
}

fn query_context_min_keyword_matches() -> usize {
    1
}

fn query_context_auto_fallback() -> bool {
    true
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum QueryContextProvider {
    Generic,
    Claude,
    Compact,
}

fn query_context_provider() -> QueryContextProvider {
    QueryContextProvider::Generic
}

#[derive(Clone, Deserialize)]
pub struct BeforeEdit {
    pub files: Vec<String>,
}

#[derive(Clone, Deserialize)]
pub struct SecretsScan {
    /// The least to list
    pub severity: Option<SecretsScanSeverity>,
    pub path: Option<String>,
    /// Globs
    #[serde(default)]
    pub exclude: Vec<String>,
    #[serde(default = "secrets_scan_recursive")]
    pub recursive: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SecretsScanSeverity {
    All,
    Medium,
    High,
    Critical,
}

fn secrets_scan_recursive() -> bool {
    true
}

#[derive(Clone, Deserialize)]
pub struct SecretsReplace {
    #[serde(default)]
    pub files: Vec<String>,
    #[serde(default = "secrets_replace_dry_run")]
    pub dry_run: bool,
    #[serde(default = "secrets_replace_env_file")]
    pub env_file: String,
    #[serde(default = "secrets_replace_env_example_file")]
    pub env_example_file: String,
    pub prefix: Option<String>,
}

fn secrets_replace_dry_run() -> bool {
    true
}

fn secrets_replace_env_file() -> String {
    ".env".to_owned()
}

fn secrets_replace_env_example_file() -> String {
    ".env.example".to_owned()
}

#[derive(Clone, Deserialize)]
pub struct Inspect {
    pub what: InspectWhat,
    /// A module, path, symbol or URL
    pub target: Option<String>,
    pub to: Option<String>,
    /// The least to list
    pub severity: Option<InspectSeverity>,
    /// More names for taint
    #[serde(default)]
    pub sources: Vec<String>,
    #[serde(default)]
    pub sinks: Vec<String>,
    #[serde(default)]
    pub sanitisers: Vec<String>,
    #[serde(default)]
    pub include_exported: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum InspectWhat {
    Modules,
    Module,
    Files,
    Outline,
    Routes,
    CallPath,
    CallGraph,
    Cycles,
    DeadCode,
    Complexity,
    Constraints,
    Taint,
    Clusters,
    Cluster,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum InspectSeverity {
    All,
    Medium,
    High,
    Critical,
}

#[derive(Clone, Deserialize)]
pub struct SearchFunctions {
    pub query: String,
    #[serde(default = "search_functions_limit")]
    pub limit: usize,
}

fn search_functions_limit() -> usize {
    10
}

#[derive(Clone, Deserialize)]
pub struct FunctionDetail {
    pub name: String,
}

#[derive(Clone, Deserialize)]
pub struct ListFunctions {
    pub query: Option<String>,
    pub module: Option<String>,
    pub file: Option<String>,
    pub exported: Option<bool>,
    pub is_async: Option<bool>,
    pub return_type: Option<String>,
    pub signature: Option<String>,
    #[serde(default)]
    pub search_body: bool,
}

#[derive(Clone, Deserialize)]
pub struct ListFiles {
    pub target: Option<String>,
    pub language: Option<String>,
    pub has_imports: Option<bool>,
    pub has_exports: Option<bool>,
}

#[derive(Clone, Deserialize)]
pub struct ExplainRisk {
    pub name: String,
}

#[derive(Clone, Deserialize)]
pub struct Chart {
    pub target: String,
    #[serde(default = "chart_of")]
    pub of: ChartOf,
    #[serde(default = "chart_depth")]
    pub depth: usize,
    #[serde(default = "chart_direction")]
    pub direction: ChartDirection,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ChartOf {
    Function,
    Module,
}

fn chart_of() -> ChartOf {
    ChartOf::Function
}

fn chart_depth() -> usize {
    3
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ChartDirection {
    Both,
    Callers,
    Callees,
}

fn chart_direction() -> ChartDirection {
    ChartDirection::Both
}

#[derive(Clone, Deserialize)]
pub struct Map {
    pub module: Option<String>,
    #[serde(default)]
    pub unplaced: bool,
}

#[derive(Clone, Deserialize)]
pub struct Source {
    pub path: String,
    #[serde(default)]
    pub compares: bool,
    pub base_ref: Option<String>,
}

#[derive(Clone, Deserialize)]
pub struct Folder {
    pub path: Option<String>,
    pub containing: Option<String>,
}

#[derive(Clone, Deserialize)]
pub struct Uses {
    pub from: Option<String>,
    pub to: String,
    #[serde(default)]
    pub between_modules: bool,
}

#[derive(Clone, Deserialize)]
pub struct Misread {}

#[derive(Clone, Deserialize)]
pub struct Diff {
    pub base_ref: Option<String>,
}

#[derive(Clone, Deserialize)]
pub struct Reach {
    pub base_ref: Option<String>,
}

#[derive(Clone, Deserialize)]
pub struct GitState {
    pub base_ref: Option<String>,
}

#[derive(Clone, Deserialize)]
pub struct WriteTables {
    pub folder: String,
    /// The serial of the tables that the Cypher engine holds
    pub since: Option<usize>,
}

#[derive(Clone, Deserialize)]
pub struct Contract {}

#[derive(Clone, Deserialize)]
pub struct Lock {}

#[derive(Clone, Deserialize)]
pub struct Flows {
    pub name: Option<String>,
}
