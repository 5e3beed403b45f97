use playalike::{Entity, EntityId, Model, Outcome, Pose, Seconds, Value};

use crate::{HERO, level, scene, xml};

/// It learned a pause that it never makes.
const NUMBERS: &str = r#"{"playalike_model": 2, "preset": "default", "stuck_after": 99,
    "trained_on": {"game": "meadow", "traces": 1, "actions": 1, "groups": []},
    "modifiers": [{"id": "pause", "calls": [], "form": "pause", "occasions": 1, "interventions": 0, "policy": {"weights": {}}}]}"#;

/// After a coin turns shiny at each of forty moments, the most ticks that an idle agent lets go by.
fn longest_wait(has_learned: bool, dull_coins: u32) -> usize {
    let body = r#"<Sequence><Scan kinds="coin" capacity="99" into="{all}"/><Filter list="{all}" keep="it.shiny" into="{all}"/>
        <SetFromList list="{all}" into="{coin}"/><LearnedDelay name="pause"><Act verb="take" target="{coin}"/></LearnedDelay></Sequence>"#;
    let tree = xml(body, "");
    let files = [("tree.xml", tree.as_bytes()), ("model.json", NUMBERS.as_bytes())];
    let model = Model::from_bytes(&files[..1 + usize::from(has_learned)], &[]).unwrap();
    let wait = |idle_ticks: usize| {
        let (mut agent, mut scene) = (model.agent(HERO, 0), scene());
        (10..10 + dull_coins).for_each(|id| {
            drop(scene.insert(Entity::new(EntityId(id), "coin".into(), Pose::default())))
        });
        (0..idle_ticks).for_each(|_| _ = agent.tick(&level(), &scene, Seconds(0.1), Outcome::Done));
        scene.set_attribute("shiny".into(), [(EntityId(1), Value::Flag(true))]);
        (0..99)
            .take_while(|_| {
                agent.tick(&level(), &scene, Seconds(0.1), Outcome::Done).order.is_none()
            })
            .count()
    };
    (0..40).map(wait).max().unwrap()
}

#[test]
fn only_a_learned_agent_that_stands_idle_among_many_entities_is_late_for_work_and_by_under_half_a_second()
 {
    assert_eq!(
        [longest_wait(true, 40), longest_wait(true, 20), longest_wait(false, 40)],
        [3, 0, 0]
    );
}
