use std::path::Path;

use playalike_scene::recording::{Episode, Playback, Recording};
use playalike_scene::{EntityId, Value};

const MATCH: &str = r#"{"playalike_recording":1,"game":"race","map":"oval","players":[{"entity":1,"name":"red","source":"script"},{"entity":2,"name":"blue","source":"script"}]}
{"t":0,"set":[{"id":1,"kind":"car","pos":[0,0]},{"id":2,"kind":"car","pos":[0,1]},{"id":3,"kind":"cone","pos":[9,9]}],"controls":[{"actor":1,"values":{"gas":true}}]}
{"t":1,"set":[{"id":1,"pos":[1,0],"attrs":{"fuel":9}}],"events":[{"name":"lap","actor":1}]}
{"t":2,"remove":[3],"set":[{"id":1,"pos":[2,0]}],"events":[{"name":"lap","actor":2}]}
{"t":3,"actions":[{"actor":1,"verb":"honk"}],"events":[{"name":"lap","actor":1}]}
{"t":4,"actions":[{"actor":1,"verb":"pit"},{"actor":2,"verb":"honk"}]}
{"t":5,"events":[{"name":"lap","actor":2},{"name":"lap"}]}
{"t":6}
"#;

fn read(text: &[u8]) -> Recording {
    Recording::read(Path::new("match.jsonl"), text, &mut Vec::new()).unwrap()
}

#[test]
fn episodes_run_between_a_players_own_events_or_actions() {
    let recording = read(MATCH.as_bytes());
    let episodes = recording.episodes(&["lap".into(), "pit".into()]);
    let told = |one: &Episode<'_>| {
        (one.player.name.clone(), one.number, one.ticks.clone(), one.has("honk".into()))
    };
    let expected = [
        ("red".into(), 1, 2..=3, true),
        ("red".into(), 2, 4..=4, false),
        ("blue".into(), 1, 3..=5, true),
    ];
    assert_eq!(episodes.iter().map(told).collect::<Vec<_>>(), expected);
    assert_eq!(Episode::first_of_each(episodes, 1).len(), 2);
}

#[test]
fn an_episode_is_a_recording_that_starts_with_the_scene_and_the_held_controls() {
    let recording = read(MATCH.as_bytes());
    let episodes = recording.episodes(&["lap".into(), "pit".into()]);
    let parts = Episode::record_all(&episodes);
    assert_eq!(
        parts.iter().map(|part| &*part.name).collect::<Vec<_>>(),
        ["match-red-001", "match-red-002", "match-blue-001"]
    );
    for (part, episode) in parts.iter().zip(&episodes) {
        let mut text = Vec::new();
        part.write(&mut text).unwrap();
        let part = read(&text);
        assert_eq!(part.header.players, std::slice::from_ref(episode.player));
        let (mut own, mut whole) = (Playback::new(&part.ticks), Playback::new(&recording.ticks));
        for (index, original) in episode.ticks.clone().enumerate() {
            assert!(own.seek(index).entities().eq(whole.seek(original).entities()));
        }
        let held = &part.ticks[0].controls[0];
        assert_eq!((held.actor, held.values.get("gas".into())), (EntityId(1), Value::Flag(true)));
    }
}

#[test]
fn an_episode_without_its_player_is_no_recording() {
    let absent = MATCH
        .replace(r#""remove":[3]"#, r#""remove":[2]"#)
        .replace(r#",{"actor":2,"verb":"honk"}"#, "");
    let recording = read(absent.as_bytes());
    let episodes = recording.episodes(&["lap".into()]);
    assert_eq!((episodes.len(), Episode::record_all(&episodes).len()), (2, 1));
}
