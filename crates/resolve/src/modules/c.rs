//! Files that are included by their path, as in C, and which definitions a C file can see through them.

use std::rc::Rc;

use naksh_model::{Expr, FileId, Flags, ModuleSystem, Name};
use rustc_hash::FxHashSet;

use super::Target;
use crate::paths;
use crate::publish::Table;
use crate::resolver::Resolver;
use crate::resolver::scopes::prefer;
use crate::resolver::types::{Group, Module, Type};

impl Resolver<'_> {
    /// The file beside the includer, else the nearest one whose path ends in `specifier`.
    pub(super) fn included_file(&mut self, file: FileId, specifier: &str) -> Target {
        let mut wanted = specifier.trim_matches(['<', '>']).to_owned();
        if self.dialect(file).modules == ModuleSystem::Ruby && !wanted.ends_with(".rb") {
            wanted.push_str(".rb");
        }
        let own = self.path(file);
        if let Some(beside) = self.file_at(&paths::join(paths::folder(own), &wanted)).filter(|&beside| beside != file) {
            return Target::Inside(Module::File(beside));
        }
        let ending = format!("/{wanted}");
        let mut files = self.publishers(Table::Header.entry(Name::of(paths::file_name(&wanted)))).to_vec();
        files.retain(|&found| {
            let path = self.path(found);
            // A bare name in angle brackets is the system's, unless it stands in a folder of headers.
            let is_on_search_path = !specifier.starts_with('<') && self.dialect(file).modules == ModuleSystem::C
                || wanted.contains('/')
                || ["include", "lib", "src"].contains(&paths::file_name(paths::folder(path)));
            found != file && (path == wanted || path.ends_with(&ending) && is_on_search_path)
        });
        files.sort_by_key(|&found| (std::cmp::Reverse(paths::closeness(own, self.path(found))), self.path(found)));
        files.first().map_or(Target::Outside, |&found| Target::Inside(Module::File(found)))
    }

    /// `file` and all that it includes, at any remove.
    fn includes(&mut self, file: FileId) -> Rc<FxHashSet<FileId>> {
        if let Some(known) = self.memo.includes.get(&file) {
            return known.clone();
        }
        let (mut reached, mut pending) = (FxHashSet::from_iter([file]), vec![file]);
        while let Some(next) = pending.pop() {
            self.depend_on(next, |id| Table::Globs.entry(id));
            let facts = self.facts(next);
            for glob in facts.globs.iter().filter(|glob| matches!(facts[glob.module], Expr::Module { .. })) {
                let module = self.value(next, glob.module);
                if let Type::Module(Module::File(included)) = self.types[module] {
                    pending.extend(reached.insert(included).then_some(included));
                }
            }
        }
        self.memo.includes.entry(file).or_insert(Rc::new(reached)).clone()
    }

    /// Keeps what `asker` includes, and the functions and variables that the linker would give it.
    pub(super) fn keep_reachable_by_includes(&mut self, asker: FileId, hits: &mut Group) {
        if hits.is_empty() {
            return;
        }
        let (included, from_home) = (self.includes(asker), self.includes(self.home));
        let is_included = |file| self.world.is_prelude(file) || included.contains(&file) || from_home.contains(&file);
        let all = hits.clone();
        let is_private = |def| self.def(def).flags.contains(Flags::PRIVATE);
        // What a file keeps to itself hides whatever else has the name.
        if !hits.iter().any(|hit| !is_private(hit.def) && hit.def.file != asker && is_included(hit.def.file)) {
            prefer(hits, |hit| is_private(hit.def) && is_included(hit.def.file) || hit.def.file == asker);
            let has_body = hits.iter().any(|hit| !self.def(hit.def).flags.contains(Flags::SIGNATURE));
            if !has_body {
                *hits = all;
            }
        }
        let is_header =
            |file| !paths::file_name(self.path(file)).rsplit('.').next().unwrap_or_default().starts_with(['c', 'C']);
        // A header may rely on its includer for what it uses.
        hits.retain(|hit| {
            !is_private(hit.def) || is_included(hit.def.file) || is_header(asker) && is_header(hit.def.file)
        });
        let is_linked = |def| self.def(def).kind.is_callable() || self.def(def).kind == naksh_model::DefKind::Variable;
        prefer(hits, |hit| is_included(hit.def.file) || is_linked(hit.def));
    }
}
