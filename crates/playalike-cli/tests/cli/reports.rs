//! What the reports say must be plain, and must lead to the right moment of a replay.

use serde_json::{Value, json};

use crate::folder::Folder;

/// What a reader sees, in words.
fn words(page: &str) -> Vec<&str> {
    let body = page.split_once("<body>").unwrap().1;
    let texts = body.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text));
    texts
        .flat_map(|text| text.split(|letter: char| letter.is_whitespace() || letter == '('))
        .collect()
}

fn assert_plain(page: &str) {
    for word in words(page) {
        let is_negative_zero =
            word.starts_with("-0") && !word.contains(|digit| ('1'..='9').contains(&digit));
        assert!(!is_negative_zero && !word.contains('`'), "{word}");
    }
}

#[test]
fn reports_have_no_negative_zero_and_no_backticks() {
    let folder = Folder::empty();
    folder.json("new quest q");
    // Some targets are then out of sight, and the advice on that names a port.
    folder.edit("q/tree.xml", "q/near.xml", "within=\"90\"", "within=\"20\"");
    folder.json("learn q/near.xml q/recordings --no-movement -o model");
    let report = folder.read("model/report.html");
    assert!(
        report.contains("<code>playalike run --like</code>")
            && report.contains("<code>within</code>")
    );
    assert_plain(&report);
    folder.json("run quest q/tree.xml --matches 1 --players 6 --seconds 60 -o agents");
    folder.json("judge --people q/recordings --agents agents -o judged.html");
    assert_plain(&folder.read("judged.html"));
}

#[test]
fn an_example_names_its_file_and_counts_time_from_the_first_tick() {
    let folder = Folder::kitchen();
    let late = folder.read("seen/cramped_room-1.jsonl");
    let late = late.lines().map(|line| {
        let mut line: Value = serde_json::from_str(line).unwrap();
        if let Some(time) = line["t"].as_f64() {
            line["t"] = json!(time + 2048.0);
        }
        format!("{line}\n")
    });
    folder.write("takes/take-007.jsonl", &String::from_iter(late));
    let learned = folder.json("learn k/tree.xml takes --no-movement -o model");
    let examples = learned["findings"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|it| it["examples"].as_array().unwrap());
    let examples = Vec::from_iter(examples.map(|example| example.as_str().unwrap()));
    assert!(examples.len() > 10);
    for example in examples {
        assert!(example.starts_with("take-007.jsonl, pair 1, cook "), "{example}");
        for time in
            [", from ", "Next action, at "].map(|before| example.split(before).nth(1).unwrap())
        {
            assert!(["0:", "1:", "2:"].iter().any(|minute| time.starts_with(minute)), "{example}");
        }
    }
}
