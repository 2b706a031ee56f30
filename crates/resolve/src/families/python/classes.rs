//! What a class's bases, metaclass and decorators make of it.

use std::rc::Rc;

use naksh_model::{Attribute, DefKind, Expr, ExprId, FileId, Flags, Name, Space, last_name};
use rustc_hash::FxHashMap;

use super::standard;
use crate::checks::MadeConstructor;
use crate::families::is_among;
use crate::resolver::types::{DefRef, Origin, Outside, Ty, Type};
use crate::resolver::{Resolver, Sense};

/// The hidden member in which the rules keep a class's metaclass.
const METACLASS: &str = "metaclass=";

/// What is known of each class that the file being resolved has asked about.
#[derive(Default)]
pub(crate) struct Classes {
    makeups: FxHashMap<DefRef, Makeup>,
    pub(super) constructors: FxHashMap<DefRef, Option<Rc<MadeConstructor>>>,
}

/// How the fields of a class become the parameters of its constructor.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Dataclass,
    /// A dataclass of pydantic, or of a decorator under `dataclass_transform`.
    Validated,
    Attrs,
    NamedTuple,
    TypedDict,
    /// Of pydantic, or of a base or metaclass under `dataclass_transform`.
    Model,
}

/// Of a class with all its bases.
#[derive(Clone, Copy, Default)]
pub(super) struct Makeup {
    /// A base, metaclass or decorator may add or change anything.
    pub is_opaque: bool,
    /// It answers for, or sets, members that it does not declare.
    pub is_dynamic: bool,
    /// It hides `__getattr__` from type checkers, and so says that what it declares is all that may be used.
    pub is_strict: bool,
    /// One of the workspace that says how constructors are made.
    pub metaclass: Option<DefRef>,
    /// A call of it may not run its `__init__`, or may give something else.
    pub has_new: bool,
    /// It refuses to have instances while a method is abstract.
    pub enforces_abstract: bool,
    pub is_enum: bool,
    pub is_exception: bool,
    /// It derives from a string, a number or a collection.
    pub is_value: bool,
    /// The style that a base gives to all that derive from it.
    pub style: Option<Style>,
}

impl Makeup {
    pub fn has_standard_member(self, name: &str) -> bool {
        let is_private = name.starts_with('_');
        let is_model = self.style == Some(Style::Model);
        is_among(standard::OF_OBJECTS, name)
            || self.is_value && is_among(standard::OF_VALUES, name)
            || self.is_exception && is_among(standard::OF_EXCEPTIONS, name)
            || self.is_enum && (is_private || is_among(standard::OF_ENUMS, name))
            || is_model && (name.starts_with("model_") || is_among(standard::OF_MODELS, name))
    }

    fn add_standard_base(&mut self, package: &str, name: &str) {
        match (package, name) {
            (_, "object" | "Generic") => {}
            (_, "ABC" | "Protocol") => self.enforces_abstract = true,
            (_, "NamedTuple") => (self.style, self.is_value) = (Some(Style::NamedTuple), true),
            (_, "TypedDict") => (self.style, self.is_value) = (Some(Style::TypedDict), true),
            ("pydantic", "BaseModel" | "GenericModel") => {
                (self.style, self.enforces_abstract) = (Some(Style::Model), true)
            }
            ("sqlmodel", "SQLModel") => (self.style, self.is_dynamic) = (Some(Style::Model), true),
            ("enum" | "", "Enum") => self.is_enum = true,
            ("enum", "IntEnum" | "StrEnum" | "Flag" | "IntFlag") => (self.is_enum, self.is_value) = (true, true),
            ("", "type" | "property" | "staticmethod" | "classmethod") => self.is_opaque = true,
            ("", _) if ["Error", "Exception", "Warning"].iter().any(|ending| name.ends_with(ending)) => {
                self.is_exception = true
            }
            ("", _) if name.starts_with(char::is_lowercase) => self.is_value = true,
            ("prelude" | "collections" | "typing" | "typing_extensions", _) => self.is_value = true,
            _ => self.is_opaque = true,
        }
    }
}

pub(super) fn makeup(resolver: &mut Resolver, class: DefRef) -> Makeup {
    if let Some(&known) = resolver.memo.classes.makeups.get(&class) {
        return known;
    }
    let instance = resolver.instance(class, &[]);
    let lineage = resolver.lineage(instance);
    let mut makeup = Makeup { is_opaque: lineage.has_unknown, ..Makeup::default() };
    let mut sets_members = false;
    for def in lineage.ancestors.iter().map(|ancestor| ancestor.def) {
        if resolver.world.is_prelude(def.file) {
            let name = resolver.spelling(def);
            makeup.add_standard_base(if matches!(name, "Enum" | "Exception") { "" } else { "prelude" }, name);
            continue;
        }
        add_header(resolver, def, &mut makeup);
        for special in ["__getattr__", "__getattribute__", "__get__"] {
            let Some(method) = resolver.declared_by(def, Name::of(special)) else { continue };
            if resolver.def(method).flags.contains(Flags::UNCHECKED) {
                makeup.is_strict = true;
            } else {
                makeup.is_dynamic = true;
            }
        }
        makeup.has_new |= resolver.declared_by(def, Name::of("__new__")).is_some();
        sets_members |= resolver.def(def).flags.contains(Flags::INCOMPLETE);
    }
    makeup.is_dynamic |= sets_members && !makeup.is_strict;
    resolver.memo.classes.makeups.insert(class, makeup);
    makeup
}

fn add_header(resolver: &mut Resolver, class: DefRef, makeup: &mut Makeup) {
    let facts = resolver.facts(class.file);
    for &base in resolver.def(class).bases() {
        let ty = resolver.ty(class.file, base);
        match resolver.types[ty] {
            Type::Outside(_) => match outside_name(resolver, class.file, base) {
                Some((package, name)) => makeup.add_standard_base(&package, name),
                None => makeup.is_opaque = true,
            },
            Type::Instance { def, .. } if is_transform(resolver, def) => makeup.style = Some(Style::Model),
            _ => {}
        }
    }
    for decorator in facts.attributes_of(class.id) {
        makeup.is_opaque |= !is_plain(resolver, class.file, decorator);
    }
    let metaclass = resolver.declared_by(class, Name::of(METACLASS)).and_then(|member| resolver.def(member).value);
    let Some(metaclass) = metaclass else { return };
    let ty = resolver.ty(class.file, metaclass);
    match resolver.types[ty] {
        Type::Instance { def, .. } if is_transform(resolver, def) => {
            makeup.style = Some(Style::Model);
            makeup.metaclass = Some(def);
        }
        Type::Outside(_) if facts.final_name(metaclass) == Some("ABCMeta") => makeup.enforces_abstract = true,
        _ => makeup.is_opaque = true,
    }
}

fn is_transform(resolver: &Resolver, def: DefRef) -> bool {
    let facts = resolver.facts(def.file);
    let mut decorators = facts.attributes_of(def.id).iter();
    decorators.any(|decorator| last_name(facts.names.text(decorator.name)) == "dataclass_transform")
}

/// The package and the name of what `expr` names outside the workspace. The package of a builtin is empty.
fn outside_name<'w>(resolver: &mut Resolver<'w>, file: FileId, mut expr: ExprId) -> Option<(Box<str>, &'w str)> {
    let facts = resolver.facts(file);
    while let Expr::Apply { base, .. } | Expr::Index { base, .. } = facts[expr] {
        expr = base;
    }
    let written = facts.final_name(expr)?;
    let value = resolver.value(file, expr);
    let Type::Outside(Outside::Named { name, origin: Origin::Package(package), .. }) = resolver.types[value] else {
        return None;
    };
    let package = package.map_or_else(Box::default, |package| resolver.packages[usize::from(package)].clone());
    // An import may have renamed it.
    let text = match name == Name::of(written) {
        true => written,
        false => {
            ["BaseModel", "TypedDict", "dataclass", "define"].into_iter().find(|&known| Name::of(known) == name)?
        }
    };
    (!package.is_empty() || is_among(standard::BUILTINS, text)).then_some((package, text))
}

/// The style in which a decorator makes a constructor for its class.
pub(super) fn style_of(resolver: &mut Resolver, file: FileId, decorator: &Attribute) -> Option<Style> {
    let callee = decorator.callee?;
    if let Some((package, name)) = outside_name(resolver, file, callee) {
        return match (&*package, name) {
            ("dataclasses", "dataclass") => Some(Style::Dataclass),
            ("pydantic", "dataclass") => Some(Style::Validated),
            ("attr" | "attrs", "define" | "frozen" | "mutable" | "dataclass") => Some(Style::Attrs),
            _ => None,
        };
    }
    let [Sense::Defs(group)] = &resolver.meaning(file, callee, Space::Any)[..] else { return None };
    group.iter().any(|hit| is_transform(resolver, hit.def)).then_some(Style::Validated)
}

/// Whether a decorator is known to give back what it was given, or something that is used in the same way.
pub(super) fn is_plain(resolver: &mut Resolver, file: FileId, decorator: &Attribute) -> bool {
    let Some(callee) = decorator.callee else { return false };
    if let Some((package, name)) = outside_name(resolver, file, callee) {
        let is_known = package.is_empty()
            || super::is_standard(&package)
            || matches!(&*package, "typing_extensions" | "attr" | "attrs" | "pydantic");
        return is_known && is_among(standard::PLAIN_DECORATORS, name);
    }
    let [Sense::Defs(group)] = &resolver.meaning(file, callee, Space::Any)[..] else {
        return matches!(resolver.facts(file).final_name(callee), Some("setter" | "deleter"));
    };
    let function = group[0];
    if resolver.def(function.def).kind != DefKind::Function {
        return false;
    }
    if is_transform(resolver, function.def) || decorator.args.len == 0 && is_identity(resolver, function.def) {
        return true;
    }
    let made = resolver.result(function.def);
    matches!(&resolver.types[made], Type::Function(_))
        && resolver.signature(made).is_some_and(|inner| is_identity(resolver, inner.def))
}

/// Whether the types of a decorator say that it gives a function with the parameters of the one that it is given.
pub(super) fn keeps_parameters(resolver: &mut Resolver, file: FileId, decorator: &Attribute) -> bool {
    let Some(callee) = decorator.callee else { return false };
    let mut ty = resolver.value(file, callee);
    // It may be what a call gives.
    for _ in 0..2 {
        let Some(function) = resolver.signature(ty) else { return false };
        ty = resolver.result(function.def);
        let Some(&first) = resolver.def(function.def).params().first() else { continue };
        let given = resolver.def_value(function.def.sibling(first));
        if let Some(parameters) = parameter_specification(resolver, given) {
            return parameter_specification(resolver, ty) == Some(parameters);
        }
    }
    false
}

/// `P` of `Callable[P, R]`.
fn parameter_specification(resolver: &mut Resolver, callable: Ty) -> Option<Ty> {
    let Type::Function(group) = resolver.types.get(callable) else { return None };
    let first = group[0].def.sibling(*resolver.def(group[0].def).params().first()?);
    let ty = resolver.def_value(first);
    (resolver.def(first).flags.contains(Flags::VARIADIC) && matches!(resolver.types[ty], Type::Param(_))).then_some(ty)
}

/// Whether a function returns its first argument, by its types or by its code.
fn is_identity(resolver: &mut Resolver, function: DefRef) -> bool {
    let (facts, def) = (resolver.facts(function.file), resolver.def(function));
    let Some(&first) = def.params().first() else { return false };
    if def.value.is_some() {
        let result = resolver.result(function);
        return matches!(resolver.types[result], Type::Param(_))
            && resolver.def_value(function.sibling(first)) == result;
    }
    let (Some(shape), Some(name)) = (&def.shape, facts.name_of(first)) else { return false };
    let is_it = |&result: &ExprId| matches!(facts[result], Expr::Name { name, .. } if Some(name) == facts[first].name);
    !shape.results.is_empty() && shape.results.iter().all(is_it) && facts.defs_named(shape.body, name).count() == 1
}

/// The first method, by name, that is abstract and has no implementation.
pub(super) fn abstract_method(resolver: &mut Resolver, class: DefRef) -> Option<DefRef> {
    let makeup = makeup(resolver, class);
    if !makeup.enforces_abstract || makeup.is_opaque || makeup.has_new || makeup.is_value || makeup.is_exception {
        return None;
    }
    let instance = resolver.instance(class, &[]);
    let lineage = resolver.lineage(instance);
    let mut left = Vec::new();
    for holder in lineage.ancestors.iter().map(|ancestor| ancestor.def) {
        let facts = resolver.facts(holder.file);
        for id in resolver.def(holder).body().into_iter().flat_map(|body| facts.defs_in(body)) {
            let Some(name) = facts.name_of(id).filter(|_| facts[id].flags.contains(Flags::ABSTRACT)) else { continue };
            let mut declared = lineage.ancestors.iter().filter_map(|other| resolver.declared_by(other.def, name));
            if declared.find(|&def| !resolver.def(def).flags.contains(Flags::ASSIGNED)) == Some(holder.sibling(id)) {
                left.push(holder.sibling(id));
            }
        }
    }
    left.into_iter().min_by_key(|&method| resolver.spelling(method))
}
