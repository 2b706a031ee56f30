// Written by `npm run generate` from `crates/api` and `crates/engine`. Change the types there, not this file.

export type AffectedFlow = { id: string, name: string, step_count: number, changed_steps: Whole<number>, };

export type AffectedModule = { name: string, hits: number, };

export type Ambiguous = { hint: string, candidates: Array<Identified>, candidates_total?: number, };

/**
 * What each question gives, unless it gives a `Miss`. It exists for TypeScript.
 */
export type Answers = { deep_context: DeepContext, search_codebase: Search, find_symbol: FoundSymbols, read_file: FileText, find_references: References, generate_report: Report, export_scip: ScipExport, status: Status, query: MatchingFlows, context: Context, impact: Impact, detect_changes: Changes, rename: Rename, get_session_context: Session, query_context: CodeInBudget, before_edit: EditAdvice, secrets_scan: Secrets, secrets_replace: SecretMoves, inspect: Inspection, search_functions: FunctionMatches, function_detail: FunctionDetails, list_functions: FunctionList, list_files: FileList, explain_risk: RiskScore, chart: Chart, map: Level, source: Source, folder: Folder, uses: Uses, misread: Misread, diff: Diff, reach: Reach, git_state: GitState, write_tables: WrittenTables, contract: Contract, lock: Lock, flows: Flows, };

export type Break = { file: string, line: number, reason: string, text?: string, };

export type CallGraph = { target: Definition, nodes: number, edges: number, };

export type CallPath = { found: boolean, path: Whole<PathStep>, };

export type Change = "removed" | "signature" | "body" | "added";

export type ChangeSummary = { changed_count: number, affected_count: number, changed_files: number, risk_level: Risk, };

export type ChangedSymbol = { change: Change, name: string, kind: string, file: string, start_line: number, end_line: number, container?: string, };

export type Changes = { summary: ChangeSummary, risk_level: Risk, breaks: Array<Break>, breaks_total?: number, possible_breaks?: Array<Break>, possible_breaks_total?: number, changed_symbols: Array<ChangedSymbol>, changed_symbols_total?: number, affected_processes: Array<AffectedFlow>, affected_processes_total?: number, tests: Array<ReachedTest>, tests_total?: number, test_command: string | null,
/**
 * The files of `tests` that `test_command` does not run, since their runner is not known.
 */
tests_without_command?: Array<string>, tests_without_command_total?: number,
/**
 * How many more files of tests reach the change, but only from farther away.
 */
test_files_left_out?: number,
/**
 * The changed functions that no test reaches. It is left out if the search was cut short.
 */
untested?: Array<Definition>, untested_total?: number, conflicts?: Array<string>, conflicts_total?: number, not_compared?: Array<FileWithReason>, not_compared_total?: number, };

/**
 * The size of the Mermaid chart that follows.
 */
export type Chart = { nodes: number, edges: number, };

export type Clusters = { clusters: Array<ModuleSummary>, clusters_total?: number, };

export type CodeInBudget = { tokens: number, bodies: number, signatures: number, left_out: Array<string>, left_out_total: number, masked?: Array<string>,
/**
 * Why the answer may be wrong or incomplete.
 */
warning?: string, note?: string, };

export type ComplexFunction = { complexity: number, name: string, kind: string, file: string, start_line: number, end_line: number, container?: string, };

export type Complexity = { functions: Array<ComplexFunction>, functions_total?: number, };

export type Constraints = { constraints: Array<string>, constraints_total?: number, violations: Array<Violation>, violations_total?: number,
/**
 * As `mikk.json` has them.
 */
decisions: Array<unknown>, decisions_total?: number, not_understood?: Array<string>, hint?: string, };

export type Context = { status: Found, symbol: ContextSymbol,
/**
 * By the kind of link.
 */
incoming: Lists<Linked>, outgoing: Lists<Linked>, possible?: Array<Site>, possible_total?: number, processes: Array<StepInFlow>, processes_total?: number, cluster: string | null,
/**
 * Why the answer may be wrong or incomplete.
 */
warning?: string, note?: string, };

export type ContextSymbol = { id: string, uid: string, signature?: string, doc?: string, exported?: boolean,
/**
 * The library that declares it.
 */
package?: string, name: string, kind: string, file: string, start_line: number, end_line: number, container?: string, };

export type Contract = Record<string, unknown> | SuggestedContract;

export type ContractProject = { name: string, description: string, language: string | null, };

export type Cycle = { files: Array<string>, example: Whole<string> | null, files_total?: number, };

export type Cycles = { cycles: Array<Cycle>, cycles_total?: number, };

export type DeadCode = { symbols: Array<Definition>, symbols_total?: number, };

export type Declared = { modules: Array<DeclaredModule>, constraints: Array<string>, decisions: Array<string>, };

export type DeclaredModule = { id: string, name: string, description: string, paths: Array<string>, };

export type DeepContext = { results: Array<RankedFile>, results_total?: number, symbols: Array<ListedSymbol>, reranked: boolean,
/**
 * Why the answer may be wrong or incomplete.
 */
warning?: string, note?: string, };

/**
 * A symbol, or a whole file.
 */
export type Definition = { name: string, kind: string, file: string, start_line: number, end_line: number, container?: string, };

/**
 * Every file that differs from a base, whether or not it can be shown.
 */
export type Diff = { files: Array<DiffFile>,
/**
 * What else could be the base.
 */
branches: Array<string>, };

export type DiffFile = { file: string, change: FileChange, added: number, removed: number,
/**
 * Why its lines are not shown.
 */
hidden?: string, };

export type Direction = "upstream" | "downstream";

/**
 * A file as the base of a change has it.
 */
export type Earlier = { text: string,
/**
 * The start and end of some earlier lines, and of those that stand for them now. From 0, without the ends.
 */
hunks: Array<[number, number, number, number]>, };

export type EditAdvice = { recommendation: Recommendation, reason: string, impactedCount: number, warning: string | null, impactedFunctions: Array<ImpactedFunction>, impactedFunctions_total?: number, exportedAtRisk: Array<ExportAtRisk>, exportedAtRisk_total?: number, violations: Array<Violation>, violations_total?: number, circularDeps: Array<Array<string>>, circularDeps_total?: number, };

export type EditSource = "text_search";

export type EntryPoint = { name: string, file: string, route?: string, };

export type Epistemic = "exact" | "lower-bound";

export type ExportAtRisk = { uses: number, name: string, kind: string, file: string, start_line: number, end_line: number, container?: string, };

export type FileBodies = { not_found?: Array<string>, symbols: Array<Definition>, file: string, sha256: string, total_lines: number,
/**
 * Why the answer may be wrong or incomplete.
 */
warning?: string, note?: string, };

export type FileChange = "added" | "modified" | "deleted";

export type FileEdits = { file: string,
/**
 * In a plan.
 */
edits?: Array<LineEdit>,
/**
 * Once it is applied.
 */
lines?: Array<number>, moved_to?: string, };

export type FileLines = { outline?: Array<string>, outline_total?: number, start_line: number, end_line: number, masked?: Array<string>, file: string, sha256: string, total_lines: number,
/**
 * Why the answer may be wrong or incomplete.
 */
warning?: string, note?: string, };

export type FileList = { files: Array<ListedFile>, files_total?: number, };

export type FileRole = "source" | "test" | "example_or_generated" | "text";

export type FileSize = { file: string, lines: number, symbols: number, language?: string, };

export type FileText = { status: Unchanged, } | FileLines | FileBodies;

/**
 * A file that was passed over.
 */
export type FileWithReason = { file: string, reason: string, };

export type Files = { files: Array<FileSize>, files_total?: number, };

export type FlowDetail = { steps: Array<FlowStep>, id: string, name: string, process_type: string, step_count: number, route?: string, };

export type FlowList = { processes: Array<FlowSummary>, processes_total?: number, };

export type FlowStep = { step: number, name: string, kind: string, file: string, start_line: number, end_line: number, container?: string, };

export type FlowSummary = { id: string, name: string, process_type: string, step_count: number, route?: string, };

export type FlowSymbol = { process_id: string, step_index: number, name: string, kind: string, file: string, start_line: number, end_line: number, container?: string, };

export type Flows = FlowList | FlowDetail;

export type Folder = { entries: Array<FolderEntry>, entries_total?: number, };

export type FolderEntry = { path: string,
/**
 * Only for a folder: how many it holds, at any depth.
 */
files?: number,
/**
 * Why it is not indexed.
 */
skipped?: string, };

/**
 * What any answer may end with.
 */
export type Footnotes = {
/**
 * As `file:line`, where the text that is shown had a secret.
 */
masked?: Array<string>, warning?: string, };

export type Found = "found";

export type FoundSymbol = {
/**
 * This and the next are given for a library's definition.
 */
package?: string, doc?: string, signature?: string, id: string, name: string, kind: string, file: string, start_line: number, end_line: number, container?: string, };

export type FoundSymbols = { symbols: Array<FoundSymbol>, symbols_total?: number,
/**
 * Of the name at a place, as far as it is inferred.
 */
type?: string,
/**
 * Why the answer may be wrong or incomplete.
 */
warning?: string, note?: string, };

export type FunctionDetail = { id: string, lines: string, module?: string, params: Whole<string>, returnType: string, calls: Array<string>, calledBy: Array<string>, name: string, kind: string, file: string, start_line: number, end_line: number, container?: string, };

export type FunctionDetails = { functions: Array<FunctionDetail>, functions_total?: number, };

export type FunctionList = { functions: Array<ListedFunction>, functions_total?: number, };

export type FunctionMatch = { module?: string, exported: boolean, lines: string, relevance: number, name: string, kind: string, file: string, start_line: number, end_line: number, container?: string, };

export type FunctionMatches = { matches: Array<FunctionMatch>, matches_total?: number,
/**
 * Why the answer may be wrong or incomplete.
 */
warning?: string, note?: string, };

export type GitState = { branch?: string,
/**
 * Changes when HEAD or the base does, or a merge begins or ends. Left out where there is no repository.
 */
stamp?: string, };

/**
 * A definition, with the id by which to ask about it.
 */
export type Identified = { signature?: string, id: string, name: string, kind: string, file: string, start_line: number, end_line: number, container?: string, };

export type Impact = { target: Identified, direction: Direction, impacted_count: number, risk: Risk, epistemic: Epistemic, summary: ImpactSummary,
/**
 * It is left out with `summaryOnly`, as are `possible` and `tests`.
 */
by_depth?: Lists<Impacted>, possible?: Array<Site>, possible_total?: number, tests?: Array<ReachedTest>, tests_total?: number, affected_processes: Array<AffectedFlow>, affected_processes_total?: number, affected_modules: Array<AffectedModule>, affected_modules_total?: number,
/**
 * Why the answer may be wrong or incomplete.
 */
warning?: string, note?: string, };

export type ImpactSummary = { direct: number, possible: number, processes_affected: number, modules_affected: number, tests: number, };

export type Impacted = { id: string, relation_type: string, confidence: number, line: number,
/**
 * The file that `line` is in, if it is not this symbol's.
 */
line_in?: string,
/**
 * The base method that the link goes through.
 */
via?: string, name: string, kind: string, file: string, start_line: number, end_line: number, container?: string, };

export type ImpactedFunction = { depth: number, critical?: boolean, name: string, kind: string, file: string, start_line: number, end_line: number, container?: string, };

export type Inspection = Modules | Clusters | ModuleDetail | Files | Outline | Routes | CallPath | CallGraph | { modules: number, } | Cycles | DeadCode | Complexity | Constraints | Taint;

export type KeptSecret = { why: string, file: string, line: number, type: string, };

/**
 * A grammar that was tried: where its symbols come from, or what is wrong with it.
 */
export type LanguageCheck = { name: string, source?: string, error?: string, };

/**
 * One level of the map: the modules, or the files of one.
 */
export type Level = { of: LevelOf, nodes: Array<MapNode>,
/**
 * From, to and the number of uses. The ends are places in `nodes`.
 */
edges: Array<[number, number, number]>,
/**
 * How many files of code are in no module.
 */
unplaced: number, };

export type LevelOf = "declared_modules" | "clusters" | "files";

export type LineEdit = { line: number, new_text: string,
/**
 * Only for a line with an edit that the graph does not prove.
 */
confidence?: EditSource, };

export type Linked = { lines?: Array<number>, name: string, kind: string, file: string, start_line: number, end_line: number, container?: string, };

export type ListOrTotal<T> = Array<T> | number;

export type ListedFile = { file: string, language?: string, module?: string, role: FileRole, lines: number,
/**
 * The workspace's files and the packages that it uses.
 */
imports: number, exports: number, };

export type ListedFunction = { module?: string, exported: boolean, signature?: string, id: string, name: string, kind: string, file: string, start_line: number, end_line: number, container?: string, };

export type ListedSymbol = string | Definition;

/**
 * Paged lists whose names are known only when they are made.
 */
export type Lists<T> = Ordered<ListOrTotal<T>>;

export type Lock = { version: string, projectRoot: string, syncState: SyncState, graph: LockedGraph, modules: Ordered<LockedModule>, files: Ordered<LockedFile>, functions: Ordered<LockedFunction>, };

export type LockedFile = { path: string, hash: string, };

export type LockedFunction = { name: string, file: string, startLine: number, endLine: number, hash: string, };

export type LockedGraph = { nodes: number, edges: number, rootHash: string, };

export type LockedModule = { id: string, files: Array<string>, hash: string, };

export type MapNode = {
/**
 * A module's name, or a file's path.
 */
id: string, label: string, symbols: number, description?: string,
/**
 * Only for a module.
 */
files?: Array<string>, };

export type MatchingFlow = { id: string, summary: string, priority: number, symbol_count: number, process_type: string, step_count: number, };

export type MatchingFlows = { processes: Array<MatchingFlow>, processes_total?: number, process_symbols: Array<FlowSymbol>, definitions: Array<Definition>, reranked: boolean,
/**
 * Why the answer may be wrong or incomplete.
 */
warning?: string, note?: string, };

/**
 * The files with syntax errors.
 */
export type Misread = { files: Array<MisreadFile>, files_total?: number, };

export type MisreadFile = { file: string, line: number, reason: string, };

/**
 * Stands in place of an answer, where what was named is not there or is there more than once.
 */
export type Miss = { "status": "not_found" } & NotFound | { "status": "ambiguous" } & Ambiguous;

/**
 * `None` for a model that is not there, or not wanted.
 */
export type ModelFolders = { embedder?: string, reranker?: string, };

export type ModuleDetail = { module: ModuleSummary, files: Array<string>, files_total?: number, symbols: Array<ModuleSymbol>, symbols_total?: number, depends_on: Array<ModuleUses>, depends_on_total?: number, used_by: Array<ModuleUses>, used_by_total?: number, };

export type ModuleSize = { name: string, files: number, };

export type ModuleSummary = { name: string, files: number, symbols: number, cohesion?: number, description?: string, uses_most: Array<string>, };

export type ModuleSymbol = { uses_from_outside: number, name: string, kind: string, file: string, start_line: number, end_line: number, container?: string, };

export type ModuleUses = { name: string, uses: number, };

export type Modules = { modules: Array<ModuleSummary>, modules_total?: number, };

export type MovedSecret = { variable: string, file: string, line: number, type: string, };

export type NotFound = { near: Array<string>, hint?: string, };

export type Obstacle = { file: string, line: number, text: string, why: string, };

export type Options = { custom_languages: { [key in string]: string }, provisioned: Array<{ name: string, library: string, query?: string, extensions: Array<string> }>, search_timeout_ms: number, snippet_limit: number, rerank_timeout_ms: number, scoring_alpha: number,
/**
 * Where a rename in progress keeps what it would take to undo it.
 */
journal_folder: string,
/**
 * The libraries that are installed are read.
 */
libraries: boolean,
/**
 * Where their declarations are kept. Empty for nowhere.
 */
libraries_folder: string,
/**
 * The environment's, which say where toolchains are.
 */
variables: { [key in string]: string },
/**
 * The process stays, and calls [`Workspace::warm_up`] when it is quiet.
 */
is_serving: boolean, };

/**
 * An object whose keys stay in this order.
 */
export type Ordered<T> = { [key in string]: T };

export type Outline = { file: string, symbols: Array<OutlineSymbol>, symbols_total?: number, };

export type OutlineSymbol = { signature: string, name: string, kind: string, file: string, start_line: number, end_line: number, container?: string, };

export type PathStep = {
/**
 * How the step before leads to it.
 */
by?: ReachedBy, called_at_line?: number, name: string, kind: string, file: string, start_line: number, end_line: number, container?: string, };

/**
 * A plan, which is refused as long as nothing is said of its possible uses.
 */
export type PlannedRename = { plan_id?: string, possible?: Array<Obstacle>, possible_total?: number, files_affected: number, total_edits: number, graph_edits: number, text_search_edits: number, text_mentions_left?: number,
/**
 * The comments and docs that still name a file as it was.
 */
mentions?: Array<Obstacle>, mentions_total?: number, changes: Array<FileEdits>, changes_total?: number, status: RenameStatus, applied: boolean,
/**
 * Null for a file.
 */
symbol: Identified | null,
/**
 * Why it is refused.
 */
reason?: string, };

export type Progress = { stage: Stage, done: number, total: number,
/**
 * A rough estimate, for this stage and those after it.
 */
seconds_left?: number,
/**
 * The id of the process whose lock is waited for.
 */
waiting_for?: number, };

/**
 * A way to run, build, test or check the project.
 */
export type ProjectCommand = { command: string,
/**
 * Where to run it, if not at the root.
 */
folder?: string,
/**
 * The project's own script that it stands for.
 */
runs?: string, };

export type RankedFile = { file: string, start_line: number, end_line: number,
/**
 * The function or type that those lines are.
 */
symbol?: string,
/**
 * Empty for an unlikely hit.
 */
snippet: string,
/**
 * Where the snippet begins, if it is only a part of those lines.
 */
snippet_line?: number, score: number, evidence?: { [key in string]: number }, };

/**
 * What depends on a change.
 */
export type Reach = {
/**
 * The nearest first. Tests are left out.
 */
symbols: Array<ReachedSymbol>, symbols_total?: number, flows: Array<AffectedFlow>, flows_total?: number,
/**
 * More may be reached than is proven.
 */
is_lower_bound: boolean, };

export type ReachedBy = "call" | "override" | "request" | "callback";

export type ReachedSymbol = { depth: number,
/**
 * What it uses, one step nearer to the change.
 */
uses: string, id: string, relation_type: string, confidence: number, line: number,
/**
 * The file that `line` is in, if it is not this symbol's.
 */
line_in?: string,
/**
 * The base method that the link goes through.
 */
via?: string, name: string, kind: string, file: string, start_line: number, end_line: number, container?: string, };

export type ReachedTest = { file: string,
/**
 * `*` for all the tests of the file.
 */
name: string, class?: string, via: Whole<string>, possible?: boolean, };

export type Recommendation = "safe" | "review" | "block";

export type References = { symbol: Identified, references: Array<Site>, references_total?: number, possible: Array<Site>, possible_total?: number, ruled_out: number, complete: boolean,
/**
 * Why the answer may be wrong or incomplete.
 */
warning?: string, note?: string, };

export type Refreshed = { changed_files: number, resolved_files: number,
/**
 * Changes whenever the index does.
 */
version: string,
/**
 * The folders that were entered, for a watcher.
 */
folders: Array<string>,
/**
 * Git's indexes. When one changes, a refresh is due even if no file has.
 */
git_indexes: Array<string>,
/**
 * What every answer should warn of.
 */
warning: string | null,
/**
 * A file could not be read for a reason that may pass, so the next refresh should look at all.
 */
should_retry: boolean, milliseconds: { [key in Stage]?: number }, };

/**
 * No plan could be made.
 */
export type RefusedRename = { conflicts?: Array<Obstacle>, conflicts_total?: number, status: RenameStatus, applied: boolean,
/**
 * Null for a file.
 */
symbol: Identified | null,
/**
 * Why it is refused.
 */
reason?: string, };

/**
 * What goes before the rows of a patch come in. Edges go with their nodes.
 */
export type Removed = { files: Array<string>, folders: Array<string>, communities: Array<string>,
/**
 * All processes and routes.
 */
processes: boolean, };

export type Rename = RefusedRename | PlannedRename;

export type RenameStatus = "refused" | "planned" | "applied";

export type Report = { report: string, graph: string, summary: ReportSummary, };

export type ReportSummary = { nodes: number, edges: number, top_files: Array<string>, };

export type Risk = "none" | "unknown" | "low" | "medium" | "high" | "critical";

export type RiskFactor = { name: string, points: number, };

export type RiskScore = {
/**
 * For a file, its symbol with the highest score.
 */
symbol: Definition, score: number, level: Risk, factors: Whole<RiskFactor>, };

export type Route = { method: string, path: string, framework: string, file: string | null, line: number, handler: Definition | null,
/**
 * Why its path may be another.
 */
unsure?: string,
/**
 * The code that asks for it, where few routes are shown.
 */
requests?: Array<Site>, requests_total?: number, };

export type Routes = { routes: Array<Route>, routes_total?: number, };

export type ScipExport = { file: string, documents: number, symbols: number, occurrences: number, };

export type Search = { results: Array<SearchHit>, results_total?: number,
/**
 * Why the answer may be wrong or incomplete.
 */
warning?: string, note?: string, };

export type SearchHit = { file: string, line: number,
/**
 * Where the snippet begins, if that is above `line`.
 */
start_line?: number, snippet: string, symbol?: string, };

export type SecretFinding = { file: string, line: number, type: string, severity: Severity, preview: string, };

export type SecretMoves = { status: RenameStatus, applied: boolean, replacements: Array<MovedSecret>, replacements_total?: number, refused: Array<KeptSecret>, refused_total?: number,
/**
 * All that are written.
 */
files: Array<string>, files_total?: number,
/**
 * Why the answer may be wrong or incomplete.
 */
warning?: string, note?: string, };

export type Secrets = { files_scanned: number, by_severity: SeverityCounts, findings: Array<SecretFinding>, findings_total?: number, };

export type Session = { project: string | null, files: number, symbols: number, languages: Ordered<number>,
/**
 * Build tools and frameworks.
 */
built_with: Array<string>, commands: Array<ProjectCommand>, commands_total?: number, branch?: string, modules: Array<ModuleSize>, modules_total?: number, entry_points: Array<EntryPoint>, entry_points_total?: number, hub_files: Array<string>, hub_files_total?: number, uncommitted?: Array<string>, uncommitted_total?: number, conflicts?: Array<string>, conflicts_total?: number, recent_commits?: Array<string>, recent_commits_total?: number, constraints: Array<string>, constraints_total?: number, decisions: Array<string>, decisions_total?: number,
/**
 * Why the answer may be wrong or incomplete.
 */
warning?: string, note?: string, };

export type Severity = "medium" | "high" | "critical";

export type SeverityCounts = { critical: number, high: number, medium: number, };

/**
 * A use of a symbol.
 */
export type Site = { file: string, line: number, kind: string, in: string,
/**
 * Left out where the file is not indexed.
 */
text?: string,
/**
 * Why it is only possible.
 */
why?: string, guess?: boolean, };

/**
 * A whole file, with its secrets masked. Places in `text` count UTF-16 units, as a browser does.
 */
export type Source = { file: string, language?: string, text: string, symbols: Array<SourceSymbol>,
/**
 * Start, end, a place in `targets`, and whether it is a guess. In the order of the text.
 */
links: Array<[number, number, number, boolean]>, targets: Array<Identified>,
/**
 * Start, end, and why a name that the workspace defines could not be decided here.
 */
undecided: Array<[number, number, string]>, masked_lines: Array<number>,
/**
 * Only if it was compared, and differs.
 */
earlier?: Earlier, };

export type SourceSymbol = { name_line: number, signature?: string, id: string, name: string, kind: string, file: string, start_line: number, end_line: number, container?: string, };

export type Stage = "idle" | "listing" | "waiting" | "reading" | "resolving";

export type Status = { files: number, symbols: number, edges: number, calls: number, calls_resolved: number, languages: Ordered<number>, files_with_syntax_errors: number, skipped: Array<FileWithReason>, skipped_total?: number, };

export type StepInFlow = { id: string, name: string, step_index: number, step_count: number, };

export type SuggestedContract = { version: string, project: ContractProject, declared: Declared, };

export type SyncState = { status: string, };

export type Taint = { paths: Array<TaintPath>, paths_total?: number,
/**
 * Where input went that could not be followed.
 */
unfollowed: Array<Unfollowed>, unfollowed_total?: number, files_read: number,
/**
 * The lines at which input comes in.
 */
sources_found: number,
/**
 * The code that was not looked at.
 */
not_read?: string, hint?: string, };

export type TaintEnd = { kind: string, name: string, file: string, line: number, text: string, };

export type TaintPath = { severity: TaintSeverity, source: TaintEnd,
/**
 * The lines between the two.
 */
steps: Whole<TaintStep>, sink: TaintEnd, };

export type TaintSeverity = "low" | "medium" | "high" | "critical";

export type TaintStep = { file: string, line: number, text: string, };

export type Unchanged = "unchanged";

export type Unfollowed = { file: string, line: number, reason: string,
/**
 * How many more lines have the same reason.
 */
more?: number, };

export type Uses = { uses: Array<Site>, uses_total?: number, };

export type Violation = { rule: string, module: string, file?: string, line?: number,
/**
 * The file that is used against the rule.
 */
target?: string, reason: string, };

/**
 * Not a list of results but a part of one, so no budget may cut it.
 */
export type Whole<T> = Array<T>;

/**
 * The files that were written for the Cypher engine.
 */
export type WrittenTables = { tables: Array<string>, serial: number,
/**
 * Only for a patch.
 */
removed?: Removed, };

/** The fields whose type is `Whole`. */
export const WHOLE_LISTS = ["changed_steps", "example", "factors", "params", "path", "steps", "via"];
