use naksh_syntax::Catalog;

#[test]
fn every_rule_names_a_node_of_some_grammar_that_uses_it() {
    let catalog = Catalog::new(&[], &Default::default()).unwrap();
    let unknown =
        |name: &str| catalog.languages()[catalog.position(name).unwrap()].unknown_rule_names().unwrap().to_vec();
    let mut faults = Vec::new();
    for language in catalog.languages() {
        // These share a file of rules with a richer grammar.
        let richer = match language.name.as_str() {
            "javascript" | "typescript" | "vue" | "svelte" => "tsx",
            "tsx" => "typescript",
            "c" => "cpp",
            "cpp" => "c",
            own => own,
        };
        let strays = unknown(&language.name).into_iter().filter(|name| unknown(richer).contains(name));
        faults
            .extend(strays.filter(|name| name != "field_definition").map(|name| format!("{}: {name}", language.name)));
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn every_prelude_parses_cleanly() {
    let catalog = Catalog::new(&[], &Default::default()).unwrap();
    let folders = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../grammars")).unwrap();
    let files = folders.flat_map(|folder| std::fs::read_dir(folder.unwrap().path()).into_iter().flatten());
    let preludes = files.map(|file| file.unwrap().path()).filter(|path| path.file_stem().unwrap() == "prelude");
    let broken = preludes.filter(|path| {
        let text = std::fs::read_to_string(path).unwrap();
        let language = &catalog.languages()[catalog.detect(path.to_str().unwrap(), &text).unwrap()];
        language.parse(&text).unwrap().has_syntax_errors
    });
    assert_eq!(broken.collect::<Vec<_>>(), [""; 0].map(std::path::PathBuf::from));
}
