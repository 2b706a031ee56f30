//! `[routes]`: how a framework declares routes, and how a client asks for them.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::OutsideNames;
use crate::Name;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RouteRules {
    /// The values to which routes are added.
    pub routers: OutsideNames,
    /// A route belongs to the group, list or file in which it is written, and not to a receiver.
    pub is_lexical: bool,
    /// A slash at the end of a path is a part of it.
    pub keeps_slash: bool,
    /// The variable that holds the routes of its file.
    pub list_variable: Option<String>,
    /// The variable whose text names the module that is served.
    pub root_variable: Option<String>,
    /// The variable whose text stands before the names of its file's routes.
    pub namespace_variable: Option<String>,
    /// The member by which an object gives its routes.
    pub list_member: Option<String>,
    /// The prefixes that files have, by the end of their paths, unless code gives them another.
    pub file_prefixes: BTreeMap<String, String>,
    /// The endings of the functions that give the path of the route which the rest of their name names.
    pub helper_endings: Vec<String>,
    pub controllers: Controllers,
    pub calls: Vec<RouteRule>,
    pub files: Vec<FileRule>,
    #[serde(skip)]
    last_names: OnceLock<FxHashSet<Name>>,
}

impl RouteRules {
    /// Whether one of its `calls` ends in this name.
    pub fn has_call_named(&self, last: Name) -> bool {
        let gather = || self.calls.iter().flat_map(|rule| rule.names.last_names()).copied().collect();
        self.last_names.get_or_init(gather).contains(&last)
    }
}

/// How a handler is found that a string names.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Controllers {
    /// What stands between the class and the method.
    pub separator: Option<char>,
    /// The string is in snake case, and lacks this ending of the class's name.
    pub suffix: Option<String>,
    /// Where classes are looked for, besides the root.
    pub namespace: String,
    /// The method that runs where only a class is named.
    pub method: Option<String>,
}

/// For a call, or for an attribute. Of several that fit, the first holds.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RouteRule {
    pub does: Does,
    pub names: OutsideNames,
    /// It also holds for a receiver of unknown origin that has one of these names. For `*`, see [`Does`].
    pub receivers: Vec<String>,
    /// It holds only in files whose path has one of these in it.
    pub files: Vec<String>,
    /// It does not hold in a class that has one of these attributes.
    pub unless: OutsideNames,

    pub path: Argument,
    /// Without it, the method is the one in the name of the call, and else `default_method`.
    pub method: Argument,
    pub default_method: Option<String>,
    pub handler: Argument,
    /// The router that is mounted, or the function that is given a group.
    pub child: Argument,
    pub name: Argument,
    /// The namespace of the controllers in a group.
    pub module: Argument,
    pub controller: Argument,
    /// The method of the controller.
    pub action: Argument,
    /// What stands before the paths of a client, among the arguments of the call that made it.
    pub base: Argument,
    pub only: Argument,
    pub except: Argument,
    /// The name of the parameter that picks one item of a resource.
    pub parameter: Argument,
    /// Whether an action is for one item: true, or `member`.
    pub on: Argument,

    /// `{}` in it stands for the path.
    pub form: Option<String>,
    /// The router is served as it is, unless something mounts it.
    pub is_root: bool,
    /// The call gives its receiver, and not the group that it makes.
    pub gives_receiver: bool,
    /// Where a test calls it on itself, the path need not begin with a slash.
    pub adds_slash: bool,
    /// A request for `/` is mostly made up, to be handed straight to some handler.
    pub ignores_root: bool,
    /// The path is a regular expression.
    pub is_pattern: bool,
    /// The path may begin with a method and a space.
    pub has_method_in_path: bool,
    /// The handler may be a router, which then sees the whole path.
    pub may_mount: bool,
    /// The handler is a chain of calls, each named after a method and given its handler.
    pub has_handler_chain: bool,
    /// The prefix of a mount replaces the router's own; a path that begins with a slash, that of its class.
    pub replaces: bool,
    /// The rest of a path is for the whole collection, or for one item, of the resource around it.
    pub part: Option<ResourcePart>,
    pub resource: Resource,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Does {
    /// With the receiver `*`, any untyped parameter will do, if the call has a path and a function.
    #[default]
    Route,
    /// Makes a router.
    Router,
    /// Makes a router under its receiver. As an attribute, gives a prefix to the routes of a class.
    Group,
    Mount,
    /// Makes a router that serves another under a prefix.
    Wrap,
    /// Mounts a module, a file or a list where it is written.
    Include,
    /// Declares the routes of [`Resource::actions`].
    Resource,
    /// An attribute that adds a route to the resource of its class.
    Action,
    /// Gives a prefix to all routes that attributes declare.
    PrefixAll,
    /// Changes those routes in a way that is not followed.
    Unfollowed,
    /// With the receiver `*`, any call of such a name will do, if it has a path.
    Request,
    /// Gives the path of a named route.
    Reverse,
    /// Gives its `path` or its receiver, with the other arguments in the places of `%s` and the like.
    Format,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ResourcePart {
    Collection,
    Member,
}

/// In its texts, `{plural}` and `{singular}` are forms of its name, and `{id}` is the name of its parameter.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Resource {
    pub actions: Vec<ResourceAction>,
    pub default_parameter: String,
    /// The fields of its class that name the parameter.
    pub parameter_fields: Vec<String>,
    /// What follows its path for one item, and for a resource inside it.
    pub member: String,
    pub nested: String,
    /// It has only the actions that its class has.
    pub needs_methods: bool,
    /// An argument of the router that takes the slash off the end of each path, by being false.
    pub slash: Argument,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ResourceAction {
    pub action: String,
    pub methods: Vec<String>,
    pub is_member: bool,
    pub path: String,
    /// `{prefix}` is that of the groups around it.
    pub name: Option<String>,
    /// The bases that give a class this action.
    pub given_by: OutsideNames,
}

/// For routes that have the path of their file.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FileRule {
    /// The first of these in a file's path is where the route's begins.
    pub folders: Vec<String>,
    pub prefix: String,
    /// The name of the file, less its extension. Without it, that name is the last part of the path.
    pub stem: Option<String>,
    /// Any will do if there are none.
    pub extensions: Vec<String>,
    /// The method of the one route that a file has, unless its name ends in another. Without it, the file has a route
    /// for each export that is named after a method.
    pub method: Option<String>,
    /// The export that serves that one route.
    pub export: Option<String>,
    /// A package that the project must depend on.
    pub needs: Option<String>,
    /// The files and folders whose name starts so have no routes.
    pub private: Option<String>,
}

/// Where a call has a value: one place, or a list of them of which the first that is there holds.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "Places")]
pub struct Argument(pub Vec<ArgumentPlace>);

#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub enum ArgumentPlace {
    /// Among the arguments without a label. A negative one counts from the end.
    Position(i32),
    /// A keyword, or a key of an object among the arguments. `name()` is a call in the same chain.
    Label(String),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a position, a label, or a list of them")]
enum Places {
    One(ArgumentPlace),
    Many(Vec<ArgumentPlace>),
}

impl From<Places> for Argument {
    fn from(places: Places) -> Argument {
        match places {
            Places::One(place) => Argument(vec![place]),
            Places::Many(places) => Argument(places),
        }
    }
}
