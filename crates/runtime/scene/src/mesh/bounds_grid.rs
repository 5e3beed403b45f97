//! Numbered things by the square cells that their bounds cover.

use crate::Point;

pub type Bounds = [Point; 2];

#[derive(Debug)]
pub struct BoundsGrid {
    low: Point,
    side: f32,
    /// Along either axis.
    count: usize,
    cells: Vec<Vec<u32>>,
}

pub fn bounds_of(points: &[Point]) -> Bounds {
    let widened = |[low, high]: Bounds, it: &Point| {
        [
            Point::new(low.x.min(it.x), low.y.min(it.y)),
            Point::new(high.x.max(it.x), high.y.max(it.y)),
        ]
    };
    points.iter().fold([Point::new(f32::MAX, f32::MAX), Point::new(f32::MIN, f32::MIN)], widened)
}

impl BoundsGrid {
    /// Where things are long, the cells are larger, so that none is listed in very many.
    pub fn new(things: &[Bounds]) -> Self {
        const CELLS_OF_A_THING: usize = 16;
        let [low, high] = bounds_of(things.as_flattened());
        let extent = f32::max(high.x - low.x, high.y - low.y).max(f32::MIN_POSITIVE);
        let of_count =
            |count: usize| Self { low, side: extent / count as f32, count, cells: Vec::new() };
        let mut grid = of_count(things.len().isqrt().max(1));
        let entries = |grid: &Self| {
            things
                .iter()
                .map(|&it| grid.span(it).map(|it| it.len()).iter().product::<usize>())
                .sum::<usize>()
        };
        while entries(&grid) > CELLS_OF_A_THING * things.len() {
            grid = of_count(grid.count.div_ceil(2));
        }
        let mut cells = vec![Vec::new(); grid.count * grid.count];
        for (&thing, number) in things.iter().zip(0..) {
            grid.places(thing).for_each(|place| cells[place].push(number));
        }
        Self { cells, ..grid }
    }

    fn span(&self, [low, high]: Bounds) -> [std::ops::Range<usize>; 2] {
        let index = |offset: f32| ((offset / self.side) as usize).min(self.count - 1);
        [(low.x, high.x, self.low.x), (low.y, high.y, self.low.y)]
            .map(|(low, high, first)| index(low - first)..index(high - first) + 1)
    }

    fn places(&self, bounds: Bounds) -> impl Iterator<Item = usize> + use<> {
        let ([columns, rows], count) = (self.span(bounds), self.count);
        rows.flat_map(move |row| columns.clone().map(move |column| row * count + column))
    }

    /// All that come within `margin` of these bounds, and some others. One may come twice.
    pub fn near(&self, [low, high]: Bounds, margin: f32) -> impl Iterator<Item = u32> {
        let margin = Point::new(margin, margin);
        self.places([low - margin, high + margin]).flat_map(|place| &self.cells[place]).copied()
    }

    pub fn side(&self) -> f32 {
        self.side
    }
}
