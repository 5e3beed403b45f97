//! Tiles in the game's own palette, as `.wal` files that a client downloads with the map.

const SIDE: u32 = 64;
const HEADER_BYTES: u32 = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Texture {
    Floor,
    Ceiling,
    /// The map has no light, so walls that meet are told apart by their shade.
    EastWall,
    NorthWall,
    Lava,
}

impl Texture {
    pub const ALL: [Self; 5] =
        [Self::Floor, Self::Ceiling, Self::EastWall, Self::NorthWall, Self::Lava];

    pub fn name(self) -> String {
        format!("playalike/{}", ["floor", "ceiling", "east", "north", "lava"][self as usize])
    }

    /// The palette's entries for a tile and its joints. The first sixteen are grays.
    fn colors(self) -> [u8; 2] {
        [[3, 2], [2, 1], [6, 4], [5, 3], [228, 230]][self as usize]
    }

    fn file(self) -> Vec<u8> {
        let sides = [SIDE, SIDE / 2, SIDE / 4, SIDE / 8];
        let mut bytes = self.name().into_bytes();
        bytes.resize(32, 0);
        let starts = sides
            .iter()
            .scan(HEADER_BYTES, |end, side| Some(std::mem::replace(end, *end + side * side)));
        bytes.extend([SIDE, SIDE].into_iter().chain(starts).flat_map(u32::to_le_bytes));
        bytes.resize(HEADER_BYTES as usize, 0);
        for side in sides {
            let is_joint = |pixel: u32| pixel < side || pixel.is_multiple_of(side);
            bytes.extend((0..side * side).map(|pixel| self.colors()[usize::from(is_joint(pixel))]));
        }
        bytes
    }
}

/// Each with its path in the game's folder.
pub fn files() -> impl Iterator<Item = (String, Vec<u8>)> {
    Texture::ALL
        .into_iter()
        .map(|texture| (format!("textures/{}.wal", texture.name()), texture.file()))
}
