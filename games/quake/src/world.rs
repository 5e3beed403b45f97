//! What is known of a match, whether from one client's packets or from a multi-view demo.

use std::collections::BTreeMap;

use crate::obituary::{self, Kill};
use crate::protocol::{Entities, Message, PlayerState};

const MAP_FILE: u16 = 33;
const FIRST_PLAYER: u16 = 1312;
const MAX_PLAYERS: u16 = 256;
pub(crate) const CONFIG_STRINGS: u16 = 2080;
/// The level at which deaths are announced. Chat has another, and is never kept.
const OBITUARY_LEVEL: u8 = 1;

/// A player's place on the server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(pub u8);

#[derive(Clone, Debug, Default)]
pub struct World {
    config: BTreeMap<u16, String>,
    /// Those whose own view is known.
    pub players: Vec<(Slot, PlayerState)>,
    /// Since the last frame, as are the shots: each an entity and the code of its weapon.
    pub kills: Vec<Kill>,
    pub shots: Vec<(u16, u8)>,
    is_news_told: bool,
}

/// A tenth of a second of a match.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    pub world: &'a World,
    /// A client is also told of some that walls hide.
    pub entities: &'a Entities,
}

impl World {
    /// Such as `q2dm1`. It comes from the server, and must never be used as a path.
    pub fn map(&self) -> Option<&str> {
        let file = self.config.get(&MAP_FILE)?;
        Some(file.trim_start_matches("maps/").trim_end_matches(".bsp"))
    }

    /// The nicknames, which are sent as `name\skin`.
    pub fn names(&self) -> impl Iterator<Item = (Slot, &str)> + Clone {
        let players = self.config.range(FIRST_PLAYER..FIRST_PLAYER + MAX_PLAYERS);
        let named = players.map(|(index, text)| {
            (Slot((index - FIRST_PLAYER) as u8), text.split('\\').next().unwrap_or_default())
        });
        named.filter(|(_, name)| !name.is_empty())
    }

    /// News can come in a packet without a frame, and then waits for the next.
    pub(crate) fn begin_packet(&mut self) {
        if std::mem::take(&mut self.is_news_told) {
            self.kills.clear();
            self.shots.clear();
        }
    }

    pub(crate) fn hear(&mut self, message: Message) {
        match message {
            Message::Config { index: index @ ..CONFIG_STRINGS, text } => {
                drop(self.config.insert(index, text))
            }
            Message::MuzzleFlash { entity, weapon } => self.shots.push((entity, weapon)),
            Message::Print { level: OBITUARY_LEVEL, text } => {
                let kill = obituary::read(&text, self.names());
                // A mod may tell each player apart, and a multi-view demo then has every copy.
                self.kills.extend(kill.filter(|kill| !self.kills.contains(kill)));
            }
            _ => {}
        }
    }

    pub(crate) fn end_frame<'a>(&'a mut self, entities: &'a Entities) -> Frame<'a> {
        self.is_news_told = true;
        Frame { world: self, entities }
    }
}
