//! Bats.

use super::{Place, Start};

pub fn start(place: Place) -> Option<Start> {
    place.file.path().ends_with(".bats").then(|| Start::new("", "bats", |batch| vec![batch.files()]))
}
