use std::path::Path;

use playalike_quake::demo::play;
use playalike_quake::protocol::{ClientView, Fault, Wire};
use playalike_quake::{Kill, Slot};

use crate::packets::{frame, name, welcome};

#[test]
fn a_frame_changes_the_base_that_it_names_and_a_new_entity_starts_from_its_baseline() {
    let mut client = ClientView::default();
    let mut place_of_seven = |packet: &[u8]| {
        client
            .receive(Wire(packet))
            .unwrap()
            .map(|frame| frame.entities.get(7).map(|entity| entity.origin.to_array()))
    };
    // The masks 1, 2 and 64 are for x, y and removal. Coordinates are in eighths.
    assert_eq!(place_of_seven(&[welcome(34), vec![14, 3, 7, 8, 0, 16, 0]].concat()), None);
    assert_eq!(place_of_seven(&frame(1, -1, &[1, 7, 80, 0])), Some(Some([10.0, 2.0, 0.0])));
    assert_eq!(place_of_seven(&frame(2, 1, &[64, 7])), Some(None));
    assert_eq!(place_of_seven(&frame(3, 1, &[2, 7, 40, 0])), Some(Some([10.0, 5.0, 0.0])));
    assert_eq!(place_of_seven(&frame(5, 4, &[1, 7, 1, 0])), None);
    assert_eq!(place_of_seven(&frame(6, 2, &[0, 7])), Some(Some([1.0, 2.0, 0.0])));
}

#[test]
fn a_kill_is_an_obituary_that_names_two_players() {
    let kills = |level: u8, line: &str| {
        let names = [name(0, "one"), name(1, "one more"), name(2, "a")].concat();
        let packet =
            [&welcome(34), &names, &[10, level][..], line.as_bytes(), b"\n\0", &frame(1, -1, &[])]
                .concat();
        let mut client = ClientView::default();
        let kills = &client.receive(Wire(&packet)).unwrap().unwrap().world.kills;
        kills
            .iter()
            .map(|&Kill { victim: Slot(victim), killer: Slot(killer) }| (victim, killer))
            .collect::<Vec<_>>()
    };
    assert_eq!(kills(1, "one was railed by one more"), [(0, 1)]);
    assert_eq!(kills(1, "one more ate one's rocket"), [(1, 0)]);
    assert_eq!(kills(1, "one does a back flip into the lava."), []);
    assert_eq!(kills(3, "one was railed by one more"), [], "chat is no obituary");
}

#[test]
fn what_is_not_understood_is_named() {
    assert_eq!(
        ClientView::default().receive(Wire(&[3, 99])).unwrap_err(),
        Fault::Unknown("temporary entity", 99)
    );
    let demo_of = |packet: Vec<u8>| [&(packet.len() as u32).to_le_bytes()[..], &packet].concat();
    for (bytes, cause) in [
        (
            demo_of(welcome(2022)),
            "it uses protocol 2022 (the 2023 remaster), and only 34 is supported",
        ),
        (
            [b"MVD2", &[7, 0, 4, 37, 0, 0, 0][..], &2012u16.to_le_bytes()].concat(),
            "a multi-view demo of version 2012 (Q2PRO's extended limits)",
        ),
        (demo_of(welcome(3436)), "protocol 3436 (Q2PRO's extended limits)"),
        (
            demo_of([&welcome(34)[..9], b"\x02\0\xff\xfftitle\0"].concat()),
            "a `serverrecord` demo, which holds no player's view",
        ),
        (demo_of(welcome(34)), "it ends before its first frame"),
        (
            demo_of([welcome(34), vec![77]].concat()),
            "at byte 0, after frame 0: there is no server message 77",
        ),
        (b"<html>Not found".to_vec(), "this is not a Quake II demo"),
    ] {
        let problem = play(Path::new("demo"), &bytes[..], |_| ()).unwrap_err();
        assert!(problem.cause.contains(cause), "{problem}");
    }
}
