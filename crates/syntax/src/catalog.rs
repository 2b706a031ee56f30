//! Which language reads which file: the built-in ones, those provisioned, and the user's own extensions.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use regex::Regex;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::language::{Language, Spec};
use crate::{data, templates};

pub(crate) fn built_in_grammar(name: &str) -> Option<tree_sitter::Language> {
    let grammar = match name {
        "bash" => tree_sitter_bash::LANGUAGE,
        "c" => tree_sitter_c::LANGUAGE,
        "cpp" => tree_sitter_cpp::LANGUAGE,
        "csharp" => tree_sitter_c_sharp::LANGUAGE,
        "dart" => tree_sitter_dart::LANGUAGE,
        "elixir" => tree_sitter_elixir::LANGUAGE,
        "go" => tree_sitter_go::LANGUAGE,
        "hcl" => tree_sitter_hcl::LANGUAGE,
        "java" => tree_sitter_java::LANGUAGE,
        "javascript" => tree_sitter_javascript::LANGUAGE,
        "kotlin" => tree_sitter_kotlin_sg::LANGUAGE,
        "lua" => tree_sitter_lua::LANGUAGE,
        "php" => tree_sitter_php::LANGUAGE_PHP,
        "prisma" => tree_sitter_prisma_io::LANGUAGE,
        "proto" => tree_sitter_proto::LANGUAGE,
        "python" => tree_sitter_python::LANGUAGE,
        "ruby" => tree_sitter_ruby::LANGUAGE,
        "rust" => tree_sitter_rust::LANGUAGE,
        "scala" => tree_sitter_scala::LANGUAGE,
        "swift" => tree_sitter_swift::LANGUAGE,
        "tsx" => tree_sitter_typescript::LANGUAGE_TSX,
        "typescript" => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        _ => return None,
    };
    Some(grammar.into())
}

/// A compiled grammar that the user has added.
#[derive(Clone, Debug, Deserialize)]
pub struct Provisioned {
    pub name: String,
    pub library: PathBuf,
    /// The text of a query in tree-sitter's tags convention.
    pub query: Option<String>,
    pub extensions: Vec<String>,
}

pub struct Catalog {
    languages: Vec<Arc<Language>>,
    by_extension: FxHashMap<String, usize>,
    claims: Vec<Claim>,
    /// The extensions that the user has given a language.
    assigned: Vec<String>,
}

struct Claim {
    extension: String,
    language: usize,
    pattern: OnceLock<Option<Regex>>,
}

impl Catalog {
    /// `custom` maps extensions to the names of languages.
    pub fn new(provisioned: &[Provisioned], custom: &BTreeMap<String, String>) -> Result<Catalog, String> {
        crate::tree::choose_allocator();
        let mut catalog = Catalog {
            languages: Vec::new(),
            by_extension: FxHashMap::default(),
            claims: Vec::new(),
            assigned: Vec::new(),
        };
        for name in data::names().filter_map(|file| file.strip_suffix("/language.toml")) {
            let spec: Spec = settings(name)?.try_into().map_err(|error| format!("grammars/{name}: {error}"))?;
            let language = catalog.languages.len();
            catalog.by_extension.extend(spec.extensions.iter().map(|extension| (extension.clone(), language)));
            let claim = |extension: &String| Claim { extension: extension.clone(), language, pattern: OnceLock::new() };
            catalog.claims.extend(spec.claims.keys().map(claim));
            catalog.languages.push(Arc::new(Language::new(name, spec, None)));
        }
        for grammar in provisioned {
            let replaced = catalog.position(&grammar.name);
            let spec = replaced.map(|index| catalog.languages[index].spec.clone()).unwrap_or_default();
            let language = Arc::new(Language::provided(spec, grammar));
            match replaced {
                Some(index) => catalog.languages[index] = language,
                None => catalog.languages.push(language),
            }
            for extension in &grammar.extensions {
                catalog.assign(extension, &grammar.name)?;
            }
        }
        for (extension, name) in custom {
            catalog.assign(extension, name)?;
        }
        Ok(catalog)
    }

    /// A hash of all built-in language data. An index made with other data is not reused.
    pub fn fingerprint() -> u64 {
        data::fingerprint()
    }

    pub fn languages(&self) -> &[Arc<Language>] {
        &self.languages
    }

    /// The facts of a language's prelude, read as the language in whose folder it lies.
    pub fn prelude(&self, language: usize) -> Result<naksh_model::Facts, crate::ParseError> {
        let own = &self.languages()[language];
        let folder = own.spec.prelude.as_deref().and_then(|path| self.position(path.split('/').next()?));
        folder.map_or(own, |writer| &self.languages()[writer]).prelude()
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.languages.iter().position(|language| language.name == name)
    }

    /// The language of the scripts in a web page.
    pub fn language_of_pages(&self) -> Option<usize> {
        self.position("javascript")
    }

    /// The place in [`Catalog::languages`] of the language that reads this file.
    pub fn detect(&self, path: &str, text: &str) -> Option<usize> {
        let name = path.rsplit('/').next()?;
        let Some((_, extension)) = name.rsplit_once('.') else { return self.detect_script(name, text) };
        let extension = extension.to_lowercase();
        if let Some(template) = templates::language_of(name, text).filter(|_| !self.assigned.contains(&extension)) {
            return self.position(template);
        }
        let claimed = self.claims.iter().filter(|claim| claim.extension == extension).find(|claim| {
            let compile = || Regex::new(&self.languages[claim.language].spec.claims[&extension]).ok();
            claim.pattern.get_or_init(compile).as_ref().is_some_and(|pattern| pattern.is_match(text))
        });
        claimed.map(|claim| claim.language).or_else(|| self.by_extension.get(&extension).copied())
    }

    /// Whether a file is read as code, and not as plain text too.
    pub fn is_only_code(&self, path: &str, text: &str) -> bool {
        self.detect(path, text).is_some_and(|language| !self.languages[language].conventions().is_also_text)
    }

    /// A file without an extension is known by its name or by its `#!` line.
    fn detect_script(&self, name: &str, text: &str) -> Option<usize> {
        let command = text.strip_prefix("#!").and_then(|rest| rest.lines().next()).unwrap_or_default();
        let programs: Vec<&str> =
            command.split([' ', '/']).map(|word| word.trim_end_matches(|c: char| c.is_numeric() || c == '.')).collect();
        self.languages.iter().position(|language| {
            language.spec.file_names.iter().any(|own| own == name)
                || language.spec.interpreters.iter().any(|own| programs.contains(&own.as_str()))
        })
    }

    fn assign(&mut self, extension: &str, name: &str) -> Result<(), String> {
        let language = self.position(name).ok_or_else(|| {
            let known: Vec<&str> = self.languages.iter().map(|language| language.name.as_str()).collect();
            format!("\"{extension}\" is mapped to \"{name}\", which is none of {}", known.join(", "))
        })?;
        let extension = extension.trim_start_matches('.').to_lowercase();
        self.claims.retain(|claim| claim.extension != extension);
        self.assigned.push(extension.clone());
        self.by_extension.insert(extension, language);
        Ok(())
    }
}

fn settings(name: &str) -> Result<toml::Table, String> {
    let text = data::file(&format!("{name}/language.toml")).ok_or_else(|| format!("grammars/{name} is missing"))?;
    let own: toml::Table = text.parse().map_err(|error| format!("grammars/{name}: {error}"))?;
    let Some(base) = own.get("like").and_then(toml::Value::as_str) else { return Ok(own) };
    let mut merged = settings(base)?;
    for own_only in ["extensions", "file_names", "interpreters", "claims"] {
        merged.remove(own_only);
    }
    for (key, value) in own {
        match (merged.get_mut(&key), value) {
            (Some(toml::Value::Table(inherited)), toml::Value::Table(more)) if key == "dialect" => {
                inherited.extend(more)
            }
            (_, value) => drop(merged.insert(key, value)),
        }
    }
    Ok(merged)
}
