use playalike_learn::{Options, Reason};
use playalike_tree::modifiers::Modifier;
use playalike_tree::{Leaf, LeafType, Preset, Status, Tree, Turn};

use crate::story::{Story, go_and, tree};

fn wolf_at_three() -> Story {
    Story::new().put(0, 1, "wolf", [3, 0])
}

fn attack() -> String {
    format!("<Sequence name=\"fight\">{}</Sequence>", go_and("attack", "wolf"))
}

#[test]
fn a_player_who_does_as_the_tree_needs_no_modifier() {
    assert_eq!(wolf_at_three().act(3, "attack", 1).explain(&tree(&attack())), [""]);
}

#[test]
fn delay_explains_a_slow_player() {
    wolf_at_three().act(8, "attack", 1).assert_only(Modifier::Delay, "attack", &tree(&attack()));
}

#[test]
fn ignore_condition_explains_attacking_what_is_not_available() {
    let tree = tree(&format!(
        "<Sequence><Check name=\"available\" if=\"!any(wolf, wolf.engaged)\"/>{}</Sequence>",
        attack()
    ));
    wolf_at_three().set(0, 1, "engaged", true).act(3, "attack", 1).assert_only(
        Modifier::IgnoreCondition,
        "available",
        &tree,
    );
}

#[test]
fn ignore_condition_also_passes_a_condition_that_ends_a_fallback() {
    let tree = tree(&format!(
        "<Fallback><Check name=\"done\" if=\"self.content\"/>{}</Fallback>",
        attack()
    ));
    wolf_at_three().set(0, 0, "content", true).act(3, "attack", 1).assert_only(
        Modifier::IgnoreCondition,
        "done",
        &tree,
    );
}

#[test]
fn restart_caller_explains_breaking_off_for_something_new() {
    // The wolf turns up beside the long way to the herb. From the start it would be too far.
    let tree = tree(&format!(
        "<Fallback>{}<Sequence name=\"gather\">{}</Sequence></Fallback>",
        attack(),
        go_and("pick", "herb")
    ));
    let story =
        Story::new().put(0, 2, "herb", [60, 0]).put(25, 1, "wolf", [25, 2]).act(27, "attack", 1);
    story.assert_only(Modifier::RestartCaller, "gather", &tree);
}

#[test]
fn set_preference_on_set_from_list_explains_passing_over_the_nearest() {
    let story = wolf_at_three().put(0, 2, "wolf", [0, 5]).act(5, "attack", 2);
    story.assert_only(Modifier::SetPreference, "nearest wolf", &tree(&attack()));
}

#[test]
fn set_preference_on_filter_explains_an_unneeded_target() {
    let filter =
        r#"<Filter name="needed" list="{found}" keep="it.needed" into="{found}"/><SetFromList"#;
    let tree = tree(&attack().replace("<SetFromList", filter));
    let story = wolf_at_three().act(3, "attack", 1);
    story.assert_only(Modifier::SetPreference, "needed", &tree);
    story.clone().put(0, 2, "wolf", [0, 5]).set(0, 2, "needed", true).assert_only(
        Modifier::SetPreference,
        "needed",
        &tree,
    );
    let behind_another = story.put(0, 2, "wolf", [0, 2]);
    assert_eq!(
        behind_another.explain(&tree),
        ["SetPreference above needed, SetPreference above nearest wolf"]
    );
}

#[test]
fn suppress_explains_passing_over_an_earlier_branch() {
    let tree = tree(&format!(
        "<Fallback><Sequence name=\"looting\">{}</Sequence>{}</Fallback>",
        go_and("loot", "corpse"),
        attack()
    ));
    wolf_at_three().put(0, 2, "corpse", [0, 1]).act(3, "attack", 1).assert_only(
        Modifier::Suppress,
        "looting",
        &tree,
    );
}

#[test]
fn suppress_holds_back_a_child_with_wrong_variables_until_they_change() {
    // The choice is hidden in an expression, so no preference can alter it.
    let tree = tree(
        r#"<ReactiveSequence><SetControlVar value="nearest(wolf)" into="{target}"/>
           <Sequence name="fight"><MoveTo target="{target}"/><Act verb="attack" target="{target}"/></Sequence></ReactiveSequence>"#,
    );
    wolf_at_three().put(6, 2, "wolf", [0, 2]).act(8, "attack", 2).assert_only(
        Modifier::Suppress,
        "fight",
        &tree,
    );
}

#[test]
fn suppress_in_a_sequence_lets_the_later_actions_run() {
    let tree =
        tree(&format!("<Sequence><Act name=\"taunt\" verb=\"taunt\"/>{}</Sequence>", attack()));
    wolf_at_three().act(3, "attack", 1).assert_only(Modifier::Suppress, "taunt", &tree);
}

#[test]
fn regression_goes_back_into_a_subtree_that_matched_only_by_waiting() {
    let tree = tree(&format!(
        "<Fallback><Sequence><Check name=\"awake\" if=\"any(wolf, wolf.awake)\"/>{}</Sequence><Act name=\"nap\" verb=\"nap\"/></Fallback>",
        attack()
    ));
    let story = wolf_at_three().set(4, 1, "awake", true).act(7, "attack", 1);
    assert_eq!(story.explain(&tree), ["IgnoreCondition above awake, Delay above attack"]);
    let only_suppress = Options { preset: Preset::Default, modifiers: vec![Modifier::Suppress] };
    assert_eq!(story.explain_with(&tree, &only_suppress), [Ok("Suppress above nap".into())]);
}

#[test]
fn the_default_prefers_the_branch_whose_filter_accepts_the_target() {
    let fetch = |item: &str| {
        let filter = format!(
            r#"<Filter name="has {item}" list="{{found}}" keep="it.{item}" into="{{found}}"/><SetFromList"#
        );
        format!(
            "<Sequence name=\"fetch {item}\">{}</Sequence>",
            go_and("take", "shelf").replace("<SetFromList", &filter)
        )
    };
    let tree = tree(&format!("<Fallback>{}{}</Fallback>", fetch("onion"), fetch("dish")));
    let shelves = Story::new()
        .put(0, 1, "shelf", [3, 0])
        .set(0, 1, "dish", true)
        .put(0, 2, "shelf", [0, 4])
        .set(0, 2, "onion", true);
    let story = shelves.act(3, "take", 1);
    assert_eq!(story.explain(&tree), ["Suppress above fetch onion"]);
    assert_eq!(
        story.explain_with(&tree, &Options::new(Preset::Paper)),
        [Ok("SetPreference above has onion".into())]
    );
}

#[test]
fn what_no_modifier_can_do_stays_unexplained_with_its_reason() {
    let reason = |story: Story, body: &str| {
        story.explain_with(&tree(body), &Options::new(Preset::Default)).remove(0).unwrap_err()
    };
    assert_eq!(reason(wolf_at_three().act(3, "dance", 1), &attack()), Reason::NoLeaf);
    assert_eq!(
        reason(wolf_at_three().put(0, 2, "cow", [1, 0]).act(5, "attack", 2), &attack()),
        Reason::TargetNotOnOffer
    );
    assert_eq!(
        reason(Story::new().put(0, 1, "wolf", [40, 0]).act(3, "attack", 1), &attack()),
        Reason::TooLate
    );
    let walk =
        (1..=30).fold(Story::new(), |story, tick| story.put(tick, 0, "hero", [tick as i32, 0]));
    assert_eq!(
        reason(walk.put(28, 1, "wolf", [30, 0]).act(30, "attack", 1), &attack()),
        Reason::TargetChosenLate
    );
    let aimless = attack().replace("verb=\"attack\" target=\"{target}\"", "verb=\"attack\"");
    assert_eq!(reason(wolf_at_three().act(3, "attack", 1), &aimless), Reason::TargetMismatch);
    let forbidden = attack().replace("name=\"fight\"", "_failureIf=\"true\"");
    assert_eq!(reason(wolf_at_three().act(3, "attack", 1), &forbidden), Reason::NoAction);
}

#[test]
fn no_modifier_lets_the_ghost_act_from_afar_or_break_a_precondition() {
    let stays_unexplained = |story: Story, body: String| {
        let steps = story.explain_with(&tree(&body), &Options::new(Preset::Default));
        assert!(steps[0].is_err(), "{body}: {steps:?}");
    };
    let far_wolf = || Story::new().put(0, 1, "wolf", [500, 0]).act(3, "attack", 1);
    let walk = r#"<MoveTo target="{target}"/>"#;
    stays_unexplained(far_wolf(), attack().replace("<MoveTo", "<InRange"));
    stays_unexplained(
        far_wolf(),
        attack().replace(walk, &format!(r#"<Sequence>{walk}<Act verb="taunt"/></Sequence>"#)),
    );
    let flees_during_the_pause = wolf_at_three().put(5, 1, "wolf", [500, 0]).act(8, "attack", 1);
    stays_unexplained(
        flees_during_the_pause,
        attack().replace("<Act ", r#"<Act _failureIf="distance(self, target) > 1" "#),
    );
    let stunned = wolf_at_three().set(0, 0, "stunned", true).act(3, "attack", 1);
    stays_unexplained(
        stunned,
        attack().replace(walk, &format!(r#"<AlwaysSuccess _failureIf="self.stunned"/>{walk}"#)),
    );
}

#[test]
fn a_custom_leaf_is_learned_through_its_annotations() {
    struct Strike;
    impl Leaf for Strike {
        fn tick(&self, turn: &mut Turn<'_, '_>) -> Status {
            match turn.move_to(turn.input("target")) {
                Status::Success => turn.act("attack".into(), turn.input("target").entity()),
                unfinished => unfinished,
            }
        }
    }
    let text = r#"<root><BehaviorTree ID="Main"><Sequence><Scan kinds="wolf" into="{all}"/>
        <SetFromList name="nearest" list="{all}" into="{one}"/><Strike name="strike" target="{one}"/></Sequence></BehaviorTree></root>"#;
    let strike = LeafType::new("Strike", Strike).input("target").verb("attack").moves();
    let tree = Tree::read("tree.xml".as_ref(), text.as_bytes(), &[strike]).unwrap();
    let story = wolf_at_three().put(0, 2, "wolf", [0, 5]).act(9, "attack", 2);
    assert_eq!(story.explain(&tree), ["SetPreference above nearest, Delay above strike"]);
}

#[test]
fn regression_works_through_a_parallel_selector_that_walks_in_another_child() {
    for test in
        [r#"<InRange target="{target}"/>"#, r#"<WaitUntil if="distance(self, target) < 0.5"/>"#]
    {
        let tree = tree(&format!(
            r#"<Sequence><Scan kinds="wolf" into="{{all}}"/><SetFromList name="nearest" list="{{all}}" into="{{target}}"/>
               <ParallelSelector policy="SuccessOnOne">
                 <KeepRunningUntilFailure><MoveTo target="{{target}}"/></KeepRunningUntilFailure>
                 <Sequence>{test}<Act verb="attack" target="{{target}}"/></Sequence>
               </ParallelSelector></Sequence>"#
        ));
        wolf_at_three().put(0, 2, "wolf", [0, 5]).act(5, "attack", 2).assert_only(
            Modifier::SetPreference,
            "nearest",
            &tree,
        );
    }
}

#[test]
fn ignore_condition_lets_a_tree_that_keeps_its_target_choose_again() {
    let tree = tree(
        r#"<Sequence><Fallback><Check name="has a target" if="exists(target)"/>
             <Sequence><Scan kinds="wolf" into="{all}"/><SetFromList list="{all}" into="{target}"/></Sequence></Fallback>
           <Act verb="attack" target="{target}"/></Sequence>"#,
    );
    let story = wolf_at_three().act(0, "attack", 1).put(1, 2, "wolf", [0, 0]).act(1, "attack", 2);
    story.assert_only(Modifier::IgnoreCondition, "has a target", &tree);
}

#[test]
fn skipping_the_rest_of_a_running_branch_is_booked_on_the_part_that_is_skipped() {
    let hunt = format!(
        r#"<Sequence name="hunt">{}<Act name="loot" verb="loot" target="{{target}}"/></Sequence>"#,
        go_and("attack", "wolf")
    );
    let story = Story::new()
        .put(0, 1, "wolf", [0, 0])
        .act(0, "attack", 1)
        .put(1, 1, "corpse", [0, 0])
        .put(1, 2, "herb", [0, 0]);
    let tree = tree(&format!(
        "<Fallback>{hunt}<Sequence>{}</Sequence></Fallback>",
        go_and("pick", "herb")
    ));
    story.act(1, "pick", 2).assert_only(Modifier::Suppress, "loot", &tree);
}

#[test]
fn a_reactive_branch_that_starts_over_after_its_action_can_be_suppressed_whole() {
    let looting = format!(
        r#"<ReactiveSequence name="looting">{}</ReactiveSequence>"#,
        go_and("loot", "corpse")
    );
    let tree = tree(&format!("<ReactiveFallback>{looting}{}</ReactiveFallback>", attack()));
    let corpses =
        wolf_at_three().put(0, 2, "corpse", [0, 0]).put(0, 3, "corpse", [0, 1]).act(0, "loot", 2);
    corpses.put(1, 2, "bones", [0, 0]).act(4, "attack", 1).assert_only(
        Modifier::Suppress,
        "looting",
        &tree,
    );
}
