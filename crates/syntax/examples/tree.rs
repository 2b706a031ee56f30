//! Prints a file's syntax tree and symbols, for writing rules: `cargo run -p naksh-syntax --example tree FILE`.

use naksh_syntax::Catalog;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let catalog = Catalog::new(&[], &Default::default())?;
    for path in std::env::args().skip(1) {
        let text = std::fs::read_to_string(&path)?;
        let language = &catalog.languages()[catalog.detect(&path, &text).ok_or("no language reads this file")?];
        println!("{}", language.syntax_tree(&text)?);
        for symbol in language.parse(&text)?.outline.symbols {
            println!("{}-{} {:?} {}", symbol.start_line, symbol.end_line, symbol.kind, symbol.path());
        }
    }
    Ok(())
}
