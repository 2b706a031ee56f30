//! `cargo test`.

use super::{Batch, Place, Start};

pub fn start(place: Place) -> Option<Start> {
    Some(Start::new(place.nearest(&["Cargo.toml"])?, "cargo test", arguments))
}

fn arguments(batch: &Batch) -> Vec<Vec<String>> {
    if !batch.whole.is_empty() {
        return vec![Vec::new()];
    }
    vec![[vec!["--".to_owned()], batch.each(|test| test.name.unwrap_or_default().to_owned())].concat()]
}
