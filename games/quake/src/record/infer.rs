//! A demo holds no keys, so they are inferred: the mouse from the view, the trigger from muzzle
//! flashes, jumps from their sound, and the movement keys from how the velocity changes.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::navigation::{GRAVITY, RUNNING_SPEED};
use crate::protocol::FRAME_SECONDS;
use crate::senses::Body;
use crate::{Aim, Keys};

/// Each combination of the forward and side keys, with none first.
const COMBINATIONS: [(i8, i8); 9] =
    [(0, 0), (1, 0), (1, 1), (1, -1), (0, 1), (0, -1), (-1, 0), (-1, 1), (-1, -1)];
/// What changing a key costs, against misses that are squared and counted in their usual sizes.
const CHANGE_COST: f32 = 0.35;
/// A wall or a blast can change a velocity by any amount, so no one frame may count for more.
const WORST_MISS: f32 = 9.0;
const CROUCHING_EYE: f32 = 8.0;

/// What is needed of one frame.
#[derive(Clone, Copy, Debug)]
pub struct Motion {
    /// Of the frame before, from which `mean_velocity` is taken.
    elapsed: f32,
    mean_velocity: Vec3,
    velocity: Option<Vec3>,
    is_on_ground: Option<bool>,
    view: Aim,
    keys: Keys,
    is_crouching: bool,
    has_jumped: bool,
    has_fired: bool,
}

impl Motion {
    pub fn of(body: &Body, elapsed: f32) -> Self {
        Self {
            elapsed,
            mean_velocity: body.velocity,
            velocity: body.state.velocity,
            is_on_ground: body.state.is_on_ground,
            view: body.view,
            keys: Keys { weapon: Some(body.weapon), ..Keys::default() },
            is_crouching: body.state.eye_height < CROUCHING_EYE,
            has_jumped: body.has_jumped,
            has_fired: body.since_shot == Some(0.0),
        }
    }
}

/// The keys from each frame of one life until the next.
pub fn keys(life: &[Motion]) -> Vec<Keys> {
    let mut keys: Vec<Keys> = life.iter().map(|motion| motion.keys).collect();
    for (keys, pair) in keys.iter_mut().zip(life.windows(2)) {
        let (next, turn) = (pair[1], pair[0].view.to(pair[1].view));
        (keys.turn, keys.look, keys.fire) =
            (turn.yaw / next.elapsed, turn.pitch / next.elapsed, next.has_fired);
        keys.up = if next.has_jumped { 1 } else { -i8::from(next.is_crouching) };
    }
    hold_trigger(&mut keys);
    for (keys, combination) in keys.iter_mut().zip(likeliest_combinations(life)) {
        (keys.forward, keys.side) = COMBINATIONS[combination];
    }
    keys
}

/// Between two shots that come as fast as the weapon allows, the trigger was held.
fn hold_trigger(keys: &mut [Keys]) {
    let shots: Vec<usize> = (0..keys.len()).filter(|&frame| keys[frame].fire).collect();
    for pair in shots.windows(2) {
        let reload = keys[pair[0]].weapon.unwrap_or_default().facts().reload;
        if (pair[1] - pair[0]) as f32 * FRAME_SECONDS < reload + 1.5 * FRAME_SECONDS {
            keys[pair[0]..pair[1]].iter_mut().for_each(|keys| keys.fire = true);
        }
    }
}

/// Viterbi's algorithm: where the motion cannot tell, as in the air, keys stay as they were.
fn likeliest_combinations(life: &[Motion]) -> Vec<usize> {
    let changes = |from: usize, to: usize| {
        let ((forward, side), (new_forward, new_side)) = (COMBINATIONS[from], COMBINATIONS[to]);
        CHANGE_COST * (f32::from(forward != new_forward) + f32::from(side != new_side))
    };
    let cheapest = |cost: &dyn Fn(usize) -> f32| {
        (0..9).min_by(|&first, &second| cost(first).total_cmp(&cost(second))).unwrap_or(0)
    };
    let (mut costs, mut came_from) = ([0.0; 9], Vec::with_capacity(life.len()));
    for frame in 0..life.len() {
        let misses = misses(life, frame);
        let best: [usize; 9] =
            std::array::from_fn(|to| cheapest(&|from| costs[from] + changes(from, to)));
        let least = costs.into_iter().fold(f32::INFINITY, f32::min);
        costs =
            std::array::from_fn(|to| costs[best[to]] - least + changes(best[to], to) + misses[to]);
        came_from.push(best);
    }
    let mut chosen = cheapest(&|last| costs[last]);
    let mut path: Vec<usize> = came_from
        .iter()
        .rev()
        .map(|best| {
            let before = best[chosen];
            std::mem::replace(&mut chosen, before)
        })
        .collect();
    path.reverse();
    path
}

/// How badly each combination explains the velocity at the next frame.
fn misses(life: &[Motion], frame: usize) -> [f32; 9] {
    let (now, Some(next)) = (&life[frame], life.get(frame + 1)) else { return [0.0; 9] };
    // Without velocities, the one at a frame lies between the means before and after it.
    let velocity = |frame: usize| {
        let after = life.get(frame + 1).unwrap_or(&life[frame]).mean_velocity;
        life[frame].velocity.unwrap_or(life[frame].mean_velocity.midpoint(after))
    };
    let (start, end) = (velocity(frame), velocity(frame + 1));
    let is_falling = ((start.z - end.z) / (GRAVITY * FRAME_SECONDS) - 1.0).abs() < 0.5;
    let is_on_ground = now.is_on_ground.unwrap_or(!is_falling);
    let stays = next.is_on_ground.is_none_or(|then| then == is_on_ground) && !next.has_jumped;
    let usual_miss = match (now.velocity.is_some() && stays, is_on_ground) {
        (true, false) => 20.0,
        (true, true) | (false, false) => 60.0,
        (false, true) => 100.0,
    };
    let top_speed = if now.is_crouching { RUNNING_SPEED / 3.0 } else { RUNNING_SPEED };
    let yaw = now.view.yaw + now.view.to(next.view).yaw / 2.0;
    let ahead = crate::geometry::heading(yaw);
    COMBINATIONS.map(|(forward, side)| {
        let push =
            (ahead * f32::from(forward) - ahead.perp() * f32::from(side)).normalize_or_zero();
        let predicted =
            after_a_frame(start.xy(), push, top_speed, is_on_ground && !next.has_jumped);
        (predicted.distance_squared(end.xy()) / (usual_miss * usual_miss)).min(WORST_MISS)
    })
}

/// The game's friction and acceleration, in the open.
fn after_a_frame(mut velocity: Vec2, push: Vec2, top_speed: f32, is_on_ground: bool) -> Vec2 {
    const STEPS: u32 = 4;
    const FRICTION: f32 = 6.0;
    /// Below this, friction no longer weakens.
    const STOPPING_SPEED: f32 = 100.0;
    let (seconds, acceleration) =
        (FRAME_SECONDS / STEPS as f32, if is_on_ground { 10.0 } else { 1.0 });
    for _ in 0..STEPS {
        let speed = velocity.length();
        if is_on_ground && speed > 0.0 {
            velocity *= (1.0 - speed.max(STOPPING_SPEED) * FRICTION * seconds / speed).max(0.0);
        }
        velocity +=
            push * (top_speed - velocity.dot(push)).clamp(0.0, acceleration * top_speed * seconds);
    }
    velocity
}
