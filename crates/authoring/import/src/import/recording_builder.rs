//! Matches' logs as recordings.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use playalike_privacy::TextUsage;
use playalike_scene::recording::{Header, Recording, Tick, TickValidator};
use playalike_scene::{EntityId, Problem, Symbol, Terrain};
use rayon::prelude::*;

use super::anonymize::Anonymizer;
use super::checks::Checker;
use super::findings::Findings;
use super::interpreter::Conventions;
use super::log::Log;
use super::terrain::Key;
use super::timeline::Timeline;
use super::{outcomes, ticks};
use crate::mapping::{Mapping, Role};

pub struct RecordingBuilder<'a> {
    /// What a fault of a whole match is booked on.
    file: &'a Path,
    pub anonymizer: Anonymizer<'a>,
    pub terrains_used: BTreeSet<Key>,
    made: usize,
    lacks_terrain: bool,
    has_doings: bool,
    actions: usize,
    /// Actions whose actor or target was not there at the time.
    strays: usize,
}

/// All of a recording that needs no names.
struct Play {
    terrain: Option<Terrain>,
    ticks: Vec<Tick>,
    players: Vec<EntityId>,
    strays: usize,
    findings: Findings,
}

impl<'a> RecordingBuilder<'a> {
    pub fn new(file: &'a Path, anonymizer: Anonymizer<'a>) -> Self {
        let (terrains_used, made, lacks_terrain, has_doings, actions, strays) = Default::default();
        Self { file, anonymizer, terrains_used, made, lacks_terrain, has_doings, actions, strays }
    }

    /// A match in which nobody plays has none. `progress` is called `steps` times.
    pub fn recordings(
        &mut self,
        logs: &[Log],
        (mapping, conventions): (&Mapping, &Conventions),
        findings: &mut Findings,
        (progress, steps): (&(dyn Fn() + Sync), usize),
    ) -> Result<Vec<Recording>, Problem> {
        let (file, done) = (self.file, AtomicUsize::new(0));
        let advance = |share: f64| {
            let due = (share * steps as f64) as usize;
            (done.fetch_max(due, Relaxed)..due).for_each(|_| progress());
        };
        let play = |log: &Log| {
            (!log.players.is_empty()).then(|| play(log, mapping, conventions, &advance)).transpose()
        };
        let plays: Vec<_> = logs.par_iter().map(play).collect();
        advance(1.0);
        self.anonymizer.meet_game(logs);
        let mut recordings = Vec::new();
        for (log, play) in logs.iter().zip(plays) {
            let fault = |cause: String| Problem::new(file, log.in_match() + &cause);
            self.actions += log.actions.len();
            self.has_doings |= log.actors().next().is_some();
            self.terrains_used.extend(conventions.terrains.of(log).map(|it| it.0.clone()));
            let Some(Play { terrain, ticks, players, strays, findings: own }) =
                play.map_err(fault)?
            else {
                findings.leave_out(1, "matches in which no player does anything");
                findings.leave_out(
                    log.actions.len() + log.controls.len(),
                    "actions and controls of those matches",
                );
                self.strays +=
                    log.actions.iter().filter(|row| !log.tracks.contains_key(&row.1.actor)).count();
                continue;
            };
            findings.merge(own);
            (self.strays, self.lacks_terrain) =
                (self.strays + strays, self.lacks_terrain || terrain.is_none());
            self.anonymizer.meet_people(log);
            let name = self.anonymizer.of_match(log)?;
            let players = players
                .into_iter()
                .map(|id| self.anonymizer.player(log, id, &name))
                .collect::<Result<_, _>>()?;
            let map =
                log.map.unwrap_or_else(|| Symbol::new(mapping.map.as_deref().unwrap_or("map")));
            let game = log
                .game
                .unwrap_or_else(|| Symbol::new(mapping.game.as_deref().unwrap_or_default()));
            let (speed, reach) = (mapping.speed.or(log.speed), mapping.reach.or(log.reach));
            let header = Header { terrain, speed, reach, ..Header::new(game, map, players) };
            header.check().map_err(fault)?;
            let name = log.part.map_or(name.clone(), |part| format!("{name}-part{part}"));
            let mut recording = Recording { name, header, ticks };
            outcomes::add_to(&mut recording, log, findings);
            recordings.extend((!recording.header.players.is_empty()).then_some(recording));
        }
        self.made += recordings.len();
        let validate = |recording: &Recording| {
            let mut validator = TickValidator::default();
            let admitted = recording.ticks.iter().try_for_each(|tick| validator.admit(tick));
            admitted.map_err(|cause| {
                Problem::new(file, format!("in the match `{}`, {cause}", recording.name))
            })
        };
        let (checked, usages): (Vec<_>, Vec<_>) = recordings
            .par_iter()
            .map(|it| rayon::join(|| validate(it), || TextUsage::of(it)))
            .unzip();
        usages.into_iter().for_each(|usage| self.anonymizer.text_usage.extend(usage));
        checked.into_iter().collect::<Result<(), _>>().map(|()| recordings)
    }

    /// What must hold of all the matches together.
    pub fn check(
        &self,
        checker: &Checker<'_>,
        mapping: &Mapping,
        findings: &mut Findings,
    ) -> Result<(), Problem> {
        let expects_doings =
            checker.tables.iter().any(|it| matches!(it.role, Role::Actions | Role::Controls));
        if self.made == 0 || expects_doings && !self.has_doings {
            let cause = "no entity of this table takes an action or works a control";
            return Err(Problem::new(self.file, cause).hint("name a table of actions too, whose actors and matches are spelled as they are here"));
        }
        checker.presence_at_actions(self.strays, self.actions, mapping)?;
        let mut warn = |cause: &str, hint: &str| {
            findings.warnings.push(Problem::new(self.file, cause).hint(hint))
        };
        if !expects_doings {
            let cause = "no table has actions or controls, so the recordings can be replayed and judged, but not learned from";
            warn(
                cause,
                "add a table of actions, such as picking things up, or name the columns that are controls in a mapping",
            );
        }
        if self.lacks_terrain {
            let cause =
                "no table gives the terrain, so `learn` will refuse play that shows detours";
            warn(cause, "add a table of walls or, if there are none, pass --set open_ground=true");
        }
        Ok(())
    }
}

fn play(
    log: &Log,
    mapping: &Mapping,
    conventions: &Conventions,
    progress: &dyn Fn(f64),
) -> Result<Play, String> {
    let terrain = (conventions.terrains.of(log).map(|it| it.1.clone()))
        .or((log.is_open || mapping.open_ground == Some(true)).then_some(Terrain::Open));
    let glides = !matches!(terrain, Some(Terrain::Grid(_)));
    let times = ticks::choose(log, mapping, conventions.is_sampled)?;
    let mut timeline = Timeline::new(&times, mapping);
    let ticks = timeline.ticks(log, (conventions.facing, glides), progress)?;
    let players = log.players.iter().copied().filter(|&id| timeline.has(id)).collect();
    Ok(Play { terrain, ticks, players, strays: timeline.strays, findings: timeline.findings })
}
