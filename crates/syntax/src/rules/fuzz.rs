//! Whatever is done to a rule, it compiles or gives an error that names its line. `FUZZ_ROUNDS` makes the run longer.

use xxhash_rust::xxh3::xxh3_64;

use super::{Verb, compile};
use crate::data;

const ODD_TEXTS: [&str; 16] =
    ["ERROR ", "(", ")", "\"", "'", "[-", "{", "}", "é", "99999999999", "|", "= ", "when ", "let ", ",", "$"];

#[test]
fn a_rule_for_a_syntax_error_is_refused() {
    let problem = compile::<Verb>(&tree_sitter_python::LANGUAGE.into(), &[("rules", "ERROR = nothing()")]).err();
    assert_eq!(problem.unwrap(), "rules:1: a syntax error can have no rule");
}

#[test]
fn a_mangled_rule_compiles_or_is_an_error() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(2000, |rounds| rounds.parse().unwrap());
    let texts = data::names().filter(|name| name.ends_with(".rules")).filter_map(data::file);
    let lines: Vec<&str> = texts.flat_map(str::lines).filter(|line| line.contains(" = ")).collect();
    let grammar = tree_sitter_python::LANGUAGE.into();
    let mut draws = 0u64..;
    let mut below = |limit: usize| xxh3_64(&draws.next().unwrap().to_le_bytes()) as usize % limit;
    let mut refused = 0;
    for _ in 0..rounds {
        let mut rule = lines[below(lines.len())].to_owned();
        for _ in 0..1 + below(3) {
            let start = rule.floor_char_boundary(below(rule.len() + 1));
            let end = rule.floor_char_boundary(start + below(6));
            let other = lines[below(lines.len())];
            let splice = &other[other.floor_char_boundary(below(other.len()))..];
            rule.replace_range(start..end, ["", ODD_TEXTS[below(ODD_TEXTS.len())], splice][below(3)]);
        }
        if let Err(problem) = compile::<Verb>(&grammar, &[("rules", &rule)]) {
            assert!(problem.starts_with("rules:1: "), "{rule}: {problem}");
            refused += 1;
        }
    }
    assert!(rounds / 10 < refused && refused < rounds, "{refused}");
}
