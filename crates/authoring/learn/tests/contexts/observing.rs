use playalike_learn::contexts::{Observation, missing_inputs};
use playalike_scene::recording::Recording;
use playalike_scene::recording::Vocabulary;
use playalike_scene::{Attributes, Degrees, Random, Value};
use playalike_tree::Preset;

use crate::booth::{Bot, HERO, INTERVAL, behavior, numbers, record, teach, try_to_teach};

const TWO: &str = "[controls]\nturn = 'axis'\n[inputs]\nn = 'self.n'\ninverse = '1 / self.m'
    [[context]]\nname = 'calm'\n[[context.network]]\ninputs = ['n']\noutputs = ['turn']
    [[context]]\nname = 'fight'\nsentinel = 'self.n >= 30'\n[[context.network]]\ninputs = ['inverse']\noutputs = ['turn']\n";

fn patterns(file: &str, ticks: usize, apart: f64, n: impl Fn(usize) -> f64) -> Vec<usize> {
    let recording = record(ticks, apart, |tick| {
        [numbers(&[("n", n(tick)), ("m", 1.0)]), numbers(&[("turn", 0.0)])]
    });
    teach(file, recording).networks.iter().map(|network| network.patterns).collect()
}

#[test]
fn ticks_are_resampled_to_the_decision_rate_and_sorted_into_contexts() {
    assert_eq!(patterns(TWO, 50, INTERVAL, |tick| tick as f64), [30, 20]);
    assert_eq!(patterns(TWO, 300, INTERVAL / 6.0, |tick| tick as f64 / 6.0), [30, 20]);
    assert_eq!(patterns(TWO, 10, INTERVAL * 5.0, |tick| tick as f64 * 5.0), [30, 20]);
}

#[test]
fn repeated_patterns_are_filtered_for_an_instant_network_alone() {
    let steps = |tick| if tick < 40 { (tick / 10) as f64 } else { 30.0 };
    assert_eq!(patterns(TWO, 50, INTERVAL, steps), [40, 10]);
    assert_eq!(
        patterns(&TWO.replacen("outputs", "instant = true\noutputs", 1), 50, INTERVAL, steps),
        [4, 10]
    );
}

#[test]
fn an_axis_is_its_mean_over_a_decision() {
    let flicks = record(60, INTERVAL / 6.0, |tick| {
        [
            numbers(&[("n", 0.0), ("m", 1.0)]),
            numbers(&[("turn", if tick % 6 == 1 { 60.0 } else { 0.0 })]),
        ]
    });
    assert!((Bot::new(&teach(TWO, flicks)).press(&[], "turn") - 10.0).abs() < 1e-3);
}

#[test]
fn the_delay_line_runs_on_across_a_change_of_context() {
    // The feature is shown in one context and answered, a tick later, in the other.
    let file = "[controls]\nturn = 'axis'\n[inputs]\ncue = 'self.cue'
        [[context]]\nname = 'look'\nscript = { routine = 'wait' }
        [[context]]\nname = 'answer'\nsentinel = 'self.go'\n[[context.network]]\ninputs = ['cue']\ndelays = [1]\noutputs = ['turn']";
    let (mut random, mut shown) = (Random(1), 0.0);
    let recording = record(2000, INTERVAL, |tick| {
        let feature = if tick % 2 == 0 { random.unit() } else { 0.0 };
        [
            numbers(&[("cue", feature), ("go", (tick % 2) as f64)]),
            numbers(&[("turn", std::mem::replace(&mut shown, feature))]),
        ]
    });
    let mut bot = Bot::new(&teach(file, recording));
    bot.tick(&[("cue", 0.8), ("go", 0.0)], Default::default());
    assert!((bot.press(&[("cue", 0.0), ("go", 1.0)], "turn") - 0.8).abs() < 0.03);
}

#[test]
fn a_respawn_starts_a_new_life() {
    let mut recordings =
        [record(50, INTERVAL, |_| [numbers(&[("n", 0.0), ("m", 1.0)]), numbers(&[("turn", 0.0)])])];
    recordings[0].ticks[20].remove = [HERO].into();
    let lives = Observation::all(&behavior(TWO), &recordings, &[], &mut Vec::new()).unwrap();
    let mut lengths: Vec<_> = lives.iter().map(|life| life.contexts.len()).collect();
    lengths.sort_unstable();
    assert_eq!((lengths, Observation::origins(&lives).len()), (vec![20, 30], 1));
}

#[test]
fn what_cannot_become_a_finite_number_is_named_with_its_time() {
    let error = |attributes: Attributes, controls: Attributes| {
        let plain = [numbers(&[("n", 0.0), ("m", 1.0)]), numbers(&[("turn", 0.0)])];
        let recording = record(20, INTERVAL, |tick| {
            if tick == 7 { [attributes.clone(), controls.clone()] } else { plain.clone() }
        });
        try_to_teach(TWO, recording, Preset::Default).err().unwrap().to_string()
    };
    let word = |name: &str| Attributes::from_iter([(name.into(), Value::Symbol("NaN".into()))]);
    for (found, wanted) in [
        (
            error(numbers(&[("n", 30.0), ("m", 0.0)]), numbers(&[])),
            "contexts.toml:6: the input `inverse` is not a finite number, at t = 0.70 in take.jsonl",
        ),
        (
            error(numbers(&[("n", -1e300)]), numbers(&[])),
            "contexts.toml:5: the input `n` is -1e300, over the limit of 1e12",
        ),
        (
            error(word("n"), numbers(&[])),
            "contexts.toml:5: the input `n` is the word 'NaN', not a number",
        ),
        (error(numbers(&[]), word("turn")), "take.jsonl: at t = 0.70, the control `turn` is 'NaN'"),
    ] {
        assert!(found.starts_with(wanted), "{found}");
    }
}

#[test]
fn a_recording_that_lacks_an_inputs_attribute_is_named_even_through_a_value() {
    let file = TWO.replace("'1 / self.m'", "'low'\n[values]\nlow = 'self.m < 3'");
    let recording = record(20, INTERVAL, |_| [numbers(&[("n", 0.0)]), numbers(&[("turn", 0.0)])]);
    let known = Vocabulary::of([&recording]);
    let problems = missing_inputs(&behavior(&file), recording.name.as_ref(), &known);
    let problems = Vec::from_iter(problems.iter().map(ToString::to_string));
    assert_eq!(
        problems,
        [
            "take.jsonl: it lacks the attribute `m`, which the input `inverse` needs (contexts.toml:6)"
        ]
    );
}

fn warnings_and_lengths(file: &str, recording: Recording) -> (String, Vec<usize>) {
    let (behavior, recordings, mut warnings) = (behavior(file), [recording], Vec::new());
    let lives = Observation::all(&behavior, &recordings, &behavior.mirrors, &mut warnings).unwrap();
    (
        warnings.iter().map(|warning| warning.cause.clone()).collect(),
        lives.iter().map(|life| life.contexts.len()).collect(),
    )
}

#[test]
fn a_pause_in_the_game_is_left_out_with_a_warning() {
    let mut recording =
        record(41, INTERVAL, |_| [numbers(&[("n", 0.0), ("m", 1.0)]), numbers(&[("turn", 0.0)])]);
    recording.ticks[21..].iter_mut().for_each(|tick| tick.time.0 += 300.0);
    let (warnings, lengths) = warnings_and_lengths(TWO, recording);
    assert!(
        warnings.contains("without a tick after t = 2.00") && lengths == [20, 20],
        "{warnings} {lengths:?}"
    );
}

#[test]
fn an_input_that_is_always_nothing_and_an_axis_that_is_never_given_get_warnings() {
    let file = TWO
        .replace("'self.n'", "'nearest(monster).n'")
        .replace("[controls]", "[controls]\nfire = 'button'");
    let (warnings, _) = warnings_and_lengths(
        &file,
        record(20, INTERVAL, |_| [numbers(&[("n", 0.0), ("m", 1.0)]), numbers(&[("fire", 0.0)])]),
    );
    assert!(
        warnings.contains("the input `n` is nothing at every moment")
            && warnings.contains("never works the control `turn`"),
        "{warnings}"
    );
}

#[test]
fn a_reflection_writes_a_half_turn_as_the_game_does() {
    let file = TWO.replace("'self.n'", "'1 / (self.facing + 180)'") + "[[mirror]]\naxis = 'y'";
    let mut recording =
        record(20, INTERVAL, |_| [numbers(&[("n", 0.0), ("m", 1.0)]), numbers(&[("turn", 0.0)])]);
    recording.ticks[3].set.edit(|it| it.facing = Some(Degrees(180.0)));
    recording.ticks[9].set.edit(|it| it.facing = Some(Degrees(-90.0)));
    assert_eq!(warnings_and_lengths(&file, recording).1, [20]);
}

#[test]
fn a_decision_counts_what_is_shown_between_decisions_and_takes_a_death_for_no() {
    let file = "[decisions]\ndrink = { shown_by = 'self.drinking', within = 5 }\n[inputs]\nn = '0'
        [[context]]\nname = 'calm'\nscript = { routine = 'wait' }\n[[context.network]]\ninputs = ['n']\noutputs = ['drink']";
    // Lives of two seconds at 60 Hz, one in five of which has a drink on a single late tick.
    let mut recording = record(12_000, INTERVAL / 6.0, |tick| {
        [numbers(&[("drinking", f64::from(tick % 600 == 117))]), numbers(&[])]
    });
    recording.ticks.iter_mut().step_by(120).skip(1).for_each(|tick| tick.remove = [HERO].into());
    let mut bot = Bot::new(&teach(file, recording));
    let drinks = |_: &usize| {
        bot.tick(&[], Default::default());
        bot.agent.value(&bot.model, "drink".into()).is_true()
    };
    assert!((350..450).contains(&(0..2000).filter(drinks).count()));
}
