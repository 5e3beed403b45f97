//! A score measures the probabilities that agents draw from, and stands beside trivial predictors.

use playalike_learn::{Baseline, Baselines, Traces, action_baselines, log_loss, score};
use playalike_scene::recording::Playback;
use playalike_scene::{EntityId, Level, Random, Seconds, Terrain, View};
use playalike_tree::modifiers::Form;
use playalike_tree::{Dial, Dials, Input, Model, Outcome, Persona, Preset};
use serde_json::json;

use crate::story::{Story, go_and, parse, tree};

/// A corpse and two wolves, all in range.
fn camp() -> Story {
    Story::new().put(0, 1, "corpse", [0, 0]).put(0, 2, "wolf", [0, 0]).put(0, 3, "wolf", [0, 0])
}

/// Of a player who leaves the corpse with this chance, and then takes the second wolf one time in four.
/// It has a second player too, who departs from the tree far more often.
fn model(leaves: f64, actions: usize, settings: &str) -> Model {
    let tree = parse(&format!(
        r#"<root><BehaviorTree ID="Main"><Fallback><Sequence>{}</Sequence><Sequence>{}</Sequence></Fallback></BehaviorTree>
           <BehaviorTree ID="LearningSettings"><Sequence><Overlook cue="habit"/>{settings}</Sequence></BehaviorTree></root>"#,
        go_and("loot", "corpse"),
        go_and("attack", "wolf")
    ));
    let mut random = Random(1);
    let story = (0..actions).fold(camp(), |story, tick| match random.unit() < leaves {
        true => story.act(tick, "attack", 2 + u32::from(random.unit() < 0.25)),
        false => story.act(tick, "loot", 1),
    });
    let mut learned = story.learn(&tree, Preset::Default);
    learned.numbers.players.push("wayward".into());
    learned.numbers.personas.push(Persona { player: 1, ..Persona::default() });
    learned.numbers.modifiers.iter_mut().for_each(|entry| entry.policy.leanings = vec![0.0, 2.0]);
    learned.load(&[]).unwrap()
}

fn tuned(model: &Model, change: impl FnOnce(&mut Dials)) -> Model {
    let (mut model, mut dials) = (model.clone(), Dials::default());
    change(&mut dials);
    assert!(model.tune(dials, "dials".as_ref()).is_empty());
    model
}

fn with_gate(model: &Model, dial: Dial) -> Model {
    let mut entries = model.tree.sites().map(|(site, _)| model.entry(site));
    let gate = entries.find(|entry| entry.form == Form::Gate).unwrap().name();
    tuned(model, |dials| dials.set(&gate, dial))
}

/// The share of many agents whose first action has this target.
fn played(model: &Model, target: u32) -> f64 {
    let (recording, level) = (camp().recording(), Level::new("field".into(), Terrain::Open, 0.5));
    let mut playback = Playback::new(&recording.ticks);
    let view = View::of(EntityId(0), &level, playback.seek(0)).unwrap();
    let input = Input { view, elapsed: Seconds(0.1), outcome: Outcome::Done };
    let first_target = |seed| model.tick(&mut model.new_agent(seed), input).order.unwrap().target;
    (0..10_000).filter(|&seed| first_target(seed) == Some(EntityId(target))).count() as f64
        / 10_000.0
}

/// The chance that a score gives to that action.
fn scored(model: &Model, verb: &str, target: u32) -> f64 {
    let recordings = [camp().act(0, verb, target).put(1, 0, "hero", [0, 0]).recording()];
    let traces = Traces::new(&recordings, &model.tree.settings, &mut Vec::new()).unwrap();
    (-log_loss(&score(model, &traces, &|| ()).unwrap())).exp()
}

#[test]
fn a_score_gives_each_action_the_chance_that_agents_take_it() {
    let plain = model(0.3, 400, "");
    let models = [
        model(0.3, 400, r#"<Sharpen choices="2"/>"#),
        tuned(&plain, |dials| dials.humanness = 0.0),
        tuned(&plain, |dials| dials.humanness = 0.5),
        tuned(&plain, |dials| dials.like = Some("wayward".into())),
        with_gate(&plain, Dial::Off),
        with_gate(&plain, Dial::Times(0.25)),
        with_gate(&plain, Dial::Times(4.0)),
        with_gate(&plain, Dial::Pinned(0.9)),
    ];
    for (number, model) in [&plain].into_iter().chain(&models).enumerate() {
        for (verb, target) in [("loot", 1), ("attack", 2), ("attack", 3)] {
            let (scored, played) = (scored(model, verb, target), played(model, target));
            assert!(
                (scored - played).abs() < 0.015,
                "model {number}, {target}: {scored} and {played}"
            );
        }
    }
    let is_unlike_plain = |model| (played(model, 1) - played(&plain, 1)).abs() > 0.05;
    assert!(models.iter().all(is_unlike_plain));
}

#[test]
fn a_quarter_of_a_habit_that_players_always_have_is_a_quarter() {
    let always = model(1.0, 15, "");
    let leaves = |model: &Model| 1.0 - played(model, 1);
    assert!(leaves(&always) > 0.9);
    assert!((0.2..0.27).contains(&leaves(&with_gate(&always, Dial::Times(0.25)))));
    assert!(leaves(&with_gate(&always, Dial::Times(4.0))) >= leaves(&always));
}

fn baselines(story: &Story) -> Baselines {
    let recordings = [story.recording()];
    action_baselines(
        &Traces::new(&recordings, &tree("<AlwaysSuccess/>").settings, &mut Vec::new()).unwrap(),
    )
    .unwrap()
}

#[test]
fn each_baseline_predicts_the_player_who_plays_by_it() {
    let best = |baselines: Baselines| {
        Vec::from_iter(
            baselines.into_iter().filter(|&(_, share)| share > 0.9).map(|(name, _)| name),
        )
    };
    let wolves = (1..=4).fold(Story::new(), |story, id| story.put(0, id, "wolf", [id as i32, 0]));
    let by = |target: fn(usize) -> u32| {
        (0..200).fold(wolves.clone(), |story, tick| story.act(tick, "attack", target(tick)))
    };
    assert_eq!(best(baselines(&by(|tick| [4, 2, 3][tick % 3]))), [Baseline::MarkovChain]);
    assert_eq!(best(baselines(&by(|_| 4))), [Baseline::RepeatLast, Baseline::MarkovChain]);
    // Nothing predicts a player who draws lots, so no baseline has seen the answer.
    let lots = baselines(&by(|tick| 1 + Random(tick as u64).below(4) as u32));
    assert!(lots.values().all(|&share| share < 0.36), "{lots:?}");

    // Picked herbs stay where they are, nearer than the ripe ones.
    let herbs = (1..=30).fold(Story::new(), |story, id| {
        story.put(0, id, "herb", [id as i32, 0]).add(
            0,
            "set",
            json!({ "id": id, "attrs": { "state": "ripe" } }),
        )
    });
    let picks = (1..=30).fold(herbs, |story, id| {
        let tick = id as usize;
        story.act(tick, "pick", id).add(
            tick + 1,
            "set",
            json!({ "id": id, "attrs": { "state": "picked" } }),
        )
    });
    assert_eq!(baselines(&picks)[&Baseline::Nearest], 1.0);
}
