//! A `model.json` that no learner would write.

use playalike::Model;

use crate::xml;

const CALLS: &str =
    r#"<Sequence><SubTree ID="Go" _id="one"/><SubTree ID="Go" _id="two"/></Sequence>"#;
const GO: &str = r#"<BehaviorTree ID="Go"><LearnedDelay name="d"><Act verb="go"/></LearnedDelay></BehaviorTree>"#;

fn load(calls: &[&str], dials: &str) -> Model {
    let entry = |call| {
        format!(
            r#"{{"id":"d","calls":[{call}],"form":"pause","occasions":1,"interventions":1,"policy":{{"weights":{{}}}}}}"#
        )
    };
    let numbers = format!(
        r#"{{"playalike_model":1,"preset":"default","stuck_after":1,"modifiers":[{}],
        "trained_on":{{"game":"g","traces":1,"actions":1,"groups":[]}}}}"#,
        Vec::from_iter(calls.iter().map(entry)).join(",")
    );
    let files = [("tree.xml", &*xml(CALLS, GO)), ("model.json", &numbers), ("dials.json", dials)];
    Model::from_bytes(&files.map(|(name, text)| (name, text.as_bytes())), &[]).unwrap()
}

#[test]
fn each_use_of_a_modifier_takes_numbers_once() {
    let model = load(&[r#""two""#, r#""two""#, r#""one","two""#, "", r#""one""#], "{}");
    assert_eq!(model.modifiers(), ["d in two", "d in one"]);
    assert_eq!(model.warnings().len(), 3);
}

#[test]
fn no_more_than_a_hundred_unknown_dials_are_named() {
    let dials = Vec::from_iter((0..500).map(|index| format!(r#""n{index}":"off""#))).join(",");
    let model = load(&[r#""one""#], &format!(r#"{{"modifiers":{{{dials}}}}}"#));
    assert_eq!(model.warnings().len(), 100);
}
