//! What BehaviorTree.CPP 4.10 accepts must load, and take the same branch.

use playalike_scene::recording::Vocabulary;
use playalike_scene::{Entity, EntityId, Folder, Pose, Problem};
use playalike_tree::{Host, Outcome, Status, Tree};

use crate::rig::{Rig, compile, file};

macro_rules! case {
    ($file:literal) => {
        include_str!(concat!("../cases/", $file))
    };
}

/// With a mob in reach.
fn rig(text: &str) -> Rig {
    let body = text.split_once("<BehaviorTree ID=\"Main\">").unwrap().1;
    let mut rig = Rig::new(body.split_once("</BehaviorTree>").unwrap().0);
    rig.scene.insert(Entity::new(EntityId(9), "mob".into(), Pose::default()));
    rig
}

fn succeeds(mut rig: Rig) -> bool {
    let mut results = (0..9).map(|_| rig.tick(Outcome::Done).status);
    results.find(|&status| status != Status::Running) == Some(Status::Success)
}

fn warnings(tree: &Tree) -> String {
    Vec::from_iter(tree.warnings.iter().map(Problem::to_string)).join("\n")
}

#[test]
fn text_and_numbers_meet_as_they_do_there() {
    for text in [
        case!("text-and-numbers/a.xml"),
        case!("text-and-numbers/b.xml"),
        case!("text-and-numbers/c.xml"),
    ] {
        assert!(succeeds(rig(text)), "{text}");
    }
    for (literal, condition) in [
        ("007", "x == 7 && x == '007' && x != '7' && 'room ' .. x == 'room 007'"),
        ("10", "x > 9 && x < '9' && x + 'th' == '10th'"),
        ("True", "y := x; y == 'True' && y != 'true'"),
        ("idle", "x == 'idle' && '2.5' > 2 && 'true' == 1 && 0.1 + 0.2 == 0.3"),
        ("", "n := 1; n = '4'; n + 1 == 5"),
    ] {
        let body = format!(
            r#"<Sequence><SetBlackboard output_key="x" value="{literal}"/><ScriptCondition code="{condition}"/></Sequence>"#
        );
        assert!(succeeds(Rig::new(&body)), "{condition}");
    }
}

#[test]
fn a_word_that_the_tree_itself_sets_is_not_looked_for_in_the_game() {
    let body = r#"<Sequence><SetBlackboard output_key="x" value="idle"/><Script code="y := x == '3' ? 'on' : 'off'"/>
        <ScriptCondition code="x == 'idle' || y == 'off' || y == 'of'"/></Sequence>"#;
    let unknown = Rig::new(body).tree.unknown_names(&Vocabulary::default(), "it");
    assert_eq!(
        Vec::from_iter(unknown.iter().map(|it| &*it.cause)),
        ["the word `of` does not occur in it"]
    );
}

#[test]
fn an_assignment_may_stand_wherever_a_value_may() {
    for text in [
        case!("assignment-in-expression/a.xml"),
        case!("assignment-in-expression/b.xml"),
        case!("assignment-in-expression/c.xml"),
        case!("assignment-in-expression/d.xml"),
        case!("assignment-in-expression/e.xml"),
    ] {
        assert!(succeeds(rig(text)), "{text}");
    }
    for script in [
        "n := 0; n == 0 ? (n = 1) : (n = 2); n == 1",
        "a := b := 3 a + b == 6",
        "n := 0; 0 < (n += 1) < 3 && n == 1",
        "n := 1; true || (n = 0); false && (n += 1); n == 1",
        "it := 1; self := 2; nothing := 3; it + self + nothing == 6",
        "1 == (2 < 3) == 1",
    ] {
        assert!(succeeds(Rig::new(&format!(r#"<ScriptCondition code="{script}"/>"#))), "{script}");
    }
    let counted = r#"<Sequence><RunOnce><Script code="n := 0"/></RunOnce><AlwaysFailure _successIf="n += 1; n == 2"/></Sequence>"#;
    assert_eq!(Rig::new(counted).story(3), ["=> Failure", "=> Success", "=> Failure"]);
}

#[test]
fn any_port_may_name_a_variable() {
    let body = r#"<Sequence><SetBlackboard output_key="result" value="SUCCESS"/><Script code="skips := false"/>
        <Precondition if="false" else="{result}"><AlwaysFailure/></Precondition>
        <Inverter><RunOnce then_skip="{skips}"><AlwaysSuccess/></RunOnce></Inverter></Sequence>"#;
    assert_eq!(Rig::new(body).story(2), ["=> Failure", "=> Failure"]);
    assert!(succeeds(Rig::new(&body.replace("<AlwaysSuccess/>", "<AlwaysFailure/>"))));
}

#[test]
fn what_is_passed_over_there_gets_a_warning() {
    let stray = warnings(&compile(case!("stray-text/tree.xml"), &[]).unwrap());
    assert!(
        stray.starts_with("tree.xml:4: this stands outside any node, and is ignored"),
        "{stray}"
    );
    for (body, beside, warning) in [
        (r#"<AlwaysSuccess _skipif="true" xml:space="x"/>"#, "", "did you mean `_skipIf`?"),
        (r#"<Sleep msec="0ms"/>"#, "", "`msec` is `0ms`, which counts as 0"),
        (r#"<ScriptCondition code="n := 0; n = 1"/>"#, "", "compare with `==`"),
        (
            "<AlwaysSuccess/>",
            "<Notes>for Groot</Notes>",
            "`Notes` means nothing directly in `root`",
        ),
        (
            "<AlwaysFailure/>",
            r#"<BehaviorTree ID="Main"><AlwaysSuccess/></BehaviorTree>"#,
            "only this later one",
        ),
    ] {
        let rig = Rig::with(body, beside, Vec::new());
        assert!(warnings(&rig.tree).contains(warning), "{}", warnings(&rig.tree));
        assert!(succeeds(rig), "{body}");
    }
    let twice = compile(&format!("{}\n<root/>", file("<AlwaysSuccess/>", "")), &[]).unwrap();
    assert!(warnings(&twice).starts_with("tree.xml:3: this stands outside"));
}

#[test]
fn a_file_may_lack_its_stamp_replace_an_included_tree_and_be_in_latin_1() {
    let main = b"<root main_tree_to_execute='Main'><!-- caf\xe9 --><include path='more.xml'/>
        <BehaviorTree ID='Main'><SubTree ID='Is' speed='3' mode='calm'/></BehaviorTree>
        <BehaviorTree ID='Is'><ScriptCondition code='speed == 3 &amp;&amp; mode'/></BehaviorTree></root>";
    let more =
        b"<root BTCPP_format='4.0'><BehaviorTree ID='Is'><AlwaysFailure/></BehaviorTree></root>";
    let files = [("tree.xml", &main[..]), ("more.xml", &more[..])];
    let tree = Tree::load(Folder::Memory(&files), "tree.xml", Host::default()).unwrap();
    assert_eq!(
        Vec::from_iter(tree.nodes().map(|node| &*tree.info(node).tag)),
        ["SubTree", "ScriptCondition"]
    );
    assert!(tree.document.text.contains("caf\u{e9}"));
}

#[test]
fn a_fault_in_a_call_is_reported_at_the_call() {
    let quest = include_str!("../../../../../games/quest/behaviors/tree.xml");
    let call = r#"verb="gather" target="{target}""#;
    let line_of = |piece| 1 + quest[..quest.find(piece).unwrap()].matches('\n').count();
    let inner = r#"<Act verb="{verb}" target="{target}"/>"#;
    for (old, new, words) in [
        (call, r#"verb="gather" target="{targt}""#, "`targt`\n  help: did you mean `target`?"),
        (call, r#"verb="gather" targt="{target}""#, "did you mean `target` for `targt`?"),
        (call, r#"verb="gather""#, "this call does not pass `target`"),
        (call, r#"vreb="gather" target="{target}""#, "did you mean `verb` for `vreb`?"),
        (call, r#"target="{target}""#, "this call does not pass `verb`"),
        (call, r#"verb="{target}" target="{target}""#, "this passes a variable"),
        (call, r#"verb="gather" target="{things}""#, "`things` is one value here, but a list"),
        (inner, r#"<Act verb="{verb}" target="{targt}"/>"#, "did you mean `target`?"),
        (inner, r#"<Act verb="{vreb}" target="{target}"/>"#, "did you mean `verb`?"),
    ] {
        let problems = compile(&quest.replacen(old, new, 1), &[]).unwrap_err();
        let [problem] = &problems[..] else { panic!("{problems:?}") };
        assert!(
            problem.line == Some(line_of(old)) && problem.to_string().contains(words),
            "{new}: {problem}"
        );
    }
}
