use playalike_import::{ExportFormat, Mapping, export};
use playalike_scene::recording::Recording;

use crate::{import, written};

const AWKWARD: &str = r##"{"playalike_recording":1,"game":"007","map":"=map","terrain":{"walls":[[[0.0,0.0],[4.0,0.1]]]},"speed":0.1,"reach":1.5,"players":[{"entity":1,"name":"@a, \"b\"","group":"true","source":"agent"}]}
{"t":5.0,"set":[{"id":1,"kind":"hero","pos":[0.0,0.0,9.0],"facing":3.5,"attrs":{"maxHp":1.234,"time":"12","HP":"#2","hp":"+cmd","level":[1.0,2.0,3.0],"id":"null"}},{"id":2,"kind":"rival","pos":[1.0,1.0]}],"controls":[{"actor":1,"values":{"value":-2,"key":"-"}}]}
{"t":5.7,"set":[{"id":1,"attrs":{"maxHp":null,"time":{"entity":2}}}],"actions":[{"actor":1,"verb":"move","point":[1.0,2.0],"args":{"verb":"1,5"},"end":6.0,"outcome":"failed"}]}
{"t":9.0,"remove":[2],"events":[{"name":"won","args":{"name":true}}],"outcomes":[{"actor":1,"values":{"won":true,"Best lap":-1.5,"name":3}}]}
"##;

pub fn exported(
    recording: &Recording,
    format: ExportFormat,
) -> Result<Vec<(String, Vec<u8>)>, String> {
    let (folder, mut names) = (tempfile::tempdir().unwrap(), Vec::new());
    let mut create = |name: &str| {
        names.push(name.to_owned());
        Ok(Box::new(std::fs::File::create(folder.path().join(name)).unwrap()) as _)
    };
    export((&std::slice::from_ref(recording), 1), format, &mut create, &Default::default())
        .map_err(|it| it.cause)?;
    Ok(names
        .into_iter()
        .map(|name| (name.clone(), std::fs::read(folder.path().join(name)).unwrap()))
        .collect())
}

fn awkward() -> Recording {
    Recording::read("awkward.jsonl".as_ref(), AWKWARD.as_bytes(), &mut Vec::new()).unwrap()
}

#[test]
fn names_and_values_that_look_like_something_else_come_back_as_they_were() {
    for format in [ExportFormat::Csv, ExportFormat::Parquet] {
        let mut files = exported(&awkward(), format).unwrap();
        let mapping = String::from_utf8(files.pop().unwrap().1).unwrap();
        let mut mapping = Mapping::parse("mapping.toml".as_ref(), &mapping).unwrap();
        let files = Vec::from_iter(files.iter().map(|(name, bytes)| (&**name, &**bytes)));
        let (recordings, findings) = import(&files, &mut mapping, false).unwrap();
        assert_eq!(
            (written(&recordings[0]), &*recordings[0].name, findings.warnings),
            (written(&awkward()), "awkward", vec![])
        );
    }
}

#[test]
fn no_exported_cell_is_a_formula() {
    let text: String = exported(&awkward(), ExportFormat::Csv)
        .unwrap()
        .into_iter()
        .filter(|(name, _)| name.ends_with(".csv"))
        .map(|(_, text)| String::from_utf8(text).unwrap())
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
    recording.ticks.resize(25_001, Default::default());
    assert_eq!(
        exported(&recording, ExportFormat::Csv).unwrap_err(),
        "its players' states are over the limit of 250000000 rows"
    );
}
