//! What a language's words say about a definition. Each `language.toml` has these, as `[conventions]`.

use naksh_model::{Flags, Visibility};
use serde::Deserialize;

use crate::Words;

/// Each field is a list of words, separated by white space.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Conventions {
    keywords: String,
    /// Functions that the runtime or the standard library calls by their name.
    called_by_name: String,
    /// The beginnings of names that are private.
    private_prefixes: String,
    /// The beginnings of names that ask to be left alone.
    discouraged_prefixes: String,
    /// What its whole unit may use counts as public.
    pub(crate) unit_is_public: bool,
    /// Every method that overrides another says so, by rule or by habit.
    pub marks_overrides: bool,
    /// The functions at which a program starts, if not `main`.
    entry_points: String,
    /// Attributes that do not hand what they mark to any other code.
    pub inert_attributes: Words,
    /// The file that makes a package of a folder. Files in other folders are scripts, which offer nothing.
    pub package_file: Option<String>,
    /// A base class can find the classes that derive from it, and frameworks do.
    pub bases_find_subclasses: bool,
    /// A function without a body declares the one of that name which has it.
    pub has_prototypes: bool,
    /// The files of one folder share their top-level names.
    pub folder_is_package: bool,
    /// `{ a }` stands for `{ a: a }`.
    pub has_shorthand: bool,
    /// A receiver of unknown type may be a module or a package, and so lead to a top-level name.
    pub receivers_reach_top_level: bool,
    /// A top-level name is a member of its module, which is an object that code may pass around.
    pub modules_are_values: bool,
    /// A call that lacks an argument is an error.
    pub refuses_too_few_arguments: bool,
    pub refuses_too_many_arguments: bool,
    /// Nothing gets around `private` but reflection.
    pub enforces_private: bool,
    /// A static member is never used through an instance.
    pub statics_need_type: bool,
    /// What the name of a class ends in that is left out where it is used as an attribute.
    pub attribute_suffix: Option<String>,
    /// An object fits every type whose keys it has.
    pub has_structural_shapes: bool,
    /// The grammar takes all sound code, so what it does not take is an error.
    pub grammar_is_complete: bool,
    /// Templates call `getPrice` as `price`.
    pub has_accessors: bool,
    /// A name is public if it begins with a capital.
    pub public_by_capital: bool,
    /// A top-level definition is public if it is exported.
    pub public_by_export: bool,
    /// Its files are also read as plain text: values stand without quotes, and words may name code of any language.
    pub is_also_text: bool,
    /// Other languages use its symbols, in strings or through generated code.
    pub is_used_from_outside: bool,
    /// A name may be written in any case, and in strings of its own language.
    pub ignores_case: bool,
    /// What a rename leaves for the user to do.
    pub after_rename: Option<String>,
    /// A constructor may have a name of its own, after that of its class.
    pub has_named_constructors: bool,
    /// Characters that a name may hold besides letters, digits and `_`.
    name_characters: String,
}

pub(crate) fn is_among(word: &str, words: &str) -> bool {
    words.split_ascii_whitespace().any(|listed| listed == word)
}

impl Conventions {
    pub fn is_keyword(&self, name: &str) -> bool {
        is_among(name, &self.keywords)
    }

    pub fn is_identifier(&self, name: &str) -> bool {
        let is_allowed = |c: char| c.is_alphanumeric() || c == '_' || self.name_characters.contains(c);
        name.chars().all(is_allowed) && name.starts_with(|c: char| !c.is_numeric())
    }

    pub fn is_called_by_name(&self, name: &str) -> bool {
        is_special(name) || is_among(name, &self.called_by_name)
    }

    /// Whether a method says that it overrides; `None` if it does not, in a language where it need not.
    pub fn says_override(&self, flags: Flags) -> Option<bool> {
        let says_so = flags.contains(Flags::OVERRIDE);
        (says_so || self.marks_overrides).then_some(says_so)
    }

    pub fn is_entry_point(&self, name: &str) -> bool {
        if self.entry_points.is_empty() { name == "main" } else { is_among(name, &self.entry_points) }
    }

    pub(crate) fn visibility_by_name(&self, name: &str) -> Visibility {
        let has_prefix = |prefixes: &str| prefixes.split_ascii_whitespace().any(|prefix| name.starts_with(prefix));
        if has_prefix(&self.private_prefixes) {
            Visibility::Private
        } else if has_prefix(&self.discouraged_prefixes) && !is_special(name) {
            Visibility::Discouraged
        } else if self.public_by_capital && !name.starts_with(char::is_uppercase) {
            Visibility::Package
        } else {
            Visibility::Public
        }
    }
}

fn is_special(name: &str) -> bool {
    name.len() > 4 && name.starts_with("__") && name.ends_with("__")
}
