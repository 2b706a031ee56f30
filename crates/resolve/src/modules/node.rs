//! The module rules of Node and TypeScript, aimed at source files rather than at what a build makes of them.

use naksh_model::FileId;

use super::Target;
use crate::manifests::Candidates;
use crate::paths;
use crate::resolver::Resolver;
use crate::resolver::types::Module;

const EXTENSIONS: [&str; 11] = [".ts", ".tsx", ".js", ".jsx", ".d.ts", ".mts", ".mjs", ".cts", ".cjs", ".vue", ".json"];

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

impl Resolver<'_> {
    pub(super) fn node_module(&mut self, file: FileId, specifier: &str) -> Target {
        let own = self.path(file);
        let specifier = specifier.split('?').next().unwrap_or_default();
        let Candidates { paths, is_own } = match specifier.starts_with('.') {
            true => Candidates { paths: vec![paths::join(paths::folder(own), specifier)], is_own: true },
            false => self.world.manifests.node_candidates(own, specifier),
        };
        let names_folder = specifier.ends_with(['/', '.']);
        let found = paths.iter().find_map(|path| {
            let as_file = if names_folder { None } else { self.source_file(path) };
            as_file.or_else(|| self.folder_entry(path))
        });
        match found {
            Some(found) => Target::Inside(Module::File(found)),
            None if is_own => Target::Missing,
            None => Target::Outside,
        }
    }

    fn source_file(&mut self, path: &str) -> Option<FileId> {
        let compiled = COMPILED.iter().find_map(|(ending, sources)| Some((path.strip_suffix(ending)?, *sources)));
        let source = compiled
            .and_then(|(stem, sources)| sources.iter().find_map(|ending| self.file_at(&format!("{stem}{ending}"))));
        let with_ending =
            |this: &mut Self| EXTENSIONS.iter().find_map(|ending| this.file_at(&format!("{path}{ending}")));
        source
            .or_else(|| paths::file_name(path).contains('.').then(|| self.file_at(path)).flatten())
            .or_else(|| with_ending(self))
    }

    fn folder_entry(&mut self, folder: &str) -> Option<FileId> {
        let mut entries = self.world.manifests.node_entries(folder);
        entries.push(paths::join(folder, "index"));
        entries.iter().find_map(|entry| self.source_file(entry))
    }
}
