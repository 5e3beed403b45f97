//! Synthetic players follow a target that swerves at random. Their hands obey no law that a tracker has.

use std::collections::VecDeque;

use playalike_context::tracker::slot;
use playalike_learn::contexts::{Learned, Observation, Options, Untracked, learn};
use playalike_scene::Random;
use playalike_scene::recording::Recording;
use playalike_tree::Preset;

use crate::booth::{Bot, INTERVAL, behavior, numbers, record, teach, try_to_teach};

const TICKS: usize = 1500;

fn file(more: &str) -> String {
    format!(
        "[controls]\nturn = 'axis'\n[inputs]\noff = 'self.off'\nseen = 'self.seen'\nsure = 'self.sure'
        [[context]]\nname = 'aim'\n[[context.network]]\ninputs = ['off']\noutputs = ['turn']
        [[context.network.tracker]]\noutput = 'turn'\nerror = 'off'\nwhen = 'seen'\n{more}"
    )
}

/// The error at each tick, with the turn that `hand` answers it by.
fn chase(seed: u64, mut hand: impl FnMut(f64) -> f64) -> Vec<[f64; 2]> {
    let (mut random, mut off, mut speed) = (Random(seed), 0.0, 0.0);
    let tick = |_| {
        speed = if random.unit() < 0.15 { 120.0 * (random.unit() - 0.5) } else { speed };
        let moment = [off, hand(off)];
        off += (speed - moment[1]) * INTERVAL;
        moment
    };
    (0..=TICKS).map(tick).collect()
}

fn hand(gain: f64, delay: usize, tremor: f64) -> impl FnMut(f64) -> f64 {
    let (mut seen, mut random) = (VecDeque::from(vec![0.0; delay]), Random(7));
    move |off| {
        seen.push_back(off);
        gain * seen.pop_front().unwrap() + tremor * (random.unit() - 0.5)
    }
}

fn recorded(name: &str, moments: &[[f64; 2]], sure: f64) -> Recording {
    let mut recording = record(TICKS, INTERVAL, |tick| {
        let [off, turn] = moments[tick];
        [numbers(&[("off", off), ("seen", 1.0), ("sure", sure)]), numbers(&[("turn", turn)])]
    });
    recording.header.players[0].name = name.into();
    recording
}

fn teach_all(text: &str, recordings: &[Recording]) -> Learned {
    let behavior = behavior(text);
    let lives = Observation::all(&behavior, &recordings.to_vec(), &[], &mut Vec::new()).unwrap();
    learn(&behavior, &lives, Options { preset: Preset::Default, seed: 1 }, &|| ()).unwrap()
}

fn played(bot: &mut Bot) -> Vec<[f64; 2]> {
    chase(99, |off| bot.press(&[("off", off), ("seen", 1.0)], "turn"))
}

fn median_error(moments: &[[f64; 2]]) -> f64 {
    let mut errors = Vec::from_iter(moments.iter().map(|[off, _]| off.abs()));
    errors.sort_by(f64::total_cmp);
    errors[errors.len() / 2]
}

#[test]
fn each_persona_aims_as_well_as_its_player_and_turns_no_faster() {
    let hands = [("sharp", (5.0, 1, 10.0)), ("slow", (1.5, 3, 60.0))];
    let plays = hands.map(|(_, (gain, delay, tremor))| chase(1, hand(gain, delay, tremor)));
    let learned = teach_all(&file(""), &[0, 1].map(|it| recorded(hands[it].0, &plays[it], 1.0)));
    let fastest = |play: &[[f64; 2]]| play.iter().map(|it| it[1].abs()).fold(0.0, f64::max);
    for (player, play) in plays.iter().enumerate() {
        let mut bot = Bot::new(&learned);
        bot.model.tuning.cast = Some(vec![player]);
        let own = played(&mut bot);
        let ratio = median_error(&own) / median_error(play);
        assert!((0.8..1.25).contains(&ratio), "{}: {ratio}", hands[player].0);
        assert!(fastest(&own) <= fastest(play) + 0.01);
    }
    let model = Bot::new(&learned).model;
    assert!(model.tracking_error(1) > 2.0 * model.tracking_error(0));
    assert!(model.tracker_row(0, Some(0)).unwrap()[slot::DELAY] >= 0.1);
}

#[test]
fn the_written_numbers_play_for_players_who_do_not_follow_the_target() {
    let mut random = Random(2);
    let heedless = recorded("heedless", &chase(1, |_| 80.0 * (random.unit() - 0.5)), 1.0);
    let learned = teach(&file("gain = 4"), heedless);
    assert_eq!(learned.trackers[0].as_ref().err(), Some(&Untracked::NotFollowed));
    let mut bot = Bot::new(&learned);
    assert!((bot.press(&[("off", 10.0), ("seen", 1.0)], "turn") - 40.0).abs() < 1e-3);
    assert!(bot.press(&[("off", 10.0), ("seen", 0.0)], "turn").abs() < 10.0, "without a target");
}

#[test]
fn a_tracker_learns_only_from_the_moments_that_it_is_told_to() {
    let (good, wild) = (chase(1, hand(5.0, 1, 10.0)), chase(2, hand(0.5, 1, 200.0)));
    let (sure, unsure) = (recorded("one", &good, 1.0), recorded("one", &wild, 0.0));
    let text = file("learns_when = 'sure'");
    let learned = teach_all(&text, &[sure, unsure.clone()]);
    let ratio = median_error(&played(&mut Bot::new(&learned))) / median_error(&good);
    assert!((0.8..1.25).contains(&ratio), "{ratio}");
    assert_eq!(teach(&text, unsure).trackers[0].as_ref().err(), Some(&Untracked::TooLittleData));
}

#[test]
fn an_error_of_another_sign_or_unit_is_found_out_and_the_network_aims_instead() {
    let play = chase(1, hand(5.0, 1, 10.0));
    for (error, response) in [("-self.off", -1.0), ("self.off / 57.3", 1.0 / 57.3)] {
        let text = file("").replace("'self.off'", &format!("'{error}'"));
        let learned = teach(&text, recorded("one", &play, 1.0));
        let Err(Untracked::Response(found)) = learned.trackers[0] else { panic!("{error}") };
        assert!((found / response - 1.0).abs() < 0.2, "{found}");
        assert!(median_error(&played(&mut Bot::new(&learned))) < 1.5 * median_error(&play));
    }
}

#[test]
fn a_network_learns_only_from_the_moments_that_it_is_told_to() {
    let text = "[controls]\nturn = 'axis'\n[inputs]\noff = 'self.off'\nsure = 'self.sure'
        [[context]]\nname = 'aim'\n[[context.network]]\ninputs = ['off']\noutputs = ['turn']\nlearns_when = 'sure'";
    let mut random = Random(1);
    let learned = teach(
        text,
        record(4000, INTERVAL, |tick| {
            let (off, sure) = (2.0 * random.unit() - 1.0, (tick / 10 % 2) as f64);
            [
                numbers(&[("off", off), ("sure", sure)]),
                numbers(&[("turn", (2.0 * sure - 1.0) * off)]),
            ]
        }),
    );
    let turn = Bot::new(&learned).press(&[("off", 0.5)], "turn");
    assert!((turn - 0.5).abs() < 0.1, "{turn}");
}

#[test]
fn the_papers_preset_leaves_the_axis_to_its_network() {
    let recording = recorded("one", &chase(1, hand(2.0, 0, 0.0)), 1.0);
    let learned = try_to_teach(&file("gain = 9"), recording, Preset::Paper).unwrap();
    let turn = Bot::new(&learned).press(&[("off", 10.0), ("seen", 1.0)], "turn");
    assert!(learned.trackers.is_empty() && (turn - 20.0).abs() < 3.0, "{turn}");
}
