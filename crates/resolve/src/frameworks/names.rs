//! The names from outside the workspace that an expression stands for, such as `express.Router.get`.
//!
//! It follows imports, variables, declared types, members, calls and bases, and stops at the import that leaves the
//! workspace. So a name is the same whether or not the library's declarations can be read. A name that nothing binds
//! gives itself, and one name for each glob that may have brought it in.

use std::rc::Rc;

use naksh_model::{
    Attribute, DefKind, Expr, ExprId, Facts, FileId, Flags, Glob, Name, NameId, OutsideNames, ScopeId, Space,
};
use smallvec::{SmallVec, smallvec};

use crate::modules::Target;
use crate::publish::Table;
use crate::resolver::types::{DefRef, Module, Ty, Type};
use crate::resolver::{Meaning, Resolver, Sense};

/// What an expression may be. Empty if it is the workspace's own through and through, or unknown.
pub(crate) type Names = SmallVec<[Rc<str>; 2]>;

const MAX_NAMES: usize = 48;
const MAX_NAME_BYTES: usize = 240;

impl Resolver<'_> {
    /// Whether `expr` is one of `wanted`. It costs next to nothing unless its last name is that of one of them.
    pub fn is_outside(&mut self, file: FileId, expr: ExprId, wanted: &OutsideNames) -> bool {
        self.last_names(file, expr).iter().any(|&last| wanted.may_end_in(last))
            && self.outside_names(file, expr).iter().any(|name| wanted.has(name))
    }

    /// Whether an attribute, decorator or annotation is one of `wanted`.
    pub fn is_outside_attribute(&mut self, file: FileId, attribute: &Attribute, wanted: &OutsideNames) -> bool {
        match attribute.callee {
            Some(callee) => self.is_outside(file, callee, wanted),
            None => wanted.has(&self.facts(file).names.text(attribute.name).replace("::", ".")),
        }
    }

    /// Whether one of `wanted` is a base of `class`, or of one of its bases in the workspace.
    pub fn derives_from_outside(&mut self, class: DefRef, wanted: &OutsideNames) -> bool {
        self.outside_bases(class).iter().any(|name| wanted.has(name))
    }

    /// The name that `expr` ends in, and the one that it had if an import has changed it.
    pub fn last_names(&self, file: FileId, expr: ExprId) -> SmallVec<[Name; 2]> {
        let facts = self.facts(file);
        let head = without_arguments(facts, expr);
        let mut names = SmallVec::from_iter(last_name_of(facts, head));
        if let Expr::Name { name, scope, .. } = facts[head]
            && let Some(target) = self.import_named(file, scope, name)
            && !matches!(facts[target], Expr::Name { .. })
        {
            names.extend(last_name_of(facts, without_arguments(facts, target)));
        }
        names
    }

    pub fn outside_names(&mut self, file: FileId, expr: ExprId) -> Names {
        if let Some(known) = self.memo.frameworks.names.get(&(file, expr)) {
            return known.clone();
        }
        self.memo.frameworks.names.insert((file, expr), Names::new());
        let names = tidy(self.deeper(|this| this.find_outside_names(file, expr)).unwrap_or_default());
        self.memo.frameworks.names.insert((file, expr), names.clone());
        names
    }

    /// The outside types from which `class` derives, at any distance.
    pub fn outside_bases(&mut self, class: DefRef) -> Names {
        if let Some(known) = self.memo.frameworks.bases.get(&class) {
            return known.clone();
        }
        self.memo.frameworks.bases.insert(class, Names::new());
        let names = tidy(self.names_of_all(class.file, self.def(class).bases()));
        self.memo.frameworks.bases.insert(class, names.clone());
        names
    }

    /// The definitions of the workspace that a name or a member stands for.
    pub fn own_defs(&mut self, file: FileId, expr: ExprId) -> SmallVec<[DefRef; 2]> {
        let meaning = self.meaning(file, expr, Space::Any);
        self.own_among(meaning)
    }

    pub fn own_among(&mut self, mut meaning: Meaning) -> SmallVec<[DefRef; 2]> {
        if let [Sense::Value(module)] = meaning[..] {
            meaning = self.assigned_export(module).unwrap_or(meaning);
        }
        let mut defs = SmallVec::new();
        for sense in meaning {
            if let Sense::Defs(group) = sense {
                defs.extend(group.iter().map(|hit| hit.def).filter(|&def| self.is_own(def)));
            }
        }
        defs
    }

    fn names_of_all(&mut self, file: FileId, exprs: &[ExprId]) -> Names {
        exprs.iter().flat_map(|&expr| self.outside_names(file, expr)).collect()
    }

    fn find_outside_names(&mut self, file: FileId, expr: ExprId) -> Names {
        let facts = self.facts(file);
        match facts[expr] {
            Expr::Root => smallvec!["".into()],
            Expr::Module { specifier, scope } => self.names_of_module(file, expr, scope, facts.names.text(specifier)),
            Expr::Name { name, scope, .. } => self.names_of_name(file, expr, scope, name),
            Expr::Member { object, name, .. } => self.names_of_member(file, expr, object, name),
            Expr::Call { callee, .. } => self.names_of_result(file, callee),
            Expr::Instance(ty) => {
                let mut names = self.outside_names(file, ty);
                if names.is_empty() {
                    names = self.names_of_all(file, facts.initial(expr).as_slice());
                }
                self.as_given(file, names)
            }
            Expr::Def(id) => self.names_of_def(DefRef { file, id }),
            Expr::This(scope) | Expr::Super(scope) => {
                let this = self.this(file, scope);
                self.names_of_type(this)
            }
            Expr::Apply { base: inner, .. }
            | Expr::Index { base: inner, .. }
            | Expr::TypeOf(inner)
            | Expr::ClassOf(inner)
            | Expr::Await(inner)
            | Expr::Optional(inner)
            | Expr::Roughly(inner)
            | Expr::Nth { tuple: inner, index: 0 }
            | Expr::Labelled { value: inner, .. }
            | Expr::Keyed { value: inner, .. } => self.outside_names(file, inner),
            Expr::Union(parts) | Expr::Intersection(parts) | Expr::First(parts) => {
                self.names_of_all(file, &facts[parts])
            }
            _ => Names::new(),
        }
    }

    fn names_of_module(&mut self, file: FileId, expr: ExprId, scope: ScopeId, specifier: &str) -> Names {
        let is_outside = self.frameworks(file).any(|framework| framework.owns(specifier))
            || matches!(self.family(file).find_module(self, file, scope, specifier), Target::Outside(_));
        if is_outside { smallvec![specifier.into()] } else { self.names_of_own(file, expr).unwrap_or_default() }
    }

    /// What the import names by which `name` is bound, if it is by one.
    fn import_named(&self, file: FileId, scope: ScopeId, name: NameId) -> Option<ExprId> {
        let facts = self.facts(file);
        let name = facts.names.name(name);
        let mut bindings = facts.scope_chain(scope).flat_map(|scope| facts.defs_named(scope, name));
        let is_member = |id| facts.container(id).is_some_and(|holder| facts[holder].kind.has_members());
        let nearest = bindings.find(|&id| !facts[id].flags.contains(Flags::UNSCOPED) && !is_member(id))?;
        facts[nearest].value.filter(|_| facts[nearest].kind == DefKind::Alias)
    }

    /// `None` if `expr` names nothing of the workspace.
    fn names_of_own(&mut self, file: FileId, expr: ExprId) -> Option<Names> {
        let mut defs = self.own_defs(file, expr);
        defs.retain(|def| self.def(*def).kind != DefKind::Module);
        (!defs.is_empty()).then(|| defs.into_iter().flat_map(|def| self.names_of_def(def)).collect())
    }

    fn names_of_name(&mut self, file: FileId, expr: ExprId, scope: ScopeId, name: NameId) -> Names {
        let facts = self.facts(file);
        if let Some(names) = self.names_of_own(file, expr) {
            return names;
        }
        if let Some(target) = self.import_named(file, scope, name) {
            return self.outside_names(file, target);
        }
        let text = facts.names.text(name);
        let mut names: Names = smallvec![text.into()];
        for glob in facts.globs.iter().filter(|glob| facts.scope_chain(scope).any(|around| around == glob.scope)) {
            names.extend(self.names_in_glob(file, glob, text, &mut Vec::new()));
        }
        if self.rules(file).has_project_globs {
            let mut others = self.publishers(Table::project_globs()).to_vec();
            others.sort_by_key(|&other| self.path(other));
            for other in others {
                self.depend_on(other, |id| Table::Globs.entry(id));
                for glob in self.facts(other).globs.iter().filter(|glob| glob.flags.contains(Flags::EXPORTED)) {
                    names.extend(self.names_in_glob(other, glob, text, &mut Vec::new()));
                }
            }
        }
        names.extend(self.frameworks(file).flat_map(|framework| &framework.implicit).map(|outer| join(outer, text)));
        if self.dialect(file).implicit_this {
            let this = self.this(file, scope);
            names.extend(self.names_of_type(this).iter().map(|base| join(base, text)));
        }
        names
    }

    fn names_in_glob(&mut self, file: FileId, glob: &Glob, text: &str, seen: &mut Vec<Module>) -> Names {
        let mut modules = self.outside_names(file, glob.module);
        if glob.flags.contains(Flags::SELF_NAMED) {
            // The last part of its path may be a version.
            modules.retain(|module| module.rsplit('/').take(2).any(|part| part == text));
            return modules;
        }
        if modules.is_empty() {
            let module = self.value(file, glob.module);
            return self.names_of_export(module, text, seen);
        }
        modules.iter().map(|module| join(module, text)).collect()
    }

    /// For a name that a module of the workspace has itself taken from outside.
    fn names_of_export(&mut self, module: Ty, text: &str, seen: &mut Vec<Module>) -> Names {
        let Type::Module(module) = self.types.get(module) else { return Names::new() };
        let Some((file, scope)) = self.body_of(&module).filter(|_| !seen.contains(&module)) else {
            return Names::new();
        };
        seen.push(module);
        let facts = self.facts(file);
        let name = Name::of(text);
        self.depend_on(file, |id| id.join(name));
        self.depend_on(file, |id| Table::Globs.entry(id));
        let mut names = Names::new();
        for id in facts.defs_named(scope, name) {
            names.extend(self.names_of_def(DefRef { file, id }));
        }
        if facts.defs_named(scope, name).next().is_none() {
            for glob in facts.globs.iter().filter(|glob| glob.scope == scope) {
                names.extend(self.deeper(|this| this.names_in_glob(file, glob, text, seen)).unwrap_or_default());
            }
        }
        names
    }

    fn names_of_member(&mut self, file: FileId, expr: ExprId, object: ExprId, name: NameId) -> Names {
        let facts = self.facts(file);
        let text = facts.names.text(name);
        let mut outer = self.outside_names(file, object);
        let is_imported = matches!(facts[object], Expr::Module { specifier, .. }
            if outer.first().is_some_and(|module| **module == *facts.names.text(specifier)));
        if is_imported {
            return if text == "default" { outer } else { smallvec![join(&outer[0], text)] };
        }
        if let Some(names) = self.names_of_own(file, expr) {
            return names;
        }
        if outer.is_empty() {
            let holder = self.value(file, object);
            if matches!(self.types[holder], Type::Module(_)) {
                return self.names_of_export(holder, text, &mut Vec::new());
            }
            outer = self.names_of_type(holder);
        }
        outer.iter().map(|outer| join(outer, text)).collect()
    }

    /// A function of the workspace is not what it returns, so only a call of it has those names.
    fn names_of_result(&mut self, file: FileId, callee: ExprId) -> Names {
        let head = match self.facts(file)[callee] {
            Expr::Apply { base, .. } => base,
            _ => callee,
        };
        let mut names = self.outside_names(file, head);
        if names.is_empty() {
            for function in self.own_defs(file, head) {
                names.extend(self.names_returned_by(function));
            }
        }
        self.as_given(file, names)
    }

    fn names_returned_by(&mut self, function: DefRef) -> Names {
        let def = self.def(function);
        match (def.value, &def.shape) {
            _ if def.kind != DefKind::Function => Names::new(),
            (Some(declared), _) => self.outside_names(function.file, declared),
            (None, Some(shape)) => self.names_of_all(function.file, &shape.results),
            (None, None) => Names::new(),
        }
    }

    fn names_of_def(&mut self, at: DefRef) -> Names {
        let def = self.def(at);
        match def.kind {
            kind if kind.has_members() => self.outside_bases(at),
            DefKind::Function if def.flags.contains(Flags::GETTER) => self.names_returned_by(at),
            kind if kind.is_callable() => Names::new(),
            _ => self.names_of_all(at.file, def.value.as_slice()),
        }
    }

    fn names_of_type(&mut self, ty: Ty) -> Names {
        let instance = if let Type::Class(instance) = self.types[ty] { instance } else { ty };
        let apparent = self.apparent(instance);
        match self.types[apparent] {
            Type::Instance { def, .. } if self.is_own(def) => self.outside_bases(def),
            _ => Names::new(),
        }
    }

    /// The names of the values that come from functions or types of these names.
    fn as_given(&self, file: FileId, mut names: Names) -> Names {
        for name in &mut names {
            let mut gifts = self.frameworks(file).flat_map(|framework| &framework.gives);
            if let Some((given, _)) = gifts.find(|(_, givers)| givers.has(name)) {
                *name = given.as_str().into();
            }
        }
        names
    }
}

/// `a` of `a<T>` or `a[T]`.
fn without_arguments(facts: &Facts, mut expr: ExprId) -> ExprId {
    while let Expr::Apply { base, .. } | Expr::Index { base, .. } = facts[expr] {
        expr = base;
    }
    expr
}

/// A default export goes by the name of its module.
fn last_name_of(facts: &Facts, expr: ExprId) -> Option<Name> {
    match facts[expr] {
        Expr::Member { object, name, .. }
            if matches!(facts[object], Expr::Module { .. }) && facts.names.text(name) == "default" =>
        {
            last_name_of(facts, object)
        }
        Expr::Member { name, .. } | Expr::Name { name, .. } => Some(facts.names.name(name)),
        Expr::Module { specifier, .. } => Some(Name::of(naksh_model::last_name(facts.names.text(specifier)))),
        _ => None,
    }
}

fn join(outer: &str, name: &str) -> Rc<str> {
    if outer.is_empty() { name.into() } else { format!("{outer}.{name}").into() }
}

fn tidy(names: Names) -> Names {
    let mut kept = Names::new();
    for name in names {
        if kept.len() < MAX_NAMES && name.len() <= MAX_NAME_BYTES && !kept.contains(&name) {
            kept.push(name);
        }
    }
    kept
}
