//! RSpec, and minitest with or without Rails.

use super::{Batch, Place, Start, option};

pub fn start(place: Place) -> Option<Start> {
    let folder = place.nearest(&["Gemfile", ".rspec", "Rakefile"]).unwrap_or_default();
    let bundled = |program: &str| {
        if place.has(folder, "Gemfile") { format!("bundle exec {program}") } else { program.to_owned() }
    };
    let has_minitest_specs = !place.has(folder, ".rspec") && place.text().contains("minitest");
    if place.file.stem().ends_with("_spec") && !has_minitest_specs {
        return Some(Start::new(folder, &bundled("rspec"), by_line));
    }
    if place.has(folder, "bin/rails") {
        return Some(Start::new(folder, "bin/rails test", by_line));
    }
    Some(Start::new(folder, &bundled("ruby -Ilib -Itest"), minitest))
}

/// An inherited test has no line in its class's file.
fn by_line(batch: &Batch) -> Vec<Vec<String>> {
    vec![batch.paths(|test, name| {
        let is_here = test.class.is_empty() || test.file.symbols().iter().any(|symbol| symbol.is_named(name));
        if is_here { format!(":{}", test.line) } else { String::new() }
    })]
}

/// `ruby` runs one file, and `-r` loads the others.
fn minitest(batch: &Batch) -> Vec<Vec<String>> {
    let mut files: Vec<String> = batch.tests.iter().map(|test| batch.relative(test.file.path())).collect();
    files.dedup();
    let last = files.pop();
    let are_methods = batch.tests.iter().all(|test| !test.class.is_empty());
    let names = batch.any_name().filter(|_| are_methods).map(|names| format!("/^{names}$/"));
    let others = files.into_iter().flat_map(|file| ["-r".to_owned(), format!("./{file}")]);
    vec![others.chain(last).chain(option("-n", names)).collect()]
}
