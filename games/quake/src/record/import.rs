//! One recording for each player and map of a demo.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::Path;

use playalike_privacy::Pseudonyms;
use playalike_scene::recording::{Recording, Source, Tick};
use playalike_scene::{Attributes, Problem};

use super::infer::{self, Motion};
use super::journal::{self, Journal};
use crate::demo::{self, DemoSummary};
use crate::map::{MapCache, WorkBudget};
use crate::senses::Senses;
use crate::{Frame, Slot};

/// Longer than this, a demo's frame numbers are damaged.
const LONGEST_SECONDS: f64 = 24.0 * 3600.0;
/// Of one player under one name on one map.
const MAX_STAYS: usize = 1000;
/// A frame counts for each player who is followed through it, and so do its entities.
const MAX_FRAMES: usize = 200_000;
const MAX_SIGHTINGS: usize = 20_000_000;
/// Of entities, in all the recordings.
const MAX_CHANGES: usize = 1_000_000;
/// Of tracing through maps.
const MAX_STEPS: u64 = 400_000_000;

pub struct Options<'a> {
    pub map_cache: &'a MapCache,
    /// Nicknames or pseudonyms. If there are none, everybody is taken.
    pub players: &'a [String],
    /// None to keep nicknames.
    pub pseudonyms: Option<&'a Pseudonyms>,
    pub source: Source,
}

pub struct Imported {
    /// Of the demo, unzipped.
    pub checksum: u32,
    pub summary: DemoSummary,
    /// The nicknames of all whose view the demo has.
    pub players: BTreeSet<String>,
    pub recordings: Vec<Recording>,
    pub warnings: Vec<Problem>,
}

impl Options<'_> {
    fn name_of(&self, nickname: &str) -> Result<String, Problem> {
        self.pseudonyms.map_or(Ok(nickname.into()), |pseudonyms| pseudonyms.of("player", nickname))
    }

    /// Whether one of `players` is this nickname, or its pseudonym.
    pub fn means(&self, asked: &str, nickname: &str) -> bool {
        asked.eq_ignore_ascii_case(nickname)
            || self.name_of(nickname).is_ok_and(|name| name == asked)
    }
}

/// What following the players has taken so far.
#[derive(Default)]
struct Effort {
    stays: usize,
    frames: usize,
    sightings: usize,
    changes: usize,
}

fn over(limit: impl Display, what: &str) -> String {
    format!("the import is over the limit of {limit} {what}; take fewer players with --player")
}

fn within(count: usize, limit: usize, what: &str) -> Result<(), String> {
    (count <= limit).then_some(()).ok_or_else(|| over(limit, what))
}

/// One player's stay on one map.
struct MapVisit {
    map: String,
    nickname: String,
    journal: Journal,
    ticks: Vec<Tick>,
    /// For each tick, unless the player was not in play.
    motions: Vec<Option<Motion>>,
}

pub fn import(file: &Path, options: &Options<'_>) -> Result<Imported, Problem> {
    let bytes = demo::unzipped(file, playalike_scene::text::open(file)?)?;
    let (mut summary, mut about_maps) = (DemoSummary::default(), Vec::new());
    let mut seats: BTreeMap<Slot, BTreeSet<String>> = BTreeMap::new();
    let cut = demo::play_bytes(file, &bytes, |frame| {
        summary.add(frame);
        let warning = frame.is_first.then(|| options.map_cache.map_of(frame.world).1).flatten();
        about_maps.extend(warning.map(|mut warning| {
            warning.cause = format!("{}: {}", warning.file.display(), warning.cause);
            warning.file = file.into();
            warning
        }));
        let playing = frame.world.players.iter().filter(|(_, state)| state.is_playing());
        for &(slot, _) in playing {
            let (names, name) = (seats.entry(slot).or_default(), frame.world.name(slot));
            if !names.contains(name) {
                names.insert(name.into());
                within(seats.values().map(BTreeSet::len).sum(), MAX_STAYS, "stays of a player")?;
            }
        }
        Ok(())
    })?;
    let is_chosen = |nickname: &str| {
        options.players.is_empty()
            || options.players.iter().any(|asked| options.means(asked, nickname))
    };
    let chosen = seats.iter().filter(|(_, names)| names.iter().any(|name| is_chosen(name)));
    let mut followed: Vec<(Slot, Vec<MapVisit>)> =
        chosen.map(|(&slot, _)| (slot, Vec::new())).collect();
    let (mut effort, budget) = (Effort::default(), WorkBudget::allowing(MAX_STEPS));
    let too_long = || over(MAX_STEPS, "steps of tracing through maps");
    demo::play_bytes(file, &bytes, |frame| {
        for (slot, takes) in &mut followed {
            add(takes, &frame, *slot, options.map_cache, &mut effort)?;
            (!budget.has_run_out()).then_some(()).ok_or_else(too_long)?;
        }
        Ok(())
    })?;
    // Demos are often named for their players, so a recording is named for this.
    let checksum = crc32fast::hash(&bytes);
    let recordings: Vec<Recording> = (followed.into_iter().flat_map(|(_, takes)| takes))
        .filter(|take| is_chosen(&take.nickname))
        .filter_map(|take| take.finish(checksum, options))
        .collect::<Result<_, _>>()?;
    if recordings.iter().any(|recording| recording.duration().0 > LONGEST_SECONDS) {
        return Err(Problem::new(file, "its frames' numbers span more than 24 hours"));
    }
    let warnings = cut.into_iter().chain(about_maps).collect();
    let players = seats.into_values().flatten().collect();
    Ok(Imported { checksum, summary, players, recordings, warnings })
}

fn add(
    takes: &mut Vec<MapVisit>,
    frame: &Frame<'_>,
    slot: Slot,
    map_cache: &MapCache,
    effort: &mut Effort,
) -> Result<(), String> {
    let (map, nickname) = (frame.world.map().unwrap_or_default(), frame.world.name(slot));
    effort.frames += 1;
    effort.sightings += frame.entities.0.len() + frame.baselines.0.len();
    if frame.is_first || takes.last().is_none_or(|take| take.nickname != nickname) {
        effort.stays += 1;
        let journal =
            Journal::new(Senses::new(slot, map_cache.map_in(&frame.world.game, map).ok()));
        let (map, nickname) = (map.into(), nickname.into());
        takes.push(MapVisit { map, nickname, journal, ticks: Vec::new(), motions: Vec::new() });
    }
    let Some(MapVisit { journal, ticks, motions, .. }) = takes.last_mut() else { return Ok(()) };
    journal.observe(frame, None);
    if let Some(tick) = journal.frame_tick() {
        effort.changes += tick.set.iter().count() + tick.events.len();
        ticks.push(tick);
        motions.push(
            journal.senses.body.as_ref().map(|body| Motion::of(body, journal.senses.elapsed)),
        );
    }
    effort.sightings += journal.scene.entities().count();
    within(effort.stays, MAX_STAYS, "stays of a player")?;
    within(effort.frames, MAX_FRAMES, "frames of a player")?;
    within(effort.sightings, MAX_SIGHTINGS, "entities in those frames")?;
    within(effort.changes, MAX_CHANGES, "changes of an entity")
}

impl MapVisit {
    /// None if the player never played.
    fn finish(mut self, demo: u32, options: &Options<'_>) -> Option<Result<Recording, Problem>> {
        let first = self.motions.iter().position(Option::is_some)?;
        let last = self.motions.iter().rposition(Option::is_some)?;
        let (mut held, mut start) = (Attributes::default(), 0);
        for stretch in self.motions.chunk_by(|first, second| first.is_some() == second.is_some()) {
            let life: Vec<Motion> = stretch.iter().flatten().copied().collect();
            for (tick, keys) in self.ticks[start..].iter_mut().zip(infer::keys(&life)) {
                tick.controls = journal::controls(&mut held, keys);
            }
            start += stretch.len();
        }
        // One more tick tells how the last life ended.
        self.ticks.truncate(last + 2);
        self.ticks.drain(..first);
        Some(options.name_of(&self.nickname).map(|player| Recording {
            name: format!("{}-{demo:08x}-{player}", self.map),
            header: super::header(&self.map, &player, options.source, "inferred"),
            ticks: self.ticks,
        }))
    }
}
