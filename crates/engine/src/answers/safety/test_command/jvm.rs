//! Maven and Gradle, through the project's wrapper if it has one, and sbt.

use naksh_ide::Test;
use naksh_model::{SymbolKey, SymbolKind};

use super::{Batch, MAX_NAMED, Place, Start, below};

const GRADLE_BUILDS: [&str; 2] = ["build.gradle", "build.gradle.kts"];
const GRADLE_SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];

pub fn start(place: Place) -> Option<Start> {
    let program = |folder, wrapper: &str, installed: &str| {
        if place.has(folder, wrapper) { format!("./{wrapper}") } else { installed.to_owned() }
    };
    if let Some(root) = place.folders().filter(|folder| place.has(folder, "build.sbt")).last() {
        return Some(Start::new(root, "sbt", sbt));
    }
    if let Some(root) = place.folders().filter(|folder| place.has(folder, "pom.xml")).last() {
        let command = format!("{} test -Dsurefire.failIfNoSpecifiedTests=false", program(root, "mvnw", "mvn"));
        return Some(Start::new(root, &command, maven));
    }
    let project = place.nearest(&GRADLE_BUILDS)?;
    let root = place.nearest(&GRADLE_SETTINGS).unwrap_or(project);
    // A subproject may be set up by the root's file alone.
    let (project, source_set) = match below(root, place.file.path()).rsplit_once("src/") {
        Some((above, rest)) => (above.trim_end_matches('/'), rest.split('/').next().unwrap_or_default()),
        None => (below(root, project), "test"),
    };
    let folder = naksh_resolve::paths::join(root, project);
    let is_android = place.has(&folder, "src/main/AndroidManifest.xml");
    let task = match source_set {
        "test" if is_android => "testDebugUnitTest",
        "commonTest" => "jvmTest",
        // These need a device, and take no filter.
        "androidTest" => return None,
        name if name.ends_with("Test") => name,
        _ => "test",
    };
    // Without its project, the task runs in every one, and fails in those where no test matches.
    let path = if project.is_empty() { format!(":{task}") } else { format!(":{}:{task}", project.replace('/', ":")) };
    Some(Start::new(root, &program(root, "gradlew", "gradle"), gradle).with([path]))
}

/// A class and its test, or else the file's classes with those nested in them.
fn selectors(batch: &Batch, mark: &str) -> Vec<String> {
    let selector = |test: &Test| match batch.name(test).filter(|name| is_plain(test, name)) {
        Some(name) => format!("{}{mark}{name}", test.class),
        None => {
            let has_class_of_its_name = test.file.symbols().iter().any(|symbol| symbol.is_named(test.file.stem()));
            let first =
                test.file.symbols().iter().find(|symbol| symbol.parent == SymbolKey::FILE && !has_class_of_its_name);
            let own = test.class.split('.').next().filter(|class| !class.is_empty());
            format!("{}*", own.or(first.map(|class| class.name())).unwrap_or(test.file.stem()))
        }
    };
    batch.each(selector)
}

/// JUnit 4 adds the parameters of a class to the names of its tests.
fn is_plain(test: &Test, name: &str) -> bool {
    let is_parameterized = test.file.mentions(naksh_model::Name::of("Parameterized")) > 0;
    !test.class.is_empty() && !test.class.contains('.') && !name.contains([' ', '`']) && !is_parameterized
}

fn maven(batch: &Batch) -> Vec<Vec<String>> {
    let selectors = selectors(batch, "#");
    vec![Vec::from_iter((!selectors.is_empty()).then(|| format!("-Dtest={}", selectors.join(","))))]
}

fn gradle(batch: &Batch) -> Vec<Vec<String>> {
    vec![selectors(batch, ".").into_iter().flat_map(|selector| ["--tests".to_owned(), selector]).collect()]
}

/// Each framework picks single tests in its own way, so whole classes are run.
fn sbt(batch: &Batch) -> Vec<Vec<String>> {
    let mut classes = Vec::new();
    for test in &batch.tests {
        let tops = test.file.symbols().iter().filter(|symbol| symbol.parent == SymbolKey::FILE);
        classes
            .extend(tops.filter(|symbol| symbol.kind == SymbolKind::Class).map(|class| format!("*{}", class.name())));
    }
    classes.sort_unstable();
    classes.dedup();
    let is_all = classes.is_empty() || classes.len() > MAX_NAMED;
    vec![vec![if is_all { "test".to_owned() } else { format!("testOnly {}", classes.join(" ")) }]]
}
