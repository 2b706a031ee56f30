//! Which glob of a library's file can bring in a name. A package's entry may pass on hundreds of files, and without
//! this every file of the workspace would search them all for each name that it imports.
//!
//! Invariant: it spends no fuel and reads no memo, so it is the same whichever resolver works it out.

use naksh_model::{Expr, FileId, Glob, LangItem, Name, ScopeId};
use rustc_hash::FxHashSet;

use super::shelf::{Reached, Shelf};
use crate::modules::Target;
use crate::resolver::Resolver;
use crate::resolver::types::Module;

/// What passes on more files than this is searched instead.
const MOST_FILES: usize = 3000;

impl<'w> Resolver<'w> {
    /// False only if the glob at `place` in the file surely lacks the name.
    pub fn glob_may_offer(&mut self, file: FileId, place: usize, name: Name) -> bool {
        let Some(sight) = self.sight.as_ref().filter(|sight| self.is_library(file) && !sight.enters_all) else {
            return true;
        };
        let shelf = sight.shelf;
        let Some(source) = self.glob_files(shelf, file)[place] else { return true };
        let offered = shelf.get(source).offered.get_or_init(|| self.offered_by(shelf, source));
        offered.as_ref().is_none_or(|names| names.contains(&name))
    }

    fn glob_files(&mut self, shelf: &'w Shelf, file: FileId) -> &'w [Option<FileId>] {
        let globs = &self.facts(file).globs;
        shelf.get(file).glob_files.get_or_init(|| globs.iter().map(|glob| self.file_of_glob(file, glob)).collect())
    }

    fn file_of_glob(&mut self, file: FileId, glob: &Glob) -> Option<FileId> {
        let facts = self.facts(file);
        let Expr::Module { specifier, scope } = facts[glob.module] else { return None };
        let specifier = facts.names.text(specifier);
        if (self.sight.as_ref()?.packaging.is_relative)(specifier) {
            let Target::Inside(Module::File(found)) = self.family(file).find_module(self, file, scope, specifier)
            else {
                return None;
            };
            return self.is_library(found).then_some(found);
        }
        let Reached::File(found) = self.reach(file, specifier) else { return None };
        self.declared_module(found, specifier).is_none().then_some(found)
    }

    fn offered_by(&mut self, shelf: &'w Shelf, start: FileId) -> Option<FxHashSet<Name>> {
        let mut names = FxHashSet::default();
        let mut seen = FxHashSet::from_iter([start]);
        let mut pending = vec![start];
        while let Some(file) = pending.pop() {
            let facts = self.facts(file);
            names.extend(facts.defs_in(ScopeId::FILE).filter_map(|id| facts.name_of(id)));
            for (glob, &source) in facts.globs.iter().zip(self.glob_files(shelf, file)) {
                if glob.scope == ScopeId::FILE && seen.insert(source?) {
                    pending.extend(source);
                }
            }
            if seen.len() > MOST_FILES {
                return None;
            }
        }
        (!names.contains(&LangItem::AssignedExport.name())).then_some(names)
    }
}
