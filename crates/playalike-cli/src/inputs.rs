//! Opening what a command was given.

use std::path::{Path, PathBuf};

use playalike_learn::Trace;
use playalike_scene::Problem;
use playalike_scene::recording::{NameRole, Recording, Source, Vocabulary, is_recording};
use playalike_tree::{MODEL_FILE, Model, Tree};
use rayon::prelude::*;

use crate::console::{Console, Failure};

#[derive(clap::Args, Clone, Copy)]
pub struct Spelling {
    /// Accept names in the tree that look like misspellings of the game's
    #[arg(long)]
    allow_unseen: bool,
}

impl Spelling {
    /// A name that the game does not use is an error if it looks misspelt, and else a warning: a
    /// short recording need not show everything.
    pub fn check(
        self,
        tree: &Tree,
        known: &Vocabulary,
        source: &str,
        console: &Console,
    ) -> Result<(), Failure> {
        let unknown = tree.unknown_names(known, source).into_iter();
        let (misspelt, unseen): (Vec<_>, Vec<_>) =
            unknown.partition(|problem| problem.hint.is_some() && !self.allow_unseen);
        console.warn(unseen);
        let offer_flag = |problem: Problem| {
            let hint = format!(
                "{} If the name is right, pass --allow-unseen",
                problem.hint.as_deref().unwrap_or_default()
            );
            problem.hint(hint)
        };
        if misspelt.is_empty() {
            Ok(())
        } else {
            Err(Failure(misspelt.into_iter().map(offer_flag).collect()))
        }
    }

    pub fn check_against(
        self,
        tree: &Tree,
        recordings: &[Recording],
        console: &Console,
    ) -> Result<(), Failure> {
        let vocabulary = Vocabulary::of(recordings);
        let quoted_number = vocabulary
            .names(NameRole::Word)
            .into_iter()
            .find(|word| word.parse().is_ok_and(f64::is_finite));
        let holds = |recording: &&Recording| {
            quoted_number
                .is_some_and(|word| Vocabulary::of([*recording]).has(NameRole::Word, word.into()))
        };
        if let Some((word, recording)) = quoted_number.zip(recordings.iter().find(holds)) {
            let cause = format!(
                "an attribute holds \"{word}\" in quotes, which makes it a word that no number compares with"
            );
            console
                .warn([Problem::new(recording.name.as_ref(), cause)
                    .hint("write numbers without quotes")]);
        }
        self.check(tree, &vocabulary, "the recordings", console)
    }
}

pub fn is_model(path: &Path) -> bool {
    path.join(MODEL_FILE).is_file()
}

/// A model's folder, or a tree's file.
pub fn model(path: &Path, console: &Console) -> Result<Model, Failure> {
    refuse_recording(path)?;
    if path.ends_with(MODEL_FILE) {
        return Err(
            Problem::new(path, "this is half of a model; name the folder that it is in").into()
        );
    }
    let model = Model::open(path, &[])?;
    console.warn(model.warnings.iter().cloned());
    Ok(model)
}

pub fn tree(path: &Path) -> Result<Tree, Failure> {
    refuse_recording(path)?;
    if path.is_dir() {
        return Err(Problem::new(path, "this is a folder, and a tree's file is needed here").into());
    }
    Ok(Tree::open(path, &[])?)
}

fn refuse_recording(path: &Path) -> Result<(), Problem> {
    if is_recording(path) {
        Err(Problem::new(path, "this is a recording; name the tree or the model first"))
    } else {
        Ok(())
    }
}

/// Reads the files, and the recordings directly in the folders, each once. All must be of one game.
pub fn recordings(paths: &[PathBuf], console: &Console) -> Result<Vec<Recording>, Failure> {
    let recordings = recordings_of_any_game(paths, console)?;
    match recordings.iter().find(|other| other.header.game != recordings[0].header.game) {
        Some(other) => {
            let Recording { name, header, .. } = &recordings[0];
            let cause = format!(
                "its game is `{}`, but that of {name} is `{}`",
                other.header.game, header.game
            );
            Err(Problem::at(other.name.as_ref(), 1, cause).into())
        }
        None => Ok(recordings),
    }
}

pub fn recordings_of_any_game(
    paths: &[PathBuf],
    console: &Console,
) -> Result<Vec<Recording>, Failure> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() { files.extend(recordings_in(path)?) } else { files.push(path.clone()) }
    }
    let mut seen = std::collections::HashSet::new();
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    let results: Vec<_> = console.progress("Reading recordings", files.len(), |progress| {
        let open = |file: &PathBuf| {
            let mut warnings = Vec::new();
            Recording::open(file, &mut warnings).map(|recording| (recording, warnings))
        };
        files.par_iter().map(open).inspect(|_| progress()).collect()
    });
    let (mut recordings, mut problems) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok((recording, warnings)) => {
                console.warn(warnings);
                recordings.push(recording);
            }
            Err(problem) => problems.push(problem),
        }
    }
    if problems.is_empty() { Ok(recordings) } else { Err(Failure(problems)) }
}

pub fn recordings_in(folder: &Path) -> Result<Vec<PathBuf>, Problem> {
    let entries = std::fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> =
        entries.map_err(|error| Problem::new(folder, format!("cannot be read: {error}")))?;
    // macOS leaves a hidden `._name` beside each file that it copies to another system's disk.
    let is_hidden = |file: &Path| {
        file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    files.retain(|file| is_recording(file) && !is_hidden(file));
    files.sort();
    if files.is_empty() {
        let problem = Problem::new(folder, "no recording lies directly in this folder");
        let inner = folder.join("recordings");
        return Err(problem.hint(if inner.is_dir() {
            format!("did you mean {}?", inner.display())
        } else {
            "a recording's name ends in .jsonl or .jsonl.gz; `playalike import` makes them".into()
        }));
    }
    Ok(files)
}

/// The players' traces, of which there is at least one.
pub fn traces<'a>(
    recordings: &'a [Recording],
    tree: &Tree,
    console: &Console,
) -> Result<Vec<Trace<'a>>, Problem> {
    let mut warnings = Vec::new();
    let traces = Trace::all(recordings, &tree.settings, &mut warnings);
    let (people, synthetic): (Vec<_>, Vec<_>) =
        traces.iter().partition(|trace| trace.player.source == Source::Person);
    if let Some(first) = synthetic.first().filter(|_| !people.is_empty()) {
        let cause = format!(
            "this is one of {} synthetic traces that are used together with {} of people",
            synthetic.len(),
            people.len()
        );
        warnings.push(Problem::new(first.recording.name.as_ref(), cause));
    }
    console.warn(warnings);
    match recordings.first().filter(|_| traces.is_empty()) {
        Some(first) => Err(Problem::new(
            first.name.as_ref(),
            "no player takes an action, here or in any other recording",
        )),
        None => Ok(traces),
    }
}
