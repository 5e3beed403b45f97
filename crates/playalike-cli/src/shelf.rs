//! The recordings that a command was given. If they are many, they stay on the disk, and each pass
//! over them reads a batch at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use playalike_learn::vetting::{PlayDigest, odd_times};
use playalike_privacy::{Census, PersonalText, Removed};
use playalike_scene::recording::{BatchVisitor, Library, Player, Recording, Tick, Vocabulary};
use playalike_scene::{EntityId, Problem, Seconds, Symbol, Terrain};
use rayon::prelude::*;

use crate::console::{Console, Failure, Outcome};
use crate::inputs::{files_among, recordings_in};
use crate::table::counted;

const MOST_HELD_BYTES: usize = 256 << 20;
const BATCH_BYTES: usize = 64 << 20;

#[derive(clap::Args, Clone, Copy, Default)]
pub struct Tolerance {
    /// Leave out the recordings that cannot be read, with a warning for each, rather than stop
    #[arg(long)]
    skip_bad: bool,
}

#[derive(Default)]
pub struct Shelf {
    pub labels: Vec<Label>,
    /// How many bad recordings were left out.
    pub skipped: usize,
    /// All of them, or none.
    held: Vec<Recording>,
    /// Is taken out of each that is read again.
    personal_text: PersonalText,
}

/// What is known of a recording without opening it again.
pub struct Label {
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
    pub census: Census,
    bytes: usize,
}

impl Label {
    fn new(file: PathBuf, recording: &Recording) -> Self {
        const BYTES_A_CELL: usize = 32;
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
            census: Census::of(recording),
            bytes: ticks.iter().map(Tick::weight).sum::<usize>() + columns * rows * BYTES_A_CELL,
        }
    }
}

impl Shelf {
    /// Checks the files, and the recordings directly in the folders, each once.
    pub fn open(
        paths: &[PathBuf],
        tolerance: Tolerance,
        console: &Console,
    ) -> Result<Self, Failure> {
        Self::holding(MOST_HELD_BYTES, paths, tolerance, console)
    }

    /// For a command that needs them all in memory, which [`Self::into_recordings`] gives.
    pub fn open_whole(
        paths: &[PathBuf],
        tolerance: Tolerance,
        console: &Console,
    ) -> Result<Self, Failure> {
        Self::holding(usize::MAX, paths, tolerance, console)
    }

    fn holding(
        most_bytes: usize,
        paths: &[PathBuf],
        tolerance: Tolerance,
        console: &Console,
    ) -> Result<Self, Failure> {
        let files = files_among(paths, recordings_in)?;
        let (count, bytes) = (files.len(), AtomicUsize::new(0));
        let open = |file: PathBuf| {
            let mut warnings = Vec::new();
            let recording = Recording::open(&file, &mut warnings)?;
            let label = Label::new(file, &recording);
            let total = label.bytes + bytes.fetch_add(label.bytes, Ordering::Relaxed);
            Ok((label, (total <= most_bytes || count == 1).then_some(recording), warnings))
        };
        let results: Vec<Result<_, Problem>> =
            console.progress("Reading recordings", count, |progress| {
                files.into_par_iter().with_max_len(1).map(open).inspect(|_| progress()).collect()
            });
        let (mut labels, mut held, mut problems) = (Vec::new(), Vec::new(), Vec::new());
        for result in results {
            match result {
                Ok((label, recording, warnings)) => {
                    console.warn(warnings);
                    labels.push(label);
                    held.extend(recording);
                }
                Err(problem) => problems.push(problem),
            }
        }
        if !problems.is_empty() && (labels.is_empty() || !tolerance.skip_bad) {
            return Err(Failure(problems));
        }
        if held.len() < labels.len() {
            held = Vec::new();
        }
        let skipped = problems.len();
        problems.iter_mut().for_each(|problem| problem.cause.insert_str(0, "left out: "));
        console.warn(problems);
        Ok(Self { labels, skipped, held, personal_text: PersonalText::default() })
    }

    /// Itself, if all its recordings are of one game.
    pub fn of_one_game(self) -> Result<Self, Failure> {
        let Some([first, other]) = self.labels.array_windows().find(|[a, b]| a.game != b.game)
        else {
            return Ok(self);
        };
        let (game, file) = (first.game, first.file.display());
        let cause = format!("its game is `{}`, but that of {file} is `{game}`", other.game);
        Err(Problem::at(&other.file, 1, cause).into())
    }

    pub fn groups(&self) -> BTreeSet<String> {
        let players = self.labels.iter().flat_map(|label| &label.players);
        players.map(|player| player.group().to_owned()).collect()
    }

    /// The others stay in the scene, as anyone else does.
    pub fn keep_players(&mut self, is_wanted: impl Fn(&Player) -> bool) {
        self.edit_players(|_, players| players.retain(&is_wanted));
    }

    /// `edit` is given each recording's place and players. One with no player left is dropped.
    pub fn edit_players(&mut self, mut edit: impl FnMut(usize, &mut Vec<Player>)) {
        self.labels
            .iter_mut()
            .enumerate()
            .for_each(|(place, label)| edit(place, &mut label.players));
        for (recording, label) in self.held.iter_mut().zip(&self.labels) {
            recording.header.players.clone_from(&label.players);
        }
        self.labels.retain(|label| !label.players.is_empty());
        self.held.retain(|recording| !recording.header.players.is_empty());
    }

    pub fn remove(&mut self, text: PersonalText) {
        self.held
            .par_iter_mut()
            .for_each(|recording| text.remove_from(recording, &mut Removed::new()));
        self.personal_text = text;
    }

    pub fn is_of(&self, game: &str) -> bool {
        self.labels.iter().all(|label| label.game.as_str() == game)
    }

    pub fn vocabulary(&self) -> Vocabulary {
        let mut all = Vocabulary::default();
        self.labels.iter().for_each(|label| all.extend(label.vocabulary.clone()));
        all
    }

    pub fn into_recordings(self) -> Vec<Recording> {
        self.held
    }
}

pub fn tell_of_skipped(skipped: usize) -> Option<String> {
    (skipped > 0)
        .then(|| format!("Left out: {} that could not be read.", counted(skipped, "recording")))
}

impl Library for Shelf {
    fn in_batches(&self, visit: &mut BatchVisitor<'_>) -> Result<(), Problem> {
        if self.held.len() == self.labels.len() {
            return visit(&self.held);
        }
        let mut rest = &self.labels[..];
        while !rest.is_empty() {
            let mut bytes = 0;
            let fitting = rest.iter().take_while(|label| {
                bytes += label.bytes;
                bytes <= BATCH_BYTES
            });
            let batch;
            (batch, rest) = rest.split_at(fitting.count().max(1));
            let open = |label: &Label| {
                let mut recording = Recording::open(&label.file, &mut Vec::new())?;
                // A game may still be writing it.
                recording.ticks.truncate(label.ticks);
                recording.header.players.clone_from(&label.players);
                self.personal_text.remove_from(&mut recording, &mut Removed::new());
                Ok(recording)
            };
            let batch = batch.par_iter().with_max_len(1).map(open);
            let batch = batch.collect::<Result<Vec<_>, Problem>>()?;
            visit(&batch)?;
            batch.into_par_iter().for_each(drop);
        }
        Ok(())
    }
}

impl Outcome {
    /// Also says how many recordings were left out.
    pub fn skipping(mut self, skipped: usize) -> Self {
        self.json["skipped_recordings"] = skipped.into();
        self.text.extend(tell_of_skipped(skipped).map(|sentence| sentence + "\n"));
        self
    }
}
