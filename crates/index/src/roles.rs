//! What a file is for, as far as its path tells.

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Role {
    Source,
    Test,
    /// Examples, benchmarks, and code that is generated or copied from elsewhere.
    Aside,
    /// Docs, settings and data.
    Text,
}

const TEST_FOLDERS: [&str; 12] = [
    "test",
    "tests",
    "__test__",
    "__tests__",
    "spec",
    "specs",
    "testdata",
    "fixtures",
    "__fixtures__",
    "__mocks__",
    "e2e",
    "dtslint",
];
const ASIDE_FOLDERS: [&str; 16] = [
    "example",
    "examples",
    "_examples",
    "sample",
    "samples",
    "demo",
    "demos",
    "doc",
    "docs",
    "bench",
    "benches",
    "benchmark",
    "benchmarks",
    "vendor",
    "third_party",
    "generated",
];

impl Role {
    pub fn of(path: &str, is_code: bool) -> Role {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        // As `config/environments/test.rb`.
        let is_of_settings = matches!(folder.rsplit('/').next(), Some("environments" | "settings"));
        let is_named_as_test = stem.starts_with("test_")
            || ["tests", "test", "conftest"].contains(&stem) && !is_of_settings
            || ["_test", "_tests", "_spec", ".test", ".spec", ".cy", "-spec", "-test", "Test", "Tests"]
                .iter()
                .any(|ending| stem.ends_with(ending));
        let is_test_folder = |part: &str| {
            TEST_FOLDERS.contains(&part.to_lowercase().as_str()) || part.ends_with("Tests") || part.ends_with("-tests")
        };
        // Below `src/main`, folders are package names.
        let folder = folder.split_once("src/main/").map_or(folder, |(above, _)| above);
        if is_code && is_named_as_test || folder.split('/').any(is_test_folder) {
            Role::Test
        } else if !is_code {
            Role::Text
        } else if folder.split('/').any(|part| ASIDE_FOLDERS.contains(&part) || part.starts_with("docs_")) {
            Role::Aside
        } else {
            Role::Source
        }
    }
}
