//! Synthetic players who follow a tree, in scenes that are drawn afresh for every decision.

use playalike_agent::{Model, Order, Outcome};
use playalike_induce::{Induced, induce};
use playalike_learn::Traces;
use playalike_scene::recording::{Action, Change, Header, Player, Recording, Source, Tick};
use playalike_scene::{
    Entity, EntityId, Level, Point, Pose, Random, Scene, Seconds, Terrain, Value,
};

pub const KINDS: [&str; 4] = ["wolf", "herb", "chest", "door"];
pub const COLORS: [&str; 3] = ["red", "green", "blue"];
const HERO: EntityId = EntityId(0);

/// Everything is within reach, so a tree acts on its first tick.
fn level() -> Level {
    Level::new("field".into(), Terrain::Open, 1000.0)
}

pub fn scene(random: &mut Random) -> Scene {
    let mut scene = Scene::default();
    let mut hero = Entity::new(HERO, "hero".into(), Pose::default());
    hero.attributes.set("health".into(), Value::Number(random.below(101) as f64));
    hero.attributes.set("gold".into(), Value::Number(random.below(50) as f64));
    hero.attributes.set("armed".into(), Value::Flag(random.unit() < 0.5));
    scene.insert(hero);
    for (id, kind) in (1..).zip(KINDS.repeat(3)) {
        let [x, y] = [(); 2].map(|()| (100.0 * random.unit() - 50.0) as f32);
        let pose = Pose { position: Point::new(x, y), ..Pose::default() };
        let mut entity = Entity::new(EntityId(id), kind.into(), pose);
        entity.attributes.set("size".into(), Value::Number(random.below(100) as f64));
        entity.attributes.set("color".into(), Value::Symbol(COLORS[random.below(3)].into()));
        entity.attributes.set("open".into(), Value::Flag(random.unit() < 0.4));
        scene.insert(entity);
    }
    scene
}

pub fn model(xml: &str) -> Model {
    Model::from_bytes(&[("tree.xml", xml.as_bytes())], &[])
        .unwrap_or_else(|error| panic!("{error}\n{xml}"))
}

pub fn choice(model: &Model, scene: &Scene) -> Option<Order> {
    model.agent(HERO, 1).tick(&level(), scene, Seconds(0.1), Outcome::Done).order
}

/// `choose` is also given the player's number.
pub fn play(
    players: u64,
    actions: usize,
    choose: impl Fn(u64, &Scene, &mut Random) -> Option<Order>,
) -> Vec<Recording> {
    let record = |number: u64| {
        let (mut random, mut ticks) = (Random(number).fork(7), Vec::new());
        while ticks.len() < actions {
            let scene = scene(&mut random);
            let Some(order) = choose(number, &scene, &mut random) else { continue };
            let change = |it: &Entity| Change {
                id: it.id(),
                kind: Some(it.kind()),
                position: Some(it.pose.position),
                facing: None,
                attributes: it.attributes.clone(),
            };
            ticks.push(Tick {
                time: Seconds(ticks.len() as f64 / 10.0),
                set: scene.entities().map(change).collect(),
                actions: [Action::new(HERO, order.verb, order.target)].into(),
                ..Tick::default()
            });
        }
        let name = format!("synthetic {number}");
        let player =
            Player { entity: HERO, name: name.clone(), group: None, source: Source::Script };
        let header =
            Header { players: vec![player], ..Header::of_level("test".into(), &level(), 5.0) };
        Recording { name, header, ticks }
    };
    (0..players).map(record).collect()
}

pub fn induced(recordings: &Vec<Recording>) -> Induced {
    let traces = Traces::new(recordings, &Default::default(), &mut Vec::new()).unwrap();
    induce(&traces, &Default::default()).unwrap()
}

/// The share of fresh scenes in which both choose the same verb and target.
pub fn agreement(one: &Model, other: &Model) -> f64 {
    let mut random = Random(99).fork(1);
    let scenes = (0..1000).map(|_| scene(&mut random));
    scenes.filter(|scene| choice(one, scene) == choice(other, scene)).count() as f64 / 1000.0
}

/// An empty text stands for no check, filter or key.
pub fn branch(verb: &str, kind: &str, [check, keep, lowest]: [&str; 3]) -> String {
    let given = |text: &str, around: &str| {
        if text.is_empty() { String::new() } else { around.replace('#', text) }
    };
    format!(
        "    <Sequence name=\"{verb} {kind}\">\n{}      <Scan kinds=\"{kind}\" into=\"{{all}}\"/>\n{}      \
         <SetFromList list=\"{{all}}\"{} into=\"{{one}}\"/>\n      <Act verb=\"{verb}\" target=\"{{one}}\"/>\n    </Sequence>\n",
        given(check, "      <Check if=\"#\"/>\n"),
        given(keep, "      <Filter list=\"{all}\" keep=\"#\" into=\"{all}\"/>\n"),
        given(lowest, " lowest=\"#\""),
    )
}

pub fn tree(branches: &[String]) -> String {
    format!(
        "<root BTCPP_format=\"4\">\n<BehaviorTree ID=\"Main\">\n  <Fallback>\n{}  </Fallback>\n</BehaviorTree>\n</root>\n",
        branches.concat()
    )
}
