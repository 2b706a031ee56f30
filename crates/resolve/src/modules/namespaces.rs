//! Namespaces that many files share: packages, and global scopes.

use naksh_model::{DefKind, Doubt, Facts, FileId, Flags, Name, ScopeId, Space};
use rustc_hash::FxHashMap;

use crate::paths;
use crate::publish::{self, Table};
use crate::resolver::scopes::{Place, prefer};
use crate::resolver::types::{DefRef, Group, Hit, Module, Type};
use crate::resolver::{Meaning, Resolver, Sense, doubt};

impl Resolver<'_> {
    pub fn namespace_of(&self, file: FileId, scope: ScopeId) -> Option<Name> {
        let facts = self.facts(file);
        let is_shared = facts.is_top(scope) && !self.world.is_prelude(file);
        is_shared.then(|| publish::namespace(self.path(file), facts, self.dialect(file), scope)).flatten()
    }

    pub fn shares_namespace(&self, file: FileId, scope: ScopeId) -> bool {
        self.namespace_of(file, scope).is_some()
    }

    pub fn in_namespace_of(&mut self, file: FileId, scope: ScopeId, name: Name, space: Space) -> Meaning {
        self.namespace_of(file, scope)
            .map(|namespace| self.in_namespace(file, namespace, name, space))
            .unwrap_or_default()
    }

    /// The member of a namespace as `asker` sees it.
    pub(super) fn in_namespace(&mut self, asker: FileId, namespace: Name, name: Name, space: Space) -> Meaning {
        let qualified = namespace.join(name);
        let mut declared: Group = self.published(qualified).into_iter().map(Hit::plain).collect();
        if declared.is_empty() {
            declared = self.installed_in_namespace(namespace, name);
        }
        let Some(hits) = self.family(asker).visible_in_namespace(self, asker, namespace, name, declared) else {
            return doubt(Doubt::Ambiguous);
        };
        let mut found = self.settle(hits, space, Place::Scope);
        if let Some(Sense::Defs(group)) = found.first_mut()
            && !self.keep_nearest(asker, group)
        {
            return doubt(Doubt::Ambiguous);
        }
        if found.is_empty()
            && space != Space::Callee
            && (!self.publishers(Table::Namespace.entry(qualified)).is_empty()
                || self.is_installed_namespace(namespace, name))
        {
            return self.module_meaning(Module::Shared(qualified));
        }
        found
    }

    /// Leaves out what other files than `asker` keep to themselves.
    pub fn without_private(&self, asker: FileId, mut hits: Group) -> Group {
        hits.retain(|hit| hit.def.file == asker || !self.def(hit.def).flags.contains(Flags::FILE_LOCAL));
        hits
    }

    /// Whether the file being resolved can call an extension function: through its own package, or an import.
    pub fn is_in_scope_at_home(&mut self, extension: DefRef, name: Name) -> bool {
        if self.rules(self.home).extensions_come_by_name {
            let lender = self.container(extension).filter(|&holder| self.def(holder).flags.contains(Flags::LENDS));
            return self.can_name_at_home(lender.unwrap_or(extension));
        }
        let (home, facts, declaring) = (self.home, self.facts(self.home), self.facts(extension.file));
        let is_member = self.container(extension).is_some_and(|holder| self.def(holder).kind.has_members());
        let by_namespace = self.rules(home).extensions_come_by_namespace;
        if extension.file == home || self.world.is_prelude(extension.file) || is_member && !by_namespace {
            return true;
        }
        let mut around = declaring.scope_chain(self.def(extension).scope);
        let Some(namespace) = around.find_map(|scope| self.namespace_of(extension.file, scope)) else { return true };
        let tops = (0..facts.scopes.len() as u32).map(ScopeId).filter(|&scope| facts.is_top(scope));
        let tops: Vec<ScopeId> = tops.collect();
        let own = if by_namespace { &tops[..] } else { &tops[tops.len() - 1..] };
        if own.iter().any(|&scope| self.namespace_of(home, scope) == Some(namespace)) {
            return true;
        }
        for id in
            tops.iter().flat_map(|&scope| facts.defs_named(scope, name)).filter(|&id| facts[id].kind == DefKind::Alias)
        {
            let imported =
                self.settle(Group::from_elem(Hit::plain(DefRef { file: home, id }), 1), Space::Any, Place::Scope);
            if matches!(imported.first(), Some(Sense::Defs(group)) if group.iter().any(|hit| hit.def == extension)) {
                return true;
            }
        }
        let shared = if self.rules(home).has_project_globs { self.publishers(Table::project_globs()) } else { &[] };
        let wanted = self.types.intern(Type::Module(Module::Shared(namespace)));
        std::iter::once(home).chain(shared.iter().copied()).any(|file| {
            let mut globs =
                self.facts(file).globs.iter().filter(|glob| file == home || glob.flags.contains(Flags::EXPORTED));
            globs.any(|glob| self.value(file, glob.module) == wanted)
        })
    }

    /// Whether the file being resolved declares or imports `def`, or shares its namespace.
    fn can_name_at_home(&mut self, def: DefRef) -> bool {
        let (home, facts) = (self.home, self.facts(self.home));
        let Some(name) = self.name_of(def).filter(|_| def.file != home) else { return def.file == home };
        let mut scopes: Vec<ScopeId> = facts.globs.iter().map(|glob| glob.scope).collect();
        scopes.extend(facts.defs.iter().filter(|def| def.kind == DefKind::Alias).map(|def| def.scope));
        scopes.extend(facts.defs.iter().filter(|def| def.kind == DefKind::Module).filter_map(|def| def.body()));
        scopes.sort_unstable();
        scopes.dedup();
        let mut found = self.at_root(home, name, Space::Any);
        for scope in scopes {
            found.extend(self.in_scope(home, scope, None, name, Space::Any, |_| true));
            found.extend(self.in_namespace_of(home, scope, name, Space::Any));
            found.extend(self.in_globs(home, scope, name, Space::Any, true, &mut Vec::new()));
        }
        found.iter().any(|sense| matches!(sense, Sense::Defs(group) if group.iter().any(|hit| hit.def == def)))
    }

    /// Of the same definition in several projects, keeps the one nearest to `asker`. False if none is nearest.
    fn keep_nearest(&mut self, asker: FileId, group: &mut Group) -> bool {
        let dialect = self.dialect(asker);
        let is_alone = |hit: &Hit| {
            let def = self.def(hit.def);
            let is_overload = def.kind.is_callable() && dialect.overloads != naksh_model::Overloads::Merged;
            !is_overload && !def.flags.contains(Flags::OPEN)
        };
        if group.len() == 1 || self.rules(asker).repeats_are_variants || !group.iter().all(is_alone) {
            return true;
        }
        prefer(group, |hit| !self.def(hit.def).flags.contains(Flags::SIGNATURE));
        let closeness = |hit: &Hit| paths::closeness(self.path(asker), self.path(hit.def.file));
        // Types of one name may differ in their number of parameters.
        let shape = |hit: &Hit| (self.def(hit.def).kind == DefKind::Type, self.def(hit.def).generics().len());
        let mut nearest = FxHashMap::default();
        for hit in group.iter() {
            let known = nearest.entry(shape(hit)).or_default();
            *known = closeness(hit).max(*known);
        }
        let rivals = group.len();
        group.retain(|hit| closeness(hit) == nearest[&shape(hit)]);
        let is_one = group.iter().all(|hit| hit.def.file == group[0].def.file || shape(hit) != shape(&group[0]));
        if group.len() < rivals {
            for def in group.iter().map(|hit| hit.def).filter(|def| def.file != asker) {
                self.guessed.insert(def);
                // Its members are no surer than it is.
                if self.def(def).kind.has_members() {
                    self.guessed_files.insert(def.file);
                }
            }
        }
        is_one
    }
}

/// The scope of the file, and those of the namespaces that it opens before anything else.
pub(crate) fn opening_scopes(facts: &Facts) -> impl Iterator<Item = ScopeId> {
    (0..facts.scopes.len() as u32).map(ScopeId).take_while(|&scope| facts.is_top(scope))
}
