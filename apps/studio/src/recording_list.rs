//! A project's recordings: listing, trimming, throwing away and bringing back. Nothing is deleted.

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use playalike_scene::recording::{Header, Recording, Source, is_recording};
use playalike_scene::{Problem, Seconds, Symbol};
use playalike_tree::MODEL_FILE;
use serde::Serialize;
use tempfile::NamedTempFile;

use crate::project::{Project, RECORDINGS, Stamp, TRASH, within};
use crate::recording_length;

#[derive(Clone, PartialEq, Serialize)]
pub struct Listed {
    pub file: String,
    folder: String,
    /// None if its header cannot be read, which opening it will explain.
    pub game: Option<Symbol>,
    map: Option<Symbol>,
    players: Vec<String>,
    is_synthetic: bool,
    /// Who was at the controls, if all were of one sort.
    source: Option<Source>,
    /// Whether Learn uses it.
    pub is_taught: bool,
    pub is_live: bool,
    seconds: Option<Seconds>,
    /// In seconds since 1970.
    written_at: Option<u64>,
    #[serde(skip)]
    stamp: Stamp,
}

#[derive(Default, PartialEq, Serialize)]
pub struct RecordingList(pub Vec<Listed>);

impl RecordingList {
    /// The project's recordings now. Only the headers of those that have changed are read again.
    pub fn refreshed(&self, project: &Project, live: &[&str]) -> Self {
        let mut folders = project.names_in("");
        folders.retain(|folder| project.stamp(&within(folder, MODEL_FILE)).is_none());
        let before: HashMap<&str, &Listed> =
            self.0.iter().map(|one| (one.file.as_str(), one)).collect();
        let mut all = Vec::new();
        for folder in [String::new()].into_iter().chain(folders) {
            for name in project.names_in(&folder).iter().filter(|name| is_recording(name.as_ref()))
            {
                let file = within(&folder, name);
                let is_live = live.contains(&file.as_str());
                let stamp = project.stamp(&file).filter(|_| !is_live);
                let known = before.get(file.as_str()).copied().filter(|known| known.stamp == stamp);
                let read = || Listed::read(project, &folder, file, stamp, is_live);
                all.push(known.cloned().unwrap_or_else(read));
            }
        }
        let has_people = all.iter().any(|one| one.is_offered() && !one.is_synthetic);
        all.iter_mut()
            .for_each(|one| one.is_taught = one.is_offered() && !(has_people && one.is_synthetic));
        Self(all)
    }

    pub fn find(&self, file: &str) -> Result<&Listed, Problem> {
        let found = self.0.iter().find(|one| one.file == file);
        found.ok_or_else(|| Problem::new(file.as_ref(), "the project has no such recording"))
    }

    /// Refuses one that is being played, and one that would come back from the trash as one to learn from.
    pub fn check_movable(&self, file: &str) -> Result<(), Problem> {
        let (one, refuse) = (self.find(file)?, |cause| Err(Problem::new(file.as_ref(), cause)));
        if one.is_live {
            refuse("this recording is still in progress; stop playing first")
        } else if !["", RECORDINGS, TRASH].contains(&one.folder.as_str()) {
            refuse(
                "recordings in this folder are only replayed; move it to recordings/ to change it",
            )
        } else {
            Ok(())
        }
    }

    /// The other finished takes, outside the trash, with one of its players on its map.
    pub fn with_same_players(&self, file: &str) -> Result<Vec<String>, Problem> {
        let own = self.find(file)?;
        let is_alike = |one: &&Listed| {
            one.is_offered()
                && !one.is_live
                && one.file != file
                && one.map == own.map
                && one.players.iter().any(|player| own.players.contains(player))
        };
        Ok(self.0.iter().filter(is_alike).map(|one| one.file.clone()).collect())
    }

    /// The finished recordings, outside the trash, whose players are all of this sort.
    pub fn played_by(&self, source: Source) -> Vec<String> {
        let is_wanted =
            |one: &&Listed| one.source == Some(source) && one.folder != TRASH && !one.is_live;
        self.0.iter().filter(is_wanted).map(|one| one.file.clone()).collect()
    }

    pub fn taught(&self) -> impl DoubleEndedIterator<Item = &Listed> {
        self.0.iter().filter(|one| one.is_taught)
    }
}

impl Listed {
    fn is_offered(&self) -> bool {
        ["", RECORDINGS].contains(&self.folder.as_str())
    }

    fn read(project: &Project, folder: &str, file: String, stamp: Stamp, is_live: bool) -> Self {
        let header = project.path(&file).and_then(|path| Header::open(&path)).ok();
        let players = || header.iter().flat_map(|header| &header.players);
        Self {
            folder: folder.into(),
            game: header.as_ref().map(|header| header.game),
            map: header.as_ref().map(|header| header.map),
            players: players().map(|player| player.name.clone()).collect(),
            is_synthetic: players().any(|player| player.source != Source::Person),
            source: players()
                .next()
                .map(|first| first.source)
                .filter(|&source| players().all(|player| player.source == source)),
            is_taught: false,
            is_live,
            seconds: project
                .path(&file)
                .ok()
                .filter(|_| !is_live)
                .and_then(|it| recording_length::of(&it)),
            written_at: stamp
                .and_then(|(time, _)| Some(time.duration_since(UNIX_EPOCH).ok()?.as_secs())),
            stamp,
            file,
        }
    }
}

/// A recording's folder and its name there.
fn parts(file: &str) -> (&str, &str) {
    file.rsplit_once('/').unwrap_or(("", file))
}

/// Into the trash or, out of it, among the recordings. Gives its new name.
pub fn move_to(project: &Project, file: &str, folder: &str) -> Result<String, Problem> {
    let (name, place) = free_place(project, folder, parts(file).1)?;
    playalike_output::files::rename(project.path(file)?, &place)
        .map_err(Problem::cannot_write(&place))?;
    Ok(name)
}

/// Brings a recording back from the trash. Those of `others` that hold the same play, as a trimmed
/// take and its whole do, go there in its place. Gives the names that they had.
pub fn restore(project: &Project, file: &str, others: &[String]) -> Result<Vec<String>, Problem> {
    let open = |file: &str| Recording::open(&project.path(file).ok()?, &mut Vec::new()).ok();
    let (restored, mut replaced) = (open(file), Vec::new());
    for other in others {
        if restored.as_ref().zip(open(other)).is_some_and(|(one, other)| share_play(one, &other)) {
            move_to(project, other, TRASH)?;
            replaced.push(other.clone());
        }
    }
    move_to(project, file, RECORDINGS).map(|_| replaced)
}

/// Whether they are alike for all the time that both cover, and that is more than a still moment.
fn share_play(one: &Recording, other: &Recording) -> bool {
    let (early, late) = if one.ticks[0].time <= other.ticks[0].time {
        (&one.ticks, &other.ticks)
    } else {
        (&other.ticks, &one.ticks)
    };
    let start = early.partition_point(|tick| tick.time < late[0].time);
    let both = early[start..].iter().zip(late);
    let is_whole = both.len() == early.len().min(late.len());
    // A first tick sets the whole scene, and so differs from the same tick in the middle of a take.
    both.clone().skip(1).all(|(one, other)| one == other)
        && (is_whole || both.skip(1).any(|(tick, _)| !tick.actions.is_empty()))
}

/// Keeps the ticks between two times, and puts the whole in the trash. Gives the part's name.
pub fn trim(project: &Project, file: &str, from: Seconds, to: Seconds) -> Result<String, Problem> {
    let (path, (folder, name)) = (project.path(file)?, parts(file));
    let whole = Recording::open(&path, &mut Vec::new())?;
    let first = whole.ticks.partition_point(|tick| !from.reached_by(tick.time));
    let end = whole.ticks.partition_point(|tick| tick.time.reached_by(to));
    let part = (first < end).then(|| whole.excerpt(first..=end - 1));
    let part = part
        .filter(|part| !part.header.players.is_empty())
        .ok_or_else(|| Problem::new(&path, "no play lies between the two marks"))?;
    let stage = |place: PathBuf| {
        let mut text = Vec::new();
        part.write(&mut text)?;
        let mut staged = NamedTempFile::new_in(place)?;
        staged.write_all(&text)?;
        staged.as_file().set_permissions(fs::metadata(&path)?.permissions())?;
        staged.as_file().sync_all().map(|()| staged)
    };
    let staged = stage(project.path(folder)?).map_err(Problem::cannot_write(&path))?;
    move_to(project, file, TRASH)?;
    let (name, place) = free_place(project, folder, &format!("{}.jsonl", split(name).0))?;
    staged.persist_noclobber(&place).map_err(|error| Problem::cannot_write(&place)(error.error))?;
    Ok(name)
}

/// A recording's stem, and its ending.
fn split(name: &str) -> (&str, &str) {
    name.split_at(name.to_ascii_lowercase().rfind(".jsonl").unwrap_or(name.len()))
}

/// The name or, if that is taken, the name with a number. The folder is made if need be.
fn free_place(project: &Project, folder: &str, name: &str) -> Result<(String, PathBuf), Problem> {
    let path = project.path(folder)?;
    fs::create_dir_all(&path).map_err(Problem::cannot_write(&path))?;
    let (stem, ending) = split(name);
    let mut names =
        [name.into()].into_iter().chain((2..).map(|copy| format!("{stem}-{copy}{ending}")));
    let name =
        names.find(|name: &String| path.join(name).symlink_metadata().is_err()).unwrap_or_default();
    Ok((within(folder, &name), path.join(name)))
}
