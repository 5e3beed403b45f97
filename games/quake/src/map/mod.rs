//! A map's solids and the things placed in it, from a `.bsp` file that is loose or in a `.pak`.

mod bsp;
mod find;
mod solids;
mod things;

use std::io::Read;
use std::path::Path;

use playalike_scene::{Problem, text};

pub use find::find;
pub use solids::{Bounds, Contents, Hit, Solids};
pub use things::Thing;

const MAX_MEGABYTES: u64 = 64;

#[derive(Clone, Debug)]
pub struct Map {
    /// Those that never move, so no lifts or doors.
    pub solids: Solids,
    pub things: Vec<Thing>,
}

impl Map {
    pub fn read(file: &Path, source: impl Read) -> Result<Self, Problem> {
        let bytes = text::bytes_from(file, source, MAX_MEGABYTES)?;
        bsp::parse(&bytes).map_err(|cause| Problem::new(file, cause))
    }

    /// Those whose class starts so, such as `weapon_`.
    pub fn things_like<'a>(&'a self, class: &'a str) -> impl Iterator<Item = &'a Thing> {
        self.things.iter().filter(move |thing| thing.class().starts_with(class))
    }
}
