//! The inputs that depend on the ground. They are as seen from the walker, so that one corner
//! teaches all four.

use playalike_scene::grid::{Cell, Detours, Grid, Heading};
use playalike_scene::{Pose, Terrain, View};

use super::{Goal, Ground, RecentMoves};

const PER_KEY: usize = 7;
/// A route of this many keys stands for none.
const FAR: u16 = 99;

/// A length of time or of a route, of which the first few units matter most.
pub(super) fn squashed(length: f32, half_at: f32) -> f32 {
    1.0 - half_at / (half_at + length)
}

pub fn width(ground: Ground) -> usize {
    if ground == Ground::Grid { 4 * (PER_KEY + 2) + 14 } else { 5 }
}

/// Whether that player walks the same floor of a grid, and so can be in the way.
pub fn shares_floor(view: &View<'_>) -> bool {
    let Terrain::Grid(grid) = &view.level.terrain else { return false };
    view.neighbor()
        .is_some_and(|other| grid.keys_to(view.pose, Cell::at(other.pose.position)).is_some())
}

/// Whether that player stands next to the walker and looks at it, as after a collision.
pub fn is_faced(view: &View<'_>) -> bool {
    let ahead = |pose: Pose| Cell::at(pose.position).toward(Heading::nearest(pose.facing));
    view.neighbor().is_some_and(|other| ahead(other.pose) == Cell::at(view.pose.position))
}

/// On a grid, whether each of the four veers leads next to the goal.
pub fn steps_beside(view: &View<'_>, goal: &Goal) -> [bool; 4] {
    let (here, facing) = (Cell::at(view.pose.position), Heading::nearest(view.pose.facing));
    [0, 1, 2, 3]
        .map(|parts| steps_between(here.toward(facing.turned(parts)), Cell::at(goal.point)) == 1)
}

/// On a grid, whether each of the four veers starts a shortest route around the nearest other player.
pub fn detours(view: &View<'_>, goal: &Goal) -> Option<[bool; 4]> {
    let Terrain::Grid(grid) = &view.level.terrain else { return None };
    let (target, taken) = (Cell::at(goal.point), Cell::at(view.neighbor()?.pose.position));
    let facing = Heading::nearest(view.pose.facing);
    let after = [0, 1, 2, 3].map(|parts| grid.after_key(view.pose, facing.turned(parts), target));
    let left = Detours::new(grid, target, taken).keys(after)?;
    let fewest = left.into_iter().flatten().min()?;
    Some(left.map(|keys| keys == Some(fewest)))
}

fn steps_between(one: Cell, other: Cell) -> u32 {
    one.x.abs_diff(other.x).saturating_add(one.y.abs_diff(other.y))
}

pub fn on_grid(
    grid: &Grid,
    view: &View<'_>,
    goal: Option<&Goal>,
    other: Option<Pose>,
    recent: &RecentMoves,
    inputs: &mut Vec<f32>,
) {
    let (here, facing) = (Cell::at(view.pose.position), Heading::nearest(view.pose.facing));
    let target = goal.map(|goal| Cell::at(goal.point));
    let taken = other.map(|other| Cell::at(other.position));
    let faced = other.zip(taken).map(|(other, cell)| cell.toward(Heading::nearest(other.facing)));
    let keys = [0, 1, 2, 3].map(|parts| facing.turned(parts));
    let after = keys.map(|key| grid.after_key(view.pose, key, target.unwrap_or(here)));
    let left =
        after.map(|pose| target.and_then(|target| grid.keys_to(pose, target)).unwrap_or(FAR));
    let in_the_way = taken.filter(|&taken| grid.keys_to(view.pose, taken).is_some());
    let around = target
        .zip(in_the_way)
        .and_then(|(target, taken)| Detours::new(grid, target, taken).keys(after));
    let around = around.map_or(left, |around| around.map(|keys| keys.unwrap_or(FAR)));
    let [fewest, fewest_around] = [left, around].map(|keys| keys.into_iter().fold(FAR, u16::min));
    for (index, key) in keys.into_iter().enumerate() {
        let ahead = here.toward(key);
        let is_floor = grid.is_floor(ahead);
        let flags: [bool; PER_KEY] = [
            left[index] == fewest && fewest < FAR,
            around[index] == fewest_around && fewest_around < FAR,
            left[index] == 0,
            is_floor,
            taken == Some(ahead),
            is_floor && faced == Some(ahead),
            is_floor && taken.is_some_and(|taken| steps_between(taken, ahead) == 1),
        ];
        inputs.extend(flags.map(f32::from));
        let is_beside_goal =
            is_floor && target.is_some_and(|target| steps_between(target, ahead) == 1);
        let is_open = goal.is_some_and(|goal| !goal.is_shut);
        inputs.extend([
            f32::from(is_beside_goal) * goal.map_or(0.0, |goal| goal.aloofness),
            f32::from(flags[0] && is_open && taken != Some(ahead)),
        ]);
    }
    let others_keys = other.zip(target).and_then(|(other, target)| grid.keys_to(other, target));
    let away = in_the_way.map(|taken| steps_between(here, taken) as f32);
    inputs.extend([
        f32::from(recent.last_turn == 90.0),
        f32::from(recent.last_turn == -90.0),
        f32::from(recent.last_turn.abs() == 180.0),
        f32::from(facing == Heading::East),
        f32::from(facing == Heading::South),
        f32::from(facing == Heading::West),
        f32::from(fewest_around > fewest),
        squashed(fewest_around.saturating_sub(fewest).into(), 4.0),
        away.map_or(0.0, |away| 1.0 / away.max(1.0)),
        f32::from(faced == Some(here)),
        f32::from(faced.is_some_and(|faced| !grid.is_floor(faced))),
        f32::from(recent.neighbor_still_for == 0),
        squashed(recent.neighbor_still_for as f32, 5.0),
        squashed(others_keys.unwrap_or(FAR).into(), 2.0),
    ]);
}

pub fn in_the_open(
    view: &View<'_>,
    goal: Option<&Goal>,
    stride: f32,
    recent: &RecentMoves,
    inputs: &mut Vec<f32>,
) {
    let route = goal.and_then(|goal| view.navigator().direction(view.pose, goal.point));
    let off_route = route.map_or(0.0, |route| view.pose.facing.0 - route.0);
    let (across, along) = libm::sincosf(off_route.to_radians());
    inputs.extend([
        along,
        across,
        across.abs(),
        squashed(goal.map_or(0.0, |goal| goal.path / stride), 30.0),
        squashed(recent.run as f32, 20.0),
    ]);
}
