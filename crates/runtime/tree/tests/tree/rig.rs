//! A tree in a small world, with a `Probe` leaf that gives scripted results and logs what it is asked.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use playalike_scene::{
    Entity, EntityId, Level, Point, Pose, Problem, Scene, Seconds, Terrain, Value, View,
};
use playalike_tree::modifiers::AsWritten;
use playalike_tree::{Input, Leaf, LeafType, NodeId, Outcome, Scratch, Status, Ticked, Tree, Turn};

pub fn file(body: &str, other_trees: &str) -> String {
    format!(
        "<root BTCPP_format=\"4\" main_tree_to_execute=\"Main\">\n<BehaviorTree ID=\"Main\">{body}</BehaviorTree>{other_trees}</root>"
    )
}

pub fn compile(text: &str, custom: &[LeafType]) -> Result<Tree, Vec<Problem>> {
    Tree::read(Path::new("tree.xml"), text.as_bytes(), custom)
}

/// `<Probe id="a" gives="RS"/>` runs on its first tick and succeeds on all later ones.
struct Probe(Arc<Mutex<Vec<String>>>);

fn word(value: Value) -> &'static str {
    let Value::Symbol(word) = value else { panic!("{value:?} is no word") };
    word.as_str()
}

impl Leaf for Probe {
    fn tick(&self, turn: &mut Turn<'_, '_>) -> Status {
        self.0.lock().unwrap().push(word(turn.input("id")).into());
        let (results, ticks) = (word(turn.input("gives")).as_bytes(), usize::from(turn.state()[0]));
        turn.state()[0] += 1;
        HashMap::from([(b'S', Status::Success), (b'F', Status::Failure), (b'R', Status::Running)])
            [&results[ticks.min(results.len() - 1)]]
    }

    fn halt(&self, turn: &mut Turn<'_, '_>) {
        self.0.lock().unwrap().push(format!("halt-{}", word(turn.input("id"))));
    }
}

pub struct Rig {
    pub tree: Tree,
    pub scene: Scene,
    memory: Vec<u8>,
    log: Arc<Mutex<Vec<String>>>,
}

impl Rig {
    pub fn new(body: &str) -> Self {
        Self::with(body, "", Vec::new())
    }

    /// The hero is entity 0 at the origin. Coins 1, 2 and 3 lie at x = 9, 3 and 6, worth their id.
    pub fn with(body: &str, other_trees: &str, mut custom: Vec<LeafType>) -> Self {
        let log = Arc::default();
        custom.push(
            LeafType::new("Probe", Probe(Arc::clone(&log))).input("id").input("gives").state(1),
        );
        let tree = compile(&file(body, other_trees), &custom).unwrap();
        let mut scene = Scene::default();
        for ((kind, x), id) in
            [("hero", 0.0), ("coin", 9.0), ("coin", 3.0), ("coin", 6.0)].into_iter().zip(0..)
        {
            let mut entity = Entity::new(
                EntityId(id),
                kind.into(),
                Pose { position: Point::new(x, 0.0), ..Pose::default() },
            );
            entity.attributes.set("worth".into(), Value::Number(id.into()));
            scene.insert(entity);
        }
        Self { memory: tree.new_memory(), tree, scene, log }
    }

    pub fn tick(&mut self, outcome: Outcome) -> Ticked {
        let level = Level::new("field".into(), Terrain::Open, 1.0);
        let input = Input {
            view: View::of(EntityId(0), &level, &self.scene).unwrap(),
            elapsed: Seconds(0.1),
            outcome,
        };
        self.tree.tick(
            NodeId::ROOT,
            &mut self.memory,
            input,
            &mut AsWritten,
            &mut Scratch::default(),
        )
    }

    /// What the probes were asked on each tick, and the tree's result.
    pub fn story(&mut self, ticks: usize) -> Vec<String> {
        let tell = |_| {
            let status = self.tick(Outcome::Done).status;
            let mut words = std::mem::take(&mut *self.log.lock().unwrap());
            words.push(format!("=> {status:?}"));
            words.join(" ")
        };
        (0..ticks).map(tell).collect()
    }
}
