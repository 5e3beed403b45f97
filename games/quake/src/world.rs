//! What is known of a match, whether from one client's packets or from a multi-view demo.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use crate::obituary::{self, Kill};
use crate::protocol::{Entities, EntityState, Message, PlayerState};
use crate::{Item, Slot, Weapon};

// The blocks of config strings.
const MAX_CLIENTS: u16 = 30;
const MAP_CHECKSUM: u16 = 31;
const MODELS: u16 = 32;
const MAP_FILE: u16 = MODELS + 1;
const SOUNDS: u16 = 288;
const PLAYERS: u16 = 1312;
const GENERAL: u16 = 1568;
pub(crate) const CONFIG_STRINGS: u16 = 2080;

const OBITUARY_LEVEL: u8 = 1;
/// Nothing that is printed at this level is ever kept.
pub(crate) const CHAT_LEVEL: u8 = 3;
const PLAYER_MODEL: u8 = 255;
const FIRST_DYING_POSE: u16 = 173;
/// Muzzle flashes that are no shot: a player comes, leaves or respawns, or an item does.
const OTHER_FLASHES: [u8; 4] = [9, 10, 11, 15];
/// What a tournament mod's status bar says while nothing counts.
const BREAKS: [&str; 4] = ["Warmup", "Countdown", "Match End", "Timeout"];
/// Those of bullets, pellets and slugs, which land at once.
const INSTANT_FLASHES: [u8; 7] = [1, 2, 3, 4, 5, 6, 13];
const SILENCED: u8 = 128;

/// Longer text is a status bar or a banner, and means nothing to us.
const LONGEST_TEXT: usize = 160;
/// Of shots, of sounds and of kills, between two frames.
const MOST_NEWS: usize = 256;

/// How many there have been, on all maps, of the messages that take much longer to follow than to send.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Traffic {
    pub maps: usize,
    pub frames: usize,
    /// A frame has one for each player whose own state it holds.
    pub views: usize,
    pub obituaries: usize,
}

/// A mod in which players who wear one skin are a team.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TeamMod {
    CaptureTheFlag,
    OpenTdm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Model {
    /// With its variety, if its kind has several.
    Item(Item, Option<&'static str>),
    InHand(Weapon),
    /// A part of the map that can move, such as a door.
    Mover(usize),
}

#[derive(Clone, Debug, Default)]
pub struct World {
    config: BTreeMap<u16, String>,
    /// By their numbers.
    models: Vec<Option<Model>>,
    /// The folder of its mod, in lower case. It comes from the server, and must never be used as a path.
    pub(crate) game: String,
    /// The config strings that tell of a break.
    breaks: BTreeSet<u16>,
    pub(crate) traffic: Traffic,
    /// Those whose own view is known.
    pub players: Vec<(Slot, PlayerState)>,
    /// Since the last frame, as are the entities that fired, and those that made a sound.
    pub kills: Vec<Kill>,
    pub shots: Vec<u16>,
    pub sounds: Vec<(u16, u8)>,
    /// Those among them whose shots have already landed, and where anybody's did.
    pub(crate) instant_shots: Vec<u16>,
    pub(crate) impacts: Vec<Vec3>,
    is_news_told: bool,
    has_had_frame: bool,
}

/// A tenth of a second of a match.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    pub number: i32,
    /// On this map.
    pub is_first: bool,
    pub world: &'a World,
    /// A client is also told of some that walls hide.
    pub entities: &'a Entities,
    /// As they were when the map began.
    pub baselines: &'a Entities,
}

/// A living player, from the outside.
#[derive(Clone, Copy, Debug)]
pub(crate) struct VisiblePlayer {
    pub slot: Slot,
    pub position: Vec3,
    pub yaw: f32,
}

impl World {
    /// The world of the next map.
    pub(crate) fn successor(&self) -> Self {
        Self { traffic: Traffic { maps: self.traffic.maps + 1, ..self.traffic }, ..Self::default() }
    }

    /// Such as `q2dm1`. It comes from the server, and must never be used as a path.
    pub fn map(&self) -> Option<&str> {
        Some(self.config(MAP_FILE)?.trim_start_matches("maps/").trim_end_matches(".bsp"))
    }

    pub(crate) fn map_checksum(&self) -> Option<i32> {
        self.config(MAP_CHECKSUM)?.parse::<i64>().ok().map(|checksum| checksum as i32)
    }

    pub(crate) fn config(&self, index: u16) -> Option<&str> {
        self.config.get(&index).map(String::as_str)
    }

    /// Empty if it is not known.
    pub(crate) fn name(&self, slot: Slot) -> &str {
        self.config(PLAYERS + u16::from(slot.0))
            .and_then(|text| text.split('\\').next())
            .unwrap_or_default()
    }

    /// The nicknames, which are sent as `name\skin`.
    pub fn names(&self) -> impl Iterator<Item = (Slot, &str)> + Clone {
        let named = self.config.range(PLAYERS..GENERAL).map(|(index, text)| {
            (Slot((index - PLAYERS) as u8), text.split('\\').next().unwrap_or_default())
        });
        named.filter(|(_, name)| !name.is_empty())
    }

    pub fn player(&self, slot: Slot) -> Option<&PlayerState> {
        self.players.iter().find(|(known, _)| *known == slot).map(|(_, player)| player)
    }

    pub(crate) fn are_allies(&self, first: Slot, second: Slot) -> bool {
        let skin = |slot: Slot| Some(self.config(PLAYERS + u16::from(slot.0))?.split_once('\\')?.1);
        self.team_mod().is_some() && skin(first).is_some() && skin(first) == skin(second)
    }

    pub(crate) fn team_mod(&self) -> Option<TeamMod> {
        match &*self.game {
            "ctf" => Some(TeamMod::CaptureTheFlag),
            "opentdm" | "tdm" => Some(TeamMod::OpenTdm),
            _ => None,
        }
    }

    /// Whether this is a warm-up, or another time in which play does not count.
    pub fn is_on_break(&self) -> bool {
        !self.breaks.is_empty()
    }

    pub(crate) fn model(&self, number: u8) -> Option<Model> {
        *self.models.get(usize::from(number))?
    }

    pub(crate) fn has_jumped(&self, slot: Slot) -> bool {
        self.sounds.iter().any(|&(entity, sound)| {
            entity == slot.entity() && self.config(SOUNDS + u16::from(sound)) == Some("*jump1.wav")
        })
    }

    /// News can come in a packet without a frame, and then waits for the next.
    pub(crate) fn begin_packet(&mut self) {
        if std::mem::take(&mut self.is_news_told) {
            self.kills.clear();
            self.shots.clear();
            self.sounds.clear();
            self.instant_shots.clear();
            self.impacts.clear();
        }
    }

    pub(crate) fn hear(&mut self, message: Message) {
        match message {
            Message::Welcome { game, .. } => self.game = game.to_lowercase(),
            Message::Frame { .. } => {
                self.traffic.frames += 1;
                self.traffic.views += self.players.len();
            }
            Message::Config { index: index @ ..CONFIG_STRINGS, mut text } => {
                text.truncate(text.floor_char_boundary(LONGEST_TEXT));
                self.configure(index, text)
            }
            Message::MuzzleFlash { entity, weapon } if !OTHER_FLASHES.contains(&weapon) => {
                self.shots.push(entity);
                self.instant_shots
                    .extend(INSTANT_FLASHES.contains(&(weapon & !SILENCED)).then_some(entity));
            }
            Message::Impact(place) => self.impacts.push(place),
            Message::Sound { entity, sound } => self.sounds.push((entity, sound)),
            Message::Print { level: OBITUARY_LEVEL, text } if text.len() <= LONGEST_TEXT => {
                self.traffic.obituaries += 1;
                let kill = obituary::read(&text, self.names());
                // A mod may tell each player apart, and a multi-view demo then has every copy.
                self.kills.extend(kill.filter(|kill| !self.kills.contains(kill)));
            }
            _ => {}
        }
        self.kills.truncate(MOST_NEWS);
        self.shots.truncate(MOST_NEWS);
        self.sounds.truncate(MOST_NEWS);
        self.instant_shots.truncate(MOST_NEWS);
        self.impacts.truncate(MOST_NEWS);
    }

    fn configure(&mut self, index: u16, text: String) {
        if (MODELS..SOUNDS).contains(&index) {
            let mover =
                text.strip_prefix('*').and_then(|number| number.parse().ok()).map(Model::Mover);
            self.models.resize((SOUNDS - MODELS).into(), None);
            self.models[usize::from(index - MODELS)] = mover
                .or(Item::on_ground(&text).map(|item| Model::Item(item, Item::variety_of(&text))))
                .or(Weapon::in_hand(&text).map(Model::InHand));
        }
        self.breaks.remove(&index);
        self.breaks.extend((index >= GENERAL && BREAKS.contains(&text.trim())).then_some(index));
        self.config.insert(index, text);
    }

    pub(crate) fn end_frame<'a>(
        &'a mut self,
        number: i32,
        entities: &'a Entities,
        baselines: &'a Entities,
    ) -> Frame<'a> {
        self.is_news_told = true;
        let is_first = !std::mem::replace(&mut self.has_had_frame, true);
        Frame { number, is_first, world: self, entities, baselines }
    }
}

impl Frame<'_> {
    /// A multi-view demo gives players' places in their own states, and not in their entities.
    pub(crate) fn figures(&self) -> impl Iterator<Item = VisiblePlayer> {
        let slots: u8 =
            self.world.config(MAX_CLIENTS).and_then(|count| count.parse().ok()).unwrap_or(u8::MAX);
        let players = self.entities.0.iter().take_while(move |(number, _)| *number <= slots.into());
        players.filter_map(|(number, entity): &(u16, EntityState)| {
            let slot = Slot(number.checked_sub(1)? as u8);
            let is_alive = entity.models[0] == PLAYER_MODEL && entity.animation < FIRST_DYING_POSE;
            let own = self.world.player(slot);
            let (position, angles) =
                own.map_or((entity.origin, entity.angles), |own| (own.origin, own.view));
            is_alive.then_some(VisiblePlayer { slot, position, yaw: angles.y })
        })
    }
}
