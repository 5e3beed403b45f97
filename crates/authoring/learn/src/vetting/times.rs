//! Whether `t` is in seconds.

use playalike_scene::recording::Recording;

use crate::physics::estimate_physics;
use crate::statistics::quantile;

/// Between ticks, in seconds.
const USUAL_GAPS: (f64, f64) = (5e-4, 4.0);
/// Players are at most so many times slower or faster than the header says. Frames come ten or
/// more to a second, and a minute has sixty.
const SPEED_FACTORS: (f32, f32) = (8.0, 40.0);

/// Fewer tell too little of the speed.
const FEWEST_TICKS: usize = 50;

/// What shows that the times are plainly in another unit.
pub fn odd_times(recording: &Recording) -> Option<String> {
    let gap = quantile(recording.gaps().collect(), 0.5)?;
    let apart = format!("its ticks are usually {} s apart", gap as f32);
    if !(USUAL_GAPS.0..=USUAL_GAPS.1).contains(&gap) {
        return Some(apart);
    }
    // Finding the speed takes a pass over the scenes, which everyday rates of ticks are spared.
    if (0.004..1.0).contains(&gap) || recording.ticks.len() < FEWEST_TICKS {
        return None;
    }
    let [seen, _] = estimate_physics(std::slice::from_ref(recording));
    match (seen, recording.header.speed) {
        (Some(seen), Some(given)) => (seen < given / SPEED_FACTORS.0
            || seen > given * SPEED_FACTORS.1)
            .then(|| format!("{apart}, and players go {seen} a second though `speed` is {given}")),
        (None, _) => None,
        (Some(_), None) => recording
            .ticks
            .iter()
            .all(|tick| tick.time.0.fract() == 0.0)
            .then(|| format!("{apart}, as if `t` counted frames")),
    }
}
