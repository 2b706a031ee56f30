//! What one workspace offers to others, and asks of them.

use std::collections::BTreeMap;

use naksh_index::{File, Record, Role};
use naksh_model::ModuleSystem;
use naksh_resolve::packages::{Package, Packages, Texts};
use naksh_resolve::paths;

use super::Edits;
use crate::Analysis;

pub struct Offer {
    pub packages: Packages,
    /// For each package that is published, the texts by which a file may import it.
    pub(super) spellings: Vec<Vec<String>>,
}

impl Offer {
    /// With `edits`, a package that they have renamed or removed is still in it, since others may still ask for it.
    pub fn read(view: Analysis, edits: Option<&Edits>) -> Offer {
        let manifests =
            view.index.files().filter(|file| file.record.is_indexed() && Packages::is_manifest(file.path()));
        let present: BTreeMap<&str, String> = manifests.map(|file| (file.path(), view.indexer.text(file))).collect();
        let mut texts: Texts = present.iter().map(|(path, text)| (*path, text.as_str())).collect();
        let mut packages = Packages::read(&texts);
        if let Some(edits) = edits {
            texts.extend(edits.manifests.iter().filter_map(|(path, [before, _])| Some((&**path, before.as_deref()?))));
            let mut former = Packages::read(&texts).published;
            former
                .retain(|was| !packages.published.iter().any(|now| (now.system, &now.name) == (was.system, &was.name)));
            packages.published.append(&mut former);
        }
        // A fixture may bear the name of any package.
        let is_fixture = |folder: &str| Role::of(&paths::join(folder, "_"), false) == Role::Test;
        packages.published.retain(|package| !is_fixture(&package.folder));
        packages.unreadable.retain(|path| !is_fixture(paths::folder(path)));
        let mut offer = Offer { packages, spellings: Vec::new() };
        let spell = |package: &Package| match &inner_paths(package, &offer.files_of(view, package))[..] {
            [] => Vec::new(),
            files => package.spellings(files),
        };
        offer.spellings = offer.packages.published.iter().map(spell).collect();
        offer
    }

    pub(super) fn files_of<'a>(&self, view: Analysis<'a>, package: &Package) -> Vec<&'a File> {
        let files = view.index.files_under(&package.folder);
        files.filter(|file| self.is_offered(view, package, file.path(), &file.record)).collect()
    }

    /// Whether a file is code that users of `package` get.
    pub(super) fn is_offered(&self, view: Analysis, package: &Package, path: &str, record: &Record) -> bool {
        system_of(view, record) == Some(package.system)
            && package.offers(path, record.role == Role::Test)
            && self.packages.holder(path, package.system).is_some_and(|holder| holder.folder == package.folder)
    }
}

/// Also of a file that was not parsed.
pub(super) fn system_of(view: Analysis, record: &Record) -> Option<ModuleSystem> {
    record.written_in.map(|language| view.indexer.catalog.languages()[language].dialect().modules)
}

pub(super) fn inner_paths<'a>(package: &Package, files: &[&'a File]) -> Vec<&'a str> {
    files.iter().filter_map(|file| package.inner_path(file.path())).collect()
}
