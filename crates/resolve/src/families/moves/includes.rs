//! Languages that include a file by its path, from the includer's folder or from one that is searched.

use super::source::Specifier;
use super::{Mends, Move, Mover, Project, Source, any_word, below, patterns, split_extension, stem};
use crate::families::shell::split_computed;
use crate::paths;

patterns! {
    RUBY_RELATIVE = r#"\brequire_relative[ (]*["']([^"'#\n]+)["']"#;
    RUBY_BESIDE = r#"\bFile\.expand_path\(\s*["']([^"'#\n]+)["']\s*,\s*__dir__"#;
    RUBY_JOINED = r#"\bFile\.join\(\s*__dir__\s*,\s*["']([^"'#\n]+)["']"#;
}

/// `may_be_beside` says whether the includer's own folder is searched.
pub(super) fn mend_include(moving: Move, source: &Source, include: &Specifier, may_be_beside: bool, mends: &mut Mends) {
    let Some(target) = include.target.filter(|&target| target == moving.file || source.id == moving.file) else {
        return;
    };
    let mut old = moving.project.path(target);
    let mut new = moving.after(old);
    if paths::file_name(include.text) == stem(old) {
        old = split_extension(old).0;
        new = split_extension(new).0;
    }
    let relative = paths::relative(paths::folder(moving.after(source.path)), new);
    if may_be_beside && paths::join(paths::folder(source.path), include.text) == old {
        let start = if include.text.starts_with("./") && !relative.starts_with("..") { "./" } else { "" };
        return mends.replace(source, include.bytes.clone(), format!("{start}{relative}"));
    }
    let searched = old.strip_suffix(include.text).map(|folder| folder.trim_end_matches('/'));
    match searched.and_then(|folder| below(folder, new)) {
        Some(path) => mends.replace(source, include.bytes.clone(), path),
        None if may_be_beside => mends.replace(source, include.bytes.clone(), relative),
        None => mends.obstacles.push((include.bytes.start, "the file would leave the folder that is searched".into())),
    }
}

pub(super) struct C;

impl Mover for C {
    fn mend_paths(&self, moving: Move, source: &Source, mends: &mut Mends) {
        for include in source.specifiers() {
            let is_quoted = source.text[..include.bytes.start].ends_with('"');
            mend_include(moving, source, &include, is_quoted, mends);
        }
    }

    fn spelling(&self, moving: Move) -> Option<String> {
        Some(format!(r#"["</]{}[">]"#, regex::escape(paths::file_name(moving.from))))
    }
}

/// The part of a specifier from byte `start` of its text on.
fn tail<'s>(whole: &Specifier<'s>, start: usize) -> Specifier<'s> {
    Specifier { bytes: whole.bytes.start + start..whole.bytes.end, text: &whole.text[start..], target: whole.target }
}

pub(super) struct Dart;

impl Mover for Dart {
    fn mend_paths(&self, moving: Move, source: &Source, mends: &mut Mends) {
        for import in source.specifiers() {
            match import.text.find('/').filter(|_| import.text.starts_with("package:")) {
                Some(slash) => mend_include(moving, source, &tail(&import, slash + 1), false, mends),
                None => mend_include(moving, source, &import, true, mends),
            }
        }
    }
}

pub(super) struct Proto;

impl Mover for Proto {
    fn mend_paths(&self, moving: Move, source: &Source, mends: &mut Mends) {
        for import in source.specifiers() {
            mend_include(moving, source, &import, false, mends);
        }
    }
}

pub(super) struct Shell;

impl Mover for Shell {
    fn mend_paths(&self, moving: Move, source: &Source, mends: &mut Mends) {
        for sourced in source.specifiers() {
            if let Some((computed, _)) = split_computed(sourced.text) {
                mend_include(moving, source, &tail(&sourced, computed.len()), true, mends);
            }
        }
    }
}

pub(super) struct Lua;

impl Mover for Lua {
    fn mend_paths(&self, moving: Move, source: &Source, mends: &mut Mends) {
        let [old, new] = [moving.from, moving.to].map(|path| split_extension(path).0.trim_end_matches("/init"));
        for required in source.specifiers().into_iter().filter(|required| required.target == Some(moving.file)) {
            let searched = old.strip_suffix(&required.text.replace('.', "/"));
            match searched.and_then(|folder| below(folder.trim_end_matches('/'), new)) {
                Some(path) => mends.replace(source, required.bytes, path.replace('/', ".")),
                None => mends
                    .obstacles
                    .push((required.bytes.start, "the file would leave the folder that is searched".into())),
            }
        }
    }

    fn spelling(&self, moving: Move) -> Option<String> {
        any_word([moving.module_name("init")])
    }
}

pub(super) struct Ruby;

impl Mover for Ruby {
    fn mend_paths(&self, moving: Move, source: &Source, mends: &mut Mends) {
        for include in source.specifiers() {
            let is_relative = source.line_before(include.bytes.start).contains("require_relative");
            mend_include(moving, source, &include, is_relative, mends);
        }
        for pattern in [&RUBY_RELATIVE, &RUBY_BESIDE, &RUBY_JOINED] {
            source.mend_relative_paths(moving, pattern, mends);
        }
    }

    /// Zeitwerk loads `LineItem` from `line_item.rb`.
    fn file_of_class(&self, project: &dyn Project, path: &str, old: &str, new: &str) -> Option<String> {
        let has_loader = |folder: &str| {
            let says = |name| project.text(&paths::join(folder, name)).is_some_and(|text| text.contains("zeitwerk"));
            project.exists(&paths::join(folder, "config/application.rb")) || says("Gemfile") || says("Gemfile.lock")
        };
        let is_loaded = stem(path) == underscored(old) && paths::ancestors(path).any(has_loader);
        is_loaded.then(|| paths::join(paths::folder(path), &format!("{}.rb", underscored(new))))
    }
}

/// `HTMLParser` gives `html_parser`.
fn underscored(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut text = String::new();
    for (place, letter) in letters.iter().enumerate() {
        let follows_word = place > 0 && !letters[place - 1].is_uppercase() && letters[place - 1] != '_';
        let begins_word = place > 0 && letters.get(place + 1).is_some_and(|next| next.is_lowercase());
        if letter.is_uppercase() && (follows_word || begins_word) && !text.ends_with('_') {
            text.push('_');
        }
        text.extend(letter.to_lowercase());
    }
    text
}
