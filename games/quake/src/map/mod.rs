//! A map's solids and the things placed in it, from a `.bsp` file that is loose or in a `.pak`.

mod bsp;
mod budget;
mod cache;
mod find;
mod solids;
mod things;

pub(crate) use budget::WorkBudget;
pub use cache::MapCache;
pub use solids::{Bounds, Contents, Hit, Solids};
pub use things::Thing;

#[derive(Clone, Debug)]
pub struct Map {
    /// Those that never move, so no lifts or doors.
    pub solids: Solids,
    pub things: Vec<Thing>,
    parts: Vec<BrushModel>,
    /// As a server gives it.
    checksum: i32,
}

/// The shape of a lift, a door or a trigger.
#[derive(Clone, Debug)]
pub struct BrushModel {
    pub solids: Solids,
    pub bounds: Bounds,
}

impl Map {
    /// The one that a server or a thing calls `*number`.
    pub fn part(&self, number: usize) -> Option<&BrushModel> {
        self.parts.get(number.checked_sub(1)?)
    }

    /// The things of exactly this class, each with its shape.
    pub fn shaped<'a>(
        &'a self,
        class: &'a str,
    ) -> impl Iterator<Item = (&'a Thing, &'a BrushModel)> {
        let things = self.things.iter().filter(move |thing| thing.class() == class);
        things.filter_map(|thing| Some((thing, self.shape_of(thing)?)))
    }

    fn shape_of(&self, thing: &Thing) -> Option<&BrushModel> {
        self.part(thing.get("model")?.strip_prefix('*')?.parse().ok()?)
    }

    /// Those whose class starts so, such as `weapon_`.
    pub fn things_like<'a>(&'a self, class: &'a str) -> impl Iterator<Item = &'a Thing> {
        self.things.iter().filter(move |thing| thing.class().starts_with(class))
    }
}
