//! The workload in Playalike, through the public interface alone.

use std::cell::Cell;
use std::hint::black_box;

use playalike::{
    Agent, Entity, EntityId, LeafType, Level, Model, Outcome, Pose, Scene, Seconds, Status,
    Terrain, Turn,
};

use super::workload::{Crowd, Form, Leaf, Node, World, tree};
use crate::common::Result;

thread_local! {
    static WORLD: Cell<World> = const { Cell::new(World::STILL) };
    static CHECKSUM: Cell<u64> = const { Cell::new(0) };
}

/// As in a game, each sort of leaf is a type of its own.
struct Probe<F>(F);

impl<F: Fn() -> Leaf + Send + Sync + 'static> playalike::Leaf for Probe<F> {
    fn tick(&self, _: &mut Turn<'_, '_>) -> Status {
        let mut checksum = CHECKSUM.get();
        let result = self.0().visit(WORLD.get(), &mut checksum);
        CHECKSUM.set(checksum);
        result.map_or(Status::Running, Status::from)
    }
}

pub struct Ours {
    level: Level,
    scene: Scene,
    agents: Vec<Agent>,
}

fn xml(node: &Node, form: Form, leaves: &mut Vec<LeafType>) -> String {
    let prefix = if form == Form::Reactive { "Reactive" } else { "" };
    let (tag, children) = match node {
        Node::Fallback(children) => (format!("{prefix}Fallback"), &children[..]),
        Node::Sequence(children) => (format!("{prefix}Sequence"), &children[..]),
        Node::Invert(child) => ("Inverter".into(), std::slice::from_ref(&**child)),
        Node::ForceSuccess(child) => ("ForceSuccess".into(), std::slice::from_ref(&**child)),
        Node::Leaf(leaf) => {
            let name = format!("Leaf{}", leaves.len());
            leaves.push(match *leaf {
                Leaf::Condition(bit) => LeafType::new(&name, Probe(move || Leaf::Condition(bit))),
                Leaf::Setter(number) => LeafType::new(&name, Probe(move || Leaf::Setter(number))),
                Leaf::Action(number) => LeafType::new(&name, Probe(move || Leaf::Action(number))),
            });
            return format!("<{name}/>");
        }
    };
    let inner: String = children.iter().map(|child| xml(child, form, leaves)).collect();
    format!("<{tag}>{inner}</{tag}>")
}

impl Ours {
    /// The world, with no agents yet.
    pub fn stage(agents: u32) -> Self {
        let mut scene = Scene::default();
        for id in (0..agents).map(EntityId) {
            scene.insert(Entity::new(id, "agent".into(), Pose::default()));
        }
        Self { level: Level::new("field".into(), Terrain::Open, 1.0), scene, agents: Vec::new() }
    }

    pub fn peopled(self, form: Form) -> Result<Self> {
        let mut leaves = Vec::new();
        let nodes = xml(&tree(), form, &mut leaves);
        let text = format!(
            r#"<root BTCPP_format="4"><BehaviorTree ID="Main">{nodes}</BehaviorTree></root>"#
        );
        let model = Model::from_bytes(&[("tree.xml", text.as_bytes())], &leaves)?;
        let agents = self.scene.entities().map(|entity| model.agent(entity.id(), 0)).collect();
        Ok(Self { agents, ..self })
    }
}

impl Crowd for Ours {
    fn play(&mut self, ticks: u64) -> u64 {
        CHECKSUM.set(0);
        for tick in 0..ticks {
            for (agent, number) in self.agents.iter_mut().zip(0..) {
                WORLD.set(World::at(tick, number));
                black_box(&agent.tick(&self.level, &self.scene, Seconds(0.1), Outcome::Done));
            }
        }
        CHECKSUM.get()
    }
}
