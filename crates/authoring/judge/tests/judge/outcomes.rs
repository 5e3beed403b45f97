use playalike_judge::{Check, Verdict};
use playalike_scene::recording::Recording;
use playalike_scene::{EntityId, Value};

use crate::field::{AGENTS, Crowd, PEOPLE, compare, judge};

/// Gives each player an outcome, by their number.
fn faring(crowd: Crowd, name: &str, value: impl Fn(usize) -> f64) -> Vec<Recording> {
    let mut recordings = crowd.play();
    for (number, recording) in recordings.iter_mut().enumerate() {
        let values = [(name.into(), Value::Number(value(number)))];
        recording.end_with([(EntityId(1), values.into_iter().collect())]);
    }
    recordings
}

#[test]
fn agents_who_move_as_people_do_but_lose_are_caught_by_that_alone() {
    let people = faring(PEOPLE, "won", |number| f64::from(number > 0));
    let losers = judge(&people, &faring(AGENTS, "won", |_| 0.0));
    assert_eq!(
        (losers.verdict, losers.caught_by),
        (Verdict::Distinguishable, vec![Check::Outcomes])
    );
    let figures = losers.outcomes[0].maps[0].figures;
    assert_eq!((figures.people.mean, figures.agents.mean), (0.875, 0.0));

    let others = judge(&people, &faring(AGENTS, "won", |number| f64::from(number > 1)));
    assert_eq!(others.verdict, Verdict::NotDistinguished, "{:?}", others.reasons);
}

#[test]
fn a_difference_on_one_map_is_found_there() {
    let scores = |crowd, map, bonus| {
        faring(Crowd { map, seconds: 10, ..crowd }, "score", |number| number as f64 + bonus)
    };
    let people = ["bog", "dune", "fell"].map(|map| scores(PEOPLE, map, 0.0)).concat();
    let agents = [("bog", 0.0), ("dune", 9.0), ("fell", 0.0)].map(|it| scores(AGENTS, it.0, it.1));
    let score = compare(&people, &agents.concat()).outcomes().remove(0);
    assert_eq!(Vec::from_iter(score.maps.iter().map(|it| it.is_giveaway())), [false, true, false]);
}

#[test]
fn matches_too_short_for_the_other_checks_count_and_a_duration_is_a_median() {
    let brief = Crowd { name: "early", seconds: 5, size: 9, ..AGENTS };
    let agents = [faring(AGENTS, "duration", |_| 120.0), faring(brief, "duration", |_| 5.0)];
    let people = faring(PEOPLE, "duration", |number| if number == 0 { 600.0 } else { 120.0 });
    let duration = compare(&people, &agents.concat()).outcomes().remove(0);
    assert_eq!(duration.maps[0].figures.map(|it| duration.center(it)).both(), [120.0, 5.0]);
}

#[test]
fn scores_of_matches_with_different_time_limits_are_not_compared() {
    let agents = faring(Crowd { seconds: 60, ..AGENTS }, "score", |_| 6.0);
    let comparison = compare(&faring(PEOPLE, "score", |_| 12.0), &agents);
    assert_eq!(comparison.outcomes(), []);
    assert_eq!(comparison.data_used.unequal_maps, ["meadow".into()]);
}

#[test]
fn an_outcome_that_one_side_lacks_is_left_out_and_named() {
    let comparison = compare(&PEOPLE.play(), &faring(AGENTS, "score", |_| 6.0));
    assert_eq!(comparison.outcomes(), []);
    assert_eq!(comparison.data_used.outcomes_left_out, ["score"]);
}
