//! Where the code breaks the contract's rules.

use naksh_index::{File, Node, Role};
use naksh_model::{FileId, Link, LinkKind, SymbolKind};
use regex::Regex;
use rustc_hash::FxHashMap;

use super::{Contract, Demand, Rule};
use crate::Insight;

const IMPORT_WORDS: [&str; 6] = ["import", "from ", "require", "use ", "using ", "include"];

pub struct Violation<'a> {
    pub rule: &'a str,
    pub module: &'a str,
    pub file: Option<&'a str>,
    pub line: Option<u32>,
    /// The file that is used against the rule.
    pub target: Option<&'a str>,
    pub reason: String,
}

/// One rule, and the module that it is about.
struct Check<'a, 'p> {
    contract: &'a Contract,
    rule: &'a Rule,
    view: Insight<'a>,
    files: Vec<&'a File>,
    places: &'p FxHashMap<FileId, usize>,
}

impl Contract {
    pub fn violations<'a>(&'a self, view: Insight<'a>) -> Vec<Violation<'a>> {
        let places = &self.places(view.index);
        let mut found = Vec::new();
        for rule in &self.rules {
            let files = view.index.files().filter(|file| places.get(&file.id) == Some(&rule.module)).collect();
            found.extend(Check { contract: self, rule, view, files, places }.violations());
        }
        found
    }
}

impl<'a> Check<'a, '_> {
    fn violations(&self) -> Vec<Violation<'a>> {
        let module = self.id_of(self.rule.module);
        let files = &self.files;
        match &self.rule.demand {
            Demand::Deny { modules, calls_only } => {
                self.forbidden_uses(|other, kind| modules.contains(&other) && (!calls_only || kind == LinkKind::Call))
            }
            Demand::AllowOnly(modules) => self.forbidden_uses(|other, _| !modules.contains(&other)),
            Demand::MustUse(wanted) => {
                let is_used = self.uses_of_others().any(|(.., other)| other == *wanted);
                self.unless(is_used, format!("{module} never uses {}", self.id_of(*wanted)))
            }
            Demand::MustImport(name) => {
                let imports = |line: &str| line.contains(name) && IMPORT_WORDS.iter().any(|word| line.contains(word));
                let is_imported = files.iter().any(|file| self.view.indexer.text(file).lines().any(imports));
                self.unless(is_imported, format!("{module} never imports {name}"))
            }
            Demand::MaxFiles(most) => self.unless(files.len() <= *most, format!("{module} has {} files", files.len())),
            Demand::Naming(pattern) => self.misnamed(pattern),
        }
    }

    fn id_of(&self, module: usize) -> &'a str {
        &self.contract.modules[module].id
    }

    fn broken(&self, reason: String) -> Violation<'a> {
        let module = self.id_of(self.rule.module);
        Violation { rule: &self.rule.text, module, file: None, line: None, target: None, reason }
    }

    fn broken_at(&self, file: &'a File, line: u32, reason: String) -> Violation<'a> {
        Violation { file: Some(file.path()), line: Some(line), ..self.broken(reason) }
    }

    /// A module without files breaks no rule.
    fn unless(&self, holds: bool, reason: String) -> Vec<Violation<'a>> {
        if holds || self.files.is_empty() { Vec::new() } else { vec![self.broken(reason)] }
    }

    /// Each with the module that it leads to.
    fn uses_of_others(&self) -> impl Iterator<Item = (&'a File, &'a Link, usize)> {
        let links = self.files.iter().flat_map(|&file| file.links.proven.iter().map(move |link| (file, link)));
        let placed = links.filter_map(|(file, link)| Some((file, link, *self.places.get(&link.target.file)?)));
        placed.filter(|(_, link, other)| *other != self.rule.module && link.line > 0)
    }

    fn forbidden_uses(&self, is_forbidden: impl Fn(usize, LinkKind) -> bool) -> Vec<Violation<'a>> {
        let mut found = Vec::new();
        for (file, link, other) in self.uses_of_others().filter(|(_, link, other)| is_forbidden(*other, link.kind)) {
            let verb = match link.kind {
                LinkKind::Call => "calls into",
                LinkKind::Import => "imports from",
                _ => "uses",
            };
            let reason = format!("{} {verb} {}", self.id_of(self.rule.module), self.id_of(other));
            let target = self.view.index.file(link.target.file).map(File::path);
            found.push(Violation { target, ..self.broken_at(file, link.line, reason) });
        }
        found.dedup_by_key(|violation| (violation.file, violation.line));
        found
    }

    fn misnamed(&self, pattern: &Regex) -> Vec<Violation<'a>> {
        let mut found = Vec::new();
        for &file in self.files.iter().filter(|file| file.record.role != Role::Test) {
            for symbol in file.symbols().iter().filter(|symbol| symbol.kind == SymbolKind::Function) {
                let is_exported = Node { file, symbol: Some(symbol) }.is_exported();
                if is_exported && !pattern.is_match(symbol.name()) {
                    let reason = format!("{} does not match {pattern}", symbol.name());
                    found.push(self.broken_at(file, symbol.name_line, reason));
                }
            }
        }
        found
    }
}
