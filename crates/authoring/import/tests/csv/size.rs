//! Logs that do not fit in one batch give what they would give in parts.

use std::fmt::Write;

use crate::{read_with, written};

/// In each match a player chases nine wolves, of which one despawns. Late matches have a new class of player.
fn log(matches: std::ops::Range<usize>, frames: usize) -> [String; 2] {
    let (mut states, mut actions) =
        ("match,time,id,kind,x,y,yaw,hp\n".to_owned(), "match,time,actor,verb,target\n".to_owned());
    for frame in 0..frames {
        let time = frame as f64 / 10.0;
        for number in matches.clone() {
            let class = if number == 397 { "hero" } else { "player" };
            for id in (0..10).filter(|&id| id != 9 || frame <= 60) {
                let kind = if id == 0 { class } else { "wolf" };
                writeln!(
                    states,
                    "{number},{time},{id},{kind},{},{},90,{}",
                    id + number,
                    time,
                    9 - frame / 50 % 9
                )
                .unwrap();
            }
            if frame % 30 == 0 {
                writeln!(
                    actions,
                    "{number},{time},0,{},{}",
                    if frame == 60 { "despawn" } else { "hit" },
                    if frame == 60 { 9 } else { 1 }
                )
                .unwrap();
            }
        }
    }
    [states, actions]
}

fn read([states, actions]: [String; 2]) -> Vec<playalike_scene::recording::Recording> {
    read_with(&[("states.csv", &states), ("actions.csv", &actions)], &[]).unwrap().0
}

#[test]
fn many_interleaved_matches_are_each_as_they_are_alone() {
    let all = read(log(0..400, 130));
    assert_eq!(all.len(), 400);
    for number in [0, 250, 397] {
        let own = all.iter().find(|it| it.name == number.to_string()).unwrap();
        assert_eq!(written(own), written(&read(log(number..number + 1, 130))[0]));
    }
}

#[test]
fn a_long_match_begins_as_a_short_one_does() {
    let (long, short) = (read(log(0..1, 50_000)).remove(0), read(log(0..1, 200)).remove(0));
    assert_eq!(
        (long.ticks.len(), &long.header, &long.ticks[..200]),
        (50_000, &short.header, &short.ticks[..])
    );
    assert_eq!(long.ticks[49_999].set.iter().count(), 9);
}
