//! What one file says, needing no other file: scopes, definitions, expressions and uses of names.

use std::ops::{Index, Range};

use serde::{Deserialize, Serialize};

use crate::{
    Expr, ExprId, ExprList, Flags, LinkKind, LiteralKind, Name, NameId, Names, Passing, Span, SymbolKey, Visibility,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct DefId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ScopeId(pub u32);

impl ScopeId {
    pub const FILE: ScopeId = ScopeId(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DefKind {
    Module,
    Class,
    Interface,
    Struct,
    Enum,
    Trait,
    /// A module whose methods other types can take on.
    Mixin,
    /// An object literal or a type literal.
    Object,
    /// A case of an enum, which may carry fields.
    Variant,
    /// Members added to a type from outside its body: an `impl` block, a Go method's receiver.
    Extension,
    /// Another name for a type.
    Type,
    Generic,
    Function,
    Constructor,
    Macro,
    Variable,
    Parameter,
    /// An imported or re-exported name. References pass through it to what it names.
    Alias,
}

impl DefKind {
    pub fn has_members(self) -> bool {
        use DefKind::*;
        matches!(self, Class | Interface | Struct | Enum | Trait | Mixin | Object | Variant | Extension)
    }

    pub fn is_callable(self) -> bool {
        matches!(self, DefKind::Function | DefKind::Constructor | DefKind::Macro)
    }
}

/// Where in its scope a binding holds, in bytes.
///
/// It certainly holds in `from..until`. It does not in `until..resumes`, the other arms of its branch. It may after.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Reach {
    pub from: u32,
    pub until: u32,
    pub resumes: u32,
}

impl Reach {
    pub const EVERYWHERE: Reach = Reach { from: 0, until: u32::MAX, resumes: u32::MAX };
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Def {
    pub name: Option<NameId>,
    pub kind: DefKind,
    pub flags: Flags,
    pub visibility: Visibility,
    /// Says something only of a parameter.
    pub passing: Passing,
    /// All of it, with the `export` or decorators that wrap it.
    pub span: Span,
    /// Its name as written. Empty, at the start of the definition, if none is.
    pub name_span: Span,
    /// The scope that it is declared in.
    pub scope: ScopeId,
    /// A variable's value; an alias's target; the type that a type alias, extension or bound names; a function's
    /// declared result type.
    pub value: Option<ExprId>,
    /// A parameter's label at call sites, where that is not its name.
    pub label: Option<NameId>,
    /// `None` where it holds everywhere.
    pub reach: Option<Reach>,
    pub symbol: Option<SymbolKey>,
    pub shape: Option<Box<Shape>>,
}

/// The parts of a definition that has a scope of its own.
#[derive(Debug, Serialize, Deserialize)]
pub struct Shape {
    pub body: ScopeId,
    pub generics: Vec<DefId>,
    pub params: Vec<DefId>,
    pub bases: Vec<ExprId>,
    /// The values that it returns.
    pub results: Vec<ExprId>,
    /// The type of `this` in a function that names it.
    pub receiver: Option<ExprId>,
    /// A value of the type that its place calls for, which types a lambda's parameters.
    pub context: Option<ExprId>,
    /// The variable, key or prop that is given this literal or lambda, where it does not take that name as its own.
    pub holder: Option<NameId>,
}

impl Def {
    pub fn params(&self) -> &[DefId] {
        self.shape.as_ref().map_or(&[], |shape| &shape.params)
    }

    pub fn generics(&self) -> &[DefId] {
        self.shape.as_ref().map_or(&[], |shape| &shape.generics)
    }

    pub fn bases(&self) -> &[ExprId] {
        self.shape.as_ref().map_or(&[], |shape| &shape.bases)
    }

    pub fn body(&self) -> Option<ScopeId> {
        self.shape.as_ref().map(|shape| shape.body)
    }

    /// Its name, or else that of what holds it.
    pub fn known_as(&self) -> Option<NameId> {
        self.name.or_else(|| self.shape.as_ref()?.holder)
    }

    pub fn receiver(&self) -> Option<ExprId> {
        self.shape.as_ref().and_then(|shape| shape.receiver)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Scope {
    pub parent: Option<ScopeId>,
    /// `None` for the file and for blocks.
    pub owner: Option<DefId>,
}

/// An import of every name of a module.
#[derive(Debug, Serialize, Deserialize)]
pub struct Glob {
    pub scope: ScopeId,
    pub module: ExprId,
    pub flags: Flags,
    pub visibility: Visibility,
}

/// A stretch of code in which a test has shown a variable's type.
#[derive(Debug, Serialize, Deserialize)]
pub struct Narrowing {
    pub name: NameId,
    pub bytes: Range<u32>,
    pub value: ExprId,
}

/// A value that stands where a type is called for: it is returned, or given to a variable that declares one.
#[derive(Debug, Serialize, Deserialize)]
pub struct Conversion {
    pub given: ExprId,
    /// A value of the type that is called for.
    pub wanted: ExprId,
    pub span: Span,
    pub line: u32,
}

/// A place where a tuple, or the results of a function, meet a number of names or values.
#[derive(Debug, Serialize, Deserialize)]
pub struct Unpacking {
    pub tuple: ExprId,
    pub count: u32,
    /// The tuple may have more parts than `count`.
    pub allows_more: bool,
    /// `tuple` is a struct or a variant, whose fields are given or taken by their places.
    pub is_of_fields: bool,
    pub span: Span,
    pub line: u32,
}

/// An attribute, a decorator or an annotation.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attribute {
    pub def: DefId,
    /// As written, with its qualifiers.
    pub name: NameId,
    /// What the name stands for, in languages where it is resolved.
    pub callee: Option<ExprId>,
    pub args: ExprList,
    pub line: u32,
}

/// The last part of a name such as `a.b`, `a::b` or `A\B`.
pub fn last_name(qualified: &str) -> &str {
    qualified.rsplit(['.', ':', '\\']).next().unwrap_or(qualified)
}

/// What a stretch of code is prepared for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Failure {
    Any,
    Import,
    Name,
    Member,
    /// Of arguments or types.
    Fit,
    /// An annotation names what a later line defines.
    Order,
}

/// One mention of a name in code.
#[derive(Debug, Serialize, Deserialize)]
pub struct Use {
    pub name: NameId,
    /// What to resolve: the call for a called name, and [`ExprId::UNKNOWN`] for a word in text that was not parsed.
    pub expr: ExprId,
    pub kind: LinkKind,
    /// The byte at which the name starts.
    pub at: u32,
    /// The bytes that it takes as written, with any quotes.
    pub length: u16,
    pub line: u32,
    pub within: SymbolKey,
}

impl Use {
    pub fn span(&self) -> Span {
        Span::new(self.at, self.at + u32::from(self.length))
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Facts {
    pub names: Names,
    pub scopes: Vec<Scope>,
    pub defs: Vec<Def>,
    pub exprs: Vec<Expr>,
    pub lists: Vec<ExprId>,
    pub globs: Vec<Glob>,
    pub narrowings: Vec<Narrowing>,
    pub uses: Vec<Use>,
    /// The keywords of calls and the keys of subscripts, in the order of the text. Each has its call or subscript as
    /// its expression, and is a use only if it turns out to name a field.
    pub labels: Vec<Use>,
    /// The strings that may be names, in the order of the text. Each has its literal as its expression.
    pub quotes: Vec<Use>,
    /// With their ends. Like the quotes, they are kept only where frameworks bind names.
    pub line_lengths: Vec<u32>,
    /// Code that expects to fail, or that its author has told checkers to pass over.
    pub tolerated: Vec<(Span, Failure)>,
    /// What a condition keeps out of the usual build, in order.
    pub unusual: Vec<Span>,
    pub conversions: Vec<Conversion>,
    pub unpackings: Vec<Unpacking>,
    /// In the order of their expressions.
    pub contents: Vec<crate::Content>,
    /// In the order of their definitions, and then of the text.
    pub attributes: Vec<Attribute>,
    /// The module that each definition with [`Visibility::NamedModule`] names.
    pub visible_in: Vec<(DefId, ExprId)>,
    /// The types that doc comments give variables, parameters and results. In the order of their definitions.
    pub documented: Vec<(DefId, ExprId)>,
    /// The name that the file gives its own package, in languages where the folder does not decide it.
    pub package: Option<NameId>,
    pub templating: Option<Box<crate::Templating>>,
    /// A call of one of its own macros could not be expanded.
    pub has_unexpanded_calls: bool,
    /// Some of its definitions may have been lost.
    pub has_syntax_errors: bool,
    #[serde(skip)]
    members: Vec<(Name, DefId)>,
    #[serde(skip)]
    member_starts: Vec<u32>,
    #[serde(skip)]
    top_scopes: Vec<ScopeId>,
}

impl Facts {
    /// Builds the lookup tables, which are not stored. Call it after building or loading.
    pub fn build_tables(&mut self) {
        self.names.restore_hashes();
        self.contents.sort_by_key(|content| content.expr.0);
        self.narrowings.sort_by_key(|narrowing| (narrowing.name, narrowing.bytes.start));
        let mut members: Vec<(ScopeId, Name, DefId)> =
            (self.def_ids()).filter_map(|id| Some((self[id].scope, self.names.name(self[id].name?), id))).collect();
        members.sort_unstable();
        self.member_starts = vec![0; self.scopes.len() + 1];
        for (scope, ..) in &members {
            self.member_starts[scope.0 as usize + 1] += 1;
        }
        for scope in 0..self.scopes.len() {
            self.member_starts[scope + 1] += self.member_starts[scope];
        }
        self.members = members.iter().map(|&(_, name, id)| (name, id)).collect();
        self.top_scopes = (0..self.scopes.len() as u32).map(ScopeId).filter(|&scope| self.is_top(scope)).collect();
    }

    pub fn def_ids(&self) -> impl Iterator<Item = DefId> + use<> {
        (0..self.defs.len() as u32).map(DefId)
    }

    fn members(&self, scope: ScopeId) -> &[(Name, DefId)] {
        let scope = scope.0 as usize;
        &self.members[self.member_starts[scope] as usize..self.member_starts[scope + 1] as usize]
    }

    /// The named definitions directly in `scope`.
    pub fn defs_in(&self, scope: ScopeId) -> impl Iterator<Item = DefId> {
        self.members(scope).iter().map(|&(_, id)| id)
    }

    /// The named definitions directly in the file or in its modules, in no useful order.
    pub fn top_defs(&self) -> impl Iterator<Item = DefId> {
        self.top_scopes.iter().flat_map(|&scope| self.defs_in(scope))
    }

    /// The definitions of `name` directly in `scope`, in source order.
    pub fn defs_named(&self, scope: ScopeId, name: Name) -> impl Iterator<Item = DefId> {
        let members = self.members(scope);
        let first = members.partition_point(|&(member, _)| member < name);
        members[first..].iter().take_while(move |&&(member, _)| member == name).map(|&(_, id)| id)
    }

    /// The narrowings of `name` that hold at a byte, the latest first.
    pub fn narrowings_at(&self, name: NameId, at: u32) -> impl Iterator<Item = &Narrowing> {
        const CONSIDERED: usize = 32;
        let end = self.narrowings.partition_point(|narrowing| (narrowing.name, narrowing.bytes.start) <= (name, at));
        let earlier = self.narrowings[..end].iter().rev().take(CONSIDERED);
        earlier.take_while(move |narrowing| narrowing.name == name).filter(move |narrowing| at < narrowing.bytes.end)
    }

    pub fn is_unusual(&self, at: u32) -> bool {
        self.unusual.get(self.unusual.partition_point(|span| span.end <= at)).is_some_and(|span| span.contains(at))
    }

    pub fn attributes_of(&self, def: DefId) -> &[Attribute] {
        let rest = &self.attributes[self.attributes.partition_point(|attribute| attribute.def < def)..];
        &rest[..rest.partition_point(|attribute| attribute.def == def)]
    }

    pub fn documented_type(&self, def: DefId) -> Option<ExprId> {
        let place = self.documented.binary_search_by_key(&def, |(own, _)| *own).ok()?;
        Some(self.documented[place].1)
    }

    /// The text of a string literal, if it is known.
    pub fn string(&self, expr: ExprId) -> Option<&str> {
        match self[expr] {
            Expr::Literal { kind: LiteralKind::String, text, .. } => Some(self.names.text(text?)),
            _ => None,
        }
    }

    pub fn is_item(&self, expr: ExprId, item: crate::LangItem) -> bool {
        matches!(self[expr], Expr::Builtin(name) if self.names.text(name) == item.text())
    }

    /// The name that `expr` ends in: `c` for `a.b.c<T>`.
    pub fn final_name(&self, mut expr: ExprId) -> Option<&str> {
        loop {
            match self[expr] {
                Expr::Name { name, .. } | Expr::Member { name, .. } | Expr::Builtin(name) => {
                    return Some(self.names.text(name));
                }
                Expr::Apply { base, .. } | Expr::Index { base, .. } | Expr::Optional(base) => expr = base,
                _ => return None,
            }
        }
    }

    /// `scope` and those around it, innermost first.
    pub fn scope_chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&inner| self[inner].parent)
    }

    /// The definition whose body directly holds `def`.
    pub fn container(&self, def: DefId) -> Option<DefId> {
        self[self[def].scope].owner
    }

    /// Whether `scope` is the file or a module in it, with no type, function or block between.
    pub fn is_top(&self, scope: ScopeId) -> bool {
        scope == ScopeId::FILE || self[scope].owner.is_some_and(|owner| self[owner].kind == DefKind::Module)
    }

    /// The keyword and the value of an argument, whether it is written `a: 1` or `:a => 1`.
    pub fn keyword(&self, arg: ExprId) -> Option<(&str, ExprId)> {
        match (self[arg], self.content(arg, crate::ContentKind::Items)) {
            (Expr::Labelled { label, value, .. }, _) => Some((self.names.text(label), value)),
            (Expr::Spread, Some(&[key, value])) => match self[*self.content(key, crate::ContentKind::Text)?.first()?] {
                Expr::Literal { kind: crate::LiteralKind::Word, text, .. } => {
                    Some((self.names.text(text?).trim_start_matches(':'), value))
                }
                _ => None,
            },
            _ => None,
        }
    }

    pub fn name_of(&self, def: DefId) -> Option<Name> {
        self[def].name.map(|name| self.names.name(name))
    }

    pub fn push_list(&mut self, items: &[ExprId]) -> ExprList {
        let start = self.lists.len() as u32;
        self.lists.extend_from_slice(items);
        ExprList { start, len: items.len() as u32 }
    }

    pub fn push_expr(&mut self, expr: Expr) -> ExprId {
        self.exprs.push(expr);
        ExprId(self.exprs.len() as u32 - 1)
    }
}

macro_rules! index_by_id {
    ($($id:ty => $table:ident: $item:ty),*) => {$(
        impl Index<$id> for Facts {
            type Output = $item;
            fn index(&self, id: $id) -> &$item {
                &self.$table[id.0 as usize]
            }
        }
        impl std::ops::IndexMut<$id> for Facts {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$table[id.0 as usize]
            }
        }
    )*};
}
index_by_id!(DefId => defs: Def, ScopeId => scopes: Scope, ExprId => exprs: Expr);

impl Index<ExprList> for Facts {
    type Output = [ExprId];
    fn index(&self, list: ExprList) -> &[ExprId] {
        &self.lists[list.start as usize..][..list.len as usize]
    }
}
