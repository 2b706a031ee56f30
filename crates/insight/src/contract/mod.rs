//! A project's own modules, rules and decisions, from its optional `mikk.json`.

mod checks;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use naksh_index::{Error, Result, Snapshot};
use naksh_model::FileId;
use naksh_vfs::source;
use regex::Regex;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;

pub use checks::Violation;

use crate::Insight;

#[derive(Default)]
pub struct Contract {
    /// The file as it is written.
    pub written: Value,
    pub modules: Vec<Module>,
    pub rules: Vec<Rule>,
    /// The constraints that could not be understood, each with why.
    pub problems: Vec<String>,
    pub decisions: Vec<Value>,
}

pub struct Module {
    pub id: String,
    pub description: String,
    pub is_protected: bool,
    name: String,
    paths: Vec<String>,
    globs: GlobSet,
}

pub struct Rule {
    pub text: String,
    module: usize,
    demand: Demand,
}

enum Demand {
    Deny {
        modules: Vec<usize>,
        calls_only: bool,
    },
    AllowOnly(Vec<usize>),
    MustUse(usize),
    /// A package from outside the workspace.
    MustImport(String),
    Naming(Regex),
    MaxFiles(usize),
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Written {
    declared: Declared,
    modules: BTreeMap<String, WrittenModule>,
    decisions: Vec<Value>,
    policies: Policies,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Declared {
    modules: Vec<WrittenModule>,
    constraints: Vec<Value>,
    decisions: Vec<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WrittenModule {
    id: String,
    name: String,
    description: String,
    intent: String,
    #[serde(alias = "include")]
    paths: Vec<String>,
    constraints: serde_json::Map<String, Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Policies {
    protected_modules: Vec<String>,
}

impl Insight<'_> {
    /// `None` if the workspace has no `mikk.json`.
    pub fn contract(self) -> Result<Option<Contract>> {
        let Some(path) = self.confine("mikk.json")? else { return Ok(None) };
        let malformed = |problem: String| {
            Error::new(
                format!("mikk.json is not valid: {problem}."),
                "Correct it; the resource mikk://contract shows its shape when the file is moved away.",
            )
        };
        let mut text = source::read_text(&self.indexer.root.join(path)).map_err(|skip| malformed(skip.to_string()))?;
        source::mask(&mut text, true);
        Contract::parse(&text).map(Some).map_err(malformed)
    }
}

impl Contract {
    fn parse(text: &str) -> std::result::Result<Contract, String> {
        let written: Value = serde_json::from_str(text).map_err(|error| error.to_string())?;
        if !written.is_object() {
            return Err("it is not an object".into());
        }
        let Written { declared, modules, decisions, policies } =
            serde_json::from_str(text).map_err(|error| error.to_string())?;
        let listed: Vec<WrittenModule> = declared
            .modules
            .into_iter()
            .chain(modules.into_iter().map(|(id, module)| WrittenModule { id, ..module }))
            .collect();
        let mut contract =
            Contract { written, decisions: [declared.decisions, decisions].concat(), ..Contract::default() };
        contract.modules = listed.iter().map(Module::new).collect::<std::result::Result<_, _>>()?;
        for name in &policies.protected_modules {
            match contract.place(name) {
                Ok(place) => contract.modules[place].is_protected = true,
                Err(why) => contract.problems.push(format!("protectedModules: {why}")),
            }
        }
        for sentence in &declared.constraints {
            let text = sentence.as_str().map_or_else(|| sentence.to_string(), String::from);
            let understood = contract.sentence(&text);
            contract.add(text, understood);
        }
        for (place, module) in listed.iter().enumerate() {
            for (kind, value) in &module.constraints {
                let demands = contract
                    .demands(kind, value, &listed)
                    .map(|demands| demands.into_iter().map(|demand| (place, demand)).collect());
                contract.add(format!("{} {kind}: {value}", module.id), demands);
            }
        }
        Ok(contract)
    }

    fn add(&mut self, text: String, understood: std::result::Result<Vec<(usize, Demand)>, String>) {
        match understood {
            Ok(demands) => self.rules.extend(demands.into_iter().map(|(module, demand)| Rule {
                text: text.clone(),
                module,
                demand,
            })),
            Err(why) => self.problems.push(format!("{text}: {why}")),
        }
    }

    pub fn place(&self, written: &str) -> std::result::Result<usize, String> {
        let name = written.trim().trim_matches(['"', '\'', '`']).to_lowercase();
        let name = name.trim_start_matches("module:").trim();
        let by_id = self.modules.iter().position(|module| module.id.to_lowercase() == name);
        by_id
            .or_else(|| self.modules.iter().position(|module| module.name.to_lowercase() == name))
            .ok_or_else(|| format!("no module is named {name}"))
    }

    fn sentence(&self, text: &str) -> std::result::Result<Vec<(usize, Demand)>, String> {
        static FORMS: LazyLock<Regex> = LazyLock::new(|| {
            let deny = r"(?:must not|cannot|should not) (?:import(?: from)?|call(?: into)?) (?<denied>.+)";
            Regex::new(&format!(
                r"(?i)^(?<subject>.+?) (?:{deny}|can only import(?: from)? (?<allowed>.+)|is isolated|has no imports)$"
            ))
            .expect("the pattern is valid")
        });
        let plain = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let forms = "write `A must not import from B`, `A can only import from B, C` or `A is isolated`";
        let found = FORMS.captures(plain.trim_end_matches('.')).ok_or(forms)?;
        let places = |list: &str| {
            list.replace(" and ", ",")
                .replace(" or ", ",")
                .split(',')
                .filter(|name| !name.trim().is_empty())
                .map(|name| self.place(name))
                .collect::<std::result::Result<Vec<_>, _>>()
        };
        let demand = match found.name("denied") {
            Some(denied) => Demand::Deny { modules: places(denied.as_str())?, calls_only: false },
            None => Demand::AllowOnly(places(found.name("allowed").map_or("", |allowed| allowed.as_str()))?),
        };
        Ok(vec![(self.place(&found["subject"])?, demand)])
    }

    fn demands(&self, kind: &str, value: &Value, listed: &[WrittenModule]) -> std::result::Result<Vec<Demand>, String> {
        let names = || Vec::<String>::deserialize(value).map_err(|_| "it must be a list of names".to_owned());
        let number = || value.as_u64().ok_or("it must be a whole number");
        Ok(match kind {
            "no-import" | "no-call" => {
                let modules = names()?.iter().map(|name| self.place(name)).collect::<std::result::Result<_, _>>()?;
                vec![Demand::Deny { modules, calls_only: kind == "no-call" }]
            }
            "must-use" => names()?
                .into_iter()
                .map(|name| self.place(&name).map_or(Demand::MustImport(name), Demand::MustUse))
                .collect(),
            "layer" => {
                let own = number()?;
                let is_lower = |place: &usize| {
                    listed[*place].constraints.get("layer").and_then(Value::as_u64).is_some_and(|layer| layer < own)
                };
                vec![Demand::Deny { modules: (0..listed.len()).filter(is_lower).collect(), calls_only: false }]
            }
            "naming" => vec![Demand::Naming(
                value.as_str().and_then(|pattern| Regex::new(pattern).ok()).ok_or("it must be a regular expression")?,
            )],
            "max-files" => vec![Demand::MaxFiles(number()? as usize)],
            _ => return Err("the kinds are no-import, no-call, must-use, layer, naming and max-files".into()),
        })
    }

    /// The module of each file of code that is in one.
    pub(crate) fn places(&self, index: &Snapshot) -> FxHashMap<FileId, usize> {
        let code = index.files().filter(|file| file.record.language().is_some());
        code.filter_map(|file| Some((file.id, self.module_of(file.path())?))).collect()
    }

    /// Of several that match, the one with the longest path.
    pub fn module_of(&self, path: &str) -> Option<usize> {
        let longest =
            |module: &Module| module.globs.matches(path).into_iter().map(|glob| module.paths[glob].len()).max();
        self.modules
            .iter()
            .enumerate()
            .rev()
            .filter_map(|(place, module)| Some((place, longest(module)?)))
            .max_by_key(|&(_, length)| length)
            .map(|(place, _)| place)
    }
}

impl Module {
    fn new(written: &WrittenModule) -> std::result::Result<Module, String> {
        if written.id.is_empty() {
            return Err("a module has no id".into());
        }
        let paths = written
            .paths
            .iter()
            .map(|path| path.replace('\\', "/").trim_start_matches("./").trim_end_matches('/').to_owned());
        let paths: Vec<String> = paths.flat_map(|path| [format!("{path}/**").replace("**/**", "**"), path]).collect();
        // Brackets match themselves too, since routes have them in their paths.
        let as_text: Vec<String> =
            paths.iter().filter(|path| path.contains('[')).map(|it| it.replace('[', "[[]")).collect();
        let paths = [paths, as_text].concat();
        let mut globs = GlobSetBuilder::new();
        for path in &paths {
            globs.add(GlobBuilder::new(path).literal_separator(true).build().map_err(|error| error.to_string())?);
        }
        let description = if written.description.is_empty() { &written.intent } else { &written.description }.clone();
        let globs = globs.build().map_err(|error| error.to_string())?;
        Ok(Module {
            id: written.id.clone(),
            name: written.name.clone(),
            description,
            is_protected: false,
            paths,
            globs,
        })
    }
}
