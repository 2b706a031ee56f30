//! The code that may read a file of data, and the tests that one lies beside.

use naksh_index::{File, NodeId, Role};
use naksh_model::SymbolKey;
use naksh_resolve::paths;
use naksh_syntax::hints::is_template;

use super::cases::Case;
use crate::Analysis;
use crate::named_paths::Naming;

/// Whether code finds it by its path, rather than by its symbols.
pub fn is_data(file: &File) -> bool {
    !file.record.is_only_code || is_template(file.path())
}

/// Each with the line that names the file or, if none does, its folder.
pub fn readers(view: Analysis, path: &str) -> Vec<(NodeId, u32)> {
    let may_read = |file: &File| {
        file.path() != path
            && (file.record.language().is_some() || is_template(file.path()) || view.is_runner_settings(file.path()))
    };
    let mut readers = Vec::new();
    for mention in view.mentions_of_path(path, Naming::FileOrFolder, &may_read) {
        let file = mention.file;
        let is_directive = view.language(file).is_some_and(|language| language.testing().embeds_files(&mention.text));
        if !mention.is_quoted && !is_directive {
            continue;
        }
        // A directive stands above what it is about.
        let below = file.symbols().iter().find(|symbol| is_directive && symbol.start_line > mention.line);
        let within = below.or(file.record.outline.around(mention.line)).map_or(SymbolKey::FILE, |symbol| symbol.key);
        readers.extend(view.node_id(file, within).map(|reader| (reader, mention.line)));
    }
    readers
}

/// For a file that no string names: the test that it is named after, or else those of the nearest folder of tests.
pub fn cases_beside<'a>(view: Analysis<'a>, path: &str) -> Vec<Case<'a>> {
    let is_resource = paths::ancestors(path).any(|folder| {
        let name = paths::file_name(folder);
        view.indexer.catalog.languages().iter().any(|language| language.testing().resource_folders.contains(name))
    });
    if !is_resource && Role::of(path, false) != Role::Test || view.indexer.catalog.is_only_code(path, "") {
        return Vec::new();
    }
    let Some(cases) = paths::ancestors(path).map(|folder| view.cases_under(folder)).find(|cases| !cases.is_empty())
    else {
        return Vec::new();
    };
    let is_namesake = |case: &&Case| {
        let stem = view.index.file(case.file).map_or("", File::stem);
        path.split('/').any(|part| part.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('.')))
    };
    let namesakes: Vec<Case> = cases.iter().filter(is_namesake).cloned().collect();
    if namesakes.is_empty() { cases } else { namesakes }
}
