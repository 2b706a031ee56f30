//! Plans to move secrets from code to an environment file.
//!
//! Invariant: a value leaves the code only in a plan that puts it into a file which git ignores, under a name that
//! nothing else has. No value is in any part of a plan but its rewrites.

mod env_files;
mod names;

use naksh_index::{Error, File, Record, Result};
use naksh_journal::Rewrite;
use naksh_model::Name;
use naksh_secrets::Finding;
use naksh_syntax::environment::{Literal, Source, TextEdit};
use naksh_syntax::{Language, Lines};
use naksh_vfs::source;

use crate::Analysis;
pub use env_files::EnvFiles;
use names::Names;

pub struct Place<'a> {
    pub file: &'a File,
    pub line: u32,
    pub kind: String,
}

#[derive(Default)]
pub struct Plan<'a> {
    /// Each with its variable.
    pub moved: Vec<(Place<'a>, String)>,
    /// Each with the reason.
    pub refused: Vec<(Place<'a>, String)>,
    /// In an order in which no step leaves a value unignored or lost.
    pub rewrites: Vec<Rewrite>,
    /// How each language that was touched loads the file.
    pub loading: Vec<String>,
}

pub fn plan<'a>(view: Analysis<'a>, files: &[&'a File], mut env: EnvFiles, prefix: &str) -> Result<Plan<'a>> {
    let mut plan = Plan::default();
    let names = Names::new(view, prefix)?;
    for &file in files {
        if let Err(why) = plan.add_file(view, file, &names, &mut env)? {
            let place = |secret: &source::Secret| Place { file, line: secret.line, kind: secret.kind.clone() };
            plan.refused.extend(file.record.secrets.iter().map(|secret| (place(secret), why.to_owned())));
        }
    }
    if !plan.moved.is_empty() {
        plan.rewrites.splice(0..0, env.rewrites());
    }
    Ok(plan)
}

/// Why nothing in a file can be moved.
type Verdict = std::result::Result<(), &'static str>;

impl<'a> Plan<'a> {
    fn add_file(&mut self, view: Analysis<'a>, file: &'a File, names: &Names, env: &mut EnvFiles) -> Result<Verdict> {
        let Some(language) = view.language(file) else { return Ok(Err("it is not in code")) };
        let Ok(text) = String::from_utf8(current_bytes(view, file)?) else { return Ok(Err("its file is not UTF-8")) };
        let Ok(Some(code)) = Source::new(language, &text) else {
            return Ok(Err("a string cannot be made a read of the environment in this language"));
        };
        if let Err(why) = check_file(view, file, &code) {
            return Ok(Err(why));
        }
        let findings = naksh_secrets::find(&text, true);
        let mut masked = text.clone();
        naksh_secrets::mask(&mut masked, &findings);
        let lines = Lines::new(&text);
        // A file that is refused late must leave nothing behind.
        let mut trial = env.clone();
        let mut reads: Vec<(Literal, String)> = Vec::new();
        let mut moved = Vec::new();
        let mut refused = Vec::new();
        for Finding { bytes, kind, .. } in findings {
            let place = Place { file, line: lines.line_of(bytes.start as u32), kind: kind.to_owned() };
            if reads.last().is_some_and(|(literal, _)| literal.bytes.contains(&bytes.start)) {
                continue;
            }
            match code.literal_around(bytes).and_then(|literal| check_literal(view, file, &code, &masked, literal)) {
                Ok(literal) => {
                    let label = literal.label.clone().map(|bytes| &masked[bytes]);
                    let name = names.choose(label, &place, &literal.value, &trial);
                    trial.set(&name, &literal.value);
                    moved.push((place, name.clone()));
                    reads.push((literal, name));
                }
                Err(why) => refused.push((place, why.to_owned())),
            }
        }
        if !reads.is_empty() {
            let reads: Vec<(&Literal, &str)> = reads.iter().map(|(literal, name)| (literal, name.as_str())).collect();
            let after = match code.edits(&reads).and_then(|edits| edited(language, &text, &edits)) {
                Ok(after) => after.into_bytes(),
                Err(why) => return Ok(Err(why)),
            };
            let loading = code.how_to_load(env.path());
            if !self.loading.contains(&loading) {
                self.loading.push(loading);
            }
            let before = text.as_bytes().to_vec();
            self.rewrites.push(Rewrite { path: file.path().to_owned(), moved_to: None, before, after });
            *env = trial;
        }
        self.moved.extend(moved);
        self.refused.extend(refused);
        Ok(Ok(()))
    }
}

fn current_bytes(view: Analysis, file: &File) -> Result<Vec<u8>> {
    let is_indexed =
        |bytes: &Vec<u8>| source::decode(bytes).is_ok_and(|text| Record::hash_of(&text) == file.record.hash);
    let changed = || Error::new(format!("{} has just changed, so no file was changed.", file.path()), "Ask again.");
    source::read_bytes(&view.indexer.root.join(file.path())).ok().filter(is_indexed).ok_or_else(changed)
}

fn check_file(view: Analysis, file: &File, code: &Source) -> Verdict {
    let is_beside = |other: &File| other.folder() == file.folder() && other.record.language() == file.record.language();
    let is_hidden = |name| {
        view.index.symbols_named(name).iter().any(|(other, symbol)| is_beside(other) && symbol.container().is_empty())
    };
    if code.has_syntax_errors() {
        Err("its file does not parse cleanly")
    } else if code.runs_in_browser() {
        Err("its file seems to run in a browser, which has no environment and can keep no secret")
    } else if code.name_needed_of_folder().is_some_and(is_hidden) {
        Err("its folder gives another meaning to the name by which the environment is read")
    } else {
        Ok(())
    }
}

fn check_literal(
    view: Analysis,
    file: &File,
    code: &Source,
    masked: &str,
    literal: Literal,
) -> std::result::Result<Literal, &'static str> {
    if env_files::quoted(&literal.value).is_none() {
        return Err("loaders of environment files would not agree on its characters");
    }
    let Some(label) = literal.label.clone().filter(|_| literal.is_declared) else { return Ok(literal) };
    let name = &masked[label.clone()];
    let needs_constant = |other: &File| {
        let text = view.indexer.text(other);
        let code = view.language(other).and_then(|language| Source::new(language, &text).ok().flatten());
        code.is_some_and(|code| code.needs_constant(name, None))
    };
    let is_user = |other: &&File| {
        other.id != file.id && view.system(other) == view.system(file) && other.mentions(Name::of(name)) > 0
    };
    if code.needs_constant(name, Some(label.start)) || view.index.files().filter(is_user).any(needs_constant) {
        return Err("its name is used where only a constant may stand");
    }
    Ok(literal)
}

fn edited(language: &Language, text: &str, edits: &[TextEdit]) -> std::result::Result<String, &'static str> {
    let mut after = text.to_owned();
    for edit in edits.iter().rev() {
        after.replace_range(edit.bytes.clone(), &edit.text);
    }
    let parses = matches!(Source::new(language, &after), Ok(Some(code)) if !code.has_syntax_errors());
    if parses { Ok(after) } else { Err("its file would no longer parse") }
}
