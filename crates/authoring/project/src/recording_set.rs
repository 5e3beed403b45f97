use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use playalike_learn::vetting::{PlayDigest, odd_times};
use playalike_privacy::{PersonalText, Removed, TextUsage};
use playalike_scene::recording::{BatchVisitor, Player, Recording, RecordingSource, Vocabulary};
use playalike_scene::{EntityId, Problem, Seconds, Symbol, Terrain};
use rayon::prelude::*;

use playalike_agent::Error;
use playalike_output::listing::files_among;
use playalike_output::{Additions, Monitor};

use crate::inputs::recordings_in;
use crate::starting_files::stem_of;

const MOST_HELD_BYTES: usize = 256 << 20;
const BATCH_BYTES: usize = 64 << 20;

/// How to read a [`RecordingSet`].
#[derive(Clone, Copy, Default)]
pub struct Reading {
    /// Leaves out the files that cannot be read, with a warning for each.
    pub skip_bad: bool,
    /// For a job that needs them all in memory, which would otherwise read them twice.
    pub hold_all: bool,
}

/// Recordings of matches. If they come from files and are many, they stay on the disk, and each job
/// reads a batch at a time.
#[derive(Clone, Default)]
pub struct RecordingSet {
    #[doc(hidden)]
    pub infos: Vec<RecordingInfo>,
    /// How many bad recordings were left out.
    #[doc(hidden)]
    pub skipped: usize,
    /// All of them, or none.
    held: Vec<Recording>,
    /// Is taken out of each that is read again.
    personal_text: PersonalText,
}

/// What is known of a recording without opening it again.
#[derive(Clone)]
pub struct RecordingInfo {
    pub file: PathBuf,
    pub game: Symbol,
    pub map: Symbol,
    pub players: Vec<Player>,
    pub ticks: usize,
    pub actions: usize,
    pub duration: Seconds,
    pub vocabulary: Vocabulary,
    pub has_terrain: bool,
    /// What shows that its times are not seconds.
    pub odd_times: Option<String>,
    pub plays: BTreeMap<EntityId, PlayDigest>,
    pub text_usage: TextUsage,
    pub(crate) bytes: usize,
}

impl RecordingInfo {
    fn new(file: PathBuf, recording: &Recording) -> Self {
        const BYTES_A_CELL: usize = 32;
        const MOST_GRID_BYTES: usize = 4 << 20;
        /// What a job makes of even the shortest.
        const OVERHEAD: usize = 4 << 10;
        let Recording { header, ticks, .. } = recording;
        let (columns, rows) =
            if let Some(Terrain::Grid(grid)) = &header.terrain { grid.size() } else { (0, 0) };
        Self {
            file,
            game: header.game,
            map: header.map,
            players: header.players.clone(),
            ticks: ticks.len(),
            actions: recording.action_count(),
            duration: recording.duration(),
            vocabulary: Vocabulary::of([recording]),
            has_terrain: header.terrain.is_some(),
            odd_times: odd_times(recording),
            plays: header
                .players
                .iter()
                .map(|it| it.entity)
                .zip(PlayDigest::all(recording))
                .collect(),
            text_usage: TextUsage::of(recording),
            bytes: recording.weight()
                + (columns * rows * BYTES_A_CELL).min(MOST_GRID_BYTES)
                + OVERHEAD,
        }
    }
}

impl RecordingSet {
    /// Checks and opens these files, and the recordings directly in these folders, each once.
    pub fn open(paths: &[impl AsRef<Path>], monitor: &Monitor) -> Result<Self, Error> {
        let paths = Vec::from_iter(paths.iter().map(|path| path.as_ref().to_owned()));
        Self::read(&paths, Reading::default(), monitor)
    }

    /// Reads recordings from memory, each given by a name for messages and its JSON lines.
    pub fn from_bytes(files: &[(&str, &[u8])], monitor: &Monitor) -> Result<Self, Error> {
        let mut warnings = Vec::new();
        let read =
            |&(name, bytes): &(&str, &[u8])| Recording::read(name.as_ref(), bytes, &mut warnings);
        let recordings = files.iter().map(read).collect::<Result<Vec<_>, _>>()?;
        monitor.warn(warnings);
        Ok(recordings.into())
    }

    /// The groups of its players, by name. A player without a group is one alone.
    pub fn groups(&self) -> BTreeSet<String> {
        let players = self.infos.iter().flat_map(|info| &info.players);
        players.map(|player| player.group().to_owned()).collect()
    }
}

/// Gives the number of the files that could not be read, if they may be left out.
pub(crate) fn skip(
    mut problems: Vec<Problem>,
    is_allowed: bool,
    monitor: &Monitor,
) -> Result<usize, Error> {
    if !problems.is_empty() && !is_allowed {
        return Err(problems.into());
    }
    let count = problems.len();
    problems.iter_mut().for_each(|problem| problem.cause.insert_str(0, "left out: "));
    monitor.warn(problems);
    Ok(count)
}

pub(crate) fn other_game(
    (first, usual): (&Path, Symbol),
    (file, game): (&Path, Symbol),
) -> Problem {
    Problem::at(
        file,
        1,
        format!("its game is `{game}`, but that of {} is `{usual}`", first.display()),
    )
}

impl std::fmt::Debug for RecordingSet {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_list().entries(self.infos.iter().map(|info| &info.file)).finish()
    }
}

#[doc(hidden)]
impl From<Vec<Recording>> for RecordingSet {
    fn from(held: Vec<Recording>) -> Self {
        let infos =
            held.par_iter().map(|it| RecordingInfo::new(it.name.clone().into(), it)).collect();
        Self { infos, held, ..Self::default() }
    }
}

#[doc(hidden)]
impl RecordingSet {
    pub fn read(paths: &[PathBuf], reading: Reading, monitor: &Monitor) -> Result<Self, Error> {
        let most_bytes = if reading.hold_all { usize::MAX } else { MOST_HELD_BYTES };
        let files = files_among(paths, recordings_in)?;
        let (count, bytes) = (files.len(), AtomicUsize::new(0));
        let open = |file: PathBuf| {
            let mut warnings = Vec::new();
            let recording = Recording::open(&file, &mut warnings)?;
            let info = RecordingInfo::new(file, &recording);
            let total = info.bytes + bytes.fetch_add(info.bytes, Ordering::Relaxed);
            Ok((info, (total <= most_bytes || count == 1).then_some(recording), warnings))
        };
        let results: Vec<Result<_, Problem>> =
            monitor.progress("Reading recordings", count, |progress| {
                // A long match is read alone, so that memory does not grow with the threads.
                let is_long =
                    |file: &PathBuf| file.metadata().is_ok_and(|it| it.len() > BATCH_BYTES as u64);
                let read = |some: &[PathBuf]| -> Vec<_> {
                    some.par_iter()
                        .with_max_len(1)
                        .cloned()
                        .map(open)
                        .inspect(|_| progress())
                        .collect()
                };
                files.chunk_by(|one, next| !is_long(one) && !is_long(next)).flat_map(read).collect()
            })?;
        let (mut infos, mut held, mut problems) = (Vec::new(), Vec::new(), Vec::new());
        for result in results {
            match result {
                Ok((info, recording, warnings)) => {
                    monitor.warn(warnings);
                    infos.push(info);
                    held.extend(recording);
                }
                Err(problem) => problems.push(problem),
            }
        }
        let skipped = skip(problems, reading.skip_bad && !infos.is_empty(), monitor)?;
        if held.len() < infos.len() {
            held = Vec::new();
        }
        Ok(Self { infos, skipped, held, personal_text: PersonalText::default() })
    }

    /// Adds recordings that have just been made, with their files if they have been written.
    pub fn extend(&mut self, recordings: Vec<Recording>, files: Option<Vec<PathBuf>>) {
        let file = |(place, it): (usize, &Recording)| {
            files.as_ref().map_or(it.name.clone().into(), |all| all[place].clone())
        };
        let is_held = self.held.len() == self.infos.len();
        self.infos.par_extend(
            recordings.par_iter().enumerate().map(|it| RecordingInfo::new(file(it), it.1)),
        );
        let bytes: usize = self.infos.iter().map(|info| info.bytes).sum();
        match is_held && (files.is_none() || bytes <= MOST_HELD_BYTES) {
            true => self.held.extend(recordings),
            false => self.held = Vec::new(),
        }
    }

    /// Keeps those at these places.
    pub fn keep_places(&mut self, places: &BTreeSet<usize>) {
        self.edit_players(|place, players| players.retain(|_| places.contains(&place)));
    }

    pub fn game(&self) -> Option<Symbol> {
        self.infos.first().map(|info| info.game)
    }

    /// Refuses an empty set too.
    pub fn check_one_game(&self) -> Result<(), Problem> {
        let none = || Problem::new("the recordings".as_ref(), "there are none");
        let first = self.infos.first().ok_or_else(none)?;
        let Some(other) = self.infos.iter().find(|other| other.game != first.game) else {
            return Ok(());
        };
        Err(other_game((&first.file, first.game), (&other.file, other.game)))
    }

    /// The others stay in the scene, as anyone else does.
    pub fn keep_players(&mut self, is_wanted: impl Fn(&Player) -> bool) {
        self.edit_players(|_, players| players.retain(&is_wanted));
    }

    /// `edit` is given each recording's place and players. One with no player left is dropped.
    pub fn edit_players(&mut self, mut edit: impl FnMut(usize, &mut Vec<Player>)) {
        self.infos.iter_mut().enumerate().for_each(|(place, info)| edit(place, &mut info.players));
        for (recording, info) in self.held.iter_mut().zip(&self.infos) {
            recording.header.players.clone_from(&info.players);
        }
        self.infos.retain(|info| !info.players.is_empty());
        self.held.retain(|recording| !recording.header.players.is_empty());
    }

    pub fn remove(&mut self, text: PersonalText) {
        self.held
            .par_iter_mut()
            .for_each(|recording| text.remove_from(recording, &mut Removed::new()));
        self.personal_text = text;
    }

    pub fn vocabulary(&self) -> Vocabulary {
        let mut all = Vocabulary::default();
        self.infos.iter().for_each(|info| all.extend(info.vocabulary.clone()));
        all
    }

    pub fn into_recordings(self) -> Result<Vec<Recording>, Problem> {
        if self.held.len() == self.infos.len() {
            return Ok(self.held);
        }
        self.infos.par_iter().map(|info| self.reopen(info)).collect()
    }

    /// The one at this place.
    pub fn get(&self, place: usize) -> Option<Result<Recording, Problem>> {
        let info = self.infos.get(place)?;
        Some(self.held.get(place).cloned().map_or_else(|| self.reopen(info), Ok))
    }

    /// Adds them to a folder, in which nothing is replaced.
    pub fn copy_to(&self, folder: &Path, monitor: &Monitor) -> Result<Additions, Problem> {
        let mut additions = Additions::new(folder)?;
        monitor.progress("Copying the recordings", self.infos.len(), |progress| {
            self.in_batches(&mut |batch| {
                let renamed = batch.iter().map(|it| Recording { name: stem_of(it), ..it.clone() });
                additions
                    .add_recordings(&Vec::from_iter(renamed))
                    .map(|all| all.iter().for_each(|_| progress()))
            })
        })??;
        Ok(additions)
    }

    fn reopen(&self, info: &RecordingInfo) -> Result<Recording, Problem> {
        let mut recording = Recording::open(&info.file, &mut Vec::new())?;
        // A game may still be writing it.
        recording.ticks.truncate(info.ticks);
        recording.header.players.clone_from(&info.players);
        self.personal_text.remove_from(&mut recording, &mut Removed::new());
        Ok(recording)
    }
}

#[doc(hidden)]
impl RecordingSource for RecordingSet {
    fn in_batches(&self, visit: &mut BatchVisitor<'_>) -> Result<(), Problem> {
        if self.held.len() == self.infos.len() {
            return visit(&self.held);
        }
        let mut rest = &self.infos[..];
        while !rest.is_empty() {
            let mut bytes = 0;
            let fitting = rest.iter().take_while(|info| {
                bytes += info.bytes;
                bytes <= BATCH_BYTES
            });
            let batch;
            (batch, rest) = rest.split_at(fitting.count().max(1));
            let batch = batch.par_iter().with_max_len(1).map(|info| self.reopen(info));
            let batch = batch.collect::<Result<Vec<_>, Problem>>()?;
            visit(&batch)?;
            batch.into_par_iter().for_each(drop);
        }
        Ok(())
    }
}
