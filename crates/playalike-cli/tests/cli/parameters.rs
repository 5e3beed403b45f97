//! An action's point and args, from the recordings to the intent.

use playalike::{
    Entity, EntityId, Level, Model, Outcome, Point, Pose, Recorder, Scene, Seconds, Source,
    Terrain, Value,
};
use playalike_scene::recording::Recording;

use crate::folder::Folder;

const HERO: EntityId = EntityId(1);

fn glade() -> (Level, Scene) {
    let mut scene = Scene::default();
    scene.insert(Entity::new(HERO, "player".into(), Pose::default()));
    scene.insert(Entity::new(EntityId(2), "wolf".into(), Pose::default()));
    (Level::new("glade".into(), Terrain::Open, 1.0), scene)
}

#[test]
fn a_plain_act_learns_the_spell_and_the_spot_and_the_commands_say_so() {
    let folder = Folder::empty();
    folder.write("tree.xml", include_str!("../cases/args-and-point-ignored/tree.xml"));
    folder.write("m.jsonl", include_str!("../cases/args-and-point-ignored/args/m.jsonl"));
    let checked = folder.json("check tree.xml m.jsonl");
    assert_eq!(checked["behaviors"][0]["parameters"][0]["treatment"], "open");
    assert_eq!(checked["recordings"]["parameters"][1]["words"], "in 10 actions");
    let learned = folder.json("learn tree.xml m.jsonl -o model");
    assert_eq!(learned["parameters"][0]["rules"][0], "in any situation: 'fireball' 100%");
    assert_eq!(folder.json("check model")["behaviors"][0]["parameters"], learned["parameters"]);

    let ((level, scene), model) = (glade(), Model::open(folder.path("model"), &[]).unwrap());
    let mut agent = model.restore(&model.agent(HERO, 1).save()).unwrap();
    let mut intents = (0..300).map(|_| agent.tick(&level, &scene, Seconds(0.1), Outcome::Done));
    let intent = intents.find(|intent| intent.order.is_some()).unwrap();
    assert_eq!(intent.point, Some(Point::new(3.0, 4.0)));
    assert_eq!(intent.args.get("spell".into()), Value::Symbol("fireball".into()));

    folder.edit("tree.xml", "wrong.xml", r#"verb="attack""#, r#"verb="attack" point="target""#);
    let learned = folder.json("learn wrong.xml m.jsonl -o wrong");
    assert_eq!(learned["unexplained_by_reason"]["other_parameters"], 10);
}

#[test]
fn the_recorder_writes_them_on_the_actors_last_action() {
    let ((level, scene), folder) = (glade(), Folder::empty());
    let mut recorder = Recorder::create(folder.path("m.jsonl"), "hunt", &level, 4.0).unwrap();
    recorder.player(HERO, "synthetic", None, Source::Script).unwrap();
    recorder.tick(Seconds(0.0), &scene).unwrap();
    let refusal = recorder.action_point(HERO, Point::new(3.0, 4.0)).unwrap_err();
    assert!(refusal.to_string().contains("entity 1 has no action in the latest tick"));
    recorder.action(HERO, "cast".into(), None, Seconds(0.0)).unwrap();
    recorder.action(EntityId(2), "howl".into(), None, Seconds(0.0)).unwrap();
    recorder.action_point(HERO, Point::new(3.0, 4.0)).unwrap();
    recorder.action_arg(HERO, "rank".into(), Value::Number(2.0)).unwrap();
    assert!(recorder.action_arg(HERO, "rank".into(), Value::Number(f64::NAN)).is_err());
    recorder.finish().unwrap();
    let recording = Recording::open(&folder.path("m.jsonl"), &mut Vec::new()).unwrap();
    let cast = &recording.ticks[0].actions[0];
    assert_eq!(
        (cast.point, cast.args.get("rank".into())),
        (Some(Point::new(3.0, 4.0)), Value::Number(2.0))
    );
}
