use playalike_scene::recording::{Player, Recording};
use playalike_scene::{Seconds, Symbol};

/// Who played, and in which match. It outlasts the recording's stay in memory.
#[derive(Clone, Debug)]
pub struct TraceOrigin {
    /// The recording's place in its source.
    pub recording: usize,
    /// What messages call the recording.
    pub file: String,
    pub game: Symbol,
    pub map: Symbol,
    pub player: Player,
    /// The time of the recording's first tick, from which a replay counts.
    pub start: Seconds,
}

impl TraceOrigin {
    pub(crate) fn new(place: usize, recording: &Recording, player: &Player) -> Self {
        let (file, header) = (recording.name.clone(), &recording.header);
        let start = recording.ticks.first().map(|tick| tick.time).unwrap_or_default();
        let (game, map, player) = (header.game, header.map, player.clone());
        Self { recording: place, file, game, map, player, start }
    }

    /// By which traces are sorted, as far as it tells them apart.
    pub(crate) fn order(&self) -> (&str, Symbol, &str) {
        (self.player.group(), self.map, &self.player.name)
    }
}
