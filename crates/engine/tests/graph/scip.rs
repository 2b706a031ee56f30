//! What is exported as SCIP, and that it keeps the rules of `scip.proto` and of `scip lint`.

use std::collections::BTreeSet;
use std::fs;

use protobuf::{CodedInputStream, Message};
use scip::symbol::{format_symbol, parse_symbol};
use scip::types::symbol_information::Kind;
use scip::types::{Document, Index, Occurrence, PositionEncoding, SymbolInformation, SymbolRole, TextEncoding};
use serde_json::json;

use crate::support::Project;

const DEFINITION: i32 = SymbolRole::Definition as i32;
const FORWARD: i32 = SymbolRole::ForwardDefinition as i32;

/// The index of a project, once it has been held to every rule.
fn export(project: &Project) -> Index {
    let out = project.root.with_file_name("index.scip");
    project.workspace.refresh(None).unwrap();
    project.workspace.ask("export_scip", json!({"out": out, "version": "1.2.3"})).unwrap();
    let bytes = fs::read(out).unwrap();
    let mut stream = CodedInputStream::from_bytes(&bytes);
    let mut fields = Vec::new();
    while let Some(tag) = stream.read_raw_tag_or_eof().unwrap() {
        fields.push(tag >> 3);
        stream.read_bytes().unwrap();
    }
    assert!(fields[0] == 1 && !fields[1..].contains(&1), "the metadata comes first, and once");
    let index = Index::parse_from_bytes(&bytes).unwrap();
    lint(project, &index);
    index
}

fn lint(project: &Project, index: &Index) {
    assert_eq!(index.metadata.tool_info.version, "1.2.3");
    assert_eq!(index.metadata.text_document_encoding, TextEncoding::UTF8.into());
    assert_eq!(url::Url::parse(&index.metadata.project_root).unwrap().to_file_path().unwrap(), project.root);
    let all = || index.documents.iter().flat_map(|document| &document.symbols);
    let mut known = BTreeSet::new();
    for SymbolInformation { symbol, .. } in all().chain(&index.external_symbols) {
        assert!(known.insert(symbol), "{symbol} is described twice");
        assert_eq!(&format_symbol(parse_symbol(symbol).unwrap()), symbol, "it is not canonical");
    }
    for information in all() {
        let mut related = BTreeSet::new();
        for relationship in &information.relationships {
            assert!(known.contains(&relationship.symbol) && related.insert(&relationship.symbol));
            assert!(relationship.is_implementation, "a relationship needs a flag");
        }
    }
    let mut paths = BTreeSet::new();
    for document in &index.documents {
        let path = &document.relative_path;
        assert!(paths.insert(path) && path.split('/').all(|part| !["", ".", ".."].contains(&part)), "{path}");
        assert!(fs::symlink_metadata(project.root.join(path)).unwrap().is_file());
        assert_eq!(document.position_encoding, PositionEncoding::UTF16CodeUnitOffsetFromLineStart.into());
        let mut places = BTreeSet::new();
        for occurrence in &document.occurrences {
            assert!(known.contains(&occurrence.symbol), "{} is not described", occurrence.symbol);
            assert!(places.insert((&occurrence.symbol, &occurrence.range)), "{occurrence:?} is there twice");
            assert_ne!(occurrence.symbol_roles & (DEFINITION | FORWARD), DEFINITION | FORWARD);
            lint_ranges(occurrence);
        }
        for SymbolInformation { symbol, .. } in &document.symbols {
            let defines = |it: &Occurrence| it.symbol == *symbol && it.symbol_roles & (DEFINITION | FORWARD) != 0;
            assert!(document.occurrences.iter().any(defines), "{symbol} is defined nowhere");
        }
    }
}

fn lint_ranges(it: &Occurrence) {
    let (line, lines) = (it.single_line_range(), it.multi_line_range());
    let typed = match it.has_single_line_range() {
        true => vec![line.line, line.start_character, line.end_character],
        false => vec![lines.start_line, lines.start_character, lines.end_line, lines.end_character],
    };
    assert_eq!(it.range, typed);
    assert_eq!(it.enclosing_range.len() == 3, it.has_single_line_enclosing_range());
    assert_eq!(it.enclosing_range.len() == 4, it.has_multi_line_enclosing_range());
    let (start, end) = ends(&it.range);
    assert!(start <= end);
    if !it.enclosing_range.is_empty() {
        assert!(ends(&it.enclosing_range).0 <= start && end <= ends(&it.enclosing_range).1, "{it:?}");
    }
}

fn ends(range: &[i32]) -> ((i32, i32), (i32, i32)) {
    ((range[0], range[1]), (range[if range.len() == 3 { 0 } else { 2 }], range[range.len() - 1]))
}

fn document<'i>(index: &'i Index, path: &str) -> &'i Document {
    index.documents.iter().find(|document| document.relative_path == path).unwrap()
}

fn information<'i>(index: &'i Index, ending: &str) -> &'i SymbolInformation {
    let mut all = index.documents.iter().flat_map(|document| &document.symbols);
    all.find(|it| it.symbol.ends_with(ending)).unwrap_or_else(|| panic!("no symbol ends in {ending}"))
}

/// The ranges in a file of the symbol that has this ending.
fn ranges(index: &Index, path: &str, ending: &str) -> Vec<Vec<i32>> {
    let own = document(index, path).occurrences.iter().filter(|it| it.symbol.ends_with(ending));
    own.map(|it| it.range.clone()).collect()
}

#[test]
fn definitions_proven_uses_and_implementations_are_exported() {
    let index = export(&Project::new(
        r#"
=== package.json
{"name": "@acme/shop", "version": "2.0.1"}
=== src/animal.ts
export interface Animal { sound(): string }
/**
 * It barks.
 * Loudly.
 */
export class Dog implements Animal {
  sound() { return "woof"; }
}
=== src/main.ts
import { Dog } from "./animal";
new Dog().sound();
export const guess = (it: any) => it.sound();
class Puppy extends Dog {}
"#,
    ));
    let dog = information(&index, "Dog#");
    assert_eq!(dog.symbol, "nakshastramcp npm @acme/shop 2.0.1 src/`animal.ts`/Dog#");
    assert_eq!((dog.kind, &dog.documentation[..]), (Kind::Class.into(), &["It barks.\nLoudly.".to_owned()][..]));
    assert!(dog.signature_documentation.text.contains("class Dog implements Animal"));
    assert_eq!(dog.signature_documentation.language, "TypeScript");
    assert!(matches!(&dog.relationships[..], [only] if only.symbol.ends_with("Animal#") && !only.is_reference));
    let sound = &information(&index, "Dog#sound().").relationships;
    assert!(matches!(&sound[..], [only] if only.symbol.ends_with("Animal#sound().") && only.is_reference));
    let defined = document(&index, "src/animal.ts").occurrences.iter().find(|it| it.symbol == dog.symbol).unwrap();
    assert_eq!((&defined.range[..], &defined.enclosing_range[..]), (&[5, 13, 16][..], &[1, 0, 7, 1][..]));
    assert_eq!(ranges(&index, "src/main.ts", "Dog#"), [[0, 9, 12], [1, 4, 7], [3, 20, 23]]);
    assert_eq!(information(&index, "Puppy#").relationships.len(), 2);
    assert_eq!(ranges(&index, "src/main.ts", "sound()."), [[1, 10, 15]]);
}

#[test]
fn positions_count_as_editors_do_and_secrets_stay_out() {
    let project = Project::new("");
    let key = ["ghp", "Zq8LmN3vXr7TbW2yKd9HsF4jCa6PeU1oGi5R"].join("_");
    let text = format!(
        "\u{feff}def größe(): pass\r\ns = '🚀é'; größe()\r\n# Try {key}\r\n\
         def pay(token='{key}', size=größe()):\r\n    pass\r\ndef log():\r\n    '''Uses {key}'''\r\nKEY = '{key}'\r\n"
    );
    project.write("odd `name`.py", &text);
    let index = export(&project);
    assert_eq!(ranges(&index, "odd `name`.py", "`größe`()."), [[0, 4, 9], [1, 11, 16], [3, 63, 68]]);
    assert!(information(&index, "pay().").documentation[0].starts_with("Try "));
    assert!(information(&index, "log().").documentation[0].starts_with("Uses "));
    assert!(!format!("{index:?}").contains(&key[8..]));
}

#[test]
fn every_ecosystem_names_its_package_and_repeats_are_told_apart() {
    let index = export(&Project::new(
        r#"
=== rust/Cargo.toml
[package]
name = "ledger"
version.workspace = true
[workspace.package]
version = "0.3.0"
=== rust/src/lib.rs
pub trait Shape { fn area(&self) -> u32; }
pub struct Square;
impl Shape for Square { fn area(&self) -> u32 { 1 } }
macro_rules! make { ($name:ident) => { fn $name() {} } }
make!(made);
=== go/go.mod
module example.com/books
=== go/book.go
package books
type Reader interface { Read() }
type Book struct{}
func (b Book) Read() {}
=== java/pom.xml
<project><parent><groupId>com.acme</groupId><version>1 beta</version></parent><artifactId>cart</artifactId></project>
=== java/src/main/java/Cart.java
class Cart { int add; void add(int a) {} void add(String a) { add(1); } }
=== python/pyproject.toml
[project]
name = "till"
version = "4.0"
=== python/till.py
class Till: pass
class Till: pass
=== pay.c
int pay(int);
int pay(int a) { return pay(a); }
=== Page.vue
<script setup>
function greet() {}
</script>
<template><b @click="greet()">é</b></template>
"#,
    ));
    for symbol in [
        "cargo ledger 0.3.0 rust/src/`lib.rs`/Square#area().",
        "gomod example.com/books . go/`book.go`/Book#Read().",
        "maven com.acme:cart 1-beta java/src/main/java/`Cart.java`/Cart#add(+2).",
        "python till 4.0 python/`till.py`/+1:Till#",
        ". . . `Page.vue`/greet().",
    ] {
        assert_eq!(information(&index, symbol).symbol, format!("nakshastramcp {symbol}"));
    }
    for (own, base) in [("Square#", "Shape#"), ("Square#area().", "Shape#area()."), ("Book#", "Reader#")] {
        assert!(information(&index, own).relationships.iter().any(|it| it.symbol.ends_with(base)), "{own}");
    }
    assert_eq!(ranges(&index, "Page.vue", "greet()."), [[1, 9, 14], [3, 21, 26]]);
    assert!(document(&index, "pay.c").occurrences.iter().any(|it| it.symbol_roles == FORWARD));
}
