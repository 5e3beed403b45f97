use playalike_context::Verdict;
use playalike_learn::contexts::{Observation, Options, learn};
use playalike_scene::recording::{Player, Recording};
use playalike_scene::{EntityId, Random};
use playalike_tree::{Outcome, Preset};

use crate::booth::{Bot, INTERVAL, behavior, flip, numbers, record, teach, try_to_teach};

const FIRE: &str = "[controls]\nfire = 'button'\n[inputs]\nlight = 'self.light'
    [[context]]\nname = 'watch'\n[[context.network]]\ninputs = ['light']\noutputs = ['fire']\n";

/// The light flickers at random, and `fires` sees all of it so far.
fn take(ticks: usize, lit: f64, mut fires: impl FnMut(&[f64], &mut Random) -> f64) -> Recording {
    let (mut random, mut lights) = (Random(1), Vec::new());
    record(ticks, INTERVAL, |_| {
        lights.push(flip(&mut random, lit));
        [
            numbers(&[("light", lights[lights.len() - 1])]),
            numbers(&[("fire", fires(&lights, &mut random))]),
        ]
    })
}

fn rate(bot: &mut Bot, lit: f64) -> f64 {
    let mut random = Random(2);
    (0..20_000).map(|_| bot.press(&[("light", flip(&mut random, lit))], "fire")).sum::<f64>()
        / 20_000.0
}

#[test]
fn a_task_that_needs_memory_is_learned_with_the_delay_line_and_not_without() {
    let differed = |lights: &[f64]| f64::from(matches!(lights, [.., a, _, b, _, _] if a != b));
    let share_right = |more: &str| {
        let learned =
            teach(&format!("{FIRE}{more}"), take(3000, 0.5, |lights, _| differed(lights)));
        let (mut bot, mut random, mut lights) = (Bot::new(&learned), Random(2), Vec::new());
        let is_right = |_: &usize| {
            lights.push(flip(&mut random, 0.5));
            bot.press(&[("light", lights[lights.len() - 1])], "fire") == differed(&lights)
        };
        (learned.networks[0].verdict, (0..2000).filter(is_right).count() as f64 / 2000.0)
    };
    let (with, without) = (share_right("delays = [1, 2, 3, 4]"), share_right(""));
    assert!(with.0 == Verdict::Learned && with.1 > 0.98, "{with:?}");
    assert!(without.0 == Verdict::NoBetterThanConstant && without.1 < 0.55, "{without:?}");
}

#[test]
fn a_button_pressed_on_one_tick_in_twenty_is_pressed_as_often_unless_thresholded() {
    let rare = || take(20_000, 0.2, |lights, random| flip(random, 0.25 * lights[lights.len() - 1]));
    let learned = teach(FIRE, rare());
    assert_eq!(learned.networks[0].verdict, Verdict::Learned);
    let mut bot = Bot::new(&learned);
    assert!((0.04..=0.06).contains(&rate(&mut bot, 0.2)) && rate(&mut bot, 0.0) < 0.005);
    assert_eq!(rate(&mut Bot::new(&try_to_teach(FIRE, rare(), Preset::Paper).unwrap()), 0.2), 0.0);
}

#[test]
fn a_network_that_is_no_better_than_a_constant_gives_way_to_the_script_or_else_the_constant() {
    let aimless = || take(20_000, 0.5, |_, random| flip(random, 0.05));
    let learned = teach(&format!("default_script = {{ routine = 'spray' }}\n{FIRE}"), aimless());
    assert_eq!(learned.networks[0].verdict, Verdict::NoBetterThanConstant);
    let mut bot = Bot::new(&learned);
    assert_eq!(bot.tick(&[], Outcome::Done).routine, Some("spray".into()));
    assert_eq!(bot.agent.controls(&bot.model).count(), 0);
    assert!((0.04..=0.06).contains(&rate(&mut Bot::new(&teach(FIRE, aimless())), 0.5)));
}

#[test]
fn a_context_with_too_little_play_gives_way_to_its_script() {
    let file = format!("default_script = {{ routine = 'spray' }}\n{FIRE}");
    let learned = teach(&file, take(60, 0.5, |lights, _| lights[lights.len() - 1]));
    assert_eq!(learned.networks[0].verdict, Verdict::TooLittleData);
    assert_eq!(Bot::new(&learned).tick(&[], Outcome::Done).routine, Some("spray".into()));
}

const AIM: &str = "[controls]\nturn = 'axis'\nstrafe = [0, -1, 1]\n[inputs]\nerror = 'self.error'
    [[context]]\nname = 'aim'
    [[context.network]]\ninputs = ['error']\noutputs = ['turn']
    [[context.network]]\ninputs = ['error']\noutputs = ['strafe']\n";

#[test]
fn a_mirror_teaches_the_side_that_the_player_never_showed() {
    let rightwards = || {
        let mut random = Random(1);
        record(3000, INTERVAL, |_| {
            let error = 40.0 * random.unit();
            [
                numbers(&[("error", error)]),
                numbers(&[("turn", 5.0 * error), ("strafe", f64::from(error > 20.0))]),
            ]
        })
    };
    let answers = |file: &str| {
        let mut bot = Bot::new(&teach(file, rightwards()));
        [30.0, -30.0]
            .map(|error| ["turn", "strafe"].map(|control| bot.press(&[("error", error)], control)))
    };
    let [right, left] =
        answers(&format!("{AIM}[[mirror]]\naxis = 'y'\nnegate = ['error', 'turn', 'strafe']"));
    assert!((right[0] - 150.0).abs() < 5.0 && (left[0] + 150.0).abs() < 5.0, "{right:?} {left:?}");
    assert_eq!([right[1], left[1]], [1.0, -1.0]);
    let [_, left] = answers(AIM);
    assert!(left[0] >= 0.0 && left[1] == 0.0, "{left:?}");
}

#[test]
fn drifting_noise_is_seldom_taken_for_something_learned() {
    let is_learned = |&seed: &u64| {
        let (mut random, mut light, mut fire) = (Random(seed), 0.0, 0.0);
        let recording = record(600, INTERVAL, |_| {
            light = 0.97 * light + random.unit() - 0.5;
            fire = if random.unit() < 0.1 { flip(&mut random, 0.5) } else { fire };
            [numbers(&[("light", light)]), numbers(&[("fire", fire)])]
        });
        teach(FIRE, recording).networks[0].verdict == Verdict::Learned
    };
    assert!((0..40).filter(is_learned).count() <= 3);
}

#[test]
fn one_wild_tick_does_not_ruin_an_axis() {
    let mut random = Random(1);
    let recording = record(3000, INTERVAL, |tick| {
        let error = 40.0 * random.unit();
        [
            numbers(&[("error", error)]),
            numbers(&[
                ("turn", if tick % 1000 == 700 { 1e6 } else { 5.0 * error }),
                ("strafe", 0.0),
            ]),
        ]
    });
    let turn = Bot::new(&teach(AIM, recording)).press(&[("error", 30.0)], "turn");
    assert!((turn - 150.0).abs() < 8.0, "{turn}");
}

#[test]
fn whole_groups_are_held_out_where_they_are_a_fair_share_and_reflections_never() {
    let behavior = behavior(&format!("{FIRE}[[mirror]]\naxis = 'x'"));
    let held_out = |lengths: [usize; 5]| {
        let play = |(player, ticks): (usize, usize)| {
            let mut recording = take(ticks, 0.5, |lights, _| lights[lights.len() - 1]);
            recording.header.players[0].name = format!("synthetic {player}");
            recording
        };
        let recordings: Vec<_> = lengths.into_iter().enumerate().map(play).collect();
        let lives =
            Observation::all(&behavior, &recordings, &behavior.mirrors, &mut Vec::new()).unwrap();
        let learned =
            learn(&behavior, &lives, Options { preset: Preset::Default, seed: 1 }, &|| ()).unwrap();
        assert_eq!(learned.networks[0].verdict, Verdict::Learned);
        learned.networks[0].on_held_out.as_ref().unwrap().patterns
    };
    let even = [1001, 1002, 1003, 1004, 1005];
    assert!(even.contains(&held_out(even)));
    // Eight episodes of 15 s, and perhaps one of the short takes.
    assert!([1200, 1208].contains(&held_out([6000, 8, 8, 8, 8])));
}

#[test]
fn an_unsteady_axis_is_played_with_the_players_tremor_and_a_plain_one_without() {
    let deviation = |kind: &str, more: &str| {
        let mut random = Random(1);
        let take = record(6000, INTERVAL, |_| {
            let (error, tremor) = (random.unit() * 2.0 - 1.0, (random.unit() - 0.5) * 12f64.sqrt());
            [numbers(&[("light", error)]), numbers(&[("fire", 10.0 * error + tremor)])]
        });
        let mut bot = Bot::new(&teach(&(FIRE.replace("button", kind) + more), take));
        ((0..4000).map(|_| (bot.press(&[("light", 0.5)], "fire") - 5.0).powi(2)).sum::<f64>()
            / 4000.0)
            .sqrt()
    };
    let found = [
        deviation("unsteady_axis", ""),
        deviation("unsteady_axis", "ensemble = true"),
        deviation("axis", ""),
    ];
    assert!(
        found[..2].iter().all(|played| (0.8..1.2).contains(played)) && found[2] < 0.3,
        "{found:?}"
    );
}

#[test]
fn a_shared_network_learns_from_each_context_that_it_plays() {
    let text = format!(
        "{FIRE}name = 'eye'\n[[context]]\nname = 'dazzled'\nsentinel = 'self.light'\nshares = ['eye']"
    );
    let learned = teach(&text, take(1000, 0.5, |lights, _| lights[lights.len() - 1]));
    assert_eq!((learned.networks.len(), learned.networks[0].patterns), (1, 1000));
    let mut bot = Bot::new(&learned);
    assert!(rate(&mut bot, 1.0) > 0.95 && rate(&mut bot, 0.0) < 0.05);
}

#[test]
fn from_more_play_than_memory_holds_a_fair_share_is_kept_with_what_its_delays_reach() {
    let behavior = behavior(&format!("{FIRE}delays = [3]"));
    let recordings = [take(60_000, 0.5, |lights, _| lights[lights.len().saturating_sub(4)])];
    let lives = Observation::within(24_000, &behavior, &recordings, &[], &mut Vec::new()).unwrap();
    assert_eq!(lives[0].contexts.len(), 60_000);
    assert!((0.06..0.14).contains(&Observation::share_kept(&lives)));
    let learned = learn(&behavior, &lives, Options { preset: Preset::Default, seed: 1 }, &|| ());
    let [fitted] = &learned.unwrap().networks[..] else { panic!("there is one network") };
    let sides = [&fitted.on_training, &fitted.on_held_out];
    assert_eq!(sides.map(|side| side.as_ref().unwrap().outputs[0].error), [0.0; 2]);
}

#[test]
fn players_who_give_no_play_take_no_share_of_the_memory() {
    let mut recording = take(1000, 0.5, |lights, _| lights[lights.len() - 1]);
    let player = recording.header.players[0].clone();
    let onlooker = |id| Player { entity: EntityId(id), ..player.clone() };
    recording.header.players.extend((100..600).map(onlooker));
    let lives = Observation::within(24_000, &behavior(FIRE), &[recording], &[], &mut Vec::new());
    assert_eq!(Observation::share_kept(&lives.unwrap()), 1.0);
}
