//! Shell scripts. A script sees what it sources, and what the scripts that source it have.

use naksh_model::{Certainty, Doubt, Expr, ExprId, Facts, FileId, Name, ScopeId, Space, Use};
use smallvec::smallvec;

use super::patterns::patterns;
use super::{Family, Rules};
use crate::modules::Target;
use crate::paths;
use crate::publish::{LISTED, Publication, Table};
use crate::resolver::types::{Hit, Module, Origin, Ty, Type};
use crate::resolver::{Meaning, Resolver, Sense, doubt};

/// If more scripts than this source a file, a name that it lacks stays undecided.
const MOST_INCLUDERS: usize = 64;
/// How deeply the commands and variables in a path are followed.
const MOST_STEPS: usize = 12;

pub(super) struct Shell;

impl Family for Shell {
    fn rules(&self) -> &'static Rules {
        &Rules { has_globals: true, ..Rules::PLAIN }
    }

    fn declares_globals(&self, _: &Facts) -> bool {
        true
    }

    fn publish(&self, publication: &mut Publication) {
        let facts = publication.facts;
        for glob in &facts.globs {
            if let Expr::Module { specifier, .. } = facts[glob.module] {
                let entry = Table::Includer.entry_in(publication.dialect, stem(facts.names.text(specifier)));
                publication.add(entry, LISTED);
            }
        }
    }

    fn find_module(&self, resolver: &mut Resolver, file: FileId, _: ScopeId, written: &str) -> Target {
        let written = written.replace(['"', '\''], "");
        let at = |resolver: &mut Resolver, path: &str| {
            // Bats adds the extension.
            resolver.file_at(path).or_else(|| resolver.file_at(&format!("{path}.bash")))
        };
        if let Some(path) = evaluate(resolver, file, &written, MOST_STEPS) {
            let lost = if path.ends_with("sh") && !path.starts_with("..") { Target::Missing } else { Target::Unknown };
            return at(resolver, &path).map_or(lost, |found| Target::Inside(Module::File(found)));
        }
        let Some((start, rest)) = split_computed(&written) else { return Target::Unknown };
        if start.is_empty() && rest.starts_with(['/', '~']) {
            return Target::Outside(Origin::UNNAMED);
        }
        // A plain path starts at the folder in which the script is run.
        if start.is_empty() {
            let beside = paths::join(paths::folder(resolver.path(file)), rest);
            match (at(resolver, &beside), at(resolver, &paths::join("", rest))) {
                (Some(one), Some(other)) if one != other => return Target::Guessed(one),
                (Some(found), _) | (_, Some(found)) => return Target::Inside(Module::File(found)),
                (None, None) => {}
            }
        }
        match resolver.included_file(file, &paths::join("", rest), true) {
            Target::Inside(Module::File(found)) | Target::Guessed(found) => Target::Guessed(found),
            _ => Target::Unknown,
        }
    }

    fn at_root(&self, resolver: &mut Resolver, file: FileId, name: Name, space: Space) -> Meaning {
        if space == Space::Macro || !is_defined(resolver, file, name) {
            return Meaning::new();
        }
        let mut found = Meaning::new();
        let mut scripts = vec![file];
        let mut next = 0;
        while let Some(&sourced) = scripts.get(next) {
            next += 1;
            for script in includers(resolver, sourced) {
                if scripts.len() > MOST_INCLUDERS {
                    return Meaning::new();
                } else if scripts.contains(&script) {
                    continue;
                }
                scripts.push(script);
                let own = resolver.export(&Module::File(script), name, space);
                match own[..] {
                    [Sense::Defs(_)] if found.is_empty() || found == own => found = own,
                    [Sense::Defs(_)] => return doubt(Doubt::Ambiguous),
                    _ => {}
                }
            }
        }
        if let [Sense::Defs(group)] = &found[..]
            && scripts.iter().any(|script| resolver.guessed_files.contains(script))
        {
            resolver.guessed.extend(group.iter().map(|hit| hit.def));
        }
        found
    }

    /// The rules give an argument the space of macros: its command may or may not run the function of that name.
    fn respell(&self, resolver: &mut Resolver, file: FileId, expr: ExprId, found: &Meaning) -> Option<Meaning> {
        let facts = resolver.facts(file);
        let Expr::Name { name, space, .. } = facts[expr] else { return None };
        if matches!(found.first(), Some(Sense::Defs(_))) {
            return None;
        }
        if !is_defined(resolver, file, facts.names.name(name)) {
            return Some(smallvec![Sense::Value(Ty::UNKNOWN)]);
        }
        (space == Space::Macro).then(|| doubt(Doubt::Unbound))
    }

    fn certainty_of_misfit(&self, _: &mut Resolver, _: &Use, _: Hit, _: Certainty) -> Option<Certainty> {
        None
    }
}

/// The folder of a path that only running the script tells, with its slash, and the rest. `None` if there is no rest.
pub(super) fn split_computed(written: &str) -> Option<(&str, &str)> {
    let Some(last) = written.rfind(['$', ')', '}', '`']) else { return Some(("", written)) };
    Some(written.split_at(last + written[last..].find('/')? + 1))
}

fn is_defined(resolver: &mut Resolver, file: FileId, name: Name) -> bool {
    !resolver.publishers(Table::Global.entry_in(resolver.dialect(file), name)).is_empty()
}

fn stem(path: &str) -> Name {
    Name::of(paths::file_name(path).trim_matches(['"', '\'']).trim_end_matches(".bash"))
}

/// The scripts that source `file`, in the order of their paths.
fn includers(resolver: &mut Resolver, file: FileId) -> Vec<FileId> {
    let entry = Table::Includer.entry_in(resolver.dialect(file), stem(resolver.path(file)));
    let mut scripts = resolver.publishers(entry).to_vec();
    let module = resolver.types.intern(Type::Module(Module::File(file)));
    scripts.retain(|&script| {
        resolver.depend_on(script, |id| Table::Globs.entry(id));
        resolver.facts(script).globs.iter().any(|glob| resolver.value(script, glob.module) == module)
    });
    scripts.sort_by_key(|&script| resolver.path(script));
    scripts
}

/// The path in the workspace that `written` stands for, if it starts from the script's own. It has no quotes.
fn evaluate(resolver: &mut Resolver, file: FileId, written: &str, steps: usize) -> Option<String> {
    patterns! {
        START = r"(?x)^(?:
            (?:\$\(|`)\s*(?:CDPATH=\S*\s+)?(?<program>dirname|realpath|readlink|cd)\s+(?:-\S*\s+)*(?<argument>.+?)
              (?:\s*\d?&?>\S*\s*\S*?(?:\s+2>&1)?)?(?:\s*\|\|\s*exit[\s\d]*)?(?:\s*(?:&&|;)\s*pwd(?:\s+-P)?)?\s*[)`]
          | \$\{(?<braced>\w+)(?:\[0\])?(?::-\$0)?(?<folder>%/\*)?\} | \$(?<bare>\w+)
        )(?<rest>/[^$`)]*)?$";
    }
    let parts = START.captures(written).filter(|_| steps > 0)?;
    let part = |name| parts.name(name).map(|part| part.as_str());
    let own = resolver.path(file);
    let start = match part("braced").or(part("bare")) {
        Some("0" | "BASH_SOURCE" | "BATS_TEST_FILENAME") => own.to_owned(),
        Some("BATS_TEST_DIRNAME") => paths::folder(own).to_owned(),
        Some(variable) => {
            let value = only_value(resolver, file, Name::of(variable))?;
            evaluate(resolver, file, &value, steps - 1)?
        }
        None => evaluate(resolver, file, part("argument")?, steps - 1)?,
    };
    let up = if part("program") == Some("dirname") || part("folder").is_some() { ".." } else { "" };
    Some(paths::join(&paths::join(&start, up), part("rest").unwrap_or_default()))
}

/// What the script assigns to a variable, if it does so once.
fn only_value(resolver: &mut Resolver, file: FileId, name: Name) -> Option<String> {
    resolver.depend_on(file, |id| id.join(name));
    let facts = resolver.facts(file);
    let mut values = facts.defs_named(ScopeId::FILE, name).filter_map(|id| facts[id].value);
    let value = values.next().filter(|_| values.next().is_none())?;
    Some(facts.string(value)?.replace(['"', '\''], ""))
}
