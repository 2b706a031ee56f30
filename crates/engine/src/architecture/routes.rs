//! HTTP routes. The text says where one is declared (`routes.toml`), and the proven links say which handler it names.

use std::ops::Range;
use std::sync::LazyLock;

use naksh_model::{FileId, LinkKind, Name, SymbolKey, SymbolKind, SymbolRef};
use naksh_search::Pattern;
use naksh_syntax::Lines;
use rayon::prelude::*;
use regex::{Captures, Regex};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Deserializer};

use crate::answers::View;
use crate::index::File;
use crate::roles::Role;

const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "HEAD"];

pub struct Route {
    pub method: String,
    pub path: String,
    pub framework: &'static str,
    /// The symbol or file that declares it.
    pub within: SymbolRef,
    pub line: u32,
    pub end_line: u32,
    /// `None` for one that is written in place, or is not in the workspace.
    pub handler: Option<SymbolRef>,
    on: String,
}

/// Gives a prefix to the routes that are added to `name` or declared in it, or without a name to all of a file.
struct Mount {
    path: String,
    target: (FileId, Option<String>),
    /// Where it stands itself.
    place: (FileId, u32, String),
}

struct Written(Regex);

impl<'de> Deserialize<'de> for Written {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Written, D::Error> {
        regex::RegexBuilder::new(
            &String::deserialize(deserializer)?.replace(r"\w", "[[:word:]]").replace(r"\b", r"(?-u:\b)"),
        )
        .build()
        .map(Written)
        .map_err(serde::de::Error::custom)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Framework {
    name: String,
    extensions: Vec<String>,
    marks: Vec<String>,
    style: String,
    default_method: Option<String>,
    routes: Vec<Written>,
    /// The methods that follow a route which names none.
    chained: Option<Written>,
    prefixes: Vec<Written>,
    mounts: Vec<Written>,
}

static FRAMEWORKS: LazyLock<Vec<Framework>> = LazyLock::new(|| {
    let mut table: std::collections::BTreeMap<String, _> =
        toml::from_str(include_str!("routes.toml")).expect("the table is valid");
    table.remove("frameworks").unwrap_or_default()
});

impl Route {
    pub fn label(&self) -> String {
        format!("{} {}", self.method, self.path)
    }
}

pub fn find(view: View) -> Vec<Route> {
    let holders =
        |mark: &String| Pattern::literal(mark).into_iter().flat_map(|mark| view.index.files_that_may_match(&mark));
    let marked: Vec<FxHashSet<FileId>> = FRAMEWORKS
        .iter()
        .map(|framework| framework.marks.iter().flat_map(holders).map(|file| file.id).collect())
        .collect();
    let files: Vec<&File> =
        view.index.files().filter(|file| file.record.role != Role::Test && file.record.language().is_some()).collect();
    let read = |file: &&File| {
        let (mut routes, mut mounts, extension) =
            (next_routes(file), Vec::new(), file.path().rsplit('.').next().unwrap_or_default().to_lowercase());
        let fitting = FRAMEWORKS
            .iter()
            .zip(&marked)
            .filter(|(framework, marked)| framework.extensions.contains(&extension) && marked.contains(&file.id));
        let mut text = None;
        for (framework, _) in fitting {
            let text: &String = text.get_or_insert_with(|| view.workspace.text(file));
            if framework.marks.iter().any(|mark| text.contains(mark)) {
                Reader { view, file, text, lines: Lines::new(text), framework }.read(&mut routes, &mut mounts);
            }
        }
        (routes, mounts)
    };
    let (routes, mounts): (Vec<Vec<Route>>, Vec<Vec<Mount>>) = files.par_iter().map(read).unzip();
    let (mut routes, mounts): (Vec<Route>, Vec<Mount>) =
        (routes.into_iter().flatten().collect(), mounts.into_iter().flatten().collect());
    for route in &mut routes {
        let (mut place, mut used) = ((route.within.file, route.line, route.on.clone()), Vec::new());
        while let Some((index, mount)) =
            mounts.iter().enumerate().find(|(index, mount)| !used.contains(index) && mount.holds(view, &place))
        {
            (route.path, place) = (join(&mount.path, &route.path), mount.place.clone());
            used.push(index);
        }
        route.path = join("", &route.path);
    }
    routes
}

impl Mount {
    fn holds(&self, view: View, (file, line, on): &(FileId, u32, String)) -> bool {
        let is_around = |name: &String| {
            let mut symbols = view.index.file(*file).into_iter().flat_map(|file| file.symbols());
            symbols.any(|symbol| symbol.name() == *name && (symbol.start_line..=symbol.end_line).contains(line))
        };
        self.target.0 == *file && self.target.1.as_ref().is_none_or(|name| name == on || is_around(name))
    }
}

fn join(prefix: &str, path: &str) -> String {
    let prefix = prefix.trim_matches('/');
    match (prefix.is_empty(), path.trim_start_matches('/')) {
        (true, path) => format!("/{path}"),
        (false, "") => format!("/{prefix}"),
        (false, path) => format!("/{prefix}/{path}"),
    }
}

/// Next.js takes a route's path from its file's.
fn next_routes(file: &File) -> Vec<Route> {
    let path = format!("/{}/{}", file.folder(), file.stem());
    let (in_app, in_pages) =
        (path.split_once("/app/").filter(|_| file.stem() == "route"), path.split_once("/pages/api/"));
    let url = match (in_app, in_pages) {
        _ if !["ts", "tsx", "js", "jsx"].iter().any(|ending| file.path().ends_with(ending)) => return Vec::new(),
        (Some((_, rest)), _) => rest
            .trim_end_matches("route")
            .split('/')
            .filter(|part| !part.starts_with('('))
            .collect::<Vec<_>>()
            .join("/"),
        (_, Some((_, rest))) => format!("api/{}", rest.trim_end_matches("index")),
        _ => return Vec::new(),
    };
    let exported = file.symbols().iter().filter(|symbol| symbol.is_public && symbol.parent == SymbolKey::FILE);
    let handlers = exported
        .filter(|symbol| if in_app.is_some() { METHODS.contains(&symbol.name()) } else { symbol.kind.is_callable() });
    let route = |symbol: &naksh_model::Symbol| Route {
        method: if in_app.is_some() { symbol.name().to_owned() } else { "ANY".into() },
        path: url.trim_end_matches('/').to_owned(),
        framework: "nextjs",
        within: file.reference(SymbolKey::FILE),
        line: symbol.name_line,
        end_line: symbol.end_line,
        handler: Some(file.reference(symbol.key)),
        on: String::new(),
    };
    handlers.map(route).collect()
}

struct Reader<'a> {
    view: View<'a>,
    file: &'a File,
    text: &'a str,
    lines: Lines,
    framework: &'static Framework,
}

fn part(found: &Captures, name: &str) -> String {
    found.name(name).map_or("", |part| part.as_str()).to_owned()
}

impl Reader<'_> {
    /// Each match outside a comment, with its line.
    fn matches<'s>(&'s self, patterns: &'s [Written]) -> impl Iterator<Item = (Captures<'s>, u32)> {
        patterns.iter().flat_map(|pattern| pattern.0.captures_iter(self.text)).filter_map(|found| {
            let start = found.get_match().start() + usize::from(found[0].starts_with('\n'));
            let before = self.text[..start].rsplit('\n').next().unwrap_or_default().trim_start();
            (!["//", "#", "*", "/*"].iter().any(|mark| before.starts_with(mark)))
                .then(|| (found, self.lines.line_of(start as u32)))
        })
    }

    /// The bytes between the first parenthesis from `start` on and its partner.
    fn arguments(&self, start: usize) -> Range<usize> {
        let open = self.text[start..].find('(').map_or(self.text.len(), |at| start + at + 1);
        let mut depth = 1;
        let length = self.text[open..].find(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0
        });
        open..open + length.unwrap_or(0)
    }

    /// The function or class that a decorator on this line belongs to.
    fn decorated(&self, line: u32) -> Option<&naksh_model::Symbol> {
        let next = self
            .file
            .symbols()
            .iter()
            .filter(|symbol| symbol.name_line >= line && !symbol.kind.is_data())
            .min_by_key(|symbol| symbol.name_line)?;
        let is_in_function = self.file.record.outline.around(line).is_some_and(|around| around.kind.is_callable());
        (next.start_line <= line || !is_in_function && self.framework.name == "nestjs").then_some(next)
    }

    /// The definition in the workspace that a name in these lines is proven to mean.
    fn linked(&self, name: &str, lines: std::ops::RangeInclusive<u32>) -> Option<SymbolRef> {
        let mut links = self.file.links.proven.iter();
        links.find(|link| lines.contains(&link.line) && link.spelled == Name::of(name).key()).map(|link| link.target)
    }

    fn handler(&self, arguments: Range<usize>) -> Option<SymbolRef> {
        let text = &self.text[arguments.clone()];
        if ["=>", "function", "func(", "lambda ", "|"]
            .iter()
            .any(|mark| text.split(['"', '\'']).step_by(2).any(|code| code.contains(mark)))
        {
            return None;
        }
        let lines = self.lines.line_of(arguments.start as u32)..=self.lines.line_of(arguments.end as u32);
        let words =
            text.split(['"', '\'']).step_by(2).flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let named = words.filter(|word| *word != "as_view").filter_map(|word| self.linked(word, lines.clone()));
        let is_handler = |target: &SymbolRef| {
            self.view
                .index
                .symbol(*target)
                .is_some_and(|(_, symbol)| symbol.kind.is_callable() || symbol.kind == SymbolKind::Class)
        };
        named.filter(is_handler).last()
    }

    fn read(&self, routes: &mut Vec<Route>, mounts: &mut Vec<Mount>) {
        let (id, mut mounted) = (self.file.id, Vec::new());
        for (found, line) in self.matches(&self.framework.prefixes) {
            let class = || {
                self.decorated(line).filter(|symbol| !symbol.kind.is_callable()).map(|class| class.name().to_owned())
            };
            let Some(name) = found.name("name").map(|name| name.as_str().to_owned()).or_else(class) else { continue };
            let on = found.name("on").map_or_else(|| name.clone(), |on| on.as_str().to_owned());
            mounts.push(Mount { path: part(&found, "path"), target: (id, Some(name)), place: (id, line, on) });
        }
        for (found, line) in self.matches(&self.framework.mounts) {
            mounted.push(found.get_match().start());
            let (name, module) = (part(&found, "name"), format!("/{}.py", part(&found, "module").replace('.', "/")));
            let imported = || {
                self.file.links.proven.iter().find(|link| {
                    link.kind == LinkKind::Import && (link.line == line || link.spelled == Name::of(&name).key())
                })
            };
            let target = match self
                .linked(&name, line..=self.lines.line_of(found.get_match().end() as u32))
                .or_else(|| imported().map(|link| link.target))
            {
                Some(target) => {
                    Some((target.file, self.view.index.symbol(target).map(|(_, symbol)| symbol.name().to_owned())))
                }
                None if name.is_empty() => self
                    .view
                    .index
                    .files()
                    .find(|file| format!("/{}", file.path()).ends_with(&module))
                    .map(|file| (file.id, None)),
                None => Some((id, Some(name))),
            };
            mounts.extend(target.map(|target| Mount {
                path: part(&found, "path"),
                target,
                place: (id, line, part(&found, "on")),
            }));
        }
        let known: Vec<u32> = routes.iter().map(|route| route.line).collect();
        for (found, line) in self
            .matches(&self.framework.routes)
            .filter(|(found, line)| !mounted.contains(&found.get_match().start()) && !known.contains(line))
        {
            let within =
                self.file.reference(self.file.record.outline.around(line).map_or(SymbolKey::FILE, |symbol| symbol.key));
            for (method, handler, end_line) in self.endpoints(&found, line) {
                let method = if ["ALL", "ANY"].contains(&method.to_uppercase().as_str()) {
                    "ANY".into()
                } else {
                    method.to_uppercase()
                };
                routes.push(Route {
                    method,
                    path: part(&found, "path"),
                    framework: &self.framework.name,
                    within,
                    line,
                    end_line,
                    handler,
                    on: part(&found, "on"),
                });
            }
        }
    }

    /// Each method of one declaration, with its handler and last line.
    fn endpoints(&self, found: &Captures, line: u32) -> Vec<(String, Option<SymbolRef>, u32)> {
        let (whole, named) = (found.get_match(), found.name("method").map(|method| method.as_str().to_owned()));
        let arguments = self.arguments(whole.start() + usize::from(whole.as_str().starts_with('(')));
        let end_line = |arguments: &Range<usize>| self.lines.line_of(arguments.end as u32);
        let fallback = || self.framework.default_method.clone().unwrap_or("ANY".into());
        if self.framework.style == "decorated" {
            let Some(handler) = self.decorated(line).filter(|symbol| symbol.kind.is_callable()) else {
                return Vec::new();
            };
            let listed = self.text[arguments.clone()]
                .split_once("method")
                .filter(|_| end_line(&arguments) < handler.name_line)
                .map_or("", |(_, rest)| rest);
            let mut methods: Vec<String> = named.into_iter().collect();
            methods
                .extend(METHODS.into_iter().filter(|method| listed.to_uppercase().contains(method)).map(String::from));
            methods.extend(methods.is_empty().then(fallback));
            return methods
                .into_iter()
                .map(|method| (method, Some(self.file.reference(handler.key)), handler.end_line))
                .collect();
        }
        let Some(chained) = self.framework.chained.as_ref().filter(|_| named.is_none()) else {
            return vec![(named.unwrap_or_else(fallback), self.handler(arguments.clone()), end_line(&arguments))];
        };
        let (mut endpoints, mut from) = (Vec::new(), whole.end());
        let is_next = |from: usize, link: &Captures| {
            self.text[from..link.get_match().start()]
                .chars()
                .all(|c| c.is_whitespace() || c.is_alphabetic() || ".:".contains(c))
        };
        while let Some(link) = chained
            .0
            .captures_at(self.text, from)
            .filter(|link| is_next(from, link) && link.get_match().start() - from < 40)
        {
            let arguments = self.arguments(link.get_match().start());
            endpoints.push((part(&link, "method"), self.handler(arguments.clone()), end_line(&arguments)));
            from = self.text.ceil_char_boundary(arguments.end + 1);
        }
        endpoints
    }
}
