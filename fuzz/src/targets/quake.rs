//! Quake II's files and packets.

use std::fs;
use std::sync::LazyLock;

use glam::Vec3;
use playalike::{Scene, Source};
use playalike_quake::arena;
use playalike_quake::map::{Bounds, Contents, Map, MapCache};
use playalike_quake::protocol::{Command, Connection, Move, Wire, connectionless};
use playalike_quake::record::{Options, import};
use playalike_quake::senses::Senses;
use tempfile::TempDir;

use super::play::read_back;
use crate::samples;

#[path = "../../../games/quake/tests/quake/packets.rs"]
mod messages;

const SMALL_MAP: &str = "playalike-near";

/// It has our own maps alone.
static MAPS: LazyLock<MapCache> = LazyLock::new(MapCache::default);
static SCRATCH: LazyLock<TempDir> = LazyLock::new(|| TempDir::new_in(samples::folder()).unwrap());

pub fn maps() -> Vec<Vec<u8>> {
    [SMALL_MAP, "playalike-above"].into_iter().filter_map(arena::compile).collect()
}

pub fn map(input: &[u8]) -> Option<()> {
    let map = Map::read("input".as_ref(), input).ok()?;
    let parts = (1..4).filter_map(|number| map.part(number));
    let solids = map.solids.with(parts.map(|part| (&part.solids, part.bounds.center())));
    let places = map.things.iter().filter_map(|thing| thing.origin()).take(8);
    for (from, to) in places.clone().zip(places.skip(1).chain([Vec3::ZERO])) {
        solids.can_see(from, to);
        let hit =
            solids.trace(from, to - 99.0 * Vec3::Z, Bounds::STANDING, Contents::STOPS_PLAYERS);
        assert!(hit.is_none_or(|hit| (0.0..=1.0).contains(&hit.share)));
    }
    Some(())
}

pub fn paks() -> Vec<Vec<u8>> {
    let map = arena::compile(SMALL_MAP).unwrap();
    let extent =
        |offset: u32, length: usize| [offset, length as u32].map(u32::to_le_bytes).concat();
    let entry = [format!("{:\0<56}", "maps/a.bsp").into(), extent(76, map.len())].concat();
    vec![[b"PACK".into(), extent(12, entry.len()), entry, map].concat()]
}

pub fn pak(input: &[u8]) -> Option<()> {
    fs::write(SCRATCH.path().join("pak0.pak"), input).unwrap();
    MapCache::new(vec![SCRATCH.path().into()], "").map("a").ok().map(drop)
}

/// What a server says as a player joins, sees another and is killed.
fn match_as_told() -> Vec<Vec<u8>> {
    let (map, gun) = (format!("maps/{SMALL_MAP}.bsp"), "models/weapons/v_blast/tris.md2");
    let opening = [
        messages::welcome(34),
        messages::config(33, &map),
        messages::config(34, gun),
        messages::name(0, "one"),
        messages::name(1, "two"),
        messages::stuff("cmd baselines 1 0\nprecache 1\n"),
    ];
    let frame = |number| {
        let other = messages::entity(2, 255, [200.0, 9.0 * number as f32, 24.0]);
        messages::frame_from(number, [100.0, 100.0, 24.0], &other)
    };
    let killed = [&b"\x0a\x01one was blasted by two\n\0"[..], &messages::frame(4, 3, &[])].concat();
    [opening.concat()].into_iter().chain((1..4).map(frame)).chain([killed]).collect()
}

/// Each block follows its length, in so many bytes.
fn joined(blocks: Vec<Vec<u8>>, width: usize) -> Vec<u8> {
    blocks.iter().flat_map(|block| [&block.len().to_le_bytes()[..width], block].concat()).collect()
}

pub fn demos() -> Vec<Vec<u8>> {
    let frame = b"\0\0\x00\x02\x01\xff\0\0";
    let start = [&b"\x04\x25\0\0\0\xda\x07\0\0\0\0\0\xff\xff\x20\x08"[..], frame].concat();
    let multi_view = joined(vec![start, [&[6], &frame[..]].concat()], 2);
    vec![joined(match_as_told(), 4), [&b"MVD2"[..], &multi_view].concat()]
}

pub fn demo(input: &[u8]) -> Option<()> {
    let file = SCRATCH.path().join("input.dm2");
    fs::write(&file, input).unwrap();
    let options =
        Options { map_cache: &MAPS, players: &[], pseudonyms: None, source: Source::Person };
    import(&file, &options).ok()?.recordings.iter().for_each(read_back);
    Some(())
}

pub fn conversations() -> Vec<Vec<u8>> {
    let greeting = ["challenge 5 p=34", "client_connect"].map(connectionless);
    let numbered =
        |(number, messages): (u64, Vec<u8>)| [&number.to_le_bytes()[..], &messages].concat();
    let packets = greeting.into_iter().chain((1..).zip(match_as_told()).map(numbered));
    vec![joined(packets.chain([Move::default().write()]).collect(), 2)]
}

/// Each is read as a server's packet, and as the messages of a client's.
pub fn packets(input: &[u8]) -> Option<()> {
    let (mut wire, mut connection) = (Wire(input), Connection::new("bot", 1, None));
    let (mut senses, mut scene) = (None, Scene::default());
    loop {
        let packet = wire.u16().and_then(|length| wire.bytes(length.into())).ok()?;
        Move::find(Wire(packet)).ok();
        connection.send(Command { milliseconds: 200, ..Command::default() }).for_each(drop);
        if let Some(frame) = connection.receive(packet, |_, _| ()).ok()?
            && let Some(&(slot, _)) = frame.world.players.first()
        {
            let senses = senses.get_or_insert_with(|| Senses::new(slot, MAPS.map(SMALL_MAP).ok()));
            senses.observe(&frame, None);
            senses.describe(&mut scene);
        }
    }
}
