//! The `bound` section: the names that a framework binds, where no compiler sees it. `docs/frameworks.md` has examples.

use serde::Deserialize;

use super::OutsideNames;
pub use super::patterns::{Patterns, Template};
use crate::Words;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bindings {
    /// The rules hold only in a workspace in which some code has one of these as a name or a module. If there are
    /// none, they hold in any.
    pub signs: Option<Words>,
    /// The same for a workspace that has one of these files.
    pub sign_files: Patterns,
    /// Files that tell of the past, such as migrations. Their strings name nothing of today's.
    pub history: Patterns,
    /// Files that make an application of the folder that holds them.
    pub application: Vec<String>,
    /// Dependencies that do the same for a package that offers no files.
    pub application_packages: Vec<String>,
    pub pinned: Vec<Pinned>,
    pub known: Vec<Known>,
    pub models: Vec<Model>,
    pub relations: Vec<Relation>,
    pub made: Vec<Made>,
    pub naming: Vec<Naming>,
    pub tasks: Vec<Task>,
    pub fixtures: Option<Fixtures>,
}

/// The definitions of which all that is given holds.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Selection {
    pub is: Option<Sort>,
    pub names: Patterns,
    pub files: Patterns,
    /// It derives from one of these.
    pub base: OutsideNames,
    /// It has one of these attributes.
    pub marked: OutsideNames,
    /// Its value is a call of one of these, or of a class that derives from one.
    pub made_by: OutsideNames,
    /// Its value is a call of a name of this form, whatever that stands for.
    pub called: Patterns,
    /// That attribute or call has one of these arguments: a keyword, or a place from 0.
    pub given: Patterns,
    /// It has all of these.
    pub given_all: Patterns,
    /// Its first argument is a string.
    pub given_text: bool,
    /// The last name of the type that it is declared to return.
    pub returns: Patterns,
    pub is_typed: bool,
    /// Its type names a class of the workspace.
    pub leads_to_class: bool,
    /// No declaration of its own makes it a field.
    pub is_assigned: bool,
    pub is_abstract: bool,
    pub is_public: bool,
    pub has_bases: bool,
    /// It has one of these members, such as `Meta.db_table`.
    pub declares: Patterns,
    /// It, or a class that derives from it, has this member.
    pub heir_declares: Option<String>,
    /// What holds it.
    pub within: Option<Box<Selection>>,
    pub unless: Vec<Selection>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sort {
    Class,
    Mixin,
    /// Of an instance, where the language tells.
    Field,
    Method,
    Member,
    /// At the top of its file.
    Top,
    Export,
    DefaultExport,
}

/// How firmly something outside the code holds on to a definition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hold {
    /// It is used, under whatever name.
    Use,
    /// Its name may matter.
    Doubt,
    /// With another name the program breaks.
    #[default]
    Name,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pinned {
    pub what: Selection,
    #[serde(default)]
    pub holds: Hold,
    /// `{name}` is its name, and `{snake}` and `{lower}` are that in other cases.
    pub why: String,
    /// How to free the name.
    #[serde(default)]
    pub cure: String,
}

/// What a string in any file can name. It is decided from the one file, so `base` is not asked.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Known {
    pub what: Selection,
    pub among: Among,
    /// It goes by the string that its value is given as this keyword, or that this member has, and else by its name.
    pub by: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Among {
    Classes,
    Tables,
    /// Relations, by the name that they have at their other end.
    Reverses,
    /// Fields that the key of any literal may name.
    Keys,
}

/// A class whose values are reached through queries, builders or stores.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Model {
    pub what: Selection,
    /// The members that give a query.
    pub many: Patterns,
    /// The members that give one value. `()` is a call of the query itself.
    pub one: Patterns,
    /// A member whose value is a call of one of these names gives a query.
    pub managers: Patterns,
    /// Functions that give the class which their last string names.
    pub loaders: Patterns,
    /// Functions that give one of the class or the query that is their first argument.
    pub finders: Patterns,
    /// The names that every such class has without declaring them, and those that may follow a field in a lookup.
    pub implied: Patterns,
    /// A query has the static methods of its class.
    pub shares_statics: bool,
    /// A member of one of these outside values that has the class's name is a query.
    pub clients: Patterns,
    /// These make a query of the object that their function returns. It hands that object to callbacks.
    pub stores: OutsideNames,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Relation {
    pub what: Selection,
    /// The arguments that may name the class at its other end. Else its type does.
    pub to: Patterns,
    /// Else its own name does, in the singular.
    pub by_name: bool,
    /// It leads to the class that holds it.
    pub to_own: bool,
    pub is_many: bool,
    pub is_query_when_called: bool,
    /// What the other end is called after this class, if it is given no name.
    pub reverses: Vec<Template>,
}

/// Members that a framework makes of another.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Made {
    pub what: Selection,
    #[serde(default)]
    pub declared: Template,
    pub used: Vec<Template>,
    #[serde(default)]
    pub gives: Gives,
    /// A value of a library's type may have them too.
    #[serde(default)]
    pub on_libraries: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gives {
    #[default]
    Unknown,
    /// The value of the member.
    Value,
    Query,
}

/// A place where strings, keywords or keys name something.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Naming {
    /// The place: a call of one of these,
    pub calls: OutsideNames,
    /// or one that is written so and starts at a parameter or at a name that nothing binds,
    pub written: Patterns,
    /// or of one of these methods of a model or its query,
    pub methods: Words,
    /// or one of these attributes,
    pub attribute: OutsideNames,
    /// or the value of a variable,
    pub variable: Option<Selection>,
    /// or the name of a member, after `prefix`,
    pub member: Option<Selection>,
    pub prefix: Patterns,
    /// or any list of a value and a string.
    pub pairs: bool,
    /// The arguments that are read, by keyword or by place from 0. `*` is all that have no keyword.
    pub at: Words,
    /// The keywords of the call are names too.
    pub keywords: bool,
    /// So are the keys of a literal,
    pub keys: bool,
    /// and strings are not.
    pub no_strings: bool,
    /// Keys and keywords that name nothing, and whose values are read.
    pub through: Words,
    /// Keys that name nothing, and whose values are not read.
    pub passes: Words,
    /// The place is none if its first argument is a string,
    pub after_object: bool,
    /// or if it is given this keyword,
    pub unless_given: Option<String>,
    /// or if it is not known what its names are sought in.
    pub only_known: bool,
    /// A string holds several names with commas between them, each perhaps with further words.
    pub is_list: bool,
    /// The value of a key that names a relation is read for the class at its other end.
    pub nests: bool,
    pub means: Means,
    /// Where a member is sought, in order.
    pub of: Vec<Owner>,
    /// What leads from a relation to a member of its class.
    pub separator: Option<String>,
    /// A name that is not found is an error, unless something that we cannot see adds it.
    pub is_closed: bool,
    /// A name that is not found may be a column that no code declares.
    pub is_open: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Means {
    #[default]
    Member,
    /// A module and what it holds, with dots between.
    Path,
    Class,
    /// `table.column`
    Column,
    /// A query in which `alias.member` names a member of a class that follows `from` or `join`.
    Query,
    /// Members with capitals and other words between them, as in `findByNameAndAge`.
    Phrase,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Owner {
    Receiver,
    /// The first argument: a value, a class or the name of a module.
    First,
    /// The class around the place, and those around that.
    Class,
    /// The model that this class is about.
    Model,
    /// The class at the other end of the relation that is being declared.
    Related,
    /// That of the query in whose arguments the place stands.
    Query,
}

/// A function that is run through its members.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    pub what: Selection,
    pub run_by: Words,
    /// Those of them that are given all of its arguments.
    pub called_by: Words,
    /// Those that are given them in lists and dictionaries, and the keywords of these in order.
    pub packed_by: Words,
    pub packs: Vec<String>,
    /// The keyword of its attribute with which its first parameter is filled for it.
    pub takes_itself: String,
}

/// Functions whose results are given to the parameters that have their names.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fixtures {
    pub marked: OutsideNames,
    /// The keywords that give one another name, and that make it run without being asked for.
    pub named_by: String,
    pub automatic: String,
    pub tests: Selection,
    /// The file whose fixtures hold in its folder and below, and its variable that lists further modules.
    pub shared_file: String,
    pub plugins: String,
    /// Calls and attributes whose strings ask for fixtures.
    pub asked_by: Words,
    /// The attribute that fills parameters itself, and its keyword that hands them to fixtures after all.
    pub filled_by: String,
    pub indirect: String,
    /// The variable that holds attributes for a whole file.
    pub file_marks: String,
}
