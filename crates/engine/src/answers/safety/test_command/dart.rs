//! `dart test`, and `flutter test` in a package that needs Flutter.

use super::{Batch, Place, Start, option};

pub fn start(place: Place) -> Option<Start> {
    let folder = place.nearest(&["pubspec.yaml"])?;
    let program = if place.says(folder, "pubspec.yaml", "sdk: flutter") { "flutter test" } else { "dart test" };
    Some(Start::new(folder, program, arguments))
}

fn arguments(batch: &Batch) -> Vec<Vec<String>> {
    vec![[batch.files(), option("--name", batch.any_name())].concat()]
}
