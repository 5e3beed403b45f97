//! Signs that a match was read wrongly, though every row could be read.

use playalike_scene::Point;

use super::ids::Ids;
use super::log::{Log, Sample};

/// Fewer samples or actions than this show no pattern.
const FEWEST: usize = 8;

/// Each with a hint.
pub fn of(log: &Log, ids: &Ids) -> Vec<(String, &'static str)> {
    let mut found = Vec::new();
    let pairs = log.tracks.values().flat_map(|track| track.windows(2));
    if let clashes @ 1.. = pairs.filter(|pair| clash(&pair[0], &pair[1])).count() {
        let cause = format!(
            "an entity is in two places at one time in {clashes} pairs of rows, and the later row counts"
        );
        found.push((cause, "are the times rounded, or is a column for the match missing?"));
    } else if let Some((&id, _)) = log.tracks.iter().find(|(_, track)| zigzags(track)) {
        let cause = format!("the entity `{}` keeps jumping between two places", ids.text(id));
        found.push((cause, "do two tables use that id for different things, or does the clock start over in each round?"));
    }
    let times =
        || log.tracks.values().flatten().map(|sample| sample.time).filter(|time| time.is_finite());
    let span = times().fold(f64::MIN, f64::max) - times().fold(f64::MAX, f64::min);
    if let [(first, _), .., (last, _)] = log.actions[..]
        && log.actions.len() >= FEWEST
        && last - first < span / 100.0
    {
        found.push((format!("all actions fall within {:.3} s", last - first), "are their times in another unit than the states'? Put it in the column's name, as in time_s"));
    }
    found
}

fn clash(one: &Sample, other: &Sample) -> bool {
    one.time == other.time
        && one.position.zip(other.position).is_some_and(|(one, other)| one != other)
}

fn zigzags(track: &[Sample]) -> bool {
    let points: Vec<Point> = track.iter().filter_map(|sample| sample.position).collect();
    let goes_back =
        |three: &&[Point]| three[0].distance(three[2]) < three[0].distance(three[1]) / 4.0;
    points.len() >= FEWEST && 2 * points.windows(3).filter(goes_back).count() > points.len()
}
