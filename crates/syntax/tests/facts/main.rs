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

#[test]
fn a_signature_ends_where_the_body_begins() {
    let mut wrong = Vec::new();
    for (language, text, expected) in [
        ("python", "def f(): pass", "def f()"),
        ("python", "def f(a: int = 1, *b) -> dict[str, int]: return {}", "def f(a: int = 1, *b) -> dict[str, int]"),
        ("python", "def f[T](): pass", "def f[T]()"),
        ("python", "class A(B): pass", "class A(B)"),
        ("python", "class A: pass", "class A"),
        ("python", "f = lambda a, b: a", "f = lambda a, b"),
        ("python", "f = lambda: 1", "f = lambda"),
        ("ruby", "def f(a) = a + 1", "def f(a)"),
        ("ruby", "def f = 1", "def f"),
        ("ruby", "def f; 1; end", "def f"),
        ("ruby", "def f(a, b: 1) a end", "def f(a, b: 1)"),
        ("ruby", "def f a, b\n  a\nend", "def f a, b"),
        ("ruby", "class A < B::C; end", "class A < B::C"),
        ("kotlin", "fun f(a: Int = 1) = a", "fun f(a: Int = 1)"),
        ("kotlin", "fun f(): Int = 1", "fun f(): Int"),
        ("kotlin", "class A(a: Int): B(a)", "class A(a: Int): B(a)"),
        ("scala", "def f = 1", "def f"),
        ("scala", "def f(a: Int)(b: Int): Int => Int = c => a", "def f(a: Int)(b: Int): Int => Int"),
        ("lua", "function f(a) return a end", "function f(a)"),
        ("lua", "local f = function() return 1 end", "local f = function()"),
        ("elixir", "def f(a), do: a", "def f(a)"),
        ("elixir", "def f(a) when a == 1, do: a", "def f(a) when a == 1"),
        ("elixir", "def f(a) when a > 1 do a end", "def f(a) when a > 1"),
        ("elixir", "def f do\n  1\nend", "def f"),
        ("javascript", "const f = a => a + 1", "const f = a =>"),
        ("javascript", "const f = async () => g()", "const f = async () =>"),
        ("typescript", "const f = (a: A): (() => B) => () => a", "const f = (a: A): (() => B) =>"),
        ("typescript", "const f: () => void = () => {}", "const f: () => void = () =>"),
        ("typescript", "function f(a): a is B {}", "function f(a): a is B"),
        ("csharp", "class A { int F<T>() where T : B => 1; }", "int F<T>() where T : B"),
        ("dart", "int f(int a) => a;", "int f(int a)"),
        ("php", "<?php function f(): static {}", "function f(): static"),
        ("rust", "fn f<T>() where T: A<B = u8> {}", "fn f<T>() where T: A<B = u8>"),
        ("cpp", "struct A { void f() = delete; };", "void f() = delete"),
        ("cpp", "struct A { virtual void f() = 0; };", "virtual void f() = 0"),
    ] {
        let outline = parse(language, &format!("{text}\n")).outline;
        let function = outline.symbols.iter().find(|symbol| symbol.kind.is_callable());
        let signature = function.or(outline.symbols.first()).map(|symbol| symbol.signature());
        if signature != Some(expected) {
            wrong.push(format!("{language}: {text} gives {signature:?}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
