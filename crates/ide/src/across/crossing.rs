//! One workspace's links, with the packages of others beside its files.

use naksh_index::{File, Guests, Result, Sandbox, catch_other_panics};
use naksh_model::{Doubt, FileId, Link, Links, SymbolRef};
use naksh_resolve::{Library, World, paths};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::offer::inner_paths;
use super::{Group, Place, Tie};

/// A link that leaves its workspace.
pub(super) struct Outbound {
    pub file: FileId,
    pub link: Link,
    pub target: Place,
    /// Why it is only possible.
    pub doubt: Option<String>,
}

#[derive(Default)]
pub struct Crossing {
    /// Those of the files that resolve otherwise than alone. Their targets may be guests.
    links: FxHashMap<FileId, Links>,
    /// For each guest, its member and its id there.
    homes: FxHashMap<FileId, (usize, FileId)>,
    outbound: Vec<Outbound>,
    by_target: FxHashMap<Place, Vec<usize>>,
    by_source: FxHashMap<SymbolRef, Vec<usize>>,
    /// The files of others that it may use, each with the name of its package.
    in_reach: FxHashMap<(usize, FileId), String>,
    /// It uses a module of another as a value.
    pub(super) has_loose_guests: bool,
}

impl Group<'_> {
    /// The files and manifests of the packages of `ties`.
    pub fn guests(&self, ties: &[Tie]) -> Result<Guests> {
        let mut guests = Guests::default();
        for tie in ties {
            let member = &self.members[tie.member];
            let package = self.package(tie);
            let files = member.offer.files_of(member.view, package);
            let lent = self.keeper.lend(self, tie.member, &files)?;
            guests.files.extend(lent.into_iter().map(|draft| (draft.record.path.clone(), draft)));
            for file in member.view.index.manifests().filter(|file| self.is_manifest_for(tie, file.path())) {
                let text = file.record.manifest.clone().unwrap_or_default();
                let text = text.strip_prefix("-> ").map_or(text.clone(), |to| format!("-> {}", member.guest_path(to)));
                guests.manifests.insert(member.guest_path(file.path()), text);
            }
            for (path, text) in package.signposts(tie.alias.as_deref(), &inner_paths(package, &files)) {
                guests.manifests.entry(member.guest_path(&path)).or_insert(text);
            }
        }
        Ok(guests)
    }

    /// Whether the manifest at `path` is one of the package's own, or stands above it.
    pub(super) fn is_manifest_for(&self, tie: &Tie, path: &str) -> bool {
        let package = self.package(tie);
        let holder = self.members[tie.member].offer.packages.holder(path, package.system);
        holder.is_some_and(|holder| holder.folder == package.folder)
            || paths::ancestors(&package.folder).any(|folder| folder == paths::folder(path))
    }

    /// `sandbox` is that of `user`, and `guests` are those of `ties`.
    pub fn cross(&self, user: usize, ties: &[Tie], guests: &Guests, sandbox: &mut Sandbox) -> Crossing {
        let view = self.view(user);
        let (links, _) = sandbox.suppose_among(guests, None, Vec::new(), |state| {
            state.ask(|world, library| {
                let wanted = state.affected.par_iter().filter(|_| !view.cancel.is_cancelled());
                wanted.map(|&file| (file, resolve(world, library, file))).collect::<Vec<_>>()
            })
        });
        let mut crossing = Crossing::default();
        let mut tie_of: FxHashMap<FileId, &Tie> = FxHashMap::default();
        // Those that are sure come last, and so prevail.
        for tie in ties.iter().filter(|tie| tie.doubt.is_some()).chain(ties.iter().filter(|tie| tie.doubt.is_none())) {
            let member = &self.members[tie.member];
            for file in member.offer.files_of(member.view, self.package(tie)) {
                let guest = sandbox.id_of(&member.guest_path(file.path()));
                crossing.homes.insert(guest, (tie.member, file.id));
                tie_of.insert(guest, tie);
            }
        }
        for (id, links) in links {
            let Some(file) = view.index.file(id) else { continue };
            crossing.take_in(file, &links, &tie_of);
            crossing.links.insert(id, links);
        }
        // An import that only looked like one of another's package has led nowhere.
        let used: FxHashSet<usize> = crossing.outbound.iter().map(|outbound| outbound.target.member).collect();
        for (guest, tie) in tie_of.into_iter().filter(|(_, tie)| tie.is_declared || used.contains(&tie.member)) {
            crossing.in_reach.insert(crossing.homes[&guest], self.package(tie).name.clone());
        }
        crossing
    }
}

/// A file on which the resolver fails keeps its uses, as possible ones.
fn resolve(world: &World, library: &dyn Library, file: FileId) -> Links {
    catch_other_panics(|| naksh_resolve::resolve(world, library, file).links).unwrap_or_else(|| {
        tracing::error!(path = world.path(file), "the resolver failed on a file, whose uses are undecided");
        naksh_resolve::all_undecided(world.facts(file, library), Doubt::Failed)
    })
}

impl Crossing {
    fn take_in(&mut self, file: &File, links: &Links, tie_of: &FxHashMap<FileId, &Tie>) {
        self.has_loose_guests |= links.loose.handed.iter().any(|module| self.homes.contains_key(module));
        // What the workspace has proven by itself stands, though a guest may have the same name.
        let mut proven_alone: FxHashSet<u32> =
            file.links.proven.iter().filter(|link| link.line > 0 && !link.is_guess).map(|link| link.at).collect();
        for link in links.proven.iter().filter(|link| !self.homes.contains_key(&link.target.file)) {
            proven_alone.remove(&link.at);
        }
        for link in links.proven.iter().filter(|link| link.line == 0 || !proven_alone.contains(&link.at)) {
            let Some(target) = self.place_of(link.target) else { continue };
            let guessed = link.is_guess.then(|| "only the build can tell that this is meant".to_owned());
            let doubt = tie_of[&link.target.file].doubt.clone().or(guessed);
            self.by_target.entry(target).or_default().push(self.outbound.len());
            self.by_source.entry(file.reference(link.source)).or_default().push(self.outbound.len());
            self.outbound.push(Outbound { file: file.id, link: link.clone(), target, doubt });
        }
    }

    /// `None` for a symbol of the workspace itself.
    pub(super) fn place_of(&self, target: SymbolRef) -> Option<Place> {
        let &(member, file) = self.homes.get(&target.file)?;
        Some(Place { member, symbol: SymbolRef { file, key: target.key } })
    }

    pub(super) fn links_to(&self, target: Place) -> impl Iterator<Item = &Outbound> {
        self.by_target.get(&target).into_iter().flatten().map(|&place| &self.outbound[place])
    }

    pub(super) fn links_from(&self, source: SymbolRef) -> impl Iterator<Item = &Outbound> {
        self.by_source.get(&source).into_iter().flatten().map(|&place| &self.outbound[place])
    }

    pub(super) fn links_of<'s>(&'s self, file: &'s File) -> &'s Links {
        self.links.get(&file.id).unwrap_or(&file.links)
    }

    /// The name of the package through which the workspace may use `target`.
    pub(super) fn way_to(&self, target: Place) -> Option<&str> {
        self.in_reach.get(&(target.member, target.symbol.file)).map(String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};

    use naksh_index::Indexer;
    use naksh_model::{Doubt, Facts, FileId};
    use naksh_resolve::Library;
    use naksh_sync::Cancel;
    use naksh_syntax::Catalog;

    struct FailsOnce<'l> {
        library: &'l dyn Library,
        has_failed: AtomicBool,
    }

    impl Library for FailsOnce<'_> {
        fn facts(&self, file: FileId) -> Facts {
            assert!(self.has_failed.swap(true, Ordering::Relaxed), "the first read fails");
            self.library.facts(file)
        }

        fn prelude(&self, language: usize) -> Facts {
            self.library.prelude(language)
        }
    }

    #[test]
    fn a_file_on_which_the_resolver_fails_keeps_its_uses_as_undecided() {
        let root = tempfile::tempdir().unwrap();
        let data = tempfile::tempdir().unwrap();
        std::fs::write(root.path().join("main.py"), "def run(): ...\nrun()\n").unwrap();
        let catalog = Arc::new(Catalog::new(&[], &BTreeMap::new()).unwrap());
        let open = || Indexer::new(catalog.clone(), root.path(), data.path(), data.path());
        open().refresh(None).unwrap();

        // One that has resolved nothing yet has to read the file's facts.
        let links = open().in_sandbox(&Cancel::default(), |index, sandbox| {
            let file = index.file_at("main.py").unwrap().id;
            Ok(sandbox.ask(|world, library| {
                super::resolve(world, &FailsOnce { library, has_failed: AtomicBool::new(false) }, file)
            }))
        });
        let doubts: Vec<_> = links.unwrap().undecided.iter().map(|it| (it.line, it.doubt)).collect();
        assert_eq!(doubts, [(2, Doubt::Failed)]);
    }
}
