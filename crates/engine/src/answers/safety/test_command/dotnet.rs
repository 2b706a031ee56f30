//! `dotnet test`, whose filter is the same for xUnit, NUnit and MSTest.

use super::{Batch, Place, Start, option};

pub fn start(place: Place) -> Option<Start> {
    let project = place.folders().find_map(|folder| {
        let entries = std::fs::read_dir(place.view.workspace.root.join(folder)).ok()?.flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        names.filter(|name| name.ends_with(".csproj")).min().map(|name| naksh_resolve::paths::join(folder, &name))
    })?;
    let project = if project.starts_with('-') { format!("./{project}") } else { project };
    Some(Start::new("", "dotnet test", arguments).with([project]))
}

fn arguments(batch: &Batch) -> Vec<Vec<String>> {
    let clauses = batch.each(|test| {
        let names: Vec<String> = match batch.name(test) {
            // A nested class follows a `+`, so only the innermost is named.
            Some(name) => vec![format!("{}.{name}", naksh_model::last_name(&test.class))],
            None => {
                let classes = test.file.symbols().iter().filter(|symbol| symbol.kind == naksh_model::SymbolKind::Class);
                classes.map(|class| class.name().to_owned()).collect()
            }
        };
        names.iter().map(|name| format!("FullyQualifiedName~{name}")).collect::<Vec<_>>().join("|")
    });
    let is_usable = !clauses.is_empty() && !clauses.iter().any(String::is_empty);
    vec![option("--filter", is_usable.then(|| clauses.join("|")))]
}
