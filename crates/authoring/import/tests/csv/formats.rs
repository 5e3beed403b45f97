//! The same play in other formats, and files that end badly.

use std::io::Write;

use playalike_import::Mapping;

use crate::{ACTIONS, STATES, import, read, written};

fn only(files: &[(&str, &[u8])]) -> String {
    let (recordings, _) = import(files, &mut Mapping::default(), false).unwrap();
    assert_eq!(recordings.len(), 1);
    written(&recordings[0])
}

const PLAIN: &str = "time,id,kind,x,y,hp\n0,1,hero,0,0,10\n0,7,wolf,1.5,2,3\n0.1,1,hero,0.5,0,10\n0.1,7,wolf,1.5,2,3\n\
    0.2,1,hero,1,0,10\n0.2,7,wolf,1.5,2,0\n";

fn entities(frame: usize) -> [String; 2] {
    let (x, hp) = (0.5 * frame as f64, if frame < 2 { 3 } else { 0 });
    [
        format!(r#""id":1,"kind":"hero","pos":{{"x":{x},"y":0}},"data":{{"hp":10}}"#),
        format!(r#""id":7,"kind":"wolf","pos":{{"x":1.5,"y":2}},"data":{{"hp":{hp}}}"#),
    ]
}

#[test]
fn json_lines_arrays_and_nested_frames_give_what_their_table_gives() {
    let expected = written(&read(PLAIN, ACTIONS).unwrap());
    let rows = Vec::from_iter(
        (0..3).flat_map(|frame| entities(frame).map(|it| format!(r#"{{"time":0.{frame},{it}}}"#))),
    );
    let action = r#"{"time":0.1,"actor":{"id":1},"verb":"attack","target":{"id":7}}"#;
    for states in [
        rows.join("\n"),
        format!("[{}]", rows.join(",")),
        format!("\u{feff}[\r\n{}\r\n]", rows.join(",\r\n")),
    ] {
        assert_eq!(
            only(&[("states.log", states.as_bytes()), ("actions.json", action.as_bytes())]),
            expected
        );
    }
    let frame = |frame| {
        let actions = if frame == 1 { r#"{"actor":1,"verb":"attack","target":7}"# } else { "" };
        format!(
            r#"{{"time":0.{frame},"units":[{{{}}}],"actions":[{actions}]}}"#,
            entities(frame).join("},{")
        )
    };
    let frames = Vec::from_iter((0..3).map(frame));
    assert_eq!(only(&[("replay.jsonl", frames.join("\n").as_bytes())]), expected);
    let whole = format!("{{\n\"build\": 12,\n\"frames\": [{}]}}", frames.join(",\n"));
    assert_eq!(only(&[("replay.json", whole.as_bytes())]), expected);
}

fn gzipped(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn compressed_tables_are_read_under_any_name() {
    let actions = zstd::encode_all(ACTIONS.as_bytes(), 1).unwrap();
    let both = only(&[("states.csv.gz", &gzipped(STATES)), ("actions.dat", &actions)]);
    assert_eq!(both, written(&read(STATES, ACTIONS).unwrap()));
}

#[test]
fn a_last_row_that_is_cut_off_is_dropped_and_counted() {
    let whole = format!("{PLAIN}0.3,1,hero,1.5,0,10\n");
    let (zipped, json) = (
        gzipped(&whole),
        r#"{"time":0,"id":1,"x":0,"y":0}{"time":0.1,"id":7,"x":0,"y":0}{"time":0.2,"i"#
            .replace('}', "}\n"),
    );
    let endings = ["0.3,1,her", "0.3,1,hero,1.5,-", "0.3,1,hero,1.5,0,1\0\0\0", "\0\0"]
        .map(|it| format!("{PLAIN}{it}").into_bytes());
    for states in endings.iter().map(|it| &it[..]).chain([&zipped[..zipped.len() - 10]]) {
        let (recordings, findings) = import(
            &[("states.csv", states), ("actions.csv", ACTIONS.as_bytes())],
            &mut Mapping::default(),
            false,
        )
        .unwrap();
        assert_eq!(written(&recordings[0]), written(&read(PLAIN, ACTIONS).unwrap()));
        assert_eq!(
            (findings.left_out["last rows that are cut off"], findings.warnings[0].line),
            (1, Some(8))
        );
    }
    let (_, findings) = import(
        &[("states.jsonl", json.as_bytes()), ("actions.csv", ACTIONS.as_bytes())],
        &mut Mapping::default(),
        false,
    )
    .unwrap();
    assert_eq!(findings.left_out["last rows that are cut off"], 1);
}

#[test]
fn another_bad_row_is_named_by_its_line_and_can_be_skipped() {
    for bad in
        ["0.1,8,wolf,oops,2,3", "soon,8,wolf,1,2,3", "0.1,8,wolf,1,2,3,4,5", "0.1,,wolf,1,2,3"]
    {
        let states = PLAIN.replacen("0.1,1,", &format!("\n{bad}\n0.1,1,"), 1);
        let files = [("states.csv", states.as_bytes()), ("actions.csv", ACTIONS.as_bytes())];
        let error = import(&files, &mut Mapping::default(), false).err().unwrap();
        assert!(error.starts_with("states.csv:5: ") && error.contains("--skip-bad"), "{error}");
        let (recordings, findings) = import(&files, &mut Mapping::default(), true).unwrap();
        assert_eq!(written(&recordings[0]), written(&read(PLAIN, ACTIONS).unwrap()));
        assert_eq!(
            (findings.left_out["rows that cannot be read"], findings.warnings[0].line),
            (1, Some(5))
        );
    }
}
