//! The places that may name a file which moves, in text that the resolver has not read.
//!
//! Invariant: no import there is mended, so each such place is in doubt.

use std::collections::{BTreeMap, BTreeSet};

use naksh_git::Repository;
use naksh_index::{Content, File};
use naksh_model::{Doubt, HintKind};
use naksh_resolve::moves::{Move, Mover};
use naksh_resolve::{paths, whole_word};
use naksh_search::Pattern;
use naksh_syntax::{Lines, hints};
use naksh_vfs::source::{self, Skip};
use naksh_vfs::walk;
use rayon::prelude::*;

use crate::Analysis;
use crate::hinted::explanation;
use crate::rename::plan::{FilePlan, Plan};
use crate::rename::{Obstacle, Possible, Refusal, Request, refuse};

/// The ways in which a file may be named.
pub struct Spellings {
    /// By any file: as a path, or by a qualified name.
    anywhere: Pattern,
    /// By code of its own family.
    in_code: Option<Pattern>,
}

impl Spellings {
    /// `names` are the qualified names that change.
    pub fn of<'a>(moving: Move, mover: &dyn Mover, names: &[(String, String)]) -> Result<Spellings, Refusal<'a>> {
        let name = paths::file_name(moving.from);
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let mut anywhere = vec![whole_word(&regex::escape(name)), format!("/{}[\"'`]", regex::escape(stem))];
        for (old, _) in names.iter().filter(|(old, new)| old != new) {
            // One word is a name only where something is taken from it.
            let member = if old.chars().all(naksh_model::is_word) { r"[.:]\w+" } else { "" };
            anywhere.push(whole_word(&(regex::escape(old) + member)));
        }
        let compiled = |source: &str| match Pattern::regex(source) {
            Ok(pattern) => Ok(pattern),
            Err(why) => refuse(format!("Its names cannot be searched for ({why}). Move it by hand.")),
        };
        let in_code = mover.spelling(moving).map(|source| compiled(&source)).transpose()?;
        Ok(Spellings { anywhere: compiled(&anywhere.join("|"))?, in_code })
    }
}

/// Adds to the doubts of `plan` the places that neither they nor the edits of `files` cover yet.
pub fn note<'a>(
    view: Analysis<'a>,
    moved: &File,
    spellings: &Spellings,
    request: &Request,
    files: &BTreeMap<&'a str, FilePlan<'a>>,
    plan: &mut Plan<'a>,
) -> Result<(), Refusal<'a>> {
    let mut covered = BTreeSet::from_iter(plan.doubts.iter().map(|doubt| (doubt.file.id, doubt.line)));
    for own in files.values() {
        let lines = Lines::new(&own.text);
        covered.extend(own.edits.iter().map(|edit| (own.file.id, lines.line_of(edit.at as u32))));
    }
    let mut places = in_skipped_files(view, moved, spellings);
    places.extend(in_unresolved_code(view, moved, spellings));
    places.retain(|place| covered.insert((place.file.id, place.line)));
    places.sort_by_key(|place| (place.file.path(), place.line));
    if request.possible == Some(Possible::Include) && !places.is_empty() {
        let reason = "Some places that may name the file cannot be edited, since they were not parsed. Set possible to skip, and edit them yourself.";
        return Err(Refusal { reason: reason.into(), obstacles: places });
    }
    plan.doubts.extend(places);
    if has_unlisted_files(view) {
        let advice = "The scripts and settings that .mcpignore hides are never read. Look in them for the old path.";
        plan.advice.push(advice.into());
    }
    Ok(())
}

/// Of the tracked files that are hidden, the index lists only source. Not even the names of the others may be told.
fn has_unlisted_files(view: Analysis) -> bool {
    let root = &view.indexer.root;
    let tracked = Repository::new(root).tracked().unwrap_or_default().paths;
    let mut unlisted = tracked.iter().filter(|path| view.index.file_at(path).is_none() && !hints::is_prose(path));
    unlisted.any(|path| root.join(path).is_file() && walk::hiding_rule(root, path).is_some())
}

fn is_kin(view: Analysis, language: Option<usize>, moved: &File) -> bool {
    let family = |language: usize| view.indexer.catalog.languages()[language].dialect().modules;
    language.is_some() && language.map(family) == moved.record.language().map(family)
}

fn in_skipped_files<'a>(view: Analysis<'a>, moved: &File, spellings: &Spellings) -> Vec<Obstacle<'a>> {
    let may_act = |file: &&File| {
        let is_source = file.record.written_in.is_some();
        match file.record.content {
            _ if source::is_private(file.path()) => false,
            Content::Skipped(Skip::Binary) => is_source,
            Content::Skipped(Skip::Ignored | Skip::TooLarge | Skip::Minified | Skip::Failed) => {
                is_source || !hints::is_prose(file.path())
            }
            _ => false,
        }
    };
    let search = |file: &'a File| {
        // Source that cannot be read even so has stopped the move already.
        let text = source::salvage(&view.indexer.root.join(file.path())).unwrap_or_default();
        let language = file.record.written_in.or_else(|| view.indexer.catalog.detect(file.path(), &text));
        let in_code = spellings.in_code.iter().filter(|_| is_kin(view, language, moved));
        let lines = in_code.chain([&spellings.anywhere]).flat_map(|pattern| pattern.lines(&text));
        Vec::from_iter(lines.map(|(line, ..)| Obstacle { file, line, why: explanation(file, HintKind::Unread) }))
    };
    let skipped: Vec<&File> = view.index.skipped_or_unparsed_files().filter(may_act).collect();
    skipped.into_par_iter().filter(|_| !view.cancel.is_cancelled()).flat_map_iter(search).collect()
}

/// Such text can be searched, so the paths and qualified names in it are known already.
fn in_unresolved_code<'a>(view: Analysis<'a>, moved: &File, spellings: &Spellings) -> Vec<Obstacle<'a>> {
    let Some(pattern) = &spellings.in_code else { return Vec::new() };
    let is_searched = |file: &File| file.id != moved.id && is_kin(view, file.record.written_in, moved);
    let lines = view.matching_lines(pattern, &is_searched).into_iter();
    lines.filter_map(|(file, line, _)| Some(Obstacle { file, line, why: why_unresolved(file, line)? })).collect()
}

fn why_unresolved(file: &File, line: u32) -> Option<String> {
    if file.record.language().is_none() {
        return Some(explanation(file, HintKind::Unread));
    }
    if file.record.outline.syntax_errors.iter().any(|error| (error.start_line..=error.end_line).contains(&line)) {
        return Some(explanation(file, HintKind::Misparsed));
    }
    let mut doubts = file.links.undecided.iter().map(|mention| mention.doubt);
    doubts.find(|doubt| matches!(doubt, Doubt::Failed | Doubt::TooMuchWork)).map(|doubt| doubt.explanation().into())
}
