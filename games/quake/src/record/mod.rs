//! Recordings of one player's view: from a relay, or from a demo.

mod import;
mod infer;
mod journal;

use playalike_scene::Terrain;
use playalike_scene::recording::{Header, Playback, Player, Recording, Source};
use playalike_scene::{Scene, Symbol};

use crate::Keys;
use crate::navigation::RUNNING_SPEED;
use crate::protocol::FRAME_RATE;
use crate::senses::SELF;
pub use import::{Imported, Options, import};
pub(crate) use journal::Journal;

/// The `game` of its recordings.
pub const GAME: &str = "quake2";

pub fn header(map: &str, player: &str, source: Source, keys: &str) -> Header {
    let players = vec![Player { entity: SELF, name: player.into(), group: None, source }];
    let (terrain, speed, reach) = (Some(Terrain::Open), Some(RUNNING_SPEED), Some(32.0));
    let notes = [("keys".into(), keys.into())].into_iter().collect();
    Header { terrain, speed, reach, notes, ..Header::new(GAME.into(), map.into(), players) }
}

/// One frame of a recording.
pub struct RecordedFrame<'a> {
    pub scene: &'a Scene,
    /// As they were when the frame began, but with the mouse's mean over all of it.
    pub keys: Keys,
    pub kills: usize,
    pub deaths: usize,
}

/// Goes through a recording a frame at a time, whatever its own rate.
pub fn replay(recording: &Recording, mut watch: impl FnMut(RecordedFrame<'_>)) {
    let frame_of = |time: f64| (time * FRAME_RATE + 1e-3).floor();
    let (mut playback, mut keys, mut index) = (Playback::new(&recording.ticks), Keys::default(), 0);
    for ticks in
        recording.ticks.chunk_by(|first, second| frame_of(first.time.0) == frame_of(second.time.0))
    {
        let (time, mut mean) = (ticks[0].time.0, None);
        let last_end = (frame_of(time) + 1.0) / FRAME_RATE;
        let ends = ticks.iter().skip(1).map(|tick| tick.time.0).chain([last_end]);
        for (tick, end) in ticks.iter().zip(ends) {
            let values = tick.controls.iter().flat_map(|controls| controls.values.iter());
            values.for_each(|(control, value)| keys.set(control, value));
            let mean = mean.get_or_insert(Keys { turn: 0.0, look: 0.0, ..keys });
            let share = ((end - tick.time.0) * FRAME_RATE) as f32;
            (mean.turn, mean.look) = (mean.turn + keys.turn * share, mean.look + keys.look * share);
        }
        let events = ticks.iter().flat_map(|tick| &tick.events);
        let count = |name: &str| events.clone().filter(|it| it.name == Symbol::new(name)).count();
        watch(RecordedFrame {
            scene: playback.settle(index),
            keys: mean.unwrap_or(keys),
            kills: count("kill"),
            deaths: count("death"),
        });
        index += ticks.len();
    }
}
