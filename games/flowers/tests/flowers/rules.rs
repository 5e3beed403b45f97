use playalike_flowers::{FlowersGame, Keys, Map, Run, World};
use playalike_scene::recording::{Playback, Source};

#[test]
#[ignore = "reads ../shared"]
fn the_rules_give_every_ending_that_the_original_logged() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/flowers/endings.csv");
    let logged = std::fs::read_to_string(file).unwrap();
    let runs = FlowersGame::embedded_runs().unwrap();
    let ours = runs.iter().map(|run| {
        let (end, frames) = run.ending();
        let [x, y] = Run { keys: run.keys[..frames - 1].into(), ..run.clone() }.ending().0.corner;
        let (player, level, won) = (&run.player, run.map.number, u8::from(end.has_won));
        format!("{player},{level},{frames},{x},{y},{},{},{won}", end.coins, end.kills)
    });
    assert_eq!(Vec::from_iter(ours), Vec::from_iter(logged.lines().skip(1)));
}

#[test]
fn every_embedded_run_ends_on_the_flower_or_in_death() {
    let runs = FlowersGame::embedded_runs().unwrap();
    assert!(runs.iter().all(|run| run.ending().0.is_over()));
    let wins =
        |level| runs.iter().filter(move |it| it.map.number == level && it.ending().0.has_won);
    assert_eq!([1, 2, 3].map(|level| wins(level).count()), [58, 40, 3]);
}

#[test]
fn a_wall_stops_one_axis_and_leaves_the_other() {
    let mut world = World::new(&Map::all()[0]);
    let [x, y] = world.corner;
    (0..20).for_each(|_| world.step(Keys::of_digit('9').unwrap()));
    assert_eq!(world.corner, [x + 100, y - 40]);
}

#[test]
fn the_scene_holds_nothing_that_the_player_has_not_had_on_the_screen() {
    for run in FlowersGame::embedded_runs().unwrap().iter().take(12) {
        let recording = run.record(Source::Person);
        let mut playback = Playback::new(&recording.ticks);
        for (index, tick) in recording.ticks.iter().enumerate() {
            let scene = playback.settle(index);
            let hero = scene.of_kind("hero".into()).next().unwrap().pose.position;
            let ghosts = scene.of_kind("ghost".into()).map(|ghost| ghost.pose.position);
            for place in ghosts.chain(tick.set.iter().filter_map(|change| change.position)) {
                // Half the screen, and half a ghost's height.
                assert!((place.x - hero.x).abs().max((place.y - hero.y).abs()) <= 324.0);
            }
        }
    }
}
