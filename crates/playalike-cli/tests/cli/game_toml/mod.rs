//! Games that run as commands of their own.

#[cfg(target_os = "linux")]
mod processes;

use std::fs;

use crate::folder::Folder;

/// The first block of code in this language on a page of the manual.
fn block(page: &str, language: &str) -> String {
    let page = fs::read_to_string(format!("{}/../../docs/{page}", env!("CARGO_MANIFEST_DIR")));
    let page = page.unwrap().replace('\r', "");
    page.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap().into()
}

/// With the three files of the how-to guide.
fn coins() -> Folder {
    let folder = Folder::empty();
    for (file, language) in [("game.py", "python"), ("game.toml", "toml"), ("tree.xml", "xml")] {
        folder.write(file, &block("how-to/connect-your-game.md", language));
    }
    folder
}

fn served_kitchen() -> String {
    // Under Wine, it lacks its drive.
    let program = std::path::absolute(env!("CARGO_BIN_EXE_playalike")).unwrap();
    let program = format!("'{}',", program.display());
    block("reference/game-toml.md", "toml").replace("\"playalike\",", &program)
}

#[test]
fn the_kitchen_behind_a_game_toml_gives_the_recordings_of_the_built_in_one() {
    let folder = Folder::kitchen();
    folder.write("served/game.toml", &served_kitchen());
    folder.json("learn k/tree.xml seen -o model");
    folder.json("learn k/contexts.toml seen -o clone");
    let two_maps = "--map cramped_room --map forced_coordination --matches 2";
    for (model, options) in [
        ("k/tree.xml", "--matches 1"),
        ("k/tree-b.xml", "--matches 1 --players 1 --seconds 20"),
        ("model", two_maps),
        ("clone", two_maps),
    ] {
        let [built_in, served] = ["kitchen", "served/game.toml"].map(|game| {
            let said = folder.json(&format!("run {game} {model} {options} --seed 5 -o agents"));
            let recordings = folder.files("agents");
            fs::remove_dir_all(folder.path("agents")).unwrap();
            (said["outcomes"].clone(), recordings)
        });
        assert!(built_in.1.len() >= 4 && built_in.0["score"].is_object(), "{model}");
        assert_eq!(built_in.0, served.0, "{model}");
        assert!(built_in.1 == served.1, "{model}");
    }
}

#[test]
#[ignore = "needs Python"]
fn the_game_of_the_how_to_guide_is_won_and_is_the_same_on_any_number_of_threads() {
    let folder = coins();
    assert!(folder.read("game.py").lines().count() < 50);
    let command = block("how-to/connect-your-game.md", "sh");
    let command = command.trim().strip_prefix("playalike ").unwrap();
    let outcomes = &folder.json(&format!("{command} --threads 4"))["outcomes"];
    assert_eq!(outcomes["score"]["yard"]["mean"], 5.0, "{outcomes}");
    assert_eq!(outcomes["won"]["yard"]["mean"], 1.0, "{outcomes}");
    assert_eq!(folder.json("check agents")["recordings"]["actions"], 20);

    let side_by_side = folder.files("agents");
    assert_ne!(side_by_side["yard-seed1-1.jsonl"].len(), side_by_side["yard-seed1-2.jsonl"].len());
    folder.json(&format!("{command} --threads 1"));
    assert!(folder.files("agents") == side_by_side);
}

/// It knows only keys, and tells only its whole scene and what was held.
const KEYS_ONLY: &str = r#######"
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    if request["type"] == "reset":
        x, y, way, coins = 1, 1, 0, {1: (3, 1), 2: (1, 3)}
        reply = {"players": [0], "terrain": {"grid": ["#####", "#...#", "###.#", "#...#"]}}
    else:
        key = request["inputs"][0]["controls"].get("key", "none")
        ahead = (x + [1, 0, -1, 0][way], y + [0, 1, 0, -1][way])
        way = (way + {"left": -1, "right": 1}.get(key, 0)) % 4
        x, y = ahead if key == "go" else (x, y)
        coins = {id: at for id, at in coins.items() if (key, at) != ("use", ahead)}
        reply = {"t": request["t"], "whole": True, "over": not coins, "controls": [{"actor": 0, "values": {"key": key}}]}
    reply["set"] = [{"id": 0, "kind": "hero", "pos": [x, y], "facing": 90 * way}]
    reply["set"] += [{"id": id, "kind": "coin", "pos": at} for id, at in coins.items()]
    print(json.dumps(reply), flush=True)
"#######;

#[test]
#[ignore = "needs Python"]
fn a_tree_plays_a_game_that_only_takes_keys_and_its_actions_are_recorded() {
    let folder = coins();
    folder.write("game.py", KEYS_ONLY);
    let keys = block("how-to/connect-your-game.md", "toml keys");
    folder.write("game.toml", &(folder.read("game.toml") + &keys));
    folder.json("run game.toml tree.xml --matches 1 -o agents");
    let recording = folder.read("agents/yard-seed1-1.jsonl");
    assert_eq!(recording.matches(r#""verb":"take""#).count(), 2, "{recording}");
    // Forward, use, forward, right, twice forward, right, forward, use; and the header and the end.
    assert_eq!(recording.lines().count(), 9 + 2, "{recording}");
    assert!(!recording.contains("controls"));
    folder.write(
        "game.toml",
        &folder.read("game.toml").replace("turn = 90", "turn = 90, forward = true"),
    );
    assert!(folder.error("check game.toml").contains("a key needs exactly one of"));
}

#[test]
fn a_fault_in_the_file_is_named_with_its_line() {
    let folder = coins();
    for (old, new, expected) in [
        ("time_limit", "time_limt", "did you mean `time_limit`?"),
        ("interval = 0.1", "interval = 100", "must be from 0.001 to 10 seconds"),
        ("speed = 4", "speed = nan", "`speed` is NaN"),
        ("time_limit = 60", "players = 0", "`players` is 0"),
        (r#"["yard"]"#, "[]", "`maps` is empty"),
        (r#"["yard"]"#, r#"["yard", "yard"]"#, "`maps` has `yard` twice"),
        (r#"["python3", "game.py"]"#, r#""python3 game.py""#, "must list a program and its"),
        (r#"["python3", "game.py"]"#, r#"["bin\game.exe"]"#, "forward slashes"),
        (r#"["python3", "game.py"]"#, r#"["./absent"]"#, "`./absent` cannot be started"),
        (r#"["python3", "game.py"]"#, r#"["game.py"]"#, "write `./game.py`"),
    ] {
        let line = folder.edit("game.toml", "bad.toml", old, new);
        let error = folder.error("run bad.toml tree.xml");
        assert!(
            error.contains(&format!("bad.toml:{line}: ")) && error.contains(expected),
            "{error}"
        );
    }
    folder.edit("game.toml", "bad.toml", "reach = 1", "");
    assert!(folder.error("run bad.toml tree.xml").contains("missing field `reach`"));
}

#[test]
fn check_compares_contexts_with_the_games_controls_and_mirrors() {
    let folder = Folder::kitchen();
    folder.write("game.toml", &served_kitchen().replace(env!("CARGO_BIN_EXE_playalike"), "absent"));
    let warnings = || folder.json("check game.toml k/contexts.toml seen")["warnings"].to_string();
    assert!(!warnings().contains("mirror"));
    folder.edit("game.toml", "game.toml", r#"["E", "W"]"#, r#"["E", "N"]"#);
    assert!(warnings().contains("must also swap `E` and `N`"));
    folder.edit("game.toml", "game.toml", r#"["key"]"#, r#"["button"]"#);
    assert!(warnings().contains("reads no control `key`"));
}

#[test]
fn serve_refuses_what_is_no_request() {
    let reset = r#"{"type":"reset","map":"cramped_room","players":1,"seed":1}"#;
    for (input, expected) in [
        (r#"{"type":"step","t":0.15}"#.into(), ":1: a `step` needs a `reset` before it"),
        (reset.replace("cramped", "cramp"), "did you mean `cramped_room`?"),
        (format!("{reset}\nhello"), "standard input:2: "),
        (
            format!("{reset}\n{}", r#"{"type":"step","t":1,"inputs":[{"actor":9}]}"#),
            "9 is no player",
        ),
    ] {
        let ended = Folder::empty().command("serve kitchen").write_stdin(input).assert().code(1);
        let error = String::from_utf8_lossy(&ended.get_output().stderr);
        assert!(error.contains(expected), "{error}");
    }
}
