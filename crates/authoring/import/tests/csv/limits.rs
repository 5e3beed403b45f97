//! Tables that would take far more than their size.

use playalike_import::Mapping;

use crate::{ACTIONS, STATES, read_by, read_with};

fn numbered(count: usize, one: impl Fn(usize) -> String) -> String {
    (0..count).map(one).collect()
}

#[test]
fn each_limit_is_named() {
    let wide = |columns| {
        format!("time,id,x,y{}\n0,1,0,0\n", numbered(columns, |index| format!(",c{index}")))
    };
    let rows = |header: &str, count, row: fn(usize) -> String| {
        format!("{header}\n{}", numbered(count, row))
    };
    for (name, table, limit) in [
        ("states.csv", wide(4097), "4096 columns or 128 KB"),
        ("states.csv", wide(257), "256"),
        ("states.csv", format!("{STATES}0,1,\"{}", "a\n".repeat(600_000)), "1 MB"),
        (
            "controls.csv",
            rows("time,actor,name,value", 257, |index| format!("0,1,k{index},1\n")),
            "256 controls",
        ),
        (
            "terrain.csv",
            rows("x,y,width,depth", 25_001, |index| format!("{index},0,1,1\n")),
            "100000 points",
        ),
    ] {
        let others = [("states.csv", STATES), ("actions.csv", ACTIONS)]
            .into_iter()
            .filter(|&(other, _)| other != name);
        let error =
            read_with(&Vec::from_iter(others.chain([(name, &*table)])), &[]).map(drop).unwrap_err();
        assert!(
            error.starts_with(name) && error.contains(&format!("over the limit of {limit}")),
            "{error}"
        );
    }
}

#[test]
fn a_mapping_cannot_multiply_a_table() {
    let parse = |count| {
        Mapping::parse(
            "mapping.toml".as_ref(),
            &"[[table]]\nfiles = ['states.csv']\n".repeat(count),
        )
    };
    let error = read_by(&[("states.csv", STATES)], &mut parse(5).unwrap()).unwrap_err();
    assert_eq!(error, "states.csv: the mapping lists it more often than the limit of 4");
    assert!(parse(10_001).unwrap_err().cause.contains("limit of 10000 tables and columns"));
}

#[test]
fn any_heading_stays_text_in_the_mapping() {
    let (mut mapping, states) =
        (Mapping::default(), STATES.replace("angry", "\"a\u{7f}\"\"]\n#\u{1b}\""));
    read_by(&[("states.csv", &states), ("actions.csv", ACTIONS)], &mut mapping).unwrap();
    let text = mapping.to_string();
    assert_eq!(Mapping::parse("mapping.toml".as_ref(), &text).unwrap().to_string(), text);
}

#[test]
fn a_mapping_states_its_version_and_a_later_one_is_refused() {
    assert!(Mapping::default().to_string().contains("\nplayalike_mapping = 2\n"));
    let later =
        Mapping::parse("m.toml".as_ref(), "playalike_mapping = 3\nnew_key = 1").unwrap_err();
    assert_eq!(later.cause, "the mapping has format version 3, and this release reads 2");
}
