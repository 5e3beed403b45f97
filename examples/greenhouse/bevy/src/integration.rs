//! All that the game needs to run an agent: describe the world, tick, and carry out the intent.

use bevy::prelude::{Query, ResMut, Resource, Single, Vec2};
use playalike::{
    Agent, Entity, EntityId, Level, Movement, Outcome, Point, Pose, Scene, Seconds, Terrain, Value,
    Walls, WallsError,
};

use crate::game::{BENCHES, Fixture, Gardener, REACH, STRIDE};

#[derive(Resource)]
pub struct Mind(pub Agent, pub Level, pub Scene);

pub fn level() -> Result<Level, WallsError> {
    let corners = |[x, y, far_x, far_y]: [f32; 4]| [(x, y), (far_x, y), (far_x, far_y), (x, far_y)];
    let polygons = BENCHES.map(|bench| corners(bench).map(|(x, y)| Point::new(x, y)).into());
    Ok(Level::new("benches".into(), Terrain::Walls(Walls::new(polygons.into())?), REACH))
}

fn entity(id: u32, kind: &str, place: Vec2, (name, value): (&str, Value)) -> Entity {
    let pose = Pose { position: Point::new(place.x, place.y), ..Pose::default() };
    let mut entity = Entity::new(EntityId(id), kind.into(), pose);
    entity.attributes.set(name.into(), value);
    entity
}

pub fn play(mut mind: ResMut<Mind>, mut gardener: Single<&mut Gardener>, all: Query<&Fixture>) {
    let Mind(agent, level, scene) = &mut *mind;
    let own =
        entity(0, "gardener", gardener.place, ("water", Value::Number(gardener.water.into())));
    let pose = own.pose;
    scene.insert(own);
    for it in all {
        scene.insert(entity(it.id, it.kind, it.place, ("state", Value::Symbol(it.state.into()))));
    }
    let busy = if gardener.job.is_some() { Outcome::Running } else { Outcome::Done };
    let outcome = if std::mem::take(&mut gardener.was_refused) { Outcome::Failed } else { busy };
    let intent = agent.tick(level, scene, Seconds(0.1), outcome);
    gardener.job.take_if(|_| !intent.keeps_acting);
    if let Some(order) = intent.order {
        gardener
            .act(order.verb.as_str(), all.iter().find(|it| order.target == Some(EntityId(it.id))));
    }
    if let Movement::Toward { point, .. } = intent.movement {
        let Point { x, y, .. } = level.step_toward(pose, point, STRIDE).position;
        gardener.place = Vec2::new(x, y);
    }
}
