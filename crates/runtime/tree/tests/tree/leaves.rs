use playalike_scene::{EntityId, Point, Value};
use playalike_tree::{Leaf, LeafType, Movement, Order, Outcome, Status, Turn};

use crate::rig::Rig;

fn order(verb: &str, target: u32) -> Option<Order> {
    Some(Order::new(verb.into(), Some(EntityId(target))))
}

fn goal(movement: Movement) -> Point {
    let Movement::Toward { point, .. } = movement else { panic!("{movement:?} goes nowhere") };
    point
}

fn after_picking(nodes: &str) -> String {
    format!(
        r#"<Sequence><Scan kinds="coin" into="{{coins}}"/><SetFromList list="{{coins}}" into="{{coin}}"/>{nodes}</Sequence>"#
    )
}

#[test]
fn scan_filter_and_set_from_list_pick_a_target() {
    let picks = |scan: &str, keep: &str, lowest: &str| {
        let mut rig = Rig::new(&format!(
            r#"<Sequence><Scan kinds="coin; hero" {scan} into="{{all}}"/><Filter list="{{all}}" keep="{keep}" into="{{good}}"/>
               <SetFromList list="{{good}}" lowest="{lowest}" into="{{coin}}"/><Act verb="take" target="{{coin}}"/></Sequence>"#
        ));
        rig.tick(Outcome::Done).request.order
    };
    assert_eq!(picks("", "true", ""), order("take", 2), "the nearest, and never the actor");
    assert_eq!(picks("", "it.worth != 2", ""), order("take", 3));
    assert_eq!(picks("", "true", "it.worth"), order("take", 1));
    assert_eq!(picks("", "true", "it.worth == 2"), order("take", 3), "a tie goes to the nearer");
    assert_eq!(picks("within=\"7\"", "true", "it.worth"), order("take", 2));
    assert_eq!(picks("capacity=\"1\"", "true", "-it.worth"), order("take", 2));
    assert_eq!(picks("", "false", ""), None);
}

#[test]
fn a_filter_succeeds_on_an_empty_result() {
    let mut rig = Rig::new(
        r#"<Sequence><Scan kinds="coin" into="{coins}"/><Check if="coins == 3"/>
           <Filter list="{coins}" keep="false" into="{coins}"/><Check if="coins == 0"/></Sequence>"#,
    );
    assert_eq!(rig.tick(Outcome::Done).status, Status::Success);
}

#[test]
fn the_papers_advance_follows_a_target_that_moves() {
    let mut rig = Rig::new(&after_picking(
        r#"<ReactiveFallback><InRange target="{coin}"/>
           <ReactiveSequence><SetControlVar value="coin.position" into="{place}"/><MoveTo target="{place}"/></ReactiveSequence>
           </ReactiveFallback>"#,
    ));
    for x in [3.0, 5.0] {
        rig.scene.get_mut(EntityId(2)).unwrap().pose.position.x = x;
        assert_eq!(goal(rig.tick(Outcome::Done).request.movement), Point::new(x, 0.0));
    }
    rig.scene.get_mut(EntityId(0)).unwrap().pose.position.x = 4.0;
    let arrived = rig.tick(Outcome::Done);
    assert_eq!((arrived.status, arrived.request.movement), (Status::Success, Movement::Stay));
}

#[test]
fn an_action_ends_the_tick_and_runs_until_the_game_answers() {
    let mut rig = Rig::new(&after_picking(
        r#"<Act verb="open" target="{coin}"/><Act verb="take" target="{coin}"/>"#,
    ));
    assert_eq!(rig.tick(Outcome::Done).request.order, order("open", 2));
    let waiting = rig.tick(Outcome::Running).request;
    assert_eq!((waiting.order, waiting.keeps_acting), (None, true));
    assert_eq!(rig.tick(Outcome::Done).request.order, order("take", 2));
    assert_eq!(
        rig.tick(Outcome::Done).request.order,
        order("open", 2),
        "no tick is lost in starting again"
    );
    assert_eq!(
        rig.tick(Outcome::Failed).request.order,
        order("open", 2),
        "after a failure it chooses again"
    );
}

#[test]
fn an_action_fails_when_its_target_vanishes_and_a_move_when_it_is_refused() {
    let or_else = |leaf: &str| {
        Rig::new(&format!("<Fallback>{}<Act verb=\"shrug\"/></Fallback>", after_picking(leaf)))
    };
    let shrug = Some(Order::new("shrug".into(), None));
    let mut rig = or_else(r#"<Act verb="take" target="{coin}"/>"#);
    rig.tick(Outcome::Done);
    rig.scene.remove(EntityId(2));
    assert_eq!(rig.tick(Outcome::Running).request.order, shrug);
    let mut rig = or_else(r#"<MoveTo target="{coin}"/>"#);
    assert_eq!(rig.tick(Outcome::Done).request.order, None);
    assert_eq!(rig.tick(Outcome::Failed).request.order, shrug);
}

#[test]
fn a_parallel_selector_gives_one_order_a_tick_and_may_move_meanwhile() {
    let mut rig = Rig::new(&after_picking(
        r#"<ParallelSelector policy="FailureOnOne">
           <Act verb="wave" target="{coin}"/><Act verb="shout" target="{coin}"/><MoveTo target="{coin}"/></ParallelSelector>"#,
    ));
    let intent = rig.tick(Outcome::Done).request;
    assert_eq!((intent.order, goal(intent.movement)), (order("wave", 2), Point::new(3.0, 0.0)));
    assert_eq!(rig.tick(Outcome::Done).request.order, order("shout", 2));
}

#[test]
fn wait_until_runs_and_may_make_room() {
    let mut rig = Rig::new(r#"<WaitUntil if="count(coin) == 2" make_room="true"/>"#);
    let waiting = rig.tick(Outcome::Done);
    assert_eq!((waiting.status, waiting.request.movement), (Status::Running, Movement::Aside));
    rig.scene.remove(EntityId(1));
    assert_eq!(rig.tick(Outcome::Done).status, Status::Success);
}

#[test]
fn a_call_can_pass_a_verb_and_a_rule_to_a_subtree() {
    let subtree = r#"<BehaviorTree ID="Do"><Sequence><Scan kinds="{kind}" into="{all}"/>
        <Filter list="{all}" keep="{rule}" into="{all}"/><SetFromList list="{all}" into="{one}"/>
        <Act verb="{verb}" target="{one}"/></Sequence></BehaviorTree>
        <TreeNodesModel><SubTree ID="Do"><input_port name="kind" default="coin"/></SubTree></TreeNodesModel>"#;
    let mut rig =
        Rig::with(r#"<SubTree ID="Do" verb="polish" rule="it.worth == 1"/>"#, subtree, Vec::new());
    assert_eq!(rig.tick(Outcome::Done).request.order, order("polish", 1));
}

#[test]
fn custom_leaves_read_and_write_ports_and_act() {
    struct Richest;
    impl Leaf for Richest {
        fn tick(&self, turn: &mut Turn<'_, '_>) -> Status {
            let richest = turn.scene().of_kind("coin".into()).last().unwrap().id();
            turn.set_output("into", Value::Entity(richest));
            Status::Success
        }
    }
    struct Grab;
    impl Leaf for Grab {
        fn tick(&self, turn: &mut Turn<'_, '_>) -> Status {
            turn.act("grab".into(), turn.input("target").entity())
        }
    }
    let custom = vec![
        LeafType::new("Richest", Richest).output("into"),
        LeafType::new("Grab", Grab).input("target").verb("grab"),
    ];
    let mut rig = Rig::with(
        r#"<Sequence><Richest into="{coin}"/><Action ID="Grab" target="{coin}"/></Sequence>"#,
        "",
        custom,
    );
    assert_eq!(rig.tick(Outcome::Done).request.order, order("grab", 3));
    assert!(rig.tick(Outcome::Running).request.keeps_acting);
}
