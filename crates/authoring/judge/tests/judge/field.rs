//! A made-up game on open ground, whose players walk, rest and dig.

use playalike_judge::{Comparison, JudgeInput, Judgement, Statistic};
use playalike_scene::recording::{
    Action, Change, Controls, Header, Player, Recording, Source, Tick,
};
use playalike_scene::{EntityId, Point, Random, Seconds, Value};

const WALKER: EntityId = EntityId(1);
const DECISIONS_A_SECOND: usize = 5;
const STEPS: [(&str, f32, f32); 4] =
    [("east", 1.0, 0.0), ("west", -1.0, 0.0), ("north", 0.0, 1.0), ("south", 0.0, -1.0)];

/// Players who each make a group, and play one match.
#[derive(Clone, Copy)]
pub struct Crowd {
    /// It names them, and seeds their play.
    pub name: &'static str,
    pub size: usize,
    pub map: &'static str,
    pub source: Source,
    pub seconds: usize,
    pub ticks_a_decision: usize,
    /// The chance of resting, of the most eager player and of the laziest.
    pub rests: (f64, f64),
    /// The second from which they only rest.
    pub gives_up: usize,
    pub has_controls: bool,
}

pub const PEOPLE: Crowd = Crowd {
    name: "person",
    size: 8,
    map: "meadow",
    source: Source::Person,
    seconds: 120,
    ticks_a_decision: 1,
    rests: (0.1, 0.6),
    gives_up: usize::MAX,
    has_controls: true,
};

/// They play just as the people do.
pub const AGENTS: Crowd = Crowd { name: "agent", source: Source::Agent, ..PEOPLE };

impl Crowd {
    pub fn play(self) -> Vec<Recording> {
        (0..self.size).map(|number| self.record(number)).collect()
    }

    fn record(self, number: usize) -> Recording {
        let name = format!("{} {number}", self.name);
        let seed = name.bytes().chain(self.map.bytes());
        let mut random = seed.fold(Random(0), |random, byte| random.fork(byte.into()));
        let (least, most) = self.rests;
        let rests = least + (most - least) * (number as f64 + 0.5) / self.size as f64;
        let (mut ticks, mut position, mut key) = (Vec::new(), Point::default(), ("none", 0.0, 0.0));
        let mut since_digging = 0;
        for decision in 0..=self.seconds * DECISIONS_A_SECOND {
            since_digging += 1;
            let has_given_up = decision / DECISIONS_A_SECOND >= self.gives_up;
            if has_given_up || random.unit() < 0.6 || key.0 == "dig" {
                key = match (has_given_up || random.unit() < rests, since_digging > 10) {
                    (true, _) => ("none", 0.0, 0.0),
                    (false, true) => ("dig", 0.0, 0.0),
                    (false, false) => STEPS[random.below(STEPS.len())],
                };
            }
            since_digging *= usize::from(key.0 != "dig");
            for part in 0..self.ticks_a_decision {
                let time = ticks.len() as f64 / (DECISIONS_A_SECOND * self.ticks_a_decision) as f64;
                ticks.push(self.tick(time, position, (part == 0).then_some(key.0)));
                position =
                    position + Point::new(key.1, key.2) * (1.0 / self.ticks_a_decision as f32);
            }
        }
        let player =
            Player { entity: WALKER, name: name.clone(), group: None, source: self.source };
        let header = Header::new("field".into(), self.map.into(), vec![player]);
        Recording { name, header, ticks }
    }

    fn tick(self, time: f64, position: Point, key: Option<&str>) -> Tick {
        let walker = Change {
            id: WALKER,
            kind: Some("walker".into()),
            position: Some(position),
            facing: None,
            attributes: Default::default(),
        };
        let press = |key: &str| Controls {
            actor: WALKER,
            values: [("key".into(), Value::Symbol(key.into()))].into_iter().collect(),
        };
        let dig = |key: &str| (key == "dig").then(|| Action::new(WALKER, key.into(), None));
        Tick {
            // To the millisecond, as many engines write it.
            time: Seconds((time * 1000.0).round() / 1000.0),
            set: [walker].into(),
            controls: key.filter(|_| self.has_controls).map(press).into_iter().collect(),
            actions: key.and_then(dig).into_iter().collect(),
            ..Tick::default()
        }
    }
}

pub fn compare(people: &[Recording], agents: &[Recording]) -> Comparison {
    JudgeInput::new(people, agents).compare().unwrap()
}

pub fn judge(people: &[Recording], agents: &[Recording]) -> Judgement {
    compare(people, agents).judge(&|| ())
}

pub fn named<'a>(statistics: &'a [Statistic], name: &str) -> &'a Statistic {
    statistics.iter().find(|statistic| statistic.name == name).unwrap()
}
