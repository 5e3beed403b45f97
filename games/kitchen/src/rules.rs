//! Each tick: the cooks interact, the first before the second; both move at once; the pots cook.

use playalike_scene::Pose;
use playalike_scene::grid::{Cell, Heading};

use crate::{Layout, Tile};

pub const TICK_SECONDS: f64 = 0.15;
pub const ONIONS_IN_SOUP: u8 = 3;
pub const COOKING_TICKS: u32 = 20;
pub const POINTS_FOR_SOUP: u32 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Stay,
    Go(Heading),
    Interact,
}

impl Key {
    pub const ALL: [(Self, char); 6] = [
        (Self::Stay, '-'),
        (Self::Go(Heading::North), 'N'),
        (Self::Go(Heading::South), 'S'),
        (Self::Go(Heading::East), 'E'),
        (Self::Go(Heading::West), 'W'),
        (Self::Interact, 'I'),
    ];

    pub fn letter(self) -> char {
        Self::ALL.into_iter().find(|&(key, _)| key == self).map_or('-', |(_, letter)| letter)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    Onion,
    Dish,
    /// In a pot or on a dish. The timer has no cap, and stops when the soup is plated.
    Soup {
        onions: u8,
        cooked: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Take,
    Put,
    Add,
    Plate,
    Serve,
}

/// An interaction that had an effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interaction {
    pub verb: Verb,
    pub station: usize,
    /// What changed hands.
    pub item: Item,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cook {
    pub cell: Cell,
    pub heading: Heading,
    pub held: Option<Item>,
}

impl Cook {
    pub(crate) fn pose(&self) -> Pose {
        Pose { position: self.cell.center(), facing: self.heading.degrees() }
    }
}

#[derive(Clone, Debug)]
pub struct Kitchen {
    pub layout: Layout,
    pub cooks: [Cook; 2],
    /// What lies on each of the layout's stations.
    pub contents: Vec<Option<Item>>,
    pub score: u32,
}

impl Kitchen {
    pub fn new(layout: &Layout) -> Self {
        let cooks = layout.starts().map(|cell| Cook { cell, heading: Heading::North, held: None });
        let contents = vec![None; layout.stations().len()];
        Self { layout: layout.clone(), cooks, contents, score: 0 }
    }

    /// Plays one tick, and tells what each cook achieved in it.
    pub fn step(&mut self, keys: [Key; 2]) -> [Option<Interaction>; 2] {
        let interactions = [0, 1].map(|seat| {
            let interaction =
                self.possible_interaction(seat).filter(|_| keys[seat] == Key::Interact)?;
            self.perform(seat, interaction);
            Some(interaction)
        });
        self.move_cooks(keys);
        for (content, (_, tile)) in self.contents.iter_mut().zip(self.layout.stations()) {
            if let (Some(Item::Soup { onions: ONIONS_IN_SOUP, cooked }), Tile::Pot) =
                (content, tile)
            {
                *cooked += 1;
            }
        }
        interactions
    }

    /// What the interact key would do.
    pub(crate) fn possible_interaction(&self, seat: usize) -> Option<Interaction> {
        let cook = &self.cooks[seat];
        let station = self.layout.station_at(cook.cell.toward(cook.heading))?;
        let (verb, item) =
            match (self.layout.stations()[station].1, cook.held, self.contents[station]) {
                (Tile::Counter, Some(item), None) => (Verb::Put, item),
                (Tile::Counter, None, Some(item)) => (Verb::Take, item),
                (Tile::OnionCrate, None, _) => (Verb::Take, Item::Onion),
                (Tile::DishStack, None, _) => (Verb::Take, Item::Dish),
                (
                    Tile::Pot,
                    Some(Item::Onion),
                    None | Some(Item::Soup { onions: ..ONIONS_IN_SOUP, .. }),
                ) => (Verb::Add, Item::Onion),
                (
                    Tile::Pot,
                    Some(Item::Dish),
                    Some(soup @ Item::Soup { cooked: COOKING_TICKS.., .. }),
                ) => (Verb::Plate, soup),
                (Tile::Hatch, Some(soup @ Item::Soup { .. }), _) => (Verb::Serve, soup),
                _ => return None,
            };
        Some(Interaction { verb, station, item })
    }

    fn perform(&mut self, seat: usize, Interaction { verb, station, item }: Interaction) {
        let content = &mut self.contents[station];
        self.cooks[seat].held = matches!(verb, Verb::Take | Verb::Plate).then_some(item);
        match (verb, &mut *content) {
            (Verb::Take | Verb::Plate, _) => *content = None,
            (Verb::Put, _) => *content = Some(item),
            (Verb::Add, Some(Item::Soup { onions, .. })) => *onions += 1,
            (Verb::Add, _) => *content = Some(Item::Soup { onions: 1, cooked: 0 }),
            (Verb::Serve, _) => self.score += POINTS_FOR_SOUP,
        }
    }

    fn move_cooks(&mut self, keys: [Key; 2]) {
        let before = self.cooks.map(|cook| cook.cell);
        let mut after = before;
        for ((cook, key), cell) in self.cooks.iter_mut().zip(keys).zip(&mut after) {
            if let Key::Go(heading) = key {
                cook.heading = heading;
                *cell = Some(cell.toward(heading))
                    .filter(|&ahead| self.layout.grid().is_floor(ahead))
                    .unwrap_or(*cell);
            }
        }
        if after[0] != after[1] && after != [before[1], before[0]] {
            [self.cooks[0].cell, self.cooks[1].cell] = after;
        }
    }
}
