//! A small game whose synthetic players have known habits, and its logs as any engine might write them.

mod logs;

pub use logs::{Conventions, write_logs};
use playalike_scene::{Level, Point, Pose, Random, Terrain, Walls};

pub const SPEED: f32 = 6.0;
pub const REACH: f32 = 1.0;
const SIDE: f32 = 16.0;
/// It stands in the middle, turned by 30 degrees.
pub const WALL: [f32; 2] = [7.0, 1.0];

/// Each is a share of the chances.
#[derive(Clone, Copy, Debug)]
pub struct Habits {
    /// Gathering a herb though a wolf is left.
    pub passes_over: f64,
    /// Taking the second nearest.
    pub chooses_another: f64,
    pub pauses: f64,
}

#[derive(Clone, Copy)]
pub struct Thing {
    pub id: u32,
    pub kind: &'static str,
    pub place: Point,
}

pub struct Frame {
    pub time: f64,
    pub player: Pose,
    pub things: Vec<Thing>,
    /// On which the player acts in this frame, and which is gone by the next.
    pub target: Option<Thing>,
}

pub struct Hunt {
    pub habits: Habits,
    pub has_wall: bool,
    pub frame_rate: f64,
    /// Of a frame's length.
    pub jitter: f64,
    /// The share of the frames that take five times as long, or more.
    pub slow_frames: f64,
}

/// Says yes on a share of its draws, in random order within each twenty, so that a match's own rate is the planted one.
struct Deck(f64, Vec<bool>);

impl Deck {
    fn draw(&mut self, random: &mut Random) -> bool {
        if self.1.is_empty() {
            self.1 = (0..20).map(|card| f64::from(card) + 0.5 < 20.0 * self.0).collect();
        }
        self.1.swap_remove(random.below(self.1.len()))
    }
}

impl Hunt {
    fn level(&self) -> Level {
        let (sine, cosine) = 30f32.to_radians().sin_cos();
        let corner = |[x, y]: [f32; 2]| {
            let (x, y) = (x * WALL[0] / 2.0, y * WALL[1] / 2.0);
            Point::new(SIDE / 2.0 + x * cosine - y * sine, SIDE / 2.0 + x * sine + y * cosine)
        };
        let wall = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(corner);
        let walls = Terrain::Walls(Walls::new(vec![wall.into()]).unwrap());
        Level::new("glade".into(), if self.has_wall { walls } else { Terrain::Open }, REACH)
    }

    /// A sensible player kills the nearest wolf and, when none is left, gathers the nearest herb. That brings new wolves.
    pub fn play(&self, actions: usize, random: &mut Random) -> Vec<Frame> {
        let (level, mut count) = (self.level(), 100);
        let mut spawn = |kind, random: &mut Random| loop {
            let [x, y] = [(); 2].map(|()| (random.unit() as f32 * SIDE * 100.0).round() / 100.0);
            if Point::new(x, y).distance(Point::new(SIDE / 2.0, SIDE / 2.0)) > WALL[0] / 2.0 + 1.0 {
                count += 1;
                return Thing { id: count, kind, place: Point::new(x, y) };
            }
        };
        let mut things =
            Vec::from(["wolf", "wolf", "wolf", "herb", "herb"].map(|kind| spawn(kind, random)));
        let Habits { passes_over, chooses_another, pauses } = self.habits;
        let [mut passes, mut others, mut waits] =
            [passes_over, chooses_another, pauses].map(|rate| Deck(rate, Vec::new()));
        let (mut frames, mut time, mut player) = (Vec::new(), 0.0, Pose::default());
        for _ in 0..actions {
            let has_wolves = things.iter().any(|thing| thing.kind == "wolf");
            let kind = if has_wolves && !passes.draw(random) { "wolf" } else { "herb" };
            let mut candidates =
                Vec::from_iter(things.iter().copied().filter(|thing| thing.kind == kind));
            candidates.sort_by(|one, other| {
                level.path(player, one.place).total_cmp(&level.path(player, other.place))
            });
            let target = candidates[usize::from(candidates.len() > 1 && others.draw(random))];
            let mut pause = if waits.draw(random) { 0.6 + 0.4 * random.unit() } else { 0.0 };
            loop {
                let is_there = level.path(player, target.place) <= REACH;
                let acts = is_there && pause <= 0.0;
                frames.push(Frame {
                    time,
                    player,
                    things: things.clone(),
                    target: acts.then_some(target),
                });
                let length = self.frame_length(random);
                time += length;
                if acts {
                    break;
                } else if is_there {
                    pause -= length;
                } else {
                    let stride =
                        (SPEED * length as f32).min(level.path(player, target.place) - REACH / 2.0);
                    player = level.step_toward(player, target.place, stride);
                }
            }
            things.retain(|thing| thing.id != target.id);
            if kind == "herb" {
                let wolves = 3 - things.iter().filter(|thing| thing.kind == "wolf").count();
                things.extend(
                    [vec!["herb"], vec!["wolf"; wolves]]
                        .concat()
                        .into_iter()
                        .map(|kind| spawn(kind, random)),
                );
            }
        }
        frames.push(Frame { time, player, things, target: None });
        frames
    }

    fn frame_length(&self, random: &mut Random) -> f64 {
        let usual = (1.0 + self.jitter * (2.0 * random.unit() - 1.0)) / self.frame_rate;
        if random.unit() < self.slow_frames { usual * (5.0 + 2.0 * random.unit()) } else { usual }
    }
}
