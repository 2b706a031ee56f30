//! Every route with its whole path, and which of them answers a request.

use naksh_model::{ANY_METHOD, Request, SymbolKey, SymbolRef};
use naksh_resolve::paths;
use rustc_hash::FxHashSet;

use super::HttpFile;
use super::mounts::{Mounts, join};
use super::patterns::{Fit, Pattern, Url};

const HOLE: &str = "a part of its path is known only when the program runs";

pub struct Route {
    pub method: String,
    pub path: String,
    /// Its path without the prefix from the settings, if there is one. Links are often written so.
    pub inner_path: Option<String>,
    pub framework: String,
    /// Why its path may be another.
    pub doubt: Option<&'static str>,
    /// The symbol or file that declares it.
    pub within: SymbolRef,
    pub line: u32,
    pub end_line: u32,
    /// `None` for one that is written in place, or is not in the workspace.
    pub handler: Option<SymbolRef>,
    /// The class of which the framework makes an object to serve it.
    pub class: Option<SymbolRef>,
    pub name: Option<String>,
    file_path: std::sync::Arc<str>,
    pattern: Pattern,
    inner_pattern: Option<Pattern>,
}

impl Route {
    pub fn label(&self) -> String {
        format!("{} {}", self.method, self.path)
    }

    /// The same for routes that differ only in the names of their parameters.
    pub fn shape(&self) -> impl PartialEq {
        (&self.method, &self.pattern)
    }

    fn takes(&self, method: &str) -> bool {
        [method, ANY_METHOD].contains(&self.method.as_str())
            || method == ANY_METHOD
            || method == "HEAD" && self.method == "GET"
    }

    /// A test's client knows the prefix from the settings. For any other, only a proxy would add it.
    fn fit(&self, url: &Url, is_test: bool) -> Option<Fit> {
        let mut inner = self.inner_pattern.as_ref().and_then(|pattern| pattern.fit(url));
        if let Some(inner) = &mut inner {
            inner.is_sure &= is_test;
        }
        self.pattern.fit(url).max(inner)
    }

    /// The same for routes that run the same code.
    fn code(&self) -> (SymbolRef, u32) {
        self.handler.map_or((self.within, self.line), |handler| (handler, 0))
    }
}

/// The routes that fit a request best, by their places in the table.
#[derive(Clone, Default)]
pub struct Answering {
    pub routes: Vec<usize>,
    pub is_sure: bool,
    /// Nothing that is not known stands before its path.
    pub is_whole: bool,
}

/// In the order of their files, and then of their lines. Those that tests declare are left out.
pub struct RouteTable {
    pub all: Vec<Route>,
    /// The handlers, and the classes that serve routes.
    servers: FxHashSet<SymbolRef>,
}

impl RouteTable {
    pub fn new(files: &[HttpFile]) -> RouteTable {
        let files: Vec<HttpFile> = files.iter().copied().filter(|file| !file.is_test()).collect();
        let mounts = Mounts::new(&files);
        let mut all: Vec<Route> = Vec::new();
        for file in &files {
            let first = all.len();
            let mut seen = FxHashSet::default();
            for declared in &file.http.routes {
                if declared.yields_to.iter().any(|&router| mounts.has_routes(router)) {
                    continue;
                }
                for (path, doubt) in mounts.place(&file.record.path, declared.router, &declared.path) {
                    let inner_path = (!declared.base.is_empty()).then(|| join("/", &path));
                    let path = join(&declared.base, &path);
                    let path = join("/", if declared.keeps_slash { &path } else { path.trim_end_matches('/') });
                    if !seen.insert((&declared.method, path.clone(), declared.line)) {
                        continue;
                    }
                    all.push(Route {
                        method: declared.method.clone(),
                        doubt: doubt.or(path.contains("${").then_some(HOLE)),
                        pattern: Pattern::new(&path),
                        inner_pattern: inner_path.as_deref().map(Pattern::new),
                        inner_path,
                        path,
                        framework: declared.framework.clone(),
                        within: SymbolRef { file: file.id, key: declared.within },
                        line: line_of(file, declared),
                        end_line: declared.end_line,
                        handler: declared.handler,
                        class: declared.class,
                        name: declared.name.clone(),
                        file_path: file.record.path.clone(),
                    });
                }
            }
            all[first..].sort_by_key(|route| route.line);
        }
        let servers = all.iter().flat_map(|route| [route.handler, route.class]).flatten().collect();
        RouteTable { all, servers }
    }

    pub fn is_served_by(&self, symbol: SymbolRef) -> bool {
        self.servers.contains(&symbol)
    }

    /// `asker` is the file that sends it, unless that is of another workspace.
    pub fn answering(&self, request: &Request, asker: Option<&HttpFile>) -> Answering {
        let mut found = match request.urls.iter().find_map(|url| url.strip_prefix('@')) {
            Some(name) => self.named(&request.method, name),
            None => self.fitting(&request.method, &request.urls, asker.is_some_and(HttpFile::is_test)),
        };
        // Several programs may have one path.
        let asker = asker.map_or("", |file| &file.record.path);
        let nearness = |place: &usize| paths::closeness(&self.all[*place].file_path, asker);
        let nearest = found.routes.iter().map(nearness).max();
        let is_repeated = |pair: &[usize]| self.all[pair[0]].label() == self.all[pair[1]].label();
        if found.routes.windows(2).all(is_repeated) {
            found.routes.retain(|place| Some(nearness(place)) == nearest);
        }
        let is_one = found.routes.windows(2).all(|pair| self.all[pair[0]].code() == self.all[pair[1]].code());
        found.is_sure &= is_one || !request.is_sent;
        found
    }

    pub fn at(&self, method: &str, urls: &[String]) -> Answering {
        self.fitting(method, urls, false)
    }

    fn fitting(&self, method: &str, urls: &[String], is_test: bool) -> Answering {
        let urls: Vec<Url> = urls.iter().map(|url| Url::new(url)).collect();
        let mut best = None;
        let mut routes = Vec::new();
        for (place, route) in self.all.iter().enumerate().filter(|(_, route)| route.takes(method)) {
            let Some(fit) = urls.iter().filter_map(|url| route.fit(url, is_test)).max() else { continue };
            let fit = Some((fit, route.method == method));
            if fit > best {
                best = fit;
                routes.clear();
            }
            routes.extend((fit == best).then_some(place));
        }
        let Some((fit, _)) = best else { return Answering::default() };
        Answering { routes, is_sure: fit.is_sure, is_whole: fit.is_whole }
    }

    /// The name may have namespaces that the route's own lacks.
    fn named(&self, method: &str, name: &str) -> Answering {
        let last = |name: &'_ str| name.rsplit(':').next().unwrap_or_default().to_owned();
        let likeness = |own: &str| match name.strip_suffix(own) {
            Some(rest) if rest.is_empty() || rest.ends_with([':', '.']) => own.len() + 1,
            _ => usize::from(own.contains(':') && last(own) == last(name)),
        };
        let likenesses: Vec<usize> = self.all.iter().map(|route| route.name.as_deref().map_or(0, likeness)).collect();
        let Some(&best) = likenesses.iter().max().filter(|&&best| best > 0) else { return Answering::default() };
        // The routes of one path share its name.
        let named: Vec<&Route> = self.all.iter().zip(&likenesses).filter(|it| *it.1 == best).map(|it| it.0).collect();
        let fits = |route: &Route| {
            let is_named = |it: &&Route| it.within.file == route.within.file && it.path == route.path;
            route.takes(method) && named.iter().any(is_named)
        };
        let routes = (0..self.all.len()).filter(|&place| fits(&self.all[place])).collect();
        Answering { routes, is_sure: best > 1, is_whole: true }
    }
}

/// A route that a whole file makes stands where its handler does.
fn line_of(file: &HttpFile, route: &naksh_model::DeclaredRoute) -> u32 {
    let is_of_file = route.within == SymbolKey::FILE && route.end_line == u32::MAX;
    let handler = route.handler.filter(|handler| is_of_file && handler.file == file.id);
    handler.and_then(|handler| file.record.outline.get(handler.key)).map_or(route.line, |symbol| symbol.name_line)
}
