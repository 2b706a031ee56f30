//! The files of `grammars/`. A release holds them. A debug build reads the folder, so a rule is tried with no build.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::LazyLock;

#[derive(rust_embed::Embed)]
#[folder = "../../grammars"]
struct Folder;

type Files = BTreeMap<Cow<'static, str>, Cow<'static, [u8]>>;

static FILES: LazyLock<Files> =
    LazyLock::new(|| Folder::iter().filter_map(|name| Some((name.clone(), Folder::get(&name)?.data))).collect());

/// `name` is a path in the folder.
pub fn file(name: &str) -> Option<&'static str> {
    str::from_utf8(FILES.get(name)?).ok()
}

/// In order.
pub fn names() -> impl Iterator<Item = &'static str> {
    FILES.keys().map(|name| &**name)
}

/// A hash of them all.
pub fn fingerprint() -> u64 {
    FILES.values().fold(0, |seed, bytes| xxhash_rust::xxh3::xxh3_64_with_seed(bytes, seed))
}
