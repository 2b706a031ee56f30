//! The aliases that a bundler's or a test runner's settings give to folders, read without running them.
//!
//! A target is made of the strings in its expression, so `path.resolve(__dirname, "src")` and
//! `fileURLToPath(new URL("./src", import.meta.url))` both give `src`. One without any string is left out.

use crate::paths;

const TOOLS: [&str; 14] = [
    "astro", "babel", "craco", "electron", "jest", "next", "nuxt", "rollup", "rsbuild", "rspack", "svelte", "vite",
    "vitest", "vue",
];
const EXTENSIONS: [&str; 7] = ["js", "mjs", "cjs", "ts", "mts", "cts", "json"];
const TABLES: [&str; 3] = ["alias", "resolveAlias", "entries"];
const PATTERN_TABLE: &str = "moduleNameMapper";

#[derive(Clone, Debug, Hash, PartialEq)]
pub struct Alias {
    /// The beginning of the module names that it takes.
    name: String,
    /// A path from the root.
    target: String,
    /// It takes no name that goes on after `name`.
    is_exact: bool,
}

impl Alias {
    pub fn apply(&self, specifier: &str) -> Option<String> {
        let rest = specifier.strip_prefix(&self.name)?;
        let ends_a_part = rest.starts_with('/') || self.name.ends_with('/');
        (rest.is_empty() || ends_a_part && !self.is_exact).then(|| paths::join(&self.target, rest.trim_matches('/')))
    }
}

pub(super) fn is_settings(path: &str) -> bool {
    let name = paths::file_name(path);
    let Some((stem, extension)) = name.rsplit_once('.') else { return false };
    let tool = stem.split('.').next().unwrap_or_default();
    let is_of_tool = tool == "webpack" || TOOLS.contains(&tool) && stem.contains(".config") || stem == ".babelrc";
    name == ".babelrc" || is_of_tool && EXTENSIONS.contains(&extension)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token<'t> {
    Word(&'t str),
    Text(&'t str),
    Pattern(&'t str),
    Sign(char),
}

/// `folder` is where relative targets start.
pub(super) fn read(folder: &str, text: &str) -> Vec<Alias> {
    let tokens = tokens(text);
    let mut aliases = Vec::new();
    for (place, token) in tokens.iter().enumerate() {
        let (Token::Word(table) | Token::Text(table)) = *token else { continue };
        if !TABLES.contains(&table) && table != PATTERN_TABLE {
            continue;
        }
        let mut add = |key: Token, value: &[Token]| aliases.extend(alias(folder, key, value, table == PATTERN_TABLE));
        match tokens[place + 1..] {
            [Token::Sign(':' | '='), Token::Sign('{'), ..] => {
                for entry in parts(&tokens[place + 3..]) {
                    if let [key, Token::Sign(':'), value @ ..] = entry {
                        add(*key, value);
                    }
                }
            }
            [Token::Sign(':' | '='), Token::Sign('['), ..] => {
                for item in parts(&tokens[place + 3..]) {
                    if let (Some([key]), Some(value)) = (field(item, "find"), field(item, "replacement")) {
                        add(*key, value);
                    }
                }
            }
            [Token::Sign('['), key @ Token::Text(_), Token::Sign(']'), Token::Sign('='), ..] => {
                add(key, parts(&tokens[place + 5..]).first().copied().unwrap_or_default());
            }
            _ => {}
        }
    }
    aliases
}

/// The string that a key has, anywhere in the settings.
pub(super) fn setting<'t>(text: &'t str, key: &str) -> Option<&'t str> {
    tokens(text).windows(3).find_map(|window| match *window {
        [Token::Word(word), Token::Sign(':'), Token::Text(value)] if word == key => Some(value),
        _ => None,
    })
}

pub(super) fn of_folder(name: &str, target: &str) -> Alias {
    Alias { name: name.to_owned(), target: target.to_owned(), is_exact: false }
}

fn alias(folder: &str, key: Token, value: &[Token], keys_are_patterns: bool) -> Option<Alias> {
    let (name, is_exact) = match key {
        Token::Pattern(pattern) => beginning_of(pattern)?,
        Token::Text(pattern) if keys_are_patterns || pattern.starts_with('^') => beginning_of(pattern)?,
        Token::Text(name) | Token::Word(name) => match name.strip_suffix('$').filter(|name| !name.is_empty()) {
            Some(name) => (name.to_owned(), true),
            None => (name.trim_end_matches('*').to_owned(), false),
        },
        Token::Sign(_) => return None,
    };
    // A list holds several targets to try, not the parts of one.
    let value = if value.first() == Some(&Token::Sign('[')) { parts(&value[1..]).first().copied()? } else { value };
    let mut target = None;
    for token in value {
        let Token::Text(text) = token else { continue };
        let part = text.rsplit(['}', '>']).next().unwrap_or(text);
        let part = part.trim_end_matches("$1").trim_end_matches("\\\\1").trim_end_matches('*');
        target = Some(paths::join(target.as_deref().unwrap_or(folder), part.trim_matches('/')));
    }
    let is_own_folder = value == [Token::Word("__dirname")];
    let target = target.or(is_own_folder.then(|| folder.to_owned()))?;
    (!name.is_empty()).then_some(Alias { name, target, is_exact })
}

/// The fixed text with which a regular expression begins, and whether it ends there. `None` if it says more.
fn beginning_of(pattern: &str) -> Option<(String, bool)> {
    let body = pattern.trim_start_matches('^').replace('\\', "");
    let (fixed, is_exact) = match ["(.*)$", "(.+)$", "(.*)", "(.+)"].iter().find_map(|rest| body.strip_suffix(rest)) {
        Some(fixed) => (fixed, false),
        None => body.strip_suffix('$').map_or((body.as_str(), false), |fixed| (fixed, true)),
    };
    (!fixed.starts_with('.') && !fixed.contains(['(', '[', '|', '*', '+', '?'])).then(|| (fixed.to_owned(), is_exact))
}

/// The value of one key of an object.
pub(super) fn field<'a, 't>(object: &'a [Token<'t>], key: &str) -> Option<&'a [Token<'t>]> {
    parts(object.get(1..)?).into_iter().find_map(|entry| match entry {
        [Token::Word(word) | Token::Text(word), Token::Sign(':'), value @ ..] if *word == key => Some(value),
        _ => None,
    })
}

/// What stands between commas, up to the bracket that closes the one before `tokens`.
pub(super) fn parts<'a, 't>(tokens: &'a [Token<'t>]) -> Vec<&'a [Token<'t>]> {
    let mut parts = Vec::new();
    let mut depth = 0;
    let mut start = 0;
    for (place, token) in tokens.iter().enumerate() {
        match token {
            Token::Sign('(' | '[' | '{') => depth += 1,
            Token::Sign(')' | ']' | '}') if depth > 0 => depth -= 1,
            Token::Sign(sign @ (')' | ']' | '}' | ',' | ';')) if depth == 0 => {
                parts.push(&tokens[start..place]);
                start = place + 1;
                if *sign != ',' {
                    break;
                }
            }
            _ => {}
        }
    }
    parts
}

pub(super) fn tokens(text: &str) -> Vec<Token<'_>> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let starts_value = matches!(tokens.last(), Some(Token::Sign(':' | '(' | ',' | '[' | '=')));
        let length = if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if rest.starts_with("/*") {
            rest.find("*/").map_or(rest.len(), |end| end + 2)
        } else if matches!(first, '"' | '\'' | '`') || first == '/' && starts_value {
            let inner = up_to(&rest[1..], first);
            tokens.push(if first == '/' { Token::Pattern(inner) } else { Token::Text(inner) });
            (inner.len() + 2).min(rest.len())
        } else if is_word(first) {
            let end = rest.find(|c| !is_word(c)).unwrap_or(rest.len());
            tokens.push(Token::Word(&rest[..end]));
            end
        } else {
            tokens.push(Token::Sign(first));
            first.len_utf8()
        };
        rest = rest[length..].trim_start();
    }
    tokens
}

/// The text before the first `quote` that is not escaped.
fn up_to(text: &str, quote: char) -> &str {
    let mut is_escaped = false;
    for (at, c) in text.char_indices() {
        if c == quote && !is_escaped {
            return &text[..at];
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    text
}

#[test]
fn each_way_to_write_an_alias_leads_to_its_folder() {
    let cases = [
        ("export default { resolve: { alias: { '@': path.resolve(__dirname, 'src') } } }", "@/ui/a"),
        ("alias: { // it's ours\n '@': fileURLToPath(new URL('./src', import.meta.url)) }", "@/ui/a"),
        ("alias: [{ find: /^~\\/(.*)/, replacement: `${root}/src/$1` }]", "~/ui/a"),
        ("alias: { Parts: path.join(__dirname, 'src', 'ui/'), ...more }", "Parts/a"),
        ("alias: { one$: './src/ui/a' }", "one"),
        ("config.resolve.alias['@ui'] = path.resolve('src/ui');", "@ui/a"),
        ("kit: { alias: { '$ui/*': 'src/ui/*' } }", "$ui/a"),
        (r#"{"moduleNameMapper": {"\\.css$": "x", "^@app/(.*)$": ["<rootDir>/src/$1", "y"]}}"#, "@app/ui/a"),
        (r#"["module-resolver", {"alias": {"^@ui/(.+)": "./src/ui/\\1"}}]"#, "@ui/a"),
    ];
    for (settings, specifier) in cases {
        let targets: Vec<String> = read("web", settings).iter().filter_map(|alias| alias.apply(specifier)).collect();
        assert_eq!(targets, ["web/src/ui/a"], "{settings}");
    }
    assert_eq!(read("", "alias: { '@': './src' }")[0].apply("@scope/package"), None);
}
