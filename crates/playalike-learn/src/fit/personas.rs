//! How players differ in what they choose, and in how quick they are.

use playalike_scene::recording::Playback;
use playalike_scene::{Value, View};
use playalike_tree::Persona;
use playalike_tree::choice::{Group, Policy, pause_level};
use playalike_tree::modifiers::{Answer, Form};

use super::rounded;
use crate::pooling::{Evidence, crowd_and_players, crowds, pooled};
use crate::statistics::{Spread, grouped};
use crate::{Sample, Trace};

/// What each of the `players` adds to a policy, or nothing if they differ by no more than chance.
pub fn leanings(
    policy: &Policy,
    form: Form,
    samples: &[(&Trace<'_>, &Sample)],
    players: &[String],
) -> Vec<f32> {
    // One Newton step: the slope of the log likelihood by the leaning, and its curvature.
    let (mut sums, mut probabilities) = (vec![[0.0; 2]; players.len()], Vec::new());
    let noise = Spread::of(&Vec::from_iter(policy.quantiles.iter().map(|&one| one.into())))
        .deviation
        .max(0.1);
    for (trace, sample) in samples.iter().filter(|(_, sample)| !sample.is_moot) {
        let Ok(player) = players.binary_search(&trace.player.name) else { continue };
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

/// One for each trace, with the crowd's manner.
pub fn personas(traces: &[&Trace<'_>], players: &[String]) -> Vec<Persona> {
    let speeds: Vec<Vec<f64>> = traces.iter().map(|trace| log_speeds(trace)).collect();
    let crowds = crowds(traces.iter().copied());
    let all = crowds
        .iter()
        .zip(&speeds)
        .flat_map(|(crowd, own)| own.iter().map(move |&speed| (crowd, speed)));
    let usual: std::collections::BTreeMap<_, _> =
        grouped(all).into_iter().map(|(crowd, speeds)| (crowd, Spread::of(&speeds))).collect();
    let evidence = traces.iter().zip(&speeds).zip(&crowds).map(|((&trace, own), crowd)| {
        let of = |crowd: &Spread| Evidence {
            shift: Spread::of(own).mean - crowd.mean,
            weight: own.len() as f64 / (crowd.deviation * crowd.deviation).max(1e-3),
        };
        (trace, usual.get(crowd).map(of).unwrap_or_default())
    });
    let mut parties = rustc_hash::FxHashMap::default();
    let persona = |(trace, pace): (&&Trace<'_>, f64)| {
        let (key, new) =
            ((std::ptr::from_ref(trace.recording), trace.player.group().to_owned()), parties.len());
        Persona {
            player: players.binary_search(&trace.player.name).unwrap_or(0),
            party: *parties.entry(key).or_insert(new),
            pace: rounded(pace),
            manner: Default::default(),
        }
    };
    traces.iter().zip(crowd_and_players(evidence)).map(persona).collect()
}

/// For each step, the logarithm of the least time that it could take over the time that it took.
fn log_speeds(trace: &Trace<'_>) -> Vec<f64> {
    let mut playback = Playback::new(&trace.recording.ticks);
    let speed = |step: &crate::Step<'_>| {
        let view = View::of(trace.player.entity, &trace.level, playback.settle(step.first_tick))?;
        let walk = (view.path_to(Value::Entity(step.action.target?)) - trace.level.range())
            .max(0.0)
            / trace.speed;
        let speed = libm::log((f64::from(walk) / trace.interval.0 + 1.0) / (step.due + 1) as f64);
        speed.is_finite().then_some(speed)
    };
    trace.steps.iter().filter_map(speed).collect()
}
