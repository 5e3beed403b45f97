use playalike_scene::grid::{Grid, Heading};
use playalike_scene::{Level, Point, Pose, Terrain};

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
        walker = room.walk(walker, target, &mut 1.0);
        assert_eq!(room.path(walker, target), keys_left as f32);
    }
    assert_eq!(walker, pose(3.0, 2.0, Heading::South));
}

#[test]
fn on_open_ground_a_walker_stops_at_its_goal() {
    let field = Level::new("field".into(), Terrain::Open, 1.0);
    let goal = Point::new(3.0, 4.0);
    assert_eq!(field.walk(Pose::default(), goal, &mut 2.5).position, Point::new(1.5, 2.0));
    assert_eq!(field.walk(Pose::default(), goal, &mut 99.0).position, goal);
}

#[test]
fn a_walker_that_starts_in_a_wall_steps_out_of_it() {
    let arrived = room().walk(pose(0.0, 2.0, Heading::West), Point::new(3.0, 3.0), &mut 1e9);
    assert_eq!(arrived, pose(3.0, 2.0, Heading::South));
    let arrived = room().walk(pose(3.0, 3.0, Heading::South), Point::new(0.0, 1.0), &mut 1e9);
    assert_eq!(arrived, pose(1.0, 1.0, Heading::West));
}
