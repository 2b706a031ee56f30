//! The runners of JavaScript. What a file imports says most, then the nearest `package.json` that names one.

use naksh_resolve::paths;
use serde_json::Value;

use super::{Batch, Place, Start, below, option};

struct Runner {
    /// The package that provides it, and the word that starts it in a script.
    package: &'static str,
    word: &'static str,
    /// The module that tests import it as.
    module: &'static str,
    /// The beginning of the names of its files of settings.
    settings: &'static str,
    program: &'static str,
    /// The flags with a value that are taken over from the project's script.
    flags: &'static str,
    arguments: fn(&Batch) -> Vec<Vec<String>>,
}

const PLAIN: Runner =
    Runner { package: "", word: "", module: "", settings: "", program: "", flags: "", arguments: files };

const PLAYWRIGHT: Runner = Runner {
    package: "@playwright/test",
    module: "@playwright/test",
    settings: "playwright.config.",
    program: "npx playwright test",
    ..PLAIN
};

const CYPRESS: Runner =
    Runner { package: "cypress", settings: "cypress.config.", program: "npx cypress run", arguments: cypress, ..PLAIN };

const RUNNERS: [Runner; 8] = [
    Runner {
        word: "--test",
        module: "node:test",
        program: "node --test",
        flags: "--import --require -r --loader",
        ..PLAIN
    },
    Runner { module: "bun:test", program: "bun test", ..PLAIN },
    Runner {
        package: "vitest",
        word: "vitest",
        module: "vitest",
        settings: "vitest.config.",
        program: "npx vitest run",
        flags: "--config -c",
        arguments: files_and_titles,
    },
    Runner {
        package: "react-scripts",
        word: "react-scripts",
        program: "npx react-scripts test --watchAll=false",
        arguments: jest,
        ..PLAIN
    },
    Runner {
        package: "jest",
        word: "jest",
        module: "@jest/globals",
        settings: "jest.config.",
        program: "npx jest",
        flags: "--config -c",
        arguments: jest,
    },
    Runner {
        package: "mocha",
        word: "mocha",
        module: "mocha",
        settings: ".mocharc.",
        program: "npx mocha",
        flags: "--require -r --ui -u --config --import --loader --file --timeout -t",
        arguments: mocha,
    },
    Runner { package: "ava", word: "ava", module: "ava", program: "npx ava", ..PLAIN },
    Runner { package: "jasmine", word: "jasmine", program: "npx jasmine", ..PLAIN },
];

const SETTINGS_ENDINGS: [&str; 8] = ["ts", "js", "mjs", "mts", "cjs", "json", "yml", "yaml"];

/// A folder, with its `package.json` if it has one.
struct Package<'a> {
    folder: &'a str,
    manifest: Value,
    /// The path of the file of tests, from the folder.
    test: &'a str,
}

impl Package<'_> {
    /// The first that names settings in a folder around the test, as `jest --config test/e2e.json` does. Else `test`.
    fn script(&self) -> &str {
        let scripts = self.manifest["scripts"].as_object().into_iter().flatten();
        let mut of_tests = scripts.filter(|(name, _)| name.starts_with("test")).filter_map(|(_, it)| it.as_str());
        let has_settings_around = |script: &&str| {
            let settings = script.split([' ', '=']).skip_while(|word| !matches!(*word, "--config" | "-c")).nth(1);
            let folder = paths::folder(settings.unwrap_or_default().trim_start_matches("./"));
            !folder.is_empty() && self.test.starts_with(&format!("{folder}/"))
        };
        of_tests.find(has_settings_around).or(self.manifest["scripts"]["test"].as_str()).unwrap_or_default()
    }

    fn starts(&self, runner: &Runner) -> bool {
        !runner.word.is_empty()
            && self.script().split_whitespace().any(|word| word.rsplit('/').next() == Some(runner.word))
    }

    fn has_settings(&self, place: Place, runner: &Runner) -> bool {
        let has_file = |ending: &&str| place.has(self.folder, &format!("{}{ending}", runner.settings));
        !self.manifest[runner.package].is_null() || !runner.settings.is_empty() && SETTINGS_ENDINGS.iter().any(has_file)
    }

    fn depends_on(&self, runner: &Runner) -> bool {
        ["devDependencies", "dependencies"].iter().any(|list| !self.manifest[list][runner.package].is_null())
    }

    fn start(&self, runner: &Runner) -> Start {
        if !self.starts(runner) {
            return Start::new(self.folder, runner.program, runner.arguments);
        }
        // Only the script knows the variables that it sets, or Node's flags for ES modules.
        let script = self.script();
        let sets_variable =
            script.split_whitespace().take_while(|word| *word != runner.word).any(|word| word.contains('='));
        let is_usual = self.manifest["scripts"]["test"] == script;
        if runner.word == "jest"
            && is_usual
            && (sets_variable || script.contains("--experimental"))
            && !script.contains(['&', ';'])
        {
            return Start::new(self.folder, "npm test --", runner.arguments);
        }
        let own = script.split("&&").find(|command| command.contains(runner.word)).unwrap_or_default();
        let words: Vec<&str> = own.split([' ', '=']).map(|word| word.trim_matches(['"', '\''])).collect();
        let is_taken_over = |pair: &&[&str]| !pair[0].is_empty() && runner.flags.split(' ').any(|flag| flag == pair[0]);
        let flags = words.windows(2).filter(is_taken_over).flatten().map(|word| (*word).to_owned());
        let exit = (runner.word == "mocha" && words.contains(&"--exit")).then(|| "--exit".to_owned());
        Start::new(self.folder, runner.program, runner.arguments).with(flags).with(exit)
    }
}

pub fn start(place: Place) -> Option<Start> {
    let package = |folder| {
        let manifest = place.read(folder, "package.json").and_then(|text| serde_json::from_str(&text).ok());
        Package { folder, manifest: manifest.unwrap_or_default(), test: below(folder, place.file.path()) }
    };
    let packages: Vec<Package> = place.folders().map(package).collect();
    let text = place.text();
    let imports = |runner: &&Runner| {
        !runner.module.is_empty()
            && ['"', '\''].iter().any(|quote| text.contains(&format!("{quote}{}{quote}", runner.module)))
    };
    let is_of_cypress = place.file.path().contains(".cy.") || place.file.path().split('/').any(|it| it == "cypress");
    let imported = RUNNERS
        .iter()
        .find(imports)
        .or(is_of_cypress.then_some(&CYPRESS))
        .or(is_of_playwright(place).then_some(&PLAYWRIGHT));
    let candidates: Vec<&Runner> = imported.map_or(RUNNERS.iter().collect(), |runner| vec![runner]);
    for package in &packages {
        let started = candidates.iter().find(|runner| package.starts(runner));
        let runner = started
            .or_else(|| candidates.iter().find(|runner| package.has_settings(place, runner)))
            .or_else(|| candidates.iter().find(|runner| package.depends_on(runner)));
        if let Some(runner) = runner {
            return Some(package.start(runner));
        }
    }
    imported.map(|runner| Start::new("", runner.program, runner.arguments))
}

/// Its `test` is often extended in a file of fixtures.
fn is_of_playwright(place: Place) -> bool {
    let index = place.view.index;
    let mut files = place.file.dependencies.iter().filter_map(|&(id, _)| index.file(id)).chain([place.file]);
    files.any(|file| file.links.packages.iter().any(|package| **package == *PLAYWRIGHT.package))
        || place.text().contains(PLAYWRIGHT.module)
}

fn files(batch: &Batch) -> Vec<Vec<String>> {
    vec![batch.files()]
}

fn cypress(batch: &Batch) -> Vec<Vec<String>> {
    let files = batch.each(|test| batch.relative(test.file.path()));
    vec![option("--spec", (!files.is_empty()).then(|| files.join(",")))]
}

fn titles(batch: &Batch, flag: &str) -> Vec<String> {
    // `test.each` fills its title in.
    let is_fixed = batch.tests.iter().all(|test| !test.name.unwrap_or_default().contains(['%', '$']));
    option(flag, batch.any_name().filter(|_| is_fixed).map(|names| names + "$"))
}

fn files_and_titles(batch: &Batch) -> Vec<Vec<String>> {
    vec![[batch.files(), titles(batch, "-t")].concat()]
}

fn jest(batch: &Batch) -> Vec<Vec<String>> {
    let files = batch.each(|test| batch.relative(test.file.path()));
    if files.is_empty() {
        return vec![batch.files()];
    }
    vec![[vec!["--runTestsByPath".to_owned()], files, titles(batch, "-t")].concat()]
}

fn mocha(batch: &Batch) -> Vec<Vec<String>> {
    // It takes only the `.js` files of a folder, so each file is named however many they are.
    let mut files: Vec<String> = batch.tests.iter().map(|test| batch.relative(test.file.path())).collect();
    files.dedup();
    vec![[files, titles(batch, "-g")].concat()]
}
