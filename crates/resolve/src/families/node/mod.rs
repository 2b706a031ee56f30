//! The module rules of Node and TypeScript, aimed at source files rather than at what a build makes of them.

mod library;
mod nuxt;
mod proofs;

use naksh_model::{
    Certainty, Def, DefId, DefKind, Expr, ExprId, Facts, FileId, Flags, LangItem, LinkKind, Name, ScopeId, Space, Use,
};

use super::{Family, Rules, is_among};
use crate::checks::{Lack, Structure};
use crate::manifests::Entry;
use crate::manifests::node::{self as projects, Candidates};
use crate::modules::Target;
use crate::paths;
use crate::publish::Publication;
use crate::resolver::types::{DefRef, Hit, Module, Origin};
use crate::resolver::{Meaning, Resolver, Sense};

/// The name under which the rules declare what is assigned to `module.exports`.
const ASSIGNED_EXPORT: &str = LangItem::AssignedExport.text();

const BUILT_IN: &str = "assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel \
    dns domain events fs http http2 https inspector module net os path perf_hooks process punycode \
    querystring readline repl stream string_decoder sys timers tls trace_events tty url util v8 vm wasi \
    worker_threads zlib";

/// What a runtime provides or fetches itself.
const SCHEMES: [&str; 7] = ["node:", "bun:", "npm:", "jsr:", "http:", "https:", "cloudflare:"];

const EXTENSIONS: [&str; 11] = [".ts", ".tsx", ".js", ".jsx", ".d.ts", ".mts", ".mjs", ".cts", ".cjs", ".vue", ".json"];

const SOURCE_ENDINGS: [&str; 6] = [".ts", ".tsx", ".mts", ".js", ".jsx", ".mjs"];

/// What an import names, and the sources that compile to it.
const COMPILED: [(&str, &[&str]); 7] = [
    (".d.ts", &[".ts", ".tsx"]),
    (".d.mts", &[".mts", ".ts"]),
    (".d.cts", &[".cts", ".ts"]),
    (".js", &[".ts", ".tsx", ".js", ".jsx", ".d.ts"]),
    (".jsx", &[".tsx"]),
    (".mjs", &[".mts", ".mjs", ".ts", ".d.mts"]),
    (".cjs", &[".cts", ".cjs", ".ts", ".d.cts"]),
];

pub(super) struct Node;

impl Family for Node {
    fn rules(&self) -> &'static Rules {
        &Rules {
            has_globals: true,
            modules_are_values: true,
            files_hide_unexported: true,
            globs_only_reexport: true,
            declarations_merge: true,
            statics_apart: true,
            is_structural: true,
            must_implement: true,
            private_stays_in_type: true,
            ..Rules::PLAIN
        }
    }

    fn publish(&self, publication: &mut Publication) {
        publication.add_top_level_names();
        library::publish_merging_types(publication, self.declares_globals(publication.facts));
    }

    /// A script, which neither imports nor exports, does, and so does `declare global`.
    fn declares_globals(&self, facts: &Facts) -> bool {
        if facts.defs.iter().any(|def| def.name.is_some_and(|name| facts.names.text(name) == LangItem::Globals.text()))
        {
            return true;
        }
        !facts.defs.iter().any(|def| def.flags.contains(Flags::EXPORTED) && def.scope == ScopeId::FILE)
            && !facts.exprs.iter().any(|expr| matches!(expr, Expr::Module { .. }))
    }

    fn find_module(&self, resolver: &mut Resolver, file: FileId, _: ScopeId, specifier: &str) -> Target {
        let own = resolver.path(file);
        let specifier = specifier.split('?').next().unwrap_or_default();
        if specifier.starts_with('.') {
            let path = paths::join(paths::folder(own), specifier);
            return module_at(resolver, &path, specifier).map_or(Target::Missing, Target::Inside);
        }
        let package = projects::package_of(specifier);
        for folder in paths::ancestors(own) {
            resolver.manifests(Entry::NodeFolder.named(folder));
        }
        let projects = &resolver.manifests(Entry::NodePackage.named(package)).node;
        let Candidates { paths, aliased, is_own, is_mapped, is_in_doubt } = projects.candidates(own, specifier);
        if let Some(module) = paths.iter().find_map(|path| module_at(resolver, path, specifier)) {
            return Target::Inside(module);
        }
        // An alias that has the name of a dependency stands in for it in some builds only, as a mock does.
        if !aliased.is_empty()
            && !resolver.is_declared(Entry::NodeDependency.named(package))
            && let Some(module) = aliased.iter().find_map(|path| module_at(resolver, path, specifier))
        {
            return Target::Inside(module);
        }
        if is_own {
            let is_missing = is_mapped && !is_in_doubt && !resolver.is_declared(Entry::NodeDependency.named(package));
            return if is_missing && !paths.iter().any(|path| proofs::may_be_built(path)) {
                Target::Missing
            } else {
                Target::Unknown
            };
        }
        let is_standard = SCHEMES.iter().any(|scheme| specifier.starts_with(scheme)) || is_among(BUILT_IN, package);
        if is_standard || !is_in_doubt && resolver.is_declared(Entry::NodeDependency.named(package)) {
            return Target::Outside(resolver.package(package));
        }
        Target::Outside(Origin::Undeclared)
    }

    fn add_entries(&self, path: &str, facts: &Facts, _: &naksh_model::Dialect, entries: &mut Vec<(Name, DefId)>) {
        nuxt::add_entries(path, facts, entries);
    }

    fn auto_import(&self, resolver: &mut Resolver, file: FileId, text: &str, space: Space) -> Meaning {
        nuxt::auto_import(resolver, file, text, space)
    }

    fn is_in_application(&self, resolver: &mut Resolver, packages: &[&String]) -> Option<bool> {
        let path = resolver.path(resolver.home);
        for folder in paths::ancestors(path) {
            resolver.manifests(Entry::NodeFolder.named(folder));
            resolver.manifests(Entry::NodeOffer.named(folder));
        }
        resolver.world.manifests().node.is_application(path, packages)
    }

    /// The default import of a CommonJS module is the module.
    fn implicit_export(&self, resolver: &mut Resolver, _: FileId, module: &Module, text: &str, _: Space) -> Meaning {
        match module {
            Module::File(_) if text == "default" => resolver.module_meaning(module.clone()),
            _ => Meaning::new(),
        }
    }

    fn assigned_export(&self, resolver: &mut Resolver, file: FileId) -> Option<Meaning> {
        resolver.declared_assigned_export(file)
    }

    fn export_before_globs(
        &self,
        resolver: &mut Resolver,
        module: &Module,
        name: Name,
        space: Space,
    ) -> Option<Meaning> {
        if name == Name::of(ASSIGNED_EXPORT) {
            return Some(Meaning::new());
        }
        let is_default = name == Name::of("default");
        if let Module::File(file) = module
            && let Some(assigned) = self.assigned_export(resolver, *file)
        {
            let value = resolver.value_of(&assigned);
            let found = resolver.member(value, value, name, space);
            let is_declared = matches!(found.first(), Some(Sense::Defs(_)));
            return Some(if is_default && !is_declared { assigned } else { found });
        }
        // `export *` leaves the default out.
        is_default.then(Meaning::new)
    }

    fn structure(&self) -> Option<&'static dyn Structure> {
        Some(&Node)
    }

    fn members_of_pending(&self) -> Option<&'static str> {
        Some(library::PENDING)
    }

    fn certainty_of_missing_module(&self, resolver: &mut Resolver, specifier: &str) -> Certainty {
        proofs::of_missing_module(resolver, specifier)
    }

    fn certainty_of_unbound(&self, resolver: &mut Resolver, mention: &Use) -> Option<Certainty> {
        proofs::of_unbound(resolver, mention)
    }

    /// Types are held to their forms. Without them, any code may add to an object, but few add methods to a class.
    fn certainty_of_missing_member(&self, resolver: &mut Resolver, lack: &Lack) -> Option<Certainty> {
        let is_method = lack.mention.kind == LinkKind::Call && resolver.def(lack.owner).kind == DefKind::Class;
        let is_likely = is_method && lack.is_plain && !resolver.is_typed(resolver.home);
        let is_inherited = library::is_of_every_object(lack.text);
        (is_likely && !is_inherited && resolver.is_known_whole(&lack.lineage)).then_some(Certainty::IfOnceSound)
    }

    fn certainty_of_misfit(
        &self,
        resolver: &mut Resolver,
        call: &Use,
        callee: Hit,
        usual: Certainty,
    ) -> Option<Certainty> {
        // With types, a function that is reached through a value may have come from one that we read only roughly.
        let is_named = resolver.spelling(callee.def) == resolver.facts(resolver.home).names.text(call.name);
        let is_sound = resolver.takes_count(call.expr).unwrap_or(resolver.is_typed(resolver.home) && !is_named);
        (!is_sound).then_some(usual)
    }

    fn abstract_part(&self, resolver: &mut Resolver, class: DefRef) -> Option<DefRef> {
        resolver.def(class).flags.contains(Flags::ABSTRACT).then_some(class)
    }

    /// An ES module does. A declaration file exports without saying so, and a component has what its compiler adds.
    fn declares_all_exports(&self, path: &str, facts: &Facts) -> bool {
        let is_plain = SOURCE_ENDINGS.iter().any(|ending| path.ends_with(ending)) && !path.contains(".d.");
        let exports = || facts.defs.iter().filter(|def| def.flags.contains(Flags::EXPORTED));
        let is_assigned = |def: &Def| {
            def.flags.contains(Flags::UNSCOPED | Flags::HOISTED)
                || def.name.is_some_and(|name| facts.names.text(name) == ASSIGNED_EXPORT)
        };
        is_plain
            && (exports().next().is_some() || !facts.globs.is_empty())
            && !exports().any(is_assigned)
            && facts.uses.iter().all(|mention| mention.expr != ExprId::UNKNOWN)
    }
}

fn module_at(resolver: &mut Resolver, path: &str, specifier: &str) -> Option<Module> {
    let names_folder = specifier.ends_with(['/', '.']);
    let as_file = if names_folder { None } else { source_file(resolver, path) };
    as_file.or_else(|| folder_entry(resolver, path)).map(Module::File)
}

fn source_file(resolver: &mut Resolver, path: &str) -> Option<FileId> {
    let compiled = COMPILED.iter().find_map(|(ending, sources)| Some((path.strip_suffix(ending)?, *sources)));
    let source = compiled
        .and_then(|(stem, sources)| sources.iter().find_map(|ending| resolver.file_at(&format!("{stem}{ending}"))));
    let with_ending =
        |this: &mut Resolver| EXTENSIONS.iter().find_map(|ending| this.file_at(&format!("{path}{ending}")));
    source
        .or_else(|| paths::file_name(path).contains('.').then(|| resolver.file_at(path)).flatten())
        .or_else(|| with_ending(resolver))
}

fn folder_entry(resolver: &mut Resolver, folder: &str) -> Option<FileId> {
    let folder = &*resolver.follow_links(folder);
    let mut entries = resolver.manifests(Entry::NodeFolder.named(folder)).node.entries(folder);
    entries.push(paths::join(folder, "index"));
    entries.iter().find_map(|entry| source_file(resolver, entry))
}
