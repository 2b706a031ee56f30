//! Which package or namespace a folder calls for, on the JVM, in C# and in PHP.

use std::sync::LazyLock;

use naksh_model::{Outline, Symbol, Visibility};
use serde_json::Value;

use super::includes::mend_include;
use super::namespaces::{Renaming, Syntax};
use super::{
    Mends, Misplaced, Move, Mover, Project, Source, any_word, below, patterns, split_extension, stem, top_symbols,
};
use crate::paths;

patterns! {
    PACKAGE = r"(?m)^[ \t]*package[ \t]+([\w.]+)";
    IMPORT = r"(?m)^[ \t]*import[ \t]+(?:static[ \t]+)?([\w.*]+)";
    SOURCE_ROOT = r"(?:^|/)src/\w+/(?:java|kotlin)(?:/|$)";
    COMPONENT = r"@(?:Component|Service|Repository|Controller|RestController|Configuration|Entity)\b";
    NAMESPACE = r"(?m)^[ \t]*(?:<\?php[ \t]+)?namespace[ \t]+([\w.\\]+)";
    USING = r"(?m)^[ \t]*(?:global[ \t]+)?using[ \t]+([\w.]+)[ \t]*;";
    USE = r"(?m)^use[ \t]+((?:function |const )?[\w\\]+(?:\{[^}]*\})?)";
    BESIDE = r#"(?:\b__DIR__|\bdirname\(__FILE__\))\s*\.\s*["']/([^"'$\n]+)["']"#;
}

static JVM: LazyLock<Syntax> = LazyLock::new(|| Syntax {
    separator: ".",
    declaration: &PACKAGE,
    import: &IMPORT,
    imports_namespaces: false,
    root: "",
    spell_import: |importer, name, _| format!("import {name}{}", if is_java(importer) { ";" } else { "" }),
});

static DOTNET: LazyLock<Syntax> = LazyLock::new(|| Syntax {
    declaration: &NAMESPACE,
    import: &USING,
    imports_namespaces: true,
    spell_import: |_, name, _| format!("using {name};"),
    ..*JVM
});

static PHP: LazyLock<Syntax> = LazyLock::new(|| Syntax {
    separator: "\\",
    declaration: &NAMESPACE,
    import: &USE,
    imports_namespaces: false,
    root: "\\",
    spell_import: |_, name, symbol| match symbol.kind {
        kind if kind.is_callable() => format!("use function {name};"),
        kind if kind.is_data() => format!("use const {name};"),
        _ => format!("use {name};"),
    },
});

fn is_java(path: &str) -> bool {
    path.ends_with(".java")
}

/// The one that the files already there declare, or else the old one with the same change as the folder's.
fn namespace_by_habit(syntax: &Syntax, moving: Move, old: &str) -> Option<String> {
    let folder = paths::folder(moving.to);
    let kin = moving
        .project
        .files_in(folder)
        .into_iter()
        .filter(|path| split_extension(path).1 == split_extension(moving.to).1);
    let declared = kin.filter_map(|path| moving.project.text(path)).map(|text| syntax.declared(&text).to_owned());
    if let Some(found) = declared.into_iter().find(|name| !name.is_empty()) {
        return Some(found);
    }
    let mut base = paths::folder(moving.from);
    let mut parts: Vec<&str> = old.split(syntax.separator).collect();
    while below(base, folder).is_none() && parts.last() == Some(&paths::file_name(base)) {
        parts.pop();
        base = paths::folder(base);
    }
    parts.extend(below(base, folder)?.split('/').filter(|part| !part.is_empty()));
    Some(parts.join(syntax.separator))
}

/// `None` if the file stays in its namespace. `fixed` is the one that its new folder must have.
fn renaming<'r>(syntax: &'r Syntax, moving: Move<'r>, fixed: Option<String>) -> Option<Renaming<'r>> {
    let old = syntax.declared(moving.text).to_owned();
    let new = fixed.or_else(|| namespace_by_habit(syntax, moving, &old).filter(|_| !old.is_empty()))?;
    (moving.changes_folder() && new != old).then_some(Renaming { syntax, moving, old, new })
}

fn check_renaming(renaming: &Renaming) -> Option<String> {
    let Renaming { syntax, moving, old, new } = renaming;
    let is_name = |part: &str| part.chars().all(naksh_model::is_word) && part.starts_with(|c: char| !c.is_numeric());
    if old.is_empty() || new.is_empty() {
        Some("The file would enter or leave the unnamed package. Give it a package where it is, or choose a folder that has one.".into())
    } else if !new.split(syntax.separator).all(is_name) {
        Some(format!("The folder calls for the package {new}, which is no valid name. Choose another folder."))
    } else if syntax.declaration.find_iter(moving.text).count() > 1 {
        Some("The file declares several namespaces. Split it first.".into())
    } else {
        None
    }
}

/// The class that the file is named after.
fn namesake<'o>(outline: &'o Outline, path: &str) -> Option<&'o Symbol> {
    top_symbols(outline).find(|top| top.is_named(stem(path)) && !top.kind.is_callable())
}

fn keeps_class_name(moving: Move) -> Option<String> {
    let class = namesake(moving.project.outline(moving.file)?, moving.from)?;
    (stem(moving.to) != class.name()).then(|| {
        format!(
            "The file must have the name of its class. Rename {0} to {1} instead, which takes the file along.",
            class.name(),
            stem(moving.to)
        )
    })
}

fn named_after(path: &str, old: &str, new: &str) -> Option<String> {
    (stem(path) == old).then(|| paths::join(paths::folder(path), &format!("{new}{}", split_extension(path).1)))
}

/// The files that import all of a namespace which the move leaves empty.
fn importers_of_emptied(renaming: Option<Renaming>) -> Vec<String> {
    let Some(renaming) = renaming.filter(Renaming::empties_old) else { return Vec::new() };
    renaming.moving.project.files_that_may_say(&renaming.old).into_iter().map(str::to_owned).collect()
}

pub(super) struct Jvm;

impl Jvm {
    fn package_of_folder(path: &str) -> Option<String> {
        let folder = paths::folder(path);
        SOURCE_ROOT.find(folder).map(|root| folder[root.end()..].replace('/', "."))
    }

    fn renaming(moving: Move) -> Option<Renaming> {
        // Kotlin may leave the common part of its packages out of its folders.
        let follows_folders =
            is_java(moving.from) || Jvm::package_of_folder(moving.from).as_deref() == Some(JVM.declared(moving.text));
        renaming(&JVM, moving, Jvm::package_of_folder(moving.to).filter(|_| follows_folders))
    }

    /// Spring Boot looks for components only in the package of the application, and below.
    fn leaves_scan(renaming: &Renaming) -> bool {
        let project = renaming.moving.project;
        let texts =
            project.files_that_may_say("@SpringBootApplication").into_iter().filter_map(|path| project.text(path));
        texts.filter(|text| text.contains("@SpringBootApplication")).any(|text| {
            let is_scanned = |package: &str| format!("{package}.").starts_with(&format!("{}.", JVM.declared(&text)));
            is_scanned(&renaming.old) && !is_scanned(&renaming.new)
        })
    }
}

impl Mover for Jvm {
    fn refusal(&self, moving: Move) -> Option<String> {
        let of_name = keeps_class_name(moving).filter(|_| is_java(moving.from));
        of_name.or_else(|| check_renaming(&Jvm::renaming(moving)?))
    }

    fn bystanders(&self, moving: Move) -> Vec<String> {
        importers_of_emptied(Jvm::renaming(moving))
    }

    fn mend_names(&self, moving: Move, source: &Source, mends: &mut Mends) {
        let Some(renaming) = Jvm::renaming(moving) else { return };
        renaming.mend(source, mends);
        if let Some(found) =
            COMPONENT.find(source.text).filter(|_| source.id == moving.file && Jvm::leaves_scan(&renaming))
        {
            mends.doubts.push((found.start(), "Spring Boot does not look for it in that package".into()));
        }
    }

    fn qualified_names(&self, moving: Move) -> Vec<(String, String)> {
        Jvm::renaming(moving).map(|renaming| renaming.qualified_names()).unwrap_or_default()
    }

    fn file_of_class(&self, _: &dyn Project, path: &str, old: &str, new: &str) -> Option<String> {
        named_after(path, old, new).filter(|_| is_java(path))
    }

    fn misplaced(
        &self,
        _: &dyn Project,
        path: &str,
        text: &dyn Fn() -> String,
        outline: &Outline,
    ) -> Option<Misplaced> {
        let mut tops = top_symbols(outline).filter(|_| is_java(path));
        if let Some(class) = tops.find(|top| {
            top.visibility == Visibility::Public
                && !top.is_named(stem(path))
                && !top.kind.is_callable()
                && !top.kind.is_data()
        }) {
            let reason = format!("the public class {0} must be in {0}.java", class.name());
            return Some(Misplaced { class: class.key, reason, is_certain: true });
        }
        let class = namesake(outline, path).filter(|_| is_java(path))?;
        let text = &text();
        let wanted = Jvm::package_of_folder(path).filter(|wanted| wanted != JVM.declared(text))?;
        // javac takes it from a build that lists every file. Other tools do not find it.
        let reason =
            format!("{} is in the package {}, but its folder is that of {wanted}", class.name(), JVM.declared(text));
        Some(Misplaced { class: class.key, reason, is_certain: false })
    }

    /// Java sees the functions of a Kotlin file in a class that is named after it.
    fn spelling(&self, moving: Move) -> Option<String> {
        let facade = format!("{}Kt", stem(moving.from));
        any_word(moving.names_tied_to_folder().into_iter().chain([facade.as_str()]))
    }
}

pub(super) struct Dotnet;

impl Mover for Dotnet {
    fn refusal(&self, moving: Move) -> Option<String> {
        let project_of = |path| {
            paths::ancestors(path)
                .find(|folder| moving.project.files_in(folder).iter().any(|file| file.ends_with(".csproj")))
        };
        if project_of(moving.from) != project_of(moving.to) {
            return Some(
                "The file would change its project, whose references are not checked. Move it by hand.".into(),
            );
        }
        check_renaming(&renaming(&DOTNET, moving, None)?)
    }

    fn bystanders(&self, moving: Move) -> Vec<String> {
        importers_of_emptied(renaming(&DOTNET, moving, None))
    }

    fn mend_names(&self, moving: Move, source: &Source, mends: &mut Mends) {
        let Some(renaming) = renaming(&DOTNET, moving, None) else { return };
        renaming.mend(source, mends);
    }

    fn qualified_names(&self, moving: Move) -> Vec<(String, String)> {
        renaming(&DOTNET, moving, None).map(|renaming| renaming.qualified_names()).unwrap_or_default()
    }

    fn spelling(&self, moving: Move) -> Option<String> {
        any_word(moving.names_tied_to_folder())
    }
}

pub(super) struct Php;

/// What the nearest `composer.json` says of where classes are.
struct Autoload<'p> {
    folder: &'p str,
    manifest: Value,
}

impl<'p> Autoload<'p> {
    fn around(project: &dyn Project, path: &'p str) -> Option<Autoload<'p>> {
        paths::ancestors(path).find_map(|folder| {
            let manifest = serde_json::from_str(&project.text(&paths::join(folder, "composer.json"))?).ok()?;
            Some(Autoload { folder, manifest })
        })
    }

    /// Each namespace, with a folder of it.
    fn roots(&self) -> Vec<(&str, String)> {
        let mut roots = Vec::new();
        let maps = ["autoload", "autoload-dev"].into_iter().filter_map(|key| self.manifest[key]["psr-4"].as_object());
        for (prefix, folders) in maps.flatten() {
            let folders = folders.as_array().map_or(std::slice::from_ref(folders), Vec::as_slice);
            let folders = folders.iter().filter_map(Value::as_str).map(|folder| paths::join(self.folder, folder));
            roots.extend(folders.map(|folder| (prefix.trim_end_matches('\\'), folder)));
        }
        roots
    }

    /// Those from which a class at `path` is loaded, that of the innermost root first.
    fn namespaces_of(&self, path: &str) -> Vec<String> {
        let mut roots = self.roots();
        roots.sort_by_key(|(_, folder)| std::cmp::Reverse(folder.len()));
        let namespace = |(prefix, folder): &(&str, String)| {
            let rest = below(folder, paths::folder(path))?.replace('/', "\\");
            Some(PHP.join(prefix, &rest).trim_end_matches('\\').to_owned())
        };
        roots.iter().filter_map(namespace).collect()
    }

    fn lists(&self, path: &str) -> bool {
        let keys = ["autoload", "autoload-dev"].into_iter();
        let lists = keys.flat_map(|key| ["classmap", "files"].map(|list| self.manifest[key][list].as_array()));
        lists
            .flatten()
            .flatten()
            .filter_map(Value::as_str)
            .any(|listed| below(&paths::join(self.folder, listed), path).is_some())
    }

    fn loads(&self, path: &str, text: &str) -> bool {
        self.namespaces_of(path).iter().any(|namespace| namespace == PHP.declared(text))
    }
}

impl Php {
    fn renaming(moving: Move) -> Option<Renaming> {
        let autoload = Autoload::around(moving.project, moving.to).filter(|_| !PHP.declared(moving.text).is_empty());
        renaming(&PHP, moving, autoload.and_then(|autoload| autoload.namespaces_of(moving.to).into_iter().next()))
    }
}

impl Mover for Php {
    fn refusal(&self, moving: Move) -> Option<String> {
        if Autoload::around(moving.project, moving.from)
            .is_some_and(|autoload| autoload.loads(moving.from, moving.text))
        {
            let has_class =
                moving.project.outline(moving.file).and_then(|outline| namesake(outline, moving.from)).is_some();
            let autoload = Autoload::around(moving.project, moving.to);
            if has_class && autoload.is_none_or(|autoload| autoload.namespaces_of(moving.to).is_empty()) {
                return Some(
                    "Composer loads no class from that folder. Choose one under psr-4 in composer.json.".into(),
                );
            }
            if let Some(reason) = keeps_class_name(moving) {
                return Some(reason);
            }
        }
        check_renaming(&Php::renaming(moving)?)
    }

    fn mend_paths(&self, moving: Move, source: &Source, mends: &mut Mends) {
        source.mend_relative_paths(moving, &BESIDE, mends);
        for include in source.specifiers() {
            mend_include(moving, source, &include, true, mends);
        }
    }

    fn mend_names(&self, moving: Move, source: &Source, mends: &mut Mends) {
        let Some(renaming) = Php::renaming(moving) else { return };
        renaming.mend(source, mends);
    }

    /// In a string, each backslash may be doubled.
    fn qualified_names(&self, moving: Move) -> Vec<(String, String)> {
        let names = Php::renaming(moving).map(|renaming| renaming.qualified_names()).unwrap_or_default();
        let doubled = names.iter().map(|(old, new)| (old.replace('\\', "\\\\"), new.replace('\\', "\\\\")));
        doubled.chain(names.iter().cloned()).collect()
    }

    fn file_of_class(&self, _: &dyn Project, path: &str, old: &str, new: &str) -> Option<String> {
        named_after(path, old, new)
    }

    fn misplaced(
        &self,
        project: &dyn Project,
        path: &str,
        text: &dyn Fn() -> String,
        outline: &Outline,
    ) -> Option<Misplaced> {
        let mut classes = top_symbols(outline).filter(|top| !top.kind.is_callable() && !top.kind.is_data());
        let class = namesake(outline, path).or_else(|| classes.next())?;
        let autoload = Autoload::around(project, path).filter(|autoload| !autoload.lists(path))?;
        let text = &text();
        if class.is_named(stem(path)) && autoload.loads(path, text) {
            return None;
        }
        let name = PHP.join(PHP.declared(text), class.name());
        let mut roots = autoload.roots().into_iter().filter(|(prefix, _)| !prefix.is_empty());
        let wanted = roots.find_map(|(prefix, folder)| {
            Some(paths::join(&folder, &name.strip_prefix(prefix)?.strip_prefix('\\')?.replace('\\', "/")) + ".php")
        })?;
        Some(Misplaced { class: class.key, reason: format!("Composer looks for {name} in {wanted}"), is_certain: true })
    }

    fn spelling(&self, moving: Move) -> Option<String> {
        any_word(moving.names_tied_to_folder())
    }
}
