use playalike_scene::Point;

/// x grows right, and y down.
pub type Pixel = [i32; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rectangle {
    pub corner: Pixel,
    pub size: Pixel,
}

impl Rectangle {
    pub const fn new(left: i32, top: i32, width: i32, height: i32) -> Self {
        Self { corner: [left, top], size: [width, height] }
    }

    pub fn moved(self, [x, y]: Pixel) -> Self {
        Self { corner: [self.corner[0] + x, self.corner[1] + y], ..self }
    }

    /// Rectangles that only touch do not overlap.
    pub fn overlaps(self, other: Self) -> bool {
        (0..2).all(|axis| {
            self.corner[axis] < other.corner[axis] + other.size[axis]
                && other.corner[axis] < self.corner[axis] + self.size[axis]
        })
    }

    pub fn center(self) -> Point {
        let [x, y] = [0, 1].map(|axis| self.corner[axis] as f32 + self.size[axis] as f32 / 2.0);
        Point::new(x, y)
    }

    /// Its corners in order, each moved outward by `margin` along both axes.
    pub fn outline(self, margin: f32) -> Vec<Point> {
        let [left, top] = self.corner.map(|edge| edge as f32 - margin);
        let [right, bottom] = [0, 1].map(|it| (self.corner[it] + self.size[it]) as f32 + margin);
        [(left, top), (right, top), (right, bottom), (left, bottom)]
            .map(|(x, y)| Point::new(x, y))
            .into()
    }
}
