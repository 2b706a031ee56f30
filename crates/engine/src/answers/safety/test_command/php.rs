//! PHPUnit and Pest.

use naksh_resolve::paths;

use super::{Batch, Place, Start, option};

pub fn start(place: Place) -> Option<Start> {
    let folder = place.nearest(&["phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml", "composer.json"])?;
    // PHPUnit refuses to run in a project that has Pest.
    if place.says(folder, "composer.json", "\"pestphp/pest\"") {
        return Some(Start::new(folder, "vendor/bin/pest", pest));
    }
    let is_installed = place.has(folder, "vendor/bin/phpunit") || place.says(folder, "composer.json", "phpunit");
    let program = if is_installed || place.has(folder, "composer.lock") { "vendor/bin/phpunit" } else { "phpunit" };
    Some(Start::new(folder, program, phpunit))
}

fn pest(batch: &Batch) -> Vec<Vec<String>> {
    vec![batch.files()]
}

/// Before version 10 it takes one path, so several files are chosen by their classes.
fn phpunit(batch: &Batch) -> Vec<Vec<String>> {
    let first = batch.tests[0].file.path();
    let holds_all = |path: &&str| {
        let prefix = format!("{path}/");
        batch.tests.iter().all(|test| test.file.path() == *path || test.file.path().starts_with(&prefix))
    };
    let path = std::iter::once(first).chain(paths::ancestors(first)).find(holds_all).unwrap_or_default();
    let clauses = batch.each(|test| match batch.name(test) {
        Some(name) => format!(r"{}::{name}\b", naksh_model::last_name(&test.class)),
        None => format!("{}::", regex::escape(test.file.stem())),
    });
    let is_needed = !clauses.is_empty() && (path != first || batch.whole.is_empty());
    let filter = option("--filter", is_needed.then(|| format!(r"/\b({})/", clauses.join("|"))));
    let path = Some(batch.relative(path)).filter(|path| !path.is_empty());
    vec![filter.into_iter().chain(path).collect()]
}
