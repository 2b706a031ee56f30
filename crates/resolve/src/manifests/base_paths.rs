//! The prefixes that settings give to all routes of an application, read without running them.
//!
//! A setting with a default is taken to have it. One that may have several values is a hole, such as `${basePath}`.

use std::collections::BTreeMap;

use super::aliases::{self, Token};
use super::{Entry, Ledger};
use crate::paths;

const SPRING: &str = "Spring";
/// The parts of a prefix, in order, each with its keys as Spring's relaxed binding compares them.
const SPRING_KEYS: [(&str, &[&str]); 2] = [
    ("context-path", &["server.servlet.contextpath", "server.contextpath", "spring.webflux.basepath"]),
    ("servlet-path", &["spring.mvc.servlet.path"]),
];
/// A framework, the stem of its settings, the key of the object that has the setting if one does, and its own key.
const SCRIPTS: [(&str, &str, Option<&str>, &str); 3] = [
    ("Next.js", "next.config", None, "basePath"),
    ("Nuxt", "nuxt.config", Some("app"), "baseURL"),
    ("SvelteKit", "svelte.config", Some("paths"), "base"),
];
/// How many variables a value is followed through.
const MOST_STEPS: usize = 4;

/// By framework, and then by the folder of the application.
#[derive(Default)]
pub(crate) struct BasePaths(BTreeMap<&'static str, BTreeMap<String, String>>);

pub(super) fn is_spring_settings(path: &str) -> bool {
    let Some((stem, extension)) = paths::file_name(path).rsplit_once('.') else { return false };
    (stem == "application" || stem.starts_with("application-"))
        && matches!(extension, "properties" | "yml" | "yaml")
        && path.contains("src/main/resources/")
}

impl BasePaths {
    pub(super) fn read(files: &BTreeMap<&str, &str>, ledger: &mut Ledger) -> BasePaths {
        let mut all = BasePaths::default();
        let mut modules: BTreeMap<&str, Vec<Setting>> = BTreeMap::new();
        for (path, text) in files {
            if let Some((module, _)) = path.split_once("src/main/resources/").filter(|_| is_spring_settings(path)) {
                modules.entry(module.trim_end_matches('/')).or_default().extend(spring_settings(path, text));
            }
            let stem = paths::file_name(path).rsplit_once('.').map(|(stem, _)| stem);
            for (framework, _, holder, key) in SCRIPTS.into_iter().filter(|script| Some(script.1) == stem) {
                let base = in_script(text, holder, key);
                all.0.entry(framework).or_default().insert(paths::folder(path).to_owned(), base);
            }
        }
        for (module, settings) in modules {
            let parts = SPRING_KEYS.iter().map(|(name, keys)| in_spring(&settings, name, keys));
            all.0.entry(SPRING).or_default().insert(module.to_owned(), parts.collect());
        }
        ledger.cover(Entry::BasePaths.whole(), &all.0);
        all
    }

    /// Empty if the routes of `file` have none.
    pub fn of(&self, framework: &str, file: &str) -> String {
        let Some(applications) = self.0.get(framework) else { return String::new() };
        if let Some(base) = paths::ancestors(file).find_map(|folder| applications.get(folder)) {
            return base.clone();
        }
        // A module without settings is served by whichever application depends on it.
        let may_have_one = framework == SPRING && applications.values().any(|base| !base.is_empty());
        if may_have_one { hole(SPRING_KEYS[0].0) } else { String::new() }
    }
}

fn hole(name: &str) -> String {
    format!("/${{{name}}}")
}

fn as_prefix(value: &str) -> String {
    let path = value.trim_matches('/');
    if path.is_empty() { String::new() } else { format!("/{path}") }
}

struct Setting {
    key: String,
    value: String,
    /// It holds only under some profile.
    is_of_profile: bool,
}

/// The plain values of a properties or YAML file, each under its whole key.
fn spring_settings(path: &str, text: &str) -> Vec<Setting> {
    let mut settings = Vec::new();
    let mut is_of_profile = paths::file_name(path).starts_with("application-");
    let mut around: Vec<(usize, &str)> = Vec::new();
    for line in text.lines() {
        let content = line.trim();
        if matches!(content, "---" | "#---") {
            is_of_profile |= !settings.is_empty();
        }
        let Some((key, value)) = content.split_once([':', '=']).filter(|_| !content.starts_with(['#', '!'])) else {
            continue;
        };
        let indent = if path.ends_with(".properties") { 0 } else { line.len() - line.trim_start().len() };
        around.retain(|&(outer, _)| outer < indent);
        around.push((indent, key.trim()));
        let keys: Vec<&str> = around.iter().map(|&(_, key)| key).collect();
        let key = keys.join(".").to_lowercase().replace(['-', '_'], "");
        let value = value.split(" #").next().unwrap_or(value).trim().trim_matches(['"', '\'']).to_owned();
        settings.push(Setting { key, value, is_of_profile });
    }
    settings
}

fn in_spring(settings: &[Setting], name: &str, keys: &[&str]) -> String {
    let value_of = |setting: &Setting| {
        let placeholder = setting.value.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
        let value = placeholder.and_then(|inner| inner.split_once(':')).map_or(&*setting.value, |(_, default)| default);
        if value.contains(['$', '@', '{', '}']) { hole(name) } else { as_prefix(value) }
    };
    let given = || settings.iter().filter(|setting| keys.contains(&setting.key.as_str()));
    let usual = given().find(|setting| !setting.is_of_profile).map(value_of).unwrap_or_default();
    if given().all(|setting| value_of(setting) == usual) { usual } else { hole(name) }
}

fn in_script(text: &str, holder: Option<&str>, key: &str) -> String {
    let tokens = aliases::tokens(text);
    let mut values = Vec::new();
    for place in 0..tokens.len() {
        let value = match (holder, &tokens[place..]) {
            (Some(holder), [Token::Word(word), Token::Sign(':'), object @ ..]) if *word == holder => {
                let entries = aliases::parts(object.get(1..).unwrap_or_default());
                let shorthand = entries.into_iter().find(|entry| **entry == [Token::Word(key)]);
                aliases::field(object, key).or(shorthand)
            }
            (None, [Token::Sign('{' | ','), Token::Word(word), Token::Sign(':'), rest @ ..])
            | (None, [Token::Sign('.'), Token::Word(word), Token::Sign('='), rest @ ..])
                if *word == key =>
            {
                Some(expression(rest))
            }
            (None, [Token::Sign('{' | ','), Token::Word(word), Token::Sign(',' | '}'), ..]) if *word == key => {
                Some(&tokens[place + 1..place + 2])
            }
            _ => None,
        };
        // A rewrite says `basePath: false` to do without it.
        values.extend(value.filter(|value| **value != [Token::Word("false")]).map(|value| text_of(&tokens, value)));
    }
    values.dedup();
    match values[..] {
        [] => String::new(),
        [Some(only)] => as_prefix(only),
        _ => hole(key),
    }
}

/// Up to a comma, a closing bracket, or the next statement.
fn expression<'a, 't>(tokens: &'a [Token<'t>]) -> &'a [Token<'t>] {
    let part = aliases::parts(tokens).first().copied().unwrap_or(tokens);
    let starts_statement = |pair: &[Token]| matches!(pair, [Token::Word(_) | Token::Text(_), Token::Word(_)]);
    &part[..part.windows(2).position(starts_statement).map_or(part.len(), |last| last + 1)]
}

/// A string, the default after `||` or `??`, or a constant that has one.
fn text_of<'a, 't>(tokens: &'a [Token<'t>], mut value: &'a [Token<'t>]) -> Option<&'t str> {
    for _ in 0..MOST_STEPS {
        match *value {
            [Token::Text(text)] | [.., Token::Sign('|' | '?'), Token::Sign('|' | '?'), Token::Text(text)] => {
                let is_chosen = value.contains(&Token::Sign(':'));
                return Some(text).filter(|text| !is_chosen && !text.contains("${"));
            }
            [name @ Token::Word(_)] => {
                let start = tokens.windows(3).position(|it| *it == [Token::Word("const"), name, Token::Sign('=')])?;
                value = expression(&tokens[start + 3..]);
            }
            _ => return None,
        }
    }
    None
}

#[test]
fn each_way_to_set_a_base_path_gives_it_or_a_hole() {
    const PROPERTIES: &str = "src/main/resources/application.properties";
    const YAML: &str = "src/main/resources/application.yml";
    let cases = [
        ("Next.js", "next.config.js", "module.exports = { basePath: '/docs' }", "/docs"),
        ("Next.js", "next.config.ts", "const basePath = env.B || ''\nexport default { basePath }", ""),
        ("Next.js", "next.config.ts", "const B = env.B ?? '/a';\nexport default { basePath: B, a: 1 }", "/a"),
        ("Next.js", "next.config.js", "export default { basePath: live ? '/a' : '' }", "/${basePath}"),
        ("Next.js", "next.config.js", "export default { rewrites: [{ basePath: false }] }", ""),
        ("Nuxt", "nuxt.config.ts", "x({ api: { baseURL: '/no' }, app: { baseURL: '/a/' } })", "/a"),
        ("SvelteKit", "svelte.config.js", "export default { kit: { paths: { base: '/a' } } }", "/a"),
        (SPRING, PROPERTIES, "server.servlet.context-path=/a/\nspring.mvc.servlet.path = /b", "/a/b"),
        (SPRING, PROPERTIES, "# server.servlet.context-path=/a", ""),
        (SPRING, PROPERTIES, "server.servlet.contextPath=${BASE:/a}", "/a"),
        (SPRING, PROPERTIES, "server.servlet.context-path=${BASE}", "/${context-path}"),
        (SPRING, YAML, "---\nserver:\n  port: 80\n  servlet:\n    context-path: '/a' # ours", "/a"),
        (SPRING, YAML, "management:\n  server:\n    servlet:\n      context-path: /a", ""),
        (SPRING, YAML, "a: 1\n---\nserver.servlet.context-path: /a", "/${context-path}"),
    ];
    for (framework, path, text, base) in cases {
        let found = BasePaths::read(&BTreeMap::from([(path, text)]), &mut Ledger::default());
        assert_eq!(found.of(framework, "src/a"), base, "{text}");
    }
}
