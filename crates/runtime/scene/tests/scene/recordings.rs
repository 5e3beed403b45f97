use std::io::Write;
use std::path::Path;

use playalike_scene::recording::{Playback, Recording};
use playalike_scene::{Entity, EntityId, Problem, Value};

/// The example on the format's reference page.
fn example() -> String {
    let page = std::fs::read_to_string(
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../docs/reference/recordings.md"),
    )
    .unwrap();
    page.split("```json\n").nth(1).unwrap().split("```").next().unwrap().into()
}

fn read(bytes: impl AsRef<[u8]>) -> Result<(Recording, Vec<Problem>), Problem> {
    let mut warnings = Vec::new();
    Recording::read(Path::new("match.jsonl"), bytes.as_ref(), &mut warnings)
        .map(|recording| (recording, warnings))
}

#[test]
fn writing_and_reading_again_changes_nothing() {
    let (recording, warnings) = read(example()).unwrap();
    let mut written = Vec::new();
    recording.write(&mut written).unwrap();
    assert_eq!((recording.ticks.len(), recording.action_count(), warnings.len()), (4, 2, 0));
    assert_eq!(read(written).unwrap().0, recording);
}

#[test]
fn a_file_as_windows_saves_it_reads_the_same() {
    let (clean, text) = (read(example()).unwrap(), example().replace('\n', "\r\n\r\n"));
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(format!("\u{feff}{text}")).unwrap(), clean);
    assert_eq!(read(utf16).unwrap(), clean);
    assert_eq!(read(example().trim_end()).unwrap(), clean);
}

#[test]
fn whole_numbers_may_have_a_decimal_point() {
    assert_eq!(
        read(example().replace(":1,", ":1.0,").replace(":7", ":7.0")).unwrap(),
        read(example()).unwrap()
    );
    let problem = read(example().replace(":7,", ":-7,")).unwrap_err();
    assert!(
        problem.cause.starts_with("-7 is not a whole number from 0 to 4294967295"),
        "{problem}"
    );
}

#[test]
fn a_cut_off_recording_opens_up_to_its_last_whole_tick() {
    let text = example();
    let last_line = text.trim_end().rfind('\n').unwrap();
    for end in last_line + 2..text.len() - 1 {
        let (recording, warnings) = read(&text[..end]).unwrap();
        assert_eq!(recording.ticks.len(), 3);
        assert_eq!(
            warnings[0].to_string(),
            "match.jsonl:5: the recording is cut off here; its 3 whole ticks are used"
        );
    }
}

#[test]
fn a_gzipped_recording_opens_even_without_its_end() {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(example().as_bytes()).unwrap();
    let bytes = encoder.finish().unwrap();
    for (length, expected_warnings) in [(bytes.len(), 0), (bytes.len() - 4, 1)] {
        let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join("match.jsonl.gz");
        std::fs::write(&file, &bytes[..length]).unwrap();
        let mut warnings = Vec::new();
        assert_eq!(
            Recording::open(&file, &mut warnings).unwrap().ticks,
            read(example()).unwrap().0.ticks
        );
        assert_eq!(warnings.len(), expected_warnings);
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    let cases = [
        (
            "\"verb\":\"attack\"",
            "\"vreb\":\"attack\"",
            "match.jsonl:3: unknown key `vreb`\n  help: did you mean `verb`?",
        ),
        (
            "\"person\"",
            "\"persn\"",
            "match.jsonl:1: unknown value `persn`\n  help: did you mean `person`?",
        ),
        ("\"t\":1.5", "\"t\":0", "match.jsonl:3: `t` must rise, but 0 follows 0"),
        (
            "\"attack\",\"target\":7",
            "\"attack\",\"target\":8",
            "match.jsonl:3: the `target` is entity 8, which is not in",
        ),
        (
            "\"kind\":\"wolf\",",
            "",
            "match.jsonl:2: entity 7 is new here, so it needs `kind` and `pos`",
        ),
        ("[6,0]", "[6]", "match.jsonl:2: a point is [x, y] or [x, y, z]"),
        ("[6,0]", "[6,1e99]", "match.jsonl:2: "),
        ("\"hp\":10", "\"x\":10", "match.jsonl:2: every entity has `x` already"),
        (
            "\"entity\":1,",
            "\"entity\":2,",
            "match.jsonl:1: `player 1` plays entity 2, which no tick sets",
        ),
        ("\"speed\":4", "\"speed\":0", "match.jsonl:1: `speed` must be above zero"),
        ("\"open\"", "{\"grid\":[\"..\",\".\"]}", "match.jsonl:1: grid row 2 has 1 cells, not 2"),
        (
            "recording\":2",
            "recording\":3",
            "match.jsonl:1: the recording has format version 3, and this release reads",
        ),
        ("\"won\":true", "\"won\":\"yes\"", "match.jsonl:5: the outcome `won` is 'yes'"),
        (
            "\"outcomes\":[{\"actor\":1",
            "\"outcomes\":[{\"actor\":5",
            "match.jsonl:5: entity 5 has outcomes, but was never",
        ),
        ("\"playalike_recording\":2,", "", "match.jsonl:1: this is not a recording's header"),
    ];
    for (right, wrong, message) in cases {
        assert!(example().contains(right), "{right}");
        let problem = read(example().replace(right, wrong)).unwrap_err().to_string();
        assert!(problem.starts_with(message), "{problem}");
    }
    assert_eq!(read("").unwrap_err().cause, "the recording is empty");
    assert_eq!(read(b"\n{\"caf\xe9\":1}\n").unwrap_err().line, Some(2));
}

#[test]
fn playback_goes_back_to_exactly_what_was() {
    let (recording, _) = read(example()).unwrap();
    let mut playback = Playback::new(&recording.ticks);
    let mut wolf_at = |tick| {
        let wolf: Option<&Entity> = playback.seek(tick).get(EntityId(7));
        wolf.map(|wolf| (wolf.kind().as_str(), wolf.attributes.get("hp".into())))
    };
    let story = [
        Some(("wolf", Value::Number(10.0))),
        Some(("wolf", Value::Number(10.0))),
        Some(("corpse", Value::Number(0.0))),
        None,
    ];
    for tick in [0, 1, 2, 3, 2, 0, 3, 1] {
        assert_eq!(wolf_at(tick), story[tick], "tick {tick}");
    }
}

#[test]
fn a_player_who_never_comes_in_is_left_out_if_another_does() {
    let late = r#""players":[{"entity":99,"name":"late","source":"person"},"#;
    let (recording, warnings) = read(example().replace(r#""players":["#, late)).unwrap();
    assert_eq!(recording, read(example()).unwrap().0);
    assert_eq!(warnings[0].cause, "`late` plays entity 99, which no tick sets, and is left out");
}

#[test]
fn the_last_value_of_an_outcome_counts_even_after_its_player_has_left() {
    let later = r#"{"t":3,"remove":[1],"outcomes":[{"actor":1,"values":{"score":9}}]}"#;
    let (recording, _) = read(example() + later).unwrap();
    let outcomes = recording.outcomes_of(EntityId(1));
    assert_eq!(outcomes.get("score".into()), Value::Number(9.0));
    assert_eq!(outcomes.get("won".into()), Value::Flag(true));
    assert!(recording.excerpt(1..=4).outcomes_of(EntityId(1)).is_empty());
}

#[test]
fn format_1_is_read_as_format_2() {
    let old = example().replace("recording\":2", "recording\":1");
    assert_eq!(read(old).unwrap(), read(example()).unwrap());
}
