use playalike_learn::{Options, Reason, Trace};
use playalike_scene::recording::Recording;
use playalike_tree::Preset;
use serde_json::json;

use crate::story::{Story, go_and, parse, tree};

fn attack_then_loot() -> playalike_tree::Tree {
    tree(&format!(
        "<Sequence>{}<Act name=\"loot\" verb=\"loot\" target=\"{{target}}\"/></Sequence>",
        go_and("attack", "wolf")
    ))
}

/// The only pause in the story, in tenths of a second.
fn pause(story: &Story, tree: &playalike_tree::Tree) -> f64 {
    let (.., samples) = story.adapt(tree, &Options::new(Preset::Default));
    let [sample] = &samples[..] else { panic!("{} samples", samples.len()) };
    (sample.pause().0 * 10.0).round()
}

#[test]
fn a_sequence_of_two_actions_carries_its_state_across_steps() {
    // By the second step a fresh tree would go for wolf 2, and could no longer find the first.
    let story =
        Story::new().put(0, 1, "wolf", [3, 0]).put(0, 2, "wolf", [3, 4]).act(3, "attack", 1);
    let story = story
        .put(4, 0, "hero", [3, 0])
        .put(4, 1, "corpse", [3, 0])
        .act(4, "loot", 1)
        .act(9, "attack", 2);
    assert_eq!(story.explain(&attack_then_loot()), ["", "", ""]);
}

#[test]
fn the_state_is_reset_after_an_unexplained_step() {
    let story = Story::new()
        .put(0, 1, "wolf", [0, 0])
        .act(0, "attack", 1)
        .act(1, "dance", 1)
        .act(2, "attack", 1);
    let steps = story.explain_with(&attack_then_loot(), &Options::new(Preset::Default));
    assert_eq!(steps, [Ok(String::new()), Err(Reason::NoLeaf), Ok(String::new())]);
}

#[test]
fn an_action_that_needs_an_unexplained_one_says_so() {
    let story = Story::new().put(0, 1, "cow", [0, 0]).act(0, "attack", 1).act(1, "loot", 1);
    let steps = story.explain_with(&attack_then_loot(), &Options::new(Preset::Default));
    assert_eq!(steps, [Err(Reason::TargetNotOnOffer), Err(Reason::AfterUnexplained)]);
}

#[test]
fn an_action_that_takes_time_is_no_hesitation() {
    let attack =
        json!({ "actor": 0, "verb": "attack", "target": 1, "end": 1.2, "outcome": "done" });
    let story = Story::new().put(0, 1, "wolf", [0, 0]).add(0, "actions", attack).act(13, "loot", 1);
    assert_eq!(story.explain(&attack_then_loot()), ["", ""]);
}

#[test]
fn a_wall_on_the_way_does_not_lengthen_a_planted_delay() {
    let tree = tree(&format!("<Sequence>{}</Sequence>", go_and("open", "chest")));
    let with_pause_of_five = |rows: [&str; 3], keys: usize| {
        let mut story = Story::new().put(0, 1, "chest", [4, 0]).act(keys + 5, "open", 1);
        story.header["terrain"] = json!({ "grid": rows });
        story
    };
    assert_eq!(pause(&with_pause_of_five(["....#", "....#", "....#"], 3), &tree), 5.0);
    // Two down, two across, two up, one across.
    let mut walled = with_pause_of_five([".#..#", ".#..#", "....#"], 7);
    assert_eq!(pause(&walled, &tree), 5.0);
    walled.header["terrain"] = json!("open");
    assert_eq!(
        pause(&walled, &tree),
        8.0,
        "a ghost that knows no walls books the detour as hesitation"
    );
}

#[test]
fn a_late_ghost_matches_within_the_grace_in_the_scene_before_the_action() {
    let tree = tree(&format!("<Sequence>{}</Sequence>", go_and("attack", "wolf")));
    let killed_at_three =
        |x| Story::new().put(0, 1, "wolf", [x, 0]).act(3, "attack", 1).add(4, "remove", json!(1));
    assert_eq!(killed_at_three(13).explain(&tree), ["late"]);
    assert_eq!(
        killed_at_three(14).explain_with(&tree, &Options::new(Preset::Default)),
        [Err(Reason::TooLate)]
    );
}

#[test]
fn a_recording_is_resampled_to_the_trees_rate() {
    let story = Story::new().put(0, 1, "wolf", [4, 0]).act(10, "attack", 1);
    for seconds in [0.02, 0.1, 0.2] {
        let tree = parse(&format!(
            r#"<root><BehaviorTree ID="Main"><Sequence>{}</Sequence></BehaviorTree>
               <BehaviorTree ID="LearningSettings"><DecisionInterval seconds="{seconds}"/></BehaviorTree></root>"#,
            go_and("attack", "wolf")
        ));
        assert_eq!(pause(&story, &tree), 6.0, "at {seconds} s");
    }
}

#[test]
fn what_the_header_leaves_out_is_estimated_with_a_warning() {
    let mut story = Story::new()
        .put(0, 1, "wolf", [5, 0])
        .put(1, 0, "hero", [2, 0])
        .put(2, 0, "hero", [4, 0])
        .act(2, "attack", 1);
    story
        .header
        .as_object_mut()
        .unwrap()
        .retain(|key, _| !["terrain", "speed", "reach"].contains(&key.as_str()));
    let (tree, mut warnings) = (attack_then_loot(), Vec::new());
    Trace::all(&[story.recording()], &tree.settings, &mut warnings);
    let causes: Vec<_> = warnings.iter().map(|warning| &*warning.cause).collect();
    assert_eq!(
        causes,
        [
            "the header has no `terrain`, so open ground is assumed",
            "the header has no `speed`, so 20.00 is estimated from the play",
            "the header has no `reach`, so 1.00 is estimated from the play",
        ]
    );
    assert_eq!(story.explain(&tree), [""]);
}

#[test]
fn a_recording_without_ticks_between_its_actions_gets_a_warning() {
    let mut recording = (1..20)
        .fold(Story::new().put(0, 1, "wolf", [0, 0]), |story, turn| {
            story.act(turn * 10, "attack", 1)
        })
        .recording();
    let warnings = |recording: &Recording| {
        let mut warnings = Vec::new();
        Trace::all(std::slice::from_ref(recording), &attack_then_loot().settings, &mut warnings);
        warnings
    };
    assert_eq!(warnings(&recording), []);
    recording.ticks.retain(|tick| !tick.set.is_empty() || !tick.actions.is_empty());
    assert!(
        warnings(&recording)[0]
            .cause
            .starts_with("no tick shows the time before 18 of the actions")
    );
}
