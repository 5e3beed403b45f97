use crate::folder::Folder;

#[test]
fn a_name_that_the_game_does_not_have_gets_its_line_and_the_nearest_one() {
    let folder = Folder::kitchen();
    for (right, wrong, what, nearest) in [
        ("it.onions == 3", "it.onoins == 3", "attribute `onoins`", "onions"),
        ("kinds=\"hatch\"", "kinds=\"hacth\"", "kind `hacth`", "hatch"),
        ("verb=\"plate\"", "verb=\"Plate\"", "verb `Plate`", "plate"),
        ("== 'soup'", "== 'suop'", "word `suop`", "soup"),
    ] {
        let line = folder.edit("k/tree.xml", "bad.xml", right, wrong);
        for (command, source) in [
            ("learn bad.xml seen -o model", "the recordings"),
            ("run kitchen bad.xml", "the kitchen"),
        ] {
            let expected = format!(
                "error: bad.xml:{line}: the {what} does not occur in {source}\n  help: did you mean `{nearest}`?"
            );
            assert!(folder.error(command).starts_with(&expected), "{}", folder.error(command));
        }
    }
    assert_eq!(
        folder.json("check bad.xml seen --allow-unseen")["warnings"].as_array().unwrap().len(),
        1
    );
}

#[test]
fn a_misspelt_feature_gets_the_nearest_one() {
    let folder = Folder::kitchen();
    let overlook = |feature: &str| {
        folder.edit(
            "k/tree.xml",
            "bad.xml",
            "<Notice",
            &format!("<Overlook cue=\"{feature}\"/><Notice"),
        )
    };
    overlook("self.hled");
    assert_eq!(
        folder.json("learn bad.xml unseen -o model")["warnings"][0]["help"],
        "did you mean `self.held`?"
    );
    let line = overlook("habbit.rate");
    let expected = format!(
        "error: bad.xml:{line}: `habbit` is not a family of features\n  help: did you mean `habit`?\n"
    );
    assert_eq!(folder.error("check bad.xml"), expected);
}

#[test]
fn nothing_of_the_users_is_overwritten() {
    let folder = Folder::kitchen();
    folder.json("learn k/tree.xml unseen -o model");
    folder.write("model/notes/mine.txt", "keep");
    folder.json("learn k/tree-b.xml unseen -o model");
    assert_eq!(folder.read("model/notes/mine.txt"), "keep");
    assert!(folder.read("model/tree.xml").contains("AcquireTarget"));

    assert!(!folder.path("model/tree-edited-1.xml").exists());
    folder.edit("model/tree.xml", "model/tree.xml", "pick a station", "my own words");
    folder.json("learn k/tree.xml unseen -o model");
    assert!(folder.read("model/tree-edited-1.xml").contains("my own words"));

    folder.write("k/tree-b.xml", "mine");
    assert!(
        folder
            .error("learn k/tree.xml seen -o k")
            .starts_with("error: k: exists and is not a model")
    );
    assert!(
        folder.error("demo -o k").starts_with("error: k: exists and is not from an earlier run")
    );
    assert!(
        folder
            .error("new kitchen k")
            .starts_with("error: k/tree-b.xml: exists with other contents")
    );
    folder.write("keys.csv", "layout,pair,keys0,keys1\ncramped_room,1,NI,--\n");
    assert!(folder.error("import kitchen keys.csv -o seen").contains("exists with other contents"));
    assert!(
        folder
            .error("run kitchen k/tree.xml --keys keys.csv")
            .starts_with("error: keys.csv: exists and is not the keys")
    );
    assert_eq!(folder.read("k/tree-b.xml"), "mine");
}

#[test]
fn what_may_be_a_mistake_in_the_recordings_gets_a_warning() {
    let folder = Folder::kitchen();
    let warning =
        |command: &str| folder.json(command)["warnings"][0]["cause"].as_str().unwrap().to_owned();
    assert_eq!(
        warning("run kitchen k/tree.xml --matches 1 -o unseen"),
        "it also holds 2 recordings from before this run"
    );
    let refusal = folder.error("learn k/tree.xml unseen -o model");
    assert!(refusal.contains("5 recordings of synthetic players, given together with 2 of people"));
    folder.edit(
        "seen/cramped_room-2.jsonl",
        "seen/cramped_room-2.jsonl",
        "\"onions\":1",
        "\"onions\":\"1\"",
    );
    assert!(warning("check k/tree.xml seen").starts_with("an attribute holds \"1\" in quotes"));
}

#[test]
fn users_text_stays_text() {
    let folder = Folder::kitchen();
    folder.edit(
        "k/tree.xml",
        "odd.xml",
        "name=\"fetch a dish\"",
        "name=\"&lt;script>&quot;&amp;\"",
    );
    folder.edit(
        "seen/cramped_room-1.jsonl",
        "seen/cramped_room-1.jsonl",
        "pair 1, cook 0",
        "\\\"><script>",
    );
    folder.json("learn odd.xml seen -o model");
    let report = folder.read("model/report.html");
    assert!(
        report.contains("&#60;script&#62;&#34;&#38;")
            && report.contains("&#34;&#62;&#60;script&#62;")
    );
    assert!(!report.contains("<script"));
    assert_eq!(folder.json("check model")["warnings"], serde_json::json!([]));

    folder.write("keys.csv", "layout,pair,keys0,keys1\ncramped_room,../up,NI,--\n");
    folder.json("import kitchen keys.csv --keep-names -o imported");
    assert_eq!(Vec::from_iter(folder.files("imported").keys()), ["cramped_room-___up.jsonl"]);
}
