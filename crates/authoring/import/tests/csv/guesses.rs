//! A guess is confirmed by the data, or it is a question.

use playalike_import::Mapping;
use playalike_scene::recording::{Recording, Source};
use playalike_scene::{EntityId, Point, Seconds, Value};

use crate::{entity, read_by, read_with};

const HERO: EntityId = EntityId(1);
const ATTACK: &str = "time,actor,verb,target\n1,1,attack,7\n";

/// For four seconds a hero walks around a square, past a wolf. `row` gets the time, the hero's place and where it is heading.
fn square(header: &str, row: impl Fn(f64, [i32; 2], f32) -> String) -> String {
    let rows = (0..40).map(|step| {
        let (side, along) = (step / 10, step % 10 + 1);
        let place = [[along, 0], [10, along], [10 - along, 10], [0, 10 - along]][side as usize];
        row(f64::from(step) / 10.0, place, 90.0 * side as f32) + "\n"
    });
    rows.fold(format!("{header}\n"), |text, row| text + &row)
}

fn timed(time: impl Fn(f64) -> String) -> String {
    square("time,id,kind,x,y", |t, [x, y], _| {
        format!("{0},1,hero,{x},{y}\n{0},7,wolf,10,3", time(t))
    })
}

fn plain() -> String {
    timed(|time| time.to_string())
}

fn import(states: &str, actions: &str, settings: &[&str]) -> Result<Vec<Recording>, String> {
    Ok(read_with(&[("states.csv", states), ("actions.csv", actions)], settings)?.0)
}

fn question(states: &str, actions: &str) -> String {
    import(states, actions, &[]).map(drop).unwrap_err()
}

#[test]
fn any_way_to_write_a_facing_gives_the_same_one() {
    let half = |degrees: f32| (degrees.to_radians() / 2.0).sin_cos();
    let ways: [(&str, &dyn Fn(f32) -> String); 9] = [
        ("x,y,heading", &|it| (90.0 - it).to_string()),
        ("x,y,angle", &|it| (-it.to_radians()).to_string()),
        ("x,y,yaw", &|it| (it / 360.0 * 65536.0).to_string()),
        ("x,z,rotation_y", &|it| (-90.0 - it).to_radians().to_string()),
        ("x,z,rot_x,rot_y,rot_z", &|it| format!("12,{},0", 90.0 - it)),
        ("x,y,rot_x,rot_y,rot_z", &|it| format!("0,0,{it}")),
        ("x,y,rotation", &|it| format!("P=-5.0 Y={it} R=0.0")),
        ("x,z,rotation", &|it| format!("(0 {} 0 {})", half(90.0 - it).0, half(90.0 - it).1)),
        ("x,z,forward_x,forward_z", &|it| format!("{},{}", half(2.0 * it).1, half(2.0 * it).0)),
    ];
    for (columns, write) in ways {
        let states = square(&format!("time,id,{columns}"), |t, [x, y], it| {
            format!("{t},1,{x},{y},{}", write(it + 10.0))
        });
        let recording = import(&states, "time,actor,verb\n1,1,hop", &[]).unwrap().remove(0);
        let facing = entity(&recording, 15, HERO).unwrap().pose.facing.0;
        assert_eq!(facing.rem_euclid(360.0).round(), 100.0, "{columns}");
    }
}

#[test]
fn an_angle_that_agrees_with_nothing_is_a_question() {
    let states = square("time,id,x,y,angle", |t, [x, y], _| {
        format!("{t},1,{x},{y},{}", (t * 1370.0) as i32 % 360)
    });
    assert!(question(&states, "time,actor,verb\n1,1,hop").contains("--set angles="));
    let without = import(&states, "time,actor,verb\n1,1,hop", &["angles=none"]).unwrap();
    assert_eq!(entity(&without[0], 15, HERO).unwrap().pose.facing.0, 0.0);
}

#[test]
fn a_clock_that_falls_or_is_oddly_written_is_read_rightly_or_asked_about() {
    let clean = import(&plain(), ATTACK, &[]).unwrap();
    let (left, attack) =
        (timed(|time| format!("{:.1}", 60.0 - time)), ATTACK.replace("\n1,", "\n59,"));
    assert!(question(&left, &attack).contains("--set countdown=true"));
    assert_eq!(import(&left, &attack, &["countdown=true"]).unwrap(), clean);

    let colons = |time: f64| format!("00:{:02}:{:03}", time as u32, (time.fract() * 1e3).round());
    assert_eq!(
        import(&timed(colons), &ATTACK.replace("\n1,", "\n00:01:000,"), &[]).unwrap(),
        clean
    );

    let digits = |time: f64| format!("{:.1}", if time < 2.0 { 1258.0 } else { 1298.0 } + time);
    assert!(
        question(&timed(digits), &ATTACK.replace("\n1,", "\n1259,"))
            .contains("skips from 59 to 00")
    );
    let ticks = timed(|time| (time * 300.0).round().to_string());
    assert!(question(&ticks, &ATTACK.replace("\n1,", "\n300,")).contains("--set tick_rate="));
    let millis = timed(|time| (time * 1e3).round().to_string());
    assert!(question(&millis, &ATTACK.replace("\n1,", "\n1.5,")).contains("its unit is in doubt"));
    assert!(question(&plain(), &ATTACK.replace("\n1,", "\n1000,")).contains("outside the states"));
}

#[test]
fn a_duration_must_fit_between_actions() {
    let lasting = |length| format!("time,actor,verb,duration\n1,1,hop,{length}\n2,1,hop,{length}");
    let end = |length, settings: &[&str]| {
        import(&plain(), &lasting(length), settings).map(|it| it[0].ticks[10].actions[0].end)
    };
    assert_eq!(
        [end(0.5, &[]), end(500.0, &["duration_unit=ms"])],
        [Ok(Some(Seconds(1.5))), Ok(Some(Seconds(1.5)))]
    );
    assert!(
        [500.0, 15.0]
            .into_iter()
            .all(|length| end(length, &[]).unwrap_err().contains("--set duration_unit="))
    );
}

#[test]
fn a_missing_number_is_no_zero_and_no_word() {
    for missing in ["NaN", "None", "-9999", "-nan(ind)", "1.#INF", "3.402823E+38"] {
        let states = square("time,id,x,y,z,hp", |t, [x, y], _| match t {
            1.5 => format!("{t},1,{x},0,{missing},{missing}"),
            _ => format!("{t},1,{x},0,{y},5"),
        });
        let hero = entity(&import(&states, "time,actor,verb\n1,1,hop", &[]).unwrap()[0], 15, HERO)
            .unwrap();
        assert_eq!(
            (hero.pose.position, hero.attributes.get("hp".into())),
            (Point::new(10.0, 5.0), Value::Nothing),
            "{missing}"
        );
    }
}

#[test]
fn a_clock_that_starts_over_is_a_round_or_a_question_and_a_long_silence_is_a_new_match() {
    let rounds = |column: &str| {
        let round = |number: i32| {
            square("", |t, [x, y], _| format!("s,{number},{t},1,{},{y}", x + 20 * number))
        };
        let actions = format!("session,{column},time,actor,verb\ns,1,1,1,hop\ns,2,1,1,hop");
        import(&format!("session,{column},time,id,x,y{}{}", round(1), round(2)), &actions, &[])
    };
    assert_eq!(Vec::from_iter(rounds("round").unwrap().iter().map(|it| &*it.name)), ["s-1", "s-2"]);
    let question = rounds("wave").unwrap_err();
    assert!(question.contains("`match` or `round`"), "{question}");
    let later = plain() + timed(|time| (time + 600.0).to_string()).split_once('\n').unwrap().1;
    let lengths = import(&later, ATTACK, &[]).unwrap().into_iter().map(|it| it.ticks.len());
    assert_eq!(Vec::from_iter(lengths), [40, 40]);
}

#[test]
fn an_id_that_is_reused_after_one_frame_is_removed_in_between() {
    let states = square("time,id,kind,x,y", |t, [x, y], _| match t {
        1.1 => format!("{t},1,hero,{x},{y}"),
        _ => format!("{t},1,hero,{x},{y}\n{t},7,wolf,{},3", if t < 1.1 { 10 } else { 2 }),
    });
    let recording = import(&states, ATTACK, &[]).unwrap().remove(0);
    let wolf =
        [10, 11, 12].map(|tick| entity(&recording, tick, EntityId(7)).map(|it| it.pose.position.x));
    assert_eq!(wolf, [Some(10.0), None, Some(2.0)]);
}

#[test]
fn the_paths_tell_how_a_box_is_placed_and_refuse_walls_that_players_go_through() {
    let terrain = |table: &str| {
        let (recordings, _) = read_with(
            &[("states.csv", &plain()), ("actions.csv", ATTACK), ("walls.csv", table)],
            &[],
        )?;
        Ok::<_, String>(
            serde_json::to_string(&recordings[0].header.terrain).unwrap().replace(".0", ""),
        )
    };
    for table in [
        "x,y,width,height\n5,5,8,8",
        "pos_x,pos_y,size_x,size_y\n1,1,8,8",
        "x,y,z,size_x,size_y,size_z\n5,5,0,8,8,99",
    ] {
        assert_eq!(
            terrain(table).as_deref(),
            Ok(r#"{"walls":[[[1,1],[9,1],[9,9],[1,9]]]}"#),
            "{table}"
        );
    }
    assert!(
        terrain("min_x,min_y,max_x,max_y\n4,-3,7,3")
            .unwrap_err()
            .contains("players go through these walls")
    );
}

#[test]
fn a_table_of_other_things_is_taken_neither_for_controls_nor_for_players() {
    let with = |name, table| {
        read_with(&[("states.csv", &plain()), ("actions.csv", ATTACK), (name, table)], &[])
            .map(drop)
    };
    assert!(
        with("stats.csv", "time,player,hp,gold\n0,1,80,12\n1,1,70,15")
            .unwrap_err()
            .contains("neither buttons nor axes")
    );
    assert!(
        with("npcs.csv", "id,loot\n7,fur").unwrap_err().contains("taken for the table of players")
    );
    assert_eq!(with("pad.csv", "time,player,steer,fire\n0,1,-0.5,0\n1,1,0.2,1"), Ok(()));
}

#[test]
fn two_matches_with_ids_of_their_own_are_not_taken_for_one_of_two_players() {
    let second = plain().replace(",1,hero", ",2,hero").replace(",7,wolf", ",8,wolf");
    let (states, actions) =
        (plain() + second.split_once('\n').unwrap().1, format!("{ATTACK}1,2,attack,8"));
    assert!(
        question(&states, &actions)
            .starts_with("states.csv:82: `2` comes in where the clock starts over")
    );
    let mut rows = Vec::from_iter(states.lines());
    rows[1..].sort_by_key(|row| row.split(',').nth(1));
    assert_eq!(import(&rows.join("\n"), &actions, &[]).unwrap()[0].header.players.len(), 2);
}

#[test]
fn a_kind_that_is_logged_only_when_it_changes_stays_in_a_log_that_samples_others() {
    let states = square("time,id,kind,x,y,fill", |t, [x, y], _| {
        let pot = [0.0, 0.2, 0.4, 2.0]
            .iter()
            .position(|&time| time == t)
            .map(|fill| format!("\n{t},9,pot,4,4,{fill}"));
        format!("{t},1,hero,{x},{y},\n{t},7,wolf,10,3,{}", pot.unwrap_or_default())
    });
    let recording = import(&states, ATTACK, &[]).unwrap().remove(0);
    assert!(recording.ticks.iter().all(|tick| tick.remove.is_empty()));
}

#[test]
fn a_bot_is_found_however_a_table_says_so_or_the_import_stops() {
    let source = |name, table| {
        let tables = [("states.csv", &*plain()), ("actions.csv", ATTACK), (name, table)];
        read_with(&tables, &[]).map(|(recordings, _)| recordings[0].header.players[0].source)
    };
    // Without a word from the tables, these tests' players are scripts. So an agent shows that one was read.
    assert_eq!(source("players.csv", "player_id,run_by\n1,Agent_3"), Ok(Source::Agent));
    let is_read = |table| {
        let (mut mapping, tables) = (
            Mapping::default(),
            [("states.csv", &*plain()), ("actions.csv", ATTACK), ("players.csv", table)],
        );
        read_by(&tables, &mut mapping).unwrap();
        !mapping.summary().contains("ignores")
    };
    for table in
        ["player_id,is_bot\n1,Y", "player_id,bIsABot\n1,t", "player_id,controller\n1,AIController"]
    {
        assert!(is_read(table), "{table}");
    }
    assert!(
        source("players.csv", "player_id,bot_difficulty\n1,hard").unwrap_err().contains("`is_bot`")
    );
}

#[test]
fn rows_with_times_of_their_own_make_one_frame_and_an_action_that_is_delivered_twice_is_one() {
    let stamped = square("time,id,kind,x,y", |t, [x, y], _| {
        format!("{t},1,hero,{x},{y}\n{},7,wolf,10,3", t + 0.0001)
    });
    assert_eq!(
        import(&stamped, &format!("{ATTACK}1,1,attack,7"), &[]),
        import(&plain(), ATTACK, &[])
    );
}

#[test]
fn a_world_that_is_put_back_starts_a_new_match() {
    let again = square("time,id,kind,x,y", |t, [x, y], _| {
        let shift = if t < 2.0 { 0 } else { 30 };
        format!(
            "{t},1,hero,{},{y}\n{t},7,wolf,{},3\n{t},8,wolf,{},5",
            x + shift,
            10 + shift,
            4 + shift
        )
    });
    let count = |settings: &[&str]| import(&again, ATTACK, settings).unwrap().len();
    assert_eq!([count(&[]), count(&["split_at_resets=false"])], [2, 1]);
}

#[test]
fn standing_still_tells_whether_an_action_is_logged_at_its_end_and_doubts_its_unit() {
    // In every two seconds the hero walks for one, and then stands for one.
    let rows = (0..200).map(|step| {
        format!("{},1,{},0\n", f64::from(step) / 10.0, step / 20 * 10 + (step % 20).min(10))
    });
    let states = format!("time,id,x,y\n{}", String::from_iter(rows));
    let first = |logged_at: f64, length: f64| {
        let rows =
            (0..9).map(|turn| format!("{},1,dig,{length}\n", f64::from(2 * turn) + logged_at));
        let recording = import(
            &states,
            &format!("time,actor,verb,duration\n{}", String::from_iter(rows)),
            &[],
        )?
        .remove(0);
        let tick = recording.ticks.iter().find(|tick| !tick.actions.is_empty()).unwrap();
        Ok::<_, String>(
            [tick.time.0, tick.actions[0].end.unwrap().0].map(|time| (time * 10.0).round()),
        )
    };
    assert_eq!([first(1.0, 1.0), first(2.0, 1.0)], [Ok([10.0, 20.0]), Ok([10.0, 20.0])]);
    assert!(first(1.0, 10.0).unwrap_err().contains("its actor stands still for 10%"));
}

#[test]
fn an_actions_plain_coordinates_are_its_point_unless_they_are_the_actors_own() {
    let point = |cells| {
        import(&plain(), &format!("time,actor,verb,x,y\n1,1,cast,{cells}"), &[]).unwrap()[0].ticks
            [10]
        .actions[0]
            .point
    };
    assert_eq!([point("4,6"), point("10,1")], [Some(Point::new(4.0, 6.0)), None]);
}
