//! C and C++: files are included by their path, and a file sees the definitions in all that it includes.

mod calls;
mod proofs;

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use naksh_model::{
    Certainty, Def, DefId, DefKind, Doubt, Expr, ExprId, FileId, Flags, Glob, Name, ScopeId, Space, Use,
};
use rustc_hash::FxHashMap;

use super::{Family, Rules};
use crate::checks::Lack;
use crate::manifests::Entry;
use crate::modules::Target;
use crate::paths;
use crate::publish::{self, EXISTS, Publication, Table};
use crate::resolver::types::{Group, Hit, Module, Type};
use crate::resolver::{Meaning, Resolver, doubt};
use crate::world::Includes;

/// Among more headers than this that define a name, none of them included, no one stands out.
const MOST_GUESSED: usize = 8;

/// A file and all that it includes, at any remove.
struct TranslationUnit {
    files: FixedBitSet,
    /// Those that are no headers.
    sources: Vec<FileId>,
}

impl TranslationUnit {
    fn holds(&self, file: FileId) -> bool {
        self.files.contains(file.0 as usize)
    }
}

/// What has been worked out about includes for one file.
#[derive(Default)]
pub(crate) struct Inclusions {
    units: FxHashMap<FileId, Rc<TranslationUnit>>,
    /// The files whose includes are among the lookups.
    recorded: FixedBitSet,
}

pub(super) struct C;

impl Family for C {
    fn rules(&self) -> &'static Rules {
        &Rules {
            shares_root_namespace: true,
            libraries_share_namespaces: true,
            globs_include_text: true,
            has_smart_pointers: true,
            has_prototypes: true,
            ..Rules::PLAIN
        }
    }

    /// Whoever finds a file by its name goes on to what it includes.
    fn publish(&self, publication: &mut Publication) {
        let digest = publication.digester.globs();
        publication.add(header_entry(publication.path), digest);
        proofs::publish(publication);
        publish_namespaces_of_macros(publication);
        let facts = publication.facts;
        let is_namespace =
            |glob: &Glob| glob.scope == ScopeId::FILE && !matches!(facts[glob.module], Expr::Module { .. });
        if paths::is_header(publication.path) && facts.globs.iter().any(is_namespace) {
            publication.add(using_headers(), digest);
        }
    }

    /// A header's `using namespace` holds in all that include it.
    fn at_root(&self, resolver: &mut Resolver, file: FileId, name: Name, space: Space) -> Meaning {
        let found = resolver.in_namespace_of(file, ScopeId::FILE, name, space);
        if !found.is_empty() || !resolver.dialect(file).nested_namespaces {
            return found;
        }
        let unit = translation_unit(resolver, resolver.home);
        let mut headers = resolver.publishers(using_headers()).to_vec();
        headers.retain(|&header| header != file && unit.holds(header));
        headers.sort_by_key(|&header| resolver.path(header));
        let mut all =
            headers.into_iter().map(|it| resolver.in_globs(it, ScopeId::FILE, name, space, true, &mut Vec::new()));
        all.find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// What stands after `KILN_BEGIN_NAMESPACE` is read as global, and is written `kiln::name`.
    fn implicit_export(
        &self,
        resolver: &mut Resolver,
        file: FileId,
        module: &Module,
        text: &str,
        space: Space,
    ) -> Meaning {
        let Module::Shared(namespace) = *module else { return Meaning::new() };
        let Some(root) = resolver.namespace_of(file, ScopeId::FILE) else { return Meaning::new() };
        let mut found = Meaning::new();
        if !resolver.publishers(Table::Expanded.entry(namespace)).is_empty() {
            found = resolver.in_namespace_of(file, ScopeId::FILE, Name::of(text), space);
        }
        // A macro may have opened the namespace around a definition that we take for another's.
        let is_own = namespace != root && namespace != root.join(Name::of("std"));
        if found.is_empty() && is_own && space == Space::Callee { doubt(Doubt::NoSuchMember) } else { found }
    }

    fn dispatch(
        &self,
        resolver: &mut Resolver,
        file: FileId,
        callee: ExprId,
        args: &[ExprId],
        named: Meaning,
    ) -> Meaning {
        calls::dispatch(resolver, file, callee, args, named)
    }

    fn certainty_of_missing_member(&self, resolver: &mut Resolver, lack: &Lack) -> Option<Certainty> {
        proofs::certainty_of_missing_member(resolver, lack)
    }

    fn certainty_of_misfit(
        &self,
        resolver: &mut Resolver,
        call: &Use,
        callee: Hit,
        usual: Certainty,
    ) -> Option<Certainty> {
        Some(if proofs::is_misfit_proven(resolver, call, callee) { Certainty::Proven } else { usual })
    }

    fn entry_of(&self, path: &str, def: &Def, qualified: Name) -> Name {
        let is_linked =
            !def.flags.contains(Flags::FILE_LOCAL) && (def.kind.is_callable() || def.kind == DefKind::Variable);
        let is_prelude = path.is_empty();
        if is_linked || is_prelude || def.flags.contains(Flags::OPEN) {
            qualified
        } else if paths::is_header(path) {
            Table::Included.entry(qualified)
        } else {
            Name::of(path).join(Table::Included.entry(qualified))
        }
    }

    /// Every lookup of a plain definition ends in its namespace, so a key under its file would only double the keys.
    fn is_keyed_by_file(&self, publication: &Publication, def: DefId, name: Name) -> bool {
        let Publication { path, facts, dialect, .. } = *publication;
        let is_plain = |def: DefId| {
            facts[def].reach.is_none()
                && !matches!(facts[def].kind, DefKind::Alias | DefKind::Module | DefKind::Generic | DefKind::Extension)
        };
        let scope = facts[def].scope;
        publish::namespace(path, facts, dialect, scope).is_none() || !facts.defs_named(scope, name).all(is_plain)
    }

    fn find_module(&self, resolver: &mut Resolver, file: FileId, _: ScopeId, specifier: &str) -> Target {
        resolver.included_file(file, specifier.trim_matches(['<', '>']), !specifier.starts_with('<'))
    }

    fn visible_in_namespace(
        &self,
        resolver: &mut Resolver,
        asker: FileId,
        namespace: Name,
        name: Name,
        mut linked: Group,
    ) -> Option<Group> {
        let qualified = namespace.join(name);
        if linked.is_empty() {
            linked.extend(resolver.published_by(resolver.world.prelude_of(asker), qualified).map(Hit::plain));
        }
        if linked.iter().any(|hit| resolver.def(hit.def).flags.contains(Flags::SIGNATURE)) {
            linked.extend(defined_out_of_line(resolver, asker, namespace, name));
        }
        visible(resolver, asker, qualified, linked)
    }
}

fn publish_namespaces_of_macros(publication: &mut Publication) {
    let Publication { path, facts, dialect, .. } = *publication;
    let Some(root) = C.root_namespace(path, facts, dialect).filter(|_| dialect.nested_namespaces) else { return };
    for text in
        facts.names.texts().filter(|text| text.ends_with("_BEGIN_NAMESPACE") || text.ends_with("_NAMESPACE_BEGIN"))
    {
        let library = text.split('_').next().unwrap_or_default().to_ascii_lowercase();
        let namespace = root.join(Name::of(&library));
        publication.add(Table::Namespace.entry(namespace), EXISTS);
        publication.add(Table::Expanded.entry(namespace), EXISTS);
    }
}

/// The headers that use a namespace at their top.
fn using_headers() -> Name {
    Table::Included.entry(Table::project_globs())
}

fn header_entry(path: &str) -> Name {
    Table::Header.entry(Name::of(paths::file_name(path)))
}

fn direct_includes(resolver: &mut Resolver, file: FileId) -> Includes {
    let facts = resolver.facts(file);
    // The key of a file's name changes whenever that of its path does, so only the names are kept.
    let recorded = std::mem::take(&mut resolver.lookups);
    let mut includes = Includes { is_header: paths::is_header(resolver.path(file)), ..Includes::default() };
    for glob in &facts.globs {
        let Expr::Module { specifier, scope } = facts[glob.module] else { continue };
        let specifier = facts.names.text(specifier);
        let wanted = specifier.trim_matches(['<', '>']);
        includes.lookups.push(header_entry(wanted).key());
        let links = &resolver.world.manifests().links;
        for linked in links.paths_ending_in(paths::file_name(wanted)) {
            includes.lookups.push(header_entry(&links.follow(&linked)).key());
        }
        match C.find_module(resolver, file, scope, specifier) {
            Target::Inside(Module::File(included)) => includes.files.push(included),
            Target::Guessed(included) => {
                includes.files.push(included);
                includes.guessed.push(included);
            }
            _ => {}
        }
    }
    resolver.lookups = recorded;
    includes
}

fn translation_unit(resolver: &mut Resolver, file: FileId) -> Rc<TranslationUnit> {
    if let Some(known) = resolver.memo.inclusions.units.get(&file) {
        return known.clone();
    }
    resolver.depend_on(file, |id| Table::Globs.entry(id));
    resolver.lookups.insert(Entry::Links.whole().key());
    let (world, mut pending) = (resolver.world, vec![file]);
    let mut unit = TranslationUnit { files: FixedBitSet::with_capacity(world.capacity()), sources: Vec::new() };
    resolver.memo.inclusions.recorded.grow(world.capacity());
    while let Some(next) = pending.pop() {
        if world.is_prelude(next) || unit.files.put(next.0 as usize) {
            continue;
        }
        let includes = world.includes(next, || direct_includes(resolver, next));
        if !resolver.memo.inclusions.recorded.put(next.0 as usize) {
            resolver.lookups.extend(&includes.lookups);
            resolver.guessed_files.extend(&includes.guessed);
        }
        unit.sources.extend((!includes.is_header).then_some(next));
        pending.extend(includes.files.iter().filter(|&&included| !unit.holds(included)));
    }
    resolver.memo.inclusions.units.entry(file).or_insert(Rc::new(unit)).clone()
}

/// The definitions of `entry` in those of `headers` that `unit` holds, and in its other files.
fn included_in(resolver: &mut Resolver, unit: &TranslationUnit, headers: &[FileId], entry: Name) -> Group {
    let mut found = Group::new();
    for &header in headers.iter().filter(|&&header| unit.holds(header)) {
        found.extend(resolver.published_by(header, entry).map(Hit::plain));
    }
    for &source in &unit.sources {
        resolver.depend_on(source, |id| id.join(entry));
        let own = resolver.world.unit(source).id.into_iter();
        found.extend(own.flat_map(|id| resolver.published_by(source, id.join(entry))).map(Hit::plain));
    }
    found
}

/// Joins what `asker` includes under a name with `linked`, the functions and variables that a linker would give it.
/// `None` if the name may mean something in a header that it is not known to include.
fn visible(resolver: &mut Resolver, asker: FileId, qualified: Name, mut linked: Group) -> Option<Group> {
    let entry = Table::Included.entry(qualified);
    let (headers, mut unit) = (resolver.publishers(entry), translation_unit(resolver, resolver.home));
    let mut included = included_in(resolver, &unit, headers, entry);
    if !unit.holds(asker) && !resolver.world.is_prelude(asker) {
        // Another file's own definitions come first. Most else that its signatures name is included here too.
        let alone = TranslationUnit { files: FixedBitSet::new(), sources: vec![asker] };
        let own = match paths::is_header(resolver.path(asker)) {
            true => resolver.published_by(asker, entry).map(Hit::plain).collect(),
            false => included_in(resolver, &alone, &[], entry),
        };
        included.retain(|hit| paths::is_header(resolver.path(hit.def.file)));
        if !own.is_empty() {
            included = own;
        } else if included.is_empty() {
            unit = translation_unit(resolver, asker);
            included = included_in(resolver, &unit, headers, entry);
        }
    }
    let is_declared = linked
        .iter()
        .any(|hit| resolver.world.is_prelude(hit.def.file) || hit.def.file == asker || unit.holds(hit.def.file));
    if included.is_empty() && !is_declared && !headers.is_empty() {
        if headers.len() > MOST_GUESSED || !linked.is_empty() {
            return None;
        }
        // A header may rely on its includer for what it uses, and a type may come by an include that we cannot follow.
        included.extend(headers.iter().flat_map(|&header| resolver.published_by(header, entry)).map(Hit::plain));
        included.retain(|hit| {
            paths::is_header(resolver.path(asker)) || !resolver.def(hit.def).flags.contains(Flags::FILE_LOCAL)
        });
        resolver.guessed.extend(included.iter().map(|hit| hit.def));
    }
    // What a file keeps to itself hides whatever else has the name.
    let is_private = |hit: &Hit| resolver.def(hit.def).flags.contains(Flags::FILE_LOCAL);
    let has_body = |hit: &Hit| !resolver.def(hit.def).flags.contains(Flags::SIGNATURE);
    if !linked.iter().any(|hit| hit.def.file != asker && unit.holds(hit.def.file)) {
        let is_own = |hit: &Hit| hit.def.file == asker;
        if included.iter().any(|hit| is_private(hit) && has_body(hit))
            || linked.iter().any(|hit| is_own(hit) && has_body(hit))
        {
            linked.retain(|hit| is_own(hit));
        }
    }
    included.extend(linked);
    included.sort_by_key(|hit| resolver.path(hit.def.file));
    Some(included)
}

/// Functions written as `space::name`, outside their namespace.
fn defined_out_of_line(resolver: &mut Resolver, asker: FileId, namespace: Name, name: Name) -> Group {
    let wanted = resolver.types.intern(Type::Module(Module::Shared(namespace)));
    let mut functions = resolver.published(Table::AddedMember.entry_in(resolver.dialect(asker), name));
    functions.retain(|&function| {
        let qualifier = resolver.container(function).and_then(|extension| resolver.def(extension).value);
        qualifier.is_some_and(|qualifier| resolver.value(function.file, qualifier) == wanted)
    });
    functions.into_iter().map(Hit::plain).collect()
}
