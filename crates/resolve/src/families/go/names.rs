//! Which names and members Go code can have, and which it must use. See <https://go.dev/ref/spec>.

use naksh_model::{
    Certainty, DefKind, Doubt, Expr, ExprId, Facts, Fault, FaultKind, FileId, Flags, Glob, LangItem, LinkKind, Name,
    NameId, ScopeId, Space, SymbolKey, Use,
};
use rustc_hash::FxHashMap;

use super::{Go, is_standard, usual_name};
use crate::checks::{Finding, Lack};
use crate::families::{Family, is_among};
use crate::modules::Target;
use crate::paths;
use crate::publish::Table;
use crate::resolver::Resolver;
use crate::resolver::types::{DefRef, Module, Type};

/// <https://go.dev/ref/spec#Predeclared_identifiers>
#[rustfmt::skip]
const PREDECLARED: [&str; 45] = [
    "_", "any", "append", "bool", "byte", "cap", "clear", "close", "comparable", "complex", "complex128", "complex64",
    "copy", "delete", "error", "false", "float32", "float64", "imag", "int", "int16", "int32", "int64", "int8", "iota",
    "len", "make", "max", "min", "new", "nil", "panic", "print", "println", "real", "recover", "rune", "string", "true",
    "uint", "uint16", "uint32", "uint64", "uint8", "uintptr",
];

/// The systems and processors that the end of a file's name can tie it to.
const PLATFORMS: &str = "aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd plan9 \
    solaris wasip1 windows zos 386 amd64 amd64p32 arm armbe arm64 arm64be loong64 mips mipsle mips64 mips64le \
    mips64p32 mips64p32le ppc ppc64 ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm";

/// The go command passes over `testdata`, and over all that begins with `_` or a dot.
pub(super) fn is_compiled(path: &str) -> bool {
    !path.split('/').any(|part| part == "testdata" || part.starts_with(['_', '.']))
}

/// The system and the processor to which its name ties a file, the last first. The name ends at its first dot.
pub(in crate::families) fn platforms(path: &str) -> Vec<&str> {
    let stem = paths::file_name(path).split('.').next().unwrap_or_default();
    let Some((_, endings)) = stem.trim_end_matches("_test").split_once('_') else { return Vec::new() };
    endings.rsplit('_').take(2).take_while(|ending| is_among(PLATFORMS, ending)).collect()
}

/// Whether only some builds take the file.
pub(super) fn is_constrained(resolver: &mut Resolver, file: FileId) -> bool {
    let mark = LangItem::Constraint.name();
    resolver.depend_on(file, |id| id.join(mark));
    !platforms(resolver.path(file)).is_empty() || resolver.facts(file).defs_named(ScopeId::FILE, mark).next().is_some()
}

pub(super) fn do_clash(resolver: &mut Resolver, one: DefRef, other: DefRef) -> bool {
    let is_import = |def: DefRef| resolver.def(def).kind == DefKind::Alias;
    let is_init = resolver.spelling(one) == "init" && resolver.container(one).is_none();
    if is_init || one.file != other.file && (is_import(one) || is_import(other)) {
        return false;
    }
    one.file == other.file
        || is_compiled(resolver.path(one.file))
            && !is_constrained(resolver, one.file)
            && !is_constrained(resolver, other.file)
}

/// Whether the package declares the name of a top-level type once, and not for each system.
pub(super) fn is_only_one(resolver: &mut Resolver, def: DefRef) -> bool {
    let namespace = resolver.namespace_of(def.file, resolver.def(def).scope);
    let Some((namespace, name)) = namespace.zip(resolver.name_of(def)) else { return true };
    resolver.published(namespace.join(name)).len() <= 1
}

/// Whether every file of the package of `file` was read to its end.
pub(super) fn is_read_whole(resolver: &mut Resolver, file: FileId) -> bool {
    let Some(package) = resolver.namespace_of(file, ScopeId::FILE) else { return false };
    let unread = Table::unread_beside(resolver.path(file));
    resolver.publishers(unread).is_empty() && resolver.publishers(Table::Damaged.entry(package)).is_empty()
}

fn import_path(facts: &Facts, module: ExprId) -> &str {
    if let Expr::Module { specifier, .. } = facts[module] { facts.names.text(specifier) } else { "" }
}

fn is_named_import(glob: &&Glob) -> bool {
    glob.flags.contains(Flags::SELF_NAMED)
}

pub(super) fn certainty_of_unbound(resolver: &mut Resolver, mention: &Use) -> Option<Certainty> {
    let (file, facts) = (resolver.home, resolver.facts(resolver.home));
    let text = facts.names.text(mention.name);
    if PREDECLARED.binary_search(&text).is_ok() {
        return None;
    }
    if facts.globs.iter().filter(is_named_import).any(|glob| usual_name(import_path(facts, glob.module)) == text) {
        return None;
    }
    // `handlers[i](x)` may have been read as a conversion, which seeks only types.
    let package = resolver.namespace_of(file, ScopeId::FILE)?;
    if !resolver.published(package.join(Name::of(text))).is_empty() {
        return None;
    }
    let head = resolver.head_of(mention);
    let later = &facts.uses[facts.uses.partition_point(|other| other.at <= mention.at)..];
    let is_qualifier = later
        .first()
        .is_some_and(|next| matches!(facts[resolver.head_of(next)], Expr::Member { object, .. } if object == head));
    for glob in &facts.globs {
        let path = import_path(facts, glob.module);
        let target = Go.find_module(resolver, file, glob.scope, path);
        let may_bind = match target {
            Target::Inside(Module::Shared(package)) if !is_named_import(&glob) => {
                let files = Go.files_of_namespace(resolver, package);
                !files.first().is_some_and(|&first| is_read_whole(resolver, first))
            }
            Target::Inside(_) => false,
            // A package need not be named as its path ends. One whose usual name the file uses is.
            _ if is_named_import(&glob) => {
                let is_unused = !facts.names.texts().any(|name| name == usual_name(path));
                is_qualifier && !is_standard(path) && (is_unused || path.contains(text))
            }
            Target::Missing => Go.certainty_of_missing_module(resolver, path) != Certainty::Proven,
            _ => text.starts_with(char::is_uppercase),
        };
        if may_bind {
            return None;
        }
    }
    is_read_whole(resolver, file).then_some(Certainty::Proven)
}

/// What lookup leaves open: a name beside a dot import of nothing, and a member of a type with a part from outside.
pub(super) fn find_fault(resolver: &mut Resolver, mention: &Use, doubt: Option<Doubt>) -> Option<Finding> {
    let (file, facts) = (resolver.home, resolver.facts(resolver.home));
    match facts[resolver.head_of(mention)] {
        Expr::Name { .. } if doubt == Some(Doubt::UnresolvedImport) => {
            resolver.check_unbound(mention, Some(Doubt::Unbound))
        }
        Expr::Member { object, .. } if doubt.is_none() && !resolver.has_definition(mention) => {
            let receiver = resolver.value(file, object);
            resolver.check_member_of(mention, object, receiver)
        }
        _ => None,
    }
}

pub(super) fn certainty_of_missing_member(resolver: &mut Resolver, lack: &Lack) -> Option<Certainty> {
    let receiver = resolver.value(resolver.home, lack.object);
    let is_bound = matches!(resolver.types[receiver], Type::Param(def) if resolver.def(def).kind == DefKind::Generic);
    // The key of a map's literal is written as that of a struct's is.
    let may_be_key = lack.mention.kind == LinkKind::Write && resolver.def(lack.owner).kind == DefKind::Type;
    if is_bound || may_be_key || lack.lineage.has_unknown || resolver.world.is_prelude(lack.owner.file) {
        return None;
    }
    let is_plain = |base: &Option<Name>| {
        let is_plain = |&name: &&str| *base == Some(Name::of(name)) && (name != "error" || lack.text != "Error");
        PREDECLARED.iter().any(is_plain)
    };
    // Another package can lend only what it exports.
    if lack.text.starts_with(char::is_uppercase) && !lack.lineage.outside.iter().all(is_plain) {
        return None;
    }
    for def in lack.lineage.ancestors.iter().map(|ancestor| ancestor.def) {
        let is_declaration = resolver.def(def).kind != DefKind::Extension && !resolver.world.is_prelude(def.file);
        if is_declaration && !(is_only_one(resolver, def) && is_read_whole(resolver, def.file)) {
            return None;
        }
    }
    resolver.is_grounded(lack.object).then_some(Certainty::Proven)
}

/// Imports and local variables that nothing uses.
pub(super) fn find_unused(resolver: &mut Resolver, faults: &mut Vec<Fault>) {
    let (file, facts) = (resolver.home, resolver.facts(resolver.home));
    if facts.has_syntax_errors {
        return;
    }
    let mut places: FxHashMap<Name, Vec<u32>> = FxHashMap::default();
    for mention in facts.uses.iter().filter(|mention| !matches!(facts[mention.expr], Expr::Module { .. })) {
        places.entry(facts.names.name(mention.name)).or_default().push(mention.at);
    }
    let is_blank = |name: NameId| facts.names.text(name) == "_";
    for def in facts.defs.iter().filter(|def| !def.name.is_none_or(is_blank)) {
        let is_local = def.kind == DefKind::Variable
            && def.reach.is_some()
            && facts[def.scope].owner.is_none()
            && !def.flags.contains(Flags::CONSTANT);
        let Some(name) = def.name.filter(|_| is_local || def.kind == DefKind::Alias && def.scope == ScopeId::FILE)
        else {
            continue;
        };
        let function = facts.scope_chain(def.scope).find_map(|scope| facts[scope].owner).map(|id| &facts[id]);
        let hashed = facts.names.name(name);
        // `a, b := f()` may assign a variable that is there already.
        let is_repeat = facts.defs_named(def.scope, hashed).count() > 1
            || function
                .and_then(|function| function.body())
                .is_some_and(|body| facts.defs_named(body, hashed).next().is_some());
        let is_in_reach =
            |&at: &u32| function.is_none_or(|function| at > def.name_span.start && at < function.span.end);
        if !is_repeat && !places.get(&hashed).is_some_and(|places| places.iter().any(is_in_reach)) {
            let kind = FaultKind::Unused { is_import: !is_local };
            let fault = resolver.fault_at(def.name_span, 0, facts.names.text(name), kind);
            faults.push(Fault { within: SymbolKey::FILE, ..fault });
        }
    }
    for glob in facts.globs.iter().filter(is_named_import) {
        let path = import_path(facts, glob.module);
        let name = match &resolver.meaning(file, glob.module, Space::Any)[..] {
            [crate::resolver::Sense::Value(ty)] => match resolver.types[*ty] {
                Type::Module(Module::Shared(package)) => Go.own_name_of(resolver, package),
                _ => (path != "C" && is_standard(path)).then(|| Name::of(usual_name(path))),
            },
            _ => None,
        };
        if name.is_some_and(|name| !places.contains_key(&name) && !places.contains_key(&Name::of(usual_name(path))))
            && let Some(import) = facts.uses.iter().find(|mention| mention.expr == glob.module)
        {
            faults.push(resolver.fault_at(import.span(), import.line, path, FaultKind::Unused { is_import: true }));
        }
    }
}
