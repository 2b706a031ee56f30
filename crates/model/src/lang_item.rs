//! The names by which rules and preludes speak to the resolver. No source text is meant to spell them.

use crate::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LangItem {
    /// The member that has the type of a container's elements.
    Item,
    /// The member that has the type which awaiting a value gives.
    Awaited,
    /// As a member of a function, what it returns.
    Result,
    /// As a member of a value, the same value as all that its type inherits.
    Above,
    /// The method that runs when a value is called.
    Call,
    /// The method that runs when a value is constructed.
    Construct,
    /// The method that gives `value[key]`. A type that declares it has an index signature.
    Index,
    /// An operator that converts to or from its type unasked.
    Convert,
    /// The export that stands for the whole module: `module.exports = value`.
    AssignedExport,
    /// A hidden definition that spans a call of a macro which may declare names in its scope.
    Expansion,
    /// A hidden definition of a file that only some builds take.
    Constraint,
    /// A hidden definition for an import that binds no name. Its value is named as the module.
    Import,
    /// As the result of a function: calling it narrows an argument or, with a second type argument, the receiver.
    Guard,
    /// As what a conversion calls for: the value is a condition.
    Condition,
    /// The same, for a value whose type an operator tests.
    Probed,
    /// At the top of a file: the file declares names that others see with no import.
    Globals,
    /// A member that nothing has. Asking for it puts a value to a use, which one that is still pending does not bear.
    Used,
    /// The member that has the type of the lambda which a value of this type is written as.
    Quoted,
    /// A hidden variable of a function, which holds what the function passes to its block.
    Yielded,
    /// The file loads modules by names that it computes, or that we do not follow.
    Loads,
}

impl LangItem {
    pub const ALL: [LangItem; 20] = {
        use LangItem::*;
        [
            Item,
            Awaited,
            Result,
            Above,
            Call,
            Construct,
            Index,
            Convert,
            AssignedExport,
            Expansion,
            Constraint,
            Import,
            Guard,
            Condition,
            Probed,
            Globals,
            Used,
            Quoted,
            Yielded,
            Loads,
        ]
    };

    pub const fn text(self) -> &'static str {
        match self {
            LangItem::Item => "__item",
            LangItem::Awaited => "__awaited",
            LangItem::Result => "__result",
            LangItem::Above => "__above",
            LangItem::Call => "()",
            LangItem::Construct => "new()",
            LangItem::Index => "[]",
            LangItem::Convert => "__convert",
            LangItem::AssignedExport => "export=",
            LangItem::Expansion => "__expansion",
            LangItem::Constraint => "__constraint",
            LangItem::Import => "__import",
            LangItem::Guard => "__Is",
            LangItem::Condition => "__condition",
            LangItem::Probed => "__probed",
            LangItem::Globals => "__globals",
            LangItem::Used => "__used",
            LangItem::Quoted => "__quoted",
            LangItem::Yielded => "__yielded",
            LangItem::Loads => "__loads",
        }
    }

    pub fn name(self) -> Name {
        Name::of(self.text())
    }
}
