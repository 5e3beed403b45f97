//! A game that stands for yours: one player picks berries from bushes, which ripen again.
//!
//! In `logs`, twelve synthetic players play it. Each pauses for a time of their own before they
//! pick, and passes over the nearest bush one time in five.

use playalike::learning::{Action, Game, GameSpec, Input, Match, Seat, Setup, Step};
use playalike::{
    Entity, EntityId, Error, Level, Movement, Point, Pose, Scene, Seconds, Terrain, Value,
};

const PLAYER: EntityId = EntityId(0);
const BUSHES: [[f32; 2]; 6] = [[2., 1.], [9., 2.], [14., 5.], [10., 9.], [4., 10.], [1., 6.]];
const SPEED: f32 = 3.0;
const INTERVAL: f32 = 0.25;
const TICKS_TO_RIPEN: u32 = 30;

pub struct Meadow(GameSpec);

impl Meadow {
    pub fn new() -> Self {
        Self(GameSpec {
            name: "meadow".into(),
            maps: vec!["meadow".into()],
            players: 1,
            time_limit: Seconds(90.0),
            speed: SPEED,
            outcomes: vec!["score".into()],
            ..GameSpec::default()
        })
    }
}

impl Game for Meadow {
    fn spec(&self) -> &GameSpec {
        &self.0
    }

    fn reset(&self, setup: &Setup) -> Result<Box<dyn Match>, Error> {
        let (level, scene) = (Level::new("meadow".into(), Terrain::Open, 1.0), Scene::default());
        let (seed, pose) =
            (Some(setup.seed), Pose { position: Point::new(7.0, 5.0), ..Pose::default() });
        let mut round = Round { level, scene, seed, pose, ticks_left: [0; 6], berries: 0 };
        round.show();
        Ok(Box::new(round))
    }
}

struct Round {
    level: Level,
    scene: Scene,
    /// Until the player has joined.
    seed: Option<u64>,
    pose: Pose,
    ticks_left: [u32; 6],
    berries: u32,
}

impl Round {
    fn show(&mut self) {
        self.scene.insert(Entity::new(PLAYER, "player".into(), self.pose));
        for (([x, y], ticks_left), id) in BUSHES.into_iter().zip(self.ticks_left).zip(1..) {
            let pose = Pose { position: Point::new(x, y), ..Pose::default() };
            let mut bush = Entity::new(EntityId(id), "bush".into(), pose);
            bush.attributes.set("ripe".into(), Value::Flag(ticks_left == 0));
            self.scene.insert(bush);
        }
    }
}

impl Match for Round {
    fn level(&self) -> &Level {
        &self.level
    }

    fn scene(&self) -> &Scene {
        &self.scene
    }

    fn interval(&self) -> Seconds {
        Seconds(INTERVAL.into())
    }

    fn join(&mut self) -> Option<Seat> {
        Some(Seat { entity: PLAYER, seed: self.seed.take()?, partner: None })
    }

    fn step(&mut self, inputs: &[Input]) -> Result<Step, Error> {
        let mut step = Step::default();
        self.ticks_left = self.ticks_left.map(|ticks| ticks.saturating_sub(1));
        for Input { intent, .. } in inputs {
            if let Some(bush @ EntityId(id @ 1..=6)) = intent.order.and_then(|order| order.target) {
                (self.ticks_left[id as usize - 1], self.berries) =
                    (TICKS_TO_RIPEN, self.berries + 1);
                step.actions.push(Action::new(PLAYER, "pick".into(), Some(bush)));
            } else if let Movement::Toward { point, .. } = intent.movement {
                self.pose.position =
                    self.level.step_toward(self.pose, point, SPEED * INTERVAL).position;
            }
        }
        self.show();
        Ok(step)
    }

    fn outcomes(&self) -> Vec<Vec<f64>> {
        vec![vec![self.berries.into()]]
    }
}
