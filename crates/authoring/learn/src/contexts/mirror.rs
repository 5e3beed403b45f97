//! Reflects a whole recording, so that every input follows without a rule of its own.

use playalike_context::{Mirror, MirrorAxis};
use playalike_scene::recording::{Change, Controls, Recording, Tick};
use playalike_scene::{Attributes, Degrees, EntityId, Point, Symbol, Terrain, Value};
use rustc_hash::FxHashSet;

struct Reflection<'a> {
    mirror: &'a Mirror,
    /// A coordinate becomes this less itself: zero, or a grid's last column or row.
    far_side: f32,
    compass: Compass,
}

/// How a game writes its facings, which a reflection must keep to.
#[derive(Clone, Copy, PartialEq)]
pub enum Compass {
    UpTo360,
    /// From -180 to 180, with this for the half turn itself.
    Signed {
        half_turn: f32,
    },
}

impl Compass {
    pub fn down_to(lowest_facing: f32) -> Self {
        match lowest_facing {
            0.0.. => Self::UpTo360,
            ..=-180.0 => Self::Signed { half_turn: -180.0 },
            _ => Self::Signed { half_turn: 180.0 },
        }
    }

    fn write(self, degrees: f32) -> Degrees {
        Degrees(match (self, degrees.rem_euclid(360.0)) {
            (Self::Signed { half_turn }, 180.0) => half_turn,
            (Self::Signed { .. }, degrees @ 180.0..) => degrees - 360.0,
            (_, degrees) => degrees,
        })
    }
}

/// Actions and events are left out, because contexts do not read them.
pub fn mirrored(recording: &Recording, mirror: &Mirror, compass: Compass) -> Recording {
    let mut header = recording.header.clone();
    let mut reflection = Reflection { mirror, far_side: 0.0, compass };
    if let Some(Terrain::Grid(grid)) = &mut header.terrain {
        let (columns, rows) = grid.size();
        reflection.far_side =
            (if mirror.axis == MirrorAxis::X { columns } else { rows } - 1) as f32;
        *grid = grid.rearranged(|point| reflection.point(point));
    }
    if let Some(Terrain::Walls(walls)) = &mut header.terrain {
        *walls = walls.rearranged(|point| reflection.point(point));
    }
    if let Some(Terrain::Mesh(mesh)) = &mut header.terrain {
        *mesh = mesh.rearranged(|point| reflection.point(point));
    }
    // It is another map, and must not teach what to do on this one.
    header.map = Symbol::new(&format!("{} in a mirror", header.map));
    let mut present = FxHashSet::default();
    let ticks = recording.ticks.iter().map(|tick| reflection.tick(tick, &mut present)).collect();
    Recording { name: recording.name.clone(), header, ticks }
}

impl Reflection<'_> {
    fn tick(&self, tick: &Tick, present: &mut FxHashSet<EntityId>) -> Tick {
        tick.remove.iter().for_each(|id| _ = present.remove(id));
        let change = |change: Change| Change {
            position: change.position.map(|point| self.point(point)),
            // A new entity that is given no facing looks along x.
            facing: change
                .facing
                .or(present.insert(change.id).then_some(Degrees(0.0)))
                .map(|facing| self.facing(facing)),
            attributes: self.values(&change.attributes),
            ..change
        };
        let controls =
            |controls: &Controls| Controls { values: self.values(&controls.values), ..*controls };
        Tick {
            time: tick.time,
            remove: tick.remove.clone(),
            set: tick.set.iter().map(Change::from).map(change).collect(),
            controls: tick.controls.iter().map(controls).collect(),
            ..Tick::default()
        }
    }

    fn point(&self, point: Point) -> Point {
        match self.mirror.axis {
            MirrorAxis::X => Point { x: self.far_side - point.x, ..point },
            MirrorAxis::Y => Point { y: self.far_side - point.y, ..point },
        }
    }

    fn facing(&self, Degrees(facing): Degrees) -> Degrees {
        let reflected =
            if self.mirror.axis == MirrorAxis::X { 180.0 - facing } else { 0.0 - facing };
        self.compass.write(reflected)
    }

    fn name(&self, name: Symbol) -> Symbol {
        let pair = self.mirror.swap.iter().find(|pair| pair.contains(&name));
        pair.map_or(name, |&[first, second]| if name == first { second } else { first })
    }

    fn values(&self, values: &Attributes) -> Attributes {
        let reflect = |(name, value)| {
            let value = match value {
                Value::Number(number) if self.mirror.negate.contains(&name) => {
                    Value::Number(0.0 - number)
                }
                Value::Symbol(word) => Value::Symbol(self.name(word)),
                Value::Point(point) => Value::Point(self.point(point)),
                other => other,
            };
            (self.name(name), value)
        };
        values.iter().map(reflect).collect()
    }
}
