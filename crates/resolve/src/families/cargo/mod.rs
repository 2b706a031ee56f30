//! Rust's tree of crates and modules, read from the layout that Cargo prescribes.

mod derives;
mod macros;
mod members;
mod names;
mod sorts;
mod traits;
mod tree;

use naksh_model::{
    Certainty, Doubt, Expr, ExprId, FileId, Glob, Name, NameId, Position, ScopeId, Space, Use, Visibility,
};
use smallvec::smallvec;

use super::{Family, Rules, is_among};
use crate::checks::{Finding, Lack, Sort};
use crate::manifests::Entry;
use crate::manifests::cargo::Crates;
use crate::modules::Target;
use crate::paths;
use crate::publish::{Publication, Table};
use crate::resolver::types::{DefRef, Group, Hit, Module, Origin, Ty, Type};
use crate::resolver::{Meaning, Resolver, Sense, doubt};
use tree::{child_file, children_folder, crate_of, module_around, parent_module};

const STANDARD_CRATES: [&str; 5] = ["std", "core", "alloc", "proc_macro", "test"];
const PRIMITIVES: &str = "bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";

pub(super) struct Cargo;

impl Family for Cargo {
    fn rules(&self) -> &'static Rules {
        &Rules {
            globs_take_variants_only: true,
            macros_apart: true,
            modules_are_types: true,
            bare_structs_are_values: true,
            has_smart_pointers: true,
            extensions_implement_one_base: true,

            resolves_exactly: true,
            counts_parts: true,
            literals_name_all_fields: true,
            declares_once: true,
            is_nominal: true,
            ..Rules::PLAIN
        }
    }

    fn project_entry(&self) -> Option<Name> {
        Some(Entry::Crates.whole())
    }

    fn publish(&self, publication: &mut Publication) {
        publication.add_top_level_names();
        macros::publish(publication);
        traits::publish(publication);
        tree::publish(publication);
    }

    /// `specifier` is `self`, `super`, `crate`, the name of a child module, or the path in its attribute.
    fn find_module(&self, resolver: &mut Resolver, file: FileId, scope: ScopeId, specifier: &str) -> Target {
        let here = module_around(resolver, file, scope);
        match specifier {
            "self" => Target::Inside(here),
            "super" => parent_module(resolver, &here).map_or(Target::Unknown, Target::Inside),
            "crate" => crate_of(resolver, file).map_or(Target::Unknown, |root| Target::Inside(Module::File(root))),
            _ => match child_file(resolver, file, scope, specifier) {
                Some(child) => Target::Inside(Module::File(child)),
                None => Target::Missing,
            },
        }
    }

    fn at_root(&self, resolver: &mut Resolver, file: FileId, name: Name, space: Space) -> Meaning {
        match space {
            Space::Macro => textual_macro(resolver, file, name),
            Space::Type | Space::Any => resolver.export(&Module::Packages, name, space),
            Space::Value | Space::Callee => Meaning::new(),
        }
    }

    /// The crate with which a glob's own path begins. Asking the globs for it would go in a circle.
    fn passes_globs_by(&self, resolver: &mut Resolver, file: FileId, name: NameId, position: Position) -> bool {
        let facts = resolver.facts(file);
        let begins_here = |glob: &Glob| {
            let mut path = glob.module;
            while let Expr::Member { object, .. } = facts[path] {
                path = object;
            }
            matches!(facts[path], Expr::Name { at, .. } if at == position)
        };
        let text = facts.names.text(name);
        facts.globs.iter().any(begins_here)
            && (STANDARD_CRATES.contains(&text)
                || resolver.is_declared(Entry::CargoDependency.named(text))
                || self.package_root(resolver, Name::of(text)).is_some())
    }

    fn is_read_otherwise(&self, resolver: &mut Resolver, word: &Use) -> bool {
        macros::is_expanded_wherever_called(resolver, word)
    }

    fn may_bind_unseen(&self, resolver: &mut Resolver, file: FileId, text: &str, space: Space) -> bool {
        names::may_be_made(resolver, file, text, space)
    }

    fn made_members(&self, resolver: &mut Resolver, owner: DefRef, receiver: Ty, name: Name, via_class: bool) -> Group {
        derives::made_members(resolver, owner, receiver, name, via_class)
    }

    fn blanket_members(&self, resolver: &mut Resolver, receiver: Ty, name: Name) -> Meaning {
        traits::blanket_members(resolver, receiver, name)
    }

    fn dispatch(
        &self,
        resolver: &mut Resolver,
        file: FileId,
        callee: ExprId,
        args: &[ExprId],
        named: Meaning,
    ) -> Meaning {
        traits::dispatch(resolver, file, callee, args, named)
    }

    fn may_inherit_unseen(&self, resolver: &mut Resolver, owner: DefRef, name: Name) -> bool {
        let of_traits = Table::InterfaceMethod.entry_in(resolver.dialect(owner.file), name);
        !resolver.publishers(of_traits).is_empty() && members::is_extended_unseen(resolver, owner)
    }

    /// A path that begins in lower case begins with a crate.
    fn origin_of_unbound(&self, resolver: &mut Resolver, _: FileId, text: &str, space: Space) -> Origin {
        let is_primitive = is_among(PRIMITIVES, text);
        if !matches!(space, Space::Type | Space::Any) || is_primitive || !text.starts_with(char::is_lowercase) {
            return Origin::UNNAMED;
        }
        if STANDARD_CRATES.contains(&text) || resolver.is_declared(Entry::CargoDependency.named(text)) {
            return resolver.package(text);
        }
        Origin::Undeclared
    }

    fn package_root(&self, resolver: &mut Resolver, name: Name) -> Option<Module> {
        let root = crates(resolver).library(resolver.path(resolver.home), name)?;
        resolver.file_at(root).map(Module::File)
    }

    fn implicit_export(
        &self,
        resolver: &mut Resolver,
        _: FileId,
        module: &Module,
        text: &str,
        space: Space,
    ) -> Meaning {
        if text == "super" {
            return parent_module(resolver, module).map(|parent| resolver.module_meaning(parent)).unwrap_or_default();
        }
        match module {
            Module::File(root) if space != Space::Type => textual_macro(resolver, *root, Name::of(text)),
            _ => Meaning::new(),
        }
    }

    fn glob_takes_private(&self, resolver: &Resolver, file: FileId, module: &Module) -> bool {
        is_inside(resolver, file, module)
    }

    fn certainty_of_missing_module(&self, resolver: &mut Resolver, specifier: &str) -> Certainty {
        names::certainty_of_missing_module(resolver, specifier)
    }

    fn certainty_of_unbound(&self, resolver: &mut Resolver, mention: &Use) -> Option<Certainty> {
        names::certainty_of_unbound(resolver, mention)
    }

    fn certainty_of_missing_member(&self, resolver: &mut Resolver, lack: &Lack) -> Option<Certainty> {
        members::certainty_of_missing_member(resolver, lack)
    }

    fn certainty_of_misfit(&self, resolver: &mut Resolver, call: &Use, callee: Hit, _: Certainty) -> Option<Certainty> {
        Some(members::certainty_of_misfit(resolver, call, callee))
    }

    fn find_fault(&self, resolver: &mut Resolver, mention: &Use, doubt: Option<Doubt>) -> Option<Finding> {
        let finding = match (resolver.facts(resolver.home)[resolver.head_of(mention)], doubt) {
            (Expr::Member { object, .. }, Some(Doubt::UnresolvedImport)) => {
                names::missing_export(resolver, mention, object)
            }
            (Expr::Member { object, .. }, None) if !resolver.has_definition(mention) => {
                members::missing_member(resolver, mention, object)
            }
            (Expr::Member { object, .. }, None) if mention.kind == naksh_model::LinkKind::Import => {
                names::widened_export(resolver, mention, object)
            }
            (Expr::Name { .. }, None) => names::missing_standard_import(resolver, mention),
            _ => None,
        };
        finding.or_else(|| sorts::not_awaited(resolver, mention))
    }

    fn is_compiled(&self, resolver: &mut Resolver, at: u32) -> bool {
        let facts = resolver.facts(resolver.home);
        let mut around = facts.def_ids().filter(|&id| facts[id].span.contains(at));
        !around.any(|id| macros::may_be_rewritten(facts, id)) && names::mounting(resolver, resolver.home).is_some()
    }

    fn is_in_every_build(&self, resolver: &mut Resolver, at: u32) -> bool {
        names::is_in_every_build(resolver, at)
    }

    fn is_as_written(&self, resolver: &mut Resolver, def: DefRef) -> bool {
        macros::is_as_written(resolver, def)
    }

    fn is_conditional(&self, resolver: &mut Resolver, member: DefRef) -> bool {
        macros::has_cfg(resolver.facts(member.file), member.id)
    }

    fn is_surely_meant(&self, resolver: &mut Resolver, mention: &Use, meant: DefRef) -> bool {
        members::is_surely_meant(resolver, mention, meant)
    }

    fn do_clash(&self, resolver: &mut Resolver, one: DefRef, other: DefRef) -> bool {
        names::do_clash(resolver, one, other)
    }

    fn sort_of(&self, resolver: &mut Resolver, ty: Ty) -> Option<Sort> {
        sorts::sort_of(resolver, ty)
    }

    /// A string of bytes is written as one of text is.
    fn is_written_as_string(&self, resolver: &Resolver, ty: Ty) -> bool {
        let Type::Instance { def, .. } = resolver.types[ty] else { return false };
        resolver.world.is_prelude(def.file) && resolver.spelling(def) == "Vec"
    }

    /// <https://doc.rust-lang.org/reference/visibility-and-privacy.html>
    fn is_within(&self, resolver: &mut Resolver, at: u32, def: DefRef, region: Visibility) -> bool {
        let own = module_around(resolver, def.file, resolver.def(def).scope);
        match region {
            Visibility::Module => holds_place(resolver, &own, at),
            Visibility::ParentModule => {
                parent_module(resolver, &own).is_none_or(|parent| holds_place(resolver, &parent, at))
            }
            _ => may_share_crate(resolver, def.file),
        }
    }
}

/// Its entry is recorded for every file of the family.
fn crates<'w>(resolver: &Resolver<'w>) -> &'w Crates {
    &resolver.world.manifests().cargo
}

/// A module shows its private names to the files below it.
fn is_inside(resolver: &Resolver, file: FileId, module: &Module) -> bool {
    let Module::File(outer) = module else { return false };
    resolver.path(file).strip_prefix(children_folder(resolver, *outer)).is_some_and(|rest| rest.starts_with('/'))
}

/// Whether byte `at` of the file being resolved lies in `module`, or in one inside that.
fn holds_place(resolver: &mut Resolver, module: &Module, at: u32) -> bool {
    let home = resolver.home;
    match *module {
        Module::Body(body) if body.file == home => resolver.def(body).span.contains(at),
        // The files of its children lie in a folder of its name.
        Module::Body(body) => {
            let is_its_name = |part: &str| Some(Name::of(part)) == resolver.name_of(body);
            resolver.path(home).split('/').any(is_its_name) && may_share_crate(resolver, body.file)
        }
        Module::File(file) if file == home => true,
        Module::File(file) => {
            let is_below = children_folder(resolver, file).is_empty() || is_inside(resolver, home, module);
            is_below && may_share_crate(resolver, file)
        }
        _ => true,
    }
}

/// Whether the file being resolved may be compiled in one crate with `file`.
fn may_share_crate(resolver: &mut Resolver, file: FileId) -> bool {
    let home = resolver.home;
    if file == home {
        return true;
    }
    if crates(resolver).package_of(resolver.path(file)) != crates(resolver).package_of(resolver.path(home)) {
        return false;
    }
    let Some((own, other)) = crate_of(resolver, home).zip(crate_of(resolver, file)) else { return true };
    // Roots that stand side by side may each declare the same module.
    let are_neighbours = paths::folder(resolver.path(own)) == paths::folder(resolver.path(other));
    own == other || are_neighbours && (own != home || other != file || !resolver.path(file).ends_with("lib.rs"))
}

/// A `macro_rules!` macro is seen by place in the text rather than by path, so any in the same package may be meant.
fn textual_macro(resolver: &mut Resolver, file: FileId, name: Name) -> Meaning {
    let all = resolver.published(Table::Macro.entry_in(resolver.dialect(file), name));
    let package = |file| crates(resolver).package_of(resolver.path(file));
    let is_near = |def: &&DefRef| {
        package(def.file) == package(file) && resolver.facts(def.file).is_top(resolver.def(**def).scope)
    };
    let near: Vec<DefRef> = all.iter().filter(is_near).copied().collect();
    match near.first() {
        Some(first) if near.iter().all(|def| def.file == first.file) => {
            resolver.guessed.extend(near.iter().filter(|def| def.file != file));
            smallvec![Sense::Defs(near.into_iter().map(Hit::plain).collect())]
        }
        _ if all.is_empty() => Meaning::new(),
        _ => doubt(Doubt::Ambiguous),
    }
}
