use std::collections::BTreeSet;
use std::fs;

use crate::folder::{Folder, number};

/// With other people's demos in `demos/`, and the one map that there is in `data/`.
fn with_demos() -> Folder {
    let (folder, shared) =
        (Folder::empty(), concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/quake2"));
    ["demos", "data"].into_iter().for_each(|name| fs::create_dir(folder.path(name)).unwrap());
    for name in ["duel.dm2", "short.dm2", "duel.mvd2", "teams.mvd2.gz"] {
        fs::copy(format!("{shared}/{name}"), folder.path("demos").join(name)).unwrap();
    }
    fs::copy(format!("{shared}/maps/q2rdm2.bsp"), folder.path("data/q2rdm2.bsp")).unwrap();
    folder.json("new quake .");
    folder
}

#[test]
fn the_starting_contexts_are_the_papers_and_attack_has_no_script() {
    let folder = Folder::empty();
    folder.json("new quake .");
    let checked = folder.json("check contexts.toml");
    let contexts = checked["behaviors"][0]["contexts"].as_array().unwrap();
    let played_by = |name: &str| {
        contexts.iter().find(|context| context["name"] == name).unwrap()["played_by"]
            .as_str()
            .unwrap()
    };
    let scheme =
        |name| (played_by(name).contains("a network"), played_by(name).contains("routine"));
    for name in ["Attack", "Just-Saw-An-Enemy"] {
        assert_eq!(scheme(name), (true, false), "{name}");
    }
    for name in ["Item-Hunting", "Enemy-In-Sight", "Retreat"] {
        assert_eq!(scheme(name), (true, true), "{name}");
    }
    for name in ["Counter-Attack", "Last Stand", "Approach", "Attack From Afar"] {
        assert!(!played_by(name).contains("routine"), "{name}");
    }
    for name in ["Wander", "Stuck", "Run Away"] {
        assert_eq!(scheme(name), (false, true), "{name}");
    }
}

#[test]
fn what_is_missing_or_wrong_is_named_before_any_server_starts() {
    let folder = Folder::empty();
    folder.json("new quake .");
    folder.write("q2ded", "");
    folder.write("baseq2/maps/other.bsp", "");
    let line = folder.edit("contexts.toml", "typo.toml", "\"wander\"", "\"wonder\"");
    assert!(line > 100);
    folder.write("report.html", "mine");
    for (command, wanted) in [
        ("quake record -o mine --engine nowhere", "install Yamagi Quake II"),
        (
            "quake play contexts.toml --engine q2ded --map q2dm1 --data .",
            "looked in ., ./baseq2/maps",
        ),
        ("quake play contexts.toml --engine q2ded --map ../x", "this is not a map's name"),
        ("quake play contexts.toml --engine q2ded --map x;quit", "this is not a map's name"),
        ("quake play contexts.toml --engine q2ded --map=-portable", "this is not a map's name"),
        ("quake play contexts.toml --data nowhere", "nowhere: there is no such folder"),
        ("quake play contexts.toml --server 127.0.0.1:99999", "this is no known address"),
        ("quake play typo.toml", "did you mean `wander`?"),
        ("quake trial -o .", "this is not a trial's report"),
        ("import quake baseq2 -o out", "no demo lies directly in this folder"),
        ("import kitchen keys.csv --player x -o out", "only for a game's replay files"),
    ] {
        let error = folder.error(command);
        assert!(error.contains(wanted), "{command}: {error}");
    }
    assert_eq!(folder.read("report.html"), "mine");
}

#[test]
fn a_wrong_answer_is_refused_with_its_line() {
    let folder = Folder::empty();
    for (answers, wanted) in [
        (
            "skill = 3\nhumanness.duel.atack = 5",
            "a.toml:2: there is no question `humanness.duel.atack`",
        ),
        (
            "entertainment.double = 11",
            "a.toml:1: `entertainment.double` must be a number from 1 to 10",
        ),
        ("\n\nskill = 6,5", "a.toml:3:"),
    ] {
        folder.write("a.toml", answers);
        let error = folder.error("quake trial --answers a.toml");
        assert!(error.contains(wanted), "{error}");
    }
}

#[test]
#[ignore = "needs ../shared/data/quake2"]
fn real_demos_import_with_their_counts_and_without_nicknames_or_warm_ups() {
    let folder = with_demos();
    for (name, frames, kills, recordings) in [
        ("duel.dm2", 3199, 6, 1),
        ("short.dm2", 23, 0, 1),
        ("duel.mvd2", 6202, 25, 2),
        ("teams.mvd2.gz", 793, 8, 8),
    ] {
        let imported = folder.json(&format!("import quake demos/{name} --maps data -o all"));
        assert_eq!(
            ["frames", "kills", "recordings"].map(|key| number(&imported[key]) as u32),
            [frames, kills, recordings],
            "{name}"
        );
        assert_eq!(
            imported["warnings"].to_string().contains("nothing about walls"),
            name != "duel.dm2"
        );
    }
    let duel = folder.json("import quake demos/duel.dm2 --maps data -o all");
    assert!(
        (2990.0..3020.0).contains(&number(&duel["ticks"])),
        "five minutes, without the countdown: {duel}"
    );
    let named = folder.json("import quake demos/duel.mvd2 --keep-names -o named");
    let nicknames: Vec<&str> =
        named["players"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect();
    for (file, contents) in folder.files("all") {
        let text = String::from_utf8_lossy(&contents);
        assert!(
            nicknames.iter().all(|name| !file.contains(name) && !text.contains(name)),
            "{file}"
        );
    }
    let chosen = folder
        .command("import quake demos/duel.mvd2 -o one --player")
        .arg(nicknames[0])
        .assert()
        .success();
    assert!(
        String::from_utf8_lossy(&chosen.get_output().stdout).contains("1 recording")
            && folder.files("one").len() == 1
    );
    assert!(
        folder
            .error("import quake demos -o one --player nobody")
            .contains("through the eyes of `nobody`")
    );

    fs::write(folder.path("cut.dm2"), &fs::read(folder.path("demos/duel.dm2")).unwrap()[..100_000])
        .unwrap();
    let cut = folder.json("import quake cut.dm2 --maps data -o cut");
    assert!(
        number(&cut["ticks"]) > 500.0
            && cut["warnings"].to_string().contains("cut off after frame")
    );
}

#[test]
#[ignore = "needs ../shared/data/quake2 and Yamagi Quake II"]
fn a_bot_from_real_peoples_demos_gets_about_a_real_map_and_scores() {
    let folder = with_demos();
    folder.json("import quake demos --maps data -o people");
    let learned = folder.json("learn contexts.toml people -o model");
    let trackers = learned["trackers"].as_array().unwrap();
    let turn = |context: &str| trackers.iter().find(|it| it["context"] == context).unwrap();
    assert_eq!(turn("Listen")["played_by"], "scripted numbers");
    assert!(folder.read("model/report.html").contains("scripted numbers"));
    let people = &turn("Attack")["numbers"].as_array().unwrap()[1..];
    let play = |options: &str| {
        let played = folder.json(&format!("quake play model --minutes 0.01 {options}"));
        let likes = played["bots"].as_array().unwrap().iter().map(|bot| bot["like"].as_str());
        BTreeSet::from_iter(likes.map(|it| it.unwrap().to_owned()))
    };
    assert_eq!((people.len(), play("--bots 8").len()), (10, 8));
    let first = people[0]["player"].as_str().unwrap();
    assert_eq!(play(&format!("--bots 2 --like {first}")), [first.to_owned()].into());
    let [worst, best] = [0, 1].map(|skill| {
        let cast = play(&format!("--bots 2 --skill {skill}"));
        let tables = trackers.iter().map(|it| it["numbers"].as_array().unwrap());
        let shares = tables.flat_map(|rows| {
            let own =
                rows.iter().filter(|it| it["player"].as_str().is_some_and(|it| cast.contains(it)));
            own.map(|it| number(&it["error"]) / number(&rows[0]["error"]))
        });
        shares.sum::<f64>()
    });
    assert!(best < worst, "{best} {worst}");

    folder.write("answers.toml", "name = \"<b>\"\nskill = 4\n[humanness.duel]\nattack = 6.5\n");
    folder.write("blank.toml", "# skill =\n");
    let trial = folder.json("quake trial model --map q2rdm2 --data data --matches 4 -o trial");
    let clone = &trial["classes"][0]["clone"];
    let total = |key: &str| {
        number(&clone["duel"]["statistics"][key]) + number(&clone["many"]["statistics"][key])
    };
    assert!(
        total("kills") > 0.4 * total("deaths")
            && total("pickups") > 300.0
            && number(&trial["stuck_share"]) < 0.02,
        "{clone}"
    );
    assert!(
        trial["answers"].as_array().unwrap().is_empty()
            && folder.read("trial/questionnaire.toml").contains("# skill =")
    );

    let again = folder.json("quake trial model --matches 1 --minutes 0.1 -o trial --answers answers.toml blank.toml trial/questionnaire.toml");
    assert_eq!(
        again["answers"].to_string(),
        r#"[{"name":"<b>","ratings":{"humanness.duel.attack":6.5,"skill":4.0}}]"#
    );
    assert!(folder.read("trial/report.html").contains("&#60;b&#62;"));
}

#[test]
#[ignore = "needs ../shared/data/quake2"]
fn aim_that_was_fitted_on_two_duelists_holds_for_the_other_people() {
    let folder = with_demos();
    folder.json("import quake demos/duel.mvd2 demos/duel.dm2 --maps data -o seen");
    folder.json("import quake demos/teams.mvd2.gz -o unseen");
    folder.json("learn contexts.toml seen -o model");
    let scored = folder.json("score model unseen");
    let aims = scored["trackers"].as_array().unwrap().iter().filter(|it| it["context"] == "Attack");
    let errors = Vec::from_iter(aims.map(|it| {
        ["tracker", "players", "not_turning"].map(|who| number(&it[who]["median_error"]))
    }));
    // The fit is a random search, on pursuits whose order follows the pseudonyms, so the margins are wide.
    assert!(errors[0][0] < 0.7 * errors[0][2], "{errors:?}");
    assert!(errors.iter().all(|[own, theirs, _]| (own / theirs - 1.0).abs() < 0.6), "{errors:?}");
}

#[test]
#[ignore = "needs Yamagi Quake II"]
fn one_command_records_a_teacher_learns_and_runs_the_three_tests() {
    let folder = Folder::empty();
    let trial = folder.json("quake trial --matches 2 -o trial");
    let class = &trial["classes"][0];
    assert!(
        number(&trial["situations_won"]) >= 4.0
            && number(&class["untrained"]["situations_won"]) <= 3.0,
        "{class}"
    );
    assert!(number(&trial["stuck_share"]) < 0.02);
    let [clone, teacher] = ["clone", "teacher"].map(|who| &class[who]["duel"]);
    assert!(number(&clone["frag_share"]) > 0.25, "{clone}");
    for (figure, margin) in [("fighting_range", 60.0), ("strafing", 0.2), ("aim_error", 2.0)] {
        assert!(
            (number(&clone["statistics"][figure]) - number(&teacher["statistics"][figure])).abs()
                < margin,
            "{figure}: {class}"
        );
    }
    assert!(
        folder.read("trial/report.html").contains("synthetic brawler")
            && !folder.path("trial/questionnaire.toml").exists()
    );
}

#[test]
#[ignore = "needs Yamagi Quake II"]
fn eight_bots_play_in_one_process_and_a_demo_learns_beside_a_relays_recording() {
    let folder = Folder::empty();
    folder.json("new quake .");
    let played = folder.json("quake play contexts.toml --bots 8 --minutes 0.1 --demo eyes.dm2");
    let speeds =
        played["bots"].as_array().unwrap().iter().map(|bot| number(&bot["statistics"]["speed"]));
    assert_eq!(speeds.filter(|&speed| speed > 20.0).count(), 8, "{played}");
    assert!(folder.error("quake play contexts.toml --demo eyes.dm2").contains("eyes.dm2: exists"));
    assert_eq!(
        folder.json("import quake eyes.dm2 --played-by script -o both")["warnings"].to_string(),
        "[]"
    );
    folder.json("quake record --synthetic sniper --minutes 1 -o both");
    assert_eq!(folder.json("learn contexts.toml both -o model")["traces"], 2);
}
