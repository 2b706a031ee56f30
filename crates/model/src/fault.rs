//! What is wrong in a file. A change breaks something if it brings a fault that was not there before.

use serde::{Deserialize, Serialize};

use crate::{Span, SymbolKey, SymbolRef, Visibility};

/// How far a fault can be trusted, from the most to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Certainty {
    /// No compiler or run would accept it.
    Proven,
    /// Something that we cannot see may put it right. If the same place was sound before a change, nothing does.
    IfOnceSound,
    /// Worth a look when it is new, and no more.
    Possible,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    /// The use or the name of the definition that is wrong.
    pub span: Span,
    /// 0 for a fault of the definition `within`, whose line the outline has.
    pub line: u32,
    pub within: SymbolKey,
    /// The name that is missing, used, or not implemented.
    pub name: Box<str>,
    pub kind: FaultKind,
    pub certainty: Certainty,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FaultKind {
    MissingModule,
    MissingTemplate,
    /// `owner`, a module or a type, has no such name. `nearest` is the most alike of those that it has.
    MissingMember {
        owner: Box<str>,
        nearest: Option<Box<str>>,
    },
    /// A literal or a tag lacks the field `name`, which `owner` requires. `owner` is empty if that type has no name.
    MissingField {
        owner: Box<str>,
    },
    /// A literal or a tag gives a field that `owner` does not have.
    UnknownField {
        owner: Box<str>,
        nearest: Option<Box<str>>,
    },
    /// What `source` gives is still to be awaited, and is used as if it had been.
    NotAwaited {
        source: Box<str>,
    },
    /// No scope, import or standard library has the name.
    Unbound {
        nearest: Option<Box<str>>,
    },
    /// An annotation is evaluated before the class that it names is defined.
    DefinedLater,
    Inaccessible {
        target: Option<SymbolRef>,
        visibility: Visibility,
    },
    /// No function of the name takes the arguments. The counts are those of `target`, the first of them.
    Misfit {
        target: Option<SymbolRef>,
        given: u16,
        least: u16,
        most: Option<u16>,
        flaw: Flaw,
    },
    /// A type that cannot have instances is constructed. `method` is one that it leaves abstract.
    Abstract {
        method: Option<Box<str>>,
    },
    /// The type `within` lacks an abstract method of `base`.
    Unimplemented {
        base: Box<str>,
    },
    OverridesNothing,
    /// `name` has another number of something than its place calls for.
    Miscount {
        of: Counted,
        has: u16,
        wanted: u16,
    },
    /// A value of one type stands where another is called for. `name` says where, if it is an argument.
    WrongType {
        given: Box<str>,
        wanted: Box<str>,
    },
    /// The name is declared already, in `file`.
    Redeclared {
        file: Box<str>,
    },
    /// A local variable or an import that nothing uses, in a language that forbids it.
    Unused {
        is_import: bool,
    },
    /// The method `within` overrides one of `base` in a way that it may not.
    BadOverride {
        base: Box<str>,
        flaw: OverrideFlaw,
    },
    /// The type `within` derives from `name`, which allows that of none.
    FinalBase,
    /// A constructor runs that of the base `name` without arguments, and there is none such.
    BaseNeedsArguments,
    /// The argument at `place`, from 1, has another type than any function `name` takes there.
    WrongArgument {
        place: u16,
        wanted: Box<str>,
        given: Box<str>,
    },
    /// A member of instances is used without one.
    NeedsInstance,
    /// A static member is used through an instance.
    NeedsType,
    /// An asynchronous function is called by one that is not, in a language that forbids it.
    NeedsAsyncCaller,
    /// A value of type `given` is used as an interface, and lacks its method or has another signature for it.
    Unsatisfied {
        given: Box<str>,
        interface: Box<str>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Counted {
    /// What a call gives.
    Results,
    /// What a `return` gives.
    Returned,
    /// The parts of a tuple.
    Parts,
    /// The fields that are given or taken by their places.
    Fields,
    /// The parameters of a method, against those that its trait declares.
    Parameters,
    TypeArguments,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum OverrideFlaw {
    Final,
    /// It is less visible.
    Hidden,
    /// Only one of the two is static.
    Static,
    /// Only one of the two is asynchronous.
    Async,
    Result {
        wanted: Box<str>,
        given: Box<str>,
    },
}

/// How arguments miss the parameters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Flaw {
    /// These parameters get no argument.
    Missing(Vec<Box<str>>),
    TooMany {
        given: u16,
        most: u16,
    },
    UnknownKeyword {
        keyword: Box<str>,
        nearest: Option<Box<str>>,
    },
    /// The parameter has an argument already.
    Repeated(Box<str>),
    OnlyByPosition(Box<str>),
    /// Each overload fails in its own way, or it is the types that do not fit.
    Other,
}

impl Fault {
    /// Whether the two say the same, wherever they stand.
    pub fn is_like(&self, other: &Fault) -> bool {
        match (&self.kind, &other.kind) {
            _ if self.name != other.name => false,
            (FaultKind::Unimplemented { .. } | FaultKind::Unsatisfied { .. }, _) => self.kind == other.kind,
            (own, others) => std::mem::discriminant(own) == std::mem::discriminant(others),
        }
    }
}
