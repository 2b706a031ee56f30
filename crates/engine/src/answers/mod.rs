//! One function for each question. Each reads a snapshot and gives a shape of `naksh_api`;
//! only `rename`, `secrets_replace`, the report and the export to SCIP write files.

mod across;
mod deep_context;
mod export;
mod find_symbol;
mod graph;
mod libraries;
mod locate;
mod page;
mod path_filter;
mod place;
mod query_context;
mod ranking;
mod read_file;
mod references;
mod reply;
mod report;
mod safety;
mod scip;
mod search;
mod session;
mod show;
mod status;
mod tokens;

use std::ops::Deref;
use std::time::Instant;

use naksh_api::Page;
use naksh_api::requests::{InspectWhat, Request};
use naksh_ide::Analysis;
use naksh_index::{File, Sandbox, Snapshot};
use naksh_insight::{Insight, Lag, Limits, Pinned};
use naksh_journal::Locked;
use naksh_sync::Cancel;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub(crate) use across::Kept;
pub use across::Workspaces;
pub(crate) use graph::tables::Exported;
pub use reply::Answer;
use reply::{Footnotes, Reply};
pub use tokens::estimate as estimate_tokens;

use crate::{Error, Options, Result, Workspace};

const QUERY_LIMIT: usize = 16_000;

/// What a question is answered from.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub workspace: &'a Workspace,
    pub insight: Insight<'a>,
    pub page: Page,
    footnotes: &'a Footnotes,
}

impl<'a> View<'a> {
    fn new(call: Call<'a>, index: &'a Snapshot, footnotes: &'a Footnotes) -> Self {
        let Call { workspace, page, pinned, cancel, .. } = call;
        let Options { search_timeout_ms, rerank_timeout_ms, is_serving, .. } = workspace.engine.options;
        let insight = Insight {
            analysis: Analysis { indexer: workspace, index, cancel },
            architecture: &workspace.architecture,
            pinned,
            models: &workspace.engine.models,
            limits: Limits { search_timeout_ms, rerank_timeout_ms, is_serving },
        };
        View { workspace, insight, page, footnotes }
    }
}

impl<'a> Deref for View<'a> {
    type Target = Insight<'a>;

    fn deref(&self) -> &Insight<'a> {
        &self.insight
    }
}

/// What one call brings to each view that it takes.
#[derive(Clone, Copy)]
struct Call<'a> {
    workspace: &'a Workspace,
    page: Page,
    pinned: &'a Pinned,
    cancel: &'a Cancel,
    rests_on_links: bool,
}

impl<'a> Call<'a> {
    /// Shuts out other writers of this root, and then brings the index up to date. A dry run needs neither.
    fn lock_unless(self, is_dry_run: bool) -> Result<Option<Locked<'a>>> {
        if is_dry_run {
            return Ok(None);
        }
        let journal = self.workspace.lock_journal(self.cancel)?;
        self.workspace.refresh_once(None, self.cancel)?;
        Ok(Some(journal))
    }

    fn answer<T>(self, index: &Snapshot, reply: impl FnOnce(View) -> Result<Reply<T>>) -> Result<Answer>
    where
        Reply<T>: Into<Answer>,
    {
        let footnotes = Footnotes::default();
        let view = View::new(self, index, &footnotes);
        let mut answer = reply(view)?.into();
        if self.rests_on_links {
            view.warn_of_manifests();
        }
        footnotes.add_to(&mut answer);
        Ok(answer)
    }

    fn read<A, T>(self, reply: fn(View, A) -> Result<Reply<T>>, arguments: A) -> Result<Answer>
    where
        Reply<T>: Into<Answer>,
    {
        self.answer(&self.workspace.snapshot(), |view| reply(view, arguments))
    }

    /// For a question that resolves some files again, which always rests on links.
    fn in_sandbox<A, T>(self, reply: fn(View, &mut Sandbox, &A) -> Result<Reply<T>>, arguments: &A) -> Result<Answer>
    where
        Reply<T>: Into<Answer>,
    {
        let call = Call { rests_on_links: true, ..self };
        self.workspace
            .in_sandbox(self.cancel, |index, sandbox| call.answer(index, |view| reply(view, sandbox, arguments)))
    }
}

pub(crate) fn answer(workspace: &Workspace, question: &str, arguments: &Value, cancel: &Cancel) -> Result<Answer> {
    cancel.check()?;
    let request: Request = parse(&json!({"question": question, "arguments": arguments}))?;
    // `question` is one of ours by now. The arguments are the caller's, and are never logged.
    let _span = tracing::error_span!("question", name = question, root = %workspace.root.display()).entered();
    let began = Instant::now();
    let answer = answer_request(workspace, request, parse(arguments)?, cancel);
    tracing::debug!(failed = answer.is_err(), milliseconds = began.elapsed().as_millis(), "done");
    answer
}

fn answer_request(workspace: &Workspace, request: Request, page: Page, cancel: &Cancel) -> Result<Answer> {
    let is_exact = matches!(&request, Request::SearchCodebase(arguments) if search::is_exact(arguments.mode));
    let is_behind = request.searches() && !is_exact && !workspace.catch_search_up(cancel)?;
    let pinned = &if request.surveys() { Pinned::current() } else { Pinned::lagging() };
    let call = Call { workspace, page, pinned, cancel, rests_on_links: request.rests_on_links() };
    let mut answer = match request {
        // Once it has written, it is too late to cancel.
        Request::Rename(arguments) => return safety::rename::answer(call, &arguments),
        Request::SecretsReplace(arguments) => return safety::secrets_replace::answer(call, &arguments),
        Request::DetectChanges(arguments) => call.in_sandbox(safety::changes::answer, &arguments),
        Request::Inspect(arguments) if arguments.what == InspectWhat::DeadCode => {
            call.in_sandbox(graph::dead_code::answer, &arguments)
        }
        Request::Inspect(arguments) if arguments.what == InspectWhat::Taint => {
            call.in_sandbox(safety::taint::answer, &arguments)
        }
        Request::Inspect(arguments) => call.read(graph::inspect::answer, arguments),
        Request::DeepContext(arguments) => call.read(deep_context::answer, arguments),
        Request::SearchCodebase(arguments) => call.read(search::answer, arguments),
        Request::FindSymbol(arguments) => call.read(find_symbol::answer, arguments),
        Request::ReadFile(arguments) => call.read(read_file::answer, arguments),
        Request::FindReferences(arguments) => call.read(references::answer, arguments),
        Request::GenerateReport(arguments) => call.read(report::answer, arguments),
        Request::ExportScip(arguments) => call.in_sandbox(scip::answer, &arguments),
        Request::Status(arguments) => call.read(status::answer, arguments),
        Request::QueryContext(arguments) => call.read(query_context::answer, arguments),
        Request::GetSessionContext(arguments) => call.read(session::answer, arguments),
        Request::Query(arguments) => call.read(graph::query::answer, arguments),
        Request::Context(arguments) => call.read(graph::context::answer, arguments),
        Request::SearchFunctions(arguments) => call.read(graph::query::functions, arguments),
        Request::FunctionDetail(arguments) => call.read(graph::context::function_detail, arguments),
        Request::ListFunctions(arguments) => call.read(graph::listings::functions, arguments),
        Request::ListFiles(arguments) => call.read(graph::listings::files, arguments),
        Request::ExplainRisk(arguments) => call.read(safety::risk::answer, arguments),
        Request::Chart(arguments) => call.read(graph::charts::answer, arguments),
        Request::Map(arguments) => call.read(page::map::answer, arguments),
        Request::Source(arguments) => call.read(page::source::answer, arguments),
        Request::Folder(arguments) => call.read(page::files::folder, arguments),
        Request::Misread(arguments) => call.read(page::files::misread, arguments),
        Request::Uses(arguments) => call.read(page::uses::answer, arguments),
        Request::Diff(arguments) => call.read(page::diff::answer, arguments),
        Request::GitState(arguments) => call.read(page::diff::git_state, arguments),
        Request::Reach(arguments) => call.in_sandbox(safety::reach::answer, &arguments),
        Request::WriteTables(arguments) => call.read(graph::tables::answer, arguments),
        Request::Contract(arguments) => call.read(graph::resources::contract, arguments),
        Request::Lock(arguments) => call.read(graph::resources::lock, arguments),
        Request::Flows(arguments) => call.read(graph::resources::flows, arguments),
        Request::Impact(arguments) => call.read(safety::impact::answer, arguments),
        Request::BeforeEdit(arguments) => call.read(safety::before_edit::answer, arguments),
        Request::SecretsScan(arguments) => call.read(safety::secrets::answer, arguments),
    }?;
    cancel.check()?;

    let footnotes = Footnotes::default();
    if is_behind {
        footnotes.warn("The search index is still being built, so hits may be missing.");
    }
    warn_of_lag(pinned, &footnotes);
    footnotes.add_to(&mut answer);
    Ok(answer)
}

fn warn_of_lag(pinned: &Pinned, footnotes: &Footnotes) {
    match pinned.lag() {
        Lag::None => {}
        Lag::Behind => {
            footnotes.warn("Processes, modules and ranks are from before the latest edits. Links are current.")
        }
        Lag::Missing => footnotes.warn("Processes, modules and ranks are left out until they have been worked out."),
    }
}

pub(crate) fn make_products(workspace: &Workspace, index: &Snapshot, goes_on: impl Fn() -> bool) {
    let call = Call {
        workspace,
        page: Page::default(),
        pinned: &Pinned::current(),
        cancel: &Cancel::default(),
        rests_on_links: false,
    };
    View::new(call, index, &Footnotes::default()).make_products(goes_on);
}

fn parse<T: DeserializeOwned>(arguments: &Value) -> Result<T> {
    T::deserialize(arguments)
        .map_err(|error| Error::new(format!("The arguments are not valid: {error}."), "See the tool's schema."))
}

fn check_query(query: &str) -> Result<()> {
    match query.chars().count() {
        _ if query.trim().is_empty() => {
            Err(Error::new("The query is empty.", "Give some words, a name or a question."))
        }
        length if length > QUERY_LIMIT => Err(Error::new(
            format!("The query has {length} characters; the limit is 16,000."),
            "Keep its title and the part that matters.",
        )),
        _ => Ok(()),
    }
}

/// Reads single lines, and is quick when they come file by file.
struct LineReader<'a> {
    workspace: &'a Workspace,
    file: Option<naksh_model::FileId>,
    text: String,
    starts: Vec<usize>,
}

impl<'a> LineReader<'a> {
    fn new(view: View<'a>) -> Self {
        LineReader { workspace: view.workspace, file: None, text: String::new(), starts: Vec::new() }
    }

    fn line(&mut self, file: &File, line: u32) -> &str {
        if self.file.replace(file.id) != Some(file.id) {
            self.text = self.workspace.text(file);
            self.starts =
                std::iter::once(0).chain(memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|end| end + 1)).collect();
        }
        let start = self.starts.get(line.saturating_sub(1) as usize);
        start.and_then(|&start| self.text[start..].lines().next()).unwrap_or_default()
    }

    fn lines(&mut self, file: &File, lines: std::ops::RangeInclusive<u32>) -> String {
        lines.map(|line| self.line(file, line).to_owned()).collect::<Vec<_>>().join("\n")
    }

    /// The line, cut around `name` if it is long.
    fn around(&mut self, file: &File, line: u32, name: &str) -> String {
        let text = self.line(file, line);
        naksh_search::window(text, text.find(name).unwrap_or(0), 140)
    }
}
