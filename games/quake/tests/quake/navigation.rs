use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use glam::Vec3;
use playalike_quake::Teacher;
use playalike_quake::arena::{ARENA, compile};
use playalike_quake::map::{Bounds, Contents, Map, MapCache};
use playalike_quake::navigation::{Graph, Routes, Trail, Way};
use playalike_quake::record::{Options, import};
use playalike_scene::recording::Source;

use crate::real_demos::bytes_of;

fn route(graph: &Graph, from: [f32; 3], to: [f32; 3]) -> Vec<(Vec3, Way)> {
    let [from, to] = [from, to].map(|point| graph.place_at(point.into()).unwrap());
    let mut routes = Routes::new(graph, from, &[]);
    assert!(routes.any(|(place, _)| place == to));
    routes.path_to(to).into_iter().map(|(place, way)| (graph.position(place), way)).collect()
}

/// The classes of the items that some start has no route to.
fn out_of_reach(map: &Map, graph: &Graph) -> BTreeSet<String> {
    let place_of = |thing: &playalike_quake::map::Thing| graph.place_at(thing.origin().unwrap());
    let mut classes = BTreeSet::new();
    for start in map.things_like("info_player_deathmatch") {
        let reached: BTreeSet<_> =
            Routes::new(graph, place_of(start).unwrap(), &[]).map(|(place, _)| place).collect();
        let items =
            ["item_", "weapon_", "ammo_"].into_iter().flat_map(|class| map.things_like(class));
        classes.extend(
            items
                .filter(|item| !place_of(item).is_some_and(|place| reached.contains(&place)))
                .map(|item| item.class().into()),
        );
    }
    classes
}

#[test]
fn the_arena_is_the_one_that_clients_have_downloaded_under_its_name() {
    assert_eq!((ARENA, crc32fast::hash(&compile(ARENA).unwrap())), ("playalike1", 234160123));
}

#[test]
fn routes_in_the_arena_take_the_stairs_the_lift_a_jump_or_a_drop_and_never_the_lava() {
    let map = MapCache::default().map(ARENA).unwrap();
    let graph = Graph::new(&map, None);
    assert_eq!(out_of_reach(&map, &graph), BTreeSet::new());
    let other_ways = |from, to| {
        Vec::from_iter(
            route(&graph, from, to).into_iter().map(|(_, way)| way).filter(|&way| way != Way::Walk),
        )
    };
    assert_eq!(other_ways([224.0, 600.0, 24.0], [224.0, 1300.0, 152.0]), []);
    assert_eq!(other_ways([1660.0, 900.0, 24.0], [1660.0, 1300.0, 152.0]), [Way::Lift]);
    assert_eq!(other_ways([800.0, 830.0, 24.0], [950.0, 830.0, 56.0]), [Way::Jump]);
    assert_eq!(other_ways([900.0, 1300.0, 152.0], [900.0, 1000.0, 24.0]), [Way::Drop]);
    let across = route(&graph, [760.0, 256.0, 24.0], [1160.0, 256.0, 24.0]);
    let burns =
        |point: Vec3| map.solids.holds(point - Vec3::Z * 8.0, Bounds::STANDING, Contents::HURTS);
    assert!(burns(Vec3::new(960.0, 256.0, 24.0)) && !across.iter().any(|&(point, _)| burns(point)));
}

#[test]
fn a_route_keeps_to_where_the_teacher_went() {
    let map = MapCache::default().map(ARENA).unwrap();
    let passes_north = |side: i16| {
        let visits = (760..1160).step_by(32).map(|x| ([x, side, 24], 5)).collect();
        let graph = Graph::new(&map, Some(&Trail { visits, leaps: Vec::new() }));
        route(&graph, [760.0, 256.0, 24.0], [1160.0, 256.0, 24.0])
            .iter()
            .any(|(point, _)| point.y > 330.0)
    };
    assert!(passes_north(400) && !passes_north(110));
}

#[test]
#[ignore = "needs ../shared/data/quake2"]
fn on_a_real_map_all_but_two_items_can_be_reached_and_the_jump_pads_are_used() {
    let map = Map::read(Path::new("q2rdm2.bsp"), &bytes_of("maps/q2rdm2.bsp")[..]).unwrap();
    let graph = Graph::new(&map, None);
    let missed = out_of_reach(&map, &graph);
    assert!(
        missed.iter().all(|class| ["item_health_mega", "weapon_railgun"].contains(&&**class)),
        "{missed:?}"
    );
    let beside_pad = graph.place_at(Vec3::new(148.0, 708.0, -250.0)).unwrap();
    let mut routes = Routes::new(&graph, beside_pad, &[]);
    let (high, _) = routes.find(|&(place, _)| graph.position(place).z > 0.0).unwrap();
    assert!(routes.path_to(high).iter().any(|&(_, way)| way == Way::JumpPad));
}

#[test]
#[ignore = "needs ../shared/data/quake2"]
fn a_real_players_leaps_become_short_cuts() {
    let folder = PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/quake2"));
    let map_cache = MapCache::new(vec![folder.clone()], "--maps");
    let options =
        Options { map_cache: &map_cache, players: &[], pseudonyms: None, source: Source::Person };
    let imported = import(&folder.join("duel.dm2"), &options).unwrap();
    assert_eq!(imported.warnings, [], "the map's checksum is the demo's");
    let leaps = Teacher::of(&imported.recordings).unwrap().trails["q2rdm2"].leaps.clone();
    let map = map_cache.map("q2rdm2").unwrap();
    let [plain, taught] = [Vec::new(), leaps.clone()]
        .map(|leaps| Graph::new(&map, Some(&Trail { visits: Vec::new(), leaps })));
    let cost = |graph: &Graph, leap: &[[i16; 3]; 2]| {
        let [from, to] = leap.map(|point| graph.place_at(point.map(f32::from).into()));
        Routes::new(graph, from?, &[]).find(|&(place, _)| Some(place) == to).map(|(_, cost)| cost)
    };
    let shortened = leaps.iter().filter(|leap| {
        cost(&taught, leap)
            .is_some_and(|new| cost(&plain, leap).is_none_or(|old| new < old - 100.0))
    });
    assert!(shortened.count() >= 3);
}
