//! The keys that carry out an intent.

use playalike_agent::{Intent, Movement, Order};
use playalike_scene::{Point, Pose, Scene};

use crate::keys::{DIRECTIONS, nearest_direction};
use crate::map::HERO;
use crate::rules::STRIDE;
use crate::sight::NAMES;
use crate::{Keys, Pixel, World};

/// Between centers. From here on a script stands and swings, and lets the ghost come.
const FIGHTS_WITHIN: f32 = 75.0;
/// About as fast as people tap a key.
const FRAMES_BETWEEN_SWINGS: usize = 5;

/// `order` is the action that is under way. The game works only the keys that the agent leaves to it.
pub fn keys(
    world: &World,
    scene: &Scene,
    intent: &Intent,
    order: Option<Order>,
    frame: usize,
) -> Keys {
    let walk = |direction| Keys { direction, swings: 0 };
    let target =
        order.and_then(|order| Some((order.verb, scene.get(order.target?)?.pose.position)));
    match (intent.movement, target) {
        (Movement::Along { direction, .. }, _) => walk(nearest_direction(direction)),
        (Movement::Toward { point, .. }, _) => walk(step_toward(world, point)),
        (_, None) => Keys::default(),
        (_, Some((verb, point))) => {
            let here = HERO.moved(world.corner).center();
            if verb != NAMES.slay || here.distance(point) > FIGHTS_WITHIN {
                return walk(step_toward(world, point));
            }
            let toward = nearest_direction(here.direction(point));
            let direction = if toward == world.facing { [0, 0] } else { toward };
            Keys { direction, swings: frame.is_multiple_of(FRAMES_BETWEEN_SWINGS).into() }
        }
    }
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
