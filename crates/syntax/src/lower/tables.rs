//! Gathers what the statements of a file add to each table. The rules make an extension of every such statement.

use naksh_model::{DefId, DefKind, Expr, ExprId, Flags, LangItem, LinkKind, NameId, ScopeId, Space};
use rustc_hash::FxHashMap;

use super::Lowerer;
use super::globals::Locals;
use crate::draft::Site;

/// A table, by the local at which its path starts, if any, and the names of that path from last to first.
type Table = (Option<DefId>, Vec<NameId>);

impl Lowerer<'_> {
    pub(super) fn fill_tables(&mut self) {
        if !self.dialect.has_tables {
            return;
        }
        let locals = self.locals();
        self.find_imports(&locals);
        let returned = self.returned_local(&locals);
        let mut members: FxHashMap<ScopeId, Vec<DefId>> = FxHashMap::default();
        let mut globals: FxHashMap<NameId, DefId> = FxHashMap::default();
        let facts = &self.draft.facts;
        for id in facts.def_ids() {
            let Some(name) = facts[id].name.filter(|_| facts[id].kind != DefKind::Extension) else { continue };
            members.entry(facts[id].scope).or_default().push(id);
            if facts[id].scope == ScopeId::FILE && !facts[id].flags.contains(Flags::FILE_LOCAL) {
                globals.entry(name).or_insert(id);
            }
        }
        let mut first_extensions: FxHashMap<Table, DefId> = FxHashMap::default();
        for extension in self.draft.facts.def_ids() {
            let Some(table) = self.table_of(extension, &locals) else { continue };
            let root = table.0.or_else(|| globals.get(table.1.last()?).copied());
            let added = self.draft.facts[extension].body().and_then(|body| members.remove(&body)).unwrap_or_default();
            if let Some(import) = returned.filter(|_| table.0 == returned && !self.is_in_function(extension)) {
                self.take_over(import);
            }
            self.settle_extension(extension, &table, root, &added);
            let first = *first_extensions.entry(table).or_insert(extension);
            if first != extension {
                self.merge_extension(extension, first, &added);
            }
        }
    }

    /// A local that is given a member of a module, and nothing else, is another name for that member.
    fn find_imports(&mut self, locals: &Locals) {
        for id in self.draft.facts.def_ids() {
            let facts = &self.draft.facts;
            let is_local = facts[id].kind == DefKind::Variable && facts[id].flags.contains(Flags::FILE_LOCAL);
            let Some(mut value) = facts[id].value.filter(|_| is_local) else { continue };
            if let Expr::Nth { tuple, index } = facts[value]
                && let Expr::Tuple(parts) = facts[tuple]
            {
                value = facts[parts].get(index as usize).copied().unwrap_or(value);
            }
            let mut start = value;
            while let Expr::Member { object, .. } = facts[start] {
                start = object;
            }
            let is_imported = match facts[start] {
                Expr::Module { .. } => true,
                Expr::Name { name, scope, at, .. } => {
                    self.local_at(locals, scope, name, at.byte()).is_some_and(|it| facts[it].kind == DefKind::Alias)
                }
                _ => false,
            };
            if is_imported {
                let def = &mut self.draft.facts[id];
                (def.kind, def.value) = (DefKind::Alias, Some(value));
            }
        }
    }

    /// The local that the file returns as its module.
    fn returned_local(&self, locals: &Locals) -> Option<DefId> {
        let facts = &self.draft.facts;
        let export = facts.def_ids().find(|&id| facts.name_of(id) == Some(LangItem::AssignedExport.name()))?;
        let Expr::Name { name, scope, at, .. } = facts[facts[export].value?] else { return None };
        self.local_at(locals, scope, name, at.byte())
    }

    /// A module that the file adds to and then returns is the file's own table, though a library may have made it.
    fn take_over(&mut self, import: DefId) {
        let def = &self.draft.facts[import];
        let Some(mut value) = def.value.filter(|_| def.kind == DefKind::Alias) else { return };
        if let Expr::Module { .. } = self.draft.facts[value] {
            let name = self.draft.intern(LangItem::AssignedExport.text());
            value = self.push(Expr::Member { object: value, name, space: Space::Any });
        }
        let def = &mut self.draft.facts[import];
        (def.kind, def.value) = (DefKind::Variable, Some(value));
        self.give_table(import);
    }

    fn table_of(&self, extension: DefId, locals: &Locals) -> Option<Table> {
        let facts = &self.draft.facts;
        let mut part = facts[extension].value.filter(|_| facts[extension].kind == DefKind::Extension)?;
        let mut names = Vec::new();
        while let Expr::Member { object, name, .. } = facts[part] {
            names.push(name);
            part = object;
        }
        let Expr::Name { name, scope, at, .. } = facts[part] else { return None };
        names.push(name);
        Some((self.local_at(locals, scope, name, at.byte()), names))
    }

    /// `root` is the file's own definition at which the table's path starts.
    fn settle_extension(&mut self, extension: DefId, table: &Table, root: Option<DefId>, added: &[DefId]) {
        let facts = &self.draft.facts;
        let has_bases = !facts[extension].bases().is_empty();
        let has_functions = added.iter().any(|&id| facts[id].kind == DefKind::Function);
        let holder = root.filter(|&root| match facts[root].kind {
            DefKind::Variable => true,
            DefKind::Parameter => has_bases && facts[root].value.is_none(),
            _ => false,
        });
        let is_own = holder.is_some_and(|holder| {
            !facts[holder].value.is_some_and(|value| matches!(facts[value], Expr::Name { .. } | Expr::Member { .. }))
        });
        let is_in_function = self.is_in_function(extension);
        // What a function does to a table from elsewhere is a patch, such as a test makes, and not for other files.
        if table.0.is_some() && holder.is_some() || is_in_function && !is_own {
            self.draft.facts[extension].flags |= Flags::FILE_LOCAL;
        }
        if let Some(holder) = holder.filter(|_| table.1.len() == 1 && (is_own || has_functions || has_bases)) {
            self.give_table(holder);
        }
        let Some(object) = self.draft.facts[extension].value.filter(|_| !is_own) else { return };
        for &member in added {
            let def = &self.draft.facts[member];
            let Some(name) = def.name.filter(|_| !def.flags.contains(Flags::ASSIGNED)) else { continue };
            let is_function = def.kind == DefKind::Function;
            let target = self.push(Expr::Member { object, name, space: Space::Value });
            if !is_function {
                self.turn_into_write(member, target);
            } else if is_in_function {
                self.draft.add_use(name, target, LinkKind::Write, self.draft.sites[member.0 as usize].name);
            }
        }
    }

    fn is_in_function(&self, def: DefId) -> bool {
        let facts = &self.draft.facts;
        facts
            .scope_chain(facts[def].scope)
            .filter_map(|scope| facts[scope].owner)
            .any(|id| facts[id].kind.is_callable())
    }

    /// Makes `holder` hold a table of its own, which has all that its value has.
    fn give_table(&mut self, holder: DefId) {
        let facts = &self.draft.facts;
        let (name, scope, value) = (facts[holder].name, facts[holder].scope, facts[holder].value);
        if let Some(Expr::Def(table)) = value.map(|value| facts[value])
            && facts[table].kind == DefKind::Object
            && facts[table].known_as() == name
        {
            return;
        }
        let site = Site { node: None, ..self.draft.sites[holder.0 as usize].clone() };
        let table = self.draft.add_def(DefKind::Object, None, scope, Flags::empty(), site);
        self.draft.add_body(table, scope);
        let base = self.push(Expr::TypeOf(value.unwrap_or(ExprId::UNKNOWN)));
        if let Some(shape) = &mut self.draft.facts[table].shape {
            shape.holder = name;
            shape.bases.push(base);
        }
        self.draft.facts[holder].value = Some(self.push(Expr::Def(table)));
    }

    fn merge_extension(&mut self, extension: DefId, first: DefId, added: &[DefId]) {
        let facts = &mut self.draft.facts;
        let bases = facts[extension].shape.as_mut().map(|shape| std::mem::take(&mut shape.bases));
        let Some(shape) = &mut facts[first].shape else { return };
        shape.bases.extend(bases.unwrap_or_default());
        let body = shape.body;
        added.iter().for_each(|&member| facts[member].scope = body);
        facts[extension].flags |= Flags::HIDDEN;
        // What its functions make then knows on which table they were called.
        if let Some(emptied) = facts[extension].body().filter(|_| facts[extension].scope == facts[first].scope) {
            facts[emptied].parent = Some(body);
        }
    }
}
