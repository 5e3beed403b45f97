//! A synthetic player always waters the third of five plants, which no other feature sets apart.

use playalike_learn::{Options, Replayed, Traces, adapt};
use playalike_scene::recording::Recording;
use playalike_tree::Preset;
use serde_json::json;

use crate::story::{Story, go_and, tree};

/// `shift` moves the plants round their places, and `serial` makes their names new.
fn garden(shift: u32, serial: u32) -> Recording {
    let mut story = Story::new();
    story.header["reach"] = json!(100);
    for id in 1..=5 {
        let attrs = json!({ "uid": id, "guid": format!("{serial}-{id}") });
        let place = [10 * (1 + (id + shift) % 5), 0];
        story =
            story.add(0, "set", json!({ "id": id, "kind": "plant", "pos": place, "attrs": attrs }));
    }
    (1..=12).fold(story, |story, turn| story.act(2 * turn, "water", 3)).recording()
}

/// The features of the model that name an entity.
fn keyed_by_id(recordings: &[Recording]) -> Vec<String> {
    let tree = tree(&format!("<Sequence>{}</Sequence>", go_and("water", "plant")));
    let traces = Traces::new(&recordings, &tree.settings, &mut Vec::new()).unwrap();
    let adaptations = adapt(&tree, &traces, &Options::new(Preset::Default), &|| ()).unwrap();
    let each = Vec::from_iter(&adaptations);
    let learned = Replayed::new(&tree, Preset::Default, &traces, &each, &|| ()).unwrap().fit();
    let features =
        learned.numbers.modifiers.iter().flat_map(|entry| entry.policy.weights.features());
    features
        .map(|feature| feature.to_string())
        .filter(|feature| feature.starts_with("place") || feature.contains("uid"))
        .collect()
}

#[test]
fn ids_are_used_where_they_last_from_match_to_match() {
    let features = keyed_by_id(&[garden(0, 1), garden(0, 2), garden(0, 3)]);
    assert!(
        features.contains(&"place.field=3".into())
            && features.iter().all(|feature| !feature.contains("uid")),
        "{features:?}"
    );
    assert!(keyed_by_id(&[garden(0, 1), garden(0, 1)]).contains(&"target.guid=1-3".into()));
}

#[test]
fn ids_that_are_dealt_anew_or_seen_in_one_match_are_not() {
    assert_eq!(keyed_by_id(&[garden(0, 1), garden(1, 2), garden(0, 3)]), [""; 0]);
    assert_eq!(keyed_by_id(&[garden(0, 1)]), [""; 0]);
}
