//! The data that passes between the stages: plain values, no I/O.
//!
//! `syntax` turns a file into [`Facts`] and an [`Outline`]; `resolve` turns facts into [`Links`].

mod content;
mod details;
mod dialect;
mod expr;
mod facts;
mod fault;
mod framework;
mod hint;
mod http;
mod keyed_files;
mod lang_item;
mod library;
mod links;
mod lookup;
mod modifiers;
mod name;
mod shared_vec;
mod span;
mod spelling;
mod symbol;
pub mod template;

pub use content::{Content, ContentKind};
pub use details::{Details, DetailsId, PackedDetails, Parameter};
pub use dialect::{BaseOrder, Dialect, ModuleSystem, Overloads};
pub use expr::{Expr, ExprId, ExprList, LiteralKind, Position, Space};
pub use facts::{
    Attribute, Conversion, Def, DefId, DefKind, Facts, Failure, Glob, Narrowing, Reach, Scope, ScopeId, Shape,
    Unpacking, Use, last_name,
};
pub use fault::{Certainty, Counted, Fault, FaultKind, Flaw, OverrideFlaw};
pub use framework::templates::{
    RenderCall, Templates, ViewClass, ViewComponent, ViewController, ViewHandlers, ViewOffer,
};
pub use framework::*;
pub use hint::{Hint, HintKind, Hints};
pub use http::{ANY_METHOD, DeclaredRoute, HTTP_METHODS, Http, Mount, MountKind, Request, RouterId};
pub use keyed_files::KeyedFiles;
pub use lang_item::LangItem;
pub use library::{StandardLibrary, Words};
pub use links::{Clues, Doubt, External, Link, LinkKind, Links, LooseModules, Mentions, Outcome, Undecided};
pub use lookup::Lookup;
pub use modifiers::{Flags, Passing, Visibility};
pub use name::{Key, Name, NameId, Names, is_word};
pub use shared_vec::SharedVec;
pub use span::Span;
pub use spelling::{accessors_of, properties_of};
pub use symbol::{
    FileId, Outline, Symbol, SymbolKey, SymbolKind, SymbolRef, SyntaxError, TestBlock, TestRole, Wording,
};
pub use template::{Markup, Rendering, Templating};
