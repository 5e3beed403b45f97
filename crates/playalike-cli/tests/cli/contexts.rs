//! The commands, given contexts in place of a tree.

use std::fs;

use crate::folder::{Folder, number};

#[test]
fn contexts_are_checked_learned_scored_and_run() {
    let folder = Folder::kitchen();
    let checked = folder.json("check k/contexts.toml");
    assert_eq!(checked["behaviors"][0]["contexts"][0]["played_by"], "tree.xml");
    let learned = folder.json("learn k/contexts.toml seen -o clone");
    let shares =
        learned["contexts"].as_array().unwrap().iter().map(|context| number(&context["share"]));
    assert!((shares.sum::<f64>() - 1.0).abs() < 1e-6);
    let files = Vec::from_iter(folder.files("clone").into_keys());
    assert_eq!(
        files,
        ["contexts.toml", "model.json", "report.html", "tree.xml", "weights.safetensors"]
    );
    let report = folder.read("clone/report.html");
    for part in [
        "Time in each context",
        "the cook took an onion",
        "class=\"held-out\" points",
        "more play is needed",
    ] {
        assert!(report.contains(part), "{part}");
    }

    let scored = folder.json("score clone unseen");
    assert_eq!(scored["groups_seen_in_learning"].as_array().unwrap().len(), 0);
    let fetch = &scored["networks"][0];
    assert!(
        fetch["context"] == "fetch"
            && number(&fetch["loss"]) < 0.9 * number(&fetch["constant_loss"])
    );

    let played = folder.json("run kitchen clone --matches 2 --map cramped_room -o agents");
    assert!(number(&played["scores"]["cramped_room"]["mean"]) > 0.0);
    assert!(number(&played["scripted"]["cramped_room"]["ticks"]) < 0.5);
    let change = r#"{"name":"context","actor":0,"args":{"from":"fetch","to":"bring an onion","reason":"the cook took an onion"}}"#;
    assert!(folder.read("agents/cramped_room-seed1-1.jsonl").contains(change));
    folder.json("check clone agents");
}

#[test]
fn the_model_depends_on_the_seed_and_not_on_threads_or_file_order() {
    let folder = Folder::kitchen();
    let names =
        Vec::from_iter(folder.files("seen").into_keys().map(|name| format!("seen/{name}")).rev());
    folder.json("learn k/contexts.toml seen -o one --threads 1");
    folder.json(&format!("learn k/contexts.toml {} -o two --threads 3", names.join(" ")));
    folder.json("learn k/contexts.toml seen -o other --seed 2");
    assert!(folder.files("one") == folder.files("two"));
    assert!(
        folder.files("one")["weights.safetensors"] != folder.files("other")["weights.safetensors"]
    );
}

#[test]
fn a_badly_taught_cook_falls_back_to_the_script_and_learn_says_so() {
    let folder = Folder::kitchen();
    let start: String =
        folder.read("seen/cramped_room-1.jsonl").split_inclusive('\n').take(60).collect();
    folder.write("short.jsonl", &start);
    let learned = folder.json("learn k/contexts.toml short.jsonl -o clone");
    let warnings = learned["warnings"].to_string();
    assert!(
        warnings.contains("`fetch` falls back to tree.xml") && warnings.contains("are too few"),
        "{warnings}"
    );
    assert!(
        warnings.contains("`hand over` falls back to tree.xml: nobody was ever in it"),
        "{warnings}"
    );
    let played = folder.json("run kitchen clone --matches 2");
    for (map, score) in played["scores"].as_object().unwrap() {
        assert!(
            number(&score["mean"]) >= 200.0 && number(&played["scripted"][map]["ticks"]) == 1.0,
            "{map}: {score}"
        );
    }
}

#[test]
fn bad_input_is_named_and_leaves_no_model() {
    let folder = Folder::kitchen();
    let refused = |file: &str, recordings: &str| {
        let error = folder.error(&format!("learn {file} {recordings} -o clone"));
        assert!(!folder.path("clone").exists());
        assert_eq!(folder.error(&format!("check {file} {recordings}")), error);
        error
    };
    for (old, new, cause) in [
        ("any(pot, pot.ready)", "any(pot, pot.cooked)", "the attribute `cooked` does not occur"),
        ("self.held == 'soup'", "self.hled == 'soup'", "the attribute `hled` does not occur"),
        ("self.held == 'soup'", "self.carried == 'soup'", "the attribute `carried` does not occur"),
        (
            "min(path(partner, goal), 12)",
            "path(partner, goal)",
            "the input `partner_keys_to_goal` is not a finite number",
        ),
        ("swap = [[\"E\", \"W\"]]", "swap = [[\"East\", \"W\"]]", "`East`"),
    ] {
        let line = folder.edit("k/contexts.toml", "k/bad.toml", old, new);
        let error = refused("k/bad.toml", "seen");
        assert!(
            error.contains(cause)
                && (line - 2..=line)
                    .any(|line| error.contains(&format!("error: k/bad.toml:{line}: "))),
            "{error}"
        );
    }
    for number in ["NaN", "-Infinity", "nan"] {
        folder.edit(
            "unseen/cramped_room-3.jsonl",
            "odd.jsonl",
            "\"onions\":1",
            &format!("\"onions\": {number}"),
        );
        let error = refused("k/contexts.toml", "odd.jsonl");
        assert!(error.contains("a number is not finite"), "{error}");
    }
    folder.write(
        "old.jsonl",
        &folder.read("unseen/cramped_room-3.jsonl").replace("time_left", "timer"),
    );
    let error = refused("k/contexts.toml", "seen old.jsonl");
    assert!(error.contains("old.jsonl: it lacks the attribute `time_left`"), "{error}");
}

#[test]
fn damaged_weights_are_refused() {
    let folder = Folder::kitchen();
    folder.json("learn k/contexts.toml seen/cramped_room-1.jsonl -o clone");
    let file = folder.path("clone/weights.safetensors");
    let whole = fs::read(&file).unwrap();
    let ending_in = |number: f32| [&whole[..whole.len() - 4], &number.to_le_bytes()].concat();
    for (bytes, cause) in [
        (ending_in(f32::NAN), "holds a number that is not finite"),
        (ending_in(0.123), "it is damaged"),
        (whole[..whole.len() / 2].into(), "not a whole safetensors file"),
    ] {
        fs::write(&file, bytes).unwrap();
        assert!(folder.error("run kitchen clone").contains(cause), "{cause}");
    }
}

#[test]
fn one_method_replaces_the_other_and_no_edit_is_lost() {
    let folder = Folder::kitchen();
    let names = || Vec::from_iter(folder.files("model").into_keys()).join(" ");
    folder.json("learn k/contexts.toml unseen -o model");
    folder.json("learn k/tree.xml unseen -o model");
    assert_eq!(
        names(),
        "model.json movement.toml report.html samples.jsonl.gz tree.xml weights.safetensors"
    );
    folder.json("learn k/contexts.toml unseen -o model");
    assert_eq!(names(), "contexts.toml model.json report.html tree.xml weights.safetensors");
    folder.edit("model/contexts.toml", "model/contexts.toml", "hold = 2", "hold = 3");
    assert_eq!(folder.json("check model")["warnings"].as_array().unwrap().len(), 0);
    folder.json("learn k/contexts.toml unseen -o model");
    assert!(folder.read("model/contexts-edited-1.toml").contains("hold = 3"));

    // Learning from an edit in place does not make it the model's own to overwrite.
    for (file, old, new, copy) in [
        ("contexts.toml", "hold = 2", "hold = 4", "contexts-edited-2.toml"),
        ("tree.xml", "deal with", "see to", "tree-edited-1.xml"),
    ] {
        folder.json(&format!("learn k/{file} unseen -o model"));
        folder.edit(&format!("model/{file}"), &format!("model/{file}"), old, new);
        folder.json(&format!("learn model/{file} unseen -o model"));
        folder.json(&format!("learn k/{file} unseen -o model"));
        assert!(folder.read(&format!("model/{copy}")).contains(new));
    }
}

#[test]
fn names_and_reasons_stay_text_in_the_report() {
    let folder = Folder::kitchen();
    let text = folder
        .read("k/contexts.toml")
        .replace("\"serve\"", "\"<b>serve\"")
        .replace("took an onion", "<script>");
    folder.write("k/odd.toml", &text);
    folder.json("learn k/odd.toml unseen -o clone");
    let report = folder.read("clone/report.html");
    assert!(
        report.contains("b&#62;serve")
            && !report.contains("<b>serve")
            && !report.contains("<script")
    );
}

#[test]
fn a_mirror_that_is_not_the_games_is_warned_of() {
    let folder = Folder::kitchen();
    let warnings = |file: &str| folder.json(&format!("check {file} seen"))["warnings"].to_string();
    folder.edit("k/contexts.toml", "k/other.toml", "axis = \"x\"", "axis = \"y\"");
    assert!(!warnings("k/contexts.toml").contains("mirror"));
    assert!(warnings("k/other.toml").contains("this mirror must also swap `N` and `S`"));
}
