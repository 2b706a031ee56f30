//! Busted. The tests of a Neovim plugin look the same, but run inside the editor.

use super::{Place, Start};

pub fn start(place: Place) -> Option<Start> {
    let is_plain_spec = place.file.stem().ends_with("_spec") && place.nearest(&["lua"]).is_none();
    let folder = place.nearest(&[".busted"]).or_else(|| place.nearest(&["spec"]).filter(|_| is_plain_spec))?;
    Some(Start::new(folder, "busted", |batch| vec![batch.files()]))
}
