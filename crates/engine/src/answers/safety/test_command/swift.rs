//! `swift test`.

use super::{Batch, Place, Start, option};

pub fn start(place: Place) -> Option<Start> {
    Some(Start::new(place.nearest(&["Package.swift"])?, "swift test", arguments))
}

fn arguments(batch: &Batch) -> Vec<Vec<String>> {
    vec![option("--filter", batch.any_name())]
}
