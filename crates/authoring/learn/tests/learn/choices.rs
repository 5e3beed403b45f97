//! Habits planted in synthetic traces must come back when the learned tree plays by itself.

use playalike_learn::{Traces, accuracy, score};
use playalike_scene::recording::Playback;
use playalike_scene::{EntityId, Level, Random, Seconds, Terrain, View};
use playalike_tree::{Dial, Dials, Input, Model, Order, Outcome, Preset};
use serde_json::json;

use crate::story::{Story, go_and, parse, tree};

const PRESETS: [Preset; 2] = [Preset::Default, Preset::Paper];

fn loot_or_attack() -> String {
    format!(
        "<Fallback><Sequence>{}</Sequence><Sequence>{}</Sequence></Fallback>",
        go_and("loot", "corpse"),
        go_and("attack", "wolf")
    )
}

/// A corpse and two wolves, all in range.
fn camp() -> Story {
    Story::new().put(0, 1, "corpse", [0, 0]).put(0, 2, "wolf", [0, 0]).put(0, 3, "wolf", [0, 0])
}

/// The orders of an agent who stands still in the story's first scene, each with the time it took.
fn play(model: &Model, story: &Story, interval: f64, ticks: usize) -> Vec<(Order, f64)> {
    let (recording, level) = (story.recording(), Level::new("field".into(), Terrain::Open, 0.5));
    let mut playback = Playback::new(&recording.ticks);
    let input = Input {
        view: View::of(EntityId(0), &level, playback.seek(0)).unwrap(),
        elapsed: Seconds(interval),
        outcome: Outcome::Done,
    };
    let (mut agent, mut waited, mut orders) = (model.new_agent(7), 0.0, Vec::new());
    for _ in 0..ticks {
        match model.tick(&mut agent, input).order {
            Some(order) => orders.push((order, std::mem::take(&mut waited))),
            None => waited += interval,
        }
    }
    orders
}

fn share(orders: &[(Order, f64)], holds: impl Fn(&(Order, f64)) -> bool) -> f64 {
    orders.iter().filter(|order| holds(order)).count() as f64 / orders.len() as f64
}

fn assert_near(value: f64, expected: f64) {
    assert!((value - expected).abs() < 0.04, "{value} is not near {expected}");
}

#[test]
fn planted_rates_and_pauses_come_back_at_any_frame_rate() {
    // Three times in ten the player leaves the corpse, and then takes the second wolf one time in
    // four. One action in five comes after a pause of 0.6 s.
    let (mut story, mut random, mut tick) = (camp(), Random(1), 0);
    for _ in 0..3000 {
        tick += if random.unit() < 0.2 { 6 } else { 0 };
        story = if random.unit() < 0.3 {
            story.act(tick, "attack", 2 + u32::from(random.unit() < 0.25))
        } else {
            story.act(tick, "loot", 1)
        };
        tick += 1;
    }
    for preset in PRESETS {
        let model = story.learn(&tree(&loot_or_attack()), preset).load(&[]).unwrap();
        for interval in [0.1, 1.0 / 30.0] {
            let orders = play(&model, &camp(), interval, 30_000);
            assert_near(share(&orders, |(order, _)| order.verb == "attack".into()), 0.3);
            assert_near(share(&orders, |(order, _)| order.target == Some(EntityId(3))), 0.075);
            assert_near(share(&orders, |(_, pause)| (0.45..0.75).contains(pause)), 0.2);
            assert_near(share(&orders, |(_, pause)| *pause < 0.15), 0.8);
        }
    }
}

/// A player who leaves the corpse exactly when hurt.
fn loots_unless_hurt(seed: u64) -> Story {
    let mut random = Random(seed);
    (0..300).fold(camp(), |story, tick| match random.unit() < 0.4 {
        true => story.set(tick, 0, "hurt", true).act(tick, "attack", 2),
        false => story.set(tick, 0, "hurt", false).act(tick, "loot", 1),
    })
}

fn accuracy_on(story: &Story, model: &Model) -> f64 {
    let recordings = [story.recording()];
    let traces = Traces::new(&recordings, &model.tree.settings, &mut Vec::new()).unwrap();
    accuracy(&score(model, &traces, &|| ()).unwrap())
}

#[test]
fn a_choice_follows_the_feature_that_drove_the_player() {
    let tree = tree(&loot_or_attack());
    for preset in PRESETS {
        let model = loots_unless_hurt(1).learn(&tree, preset).load(&[]).unwrap();
        let attacks = |hurt| {
            share(&play(&model, &camp().set(0, 0, "hurt", hurt), 0.1, 2000), |(order, _)| {
                order.verb == "attack".into()
            })
        };
        assert!(
            attacks(true) > 0.85 && attacks(false) < 0.15,
            "{preset:?}: {} and {}",
            attacks(true),
            attacks(false)
        );
        assert_eq!(accuracy_on(&loots_unless_hurt(2), &model), 1.0);
    }
    assert!(accuracy_on(&loots_unless_hurt(2), &Model::new(&tree, None)) < 0.7);
}

#[test]
fn an_overlooked_feature_is_not_used() {
    let tree = parse(&format!(
        r#"<root><BehaviorTree ID="Main">{}</BehaviorTree>
           <BehaviorTree ID="LearningSettings"><Overlook cue="self.hurt"/></BehaviorTree></root>"#,
        loot_or_attack()
    ));
    let model = loots_unless_hurt(1).learn(&tree, Preset::Default).load(&[]).unwrap();
    // Without the feature the player is a coin that shows "loot" six times in ten.
    assert!(accuracy_on(&loots_unless_hurt(2), &model) < 0.7);
}

#[test]
fn the_default_learns_from_a_players_own_earlier_choices() {
    let in_runs = |first: usize| {
        (0..400).fold(camp(), |story, tick| {
            story.act(tick, "attack", 2 + ((first + tick / 20) % 2) as u32)
        })
    };
    let tree = tree(&format!("<Sequence>{}</Sequence>", go_and("attack", "wolf")));
    let [default, paper] = PRESETS.map(|preset| {
        accuracy_on(&in_runs(1), &in_runs(0).learn(&tree, preset).load(&[]).unwrap())
    });
    assert!(default > 0.9 && paper < 0.6, "{default} and {paper}");
}

#[test]
fn a_restart_has_the_same_rate_a_second_at_any_frame_rate() {
    // On each walk to the far herb a wolf turns up after 2.5 s, and the player turns to it at once.
    let tree = tree(&format!(
        "<Fallback><Sequence>{}</Sequence><Sequence>{}</Sequence></Fallback>",
        go_and("attack", "wolf")
            .replace("<Scan", "<Act verb=\"look\" _skipIf=\"!self.watched\"/><Scan"),
        go_and("pick", "herb"),
    ));
    let walk = |story: Story, start: usize| {
        story.put(start + 25, 1, "wolf", [25, 2]).act(start + 27, "attack", 1).add(
            start + 28,
            "remove",
            1.into(),
        )
    };
    let story = (0..40).map(|walk| walk * 28).fold(Story::new().put(0, 2, "herb", [900, 0]), walk);
    let learned = story.learn(&tree, Preset::Default);
    let entry = &learned.numbers.modifiers[0];
    assert_eq!((&*entry.id, entry.interventions), ("RestartCaller: Sequence 2", 40));

    // In play, an agent that is watched from mid-walk on shows each restart by looking.
    let model = learned.load(&[]).unwrap();
    let level = Level::new("field".into(), Terrain::Open, 0.5);
    let recording = Story::new().put(0, 2, "herb", [900, 0]).set(1, 0, "watched", true).recording();
    for interval in [0.1, 1.0 / 30.0] {
        let seconds_to_restart = |seed| {
            let (mut agent, mut playback) =
                (model.new_agent(seed), Playback::new(&recording.ticks));
            let restarts = |&tick: &usize| {
                let view = View::of(EntityId(0), &level, playback.seek(tick.min(1))).unwrap();
                model
                    .tick(
                        &mut agent,
                        Input { view, elapsed: Seconds(interval), outcome: Outcome::Done },
                    )
                    .order
                    .is_some()
            };
            (0..10_000).find(restarts).unwrap() as f64 * interval
        };
        let mean = (0..2000).map(seconds_to_restart).sum::<f64>() / 2000.0;
        assert!((mean - 2.5).abs() < 0.4, "{mean} s at {interval}");
    }
}

#[test]
fn an_agent_whose_habit_leads_nowhere_goes_back_to_the_tree_as_written() {
    // The player always passes over the corpse, and always finds a wolf. The agent finds none.
    let story = (0..200).fold(camp(), |story, tick| story.act(tick, "attack", 2));
    let learned = story.learn(&tree(&loot_or_attack()), Preset::Paper);
    let orders =
        play(&learned.load(&[]).unwrap(), &Story::new().put(0, 1, "corpse", [0, 0]), 0.1, 300);
    assert_eq!(learned.numbers.stuck_after, Seconds(1.0));
    assert!(
        orders.len() >= 9 && orders.iter().all(|&(_, waited)| (1.0..3.5).contains(&waited)),
        "{orders:?}"
    );
}

#[test]
fn a_prediction_does_not_depend_on_what_comes_later() {
    let model =
        loots_unless_hurt(1).learn(&tree(&loot_or_attack()), Preset::Default).load(&[]).unwrap();
    let last_prediction = |story: Story| {
        let recordings = [story.recording()];
        let traces = Traces::new(&recordings, &model.tree.settings, &mut Vec::new()).unwrap();
        score(&model, &traces, &|| ()).unwrap().remove(0).predictions.pop().unwrap()
    };
    // The last step starts on tick 300. What happens from tick 301 on must not count.
    let until_then = || loots_unless_hurt(2).set(300, 0, "hurt", false);
    let loot = Some(Order::new("loot".into(), Some(EntityId(1))));
    assert_eq!(last_prediction(until_then().act(305, "loot", 1)), loot);
    assert_eq!(last_prediction(until_then().set(301, 0, "hurt", true).act(302, "attack", 3)), loot);
    assert_ne!(last_prediction(until_then().set(300, 0, "hurt", true).act(305, "loot", 1)), loot);
}

#[test]
fn a_prediction_starts_when_an_action_that_takes_time_has_ended() {
    let kill = |story: Story, id: u32| {
        let start = id as usize * 20;
        let attack = json!({ "actor": 0, "verb": "attack", "target": id, "end": (start + 10) as f64 / 10.0 });
        story
            .add(start, "actions", attack)
            .put(start + 11, id, "corpse", [0, 0])
            .act(start + 15, "loot", id)
            .add(start + 16, "remove", id.into())
    };
    let wolves = (1..10).fold(Story::new(), |story, id| story.put(0, id, "wolf", [0, 0]));
    assert_eq!(
        accuracy_on(&(1..10).fold(wolves, kill), &Model::new(&tree(&loot_or_attack()), None)),
        1.0
    );
}

#[test]
fn a_decision_holds_until_its_action_has_ended() {
    let (mut story, mut random) = (camp(), Random(3));
    for tick in 0..400 {
        story = if random.unit() < 0.5 {
            story.act(tick, "attack", 2)
        } else {
            story.act(tick, "loot", 1)
        };
    }
    let reactive = tree(&loot_or_attack().replace("Fallback", "ReactiveFallback"));
    let model = story.learn(&reactive, Preset::Default).load(&[]).unwrap();
    let (recording, level) = (camp().recording(), Level::new("field".into(), Terrain::Open, 0.5));
    let mut playback = Playback::new(&recording.ticks);
    let view = View::of(EntityId(0), &level, playback.seek(0)).unwrap();
    let mut agent = model.new_agent(1);
    let mut tick = |outcome| model.tick(&mut agent, Input { view, elapsed: Seconds(0.1), outcome });
    for _ in 0..50 {
        assert!(tick(Outcome::Done).order.is_some());
        assert!((0..40).all(|_| tick(Outcome::Running).keeps_acting));
    }
}

#[test]
fn a_strength_multiplies_a_modifiers_odds_and_zero_turns_it_off() {
    let (mut story, mut random) = (camp(), Random(1));
    for tick in 0..2000 {
        story = if random.unit() < 0.2 {
            story.act(tick, "attack", 2)
        } else {
            story.act(tick, "loot", 1)
        };
    }
    let settings = r#"<BehaviorTree ID="LearningSettings"><Sequence><Overlook cue="habit"/></Sequence></BehaviorTree>"#;
    let main = format!(r#"<BehaviorTree ID="Main">{}</BehaviorTree>"#, loot_or_attack());
    let tree = parse(&format!(
        r#"<root BTCPP_format="4" main_tree_to_execute="Main">{main}{settings}</root>"#
    ));
    let mut model = story.learn(&tree, Preset::Default).load(&[]).unwrap();
    for (strength, rate) in [(1.0, 0.2), (4.0, 0.5), (0.0, 0.0)] {
        let mut dials = Dials::default();
        dials.modifiers.extend(
            model.tree.sites().map(|(site, _)| (model.entry(site).name(), Dial::Times(strength))),
        );
        assert_eq!(model.tune(dials, "dials".as_ref()), []);
        assert_near(
            share(&play(&model, &camp(), 0.1, 10_000), |(order, _)| order.verb == "attack".into()),
            rate,
        );
    }
}

#[test]
fn a_few_samples_do_not_teach_agents_to_take_what_the_filter_rejects() {
    let needed = r#"<Filter list="{found}" keep="it.needed" into="{found}"/><SetFromList"#;
    let tree = tree(&format!(
        "<Sequence>{}</Sequence>",
        go_and("attack", "wolf").replace("<SetFromList", needed)
    ));
    let pack = camp().put(0, 4, "wolf", [0, 0]);
    let story = pack
        .clone()
        .set(0, 2, "needed", true)
        .set(0, 3, "needed", true)
        .act(0, "attack", 3)
        .act(1, "attack", 2);
    let model = story.learn(&tree, Preset::Default).load(&[]).unwrap();
    assert!(
        share(&play(&model, &story, 0.1, 2000), |(order, _)| order.target == Some(EntityId(3)))
            > 0.1
    );
    assert!(
        play(&model, &pack.act(0, "attack", 2), 0.1, 2000).is_empty(),
        "no wolf is needed here"
    );
}
