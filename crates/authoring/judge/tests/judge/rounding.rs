//! How finely a log is written must not give a side away, nor hide how it plays.

use playalike_scene::recording::{Change, Controls, Header, Player, Recording, Source, Tick};
use playalike_scene::{Degrees, EntityId, Point, Random, Seconds, Value};

use crate::field::{compare, named};

const WALKER: EntityId = EntityId(1);
const RATE: f64 = 24.0;

/// The steps of times, positions, facings and the stick. Zero keeps a number as it is.
type Steps = [f64; 4];
const EXACT: Steps = [0.0; 4];

/// Synthetic players who walk in straight lines at any angle, give or take `wobble` degrees, while
/// they slowly look around. They tap a key for one tick in every second.
fn walkers(source: Source, steps: Steps, wobble: f64) -> Vec<Recording> {
    let round = |at: usize, it: f64| {
        if steps[at] > 0.0 { (it / steps[at]).round() * steps[at] } else { it }
    };
    let record = |number: u64| {
        let mut random = Random(source as u64).fork(number);
        let (mut x, mut y, mut course, mut stick) = (0.0, 0.0, 0.0, 0.0);
        let tick = |index: u32| {
            if index == 0 || random.unit() < 0.05 {
                (course, stick) = (360.0 * random.unit(), 0.02 * random.unit());
            }
            let (sin, cos) = (course + wobble * (2.0 * random.unit() - 1.0)).to_radians().sin_cos();
            (x, y) = (x + 3.0 * cos / RATE, y + 3.0 * sin / RATE);
            let walker = Change {
                id: WALKER,
                kind: Some("walker".into()),
                position: Some(Point::new(round(1, x) as f32, round(1, y) as f32)),
                facing: Some(Degrees(round(2, 0.13 * f64::from(index)) as f32)),
                attributes: Default::default(),
            };
            let values = [
                ("stick".into(), Value::Number(round(3, stick))),
                ("tap".into(), Value::Flag(index % RATE as u32 == 12)),
            ];
            Tick {
                time: Seconds(round(0, f64::from(index) / RATE)),
                set: [walker].into(),
                controls: [Controls { actor: WALKER, values: values.into_iter().collect() }].into(),
                ..Tick::default()
            }
        };
        let name = format!("{source:?} {number}");
        let player = Player { entity: WALKER, name: name.clone(), group: None, source };
        let header = Header::new("plain".into(), "plain".into(), vec![player]);
        Recording { name, header, ticks: (0..=60 * RATE as u32).map(tick).collect() }
    };
    (0..8).map(record).collect()
}

#[test]
fn a_rounded_time_position_facing_or_axis_on_either_side_is_no_giveaway() {
    let hundredth_radian = 0.01f64.to_degrees();
    for (of_people, of_agents) in [
        ([0.0, 0.01, 0.0, 0.0], EXACT),
        ([0.0, 0.001, 0.0, 0.0], [0.0, 0.1, 0.0, 0.0]),
        ([0.01, 0.0, 0.0, 0.0], EXACT),
        ([0.0, 0.0, 1.0, 0.0], [0.0, 0.0, hundredth_radian, 0.0]),
        (EXACT, [0.0, 0.0, 0.0, 0.01]),
    ] {
        let people = walkers(Source::Person, of_people, 0.0);
        let comparison = compare(&people, &walkers(Source::Agent, of_agents, 0.0));
        let (detector, first) = (comparison.detector().unwrap(), comparison.statistics().remove(0));
        assert!(detector.auc.value < 0.65, "{of_people:?} {of_agents:?}: {detector:?}");
        assert!(!first.is_giveaway(), "{of_people:?} {of_agents:?}: {first:?}");
    }
}

#[test]
fn agents_who_walk_straighter_than_people_are_caught_with_or_without_rounding() {
    for (steps, wobble) in [(EXACT, 2.0), ([0.0, 0.01, 0.0, 0.0], 8.0)] {
        let people = walkers(Source::Person, steps, wobble);
        let comparison = compare(&people, &walkers(Source::Agent, EXACT, 0.0));
        assert!(named(&comparison.statistics(), "Moves that keep dead straight").is_giveaway());
        assert!(comparison.detector().unwrap().auc.low > 0.9);
    }
}

#[test]
fn a_tap_that_is_shorter_than_a_time_step_counts() {
    let [people, mut agents] =
        [Source::Person, Source::Agent].map(|side| walkers(side, EXACT, 0.0));
    // Statistics that are the same for everyone are not listed.
    agents[0].ticks.truncate(500);
    let changes = named(&compare(&people, &agents).statistics(), "Changes of “tap”").people;
    assert!((changes - 120.0).abs() < 3.0, "{changes}");
}

#[test]
fn facing_counts_only_where_the_people_s_log_has_it() {
    let sides = || [Source::Person, Source::Agent].map(|side| walkers(side, EXACT, 0.0));
    let auc_without_facing_of = |side: usize| {
        let mut sides = sides();
        for (index, recordings) in sides.iter_mut().enumerate() {
            for tick in recordings.iter_mut().flat_map(|it| &mut it.ticks) {
                let spin = Degrees((tick.time.0 * 150.0) as f32);
                tick.set.edit(|it| it.facing = (index != side).then_some(spin));
            }
        }
        compare(&sides[0], &sides[1]).detector().unwrap().auc.value
    };
    assert!(auc_without_facing_of(0) < 0.65);
    assert!(auc_without_facing_of(1) > 0.9);
}
