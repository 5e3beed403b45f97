//! One frame of the game. `docs/reference/flowers.md` states the same rules.

use crate::geometry::{Pixel, Rectangle};
use crate::keys::DIRECTIONS;
use crate::map::{HERO, Item};
use crate::{Keys, Map};

pub const FRAME_SECONDS: f64 = 0.04;
/// Pixels a frame, along each axis.
pub const STRIDE: i32 = 5;
const FULL_HEALTH: i32 = 100;
const CAKE_HEALTH: i32 = 10;
const SWORD_FRAMES: u8 = 3;
const GHOST: Rectangle = Rectangle::new(0, 0, 26, 47);
const GHOST_HEALTH: i32 = 50;
const CHASES_WITHIN: f64 = 200.0;
/// The health that each takes, and how far it throws the ghost back.
const TOUCH: (i32, f64) = (5, 8.0);
const HIT: (i32, f64) = (10, 20.0);

/// From the hero's corner, for each of the [`DIRECTIONS`].
const SWORDS: [Rectangle; 8] = [
    Rectangle::new(30, 12, 15, 6),
    Rectangle::new(22, 22, 14, 14),
    Rectangle::new(12, 30, 6, 15),
    Rectangle::new(-8, 22, 14, 14),
    Rectangle::new(-15, 12, 15, 6),
    Rectangle::new(-8, -8, 14, 14),
    Rectangle::new(12, -15, 6, 15),
    Rectangle::new(22, -8, 14, 14),
];

#[derive(Clone, Debug)]
pub struct World {
    pub map: &'static Map,
    /// The hero's.
    pub corner: Pixel,
    pub facing: Pixel,
    pub health: i32,
    pub coins: u32,
    pub kills: u32,
    pub has_won: bool,
    /// For each of the map's items, whether it is still there.
    pub(crate) items: Vec<bool>,
    /// None once it is slain.
    pub(crate) ghosts: Vec<Option<Ghost>>,
    /// Each from the hero's corner, with the frames that it has left.
    swords: Vec<(Rectangle, u8)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Ghost {
    position: [f64; 2],
    /// From the hero's corner, as it was when the ghost last moved.
    offset: Pixel,
    health: i32,
}

impl Ghost {
    fn distance(&self) -> f64 {
        let [x, y] = self.offset.map(f64::from);
        (x * x + y * y).sqrt().max(1.0)
    }

    /// All its moves on one frame are measured by its `distance` as that frame began.
    fn move_toward(&mut self, hero: Pixel, pixels: f64, distance: f64) {
        for (axis, hero) in hero.map(f64::from).into_iter().enumerate() {
            self.position[axis] += pixels * (hero - self.position[axis]) / distance;
            self.offset[axis] = (self.position[axis] - hero + 1e-9).floor() as i32;
        }
    }

    /// From the hero's corner.
    pub fn body(&self) -> Rectangle {
        GHOST.moved(self.offset)
    }
}

impl World {
    pub fn new(map: &'static Map) -> Self {
        let ghost = |corner: &Pixel| {
            let offset = [0, 1].map(|axis| corner[axis] - map.start[axis]);
            Some(Ghost { position: corner.map(f64::from), offset, health: GHOST_HEALTH })
        };
        Self {
            map,
            corner: map.start,
            facing: DIRECTIONS[0],
            health: FULL_HEALTH,
            coins: 0,
            kills: 0,
            has_won: false,
            items: vec![true; map.items.len()],
            ghosts: map.ghosts.iter().map(ghost).collect(),
            swords: Vec::new(),
        }
    }

    pub fn is_over(&self) -> bool {
        self.has_won || self.health <= 0
    }

    pub fn step(&mut self, keys: Keys) {
        let faced = DIRECTIONS.iter().position(|&it| it == self.facing).unwrap_or(0);
        self.swords.extend((0..keys.swings).map(|_| (SWORDS[faced], SWORD_FRAMES)));
        if keys.direction != [0, 0] {
            self.facing = keys.direction;
            self.corner = self.map.after_move(self.corner, keys.direction.map(|it| it * STRIDE));
        }
        self.pick_up();
        self.move_ghosts();
        self.swords.iter_mut().for_each(|(_, frames)| *frames -= 1);
        self.swords.retain(|&(_, frames)| frames > 0);
    }

    fn pick_up(&mut self) {
        for (is_there, &(item, shape)) in self.items.iter_mut().zip(&self.map.items) {
            if *is_there && shape.overlaps(HERO.moved(self.corner)) {
                *is_there = false;
                match item {
                    Item::Coin => self.coins += 1,
                    Item::Cake => self.health = FULL_HEALTH.min(self.health + CAKE_HEALTH),
                    Item::Flower => self.has_won = true,
                }
            }
        }
    }

    fn move_ghosts(&mut self) {
        for slot in &mut self.ghosts {
            let Some(ghost) = slot else { continue };
            let distance = ghost.distance();
            if distance > CHASES_WITHIN {
                ghost.move_toward(self.corner, 0.0, distance);
                continue;
            }
            ghost.move_toward(self.corner, 1.0, distance);
            if ghost.body().overlaps(HERO) {
                self.health -= TOUCH.0;
                ghost.move_toward(self.corner, -TOUCH.1, distance);
            }
            for (sword, _) in &self.swords {
                if sword.overlaps(ghost.body()) {
                    ghost.health -= HIT.0;
                    ghost.move_toward(self.corner, -HIT.1, distance);
                }
            }
            self.kills += u32::from(slot.take_if(|ghost| ghost.health <= 0).is_some());
        }
    }
}
