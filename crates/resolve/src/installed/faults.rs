//! Uses of something that the installed version of a library lacks.
//!
//! Invariant: only what is proven is reported. The usual checks find most of it; all that could put it right and that
//! they do not know of, since it lies among the libraries, is ruled out here.

use naksh_model::{
    Certainty, DefKind, Doubt, Expr, ExprId, Fault, FaultKind, FileId, Flags, Flaw, LangItem, LinkKind, Name, ScopeId,
    Space, Use,
};

use super::shelf::Reached;
use crate::checks::nearest;
use crate::publish::Table;
use crate::resolver::types::{DefRef, Module, Ty, Type};
use crate::resolver::{Meaning, Resolver, Sense};

type Body = (FileId, ScopeId);

impl<'w> Resolver<'w> {
    pub(super) fn fault_against_library(
        &mut self,
        mention: &Use,
        doubt: Option<Doubt>,
        meaning: &Meaning,
    ) -> Option<Fault> {
        let facts = self.facts(self.home);
        let is_found =
            meaning.iter().any(|sense| matches!(sense, Sense::Defs(_)) || self.library_behind(sense).is_some());
        let kind = match facts[self.head_of(mention)] {
            _ if self.has_library_definition(meaning) => self.misfit_of_library(mention, doubt)?,
            _ if is_found || doubt == Some(Doubt::UnknownReceiver) => return None,
            Expr::Module { specifier, .. } => self.lacking_module(facts.names.text(specifier))?,
            Expr::Member { object, .. } => {
                let holder = self.value(self.home, object);
                match self.types.get(holder) {
                    Type::Module(module) => self.lacking_export(mention, object, &module, doubt)?,
                    _ => self.lacking_member_of_library(mention, holder, doubt)?,
                }
            }
            _ => return None,
        };
        let fault = self.fault_of(mention, (kind, Certainty::Proven));
        (fault.certainty == Certainty::Proven && !self.is_for_other_versions(mention)).then_some(fault)
    }

    /// Code that works with several versions of a library asks which one it has.
    fn is_for_other_versions(&mut self, mention: &Use) -> bool {
        let Some(sight) = &self.sight else { return true };
        let facts = self.facts(self.home);
        let words = sight.packaging.version_tests;
        let is_in_branch = |def: &naksh_model::Def| {
            def.kind == DefKind::Alias
                && def.reach.is_some_and(|reach| reach.until != u32::MAX && mention.at < reach.until)
                && (mention.kind == LinkKind::Import && mention.at < def.span.end || def.span.contains(mention.at))
        };
        let may_choose = !words.is_empty()
            && (facts.uses.iter().any(|other| words.contains(&facts.names.text(other.name)))
                || facts.defs.iter().any(is_in_branch)
                || self.is_quoted_here(facts.names.text(mention.name)));
        may_choose || !self.family(self.home).is_in_every_build(self, mention.at)
    }

    /// What the usual checks prove of the use.
    fn proven(&mut self, mention: &Use, doubt: Option<Doubt>) -> Option<FaultKind> {
        self.check_use(mention, doubt).filter(|fault| fault.certainty == Certainty::Proven).map(|fault| fault.kind)
    }

    /// Whether what a library's file declares is all that the project has of it, as far as `word` goes.
    fn is_final(&self, file: FileId, word: Option<&str>) -> bool {
        let Some(sight) = self.sight.as_ref() else { return false };
        let (source, path) = (&sight.shelf.source, &sight.shelf.get(file).file.path);
        !self.facts(file).has_syntax_errors
            && !source.may_differ(sight.project, path)
            && !word.is_some_and(|word| source.may_add(sight.project, path, word))
    }

    /// Whether the file is held to what libraries declare. Without types, it may use whatever is there when it runs.
    fn is_held_to_declarations(&self) -> bool {
        let family = self.family(self.home);
        let takes_extensions = family.class_rules().is_some_and(|rules| rules.extensions_take_calls);
        !takes_extensions && (family.structure().is_none() || self.is_typed(self.home))
    }

    /// The workspace may declare a module of a library, or add to one.
    fn may_be_declared_here(&mut self, text: &str) -> bool {
        let entry = Table::TopLevel.entry_in(self.dialect(self.home), Name::of(text));
        self.rules(self.home).declarations_merge && !self.publishers(entry).is_empty()
    }

    fn lacking_module(&mut self, specifier: &str) -> Option<FaultKind> {
        let is_missing = matches!(self.reach(self.home, specifier), Reached::Missing);
        let module = self.load(self.home, ScopeId::FILE, specifier);
        let is_dependency = matches!(module[..], [Sense::Value(ty)] if self.origin_of(ty).is_some());
        (is_missing && is_dependency && !self.may_be_declared_here(specifier)).then_some(FaultKind::MissingModule)
    }

    fn misfit_of_library(&mut self, mention: &Use, doubt: Option<Doubt>) -> Option<FaultKind> {
        if !self.has_arguments_to_count(mention) || !self.is_held_to_declarations() {
            return None;
        }
        let callee = self.callees(self.home, mention.expr).misfit?.def;
        if !self.is_library(callee.file) {
            return None;
        }
        let kind = self.proven(mention, doubt)?;
        let FaultKind::Misfit { flaw, .. } = &kind else { return None };
        // Another declaration of the type may have another overload.
        let word = self.rules(self.home).declarations_merge.then(|| self.spelling(callee));
        (*flaw != Flaw::Other && self.is_final(callee.file, word)).then_some(kind)
    }

    fn lacking_member_of_library(&mut self, mention: &Use, receiver: Ty, doubt: Option<Doubt>) -> Option<FaultKind> {
        let text = self.facts(self.home).names.text(mention.name);
        let is_open_to_all = self.rules(self.home).members_come_from_anywhere;
        // Any library may give an attribute to the objects of another.
        if !self.is_held_to_declarations() || is_open_to_all && mention.kind != LinkKind::Call {
            return None;
        }
        let owner = self.class_behind(receiver).filter(|owner| !self.world.is_prelude(owner.file))?;
        let instance = self.instance(owner, &[]);
        let lineage = self.lineage(instance);
        let takes_any_key = self.declaration_in(&lineage, LangItem::Index.name()).is_some();
        if lineage.has_unknown || takes_any_key {
            return None;
        }
        let kind = self.proven(mention, doubt).filter(|kind| matches!(kind, FaultKind::MissingMember { .. }))?;
        let mut bodies: Vec<DefRef> = lineage.ancestors.iter().map(|ancestor| ancestor.def).collect();
        bodies.retain(|body| self.is_library(body.file));
        let is_whole = |body: DefRef| self.is_final(body.file, Some(text)) && self.has_all_extensions(body);
        bodies.into_iter().all(is_whole).then_some(kind)
    }

    /// Whether all that its package adds to a library's type has been found.
    fn has_all_extensions(&mut self, ty: DefRef) -> bool {
        let has_extensions = self.sight.as_ref().is_some_and(|sight| sight.packaging.has_extensions);
        let Some(name) = self.name_of(ty).filter(|_| has_extensions) else { return true };
        let extensions = self.installed_extensions(ty, Table::Extension.entry_in(self.dialect(ty.file), name));
        self.is_final(ty.file, Some(self.spelling(ty)))
            && extensions.into_iter().all(|extension| {
                let extended = self.extended_type(extension);
                matches!(self.types[extended], Type::Instance { .. })
            })
    }

    fn lacking_export(
        &mut self,
        mention: &Use,
        object: ExprId,
        module: &Module,
        doubt: Option<Doubt>,
    ) -> Option<FaultKind> {
        let facts = self.facts(self.home);
        let (name, text) = (facts.names.name(mention.name), facts.names.text(mention.name));
        if mention.kind == LinkKind::Write || !self.is_held_to_declarations() {
            return None;
        }
        let bodies = match module {
            Module::Shared(namespace) => match self.installed_publishers(Table::Package.entry(*namespace)) {
                Some(files) => files.iter().map(|&file| (file, ScopeId::FILE)).collect(),
                None => return self.lacking_class(mention, object, *namespace),
            },
            _ => self.bodies_behind(module, mention.kind == LinkKind::Import)?,
        };
        let mut offered = Vec::new();
        for &(file, scope) in &bodies {
            let declaring = self.facts(file);
            if !self.is_library(file) || declaring.defs_named(scope, name).next().is_some() {
                return None;
            }
            let is_shown = |&id: &naksh_model::DefId| {
                !declaring[id].flags.contains(Flags::HIDDEN) && declaring[id].visibility.is_public()
            };
            offered.extend(declaring.defs_in(scope).filter(is_shown).map(|id| self.spelling(DefRef { file, id })));
        }
        let is_lacking = if self.rules(self.home).resolves_exactly {
            matches!(self.proven(mention, doubt), Some(FaultKind::MissingMember { .. }))
        } else {
            let is_assigned = self.rules(self.home).members_come_from_anywhere && self.is_assigned_anywhere(text);
            doubt.is_some() && !is_assigned && !self.may_be_declared_here(text) && self.is_sure(self.home, object)
        };
        let &(first, _) = bodies.first()?;
        if !is_lacking || !self.is_final(first, Some(text)) || !bodies.iter().all(|body| self.is_final(body.0, None)) {
            return None;
        }
        Some(FaultKind::MissingMember { owner: self.written(object).into(), nearest: nearest(text, offered) })
    }

    /// A class that a package of a library lacks.
    fn lacking_class(&mut self, mention: &Use, package: ExprId, namespace: Name) -> Option<FaultKind> {
        let names = &self.facts(self.home).names;
        let is_missing = names.text(mention.name).starts_with(char::is_uppercase)
            && matches!(self.reach_in_namespace(namespace, names.name(mention.name)), Reached::Missing)
            && self.publishers(Table::Namespace.entry(namespace)).is_empty();
        let owner = format!("the package {}", self.written(package)).into();
        is_missing.then_some(FaultKind::MissingMember { owner, nearest: None })
    }

    /// The module and all that it passes on. `None` if one of them may have names that it does not declare.
    fn bodies_behind(&mut self, module: &Module, is_import: bool) -> Option<Vec<Body>> {
        let may_add_names = self.sight.as_ref()?.packaging.may_add_names;
        let mut bodies = vec![self.body_of(module)?];
        let mut next = 0;
        while let Some(&(file, scope)) = bodies.get(next) {
            next += 1;
            let facts = self.facts(file);
            let has = |item: LangItem| facts.defs_named(scope, item.name()).next().is_some();
            if !self.is_library(file) || !self.spend() || may_add_names(facts) || has(LangItem::Expansion) {
                return None;
            }
            let mut more = Vec::new();
            if has(LangItem::AssignedExport) {
                more = self.namespaces_assigned_to((file, scope), is_import)?;
            }
            for glob in facts.globs.iter().filter(|glob| glob.scope == scope) {
                let source = self.value(file, glob.module);
                let Type::Module(source) = &self.types[source] else { return None };
                more.push(self.body_of(source)?);
            }
            more.retain(|body| !bodies.contains(body));
            bodies.extend(more);
        }
        Some(bodies)
    }

    /// `None` if what stands in the place of the module is more than namespaces. A function's members are not imported.
    fn namespaces_assigned_to(&mut self, (file, scope): Body, is_import: bool) -> Option<Vec<Body>> {
        let assigned = self.in_scope(file, scope, None, LangItem::AssignedExport.name(), Space::Any, |_| true);
        let [Sense::Defs(group)] = &assigned[..] else { return None };
        let mut bodies = Vec::new();
        for hit in group {
            match self.def(hit.def).kind {
                DefKind::Module => bodies.push((hit.def.file, self.def(hit.def).body()?)),
                DefKind::Function if is_import => {}
                _ => return None,
            }
        }
        Some(bodies)
    }

    /// A module as the file names it.
    fn written(&self, module: ExprId) -> String {
        let facts = self.facts(self.home);
        match facts[module] {
            Expr::Module { specifier, .. } => facts.names.text(specifier).to_owned(),
            Expr::Member { object, name, .. } if facts[object] != Expr::Root => {
                format!("{}.{}", self.written(object), facts.names.text(name))
            }
            _ => facts.final_name(module).unwrap_or("the module").to_owned(),
        }
    }
}
