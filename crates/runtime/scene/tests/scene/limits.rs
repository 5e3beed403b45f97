use std::io::Read;
use std::path::Path;

use playalike_scene::recording::{Event, Recording, Tick, TickValidator, Writer};
use playalike_scene::{EntityId, Seconds, Value};

const HEADER: &str = r#"{"playalike_recording":1,"game":"g","map":"m","players":[{"entity":0,"name":"a","source":"script"}]}
{"t":0,"set":[{"id":0,"kind":"hero","pos":[0,0]}]}
"#;

fn refusal(rest: impl Read) -> String {
    let bytes = HEADER.as_bytes().chain(rest);
    Recording::read(Path::new("match.jsonl"), bytes, &mut Vec::new()).unwrap_err().to_string()
}

#[test]
fn a_recording_without_an_end_is_refused() {
    assert_eq!(
        refusal(std::io::repeat(b' ')),
        "match.jsonl:3: the line is over the limit of 16 MB"
    );
    assert!(refusal(std::io::repeat(b'\n')).ends_with("the limit of 16 GB or 8 million lines"));
}

#[test]
fn a_recording_with_too_many_names_or_too_deep_is_refused() {
    let tick =
        |index| format!("{{\"t\":{index},\"set\":[{{\"id\":0,\"attrs\":{{\"a{index}\":1}}}}]}}\n");
    let names = String::from_iter((1..2000).map(tick));
    assert_eq!(
        refusal(names.as_bytes()),
        "match.jsonl:1027: `a1025` is over the limit of 1024 names of attributes"
    );
    let deep = format!("{{\"t\":1,\"set\":[{{\"id\":0,\"attrs\":{{\"a\":{}\n", "[".repeat(100_000));
    assert!(refusal(deep.as_bytes()).starts_with("match.jsonl:3: "));
}

#[test]
fn a_recording_that_would_not_fit_in_memory_is_refused_as_it_grows() {
    let action = playalike_scene::recording::Action::new(EntityId(0), "wave".into(), None);
    let first = Recording::read(Path::new("match.jsonl"), HEADER.as_bytes(), &mut Vec::new());
    let (mut validator, mut tick) = (TickValidator::default(), Tick::default());
    validator.admit(&first.unwrap().ticks[0]).unwrap();
    tick.actions = vec![action; 10_000].into();
    let refused = (1..10_000).find_map(|time| {
        tick.time = Seconds(time.into());
        validator.admit(&tick).err()
    });
    assert!(refused.unwrap().contains("over the limit of 4000 MB in memory"));
}

#[test]
fn a_recording_with_too_many_kinds_or_players_or_too_long_a_header_is_refused() {
    let tick = |index| format!("{{\"t\":{index},\"set\":[{{\"id\":0,\"kind\":\"k{index}\"}}]}}\n");
    assert_eq!(
        refusal(String::from_iter((1..2000).map(tick)).as_bytes()),
        "match.jsonl:1026: `k1024` is over the limit of 1024 kinds"
    );
    let with = |more: &str, times| {
        let text = HEADER.replace("\"players\":[", &format!("\"players\":[{}", more.repeat(times)));
        Recording::read(Path::new("match.jsonl"), text.as_bytes(), &mut Vec::new())
            .unwrap_err()
            .cause
    };
    let player = r#"{"entity":1,"name":"b","source":"script"},"#;
    assert_eq!(with(player, 10_000), "`players` is over the limit of 10000");
    assert_eq!(with(" ", 8 << 20), "the header is over the limit of 8 MB");
}

#[test]
fn a_writer_refuses_what_a_reader_would() {
    let word = Value::Symbol("a".repeat(1 << 20).as_str().into());
    let event = Event {
        name: "said".into(),
        actor: None,
        args: [("text".into(), word)].into_iter().collect(),
    };
    let tick = |events| Tick { events: vec![event.clone(); events].into(), ..Tick::default() };
    let refusal = Writer::new(std::io::sink()).tick(&tick(16)).unwrap_err();
    assert_eq!(refusal.to_string(), "the tick is over the limit of 16 MB");
}

#[test]
fn a_recording_of_ever_new_words_is_refused() {
    let long = "w".repeat(1 << 20);
    let tick = |index| format!("{{\"t\":{index},\"events\":[{{\"name\":\"{index}{long}\"}}]}}\n");
    let refusal = refusal(String::from_iter((1..130).map(tick)).as_bytes());
    assert!(refusal.starts_with("match.jsonl:130: the recording is over the limit of 128 MB of"));
}
