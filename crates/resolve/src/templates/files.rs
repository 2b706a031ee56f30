//! Which file the name of a template means, and which code renders a template.

use std::cmp::Reverse;
use std::rc::Rc;

use naksh_model::template::{Claim, Conditioned, Finding};
use naksh_model::{Doubt, FileId, Name, Rendering, Span};

use super::{Unit, renderers_of};
use crate::paths;
use crate::publish::Table;
use crate::resolver::types::{DefRef, Module};
use crate::resolver::{Meaning, Resolver, doubt};

/// The folders from which the names of templates start.
const ROOTS: [&str; 6] = ["templates", "template", "views", "view", "jinja2", "layouts"];
/// A template that more files render may be given anything.
const MOST_RENDERERS: usize = 48;

/// One of the renderings of a file.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub file: FileId,
    /// `None` where something that is not understood renders the template.
    pub place: Option<usize>,
}

fn is_root(folder: &str) -> bool {
    ROOTS.iter().any(|root| paths::file_name(folder).eq_ignore_ascii_case(root))
}

/// The folder from which `wanted` leads to `path`.
fn start_of<'p>(path: &'p str, wanted: &str) -> Option<&'p str> {
    let start = path.strip_suffix(wanted)?;
    if start.is_empty() { Some(start) } else { start.strip_suffix('/') }
}

impl<'w> Resolver<'w> {
    /// What the name of a template means.
    pub fn rendered(&mut self, file: FileId, place: usize) -> Meaning {
        let rendering = &self.facts(file).renderings()[place];
        let templates = self.templates_of(file, rendering);
        if templates.is_empty() {
            return doubt(if rendering.claim == Claim::Mentioned { Doubt::Ambiguous } else { Doubt::UnresolvedImport });
        }
        templates.into_iter().flat_map(|template| self.module_meaning(Module::File(template))).collect()
    }

    /// Whether the code cannot run without a template of that name, which would be the workspace's own.
    pub fn requires_template(&mut self, file: FileId, place: usize) -> bool {
        let rendering = &self.facts(file).renderings()[place];
        let folder = paths::folder(self.facts(file).names.text(rendering.path));
        let is_ours = folder.is_empty()
            || rendering.finding == Finding::Beside
            || !self.publishers(Table::TemplateFolder.entry(Name::of(folder))).is_empty();
        rendering.claim == Claim::Required && is_ours && self.meets_condition_at(file, rendering.span)
    }

    fn templates_of(&mut self, file: FileId, rendering: &Rendering) -> Vec<FileId> {
        let (own, wanted) = (self.path(file), self.facts(file).names.text(rendering.path));
        if rendering.finding == Finding::Beside || wanted.starts_with("./") || wanted.starts_with("../") {
            return self.file_at(&paths::join(paths::folder(own), wanted)).into_iter().collect();
        }
        let mut found = Vec::new();
        if rendering.finding == Finding::Anywhere {
            found.extend(self.publishers(Table::TemplatePart.entry(Name::of(wanted))));
        }
        let namesakes = self.publishers(Table::Header.entry(Name::of(paths::file_name(wanted))));
        // A template that extends its own name means the next of that name.
        let namesakes = namesakes.iter().filter(|&&other| other != file);
        let fitting: Vec<(FileId, &str)> =
            namesakes.filter_map(|&other| Some((other, start_of(self.path(other), wanted)?))).collect();
        found.extend(fitting.iter().filter(|(_, start)| is_root(start)).map(|(other, _)| *other));
        if found.is_empty() {
            let is_sought = rendering.finding == Finding::Anywhere;
            let is_told_apart = rendering.claim == Claim::Required || wanted.contains('/');
            let may_start = |start: &str| is_sought || is_told_apart && !start.split('/').any(is_root);
            found.extend(fitting.iter().filter(|(_, start)| may_start(start)).map(|(other, _)| *other));
        }
        if found.is_empty() && start_of(own, wanted).is_some() {
            found.push(file);
        }
        found.sort_by_key(|&other| (Reverse(paths::closeness(own, self.path(other))), self.path(other)));
        found.dedup();
        found
    }

    /// Whether one of the rules that gave the renderings at `span` holds.
    fn meets_condition_at(&mut self, file: FileId, span: Span) -> bool {
        let renderings = self.facts(file).renderings().iter();
        renderings.filter(|other| other.span == span).any(|other| self.meets_condition(file, other))
    }

    fn meets_condition(&mut self, file: FileId, rendering: &Rendering) -> bool {
        let Some(condition) = rendering.condition else { return true };
        let rules = &self.world.frameworks()[usize::from(condition.framework)].templates;
        let rule = usize::from(condition.rule);
        match condition.on {
            Conditioned::Callee(callee) => {
                let is_unknown = |this: &mut Self| {
                    this.own_defs(file, callee).is_empty() && this.outside_names(file, callee).is_empty()
                };
                self.is_outside(file, callee, &rules.calls[rule].names) || is_unknown(self)
            }
            Conditioned::Bases(id) => self.derives_from_outside(DefRef { file, id }, &rules.views[rule].bases),
            Conditioned::Handlers(id) => {
                let mut attributes = self.facts(file).attributes_of(id).iter();
                attributes.any(|attribute| self.is_outside_attribute(file, attribute, &rules.handlers[rule].attributes))
            }
        }
    }

    /// All that renders a template, in the order of its paths.
    pub(super) fn sources_of(&mut self, unit: Unit) -> Rc<[Source]> {
        if let Some(known) = self.memo.templates.sources.get(&unit) {
            return known.clone();
        }
        let sources: Rc<[Source]> = self.find_sources(unit).into();
        self.memo.templates.sources.insert(unit, sources.clone());
        sources
    }

    fn find_sources(&mut self, (template, part): Unit) -> Vec<Source> {
        let path = self.path(template);
        let names = match part {
            Some(part) => vec![self.facts(template).names.text(part)],
            None => vec![path, paths::folder(path)],
        };
        let mut files: Vec<FileId> =
            names.iter().flat_map(|name| self.publishers(renderers_of(name))).copied().collect();
        if files.len() > MOST_RENDERERS {
            return Vec::new();
        }
        files.sort_by_key(|&file| self.path(file));
        files.dedup();
        let mut sources = Vec::new();
        for file in files {
            let facts = self.facts(file);
            for (place, rendering) in facts.renderings().iter().enumerate() {
                let wanted = facts.names.text(rendering.path);
                let is_meant = match (part, rendering.finding) {
                    (Some(_), finding) => finding == Finding::Anywhere && wanted == names[0],
                    (None, Finding::Folder) => start_of(paths::folder(path), wanted).is_some_and(is_root),
                    (None, _) => {
                        paths::file_name(wanted) == paths::file_name(path)
                            && self.templates_of(file, rendering).contains(&template)
                    }
                };
                if is_meant && self.meets_condition(file, rendering) {
                    sources.push(Source { file, place: Some(place) });
                } else if is_meant && !self.meets_condition_at(file, rendering.span) {
                    sources.push(Source { file, place: None });
                }
            }
        }
        sources
    }

    /// Whether several files define a part of this name, so that each page has its own.
    pub(super) fn is_part_of_many(&mut self, name: Name) -> bool {
        self.publishers(Table::TemplatePart.entry(name)).len() > 1
    }
}
