use playalike::{EntityId, Recorder, Seconds, Source, Value};

use crate::{HERO, level, scene};

#[test]
fn it_writes_only_what_changed_and_a_refused_call_spoils_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (file, mut scene) = (folder.path().join("match.jsonl"), scene());
    let mut recorder = Recorder::create(&file, "coins", &level(), 4.0).unwrap();
    let cause =
        |result: Result<(), playalike::Error>| result.unwrap_err().problems()[0].cause.clone();
    assert!(cause(recorder.tick(Seconds(0.0), &scene)).contains("name a player"));
    recorder.player(HERO, "synthetic", Some("team"), Source::Script).unwrap();
    assert!(cause(recorder.event("early".into(), None)).contains("record a tick before"));
    recorder.tick(Seconds(0.0), &scene).unwrap();
    recorder.control(HERO, "fire".into(), Value::Flag(true)).unwrap();
    recorder.action(HERO, "grab".into(), Some(EntityId(1)), Seconds(0.25)).unwrap();
    assert!(
        cause(recorder.action(HERO, "grab".into(), Some(EntityId(9)), Seconds(0.0)))
            .contains("entity 9 is not in the scene")
    );
    assert!(
        cause(recorder.player(EntityId(1), "late", None, Source::Person))
            .contains("before the first tick")
    );
    scene.remove(EntityId(1));
    scene.get_mut(HERO).unwrap().pose.position.x = f32::NAN;
    assert!(cause(recorder.tick(Seconds(0.5), &scene)).contains("not finite"));
    scene.get_mut(HERO).unwrap().pose.position.x = 0.5;
    assert!(cause(recorder.tick(Seconds(0.0), &scene)).contains("must rise"));
    recorder.tick(Seconds(1.0), &scene).unwrap();
    assert_eq!(
        std::fs::read_to_string(&file).unwrap().lines().count(),
        2,
        "a second of play is on the disk"
    );
    recorder.control(HERO, "fire".into(), Value::Flag(true)).unwrap();
    recorder.event("lap".into(), Some(HERO)).unwrap();
    let rank = Value::Symbol("gold".into());
    assert!(cause(recorder.outcome(HERO, "rank".into(), rank)).contains("no number or Boolean"));
    recorder.outcome(HERO, "won".into(), Value::Flag(true)).unwrap();
    drop(recorder);
    assert!(Recorder::create(&file, "coins", &level(), 4.0).is_err());
    assert_eq!(
        std::fs::read_to_string(&file).unwrap(),
        r#"{"playalike_recording":2,"game":"coins","map":"meadow","terrain":"open","speed":4.0,"reach":10.0,"players":[{"entity":0,"name":"synthetic","group":"team","source":"script"}]}
{"t":0.0,"set":[{"id":0,"kind":"hero","pos":[0.0,0.0]},{"id":1,"kind":"coin","pos":[1.0,0.0]},{"id":2,"kind":"coin","pos":[2.0,0.0]}],"actions":[{"actor":0,"verb":"grab","target":1,"end":0.25}],"controls":[{"actor":0,"values":{"fire":true}}]}
{"t":1.0,"remove":[1],"set":[{"id":0,"pos":[0.5,0.0]}],"events":[{"name":"lap","actor":0}],"outcomes":[{"actor":0,"values":{"won":true}}]}
"#
    );
}

#[test]
fn it_leaves_no_file_that_could_not_be_read() {
    let folder = tempfile::tempdir().unwrap();
    let create = |name: &str| Recorder::create(folder.path().join(name), "coins", &level(), 4.0);
    assert!(create("match.jsonl.gz").unwrap_err().to_string().ends_with("must end in .jsonl"));
    drop(create("match.jsonl").unwrap());
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
