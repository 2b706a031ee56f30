//! What a file's change of package or namespace needs, in any language that imports names from one.

use std::collections::BTreeSet;
use std::ops::Range;

use naksh_model::{FileId, LinkKind, Symbol, SymbolKind, SymbolRef};
use regex::Regex;

use super::{Mends, Move, Source, top_symbols};
use crate::Traced;

/// How a language writes these things.
pub(super) struct Syntax {
    pub separator: &'static str,
    /// The declaration of a namespace, whose name is the first group.
    pub declaration: &'static Regex,
    /// A line that imports. What follows its keywords is the first group.
    pub import: &'static Regex,
    /// An import brings in a whole namespace, and a namespace sees those around it.
    pub imports_namespaces: bool,
    /// What begins a name that is not relative to the file's namespace. Empty if none is relative.
    pub root: &'static str,
    pub spell_import: fn(importer: &str, name: &str, symbol: &Symbol) -> String,
}

pub(super) struct Renaming<'r> {
    pub syntax: &'r Syntax,
    pub moving: Move<'r>,
    pub old: String,
    pub new: String,
}

impl Syntax {
    pub fn declared<'t>(&self, text: &'t str) -> &'t str {
        self.declaration.captures(text).and_then(|groups| groups.get(1)).map_or("", |name| name.as_str())
    }

    pub fn join(&self, namespace: &str, name: &str) -> String {
        if namespace.is_empty() { name.to_owned() } else { format!("{namespace}{}{name}", self.separator) }
    }

    fn sees(&self, inner: &str, outer: &str) -> bool {
        let is_around =
            outer.is_empty() || inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with(self.separator));
        inner == outer || self.imports_namespaces && is_around
    }

    /// Each with the bytes of its line.
    fn imports<'s>(&self, source: &Source<'s>) -> Vec<(Range<usize>, &'s str)> {
        let names = self.import.captures_iter(source.text).filter_map(|groups| groups.get(1));
        names.map(|name| (source.lines_around(name.range()), name.as_str())).collect()
    }
}

impl Renaming<'_> {
    pub fn qualified_names(&self) -> Vec<(String, String)> {
        let tops = self.moving.project.outline(self.moving.file).into_iter().flat_map(top_symbols);
        tops.map(|top| (self.syntax.join(&self.old, top.name()), self.syntax.join(&self.new, top.name()))).collect()
    }

    /// Whether no other file declares the old namespace, so that an import of all of it would fail.
    pub fn empties_old(&self) -> bool {
        let project = self.moving.project;
        let declares =
            |path: &&str| self.syntax.sees(self.syntax.declared(&project.text(path).unwrap_or_default()), &self.old);
        !self.syntax.sees(&self.new, &self.old)
            && !project.files_that_may_say(&self.old).iter().filter(|path| **path != self.moving.from).any(declares)
    }

    pub fn mend(&self, source: &Source, mends: &mut Mends) {
        let syntax = self.syntax;
        let is_moved = source.id == self.moving.file;
        let own = if is_moved { &self.new } else { syntax.declared(source.text) };
        let imports = syntax.imports(source);
        let mut needed = BTreeSet::new();
        if let Some(name) =
            syntax.declaration.captures(source.text).and_then(|groups| groups.get(1)).filter(|_| is_moved)
        {
            mends.replace(source, name.range(), &self.new);
        }
        for (mention, bytes, word) in source.words() {
            let Some((file, top)) = self.top_meant(source, mention, word) else { continue };
            let start = source.qualifier_start(bytes.start, syntax.separator);
            let qualifier = &source.text[start..bytes.start];
            if file == self.moving.file && mention.kind == LinkKind::Import {
                self.mend_import(source, start..bytes.end, top, own, &mut needed, mends);
            } else if file == self.moving.file && self.is_qualified(qualifier, top, word) {
                let root = if own.is_empty() && !qualifier.starts_with(syntax.root) { "" } else { syntax.root };
                mends.replace(source, start..bytes.start, format!("{root}{}", syntax.join(&self.new, "")));
            } else if (file == self.moving.file) != is_moved && mention.kind != LinkKind::Import {
                let text = self.moving.project.text(self.moving.project.path(file)).unwrap_or_default();
                let home = if is_moved { syntax.declared(&text) } else { &self.new };
                let head =
                    qualifier.split(syntax.separator).next().filter(|_| top.name() == word && !qualifier.is_empty());
                if is_moved && !syntax.sees(&self.old, home) && head.is_none()
                    || is_imported(source, head.unwrap_or(word))
                {
                    continue;
                }
                match head {
                    Some(head)
                        if !head.is_empty()
                            && !top.kind.is_callable()
                            && !top.kind.is_data()
                            && !home.starts_with(qualifier.trim_end_matches(syntax.separator)) =>
                    {
                        mends.replace(source, start..bytes.start, format!("{}{}", syntax.root, syntax.join(home, "")));
                    }
                    Some(_) if !top.kind.is_callable() && !top.kind.is_data() => {}
                    _ if syntax.sees(own, home) || home.is_empty() && syntax.root.is_empty() => {}
                    _ => drop(needed.insert(self.import_line(source, home, top))),
                }
            }
        }
        if !is_moved && !syntax.root.is_empty() && syntax.declared(source.text) == self.old && own != self.new {
            needed.extend(self.named_in_comments(source));
        }
        let whole = if syntax.imports_namespaces { self.old.clone() } else { syntax.join(&self.old, "*") };
        for (line, _) in imports.iter().filter(|(_, name)| *name == whole && self.empties_old()) {
            // A global import serves other files, which get imports of their own.
            mends.replace(source, line.clone(), "");
        }
        let has_all = imports.iter().any(|(_, name)| !is_moved && *name == syntax.join(&self.new, "*"));
        needed.retain(|line| !has_all && !imports.iter().any(|(bytes, _)| source.text[bytes.clone()].trim() == line));
        self.add_imports(source, &imports, needed, mends);
    }

    /// The symbol at the top of a file that a use needs to see.
    fn top_meant(&self, source: &Source, mention: &Traced, word: &str) -> Option<(FileId, &Symbol)> {
        for &target in mention.targets.iter().filter(|_| !mention.is_local) {
            let top = self.moving.top_of(target);
            let extends = |target: SymbolRef| {
                self.moving.symbol(target).is_some_and(|method| method.signature().contains("(this "))
            };
            if let Some(top) = top.filter(|top| top.is_named(word) || self.syntax.imports_namespaces && extends(target))
            {
                return Some((target.file, top));
            }
        }
        // It may be an extension, on a receiver of unknown type.
        let is_neighbour = mention.doubt.is_some() && source.id != self.moving.file;
        let mut tops =
            self.moving.project.outline(self.moving.file).filter(|_| is_neighbour).into_iter().flat_map(top_symbols);
        let top =
            tops.find(|top| top.is_named(word) && top.kind == SymbolKind::Function && self.syntax.root.is_empty())?;
        (self.syntax.declared(source.text) == self.old).then_some((self.moving.file, top))
    }

    /// Whether what stands before a name is its namespace, and no receiver.
    fn is_qualified(&self, qualifier: &str, top: &Symbol, word: &str) -> bool {
        let may_be_extension = (top.kind.is_callable() || top.kind.is_data()) && self.syntax.root.is_empty();
        match may_be_extension {
            true => qualifier == self.syntax.join(&self.old, ""),
            false => !qualifier.is_empty() && top.is_named(word),
        }
    }

    fn import_line(&self, source: &Source, namespace: &str, symbol: &Symbol) -> String {
        let name = if self.syntax.imports_namespaces {
            namespace.to_owned()
        } else {
            self.syntax.join(namespace, symbol.name())
        };
        (self.syntax.spell_import)(source.path, &name, symbol)
    }

    /// `name` are the bytes of the qualified name of `top`.
    fn mend_import(
        &self,
        source: &Source,
        name: Range<usize>,
        top: &Symbol,
        own: &str,
        needed: &mut BTreeSet<String>,
        mends: &mut Mends,
    ) {
        let line = source.lines_around(name.clone());
        let new_line = self.import_line(source, &self.new, top);
        let statement_start = source.text[..name.start].rfind(';').map_or(0, |end| end + 1);
        let is_in_group = !self.syntax.root.is_empty() && source.text[statement_start..name.start].contains("\\{");
        if is_in_group {
            let length = source.text[name.end..].find([',', '}']).unwrap_or_default();
            let alias = source.text[name.end..name.end + length].trim_end();
            let item = name.start..name.end + alias.len();
            let with_comma = source.with_comma(item.clone());
            let statement =
                source.lines_around(source.text[..name.start].rfind("\\{").unwrap_or(name.start)..name.end + length);
            mends.replace(source, if with_comma == item { statement } else { with_comma }, "");
            needed.insert(new_line.replace(';', &format!("{alias};")));
        } else if own == self.new && source.text[line.clone()].trim() == self.import_line(source, &self.old, top) {
            mends.replace(source, line, "");
        } else {
            mends.replace(source, name, self.syntax.join(&self.new, top.name()));
        }
    }

    /// Checkers read the types in comments, which the rules do not.
    fn named_in_comments(&self, source: &Source) -> Vec<String> {
        let tops = self.moving.project.outline(self.moving.file).into_iter().flat_map(top_symbols);
        let is_named = |top: &&Symbol| {
            let mut tags =
                source.text.lines().filter(|line| line.trim_start().starts_with(['*', '/']) && line.contains('@'));
            tags.any(|line| {
                line.split(|c: char| !c.is_alphanumeric() && !"_\\".contains(c)).any(|word| word == top.name())
            })
        };
        let tops = tops.filter(is_named).filter(|top| !is_imported(source, top.name()));
        tops.map(|top| self.import_line(source, &self.new, top)).collect()
    }

    /// Each goes before the first import that sorts after it.
    fn add_imports(
        &self,
        source: &Source,
        imports: &[(Range<usize>, &str)],
        lines: BTreeSet<String>,
        mends: &mut Mends,
    ) {
        let Some((last, _)) = imports.last() else {
            if lines.is_empty() {
                return;
            }
            let block = Vec::from_iter(lines).join("\n");
            return match self.syntax.declaration.find(source.text).filter(|_| !self.syntax.imports_namespaces) {
                Some(declaration) => {
                    mends.insert(source, source.lines_around(declaration.range()).end, format!("\n{block}\n"))
                }
                None if source.text.starts_with("<?") => {
                    mends.insert(source, source.lines_around(0..0).end, format!("\n{block}\n"))
                }
                None => mends.insert(source, 0, format!("{block}\n\n")),
            };
        };
        for line in lines {
            let follows = |bytes: &&Range<usize>| {
                let other = source.text[(*bytes).clone()].trim();
                other > line.as_str() && !other.starts_with("using System")
            };
            let at = imports.iter().map(|(bytes, _)| bytes).find(follows).map_or(last.end, |bytes| bytes.start);
            let indent = &source.text[last.clone()];
            mends.insert(source, at, format!("{}{line}\n", &indent[..indent.len() - indent.trim_start().len()]));
        }
    }
}

fn is_imported(source: &Source, name: &str) -> bool {
    source.trace.imported.contains(&naksh_model::Name::of(name))
}
