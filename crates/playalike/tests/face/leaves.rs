use std::sync::atomic::{AtomicU32, Ordering};

use playalike::{
    Dial, Dials, EntityId, Leaf, LeafType, Model, Outcome, SelfCheck, Status, Turn, Value,
};

use crate::{HERO, model, tick, xml};

struct With<F>(F);

impl<F: Fn(&mut Turn<'_, '_>) -> Status + Send + Sync + 'static> Leaf for With<F> {
    fn tick(&self, turn: &mut Turn<'_, '_>) -> Status {
        self.0(turn)
    }
}

fn leaf(
    name: &str,
    tick: impl Fn(&mut Turn<'_, '_>) -> Status + Send + Sync + 'static,
) -> LeafType {
    LeafType::new(name, With(tick))
}

/// The stand-ins take the nearest coin, which is 1, or by their preference 2. The game's own leaf takes the hero.
fn with_stand_ins(leaves: &[LeafType]) -> Model {
    let tree = xml(
        r#"<Sequence><Find into="{it}"/><Grab what="{it}"/></Sequence>"#,
        r#"<BehaviorTree ID="Find_StandIn"><Sequence><Scan kinds="coin" into="{all}"/>
             <SetPreference name="other"><SetFromList list="{all}" into="{into}"/></SetPreference></Sequence></BehaviorTree>
           <BehaviorTree ID="Grab_StandIn"><LearnedDelay name="pause"><Act verb="grab" target="{what}"/></LearnedDelay></BehaviorTree>"#,
    );
    let numbers = r#"{"playalike_model": 1, "preset": "default", "tree_crc32": null, "stuck_after": 60,
        "trained_on": {"game": "coins", "traces": 1, "actions": 1, "groups": []}, "modifiers": [
        {"id": "other", "calls": ["Find"], "form": "choice", "occasions": 1, "interventions": 1, "policy": {"weights": {}}},
        {"id": "pause", "calls": ["Grab"], "form": "pause", "occasions": 1, "interventions": 1, "policy": {"weights": {}}}]}"#;
    Model::from_bytes(&[("tree.xml", tree.as_bytes()), ("model.json", numbers.as_bytes())], leaves)
        .unwrap()
}

fn own_leaves() -> [LeafType; 2] {
    let find = leaf("Find", |turn| {
        turn.set_output("into", Value::Entity(HERO));
        Status::Success
    });
    [find, leaf("Grab", |turn| turn.act("grab".into(), turn.input("what").entity()))]
}

/// The tick of the first order, and its target.
fn first_order(model: &Model, other: Dial, pause: Dial) -> (usize, EntityId) {
    let mut dials = Dials::default();
    dials.modifiers.extend([("other".into(), other), ("pause".into(), pause)]);
    let mut agent = model.tuned(dials).unwrap().agent(HERO, 1);
    (0..20).find_map(|index| Some((index, tick(&mut agent, Outcome::Done).order?.target?))).unwrap()
}

#[test]
fn a_games_leaf_plays_with_the_pause_and_the_preference_that_its_stand_in_learned() {
    let (own, stand_ins) = (with_stand_ins(&own_leaves()), with_stand_ins(&[]));
    assert_eq!(first_order(&stand_ins, Dial::Off, Dial::Pinned(0.5)), (5, EntityId(1)));
    assert_eq!(first_order(&own, Dial::Off, Dial::Off), (0, HERO));
    assert_eq!(first_order(&own, Dial::Off, Dial::Pinned(0.5)), (5, HERO));
    assert_eq!(first_order(&own, Dial::Pinned(1.0), Dial::Pinned(0.5)), (5, EntityId(2)));
}

#[test]
fn a_game_that_gives_some_leaves_hears_of_those_that_it_does_not() {
    let warnings = with_stand_ins(&own_leaves()[..1]).warnings().to_vec();
    assert_eq!(
        Vec::from_iter(warnings.iter().map(ToString::to_string)),
        ["tree.xml:2: the game gives no leaf `Grab`, so its stand-in plays"]
    );
}

#[test]
fn the_self_check_names_the_leaves_with_hidden_state_and_no_other() {
    let (calls, dice) = (AtomicU32::new(0), AtomicU32::new(0));
    let honest = leaf("Honest", |turn| {
        turn.state()[0] += 1;
        turn.act("wave".into(), None)
    });
    let timer = leaf("Timer", move |_| (calls.fetch_add(1, Ordering::Relaxed) != 4).into());
    let roller = leaf("Roller", move |turn| {
        turn.set_output("into", Value::Number(dice.fetch_add(1, Ordering::Relaxed).into()));
        Status::Success
    });
    let check = SelfCheck::default();
    let leaves =
        [honest.state(1).verb("wave"), timer, roller.output("into")].map(|leaf| check.watch(leaf));
    let mut agent =
        model("<Sequence>\n<Roller into=\"{roll}\"/>\n<Timer/>\n<Honest/></Sequence>", &leaves)
            .agent(HERO, 1);
    assert!((0..10).filter(|_| tick(&mut agent, Outcome::Done).order.is_some()).count() > 5);
    assert_eq!(
        Vec::from_iter(check.problems().iter().map(|problem| (problem.line.unwrap(), problem.cause.clone()))),
        [
            (3, "the leaf `Roller` has hidden state: ticked twice from one snapshot, it wrote different outputs or state".into()),
            (4, "the leaf `Timer` has hidden state: ticked twice from one snapshot, it gave Failure and then Success".into()),
        ]
    );
}
