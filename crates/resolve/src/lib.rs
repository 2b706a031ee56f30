//! Links each use of a name to its definition, through scopes, imports and types.
//!
//! Invariants:
//! - A link is never made because two names match. What cannot be proven is recorded as undecided,
//!   and a choice that only the build can make for sure is marked as a guess.
//! - A file's links depend only on the facts of the workspace, never on the order of work or on file ids.
//! - Whatever a file's resolution reads from another file, it reads through a [`Key`](naksh_model::Key) that it
//!   records. So an edit needs only those files resolved again that looked up a key whose digest changed.

mod checks;
mod digest;
mod families;
mod frameworks;
mod installed;
mod manifests;
mod modules;
pub mod packages;
pub mod paths;
mod publish;
mod resolver;
mod templates;
mod world;

pub use checks::conversions::HandedOut;
pub use families::moves;
pub use families::patterns::whole_word;
pub use frameworks::bound::{Bound, Form, Pin, Spelling, Standing, Tie};
pub use frameworks::{DeclaredType, Denoted, denoted};
pub use installed::{
    Declared, Found, Holder, Installed, LibraryFile, Meant, Project, Shelf, keep_declarations, meant_at,
    named_in_library,
};
pub use manifests::go::directives as go_directives;
pub use manifests::{Manifests, Problem};
pub use publish::{Published, publish};
pub use resolver::{Resolution, Trace, Traced, all_undecided, resolve, resolve_and_trace, trace};
pub use world::{Base, Library, World};
