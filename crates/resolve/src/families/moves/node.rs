//! JavaScript's specifiers, each kept in the style that it was written in.

use std::ops::Range;

use super::{Mends, Move, Mover, Source, below, patterns, split_extension};
use crate::paths;

patterns! {
    // Specifiers that the rules do not read as imports: of mocks, of types in comments, of a component's other parts.
    OTHER_SPECIFIER = r#"(?x)
        (?: \b(?:jest|vi|mock)\s*\.\s*(?:mock|doMock|unmock|doUnmock|dontMock|setMock|module|unstable_mockModule
                |requireActual|requireMock|importActual|importMock|createMockFromModule) (?:<[^()]*(?:\([^()]*\))?[^()]*>)? \(
          | \b(?:require\.resolve|import\.meta\.resolve|proxyquire|import|require)\s*\( (?:\s*/\*.*?\*/)?
          | \bdeclare\s+module | @(?:import|use) | <(?:script|style|template)\b[^>]*\bsrc= )
        \s*["'`]([^"'`\n$]+)["'`]"#;
    URL = r#"\bnew\s+URL\(\s*["'`]([^"'`\n:$/][^"'`\n:$]*)["'`]\s*,\s*import\.meta\.url"#;
    REFERENCE = r#"(?m)^///\s*<reference\s+path=["']([^"'\n]+)["']"#;
    JOINED = r#"\b(?:join|resolve)\(\s*(?:__dirname|import\.meta\.dirname)\s*,\s*["']([^"'\n/][^"'\n]*)["']"#;
    COMPUTED = r#"\b(?:import|require|import\.meta\.glob|require\.context)\(\s*\[?\s*["'`](\.\.?/(?:[^"'`\n$*]*/)?)[^"'`\n/]*(?:\$\{|\*|["']\s*[+,])"#;
}

/// The endings that an import may leave out, each with the one that a compiler makes of it.
const ENDINGS: [(&str, &str); 9] = [
    (".d.ts", ".js"),
    (".ts", ".js"),
    (".tsx", ".js"),
    (".mts", ".mjs"),
    (".cts", ".cjs"),
    (".js", ".js"),
    (".jsx", ".js"),
    (".mjs", ".mjs"),
    (".cjs", ".cjs"),
];

/// How much of a file's name a specifier spells.
#[derive(Clone, Copy)]
enum Style {
    Whole,
    Compiled,
    Stem,
    /// Without `index`, where the file is one.
    Shortest,
}

const STYLES: [Style; 4] = [Style::Whole, Style::Compiled, Style::Shortest, Style::Stem];

impl Style {
    fn spell(self, path: &str) -> String {
        let known = ENDINGS.iter().find_map(|(ending, compiled)| Some((path.strip_suffix(ending)?, *compiled)));
        let (stem, compiled) = known.unwrap_or(split_extension(path));
        match self {
            Style::Whole => path.to_owned(),
            Style::Compiled => format!("{stem}{compiled}"),
            Style::Shortest if paths::file_name(stem) == "index" => paths::folder(stem).to_owned(),
            Style::Stem | Style::Shortest => stem.to_owned(),
        }
    }
}

pub(super) struct Node;

impl Mover for Node {
    fn mend_paths(&self, moving: Move, source: &Source, mends: &mut Mends) {
        let mut specifiers: Vec<(Range<usize>, Option<&str>)> = Vec::new();
        for specifier in source.specifiers() {
            specifiers.push((specifier.bytes, specifier.target.map(|target| moving.project.path(target))));
        }
        for found in OTHER_SPECIFIER.captures_iter(source.text).filter_map(|groups| groups.get(1)) {
            if specifiers.iter().all(|(bytes, _)| *bytes != found.range()) {
                let is_ours = style_of(moving, source.path, found.as_str(), moving.from).is_some();
                specifiers.push((found.range(), is_ours.then_some(moving.from)));
            }
        }
        let written: Vec<&str> = specifiers.iter().map(|(bytes, _)| &source.text[bytes.clone()]).collect();
        for pattern in [&URL, &REFERENCE, &JOINED, &COMPUTED] {
            source.mend_relative_paths(moving, pattern, mends);
        }
        for (bytes, target) in specifiers {
            let specifier = source.text[bytes.clone()].split('?').next().unwrap_or_default();
            let bytes = bytes.start..bytes.start + specifier.len();
            if target == Some(moving.from) {
                match respell(moving, source.path, specifier, &written) {
                    Some(text) => mends.replace(source, bytes, text),
                    None => mends.obstacles.push((bytes.start, "its package would no longer offer the file".into())),
                }
            } else if source.id == moving.file && specifier.starts_with('.') && moving.changes_folder() {
                let path = paths::join(paths::folder(moving.from), specifier);
                mends.replace(source, bytes, relative(moving.to, &path, specifier));
            }
        }
        for found in COMPUTED.captures_iter(source.text).filter_map(|groups| groups.get(1)) {
            let folder = paths::join(paths::folder(source.path), found.as_str());
            if source.id != moving.file && folder == paths::folder(moving.from) {
                mends.doubts.push((found.start(), "it may load the file by a path that is made at run time".into()));
            }
        }
    }

    /// An index is imported by the name of its folder, and so may any file be that is loaded by a pattern.
    fn bystanders(&self, moving: Move) -> Vec<String> {
        let folder = paths::file_name(paths::folder(moving.from));
        let says_folder = moving.project.files_that_may_say(folder).into_iter().filter(|path| {
            let text = moving.project.text(path).unwrap_or_default();
            let is_index = super::stem(moving.from) == "index";
            text.contains(folder) && (is_index && OTHER_SPECIFIER.is_match(&text) || COMPUTED.is_match(&text))
        });
        says_folder.map(str::to_owned).collect()
    }

    fn advice(&self, moving: Move) -> Option<String> {
        let name = paths::file_name(moving.from);
        let companions = [
            format!("__mocks__/{name}"),
            format!("__snapshots__/{name}.snap"),
            format!("{}.d.ts", super::stem(moving.from)),
        ];
        let mut paths = companions.iter().map(|name| paths::join(paths::folder(moving.from), name));
        let companion = paths.find(|path| moving.project.exists(path))?;
        Some(format!("{companion} is found by the file's name and place. Move it too."))
    }

    fn spelling(&self, moving: Move) -> Option<String> {
        let names = [super::stem(moving.from), moving.module_name("index")].map(regex::escape);
        let names = names.iter().filter(|name| !name.is_empty()).map(String::as_str).collect::<Vec<_>>().join("|");
        let mut spelling = format!(r#"(?:/|(?:from|import|require)[ (]*["'`])(?:{names})(?:\.\w+|/)?["'`?]"#);
        if super::stem(moving.from) == "index" {
            spelling += r#"|(?:from|import|require)[ (]*["'`][./]+["'`]"#;
        }
        Some(spelling)
    }
}

/// The paths that a specifier may stand for.
fn meanings(moving: Move, importer: &str, specifier: &str) -> Vec<String> {
    if specifier.starts_with('.') {
        return vec![paths::join(paths::folder(importer), specifier)];
    }
    moving.manifests.node.candidates(importer, specifier).paths
}

fn style_of(moving: Move, importer: &str, specifier: &str, target: &str) -> Option<Style> {
    let meanings = meanings(moving, importer, specifier);
    let is_spelled = |style: &Style| meanings.contains(&style.spell(target));
    // An alias may add the extension itself.
    let ends_alike = |style: &Style| paths::file_name(&style.spell(target)) == paths::file_name(specifier);
    let spelled = STYLES.iter().copied().find(is_spelled)?;
    Some(STYLES.into_iter().find(ends_alike).unwrap_or(if specifier.starts_with('.') {
        spelled
    } else {
        Style::Shortest
    }))
}

fn relative(importer: &str, path: &str, like: &str) -> String {
    let folder = paths::folder(importer);
    let mut text = paths::relative(folder, path);
    // `..` alone is a folder, so a file that is named as one around the importer is spelled out.
    if below(path, folder).is_some() && paths::file_name(like) == paths::file_name(path) {
        text = paths::join(&text, "..") + "/" + paths::file_name(path);
    }
    if !text.starts_with("..") && text != "." {
        text.insert_str(0, "./");
    }
    if like.ends_with('/') && paths::file_name(like.trim_end_matches('/')) == paths::file_name(path) {
        text.push('/');
    }
    text
}

/// For an import of the file that moves. `others` are the importer's specifiers, whose aliases may serve.
fn respell(moving: Move, importer: &str, specifier: &str, others: &[&str]) -> Option<String> {
    let style = style_of(moving, importer, specifier, moving.from).unwrap_or(Style::Shortest);
    let path = style.spell(moving.to);
    let importer = moving.after(importer);
    if specifier.starts_with('.') {
        return Some(relative(importer, &path, specifier));
    }
    let means_it = |candidate: &String| {
        let meanings = meanings(moving, importer, candidate);
        STYLES.iter().any(|style| meanings.contains(&style.spell(moving.to)))
    };
    let parts: Vec<&str> = path.split('/').collect();
    for written in std::iter::once(&specifier).chain(others).filter(|written| !written.starts_with('.')) {
        let aliases = written.match_indices('/').map(|(slash, _)| &written[..=slash]).chain([""]);
        for alias in aliases {
            let mut candidates = (0..parts.len()).map(|first| format!("{alias}{}", parts[first..].join("/")));
            if let Some(found) = candidates.find(means_it) {
                return Some(found);
            }
        }
    }
    let stays_in_package =
        moving.folder_with("package.json", importer) == moving.folder_with("package.json", moving.to);
    stays_in_package.then(|| relative(importer, &path, specifier))
}
