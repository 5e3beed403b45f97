mod crowds;
mod leaves;
mod numbers;
mod recorder;
mod saved;

use playalike::{
    Agent, Entity, EntityId, Intent, LeafType, Level, Model, Outcome, Point, Pose, Scene, Seconds,
    Terrain,
};

const HERO: EntityId = EntityId(0);

fn level() -> Level {
    Level::new("meadow".into(), Terrain::Open, 10.0)
}

/// The hero, with coins 1 and 2 in reach.
fn scene() -> Scene {
    let mut scene = Scene::default();
    for (id, kind) in (0..).zip(["hero", "coin", "coin"]) {
        scene.insert(Entity::new(
            EntityId(id),
            kind.into(),
            Pose { position: Point::new(id as f32, 0.0), ..Pose::default() },
        ));
    }
    scene
}

fn xml(body: &str, other_trees: &str) -> String {
    format!(
        "<root BTCPP_format=\"4\">\n<BehaviorTree ID=\"Main\">{body}</BehaviorTree>{other_trees}</root>"
    )
}

fn model(body: &str, leaves: &[LeafType]) -> Model {
    Model::from_bytes(&[("tree.xml", xml(body, "").as_bytes())], leaves).unwrap()
}

fn tick(agent: &mut Agent, outcome: Outcome) -> Intent {
    agent.tick(&level(), &scene(), Seconds(0.1), outcome)
}
