//! What resolution found for one file.
//!
//! Invariant: every use has one [`Outcome`]. Nothing is known about a use from its being left out.

use serde::{Deserialize, Serialize};

use crate::{Fault, FileId, Key, Name, Span, SymbolKey, SymbolRef};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LinkKind {
    Call,
    Import,
    Type,
    Read,
    Write,
    Extends,
    Implements,
    /// From a method to the one that it replaces.
    MethodOverrides,
    /// From a method to its declaration in an interface or trait.
    MethodImplements,
    /// From a request over HTTP to the handler of its route. No link of this kind is stored.
    Request,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Link {
    pub source: SymbolKey,
    pub target: SymbolRef,
    pub kind: LinkKind,
    /// 0 for a link that no name spells out, such as an override.
    pub line: u32,
    pub at: u32,
    pub length: u16,
    /// The name as written, which an import may have changed.
    pub spelled: Key,
    /// Its use is [`Outcome::Guessed`], or inferred and still in doubt.
    pub is_guess: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// It means a symbol of the workspace.
    Resolved,
    /// Only the build can say for sure, and this is the nearest or the only fitting symbol.
    Guessed,
    /// It means a symbol by evidence on which no fault may rest: a doc comment, a derived type, or callers. If the use
    /// is undecided as well, its links are guesses.
    Inferred,
    /// A variable, a parameter, a namespace: something of the workspace that is no symbol.
    Local,
    /// A part of the standard library that the prelude declares.
    Standard,
    /// Something else of the language, of a dependency, or of a value that comes from one.
    External,
    /// This and the next two are proven faults, which [`Links::faults`] describes.
    Missing,
    Inaccessible,
    Misfit,
    Undecided(Doubt),
}

impl Outcome {
    /// Whether it has a declaration that is no symbol.
    pub fn is_local_or_standard(self) -> bool {
        matches!(self, Outcome::Local | Outcome::Standard)
    }
}

/// Why a use could not be decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Doubt {
    UnknownReceiver,
    NoSuchMember,
    UnresolvedImport,
    Unbound,
    Ambiguous,
    Unparsed,
    UndeclaredImport,
    TooMuchWork,
    Failed,
    Bound,
}

impl Doubt {
    pub fn explanation(self) -> &'static str {
        match self {
            Doubt::UnknownReceiver => "the receiver's type is unknown",
            Doubt::NoSuchMember => "the receiver's type declares no such member",
            Doubt::UnresolvedImport => "its import could not be followed",
            Doubt::Unbound => "no scope or import binds the name",
            Doubt::Ambiguous => "several definitions fit",
            Doubt::Unparsed => "it stands in a macro, a template or a syntax error",
            Doubt::UndeclaredImport => "it comes from a module that is neither standard nor a declared dependency",
            Doubt::TooMuchWork => "its file took more work to resolve than one file is allowed",
            Doubt::Bound => "a framework reads the name here, and it is not known whose it is",
            Doubt::Failed => "the resolver failed on its file",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Undecided {
    pub name: Name,
    pub source: SymbolKey,
    pub kind: LinkKind,
    pub line: u32,
    pub at: u32,
    pub length: u16,
    pub doubt: Doubt,
    pub clues: Clues,
}

/// What is known of an undecided use besides its name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clues {
    /// It is written after a value other than `this`, and not after a name that we could not follow.
    pub is_on_object: bool,
    pub is_on_super: bool,
    /// For a call, how many arguments it gives, if each stands by itself in its place.
    pub arguments: Option<u8>,
}

/// How a file lets modules go where no lookup can follow them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LooseModules {
    /// Those that it uses as values.
    pub handed: Vec<FileId>,
    /// Those whose names can be reached through its own module.
    pub offered: Vec<FileId>,
    /// It loads modules by names that we cannot follow.
    pub loads_any: bool,
}

/// A use of a name from a standard module or a declared dependency.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct External {
    pub name: Key,
    pub at: u32,
    pub length: u16,
    /// Its place in [`Links::packages`].
    pub package: u16,
}

/// How often a file uses a name.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Mentions {
    pub name: Key,
    pub all: u32,
    /// The uses that were shown to mean no symbol of the workspace.
    pub elsewhere: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Links {
    /// A byte for each of the file's [`uses`](crate::Facts::uses), which hold the ranges. Most uses need no more.
    pub outcomes: Box<[Outcome]>,
    /// The links of one use stand together.
    pub proven: Vec<Link>,
    /// A use that is missing is here too, since it may have meant a symbol of that name.
    pub undecided: Vec<Undecided>,
    /// For each call that is undecided among overloads, by its first byte, those that are left.
    pub rivals: Vec<(u32, SymbolRef)>,
    /// For each call of an inherited method, by its first byte, the name of the class of its receiver. `None` for a
    /// call through `super`, which runs no override.
    pub receivers: Vec<(u32, Option<Key>)>,
    pub loose: LooseModules,
    pub external: Vec<External>,
    pub packages: Vec<Box<str>>,
    pub faults: Vec<Fault>,
    pub http: Option<Box<crate::Http>>,
    /// Sorted by name.
    pub mentions: Vec<Mentions>,
}

impl Links {
    pub fn mentions_of(&self, name: Name) -> Option<Mentions> {
        let place = self.mentions.binary_search_by_key(&name.key(), |mentions| mentions.name).ok()?;
        Some(self.mentions[place])
    }

    /// How many uses of `name` were shown to mean something else than the symbols that `is_meant` accepts.
    pub fn ruled_out(&self, name: Name, is_meant: impl Fn(SymbolRef) -> bool) -> usize {
        let Some(mentions) = self.mentions_of(name) else { return 0 };
        let mut in_doubt: Vec<u32> = self.undecided.iter().filter(|it| it.name == name).map(|it| it.at).collect();
        in_doubt.sort_unstable();
        let uses = self.proven.chunk_by(|one, other| one.span() == other.span());
        let is_other = |links: &&[Link]| {
            links[0].spelled == name.key()
                && !links[0].is_guess
                && !links.iter().any(|link| is_meant(link.target))
                && in_doubt.binary_search(&links[0].at).is_err()
        };
        mentions.elsewhere as usize + uses.filter(is_other).count()
    }
}

macro_rules! span_of_use {
    ($($record:ty),*) => {$(
        impl $record {
            pub fn span(&self) -> Span {
                Span::new(self.at, self.at + u32::from(self.length))
            }
        }
    )*};
}
span_of_use!(Link, Undecided, External);
