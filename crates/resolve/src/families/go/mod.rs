//! Go: a folder is a package, and `go.mod` says which import paths lead to the workspace's folders.

mod names;
mod sorts;

use naksh_model::{
    Certainty, DefKind, Dialect, Doubt, Expr, ExprId, Facts, Fault, FileId, Flags, Name, ScopeId, Space, Use,
};

use super::{Family, Rules, is_among};
use crate::checks::{Finding, Lack, Sort};
use crate::manifests::Entry;
use crate::modules::Target;
use crate::paths;
use crate::publish::{EXISTS, Publication, Table};
use crate::resolver::Resolver;
use crate::resolver::types::{DefRef, Hit, Module, Origin, Ty};

pub(super) use names::platforms;

/// The first elements of the standard library's import paths, and cgo's.
const STANDARD: &str = "C archive bufio builtin bytes cmp compress container context crypto database debug embed \
    encoding errors expvar flag fmt go hash html image index io iter log maps math mime net os path plugin reflect \
    regexp runtime slices sort strconv strings structs sync syscall testing text time unicode unique unsafe uuid weak";

/// Folders whose packages a build often makes, or that are often kept out of git.
const GENERATED: &str = "bin build dist docs ent gen generated mock mocks out pb proto protos sqlc target tmp vendor";

pub(super) struct Go;

impl Family for Go {
    fn rules(&self) -> &'static Rules {
        &Rules {
            repeats_are_variants: true,
            resolves_exactly: true,
            counts_parts: true,
            has_several_results: true,
            declares_once: true,
            declarations_may_assign: true,
            is_nominal: true,
            ..Rules::PLAIN
        }
    }

    fn root_namespace(&self, path: &str, facts: &Facts, _: &Dialect) -> Option<Name> {
        let package = facts.package.map_or("", |package| facts.names.text(package));
        let importable = package_in(paths::folder(path));
        let is_apart = package == "main" || package.ends_with("_test");
        Some(if is_apart { importable.join(Name::of(package)) } else { importable })
    }

    fn publish(&self, publication: &mut Publication) {
        let facts = publication.facts;
        let root = self.root_namespace(publication.path, facts, publication.dialect);
        if let Some((package, root)) = facts.package.zip(root) {
            publication.add(Table::Package.entry(root), facts.names.name(package).short() | 1);
        }
        if let Some(root) = root.filter(|_| facts.has_syntax_errors) {
            publication.add(Table::Damaged.entry(root), EXISTS);
        }
    }

    /// Nothing can import a command, and only its own module what is internal.
    fn is_in_application(&self, resolver: &mut Resolver, _: &[&String]) -> Option<bool> {
        let facts = resolver.facts(resolver.home);
        let is_command = facts.package.is_some_and(|name| facts.names.text(name) == "main");
        Some(is_command || resolver.path(resolver.home).split('/').any(|part| part == "internal"))
    }

    fn find_module(&self, resolver: &mut Resolver, file: FileId, _: ScopeId, import_path: &str) -> Target {
        let modules = &resolver.manifests(Entry::GoModules.whole()).go;
        let own = modules.folder_of(resolver.path(file), import_path);
        if let Some((folder, _)) = &own {
            let package = package_in(&resolver.follow_links(folder));
            // The tests of a program may import it.
            for package in [package, package.join(Name::of("main"))] {
                if self.own_name_of(resolver, package).is_some() {
                    return Target::Inside(Module::Shared(package));
                }
            }
        }
        let mut prefixes = std::iter::once(import_path).chain(paths::ancestors(import_path));
        let required = prefixes.find(|prefix| resolver.is_declared(Entry::GoDependency.named(prefix)));
        match (own, required) {
            // The longest module path wins, and a dependency's may begin with the workspace's own.
            (Some((_, module)), _) if required.is_none_or(|required| required.len() <= module.len()) => Target::Missing,
            (_, Some(required)) => Target::Outside(resolver.package(required)),
            _ if is_standard(import_path) => Target::Outside(resolver.package(import_path)),
            _ => Target::Outside(Origin::Undeclared),
        }
    }

    /// An outside package is bound under a name that only its files say, and that is mostly the last of its path.
    fn origin_of_unbound(&self, resolver: &mut Resolver, file: FileId, text: &str, space: Space) -> Origin {
        let facts = resolver.facts(file);
        let mut found = Origin::UNNAMED;
        if matches!(space, Space::Callee) {
            return found;
        }
        for glob in facts.globs.iter().filter(|glob| glob.flags.contains(Flags::SELF_NAMED)) {
            let Expr::Module { specifier, .. } = facts[glob.module] else { continue };
            let module = resolver.value(file, glob.module);
            let Some(origin) = resolver.origin_of(module) else { continue };
            if usual_name(facts.names.text(specifier)) == text {
                return origin;
            }
            if origin == Origin::Undeclared && space != Space::Type {
                found = origin;
            }
        }
        found
    }

    fn files_of_namespace(&self, resolver: &mut Resolver, package: Name) -> Vec<FileId> {
        let mut files = resolver.publishers(Table::Package.entry(package)).to_vec();
        files.retain(|&file| !resolver.path(file).ends_with("_test.go"));
        files.sort_by_key(|&file| resolver.path(file));
        files
    }

    fn own_name_of(&self, resolver: &mut Resolver, package: Name) -> Option<Name> {
        if let Some(&known) = resolver.memo.package_names.get(&package) {
            return known;
        }
        let files = resolver.publishers(Table::Package.entry(package));
        let first = files.iter().copied().min_by_key(|&file| resolver.path(file));
        let name = first.map(|file| resolver.facts(file)).and_then(|facts| Some(facts.names.name(facts.package?)));
        resolver.memo.package_names.insert(package, name);
        name
    }

    fn declares_all_exports(&self, _: &str, facts: &Facts) -> bool {
        facts.uses.iter().all(|mention| mention.expr != ExprId::UNKNOWN)
    }

    fn certainty_of_missing_module(&self, _: &mut Resolver, import_path: &str) -> Certainty {
        let is_generated = |part: &str| is_among(GENERATED, part) || part.ends_with("pb");
        if import_path.split('/').any(is_generated) { Certainty::IfOnceSound } else { Certainty::Proven }
    }

    fn certainty_of_missing_export(&self, resolver: &mut Resolver, file: FileId, _: &str) -> Certainty {
        if names::is_read_whole(resolver, file) { Certainty::Proven } else { Certainty::IfOnceSound }
    }

    fn certainty_of_unbound(&self, resolver: &mut Resolver, mention: &Use) -> Option<Certainty> {
        names::certainty_of_unbound(resolver, mention)
    }

    fn certainty_of_missing_member(&self, resolver: &mut Resolver, lack: &Lack) -> Option<Certainty> {
        names::certainty_of_missing_member(resolver, lack)
    }

    fn certainty_of_misfit(&self, resolver: &mut Resolver, call: &Use, callee: Hit, _: Certainty) -> Option<Certainty> {
        let facts = resolver.facts(resolver.home);
        if let Expr::Call { args, .. } = facts[call.expr]
            && let [only] = facts[args]
            && matches!(facts[only], Expr::Call { .. })
            && !resolver.parameters(callee).is_empty()
            && resolver.results_of_call(only) != Some(1)
        {
            // The results of one call are then all arguments, and are counted as results.
            return None;
        }
        // An interface's method that is named through the type takes the receiver too.
        let holder = resolver.container(callee.def).map(|holder| resolver.def(holder).kind);
        let is_through_type =
            holder == Some(DefKind::Interface) && !callee.is_bound && resolver.name_of(callee.def).is_some();
        let is_sure = self.is_surely_meant(resolver, call, callee.def);
        (!is_through_type).then_some(if is_sure { Certainty::Proven } else { Certainty::IfOnceSound })
    }

    fn find_fault(&self, resolver: &mut Resolver, mention: &Use, doubt: Option<Doubt>) -> Option<Finding> {
        names::find_fault(resolver, mention, doubt)
    }

    fn find_other_faults(&self, resolver: &mut Resolver, faults: &mut Vec<Fault>) {
        names::find_unused(resolver, faults);
    }

    fn is_compiled(&self, resolver: &mut Resolver, _: u32) -> bool {
        names::is_compiled(resolver.path(resolver.home))
    }

    fn is_in_every_build(&self, resolver: &mut Resolver, _: u32) -> bool {
        !names::is_constrained(resolver, resolver.home)
    }

    fn is_as_written(&self, resolver: &mut Resolver, def: DefRef) -> bool {
        let kind = resolver.def(def).kind;
        kind.is_callable()
            || kind == DefKind::Extension
            || resolver.world.is_prelude(def.file)
            || names::is_only_one(resolver, def) && names::is_read_whole(resolver, def.file)
    }

    fn is_surely_meant(&self, resolver: &mut Resolver, mention: &Use, meant: DefRef) -> bool {
        let holder = resolver.container(meant).filter(|&holder| resolver.def(holder).kind.has_members());
        holder.is_none_or(|holder| self.is_as_written(resolver, holder))
            && resolver.is_grounded(resolver.head_of(mention))
    }

    fn do_clash(&self, resolver: &mut Resolver, one: DefRef, other: DefRef) -> bool {
        names::do_clash(resolver, one, other)
    }

    fn sort_of(&self, resolver: &mut Resolver, ty: Ty) -> Option<Sort> {
        sorts::sort_of(resolver, ty)
    }
}

fn is_standard(import_path: &str) -> bool {
    import_path.split('/').next().is_some_and(|first| is_among(STANDARD, first))
}

fn package_in(folder: &str) -> Name {
    Table::Folder.entry(Name::of(folder))
}

/// `yaml` for `gopkg.in/yaml.v3`, and `git` for `github.com/go-git/go-git/v5`.
fn usual_name(import_path: &str) -> &str {
    let is_version = |part: &&str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    let last = import_path.rsplit('/').find(|part| !is_version(part)).unwrap_or(import_path);
    last.trim_start_matches("go-").split(['.', '-']).next().unwrap_or(last)
}
