use playalike::{
    Crowd, Entity, EntityId, Intent, Model, Movement, Outcome, Point, Pose, Scene, Seconds, Value,
};

use crate::{HERO, level, model, scene, xml};

const FRAME: Seconds = Seconds(1.0 / 60.0);

fn every(seconds: f64, body: &str) -> Model {
    let settings = format!(
        r#"<BehaviorTree ID="LearningSettings"><DecisionInterval seconds="{seconds}"/></BehaviorTree>"#
    );
    let text = xml(body, &settings).replace("<root ", "<root main_tree_to_execute=\"Main\" ");
    Model::from_bytes(&[("tree.xml", text.as_bytes())], &[]).unwrap()
}

fn join(crowd: &mut Crowd, scene: &mut Scene, model: &Model, id: u32) {
    scene.insert(Entity::new(EntityId(id), "hero".into(), Pose::default()));
    crowd.insert(model.agent(EntityId(id), 0));
}

/// A crowd of the hero alone, who has just decided.
fn hero(body: &str) -> Crowd {
    let mut crowd = Crowd::new();
    crowd.insert(model(body, &[]).agent(HERO, 0));
    next_decision(&mut crowd, |_, _| None);
    crowd
}

/// Gives the intents of the frames up to it. `answer` may report on each, by its number.
fn next_decision(
    crowd: &mut Crowd,
    answer: impl Fn(usize, &Intent) -> Option<Outcome>,
) -> Vec<Intent> {
    let mut intents = Vec::new();
    while intents.is_empty() || crowd.decided().next().is_none() {
        let member = crowd.get_mut(HERO).unwrap();
        answer(intents.len(), member.intent()).into_iter().for_each(|it| member.report(it));
        crowd.tick(&level(), &scene(), FRAME);
        intents.push(*crowd.get(HERO).unwrap().intent());
    }
    intents
}

#[test]
fn each_agent_decides_at_its_models_rate_whatever_the_frame_rate_and_each_frame_has_its_share() {
    let models = [0.1, 0.25].map(|seconds| every(seconds, r#"<Act verb="wave"/>"#));
    for rate in [15, 24, 60, 144] {
        let (mut crowd, mut scene) = (Crowd::new(), Scene::default());
        (0..9000).for_each(|id| join(&mut crowd, &mut scene, &models[id as usize % 2], id));
        // A whole region leaves.
        (2000..5000).for_each(|id| drop(crowd.remove(EntityId(id))));
        let mut orders = vec![0; 9000];
        for _ in 0..2 * rate {
            crowd.tick(&level(), &scene, Seconds(1.0 / f64::from(rate)));
            let share = crowd.decided().count() as f64 / (3000.0 * (10.0 + 4.0) / f64::from(rate));
            assert!((0.7..1.3).contains(&share), "{share} at {rate} Hz");
            for member in crowd.members().filter(|it| it.intent().order.is_some()) {
                orders[member.agent().entity().0 as usize] += 1;
            }
        }
        for id in crowd.members().map(|it| it.agent().entity().0 as usize) {
            assert_eq!(orders[id], [20, 8][id % 2], "agent {id} at {rate} Hz");
        }
    }
}

#[test]
fn agents_that_come_one_at_a_time_are_spread_too() {
    let (model, mut crowd, mut scene) =
        (model("<StepAside/>", &[]), Crowd::new(), Scene::default());
    for id in 0..600 {
        join(&mut crowd, &mut scene, &model, id);
        crowd.tick(&level(), &scene, Seconds(0.1));
    }
    for _ in 0..12 {
        crowd.tick(&level(), &scene, FRAME);
        assert!((90..=110).contains(&crowd.decided().count()));
    }
}

#[test]
fn an_order_comes_once_and_its_action_is_kept_to_while_it_is_reported_as_running() {
    let mut crowd =
        hero(r#"<Sequence><Act verb="dig" args="depth = 2"/><Act verb="fill"/></Sequence>"#);
    assert_eq!(crowd.get(HERO).unwrap().intent().args.get("depth".into()), Value::Number(2.0));
    let digging = next_decision(&mut crowd, |frame, _| (frame == 0).then_some(Outcome::Running));
    assert_eq!(digging.len(), 6);
    assert!(
        digging
            .iter()
            .all(|it| it.keeps_acting && it.order.is_none() && it.args.iter().count() == 0)
    );
    assert!(next_decision(&mut crowd, |_, _| None).iter().all(|it| it.keeps_acting));

    let ending = next_decision(&mut crowd, |frame, _| (frame == 2).then_some(Outcome::Done));
    assert_eq!(
        Vec::from_iter(ending.iter().map(|it| it.keeps_acting)),
        [true, true, false, false, false, false]
    );
    assert_eq!(ending[5].order.unwrap().verb, "fill".into());
}

#[test]
fn a_routine_that_has_ended_is_not_asked_for_again_and_its_end_is_heard() {
    let contexts =
        b"decision_interval = 0.1\n[[context]]\nname = 'idle'\nscript = { routine = 'wander' }";
    let mut crowd = Crowd::new();
    crowd.insert(Model::from_bytes(&[("contexts.toml", contexts)], &[]).unwrap().agent(HERO, 0));
    next_decision(&mut crowd, |_, _| None);
    let member = crowd.get_mut(HERO).unwrap();
    assert!(member.intent().routine.is_some());
    member.report(Outcome::Done);
    crowd.tick(&level(), &scene(), FRAME);
    let member = crowd.get_mut(HERO).unwrap();
    member.report(Outcome::Running);
    assert_eq!((member.intent().routine, member.outcome()), (None, Outcome::Done));
}

#[test]
fn a_failure_is_heard_though_the_frames_after_it_are_reported_as_done() {
    let far =
        r#"<Sequence><Script code="goal := point(99, 0)"/><MoveTo target="{goal}"/></Sequence>"#;
    for (first, frame_of_failure) in [(r#"<Act verb="dig"/>"#, 0), (far, 3)] {
        let mut crowd = hero(&format!(r#"<Fallback>{first}<Act verb="give_up"/></Fallback>"#));
        let answer = |frame, _: &_| {
            Some(if frame == frame_of_failure { Outcome::Failed } else { Outcome::Done })
        };
        let intents = next_decision(&mut crowd, answer);
        assert_eq!(matches!(intents[1].movement, Movement::Toward { .. }), first == far);
        assert_eq!(intents[5].order.unwrap().verb, "give_up".into());
    }
}

#[test]
fn a_member_that_was_saved_in_an_action_goes_on_with_it() {
    const BODY: &str = r#"<Act verb="dig"/>"#;
    let mut crowd = hero(BODY);
    let member = crowd.get_mut(HERO).unwrap();
    member.report(Outcome::Running);
    let mut loaded = Crowd::new();
    loaded.insert(model(BODY, &[]).restore(&member.agent().save()).unwrap());
    loaded.get_mut(HERO).unwrap().report(member.outcome());
    assert!(
        next_decision(&mut loaded, |_, _| None)
            .iter()
            .all(|it| it.keeps_acting && it.order.is_none())
    );
}

#[test]
fn odd_times_and_missing_entities_do_no_harm() {
    let (model, mut crowd, mut scene) =
        (model("<StepAside/>", &[]), Crowd::new(), Scene::default());
    (0..3).for_each(|id| join(&mut crowd, &mut scene, &model, id));
    assert!(
        crowd.insert(model.agent(EntityId(1), 9)).is_some() && crowd.remove(EntityId(7)).is_none()
    );
    assert_eq!(crowd.remove(HERO).unwrap().entity(), HERO);
    scene.remove(EntityId(1));
    for elapsed in [f64::NAN, -1.0, f64::INFINITY, 1e300, 0.1] {
        crowd.tick(&level(), &scene, Seconds(elapsed));
    }
    let movement = |id| crowd.get(EntityId(id)).unwrap().intent().movement;
    assert_eq!([1, 2].map(movement), [Movement::Stay, Movement::Aside]);
    crowd.tick(&level(), &scene, Seconds(0.05));
    let first = crowd.decided().count();
    crowd.tick(&level(), &scene, Seconds(0.05));
    assert_eq!(first + crowd.decided().count(), 2);
    assert!(crowd.set_threads(0).unwrap_err().to_string().contains("0 is not from 1 to 256"));
}

#[test]
fn one_call_updates_many_entities() {
    let (mut scene, there) = (scene(), Pose { position: Point::new(7.0, 7.0), ..Pose::default() });
    let ids = [0, 2, 9].map(EntityId);
    assert_eq!(scene.set_poses(ids.map(|id| (id, there))), 2);
    assert_eq!(scene.set_attribute("lit".into(), ids.map(|id| (id, Value::Flag(true)))), 2);
    let changed =
        scene.entities().map(|it| (it.pose == there, it.attributes.get("lit".into()).is_true()));
    assert_eq!(Vec::from_iter(changed), [(true, true), (false, false), (true, true)]);
}
