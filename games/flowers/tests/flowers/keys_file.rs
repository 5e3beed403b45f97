use playalike_flowers::{FlowersGame, read_runs, write_runs};

fn refusal(row: &str) -> String {
    let text = format!("player,level,keys,swings\n{row}\n");
    read_runs("keys.csv".as_ref(), &text).unwrap_err().to_string()
}

#[test]
fn runs_are_written_as_they_were_read() {
    let mut written = Vec::new();
    write_runs(&FlowersGame::embedded_runs().unwrap(), &mut written).unwrap();
    assert!(String::from_utf8(written).unwrap() == include_str!("../../data/keys.csv"));
}

#[test]
fn a_bad_row_is_refused_with_its_line_and_cause() {
    for (row, cause) in [
        ("ann,4,555,", "must be 1, 2 or 3"),
        ("ann,1,55x,", "holds `x` at frame 2"),
        ("ann,1,5.5556E+40,", "taken for a number by a spreadsheet"),
        ("ann,1,555,1 3", "must list frames from 0 to 2"),
        (",1,555,", "`player` is empty"),
        (&format!("ann,3,{},", "6".repeat(2000)), "the run ends after"),
    ] {
        let message = refusal(row);
        assert!(message.contains("keys.csv:2") && message.contains(cause), "{message}");
    }
}
