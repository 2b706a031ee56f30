//! Shows the workspace to the rules that say where a file belongs.

use naksh_index::File;
use naksh_model::{FileId, Outline};
use naksh_resolve::{moves, paths};
use naksh_search::Pattern;
use naksh_vfs::source;

use crate::Analysis;

impl moves::Project for Analysis<'_> {
    fn text(&self, path: &str) -> Option<String> {
        match self.index.file_at(path) {
            Some(file) if file.record.is_indexed() => Some(self.indexer.text(file)),
            _ if source::is_private(path) => None,
            _ => source::read_if_there(&self.indexer.root.join(path)),
        }
    }

    fn exists(&self, path: &str) -> bool {
        self.index.file_at(path).is_some()
    }

    fn files_in(&self, folder: &str) -> Vec<&str> {
        self.index.files_under(folder).map(File::path).filter(|path| paths::folder(path) == folder).collect()
    }

    fn files_that_may_say(&self, text: &str) -> Vec<&str> {
        let Ok(pattern) = Pattern::literal(text) else { return Vec::new() };
        let files = self.index.files_that_may_match(&pattern);
        files.filter(|file| file.record.language().is_some()).map(File::path).collect()
    }

    fn path(&self, file: FileId) -> &str {
        self.index.file(file).map_or("", File::path)
    }

    fn outline(&self, file: FileId) -> Option<&Outline> {
        self.index.file(file).map(|file| &*file.record.outline)
    }
}
