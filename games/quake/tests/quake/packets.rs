//! A server's messages, put together by hand.

pub fn welcome(protocol: i32) -> Vec<u8> {
    [&[12][..], &protocol.to_le_bytes(), &[0; 5], b"mod\0", &[0, 0], b"title\0"].concat()
}

pub fn name(slot: u16, name: &str) -> Vec<u8> {
    [&[13][..], &(1312 + slot).to_le_bytes(), name.as_bytes(), b"\\male/grunt\0"].concat()
}

/// A frame in which the player does not change, and these entities do.
pub fn frame(number: i32, base: i32, entities: &[u8]) -> Vec<u8> {
    let numbers = [number.to_le_bytes(), base.to_le_bytes()].concat();
    [&[20][..], &numbers, &[0, 0, 17], &[0; 6], &[18], entities, &[0, 0]].concat()
}

pub fn config(index: u16, text: &str) -> Vec<u8> {
    [&[13][..], &index.to_le_bytes(), text.as_bytes(), &[0]].concat()
}

pub fn stuff(text: &str) -> Vec<u8> {
    [&[11][..], text.as_bytes(), &[0]].concat()
}

pub fn coordinates(point: [f32; 3]) -> Vec<u8> {
    point.into_iter().flat_map(|axis| ((axis * 8.0) as i16).to_le_bytes()).collect()
}

/// An entity with a model and a place.
pub fn entity(number: u8, model: u8, place: [f32; 3]) -> Vec<u8> {
    [&[0x83, 0x0a, number, model][..], &coordinates(place)].concat()
}

/// A whole frame, in which the player is alive at `place`, looks along x, and holds model 2.
pub fn frame_from(number: i32, place: [f32; 3], entities: &[u8]) -> Vec<u8> {
    let (changes, eye, health) = (0x1082u16.to_le_bytes(), [0, 0, 88], [2, 0, 0, 0, 100, 0]);
    let player = [&changes[..], &coordinates(place), &eye, &[2], &health].concat();
    let numbers = [number.to_le_bytes(), (-1i32).to_le_bytes()].concat();
    [&[20][..], &numbers, &[0, 0, 17], &player, &[18], entities, &[0, 0]].concat()
}
