//! One file's program, with what the index and the resolver know of its names.

use naksh_index::File;
use naksh_model::{Flags, Link, Symbol};
use naksh_resolve::{DeclaredType, Denoted};
use naksh_syntax::Language;
use naksh_syntax::flow::{FunctionId, NodeId, Program, Word};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Place;
use super::book::Book;

pub struct Unit<'w> {
    pub file: &'w File,
    pub language: &'w Language,
    pub book: &'w Book<'w>,
    pub program: Program,
    denoted: FxHashMap<u32, Denoted>,
    /// The proven ones, by the first byte of their names.
    links: FxHashMap<u32, Vec<&'w Link>>,
    undecided: FxHashSet<u32>,
}

impl<'w> Unit<'w> {
    pub fn new(
        file: &'w File,
        language: &'w Language,
        book: &'w Book<'w>,
        program: Program,
        denoted: FxHashMap<u32, Denoted>,
    ) -> Unit<'w> {
        let mut links: FxHashMap<u32, Vec<&Link>> = FxHashMap::default();
        for link in file.links.proven.iter().filter(|link| link.line > 0 && !link.is_guess) {
            links.entry(link.at).or_default().push(link);
        }
        let undecided = file.links.undecided.iter().map(|mention| mention.at).collect();
        Unit { file, language, book, program, denoted, links, undecided }
    }

    pub fn place(&self, node: NodeId) -> Place {
        Place { file: self.file.id, line: self.program.line(node) }
    }

    pub fn links_at(&self, word: &Word) -> &[&'w Link] {
        self.links.get(&word.at).map_or(&[], Vec::as_slice)
    }

    pub fn is_undecided(&self, word: &Word) -> bool {
        self.undecided.contains(&word.at)
    }

    pub fn outside_names(&self, word: &Word) -> &[std::sync::Arc<str>] {
        self.denoted.get(&word.at).map_or(&[], |denoted| &denoted.names)
    }

    pub fn declared_type(&self, word: &Word) -> Option<&DeclaredType> {
        self.denoted.get(&word.at)?.declared.as_ref()
    }

    /// Whether it is declared as something that cannot hold text.
    pub fn is_plain(&self, word: &Word) -> bool {
        match self.declared_type(word) {
            Some(DeclaredType::Outside(name)) => self.book.plain_types.contains(&**name),
            declared => declared == Some(&DeclaredType::Enum),
        }
    }

    /// The code of one of the file's symbols. A function that takes its name from a variable or a key has none itself.
    pub fn function_of(&self, symbol: &Symbol) -> Option<FunctionId> {
        if !symbol.kind.is_callable() || symbol.flags.intersects(Flags::SIGNATURE | Flags::ABSTRACT) {
            return None;
        }
        let within = self.functions_within(symbol.start_line, symbol.end_line);
        let is_named =
            |&id: &FunctionId| self.program[id].name.as_ref().is_some_and(|name| symbol.is_named(&name.text));
        let ends_with_it = |&id: &FunctionId| self.program[id].end_line == symbol.end_line;
        within.clone().find(is_named).or_else(|| within.clone().find(ends_with_it))
    }

    /// Outer ones before those in them.
    pub fn functions_within(&self, start_line: u32, end_line: u32) -> impl Iterator<Item = FunctionId> + Clone {
        let functions = &self.program.functions;
        let fits =
            move |&place: &usize| functions[place].start_line >= start_line && functions[place].end_line <= end_line;
        (1..functions.len()).filter(fits).map(|place| FunctionId(place as u32))
    }
}
