//! The rules of `../c/game.c`, which know nothing of Playalike.

use bevy::prelude::*;

pub const FRAMES: u32 = 3000;
pub const STRIDE: f32 = 0.3;
pub const REACH: f32 = 1.0;
pub const BENCHES: [[f32; 4]; 2] = [[4.0, 3.0, 16.0, 4.0], [4.0, 8.0, 16.0, 9.0]];
const TAPS: [[f32; 2]; 2] = [[1.0, 1.0], [19.0, 11.0]];
const PLANTS: [[f32; 2]; 10] = [
    [6.0, 2.5],
    [13.0, 2.5],
    [5.0, 4.5],
    [8.0, 4.5],
    [11.0, 4.5],
    [14.0, 4.5],
    [7.0, 7.5],
    [12.0, 7.5],
    [6.0, 9.5],
    [14.0, 9.5],
];
const FULL_CAN: u32 = 3;
const ACTION_FRAMES: u32 = 5;
const WATERINGS_TO_RIPEN: u32 = 2;

#[derive(Resource)]
pub struct Dice(pub u32);

#[derive(Component, Default)]
pub struct Gardener {
    pub place: Vec2,
    pub water: u32,
    pub fruit: u32,
    /// The action under way, and the id of its target.
    pub job: Option<(&'static str, u32)>,
    busy_frames: u32,
    pub was_refused: bool,
}

/// A tap or a plant.
#[derive(Component)]
pub struct Fixture {
    pub id: u32,
    pub kind: &'static str,
    pub state: &'static str,
    pub place: Vec2,
    frames_left: u32,
    waterings: u32,
}

impl Fixture {
    fn sow(&mut self, Dice(dice): &mut Dice) {
        *dice = dice.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.state, self.frames_left) = ("growing", 50 + (*dice >> 8) % 400);
    }
}

impl Gardener {
    pub fn has_just_started(&self) -> Option<(&'static str, u32)> {
        self.job.filter(|_| self.busy_frames == ACTION_FRAMES)
    }

    pub fn act(&mut self, verb: &'static str, target: Option<&Fixture>) {
        let is_allowed = |target: &&Fixture| {
            let suits = matches!(
                (verb, target.state, self.water),
                ("refill", "open", _) | ("pick", "ripe", _) | ("water", "dry", 1..)
            );
            suits && self.place.distance_squared(target.place) <= 2.0 * REACH * REACH
        };
        self.job = target.filter(is_allowed).map(|target| (verb, target.id));
        (self.was_refused, self.busy_frames) = (self.job.is_none(), ACTION_FRAMES);
    }
}

pub fn plant(mut commands: Commands, mut dice: ResMut<Dice>) {
    commands.spawn(Gardener { place: Vec2::new(10.0, 1.0), water: FULL_CAN, ..default() });
    let fixtures =
        TAPS.map(|place| ("tap", place)).into_iter().chain(PLANTS.map(|place| ("plant", place)));
    for ((kind, place), id) in fixtures.zip(1..) {
        let mut fixture =
            Fixture { id, kind, state: "open", place: place.into(), frames_left: 0, waterings: 0 };
        if kind == "plant" {
            fixture.sow(&mut dice);
        }
        commands.spawn(fixture);
    }
}

pub fn advance(
    mut gardener: Single<&mut Gardener>,
    mut fixtures: Query<&mut Fixture>,
    mut dice: ResMut<Dice>,
) {
    for mut plant in fixtures.iter_mut().filter(|fixture| fixture.frames_left > 0) {
        plant.frames_left -= 1;
        if plant.frames_left == 0 {
            plant.state = if plant.waterings < WATERINGS_TO_RIPEN { "dry" } else { "ripe" };
        }
    }
    gardener.busy_frames = gardener.busy_frames.saturating_sub(1);
    let is_over = gardener.busy_frames == 0;
    let Some((verb, id)) = gardener.job.take_if(|_| is_over) else { return };
    let Some(mut target) = fixtures.iter_mut().find(|fixture| fixture.id == id) else { return };
    match verb {
        "refill" => return gardener.water = FULL_CAN,
        "water" => (gardener.water, target.waterings) = (gardener.water - 1, target.waterings + 1),
        _ => (gardener.fruit, target.waterings) = (gardener.fruit + 1, 0),
    }
    target.sow(&mut dice);
}
