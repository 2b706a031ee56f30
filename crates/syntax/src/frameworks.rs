//! The rules of frameworks, which are read when a file is first resolved.

use std::sync::LazyLock;

use naksh_model::Framework;

use crate::data;

/// In the order of their files' names.
pub fn frameworks() -> &'static [Framework] {
    static ALL: LazyLock<Vec<Framework>> =
        LazyLock::new(|| data::names().filter(|name| name.starts_with("frameworks/")).map(read).collect());
    &ALL
}

fn read(name: &str) -> Framework {
    toml::from_str(data::file(name).unwrap_or_default()).unwrap_or_else(|error| panic!("grammars/{name}: {error}"))
}

#[test]
fn each_framework_has_a_name_and_a_family() {
    for framework in frameworks() {
        assert!(!framework.name.is_empty() && framework.family != Default::default(), "{framework:?}");
    }
}
