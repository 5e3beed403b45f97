//! Logs that are not a table of states with ids beside a table of actions.

use playalike_import::Mapping;
use playalike_scene::recording::Recording;
use playalike_scene::{Point, Terrain};
use serde_json::json;

use crate::{read_by, read_with, written};

/// Reads them again by the mapping that it proposed, which must give the same.
fn read(tables: &[(&str, &str)]) -> Vec<Recording> {
    let mut mapping = Mapping::default();
    let recordings = read_by(tables, &mut mapping).unwrap().0;
    let mut again = Mapping::parse("mapping.toml".as_ref(), &mapping.to_string()).unwrap();
    assert_eq!(read_by(tables, &mut again).unwrap().0, recordings, "{mapping}");
    recordings
}

fn table(header: &str, rows: usize, row: impl Fn(usize, f64) -> String) -> String {
    format!("{header}\n")
        + &String::from_iter((0..rows).map(|index| row(index, index as f64 / 10.0) + "\n"))
}

fn kinds(recording: &Recording) -> Vec<&'static str> {
    let mut kinds =
        Vec::from_iter(recording.ticks[0].set.iter().map(|it| it.kind.unwrap().as_str()));
    kinds.sort();
    kinds
}

#[test]
fn each_file_or_folder_of_positions_is_a_match() {
    let walk = |speed: f64| table("time,x,y", 20, |_, time| format!("{time},{},1", speed * time));
    let walks = Vec::from_iter((1..=12).map(|it| walk(it.into())));
    for name in ["run#.csv", "day#/log.txt"] {
        let names = Vec::from_iter((1..=12).map(|it| name.replace('#', &it.to_string())));
        let recordings =
            read(&Vec::from_iter(names.iter().zip(&walks).map(|(name, text)| (&**name, &**text))));
        assert_eq!(Vec::from_iter(recordings.iter().map(|it| it.header.players.len())), [1; 12]);
    }
}

#[test]
fn actions_without_an_actor_are_the_only_players() {
    let states = table("time,id,kind,x,y", 20, |_, time| {
        format!("{time},1,wolf,9,9\n{time},2,Player,{time},0")
    });
    let actions = "time,action,target\n0.5,hit,1\n";
    assert!(
        written(&read(&[("states.csv", &states), ("actions.csv", actions)])[0])
            .contains(r#"{"actor":2,"verb":"hit","target":1}"#)
    );
    let error = read_with(
        &[("states.csv", &states.replace("wolf", "Player")), ("actions.csv", actions)],
        &[],
    )
    .unwrap_err();
    assert!(error.contains("the states have no single player"), "{error}");
}

#[test]
fn an_id_is_the_column_that_is_unique_within_a_tick() {
    let row = |index: usize, time| {
        format!("{time},red,k7,{time},0,{}\n{time},red,m2,5,{time},{}", 50 - index, 90 - index)
    };
    let recordings = read(&[("log.csv", &table("time,side,handle,x,y,ammo", 20, row))]);
    assert_eq!(
        (recordings[0].header.players.len(), recordings[0].ticks[0].set.iter().count()),
        (2, 2)
    );
    assert!(written(&recordings[0]).contains(r#""attrs":{"side":"red","ammo":50}"#));
}

#[test]
fn a_studys_participants_each_play_their_trials_alone() {
    let rows = |index: usize, _| {
        format!("P{},{},{},{index},0", index / 20, index / 10 % 2, (index % 10) as f64 / 10.0)
    };
    let recordings = read(&[("data.csv", &table("participant,trial,time,x,y", 40, rows))]);
    let names = Vec::from_iter(recordings.iter().map(|it| &it.header.players[0].name));
    assert!(names.len() == 4 && names[0] == names[1] && names[1] != names[2], "{names:?}");
}

#[test]
fn columns_for_each_entity_are_found_before_or_after_their_axes() {
    for (header, expected) in [
        ("time,red_x,red_y,blue_x,blue_y,ball_x,ball_y", ["ball", "player", "player"]),
        ("t,x1,y1,x2,y2,x3,y3", ["player", "player", "player"]),
        (
            "time,PlayerPosX,PlayerPosY,Wolf1PosX,Wolf1PosY,Wolf2PosX,Wolf2PosY",
            ["player", "wolf", "wolf"],
        ),
        ("time,x,y,ghost_x,ghost_y,coin_x,coin_y", ["coin", "ghost", "player"]),
    ] {
        let recording = read(&[(
            "tracking.csv",
            &table(header, 20, |_, time| format!("{time},{time},1,5,{time},{time},9")),
        )])
        .remove(0);
        let players = expected.iter().filter(|&&it| it == "player").count();
        assert_eq!(
            (kinds(&recording), recording.header.players.len()),
            (expected.into(), players),
            "{header}"
        );
    }
    let one = table("time,pos_x,pos_y,vel_x,vel_y", 20, |_, time| format!("{time},{time},1,1,0"));
    assert_eq!(kinds(&read(&[("log.csv", &one)])[0]), ["player"]);
}

#[test]
fn keys_beside_states_are_the_controls_of_those_who_press_them() {
    let row = |index: usize, time| {
        format!("{time},1,car,{time},0,80,0.5,{}\n{time},2,cone,5,5,0,0,0", index / 5 % 2)
    };
    let recording =
        read(&[("log.csv", &table("time,id,kind,x,y,fuel,steer,key_fire", 20, row))]).remove(0);
    assert_eq!(
        json!(recording.ticks[0].controls),
        json!([{ "actor": 1, "values": { "steer": 0.5, "key_fire": 0 } }])
    );
    assert!(
        recording.header.players.len() == 1
            && written(&recording).contains(r#""attrs":{"fuel":80}"#)
    );
}

#[test]
fn a_table_of_one_kind_of_event_gets_its_verb_from_its_name() {
    let states =
        table("time,id,x,y", 20, |_, time| format!("{time},1,{time},0\n{time},2,5,{time}"));
    let tables = [
        ("states.csv", &*states),
        ("kills.csv", "time,killer,victim,weapon\n0.5,1,2,axe\n"),
        ("deaths.csv", "time,player,cause\n0.5,2,axe\n"),
    ];
    let text = written(&read(&tables)[0]);
    assert!(
        text.contains(r#"{"actor":1,"verb":"kill","target":2,"args":{"weapon":"axe"}}"#),
        "{text}"
    );
    assert!(
        text.contains(r#""events":[{"name":"death","actor":2,"args":{"cause":"axe"}}]"#),
        "{text}"
    );
}

#[test]
fn engines_spellings_of_times_and_positions_are_read() {
    let plain = read(&[("log.csv", &table("time,x,y", 9, |_, time| format!("{time},{time},5")))]);
    type Row = fn(usize, f64) -> String;
    let spelled: [(&str, Row); 5] = [
        ("Time.time,global_position", |_, time| format!("{time},\"Vector2({time}, 5)\"")),
        ("time,position,", |_, time| format!("{time},({time}, 5.0),")),
        ("timestamp,Location", |index, time| format!("2026.03.04-10.00.00:{index}00,X={time} Y=5")),
        ("time x y", |_, time| format!("{time} {time} 5")),
        ("t;transform.position.x;transform.position.y;", |_, time| format!("{time};{time};5;")),
    ];
    for (header, row) in spelled {
        assert_eq!(read(&[("log.csv", &table(header, 9, row))]), plain, "{header}");
    }
}

/// A walk along the second row of tiles, which have this side.
fn terrain(file: (&str, &str), side: f64, settings: &[&str]) -> Result<Terrain, String> {
    let states =
        table("time,x,y", 30, |_, time| format!("{time},{},{}", side * (1.05 + time), side * 1.7));
    Ok(read_with(&[("states.csv", &states), file], settings)?.0.remove(0).header.terrain.unwrap())
}

#[test]
fn tiles_among_which_players_move_freely_become_walls() {
    let tiles = table("x,y,type", 15, |index, _| {
        format!(
            "{},{},{}",
            index % 5,
            index / 5,
            if (6..9).contains(&index) { "grass" } else { "rock" }
        )
    });
    let maps = [
        ("map.txt", "#####\n#   #\n#####\n"),
        ("level_1.csv", "4,4,4,4,4\n4,7,7,7,4\n4,4,4,4,4\n"),
        ("tiles.csv", &tiles),
    ];
    for map in maps {
        assert!(terrain(map, 32.0, &[]).unwrap_err().contains("--set tile_size="));
        for (side, settings) in [(32.0, &["tile_size=32"][..]), (1.0, &[])] {
            let Terrain::Walls(walls) = terrain(map, side, settings).unwrap() else {
                panic!("{map:?}")
            };
            let is_solid = |(x, y): (f32, f32)| walls.is_solid(Point::new(x, y) * side as f32);
            assert_eq!(
                [(0.9, 1.5), (1.1, 1.1), (3.9, 1.9), (2.0, 2.1)].map(is_solid),
                [true, false, false, true],
                "{map:?}"
            );
            assert_eq!(walls.polygons().count(), 4);
        }
    }
}

#[test]
fn a_polygon_may_stand_in_one_cell() {
    let expected = json!({ "walls": [[[0.0, 5.0], [4.0, 5.0], [4.0, 6.5]]] });
    for file in [
        ("walls.csv", "id,wkt\n1,\"POLYGON ((0 5, 4 5, 4 6.5, 0 5))\"\n"),
        ("walls.json", r#"[{"points": [[0, 5], [4, 5], [4, 6.5]]}]"#),
        (
            "level.json",
            r#"{"name": "yard", "walls": [{"vertices": [{"x": 0, "y": 5}, {"x": 4, "y": 5}, {"x": 4, "y": 6.5}]}]}"#,
        ),
    ] {
        assert_eq!(json!(terrain(file, 1.0, &[]).unwrap()), expected, "{file:?}");
    }
}

#[test]
fn files_of_positions_are_a_match_each_if_their_names_say_so_and_else_a_question() {
    let [one, other] = [1, 2]
        .map(|id| table("time,player_id,x,y", 20, |_, time| format!("{time},{id},{time},{id}")));
    assert_eq!(read(&[("session1.csv", &one), ("session2.csv", &other)]).len(), 2);
    assert_eq!(read(&[("red.csv", &one), ("blue.csv", &other)]).len(), 1);
    let error = crate::read_with(&[("p1.csv", &one), ("p2.csv", &other)], &[]).unwrap_err();
    assert!(error.contains("match_per_file=true"), "{error}");
}

#[test]
fn a_last_row_that_ends_within_its_last_number_is_dropped() {
    let whole = table("time,x,y", 40, |_, time| format!("{time},{time},125.5"));
    assert_eq!(read(&[("log.csv", whole.trim_end().trim_end_matches("25.5"))])[0].ticks.len(), 39);
    assert_eq!(read(&[("log.csv", whole.trim_end())])[0].ticks.len(), 40);
}
