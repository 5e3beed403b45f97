//! One match's log as a recording: who played, on what ground, and its ticks.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use playalike_scene::recording::{Header, Player, Recording, Roster, Source, VERSION};
use playalike_scene::{EntityId, Problem, Symbol, Terrain};

use super::budget::{self, Budget};
use super::ids::Ids;
use super::log::{Log, Seat};
use super::timeline::Timeline;
use super::{suspicions, terrain};
use crate::mapping::Mapping;

const MAX_PLAYERS: usize = 1000;

pub struct Maker<'a> {
    /// What a fault of a whole match is booked on.
    pub file: &'a Path,
    pub ids: &'a Ids,
    pub mapping: &'a Mapping,
    pub terrains: BTreeMap<terrain::Key, Terrain>,
    /// In lower case.
    pub player_kinds: BTreeSet<String>,
    pub source: Source,
    pub warnings: Vec<Problem>,
    pub budget: Budget,
}

impl Maker<'_> {
    /// None for a match in which nobody plays.
    pub fn recording(&mut self, name: &str, log: &Log) -> Result<Option<Recording>, Problem> {
        let (file, mapping) = (self.file, self.mapping);
        let name = if name.is_empty() { "match" } else { name };
        let fault = |cause: String| Problem::new(file, format!("in the match `{name}`, {cause}"));
        let mut players = self.players(name, log).map_err(fault)?;
        if players.is_empty() {
            self.warnings.push(fault("no player does anything, so it is left out".into()));
            return Ok(None);
        }
        let map = log.map.unwrap_or_else(|| Symbol::new(mapping.map.as_deref().unwrap_or("map")));
        let terrain = self
            .terrain(name, map)
            .or((log.is_open || mapping.open_ground == Some(true)).then_some(Terrain::Open));
        let entities = Vec::from_iter(players.iter().map(|player| player.entity));
        let glides = !matches!(terrain, Some(Terrain::Grid(_)));
        let game =
            log.game.unwrap_or_else(|| Symbol::new(mapping.game.as_deref().unwrap_or_default()));
        let names = budget::of_text(game.as_str()) + budget::of_text(map.as_str());
        self.budget.spend(names + terrain.as_ref().map_or(0, budget::of_terrain)).map_err(fault)?;
        let mut timeline =
            Timeline::new(log, &entities, mapping, glides, &mut self.budget).map_err(fault)?;
        let ticks = timeline.ticks(log).map_err(fault)?;
        players.retain(|player| timeline.has(player.entity));
        if timeline.strays > 0 {
            let cause = format!(
                "{} of the actions come when their actor or target is not there, and are left out or lose their target",
                timeline.strays
            );
            self.warnings.push(fault(cause).hint("do all tables keep the same clock? If entities are logged only when they change, pass --set vanish=false"));
        }
        let doubts = suspicions::of(log, self.ids).into_iter();
        self.warnings.extend(doubts.map(|(cause, hint)| fault(cause).hint(hint)));
        let header = Header {
            version: VERSION,
            game,
            map,
            terrain,
            speed: mapping.speed.or(log.speed),
            reach: mapping.reach.or(log.reach),
            players,
            notes: Default::default(),
        };
        let mut roster = Roster::default();
        header
            .check()
            .and_then(|()| ticks.iter().try_for_each(|tick| roster.admit(tick)))
            .map_err(fault)?;
        Ok((!header.players.is_empty()).then(|| Recording { name: name.into(), header, ticks }))
    }

    /// The one for this match, else for its map, else for all. The only one serves a match that names no map.
    fn terrain(&self, name: &str, map: Symbol) -> Option<Terrain> {
        let fits = |((of_match, of_map), _): &(&terrain::Key, _)| {
            of_match.as_ref().is_none_or(|own| own == name)
                && of_map.as_ref().is_none_or(|own| own == map.as_str())
        };
        let only = self
            .terrains
            .iter()
            .next()
            .filter(|_| self.terrains.len() == 1 && map.as_str() == "map");
        self.terrains.iter().rfind(fits).or(only).map(|(_, terrain)| terrain.clone())
    }

    fn players(&mut self, name: &str, log: &Log) -> Result<Vec<Player>, String> {
        let plays = |&id: &EntityId| {
            log.kind(id)
                .is_some_and(|own| self.player_kinds.contains(&own.as_str().to_ascii_lowercase()))
        };
        let seats: BTreeMap<EntityId, Seat> = match log.seats.is_empty() {
            true => log
                .actors()
                .collect::<BTreeSet<_>>()
                .into_iter()
                .filter(plays)
                .map(|id| (id, Seat::default()))
                .collect(),
            false => log
                .seats
                .iter()
                .rev()
                .filter(|(id, _)| log.tracks.contains_key(id))
                .cloned()
                .collect(),
        };
        if seats.len() > MAX_PLAYERS {
            return Err(format!("the players are over the limit of {MAX_PLAYERS}"));
        }
        let player = |(entity, seat): (EntityId, Seat)| {
            let id = self.ids.text(entity);
            // A number is a seat, which other people take in other matches. Text may be an account.
            let by_id = || {
                if id.parse::<i64>().is_ok() { format!("{name}, player {id}") } else { id.into() }
            };
            let (group, source) =
                (seat.group.or(log.group.clone()), seat.source.unwrap_or(self.source));
            let player = Player { entity, name: seat.name.unwrap_or_else(by_id), group, source };
            let names = budget::of_text(&player.name) + budget::of_text(player.group());
            self.budget.spend(budget::CHANGE + 2 * names).map(|()| player)
        };
        seats.into_iter().map(player).collect()
    }
}
