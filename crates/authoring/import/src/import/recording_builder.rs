//! One match's log as a recording.

use std::path::Path;

use playalike_scene::recording::{Header, Player, Recording, TickValidator};
use playalike_scene::{Problem, Symbol, Terrain};

use super::anonymize::Anonymizer;
use super::budget::{self, Budget};
use super::findings::Findings;
use super::log::Log;
use super::outcomes;
use super::terrain::Terrains;
use super::ticks;
use super::timeline::Timeline;
use crate::mapping::Mapping;

pub struct RecordingBuilder<'a, 'n> {
    /// What a fault of a whole match is booked on.
    pub file: &'a Path,
    pub mapping: &'a Mapping,
    pub terrains: Terrains,
    /// Whether the log samples at a steady rate.
    pub is_sampled: bool,
    pub anonymizer: Anonymizer<'n>,
    pub findings: &'a mut Findings,
    pub budget: Budget,
    /// Actions whose actor or target was not there at the time.
    pub strays: usize,
}

impl RecordingBuilder<'_, '_> {
    /// None for a match in which nobody plays.
    pub fn recording(&mut self, log: &Log) -> Result<Option<Recording>, Problem> {
        let (file, mapping) = (self.file, self.mapping);
        let fault = |cause: String| Problem::new(file, log.in_match() + &cause);
        if log.players.is_empty() {
            self.findings.leave_out(1, "matches in which no player does anything");
            let rows = log.actions.len() + log.controls.len();
            self.findings.leave_out(rows, "actions and controls of those matches");
            self.strays +=
                log.actions.iter().filter(|row| !log.tracks.contains_key(&row.1.actor)).count();
            return Ok(None);
        }
        let map = log.map.unwrap_or_else(|| Symbol::new(mapping.map.as_deref().unwrap_or("map")));
        let terrain = (self.terrains.of(log).cloned())
            .or((log.is_open || mapping.open_ground == Some(true)).then_some(Terrain::Open));
        let glides = !matches!(terrain, Some(Terrain::Grid(_)));
        let game =
            log.game.unwrap_or_else(|| Symbol::new(mapping.game.as_deref().unwrap_or_default()));
        let names = budget::of_text(game.as_str()) + budget::of_text(map.as_str());
        self.budget.spend(names + terrain.as_ref().map_or(0, budget::of_terrain)).map_err(fault)?;
        let times = ticks::choose(log, mapping, self.is_sampled).map_err(fault)?;
        let mut timeline = Timeline::new(times, mapping, glides, &mut self.budget, self.findings)
            .map_err(fault)?;
        let ticks = timeline.ticks(log).map_err(fault)?;
        let present = Vec::from_iter(log.players.iter().copied().filter(|&id| timeline.has(id)));
        self.strays += timeline.strays;
        self.anonymizer.meet_people(log);
        let name = self.anonymizer.of_match(log)?;
        let players = present.into_iter().map(|id| self.anonymizer.player(log, id, &name));
        let players: Vec<Player> = players.collect::<Result<_, _>>()?;
        let names = |player: &Player| {
            budget::CHANGE + 2 * (budget::of_text(&player.name) + budget::of_text(player.group()))
        };
        self.budget.spend(players.iter().map(names).sum()).map_err(fault)?;
        let (speed, reach) = (mapping.speed.or(log.speed), mapping.reach.or(log.reach));
        let header = Header { terrain, speed, reach, ..Header::new(game, map, players) };
        let mut validator = TickValidator::default();
        header.check().map_err(fault)?;
        ticks.iter().try_for_each(|tick| validator.admit(tick)).map_err(fault)?;
        let name = log.part.map_or(name.clone(), |part| format!("{name}-part{part}"));
        let mut recording = Recording { name, header, ticks };
        outcomes::add_to(&mut recording, log, self.findings);
        let written = recording.ticks.last().into_iter().flat_map(|tick| &tick.outcomes);
        let bytes = written.map(|it| budget::of_values(it.values.iter())).sum();
        self.budget.spend(bytes).map_err(fault)?;
        Ok((!recording.header.players.is_empty()).then_some(recording))
    }
}
