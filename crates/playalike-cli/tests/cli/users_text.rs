//! Names from a user's files, on their way to a terminal or into a tree.

use serde_json::json;

use crate::folder::Folder;

#[test]
fn a_name_gives_the_terminal_no_command() {
    let (folder, name) = (Folder::empty(), "a\u{1b}[2J\u{9b}\u{202e}\nerror: b");
    folder.write(
        "tree.xml",
        &format!("<root><BehaviorTree><SubTree ID='{name}'/></BehaviorTree></root>"),
    );
    let error = folder.error("check tree.xml");
    assert!(
        error.starts_with(
            "error: tree.xml:1: no tree has the ID `a\u{fffd}[2J\u{fffd}\u{fffd}\u{fffd}error: b`\n"
        ),
        "{error}"
    );
    let printed = folder.process("check tree.xml --json").output().unwrap().stdout;
    let parsed: serde_json::Value = serde_json::from_slice(&printed).unwrap();
    assert!(printed.is_ascii());
    assert_eq!(parsed["errors"][0]["cause"], format!("no tree has the ID `{name}`"));
}

/// The hero does the verb to the one thing that has the word.
fn record(folder: &Folder, verb: &str, kind: &str, word: &str) {
    let header = json!({
        "playalike_recording": 1, "game": "g", "map": "m", "terrain": "open", "speed": 1, "reach": 1,
        "players": [{ "entity": 0, "name": "p", "source": "script" }],
    });
    let set = json!([
        { "id": 0, "kind": "hero", "pos": [0, 0], "attrs": { "odd\u{1}": 1 } },
        { "id": 1, "kind": kind, "pos": [1, 0], "attrs": { "state": word } },
        { "id": 2, "kind": kind, "pos": [0.5, 0], "attrs": { "state": "plain" } },
        { "id": 3, "kind": kind, "pos": [-1, 0], "attrs": { "state": "other" } },
        { "id": 4, "kind": kind, "pos": [0, 2], "attrs": { "state": "plain" } },
    ]);
    let tick = |time| {
        format!(
            "{}\n",
            json!({ "t": time, "set": set, "actions": [{ "actor": 0, "verb": verb, "target": 1 }] })
        )
    };
    folder.write("a.jsonl", &format!("{header}\n{}", String::from_iter((0..30).map(tick))));
}

#[test]
fn names_stay_text_in_a_first_tree_and_in_the_learned_one() {
    let (folder, markup) = (Folder::empty(), "\"/><Evil a=\"&-->");
    record(&folder, markup, markup, markup);
    folder.json("new --from a.jsonl -o first");
    folder.json("learn first/tree.xml a.jsonl -o model");
    assert_eq!(folder.json("check model a.jsonl")["warnings"], json!([]));
    assert!(folder.read("first/tree.xml").contains("it.state == '&quot;/>&lt;Evil"));
    for file in ["first/tree.xml", "first/palette.xml", "model/tree.xml", "model/report.html"] {
        let text = folder.read(file);
        assert!(
            text.contains("Evil") && !text.contains("<Evil") && !text.contains('\u{1}'),
            "{file}"
        );
    }

    record(&folder, "take", "coin", "\u{1}");
    folder.json("new --from a.jsonl -o second");
    assert!(!folder.read("second/tree.xml").contains('\u{1}'));
    for (verb, kind) in [("{target}", "coin"), ("take", "coin;hero"), ("take\u{1}", "coin")] {
        record(&folder, verb, kind, "gold");
        assert!(folder.error("new --from a.jsonl -o third").contains("a tree has no way to name"));
    }
}
