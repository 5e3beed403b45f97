//! The scene as the player knows it: the ghosts on the screen, and the things that have been on it.

use std::sync::LazyLock;

use playalike_scene::recording::Action;
use playalike_scene::{Entity, EntityId, Point, Pose, Scene, Symbol, Value};

use crate::World;
use crate::geometry::Rectangle;
use crate::keys::angle_of;
use crate::map::HERO;

pub const HERO_ID: EntityId = EntityId(0);
/// From the hero's corner.
const SCREEN: Rectangle = Rectangle::new(-285, -285, 600, 600);
/// It is wider than any corridor, so nobody walks by a waypoint without passing it.
const PASSES_WITHIN: f32 = 70.0;

struct Names {
    hero: Symbol,
    health: Symbol,
    waypoint: Symbol,
    ghost: Symbol,
    items: [Symbol; 3],
    /// The one verb, of an item or a waypoint.
    touch: Symbol,
}

static NAMES: LazyLock<Names> = LazyLock::new(|| Names {
    hero: "hero".into(),
    health: "health".into(),
    waypoint: "waypoint".into(),
    ghost: "ghost".into(),
    items: ["coin", "cake", "flower"].map(Symbol::new),
    touch: "touch".into(),
});

#[derive(Clone, Debug)]
pub struct Sight {
    pub scene: Scene,
    passed: Vec<bool>,
}

impl Sight {
    pub fn new(world: &World) -> Self {
        let passed = vec![false; world.map.waypoints.len()];
        let mut sight = Self { scene: Scene::default(), passed };
        sight.follow(world);
        sight
    }

    /// Shows the world as it is now, and gives what the hero has just touched.
    pub fn follow(&mut self, world: &World) -> Vec<Action> {
        let (names, scene, mut actions) = (&*NAMES, &mut self.scene, Vec::new());
        let (here, screen) = (HERO.moved(world.corner).center(), SCREEN.moved(world.corner));
        if let Some(hero) = scene.entity_as(HERO_ID, Some(names.hero)) {
            hero.pose = Pose { position: here, facing: angle_of(world.facing) };
            hero.attributes.set(names.health, Value::Number(world.health.max(0).into()));
        }
        let mut ids = (1..).map(EntityId);
        let mut touch = |scene: &mut Scene, id| {
            actions.extend(scene.remove(id).map(|_| Action::new(HERO_ID, names.touch, Some(id))));
        };
        let waypoints = self.passed.iter_mut().zip(world.map.waypoints);
        for ((is_passed, point), id) in waypoints.zip(&mut ids) {
            *is_passed |= here.distance(point) <= PASSES_WITHIN;
            if *is_passed {
                touch(scene, id);
            } else if screen.overlaps(Rectangle::new(point.x as i32, point.y as i32, 0, 0)) {
                show(scene, id, names.waypoint, point);
            }
        }
        let items = world.items.iter().zip(&world.map.items);
        for ((&is_there, &(item, shape)), id) in items.zip(&mut ids) {
            if !is_there {
                touch(scene, id);
            } else if screen.overlaps(shape) {
                show(scene, id, names.items[item as usize], shape.center());
            }
        }
        for (ghost, id) in world.ghosts.iter().zip(ids) {
            match ghost.map(|ghost| ghost.body().moved(world.corner)) {
                Some(body) if screen.overlaps(body) => show(scene, id, names.ghost, body.center()),
                _ => drop(scene.remove(id)),
            }
        }
        actions
    }
}

fn show(scene: &mut Scene, id: EntityId, kind: Symbol, position: Point) {
    if scene.get(id).is_none_or(|known| known.pose.position != position) {
        scene.insert(Entity::new(id, kind, Pose { position, ..Pose::default() }));
    }
}
