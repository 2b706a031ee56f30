//! Where outside input comes from, where it does harm, and what calls do with it on the way.
//!
//! The names stay text until someone asks for taint, so the rules cost an index nothing.

use serde::Deserialize;

/// Names with blanks between them, written like [`OutsideNames`](super::OutsideNames). A part that is `*` stands for
/// any parts, and for at least one at either end.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct NamePatterns(String);

impl NamePatterns {
    pub fn each(&self) -> Vec<String> {
        let mut is_in_braces = false;
        let patterns = self.0.split(|c: char| {
            is_in_braces = c == '{' || is_in_braces && c != '}';
            c.is_whitespace() && !is_in_braces
        });
        patterns.filter(|pattern| !pattern.is_empty()).flat_map(super::names::expand).collect()
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    pub sources: Vec<Source>,
    pub sinks: Vec<Sink>,
    pub sanitisers: Vec<Sanitiser>,
    pub checks: Vec<Check>,
    pub callbacks: Vec<Callback>,
    pub fills: Vec<Fill>,
    pub handlers: Option<Handlers>,
    /// The result holds all that the receiver and the arguments hold.
    pub carries: NamePatterns,
    /// The result is a template with its `%s` filled in.
    pub printf: NamePatterns,
    /// The same for `{}`.
    pub formats: NamePatterns,
    /// The result is what the first argument, a function, makes of the items of the receiver and the other arguments.
    pub maps: NamePatterns,
    /// The result is the first argument, or else the receiver, for all that matters here.
    pub wraps: NamePatterns,
    /// The result is a list of the arguments.
    pub lists: NamePatterns,
    /// Gives the receiver's entry for a key.
    pub reads: NamePatterns,
    /// Sets it.
    pub writes: NamePatterns,
    /// Puts the arguments into the receiver.
    pub adds: NamePatterns,
    /// Never returns.
    pub stops: NamePatterns,
    /// The declared types that cannot hold text, by their last names.
    pub plain_types: NamePatterns,
    /// The members of an input that its sender does not choose.
    pub plain_members: NamePatterns,
    /// The static function that is given the program's arguments.
    pub main: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SinkKind {
    Sql,
    Shell,
    Eval,
    Path,
    Url,
    Html,
    /// One that a caller has added with no kind.
    Custom,
}

/// A part of a call, written as a position, a keyword, `this` or `*`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "WrittenOperand")]
pub enum Operand {
    Position(usize),
    /// Or the key of an object that is an argument.
    Keyword(String),
    Receiver,
    Every,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a position or a keyword")]
enum WrittenOperand {
    Position(usize),
    Word(String),
}

impl From<WrittenOperand> for Operand {
    fn from(written: WrittenOperand) -> Operand {
        match written {
            WrittenOperand::Position(position) => Operand::Position(position),
            WrittenOperand::Word(word) if word == "this" => Operand::Receiver,
            WrittenOperand::Word(word) if word == "*" => Operand::Every,
            WrittenOperand::Word(word) => Operand::Keyword(word),
        }
    }
}

fn first_argument() -> Vec<Operand> {
    vec![Operand::Position(0)]
}

/// A value that is input, a function that gives some, or an annotation of a parameter that is.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    pub names: NamePatterns,
    /// It comes from whoever starts the program, and not from a request.
    #[serde(default)]
    pub is_local: bool,
    /// The argument that a call fills with it.
    pub into: Option<usize>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sink {
    pub kind: SinkKind,
    pub names: NamePatterns,
    #[serde(default = "first_argument")]
    pub takes: Vec<Operand>,
    #[serde(default)]
    pub form: SinkForm,
    /// A keyword that must be given, and not as false.
    pub needs: Option<String>,
    /// A keyword that must not be given, unless its text has the name of the sink's kind.
    pub unless: Option<String>,
    /// The methods that undo it, if one is called on its result at once.
    #[serde(default)]
    pub undone_by: Vec<String>,
    /// Words of which the text must start with one, in any case.
    pub begins: Option<String>,
    /// What the first argument must be. It is then not taken itself.
    pub first: Option<NamePatterns>,
    /// What some argument must be, such as the constant that names an option.
    pub beside: Option<NamePatterns>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SinkForm {
    #[default]
    Call,
    /// A member that is assigned to.
    Assignment,
    /// What it takes are the words of a command that no shell reads.
    Command,
    /// What it takes is a template with `%s`, and its values.
    Printf,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sanitiser {
    pub names: NamePatterns,
    /// Every kind, if none is given.
    #[serde(default)]
    pub clears: Vec<SinkKind>,
    /// It makes a value harmless for SQL, but only between quotes. `clears` then says nothing.
    #[serde(default)]
    pub needs_quotes: bool,
    /// A regular expression for the first argument that is a literal.
    pub given: Option<String>,
    /// What some argument must be, such as the type to convert to.
    pub beside: Option<NamePatterns>,
}

/// A call whose result shows that a value is harmless.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Check {
    pub names: NamePatterns,
    #[serde(default = "first_argument")]
    pub takes: Vec<Operand>,
    #[serde(default)]
    pub when: Passes,
    #[serde(default)]
    pub clears: Vec<SinkKind>,
    /// As for a sanitiser.
    pub given: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Passes {
    #[default]
    True,
    False,
    /// It throws for any other value.
    Returns,
}

/// Says what the parameters are of a function that is handed to one of `names`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Callback {
    pub names: NamePatterns,
    pub parameters: Vec<String>,
}

/// A call that puts its receiver and its other arguments into one argument.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fill {
    pub names: NamePatterns,
    pub into: usize,
}

/// What the framework gives the handlers of its routes.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Handlers {
    /// The names that their first parameters stand for.
    pub parameters: Vec<String>,
    /// A parameter that the route's path names is input.
    pub takes_path: bool,
    /// How a path says that the parameter `NAME` is no free text.
    pub plain_in_path: Vec<String>,
    /// A parameter is input if it has no type, one of these, or a class of the workspace.
    pub input_types: Option<NamePatterns>,
    /// The annotations and defaults of the parameters that are not, whatever their type.
    pub injected: NamePatterns,
    /// The sink that their result is.
    pub returns: Option<SinkKind>,
}
