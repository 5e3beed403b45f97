use playalike_scene::Problem;

use crate::rig::{compile, file};

fn problems(text: &str) -> String {
    let problems = compile(text, &[]).unwrap_err();
    Vec::from_iter(problems.iter().map(Problem::to_string)).join("\n").replace("\n  help:", " |")
}

/// Each node stands on line 3.
fn assert_refused(cases: &[(&str, &str)]) {
    for (node, message) in cases {
        let body =
            format!("<Sequence><Scan kinds=\"coin\" into=\"{{coins}}\"/>\n{node}</Sequence>");
        let other = "\n<BehaviorTree ID=\"Advance\"><AlwaysSuccess/></BehaviorTree>";
        assert_eq!(problems(&file(&body, other)), format!("tree.xml:3: {message}"));
    }
}

#[test]
fn a_misspelt_name_gets_the_nearest_one() {
    assert_refused(&[
        ("<Chekc if=\"true\"/>", "unknown node type `Chekc` | did you mean `Check`?"),
        ("<Action ID=\"stepaside\"/>", "unknown node type `stepaside` | did you mean `StepAside`?"),
        ("<Act vreb=\"go\"/>", "`Act` has no port `vreb` | did you mean `verb`?"),
        ("<SubTree ID=\"Advnace\"/>", "no tree has the ID `Advnace` | did you mean `Advance`?"),
        ("<Check if=\"conis > 0\"/>", "nothing sets the variable `conis` | did you mean `coins`?"),
        ("<Check if=\"anny(coin)\"/>", "in `if`: unknown function `anny` | did you mean `any`?"),
        (
            "<ParallelSelector policy=\"SuccessOnAl\"><StepAside/></ParallelSelector>",
            "unknown policy `SuccessOnAl` | did you mean `SuccessOnAll`?",
        ),
    ]);
}

#[test]
fn a_wrong_node_is_named_with_its_line_and_cause() {
    assert_refused(&[
        ("<Act/>", "`Act` needs the port `verb`"),
        ("<MoveTo target=\"coin\"/>", "`target` must name a variable | write target=\"{coin}\""),
        ("<MoveTo target=\"{coins}\"/>", "`coins` is one value here, but a list on line 2"),
        ("<Inverter/>", "`Inverter` needs one child, and has 0"),
        ("<Fallback/>", "`Fallback` needs at least one child"),
        ("<StepAside><StepAside/></StepAside>", "`StepAside` can have no children"),
        (
            "<Scan kinds=\"a\" within=\"1,5\" into=\"{b}\"/>",
            "`within` is `1,5`, and must be a number from 0 to 1000000000",
        ),
        ("<SubTree ID=\"Main\"/>", "a tree calls itself: Main > Main"),
        ("<Sleep msec=\"-1\"/>", "`msec` is `-1`, and must be a number from 0 to 4294967295"),
        ("<IfThenElse><StepAside/></IfThenElse>", "`IfThenElse` needs 2 or 3 children, and has 1"),
        ("<Switch2><StepAside/></Switch2>", "`Switch2` needs 3 children, and has 1"),
        ("<TryCatch><StepAside/></TryCatch>", "`TryCatch` needs at least 2 children, and has 1"),
        (
            "<Parallel success_count=\"2\"><StepAside/></Parallel>",
            "`success_count` is `2`, and must be a number from -2147483648 to 1",
        ),
        (
            "<LoopInt queue=\"1;two\"><StepAside/></LoopInt>",
            "`queue` holds 'two', which is no number or flag",
        ),
        (
            "<Precondition if=\"true\" else=\"FALURE\"><StepAside/></Precondition>",
            "unknown status `FALURE` | did you mean `FAILURE`?",
        ),
        ("<SetBlackboard value=\"1\"/>", "`SetBlackboard` needs the port `output_key`"),
        (
            "<LearnedDelay name=\"d\"><StepAside/></LearnedDelay>",
            "`LearnedDelay` cannot stand above this `StepAside` | it belongs above a leaf that acts",
        ),
        (
            "<Check if=true/>",
            "a value of `Check` needs straight quotes around it, as in port=\"value\"",
        ),
        (
            "<Inverter>",
            "found `</Sequence>`, but `<Inverter>` of line 3 is still open | end it with `</Inverter>` or `/>`",
        ),
    ]);
}

#[test]
fn every_problem_is_reported_once_at_the_line_of_its_attribute() {
    let body = "<Sequence><SubTree ID=\"Twice\"/><SubTree ID=\"Twice\"/>\n<Check name=\"a\"\n if=\"1 +\n 2 +\n *\"/></Sequence>";
    assert_eq!(
        problems(&file(body, "\n<BehaviorTree ID=\"Twice\"><Act/></BehaviorTree>")),
        "tree.xml:6: in `if`: expected a value, found `*`\ntree.xml:7: `Act` needs the port `verb`"
    );
}

#[test]
fn a_variable_that_was_not_passed_to_a_subtree_says_how_to() {
    let body =
        r#"<Sequence><SetControlVar value="self" into="{target}"/><SubTree ID="Go"/></Sequence>"#;
    assert_eq!(
        problems(&file(
            body,
            "\n<BehaviorTree ID=\"Go\"><MoveTo target=\"{target}\"/></BehaviorTree>"
        )),
        "tree.xml:2: this call does not pass `target`, which line 3 reads | a subtree has its own variables; pass this one with target=\"{target}\""
    );
}

#[test]
fn a_slip_in_a_call_or_in_the_name_of_the_settings_is_traced_to_its_line() {
    let go = "\n<BehaviorTree ID=\"Go\"><MoveTo target=\"{target}\"/></BehaviorTree>";
    let call = |ports: &str| {
        problems(&file(
            &format!(
                r#"<Sequence><Script code="me := self"/><SubTree ID="Go" {ports}/></Sequence>"#
            ),
            go,
        ))
    };
    assert_eq!(
        call("target=\"me\""),
        "tree.xml:2: `target` is a literal here, but line 3 needs an entity or a point | write target=\"{me}\""
    );
    assert_eq!(
        call("taget=\"{me}\""),
        "tree.xml:2: this call does not pass `target`, which line 3 reads | did you mean `target` for `taget`?"
    );
    assert_eq!(
        problems(&file(
            "<StepAside/>",
            "\n<BehaviorTree ID=\"LearningSetting\"><Grace seconds=\"2\"/></BehaviorTree>"
        )),
        "tree.xml:3: the tree `LearningSetting` is never used | did you mean `LearningSettings`?"
    );
}

#[test]
fn files_as_people_write_them_load() {
    let text = "\u{feff}<?xml version=\"1.0\"?>\r\n<root>\r\n<BehaviorTree ID=\"Main Tree\">\r\n\
        <Check if = '1 < 2 && 2 &gt; 1 &amp;&amp; 3 & 1' _description=\"a & b\"/></BehaviorTree></root>";
    assert_eq!(
        compile(text, &[]).unwrap().info(playalike_tree::NodeId::ROOT).ports[0].1,
        "1 < 2 && 2 > 1 && 3 & 1"
    );
}

#[test]
fn a_tree_past_a_limit_is_refused() {
    let deep = format!("{}<StepAside/>{}", "<Inverter>".repeat(300), "</Inverter>".repeat(300));
    assert!(problems(&file(&deep, "")).contains("limit of 256"));
    let doubling = |level| {
        format!(
            "<BehaviorTree ID=\"T{level}\"><Sequence>{0}{0}</Sequence></BehaviorTree>",
            format_args!("<SubTree ID=\"T{}\"/>", level + 1)
        )
    };
    let trees = (0..60).map(doubling).collect::<String>()
        + "<BehaviorTree ID=\"T60\"><StepAside/></BehaviorTree>";
    assert!(problems(&file("<SubTree ID=\"T0\"/>", &trees)).contains("limit of 20000 nodes"));
}

#[test]
fn no_piece_of_a_good_file_loads_or_panics() {
    let text = file(
        r#"<Sequence><Scan kinds="é" into="{a}"/><!-- é --><Check if="a &gt; 'é'"/></Sequence>"#,
        "",
    );
    assert!(compile(&text, &[]).is_ok());
    for (cut, _) in text.char_indices().skip(1) {
        assert!(
            compile(&text[..cut], &[]).is_err() && compile(&text[cut..], &[]).is_err(),
            "{cut}"
        );
    }
}
