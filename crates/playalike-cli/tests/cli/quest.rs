use std::collections::BTreeMap;

use playalike_scene::Point;
use playalike_scene::recording::{Playback, Recording};

use crate::folder::{Folder, number};

#[test]
fn the_quest_demo_reaches_the_papers_coverage_and_brings_the_planted_rates_back() {
    let folder = Folder::empty();
    let demo = folder.json("demo quest -o out");
    assert_eq!(demo["trees"].as_array().unwrap().len(), 2);
    for tree in demo["trees"].as_array().unwrap() {
        let full = &tree["all_modifiers"];
        assert_eq!([0, 1].map(|area| number(&full["by_area"][area]["traces"])), [15.0, 10.0]);
        assert!(number(&full["unexplained"]) <= 0.17 && number(&tree["t_test"]["p"]) < 0.01);
        let used =
            tree["interventions"].as_object().unwrap().values().filter(|times| number(times) > 0.0);
        assert_eq!(used.count(), 5);
        let with_reason: f64 =
            tree["left_over"].as_array().unwrap().iter().map(|left| number(&left["actions"])).sum();
        assert_eq!(with_reason, number(&full["unexplained_actions"]));
    }
    let planted = &demo["planted"];
    assert_eq!(
        (number(&planted["taught"]["journeys"]), planted["rates"].as_object().unwrap().len()),
        (200.0, 7)
    );
    let by_rate = ["10", "30", "60"].map(|rate| &planted["agents"][rate]);
    assert!(by_rate.iter().all(|agents| number(&agents["journeys"]) >= 4000.0));
    for habit in planted["rates"].as_object().unwrap().keys() {
        let share = |tally: &serde_json::Value| {
            number(&tally["habits"][habit]["times"]) / number(&tally["habits"][habit]["occasions"])
        };
        // One tick rate's figure varies by a point or two with the personas that are drawn.
        let (own, taught) = (by_rate.map(share), share(&planted["taught"]));
        let mean = own.iter().sum::<f64>() / 3.0;
        assert!((mean - taught).abs() <= 0.05, "{habit}: {own:?} against {taught}");
        assert!(own.iter().all(|it| (it - mean).abs() <= 0.025), "{habit}: {own:?}");
    }
    assert_eq!(folder.read("out/report.html").matches("<polyline points=").count(), 2 + 25);
    assert!(folder.error("demo kitchen -o out").contains("not from an earlier run of this demo"));
}

#[test]
fn journeys_are_cut_learned_from_and_played() {
    let folder = Folder::empty();
    folder.json("new quest q");
    let checked =
        folder.json("check q/tree.xml q/btree1.xml q/btree2.xml q/world.toml q/recordings");
    assert_eq!(checked["warnings"].as_array().unwrap().len(), 0);
    let cut = folder.json(
        "cut q/recordings --at quest_accepted,quest_turned_in --with attack --first 1 -o journeys",
    );
    assert_eq!((number(&cut["episodes"]), folder.files("journeys").len()), (25.0, 25));
    assert_eq!(folder.json("learn q/tree.xml journeys -o model")["actions"], cut["actions"]);

    let play = "run quest model --world q/world.toml --matches 1 --players 4 --seconds 150 -o";
    assert!(number(&folder.json(&format!("{play} agents"))["scores"]["two_vales"]["mean"]) >= 1.0);
    folder.json(&format!("{play} again --threads 1"));
    assert_eq!(folder.files("agents"), folder.files("again"));
    assert_eq!(number(&folder.json("check agents")["recordings"]["traces"]), 4.0);

    assert!(
        folder
            .error("cut journeys --at quest_turnd_in -o none")
            .contains("did you mean `quest_turned_in`?")
    );
    assert!(folder.error("run kitchen model").contains("learned `quest`, not `kitchen`"));
    assert!(
        folder.error("run quest model --keys keys.csv").contains("the quest game writes no keys")
    );
    assert!(!folder.path("none").exists());
}

/// The share of a folder's steps in which the player walks away from the target for over half a second on end.
fn wandering(folder: &Folder, name: &str) -> f64 {
    let (mut steps, mut wandered) = (0.0, 0.0);
    for file in folder.files(name).into_keys() {
        let recording = Recording::open(&folder.path(name).join(file), &mut Vec::new()).unwrap();
        let (mut playback, mut trails) =
            (Playback::new(&recording.ticks), BTreeMap::<_, Vec<Point>>::new());
        for (index, tick) in recording.ticks.iter().enumerate() {
            let scene = playback.settle(index);
            let place = |id| scene.get(id).map(|entity| entity.pose.position);
            recording.header.players.iter().for_each(|player| {
                trails.entry(player.entity).or_default().extend(place(player.entity))
            });
            for action in &tick.actions {
                let (trail, target) =
                    (trails.remove(&action.actor).unwrap(), place(action.target.unwrap()).unwrap());
                steps += 1.0;
                let recedes =
                    trail.windows(2).map(|way| way[1].distance(target) > way[0].distance(target));
                let recedes = Vec::from_iter(recedes);
                wandered += f64::from(recedes.split(|&away| !away).any(|spell| spell.len() > 5));
            }
        }
    }
    wandered / steps
}

#[test]
fn on_open_ground_agents_wander_off_as_the_synthetic_players_did() {
    let folder = Folder::empty();
    folder.json("new quest q");
    assert!(folder.json("learn q/tree.xml q/recordings -o model")["movement"].is_object());
    // The share differs by a sixth from one match to the next.
    let play = "run quest model --world q/world.toml --matches 24 --players 25 --seconds 200 -o";
    folder.json(&format!("{play} learned"));
    folder.json(&format!("{play} routed --no-movement"));
    let [players, learned, routed] =
        ["q/recordings", "learned", "routed"].map(|name| wandering(&folder, name));
    assert!(
        (learned - players).abs() < 0.5 * (routed - players).abs(),
        "{players}, {learned} and {routed}"
    );
}
