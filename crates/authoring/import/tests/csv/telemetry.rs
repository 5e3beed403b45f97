//! The ways in which games log.

use playalike_import::Mapping;
use playalike_scene::{EntityId, Point, Seconds, Value};

use crate::{ACTIONS, STATES, entity, named, read, read_by, read_with};

fn retimed(table: &str, heading: &str, times: [&str; 3]) -> String {
    let row = |line: &str| {
        let (time, rest) = line.split_once(',').unwrap();
        format!(
            "{},{rest}\n",
            time.parse().map_or(heading, |time: f64| times[(time * 10.0) as usize])
        )
    };
    table.lines().map(row).collect()
}

#[test]
fn any_clock_gives_the_same_seconds() {
    let clean = read(STATES, ACTIONS).unwrap();
    for (heading, times, settings) in [
        ("Time (ms)", ["0", "100", "200"], &[][..]),
        ("t", ["0", "100", "200"], &[]),
        ("timestamp", ["1798000000000", "1798000000100", "1798000000200"], &[]),
        ("ts", ["1798000000.7", "1798000000.8", "1798000000.9"], &[]),
        (
            "timestamp",
            ["2026-03-04T23:59:59.9Z", "2026-03-05T01:00:00+01:00", "2026-03-05 00:00:00.1"],
            &[],
        ),
        ("clock", ["00:00:00", "00:00:00.1", "0:00.2"], &[]),
        ("frame", ["0", "6", "12"], &["tick_rate=60"]),
    ] {
        let [states, actions] = [STATES, ACTIONS].map(|table| retimed(table, heading, times));
        let (recordings, _) =
            read_with(&[("states.csv", &states), ("actions.csv", &actions)], settings).unwrap();
        assert_eq!(recordings[0], clean, "{heading}: {times:?}");
    }
    let error = |heading| {
        read(
            &retimed(STATES, heading, ["0", "6", "12"]),
            &retimed(ACTIONS, heading, ["0", "6", "12"]),
        )
        .unwrap_err()
    };
    assert!(
        error("frame").contains("--set tick_rate=60")
            && error("time").contains("does not tell its unit")
    );
}

#[test]
fn slower_entities_glide_between_their_samples_and_vanish_after_the_last() {
    let hero = (0..60).map(|step| format!("{},hero_1,{step},0\n", f64::from(step) / 10.0));
    let wolf =
        (0..5).map(|step| format!("{},wolf_1,{},5\n", 0.03 + f64::from(step) / 2.0, 10 * step));
    let rock = (0..12).map(|step| format!("{},rock_1,3,3\n", 0.06 + f64::from(step) / 2.0));
    let states: String =
        ["t,name,x,y\n".into()].into_iter().chain(hero).chain(wolf).chain(rock).collect();
    let recording = read(&states, "t,who,action,target\n2.74,hero_1,attack,WOLF_1\n").unwrap();
    assert_eq!((recording.ticks.len(), recording.ticks[7].time), (60, Seconds(0.7)));
    let wolf_at = |tick| {
        entity(&recording, tick, named("wolf_1"))
            .map(|wolf| (wolf.kind().as_str(), (wolf.pose.position.x * 10.0).round()))
    };
    assert_eq!(
        [0, 1, 7, 27, 28].map(wolf_at),
        [None, Some(("wolf", 14.0)), Some(("wolf", 134.0)), Some(("wolf", 400.0)), None]
    );
    assert_eq!(recording.ticks[27].actions[0].target, Some(named("wolf_1")));
    assert!(entity(&recording, 59, named("rock_1")).is_some());
    assert_eq!(recording.header.players[0].name, "match, player hero_1");
}

#[test]
fn the_axis_that_entities_hardly_move_along_is_up() {
    let last_pose = |header: &str, end: &str, settings: &[&str]| {
        let start = end.replace(|letter: char| letter.is_ascii_digit(), "0");
        let states = format!("time,id,{header}\n0,1,{start}\n0.1,1,{end}\n");
        let (recordings, _) = read_with(
            &[("states.csv", &states), ("actions.csv", "time,actor,verb\n0,1,hop")],
            settings,
        )?;
        Ok::<_, String>(entity(&recordings[0], 1, EntityId(1)).unwrap().pose)
    };
    let place = |header, end| last_pose(header, end, &[]).map(|pose| pose.position);
    let raised = Ok(Point { x: 3.0, y: 8.0, z: 1.0 });
    assert_eq!(
        [
            place("x,y,z", "3,8,1"),
            place("posX,posY,posZ", "3,1,8"),
            place("position", "\"(3, 1, 8)\"")
        ],
        [raised.clone(), raised.clone(), raised]
    );
    assert_eq!(
        [place("x,y", "3,8"), place("x,z", "3,8")],
        [Ok(Point::new(3.0, 8.0)), Ok(Point::new(3.0, 8.0))]
    );
    assert!(place("x,y,z", "3,7,8").unwrap_err().contains("--set up=y"));
    assert_eq!(last_pose("x,y,z", "3,7,8", &["up=y"]).unwrap().position.z, 7.0);
    assert_eq!(last_pose("x,z,yaw", "3,8,30", &[]).unwrap().facing.0, 60.0);
}

#[test]
fn an_action_comes_before_a_state_that_already_shows_its_effect() {
    let recording = read(STATES, &ACTIONS.replace("0.1", "0.2")).unwrap();
    assert_eq!(recording, read(STATES, ACTIONS).unwrap());
}

#[test]
fn a_column_of_ids_holds_entities_and_an_empty_cell_unsets_only_words() {
    let states = "time,id,type,x,y,Max HP,chasing,stance\n0,a,player,0,0,5,b,calm\n0,b,wolf,1,0,2,,\n0.1,a,player,1,0,,,\n0.1,b,wolf,1,1,2,a,\n";
    let recording = read(states, "time,actor,action,target\n0,a,Attack,b\n0,b,bite,a\n0.1,a,move,\n0.1,a,attack,-1\n0,a,attack,").unwrap();
    let values = |tick| {
        ["max_hp", "chasing", "stance"]
            .map(|name| entity(&recording, tick, named("a")).unwrap().attributes.get(name.into()))
    };
    assert_eq!(
        values(0),
        [Value::Number(5.0), Value::Entity(named("b")), Value::Symbol("calm".into())]
    );
    assert_eq!(values(1), [Value::Number(5.0), Value::Nothing, Value::Nothing]);
    let mut verbs: Vec<_> = recording
        .ticks
        .iter()
        .flat_map(|tick| &tick.actions)
        .map(|action| action.verb.as_str())
        .collect();
    verbs.sort_unstable();
    assert_eq!(
        (verbs, recording.header.players.len()),
        (vec!["attack", "attack", "attack", "bite"], 1)
    );
}

#[test]
fn matches_are_told_by_a_column_or_by_their_files_and_groups_by_a_table() {
    let tables = [
        ("day1_states.csv", STATES),
        ("day1_actions.csv", ACTIONS),
        ("day2/states.csv", STATES),
        ("day2/actions.csv", ACTIONS),
        ("day2/inputs.csv", "time,player,key,value\n0,1,Fire,1\n0.1,1,Fire,1\n0.2,1,Fire,0"),
        ("groups.csv", "player,group\n1,party 4"),
    ];
    let (recordings, _) = read_with(&tables, &[]).unwrap();
    let told = Vec::from_iter(recordings.iter().map(|it| {
        let controls = it.ticks.iter().flat_map(|tick| &tick.controls).count();
        (&*it.name, it.header.players[0].group(), it.action_count(), controls)
    }));
    assert_eq!(told, [("day1", "party 4", 1, 0), ("day2", "party 4", 1, 2)]);
    let with_match = STATES.replace("time,", "session,time,").replace("\n0", "\na,0");
    assert!(
        read(&with_match, ACTIONS)
            .unwrap_err()
            .contains("nothing tells to which these actions belong")
    );
}

#[test]
fn rows_about_entities_that_have_no_state_are_counted_in_a_warning() {
    let actions = "time,actor,verb,target\n0,1,open,door\n0.1,1,open,gate\n0.1,9,wave,";
    let (recordings, warnings) =
        read_with(&[("states.csv", STATES), ("log.csv", actions)], &["open_ground=true"]).unwrap();
    assert_eq!(
        recordings[0].ticks[0].actions[0].args.get("target".into()),
        Value::Symbol("door".into())
    );
    assert_eq!(
        warnings,
        "log.csv:4: `actor` is `9`, which no table of states has; the rows like this one, 1 in all, are left out\n\
         log.csv:2: `target` is `door`, which no table of states has; the rows like this one, 2 in all, have no target\n"
    );
}

#[test]
fn a_mapping_needs_to_say_only_what_cannot_be_proposed_and_is_then_written_whole() {
    let (states, actions) = (STATES.replace("time,id", "zeit,wer"), ACTIONS.replace("verb", "tat"));
    let tables = [("a.csv", &*states), ("b.csv", &*actions)];
    let text = "[names]\nhp = 'Health'\n[[table]]\nfiles = ['a.csv']\nholds = 'states'\ncolumns = { time = 'Zeit', entity = 'wer' }\nignore = ['angry']\n\
                [[table]]\nfiles = ['b.csv']\nholds = 'actions'\ncolumns.verb = 'tat'";
    let mut mapping = Mapping::parse("mapping.toml".as_ref(), text).unwrap();
    let (recordings, _) = read_by(&tables, &mut mapping).unwrap();
    let wolf = entity(&recordings[0], 0, EntityId(7)).unwrap();
    assert_eq!(Vec::from_iter(wolf.attributes.iter()), [("Health".into(), Value::Number(3.25))]);
    let mut whole = Mapping::parse("mapping.toml".as_ref(), &mapping.to_string()).unwrap();
    let renamed =
        tables.map(|(name, text)| (if name == "a.csv" { "other.csv" } else { name }, text));
    assert_eq!(read_by(&renamed, &mut whole).unwrap().0, recordings);
    assert!(
        Mapping::parse("m.toml".as_ref(), "\nsped = 3")
            .unwrap_err()
            .to_string()
            .contains("m.toml:2: unknown key `sped`")
    );
    assert!(
        read_with(&tables, &["up=x"]).unwrap_err().starts_with("--set up=x: unknown value `x`")
    );
}

/// A thief sneaks along x for three seconds, and a guard along y for the first two.
fn stealth(header: &str, row: impl Fn(usize, f64, &str, [usize; 2]) -> String) -> String {
    let thief = (0..30).map(|step| (step, "Thief", [step, 0]));
    let rows = thief.chain((0..20).map(|step| (step, "HumanGuard", [50, step]))).enumerate();
    rows.fold(format!("{header}\n"), |text, (number, (step, who, place))| {
        text + &row(number, step as f64 / 10.0, who, place) + "\n"
    })
}

#[test]
fn a_row_number_is_no_id_a_quaternion_is_a_facing_and_several_kinds_that_act_are_a_question() {
    let states = stealth(
        "id,time_ms,unit_id,player_x,player_y,rot_x,rot_y,rot_z,rot_w",
        |number, time, who, [x, y]| {
            let turn = if who == "Thief" { "0,1" } else { "0.7,0.7" };
            format!("{number},{:.0},{who},{x},{y},0,0,{turn}", time * 1000.0)
        },
    );
    let actions = "time_s,actor,verb\n1,HumanGuard,shout\n2.5,Thief,hide";
    let tables = [("states.csv", &*states), ("actions.csv", actions)];
    let question = read_with(&tables, &[]).unwrap_err();
    assert!(question.contains("--set player_kinds=humanguard,thief"), "{question}");
    let (recordings, _) = read_with(&tables, &["player_kinds=thief"]).unwrap();
    assert_eq!(recordings[0].ticks[25].actions[0].actor, recordings[0].header.players[0].entity);
    assert_eq!(entity(&recordings[0], 19, named("HumanGuard")).unwrap().pose.facing.0, 90.0);
    assert_eq!(entity(&recordings[0], 20, named("HumanGuard")), None);
}

#[test]
fn one_log_of_all_events_holds_both_states_and_actions() {
    let log = stealth("ts,event,entity_id,x,y,target_id", |_, time, who, [x, y]| {
        format!("{time},position,{who},{x},{y},")
    }) + "1.5,stab,Thief,15,0,HumanGuard";
    let mut mapping = Mapping::default();
    let (recordings, _) = read_by(&[("events.csv", &log)], &mut mapping).unwrap();
    assert_eq!(
        (recordings[0].action_count(), recordings[0].ticks[15].actions[0].target),
        (1, Some(named("HumanGuard")))
    );
    assert!(
        entity(&recordings[0], 15, recordings[0].header.players[0].entity)
            .unwrap()
            .attributes
            .is_empty()
    );
    let mut written = Mapping::parse("mapping.toml".as_ref(), &mapping.to_string()).unwrap();
    assert_eq!(read_by(&[("events.csv", &log)], &mut written).unwrap().0, recordings);
}

#[test]
fn a_clock_that_starts_over_and_an_id_of_two_things_are_named() {
    let said = |states: &str| match read_with(
        &[("states.csv", states), ("actions.csv", "time,actor,verb\n0.1,Thief,hide")],
        &[],
    ) {
        Ok((_, warnings)) => warnings,
        Err(error) => error,
    };
    let timed = |write: fn(f64) -> String| {
        stealth("time,id,x,y", |_, time, who, [x, y]| format!("{},{who},{x},{y}", write(time)))
    };
    let clock =
        |time: f64| format!("{}:{}", if time < 1.0 { "59" } else { "00" }, (59.0 + time) % 60.0);
    assert!(said(&timed(clock)).contains("passed midnight or the hour"));
    assert!(
        said(&timed(|time| (46_000.0 + time / 86_400.0).to_string()))
            .contains("keeps dates as days")
    );
    let merged = stealth("time,id,x,y", |number, time, _, [x, y]| {
        format!("{},Thief,{x},{y}", time + if number < 30 { 0.0 } else { 0.03 })
    });
    assert!(
        said(&merged).starts_with("states.csv:32: `Thief` starts over here at an earlier time")
    );
    let mut rows = Vec::from_iter(merged.lines());
    rows[1..].sort_unstable_by_key(|row| row.replace(',', "  "));
    assert!(said(&rows.join("\n")).contains("`Thief` keeps jumping between two places"));
}
