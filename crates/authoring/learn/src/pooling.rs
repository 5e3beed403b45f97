//! Partial pooling: an estimate from little play leans on the crowd's, by as much as the crowd's
//! members are alike.

use playalike_scene::Symbol;

use crate::TraceInfo;
use crate::statistics::grouped;

/// With fewer traces, a starting place is taken to be chance.
pub const FEWEST_AT_A_POST: usize = 4;

/// Those whom a player is measured against: the others on the map, and among them those who started in
/// the same place. A place may come with a job, whose pace is no trait of the player's.
pub type Crowd = (Symbol, Option<[u32; 2]>);

pub fn crowds(traces: &[TraceInfo]) -> Vec<Crowd> {
    let post = |trace: &TraceInfo| {
        (trace.origin.map, trace.start.map(|start| [start.x.to_bits(), start.y.to_bits()]))
    };
    let posts: Vec<Crowd> = traces.iter().map(post).collect();
    let sharers = grouped(posts.iter().map(|&post| (post, ())));
    let is_shared = |post: &Crowd| sharers[post].len() >= FEWEST_AT_A_POST;
    posts.iter().map(|post| (post.0, post.1.filter(|_| is_shared(post)))).collect()
}

/// A difference from the crowd, and one over its sampling variance.
#[derive(Clone, Copy, Debug, Default)]
pub struct Evidence {
    pub shift: f64,
    pub weight: f64,
}

/// The variance of the true shifts: what sampling does not account for.
fn true_variance(all: impl Iterator<Item = Evidence> + Clone) -> f64 {
    let told = all.filter(|one| one.weight > 0.0);
    let excess: f64 = told.clone().map(|one| one.weight * one.shift * one.shift - 1.0).sum();
    (excess / told.map(|one| one.weight).sum::<f64>()).max(0.0)
}

fn shrunk(evidence: Evidence, variance: f64) -> f64 {
    evidence.shift * evidence.weight * variance / (1.0 + evidence.weight * variance)
}

/// Each shift, leaning on zero.
pub fn pooled(all: &[Evidence]) -> Vec<f64> {
    let variance = true_variance(all.iter().copied());
    all.iter().map(|&one| shrunk(one, variance)).collect()
}

/// Each trace's shift. It leans on its player's, and that on zero.
pub fn crowd_and_players<'a>(traces: impl Iterator<Item = (&'a TraceInfo, Evidence)>) -> Vec<f64> {
    let traces: Vec<(&str, Evidence)> =
        traces.map(|(trace, evidence)| (&*trace.origin.player.name, evidence)).collect();
    let by_player = grouped(traces.iter().copied());
    let mean = |own: &Vec<Evidence>| {
        let weight: f64 = own.iter().map(|one| one.weight).sum();
        let sum: f64 = own.iter().map(|one| one.weight * one.shift).sum();
        Evidence { shift: sum / weight.max(f64::MIN_POSITIVE), weight }
    };
    let players = pooled(&Vec::from_iter(by_player.values().map(mean)));
    let players: std::collections::BTreeMap<_, _> = by_player.keys().zip(players).collect();
    let left =
        |(name, own): &(&str, Evidence)| Evidence { shift: own.shift - players[name], ..*own };
    let matches = pooled(&Vec::from_iter(traces.iter().map(left)));
    traces.iter().zip(matches).map(|((name, _), shift)| players[name] + shift).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn little_play_leans_on_the_crowd_and_much_speaks_for_itself() {
        let seen = |shift, weight| Evidence { shift, weight };
        let shifts = pooled(&[seen(1.0, 100.0), seen(-1.0, 100.0), seen(1.0, 0.1), seen(0.0, 0.0)]);
        assert!(
            shifts[0] > 0.95
                && shifts[1] < -0.95
                && (0.0..0.15).contains(&shifts[2])
                && shifts[3] == 0.0
        );
        let shifts = pooled(&[seen(0.5, 1.0), seen(-0.5, 1.0)]);
        assert_eq!(shifts, [0.0; 2], "chance alone would spread them as far");
    }
}
