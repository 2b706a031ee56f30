//! The definitions that answers name. Local variables and parameters are not among them.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Details, DetailsId, Flags, PackedDetails, Visibility};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FileId(pub u32);

/// A symbol's identity in its file: a hash of its qualified name, so it survives edits that move it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SymbolKey(pub u32);

impl SymbolKey {
    /// The file itself.
    pub const FILE: SymbolKey = SymbolKey(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SymbolRef {
    pub file: FileId,
    pub key: SymbolKey,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SymbolKind {
    File,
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

impl SymbolKind {
    pub fn is_callable(self) -> bool {
        matches!(self, SymbolKind::Function | SymbolKind::Method | SymbolKind::Constructor | SymbolKind::Macro)
    }

    pub fn is_data(self) -> bool {
        matches!(self, SymbolKind::Property | SymbolKind::Constant | SymbolKind::Variable)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Symbol {
    pub key: SymbolKey,
    pub wording: Wording,
    pub kind: SymbolKind,
    pub flags: Flags,
    pub visibility: Visibility,
    /// Its language counts it as offered to other code. `visibility` says to which.
    pub is_public: bool,
    /// One more than the number of branches, loops and short-circuit operators in it.
    pub complexity: u16,
    pub parameters: u8,
    pub test_role: Option<TestRole>,
    /// For [`Outline::details`].
    pub details: Option<DetailsId>,
    /// How many earlier symbols of the file have the same container and name.
    pub ordinal: u32,
    /// The symbol that declares it.
    pub parent: SymbolKey,
    /// The first line of the comment above it, else `start_line`.
    pub doc_line: u32,
    pub start_line: u32,
    pub name_line: u32,
    pub end_line: u32,
}

/// What a function is to a test runner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TestRole {
    /// A test, by an attribute.
    Marked,
    /// A test by its name, if runners collect its file.
    Named,
    /// Runs for the tests that have a parameter of its name.
    Fixture,
    /// Runs around the tests of its class or file without being asked for.
    SetUp,
    /// Runs around every test of its folder.
    FolderSetUp,
}

/// A test or a group of tests that is a call, as in `it("adds", () => {})`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestBlock {
    pub is_suite: bool,
    /// `None` if it is made at run time.
    pub title: Option<Box<str>>,
    pub start_line: u32,
    pub end_line: u32,
}

/// Text that the grammar could not read, or a place where it missed something.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SyntaxError {
    pub start_line: u32,
    pub end_line: u32,
    /// The token or kind of node that is missing.
    pub missing: Option<Box<str>>,
}

/// A symbol's container, signature and name in one text. There may be millions, and most signatures hold the name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wording {
    text: Box<str>,
    signature: Range<u32>,
    name: Range<u32>,
}

impl Wording {
    pub fn new(container: &str, name: &str, signature: &str) -> Wording {
        let within = signature.find(name);
        let text = [container, signature, if within.is_some() { "" } else { name }].concat().into();
        let (start, name_start) = (container.len(), container.len() + within.unwrap_or(signature.len()));
        let range = |start: usize, part: &str| start as u32..(start + part.len()) as u32;
        Wording { text, signature: range(start, signature), name: range(name_start, name) }
    }

    fn part(&self, bytes: Range<u32>) -> &str {
        self.text.get(bytes.start as usize..bytes.end as usize).unwrap_or_default()
    }
}

impl Symbol {
    /// For showing a definition that is no symbol.
    pub fn on_line(wording: Wording, kind: SymbolKind, line: u32) -> Symbol {
        Symbol {
            key: SymbolKey::FILE,
            wording,
            kind,
            flags: Flags::empty(),
            visibility: Visibility::Local,
            is_public: false,
            complexity: 0,
            parameters: 0,
            test_role: None,
            details: None,
            ordinal: 0,
            parent: SymbolKey::FILE,
            doc_line: line,
            start_line: line,
            name_line: line,
            end_line: line,
        }
    }

    pub fn name(&self) -> &str {
        self.wording.part(self.wording.name.clone())
    }

    /// Faster than comparing [`Symbol::name`], since it leaves the text of most symbols unread.
    pub fn is_named(&self, name: &str) -> bool {
        self.wording.name.len() == name.len() && self.name() == name
    }

    /// The names around it, joined by dots; empty at the top of a file.
    pub fn container(&self) -> &str {
        self.wording.part(0..self.wording.signature.start)
    }

    pub fn signature(&self) -> &str {
        self.wording.part(self.wording.signature.clone())
    }

    /// `Container.name`, with `#2` and so on after repeats: unique in the file.
    pub fn path(&self) -> String {
        let dot = if self.container().is_empty() { "" } else { "." };
        match self.ordinal {
            0 => format!("{}{dot}{}", self.container(), self.name()),
            earlier => format!("{}{dot}{}#{}", self.container(), self.name(), earlier + 1),
        }
    }
}

/// A file's symbols, containers before their members.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    pub symbols: Vec<Symbol>,
    /// Outer blocks before those in them.
    pub test_blocks: Box<[TestBlock]>,
    /// The first of them, in order.
    pub syntax_errors: Box<[SyntaxError]>,
    /// The first and last lines of the code that only type checkers read.
    pub erased: Box<[(u32, u32)]>,
    /// The stretches of it that are a template.
    pub markup: Box<[crate::Span]>,
    details: PackedDetails,
    #[serde(skip)]
    lookups: OutlineLookups,
}

#[derive(Clone, Debug, Default)]
struct OutlineLookups {
    by_key: crate::Lookup,
    by_parent: crate::Lookup,
    by_container: crate::Lookup,
}

impl Outline {
    pub fn new(symbols: Vec<Symbol>, mut details: PackedDetails) -> Outline {
        details.shrink_to_fit();
        Outline { symbols, details, ..Outline::default() }
    }

    /// `symbol` must be one of this outline's.
    pub fn details(&self, symbol: &Symbol) -> Details<'_> {
        symbol.details.and_then(|id| self.details.get(id)).unwrap_or_default()
    }

    pub fn get(&self, key: SymbolKey) -> Option<&Symbol> {
        self.place_of(key).map(|place| &self.symbols[place as usize])
    }

    pub fn place_of(&self, key: SymbolKey) -> Option<u32> {
        self.lookups.by_key.places(&self.symbols, |symbol| symbol.key, key).first().copied()
    }

    /// The places of the symbols that `parent` declares.
    pub fn children(&self, parent: SymbolKey) -> &[u32] {
        self.lookups.by_parent.places(&self.symbols, |symbol| symbol.parent, parent)
    }

    /// The places of the symbols that have this container, wherever in the file they are declared.
    pub fn contained_in(&self, container: &str) -> &[u32] {
        self.lookups.by_container.places(&self.symbols, Symbol::container, container)
    }

    pub fn is_erased(&self, line: u32) -> bool {
        self.erased.iter().any(|&(first, last)| (first..=last).contains(&line))
    }

    /// The innermost symbol whose lines include `line`.
    pub fn around(&self, line: u32) -> Option<&Symbol> {
        (self.symbols.iter())
            .filter(|symbol| {
                (symbol.start_line..=symbol.end_line).contains(&line) && !symbol.flags.contains(Flags::KEY)
            })
            .min_by_key(|symbol| symbol.end_line - symbol.start_line)
    }
}
