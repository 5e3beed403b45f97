//! Fights that take time, and targets that others take.

use playalike_learn::Options;
use playalike_tree::{Preset, Tree};

use crate::story::{Story, go_and, tree};

fn hunter() -> Tree {
    tree(
        r#"<Sequence>
             <Scan kinds="wolf" into="{found}"/><SetFromList name="nearest" list="{found}" into="{target}"/>
             <Sequence name="fight">
               <MoveTo target="{target}"/><Act name="attack" verb="attack" target="{target}"/>
               <WaitUntil name="it is dead" if="target.kind == 'corpse'"/>
               <Act name="loot" verb="loot" target="{target}"/>
             </Sequence>
           </Sequence>"#,
    )
}

/// The player attacks one wolf, sets off for another after two seconds, and attacks that.
fn two_fights() -> Story {
    let story =
        Story::new().put(0, 1, "wolf", [0, 0]).put(0, 2, "wolf", [5, 0]).act(0, "attack", 1);
    (1..=5)
        .fold(story, |story, x| story.put(21 + x as usize, 0, "hero", [x, 0]))
        .act(26, "attack", 2)
}

#[test]
fn a_player_who_sees_a_fight_out_and_leaves_the_corpse_has_not_broken_off() {
    let steps = two_fights().put(20, 1, "corpse", [0, 0]).explain(&hunter());
    assert_eq!(steps[1], "Suppress above loot");
}

#[test]
fn nor_has_one_who_leaves_it_at_once_for_what_the_kill_made_more_urgent() {
    let tree = tree(&format!(
        r#"<Fallback>
             <Sequence name="report"><Check if="self.has_won"/>{}</Sequence>
             <Sequence name="work"><Sequence name="task"><Sequence name="fight">{}
               <WaitUntil if="target.kind == 'corpse'"/>
               <Sequence name="loot"><Check name="it is theirs" if="true"/><MoveTo target="{{target}}"/><Act verb="loot" target="{{target}}"/></Sequence>
             </Sequence></Sequence></Sequence>
           </Fallback>"#,
        go_and("talk", "miller"),
        go_and("attack", "wolf"),
    ));
    for reaction in 1..6 {
        let story =
            Story::new().put(0, 1, "wolf", [0, 0]).put(0, 2, "miller", [5, 0]).act(0, "attack", 1);
        let story = story.put(20, 1, "corpse", [0, 4]).set(20, 0, "has_won", true);
        let story = (1..=5)
            .fold(story, |story, x| story.put(20 + reaction + x as usize, 0, "hero", [x, 0]));
        let steps = story.act(26 + reaction, "talk", 2).explain(&tree);
        assert!(steps[1].starts_with("Suppress above loot"), "{reaction}: {steps:?}");
    }
}

#[test]
fn a_player_who_leaves_a_fight_restarts_when_they_set_off() {
    let (.., samples) = two_fights().adapt(&hunter(), &Options::new(Preset::Default));
    assert_eq!(
        two_fights().explain(&hunter())[1],
        "RestartCaller above fight, SetPreference above nearest"
    );
    let restart =
        samples.iter().find(|sample| sample.intervened() && sample.exposure.0 > 0.0).unwrap();
    assert!(((restart.time + restart.pause()).0 - 2.0).abs() < 0.11);
}

#[test]
fn a_target_that_is_lost_before_the_player_could_reach_it_was_not_passed_over() {
    let wolves =
        Story::new().put(0, 1, "wolf", [3, 0]).put(0, 2, "wolf", [0, 6]).put(0, 3, "wolf", [0, -9]);
    let choice = |story: Story| {
        let (.., samples) =
            story.act(30, "attack", 2).adapt(&hunter(), &Options::new(Preset::Default));
        (samples[0].situation.alternatives.len(), samples[0].is_moot)
    };
    let set_off = wolves.put(1, 0, "hero", [0, 1]);
    assert_eq!(choice(set_off.clone()), (3, false));
    assert_eq!(choice(set_off.clone().put(5, 3, "corpse", [0, -9])), (2, false));
    assert_eq!(
        choice(set_off.clone().put(25, 3, "corpse", [0, -9])),
        (3, false),
        "there was time to get it"
    );
    assert_eq!(choice(set_off.put(8, 1, "corpse", [3, 0])), (3, true), "the tree's own pick");
}
