//! Finds the symbols that a caller may mean: `name`, `Container.name`, `file:name`, `file:line` or an id.

use naksh_index::{File, Role, is_base};
use naksh_model::{Flags, Outline, Symbol, SymbolKind};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::Analysis;

pub type Found<'a> = (&'a File, &'a Symbol);

impl<'a> Analysis<'a> {
    /// The file at `path`, else those whose path ends in it.
    pub fn files_named(self, path: &str) -> Vec<&'a File> {
        let path = path.replace('\\', "/");
        let path = self.relative_path(&path).unwrap_or(path);
        let path = path.trim_start_matches("./");
        match self.index.file_at(path) {
            Some(file) => vec![file],
            None => self.index.files_ending_in(path),
        }
    }

    /// Every symbol that `written` can mean, the likeliest first.
    pub fn candidates(self, written: &str) -> Vec<Found<'a>> {
        let written = written.trim().trim_end_matches("()");
        let mut found = self.index.symbols_named(written);
        let mut splits = written.match_indices(':').map(|(at, _)| (&written[..at], &written[at + 1..]));
        if found.is_empty()
            && let Some((files, rest)) = splits
                .find_map(|(path, rest)| Some((Some(self.files_named(path)).filter(|files| !files.is_empty())?, rest)))
        {
            for file in files {
                found.extend(in_outline(&file.record.outline, rest).into_iter().map(|symbol| (file, symbol)));
            }
        } else if found.is_empty() {
            let dotted = written.replace("::", ".").replace("->", ".").replace(['#', '\\'], ".");
            let (container, name) = dotted.rsplit_once('.').unwrap_or_default();
            found = self.index.symbols_named(name);
            found.retain(|(file, symbol)| is_inside(file, symbol, container));
            if found.is_empty() && !container.is_empty() {
                found = self.inherited(container, name);
            }
        }
        found.sort_by_key(|(file, symbol)| {
            (file.record.role != Role::Source, symbol.kind.is_data(), file.path(), symbol.start_line)
        });
        found
    }

    /// The members of this name in the nearest bases that have one, for each type that `container` can mean.
    fn inherited(self, container: &str, name: &str) -> Vec<Found<'a>> {
        let (outer, class) = container.rsplit_once('.').unwrap_or(("", container));
        let mut types = self.index.symbols_named(class);
        types.retain(|(file, symbol)| outer.is_empty() || is_inside(file, symbol, outer));
        let mut seen = FxHashSet::default();
        let mut found = Vec::new();
        while let Some((file, class)) = types.pop() {
            let before = found.len();
            let members = file.symbols().iter().filter(|member| member.parent == class.key && member.name() == name);
            found.extend(members.map(|member| (file, member)));
            if found.len() > before {
                continue;
            }
            for link in file.links_from(class.key) {
                if is_base(link.kind) && seen.insert(link.target) {
                    types.extend(self.index.symbol(link.target));
                }
            }
        }
        found
    }

    /// The symbols whose names resemble `name`, the most alike first.
    pub fn similar(self, name: &str) -> Vec<Found<'a>> {
        let wanted = simplified(name);
        let wanted_letters = letters(&wanted);
        let files: Vec<&File> = self.index.files().filter(|_| !wanted.is_empty()).collect();
        let scored = files.into_par_iter().flat_map_iter(|file| {
            let wanted = &wanted;
            let has_any = file.symbol_names().any(|name| distance(wanted, wanted_letters, name).is_some());
            let symbols = if has_any { file.symbols() } else { &[] };
            symbols.iter().filter_map(move |symbol| {
                Some((distance(wanted, wanted_letters, symbol.name())?, symbol.name() != name, file, symbol))
            })
        });
        let mut scored: Vec<_> = scored.collect();
        scored.sort_by_key(|&(distance, differs, file, symbol)| {
            (distance, differs, file.record.role != Role::Source, symbol.kind.is_data())
        });
        scored.into_iter().map(|(.., file, symbol)| (file, symbol)).collect()
    }

    /// A class's name means the class, though its constructors bear it too. A prototype means its function. A literal's key
    /// gives way to anything that is declared.
    pub fn without_redundant(self, all: Vec<Found<'a>>) -> Vec<Found<'a>> {
        let is_constructor_of = |symbol: &Symbol, class: &Symbol| {
            symbol.kind == SymbolKind::Constructor
                && class.kind != symbol.kind
                && symbol.container().ends_with(class.name())
        };
        let is_prototype = |file: &File, symbol: &Symbol| {
            symbol.flags.contains(Flags::SIGNATURE)
                && self.language(file).is_some_and(|language| language.conventions().has_prototypes)
        };
        let defines = |body: &Symbol, prototype: &Symbol| {
            !body.flags.contains(Flags::SIGNATURE)
                && body.kind != SymbolKind::Macro
                && (body.container(), body.parameters) == (prototype.container(), prototype.parameters)
        };
        let has_declared = all.iter().any(|(_, symbol)| !symbol.flags.contains(Flags::KEY));
        let is_redundant = |&(file, symbol): &Found| {
            if symbol.flags.contains(Flags::KEY) {
                return has_declared;
            }
            let is_prototype = is_prototype(file, symbol);
            if symbol.kind != SymbolKind::Constructor && !is_prototype {
                return false;
            }
            let mut namesakes = all.iter().map(|&(_, other)| other).filter(|other| other.name() == symbol.name());
            namesakes.any(|other| is_constructor_of(symbol, other) || is_prototype && defines(other, symbol))
        };
        all.iter().filter(|found| !is_redundant(found)).copied().collect()
    }
}

/// The symbols of one file that a line, a name or the end of an id means.
pub fn in_outline<'a>(outline: &'a Outline, written: &str) -> Vec<&'a Symbol> {
    let all = |test: &dyn Fn(&Symbol) -> bool| outline.symbols.iter().filter(|symbol| test(symbol)).collect::<Vec<_>>();
    if let Ok(line) = written.parse::<u32>() {
        let named = all(&|symbol| symbol.name_line == line);
        let chosen = named.iter().find(|symbol| !symbol.kind.is_data()).or(named.first()).copied();
        return chosen.or_else(|| outline.around(line)).into_iter().collect();
    }
    let exact = all(&|symbol| symbol.path() == written);
    if exact.is_empty() {
        all(&|symbol| symbol.name() == written || symbol.path().ends_with(&format!(".{written}")))
    } else {
        exact
    }
}

/// Whether `container` names what is around a symbol: its types, and before them the end of its file's path.
fn is_inside(file: &File, symbol: &Symbol, container: &str) -> bool {
    let (folder, name) = file.path().rsplit_once('/').unwrap_or(("", file.path()));
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let places = [format!("/{folder}/{stem}/{}", symbol.container()), format!("/{folder}/{}", symbol.container())];
    places.iter().any(|place| place.replace('/', ".").trim_end_matches('.').ends_with(&format!(".{container}")))
}

fn simplified(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A bit for each ASCII letter in it, which rules most names out cheaply.
fn letters(name: &str) -> u32 {
    name.bytes().fold(0, |bits, byte| bits | u32::from(byte.is_ascii_alphabetic()) << (byte & 31))
}

/// How unlike `name` is to `wanted`, which is simplified; `None` if too much so.
fn distance(wanted: &str, wanted_letters: u32, name: &str) -> Option<usize> {
    let allowed = (wanted.len() / 4).min(3);
    if name.len() + allowed < wanted.len() || (wanted_letters & !letters(name)).count_ones() as usize > allowed {
        return None;
    }
    let name = simplified(name);
    match name.find(wanted) {
        Some(_) if name.len() == wanted.len() => Some(0),
        Some(at) => Some(10 + 5 * usize::from(at > 0) + name.len() - wanted.len()),
        None if name.len().abs_diff(wanted.len()) <= allowed => {
            Some(strsim::osa_distance(wanted, &name)).filter(|edits| *edits <= allowed).map(|edits| 9 * edits)
        }
        None => None,
    }
}
