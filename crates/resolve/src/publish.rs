//! The keys through which other files find a file's definitions.

use naksh_model::{DefId, DefKind, Dialect, Expr, Facts, Flags, Framework, Key, LinkKind, Name, ScopeId, Use};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::digest::Digester;
use crate::frameworks::bound;
use crate::{families, paths};

/// The digest of a key that says only that something is there.
pub(crate) const EXISTS: u32 = 0;

/// That of a key which says nothing of its file, and whose readers list or count the files that publish it. With
/// [`EXISTS`] they would learn only of the first file that comes and the last that goes.
pub(crate) const LISTED: u32 = 1;

/// A key whose digest is even, and not [`EXISTS`], is read only while at most this many files publish it.
pub(crate) const FEW_FILES: usize = 12;

/// Whether no lookup reads what a file publishes with `digest`, under a key that `publishers` files have.
pub(crate) fn is_crowded_out(digest: u32, publishers: usize) -> bool {
    digest != EXISTS && digest.is_multiple_of(2) && publishers > FEW_FILES + 1
}

/// What lies in more namespaces than this is seen from its own file only.
pub(crate) const MAX_NAMESPACES: usize = 64;

/// Keys in order, each with a digest of all that a lookup of it can learn from the file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Published(pub(crate) Vec<(Key, u32)>);

impl Published {
    pub fn keys(&self) -> Vec<Key> {
        self.0.iter().map(|&(key, _)| key).collect()
    }

    pub(crate) fn digest(&self, key: Key) -> Option<u32> {
        self.0.binary_search_by_key(&key, |(key, _)| *key).ok().map(|index| self.0[index].1)
    }
}

/// The tables in which a name can be looked up, besides files and namespaces.
#[derive(Clone, Copy)]
pub(crate) enum Table {
    Path = 100,
    /// Folders that hold modules.
    Folder,
    /// Files by their name. Where files are included, the digest covers what the file includes.
    Header,
    /// What only an include can reach: types, macros, and whatever is static. Outside headers, by file too.
    Included,
    Namespace,
    /// The files of a package that names itself.
    Package,
    /// By file.
    Globs,
    /// Extensions by the name of the type that they extend.
    Extension,
    /// Members by name that are added to types from outside.
    AddedMember,
    InterfaceMethod,
    Macro,
    /// Names that may be in scope with no import that we can see: in scripts, or through a project file.
    Global,
    /// The names that some module defines, which an import that we cannot follow may reach.
    TopLevel,
    /// The names of modules, wherever they are.
    ModuleName,
    /// By file: which names it has at its top, and whether it can have others.
    Names,
    /// The names of the types that modules declare.
    Declared,
    /// The names in macros that may make definitions.
    Expanded,
    /// The files with syntax errors by their namespace, or by file what in it cannot be relied on.
    Damaged,
    /// The files that were not read as code, by their folder and extension.
    Unread,
    /// Types by the name of each of their bases.
    Derived,
    /// The names of members that code assigns to other objects than its own.
    Assigned,
    /// The names of objects to which code assigns members whose names it computes.
    Filled,
    /// The exports that a build puts in scope, by the folder for which it does.
    Offered,
    /// What the rules of frameworks let a string or a parameter name.
    Bound,
    /// The files that render a template, by the name of its file, its folder or its part.
    Rendered,
    /// The templates that define a part of a name.
    TemplatePart,
    /// The ends of the paths of the folders that hold templates.
    TemplateFolder,
    /// What every template can name.
    ForTemplates,
    /// By file: all of its code, for the few that read the body of a function.
    Bodies,
    /// The names that types and shared namespaces declare, in families that have an untyped language.
    Member,
    /// The calls that a file makes, by the name that they spell.
    Called,
    /// The files that take another in as a part of themselves, by its path or its name.
    Includer,
}

impl Table {
    pub fn entry(self, name: Name) -> Name {
        Name::tag(self as u64).join(name)
    }

    /// The files whose exported globs hold in every file.
    pub fn project_globs() -> Name {
        Table::Globs.entry(Name::tag(0))
    }

    /// The files beside `path` that have its extension, and were not read as code.
    pub fn unread_beside(path: &str) -> Name {
        let extension = path.rsplit('.').next().unwrap_or_default();
        Table::Unread.entry(Name::of(paths::folder(path)).join(Name::of(extension)))
    }

    /// For tables that each family of languages has to itself.
    pub fn entry_in(self, dialect: &Dialect, name: Name) -> Name {
        self.entry(Name::tag(dialect.modules as u64).join(name))
    }
}

/// The keys of one source file, as they are gathered.
pub(crate) struct Publication<'a> {
    pub path: &'a str,
    pub facts: &'a Facts,
    pub dialect: &'a Dialect,
    pub digester: Digester<'a>,
    keys: Vec<(Name, u32)>,
}

impl Publication<'_> {
    pub fn add(&mut self, entry: Name, digest: u32) {
        self.keys.push((entry, digest));
    }

    /// For a family in which an import can lead where we cannot see.
    pub fn add_top_level_names(&mut self) {
        let facts = self.facts;
        let must_export = families::of(self.dialect).rules().files_hide_unexported;
        for id in facts.def_ids().filter(|&id| facts.is_top(facts[id].scope)) {
            let is_own = facts[id].kind != DefKind::Alias && !must_export;
            // What is assigned to a module's exports names definitions that are not marked as exported.
            let is_reachable = is_own || facts[id].symbol.is_some() || facts[id].flags.contains(Flags::EXPORTED);
            if let Some(name) = facts.name_of(id).filter(|_| is_reachable) {
                self.add(Table::TopLevel.entry_in(self.dialect, name), EXISTS);
            }
        }
    }

    fn add_all(&mut self, frameworks: &[Framework]) {
        let Publication { path, facts, dialect, .. } = *self;
        let family = families::of(dialect);
        let id = Name::of(path);
        for def in facts.def_ids().filter(|&def| facts.is_top(facts[def].scope)) {
            if let Some(name) = facts.name_of(def).filter(|&name| family.is_keyed_by_file(self, def, name)) {
                let digest = self.digester.def(def);
                self.add(id.join(name), digest);
            }
            if facts[def].kind == DefKind::Module
                && let Some(namespace) = facts[def].body().and_then(|body| namespace(path, facts, dialect, body))
            {
                self.add(Table::Namespace.entry(namespace), EXISTS);
            }
        }
        for (entry, def) in entries(path, facts, dialect, frameworks) {
            let digest = self.digester.def(def);
            self.add(entry, digest);
        }
        let digest = self.digester.globs();
        self.add(Table::Globs.entry(id), digest);
        if !family.rules().globs_include_text {
            self.add(Table::Bodies.entry(id), crate::digest::of_all_code(facts));
        }
        // Without the key a file may offer anything, and most files of some families would have no use for it.
        if family.declares_all_exports(path, facts) {
            let mut digest = Name::tag(0);
            for def in facts.def_ids().filter(|&def| facts[def].scope == ScopeId::FILE) {
                let visibility = Name::tag(facts[def].visibility as u64);
                digest = facts.name_of(def).map_or(digest, |name| digest.join(name).join(visibility));
            }
            self.add(Table::Names.entry(id), digest.short() | 1);
        }
        if family.rules().members_come_from_anywhere {
            self.add_assigned_members();
        }
        self.add_templating();
        if dialect.untyped || family.rules().modules_are_values {
            self.add_member_names();
        }
        if dialect.untyped {
            self.add_calls();
        }
        family.publish(self);
        bound::publish_signs(frameworks, self);
    }

    fn add_member_names(&mut self) {
        let facts = self.facts;
        let shares_top = families::of(self.dialect).rules().shares_root_namespace;
        for id in facts.def_ids() {
            let is_member = facts.container(id).map_or(shares_top, |holder| facts[holder].kind.has_members());
            let is_named = facts[id].symbol.is_some() || facts[id].flags.contains(Flags::OPEN);
            if let Some(name) = facts.name_of(id).filter(|_| is_member && is_named) {
                self.add(Table::Member.entry_in(self.dialect, name), EXISTS);
            }
        }
    }

    fn add_calls(&mut self) {
        let facts = self.facts;
        let has_arguments = |mention: &&Use| matches!(facts[mention.expr], Expr::Call { args, .. } if args.len > 0);
        let mut calls: Vec<&Use> = facts.uses.iter().filter(has_arguments).collect();
        calls.sort_by_key(|mention| mention.name);
        for named in calls.chunk_by(|one, other| one.name == other.name) {
            let digest = self.digester.calls(named.iter().map(|mention| mention.expr));
            self.add(Table::Called.entry_in(self.dialect, facts.names.name(named[0].name)), (digest << 2) | 2);
        }
    }

    fn add_assigned_members(&mut self) {
        let facts = self.facts;
        let own_fields: FxHashSet<u32> = facts
            .defs
            .iter()
            .filter(|def| def.flags.contains(Flags::ASSIGNED))
            .map(|def| def.name_span.start)
            .collect();
        for mention in facts.uses.iter().filter(|mention| !own_fields.contains(&mention.at)) {
            let name = match facts[mention.expr] {
                Expr::Member { name, .. } if mention.kind == LinkKind::Write => Some(facts.names.text(name)),
                Expr::Call { args, .. }
                    if families::of(self.dialect).assigns_by_name(facts.names.text(mention.name)) =>
                {
                    let name = facts[args].iter().take(2).find_map(|&arg| facts.string(arg));
                    let object = facts[args].first().and_then(|&object| facts.final_name(object));
                    if let (None, Some(object)) = (name, object) {
                        self.add(Table::Filled.entry_in(self.dialect, Name::of(object)), EXISTS);
                    }
                    name
                }
                _ => None,
            };
            if let Some(name) = name {
                self.add(Table::Assigned.entry_in(self.dialect, Name::of(name)), EXISTS);
            }
        }
    }
}

pub fn publish(path: &str, source: Option<(&Facts, &Dialect)>, frameworks: &[Framework]) -> Published {
    // A file that could not be read offers nothing for sure, so its importers must notice when that changes.
    let presence = if source.is_some() { 1 } else { 3 };
    let mut keys =
        vec![(Table::Header.entry(Name::of(paths::file_name(path))), 1), (Table::Path.entry(Name::of(path)), presence)];
    if let Some((facts, dialect)) = source {
        let mut publication = Publication { path, facts, dialect, digester: Digester::new(facts, dialect), keys };
        publication.add_all(frameworks);
        keys = publication.keys;
    } else {
        keys.push((Table::unread_beside(path), EXISTS));
    }
    let mut keys: Vec<(Key, u32)> = keys.into_iter().map(|(name, digest)| (name.key(), digest)).collect();
    keys.sort_by_key(|(key, _)| *key);
    keys.dedup_by(|(key, digest), (kept, merged)| {
        if key == kept && *digest != EXISTS {
            *merged = Name::tag((*merged).into()).join(Name::tag((*digest).into())).short() | 1;
        }
        key == kept
    });
    keys.shrink_to_fit();
    Published(keys)
}

/// The definitions that can be found without knowing their file, sorted by the name under which they are.
pub(crate) fn entries(path: &str, facts: &Facts, dialect: &Dialect, frameworks: &[Framework]) -> Vec<(Name, DefId)> {
    let family = families::of(dialect);
    let declares_globals = family.declares_globals(facts);
    let mut entries = Vec::new();
    family.add_entries(path, facts, dialect, &mut entries);
    bound::add_entries(frameworks, path, facts, dialect, &mut entries);
    if family.rules().members_come_from_anywhere {
        add_derived(facts, dialect, &mut entries);
    }
    for id in facts.def_ids() {
        let (def, Some(name)) = (&facts[id], facts.name_of(id)) else { continue };
        let container = facts.container(id).map(|container| facts[container].kind);
        let mut add = |table: Table| entries.push((table.entry_in(dialect, name), id));
        match def.kind {
            DefKind::Extension if dialect.has_tables => {
                // Most files call their table by one name.
                let entry = Table::Extension.entry_in(dialect, name);
                let entry = if def.flags.contains(Flags::FILE_LOCAL) { entry.join(Name::of(path)) } else { entry };
                entries.extend((!def.flags.contains(Flags::HIDDEN)).then_some((entry, id)));
                continue;
            }
            DefKind::Extension => {
                add(Table::Extension);
                continue;
            }
            DefKind::Generic | DefKind::Module | DefKind::Parameter => continue,
            DefKind::Alias if !def.flags.contains(Flags::EXPORTED) => continue,
            DefKind::Macro if family.rules().macros_apart => add(Table::Macro),
            DefKind::Function if container == Some(DefKind::Interface) && dialect.structural_interfaces => {
                add(Table::InterfaceMethod)
            }
            DefKind::Function | DefKind::Variable if def.receiver().is_some() && dialect.implicit_this => {
                add(Table::AddedMember)
            }
            DefKind::Function
                if container == Some(DefKind::Extension) && !dialect.structural_interfaces && !dialect.has_tables =>
            {
                add(Table::AddedMember)
            }
            _ if declares_globals && facts.is_top(def.scope) => add(Table::Global),
            _ => {}
        }
        if facts.is_top(def.scope) || def.flags.contains(Flags::OPEN) {
            let Some(qualified) = namespace(path, facts, dialect, def.scope).map(|namespace| namespace.join(name))
            else {
                continue;
            };
            entries.push((family.entry_of(path, def, qualified), id));
        }
    }
    entries.sort_unstable();
    entries
}

fn add_derived(facts: &Facts, dialect: &Dialect, entries: &mut Vec<(Name, DefId)>) {
    for id in facts.def_ids() {
        for written in facts[id].bases().iter().filter_map(|&base| facts.final_name(base)).map(Name::of) {
            entries.push((Table::Derived.entry_in(dialect, written), id));
            // An import or a variable may have given the base another name.
            let bindings = facts.scope_chain(facts[id].scope).flat_map(|scope| facts.defs_named(scope, written));
            let originals = bindings.filter_map(|binding| facts.final_name(facts[binding].value?)).map(Name::of);
            for original in originals.filter(|&original| original != written) {
                entries.push((Table::Derived.entry_in(dialect, original), id));
            }
        }
    }
}

/// The qualified name of `scope`, if other files can add to it.
pub(crate) fn namespace(path: &str, facts: &Facts, dialect: &Dialect, scope: ScopeId) -> Option<Name> {
    let mut names: SmallVec<[Name; 8]> = SmallVec::new();
    let mut inner = scope;
    while inner != ScopeId::FILE {
        if names.len() == MAX_NAMESPACES {
            return None;
        }
        let owner = facts[inner].owner.filter(|&owner| facts[owner].flags.contains(Flags::OPEN))?;
        names.push(facts.name_of(owner)?);
        inner = facts[owner].scope;
    }
    let root = families::of(dialect).root_namespace(path, facts, dialect)?;
    Some(names.into_iter().rev().fold(root, Name::join))
}
