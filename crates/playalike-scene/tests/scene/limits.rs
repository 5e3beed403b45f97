use std::io::Read;
use std::path::Path;

use playalike_scene::recording::{Recording, Roster, Tick};
use playalike_scene::{EntityId, Seconds};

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
    assert!(refusal(std::io::repeat(b'\n')).ends_with("the limit of 512 MB or 8 million lines"));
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
    let (mut roster, mut tick) = (Roster::default(), Tick::default());
    roster.admit(&first.unwrap().ticks[0]).unwrap();
    tick.actions = vec![action; 10_000].into();
    let refused = (1..2000).find_map(|time| {
        tick.time = Seconds(time.into());
        roster.admit(&tick).err()
    });
    assert!(refused.unwrap().contains("over the limit of 640 MB in memory"));
}
