//! Which words belong to the game, and which only say who somebody is.

use crate::{read_with, written};

/// The recordings' text, for a match of each row of `players`, which are an id and the cell of `column`.
fn imported(
    column: &str,
    matches: &[&[(&str, &str)]],
    on_wolves: bool,
    settings: &[&str],
) -> String {
    let (mut states, mut actions) =
        (format!("match,time,id,kind,x,y,{column}\n"), "match,time,actor,verb\n".to_owned());
    for (number, players) in matches.iter().enumerate() {
        for time in [0.0, 0.1] {
            players.iter().for_each(|(id, cell)| {
                states += &format!("{number},{time},{id},hero,{time},0,{cell}\n")
            });
            states += &format!(
                "{number},{time},7,wolf,5,5,{}\n",
                if on_wolves { players[0].1 } else { "" }
            );
        }
        players.iter().for_each(|(id, _)| actions += &format!("{number},0,{id},hop\n"));
        actions += &format!("{number},0,7,bite\n");
    }
    read_with(&[("states.csv", &states), ("actions.csv", &actions)], settings)
        .unwrap()
        .0
        .iter()
        .map(written)
        .collect()
}

#[test]
fn a_word_that_is_one_players_own_is_left_out_even_if_it_stands_on_every_row() {
    let identities: [&[_]; 3] = [&[("1", "Zorblax")], &[("1", "Zorblax")], &[("1", "Mimsy")]];
    let handles: [&[_]; 3] =
        [&[("f00d1", "Zorblax")], &[("beef2", "Zorblax")], &[("cafe3", "Zorblax")]];
    for (column, matches, on_wolves) in [
        ("label", identities, false),
        ("host", identities, true),
        ("tester", identities, true),
        ("session_key", identities, false),
        ("label", handles, false),
    ] {
        let text = imported(column, &matches, on_wolves, &[]);
        assert!(
            !text.contains("Zorblax") && text.matches("\"source\"").count() == 3,
            "{column}: {text}"
        );
    }
}

#[test]
fn a_word_stays_if_players_share_it_or_the_user_says_so() {
    assert!(
        imported("race", &[&[("1", "elf"), ("2", "elf"), ("3", "orc")]], false, &[])
            .contains("orc")
    );
    assert!(imported("race", &[&[("1", "elf")]], false, &["not_personal=race"]).contains("elf"));
    assert!(imported("class", &[&[("1", "mage")]], false, &[]).contains("mage"));
}

#[test]
fn an_onlookers_name_is_left_out_too_and_a_namesake_renames_no_monster() {
    let states = "time,id,kind,x,y,nickname,note\n0,1,hero,0,0,Goblin,\n0,2,hero,5,5,Zorblax,\n0,7,goblin,1,0,,seen by Zorblax\n0.1,1,hero,1,0,Goblin,";
    let actions =
        "time,actor,verb,target,assisted_by,spell_id\n0,1,hit,7,Mimsy,fire\n0.1,1,hop,,,fire";
    let text =
        written(&read_with(&[("states.csv", states), ("actions.csv", actions)], &[]).unwrap().0[0]);
    assert_eq!(
        ["Zorblax", "Mimsy", "Goblin", "goblin", "fire"].map(|word| text.contains(word)),
        [false, false, false, true, true]
    );
}
