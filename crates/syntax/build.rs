//! A release embeds `grammars/`, and must be built again when a file is added there.

fn main() {
    let is_release = std::env::var("PROFILE").is_ok_and(|profile| profile == "release");
    println!("cargo::rerun-if-changed={}", if is_release { "../../grammars" } else { "build.rs" });
}
