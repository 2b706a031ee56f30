use std::env;
use std::path::PathBuf;

fn main() {
    // A release embeds `grammars/`, and must be built again when a file is added there.
    if env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        println!("cargo::rerun-if-changed=../../grammars");
    }
    // It needs the private headers of the very tree-sitter that is linked.
    let source = "src/tree/internals.c";
    let include = PathBuf::from(env::var_os("DEP_TREE_SITTER_INCLUDE").expect("tree-sitter names its headers"));
    println!("cargo::rerun-if-changed={source}");
    cc::Build::new().std("c11").include(&include).include(include.join("../src")).file(source).compile("naksh-tree");
}
