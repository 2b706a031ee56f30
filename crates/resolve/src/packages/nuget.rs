//! The projects of .NET, and the packages that they make.

use naksh_model::ModuleSystem;
use roxmltree::Document;

use super::{Ecosystem, Manifest, Package, Source, Texts};
use crate::paths;

pub(super) struct Nuget;

impl Ecosystem for Nuget {
    fn system(&self) -> ModuleSystem {
        ModuleSystem::Dotnet
    }

    fn manager(&self) -> &'static str {
        "nuget"
    }

    fn is_manifest(&self, path: &str) -> bool {
        path.ends_with(".csproj") || paths::file_name(path) == "Directory.Build.props"
    }

    fn read(&self, manifest: &mut Manifest, _: &Texts) -> Option<()> {
        let document = Document::parse(manifest.text).ok()?;
        let tagged = |tag: &'static str| document.descendants().filter(move |node| node.tag_name().name() == tag);
        let property = |tag| tagged(tag).find_map(|node| node.text()).map(str::trim).filter(|it| !it.contains('$'));
        if let Some(project) = paths::file_name(manifest.path).strip_suffix(".csproj") {
            let name = property("PackageId").or(property("AssemblyName")).unwrap_or(project);
            let package = manifest.publish(name, property("Version").or(property("VersionPrefix")).unwrap_or_default());
            package.is_private = property("IsPackable") == Some("false");
            package.modules = vec![property("RootNamespace").unwrap_or(project).to_owned()];
        }
        for reference in tagged("PackageReference") {
            let version = reference.attribute("Version").unwrap_or_default().to_owned();
            manifest.require(reference.attribute("Include").unwrap_or_default(), None, Source::Registry(version));
        }
        for path in tagged("ProjectReference").filter_map(|reference| reference.attribute("Include")) {
            let path = path.replace('\\', "/");
            let name = paths::file_name(&path).trim_end_matches(".csproj");
            manifest.require(name, None, Source::Path(paths::folder(&path).to_owned()));
        }
        Some(())
    }

    fn spellings(&self, package: &Package, _: &[&str]) -> Vec<String> {
        package.modules.iter().flat_map(|name| [';', '.'].map(|end| format!("using {name}{end}"))).collect()
    }

    fn normalise(&self, name: &str) -> String {
        name.to_lowercase()
    }
}
