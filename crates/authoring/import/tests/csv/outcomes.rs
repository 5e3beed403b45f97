use playalike_import::Mapping;
use playalike_scene::recording::Recording;

use crate::{ACTIONS, STATES, read_by, read_with};

fn outcomes(recording: &Recording) -> String {
    let values = recording.outcomes_of(recording.header.players[0].entity);
    Vec::from_iter(values.iter().map(|(name, value)| format!("{name} {value}"))).join(", ")
}

fn with_players(players: &str) -> [(&str, &str); 3] {
    [("states.csv", STATES), ("actions.csv", ACTIONS), ("players.csv", players)]
}

#[test]
fn the_usual_columns_of_the_players_are_their_outcomes() {
    let players = "entity,name,Won,Score,age,duration,deaths\n1,ann,yes,12.5,31,0.2,\n";
    let (recordings, _) = read_with(&with_players(players), &[]).unwrap();
    assert_eq!(outcomes(&recordings[0]), "won true, score 12.5, duration 0.2");
}

#[test]
fn a_duration_in_milliseconds_is_not_taken_for_seconds() {
    let (recordings, _) = read_with(&with_players("entity,won,duration\n1,0,200\n"), &[]).unwrap();
    assert_eq!(outcomes(&recordings[0]), "won 0");
}

#[test]
fn a_mapping_keeps_the_users_own_and_words_are_refused() {
    let read = |players| {
        let text = "[[table]]\nfiles = ['players.csv']\nholds = 'players'\nkeep = ['pelts']";
        read_by(&with_players(players), &mut Mapping::parse("m.toml".as_ref(), text).unwrap())
    };
    assert_eq!(outcomes(&read("entity,pelts\n1,3\n").unwrap().0[0]), "pelts 3");
    let error = read("entity,pelts\n1,many\n").unwrap_err();
    assert!(error.starts_with("players.csv:2: the outcome `pelts` is 'many'"), "{error}");
}

#[test]
fn a_table_of_matches_gives_each_its_own_and_a_total_over_several_is_left_out() {
    let twice = |table: &str| {
        let (header, rows) = table.split_once('\n').unwrap();
        let of = |name| String::from_iter(rows.lines().map(|row| format!("{name},{row}\n")));
        format!("match,{header}\n{}{}", of("a"), of("b"))
    };
    let tables = [
        ("states.csv", &*twice(STATES)),
        ("actions.csv", &*twice(ACTIONS)),
        ("players.csv", "entity,name,score\n1,ann,9000\n"),
        ("matches.csv", "match,map,won\na,glade,true\nb,glade,false\n"),
    ];
    let (recordings, _) = read_with(&tables, &[]).unwrap();
    assert_eq!(Vec::from_iter(recordings.iter().map(outcomes)), ["won true", "won false"]);
}
