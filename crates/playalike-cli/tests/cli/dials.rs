//! Movement, personas and a designer's dials, on real people's play.

use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::folder::{Folder, number};

const PLAY: &str = "--map coordination_ring --matches 12";

/// With a model of all the play on one layout, which no test changes.
static RING: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let folder = Folder::empty();
    folder.json("new kitchen k");
    let files = folder
        .files("k/recordings")
        .into_keys()
        .filter(|name| name.starts_with("coordination_ring"));
    folder.json(&files.fold("learn k/tree.xml -o model".into(), |line: String, name| {
        format!("{line} k/recordings/{name}")
    }));
    folder.files("model").into_iter().collect()
});

fn ring() -> Folder {
    let folder = Folder::empty();
    std::fs::create_dir(folder.path("model")).unwrap();
    RING.iter().for_each(|(name, contents)| {
        std::fs::write(folder.path("model").join(name), contents).unwrap()
    });
    folder.write("tree.xml", playalike_kitchen::TREES[0].1);
    folder
}

fn score(folder: &Folder, model_and_dials: &str) -> f64 {
    number(
        &folder.json(&format!("run kitchen {model_and_dials} {PLAY}"))["scores"]["coordination_ring"]
            ["mean"],
    )
}

/// All the keys of a run, a string for each cook in each match.
fn keys(folder: &Folder, model_and_dials: &str) -> Vec<String> {
    folder.json(&format!("run kitchen {model_and_dials} {PLAY} --keys keys.csv"));
    let table = folder.read("keys.csv");
    table.lines().skip(1).flat_map(|line| line.split(',').skip(2)).map(Into::into).collect()
}

fn idle_share(keys: &str) -> f64 {
    keys.matches('-').count() as f64 / keys.len() as f64
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    playalike_learn::statistics::MeanAndDeviation::of(&Vec::from_iter(values)).mean
}

#[test]
fn humanness_runs_from_the_tree_as_written_to_all_that_was_learned() {
    let folder = ring();
    let scores = ["0", "0.5", "1"]
        .map(|humanness| score(&folder, &format!("model --humanness {humanness}")));
    assert!(scores[0] > 1.1 * scores[1] && scores[1] > 1.1 * scores[2], "{scores:?}");
    assert_eq!(keys(&folder, "model --humanness 0"), keys(&folder, "tree.xml"));
}

#[test]
fn skill_picks_slow_or_quick_players_and_never_makes_a_script() {
    let folder = ring();
    let [slowest, quickest] =
        ["0", "1"].map(|skill| score(&folder, &format!("model --skill {skill}")));
    assert!(
        quickest > 1.2 * slowest && quickest < 0.8 * score(&folder, "tree.xml"),
        "{slowest} and {quickest}"
    );
}

#[test]
fn a_double_idles_about_as_much_as_its_player() {
    let folder = ring();
    let trials = playalike_kitchen::embedded_trials().unwrap();
    let mut people: Vec<(f64, String)> = Vec::new();
    for trial in trials.iter().filter(|trial| trial.layout.name() == "coordination_ring") {
        let players = trial.record(playalike_scene::recording::Source::Person).header.players;
        let letters =
            |seat: usize| String::from_iter(trial.keys.iter().map(|keys| keys[seat].letter()));
        people.extend(
            players
                .into_iter()
                .enumerate()
                .map(|(seat, player)| (idle_share(&letters(seat)), player.name)),
        );
    }
    people.sort_by(|one, other| one.0.total_cmp(&other.0));
    let [busy, idle] = [&people[1], &people[people.len() - 2]].map(|(share, name)| {
        folder.command("tune model --reset --like").arg(name).assert().success();
        (*share, mean(keys(&folder, "model").iter().map(|keys| idle_share(keys))))
    });
    assert!(idle.1 - busy.1 > 0.5 * (idle.0 - busy.0), "{busy:?} and {idle:?}");
    assert!(
        (busy.0 - busy.1).abs() < 0.1 && (idle.0 - idle.1).abs() < 0.1,
        "{busy:?} and {idle:?}"
    );
    assert!(
        folder
            .error("run kitchen model --like nobody")
            .contains("did not learn from a player `nobody`")
    );
}

#[test]
fn the_network_spreads_the_waiting_that_a_delay_would_spend_at_the_station() {
    let folder = ring();
    let [learned, scripted] = ["model", "model --no-movement"].map(|model| keys(&folder, model));
    let rest_before_acting = |keys: &String| {
        mean(keys.split('I').map(|step| (step.len() - step.trim_end_matches('-').len()) as f64))
    };
    let [with, without] = [&learned, &scripted].map(|all| mean(all.iter().map(rest_before_acting)));
    assert!(with < 0.5 * without, "{with} against {without}");
    // People idle on 51% of this layout's ticks. Waiting twice would come to two thirds.
    let idle = mean(learned.iter().map(|keys| idle_share(keys)));
    assert!((0.43..0.59).contains(&idle), "{idle}");
}

#[test]
fn dials_are_saved_and_survive_learning_again() {
    let folder = Folder::kitchen();
    assert!(
        number(&folder.json("learn k/tree.xml seen -o model")["movement"]["patterns"]) > 5000.0
    );
    let listed = folder.json("tune model");
    assert!(listed["modifiers"].as_array().unwrap().contains(&json!("Delay: serve")));
    assert!(!folder.path("model/dials.json").exists());
    folder.command("tune model --skill 0.8 --pin").arg("Delay: serve=30").assert().success();
    let dials = json!({ "humanness": 1.0, "skill": 0.8, "movement": true, "modifiers": { "Delay: serve": { "pinned": 30.0 } } });
    assert_eq!(folder.json("tune model")["dials"], dials);

    let relearned = folder.json("learn k/tree.xml seen unseen -o model --no-movement");
    assert_eq!((&relearned["movement"], &relearned["warnings"]), (&Value::Null, &json!([])));
    assert!(!folder.path("model/weights.safetensors").exists());
    assert_eq!(folder.json("tune model")["dials"], dials);
    let cramped = |model: &str| {
        number(
            &folder.json(&format!("run kitchen {model} --map cramped_room"))["scores"]["cramped_room"]
                ["mean"],
        )
    };
    let pinned = cramped("model");
    folder.json("tune model --reset");
    assert!(pinned < 0.9 * cramped("model --skill 0.8"));
}

#[test]
fn a_dial_that_does_not_fit_is_refused_and_one_that_no_longer_fits_is_kept_with_a_warning() {
    let folder = ring();
    assert!(folder.error("tune model --off Delay:serve").contains("did you mean `Delay: serve`?"));
    assert!(
        folder
            .error("run kitchen tree.xml --skill 1")
            .contains("only a model that has learned has dials")
    );
    folder.command("tune model --humanness 1.5").assert().code(2);
    folder.command("tune model --pin").arg("Delay: serve=-1").assert().code(1);
    assert!(!folder.path("model/dials.json").exists());

    folder.write("model/dials.json", r#"{ "modifiers": { "Delay: gone": "off" } }"#);
    let tuned = folder.json("tune model --humanness 0.5");
    assert_eq!(tuned["warnings"][0]["cause"], "the model has no modifier `Delay: gone`");
    assert_eq!(tuned["dials"]["modifiers"], json!({ "Delay: gone": "off" }));
    folder.write("model/dials.json", "{\n\"skil\": 1}");
    assert!(folder.error("run kitchen model").contains("dials.json:2: unknown key `skil`"));
    assert_eq!(folder.json("tune model --reset")["dials"]["modifiers"], json!({}));
}

#[test]
fn a_pinned_pause_lasts_as_long_as_it_says_while_the_partner_works_on() {
    let folder = ring();
    folder.command("tune model --pin").arg("Delay: serve=4.5").assert().success();
    let cooks = keys(&folder, "model");
    let rests = cooks.iter().flat_map(|keys| keys.split_terminator('I').rev().skip(1));
    let rests = rests.map(|step| step.len() - step.trim_end_matches('-').len());
    let pauses =
        Vec::from_iter(rests.filter(|&ticks| ticks >= 29).map(|ticks| 0.15 * ticks as f64));
    let pause = mean(pauses.iter().copied());
    assert!(pauses.len() > 50 && (4.3..5.2).contains(&pause), "{} of {pause} s", pauses.len());
}

#[test]
fn each_dial_can_be_freed_and_a_modifiers_name_overrules_those_of_its_uses() {
    let folder = ring();
    let tune = |options: &[&str]| {
        folder.command("tune model").args(options).assert().success();
        folder.json("tune model")["dials"].clone()
    };
    let (learned, one_use) = (tune(&[]), "Delay: take in take a dish");
    tune(&["--skill", "1", "--no-movement", "--humanness", "0.5", "--off", one_use]);
    assert_eq!(
        tune(&["--times", "Delay: take=2"])["modifiers"],
        json!({ "Delay: take": { "times": 2.0 } })
    );
    let both = tune(&["--off", one_use, "--pin", "Delay: take=1"]);
    assert_eq!(both["modifiers"], json!({ "Delay: take": { "pinned": 1.0 }, one_use: "off" }));
    let freed = ["skill", "movement", "humanness", "Delay: take"].map(|dial| ["--free", dial]);
    assert_eq!(tune(freed.as_flattened()), learned);

    assert!(folder.error("tune model --free nonsense").contains("`playalike tune MODEL` lists"));
    assert!(folder.error("tune model --off x --pin x=2").contains("given two settings"));
}

#[test]
fn a_reset_loses_no_dials_and_changes_nothing_if_it_is_refused() {
    let folder = ring();
    folder.json("tune model --skill 0.25");
    let before = folder.files("model");
    folder.error("tune model --reset --like nobody");
    assert!(folder.files("model") == before);
    for options in [" --skill 0.75", "", ""] {
        folder.json(&format!("tune model --reset{options}"));
    }
    assert!(folder.read("model/dials-before-reset-1.json").contains("0.25"));
    assert!(folder.read("model/dials-before-reset-2.json").contains("0.75"));
    assert_eq!(folder.files("model").len(), before.len() + 2);
}
