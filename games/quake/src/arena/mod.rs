//! Maps of our own, compiled from plans in text, so that nothing needs id Software's data.

mod bsp;
mod plan;
mod textures;

use plan::Plan;
pub(crate) use textures::files as textures;

/// A client keeps a map that it has downloaded, so a changed plan needs a new name.
pub const ARENA: &str = "playalike1";

/// The starts of the paper's first test: what each is, its map, and its plan.
pub const SITUATIONS: [(&str, &str, &str); 5] = [
    ("near and ahead", "playalike-near", include_str!("../../maps/near.txt")),
    ("far ahead", "playalike-far", include_str!("../../maps/far.txt")),
    ("behind", "playalike-behind", include_str!("../../maps/behind.txt")),
    ("among pillars", "playalike-pillars", include_str!("../../maps/pillars.txt")),
    ("on higher ground", "playalike-above", include_str!("../../maps/above.txt")),
];

/// The `.bsp` file of one of our maps.
pub fn compile(name: &str) -> Option<Vec<u8>> {
    let arena = ("", ARENA, include_str!("../../maps/arena.txt"));
    let (.., text) = SITUATIONS.into_iter().chain([arena]).find(|(_, map, _)| *map == name)?;
    Some(bsp::write(&Plan::parse(text)))
}
