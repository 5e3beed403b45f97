use playalike_scene::grid::{Cell, Grid, Heading};
use playalike_scene::{Level, Point, Pose, Random, Terrain, Walls};

fn pose(x: f32, y: f32, heading: Heading) -> Pose {
    Pose { position: Point::new(x, y), facing: heading.degrees() }
}

fn room() -> Level {
    Level::new(
        "room".into(),
        Terrain::Grid(Grid::from_rows(&["#####", "#...#", "#.#.#", "#####"]).unwrap()),
        1.0,
    )
}

#[test]
fn on_a_grid_distance_counts_keys_with_turns() {
    let (room, shelf) = (room(), Point::new(4.0, 1.0));
    assert_eq!(room.path(pose(3.0, 1.0, Heading::East), shelf), 0.0);
    assert_eq!(room.path(pose(3.0, 1.0, Heading::North), shelf), 1.0, "a turn");
    assert_eq!(room.path(pose(2.0, 1.0, Heading::West), shelf), 1.0, "a step that ends facing it");
    assert_eq!(room.path(pose(3.0, 2.0, Heading::East), shelf), 2.0, "a step and a turn");
    assert_eq!(room.path(pose(1.0, 2.0, Heading::East), shelf), 3.0);
    assert_eq!(
        room.path(pose(1.0, 1.0, Heading::East), Point::new(0.0, 0.0)),
        f32::INFINITY,
        "a corner"
    );
    assert_eq!(room.path(pose(1.0, 1.0, Heading::East), Point::new(-9e30, 9e30)), f32::INFINITY);
}

#[test]
fn walking_takes_as_many_keys_as_the_path_says() {
    let (room, target) = (room(), Point::new(3.0, 3.0));
    let mut walker = pose(1.0, 2.0, Heading::South);
    for keys_left in (0..4).rev() {
        walker = room.navigator(None).walk(walker, target, &mut 1.0);
        assert_eq!(room.path(walker, target), keys_left as f32);
    }
    assert_eq!(walker, pose(3.0, 2.0, Heading::South));
}

#[test]
fn on_open_ground_a_walker_stops_at_its_goal() {
    let field = Level::new("field".into(), Terrain::Open, 1.0);
    let goal = Point::new(3.0, 4.0);
    assert_eq!(
        field.navigator(None).walk(Pose::default(), goal, &mut 2.5).position,
        Point::new(1.5, 2.0)
    );
    assert_eq!(field.navigator(None).walk(Pose::default(), goal, &mut 99.0).position, goal);
}

#[test]
fn a_walker_that_starts_in_a_wall_steps_out_of_it() {
    let arrived =
        room().navigator(None).walk(pose(0.0, 2.0, Heading::West), Point::new(3.0, 3.0), &mut 1e9);
    assert_eq!(arrived, pose(3.0, 2.0, Heading::South));
    let arrived =
        room().navigator(None).walk(pose(3.0, 3.0, Heading::South), Point::new(0.0, 1.0), &mut 1e9);
    assert_eq!(arrived, pose(1.0, 1.0, Heading::West));
}

fn walled(polygons: &[&[(f32, f32)]]) -> Level {
    let points = |polygon: &&[(f32, f32)]| polygon.iter().map(|&(x, y)| Point::new(x, y)).collect();
    Level::new(
        "yard".into(),
        Terrain::Walls(Walls::new(polygons.iter().map(points).collect()).unwrap()),
        1.0,
    )
}

fn at(x: f32, y: f32) -> Pose {
    pose(x, y, Heading::East)
}

const BLOCK: &[(f32, f32)] = &[(3.0, -4.0), (5.0, -4.0), (5.0, 9.0), (3.0, 9.0)];

#[test]
fn a_route_takes_the_shorter_way_around_a_wall_or_a_fence() {
    let goal = Point::new(8.0, 0.0);
    let reversed: Vec<_> = BLOCK.iter().rev().copied().collect();
    for (level, length) in [
        (walled(&[BLOCK]), 12.0),
        (walled(&[&reversed]), 12.0),
        (walled(&[&[(4.0, -3.0), (4.0, 9.0)]]), 10.0),
        (walled(&[]), 8.0),
    ] {
        let path = level.path(at(0.0, 0.0), goal);
        assert!((length..length + 0.05).contains(&path), "{path} for {length}");
        let (mut walker, mut strides) = (at(0.0, 0.0), 0.0);
        while walker.position != goal && strides < 99.0 {
            (walker, strides) = (level.navigator(None).walk(walker, goal, &mut 0.7), strides + 1.0);
        }
        assert_eq!(strides, (path / 0.7).ceil());
    }
}

#[test]
fn a_lever_in_a_wall_can_be_reached_and_a_closed_room_cannot() {
    assert_eq!(walled(&[BLOCK]).path(at(0.0, 0.0), Point::new(3.5, 0.0)), 3.5);
    let room = walled(&[
        &[(-1.0, 0.0), (11.0, 0.0)],
        &[(-1.0, 10.0), (11.0, 10.0)],
        &[(0.0, -1.0), (0.0, 11.0)],
        &[(10.0, -1.0), (10.0, 11.0)],
    ]);
    assert_eq!(room.path(at(5.0, 5.0), Point::new(20.0, 5.0)), f32::INFINITY);
    assert_eq!(
        room.navigator(None).walk(at(5.0, 5.0), Point::new(20.0, 5.0), &mut 9.0),
        at(5.0, 5.0)
    );
}

#[test]
fn walls_that_are_no_polygons_or_too_many_are_refused() {
    let refusal = |points: Vec<Point>| Walls::new(vec![points]).unwrap_err().to_string();
    assert!(
        refusal(vec![Point::new(1.0, 1.0); 3])
            .contains("wall 1 needs at least two different points")
    );
    assert!(
        refusal((0..100_001).map(|x| Point::new(x as f32, 0.0)).collect())
            .contains("limit of 100000")
    );
}

#[test]
fn a_large_grid_gives_the_distances_of_a_small_one() {
    let mut random = Random(5);
    let cell = |_| if random.unit() < 0.3 { '#' } else { '.' };
    let cells = String::from_iter((0..900).map(cell));
    let small = Vec::from_iter((0..30).map(|row| cells[30 * row..][..30].to_owned()));
    let large = (0..300).map(|row| format!("{:#<300}", small.get(row).map_or("", |it| it)));
    let [small, large] =
        [small.clone(), large.collect()].map(|rows| Grid::from_rows(&rows).unwrap());
    let mut place = || [(); 2].map(|()| random.below(30) as f32);
    let mut reached = 0;
    // A walker asks for several targets in a row, and later walkers for the same ones.
    let targets = Vec::from_iter((0..20).map(|_| place()));
    for from in (0..300).map(|_| place()).map(|[x, y]| pose(x, y, Heading::East)) {
        for target in targets.iter().map(|&[x, y]| Cell::at(Point::new(x, y))) {
            let keys = small.keys_to(from, target);
            assert_eq!(large.keys_to(from, target), keys, "{from:?} to {target:?}");
            assert!(keys.is_none_or(|it| small.fewest_keys(from.position, target.center()) <= it.into()));
            reached += usize::from(keys.is_some());
        }
    }
    assert!(reached > 3000);
}

#[test]
fn a_search_among_many_walls_finds_the_routes_of_a_table() {
    let mut random = Random(6);
    let mut place = || Point::new(100.0 * random.unit() as f32, 100.0 * random.unit() as f32);
    let triangle = |low: Point| vec![low, low + Point::new(9.0, 1.0), low + Point::new(2.0, 7.0)];
    let few = Vec::from_iter((0..60).map(|_| triangle(place())));
    // They lie inside another wall, and so change no route.
    let hidden = [1.0, 2.0, 3.0].map(|it| few[0][0] + Point::new(2.0 + it % 2.0, it)).to_vec();
    let many = [few.clone(), vec![hidden; 200]].concat();
    let [few, many] = [few, many].map(|it| Walls::new(it).unwrap());
    let ends = Vec::from_iter(
        (0..1000).map(|_| [place(), place()]).filter(|it| !it.iter().any(|&it| few.is_solid(it))),
    );
    let [few, many] = [few, many].map(|it| Level::new("map".into(), Terrain::Walls(it), 1.0));
    let lengths =
        ends.iter().map(|&[from, to]| [&few, &many].map(|it| it.path(at(from.x, from.y), to)));
    // The two keep different distances from corners, and so may differ at a narrow gap.
    let alike =
        lengths.filter(|&[one, other]| one == other || (one - other).abs() < 0.01 * one + 0.3);
    assert!(alike.count() * 100 >= 97 * ends.len());
    let [from, to] = *ends
        .iter()
        .find(|it| (80.0..200.0).contains(&many.path(at(it[0].x, it[0].y), it[1])))
        .unwrap();
    assert_eq!(many.step_toward(at(from.x, from.y), to, 1000.0).position.distance(to).round(), 0.0);
}
