use playalike_judge::{Check, Control, JudgeInput, OwnStatistic, Unit, Verdict};
use playalike_scene::recording::{Controls, Recording};
use playalike_scene::{EntityId, Seconds, Value};

use crate::field::{AGENTS, Crowd, PEOPLE, compare, judge, named};

#[test]
fn agents_who_play_as_people_do_pass_while_every_control_is_caught() {
    let judgement = judge(&PEOPLE.play(), &AGENTS.play());
    assert_eq!(judgement.verdict, Verdict::NotDistinguished, "{:?}", judgement.reasons);
    let caught = |control, check| {
        judgement.controls.iter().any(|it| it.name == control && it.caught_by.contains(&check))
    };
    assert!(caught(Control::Script, Check::Detector));
    assert!(caught(Control::RandomKeys, Check::Statistics));
    assert!(caught(Control::ShuffledTicks, Check::Detector));
    assert!(caught(Control::Replay, Check::Copying));
}

#[test]
fn agents_who_never_rest_are_given_away_by_that() {
    let judgement = judge(&PEOPLE.play(), &Crowd { rests: (0.0, 0.0), ..AGENTS }.play());
    assert_eq!(judgement.verdict, Verdict::Distinguishable);
    let still = named(&judgement.statistics, "Time spent standing still");
    assert!(still.is_giveaway() && still.distance.unwrap() > 2.0);
    assert!(still.agents < 0.01 && (0.25..0.45).contains(&still.people));
    assert!(!named(&judgement.statistics, "Moves that double back").is_giveaway());
    assert!(judgement.detector.unwrap().auc.low > 0.9);
}

#[test]
fn agents_who_are_all_the_average_player_have_too_little_spread() {
    let average = Crowd { size: 12, rests: (0.35, 0.35), ..AGENTS };
    let spread = compare(&Crowd { size: 12, ..PEOPLE }.play(), &average.play()).spread().unwrap();
    assert!(spread.is_giveaway() && spread.ratio.high < 0.9, "{spread:?}");
}

#[test]
fn agents_who_give_up_halfway_stall_for_half_of_their_time() {
    let stalls = compare(&PEOPLE.play(), &Crowd { gives_up: 60, ..AGENTS }.play()).stalls();
    assert!(stalls[0].longer_than < stalls[1].longer_than);
    assert!(stalls[1].people.value < 0.05, "{stalls:?}");
    assert!((0.5..0.55).contains(&stalls[1].agents.value), "{stalls:?}");
}

#[test]
fn twenty_copied_seconds_are_found_but_only_in_what_the_agents_learned_from() {
    let (people, teachers) = (PEOPLE.play(), Crowd { name: "teacher", ..PEOPLE }.play());
    let mut agents = AGENTS.play();
    for (tick, taught) in agents[3].ticks[200..300].iter_mut().zip(&teachers[1].ticks[50..]) {
        tick.controls = taught.controls.clone();
    }
    assert!(!compare(&people, &agents).copying().is_giveaway());

    let case =
        JudgeInput { training: teachers.iter().collect(), ..JudgeInput::new(&people, &agents) };
    let copying = case.compare().unwrap().copying();
    assert!(copying.is_giveaway());
    let stretch = copying.longest.unwrap();
    assert_eq!((&*stretch.player, &*stretch.original), ("agent 3", "teacher 1"));
    assert!((stretch.start.0 - 40.0).abs() < 2.0 && (stretch.length.0 - 20.0).abs() < 3.0);
}

#[test]
fn idling_as_long_as_somebody_did_is_no_copy() {
    let [people, agents] = [PEOPLE, AGENTS].map(|crowd| Crowd { gives_up: 30, ..crowd }.play());
    assert!(!compare(&people, &agents).copying().is_giveaway());
}

#[test]
fn hammering_on_a_key_in_the_same_rhythm_as_somebody_did_is_no_copy() {
    let [mut people, mut agents] =
        [PEOPLE, AGENTS].map(|crowd| Crowd { ticks_a_decision: 2, ..crowd }.play());
    for recording in [&mut people[0], &mut agents[0]] {
        // Four times a second, which falls unevenly on the time steps.
        for (index, tick) in recording.ticks[100..200].iter_mut().enumerate() {
            let key = if [0, 2].contains(&(index % 5)) { "dig" } else { "none" };
            let values = [("key".into(), Value::Symbol(key.into()))].into_iter().collect();
            tick.controls = [Controls { actor: EntityId(1), values }].into();
        }
    }
    assert!(!compare(&people, &agents).copying().is_giveaway());
}

#[test]
fn three_groups_are_too_few_however_plain_the_difference() {
    let judgement = judge(&PEOPLE.play(), &Crowd { size: 3, rests: (0.0, 0.0), ..AGENTS }.play());
    assert_eq!(judgement.verdict, Verdict::Inconclusive);
    assert!(judgement.reasons[0].contains("the agents have 3"));
    assert!(judgement.caught_by.contains(&Check::Detector));

    let alone = judge(&Crowd { size: 1, ..PEOPLE }.play(), &AGENTS.play());
    assert_eq!((alone.verdict, alone.detector, alone.spread), (Verdict::Inconclusive, None, None));
}

#[test]
fn where_people_only_stand_about_the_controls_slip_and_nothing_is_concluded() {
    let [people, agents] = [PEOPLE, AGENTS].map(|crowd| Crowd { gives_up: 0, ..crowd }.play());
    let judgement = judge(&people, &agents);
    assert_eq!(judgement.verdict, Verdict::Inconclusive);
    assert!(judgement.reasons[0].contains("shuffled ticks"));
}

#[test]
fn a_game_without_controls_is_judged_by_its_motion() {
    let [people, agents] = [PEOPLE, AGENTS].map(|crowd| Crowd { has_controls: false, ..crowd });
    assert_eq!(judge(&people.play(), &agents.play()).verdict, Verdict::NotDistinguished);
    let eager = Crowd { rests: (0.0, 0.0), ..agents };
    assert_eq!(judge(&people.play(), &eager.play()).verdict, Verdict::Distinguishable);
}

#[test]
fn a_games_own_statistic_joins_the_rest_and_sees_matches_of_one_length() {
    fn own(recording: &Recording) -> Vec<OwnStatistic> {
        let Seconds(length) = recording.duration();
        let gold = if recording.name.starts_with("agent") { 9.0 } else { 2.0 };
        let statistic = |(name, value): (&str, f64)| OwnStatistic {
            player: EntityId(1),
            name: name.into(),
            unit: Unit::Number,
            value,
        };
        [("Gold", gold), ("Length", length)].map(statistic).into()
    }
    let (people, agents) = (PEOPLE.play(), Crowd { seconds: 60, ..AGENTS }.play());
    let case = JudgeInput { own_statistics: Some(&own), ..JudgeInput::new(&people, &agents) };
    let statistics = case.compare().unwrap().statistics();
    let first = &statistics[0];
    assert_eq!((&*first.name, first.people, first.agents), ("Gold", 2.0, 9.0));
    assert!(first.is_giveaway());
    assert!(statistics.iter().all(|statistic| statistic.name != "Length"));
}
