//! Follows outside input to the places where it does harm.
//!
//! Each function is run in the abstract, statement by statement, on values that say what input they hold and what of
//! a library they are. A proven call runs its callee once for each shape of arguments.
//!
//! Invariant: input passes only where the code or a rule shows that it does. Where neither does, that is a [`Gap`].

mod arguments;
mod book;
mod calls;
mod conditions;
mod entries;
mod findings;
mod library_calls;
mod places;
mod sinks;
mod state;
mod texts;
mod unit;
mod value;
mod walker;

use std::collections::BTreeMap;

use naksh_index::{Error, File, Result, Sandbox};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::Analysis;
pub use book::Added;
use book::Book;
pub use findings::{Findings, Gap, GapKind, Path, Place, Severity, SinkSite, SourceSite};
use unit::Unit;
use walker::Walker;

pub struct Taint<'a> {
    pub findings: Findings,
    pub files_read: usize,
    /// How many files there are of each language that has no rules of flow.
    pub other_languages: BTreeMap<&'a str, usize>,
}

impl<'a> Analysis<'a> {
    /// Input is followed within `files`.
    pub fn taint(self, sandbox: &mut Sandbox, files: &[&'a File], added: &Added) -> Result<Taint<'a>> {
        let mut books: FxHashMap<&str, Book> = FxHashMap::default();
        let mut other_languages = BTreeMap::new();
        let mut readable = Vec::new();
        for &file in files {
            let Some(language) = self.language(file) else { continue };
            if !language.has_flow() {
                *other_languages.entry(language.name.as_str()).or_default() += 1;
                continue;
            }
            if !books.contains_key(language.name.as_str()) {
                let book = Book::new(language).map_err(|problem| {
                    Error::new(format!("The rules for {} do not load: {problem}", language.name), "Please report this.")
                })?;
                books.insert(&language.name, book);
            }
            readable.push((file, language));
        }
        sandbox.note_read(readable.len());
        let units: Vec<Option<Unit>> = sandbox.ask(|world, library| {
            let read = |&(file, language): &(&'a File, &'a naksh_syntax::Language)| {
                self.cancel.check().ok()?;
                let program = language.flow_of(&self.indexer.unmasked_text(file)).ok()?;
                let book = &books[language.name.as_str()];
                let is_wanted = |name: &str| book.may_lead_to_a_rule(name) || added.may_start_with(name);
                let denoted = naksh_resolve::denoted(world, library, file.id, &is_wanted);
                Some(Unit::new(file, language, book, program, denoted))
            };
            readable.par_iter().map(read).collect()
        });
        let by_file = units.iter().flatten().map(|unit| (unit.file.id, unit)).collect();
        let mut findings = Findings::default();
        if let Some(first) = units.iter().flatten().next() {
            let mut walker = Walker::new(self, &by_file, added, first);
            for unit in units.iter().flatten().take_while(|_| !self.cancel.is_cancelled()) {
                walker.run_file(unit);
            }
            findings = walker.finish();
        }
        for ((file, _), unit) in readable.iter().zip(&units) {
            if unit.as_ref().is_none_or(|unit| unit.program.is_partial) {
                let line = file.record.outline.syntax_errors.first().map_or(1, |error| error.start_line);
                findings.add_gap(GapKind::Unparsed, file.path(), Place { file: file.id, line });
            }
        }
        Ok(Taint { findings, files_read: by_file.len(), other_languages })
    }
}
