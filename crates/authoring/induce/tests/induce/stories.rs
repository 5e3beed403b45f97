//! These players, this tree, or these proposals.

use playalike_induce::grow::{Growth, grow};
use playalike_learn::{Options, Traces};
use playalike_scene::recording::Recording;
use playalike_tree::modifiers::Modifier;
use playalike_tree::{Preset, Tree};

use crate::world::{agreement, branch, choice, induced, model, play, tree};

fn heal() -> String {
    branch("eat", "herb", ["self.health < 30", "", ""])
}

fn fight() -> String {
    branch("attack", "wolf", ["", "", ""])
}

fn following(xml: &str) -> Vec<Recording> {
    let known = model(xml);
    play(8, 150, |_, scene, _| choice(&known, scene))
}

fn grown(xml: &str, recordings: &Vec<Recording>) -> Growth {
    let tree = Tree::read("tree.xml".as_ref(), xml.as_bytes(), &[]).unwrap();
    let traces = Traces::new(recordings, &tree.settings, &mut Vec::new()).unwrap();
    let options = Options { preset: Preset::Default, modifiers: Modifier::ALL.into() };
    grow(&tree, &traces, &options, &Default::default()).unwrap()
}

#[test]
fn a_threshold_is_round_named_in_words_and_doubted_as_a_rule() {
    let found = induced(&following(&tree(&[
        heal(),
        branch("take", "chest", ["", "it.open", ""]),
        fight(),
    ])));
    assert!(
        found
            .xml
            .contains(r#"<Check name="the hero has under 30 health" if="self.health &lt; 30"/>"#),
        "{}",
        found.xml
    );
    assert!(
        found.xml.contains(
            "from 8 of 8 players studied. Where the tree would do it, players did in 100%"
        )
    );
    assert!(
        found
            .advice
            .iter()
            .any(|it| it.contains("“eat herb” without “the hero has under 30 health”")),
        "{:?}",
        found.advice
    );
    assert_eq!(found.branches, 3);
}

#[test]
fn a_habit_of_pure_chance_and_one_player_s_quirk_get_no_condition() {
    let [eating, fighting] =
        [branch("eat", "herb", [""; 3]), fight()].map(|it| model(&tree(&[it])));
    let quirky = model(&tree(&[heal(), fight()]));
    let recordings = play(10, 200, |player, scene, random| match player {
        0 => choice(&quirky, scene),
        _ => choice(if random.unit() < 0.25 { &eating } else { &fighting }, scene),
    });
    let xml = induced(&recordings).xml;
    assert!(!xml.contains("<Check") && !xml.contains("<Filter"), "{xml}");
    assert!(xml.find("attack wolf") < xml.find("eat herb"));
}

#[test]
fn the_order_of_the_files_changes_nothing_and_few_players_are_remarked_on() {
    let mut recordings = following(&tree(&[heal(), fight()]));
    let first = induced(&recordings);
    recordings.reverse();
    assert_eq!(first.xml, induced(&recordings).xml);
    recordings.truncate(2);
    let asks_for_players =
        |advice: &[String]| advice.iter().any(|it| it.starts_with("Record at least 5 players"));
    assert!(asks_for_players(&induced(&recordings).advice) && !asks_for_players(&first.advice));
}

#[test]
fn growing_adds_a_missing_branch_a_check_and_a_key_and_keeps_every_line() {
    let truth = tree(&[
        heal(),
        branch("take", "chest", ["self.armed", "", ""]),
        branch("attack", "wolf", ["", "", "it.size"]),
    ]);
    let written = tree(&["    <!-- Mine. -->\n".into(), branch("take", "chest", [""; 3]), fight()]);
    for written in [written.replace('\n', "\r\n"), written] {
        let growth = grown(&written, &following(&truth));
        let (xml, titles) =
            (growth.grown(), Vec::from_iter(growth.proposals.iter().map(|it| &*it.title)));
        assert_eq!(titles.len(), 3, "{titles:?}");
        assert!(
            titles.contains(&"Pass over “take chest” when the hero is not armed"),
            "{titles:?}"
        );
        assert!(agreement(&model(&truth), &model(&xml)) > 0.98, "{xml}");
        let mut rest = xml.chars();
        assert!(written.chars().all(|letter| rest.any(|it| it == letter)));
        assert_eq!(
            xml.matches('\r').count() > 0,
            xml.matches("\r\n").count() == xml.lines().count()
        );
        for proposal in &growth.proposals {
            model(&growth.with([proposal]));
        }
    }
}

#[test]
fn a_check_that_players_ignore_under_a_condition_gets_that_condition() {
    let truth =
        tree(&[branch("eat", "herb", ["self.health < 30 || self.gold >= 40", "", ""]), fight()]);
    let growth = grown(&tree(&[heal(), fight()]), &following(&truth));
    assert!(agreement(&model(&truth), &model(&growth.grown())) > 0.99, "{}", growth.grown());
}

#[test]
fn a_tree_that_is_right_gets_no_proposal() {
    let truth = tree(&[heal(), fight()]);
    assert_eq!(grown(&truth, &following(&truth)).grown(), truth);
}

#[test]
fn new_branches_keep_their_order_and_their_own_conditions_under_the_designers_guard() {
    let fights = branch("attack", "wolf", ["self.health >= 60", "", ""]);
    let eats = branch("eat", "herb", ["self.health >= 30", "", ""]);
    let truth = tree(&[fights, eats, branch("use", "door", [""; 3])]);
    let written = tree(&[fight()])
        .replace("<Fallback>", r#"<ReactiveSequence><Check if="self.gold >= 0"/><Fallback>"#)
        .replace("</Fallback>", "</Fallback></ReactiveSequence>");
    let xml = grown(&written, &following(&truth)).grown();
    assert!(agreement(&model(&truth), &model(&xml)) > 0.98, "{xml}");
    assert!(xml.find("self.gold >= 0") < xml.find("eat herb"), "{xml}");
}
