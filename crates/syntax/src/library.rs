//! Loads a compiled grammar. Only libraries that `provision` has tried in a child process get here.

use std::path::Path;

use libloading::Library;
use tree_sitter::{LANGUAGE_VERSION, Language, MIN_COMPATIBLE_LANGUAGE_VERSION};
use tree_sitter_language::LanguageFn;

type Entry = unsafe extern "C" fn() -> *const ();

pub fn load(path: &Path, name: &str) -> Result<Language, String> {
    // SAFETY: running a library's code is what the user asked for by provisioning it.
    let library = unsafe { Library::new(path) }.map_err(|error| {
        let cause = std::error::Error::source(&error).map_or_else(|| error.to_string(), ToString::to_string);
        format!("it is not a library that this system can load ({cause})")
    })?;
    // Trees point into the library, so it stays loaded for good.
    let library = Box::leak(Box::new(library));
    let symbol = format!("tree_sitter_{}", name.replace('-', "_").replace("csharp", "c_sharp"));
    // SAFETY: by tree-sitter's convention, this symbol is a function that returns the grammar.
    let entry = *unsafe { library.get::<Entry>(symbol.as_str()) }.map_err(|_| format!("it has no symbol {symbol}"))?;
    // SAFETY: as above.
    if unsafe { entry() }.is_null() {
        return Err(format!("its {symbol} returns no grammar"));
    }
    // SAFETY: as above.
    let grammar = Language::new(unsafe { LanguageFn::from_raw(entry) });
    let (version, oldest) = (grammar.abi_version(), MIN_COMPATIBLE_LANGUAGE_VERSION);
    if !(oldest..=LANGUAGE_VERSION).contains(&version) {
        return Err(format!("its ABI version is {version}, and must be {oldest} to {LANGUAGE_VERSION}"));
    }
    Ok(grammar)
}
