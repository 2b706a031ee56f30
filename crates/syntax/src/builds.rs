//! Which code the usual build leaves out: one for 64-bit Linux, with every feature of a crate switched on. Go is built
//! for other systems with no more ado, so there Windows and macOS are as usual.
//!
//! Invariant: this only chooses among definitions of one name, and what it chooses is a guess. No code goes unread.

use naksh_model::{Flags, LinkKind, Span};
use rustc_hash::FxHashSet;

use crate::conventions::is_among;
use crate::draft::Draft;
use crate::macros::tokens::{Kind, Token, inside, lex, text_at, trees};

const DEFINED: &str = "__linux__ __linux linux __unix__ __unix __GNUC__ __GLIBC__ __x86_64__ __LP64__ __STDC__ 1";
const UNDEFINED: &str = "_WIN32 _WIN64 WIN32 WIN64 __WIN32__ _WINDOWS _MSC_VER __MINGW32__ __MINGW64__ __CYGWIN__ \
    __MSYS__ __BORLANDC__ __APPLE__ __MACH__ __FreeBSD__ __NetBSD__ __OpenBSD__ __DragonFly__ __sun __sun__ _AIX \
    __MVS__ __PASE__ __HAIKU__ __QNX__ __hpux __ANDROID__ __EMSCRIPTEN__ __Fuchsia__ __wasi__ __i386__ __arm__ \
    __aarch64__ __powerpc__ __powerpc64__ __riscv __s390x__ __mips__ 0";
const USUAL_GO_SYSTEMS: [&str; 3] = ["linux unix amd64 gc", "darwin unix arm64 gc", "windows amd64 gc"];
const GO_PLATFORMS: &str = "linux darwin windows unix amd64 arm64 gc aix android dragonfly freebsd hurd illumos ios js \
    netbsd openbsd plan9 solaris wasip1 zos 386 arm loong64 mips mipsle mips64 mips64le ppc64 ppc64le riscv64 s390x \
    wasm gccgo appengine tinygo purego ignore";
/// Deeper conditions are not decided.
const MAX_DEPTH: usize = 16;

/// `None` stands for a condition that may go either way.
fn all(conditions: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut sum = Some(true);
    for next in conditions {
        if next == Some(false) {
            return next;
        }
        sum = sum.and(next);
    }
    sum
}

fn not(condition: Option<bool>) -> Option<bool> {
    condition.map(|holds| !holds)
}

fn any(conditions: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    not(all(conditions.map(not)))
}

fn split<'a, 't>(tokens: &'a [Token<'t>], separator: &str) -> Vec<&'a [Token<'t>]> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut end = 0;
    for tree in trees(tokens) {
        if tree[0].text == separator {
            parts.push(&tokens[start..end]);
            start = end + 1;
        }
        end += tree.len();
    }
    parts.extend(tokens.get(start..).filter(|rest| !rest.is_empty()));
    parts
}

/// Whether the usual build takes what has the attribute `cfg(…)`, given its parentheses.
pub fn cfg_holds(parentheses: &str) -> Option<bool> {
    predicate(inside(&lex(parentheses, 0))?, 0)
}

/// <https://doc.rust-lang.org/reference/conditional-compilation.html>
fn predicate(tokens: &[Token], depth: usize) -> Option<bool> {
    let name = tokens.first().filter(|_| depth < MAX_DEPTH)?.text;
    if let Some(list) = inside(&tokens[1..]) {
        let parts = split(list, ",").into_iter().map(|part| predicate(part, depth + 1));
        return match name {
            "all" => all(parts),
            "any" => any(parts),
            "not" => not(all(parts)),
            _ => None,
        };
    }
    let value = text_at(tokens, 2).trim_matches('"');
    let usual = match name {
        "feature" | "unix" | "debug_assertions" | "target_has_atomic" | "true" => return Some(true),
        "test" => return None,
        "target_os" => "linux",
        "target_family" => "unix",
        "target_env" => "gnu",
        "target_arch" => "x86_64",
        "target_pointer_width" => "64",
        "target_endian" => "little",
        "panic" => "unwind",
        "windows" | "loom" | "miri" | "doc" | "docsrs" | "fuzzing" | "kani" | "false" => return Some(false),
        _ => return None,
    };
    // The strings of another file's macro are empty.
    (!value.is_empty()).then_some(value == usual)
}

/// Whether the usual build takes the branch after a directive, if it takes none before that.
pub fn directive_holds(directive: &str) -> Option<bool> {
    let mut tokens = lex(directive.trim_start_matches('#'), 0);
    if tokens.iter().any(|token| token.text == "\\") {
        let joined = directive.replace('\\', " ");
        return directive_holds(&joined);
    }
    let keyword = if tokens.is_empty() { "" } else { tokens.remove(0).text };
    let is_defined =
        |word: &str| if is_among(word, DEFINED) { Some(true) } else { is_among(word, UNDEFINED).then_some(false) };
    match keyword {
        "else" => Some(true),
        "ifndef" | "elifndef" => not(condition(&tokens, &is_defined, 0)),
        _ => condition(&tokens, &is_defined, 0),
    }
}

/// Whether a usual build takes a file with this path and these comments: <https://pkg.go.dev/cmd/go#hdr-Build_constraints>.
pub fn constraints_hold(path: &str, comments: &[&str]) -> Option<bool> {
    let mut conditions = Vec::new();
    let stem = path.rsplit('/').next()?.trim_end_matches(".go").trim_end_matches("_test");
    let suffixes = stem.split('_').skip(1).collect::<Vec<_>>().into_iter().rev().take(2);
    conditions.extend(suffixes.take_while(|suffix| is_among(suffix, GO_PLATFORMS)).map(str::to_owned));
    for comment in comments {
        if let Some(written) = comment.strip_prefix("//go:build ") {
            conditions.push(written.to_owned());
        } else if let Some(written) = comment.strip_prefix("// +build ") {
            conditions.push(written.split_whitespace().collect::<Vec<_>>().join("||").replace(',', "&&"));
        }
    }
    any(USUAL_GO_SYSTEMS.iter().map(|tags| {
        let is_set = |word: &str| is_among(word, GO_PLATFORMS).then(|| is_among(word, tags));
        all(conditions.iter().map(|written| condition(&lex(written, 0), &is_set, 0)))
    }))
}

fn condition(tokens: &[Token], is_set: &dyn Fn(&str) -> Option<bool>, depth: usize) -> Option<bool> {
    let first = tokens.first().filter(|_| depth < MAX_DEPTH)?;
    let deeper = |part: &[Token]| condition(part, is_set, depth + 1);
    if let parts @ [_, _, ..] = &split(tokens, "||")[..] {
        return any(parts.iter().copied().map(deeper));
    }
    if let parts @ [_, _, ..] = &split(tokens, "&&")[..] {
        return all(parts.iter().copied().map(deeper));
    }
    match (first.text, first.kind) {
        ("!", _) => not(deeper(&tokens[1..])),
        ("defined", _) => deeper(&tokens[1..]),
        (_, Kind::Open) if first.tree == tokens.len() => deeper(inside(tokens)?),
        _ if tokens.len() > 1 => None,
        _ => is_set(first.text),
    }
}

/// Flags the definitions and globs in `facts.unusual`, and leaves that list in order.
pub fn flag_unusual(draft: &mut Draft) {
    let Draft { facts, sites, made, .. } = draft;
    if facts.unusual.is_empty() {
        return;
    }
    facts.unusual.sort_unstable();
    facts.unusual.dedup_by(|later, kept| {
        let overlaps = later.start < kept.end;
        if overlaps {
            *kept = Span::new(kept.start, kept.end.max(later.end));
        }
        overlaps
    });
    let is_unusual = |facts: &naksh_model::Facts, at: u32| {
        let mut calls = std::iter::successors(Some(at), |&at| Some(made.chunk_at(at)?.call.start));
        calls.any(|at| facts.is_unusual(at))
    };
    for (id, site) in facts.def_ids().zip(sites) {
        if is_unusual(facts, site.name.start) {
            facts[id].flags |= Flags::UNUSUAL;
        }
    }
    let imports = facts.uses.iter().filter(|mention| mention.kind == LinkKind::Import);
    let modules: FxHashSet<_> = imports.filter(|it| is_unusual(facts, it.at)).map(|it| it.expr).collect();
    for index in 0..facts.globs.len() {
        if modules.contains(&facts.globs[index].module) {
            facts.globs[index].flags |= Flags::UNUSUAL;
        }
    }
    facts.unusual.retain(|span| made.chunk_at(span.start).is_none());
}

#[cfg(test)]
mod tests {
    use super::{cfg_holds, constraints_hold, directive_holds};

    #[test]
    fn only_what_is_known_of_the_usual_build_decides() {
        assert_eq!(cfg_holds(r#"(all(unix, not(target_os = "macos"), feature = "a"))"#), Some(true));
        assert_eq!(cfg_holds("(all(test, loom))"), Some(false));
        assert_eq!(cfg_holds("(any(windows, own_flag))"), None);
        assert_eq!(directive_holds("#if defined(__APPLE__) && \\\n defined(FAST)"), Some(false));
        assert_eq!(directive_holds("# ifndef _WIN32 /* POSIX */"), Some(true));
        assert_eq!(directive_holds("#elif !defined(FAST) || VERSION > 2"), None);
        assert_eq!(constraints_hold("a/lock_plan9.go", &[]), Some(false));
        assert_eq!(constraints_hold("a/js.go", &["//go:build !linux && !js"]), Some(true));
        assert_eq!(constraints_hold("a/lock.go", &["// +build aix solaris,amd64"]), Some(false));
    }
}
