//! The ways in which languages differ in what a name means. Each `language.toml` has one, as `[dialect]`.

use serde::Deserialize;

/// How a module name becomes a file or a namespace. Languages that share one can call each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ModuleSystem {
    /// Only scopes inside one file are known.
    #[default]
    None,
    Node,
    Python,
    Cargo,
    Go,
    Jvm,
    Dotnet,
    Swift,
    C,
    Php,
    Ruby,
    Dart,
    Elixir,
    Lua,
    Shell,
    Sql,
    Proto,
    Terraform,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Overloads {
    /// Signatures before a function describe that one function.
    #[default]
    Merged,
    /// Functions of one name are different symbols, told apart by their arguments.
    Distinct,
    /// As `Distinct`, and a call must spell each parameter's label.
    Labelled,
}

/// The order in which base types are searched for a member.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BaseOrder {
    /// Left to right, each base after all that derive from it.
    #[default]
    Declared,
    /// As `Declared`, from the last base to the first.
    Reversed,
    /// The fewest steps away first.
    Shallowest,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Dialect {
    pub modules: ModuleSystem,
    pub overloads: Overloads,
    pub base_order: BaseOrder,
    /// A bare name can be a member of the enclosing type.
    pub implicit_this: bool,
    /// A namespace sees the names of those around it.
    pub nested_namespaces: bool,
    /// A later definition of a name replaces an earlier one from there on.
    pub rebinding: bool,
    /// A called member is never a field, and a read member never a method.
    pub methods_apart: bool,
    /// The same for bare names.
    pub functions_apart: bool,
    /// A type implements every interface whose methods it has.
    pub structural_interfaces: bool,
    /// `f[T](x)` calls a generic function, if `f` is a function.
    pub indexes_instantiate: bool,
    /// A library hands back the workspace's types only when it was given one.
    pub closed_libraries: bool,
    /// A name that nothing binds may still be defined in the workspace.
    pub dynamic_names: bool,
    /// A function with no declared result has the type of what it returns.
    pub infers_results: bool,
    /// Code need not declare its types, so doc comments and callers are asked for them.
    pub untyped: bool,
    /// `obj.name` runs a method, with or without parentheses.
    pub reads_call: bool,
    /// The keywords of a call are one positional hash, if the function has no keyword parameters.
    pub gathers_keywords: bool,
    /// A test or an assignment narrows the type of a variable, in more ways than the rules follow.
    pub smart_casts: bool,
    /// Functions of one name and one number of parameters are the clauses of one function.
    pub has_clauses: bool,
    /// A definition that is not marked as local is the whole file's, wherever it stands.
    pub defines_globally: bool,
    /// Any variable may hold a table, to which later statements add members.
    pub has_tables: bool,
    /// A name may begin with a colon.
    pub colons_begin_names: bool,
    /// Its rules are not held against a compiler, so a fault is certain only in a use that was sound before.
    pub is_unchecked: bool,
    /// Its frameworks bind names in strings, keys and parameters, so the facts say where those stand.
    pub binds_names: bool,
    /// The prelude type whose members every value has.
    pub root_type: Option<String>,
    /// The prelude type whose members a tuple has.
    pub tuple_type: Option<String>,
    /// The member type to which a wrapper passes on what it lacks, as `Deref::Target` in Rust.
    pub forwards_to: Option<String>,
    /// The modules that the prelude stands in for. `*.Name` is that one name in any outside module.
    pub standard_modules: Vec<String>,
    /// Standard types that have no methods to override, or only ones that are known by name.
    pub inert_bases: Vec<String>,
    /// Standard types that have members, but call no method of a type that derives from them.
    pub bases_that_call_nothing: Vec<String>,
    /// Each primitive type of the prelude, with the class that boxes it.
    pub boxes: Vec<[String; 2]>,
    /// For a type in the prelude of another language of the family, its name in this one's.
    pub counterparts: std::collections::BTreeMap<String, String>,
    pub library: crate::StandardLibrary,
}
