//! Demos and packets that would take far more than their size.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use playalike_quake::map::MapCache;
use playalike_quake::protocol::{ClientView, Command, Connection, Fault, Wire, connectionless};
use playalike_quake::record::{Options, import};
use playalike_scene::recording::Source;

use crate::packets::{entity, frame, frame_from, name, welcome};

fn demo(blocks: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    let blocks = [welcome(34)].into_iter().chain(blocks);
    blocks.flat_map(|block| [&(block.len() as u32).to_le_bytes()[..], &block].concat()).collect()
}

fn refusal(bytes: &[u8]) -> String {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    let map_cache = MapCache::default();
    let options =
        Options { map_cache: &map_cache, players: &[], pseudonyms: None, source: Source::Person };
    import(file.path(), &options).map(drop).unwrap_err().cause
}

#[test]
fn each_limit_of_a_demo_is_named() {
    let mut megabyte = GzEncoder::new(Vec::new(), Compression::fast());
    megabyte.write_all(&vec![0; 1 << 20]).unwrap();
    let renamed = |number: i32| {
        [name(0, &format!("n{}", number % 2)), frame_from(number, [0.0; 3], &[])].concat()
    };
    for (bytes, limit) in [
        (megabyte.finish().unwrap().repeat(2000), "32 MB"),
        (demo([vec![6; 70_000]]), "64 KB"),
        (demo(vec![welcome(34); 100]), "100 maps"),
        (demo(vec![frame(1, -1, &[]).repeat(2000); 151]), "300000 frames"),
        (demo(vec![b"\x0a\x01a\0".repeat(1000); 31]), "30000 obituaries"),
        (demo((1..1002).map(renamed)), "1000 stays"),
    ] {
        let cause = refusal(&bytes);
        assert!(cause.contains(&format!("over the limit of {limit}")), "{cause}");
    }
}

#[test]
fn a_frame_changes_an_entity_once() {
    let twice = entity(5, 1, [0.0; 3]).repeat(2);
    assert_eq!(
        ClientView::default().receive(Wire(&frame(1, -1, &twice))).unwrap_err(),
        Fault::OutOfOrder(5)
    );
}

#[test]
fn news_without_a_frame_does_not_pile_up() {
    let mut view = ClientView::default();
    view.receive(Wire(&[1, 1, 0, 1].repeat(1000))).unwrap();
    assert_eq!(view.world().shots.len(), 256);
}

#[test]
fn no_name_adds_a_setting_or_a_command() {
    let mut connection = Connection::new(
        &format!("a\";quit\n\\spectator\\1 $rcon_password{}", "x".repeat(600)),
        7,
        None,
    );
    connection.receive(&connectionless("challenge 55"), |_, _| ()).unwrap();
    let knock = connection.send(Command::default()).next().unwrap();
    assert!(knock.starts_with(&connectionless(
        "connect 34 7 55 \"\\name\\aquitspectator1 rcon_passwordxx\\skin\\"
    )));
}
