//! Functions and files, picked by what is known of them.

use naksh_api::{self as api, FileRole, requests};
use naksh_index::{File, Node, Role};
use naksh_model::{Flags, Symbol};
use rustc_hash::FxHashMap;

use crate::Result;
use crate::answers::show::show_symbol_in_full;
use crate::answers::{LineReader, Reply, View};

pub fn functions(view: View, wanted: requests::ListFunctions) -> Result<Reply<api::FunctionList>> {
    let in_file = view.path_filter(wanted.file.as_deref(), &mut api::Notes::default())?;
    let query = wanted.query.as_deref().map(str::to_lowercase);
    let signature = wanted.signature.as_deref().map(squeezed);
    let return_type = wanted.return_type.as_deref().map(squeezed);
    let mut lines = LineReader::new(view);
    let mut is_wanted = |file: &File, symbol: &Symbol| {
        let is_exported = Node { file, symbol: Some(symbol) }.is_exported();
        let declared = file.record.outline.details(symbol).declared;
        let fits = is_as_wanted(wanted.exported, is_exported)
            && is_as_wanted(wanted.is_async, symbol.flags.contains(Flags::ASYNC))
            && return_type.as_ref().is_none_or(|wanted| squeezed(declared).contains(wanted))
            && signature.as_ref().is_none_or(|wanted| squeezed(symbol.signature()).contains(wanted));
        let Some(query) = query.as_ref().filter(|_| fits) else { return fits };
        symbol.path().to_lowercase().contains(query)
            || wanted.search_body && lines.lines(file, symbol.doc_line..=symbol.end_line).to_lowercase().contains(query)
    };
    let mut found = Vec::new();
    for file in view.files_in(wanted.module.as_deref())?.into_iter().filter(|file| in_file(file)) {
        let own = file.symbols().iter().filter(|symbol| symbol.kind.is_callable() && is_wanted(file, symbol));
        found.extend(own.map(|symbol| (file, symbol)));
    }
    let is_the_name = |symbol: &Symbol| query.as_ref().is_some_and(|query| symbol.name().eq_ignore_ascii_case(query));
    found.sort_by_key(|(file, symbol)| (!is_the_name(symbol), file.record.role != Role::Source));
    let modules = module_names(view)?;
    let (functions, functions_total) = view.page.of(&found, 20, |&(file, symbol)| api::ListedFunction {
        symbol: show_symbol_in_full(view, file, symbol),
        module: modules.get(file.path()).cloned(),
        exported: Node { file, symbol: Some(symbol) }.is_exported(),
    });
    Ok(Reply::Fields(api::FunctionList { functions, functions_total }))
}

pub fn files(view: View, wanted: requests::ListFiles) -> Result<Reply<api::FileList>> {
    let language_of = |file: &File| view.language(file).map(|language| language.name.clone());
    let imports_of = |file: &File| file.dependencies.len() + file.links.packages.len();
    let exports_of = |file: &File| {
        let is_export = |symbol: &&Symbol| Node { file, symbol: Some(symbol) }.is_exported();
        file.symbols().iter().filter(|symbol| symbol.container().is_empty()).filter(is_export).count()
    };
    let language = wanted.language.as_deref().map(str::to_lowercase);
    let mut found = view.files_in(wanted.target.as_deref())?;
    found.retain(|file| {
        (language.is_none() || language == language_of(file))
            && is_as_wanted(wanted.has_imports, imports_of(file) > 0)
            && is_as_wanted(wanted.has_exports, exports_of(file) > 0)
    });
    let modules = module_names(view)?;
    let (files, files_total) = view.page.of(&found, 50, |file| api::ListedFile {
        file: file.path().to_owned(),
        language: language_of(file),
        module: modules.get(file.path()).cloned(),
        role: match file.record.role {
            Role::Source => FileRole::Source,
            Role::Test => FileRole::Test,
            Role::Aside => FileRole::ExampleOrGenerated,
            Role::Text => FileRole::Text,
        },
        lines: file.record.lines,
        imports: imports_of(file),
        exports: exports_of(file),
    });
    Ok(Reply::Fields(api::FileList { files, files_total }))
}

fn is_as_wanted(wanted: Option<bool>, is_so: bool) -> bool {
    wanted.is_none_or(|wanted| wanted == is_so)
}

/// So that spacing and case make no difference.
fn squeezed(code: &str) -> String {
    code.split_whitespace().collect::<String>().to_lowercase()
}

fn module_names<'a>(view: View<'a>) -> Result<FxHashMap<&'a str, String>> {
    let mut names = FxHashMap::default();
    for module in view.modules()? {
        names.extend(module.files.iter().map(|file| (file.path(), module.name.clone())));
    }
    Ok(names)
}
