use std::path::Path;

use playalike_agent::{Agent, Crowd, Entity, EntityId, Intent, Level, Model, Outcome, Seconds};
use playalike_context::Behavior;
use playalike_game::{Game, Runner, Setup};
use playalike_kitchen::{
    CONTEXTS, Key, KitchenGame, Layout, ROUTINES, TREES, Trial, embedded_trials, layouts,
    read_trials,
};
use playalike_learn::{Options, Replayed, Step, Trace, Traces, adapt, contexts, coverage};
use playalike_scene::Folder;
use playalike_scene::recording::{Playback, Recording, Source};
use playalike_tree::{Preset, Tree};

fn tree(text: &str) -> Tree {
    Tree::read(Path::new("tree.xml"), text.as_bytes(), &[]).unwrap()
}

fn as_written(text: &str) -> Model {
    Model::from_bytes(&[("tree.xml", text.as_bytes())], &[]).unwrap()
}

/// The keys that two agents press, and on how many of their ticks a script is in control.
fn play(model: &Model, layout: &Layout, seed: u64) -> (Trial, usize) {
    let game = KitchenGame::new().unwrap();
    let map = game.layouts.iter().position(|known| known.name() == layout.name()).unwrap();
    let mut runner = Runner::new(&game, &Setup { map, seed, rate: None }).unwrap();
    while runner.add_agent(model).is_some() {}
    runner.play(game.spec().time_limit, drop).unwrap();
    let mut trials =
        read_trials("keys.csv".as_ref(), &runner.match_.keys(1), &game.layouts).unwrap();
    (trials.remove(0), runner.counts.scripted_ticks)
}

#[test]
fn as_written_each_tree_scores_at_least_peoples_mean_in_every_match() {
    // The means of all 17 pairs in the study, which are above those of the 12 that are embedded.
    let people = [
        ("asymmetric_advantages", 527),
        ("coordination_ring", 306),
        ("counter_circuit", 244),
        ("cramped_room", 355),
        ("forced_coordination", 338),
    ];
    for (name, text) in TREES {
        for (layout, (layout_name, mean)) in layouts().unwrap().iter().zip(people) {
            assert_eq!(layout.name(), layout_name);
            for seed in 0..10 {
                let score = play(&as_written(text), layout, seed).0.score();
                assert!(score >= mean, "{name} scores {score} on {layout_name} with seed {seed}");
            }
        }
    }
}

#[test]
fn a_trace_made_by_the_tree_itself_needs_no_modifier() {
    // A wall parts the cooks in these layouts, so they collide only by using one pot on one tick.
    let parted = ["asymmetric_advantages", "forced_coordination"];
    for ((name, text), layout) in
        TREES.into_iter().flat_map(|tree| parted.map(|layout| (tree, layout)))
    {
        let layout = layouts().unwrap().into_iter().find(|known| known.name() == layout).unwrap();
        let trial = play(&as_written(text), &layout, 1).0;
        let (tree, recordings) = (tree(text), [trial.record(Source::Script)]);
        let traces = Trace::all(&recordings, &tree.settings, &mut Vec::new());
        let all = Traces::new(&recordings, &tree.settings, &mut Vec::new()).unwrap();
        let results = coverage(&tree, &all, &Options::new(Preset::Default), &|| ()).unwrap();
        for (origin, result) in all.origins().zip(results) {
            let trace = traces.iter().find(|trace| *trace.player == origin.player).unwrap();
            let seat = trace.player.entity.0 as usize;
            let was_refused = |step: &Step<'_>| {
                trial.keys[step.first_tick..step.action_tick]
                    .iter()
                    .any(|keys| keys[seat] == Key::Interact)
            };
            let clean: Vec<_> = trace
                .steps
                .iter()
                .zip(&result.steps)
                .filter(|(step, _)| !was_refused(step))
                .collect();
            assert!(clean.len() > 100, "only {} steps are free of collisions", clean.len());
            for (step, verdict) in clean {
                assert_eq!(
                    verdict.as_ref().map(|explained| (explained.is_late, &explained.firings[..])),
                    Ok((false, &[][..])),
                    "{name}, {}, {step:?}",
                    layout.name()
                );
            }
        }
    }
}

fn learned_tree(recordings: &[Recording]) -> Model {
    let tree = tree(TREES[0].1);
    let traces = Traces::new(&recordings, &tree.settings, &mut Vec::new()).unwrap();
    let adaptations = adapt(&tree, &traces, &Options::new(Preset::Default), &|| ()).unwrap();
    let each = Vec::from_iter(&adaptations);
    let replayed = Replayed::new(&tree, Preset::Default, &traces, &each, &|| ()).unwrap();
    let mut learned = replayed.fit();
    let (name, text) = playalike_kitchen::MOVEMENT;
    let written = Behavior::read(Folder::Memory(&[(name, text.as_bytes())]), name, &[]).unwrap();
    let results = replayed.fit_movement(&mut learned, &[written.into()], 1, &mut Vec::new());
    assert_eq!(results.unwrap()[0].shortfall, None);
    learned.load_whole(&[]).unwrap().into()
}

fn learned_contexts(recordings: &[Recording]) -> Model {
    let files = [("contexts.toml", CONTEXTS.as_bytes()), ("tree.xml", TREES[0].1.as_bytes())];
    let behavior = Behavior::read(Folder::Memory(&files), "contexts.toml", &[]).unwrap();
    let lives = contexts::Observation::all(&behavior, &recordings, &[], &mut Vec::new()).unwrap();
    let options = contexts::Options { preset: Preset::Default, seed: 1 };
    let learned = contexts::learn(&behavior, &lives, options, &|| ()).unwrap();
    let files = learned.files();
    let files: Vec<_> = files.iter().map(|(name, contents)| (&**name, &**contents)).collect();
    Model::from_bytes(&files, &[]).unwrap()
}

#[test]
fn a_clone_goes_on_as_its_original_does_and_a_warm_tick_allocates_nothing() {
    let recordings: Vec<_> =
        embedded_trials().unwrap()[..4].iter().map(|trial| trial.record(Source::Person)).collect();
    let Recording { header, ticks, .. } = &recordings[0];
    let level = Level::new(header.map, header.terrain.clone().unwrap(), 1.0);
    let mut playback = Playback::new(ticks);
    let scenes: Vec<_> = (0..ticks.len()).map(|tick| playback.seek(tick).clone()).collect();
    let watch = |agent: &mut Agent, from: usize, to: usize, moves: &mut Vec<_>| {
        for scene in &scenes[from..to] {
            moves.push((
                agent.tick(&level, scene, Seconds(0.15), Outcome::Done),
                agent.controls().next(),
            ));
        }
    };
    for model in [learned_tree(&recordings), learned_contexts(&recordings)] {
        let mut agent = model.agent(EntityId(1), 5);
        watch(&mut agent, 0, 300, &mut Vec::new());
        let mut clone = agent.clone();
        let (mut original, mut cloned, mut reseeded) =
            (Vec::new(), Vec::with_capacity(900), Vec::new());
        watch(&mut agent, 300, 1200, &mut original);
        let allocations = allocation_counter::measure(|| watch(&mut clone, 300, 1200, &mut cloned));
        watch(&mut model.agent(EntityId(1), 6), 0, 1200, &mut reseeded);
        assert!(original.iter().any(|(intent, key)| intent.order.is_some() || key.is_some()));
        assert_eq!(cloned, original);
        assert_ne!(reseeded[300..], original);
        assert_eq!(allocations.count_total, 0);
    }
}

#[test]
fn a_crowd_on_any_number_of_threads_plays_as_its_agents_do_one_by_one() {
    const COOKS: u32 = 70;
    let recordings: Vec<_> =
        embedded_trials().unwrap()[..4].iter().map(|trial| trial.record(Source::Person)).collect();
    let Recording { header, ticks, .. } = &recordings[0];
    let level = Level::new(header.map, header.terrain.clone().unwrap(), 1.0);
    let models = [learned_tree(&recordings), learned_contexts(&recordings)];
    // Runs of five make both whole batches and remainders.
    let mut alone = Vec::from_iter(
        (0..COOKS).map(|it| models[it as usize / 5 % 2].agent(EntityId(100 + it), it.into())),
    );
    let mut crowds = [1, 3].map(|threads| {
        let mut crowd = Crowd::new();
        crowd.set_threads(threads).unwrap();
        alone.iter().for_each(|agent| drop(crowd.insert(agent.clone())));
        crowd
    });
    let (mut playback, mut orders, mut allocations) = (Playback::new(ticks), 0, 0);
    for tick in 0..150 {
        let mut scene = playback.settle(tick).clone();
        for agent in &alone {
            let cook = scene.get(EntityId(agent.entity().0 % 2)).unwrap();
            let mut copy = Entity::new(agent.entity(), "guest".into(), cook.pose);
            copy.attributes = cook.attributes.clone();
            scene.insert(copy);
        }
        let said = |intent: Intent, agent: &Agent| (intent, Vec::from_iter(agent.controls()));
        let expected = Vec::from_iter(
            alone
                .iter_mut()
                .map(|it| said(it.tick(&level, &scene, Seconds(0.15), Outcome::Done), it)),
        );
        let [one, three] = &mut crowds;
        let counted = allocation_counter::measure(|| one.tick(&level, &scene, Seconds(0.15)));
        allocations += if tick < 100 { 0 } else { counted.count_total };
        three.tick(&level, &scene, Seconds(0.15));
        for crowd in &crowds {
            assert_eq!(
                Vec::from_iter(crowd.members().map(|it| said(*it.intent(), it.agent()))),
                expected,
                "tick {tick}"
            );
        }
        orders += expected.iter().filter(|(intent, _)| intent.order.is_some()).count();
    }
    assert!(orders > 100 && allocations == 0, "{orders} orders, {allocations} allocations");
}

#[test]
fn the_kitchen_carries_out_its_routine() {
    let file = "decision_interval = 0.15\n[[context]]\nname = 'pace'\nscript = { routine = 'step_anywhere' }";
    let model = Model::from_bytes(&[("contexts.toml", file.as_bytes())], &[]).unwrap();
    assert_eq!(model.routines(), ROUTINES.map(playalike_agent::Symbol::new));
    let (trial, scripted_ticks) = play(&model, &layouts().unwrap()[0], 1);
    assert!(trial.keys.as_flattened().iter().all(|key| matches!(key, Key::Go(_))));
    assert_eq!(scripted_ticks, 2400);
}
