//! The three levels, which share one maze.

use playalike_scene::{Level, Point, Terrain, Walls};

use crate::geometry::{Pixel, Rectangle};

const TEXTS: [&str; 3] = [
    include_str!("../data/level-1.txt"),
    include_str!("../data/level-2.txt"),
    include_str!("../data/level-3.txt"),
];
const TILE: i32 = 20;
/// The hero, from its corner.
pub const HERO: Rectangle = Rectangle::new(0, 0, 30, 30);
/// Routes are for the hero's center. It can come a little nearer to a wall than this, so it is never inside one.
const WALL_MARGIN: f32 = 14.5;
/// Between centers, about where the hero touches an item.
const REACH: f32 = 30.0;

/// Doorways, junctions and stretches of corridor, in tiles. Each is on the screen from the one
/// before it, so they let a tree explore the maze without knowing where the flower is.
#[rustfmt::skip]
const WAYPOINTS: [[f32; 2]; 22] = [
    [23.0, 15.5], [34.0, 15.5], [44.0, 16.0], [54.0, 16.0], [61.0, 16.0], [68.5, 16.0],
    [79.0, 16.0], [89.0, 16.0], [98.0, 16.0], [107.0, 17.0], [111.0, 25.0],
    [44.5, 25.0], [44.5, 34.0], [44.5, 44.0],
    [68.5, 25.0], [68.5, 33.5], [79.0, 33.5], [90.0, 33.5], [101.0, 33.5],
    [111.0, 33.5], [111.0, 43.0], [111.0, 53.0],
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    Coin,
    Cake,
    Flower,
}

#[derive(Debug)]
pub struct Map {
    /// From 1.
    pub number: usize,
    pub level: Level,
    pub walls: Vec<Rectangle>,
    pub start: Pixel,
    pub items: Vec<(Item, Rectangle)>,
    /// Their corners, in reading order.
    pub ghosts: Vec<Pixel>,
    pub waypoints: [Point; WAYPOINTS.len()],
}

impl Map {
    pub fn all() -> &'static [Self; 3] {
        static MAPS: std::sync::LazyLock<[Map; 3]> =
            std::sync::LazyLock::new(|| [1, 2, 3].map(|it| Map::parse(it, TEXTS[it - 1])));
        &MAPS
    }

    fn parse(number: usize, text: &str) -> Self {
        let corners = |wanted: char| {
            let rows = text.lines().zip(0..).flat_map(|(row, y)| {
                row.chars().zip(0..).map(move |(tile, x)| (tile, [x * TILE, y * TILE]))
            });
            rows.filter(move |&(tile, _)| tile == wanted).map(|(_, corner)| corner)
        };
        let items = [
            ('m', Item::Coin, Rectangle::new(4, 0, 12, 20)),
            ('r', Item::Cake, Rectangle::new(5, 5, 20, 20)),
            ('0', Item::Flower, Rectangle::new(0, 0, 20, 20)),
        ];
        let placed = |(tile, item, shape): (_, _, Rectangle)| {
            corners(tile).map(move |corner| (item, shape.moved(corner)))
        };
        let tiles = corners('x').map(|corner| Rectangle::new(0, 0, TILE, TILE).moved(corner));
        let walls = joined(joined(tiles.collect(), 0), 1);
        let outlines = walls.iter().map(|wall| wall.outline(WALL_MARGIN)).collect();
        let terrain = Terrain::Walls(Walls::new(outlines).expect("the built-in maze is valid"));
        Self {
            number,
            level: Level::new(format!("level-{number}").as_str().into(), terrain, REACH),
            walls,
            start: corners('p').next().unwrap_or_default(),
            items: items.into_iter().flat_map(placed).collect(),
            ghosts: corners('f').collect(),
            waypoints: WAYPOINTS.map(|[x, y]| Point::new(x, y) * TILE as f32),
        }
    }

    /// Where the hero's corner ends up: it moves along each axis in turn, unless a wall is there.
    pub fn after_move(&self, mut corner: Pixel, step: Pixel) -> Pixel {
        for axis in (0..2).filter(|&axis| step[axis] != 0) {
            corner[axis] += step[axis];
            if self.walls.iter().any(|wall| wall.overlaps(HERO.moved(corner))) {
                corner[axis] -= step[axis];
            }
        }
        corner
    }
}

/// Joins the rectangles that continue one another along an axis. They come in reading order.
fn joined(pieces: Vec<Rectangle>, axis: usize) -> Vec<Rectangle> {
    let (mut whole, across) = (Vec::<Rectangle>::new(), 1 - axis);
    for piece in pieces {
        let is_continued = |it: &&mut Rectangle| {
            (it.corner[across], it.size[across]) == (piece.corner[across], piece.size[across])
                && it.corner[axis] + it.size[axis] == piece.corner[axis]
        };
        match whole.iter_mut().find(is_continued) {
            Some(earlier) => earlier.size[axis] += piece.size[axis],
            None => whole.push(piece),
        }
    }
    whole
}
