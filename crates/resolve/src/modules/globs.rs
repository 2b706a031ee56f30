//! Imports of every name of a module.

use naksh_model::{DefKind, Doubt, Expr, ExprId, Facts, FileId, Flags, Glob, Name, Overloads, ScopeId, Space};

use crate::publish::Table;
use crate::resolver::types::{Module, Origin, Outside, Type};
use crate::resolver::{Meaning, Resolver, Sense, doubt};

impl Resolver<'_> {
    /// What the globs of `scope` bring in as `name`. From inside the scope, those that it does not export count too.
    pub fn in_globs(
        &mut self,
        file: FileId,
        scope: ScopeId,
        name: Name,
        space: Space,
        from_inside: bool,
        seen: &mut Vec<Module>,
    ) -> Meaning {
        let is_wanted = |glob: &Glob| from_inside || glob.flags.contains(Flags::EXPORTED);
        match self.rules(file).globs_only_reexport {
            true => self.in_globs_where(file, scope, name, space, seen, &|_| !from_inside),
            false => self.in_globs_where(file, scope, name, space, seen, &is_wanted),
        }
    }

    /// The same from inside the scope, for a name that stands at byte `at`.
    pub fn in_globs_at(&mut self, file: FileId, scope: ScopeId, at: u32, name: Name, space: Space) -> Meaning {
        let facts = self.facts(file);
        if !self.rules(file).globs_come_in_order {
            return self.in_globs(file, scope, name, space, true, &mut Vec::new());
        }
        self.in_globs_where(file, scope, name, space, &mut Vec::new(), &|glob| start_of(facts, glob) < at)
    }

    fn in_globs_where(
        &mut self,
        file: FileId,
        scope: ScopeId,
        name: Name,
        space: Space,
        seen: &mut Vec<Module>,
        is_wanted: &dyn Fn(&Glob) -> bool,
    ) -> Meaning {
        let facts = self.facts(file);
        let rules = self.rules(file);
        if facts.is_top(scope) {
            self.depend_on(file, |id| Table::Globs.entry(id));
        }
        let is_usable = |glob: &&Glob| {
            if glob.scope != scope || rules.globs_include_text && matches!(facts[glob.module], Expr::Module { .. }) {
                return false;
            }
            is_wanted(glob)
        };
        let mut is_doubtful = false;
        let mut overloads = Meaning::new();
        let usable = facts.globs.iter().enumerate().rev().filter(|(_, glob)| is_usable(glob));
        let unusual = usable.clone().filter(|(_, glob)| glob.flags.contains(Flags::UNUSUAL));
        for (place, glob) in usable.filter(|(_, glob)| !glob.flags.contains(Flags::UNUSUAL)).chain(unusual.clone()) {
            if !self.glob_may_offer(file, place, name) || leaves_out(facts, glob, name) {
                continue;
            }
            let found = self.in_glob(file, glob, name, space, seen);
            match (&found[..], overloads.first_mut()) {
                ([], _) => {}
                ([Sense::Doubt(_)], _) => is_doubtful = true,
                ([Sense::Defs(more)], Some(Sense::Defs(group))) => {
                    for hit in more {
                        if !group.contains(hit) {
                            group.push(*hit);
                        }
                    }
                }
                ([Sense::Defs(_)], None) if space == Space::Callee && self.globs_overload(file) => overloads = found,
                _ => {
                    for (_, other) in unusual {
                        let rivals = self.in_glob(file, other, name, space, seen);
                        self.note_variants(&found, &rivals);
                    }
                    return found;
                }
            }
        }
        if is_doubtful && overloads.is_empty() { doubt(Doubt::UnresolvedImport) } else { overloads }
    }

    fn globs_overload(&self, file: FileId) -> bool {
        self.dialect(file).implicit_this && self.dialect(file).overloads != Overloads::Merged
    }

    fn in_glob(&mut self, file: FileId, glob: &Glob, name: Name, space: Space, seen: &mut Vec<Module>) -> Meaning {
        let family = self.family(file);
        let takes_variants_only = family.rules().globs_take_variants_only;
        let source = self.meaning(file, glob.module, Space::Any);
        let ty = self.value_of(&source);
        match self.types.get(ty) {
            Type::Module(Module::Shared(package)) if glob.flags.contains(Flags::SELF_NAMED) => {
                if family.own_name_of(self, package) == Some(name) { source } else { Meaning::new() }
            }
            _ if glob.flags.contains(Flags::SELF_NAMED) => Meaning::new(),
            Type::Module(Module::Shared(namespace)) => self.in_namespace(file, namespace, name, space),
            Type::Module(module) if !seen.contains(&module) && family.glob_takes(self, &module, name) => {
                seen.push(module.clone());
                let is_written_as_path = matches!(self.facts(file)[glob.module], Expr::Module { .. });
                let public_only = !is_written_as_path && !family.glob_takes_private(self, file, &module);
                self.deeper(|this| this.find_export(&module, name, space, public_only, seen)).unwrap_or_default()
            }
            Type::Outside(Outside::Named { origin, .. }) if self.may_come_back(file, origin, name) => {
                doubt(Doubt::UndeclaredImport)
            }
            Type::Outside(Outside::Named { path, .. }) if !takes_variants_only => {
                self.in_standard_module(file, path, name, space)
            }
            Type::Class(_) | Type::Instance { .. } => {
                let mut found = self.own_member(ty, name, space);
                if takes_variants_only {
                    found.retain(
                        |sense| matches!(sense, Sense::Defs(group) if self.def(group[0].def).kind == DefKind::Variant),
                    );
                }
                found
            }
            Type::Unknown if !source.is_empty() => doubt(Doubt::UnresolvedImport),
            _ => Meaning::new(),
        }
    }

    /// Where the names come from that `module` takes whole from outside, if it does.
    pub(super) fn origin_of_globs(&mut self, module: &Module) -> Option<Origin> {
        let (file, scope) = self.body_of(module)?;
        let mut found = None;
        for glob in self.facts(file).globs.iter().filter(|glob| glob.scope == scope) {
            let source = self.value(file, glob.module);
            if !matches!(self.types[source], Type::Outside(_)) {
                continue;
            }
            let origin = self.origin_of(source).unwrap_or(Origin::UNNAMED);
            if origin == Origin::Undeclared {
                return Some(origin);
            }
            found = Some(if found.is_none() { origin } else { Origin::UNNAMED });
        }
        found
    }
}

/// The byte at which the path of a glob starts.
pub(crate) fn start_of(facts: &Facts, glob: &Glob) -> u32 {
    let mut part = glob.module;
    loop {
        match facts[part] {
            Expr::Member { object: inner, .. } | Expr::Keyed { value: inner, .. } => part = inner,
            Expr::Name { at, .. } => return at.byte(),
            _ => return 0,
        }
    }
}

/// A glob of a keyed module leaves out the members that are its entries. With `NAMED_ONLY`, it leaves out all others.
pub(crate) fn leaves_out(facts: &Facts, glob: &Glob, name: Name) -> bool {
    let Expr::Keyed { entries, .. } = facts[glob.module] else { return false };
    let is_named =
        |&entry: &ExprId| matches!(facts[entry], Expr::Member { name: own, .. } if facts.names.name(own) == name);
    facts[entries].iter().any(is_named) != glob.flags.contains(Flags::NAMED_ONLY)
}
