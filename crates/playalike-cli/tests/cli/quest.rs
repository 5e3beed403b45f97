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
    for agents in ["10", "30"].map(|rate| &planted["agents"][rate]) {
        assert!(number(&agents["journeys"]) >= 2000.0);
        for habit in planted["rates"].as_object().unwrap().keys() {
            let [own, taught] = [agents, &planted["taught"]].map(|tally| {
                number(&tally["habits"][habit]["times"])
                    / number(&tally["habits"][habit]["occasions"])
            });
            assert!((own - taught).abs() <= 0.05, "{habit}: {own} against {taught}");
        }
    }
    assert_eq!(folder.read("out/report.html").matches("<polyline points=").count(), 2 + 25);
    assert!(folder.error("demo kitchen -o out").contains("not from an earlier demo of this game"));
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
    assert!(folder.error("run quest model --keys keys.csv").contains("no option of `run quest`"));
    assert!(!folder.path("none").exists());
}
