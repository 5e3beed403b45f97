use crate::folder::{Folder, number};

#[test]
fn calibrate_saves_dials_and_whom_it_saw_and_a_dry_run_saves_nothing() {
    let folder = Folder::empty();
    folder.json("new kitchen k");
    for pair in 1..=3 {
        let name = format!("cramped_room-{pair}.jsonl");
        folder.write(&format!("people/{name}"), &folder.read(&format!("k/recordings/{name}")));
    }
    folder.json("learn k/tree.xml people/cramped_room-1.jsonl --no-movement -o model");
    // Cooks that dawdle at the pot.
    let slow = r#"{"modifiers": {"Delay: add": {"times": 4}, "Delay: take": {"times": 4}}}"#;
    folder.write("model/dials.json", slow);

    let command = "calibrate kitchen model people --ticks 250000";
    let tried = folder.json(&format!("{command} --dry-run --threads 1"));
    assert_eq!(folder.read("model/dials.json"), slow);
    assert_eq!(folder.json(&format!("{command} --threads 2")), tried);
    let [before, after] = ["before", "after"].map(|it| number(&tried[it]["gaps"]["outcomes"]));
    assert!(after < before / 2.0, "{tried:#}");

    let dials = &folder.json("tune model")["dials"];
    assert!(number(&dials["modifiers"]["Delay: take"]["times"]) < 3.0, "{dials}");
    assert_eq!(dials["calibrated_on"], serde_json::json!(["pair 1", "pair 2", "pair 3"]));
    folder.json("run kitchen model --map cramped_room --matches 2 -o agents");
    let judged = folder.json("judge --people people/cramped_room-3.jsonl --agents agents");
    assert!(
        judged["reasons"].to_string().contains("that they learned from (“pair 3”)"),
        "{judged}"
    );
    assert_eq!(judged["outcomes"][0]["name"], "score");
}

#[test]
fn what_cannot_be_calibrated_is_refused_with_its_cause() {
    let folder = Folder::kitchen();
    folder
        .command("learn k/tree.xml seen unseen --no-movement -o model --hold-out")
        .arg("pair 3")
        .assert()
        .success();
    for (arguments, cause) in [
        ("kitchen k/tree.xml seen", "this has not learned"),
        ("quest model seen", "its game is `kitchen`, and the agents would play `quest`"),
        ("kitchen model unseen", "the model holds out every player here"),
        ("kitchen model seen --ticks 10", "--ticks: 10 are too few"),
    ] {
        let error = folder.error(&format!("calibrate {arguments}"));
        assert!(error.contains(cause), "{error}");
    }
    assert!(!folder.path("model/dials.json").exists());
}
