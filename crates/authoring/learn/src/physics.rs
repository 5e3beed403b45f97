//! How players get about in a recording, so that the ghost can do the same.

use playalike_scene::recording::{Playback, Recording};
use playalike_scene::{Level, Problem, Terrain, Value, View};

use crate::statistics::quantile;

/// High, but not the highest: a teleport or a stray shot must not set a figure.
const USUAL_MOST: f64 = 0.95;

/// The speed and the reach that all the recordings together suggest, to three digits.
pub fn estimate_physics(recordings: &[Recording]) -> [Option<f32>; 2] {
    let (mut speeds, mut reaches) = (Vec::new(), Vec::new());
    for recording in recordings {
        let terrain = recording.header.terrain.clone().unwrap_or(Terrain::Open);
        let (own_speeds, own_reaches) =
            observed(recording, &Level::new(recording.header.map, terrain, 1.0));
        speeds.extend(own_speeds);
        reaches.extend(own_reaches);
    }
    [speeds, reaches].map(|values| {
        let estimate: f32 = format!("{:.2e}", quantile(values, USUAL_MOST)?).parse().ok()?;
        Some(estimate).filter(|estimate| estimate.is_normal())
    })
}

/// The level and the players' speed. What the header leaves out is estimated, with a warning.
pub fn physics(recording: &Recording, warnings: &mut Vec<Problem>) -> (Level, f32) {
    let header = &recording.header;
    let mut warn = |cause: String, hint: &str| warnings.push(recording.problem(cause).hint(hint));
    let terrain = header.terrain.clone().unwrap_or_else(|| {
        let hint = "if there are walls, every detour counts as hesitation; if none, write \"terrain\": \"open\"";
        warn("the header has no `terrain`, so open ground is assumed".into(), hint);
        Terrain::Open
    });
    let mut level = Level::new(header.map, terrain, 1.0);
    let reach = header.reach.or(matches!(level.terrain, Terrain::Grid(_)).then_some(1.0));
    let lacks_any = header.speed.and(reach).is_none();
    let (speeds, reaches) =
        if lacks_any { observed(recording, &level) } else { Default::default() };
    let mut estimate = |key: &str, values: Vec<f64>| {
        let value = quantile(values, USUAL_MOST).unwrap_or(1.0) as f32;
        let cause = format!("the header has no `{key}`, so {value:.2} is estimated from the play");
        warn(cause, "give the game's true value");
        value
    };
    let speed = header.speed.unwrap_or_else(|| estimate("speed", speeds));
    level.reach = reach.unwrap_or_else(|| estimate("reach", reaches));
    (level, speed)
}

/// The players' speeds whenever they moved, and their distances to whatever they acted on.
fn observed(recording: &Recording, level: &Level) -> (Vec<f64>, Vec<f64>) {
    let (mut speeds, mut reaches) = (Vec::new(), Vec::new());
    let mut playback = Playback::new(&recording.ticks);
    let mut last_seen = vec![None; recording.header.players.len()];
    for (index, tick) in recording.ticks.iter().enumerate() {
        let scene = playback.settle(index);
        for (player, last_seen) in recording.header.players.iter().zip(&mut last_seen) {
            let Some(view) = View::of(player.entity, level, scene) else { continue };
            let position = view.pose.position;
            if let Some((time, before)) =
                last_seen.replace((tick.time, position)).filter(|&(_, before)| before != position)
            {
                speeds.push(f64::from(position.distance(before)) / (tick.time - time).0);
            }
            let own = tick.actions.iter().filter(|action| action.actor == player.entity);
            let targets = own.filter_map(|action| action.target);
            reaches.extend(targets.map(|target| f64::from(view.path_to(Value::Entity(target)))));
        }
    }
    (speeds, reaches)
}
