//! Learning through BehaviorTree.CPP's other nodes.

use playalike_learn::{Options, Reason};
use playalike_tree::Preset;
use playalike_tree::modifiers::Modifier;

use crate::story::{Story, go_and, tree};

fn two_wolves() -> Story {
    Story::new().put(0, 1, "wolf", [1, 0]).put(0, 2, "wolf", [-3, 0]).put(0, 3, "herb", [0, 2])
}

fn branch(verb: &str, kind: &str) -> String {
    format!(r#"<Sequence name="{verb} a {kind}">{}</Sequence>"#, go_and(verb, kind))
}

#[test]
fn a_choice_is_learned_below_every_standard_node() {
    let story = two_wolves().act(9, "attack", 2);
    let (yes, no) = ("<AlwaysSuccess/>", "<AlwaysFailure/>");
    for (node, before, after) in [
        ("AsyncSequence", yes, ""),
        ("AsyncFallback", no, ""),
        ("SequenceWithMemory", yes, ""),
        ("Parallel", yes, ""),
        ("ParallelAll", no, ""),
        ("IfThenElse", yes, no),
        ("WhileDoElse", yes, ""),
        (r#"Switch2 variable="2" case_1="1" case_2="2""#, no, no),
        ("TryCatch", yes, no),
        (r#"Repeat num_cycles="2""#, "", ""),
        (r#"RetryUntilSuccessful num_attempts="2""#, "", ""),
        (r#"Timeout msec="5000""#, "", ""),
        (r#"Delay delay_msec="200""#, "", ""),
        ("RunOnce", "", ""),
        (r#"Precondition if="true""#, "", ""),
        (r#"LoopInt queue="1;2""#, "", ""),
        (r#"BlackboardCheckInt value_A="1" value_B="1""#, "", ""),
    ] {
        let tag = node.split(' ').next().unwrap();
        let tree = tree(&format!("<{node}>{before}{}{after}</{tag}>", branch("attack", "wolf")));
        assert_eq!(
            story.explain(&tree),
            ["SetPreference above nearest wolf, Delay above attack"],
            "{node}"
        );
    }
}

#[test]
fn ignore_condition_sends_a_fork_the_other_way() {
    for (tag, holds, verb, target) in
        [("IfThenElse", true, "pick", 3), ("WhileDoElse", false, "attack", 1)]
    {
        let (attack, pick) = (branch("attack", "wolf"), branch("pick", "herb"));
        let tree =
            tree(&format!(r#"<{tag}><Check name="is brave" if="{holds}"/>{attack}{pick}</{tag}>"#));
        let due = if holds { 2 } else { 1 };
        two_wolves().act(due, verb, target).assert_only(
            Modifier::IgnoreCondition,
            "is brave",
            &tree,
        );
    }
}

#[test]
fn suppress_passes_over_the_child_of_a_parallel_that_would_act_first() {
    let tree = tree(&format!(
        r#"<Parallel success_count="1" failure_count="2">{}{}</Parallel>"#,
        branch("attack", "wolf"),
        branch("pick", "herb").replace("target}", "herb}")
    ));
    two_wolves().act(2, "pick", 3).assert_only(Modifier::Suppress, "attack a wolf", &tree);
}

#[test]
fn a_node_that_no_modifier_can_bend_is_named() {
    let (attack, pick) = (branch("attack", "wolf"), branch("pick", "herb"));
    for body in [
        format!(
            r#"<Switch2 variable="1" case_1="1" case_2="2">{attack}{pick}<AlwaysFailure/></Switch2>"#
        ),
        format!(r#"<Precondition if="false">{pick}</Precondition>"#),
        format!(r#"<Delay delay_msec="9000">{pick}</Delay>"#),
        format!(
            r#"<Timeout msec="100">{}</Timeout>"#,
            pick.replace("<MoveTo", "<Sleep msec=\"100\" _failureIf=\"false\"/><MoveTo")
        ),
    ] {
        let tree = tree(&format!("<Sequence>{body}</Sequence>"));
        let (result, ..) =
            two_wolves().act(4, "pick", 3).adapt(&tree, &Options::new(Preset::Default));
        let why = result.steps[0].as_ref().unwrap_err();
        assert_eq!(why.reason, Reason::StoppedByNode, "{body}");
        assert!(body[1..].starts_with(&tree.info(why.node.unwrap()).tag), "{body}");
    }
}
