use std::path::Path;

use playalike_kitchen::{Layout, layouts, read_trials, write_trials};

const CLEAN: &str = "layout,pair,keys0,keys1\ncramped_room,1,-NI,WE-\ncounter_circuit,12,S,I\n";

fn tidy(text: &str) -> Result<String, String> {
    let trials = read_trials(Path::new("keys.csv"), text, &layouts().unwrap())
        .map_err(|problem| problem.to_string())?;
    let mut written = Vec::new();
    write_trials(&trials, &mut written).unwrap();
    Ok(String::from_utf8(written).unwrap())
}

#[test]
fn a_table_as_a_spreadsheet_saves_it_reads_the_same() {
    for text in [
        CLEAN.into(),
        CLEAN.replace(',', ";").replace('\n', "\r\n"),
        CLEAN.replace(',', "\t").replace('\n', "\r"),
        format!("Playtest, December\n,,,\n{}", CLEAN.replace('\n', "\n,,,\n\n")),
        CLEAN.repeat(2).replacen("counter_circuit,12,S,I\n", "", 1).replace("keys1\ncramped_room,1,-NI,WE-\ncounter", "keys1\ncounter"),
        "Keys 1,note,Pair,KEYS0,Layout\n\"we-\",fun, 1.0 ,'-ni,Cramped Room\ni,,012,s,counter_circuit".into(),
    ] {
        assert_eq!(tidy(&text).as_deref(), Ok(CLEAN), "{text:?}");
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (right, wrong, message) in [
        (
            "counter_circuit",
            "\n\ncounter_circut",
            "keys.csv:5: unknown layout `counter_circut`\n  help: did you mean `counter_circuit`?",
        ),
        ("WE-", "WX-", "keys.csv:2: `keys1` holds `X` as key 2; the keys are N, S, E, W, I and -"),
        ("WE-", "WE", "keys.csv:2: `keys0` has 3 keys, but `keys1` has 2"),
        (
            "-NI",
            "#NAME?",
            "keys.csv:2: `keys0` was taken for a formula by a spreadsheet; import the column as text",
        ),
        (",S,I", ",S", "keys.csv:3: `keys1` is empty"),
        (
            "pair",
            "pear",
            "keys.csv:1: the column `pair` is missing; found `layout`, `pear`, `keys0`, `keys1`",
        ),
    ] {
        assert_eq!(tidy(&CLEAN.replace(right, wrong)), Err(message.into()));
    }
}

#[test]
fn a_name_is_never_written_as_a_formula() {
    let guarded = CLEAN.replace(",12,", ",'=1+1,");
    assert_eq!(tidy(&CLEAN.replace(",12,", ",=1+1,")).unwrap(), guarded);
    assert_eq!(tidy(&guarded).unwrap(), guarded);
}

#[test]
fn too_much_to_replay_is_refused() {
    let long = format!("cramped_room,1,{0},{0}\n", "N".repeat(100_000));
    for rows in ["cramped_room,1,N,N\n".repeat(1000), long.repeat(5)] {
        assert!(
            tidy(&format!("{CLEAN}{rows}"))
                .unwrap_err()
                .contains("limit of 1000 trials or 500000 ticks")
        );
    }
    let wide = format!("{{\n\"wide\": [\"12{}\"]}}", "X".repeat(31));
    let problem = Layout::parse_all(Path::new("layouts.json"), &wide).unwrap_err();
    assert_eq!(
        problem.to_string(),
        "layouts.json:2: in `wide`: it is over the limit of 32 rows or columns"
    );
}
