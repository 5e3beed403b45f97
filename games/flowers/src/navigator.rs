//! The keys that carry out an intent.

use playalike_agent::{Intent, Movement, Order};
use playalike_scene::{Point, Pose, Scene};

use crate::keys::{DIRECTIONS, nearest_direction};
use crate::map::HERO;
use crate::rules::STRIDE;
use crate::{Keys, Pixel, World};

/// `order` is the action that is under way. No script swings: that is for networks to learn.
pub fn keys(world: &World, scene: &Scene, intent: &Intent, order: Option<Order>) -> Keys {
    let target = order.and_then(|order| scene.get(order.target?)).map(|it| it.pose.position);
    let direction = match (intent.movement, target) {
        (Movement::Along { direction, .. }, _) => nearest_direction(direction),
        (Movement::Toward { point, .. }, _) | (_, Some(point)) => step_toward(world, point),
        _ => [0, 0],
    };
    Keys { direction, swings: 0 }
}

fn step_toward(world: &World, goal: Point) -> Pixel {
    let left_after = |direction: Pixel| {
        let corner = world.map.after_move(world.corner, direction.map(|it| it * STRIDE));
        let pose = Pose { position: HERO.moved(corner).center(), ..Pose::default() };
        if corner == world.corner { f32::INFINITY } else { world.map.level.path(pose, goal) }
    };
    let options = DIRECTIONS.into_iter().map(|direction| (left_after(direction), direction));
    options.min_by(|one, other| one.0.total_cmp(&other.0)).map_or([0, 0], |(_, best)| best)
}
