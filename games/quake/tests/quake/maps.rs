use std::fs;
use std::io::Write;
use std::path::Path;

use glam::Vec3;
use playalike_quake::Frame;
use playalike_quake::demo::play;
use playalike_quake::map::{Bounds, Contents, Map, MapCache};
use playalike_quake::protocol::MoveKind;
use playalike_scene::Random;

use crate::real_demos::bytes_of;

/// One wall from -10 to 10 on every axis, and a thing of this class.
fn cube(class: &str) -> Vec<u8> {
    let words = |numbers: &[u32]| {
        numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<u8>>()
    };
    let plane = |side: usize| {
        let normal = [0, 1, 2]
            .map(|axis| if axis == side / 2 { [1.0f32, -1.0][side % 2] } else { 0.0 }.to_bits());
        words(&[normal[0], normal[1], normal[2], 10f32.to_bits(), 0])
    };
    let mut lumps = vec![Vec::new(); 19];
    lumps[0] = format!("{{\n\"classname\" \"{class}\"\n\"origin\" \"1 2.5 -3\"\n}}\n\0").into();
    lumps[1] = (0..6).flat_map(plane).collect();
    lumps[8] = words(&[1, 0, 0, 0, 0, 0, 1 << 16]);
    lumps[10] = vec![0, 0];
    lumps[13] = words(&[0, 0, 0, 0, 0, 0, 0, 0, 0, !0, 0, 0]);
    lumps[14] = words(&[0, 6, 1]);
    lumps[15] = words(&[0, 1, 2, 3, 4, 5]);
    let mut table = [b"IBSP".to_vec(), words(&[38])].concat();
    for index in 0..lumps.len() {
        table.extend(words(&[
            160 + lumps[..index].concat().len() as u32,
            lumps[index].len() as u32,
        ]));
    }
    [table, lumps.concat()].concat()
}

#[test]
fn a_point_or_a_player_stops_at_a_wall() {
    let map = Map::read(Path::new("cube.bsp"), &cube("weapon_railgun")[..]).unwrap();
    assert_eq!(
        map.things_like("weapon_").next().unwrap().origin(),
        Some(Vec3::new(1.0, 2.5, -3.0))
    );
    let trace = |from: [f32; 3], to: [f32; 3], body| {
        let hit = map.solids.trace(from.into(), to.into(), body, Contents::STOPS_PLAYERS)?;
        Some(((hit.share * 100.0).round(), hit.normal.map(|normal| normal.to_array())))
    };
    assert_eq!(
        trace([-100.0, 0.0, 0.0], [0.0; 3], Bounds::POINT),
        Some((90.0, Some([-1.0, 0.0, 0.0])))
    );
    assert_eq!(
        trace([20.0, 0.0, 100.0], [20.0, 0.0, 0.0], Bounds::STANDING),
        Some((66.0, Some([0.0, 0.0, 1.0])))
    );
    assert_eq!(
        trace([-50.0, 0.0, 34.0], [50.0, 0.0, 34.0], Bounds::STANDING),
        None,
        "walking on it is free"
    );
    assert_eq!(trace([0.0; 3], [0.0; 3], Bounds::POINT), Some((0.0, None)));
    assert!(
        map.solids.can_see([-25.0, 0.0, 0.0].into(), [0.0, 25.0, 0.0].into())
            && !map.solids.can_see([-15.0, 0.0, 0.0].into(), [0.0, 15.0, 0.0].into())
    );
    assert_eq!(
        map.solids.trace(
            [-100.0, 0.0, 0.0].into(),
            [0.0; 3].into(),
            Bounds::POINT,
            Contents::HURTS
        ),
        None
    );
}

#[test]
fn a_map_is_found_loose_or_in_the_latest_pak_and_only_by_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let game = folder.path().join("BaseQ2");
    fs::create_dir_all(game.join("maps")).unwrap();
    for (pak, class) in [("pak0.pak", "old"), ("PAK1.PAK", "corrected")] {
        let (map, mut entry) = (cube(class), b"maps/pit.bsp".to_vec());
        entry.resize(56, 0);
        let numbers = [12 + map.len() as u32, 64, 12, map.len() as u32].map(u32::to_le_bytes);
        fs::write(
            game.join(pak),
            [b"PACK", numbers[..2].as_flattened(), &map, &entry, numbers[2..].as_flattened()]
                .concat(),
        )
        .unwrap();
    }
    let class_in = |name| {
        MapCache::new(vec![folder.path().into()], "--maps")
            .map(name)
            .map(|map| map.things[0].class().to_owned())
    };
    assert_eq!(class_in("pit").unwrap(), "corrected");
    fs::write(game.join("maps/Pit.bsp"), cube("loose")).unwrap();
    assert_eq!(class_in("pit").unwrap(), "loose");
    let problem = class_in("../maps/Pit").unwrap_err();
    assert!(problem.cause.contains("not found") && problem.hint.unwrap().contains("PAK1.PAK"));
}

#[test]
fn a_map_is_found_in_a_zip_and_a_mods_own_comes_first() {
    let folder = tempfile::tempdir().unwrap();
    for (game, archive, name) in
        [("baseq2", "maps.pkz", "pit"), ("ctf", "Maps.PK3", "Pit"), ("other", "more.pkz", "tower")]
    {
        fs::create_dir(folder.path().join(game)).unwrap();
        let file = fs::File::create(folder.path().join(game).join(archive)).unwrap();
        let mut zip = zip::ZipWriter::new(file);
        zip.start_file(format!("maps/{name}.bsp"), zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(&cube(game)).unwrap();
        zip.finish().unwrap();
    }
    let found = |game, name| {
        let map = MapCache::new(vec![folder.path().into()], "--maps").map_in(game, name);
        map.map(|map| map.things[0].class().to_owned())
    };
    assert_eq!(
        [("", "pit"), ("ctf", "pit"), ("../ctf", "pit"), ("", "tower")]
            .map(|(game, name)| found(game, name).unwrap()),
        ["baseq2", "ctf", "baseq2", "other"]
    );
    fs::write(folder.path().join("baseq2/torn.pkz"), "PK").unwrap();
    assert!(
        found("", "pit").unwrap_err().to_string().contains("torn.pkz: cannot be read as a zip")
    );
}

#[test]
fn a_damaged_map_is_refused_or_read_and_never_a_panic() {
    let (whole, mut random, mut refused) = (cube("light"), Random(1), 0);
    assert!(
        (0..whole.len()).all(|length| Map::read(Path::new("cut.bsp"), &whole[..length]).is_err())
    );
    for _ in 0..3000 {
        let mut bytes = whole.clone();
        (0..3).for_each(|_| bytes[random.below(whole.len())] = random.next_word() as u8);
        match Map::read(Path::new("damaged.bsp"), &bytes[..]) {
            Ok(map) => _ = map.solids.can_see([-50.0; 3].into(), [50.0; 3].into()),
            Err(_) => refused += 1,
        }
    }
    assert!((300..2700).contains(&refused), "{refused}");
}

/// The real server moved this player, so its idea of the walls must be ours.
#[test]
#[ignore = "needs ../shared/data/quake2"]
fn a_real_player_is_never_in_a_wall_and_mostly_on_a_floor() {
    let map = Map::read(Path::new("q2rdm2.bsp"), &bytes_of("maps/q2rdm2.bsp")[..]).unwrap();
    let (mut alive, mut in_wall, mut on_floor, mut others, mut hidden) = (0, 0, 0, 0, 0);
    let watch =
        |Frame { world, entities, .. }: Frame<'_>| {
            let (slot, player) = world.players[0];
            if player.kind != MoveKind::Alive {
                return;
            }
            let [x, y, z] = player.origin.to_array();
            let drop = map.solids.trace(
                [x, y, z].into(),
                [x, y, z - 1.0].into(),
                Bounds::CROUCHING,
                Contents::STOPS_PLAYERS,
            );
            alive += 1;
            in_wall += usize::from(drop.is_some_and(|hit| hit.normal.is_none()));
            on_floor +=
                usize::from(drop.and_then(|hit| hit.normal).is_some_and(|normal| normal[2] > 0.7));
            for (_, other) in entities.0.iter().filter(|(number, other)| {
                other.models[0] == 255 && *number != u16::from(slot.0) + 1
            }) {
                others += 1;
                hidden += usize::from(!map.solids.can_see([x, y, z + 22.0].into(), other.origin));
            }
        };
    play(Path::new("duel.dm2"), &bytes_of("duel.dm2")[..], watch).unwrap();
    let counts = format!("{alive} {in_wall} {on_floor} {others} {hidden}");
    assert!(in_wall == 0 && on_floor > alive / 3, "{counts}");
    assert!(
        (others / 10..others * 9 / 10).contains(&hidden),
        "the server also tells of players behind walls: {counts}"
    );
}

#[test]
fn a_map_of_too_many_entities_is_refused() {
    let refusal = |class: &str| Map::read(Path::new("map"), &cube(class)[..]).unwrap_err().cause;
    assert_eq!(refusal(&"x".repeat(1 << 20)), "its entities are over the limit of 1 MB");
    assert_eq!(refusal(&"\"{\"a".repeat(8192)), "it is over the limit of 8192 entities");
}
