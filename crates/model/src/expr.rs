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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Expr {
    Unknown,
    /// `null`, `None`, `void`: adds nothing to a union.
    Nothing,
    /// A name as seen from byte `at` of `scope`.
    Name {
        name: NameId,
        scope: ScopeId,
        at: u32,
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
    /// The namespace that holds all top-level namespaces.
    Root,
    Tuple(ExprList),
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
    /// A value of the type that `call` takes as its argument number `index`. If `call` is a function's
    /// definition, a value of the type that it should return.
    Expected {
        call: ExprId,
        index: u32,
    },
    Labelled {
        label: NameId,
        value: ExprId,
    },
    /// An argument that stands for any number of them.
    Spread,
}

impl Expr {
    /// The position of a name in the header of a type.
    pub const IN_HEADER: u32 = u32::MAX - 2;
}
