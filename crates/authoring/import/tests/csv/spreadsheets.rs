use playalike_scene::{EntityId, Value};

use crate::{ACTIONS, STATES, entity, read, read_with, written};

#[test]
fn two_plain_tables_make_a_recording() {
    assert_eq!(
        written(&read(STATES, ACTIONS).unwrap()),
        r#"{"playalike_recording":2,"game":"game","map":"map","players":[{"entity":1,"name":"match, player 1","source":"script"}]}
{"t":0.0,"set":[{"id":1,"kind":"hero","pos":[0.0,0.0],"attrs":{"hp":10}},{"id":7,"kind":"wolf","pos":[1.5,2.0],"attrs":{"hp":3.25,"angry":false}}]}
{"t":0.1,"set":[{"id":1,"pos":[0.5,0.0]}],"actions":[{"actor":1,"verb":"attack","target":7}]}
{"t":0.2,"set":[{"id":1,"pos":[1.0,0.0]},{"id":7,"attrs":{"hp":0,"angry":true}}]}
"#
    );
}

#[test]
fn a_table_as_a_spreadsheet_saves_it_gives_the_same() {
    let header = |text: &str, change: fn(&str) -> String| {
        text.split_once('\n').map(|(first, rest)| change(first) + "\n" + rest).unwrap()
    };
    let variants: [&dyn Fn(&str) -> String; 9] = [
        &|text| text.replace(',', ";"),
        &|text| {
            text.replace(',', ";")
                .replace('.', ",")
                .replace("true", "WAHR")
                .replace("false", "FALSCH")
        },
        &|text| text.replace(',', "\t").replace('\n', "\r\n"),
        &|text| header(text, str::to_uppercase).replace("true", "TRUE"),
        &|text| format!("Playtest 3, second day,,,\n,,,\n{}", text.replace('\n', "\n,,,\n\n")),
        &|text| format!("sep=;\n{}", text.replace(',', " ; ")),
        &|text| {
            text.lines().map(|line| format!("\"{}\",,\n", line.replace(',', "\",\""))).collect()
        },
        &|text| text.replace(",7", ",7.0").replace(",1,", ",001,"),
        &|text| {
            text.lines()
                .take(1)
                .chain(text.lines().skip(1).collect::<Vec<_>>().into_iter().rev())
                .collect::<Vec<_>>()
                .join("\n")
        },
    ];
    let clean = read(STATES, ACTIONS).unwrap();
    for variant in variants {
        assert_eq!(
            read(&variant(STATES), &variant(ACTIONS)).as_ref(),
            Ok(&clean),
            "{}",
            variant(STATES)
        );
    }
}

#[test]
fn the_other_numbers_tell_what_a_mark_before_three_digits_means() {
    let gold = |cell: &str, other: &str, delimiter: &str, settings: &[&str]| {
        let states = format!("frame|id|x|y|gold\n0|1|0|0|\"{cell}\"\n1|1|1|0|\"{other}\"\n")
            .replace('|', delimiter);
        let tables = [("states.csv", &*states), ("actions.csv", "frame,actor,verb\n0,1,wave")];
        let recording = read_with(&tables, &[settings, &["tick_rate=10"]].concat())?.0.remove(0);
        Ok::<_, String>(entity(&recording, 0, EntityId(1)).unwrap().attributes.get("gold".into()))
    };
    for (cell, other, delimiter, expected) in [
        ("1,234", "0.5", ",", 1234.0),
        ("1,234", "0,5", ",", 1.234),
        ("1,234", "7", ";", 1.234),
        ("1.234", "7", ",", 1.234),
        ("1.234", "2,5", ";", 1234.0),
        ("1\u{a0}234,5", "7", ";", 1234.5),
        ("25%", "7", ",", 0.25),
    ] {
        assert_eq!(
            gold(cell, other, delimiter, &[]),
            Ok(Value::Number(expected)),
            "{cell} beside {other}"
        );
    }
    assert!(
        gold("1,234", "7", ",", &[])
            .unwrap_err()
            .starts_with("states.csv:2: the mark in `1,234` may start its decimals")
    );
    assert_eq!(gold("1,234", "7", ",", &["decimal=point"]), Ok(Value::Number(1234.0)));
    assert_eq!(gold("-", "7", ",", &[]), Ok(Value::Nothing));
    let grouped =
        read("ms;id;x;y\n1.000;1;0;0\n1.100;1;1;0", "ms;actor;verb\n1.000;1;wave").unwrap_err();
    assert!(grouped.contains("the mark in `1.000`"), "{grouped}");
}

#[test]
fn what_cannot_be_read_is_named_with_its_line() {
    for (old, new, message) in [
        (
            "0.1,1,hero,0.5",
            "0.1,1,hero,#DIV/0!",
            "states.csv:4: `x` is `#DIV/0!`, which is not a number",
        ),
        (
            "0.1,1,hero,0.5,0,10,",
            "0,1,1,hero,0,5,0,10,x",
            "states.csv:4: the row has 9 cells, and the header 7",
        ),
        (
            "0.1,1,hero",
            "03/04/2026 10:00,1,hero",
            "states.csv:4: `time` is `03/04/2026 10:00`, which is not a time",
        ),
        (
            "0.1,1,hero",
            "1.79E+12,1,hero",
            "states.csv:4: `time` is `1.79E+12`, which is not a whole timestamp",
        ),
        ("0.1,1,hero", "0.1,,hero", "states.csv:4: `id` holds nothing"),
        ("hp,angry", "hp,HP", "states.csv:1: columns 6 and 7 are both named `HP`"),
    ] {
        let error = read(&STATES.replacen(old, new, 1), ACTIONS).unwrap_err();
        assert!(error.starts_with(message), "{error}");
    }
    assert!(
        read(STATES, "time,actor,verb\n")
            .unwrap_err()
            .contains("no entity of this table takes an action")
    );
}

#[test]
fn no_piece_of_a_table_panics() {
    let outcomes: Vec<bool> = (0..STATES.len())
        .flat_map(|cut| [&STATES[..cut], &STATES[cut..]])
        .map(|piece| read(piece, ACTIONS).is_ok())
        .collect();
    assert!(outcomes.contains(&true) && outcomes.contains(&false));
}
