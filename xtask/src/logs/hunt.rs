//! The logs of a synthetic game: players walk to a near wolf and attack it, while the wolves wander.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use playalike_scene::{Degrees, Level, Point, Pose, Random, Terrain};

use crate::common::Result;

pub const SPEED: f32 = 4.0;

pub struct Hunt<'a> {
    pub level: &'a Level,
    /// Gives an open place.
    pub place: &'a dyn Fn(&mut Random) -> Point,
    pub matches: usize,
    pub seconds: usize,
    pub rate: usize,
    pub players: usize,
    pub wolves: usize,
}

#[derive(Clone, Default)]
struct Player {
    target: Option<usize>,
    resting_ticks: usize,
}

impl Hunt<'_> {
    pub fn write(&self, folder: &Path) -> Result<()> {
        fs::create_dir(folder)?;
        let create = |name| File::create(folder.join(name)).map(BufWriter::new);
        let (mut states, mut actions) = (create("states.csv")?, create("actions.csv")?);
        writeln!(states, "session,time,entity,kind,x,y,z,yaw,hp")?;
        writeln!(actions, "session,time,actor,verb,target")?;
        for session in 0..self.matches {
            let random = &mut Random(session as u64);
            let start = |_| Pose { position: (self.place)(random), facing: Degrees(0.0) };
            let mut poses = Vec::from_iter((0..self.players + self.wolves).map(start));
            let mut players = vec![Player::default(); self.players];
            for tick in 0..self.seconds * self.rate {
                let time = tick as f64 / self.rate as f64;
                for (id, Pose { position: Point { x, y, .. }, facing }) in poses.iter().enumerate()
                {
                    let (kind, yaw) = (if id < self.players { "player" } else { "wolf" }, facing.0);
                    writeln!(
                        states,
                        "{session},{time:.4},{id},{kind},{x:.3},{y:.3},0,{yaw:.1},10"
                    )?;
                }
                for (id, player) in players.iter_mut().enumerate() {
                    if let Some(target) = self.play(player, id, &mut poses, random) {
                        writeln!(actions, "{session},{time:.4},{id},attack,{target}")?;
                    }
                }
                if self.level.terrain == Terrain::Open {
                    poses[self.players..].iter_mut().for_each(|wolf| self.wander(wolf, random));
                }
            }
        }
        Ok(states.flush().and(actions.flush())?)
    }

    /// Gives the wolf that the player attacks on this tick.
    fn play(
        &self,
        player: &mut Player,
        id: usize,
        poses: &mut [Pose],
        random: &mut Random,
    ) -> Option<usize> {
        if player.resting_ticks > 0 {
            player.resting_ticks -= 1;
            return None;
        }
        let distance = |wolf: &usize| poses[*wolf].position.distance(poses[id].position);
        if player.target.is_none() {
            let least = if random.unit() < 0.3 { 8.0 } else { 2.0 };
            let wolves = (self.players..poses.len()).filter(|wolf| distance(wolf) > least);
            player.target = wolves.min_by(|one, other| distance(one).total_cmp(&distance(other)));
        }
        let goal = poses[player.target?].position;
        if self.level.path(poses[id], goal) > self.level.range() {
            poses[id] = self.level.step_toward(poses[id], goal, SPEED / self.rate as f32);
            return None;
        }
        player.resting_ticks = ((0.2 + random.unit()) * self.rate as f64) as usize;
        player.target.take()
    }

    fn wander(&self, wolf: &mut Pose, random: &mut Random) {
        let step = 1.0 / self.rate as f32;
        let facing = wolf.facing.0 + 170.0 * step * (random.unit() as f32 - 0.5);
        let (sine, cosine) = facing.to_radians().sin_cos();
        *wolf = Pose {
            position: wolf.position + Point::new(cosine, sine) * step,
            facing: Degrees(facing % 360.0),
        };
    }
}
