//! Logs in, a first tree, and trees that people already have.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::folder::{Folder, number};

#[test]
fn the_kitchens_trials_give_the_same_model_through_plain_csv() {
    let folder = Folder::empty();
    folder.json("new kitchen k");
    folder.write("keys.csv", include_str!("../../../../games/kitchen/data/keys.csv"));
    folder.json("import kitchen keys.csv -o direct");
    folder.json("export csv direct -o tables");
    fs::remove_file(folder.path("tables/mapping.toml")).unwrap();
    assert_eq!(folder.json("import csv tables -o through")["warnings"], json!([]));
    let mut through = folder.files("through");
    assert!(through.remove("mapping.toml").and(through.remove("preview.html")).is_some());
    assert!(through == folder.files("direct"), "the recordings differ");
    let models = ["direct", "through"].map(|source| {
        folder.json(&format!("learn k/tree.xml {source}/cramped_room-1.jsonl {source}/counter_circuit-2.jsonl -o {source}-model"));
        ["tree.xml", "model.json", "weights.safetensors"].map(|name| fs::read(folder.path(&format!("{source}-model/{name}"))).unwrap())
    });
    assert!(models[0] == models[1]);
}

#[test]
fn a_mapping_is_proposed_even_for_tables_that_cannot_be_read_without_it() {
    let folder = Folder::empty();
    folder.write("states.csv", "\u{feff}t;wer;x;y\r\n0;a;0;0\r\n0,1;a;0,5;0\r\n0,1;b;1;0\r\n");
    folder.write("actions.csv", "t,actor,verb,target\n0.1,a,poke,b\n");
    assert!(
        folder.error("import csv states.csv actions.csv -o out").contains("--propose mapping.toml")
    );
    folder.json("import csv states.csv actions.csv --propose m.toml");
    folder.edit("m.toml", "m.toml", "keep = [\"wer\"]", "columns.entity = \"wer\"");
    let imported = folder.json("import csv states.csv actions.csv m.toml -o out --set reach=2");
    assert_eq!(
        (&imported["actions"], &imported["mapping"]["speed"], &imported["mapping"]["reach"]),
        (&json!(1), &json!(5.0), &json!(2.0))
    );
    assert!(imported["warnings"].to_string().contains("`speed` is not given, so 5 is estimated"));
}

#[test]
fn a_first_tree_from_recordings_explains_them_and_predicts_other_players() {
    let folder = Folder::kitchen();
    assert!(number(&folder.json("new --from seen own")["nodes"]) <= 80.0);
    let tree = folder.read("own/tree.xml");
    assert!(
        tree.contains("<Sequence name=\"serve soup\" _failureIf=\"held != 'soup'\">")
            && tree.contains("name=\"take dish, then plate, then serve\"")
            && tree.contains("until=\"target.ready\"")
            && tree.contains("<Action ID=\"Scan\">")
    );
    assert!(folder.read("own/palette.xml").contains("The game has: add, plate, put, serve, take"));
    assert_eq!(
        folder.json("check own/tree.xml unseen")["behaviors"][0]["unperformable"],
        json!([])
    );
    assert!(
        number(&folder.json("learn own/tree.xml seen --no-movement -o model")["unexplained"])
            < 0.02
    );
    assert!(number(&folder.json("score model unseen")["next_action_accuracy"]) > 0.7);
    folder.command("new --from seen a b").assert().code(2);
    folder.command("new kitchn k2").assert().code(2);
}

#[test]
fn check_tells_which_actions_no_leaf_can_perform_and_which_attributes_are_missing() {
    let folder = Folder::kitchen();
    folder.write(
        "tree.xml",
        r#"<root BTCPP_format="4"><BehaviorTree ID="Main"><Sequence><Check if="self.stamina > 0"/><Scan kinds="onion_crate" into="{all}"/>
           <SetFromList list="{all}" into="{it}"/><Act verb="take" target="{it}"/><Act verb="serve"/></Sequence></BehaviorTree></root>"#,
    );
    let checked = &folder.json("check tree.xml seen")["behaviors"][0];
    let gaps = checked["unperformable"].as_array().unwrap().iter();
    let mut gaps: Vec<String> = gaps
        .map(|gap| ["verb", "kind", "reason"].map(|key| gap[key].as_str().unwrap()).join(" "))
        .collect();
    gaps.sort();
    assert_eq!(
        gaps,
        [
            "add pot no_leaf",
            "plate pot no_leaf",
            "put counter no_leaf",
            "serve hatch target_mismatch",
            "take counter target_not_on_offer",
            "take dish_stack target_not_on_offer"
        ]
    );
    assert_eq!(checked["missing_attributes"], json!(["stamina"]));
}

#[test]
fn a_model_of_a_tree_in_several_files_needs_none_of_them() {
    let folder = Folder::kitchen();
    folder.json("new --from seen own");
    folder.write("own/main.xml", r#"<root><include path="tree.xml"/><BehaviorTree ID="Top"><Repeat num_cycles="-1"><Main/></Repeat></BehaviorTree></root>"#);
    folder.json("learn own/main.xml seen --no-movement -o model");
    fs::remove_dir_all(folder.path("own")).unwrap();
    let checked = folder.json("check model");
    assert!(
        number(&checked["behaviors"][0]["modifiers"]) > 5.0 && checked["warnings"] == json!([]),
        "{checked}"
    );
    assert!(folder.read("model/report.html").contains("of tree.xml"));
}

#[test]
fn each_shell_gets_completions() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            Folder::empty().json(&format!("completions {shell}"))["script"]
                .as_str()
                .unwrap()
                .contains("allow-unknown")
        );
    }
}

#[test]
#[ignore = "needs ../shared/data/trees"]
fn every_tree_that_other_people_wrote_loads() {
    let trees = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/trees");
    let manifest = fs::read_to_string(trees.join("manifest.tsv")).unwrap();
    let rows: Vec<Vec<&str>> =
        manifest.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    for row in &rows {
        let output = Folder::empty()
            .command("check --allow-unknown --json")
            .arg(trees.join(row[0]))
            .assert()
            .success();
        let unknown = &serde_json::from_slice::<serde_json::Value>(&output.get_output().stdout)
            .unwrap()["behaviors"][0]["unknown"];
        let mut branches: Vec<&str> = ["controls", "decorators"]
            .iter()
            .flat_map(|key| unknown[key].as_array().unwrap())
            .map(|name| name.as_str().unwrap())
            .collect();
        branches.sort_unstable();
        assert_eq!(branches.join(","), row.get(6).copied().unwrap_or_default(), "{}", row[0]);
        assert_eq!(unknown["subtrees"], json!([]));
    }
    assert_eq!(rows.len(), 22);
}
