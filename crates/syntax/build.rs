//! Embeds `grammars/`, so that adding a language's data needs no list kept by hand.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn sorted_entries(dir: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(dir)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../../grammars");
    println!("cargo::rerun-if-changed={}", root.display());
    let mut table = String::from("&[\n");
    for language in sorted_entries(&root)?.iter().filter(|path| path.is_dir()) {
        for file in sorted_entries(language)? {
            let name = file.strip_prefix(&root)?.to_string_lossy().replace('\\', "/");
            writeln!(table, "({name:?}, include_str!({file:?})),")?;
        }
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("grammars.rs"), table + "]")?;
    Ok(())
}
