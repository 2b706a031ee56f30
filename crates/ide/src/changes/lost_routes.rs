//! The requests that a change has left without their route.

use naksh_index::{HttpFile, Route, RouteTable};
use naksh_model::{FileId, Http, Request, SymbolRef};

use super::Break;
use super::comparison::{Comparison, State};

/// A workspace's routes before and after a change.
pub struct RouteChange {
    pub(crate) old: RouteTable,
    new: RouteTable,
    /// What the handler of each old route has become.
    heirs: Vec<Option<SymbolRef>>,
}

impl Comparison<'_> {
    pub(super) fn lost_routes(&self) -> Vec<Break> {
        let Some((change, files)) = self.route_change() else { return Vec::new() };
        let mut breaks = Vec::new();
        for file in files.iter().filter(|file| file.asks_the_application()) {
            for request in &file.http.requests {
                breaks.extend(change.judge(request, Some(file)).map(|(reason, is_certain)| Break {
                    file: file.id,
                    line: request.line,
                    within: request.within,
                    reason,
                    brief: None,
                    is_certain,
                }));
            }
        }
        breaks.extend(self.lost_links(&change.old, &change.new));
        breaks
    }

    /// With the files that now say something of HTTP. `None` if the routes are as they were.
    pub(crate) fn route_change(&self) -> Option<(RouteChange, Vec<HttpFile<'_>>)> {
        let traced = self.before.traces.keys().chain(self.after.traces.keys());
        let mut files: Vec<FileId> = traced.chain(&self.changed).copied().collect();
        files.sort_unstable();
        files.dedup();
        let differs = |&file: &FileId| {
            let [before, after] =
                [&self.before, &self.after].map(|it| self.http(it, file).filter(|it| it.has_routing()));
            before.zip(after).map_or(before.or(after).is_some(), |(before, after)| !before.routes_like(after))
        };
        if !files.iter().any(differs) {
            return None;
        }
        files.extend(self.view.index.http_files().iter().map(|file| file.id));
        files.sort_by_key(|&file| self.path(file));
        files.dedup();
        let old = RouteTable::new(&self.http_files(&self.before, &files));
        let files = self.http_files(&self.after, &files);
        let heirs = old.all.iter().map(|route| self.successor(route.handler?)).collect();
        Some((RouteChange { old, new: RouteTable::new(&files), heirs }, files))
    }

    fn http<'s>(&'s self, state: &'s State, file: FileId) -> Option<&'s Http> {
        match state.traces.get(&file) {
            _ if self.guests.contains(&file) => None,
            Some(trace) => trace.http.as_deref(),
            None if self.changed.contains(&file) => None,
            None => self.view.index.file(file)?.links.http.as_deref(),
        }
    }

    fn http_files<'s>(&'s self, state: &'s State, files: &[FileId]) -> Vec<HttpFile<'s>> {
        let read = |&id: &FileId| Some(HttpFile { id, record: self.record(state, id)?, http: self.http(state, id)? });
        files.iter().filter_map(read).collect()
    }
}

impl RouteChange {
    /// Why a request that had a route is broken, and whether that is certain.
    pub(crate) fn judge(&self, request: &Request, asker: Option<&HttpFile>) -> Option<(String, bool)> {
        let RouteChange { old, new, heirs } = self;
        let was = old.answering(request, asker);
        let place = *was.routes.first()?;
        let lost = &old.all[place];
        let now = new.answering(request, asker);
        let is_its_code = |route: &&Route| heirs[place].is_some_and(|handler| route.handler == Some(handler));
        let answers: Vec<&Route> = now.routes.iter().map(|&place| &new.all[place]).collect();
        let is_kept = |&place: &usize| answers.iter().any(|route| route.shape() == old.all[place].shape());
        let is_as_sure = now.is_sure || !was.is_sure;
        if was.routes.iter().any(is_kept) || is_as_sure && answers.iter().any(is_its_code) {
            return None;
        }
        let moved =
            new.all.iter().filter(is_its_code).find(|route| old.all.iter().all(|it| it.label() != route.label()));
        let mut reason = match request.urls.iter().find_map(|url| url.strip_prefix('@')) {
            Some(_) if !answers.is_empty() && is_as_sure => return None,
            Some(name) => format!("the route named {name} is gone"),
            None => format!("{} is no longer served", lost.label()),
        };
        if let Some(moved) = moved {
            reason += &format!("; its handler is now at {}", moved.label());
        } else if let Some(other) = answers.first() {
            reason += &format!("; this may now reach {}", other.label());
        }
        // A route whose path is in doubt may be the one that was lost.
        let is_new_doubt =
            |route: &Route| route.doubt.is_some() && old.all.iter().all(|it| it.label() != route.label());
        let is_certain = was.is_sure && was.is_whole && lost.doubt.is_none() && !new.all.iter().any(is_new_doubt);
        Some((reason, is_certain && answers.is_empty()))
    }
}
