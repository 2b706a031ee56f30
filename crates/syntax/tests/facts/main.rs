//! What each language's rules make of a sample. `UPDATE_EXPECT=1` writes the `.facts` files again; read the change.

mod show;

use naksh_model::DefKind;
use naksh_syntax::{Catalog, Parsed};

fn parse(language: &str, text: &str) -> Parsed {
    let catalog = Catalog::new(&[], &Default::default()).unwrap();
    catalog.languages()[catalog.position(language).unwrap()].parse(text).unwrap()
}

fn check(language: &str) {
    let stem = format!("{}/tests/facts/{language}", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(format!("{stem}.sample")).unwrap();
    let parsed = parse(language, &text);
    assert!(!parsed.has_syntax_errors);
    expect_test::expect_file![format!("{stem}.facts")].assert_eq(&show::facts(&parsed, &text));
}

macro_rules! samples {
    ($($language:ident)*) => {$(
        #[test]
        fn $language() {
            check(stringify!($language));
        }
    )*};
}
samples!(bash c cpp csharp dart elixir go java javascript kotlin lua php prisma proto python ruby rust scala sql swift terraform tsx);

#[test]
fn a_package_of_very_many_parts_opens_few_namespaces() {
    let parsed = parse("java", &format!("package {}a;\nclass Last {{}}\n", "a.".repeat(100_000)));
    assert_eq!(parsed.facts.defs.iter().filter(|def| def.kind == DefKind::Module).count(), 63);
    assert_eq!(parsed.outline.symbols[0].name(), "Last");
}

#[test]
fn every_symbol_is_found_by_its_key() {
    let text: String = (0..500).map(|number| format!("#define M{number} 1\n")).collect();
    let outline = parse("c", &text).outline;
    assert_eq!(outline.symbols.len(), 500);
    for symbol in &outline.symbols {
        assert_eq!(outline.get(symbol.key).unwrap().name(), symbol.name());
    }
    assert!(outline.get(naksh_model::SymbolKey::FILE).is_none());
}

#[test]
fn syntax_errors_have_their_lines() {
    let lines = |language, text| -> Vec<u32> {
        parse(language, text).outline.syntax_errors.iter().map(|error| error.start_line).collect()
    };
    assert_eq!(lines("python", "a = 1\nb = 2\n"), [0; 0]);
    assert_eq!(lines("java", "class A {\n  void a() {}\n  int b = 1\n}\n"), [3]);
    assert_eq!(lines("typescript", "const a = 1;\nconst b = 1 +* 2;\nconst c = 3;\nf(1 2);\n"), [2, 4]);
}

#[test]
fn many_literals_of_one_type_are_that_type() {
    let words: Vec<String> = (0..3000).map(|number| format!("'w{number}'")).collect();
    let text = format!("type Word = {};\nconst words = [{}];\n", words[..500].join(" | "), words.join(", "));
    let shown = show::facts(&parse("typescript", &text), &text);
    assert!(shown.contains("Type Word File = any(String, exactly String'w"), "{shown}");
    assert!(shown.contains("= a Array<typeof a String>"), "{shown}");
}

#[test]
fn sql_that_is_cut_anywhere_costs_only_its_own_statement() {
    let catalog = Catalog::new(&[], &Default::default()).unwrap();
    let sql = &catalog.languages()[catalog.position("sql").unwrap()];
    let rest = format!("{}SELECT [é], `ü`, \"ß\", 'it\\'s' /* é */ FROM (SELECT $é$", include_str!("sql.sample"));
    for (end, _) in rest.char_indices() {
        let parsed = sql.parse(&format!("CREATE TABLE first (id int);\n{}", &rest[..end])).unwrap();
        assert_eq!(parsed.outline.symbols[1].path(), "first.id");
    }
}

#[test]
fn the_rows_of_a_dump_hide_no_statement() {
    let text =
        "COPY people (name) FROM stdin;\nO'Brien\n\\.\nCOPY pets FROM stdin;\n\\.\nCREATE INDEX by_name ON people;\n";
    let parsed = parse("sql", text);
    assert_eq!(Vec::from_iter(parsed.outline.symbols.iter().map(|symbol| symbol.name())), ["by_name"]);
    assert!(!names_used(&parsed).contains(&"O"));
}

fn names_used(parsed: &Parsed) -> Vec<&str> {
    parsed.facts.uses.iter().map(|mention| parsed.facts.names.text(mention.name)).collect()
}

#[test]
fn a_template_may_be_named_by_a_variable_in_any_script() {
    assert_eq!(names_used(&parse("jinja", "{% include данные %}")), ["данные"]);
    assert_eq!(names_used(&parse("gotemplate", "{{template данные}}")), [""; 0]);
}

#[test]
fn thymeleaf_inlines_with_either_bracket_in_any_order() {
    assert_eq!(names_used(&parse("thymeleaf", "<p>[(${first})] [[${second}]]</p>")), ["first", "second"]);
}
