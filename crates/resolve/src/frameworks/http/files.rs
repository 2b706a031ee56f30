//! The routes that have the path of their file.

use naksh_model::{FileRule, Framework, HTTP_METHODS, Name, RouterId, ScopeId, Space};

use super::Reader;
use super::handlers::Handler;
use super::wording::{join, method_in};
use crate::modules::Target;
use crate::resolver::types::{Module, Origin};

impl Reader<'_, '_> {
    pub(super) fn read_file_routes(&mut self) {
        for framework in self.frameworks.clone() {
            for rule in &framework.routes.files {
                let Some((path, method)) = path_of(self.resolver.path(self.home), rule) else { continue };
                if rule.needs.as_deref().is_some_and(|package| !self.depends_on(package)) {
                    continue;
                }
                match method.or(rule.method.as_deref()) {
                    Some(method) => self.add_export(framework, rule.export.as_deref(), method, &path),
                    None => HTTP_METHODS.iter().for_each(|&it| self.add_export(framework, Some(it), it, &path)),
                }
                if !self.http.routes.is_empty() {
                    return;
                }
            }
        }
    }

    fn depends_on(&mut self, package: &str) -> bool {
        let found = self.resolver.family(self.home).find_module(self.resolver, self.home, ScopeId::FILE, package);
        !matches!(found, Target::Outside(Origin::Undeclared) | Target::Missing | Target::Unknown)
    }

    fn add_export(&mut self, framework: &Framework, export: Option<&str>, method: &str, path: &str) {
        let mut route = self.route(framework, RouterId::ROOT, Handler::default(), 1);
        route.end_line = u32::MAX;
        if let Some(export) = export {
            let facts = self.facts;
            let found = self.resolver.export(&Module::File(self.home), Name::of(export), Space::Any);
            let defs = self.resolver.own_among(found);
            let written = facts.defs_named(ScopeId::FILE, Name::of(export));
            let written = written.filter(|&id| facts[id].flags.contains(naksh_model::Flags::EXPORTED)).last();
            if defs.is_empty() && written.is_none() {
                return;
            }
            route.handler = defs.into_iter().rev().find_map(|def| self.resolver.symbol(def));
            route.line = written.map_or(1, |id| self.line_at(facts[id].span.start));
        }
        self.add_routes(&route, &[method.to_owned()], &[path.to_owned()]);
    }

    /// The line of the first name from a byte on.
    fn line_at(&self, at: u32) -> u32 {
        self.facts.uses.iter().filter(|mention| mention.at >= at).map(|mention| mention.line).min().unwrap_or(1)
    }
}

/// With the method that the file's name ends in.
fn path_of(file: &str, rule: &FileRule) -> Option<(String, Option<&'static str>)> {
    let below = rule.folders.iter().find_map(|folder| below(file, folder))?;
    let (below, extension) = below.rsplit_once('.')?;
    if !rule.extensions.is_empty() && !rule.extensions.iter().any(|wanted| wanted == extension) {
        return None;
    }
    let mut parts: Vec<&str> = below.split('/').collect();
    let mut stem = parts.pop()?;
    let mut method = None;
    if let Some(wanted) = &rule.stem {
        if stem != wanted {
            return None;
        }
    } else {
        if let Some((rest, ending)) = stem.rsplit_once('.').filter(|(_, ending)| !ending.contains(']')) {
            method = Some(method_in(ending)?);
            stem = rest;
        }
        parts.extend((stem != "index").then_some(stem));
    }
    if rule.private.as_ref().is_some_and(|mark| parts.iter().any(|part| part.starts_with(mark.as_str()))) {
        return None;
    }
    // Groups and slots only order the files.
    parts.retain(|part| !(part.starts_with('(') && part.ends_with(')') || part.starts_with('@')));
    Some((join(&rule.prefix, &parts.join("/")), method))
}

fn below<'p>(file: &'p str, folder: &str) -> Option<&'p str> {
    let starts = file.match_indices(folder).map(|(start, _)| start);
    let mut whole = starts.filter(|&start| start == 0 || file[..start].ends_with('/'));
    whole.find_map(|start| file[start + folder.len()..].strip_prefix('/'))
}
