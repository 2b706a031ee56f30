//! What a language's words say about a definition. Each `language.toml` has these, as `[conventions]`.

use serde::Deserialize;

/// Each field is a list of words, separated by white space.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Conventions {
    keywords: String,
    /// Functions that the runtime or the standard library calls by their name.
    called_by_name: String,
    /// If there are any, a definition without one of them is not public.
    public: String,
    private: String,
    private_prefixes: String,
    /// What marks every method that overrides another, in languages where that is the habit.
    overrides: String,
    /// A name is public if it begins with a capital.
    pub public_by_capital: bool,
    /// A top-level definition is public if it is exported.
    pub public_by_export: bool,
    /// Characters that a name may hold besides letters, digits and `_`.
    name_characters: String,
}

fn holds_any(text: &str, words: &str) -> bool {
    !words.is_empty() && text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| is_among(word, words))
}

fn is_among(word: &str, words: &str) -> bool {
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

    /// Whether a method's header says that it overrides; `None` in languages where it need not.
    pub fn says_override(&self, header: &str) -> Option<bool> {
        (!self.overrides.is_empty()).then(|| holds_any(header, &self.overrides))
    }

    /// `modifiers` is what stands before the name. The members of an interface need none.
    pub(crate) fn is_public(&self, name: &str, modifiers: &str, is_in_interface: bool) -> bool {
        let is_hidden =
            self.private_prefixes.split_ascii_whitespace().any(|prefix| name.starts_with(prefix)) && !is_special(name);
        !is_hidden
            && !holds_any(modifiers, &self.private)
            && (!self.public_by_capital || name.starts_with(char::is_uppercase))
            && (self.public.is_empty() || is_in_interface || holds_any(modifiers, &self.public))
    }
}

fn is_special(name: &str) -> bool {
    name.len() > 4 && name.starts_with("__") && name.ends_with("__")
}
