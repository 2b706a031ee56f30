//! `go test`, with the tags that a file is built under.

use super::{Batch, Place, Start, below, option};

/// The tags that the toolchain sets itself, as `go tool dist list` and `go help buildconstraint` give them.
const BUILT_IN_TAGS: &str = "aix android darwin dragonfly freebsd illumos ios js linux netbsd openbsd plan9 solaris \
    wasip1 windows zos unix 386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm \
    cgo gc gccgo race msan asan";

pub fn start(place: Place) -> Option<Start> {
    let tags = tags_of(&place.text());
    let tags = option("-tags", (!tags.is_empty()).then(|| tags.join(",")));
    Some(Start::new(place.nearest(&["go.mod"]).unwrap_or_default(), "go test", arguments).with(tags))
}

/// Those that its constraint asks for, and does not rule out.
fn tags_of(text: &str) -> Vec<String> {
    let mut head = text.lines().take_while(|line| !line.starts_with("package "));
    let constraint = head.find_map(|line| line.strip_prefix("//go:build ").or(line.strip_prefix("// +build ")));
    let mut tags = Vec::new();
    let mut is_in_negation = false;
    for word in constraint.unwrap_or_default().split([' ', '&', '|', ',']) {
        is_in_negation |= word.contains("!(");
        let tag = word.trim_matches(['(', ')']);
        let is_built_in = tag.starts_with("go1.") || BUILT_IN_TAGS.split_whitespace().any(|known| known == tag);
        if !tag.is_empty() && !tag.starts_with('!') && !is_in_negation && !is_built_in {
            tags.push(tag.to_owned());
        }
        is_in_negation &= !word.ends_with(')');
    }
    tags
}

fn arguments(batch: &Batch) -> Vec<Vec<String>> {
    let mut words = batch.each(|test| format!("./{}", below(batch.folder, test.file.folder())));
    if words.is_empty() {
        words.push("./...".into());
    }
    // The methods of a suite are run by a function that does not name them.
    if batch.tests.iter().all(|test| test.class.is_empty()) {
        words.extend(option("-run", batch.any_name().map(|names| format!("^{names}$"))));
    }
    vec![words]
}
