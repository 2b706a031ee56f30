//! The places where a string, a comment or a setting may name a file by its path.

use std::ops::Range;

use naksh_index::File;
use naksh_resolve::paths;
use naksh_search::Pattern;
use naksh_syntax::hints::is_template;

use crate::Analysis;

const QUOTES: [char; 3] = ['"', '\'', '`'];
/// What stands in a path for text that is filled in later.
const PLACEHOLDERS: [char; 4] = ['*', '%', '{', '$'];

#[derive(Clone, Copy, PartialEq)]
pub enum Naming {
    File,
    /// Also its folder, or a pattern that takes it in.
    FileOrFolder,
}

pub struct PathMention<'a> {
    pub file: &'a File,
    pub line: u32,
    pub text: String,
    /// Where in the line the path stands.
    pub bytes: Range<usize>,
    pub is_quoted: bool,
}

impl<'a> Analysis<'a> {
    pub(crate) fn mentions_of_path(
        self,
        path: &str,
        naming: Naming,
        accepts: &dyn Fn(&File) -> bool,
    ) -> Vec<PathMention<'a>> {
        let mut needles = vec![stem_of(paths::file_name(path))];
        if naming == Naming::FileOrFolder {
            needles.extend(paths::ancestors(path).take(2).map(paths::file_name).filter(|name| !name.is_empty()));
        }
        let mut mentions: Vec<PathMention> = Vec::new();
        for &needle in &needles {
            let Ok(pattern) = Pattern::literal(needle) else { continue };
            let mut files: Vec<&File> =
                self.index.files_that_may_match(&pattern).filter(|file| accepts(file)).collect();
            files.sort_unstable_by_key(|file| file.path());
            for file in files.into_iter().take_while(|_| !self.cancel.is_cancelled()) {
                for (line, text, _) in pattern.lines(&self.indexer.text(file)) {
                    for (at, _) in text.match_indices(needle) {
                        let bytes = path_around(text, at);
                        let written = &text[bytes.clone()];
                        let is_quoted = text[..bytes.start].ends_with(QUOTES) || text[bytes.end..].starts_with(QUOTES);
                        let is_path = is_quoted
                            || written.contains(['/', '.'])
                            || naming == Naming::FileOrFolder && written != needles[0];
                        if is_path && may_name(written, file.path(), path, naming) {
                            mentions.push(PathMention { file, line, text: text.to_owned(), bytes, is_quoted });
                        }
                    }
                }
            }
        }
        mentions
    }
}

/// Up to the first dot that does not begin the name.
fn stem_of(name: &str) -> &str {
    name.char_indices().skip(1).find(|&(_, c)| c == '.').map_or(name, |(at, _)| &name[..at])
}

fn path_around(line: &str, at: usize) -> Range<usize> {
    let is_part = |c: char| c.is_alphanumeric() || "_-./\\@~+[]}".contains(c) || PLACEHOLDERS.contains(&c);
    let start = line[..at].trim_end_matches(is_part).len();
    start..line.len() - line[at..].trim_start_matches(is_part).len()
}

/// Whether `written`, in the file at `writer`, may mean `path`.
fn may_name(written: &str, writer: &str, path: &str, naming: Naming) -> bool {
    let name = paths::file_name(path);
    let mut written = written.replace('\\', "/");
    if is_template(path) && !written.contains('/') && !written.ends_with(name) {
        // A view may be named as `pages.show`.
        written = written.replace('.', "/");
    }
    let is_relative = written.starts_with("./") || written.starts_with("../");
    let mut parts: Vec<&str> =
        written.split('/').filter(|part| !["", ".", "..", "@", "~", "**"].contains(part)).collect();
    while parts.len() > 1 && parts[0].contains(PLACEHOLDERS) {
        parts.remove(0);
    }
    let Some((&last, before)) = parts.split_last() else { return false };
    let is_bare = before.is_empty();
    let ends_in = |folder: &str, parts: &[&str]| {
        let mut folders = folder.rsplit('/');
        parts.iter().rev().all(|part| folders.next().is_some_and(|folder| fits(part, folder)))
    };
    let names_stem = name.strip_prefix(last).is_some_and(|rest| rest.starts_with('.')) && !last.is_empty();
    let is_beside = is_relative && paths::folder(&paths::join(paths::folder(writer), &written)) == paths::folder(path);
    let names_file = last == name || names_stem && (!is_bare || is_beside || is_template(path));
    if names_file && ends_in(paths::folder(path), before) {
        return true;
    }
    if naming == Naming::File {
        return false;
    }
    if !is_bare && last.contains(PLACEHOLDERS) && fits(last, name) && ends_in(paths::folder(path), before) {
        return true;
    }
    // One word names a folder only where that is near, since it may be any other word too.
    let is_near = |folder: &str| paths::ancestors(writer).take(2).any(|near| near == paths::folder(folder));
    let parts = if !is_bare && last == "*" { before } else { &parts };
    let is_fixed = parts.iter().all(|part| !part.contains(PLACEHOLDERS));
    paths::ancestors(path).take(2).any(|folder| is_fixed && ends_in(folder, parts) && (!is_bare || is_near(folder)))
}

/// A part with a placeholder fits all names that begin and end like it.
fn fits(part: &str, name: &str) -> bool {
    let Some(first) = part.find(PLACEHOLDERS) else { return part == name };
    let ending = part[first..].rfind('.').map_or("", |dot| &part[first + dot..]);
    name.starts_with(&part[..first]) && (ending.contains('}') || name.ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::{Naming, may_name};

    #[test]
    fn what_names_a_file() {
        for (written, path, is_named) in [
            ("zones.json", "src/zones.json", true),
            ("other/zones.json", "src/zones.json", false),
            ("${root}/src/zones.json", "src/zones.json", true),
            ("zones", "src/zones.json", false),
            ("./zones", "src/zones.json", true),
            ("translations/*.json", "src/translations/fr.json", true),
            ("translations/%s.yaml", "src/translations/fr.json", false),
            ("testdata", "src/testdata/cases/one.txt", true),
            ("testdata", "far/away/testdata/one.txt", false),
            ("pages.show", "views/pages/show.blade.php", true),
            ("books.show", "views/pages/show.blade.php", false),
        ] {
            assert_eq!(may_name(written, "src/main.c", path, Naming::FileOrFolder), is_named, "{written} for {path}");
        }
    }
}
