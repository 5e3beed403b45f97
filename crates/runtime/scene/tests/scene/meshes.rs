use playalike_scene::{
    Door, Entity, EntityId, Level, Link, NavMesh, Point, Pose, Random, Route, Scene, Terrain,
    Value, Walls,
};

fn at(x: f32, y: f32, z: f32) -> Point {
    Point { x, y, z }
}

fn pose(position: Point) -> Pose {
    Pose { position, ..Pose::default() }
}

/// Each is its left, top, right and bottom, and its heights on the left and on the right. No two share a vertex.
fn level(rectangles: &[[f32; 6]], links: &[Link], doors: &[Door]) -> Level {
    let corners = |&[left, top, right, bottom, low, high]: &[f32; 6]| {
        [at(left, top, low), at(right, top, high), at(right, bottom, high), at(left, bottom, low)]
    };
    let polygons = (0..rectangles.len() as u32).map(|it| Vec::from_iter(4 * it..4 * it + 4));
    let mesh = NavMesh::new(
        rectangles.iter().flat_map(corners).collect(),
        polygons.collect(),
        links.into(),
        doors.into(),
    );
    Level::new("map".into(), Terrain::Mesh(mesh.unwrap()), 1.0)
}

/// A yard, a hall beyond it, and a deck above the hall, to which a ramp leads along the yard.
const HOUSE: [[f32; 6]; 5] = [
    [0.0, 0.0, 2.0, 10.0, 0.0, 0.0],
    [2.0, 2.5, 10.0, 10.0, 0.0, 0.0],
    [2.0, 0.0, 10.0, 2.0, 0.0, 3.0],
    [10.0, 0.0, 20.0, 10.0, 3.0, 3.0],
    [10.0, 4.0, 20.0, 10.0, 0.0, 0.0],
];
const HALL: Point = Point { x: 15.0, y: 6.0, z: 0.0 };
const DECK: Point = Point { x: 15.0, y: 6.0, z: 3.0 };

fn assert_near(length: f32, expected: f32) {
    assert!((length - expected).abs() < 0.01, "{length} is not {expected}");
}

#[test]
fn the_floor_above_is_reached_by_the_ramp() {
    let house = level(&HOUSE, &[], &[]);
    assert_near(
        house.path(pose(HALL), DECK),
        f32::hypot(13.0, 3.5) + 0.5 + 8.0 + f32::hypot(5.0, 4.0),
    );
    let mut walker = pose(HALL);
    for _ in 0..290 {
        walker = house.step_toward(walker, DECK, 0.1);
        assert!(
            walker.position.y > 2.1
                || (walker.position.z - (3.0 * (walker.position.x - 2.0) / 8.0).clamp(0.0, 3.0))
                    .abs()
                    < 0.01,
            "{walker:?}"
        );
    }
    assert_near(walker.position.distance(DECK), 0.0);
}

#[test]
fn a_point_belongs_to_the_floor_below_it_even_in_a_jump() {
    let house = level(&HOUSE, &[], &[]);
    assert_near(house.path(pose(at(12.0, 6.0, 2.0)), HALL), 3.0);
    assert_near(house.path(pose(at(12.0, 6.0, 2.8)), DECK), 3.0);
}

#[test]
fn a_drop_leads_down_and_a_ladder_both_ways() {
    let link = |one_way| [Link { from: at(16.0, 6.0, 3.0), to: at(16.0, 6.0, 0.0), one_way }];
    let [drop, ladder] = [true, false].map(|it| level(&HOUSE, &link(it), &[]));
    assert_near(drop.path(pose(DECK), HALL), 5.0);
    assert!(drop.path(pose(HALL), DECK) > 25.0);
    let (mut walker, mut was_on_it) = (pose(HALL), false);
    for _ in 0..50 {
        was_on_it |= ladder.navigator(None).route(walker, DECK).unwrap().link == Some(0);
        walker = ladder.step_toward(walker, DECK, 0.1);
    }
    assert!(was_on_it && walker.position.distance(DECK) < 0.01, "{walker:?}");
}

#[test]
fn a_shut_door_blocks_its_own_floor_and_not_the_way_to_itself() {
    let (door, doorway, yard) = (EntityId(9), at(10.0, 7.0, 0.0), pose(at(5.0, 6.0, 0.0)));
    let house = level(
        &HOUSE,
        &[],
        &[Door { entity: door, from: at(10.0, 4.0, 0.0), to: at(10.0, 10.0, 0.0) }],
    );
    let mut scene = Scene::default();
    scene.insert(Entity::new(door, "door".into(), pose(doorway)));
    for (open, expected) in
        [(true, 10.0), (false, f32::INFINITY), (true, 10.0), (false, f32::INFINITY)]
    {
        scene.get_mut(door).unwrap().attributes.set("open".into(), Value::Flag(open));
        assert_eq!(house.navigator(&scene).path(yard, HALL), expected);
    }
    let navigator = house.navigator(&scene);
    assert_eq!(navigator.path(pose(at(3.0, 2.6, 0.0)), at(10.5, 4.1, 0.0)), f32::INFINITY);
    assert_eq!(
        navigator.path(pose(DECK), HALL),
        f32::INFINITY,
        "not by the corner that the door hangs on either"
    );
    assert_eq!(navigator.path(yard, DECK), house.path(yard, DECK));
    assert!([yard, pose(HALL)].iter().all(|&it| navigator.path(it, doorway) < 5.2));
}

#[test]
fn what_stands_on_a_table_is_reached_from_beside_it() {
    let room = level(
        &[
            [0.0, 0.0, 10.0, 10.0, 0.0, 0.0],
            [10.2, 4.0, 11.0, 6.0, 0.6, 0.6],
            [20.0, 0.0, 30.0, 10.0, 0.0, 0.0],
        ],
        &[],
        &[],
    );
    assert_near(room.path(pose(at(1.0, 5.0, 0.0)), at(10.5, 5.0, 0.6)), 9.5);
    assert_eq!(room.path(pose(at(1.0, 5.0, 0.0)), at(25.0, 5.0, 0.0)), f32::INFINITY);
}

#[test]
fn routes_are_as_long_as_around_the_same_walls() {
    const SIDE: usize = 14;
    let mut reached = 0;
    for seed in 0..40 {
        let mut random = Random(seed);
        let is_edge = |it: usize| it == 0 || it == SIDE - 1;
        let solid = Vec::from_iter(
            (0..SIDE * SIDE)
                .map(|it| is_edge(it % SIDE) || is_edge(it / SIDE) || random.unit() < 0.28),
        );
        let (mut floors, mut boxes, mut places) = (Vec::new(), Vec::new(), Vec::new());
        for (row, y) in solid.chunks(SIDE).zip(0u8..) {
            let (mut x, y) = (0.0, f32::from(y));
            for run in row.chunk_by(PartialEq::eq) {
                let (left, right) = (x, x + run.len() as f32);
                x = right;
                if run[0] {
                    // A little larger, so that those that touch at a corner leave no gap.
                    let [left, top, right, bottom] =
                        [left - 0.002, y - 0.002, right + 0.002, y + 1.002];
                    boxes.push(
                        [(left, top), (right, top), (right, bottom), (left, bottom)]
                            .map(|(x, y)| Point::new(x, y))
                            .to_vec(),
                    );
                } else {
                    floors.push([left, y, right, y + 1.0, 0.0, 0.0]);
                    // Half of them line up with the vertices.
                    places.push(Point::new(
                        left + 0.5,
                        y + if random.unit() < 0.5 {
                            0.5
                        } else {
                            0.1 + 0.8 * random.unit() as f32
                        },
                    ));
                }
            }
        }
        let (mesh, walls) = (
            level(&floors, &[], &[]),
            Level::new("map".into(), Terrain::Walls(Walls::new(boxes).unwrap()), 1.0),
        );
        for (&from, &to) in places.iter().flat_map(|from| places.iter().map(move |to| (from, to))) {
            let [length, expected] = [&mesh, &walls].map(|it| it.path(pose(from), to));
            // What is cut off may still be within reach of the floor beside it.
            if expected.is_finite() {
                assert!(
                    (length - expected).abs() < 0.02 * expected + 0.05,
                    "seed {seed}, {from:?} to {to:?}: {length}, {expected}"
                );
                assert_near(
                    mesh.step_toward(pose(from), to, length + 0.01).position.distance(to),
                    0.0,
                );
                reached += 1;
            }
        }
    }
    assert!(reached > 20_000, "{reached}");
}

#[test]
fn a_game_may_answer_routes_itself() {
    let mut level = Level::new("map".into(), Terrain::Open, 1.0);
    level.set_router(|from, to| (to.x > 0.0).then(|| Route::new(Point::new(from.x, to.y), 42.0)));
    assert_eq!(
        [3.0, -3.0].map(|x| level.path(Pose::default(), Point::new(x, 4.0))),
        [42.0, f32::INFINITY]
    );
    assert_eq!(
        level.step_toward(Pose::default(), Point::new(3.0, 4.0), 1.0).position,
        Point::new(0.0, 1.0)
    );
}

#[test]
fn what_is_no_mesh_is_named() {
    let fault = |polygon: &[u32]| {
        let vertices = vec![
            at(0.0, 0.0, 0.0),
            at(4.0, 0.0, 0.0),
            at(1.0, 1.0, 0.0),
            at(0.0, 4.0, 0.0),
            at(0.0, 0.0, 4.0),
        ];
        NavMesh::new(vertices, vec![polygon.into()], vec![], vec![]).unwrap_err().to_string()
    };
    assert!(fault(&[0, 1, 5]).contains("three or more of the 5 vertices"));
    assert!(fault(&[1, 2, 3, 0]).contains("polygon 1 is not convex"));
    assert!(fault(&[0, 1, 4]).contains("z is up"));
}
