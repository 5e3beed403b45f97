//! JSON as engines and scripts nest it.

use playalike_scene::recording::Recording;
use playalike_scene::{EntityId, Value};

use crate::{entity, read_with};

/// `frame` gets the tick and its time.
fn lines(frame: impl Fn(usize, f64) -> String) -> String {
    (0..20).map(|tick| frame(tick, tick as f64 / 10.0) + "\n").collect()
}

fn read(text: &str) -> Result<Recording, String> {
    Ok(read_with(&[("log.json", text)], &[])?.0.remove(0))
}

#[test]
fn a_list_gives_its_things_their_kind_and_their_ids_must_differ() {
    let log = |id| {
        lines(|_, t| {
            format!(
                r#"{{"t":{t},"players":[{{"id":1,"x":{t},"y":0}}],"enemies":[{{"id":{id},"x":3,"y":{t}}}]}}"#
            )
        })
    };
    let recording = read(&log(7)).unwrap();
    assert_eq!(
        (
            entity(&recording, 0, EntityId(7)).unwrap().kind().as_str(),
            recording.header.players.len()
        ),
        ("enemy", 1)
    );
    assert!(
        read(&log(1))
            .unwrap_err()
            .starts_with("log.json:1: the lists `enemies` and `players` both have the id `1`")
    );
}

#[test]
fn a_session_tells_who_played_its_frames_and_how_it_went() {
    let frames =
        lines(|_, t| format!(r#"{{"time":{t},"x":{t},"y":0}}"#)).trim().replace('\n', ",\n");
    let text = format!(r#"{{"sessionId":"s","playerId":"ann","score":12,"frames":[{frames}]}}"#);
    let recording = read(&text).unwrap();
    let player = &recording.header.players[0];
    assert!(player.name.starts_with("player-"), "{player:?}");
    assert_eq!(recording.outcomes_of(player.entity).get("score".into()), Value::Number(12.0));
}

#[test]
fn a_first_line_may_name_the_match_for_the_rest() {
    let text = r#"{"type":"start","match_id":"m1","map":"cave"}"#.to_owned()
        + "\n"
        + &lines(|_, t| format!(r#"{{"t":{t},"id":1,"x":{t},"y":0}}"#));
    let recording = read(&text).unwrap();
    assert_eq!((recording.header.map.as_str(), recording.ticks.len()), ("cave", 20));
}

#[test]
fn a_thing_may_list_its_actions_its_keys_and_what_it_carries() {
    let frame = |tick, t| {
        let (actions, keys) =
            if tick == 5 { (r#"{"verb":"jump"}"#, r#""W","Shift""#) } else { ("", r#""W""#) };
        format!(
            r#"{{"t":{t},"entities":[{{"id":1,"x":{t},"y":0,"actions":[{actions}],"held":[{keys}],"bag":[{{"id":5,"name":"sword"}}]}}]}}"#
        )
    };
    let recording = read(&lines(frame)).unwrap();
    let value = |tick, name: &str| {
        entity(&recording, tick, EntityId(1)).unwrap().attributes.get(name.into())
    };
    assert_eq!((recording.action_count(), value(0, "bag")), (1, Value::Number(1.0)));
    assert_eq!(
        [4, 5, 9].map(|tick| value(tick, "held_shift")),
        [false, true, false].map(Value::Flag)
    );
}

#[test]
fn null_and_nan_unset_and_strings_stay_as_they_are() {
    let text = lines(|tick, t| {
        format!(
            r#"{{"t":{t},"id":1,"x":{t},"y":0,"luck":NaN,"weapon":"InfinityBlade","ammo":{}}}"#,
            if tick < 9 { "5" } else { "null" }
        )
    });
    for text in [text.clone(), format!("[{}]", text.trim().replace('\n', ","))] {
        let recording = read(&text).unwrap();
        let value = |tick, name: &str| {
            entity(&recording, tick, EntityId(1)).unwrap().attributes.get(name.into())
        };
        assert_eq!([value(0, "ammo"), value(12, "ammo")], [Value::Number(5.0), Value::Nothing]);
        assert_eq!(value(0, "weapon"), Value::Symbol("InfinityBlade".into()));
    }
}
