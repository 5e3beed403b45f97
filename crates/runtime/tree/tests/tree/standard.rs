//! What the comparison with BehaviorTree.CPP cannot show: timers, the nodes that its binding
//! lacks, and where we differ on purpose. A tick takes 100 ms.

use playalike_scene::EntityId;
use playalike_tree::Outcome;

use crate::rig::Rig;

fn story(body: &str, ticks: usize) -> String {
    let body = body.replace('[', "<Probe id=\"").replace(']', "\"/>");
    let gives =
        |body: String, status| body.replace(&format!(":{status}"), &format!("\" gives=\"{status}"));
    Rig::new(&"RSF".chars().fold(body, gives)).story(ticks).join(", ").replace("=> ", "")
}

#[test]
fn timers_keep_the_callers_time() {
    assert_eq!(story(r#"<Sleep msec="200"/>"#, 4), "Running, Running, Success, Running");
    assert_eq!(story(r#"<Sleep msec="0"/>"#, 1), "Success");
    assert_eq!(
        story(r#"<Delay delay_msec="150">[a:RF]</Delay>"#, 5),
        "Running, Running, a Running, a Failure, Running"
    );
    assert_eq!(
        story(r#"<Timeout msec="200">[a:R]</Timeout>"#, 4),
        "a Running, a Running, halt-a Failure, a Running"
    );
    assert_eq!(story(r#"<Timeout msec="200">[a:RS]</Timeout>"#, 2), "a Running, a Success");
    assert_eq!(story(r#"<Timeout msec="0">[a:R]</Timeout>"#, 3), "a Running, a Running, a Running");
}

#[test]
fn a_number_may_come_from_a_variable_and_the_node_fails_if_it_is_none() {
    let repeat = |value: &str| {
        story(
            &format!(
                r#"<Sequence><Script code="n := {value}"/><Repeat num_cycles="{{n}}">[a:S]</Repeat></Sequence>"#
            ),
            2,
        )
    };
    assert_eq!(repeat("2"), "a Running, a Success");
    assert_eq!(repeat("'two'"), "Failure, Failure");
}

#[test]
fn try_catch_runs_its_last_child_after_a_failure_or_if_asked_a_halt() {
    assert_eq!(story("<TryCatch>[a:S][b:RS][catch:S]</TryCatch>", 2), "a b Running, b Success");
    assert_eq!(
        story("<TryCatch>[a:F][b:S][catch:RS]</TryCatch>", 2),
        "a catch Running, catch Failure"
    );
    let halted = |port: &str| {
        story(
            &format!(
                "<ReactiveSequence>[guard:SF]<TryCatch {port}>[a:R][catch:R]</TryCatch></ReactiveSequence>"
            ),
            2,
        )
    };
    assert_eq!(halted(""), "guard a Running, guard halt-a Failure");
    assert_eq!(
        halted(r#"catch_on_halt="true""#),
        "guard a Running, guard halt-a catch halt-catch Failure"
    );
}

#[test]
fn a_node_that_has_finished_or_was_halted_starts_afresh() {
    assert_eq!(story("<IfThenElse>[if:FS][then:S]</IfThenElse>", 2), "if Failure, if then Success");
    assert_eq!(
        story("<WhileDoElse>[if:SF][then:R][else:S]</WhileDoElse>", 2),
        "if then Running, if halt-then else Success"
    );
    let guarded = r#"<ReactiveSequence>[guard:SFS]<Precondition if="!done"><Probe id="a" gives="R" _onHalted="done := true"/></Precondition></ReactiveSequence>"#;
    assert_eq!(story(guarded, 3), "guard a Running, guard halt-a Failure, guard Failure");
}

#[test]
fn a_halt_reaches_below_a_node_that_waits_for_an_update() {
    let body = r#"<ReactiveSequence><RunOnce><Script code="x := 1"/></RunOnce>[guard:SFS]<WaitValueUpdate entry="x">[a:R]</WaitValueUpdate></ReactiveSequence>"#;
    assert_eq!(story(body, 3), "guard a Running, guard halt-a Failure, guard Running");
}

#[test]
fn an_entry_that_is_unset_reads_as_nothing_and_is_no_update() {
    let body = r#"<Sequence><SetBlackboard value="5" output_key="x"/><Check if="x == 5"/><UnsetBlackboard key="x"/>
        <Check if="!exists(x)"/><Inverter><WasEntryUpdated entry="{x}"/></Inverter></Sequence>"#;
    assert_eq!(story(body, 1), "Success");
}

#[test]
fn a_blackboard_check_is_made_on_every_tick() {
    let body = r#"<ReactiveSequence><Script code="n := exists(n) ? n + 1 : 1"/>
        <BlackboardCheckInt value_A="{n}" value_B="1" return_on_mismatch="SUCCESS">[a:R]</BlackboardCheckInt></ReactiveSequence>"#;
    assert_eq!(story(body, 2), "a Running, halt-a Success");
}

#[test]
fn a_loop_goes_through_a_list_of_entities_or_the_items_of_a_word() {
    let mut rig = Rig::new(
        r#"<Sequence><Scan kinds="coin" into="{coins}"/><LoopInt queue="{coins}" value="{coin}"><Act verb="count" target="{coin}"/></LoopInt></Sequence>"#,
    );
    let targets: Vec<_> =
        (0..6).filter_map(|_| rig.tick(Outcome::Done).request.order?.target).collect();
    assert_eq!(targets, [2, 3, 1].map(EntityId));
    let body = r#"<Sequence><Script code="all := 'a;' .. 'b' + 'c'"/><LoopString queue="{all}" value="{id}" if_empty="FAILURE"><Probe id="{id}" gives="S"/></LoopString></Sequence>"#;
    assert_eq!(story(body, 3), "a Running, bc Running, Failure");
}

#[test]
fn a_given_stands_for_an_enum_or_for_what_the_game_would_set() {
    let settings = r#"<BehaviorTree ID="LearningSettings"><Sequence>
        <Given name="FEW" value="2"/><Given name="MANY" value="3"/><Given name="coins" value="count(coin)"/></Sequence></BehaviorTree>
        <BehaviorTree ID="Inner"><Check if="coins == FEW"/></BehaviorTree>"#;
    let body = r#"<Switch2 variable="{coins}" case_1="FEW" case_2="MANY"><SubTree ID="Inner"/><AlwaysFailure/><Sleep msec="900"/></Switch2>"#;
    let mut rig = Rig::with(body, settings, Vec::new());
    assert_eq!(rig.story(1), ["=> Failure"]);
    rig.scene.remove(EntityId(1));
    assert_eq!(rig.story(1), ["=> Success"]);
}

#[test]
fn no_nest_of_loops_hangs_a_tick() {
    let loops = [
        ("Repeat", r#"num_cycles="-1""#, "S"),
        ("Repeat", r#"num_cycles="2000000000""#, "S"),
        ("RetryUntilSuccessful", r#"num_attempts="-1""#, "F"),
        ("KeepRunningUntilFailure", "", "S"),
        ("LoopInt", r#"queue="1;2;3" value="{item}""#, "S"),
    ];
    for (tag, ports, result) in loops {
        let (open, close) =
            (format!("<{tag} {ports}>").repeat(200), format!("</{tag}>").repeat(200));
        let mut rig = Rig::new(&format!(r#"{open}<Probe id="a" gives="R{result}"/>{close}"#));
        for tick in rig.story(20) {
            assert!(
                tick.ends_with("=> Running") && tick.matches("a ").count() <= 2,
                "{tag}: {tick}"
            );
        }
    }
}
