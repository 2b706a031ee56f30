//! Places where a name stands that no scope or type can decide: in a string, a template or text that was not parsed.

use serde::{Deserialize, Serialize};

use crate::{Key, Name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum HintKind {
    /// A string that is just the name, in a language that looks things up by name.
    String,
    /// Such a string that is assigned to something. It may name a member or a type, but hardly a function.
    AssignedString,
    /// Such a string, given to reflection or to an annotation.
    Reflected,
    /// A part of a dotted name, in a string or in settings. It has the part before it, if there is one.
    Path(Option<Key>),
    Template,
    /// In a template, after a dot.
    TemplateMember,
    /// In a page's own script.
    PageScript,
    /// In a script of a language that is not parsed.
    Script,
    /// It looks like code, in a file that parsed only in part.
    Misparsed,
    /// It stands somewhere in a file that gave no facts. Its lines are found by reading the file.
    Unread,
    /// A string that is given to something that looks for a property of its name, or for that property's accessors.
    Property,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Hint {
    pub name: Key,
    pub line: u32,
    pub kind: HintKind,
}

/// The hints of one file, by name.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Hints(Box<[Hint]>);

impl Hint {
    pub fn new(name: &str, line: u32, kind: HintKind) -> Hint {
        Hint { name: Name::of(name).key(), line, kind }
    }
}

impl Hints {
    pub fn new(mut hints: Vec<Hint>) -> Hints {
        hints.sort_unstable();
        hints.dedup();
        Hints(hints.into())
    }

    pub fn of(&self, name: Key) -> &[Hint] {
        let start = self.0.partition_point(|hint| hint.name < name);
        let end = self.0.partition_point(|hint| hint.name <= name);
        &self.0[start..end]
    }

    /// Each once.
    pub fn names(&self) -> impl Iterator<Item = Key> {
        self.0.chunk_by(|a, b| a.name == b.name).map(|same| same[0].name)
    }
}
