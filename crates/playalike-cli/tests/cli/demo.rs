//! The product's claims about the embedded data.

use playalike_kitchen::{Item, Kitchen, PUBLISHED_PEOPLE_SCORES, Tile, embedded_trials};
use playalike_scene::recording::Source;
use serde_json::Value;

use crate::folder::{Folder, number};

#[test]
fn the_demo_meets_its_targets() {
    let folder = Folder::empty();
    let results = folder.json("demo");
    let trees = results["trees"].as_array().unwrap();
    assert_eq!(trees.len(), 2);
    for tree in trees {
        let (all, delay_only) = (&tree["all_modifiers"], &tree["delay_only"]);
        let interventions = number(&all["interventions_per_action"]);
        assert_eq!((number(&all["traces"]), number(&all["actions"])), (102.0, 9889.0));
        assert!(number(&all["unexplained"]) <= 0.03 && interventions <= 0.6);
        assert!(number(&delay_only["unexplained"]) <= 0.40);
        assert!(
            number(&tree["t_test"]["p"]) < 0.01 && number(&tree["t_test_by_group"]["p"]) < 0.01
        );
        assert!(number(&tree["random_keys"]["interventions_per_action"]) >= 2.0 * interventions);
        assert!(number(&tree["without"]["SetPreference"]["unexplained"]) > 0.1);
        let accuracy = |model: &str| number(&tree["next_action_accuracy"][model]);
        assert!(accuracy("without_sharpen") >= 0.81);
        assert!(
            accuracy("default") >= accuracy("without_sharpen") - 0.02
                && accuracy("default") > accuracy("paper").max(accuracy("as_written"))
        );
        for (map, people) in results["people_scores"].as_object().unwrap() {
            assert!(number(&tree["scores_as_written"][map]["mean"]) >= number(&people["mean"]));
            assert!(number(&tree["scores_learned"][map]["mean"]) >= number(&people["mean"]) / 4.0);
        }
    }
    let variants = results["contexts"]["variants"].as_array().unwrap();
    let variant = |name: &str| variants.iter().find(|variant| variant["name"] == name).unwrap();
    let (clones, paper) = (variant("default"), variant("paper_preset"));
    for (map, people) in PUBLISHED_PEOPLE_SCORES {
        let score = |variant: &Value| number(&variant["scores"][map]["mean"]);
        assert!(
            score(clones) >= 0.6 * people && number(&clones["scripted"][map]["ticks"]) <= 0.15,
            "{map}"
        );
        assert!(score(clones) > score(paper), "{map}");
    }
    assert!(number(&clones["held_out_loss"]) < number(&variant("no_delays")["held_out_loss"]));
    let report = folder.read("playalike-demo/report.html");
    for part in [
        "Table 1",
        "Players pause before",
        "Histogram of the pauses",
        "class=\"tree\"",
        "by reason",
        "Micah Carroll",
        "Cloned cooks",
        "Time in each context",
    ] {
        assert!(report.contains(part), "{part}");
    }
    assert!(
        !report.contains("src=") && !report.contains("http"),
        "the report must need no other file"
    );
}

#[test]
fn full_agents_come_near_to_people_whom_they_never_saw() {
    let folder = Folder::empty();
    let results = folder.json("demo population -o out");
    let row = |method: &str| {
        results["methods"].as_array().unwrap().iter().find(|row| row["method"] == method).unwrap()
    };
    let (both, auc) = (row("both"), |method| number(&row(method)["auc"]));
    assert!(auc("both") <= 0.7 && auc("other_people") <= 0.6 && auc("script") >= 0.99);
    assert!(auc("both") < auc("tree_alone").min(auc("contexts_alone")).min(auc("paper_preset")));
    assert!(number(&results["matches_per_map"]) >= 50.0);
    for (map, _) in PUBLISHED_PEOPLE_SCORES {
        assert!((0.8..=1.2).contains(&number(&both["scores"][map])), "{map}: {both}");
    }
    assert!((0..2).all(|at| number(&both["stalls"][at]) <= number(&both["people_stalls"][at])));
    assert!(
        (1.0 / 1.5..=1.5).contains(&number(&both["spread"])) && number(&both["copying"]) <= 1.0
    );
    assert!(number(&results["curve"][0]["auc"]) > auc("both"));
    assert!(folder.read("out/judged-3.html").contains("Do these agents pass for people?"));
}

/// What a player who starts a step with empty hands could see, and the item that they then took.
fn fetches() -> Vec<(Kitchen, usize, &'static str)> {
    let mut fetches = Vec::new();
    for trial in embedded_trials().unwrap() {
        let mut kitchen = Kitchen::new(&trial.layout);
        let mut at_start = [kitchen.clone(), kitchen.clone()];
        for (tick, &keys) in trial.record(Source::Person).ticks.iter().zip(&trial.keys) {
            kitchen.step(keys);
            for action in &tick.actions {
                let seat = action.actor.0 as usize;
                let start = std::mem::replace(&mut at_start[seat], kitchen.clone());
                match kitchen.cooks[seat].held.filter(|_| action.verb == "take".into()) {
                    Some(Item::Onion) => fetches.push((start, seat, "onion")),
                    Some(Item::Dish) => fetches.push((start, seat, "dish")),
                    _ => {}
                }
            }
        }
    }
    fetches
}

/// The counts come from the rules of the game here, without the tree or the learner.
#[test]
fn the_reports_sentences_about_dishes_agree_with_the_game() {
    let folder = Folder::empty();
    folder.json("new kitchen k");
    let files =
        folder.files("k/recordings").into_keys().filter(|name| name.starts_with("cramped_room"));
    let learned =
        folder.json(&files.fold("learn k/tree.xml -o model".into(), |line: String, name| {
            format!("{line} k/recordings/{name}")
        }));
    let times = |habit: &str| {
        let findings = learned["findings"].as_array().unwrap();
        number(&findings.iter().find(|finding| finding["habit"] == habit).unwrap()["times"])
    };
    let dish_is_due = |kitchen: &Kitchen, seat: usize| {
        let mut stations = kitchen.layout.stations().iter().zip(&kitchen.contents);
        stations
            .any(|station| matches!(station, ((_, Tile::Pot), Some(Item::Soup { onions: 3, .. }))))
            && kitchen.cooks[1 - seat].held != Some(Item::Dish)
    };
    let fetches = fetches();
    let count = |is_due: bool, taken: &str| {
        let here = fetches.iter().filter(|(kitchen, ..)| kitchen.layout.name() == "cramped_room");
        here.filter(|&(kitchen, seat, item)| {
            dish_is_due(kitchen, *seat) == is_due && *item == taken
        })
        .count() as f64
    };
    // They differ by the few steps in which the pot changed while the tree had nothing to do.
    for (habit, counted) in [
        ("Players pass over “fetch a dish” when the tree would do it", count(true, "onion")),
        (
            "Players go ahead with “fetch a dish” although the check “a dish is needed” says no",
            count(false, "dish"),
        ),
    ] {
        assert!(
            counted > 30.0 && (times(habit) / counted - 1.0).abs() < 0.2,
            "{habit}: {} and {counted}",
            times(habit)
        );
    }
}
