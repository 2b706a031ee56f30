//! The engine as a Node addon. Values cross as JSON, and all slow work runs off the event loop.

pub mod log;
mod memory;
pub mod toml_entry;
mod workers;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use naksh_engine as engine;
use napi::Env;
use napi::bindgen_prelude::{Object, ToNapiValue};
use napi_derive::napi;
use serde::Serialize;

/// The message is JSON with `error` and `cure`.
fn thrown(error: engine::Error) -> napi::Error {
    napi::Error::from_reason(serde_json::to_string(&error).unwrap_or_else(|_| error.to_string()))
}

fn to_json(value: &impl Serialize) -> engine::Result<String> {
    serde_json::to_string(value)
        .map_err(|error| engine::Error::new(format!("The answer could not be written: {error}."), "Please report it."))
}

fn parse<T: serde::de::DeserializeOwned>(json: &str) -> engine::Result<T> {
    serde_json::from_str(json)
        .map_err(|error| engine::Error::new(format!("The request is not valid: {error}."), "Send well-formed text."))
}

fn in_background<T: Serialize>(
    env: &Env,
    work: impl FnOnce() -> engine::Result<T> + Send + 'static,
) -> napi::Result<Object<'_>> {
    let (job, promise) = promised(env, move || to_json(&work()?))?;
    workers::run(job);
    Ok(promise)
}

/// A job that does `work`, and the promise that it settles.
fn promised<T: ToNapiValue + Send + 'static, W: FnOnce() -> engine::Result<T> + Send + 'static>(
    env: &Env,
    work: W,
) -> napi::Result<(workers::Job, Object<'_>)> {
    let (deferred, promise) = env.create_deferred()?;
    let job = Box::new(move || {
        let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            let cure =
                "Try again, or rebuild the index with `nakshastramcp analyze --force`. Please report it if it stays.";
            Err(engine::Error::new(format!("The engine failed: {}.", cause.unwrap_or("no reason given")), cure))
        });
        match outcome {
            Ok(value) => deferred.resolve(move |_| Ok(value)),
            Err(error) => deferred.reject(thrown(error)),
        }
    });
    Ok((job, promise))
}

#[napi]
pub fn profile() -> &'static str {
    if cfg!(debug_assertions) { "debug" } else { "release" }
}

/// Errs on the high side.
#[napi]
pub fn estimate_tokens(text: String) -> u32 {
    u32::try_from(engine::estimate_tokens(&text)).unwrap_or(u32::MAX)
}

/// Reads a file as the engine reads source.
#[napi]
pub fn read_text(path: String) -> napi::Result<String> {
    engine::read_text(Path::new(&path)).map_err(|skip| napi::Error::from_reason(skip.to_string()))
}

/// Where a write to `path`, relative to the project at `root`, may land.
#[napi]
pub fn destination(root: String, path: String) -> napi::Result<String> {
    let real = engine::destination(Path::new(&root), Path::new(&path)).map_err(thrown)?;
    Ok(real.to_string_lossy().into_owned())
}

#[napi]
pub fn last_commit(env: &Env, folder: String) -> napi::Result<Object<'_>> {
    in_background(env, move || engine::last_commit(Path::new(&folder)))
}

/// Held by the operating system, so a killed process leaves none.
#[napi]
pub struct FileLock(Option<std::fs::File>);

#[napi]
impl FileLock {
    #[napi(constructor)]
    pub fn new(path: String) -> napi::Result<FileLock> {
        Ok(FileLock(Some(std::fs::File::options().create(true).append(true).read(true).open(path)?)))
    }

    #[napi]
    pub fn acquire(&self) -> napi::Result<()> {
        Ok(self.0.iter().try_for_each(std::fs::File::lock)?)
    }

    #[napi]
    pub fn try_acquire(&self) -> bool {
        self.0.as_ref().is_some_and(|file| file.try_lock().is_ok())
    }

    #[napi]
    pub fn release(&mut self) {
        self.0 = None;
    }
}

#[napi]
pub struct ChangeQueue(Arc<engine::ChangeQueue>);

#[napi]
impl ChangeQueue {
    #[napi]
    pub fn take(&self) -> Option<Vec<String>> {
        self.0.take()
    }

    #[napi]
    pub fn wait<'e>(&self, env: &'e Env) -> napi::Result<Object<'e>> {
        let queue = self.0.clone();
        // It may wait for hours, so it must not take up a worker.
        let (job, promise) = promised(env, move || Ok(queue.wait()))?;
        std::thread::Builder::new().spawn(job)?;
        Ok(promise)
    }

    #[napi]
    pub fn problem(&self) -> Option<String> {
        self.0.problem()
    }

    #[napi]
    pub fn close(&self) {
        self.0.close();
    }
}

#[napi]
#[derive(Default)]
pub struct Cancel(engine::Cancel);

#[napi]
impl Cancel {
    #[napi(constructor)]
    pub fn new() -> Cancel {
        Cancel::default()
    }

    #[napi]
    pub fn cancel(&self) {
        self.0.cancel();
    }
}

#[napi]
pub struct Engine(Arc<engine::Engine>);

#[napi]
impl Engine {
    #[napi(constructor)]
    pub fn new(options: String) -> napi::Result<Engine> {
        memory::configure();
        parse(&options).and_then(engine::Engine::new).map(Engine).map_err(thrown)
    }

    #[napi]
    pub fn index_name(&self) -> String {
        self.0.index_name()
    }

    #[napi]
    pub fn use_models(&self, folders: String) -> napi::Result<()> {
        parse(&folders).map(|folders| self.0.models.use_folders(folders)).map_err(thrown)
    }

    /// Loads the models, and says what is wrong with any.
    #[napi]
    pub fn check_models<'e>(&self, env: &'e Env) -> napi::Result<Object<'e>> {
        let models = self.0.models.current();
        in_background(env, move || {
            models.embedder();
            models.reranker();
            Ok(models
                .faults()
                .into_iter()
                .map(|(role, fault)| (role, fault.to_owned()))
                .collect::<std::collections::BTreeMap<_, _>>())
        })
    }

    /// Loads each grammar, and says where its symbols come from or what is wrong with it.
    #[napi]
    pub fn check_languages<'e>(&self, env: &'e Env, only: Option<String>) -> napi::Result<Object<'e>> {
        let engine = self.0.clone();
        in_background(env, move || Ok(engine.check_languages(only.as_deref())))
    }

    #[napi]
    pub fn open(&self, root: String, index_folder: String) -> Workspace {
        Workspace(Some(Arc::new(engine::Workspace::new(self.0.clone(), Path::new(&root), Path::new(&index_folder)))))
    }
}

#[napi]
pub struct Workspace(Option<Arc<engine::Workspace>>);

#[napi]
impl Workspace {
    fn inner(&self) -> napi::Result<Arc<engine::Workspace>> {
        self.0.clone().ok_or_else(|| thrown(engine::Error::new("The workspace has just been closed.", "Ask again.")))
    }

    #[napi]
    pub fn queue_changes(&self) -> napi::Result<ChangeQueue> {
        let queue = Arc::new(engine::ChangeQueue::open()?);
        self.inner()?.report_changes_to(queue.clone());
        Ok(ChangeQueue(queue))
    }

    #[napi]
    pub fn refresh<'e>(&self, env: &'e Env, paths: Option<Vec<String>>) -> napi::Result<Object<'e>> {
        let workspace = self.inner()?;
        in_background(env, move || workspace.refresh(paths))
    }

    #[napi]
    pub fn ask<'e>(
        &self,
        env: &'e Env,
        question: String,
        arguments: String,
        cancel: &Cancel,
    ) -> napi::Result<Object<'e>> {
        let workspace = self.inner()?;
        let cancel = cancel.0.clone();
        let asked = workspace.clone();
        let (job, promise) =
            promised(env, move || to_json(&asked.ask_unless(&question, parse(&arguments)?, &cancel)?))?;
        workers::run(move || {
            job();
            // The caller has its answer by now.
            workspace.trim();
        });
        Ok(promise)
    }

    #[napi]
    pub fn prepare_search<'e>(&self, env: &'e Env) -> napi::Result<Object<'e>> {
        let workspace = self.inner()?;
        in_background(env, move || workspace.prepare_search())
    }

    #[napi]
    pub fn warm_up<'e>(&self, env: &'e Env) -> napi::Result<Object<'e>> {
        let workspace = self.inner()?;
        in_background(env, move || workspace.warm_up().inspect(|()| memory::give_back()))
    }

    #[napi]
    pub fn erase<'e>(&self, env: &'e Env) -> napi::Result<Object<'e>> {
        let workspace = self.inner()?;
        in_background(env, move || workspace.erase())
    }

    #[napi]
    pub fn progress(&self) -> napi::Result<String> {
        to_json(&self.inner()?.progress()).map_err(thrown)
    }

    #[napi]
    pub fn take_events(&self) -> Vec<String> {
        self.0.as_ref().map(|workspace| workspace.take_events()).unwrap_or_default()
    }

    #[napi]
    pub fn take_notice(&self) -> Option<String> {
        self.0.as_ref()?.take_notice()
    }

    /// No watcher sees the libraries, so each call asks.
    #[napi]
    pub fn have_libraries_changed(&self) -> bool {
        self.0.as_ref().is_some_and(|workspace| workspace.have_libraries_changed(false))
    }

    #[napi]
    pub fn shed(&self) {
        if let Some(workspace) = self.0.clone() {
            workers::run(move || workspace.shed());
        }
    }

    /// Frees it now, or when the calls in progress end, without waiting for the garbage collector.
    #[napi]
    pub fn close(&mut self) {
        if let Some(workspace) = self.0.take() {
            workers::run(move || drop(workspace));
        }
    }
}

/// The workspaces of one question that spans them.
#[napi]
#[derive(Default)]
pub struct Workspaces(engine::Workspaces);

#[napi]
impl Workspaces {
    #[napi(constructor)]
    pub fn new() -> Workspaces {
        Workspaces::default()
    }

    #[napi]
    pub fn add(&mut self, name: String, workspace: &Workspace, checkouts: Vec<String>) -> napi::Result<()> {
        self.0.add(name, workspace.inner()?, checkouts.into_iter().map(Into::into).collect());
        Ok(())
    }

    #[napi]
    pub fn add_unread(&mut self, name: String, reason: String) {
        self.0.add_unread(name, reason);
    }

    /// It lets go of the workspaces, without waiting for the garbage collector.
    #[napi]
    pub fn ask<'e>(
        &mut self,
        env: &'e Env,
        question: String,
        arguments: String,
        cancel: &Cancel,
    ) -> napi::Result<Object<'e>> {
        let workspaces = std::mem::take(&mut self.0);
        let cancel = cancel.0.clone();
        in_background(env, move || workspaces.ask(&question, &parse(&arguments)?, &cancel))
    }
}
