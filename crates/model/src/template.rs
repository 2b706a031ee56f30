//! What a file has to do with templates: the markup that it is, and the templates that it renders.

use serde::{Deserialize, Serialize};

use crate::{DefId, ExprId, Facts, Name, NameId, ScopeId, Span};

/// A name that no source spells: the value whose members a template names bare, or calls `this` or `.`.
pub const SUBJECT: &str = "__subject";
/// The export of a component that has its props as members.
pub const PROPS: &str = "__props";
/// The export of a component that has, as members, the props which have defaults.
pub const DEFAULTS: &str = "__defaults";

/// How the code in markup reads `a.b`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reading {
    /// It is code of the file's language, and sees that language's global names.
    #[default]
    Host,
    /// As a member. This and the rest are languages of their own, which see only what they are given.
    Members,
    /// As a member, which is called if it is a method.
    Properties,
    /// As `a.getB()` or `a.isB()`, and else as a property.
    Getters,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Markup {
    /// Where it is. The rest of the file is ordinary code.
    pub spans: Vec<Span>,
    pub reading: Reading,
    /// Of its text. Any of its variables may be passed on to another template.
    pub hash: u64,
    /// The templates that it defines under names of their own.
    pub parts: Vec<(NameId, ScopeId)>,
    /// The bytes at which a use may well name nothing of ours, as an attribute of a component does.
    pub optional: Vec<u32>,
    /// The bytes at which one word is both an attribute's name and its value.
    pub shorthands: Vec<u32>,
    pub tags: Vec<Tag>,
    /// Every variable that it uses is declared in its file.
    pub is_closed: bool,
    /// The names of the files, in its folder or above, whose imports hold in it too.
    pub import_files: Vec<NameId>,
    /// With this added, its path is that of a file whose class has more of its members.
    pub companion_ending: Option<NameId>,
}

/// The tag of a component, all of whose attributes are known.
#[derive(Debug, Serialize, Deserialize)]
pub struct Tag {
    /// The byte of its name.
    pub at: u32,
    pub given: Vec<Name>,
}

/// How the name of a template leads to its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Default)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    /// It is a path from a folder of templates.
    #[default]
    Rooted,
    /// It is the end of a path, or the name of a part.
    Anywhere,
    /// It is a path from the folder of the file that renders it.
    Beside,
    /// It is a folder, and stands for each template in it.
    Folder,
}

/// How sure it is that a name is that of a template.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Claim {
    /// The code fails without the template.
    Required,
    /// By a convention, if there is such a template.
    Implied,
    /// It is a string that looks like one.
    Mentioned,
}

/// What must be a framework's for a rule to hold. `framework` and `rule` are places in the lists of those.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Condition {
    pub framework: u16,
    pub rule: u16,
    pub on: Conditioned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Conditioned {
    Callee(ExprId),
    Bases(DefId),
    /// The attributes of a class whose methods return the names of templates.
    Handlers(DefId),
}

/// A place that renders, includes or extends a template.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rendering {
    /// With its extension, and with `/` between its parts.
    pub path: NameId,
    pub finding: Finding,
    pub claim: Claim,
    /// Where the name is written. The renderings of one place are the ways in which it may be meant.
    pub span: Span,
    pub condition: Option<Condition>,
    pub values: Vec<(NameId, ExprId)>,
    pub subject: Option<ExprId>,
    /// The template sees the variables of this scope too.
    pub inherits: Option<ScopeId>,
    /// It may be given more than is known.
    pub is_open: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Templating {
    pub markup: Option<Markup>,
    pub renderings: Vec<Rendering>,
    /// What every template can name: a helper as `name`, a filter as `|name`, a tag as `%name`, an element as `<name`.
    pub offers: Vec<(NameId, ExprId)>,
}

impl Rendering {
    pub fn new(path: NameId, span: Span, claim: Claim) -> Rendering {
        Rendering {
            path,
            finding: Finding::Rooted,
            claim,
            span,
            condition: None,
            values: Vec::new(),
            subject: None,
            inherits: None,
            is_open: false,
        }
    }
}

impl Markup {
    pub fn contains(&self, byte: u32) -> bool {
        self.spans.iter().any(|span| span.contains(byte))
    }
}

impl Facts {
    pub fn markup(&self) -> Option<&Markup> {
        self.templating.as_ref()?.markup.as_ref()
    }

    pub fn markup_at(&self, byte: u32) -> Option<&Markup> {
        self.markup().filter(|markup| markup.contains(byte))
    }

    pub fn renderings(&self) -> &[Rendering] {
        self.templating.as_ref().map_or(&[], |templating| &templating.renderings)
    }

    pub fn offers(&self) -> &[(NameId, ExprId)] {
        self.templating.as_ref().map_or(&[], |templating| &templating.offers)
    }

    /// Whether it is a template in which naming a method calls it.
    pub fn reads_properties(&self) -> bool {
        self.markup().is_some_and(|markup| matches!(markup.reading, Reading::Properties | Reading::Getters))
    }
}

/// `price` for `getPrice`, as a template spells it.
pub fn property_of(accessor: &str) -> Option<String> {
    let rest = ["get", "set", "is", "has"].iter().find_map(|verb| accessor.strip_prefix(verb))?;
    let mut letters = rest.chars();
    let first = letters.next().filter(|first| first.is_uppercase())?;
    // `getURL` is `URL`.
    if letters.as_str().starts_with(char::is_uppercase) {
        return Some(rest.to_owned());
    }
    Some(first.to_lowercase().chain(letters).collect())
}

pub fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `max-size` or `max_size` for `maxSize`.
pub fn separated(name: &str, separator: char) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && !words.is_empty() {
            words.push(separator);
        }
        words.extend(letter.to_lowercase());
    }
    words
}
