//! Includes, version 3, and what a tree may leave to be defined elsewhere.

use playalike_scene::{Folder, Problem};
use playalike_tree::{Host, NodeId, Tree, UnknownRole};

use crate::rig::{compile, file};

fn load(files: &[(&str, &str)], allows_unknown: bool) -> Result<Tree, String> {
    let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_bytes())).collect();
    let host = Host { allows_unknown, ..Host::default() };
    Tree::load(Folder::Memory(&files), files[0].0, host)
        .map_err(|problems| problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))
}

fn types(tree: &Tree) -> String {
    tree.nodes().map(|node| tree.written_type(node)).collect::<Vec<_>>().join(" ")
}

const MAIN: &str = r#"<root BTCPP_format="4">
  <include path="./parts/a.xml"/>
  <include path="parts\b.xml"/>
  <BehaviorTree ID="Main">
    <Sequence><SubTree ID="A"/><SubTree ID="B"/></Sequence>
  </BehaviorTree>
  <TreeNodesModel><SubTree ID="A"/></TreeNodesModel>
</root>"#;
const A: &str = r#"<root BTCPP_format="4"><include path="b.xml"/><include path="../main.xml"/>
  <BehaviorTree ID="A"><SubTree ID="B" verb="hop"/></BehaviorTree></root>"#;
const B: &str = r#"<root BTCPP_format="4">

  <BehaviorTree ID="B">
    <Act verb="{verb}"/>
  </BehaviorTree>
  <TreeNodesModel><SubTree ID="B"><input_port name="verb" default="skip"/></SubTree></TreeNodesModel>
</root>"#;

#[test]
fn included_files_are_read_once_each_and_make_a_text_that_stands_alone() {
    let tree = load(&[("main.xml", MAIN), ("parts/a.xml", A), ("parts/b.xml", B)], false).unwrap();
    assert_eq!(types(&tree), "Sequence A B Act B Act");
    assert_eq!(tree.info(NodeId::ROOT).annotations.verbs, ["hop".into(), "skip".into()]);
    assert_eq!(tree.place(NodeId::ROOT), "line 5 of main.xml");
    assert_eq!(tree.place(tree.nodes().last().unwrap()), "line 4 of b.xml");
    let text = &tree.document.text;
    assert_eq!(types(&compile(text, &[]).unwrap()), types(&tree));
    assert_eq!(text.matches("<TreeNodesModel>").count(), 1);
}

#[test]
fn a_fault_in_an_included_file_is_named_there() {
    let with_b = |b: &str| {
        load(&[("main.xml", MAIN), ("parts/a.xml", A), ("parts/b.xml", b)], false).unwrap_err()
    };
    assert!(
        with_b(&B.replace("<Act ", "<Atc ")).starts_with("parts/b.xml:4: unknown node type `Atc`")
    );
    assert!(
        with_b(&B.replace("</root>", "")).starts_with("parts/b.xml:1: `<root>` is never ended")
    );
    assert!(
        with_b(&B.replace("<Act ", "<SubTree ID=\"Z\" "))
            .starts_with("parts/b.xml:4: no tree has the ID `Z`")
    );
    let missing = load(&[("main.xml", MAIN), ("parts/a.xml", A)], false).unwrap_err();
    assert!(
        missing.starts_with("main.xml:3: the included file `parts\\b.xml` is missing"),
        "{missing}"
    );
}

#[test]
fn version_3_is_rewritten_as_version_4_line_for_line() {
    let old = r#"<root main_tree_to_execute="Main">
  <BehaviorTree ID="Main">
    <SequenceStar>
      <SetBlackboard value="hi" output_key="mine"/>
      <SubTree ID="Say" word="mine"/>
      <SubTreePlus ID="Say" word="literal" __autoremap="0"/>
      <Control ID="Parallel" success_threshold="1"><Rest/><SubTree ID="Rest" __shared_blackboard="true"/></Control>
    </SequenceStar>
  </BehaviorTree>
  <BehaviorTree ID="Say"><Check if="word"/></BehaviorTree>
  <BehaviorTree ID="Rest"><AlwaysSuccess/></BehaviorTree>
</root>"#;
    let new = old
        .replace("<root", "<root BTCPP_format=\"4\"")
        .replace("SequenceStar", "SequenceWithMemory")
        .replace("word=\"mine\"", "word=\"{mine}\"")
        .replace("SubTreePlus", "SubTree")
        .replace("__autoremap", "_autoremap")
        .replace("__shared_blackboard", "_autoremap")
        .replace("success_threshold", "success_count")
        .replace("<Rest/>", "<SubTree ID=\"Rest\"/>");
    assert_eq!(compile(old, &[]).unwrap().document.text, new);
    assert_eq!(compile(&new, &[]).unwrap().document.text, new);
}

#[test]
fn what_is_defined_elsewhere_is_listed_if_that_is_allowed() {
    let text = file(
        r#"<RoundRobin _while="is_on"><Rate hz="1"><Plan into="{path}"/></Rate><Action ID="Plan"/>
           <MoveTo goal="{path}"/><SubTree ID="Dock"/><Repeat num_cycles="{path}"><StepAside/></Repeat></RoundRobin>"#,
        "",
    );
    let unknown = load(&[("tree.xml", &text)], true).unwrap().unknown;
    let listed: Vec<_> = unknown.iter().map(|unknown| (unknown.role, &*unknown.name)).collect();
    use UnknownRole::*;
    assert_eq!(
        listed,
        [
            (Leaf, "MoveTo"),
            (Leaf, "Plan"),
            (Decorator, "Rate"),
            (Control, "RoundRobin"),
            (SubTree, "Dock"),
            (Variable, "is_on")
        ]
    );
    assert!(
        load(&[("tree.xml", &text)], false)
            .unwrap_err()
            .contains("<BehaviorTree ID=\"Plan_StandIn\">")
    );
    let slip = text.replace("num_cycles", "num_cylces");
    assert!(
        load(&[("tree.xml", &slip)], true)
            .unwrap_err()
            .contains("`Repeat` has no port `num_cylces`")
    );
}
