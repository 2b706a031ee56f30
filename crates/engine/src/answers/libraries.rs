//! The definitions and files of installed libraries, which the index does not hold.

use std::path::Path;
use std::rc::Rc;

use naksh_api::{self as api, Lists, Notes};
use naksh_index::File;
use naksh_libraries::Document;
use naksh_model::{FileId, Symbol, SymbolKey, SymbolKind};
use naksh_resolve::{Declared, Holder};
use naksh_vfs::paths::{self, Place};
use naksh_vfs::walk;
use rustc_hash::FxHashSet;

use super::graph::context::{BODY_CHARS, cut_body, doc_in};
use super::show::show_symbol_at;
use super::{Reply, View};
use crate::Result;

/// A qualified name is sought from this many files that use its first part, and from as many other parts of the
/// workspace, each of which may have its own libraries.
const MOST_VIEWPOINTS: usize = 24;

/// A definition in a library, or a whole file of one.
pub(super) struct InLibrary {
    /// From the workspace's root if it lies there.
    path: String,
    document: Rc<Document>,
    symbol: Option<Symbol>,
}

impl<'a> View<'a> {
    /// The library's file at a path that a caller wrote, with the path by which answers name it.
    pub(super) fn open_library(self, written: &str) -> Option<(String, Document)> {
        let libraries = self.workspace.installation.as_ref()?.libraries();
        let root = &self.workspace.root;
        let written = written.replace('\\', "/");
        let path = match paths::locate(root, Path::new(&written)) {
            Place::Inside(inside) | Place::Missing(inside) => root.join(inside),
            Place::Outside => written.into(),
        };
        let mut projects: Vec<&str> =
            self.index.manifests().map(|file| naksh_resolve::paths::folder(file.path())).collect();
        projects.sort_unstable();
        projects.dedup();
        let systems: FxHashSet<_> = self.index.files().filter_map(|file| self.system_of(file)).collect();
        self.shown(libraries.open(&path, &projects, |system| systems.contains(&system))?)
    }

    fn system_of(self, file: &File) -> Option<naksh_model::ModuleSystem> {
        Some(self.workspace.catalog.languages()[file.record.language()?].dialect().modules)
    }

    /// `None` for a file that the user keeps from agents.
    fn shown(self, document: Document) -> Option<(String, Document)> {
        let root = &self.workspace.root;
        match paths::below(root, Path::new(&document.path)) {
            Some(inside) => walk::hiding_rule(root, &inside).is_none().then_some((inside, document)),
            None => Some((document.path.clone(), document)),
        }
    }

    /// What `written` means among the libraries: an id, or a qualified name.
    pub(super) fn in_libraries(self, written: &str) -> Result<Vec<InLibrary>> {
        let written = written.trim().trim_end_matches("()");
        if self.workspace.installation.is_none()
            || self.index.version.is_unfinished
            || !written.contains(['.', ':', '#'])
        {
            return Ok(Vec::new());
        }
        let id = written.rsplit_once(':').filter(|(path, _)| path.contains('/') && !path.ends_with(':'));
        if let Some(((path, document), rest)) = id.and_then(|(path, rest)| Some((self.open_library(path)?, rest))) {
            let document = Rc::new(document);
            let symbols = naksh_ide::in_outline(&document.outline, rest).into_iter();
            let found = |symbol: &Symbol| InLibrary {
                path: path.clone(),
                document: document.clone(),
                symbol: Some(symbol.clone()),
            };
            return Ok(symbols.map(found).collect());
        }
        let dotted = written.replace("::", ".").replace('#', ".");
        let declared = self.workspace.in_sandbox(self.cancel, |index, sandbox| {
            let mut files = self.viewpoints(index, &dotted).into_iter();
            let named =
                |file| sandbox.ask(|world, library| naksh_resolve::named_in_library(world, library, file, &dotted));
            Ok(files.by_ref().map(named).find(|found| !found.is_empty()).unwrap_or_default())
        })?;
        Ok(self.read_declared(&declared))
    }

    fn viewpoints(self, index: &naksh_index::Snapshot, dotted: &str) -> Vec<FileId> {
        let first = dotted.split('.').next().unwrap_or(dotted);
        let mut users: Vec<&File> = index.files_mentioning(naksh_model::Name::of(first)).collect();
        users.sort_unstable_by_key(|file| file.path());
        users.truncate(MOST_VIEWPOINTS);
        let mut projects: FxHashSet<&str> =
            index.manifests().map(|file| naksh_resolve::paths::folder(file.path())).collect();
        projects.insert("");
        let mut seen = FxHashSet::default();
        let others = index.files().filter(|file| {
            let project = naksh_resolve::paths::ancestors(file.path()).find(|folder| projects.contains(folder));
            self.system_of(file).is_some_and(|system| seen.insert((system, project)))
        });
        users.into_iter().chain(others.take(MOST_VIEWPOINTS)).map(|file| file.id).collect()
    }

    /// Those of `declared` that lie in libraries.
    pub(super) fn read_declared(self, declared: &[Declared]) -> Vec<InLibrary> {
        let mut found: Vec<InLibrary> = Vec::new();
        for Declared { holder, symbol, name_span, .. } in declared {
            let Holder::Library(path) = holder else { continue };
            let known = found
                .iter()
                .find(|known| known.document.path == *path)
                .map(|known| (known.path.clone(), known.document.clone()));
            let read = || {
                let (path, document) = self.shown(self.workspace.installation.as_ref()?.libraries().document(path)?)?;
                Some((path, Rc::new(document)))
            };
            let Some((path, document)) = known.or_else(read) else { continue };
            let symbol = match *symbol {
                Some(SymbolKey::FILE) => None,
                Some(key) => document.outline.get(key).cloned(),
                None => super::place::unlisted(&document.text, *name_span, SymbolKind::Property),
            };
            found.push(InLibrary { path, document, symbol });
        }
        found
    }
}

impl InLibrary {
    pub fn kind(&self) -> SymbolKind {
        self.symbol.as_ref().map_or(SymbolKind::File, |symbol| symbol.kind)
    }

    pub fn identify(&self) -> api::Identified {
        match &self.symbol {
            Some(symbol) => api::Identified {
                definition: show_symbol_at(&self.path, symbol),
                signature: Some(symbol.signature().to_owned()),
                id: format!("{}:{}", self.path, symbol.path()),
            },
            None => super::place::identify_file(&self.path, self.document.text.lines().count() as u32),
        }
    }

    pub fn show(&self, view: View) -> api::FoundSymbol {
        api::FoundSymbol { symbol: self.identify(), package: Some(self.document.package.clone()), doc: self.doc(view) }
    }

    /// A compiled class has its comments only in its source.
    fn doc(&self, view: View) -> Option<String> {
        let symbol = self.symbol.as_ref()?;
        let doc = |document: &Document, symbol: &Symbol| {
            let lines: Vec<&str> = document.text.lines().collect();
            doc_in(&document.path, symbol, |wanted| {
                let wanted = wanted.filter_map(|line| lines.get((line as usize).checked_sub(1)?).copied());
                wanted.collect::<Vec<_>>().join("\n")
            })
        };
        doc(&self.document, symbol).or_else(|| {
            let source = view.workspace.installation.as_ref()?.libraries().source_of(&self.document.path)?;
            let is_same = |other: &&Symbol| {
                (other.name(), other.container(), other.parameters)
                    == (symbol.name(), symbol.container(), symbol.parameters)
            };
            let mut same = source.outline.symbols.iter().filter(is_same);
            doc(&source, same.next().filter(|_| same.next().is_none())?)
        })
    }

    /// What `context` gives for it.
    pub fn context(&self, view: View, include_content: bool) -> Reply<api::Context> {
        let api::FoundSymbol { symbol: api::Identified { definition, signature, id }, package, doc } = self.show(view);
        let outline = &self.document.outline;
        let inside = self.symbol.as_ref().map(Symbol::path).unwrap_or_default();
        let members = outline.contained_in(&inside).iter().map(|&place| &outline.symbols[place as usize]);
        let (data, callable): (Vec<&Symbol>, Vec<&Symbol>) = members.partition(|member| member.kind.is_data());
        let mut outgoing = Lists::default();
        for (name, members) in [("has_method", callable), ("has_property", data)] {
            if !members.is_empty() {
                let link =
                    |member: &&Symbol| api::Linked { definition: show_symbol_at(&self.path, member), lines: None };
                outgoing.add(name, view.page.of(&members, 30, link));
            }
        }
        let body = include_content.then(|| self.body(view, &definition));
        let note = "It is a library's, so its uses are not listed. search_codebase finds its name.".to_owned();
        let fields = api::Context {
            status: api::Found::Found,
            symbol: api::ContextSymbol { definition, uid: id.clone(), id, signature, doc, exported: None, package },
            incoming: Lists::default(),
            outgoing,
            possible: None,
            possible_total: None,
            notes: Notes { note: Some(note), ..Notes::default() },
            processes: Vec::new(),
            processes_total: None,
            cluster: None,
        };
        Reply::with_text(fields, body)
    }

    fn body(&self, view: View, api::Definition { name, start_line, end_line, .. }: &api::Definition) -> String {
        let lines = self.document.text.lines().take(*end_line as usize).skip(*start_line as usize - 1);
        cut_body(view, name, lines.collect::<Vec<_>>().join("\n"), *start_line, BODY_CHARS)
    }
}
