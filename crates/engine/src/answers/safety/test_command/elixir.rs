//! ExUnit, through Mix.

use super::{Batch, Place, Start};

pub fn start(place: Place) -> Option<Start> {
    Some(Start::new(place.nearest(&["mix.exs"])?, "mix test", arguments))
}

/// Before Elixir 1.16, lines can be given for one file only.
fn arguments(batch: &Batch) -> Vec<Vec<String>> {
    let is_alone = batch.tests.len() == 1;
    vec![batch.paths(|test, _| if is_alone { format!(":{}", test.line) } else { String::new() })]
}
