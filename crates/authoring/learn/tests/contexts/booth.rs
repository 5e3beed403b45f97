//! A game with one entity, whose attributes are its senses. Its players are synthetic.

use playalike_context::{Agent, Behavior, Model};
use playalike_learn::contexts::{Learned, Observation, Options, learn};
use playalike_scene::recording::{Change, Controls, Header, Player, Recording, Source, Tick};
use playalike_scene::{
    Attributes, Entity, EntityId, Folder, Level, Point, Pose, Problem, Random, Scene, Seconds,
    Terrain, Value, View,
};
use playalike_tree::{Input, Intent, Outcome, Preset};

pub const HERO: EntityId = EntityId(0);
pub const INTERVAL: f64 = 0.1;

const ACT: &str = r#"<root BTCPP_format="4"><BehaviorTree ID="Main"><Fallback>
    <Sequence><Check if="drink"/><Act verb="drink"/></Sequence> <Act verb="rest"/>
</Fallback></BehaviorTree></root>"#;

pub fn numbers(pairs: &[(&str, f64)]) -> Attributes {
    pairs.iter().map(|&(name, number)| (name.into(), Value::Number(number))).collect()
}

pub fn flip(random: &mut Random, chance: f64) -> f64 {
    f64::from(random.unit() < chance)
}

pub fn behavior(text: &str) -> Behavior {
    let text = format!("decision_interval = {INTERVAL}\n{text}");
    let files = [("contexts.toml", text.as_bytes()), ("act.xml", ACT.as_bytes())];
    Behavior::read(Folder::Memory(&files), "contexts.toml", &[]).unwrap()
}

/// `moment` gives each tick's attributes and controls.
pub fn record(
    ticks: usize,
    seconds_apart: f64,
    mut moment: impl FnMut(usize) -> [Attributes; 2],
) -> Recording {
    let tick = |index| {
        let [attributes, values] = moment(index);
        let (kind, position) = (Some("hero".into()), Some(Point::default()));
        Tick {
            time: Seconds(index as f64 * seconds_apart),
            set: [Change { id: HERO, kind, position, facing: None, attributes }].into(),
            controls: [Controls { actor: HERO, values }].into(),
            ..Tick::default()
        }
    };
    let player =
        Player { entity: HERO, name: "synthetic".into(), group: None, source: Source::Script };
    let header = Header::new("booth".into(), "booth".into(), vec![player]);
    Recording { name: "take.jsonl".into(), header, ticks: (0..=ticks).map(tick).collect() }
}

pub fn try_to_teach(text: &str, recording: Recording, preset: Preset) -> Result<Learned, Problem> {
    let (behavior, recordings) = (behavior(text), [recording]);
    let lives = Observation::all(&behavior, &recordings, &behavior.mirrors, &mut Vec::new())?;
    learn(&behavior, &lives, Options { preset, seed: 1 }, &|| ())
}

pub fn teach(text: &str, recording: Recording) -> Learned {
    try_to_teach(text, recording, Preset::Default).unwrap()
}

pub struct Bot {
    pub model: Model,
    pub agent: Agent,
    scene: Scene,
}

impl Bot {
    pub fn new(learned: &Learned) -> Self {
        let (model, mut scene) = (learned.load(&[]).unwrap(), Scene::default());
        scene.insert(Entity::new(HERO, "hero".into(), Pose::default()));
        Self { agent: Agent::new(&model, 5), model, scene }
    }

    pub fn tick(&mut self, senses: &[(&str, f64)], outcome: Outcome) -> Intent {
        self.scene.get_mut(HERO).unwrap().attributes = numbers(senses);
        let level = Level::new("booth".into(), Terrain::Open, 1.0);
        let view = View::of(HERO, &level, &self.scene).unwrap();
        self.agent.tick(&self.model, Input { view, elapsed: Seconds(INTERVAL), outcome })
    }

    /// Ticks, and gives what a network did with one control.
    pub fn press(&mut self, senses: &[(&str, f64)], control: &str) -> f64 {
        self.tick(senses, Outcome::Done);
        let (_, value) =
            self.agent.controls(&self.model).find(|(name, _)| name.as_str() == control).unwrap();
        value.number().unwrap()
    }
}
