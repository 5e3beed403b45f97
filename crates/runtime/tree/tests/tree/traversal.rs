use crate::rig::Rig;

/// `control` over probes named a, b, c, with these results.
fn story(control: &str, results: &[&str], ticks: usize) -> Vec<String> {
    let probes: String = results
        .iter()
        .zip('a'..)
        .map(|(gives, id)| format!("<Probe id=\"{id}\" gives=\"{gives}\"/>"))
        .collect();
    Rig::new(&format!("<{control}>{probes}</{}>", control.split(' ').next().unwrap())).story(ticks)
}

#[test]
fn a_selector_without_restart_resumes_at_its_running_child() {
    assert_eq!(
        story("Sequence", &["S", "RS", "F"], 3),
        ["a b => Running", "b c => Failure", "a b c => Failure"]
    );
    assert_eq!(story("Fallback", &["F", "RF", "S"], 2), ["a b => Running", "b c => Success"]);
    assert_eq!(story("Sequence", &["S", "S"], 1), ["a b => Success"]);
    assert_eq!(story("Fallback", &["F", "F"], 1), ["a b => Failure"]);
}

#[test]
fn a_selector_with_restart_ticks_the_new_child_before_it_halts_the_old() {
    assert_eq!(
        story("ReactiveSequence", &["SSF", "R"], 3),
        ["a b => Running", "a b => Running", "a halt-b => Failure"]
    );
    assert_eq!(
        story("ReactiveFallback", &["FR", "R"], 3),
        ["a b => Running", "a halt-b => Running", "a => Running"]
    );
}

#[test]
fn a_parallel_selector_ticks_every_child_every_time() {
    let under = |policy: &str, results: &[&str]| {
        story(&format!("ParallelSelector policy=\"{policy}\""), results, 2)
    };
    assert_eq!(under("SuccessOnAll", &["S", "RS"]), ["a b => Running", "a b => Success"]);
    assert_eq!(under("SuccessOnAll", &["F", "RS"]), ["a b => Running", "a b => Failure"]);
    assert_eq!(under("SuccessOnOne", &["FS", "R"]), ["a b => Running", "a b halt-b => Success"]);
    assert_eq!(under("SuccessOnOne", &["F", "RF"]), ["a b => Running", "a b => Failure"]);
    assert_eq!(under("FailureOnAll", &["F", "RF"]), ["a b => Running", "a b => Failure"]);
    assert_eq!(under("FailureOnAll", &["F", "RS"]), ["a b => Running", "a b => Success"]);
    assert_eq!(under("FailureOnOne", &["SF", "R"]), ["a b => Running", "a b halt-b => Failure"]);
    assert_eq!(under("FailureOnOne", &["S", "RS"]), ["a b => Running", "a b => Success"]);
}

#[test]
fn decorators_map_a_finished_result() {
    let results = |decorator| story(decorator, &["RSF"], 3).join(", ");
    assert_eq!(results("Inverter"), "a => Running, a => Failure, a => Success");
    assert_eq!(results("ForceSuccess"), "a => Running, a => Success, a => Success");
    assert_eq!(results("ForceFailure"), "a => Running, a => Failure, a => Failure");
    assert_eq!(results("KeepRunningUntilFailure"), "a => Running, a => Running, a => Failure");
}

#[test]
fn halting_reaches_the_running_leaf_and_resets_the_way_there() {
    let mut rig = Rig::new(
        r#"<ReactiveSequence><Probe id="guard" gives="SFS"/>
             <Inverter><Sequence><Probe id="a" gives="S"/><Probe id="b" gives="R"/></Sequence></Inverter>
           </ReactiveSequence>"#,
    );
    assert_eq!(
        rig.story(3),
        ["guard a b => Running", "guard halt-b => Failure", "guard a b => Running"]
    );
}

#[test]
fn a_selector_is_skipped_only_if_all_its_children_are() {
    let skipped = r#"<Probe id="never" gives="S" _skipIf="true"/>"#;
    assert_eq!(
        Rig::new(&format!("<Sequence>{skipped}{skipped}</Sequence>")).story(1),
        ["=> Skipped"]
    );
    assert_eq!(
        Rig::new(&format!("<Fallback>{skipped}<AlwaysFailure/></Fallback>")).story(1),
        ["=> Failure"]
    );
    let ends_skipped = r#"<Probe id="a" gives="R" _while="!done" _onHalted="done := false"/>"#;
    for (first, result) in [(skipped, "Skipped"), ("<AlwaysSuccess/>", "Success")] {
        let body = format!(
            r#"<ParallelSelector policy="SuccessOnAll"><Sequence>{first}{ends_skipped}</Sequence>
               <Script code="done := true" _skipIf="done || over" _post="over := true"/></ParallelSelector>"#
        );
        assert_eq!(
            Rig::new(&body).story(2),
            ["a => Running".into(), format!("halt-a => {result}")]
        );
    }
}

#[test]
fn preconditions_are_checked_in_order_and_only_while_idle() {
    let with = |conditions: &str| {
        Rig::new(&format!("<Probe id=\"a\" gives=\"R\" {conditions}/>")).story(1).remove(0)
    };
    assert_eq!(with(r#"_skipIf="true" _successIf="true" _failureIf="true""#), "=> Failure");
    assert_eq!(with(r#"_skipIf="true" _successIf="true""#), "=> Success");
    assert_eq!(with(r#"_while="false""#), "=> Skipped");
    let mut rig = Rig::new(
        r#"<Sequence _failureIf="started"><Script code="started := true"/><Probe id="a" gives="RS"/></Sequence>"#,
    );
    assert_eq!(rig.story(3), ["a => Running", "a => Success", "=> Failure"]);
}

#[test]
fn postconditions_run_on_their_result() {
    let mut rig = Rig::new(
        r#"<Sequence><Script code="n := 0"/>
             <AlwaysSuccess _onSuccess="n += 1" _onFailure="n += 100" _post="n *= 2"/>
             <ForceSuccess><AlwaysSuccess _failureIf="true" _onFailure="n += 10"/></ForceSuccess>
             <AlwaysSuccess _skipIf="true" _post="n += 100"/>
             <ScriptCondition code="n == 12"/></Sequence>"#,
    );
    assert_eq!(rig.story(1), ["=> Success"]);
}

#[test]
fn a_subtree_has_its_own_blackboard_but_for_what_is_remapped() {
    let subtree = r#"<BehaviorTree ID="Add"><Script code="sum += by; own := 5; _hidden := 5; @calls += 1"/></BehaviorTree>"#;
    let passes = |call: &str, check: &str| {
        let body = format!(
            r#"<Sequence><Script code="total := 1; sum := 1; by := 3; own := 0; _hidden := 0; calls := 0"/>
               <SubTree ID="Add" {call}/><Check if="calls == 1 && _hidden == 0 && {check}"/></Sequence>"#
        );
        assert_eq!(Rig::with(&body, subtree, Vec::new()).story(1), ["=> Success"], "{call}");
    };
    passes(r#"sum="{total}" by="2""#, "total == 3 && sum == 1 && own == 0");
    passes(r#"sum="{=}" by="{@by}""#, "sum == 4 && own == 0");
    passes(r#"_autoremap="true" by="10""#, "sum == 11 && by == 3 && own == 5");
}
