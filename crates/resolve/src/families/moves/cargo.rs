//! Rust, where a file is a module that its parent declares.

use std::ops::Range;

use naksh_model::{DefKind, LinkKind, Outcome, is_word};

use super::source::{Specifier, file_named};
use super::{Mends, Move, Mover, Source, any_word, below, patterns};
use crate::paths;

patterns! {
    INCLUDED = r#"\binclude(?:_str|_bytes)?!\(\s*"([^"\n]+)""#;
    PATH = r#"#\[path\s*=\s*"([^"\n]+)""#;
    CHILD = r"(?m)^(?:pub(?:\([^)]*\))? )?mod (\w+);";
    SUPERS = r"\b(?:super::)+";
    HEADER = r"\A(?:(?://!|#!\[).*\n|\n)*";
    USE = r"(?m)^[ \t]*((?:pub(?:\([^)]*\))? )?use )";
}

/// The folder of its crate's sources, and the names of the module below that. `None` for the root of a crate.
fn module_of<'p>(moving: Move, path: &'p str) -> Option<(String, Vec<&'p str>)> {
    let sources = paths::join(moving.folder_with("Cargo.toml", path)?, "src");
    let inner = below(&sources, path)?.strip_suffix(".rs")?;
    let names: Vec<&str> = inner.strip_suffix("/mod").unwrap_or(inner).split('/').collect();
    (!matches!(names[..], ["lib" | "main"] | ["bin", ..])).then_some((sources, names))
}

/// The file of the module with these names.
fn file_of(moving: Move, sources: &str, names: &[&str]) -> Option<String> {
    let folder = paths::join(sources, &names.join("/"));
    let files = match names {
        [] => [paths::join(sources, "lib.rs"), paths::join(sources, "main.rs")],
        _ => [format!("{folder}.rs"), format!("{folder}/mod.rs")],
    };
    files.into_iter().find(|path| moving.project.exists(path) && path != moving.from)
}

struct Modules<'m> {
    moving: Move<'m>,
    sources: String,
    old: Vec<&'m str>,
    new: Vec<&'m str>,
}

fn parent<'n, 'm>(names: &'n [&'m str]) -> &'n [&'m str] {
    &names[..names.len() - 1]
}

impl<'m> Modules<'m> {
    fn of(moving: Move<'m>) -> Option<Modules<'m>> {
        let (sources, old) = module_of(moving, moving.from)?;
        let (_, new) = module_of(moving, moving.to)?;
        (old != new).then_some(Modules { moving, sources, old, new })
    }

    fn changes_parent(&self) -> bool {
        parent(&self.old) != parent(&self.new)
    }

    fn old_name(&self) -> &'m str {
        self.old[self.old.len() - 1]
    }

    fn new_name(&self) -> &'m str {
        self.new[self.new.len() - 1]
    }

    /// The lines of `mod name;` with its attributes and comments, and the bytes of the name.
    fn declaration(&self, text: &str) -> Option<(Range<usize>, Range<usize>)> {
        let groups = CHILD.captures_iter(text).find(|groups| &groups[1] == self.old_name())?;
        let all = groups.get(0)?;
        let mut start = all.start();
        for line in text[..start].lines().rev().take_while(|line| line.starts_with("#[") || line.starts_with("///")) {
            start -= line.len() + 1;
        }
        Some((
            start..text[all.end()..].find('\n').map_or(text.len(), |length| all.end() + length + 1),
            groups.get(1)?.range(),
        ))
    }

    fn declare_in_new_parent(&self, source: &Source, mends: &mut Mends) {
        let old_parent = file_of(self.moving, &self.sources, parent(&self.old));
        let text = old_parent.and_then(|path| self.moving.project.text(&path)).unwrap_or_default();
        let Some((lines, name)) = self.declaration(&text) else { return };
        let mut declaration =
            format!("{}{}{}", &text[lines.start..name.start], self.new_name(), &text[name.end..lines.end]);
        // Those that saw it must still see it.
        let last_line = declaration.trim_end().rfind('\n').map_or(0, |end| end + 1);
        if declaration[last_line..].starts_with("mod ") && !parent(&self.old).starts_with(parent(&self.new)) {
            declaration.insert_str(last_line, "pub(crate) ");
        }
        let declaration = format!("{}\n", declaration.trim_end());
        match CHILD.find_iter(source.text).last() {
            Some(last) => mends.insert(source, source.lines_around(last.range()).end, declaration),
            None => mends.insert(source, HEADER.find(source.text).map_or(0, |header| header.end()), declaration + "\n"),
        }
    }

    /// The bytes of each name in a path that stands for the module.
    fn mentions(&self, source: &Source) -> Vec<(Range<usize>, bool)> {
        let words: Vec<_> = source.words().collect();
        let is_bound = words
            .iter()
            .any(|(mention, _, word)| *word == self.old_name() && file_named(mention) == Some(self.moving.file));
        let mut found = Vec::new();
        for (place, (mention, bytes, word)) in
            words.iter().enumerate().filter(|(_, (.., word))| *word == self.old_name())
        {
            let leads_in = words
                .get(place + 1)
                .is_some_and(|(next, ..)| next.targets.iter().any(|target| target.file == self.moving.file));
            let is_head = !source.text[..bytes.start].ends_with("::");
            let is_module = matches!(mention.outcome, Outcome::Local | Outcome::Undecided(_))
                && source.text[bytes.start + word.len()..].starts_with("::");
            if file_named(mention) == Some(self.moving.file) || is_module && (leads_in || is_head && is_bound) {
                found.push((bytes.clone(), mention.kind == LinkKind::Import));
            }
        }
        found.dedup();
        found
    }

    fn mend_path(&self, source: &Source, name: Range<usize>, is_import: bool, mends: &mut Mends) {
        let start = source.qualifier_start(name.start, "::");
        if !self.changes_parent() || start == name.start && !is_import {
            return mends.replace(source, name, self.new_name());
        }
        let statement =
            USE.captures_iter(&source.text[..start]).last().and_then(|groups| groups.get(1)).filter(|_| is_import);
        let head = source.text[statement.map_or(start, |keyword| keyword.end())..]
            .split(|c| !is_word(c))
            .next()
            .unwrap_or_default();
        let is_in_crate = below(&self.sources, source.path).is_some() && !self.names_own_crate(head);
        let path = format!("{}::{}", if is_in_crate { "crate" } else { head }, self.new.join("::"));
        let Some(keyword) = statement.filter(|keyword| source.text[keyword.end()..start].contains('{')) else {
            return mends.replace(source, start..name.end, path);
        };
        let mut depth = 0;
        let length = source.text[name.end..].find(|c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            depth < 0 || depth == 0 && c == ','
        });
        let rest = source.text[name.end..name.end + length.unwrap_or_default()].trim_end();
        mends.replace(source, source.with_comma(start..name.end + rest.len()), "");
        mends.insert(
            source,
            keyword.start(),
            format!("{}{path}{rest};\n{}", keyword.as_str(), source.indent_at(keyword.start())),
        );
    }

    /// The paths that lead out of the file that moves.
    fn mend_supers(&self, source: &Source, mends: &mut Mends) {
        for found in SUPERS.find_iter(source.text) {
            let inner_modules = source.facts.defs.iter().filter(|def| def.kind == DefKind::Module);
            let depth = inner_modules.filter(|def| def.span.bytes().contains(&found.start())).count();
            let steps = found.as_str().matches("::").count().saturating_sub(depth);
            if let Some(kept) = self.old.len().checked_sub(steps).filter(|_| steps > 0) {
                mends.replace(source, found.range(), [&["crate"], &self.old[..kept], &[""]].concat().join("::"));
            }
        }
    }

    /// A binary names the library of its own package as any other crate does.
    fn names_own_crate(&self, head: &str) -> bool {
        let manifest =
            self.moving.project.text(&paths::join(paths::folder(&self.sources), "Cargo.toml")).unwrap_or_default();
        manifest.replace('-', "_").contains(&format!("name = \"{head}\""))
    }
}

pub(super) struct Cargo;

impl Mover for Cargo {
    fn refusal(&self, moving: Move) -> Option<String> {
        let (old, new) = (module_of(moving, moving.from), module_of(moving, moving.to));
        if old.as_ref().map(|(sources, _)| sources) != new.as_ref().map(|(sources, _)| sources) {
            return Some("A module can move only within the src folder of its crate.".into());
        }
        let modules = Modules::of(moving)?;
        if CHILD.is_match(moving.text) {
            return Some(
                "The module has modules in files of their own, which would have to move too. Move those first.".into(),
            );
        } else if !modules.new_name().chars().all(is_word) {
            return Some(format!("{} is no valid name for a module.", modules.new_name()));
        }
        let folder = paths::join(&modules.sources, &parent(&modules.new).join("/"));
        let has_parent = file_of(moving, &modules.sources, parent(&modules.new)).is_some();
        (!has_parent).then(|| format!("No module could declare it. Create {folder}.rs, and declare that first."))
    }

    fn bystanders(&self, moving: Move) -> Vec<String> {
        Vec::from_iter(Modules::of(moving).and_then(|modules| file_of(moving, &modules.sources, parent(&modules.new))))
    }

    fn mend_paths(&self, moving: Move, source: &Source, mends: &mut Mends) {
        source.mend_relative_paths(moving, &INCLUDED, mends);
        source.mend_relative_paths(moving, &PATH, mends);
    }

    fn mend_names(&self, moving: Move, source: &Source, mends: &mut Mends) {
        let Some(modules) = Modules::of(moving) else { return };
        let specifiers = source.specifiers();
        let declares =
            |specifier: &Specifier| specifier.target == Some(moving.file) && specifier.text == modules.old_name();
        let declaration = modules.declaration(source.text).filter(|_| specifiers.iter().any(declares));
        let mut mentions = modules.mentions(source);
        if modules.changes_parent() {
            if let Some((lines, name)) = declaration {
                mentions.retain(|(bytes, _)| *bytes != name);
                let is_head = |(bytes, is_import): &(Range<usize>, bool)| {
                    !is_import && !source.text[..bytes.start].ends_with("::")
                };
                let import = format!("use crate::{};\n", modules.new.join("::"));
                mends.replace(source, lines, if mentions.iter().any(is_head) { &import } else { "" });
            }
            if file_of(moving, &modules.sources, parent(&modules.new)).as_deref() == Some(source.path) {
                modules.declare_in_new_parent(source, mends);
                // The declaration binds the name now.
                let import = format!("use crate::{};\n", modules.old.join("::"));
                if let Some(at) = source.text.find(&import).filter(|&at| source.line_before(at).is_empty()) {
                    mends.replace(source, at..at + import.len(), "");
                }
            }
            if source.id == moving.file {
                modules.mend_supers(source, mends);
            }
        }
        for (name, is_import) in mentions {
            modules.mend_path(source, name, is_import, mends);
        }
    }

    fn qualified_names(&self, moving: Move) -> Vec<(String, String)> {
        let name = |names: &[&str]| format!("crate::{}", names.join("::"));
        Vec::from_iter(Modules::of(moving).map(|modules| (name(&modules.old), name(&modules.new))))
    }

    fn spelling(&self, moving: Move) -> Option<String> {
        any_word([moving.module_name("mod")])
    }
}
