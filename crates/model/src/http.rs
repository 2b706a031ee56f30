//! What one file says of HTTP: the routes that it declares, how it joins routers, and the requests that it sends.
//!
//! No file knows a route's whole path, since any other may mount its router. So these name routers by ids that every
//! file works out alike, and the index puts the paths together. In a path, `${name}` is a part that is not known.

use serde::{Deserialize, Serialize};

use crate::{Name, SymbolKey, SymbolRef};

/// The method of a route that takes them all, and of a request whose own is not known.
pub const ANY_METHOD: &str = "ANY";
pub const HTTP_METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "HEAD"];

/// What routes are added to: a variable, a parameter, a function's result, a group, or a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RouterId(pub Name);

impl RouterId {
    /// The server itself.
    pub const ROOT: RouterId = RouterId(Name::tag(0));
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Http {
    pub routes: Vec<DeclaredRoute>,
    pub mounts: Vec<Mount>,
    /// The prefixes that routers give themselves.
    pub prefixes: Vec<(RouterId, String)>,
    /// Pairs of ids that name one router.
    pub same: Vec<(RouterId, RouterId)>,
    pub requests: Vec<Request>,
}

impl Http {
    /// Whether it has more than requests.
    pub fn has_routing(&self) -> bool {
        !(self.routes.is_empty() && self.mounts.is_empty() && self.prefixes.is_empty() && self.same.is_empty())
    }

    /// Whether it serves the same paths, wherever in the file they stand.
    pub fn routes_like(&self, other: &Http) -> bool {
        fn served(route: &DeclaredRoute) -> impl PartialEq {
            (route.router, &route.method, &route.base, &route.path, &route.name, &route.yields_to)
        }
        self.routes.iter().map(served).eq(other.routes.iter().map(served))
            && (&self.mounts, &self.prefixes, &self.same) == (&other.mounts, &other.prefixes, &other.same)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeclaredRoute {
    pub framework: String,
    pub router: RouterId,
    pub method: String,
    pub path: String,
    /// What the application's settings put before all of its paths.
    pub base: String,
    /// A slash at the end of its whole path is a part of it.
    pub keeps_slash: bool,
    /// By which code asks for its path.
    pub name: Option<String>,
    /// `None` for one that is written in place, or is not in the workspace.
    pub handler: Option<SymbolRef>,
    /// The class of which the framework makes an object to serve it.
    pub class: Option<SymbolRef>,
    pub within: SymbolKey,
    pub line: u32,
    /// Of a handler that is written in place.
    pub end_line: u32,
    /// It is no route if one of these has routes, which are then served in its place.
    pub yields_to: Vec<RouterId>,
}

/// Serves the routes of `child` under `parent`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mount {
    pub child: RouterId,
    pub parent: RouterId,
    pub prefix: String,
    pub kind: MountKind,
    /// The paths that get no prefix.
    pub except: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MountKind {
    Plain,
    /// Its prefix takes the place of the child's own.
    Replacing,
    /// It holds only if the child has no mount of another kind.
    Fallback,
    /// The same, and it is in doubt if a setting has chosen what is served.
    Presumed,
    Chosen,
    /// Of several programs' mounts of this kind, a route has those that are nearest to its file.
    Nearest,
    /// The same, for a setting that changes paths in a way that is not followed.
    Unfollowed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub method: String,
    /// Each URL that it may have, without its query. One that is `@name` is that of the route of this name.
    pub urls: Vec<String>,
    /// False where code only asks for the path of a named route.
    pub is_sent: bool,
    pub within: SymbolKey,
    pub line: u32,
}
