//! A map as seen from above, two letters for each square: its floor, and then what stands on it.
//!
//! A floor is `#` for a wall, `~` for lava, `^` for a lift, or its height in steps (`.` for none).

use std::fmt::Write;

use glam::{IVec3, Vec3};

use crate::map::Contents;

const SQUARE: i32 = 64;
const STEP: i32 = 16;
const UPPER_FLOOR: i32 = 8 * STEP;
const CEILING: i32 = 320;

/// Space, cut along each axis into cells that are each of one stuff.
pub struct Blocks {
    pub cuts: [Vec<i32>; 3],
    contents: Box<dyn Fn(IVec3) -> u32>,
}

pub struct Plan {
    /// From south to north: each square's floor and thing.
    rows: Vec<Vec<[u8; 2]>>,
}

impl Blocks {
    pub fn size(&self) -> IVec3 {
        IVec3::from(self.cuts.each_ref().map(|cuts| cuts.len() as i32 - 1))
    }

    /// The lowest corner of a cell.
    pub fn corner(&self, cell: IVec3) -> IVec3 {
        IVec3::from([0, 1, 2].map(|axis| self.cuts[axis][cell[axis] as usize]))
    }

    pub fn contents(&self, cell: IVec3) -> u32 {
        (self.contents)(self.corner(cell))
    }
}

fn floor_height(floor: u8) -> i32 {
    if floor.is_ascii_digit() { i32::from(floor - b'0') * STEP } else { 0 }
}

impl Plan {
    pub fn parse(text: &str) -> Self {
        let squares = |line: &str| line.as_bytes().as_chunks().0.to_vec();
        Self { rows: text.lines().rev().map(squares).collect() }
    }

    fn squares(&self) -> impl Iterator<Item = (IVec3, [u8; 2])> {
        (0..).zip(&self.rows).flat_map(|(y, row)| {
            (0..).zip(row).map(move |(x, &square)| {
                (IVec3::new(x * SQUARE, y * SQUARE, floor_height(square[0])), square)
            })
        })
    }

    pub fn world(&self) -> Blocks {
        let across = |count: usize| (0..=count as i32).map(|cut| cut * SQUARE).collect();
        let steps = (-2..=UPPER_FLOOR / STEP).map(|step| step * STEP);
        let rows = self.rows.clone();
        let contents = move |corner: IVec3| {
            let [floor, _] = rows[(corner.y / SQUARE) as usize][(corner.x / SQUARE) as usize];
            match corner.z {
                z if floor == b'~' && z == -STEP => Contents::LAVA,
                z if floor == b'#' || z < floor_height(floor) || z >= CEILING => Contents::WALL,
                _ => 0,
            }
        };
        let heights = steps.chain([224, CEILING, CEILING + STEP]).collect();
        Blocks {
            cuts: [across(self.rows[0].len()), across(self.rows.len()), heights],
            contents: Box::new(contents),
        }
    }

    /// Where the lift is when it is up, if there is one.
    pub fn lift_corners(&self) -> Option<[IVec3; 2]> {
        let squares =
            || self.squares().filter(|(_, [floor, _])| *floor == b'^').map(|(corner, _)| corner);
        let low = squares().reduce(IVec3::min)?;
        let high = squares().reduce(IVec3::max)?;
        Some([low, high + IVec3::new(SQUARE, SQUARE, UPPER_FLOOR)])
    }

    pub fn lift(&self) -> Option<Blocks> {
        let [low, high] = self.lift_corners()?;
        Some(Blocks {
            cuts: [0, 1, 2].map(|axis| vec![low[axis] - 1, low[axis], high[axis], high[axis] + 1]),
            contents: Box::new(move |corner| if corner == low { Contents::WALL } else { 0 }),
        })
    }

    /// The text of the entities lump.
    pub fn things(&self) -> String {
        let mut text =
            String::from("{\n\"classname\" \"worldspawn\"\n\"message\" \"Playalike\"\n}\n");
        if self.lift_corners().is_some() {
            text += "{\n\"classname\" \"func_plat\"\n\"model\" \"*1\"\n}\n";
        }
        let middle =
            Vec3::new(self.rows[0].len() as f32, self.rows.len() as f32, 0.0) * SQUARE as f32 / 2.0;
        // The first player to join takes the first start.
        let mut squares: Vec<_> = self.squares().collect();
        squares.sort_by_key(|(_, [_, thing])| *thing != b'B');
        for (corner, [_, thing]) in squares {
            let IVec3 { x, y, z } = corner + IVec3::new(SQUARE / 2, SQUARE / 2, 32);
            let inward =
                libm::atan2f(middle.y - y as f32, middle.x - x as f32).to_degrees().round();
            let angle = if thing == b'B' { 0.0 } else { inward.rem_euclid(360.0) };
            for class in classes(thing) {
                let _ = writeln!(
                    text,
                    "{{\n\"classname\" \"{class}\"\n\"origin\" \"{x} {y} {z}\"\n\"angle\" \"{angle}\"\n}}"
                );
            }
        }
        text + "\0"
    }
}

fn classes(thing: u8) -> &'static [&'static str] {
    match thing {
        b'P' => &["info_player_deathmatch"],
        // A start that faces east, with a choice of weapons on it.
        b'B' => {
            &["info_player_deathmatch", "weapon_chaingun", "weapon_supershotgun", "weapon_railgun"]
        }
        b'S' => &["weapon_supershotgun"],
        b'M' => &["weapon_machinegun"],
        b'C' => &["weapon_chaingun"],
        b'H' => &["weapon_hyperblaster"],
        b'L' => &["weapon_rocketlauncher"],
        b'R' => &["weapon_railgun"],
        b's' => &["ammo_shells"],
        b'm' => &["ammo_bullets"],
        b'h' => &["ammo_cells"],
        b'l' => &["ammo_rockets"],
        b'r' => &["ammo_slugs"],
        b'+' => &["item_health_large"],
        b'a' => &["item_armor_jacket"],
        b'A' => &["item_armor_combat"],
        // The point from which the scoreboard is shown.
        b'V' => &["info_player_intermission"],
        _ => &[],
    }
}
