//! Turns an agent's intents into keys. This is the kitchen's navigation, as any game has its own.
//!
//! Two cooks on shortest routes deadlock. So routes are planned on the terrain alone, and after a
//! collision one cook gives way: the second at once, the first only if that did not help.

use playalike_agent::{Intent, Movement, Order, Outcome};
use playalike_scene::Random;
use playalike_scene::grid::{Cell, Heading};

use crate::rules::Interaction;
use crate::{Key, Kitchen};

/// How many collisions in a row each seat puts up with before it gives way.
const STUBBORNNESS: [u32; 2] = [4, 1];
/// How many ticks of walking without getting nearer make a move fail.
const HOPELESS_TICKS: u32 = 20;

/// What a context may ask of the game: one step onto any free cell.
pub const ROUTINES: [&str; 1] = ["step_anywhere"];

pub struct Navigator {
    seat: usize,
    random: Random,
    /// Where the last key should have led, if it was a step on the route.
    expected: Option<Cell>,
    collisions: u32,
    /// The goal, the fewest keys that it has been away, and for how long.
    progress: Option<(Cell, u16, u32)>,
}

impl Navigator {
    pub fn new(seat: usize, random: Random) -> Self {
        Self { seat, random, expected: None, collisions: 0, progress: None }
    }

    pub fn note_collision(&mut self, kitchen: &Kitchen) {
        match self.expected.take() {
            Some(cell) if cell != kitchen.cooks[self.seat].cell => self.collisions += 1,
            Some(_) => self.collisions = 0,
            None => {}
        }
    }

    pub fn press(&mut self, kitchen: &Kitchen, intent: Intent) -> Key {
        self.note_collision(kitchen);
        if let (None, Movement::Toward { point: goal, .. }) = (intent.order, intent.movement) {
            return self.walk(kitchen, Cell::at(goal));
        }
        (self.collisions, self.progress) = (0, None);
        let interaction = kitchen.possible_interaction(self.seat);
        match intent.order {
            Some(order) if fulfils(interaction, order) => Key::Interact,
            // The same key would do something that the agent did not ask for.
            Some(_) if interaction.is_some() => Key::Stay,
            Some(_) => Key::Interact,
            None if intent.fumbles && interaction.is_none() => Key::Interact,
            None if let Movement::Along { direction, .. } = intent.movement => {
                Key::Go(Heading::nearest(direction))
            }
            None if intent.routine.is_some_and(|name| name.as_str() == ROUTINES[0]) => {
                self.give_way(kitchen)
            }
            None if intent.movement == Movement::Aside && self.is_faced(kitchen) => {
                self.give_way(kitchen)
            }
            None => Key::Stay,
        }
    }

    /// How the intent went, now that the keys have been played.
    pub fn outcome(&mut self, intent: Intent, interaction: Option<Interaction>) -> Outcome {
        let has_failed = match intent.order {
            Some(order) => !fulfils(interaction, order),
            None => self.progress.take_if(|(.., ticks)| *ticks >= HOPELESS_TICKS).is_some(),
        };
        if has_failed { Outcome::Failed } else { Outcome::Done }
    }

    pub fn walk(&mut self, kitchen: &Kitchen, goal: Cell) -> Key {
        let grid = kitchen.layout.grid();
        let (me, partner) = (kitchen.cooks[self.seat], kitchen.cooks[1 - self.seat]);
        let keys = grid.keys_to(me.pose(), goal).unwrap_or(u16::MAX);
        self.progress = match self.progress {
            Some((known, best, ticks)) if known == goal && keys >= best => {
                Some((goal, best, ticks + 1))
            }
            _ => Some((goal, keys, 0)),
        };
        if self.collisions >= STUBBORNNESS[self.seat] {
            // By chance, or two cooks who both give way would mirror each other for ever.
            match self.random.below(4) {
                0 => {}
                1 => return Key::Stay,
                _ => return self.give_way(kitchen),
            }
        }
        let cost = |&key: &Heading| {
            let after = grid.after_key(me.pose(), key, goal);
            let keys = grid.keys_to(after, goal).unwrap_or(u16::MAX);
            (keys, Cell::at(after.position) == partner.cell)
        };
        let Some(key) = Heading::ALL.into_iter().min_by_key(cost) else { return Key::Stay };
        self.expected = Some(Cell::at(grid.after_key(me.pose(), key, goal).position));
        Key::Go(key)
    }

    /// Whether the partner stands next to this cook and looks at it, as after a collision.
    fn is_faced(&self, kitchen: &Kitchen) -> bool {
        let partner = kitchen.cooks[1 - self.seat];
        partner.cell.toward(partner.heading) == kitchen.cooks[self.seat].cell
    }

    fn give_way(&mut self, kitchen: &Kitchen) -> Key {
        let (me, partner) = (kitchen.cooks[self.seat].cell, kitchen.cooks[1 - self.seat].cell);
        let is_free = |&key: &Heading| {
            me.toward(key) != partner && kitchen.layout.grid().is_floor(me.toward(key))
        };
        let ways: Vec<Heading> = Heading::ALL.into_iter().filter(is_free).collect();
        ways.get(self.random.below(ways.len())).map_or(Key::Stay, |&key| Key::Go(key))
    }
}

fn fulfils(interaction: Option<Interaction>, order: Order) -> bool {
    interaction.is_some_and(|interaction| {
        Order::new(interaction.verb.symbol(), Some(interaction.target())) == order
    })
}
