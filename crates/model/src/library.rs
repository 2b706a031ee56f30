//! What is known of a standard library besides its prelude. A `language.toml` may have it, as `[dialect.library]`.

use serde::Deserialize;

use crate::Name;

/// A set of names, written with spaces between them.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "String")]
pub struct Words(Vec<Name>);

impl From<String> for Words {
    fn from(text: String) -> Words {
        let mut names: Vec<Name> = text.split_whitespace().map(Name::of).collect();
        names.sort_unstable();
        Words(names)
    }
}

impl Words {
    pub fn has(&self, text: &str) -> bool {
        self.has_name(Name::of(text))
    }

    pub fn has_name(&self, name: Name) -> bool {
        self.0.binary_search(&name).is_ok()
    }

    pub fn names(&self) -> impl Iterator<Item = Name> {
        self.0.iter().copied()
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StandardLibrary {
    /// The prelude gives its types their true bases among each other, and its functions their true results. No type
    /// has a second name.
    pub is_exact: bool,
    /// Groups of the prelude's plain types. A value converts to one of them only from the same group.
    pub scalars: Vec<Words>,
    /// The types to which a constant of a wider type may be assigned.
    pub takes_constants: Words,
    /// The bases that a type may have without naming them.
    pub implied_bases: Words,
    /// Types that the prelude lacks, of which none derives from another.
    pub unrelated: Words,
    /// The names that are in scope with no import.
    pub implicit: Words,
    /// Members that many of its types have, and that an extension is therefore never guessed to be.
    pub common_members: Words,
    /// The first parts of its namespaces. Those add no extensions to a program's own types.
    pub roots: Words,
    /// The types that a value may be wrapped in, where the rules read it as what it holds.
    pub wrappers: Words,
    /// Types, and the names of all their members but those that they inherit in the prelude. `__any`, `__enum`,
    /// `__struct` and `__record` stand for what the language gives to each type of that sort.
    pub members: Vec<(Words, Words)>,
}

impl StandardLibrary {
    pub fn members_of(&self, name: Name) -> Option<&Words> {
        self.members.iter().find(|(types, _)| types.has_name(name)).map(|(_, members)| members)
    }
}
