use playalike_import::{Mapping, export};
use playalike_scene::recording::Recording;

use crate::{read_by, written};

const AWKWARD: &str = r##"{"playalike_recording":1,"game":"007","map":"=map","terrain":{"walls":[[[0.0,0.0],[4.0,0.1]]]},"speed":0.1,"reach":1.5,"players":[{"entity":1,"name":"@a, \"b\"","group":"true","source":"agent"}]}
{"t":5.0,"set":[{"id":1,"kind":"hero","pos":[0.0,0.0,9.0],"facing":3.5,"attrs":{"maxHp":1.234,"time":"12","HP":"#2","hp":"+cmd","level":[1.0,2.0,3.0],"id":"null"}},{"id":2,"kind":"rival","pos":[1.0,1.0]}],"controls":[{"actor":1,"values":{"value":-2,"key":"-"}}]}
{"t":5.7,"set":[{"id":1,"attrs":{"maxHp":null,"time":{"entity":2}}}],"actions":[{"actor":1,"verb":"move","point":[1.0,2.0],"args":{"verb":"1,5"},"end":6.0,"outcome":"failed"}]}
{"t":9.0,"remove":[2],"events":[{"name":"won","args":{"name":true}}],"outcomes":[{"actor":1,"values":{"won":true,"Best lap":-1.5,"name":3}}]}
"##;

fn tables(recording: &Recording) -> Vec<(String, String)> {
    let files = export(std::slice::from_ref(recording)).unwrap().into_iter();
    files.map(|(name, bytes)| (name, String::from_utf8(bytes).unwrap())).collect()
}

fn awkward() -> Recording {
    Recording::read("awkward.jsonl".as_ref(), AWKWARD.as_bytes(), &mut Vec::new()).unwrap()
}

#[test]
fn names_and_values_that_look_like_something_else_come_back_as_they_were() {
    let mut files = tables(&awkward());
    let mut mapping = Mapping::parse("mapping.toml".as_ref(), &files.pop().unwrap().1).unwrap();
    let (recordings, warnings) =
        read_by(&Vec::from_iter(files.iter().map(|(name, text)| (&**name, &**text))), &mut mapping)
            .unwrap();
    assert_eq!(
        (written(&recordings[0]), &*recordings[0].name, &*warnings),
        (written(&awkward()), "awkward", "")
    );
}

#[test]
fn no_exported_cell_is_a_formula() {
    let text: String = tables(&awkward())
        .into_iter()
        .filter(|(name, _)| name.ends_with(".csv"))
        .map(|(_, text)| text)
        .collect();
    assert!(text.contains("'=map") && text.contains("'+cmd") && text.contains("'@a"));
    assert!(
        text.split([',', '\n'])
            .all(|cell| !cell.trim_start_matches('"').starts_with(['=', '+', '@']))
    );
}

#[test]
fn a_short_recording_that_would_make_too_many_rows_is_refused() {
    let mut recording = awkward();
    recording.header.players = vec![recording.header.players[0].clone(); 10_000];
    recording.ticks.resize(1001, Default::default());
    assert_eq!(
        export(&[recording]).unwrap_err().cause,
        "with it, the tables are over the limit of 10000000 rows of states or 512 MB"
    );
}
