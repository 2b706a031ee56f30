//! The engine's front door: open a workspace, refresh it, ask it.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use naksh_api::LanguageCheck;
use naksh_index::{FORMAT, Indexer};
use naksh_insight::{Architecture, Models};
use naksh_sync::Cancel;
use naksh_syntax::{Catalog, Provisioned};
use parking_lot::Mutex;
use serde::Deserialize;
use ts_rs::TS;

use crate::{Answer, Error, Result, answers};

#[derive(Clone, Deserialize, TS)]
#[serde(default)]
pub struct Options {
    pub custom_languages: BTreeMap<String, String>,
    #[ts(type = "Array<{ name: string, library: string, query?: string, extensions: Array<string> }>")]
    pub provisioned: Vec<Provisioned>,
    pub search_timeout_ms: u64,
    pub snippet_limit: usize,
    pub rerank_timeout_ms: u64,
    pub scoring_alpha: f64,
    /// Where a rename in progress keeps what it would take to undo it.
    pub journal_folder: PathBuf,
    /// The libraries that are installed are read.
    pub libraries: bool,
    /// Where their declarations are kept. Empty for nowhere.
    pub libraries_folder: PathBuf,
    /// The environment's, which say where toolchains are.
    pub variables: BTreeMap<String, String>,
    /// The process stays, and calls [`Workspace::warm_up`] when it is quiet.
    pub is_serving: bool,
}

impl Default for Options {
    fn default() -> Options {
        let (custom_languages, provisioned, journal_folder, libraries_folder, variables) = Default::default();
        Options {
            custom_languages,
            provisioned,
            journal_folder,
            libraries: true,
            libraries_folder,
            variables,
            search_timeout_ms: 500,
            rerank_timeout_ms: 150,
            snippet_limit: 10,
            scoring_alpha: 0.7,
            is_serving: false,
        }
    }
}

pub struct Engine {
    pub(crate) catalog: Arc<Catalog>,
    pub(crate) options: Options,
    pub models: Models,
}

impl Engine {
    pub fn new(options: Options) -> Result<Arc<Engine>> {
        let catalog = Catalog::new(&options.provisioned, &options.custom_languages).map_err(|problem| {
            let cure =
                "Correct [custom_languages] or --config-lang, or add the language with `nakshastramcp provision`.";
            Error::new(format!("{problem}."), cure)
        })?;
        Ok(Arc::new(Engine { catalog: Arc::new(catalog), options, models: Models::default() }))
    }

    /// Names the format and the language set-up, so that two of them never share an index.
    pub fn index_name(&self) -> String {
        let Options { custom_languages, provisioned, libraries, .. } = &self.options;
        let setup = format!("{} {custom_languages:?} {provisioned:?} {libraries}", Catalog::fingerprint());
        format!("v{FORMAT}-{:08x}", xxhash_rust::xxh3::xxh3_64(setup.as_bytes()) as u32)
    }

    /// Loads each grammar, or one, and says where its symbols come from or what is wrong with it.
    pub fn check_languages(&self, only: Option<&str>) -> Vec<LanguageCheck> {
        let mut checks = Vec::new();
        for language in self.catalog.languages() {
            if only.is_some_and(|name| name != language.name) {
                continue;
            }
            let name = language.name.clone();
            checks.push(match language.parse("a(b) { c = 1; }\n").and_then(|_| language.symbol_source()) {
                Ok(source) => LanguageCheck { name, source: Some(source.to_string()), error: None },
                Err(error) => LanguageCheck { name, source: None, error: Some(error.to_string()) },
            });
        }
        checks
    }
}

/// A workspace's index, with what is derived from the whole of it.
pub struct Workspace {
    indexer: Indexer,
    pub(crate) engine: Arc<Engine>,
    pub(crate) architecture: Architecture,
    /// What the Cypher engine was last sent.
    pub(crate) exported: Mutex<answers::Exported>,
    /// What questions that span workspaces have worked out.
    pub(crate) kept: Mutex<answers::Kept>,
}

impl Deref for Workspace {
    type Target = Indexer;

    fn deref(&self) -> &Indexer {
        &self.indexer
    }
}

impl Workspace {
    /// `root` is absolute and has no links in it. Nothing is read before the first refresh.
    pub fn new(engine: Arc<Engine>, root: &Path, index_folder: &Path) -> Workspace {
        let journals = &engine.options.journal_folder;
        let journals = if journals.is_absolute() { journals } else { index_folder };
        let mut indexer = Indexer::new(engine.catalog.clone(), root, index_folder, journals);
        indexer.neighbours_ending =
            Some(engine.index_name()).filter(|name| index_folder.to_string_lossy().ends_with(name));
        let Options { libraries, libraries_folder, variables, .. } = &engine.options;
        if *libraries {
            let cache_folder = libraries_folder.is_absolute().then(|| libraries_folder.join(engine.index_name()));
            indexer.read_libraries(naksh_libraries::Settings { cache_folder, variables: variables.clone() });
        }
        Workspace {
            indexer,
            engine,
            architecture: Architecture::default(),
            exported: Mutex::default(),
            kept: Mutex::default(),
        }
    }

    /// Frees what can be read again.
    pub fn shed(&self) {
        *self.kept.lock() = answers::Kept::default();
        self.indexer.shed();
    }

    /// Works out what the next question would otherwise wait for, or go without. It gives way to an update.
    pub fn warm_up(&self) -> Result<()> {
        self.repairing_if_damaged(&Cancel::default(), || {
            // The products read every file, which no other answer should keep in memory.
            let snapshot = self.snapshot().anew();
            answers::make_products(self, &snapshot, || self.is_quiet_since(&snapshot));
            self.settle()
        })
    }

    pub fn ask(&self, question: &str, arguments: serde_json::Value) -> Result<Answer> {
        self.ask_unless(question, arguments, &Cancel::default())
    }

    /// A question that is cancelled gives an error, and changes none of the workspace's source.
    pub fn ask_unless(&self, question: &str, arguments: serde_json::Value, cancel: &Cancel) -> Result<Answer> {
        self.repairing_if_damaged(cancel, || answers::answer(self, question, &arguments, cancel))
    }
}
