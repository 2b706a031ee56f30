//! When a module or a name that we do not find is surely not there.

use std::sync::LazyLock;

use naksh_model::{Certainty, DefKind, Expr, LinkKind, Name, Use};
use rustc_hash::FxHashSet;

use super::SOURCE_ENDINGS;
use crate::manifests::Entry;
use crate::paths;
use crate::publish::Table;
use crate::resolver::Resolver;

/// What runtimes, test runners and common scripts add to the names of the standard library.
const RUNTIME_GLOBALS: &str = "$ _ __dirname __filename after afterAll afterEach arguments assert before beforeAll \
    beforeEach bench browser Buffer BufferEncoding Bun chai chrome clearImmediate context cy Cypress dataLayer define \
    Deno describe expect expectTypeOf exports fail fdescribe fit gapi gc global globalThis google gtag it jasmine jest jQuery JSX \
    module NodeJS NodeModule NodeRequire pending process React require setImmediate setup should sinon specify spyOn \
    suite teardown test undefined vi vitest xdescribe xit xtest";

static GLOBALS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    include_str!("globals.txt").split_ascii_whitespace().chain(RUNTIME_GLOBALS.split_ascii_whitespace()).collect()
});

/// These write the imports that code leaves out.
const AUTO_IMPORTERS: [&str; 5] = ["nuxt", "nitro", "nitropack", "unplugin-auto-import", "wxt"];

const BUILT_FOLDERS: [&str; 9] = ["dist", "build", "out", "gen", "target", "pkg", "node_modules", "vendor", "coverage"];

pub(super) fn may_be_built(path: &str) -> bool {
    path.split('/').any(|part| {
        BUILT_FOLDERS.contains(&part)
            || part.contains("generated")
            || part.split('.').any(|piece| piece == "gen")
            || part.starts_with(['+', '$', '.']) && part != "." && part != ".."
    })
}

/// A build may write a file that git ignores, and a bundler takes files that are no code.
pub(super) fn of_missing_module(resolver: &mut Resolver, specifier: &str) -> Certainty {
    let name = paths::file_name(specifier);
    let is_asset = name.rsplit_once('.').is_some_and(|(_, ending)| (1..=4).contains(&ending.len()))
        && !SOURCE_ENDINGS.iter().any(|ending| name.ends_with(ending));
    // A call of `require` may be meant to fail.
    let may_fail =
        !resolver.is_typed(resolver.home) && resolver.facts(resolver.home).names.texts().any(|text| text == "require");
    if is_asset || may_fail || specifier.contains(['?', '!']) || may_be_built(specifier) {
        return Certainty::IfOnceSound;
    }
    Certainty::Proven
}

/// A dependency may declare any global, and we read none of them. They are types or namespaces, as a rule.
pub(super) fn of_unbound(resolver: &mut Resolver, mention: &Use) -> Option<Certainty> {
    let (file, facts) = (resolver.home, resolver.facts(resolver.home));
    let (path, dialect) = (resolver.path(file), resolver.dialect(file));
    let text = facts.names.text(mention.name);
    if GLOBALS.contains(text)
        || text.starts_with(['$', '_'])
        || !SOURCE_ENDINGS.iter().any(|ending| path.ends_with(ending)) && facts.markup_at(mention.at).is_none()
    {
        return None;
    }
    let is_declared =
        |resolver: &mut Resolver, package: &str| resolver.is_declared(Entry::NodeDependency.named(package));
    if path.contains(".d.")
        || !resolver.publishers(Table::Global.entry_in(dialect, Name::of(text))).is_empty()
        || AUTO_IMPORTERS.iter().any(|package| is_declared(resolver, package))
    {
        return None;
    }
    // What `infer` declares is seen in a branch of its conditional type, however deep in the condition it stands.
    if facts.defs.iter().any(|def| def.name == Some(mention.name) && def.kind == DefKind::Type && def.value.is_none()) {
        return None;
    }
    let is_module = facts.exprs.iter().any(|expr| matches!(expr, Expr::Module { .. }));
    let is_ours = !resolver.publishers(Table::TopLevel.entry_in(dialect, Name::of(text))).is_empty();
    if !resolver.is_typed(file) {
        // A script shares its names with all others of its page.
        return (is_module && (is_ours || text.starts_with(char::is_lowercase))).then_some(Certainty::IfOnceSound);
    }
    let is_tag = matches!(facts[mention.expr], Expr::Call { args, .. } if resolver.props_of(&facts[args]).is_some());
    let is_variable =
        text.starts_with(char::is_lowercase) && mention.kind != LinkKind::Type && !is_declared(resolver, text);
    Some(if is_ours || is_tag || is_variable { Certainty::Proven } else { Certainty::IfOnceSound })
}
