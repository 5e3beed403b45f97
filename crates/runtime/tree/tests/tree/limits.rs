//! Small files that would make vast trees, and large ones that would take long.

use playalike_scene::{Problem, nearest_name};
use playalike_tree::{Host, Tree};

use crate::rig::{compile, file};

fn numbered(count: usize, one: impl Fn(usize) -> String) -> String {
    (0..count).map(one).collect()
}

fn in_turn(nodes: &str) -> String {
    format!("<Sequence>{nodes}</Sequence>")
}

/// A file that calls a tree of this body so many times.
fn calling(times: usize, ports: &str, body: &str, more: &str) -> String {
    let calls = format!("<SubTree ID=\"A\" {ports}/>").repeat(times);
    file(&in_turn(&calls), &format!("<BehaviorTree ID=\"A\">{body}</BehaviorTree>{more}"))
}

fn settings(nodes: &str) -> String {
    format!("<BehaviorTree ID=\"LearningSettings\">{}</BehaviorTree>", in_turn(nodes))
}

#[test]
fn each_limit_is_named() {
    let long = "x".repeat(60_000);
    let kinds = numbered(600, |index| format!("k{index};"));
    let declared = |ports: &str| {
        format!("<TreeNodesModel><SubTree ID=\"A\">{ports}</SubTree></TreeNodesModel>")
    };
    for (text, limit) in [
        (file(&in_turn(&"<a/>".repeat(100_000)), ""), "100000 elements"),
        (
            file(&format!("<a {}/>", numbered(257, |index| format!("a{index}='' "))), ""),
            "256 attributes",
        ),
        (file(&format!("<a b='{long}{long}'/>"), ""), "64 KB"),
        (calling(1, "", "<StepAside/>", &declared(&"<a/>".repeat(17_000))), "64 KB"),
        (calling(1, "", "<StepAside/>", &settings(&"<a/>".repeat(1001))), "1000 settings"),
        (
            calling(100, "", &format!("<Scan kinds='{kinds}' into='{{all}}'/>"), ""),
            "50000 uses of names",
        ),
        (calling(200, "", &format!("<StepAside name='{long}'/>"), ""), "8 MB of text"),
        (
            calling(1, &format!("v='{long}'"), &in_turn(&"<Act verb='{v}'/>".repeat(200)), ""),
            "8 MB of text",
        ),
        (
            calling(200, "", "<StepAside/>", &declared(&format!("<a name='v' default='{long}'/>"))),
            "8 MB of text",
        ),
        (
            calling(
                200,
                "",
                "<Check if='v'/>",
                &settings(&format!("<Given name='v' value='\"{long}\"'/>")),
            ),
            "8 MB of text",
        ),
    ] {
        let problems = compile(&text, &[]).map(drop).unwrap_err();
        assert!(
            problems[0].cause.ends_with(&format!("over the limit of {limit}")),
            "{}",
            problems[0]
        );
    }
}

#[test]
fn a_file_of_faults_gives_a_hundred_short_problems() {
    let nodes = numbered(150, |index| format!("<N{index}{}/>", "x".repeat(3000)));
    let problems = compile(&file(&in_turn(&nodes), ""), &[]).map(drop).unwrap_err();
    assert_eq!(problems.len(), 100);
    let is_short = |problem: &Problem| problem.cause.len() < 2010 && problem.cause.ends_with("x`");
    assert!(problems.iter().all(is_short));
}

#[test]
fn a_hint_is_sought_only_among_names_of_about_the_right_length() {
    let others = std::iter::repeat_n("a much longer name", 10_000);
    assert_eq!(nearest_name("onoin", others.chain(["onion"])), Some("onion"));
}

#[test]
fn among_thousands_of_variables_a_node_produces_those_that_others_read() {
    let nodes = numbered(3000, |index| {
        format!("<Script code='v{index} := 1; w{index} := v{}'/>", index / 2 * 2)
    });
    let tree = compile(&file(&in_turn(&nodes), ""), &[]).unwrap();
    let produced = tree.nodes().flat_map(|node| &tree.info(node).annotations.produced);
    let names: String = produced.map(|&variable| tree.variable_name(variable).as_str()).collect();
    assert_eq!(names, numbered(1500, |index| format!("v{}", 2 * index)));
}

#[test]
fn only_an_ordinary_file_is_included() {
    let folder = tempfile::tempdir().unwrap();
    let main = folder.path().join("tree.xml");
    std::fs::create_dir(folder.path().join("other")).unwrap();
    std::fs::write(&main, file("<StepAside/>", "<include path='other'/>")).unwrap();
    let problems = Tree::open(&main, Host::default()).unwrap_err();
    assert_eq!(problems[0].cause, "the included `other` is not an ordinary file");
}

#[test]
fn a_file_that_includes_itself_by_way_of_its_parent_folder_is_read_once() {
    let folder = tempfile::tempdir().unwrap();
    let main = folder.path().join("trees/tree.xml");
    std::fs::create_dir(folder.path().join("trees")).unwrap();
    std::fs::write(&main, file("<StepAside/>", "<include path='../trees/tree.xml'/>")).unwrap();
    assert_eq!(Tree::open(&main, Host::default()).unwrap().nodes().len(), 1);
}
