//! What a definition's modifiers say about it, in words that all languages share.

use bitflags::bitflags;
use serde::{Deserialize, Serialize};

/// Who may use a definition, if they can reach what holds it. Roughly from the narrowest to the widest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    /// The function or block that declares it.
    Local,
    /// The type that declares it, and the types inside that. In Java, all of the outermost type.
    Private,
    /// The object itself, whichever class the code stands in: Ruby's `private`.
    OwnObject,
    /// Its file, and any that includes that file's text.
    File,
    /// The module that declares it, and those inside that: Rust's default.
    Module,
    /// The same for the module above: `pub(super)`.
    ParentModule,
    /// The same for a module that it names: `pub(in path)`.
    NamedModule,
    /// Its package, in Java and Go.
    Package,
    /// Derived types of the same unit: C#'s `private protected`.
    ProtectedInUnit,
    /// What is compiled with it: a crate, an assembly, a module of Kotlin or Swift.
    Unit,
    /// The units that are shipped with it: Swift's `package`.
    Bundle,
    /// Anyone, but its name asks them not to, as `_name` does in Python.
    Discouraged,
    /// The type that declares it, and those that derive from it.
    Protected,
    /// Java's `protected`.
    ProtectedOrPackage,
    /// C#'s `protected internal`.
    ProtectedOrUnit,
    #[default]
    Public,
}

impl Visibility {
    /// Whether code that is shipped apart from it may rely on it.
    pub fn is_public(self) -> bool {
        self >= Visibility::Protected
    }
}

/// How a call gives a parameter its argument. With [`Flags::VARIADIC`], it takes all that are left of that sort.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Passing {
    #[default]
    ByPosition,
    /// By position or by name.
    ByEither,
    ByName,
    /// In its position, and after its label unless that is `_`.
    ByLabel,
    /// As the block that follows the arguments.
    AsBlock,
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct Flags: u64 {
        const EXPORTED = 1;
        /// Seen from other files only, as `b` is in `export { a as b }`.
        const UNSCOPED = 1 << 1;
        /// Name lookup from another file passes it by, unless that file includes this one. See also [`Visibility`].
        const FILE_LOCAL = 1 << 2;
        const STATIC = 1 << 3;
        /// A named constant, by its keyword or by the habit of its language.
        const CONSTANT = 1 << 4;
        /// An accessor: reading it calls it, or with `SETTER`, writing it does.
        const GETTER = 1 << 5;
        /// Declared without a body: an overload signature, a prototype, an abstract method.
        const SIGNATURE = 1 << 6;
        /// Definitions of this name in one namespace are one thing, whichever file holds them.
        const OPEN = 1 << 7;
        /// A parameter or a member that may be left out.
        const OPTIONAL = 1 << 8;
        const VARIADIC = 1 << 9;
        /// On a parameter: it takes the receiver. On a function: its first parameter does.
        const RECEIVER = 1 << 10;
        /// A field known only from an assignment to it.
        const ASSIGNED = 1 << 11;
        /// Its type is written out.
        const TYPED = 1 << 12;
        /// Belongs to the enclosing function or file, not to the block it stands in.
        const HOISTED = 1 << 13;
        /// Visible in its whole scope, even before its declaration.
        const EARLY = 1 << 14;
        /// Has a `this` of its own, which its caller chooses.
        const OWN_THIS = 1 << 15;
        /// A parameter that is also a field.
        const FIELD = 1 << 16;
        /// Its name is also its only instance.
        const SINGLETON = 1 << 17;
        /// On a glob: binds the module under the name that the module gives itself.
        const SELF_NAMED = 1 << 18;
        /// Needed for resolution, but no symbol of its own.
        const HIDDEN = 1 << 19;
        /// On a call: a construction. On a function type: one that constructs.
        const NEW = 1 << 20;
        /// A member that concrete types must implement, by its keyword or as part of an interface; a class that says
        /// that it has no instances of its own.
        const ABSTRACT = 1 << 21;
        const ASYNC = 1 << 22;
        const GENERATOR = 1 << 23;
        /// Says that it replaces or implements an inherited member, and is wrong if there is none.
        const OVERRIDE = 1 << 24;
        /// Says that it may be overridden or derived from: `virtual`, `open`.
        const VIRTUAL = 1 << 25;
        /// Says that it may not be overridden or derived from.
        const FINAL = 1 << 26;
        /// Cannot be assigned once it has its value.
        const READONLY = 1 << 27;
        const SETTER = 1 << 28;
        /// A lambda or block that is written after the parentheses of its call.
        const TRAILING = 1 << 29;
        /// An object literal that may have more keys than it declares, through a spread or a computed key.
        const INCOMPLETE = 1 << 30;
        /// The object that the props of a tag make. It is the only argument of the tag's call.
        const PROPS = 1 << 31;
        /// A key that is a symbol, since its literal is exported or returned. Its value's code belongs to what is
        /// around the literal.
        const KEY = 1 << 32;
        /// A hidden namespace whose name is still part of the paths of its members.
        const QUALIFIES = 1 << 37;
        /// A type whose methods are added to another type, wherever its own name is in scope.
        const LENDS = 1 << 38;
        /// Made by the call of a macro.
        const MADE = 1 << 59;
        /// A condition keeps it out of the usual build.
        const UNUSUAL = 1 << 58;
        /// A lambda that has taken the name of its variable, in a language whose lambdas are no methods.
        const LAMBDA = 1 << 52;
        /// A class that leaves the members of an interface to another object.
        const DELEGATES = 1 << 53;
        /// A field that the constructor which its language makes takes only by name; a class whose fields all are.
        const NAMED_ONLY = 1 << 44;
        /// A class whose made constructor may take other names than its fields'; a field that it may do without.
        const LENIENT = 1 << 45;
        /// There when the program runs, but hidden from type checkers.
        const UNCHECKED = 1 << 46;
        /// A function or class with a name of its own, written where its value is used.
        const IN_PLACE = 1 << 61;
        /// A parameter that is not declared as a pointer or an array, in a language whose types are read without those.
        const DIRECT = 1 << 60;
    }
}
