//! How players differ in what they choose, and in how quick they are.

use playalike_scene::{Seconds, Value};
use playalike_tree::Persona;
use playalike_tree::choice::{Group, Policy, pause_level};
use playalike_tree::modifiers::{Answer, Form};

use crate::ghost::Ghost;
use crate::pooling::{Evidence, crowd_and_players, crowds, pooled};
use crate::statistics::{MeanAndDeviation, grouped, rounded};
use crate::{Sample, TraceInfo};

/// What each of the `players` adds to a policy, or nothing if they differ by no more than chance.
pub fn leanings(
    policy: &Policy,
    form: Form,
    samples: &[Sample],
    traces: &[TraceInfo],
    players: &[String],
) -> Vec<f32> {
    // One Newton step: the slope of the log likelihood by the leaning, and its curvature.
    let (mut sums, mut probabilities) = (vec![[0.0; 2]; players.len()], Vec::new());
    let noise =
        MeanAndDeviation::of(&Vec::from_iter(policy.quantiles.iter().map(|&one| one.into())))
            .deviation
            .max(0.1);
    for sample in samples.iter().filter(|sample| !sample.is_moot) {
        let name = &traces[sample.trace].origin.player.name;
        let Ok(player) = players.binary_search(name) else { continue };
        let (situation, fired) = (&sample.situation, f64::from(sample.intervened()));
        let [slope, curvature] = if form == Form::Pause {
            let miss = f64::from(pause_level(sample.pause()))
                - policy.weights.score(Group::Intervene, situation.context());
            [miss / (noise * noise), 1.0 / (noise * noise)]
        } else {
            policy.probabilities(situation, &mut probabilities);
            let departures = situation.alternatives.iter().zip(&probabilities);
            let chance: f64 =
                departures.filter(|(one, _)| one.answer != Answer::AsWritten).map(|(_, p)| p).sum();
            match policy.per_second.map(|rate| f64::from(rate) * chance * sample.exposure.0) {
                Some(expected) => [fired - expected, expected],
                None => [fired - chance, chance * (1.0 - chance)],
            }
        };
        sums[player] = [sums[player][0] + slope, sums[player][1] + curvature];
    }
    // Where a modifier hardly ever fires, one step would overshoot.
    let evidence = |[slope, weight]: [f64; 2]| Evidence {
        shift: (slope / weight.max(1e-9)).clamp(-2.0, 2.0),
        weight,
    };
    let leanings: Vec<f32> =
        pooled(&Vec::from_iter(sums.into_iter().map(evidence))).into_iter().map(rounded).collect();
    if leanings.iter().any(|leaning| leaning.abs() > 0.01) { leanings } else { Vec::new() }
}

/// One for each trace, with the crowd's movement style.
pub fn personas(traces: &[TraceInfo], timings: &[Timing], players: &[String]) -> Vec<Persona> {
    let speeds = Vec::from_iter(timings.iter().map(|timing| &timing.log_speeds));
    let crowds = crowds(traces);
    let own_speeds = crowds.iter().zip(&speeds);
    let all = own_speeds.flat_map(|(crowd, own)| own.iter().map(move |&speed| (crowd, speed)));
    let by_crowd = grouped(all).into_iter();
    let usual: std::collections::BTreeMap<_, _> =
        by_crowd.map(|(crowd, speeds)| (crowd, MeanAndDeviation::of(&speeds))).collect();
    let evidence = traces.iter().zip(&speeds).zip(&crowds).map(|((trace, own), crowd)| {
        let of = |crowd: &MeanAndDeviation| Evidence {
            shift: MeanAndDeviation::of(own).mean - crowd.mean,
            weight: own.len() as f64 / (crowd.deviation * crowd.deviation).max(1e-3),
        };
        (trace, usual.get(crowd).map(of).unwrap_or_default())
    });
    let mut parties = rustc_hash::FxHashMap::default();
    let persona = |(TraceInfo { origin, .. }, pace): (&TraceInfo, f64)| {
        let (key, new) = ((origin.recording, origin.player.group().to_owned()), parties.len());
        Persona {
            player: players.binary_search(&origin.player.name).unwrap_or(0),
            party: *parties.entry(key).or_insert(new),
            pace: rounded(pace),
            style: Default::default(),
        }
    };
    traces.iter().zip(crowd_and_players(evidence)).map(persona).collect()
}

/// How long the steps of one trace took.
#[derive(Default)]
pub struct Timing {
    pub seconds: Vec<f64>,
    /// The logarithm of the least time that a step could take over the time that it took.
    log_speeds: Vec<f64>,
}

impl Timing {
    /// Adds the step that the ghost has begun.
    pub fn add(&mut self, ghost: &mut Ghost<'_>) {
        let (trace, step) = (ghost.trace, ghost.step);
        self.seconds.push(step.due as f64 * trace.interval.0);
        let Some(((view, _), target)) = ghost.hindsight(Seconds(0.0)).zip(step.action.target)
        else {
            return;
        };
        let path = view.path_to(Value::Entity(target));
        let walk = (path - trace.level.range()).max(0.0) / trace.speed;
        let speed = libm::log((f64::from(walk) / trace.interval.0 + 1.0) / (step.due + 1) as f64);
        self.log_speeds.extend(speed.is_finite().then_some(speed));
    }
}
