//! Other people's demos, from `../shared`.

use std::path::Path;

use playalike_quake::Frame;
use playalike_quake::demo::{DemoSummary, play};
use playalike_quake::protocol::MoveKind;
use playalike_scene::{Problem, Random};

const NAMES: [&str; 4] = ["duel.dm2", "short.dm2", "duel.mvd2", "teams.mvd2.gz"];

pub fn bytes_of(name: &str) -> Vec<u8> {
    let path = format!("{}/../../../shared/data/quake2/{name}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read(&path).expect(&path)
}

fn summary_of(bytes: &[u8]) -> Result<(DemoSummary, Option<Problem>), Problem> {
    let mut summary = DemoSummary::default();
    play(Path::new("demo"), bytes, |frame| summary.add(frame)).map(|warning| (summary, warning))
}

#[test]
#[ignore = "needs ../shared/data/quake2"]
fn the_counts_are_those_of_an_independent_parser() {
    let found = NAMES.map(|name| {
        let (summary, warning) = summary_of(&bytes_of(name)).unwrap();
        assert_eq!(warning, None);
        format!(
            "{} {} {} {:.1}",
            summary.maps.join(","),
            summary.frames,
            summary.kills,
            summary.seconds_alive() / 60.0
        )
    });
    assert_eq!(
        found,
        ["q2rdm2 3199 6 5.2", "q2dm1 23 0 0.0", "q2dm1 6202 25 20.0", "q2dm1 793 8 10.4"]
    );
}

#[test]
#[ignore = "needs ../shared/data/quake2"]
fn a_multi_view_demo_of_version_2009_reads_as_one_of_2010() {
    let (newer, mut older) = (bytes_of("duel.mvd2"), bytes_of("duel.mvd2"));
    assert_eq!(older[11..13], 2010u16.to_le_bytes());
    older[11] -= 1;
    let [newer, older] = [newer, older].map(|bytes| summary_of(&bytes).unwrap().0);
    assert_eq!((older.frames, older.kills), (newer.frames, newer.kills));
}

/// The two come from different fields of different messages.
#[test]
#[ignore = "needs ../shared/data/quake2"]
fn a_player_dies_when_an_obituary_says_so() {
    for name in ["duel.dm2", "duel.mvd2", "teams.mvd2.gz"] {
        let mut deaths = 0;
        let watch = |Frame { world, .. }: Frame<'_>| {
            for (_, player) in world
                .players
                .iter()
                .filter(|(slot, _)| world.kills.iter().any(|kill| kill.victim == *slot))
            {
                assert!(
                    player.kind == MoveKind::Dead && player.health() <= 0,
                    "{name}: {player:?}"
                );
                deaths += 1;
            }
        };
        play(Path::new(name), &bytes_of(name)[..], watch).unwrap();
        assert!(deaths > 0, "{name}");
    }
}

#[test]
#[ignore = "needs ../shared/data/quake2"]
fn a_cut_off_demo_gives_its_whole_frames_and_a_warning() {
    for name in ["duel.dm2", "duel.mvd2", "teams.mvd2.gz"] {
        let bytes = bytes_of(name);
        let ((whole, _), (half, warning)) =
            (summary_of(&bytes).unwrap(), summary_of(&bytes[..bytes.len() / 2]).unwrap());
        assert!(
            (whole.frames / 3..whole.frames * 2 / 3).contains(&half.frames),
            "{name}: {}",
            half.frames
        );
        assert_eq!(
            warning.unwrap().cause,
            format!("it is cut off after frame {}, and is read up to there", half.frames)
        );
    }
}

#[test]
#[ignore = "needs ../shared/data/quake2"]
fn damage_is_refused_or_read_past_and_never_a_panic() {
    let (mut random, mut refused) = (Random(1), 0);
    for name in ["duel.dm2", "duel.mvd2"] {
        let start = &bytes_of(name)[..30_000];
        for _ in 0..1000 {
            let mut bytes = start.to_vec();
            (0..3).for_each(|_| bytes[random.below(start.len())] = random.next_word() as u8);
            refused += usize::from(!summary_of(&bytes).is_ok_and(|(_, warning)| {
                warning.is_none_or(|warning| warning.cause.contains("cut off"))
            }));
        }
    }
    assert!((200..1800).contains(&refused), "{refused}");
}
