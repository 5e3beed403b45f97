//! A synthetic mage casts at one foe after another, and agents must then cast as it did.

use playalike_learn::parameters::{NoChoice, Treatment};
use playalike_learn::{Options, Reason, Replayed, Traces, adapt};
use playalike_scene::recording::{Playback, Recording};
use playalike_scene::{EntityId, Level, Point, Random, Seconds, Terrain, View};
use playalike_tree::{Input, Intent, Model, Outcome, Preset, Tree};
use serde_json::{Value, json};

use crate::story::{Story, parse};

const CASTS: usize = 200;
const TICKS_A_CAST: usize = 3;

/// The situation of one cast.
struct Cast {
    index: usize,
    is_golem: bool,
    hp: usize,
    mage: Point,
    foe: Point,
    random: Random,
}

impl Cast {
    fn new(seed: u64, index: usize) -> Self {
        let mut random = Random(seed).fork(index as u64);
        let mut place = || Point::new(40.0 * random.unit() as f32, 40.0 * random.unit() as f32);
        let (mage, foe) = (place(), place());
        Self { index, mage, foe, is_golem: random.unit() < 0.5, hp: random.below(100), random }
    }

    fn around(&mut self, Point { x, y, .. }: Point, width: f64) -> Value {
        json!([x, y].map(|axis| f64::from(axis) + width * (self.random.unit() - 0.5)))
    }
}

/// `action` gives the keys that a cast has beside its verb and target.
fn recording(seed: u64, action: impl Fn(&mut Cast) -> Value) -> Recording {
    let mut story = Story::new().put(0, 9999, "trap", [20, 20]);
    (story.header["speed"], story.header["reach"]) = (json!(4), json!(100));
    story.header["players"][0]["name"] = json!(format!("synthetic {seed}"));
    for index in 0..CASTS {
        let (mut cast, tick, foe) = (Cast::new(seed, index), index * TICKS_A_CAST, index + 1);
        let mut action = action(&mut cast);
        let keys = action.as_object_mut().unwrap();
        keys.extend(
            [("actor", json!(0)), ("verb", json!("cast"))].map(|(key, it)| (key.into(), it)),
        );
        keys.entry("target").or_insert(json!(foe));
        let (kind, hp) = (if cast.is_golem { "golem" } else { "wolf" }, cast.hp);
        let left = 100 - action["args"]["damage"].as_i64().unwrap_or(0);
        story = story
            .add(tick, "set", json!({ "id": 0, "pos": cast.mage, "attrs": { "hp": hp } }))
            .add(
                tick,
                "set",
                json!({ "id": foe, "kind": kind, "pos": cast.foe, "attrs": { "hp": 100 } }),
            )
            .add(tick, "actions", action)
            .add(tick + 1, "set", json!({ "id": foe, "kind": "stunned", "attrs": { "hp": left } }))
            .add(tick + TICKS_A_CAST, "remove", json!(foe));
    }
    story.recording()
}

fn tree(acts: &str, settings: &str) -> Tree {
    parse(&format!(
        r#"<root BTCPP_format="4"><BehaviorTree ID="Main"><Sequence><Scan kinds="wolf;golem" into="{{found}}"/>
        <SetFromList list="{{found}}" into="{{foe}}"/>{acts}</Sequence></BehaviorTree>
        <BehaviorTree ID="LearningSettings"><Sequence><Grace seconds="1"/>{settings}</Sequence></BehaviorTree></root>"#
    ))
}

const PLAIN: &str = r#"<Act verb="cast" target="{foe}"/>"#;

struct Training {
    model: Model,
    reasons: Vec<Reason>,
    treatments: Vec<(&'static str, Treatment)>,
}

impl Training {
    fn new(tree: &Tree, recordings: &[Recording]) -> Self {
        let traces = Traces::new(&recordings, &tree.settings, &mut Vec::new()).unwrap();
        let adaptations = adapt(tree, &traces, &Options::new(Preset::Default), &|| ()).unwrap();
        let each = Vec::from_iter(&adaptations);
        let replayed = Replayed::new(tree, Preset::Default, &traces, &each, &|| ()).unwrap();
        let mut learned = replayed.fit();
        learned.numbers = serde_json::from_str(&json!(learned.numbers).to_string()).unwrap();
        let steps = replayed.results.iter().flat_map(|result| &result.steps);
        Self {
            model: learned.load(&[]).unwrap(),
            reasons: steps.filter_map(|step| Some(step.as_ref().err()?.reason)).collect(),
            treatments: replayed
                .parameters
                .into_iter()
                .map(|it| (it.parameter.name(), it.treatment))
                .collect(),
        }
    }

    fn plain(action: impl Fn(&mut Cast) -> Value) -> Self {
        Self::new(&tree(PLAIN, ""), &[recording(1, action)])
    }

    fn left_out(&self, name: &str) -> Option<NoChoice> {
        match self.treatments.iter().find(|(known, _)| *known == name).unwrap().1 {
            Treatment::LeftOut(why) => Some(why),
            _ => None,
        }
    }

    /// An agent's orders in situations that it has not seen. Once warm, no tick may allocate.
    fn play(&self, map: &str, seed: u64) -> Vec<(Cast, Intent)> {
        let (scenes, level) =
            (recording(99, |_| json!({})), Level::new(map.into(), Terrain::Open, 100.0));
        let (mut playback, mut agent) = (Playback::new(&scenes.ticks), self.model.new_agent(seed));
        let order = |index| {
            let view =
                View::of(EntityId(0), &level, playback.settle(index * TICKS_A_CAST)).unwrap();
            let (input, mut intent) =
                (Input { view, elapsed: Seconds(0.1), outcome: Outcome::Done }, None);
            let allocations = allocation_counter::measure(|| {
                intent = (0..99)
                    .map(|_| self.model.tick(&mut agent, input))
                    .find(|it| it.order.is_some());
            });
            assert!(index < CASTS / 2 || allocations.count_total == 0);
            (Cast::new(99, index), intent.unwrap())
        };
        (0..CASTS).map(order).collect()
    }

    fn share(&self, holds: impl Fn(&Cast, &Intent) -> bool) -> f64 {
        self.play("field", 1).iter().filter(|(cast, intent)| holds(cast, intent)).count() as f64
            / CASTS as f64
    }
}

fn spell(intent: &Intent) -> String {
    intent.args.get("spell".into()).to_string().replace('\'', "")
}

fn fitting_spell(cast: &Cast) -> &'static str {
    match (cast.hp < 30, cast.is_golem) {
        (true, _) => "heal",
        (_, true) => "ice",
        _ => "fire",
    }
}

#[test]
fn an_agent_chooses_the_spell_by_the_situation_and_the_spot_by_the_spell() {
    let spot = |cast: &Cast| if cast.hp < 30 { cast.mage } else { cast.foe };
    let training = Training::plain(
        |cast| json!({ "args": { "spell": fitting_spell(cast) }, "point": cast.around(spot(cast), 1.0) }),
    );
    assert_eq!(training.reasons, []);
    assert!(training.share(|cast, intent| spell(intent) == fitting_spell(cast)) > 0.97);
    assert!(training.share(|cast, intent| intent.point.unwrap().distance(spot(cast)) < 1.0) > 0.97);
}

#[test]
fn a_spell_that_is_drawn_at_random_keeps_its_rate_and_gets_no_habit() {
    for seed in 0..10 {
        let action = |cast: &mut Cast| json!({ "args": { "spell": if cast.random.unit() < 0.7 { "fire" } else { "ice" } } });
        let training = Training::new(&tree(PLAIN, ""), &[recording(seed, action)]);
        assert_eq!((training.model.parameters[0].rules.len(), &training.reasons[..]), (1, &[][..]));
        assert!((training.share(|_, intent| spell(intent) == "fire") - 0.7).abs() < 0.12);
    }
}

#[test]
fn a_rotation_and_each_players_favorite_are_learned() {
    let spells = ["fire", "ice", "acid"];
    let training = Training::plain(|cast| json!({ "args": { "spell": spells[cast.index % 3] } }));
    let cast = Vec::from_iter(training.play("field", 1).iter().map(|(_, intent)| spell(intent)));
    assert!(cast.windows(3).all(|run| spells.iter().all(|it| run.contains(&it.to_string()))));

    let recordings = [0, 1].map(|player| {
        recording(player as u64, |cast| json!({ "args": { "spell": spells[(player + usize::from(cast.random.unit() < 0.15)) % 2] } }))
    });
    let training = Training::new(&tree(PLAIN, ""), &recordings);
    for seed in 0..6 {
        let favorite =
            spells[training.model.persona(&training.model.new_agent(seed)).unwrap().player];
        let kept_to =
            training.play("field", seed).iter().filter(|it| spell(&it.1) == favorite).count();
        assert!((150..190).contains(&kept_to), "{kept_to}");
    }
}

#[test]
fn a_spot_is_measured_from_what_players_went_by() {
    let spots: [fn(&Cast) -> Point; 3] = [
        |cast| cast.foe + cast.mage.unit_toward(cast.foe) * 3.0,
        |cast| cast.mage + cast.mage.unit_toward(cast.foe) * -5.0,
        |cast| Point::new(if cast.is_golem { 7.0 } else { 30.0 }, 9.0),
    ];
    for spot in spots {
        let training = Training::plain(|cast| json!({ "point": cast.around(spot(cast), 0.5) }));
        assert_eq!(training.reasons, []);
        assert!(
            training.share(|cast, intent| intent.point.unwrap().distance(spot(cast)) < 0.7) > 0.97
        );
        assert!(training.play("elsewhere", 1).iter().all(|(_, intent)| intent.point.is_some()));
    }
    let at_the_foe =
        |cast: &mut Cast| json!({ "target": null, "point": cast.around(cast.foe, 0.5) });
    let training = Training::new(&tree(r#"<Act verb="cast"/>"#, ""), &[recording(1, at_the_foe)]);
    assert!(training.share(|cast, intent| intent.point.unwrap().distance(cast.foe) < 0.7) > 0.97);
}

#[test]
fn points_in_no_pattern_are_unexplained_unless_overlooked() {
    let anywhere =
        [recording(1, |cast| json!({ "point": cast.around(Point::new(20.0, 20.0), 40.0) }))];
    let training = Training::new(&tree(PLAIN, ""), &anywhere);
    assert_eq!(training.reasons, [Reason::ParametersNotLearned; CASTS]);
    assert_eq!(training.share(|_, intent| intent.point.is_some()), 1.0);
    let training = Training::new(&tree(PLAIN, r#"<Overlook cue="point"/>"#), &anywhere);
    assert_eq!(
        (training.reasons.len(), training.share(|_, intent| intent.point.is_some())),
        (0, 0.0)
    );
}

#[test]
fn results_and_noise_are_left_out_and_explain_nothing_away() {
    let recordings = [1, 2, 3].map(|seed| {
        recording(seed, |cast| {
            let (roll, power) = (cast.random.unit(), if cast.is_golem { 0.7 } else { 0.1 } + cast.random.unit() / 5.0);
            json!({ "args": {
                "spell": fitting_spell(cast), "power": power, "damage": 8 + cast.random.below(4), "serial": 1000 + cast.index,
                "roll": roll, "burn": roll + fitting_spell(cast).len() as f64, "uuid": format!("u{}", cast.random.next_word()),
                "own_hp": cast.hp, "account": format!("mage{seed}@example.org"),
            } })
        })
    });
    let training = Training::new(&tree(PLAIN, ""), &recordings);
    assert_eq!(training.reasons, []);
    for (name, why) in [
        ("damage", NoChoice::ChangeOf("target.hp".parse().unwrap())),
        ("own_hp", NoChoice::CopyOf("self.hp".parse().unwrap())),
        ("serial", NoChoice::Counter),
        ("roll", NoChoice::Noise),
        ("burn", NoChoice::Noise),
        ("uuid", NoChoice::Identifier),
        ("account", NoChoice::Personal),
    ] {
        assert_eq!(training.left_out(name), Some(why), "{name}");
    }
    let power = |intent: &Intent| intent.args.get("power".into()).number().unwrap();
    assert!(
        training
            .share(|cast, it| it.args.iter().count() == 2 && (power(it) > 0.5) == cast.is_golem)
            > 0.95
    );
}

#[test]
fn what_an_act_gives_must_be_the_players() {
    let recordings = [recording(
        1,
        |cast| json!({ "args": { "spell": if cast.is_golem { "ice" } else { "fire" } }, "point": cast.around(cast.foe, 0.5) }),
    )];
    let act = |ports: &str| format!(r#"<Act verb="cast" target="{{foe}}" {ports}/>"#);
    let unexplained = |acts: String| Training::new(&tree(&acts, ""), &recordings).reasons;
    assert_eq!(
        unexplained(act(r#"point="{foe}" args="spell = foe.kind == 'golem' ? 'ice' : 'fire'""#)),
        []
    );
    assert_eq!(
        unexplained(act(r#"point="point(foe.x + 3, foe.y)""#)),
        [Reason::OtherParameters; CASTS]
    );
    let golems = (0..CASTS).filter(|&index| Cast::new(1, index).is_golem).count();
    assert_eq!(unexplained(act(r#"args="spell = 'fire'""#)), vec![Reason::OtherParameters; golems]);

    let branches =
        ["fire", "ice"].map(|spell| act(&format!(r#"args="spell = '{spell}'""#))).concat();
    let training =
        Training::new(&tree(&format!("<Fallback>{branches}</Fallback>"), ""), &recordings);
    assert_eq!(training.reasons, []);
    assert!(training.share(|cast, intent| (spell(intent) == "ice") == cast.is_golem) > 0.9);
}

#[test]
fn a_spot_goes_by_the_nearest_of_several_kinds() {
    let flees = |cast: &Cast, from: Point| cast.mage + cast.mage.unit_toward(from) * -5.0;
    let trap = Point::new(20.0, 20.0);
    let spot = |cast: &Cast| {
        flees(
            cast,
            if cast.mage.distance(trap) < cast.mage.distance(cast.foe) { trap } else { cast.foe },
        )
    };
    let blink = |cast: &mut Cast| json!({ "target": null, "point": cast.around(spot(cast), 0.3) });
    let training = Training::new(&tree(r#"<Act verb="cast"/>"#, ""), &[recording(1, blink)]);
    assert!(training.share(|cast, intent| intent.point.unwrap().distance(spot(cast)) < 0.7) > 0.9);
}
