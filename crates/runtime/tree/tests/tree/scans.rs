//! Scan goes by a spatial index, and must find what measuring every route would.

use playalike_scene::grid::Grid;
use playalike_scene::{
    Entity, EntityId, Level, Point, Pose, Random, Scene, Seconds, Terrain, Value, View, Walls,
};
use playalike_tree::modifiers::AsWritten;
use playalike_tree::{Input, NodeId, Outcome, Scratch};

use crate::rig::{compile, file};

const SIDE: usize = 60;

#[test]
fn a_scan_gives_the_nearest_by_route_on_any_ground() {
    let mut random = Random(1);
    let mut row = |_| String::from_iter((0..SIDE).map(|_| ['.', '.', '.', '#'][random.below(4)]));
    let grid = Grid::from_rows(&Vec::from_iter((0..SIDE).map(&mut row))).unwrap();
    let mut place = || Point::new(random.below(SIDE) as f32, random.below(SIDE) as f32);
    let fences =
        Walls::new((0..6).map(|_| vec![place(), place() + Point::new(0.1, 0.3)]).collect());
    let mut scene = Scene::default();
    for id in 0..1200 {
        let kind = ["coin", "coin", "coin", "gem", "rock"][id as usize % 5];
        scene.insert(Entity::new(
            EntityId(id),
            kind.into(),
            Pose { position: place(), ..Pose::default() },
        ));
    }
    let mut listed = 0;
    for terrain in [Terrain::Open, Terrain::Walls(fences.unwrap()), Terrain::Grid(grid)] {
        let level = Level::new("field".into(), terrain, 1.0);
        for (within, capacity) in [(4.0, 64), (1e9, 1), (1e9, 20), (25.0, 10), (1e9, 1000)] {
            let scan = format!(
                r#"<Scan kinds="coin;gem" within="{within}" capacity="{capacity}" into="{{all}}"/>"#
            );
            let tree = compile(&file(&scan, ""), &[]).unwrap();
            for actor in (0..8).map(EntityId) {
                let (view, mut memory) =
                    (View::of(actor, &level, &scene).unwrap(), tree.new_memory());
                let input = Input { view, elapsed: Seconds(0.1), outcome: Outcome::Done };
                tree.tick(
                    NodeId::ROOT,
                    &mut memory,
                    input,
                    &mut AsWritten,
                    &mut Scratch::default(),
                );
                let wanted =
                    scene.entities().filter(|it| it.kind() != "rock".into() && it.id() != actor);
                let mut all = Vec::from_iter(
                    wanted.map(|it| (view.path_to(Value::Entity(it.id())), it.id())),
                );
                all.retain(|&(path, _)| path <= within);
                all.sort_by(|one, other| one.partial_cmp(other).unwrap());
                let expected = Vec::from_iter(all.iter().take(capacity).map(|&(_, id)| id));
                let found = tree.blackboard(&memory).list(tree.info(NodeId::ROOT).writes[0]);
                assert_eq!(Vec::from_iter(found), expected, "{scan} from {actor}");
                listed += expected.len();
            }
        }
    }
    assert!(listed > 10_000, "{listed}");
}

/// A list that something else reads too is kept in the agent's memory, and one that is only handed on is not.
#[test]
fn a_list_that_is_only_handed_on_takes_no_room_and_gives_the_same_choice() {
    let (mut random, mut scene) = (Random(2), Scene::default());
    let mut place = || Point::new(random.unit() as f32 * 60.0, random.unit() as f32 * 60.0);
    let fences = Walls::new((0..6).map(|_| vec![place(), place()]).collect()).unwrap();
    for id in 0..400 {
        scene.insert(Entity::new(
            EntityId(id),
            "coin".into(),
            Pose { position: place(), ..Pose::default() },
        ));
    }
    let (level, mut chosen) = (Level::new("field".into(), Terrain::Walls(fences), 1.0), 0);
    for (within, capacity) in [(6.0, 64), (15.0, 100), (15.0, 8), (1e9, 5)] {
        let chain = format!(
            r#"<Scan kinds="coin" within="{within}" capacity="{capacity}" into="{{all}}"/>
            <Filter list="{{all}}" keep="it.x > self.x + 3" into="{{all}}"/><Filter list="{{all}}" keep="it.y > self.y" into="{{some}}"/>
            <SetFromList list="{{some}}" lowest="it.y" into="{{coin}}"/><Act verb="take" target="{{coin}}"/>"#
        );
        let [handed_on, kept] = ["1", "all + some"].map(|last| {
            compile(&file(&format!(r#"<Sequence>{chain}<Check if="{last}"/></Sequence>"#), ""), &[])
                .unwrap()
        });
        assert_eq!(kept.memory_bytes() - handed_on.memory_bytes(), 2 * 4 * capacity);
        for actor in (0..100).map(EntityId) {
            let input = Input {
                view: View::of(actor, &level, &scene).unwrap(),
                elapsed: Seconds(0.1),
                outcome: Outcome::Done,
            };
            let [one, other] = [&handed_on, &kept].map(|tree| {
                tree.tick(
                    NodeId::ROOT,
                    &mut tree.new_memory(),
                    input,
                    &mut AsWritten,
                    &mut Scratch::default(),
                )
                .request
                .order
            });
            assert_eq!(one, other, "{chain} from {actor}");
            chosen += usize::from(one.is_some());
        }
    }
    assert!((100..390).contains(&chosen), "{chosen}");
}
