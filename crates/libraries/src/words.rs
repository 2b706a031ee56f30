//! Searches the text of a package for a word, before a use of that word is called broken.
//!
//! These files get no witnesses: there are too many, and an installer changes the others of their package with them.

use std::path::Path;
use std::{fs, io};

use naksh_model::is_word;
use naksh_vfs::source;

/// A search through more files than this is given up.
const MOST_FILES: usize = 20_000;

/// The files under `folder` that have one of `endings`, in order. It follows no link. `None` if there are too many, or
/// a folder cannot be listed.
pub fn files_under(folder: &str, endings: &[&str], passed_over: &[&str]) -> Option<Vec<String>> {
    let mut files = Vec::new();
    let mut pending = vec![folder.to_owned()];
    while let Some(folder) = pending.pop() {
        let entries = match fs::read_dir(&folder) {
            Ok(entries) => entries,
            Err(error) if is_absence(&error) => continue,
            Err(_) => return None,
        };
        for entry in entries {
            let entry = entry.ok()?;
            let (Ok(name), Ok(kind)) = (entry.file_name().into_string(), entry.file_type()) else { continue };
            if kind.is_dir() && !passed_over.contains(&name.as_str()) {
                pending.push(format!("{folder}/{name}"));
            } else if kind.is_file() && endings.iter().any(|ending| name.ends_with(ending)) {
                files.push(format!("{folder}/{name}"));
            }
        }
        if files.len() > MOST_FILES {
            return None;
        }
    }
    files.sort_unstable();
    Some(files)
}

/// Empty for a file that is not there. `None` for one that cannot be read, and so may hold any word.
pub fn text(path: &str) -> Option<String> {
    let text = source::read_text(Path::new(path)).ok();
    text.or_else(|| fs::metadata(path).is_err_and(|error| is_absence(&error)).then(String::new))
}

pub fn may_hold(path: &str, word: &str) -> bool {
    text(path).is_none_or(|text| has_word(&text, word))
}

fn is_absence(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_word(letter)).filter(|name| !name.is_empty())
}

/// What stands before and after each place where `word` is a whole name.
pub fn places<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = (&'t str, &'t str)> {
    let all = memchr::memmem::find_iter(text.as_bytes(), word).map(move |at| (&text[..at], &text[at + word.len()..]));
    all.filter(|(before, after)| !before.ends_with(is_word) && !after.starts_with(is_word))
}

pub fn has_word(text: &str, word: &str) -> bool {
    places(text, word).next().is_some()
}

/// Orders versions by their numbers.
pub fn numbers_in(version: &str) -> Vec<u64> {
    version.split(|letter: char| !letter.is_ascii_digit()).filter_map(|number| number.parse().ok()).collect()
}
