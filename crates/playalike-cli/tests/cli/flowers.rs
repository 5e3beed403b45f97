//! One agent in a real-time game: the tree chooses, and contexts that `learn` writes press the keys.

use serde_json::{Value, json};

use crate::folder::{Folder, number};

/// With twelve people in `people/`, each of whose ticks goes through `change`.
fn hunter(change: impl Fn(&str, &mut Value)) -> Folder {
    let folder = Folder::empty();
    folder.json("new flowers f");
    for (player, level) in (1..=17).filter(|it| it % 3 != 0).flat_map(|it| [(it, 1), (it, 2)]) {
        let name = format!("level-{level}-p{player}.jsonl");
        let changed = |line: &str| {
            let mut line: Value = serde_json::from_str(line).unwrap();
            change(&name, &mut line);
            format!("{line}\n")
        };
        let text =
            String::from_iter(folder.read(&format!("f/recordings/{name}")).lines().map(changed));
        folder.write(&format!("people/{name}"), &text);
    }
    folder
}

fn remove(object: &mut Value, key: &str) {
    object.as_object_mut().unwrap().remove(key);
}

fn each<'a>(tick: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> {
    tick.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

fn mean(run: &Value, outcome: &str, level: u8) -> f64 {
    number(&run["outcomes"][outcome][format!("level-{level}")]["mean"])
}

fn swings(folder: &Folder, keys: &str) -> usize {
    let table = folder.read(keys);
    table
        .lines()
        .skip(1)
        .map(|row| row.rsplit(',').next().unwrap().split_whitespace().count())
        .sum()
}

#[test]
fn agents_find_the_flower_and_fight_by_contexts_that_nobody_wrote() {
    let folder = hunter(|_, _| ());
    assert!(folder.read("f/tree.xml").lines().count() < 100);
    folder.json("learn f/tree.xml people -o model");
    let written = folder.read("model/movement.toml");
    for line in [
        "directions = 8",
        r#"keys = [["move_x", 1], ["move_y", 1], ["move_x", -1], ["move_y", -1]]"#,
        r#"on_contact = ["touch"]"#,
        r#""swing" = "button""#,
        r#"name = "near ghost""#,
    ] {
        assert!(written.lines().any(|it| it == line), "{line}");
    }
    let played = folder.json("run flowers model --matches 20 --keys agents.csv");
    assert!(mean(&played, "won", 1) >= 0.75 && mean(&played, "kills", 2) >= 0.5, "{played}");

    // The table replays to the same endings.
    folder.json("import flowers agents.csv -o agents");
    let judged = folder.json("judge --people people --agents agents");
    let won = judged["outcomes"].as_array().unwrap().iter().find(|it| it["name"] == "won").unwrap();
    assert_eq!(number(&won["maps"][0]["agents"]["mean"]), mean(&played, "won", 1), "{won}");
    assert_eq!(folder.files("agents").len(), 60);
    folder.write("theirs.csv", "player,level,keys,swings\nann,1,555,\n");
    assert!(folder.error("run flowers model --keys theirs.csv").contains("is left alone"));

    let mut command = folder.command("run flowers model --matches 20 --keys idle.csv --times");
    command.arg("near ghost: starting swing=0.01").assert().success();
    assert!(4 * swings(&folder, "idle.csv") < swings(&folder, "agents.csv"));
}

#[test]
fn movement_is_inferred_from_positions_and_learned_from_people_who_never_act() {
    let folder = hunter(|name, tick| {
        each(tick, "set").for_each(|change| remove(change, "facing"));
        for controls in each(tick, "controls") {
            ["move_x", "move_y"].iter().for_each(|key| remove(&mut controls["values"], key));
        }
        if name.ends_with("-p1.jsonl") {
            remove(tick, "actions");
        }
    });
    folder.json("learn f/tree.xml people -o model");
    let written = folder.read("model/movement.toml");
    assert!(written.contains("directions = 8") && !written.contains("keys = ["), "{written}");
    let numbers: Value = serde_json::from_str(&folder.read("model/model.json")).unwrap();
    let knows = |numbers: &Value| numbers["players"].as_array().unwrap().contains(&json!("p1"));
    assert!(knows(&numbers["movements"][0]) && !knows(&numbers));
    let played = folder.json("run flowers model --matches 20");
    assert!(mean(&played, "won", 1) >= 0.75 && mean(&played, "kills", 2) >= 0.5, "{played}");
}

#[test]
fn a_designers_copy_beside_the_tree_is_learned_and_an_edit_in_the_model_is_kept() {
    let folder = hunter(|_, _| ());
    let learn = "learn f/tree.xml people/level-1-p1.jsonl people/level-1-p2.jsonl people/level-1-p4.jsonl -o model";
    folder.json(learn);
    folder.edit(
        "model/movement.toml",
        "model/movement.toml",
        "name = \"on the way\"",
        "name = \"strolling\"",
    );
    folder.json(learn);
    folder.write("f/movement.toml", &folder.read("model/movement-edited-1.toml"));
    folder.json(learn);
    assert!(folder.read("model/model.json").contains(r#""context": "strolling""#));

    assert!(folder.error("run flowers f/movement.toml").contains("cannot play alone"));
    let line =
        folder.edit("f/movement.toml", "f/movement.toml", "\"self.position\"", "\"self.postion\"");
    assert!(folder.error(learn).contains(&format!("f/movement.toml:{line}: ")));
    folder.write(
        "f/movement.toml",
        "decision_interval = 1\n[[context]]\nname = \"a\"\nscript = { routine = \"a\" }",
    );
    assert!(folder.error(learn).contains("have no [steering]"));
}

#[test]
fn logs_of_controls_alone_get_contexts_with_personas_and_dials() {
    let folder = hunter(|_, tick| {
        each(tick, "set").for_each(|change| remove(change, "facing"));
        remove(tick, "actions")
    });
    folder.json("new --from people own");
    folder.json("learn own/contexts.toml people -o model");
    let listed = folder.json("tune model");
    assert_eq!(listed["players"].as_array().unwrap().len(), 12);
    let swings_with = |dial: &[&str]| {
        let mut command = folder
            .command("run flowers model --map level-3 --matches 6 --seconds 20 --keys keys.csv");
        command.args(dial).assert().success();
        swings(&folder, "keys.csv")
    };
    assert!(swings_with(&["--times", "play: starting swing=30"]) > 2 * swings_with(&[]));

    let numbers: Value = serde_json::from_str(&folder.read("model/model.json")).unwrap();
    let tendencies = numbers["tendencies"].as_array().unwrap();
    let swinging = tendencies.iter().position(|it| it == "play: starting swing").unwrap();
    let personas = numbers["personas"].as_array().unwrap().chunks(tendencies.len());
    let mut players = Vec::from_iter(personas.zip(listed["players"].as_array().unwrap()));
    players.sort_by(|one, other| number(&one.0[swinging]).total_cmp(&number(&other.0[swinging])));
    let [least, most] = [0, 11].map(|it| swings_with(&["--like", players[it].1.as_str().unwrap()]));
    assert!(least < most, "{least} and {most}");
    assert!(folder.error("tune model --skill 0.5").contains("has only the dials"));
    assert!(folder.error("tune model --times swing=2").contains("no tendency or bias `swing`"));
}
