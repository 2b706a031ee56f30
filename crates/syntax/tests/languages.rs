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
fn the_rules_of_flow_and_taint_load_and_name_only_nodes_of_their_grammars() {
    let catalog = Catalog::new(&[], &Default::default()).unwrap();
    let with_flow = || catalog.languages().iter().filter(|language| language.has_flow());
    assert_eq!(with_flow().count(), 7);
    for language in with_flow() {
        // Related grammars share a file.
        let relatives = || with_flow().filter(|other| other.dialect().modules == language.dialect().modules);
        let is_stray = |name: &&String| relatives().all(|other| other.unknown_flow_names().unwrap().contains(name));
        let strays: Vec<&String> = language.unknown_flow_names().unwrap().iter().filter(is_stray).collect();
        assert_eq!(strays, [""; 0], "{}", language.name);
    }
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

#[test]
fn typescript_that_the_grammar_lacks_hides_no_definition() {
    let catalog = Catalog::new(&[], &Default::default()).unwrap();
    let samples = [
        "const f: {\n  <A>(a: A): A\n  <A, B>(a: A): B // b\n  /** c */\n  <\n    C\n  >(c: C): Box<C>\n  <D>(d: D): D\n} = g",
        "interface Many<in out A, in B, out C, D, out E> {}",
        "type Quoted<A extends string> = `a \\`${A}\\` b`\nconst slash = `\\\\`",
        // These need no help, and a semicolon would break them.
        "const h: H = make(\n  // note: generic\n  <A,>(a: A) => a,\n  () =>\n    <A,>(a: A) => a\n)",
        "function i\n  <A>(a: A) {}",
    ];
    for (name, sample) in ["typescript", "tsx"].into_iter().flat_map(|name| samples.map(|sample| (name, sample))) {
        let text = format!("{sample}\nfunction last() {{}}\n");
        let parsed = catalog.languages()[catalog.position(name).unwrap()].parse(&text).unwrap();
        assert!(!parsed.has_syntax_errors, "{name}: {sample}");
        assert_eq!(parsed.outline.symbols.last().unwrap().name(), "last");
    }
}

#[test]
fn the_defaults_of_pythons_type_parameters_are_no_syntax_errors() {
    let catalog = Catalog::new(&[], &Default::default()).unwrap();
    let python = &catalog.languages()[catalog.position("python").unwrap()];
    for text in [
        "class Box[T = int]: ...\n",
        "def f[A, B: list[int] = list[int], *C = *tuple[int, str], **D = ...](a: A = 1): ...\n",
        "type Pair[\n    T = int,\n] = tuple[T, T]\n",
        "type Pair[T] = tuple[T, T]\n",
    ] {
        assert!(!python.parse(text).unwrap().has_syntax_errors, "{text}");
    }
}

#[test]
fn every_made_up_name_in_a_rule_is_known_to_the_resolver_or_the_prelude() {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../../grammars");
    let mut strays = Vec::new();
    for folder in std::fs::read_dir(root).unwrap().map(|folder| folder.unwrap().path()) {
        let Ok(rules) = std::fs::read_to_string(folder.join("facts.rules")) else { continue };
        let home = if folder.ends_with("javascript") { folder.with_file_name("typescript") } else { folder };
        let files = std::fs::read_dir(&home).unwrap().map(|file| file.unwrap().path());
        let preludes = files.filter(|path| path.file_stem().unwrap() == "prelude");
        let prelude: String = preludes.map(|path| std::fs::read_to_string(path).unwrap()).collect();
        for (name, after) in rules.split("\"__").skip(1).filter_map(|rest| rest.split_once('"')) {
            let name = format!("__{name}");
            let is_made_up = after.starts_with([')', ',']) && !name.ends_with("__") && name != "__index";
            if is_made_up
                && !prelude.contains(&name)
                && naksh_model::LangItem::ALL.iter().all(|item| item.text() != name)
            {
                strays.push(format!("{}: {name}", home.display()));
            }
        }
    }
    assert_eq!(strays, [""; 0]);
}

#[test]
fn work_that_grows_with_the_square_of_a_file_is_stopped_by_its_count() {
    let catalog = Catalog::new(&[], &Default::default()).unwrap();
    let python = &catalog.languages()[catalog.position("python").unwrap()];
    // The lexer reads to the end of a run of comments from each line of it.
    let comments =
        |lines: usize| format!("def f():\n    a = 1\n{}    b = 2\n", "    # a line of comment\n".repeat(lines));
    assert!(python.parse(&comments(1000)).is_ok());
    assert!(matches!(python.parse(&comments(20_000)), Err(naksh_syntax::ParseError::TooCostly)));
}

#[test]
fn a_bracket_ends_the_last_of_gos_declarations() {
    let catalog = Catalog::new(&[], &Default::default()).unwrap();
    let go = &catalog.languages()[catalog.position("go").unwrap()];
    let is_sound = |code: &str| go.parse(&format!("package a\n{code}\n")).unwrap().outline.syntax_errors.is_empty();
    for code in
        ["const ( X T = iota; Y )", "const (C = 1)", "var (d int)", "var (d int; e = 2)", "const (\n H = iota\n I)"]
    {
        assert!(is_sound(code), "{code}");
    }
    for code in ["const ( X = 1 Y = 2 )", "const ( X = ; Y )", "const ( X = 1; Y", "var ( x )"] {
        assert!(!is_sound(code), "{code}");
    }
}
