//! The small expression language that every source language is lowered to.
//!
//! One expression can be read as a value or as a type, because in several languages only the place decides which.

use serde::{Deserialize, Serialize};

use crate::{DefId, NameId, ScopeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ExprId(pub u32);

impl ExprId {
    /// Every file's first expression is [`Expr::Unknown`].
    pub const UNKNOWN: ExprId = ExprId(0);
}

/// A run of [`Facts::lists`](crate::Facts::lists).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ExprList {
    pub start: u32,
    pub len: u32,
}

/// Which of several definitions of one name a use can mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Space {
    Any,
    Type,
    Value,
    Callee,
    Macro,
}

/// From where in its scope a name is looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Position {
    At(u32),
    /// In the header of a type, which cannot name what the type inherits.
    InHeader,
    /// After all of the scope has run, as for a type in quotes.
    AtEnd,
}

impl Position {
    /// A byte to compare with the reach of bindings. Beyond any file, unless it is a place in one.
    pub fn byte(self) -> u32 {
        match self {
            Position::At(byte) => byte,
            Position::InHeader | Position::AtEnd => u32::MAX - 1,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LiteralKind {
    String,
    /// A string with code in it. Its text is as written.
    Template,
    Number,
    Boolean,
    Null,
    /// A bare word that only an attribute gives a meaning, as in `derive(Clone)`.
    Word,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Expr {
    Unknown,
    /// No value, and the type `void`: adds nothing to a union.
    Nothing,
    /// A name as seen from a position in `scope`.
    Name {
        name: NameId,
        scope: ScopeId,
        at: Position,
        space: Space,
    },
    Member {
        object: ExprId,
        name: NameId,
        space: Space,
    },
    Call {
        callee: ExprId,
        args: ExprList,
        constructs: bool,
        /// The byte after its last.
        end: u32,
    },
    /// A generic type or function with its type arguments.
    Apply {
        base: ExprId,
        args: ExprList,
    },
    /// `a[b]`: a generic type where `a` is a type, else the element that `fallback` gives.
    Index {
        base: ExprId,
        args: ExprList,
        fallback: ExprId,
    },
    This(ScopeId),
    Super(ScopeId),
    /// A definition of the language's prelude, whatever the file calls by that name.
    Builtin(NameId),
    /// A value of the given type.
    Instance(ExprId),
    /// The type of the given value.
    TypeOf(ExprId),
    /// The type of the class object of the given type.
    ClassOf(ExprId),
    /// A definition written in place: a lambda, an object literal, a function type.
    Def(DefId),
    Module {
        specifier: NameId,
        scope: ScopeId,
    },
    /// The template that the file's rendering of this number names.
    Rendered(u32),
    /// The namespace that holds all top-level namespaces.
    Root,
    /// Its length is not known if a part is [`Expr::Spread`].
    Tuple(ExprList),
    /// A part of a tuple type that may be left out.
    Optional(ExprId),
    /// A type of which only this much is read: it says where members are declared, and proves nothing.
    /// As an option of [`Expr::First`], a value that is passed over if all we know is that a library made it.
    Roughly(ExprId),
    Nth {
        tuple: ExprId,
        index: u32,
    },
    Union(ExprList),
    Intersection(ExprList),
    /// The first of these that is known.
    First(ExprList),
    Await(ExprId),
    /// The field `name` of `subject`, once a pattern has matched it as `variant`.
    Payload {
        variant: ExprId,
        subject: ExprId,
        name: NameId,
    },
    /// The label of a switch: a case of `subject` if that is an enum, and else a name as seen from `scope`.
    Case {
        subject: ExprId,
        name: NameId,
        scope: ScopeId,
        at: u32,
    },
    /// A value of the type that `call` takes as its argument number `index`. If `call` is a function's
    /// definition, a value of the type that it should return; if an object literal's, of the type of its place.
    Expected {
        call: ExprId,
        index: u32,
    },
    /// An argument or an entry after its keyword, label or key, which starts at byte `at`.
    Labelled {
        label: NameId,
        value: ExprId,
        at: u32,
    },
    /// Stands for any number of arguments, parts or entries, or for an entry whose key is computed.
    Spread,
    Literal {
        kind: LiteralKind,
        /// Without quotes. `None` if it is long, holds escapes, or is of no use in its language.
        text: Option<NameId>,
        /// Any value of its type.
        value: ExprId,
    },
    /// The type whose only value is the given literal.
    Exactly(ExprId),
    /// `value`, written at byte `at` with these entries: a struct literal, an initializer, a dictionary.
    Keyed {
        value: ExprId,
        entries: ExprList,
        at: u32,
    },
}
