//! What a new model may replace in its folder, and what it must keep.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use playalike_agent::{AnyModel, Model};
use playalike_context::{CONTEXTS_FILE, WEIGHTS_FILE};
use playalike_import::UNNAMED_GAME;
use playalike_induce::grow::Growth;
use playalike_scene::recording::NameRole;
use playalike_scene::{Folder, Problem};
use playalike_tree::{
    DIALS_FILE, Dials, MODEL_FILE, MODEL_VERSION, MOVEMENT_FILES, Method, ModelFile, Numbers,
    TREE_FILE,
};

use playalike_output::files::{self, NamedFile, is_empty_or_absent};
use playalike_output::{Monitor, swap};

use crate::recording_set::RecordingSet;

pub const REPORT_FILE: &str = "report.html";
/// What `learn --grow` proposed, and the designer's tree with all of it.
pub const PROPOSALS_FILE: &str = "proposals.json";
pub const GROWN_FILE: &str = "grown.xml";
/// For comparing a designer's file with what was grown.
pub const MAX_TREE_MEGABYTES: u64 = 64;
pub(crate) const SAMPLES_FILE: &str = "samples.jsonl.gz";

/// Refuses a place that holds anything but an earlier model, or whose dials a new one could not use.
pub fn check_place(folder: &Path) -> Result<(), Problem> {
    let file = folder.join(MODEL_FILE);
    let json = fs::read(&file).unwrap_or_default();
    if let Some(version) =
        model_json(folder)["playalike_model"].as_f64().filter(|&it| it > MODEL_VERSION.into())
    {
        return Err(Problem::of_version(&file, "model", version, MODEL_VERSION));
    }
    Dials::read(Folder::Disk(folder))?;
    let is_model = String::from_utf8_lossy(&json).contains("\"playalike_model\"");
    if is_model || is_empty_or_absent(folder) {
        return Ok(());
    }
    Err(Problem::new(folder, "exists and is not a model, so it is left alone")
        .hint("name a new or empty folder, or move this one away"))
}

/// Refuses a place that holds a model of another game. An import that is given no name calls every
/// game alike, so a tree with none of the recordings' verbs is another game's too.
pub fn check_game(folder: &Path, recordings: &RecordingSet) -> Result<(), Problem> {
    let Some(game) = recordings.game() else { return Ok(()) };
    let lacks_verbs = || {
        let (old, known) = (AnyModel::open(folder, &[]).ok(), recordings.vocabulary());
        let mentions = old.iter().filter_map(AnyModel::tree).flat_map(|old| old.tree.mentions());
        let verbs = Vec::from_iter(mentions.filter(|mention| mention.0 == NameRole::Verb));
        !verbs.is_empty() && !verbs.iter().any(|&&(role, verb, _)| known.has(role, verb))
    };
    let cause = match model_json(folder)["trained_on"]["game"].as_str() {
        Some(old) if old != game.as_str() => {
            format!("holds a model of `{old}`, and these recordings are of `{game}`")
        }
        Some(UNNAMED_GAME) if lacks_verbs() => {
            "holds a model with none of these recordings' verbs".into()
        }
        _ => return Ok(()),
    };
    Err(Problem::new(folder, cause + ", so it is left alone")
        .hint("name another folder, or move this one away"))
}

/// Its `model.json`, whatever the version, or null.
fn model_json(folder: &Path) -> serde_json::Value {
    let json = fs::read(folder.join(MODEL_FILE)).unwrap_or_default();
    serde_json::from_slice(&json).unwrap_or_default()
}

/// Those that lie in a model's folder, if any can be read.
pub fn proposals(folder: &Path) -> Option<Growth> {
    serde_json::from_slice(&fs::read(folder.join(PROPOSALS_FILE)).ok()?).ok()
}

/// The model that is in a folder now.
pub struct OldModel<'a> {
    folder: &'a Path,
    /// What `learn` wrote, each with its checksum if a designer may edit it.
    files: BTreeMap<String, Option<u32>>,
}

impl<'a> OldModel<'a> {
    pub fn of(folder: &'a Path) -> Self {
        let listed = ModelFile::read(Folder::Disk(folder)).and_then(|file| match file.method {
            Method::Tree => {
                let Numbers { tree_crc32, movement, movements, .. } = file.parse()?;
                let tree = tree_crc32.map(|checksum| (TREE_FILE.into(), checksum));
                let weights =
                    movement.map(|movement| (WEIGHTS_FILE.into(), movement.weights_crc32));
                let of_contexts = movements.into_iter().flat_map(|movement| movement.crc32);
                Ok((tree.into_iter().chain(weights).chain(of_contexts).collect(), SAMPLES_FILE))
            }
            Method::Contexts => {
                Ok((file.parse::<playalike_context::Numbers>()?.crc32, WEIGHTS_FILE))
            }
        });
        let (behaviors, numbers) = listed.unwrap_or((BTreeMap::new(), MODEL_FILE));
        let behaviors = behaviors.into_iter().map(|(name, checksum)| (name, Some(checksum)));
        let others = [MODEL_FILE, REPORT_FILE, numbers].map(|name| (name.into(), None));
        let growth = proposals(folder).map(|it| crc32fast::hash(it.grown().as_bytes()));
        let growth = growth
            .into_iter()
            .flat_map(|sum| [(GROWN_FILE.into(), Some(sum)), (PROPOSALS_FILE.into(), None)]);
        Self { folder, files: behaviors.chain(others).chain(growth).collect() }
    }

    fn is_as_written(&self, name: &str) -> bool {
        match self.files.get(name) {
            Some(Some(checksum)) => fs::read(self.folder.join(name))
                .is_ok_and(|text| crc32fast::hash(&text) == *checksum),
            known => known.is_some(),
        }
    }

    fn holds(&self, name: &str, file: &Path) -> bool {
        file.canonicalize()
            .is_ok_and(|file| self.folder.join(name).canonicalize().is_ok_and(|own| own == file))
    }

    /// Whether `source` lies here and a person wrote or edited it. A model that learns from such a
    /// file must not list it as its own, or a later one would overwrite the only copy.
    pub fn holds_edited_file(&self, source: &Path) -> bool {
        let name = source.file_name().unwrap_or_default().to_string_lossy();
        self.holds(&name, source) && !self.is_as_written(&name)
    }
}

/// Writes a model that was learned from the behavior in `source`. A file that a person wrote or
/// edited is never lost: if its name is needed, it is kept under another.
pub(crate) fn write(
    folder: &Path,
    files: &[NamedFile],
    source: &Path,
    monitor: &Monitor,
) -> Result<(), Problem> {
    check_place(folder)?;
    let old = OldModel::of(folder);
    let is_replaceable = |name: &str| old.is_as_written(name) || old.holds(name, source);
    let set_aside = |(name, new): &NamedFile| {
        let text =
            fs::read(folder.join(name)).ok().filter(|text| text != new && !is_replaceable(name))?;
        let (stem, ending) = name.rsplit_once('.')?;
        let mut copies = (1..).map(|number| format!("{stem}-edited-{number}.{ending}"));
        Some((copies.find(|copy| !folder.join(copy).exists())?, text))
    };
    let copies: Vec<NamedFile> = files.iter().filter_map(set_aside).collect();
    let files = [files, &copies].concat();
    // Proposals outlast the model, since a designer learns again after taking the first of them.
    let is_outdated = |name: &str| {
        old.is_as_written(name)
            && !old.holds(name, source)
            && ![GROWN_FILE, PROPOSALS_FILE].contains(&name)
    };
    let outdated: Vec<&str> =
        old.files.keys().map(String::as_str).filter(|name| is_outdated(name)).collect();
    let place = if folder.exists() { folder.canonicalize() } else { Ok(folder.into()) };
    place
        .and_then(|place| swap::replace(&place, &files, &outdated))
        .map_err(Problem::cannot_write(folder))?;
    let cause = "a file of the old model had been edited, and is kept here";
    monitor.warn(copies.iter().map(|(copy, _)| Problem::new(&folder.join(copy), cause)));
    Ok(())
}

/// The files that `learn` wrote there, without the dials.
pub fn read(folder: &Path) -> Vec<NamedFile> {
    let read = |name: String| fs::read(folder.join(&name)).ok().map(|bytes| (name, bytes));
    let mut names = BTreeSet::from_iter(OldModel::of(folder).files.into_keys());
    // One that a designer has edited in place is not listed.
    names.extend(
        [TREE_FILE, CONTEXTS_FILE, MOVEMENT_FILES[0][0], MOVEMENT_FILES[1][0]].map(String::from),
    );
    names.into_iter().filter_map(read).collect()
}

/// Writes a learned model's files and its dials. Other dials that were saved there are set aside.
pub fn save(
    folder: &Path,
    model: &Model,
    files: &[NamedFile],
    monitor: &Monitor,
) -> Result<(), Problem> {
    let game = model.any().trained_on().map(|it| it.game.as_str());
    if let Some(old) =
        model_json(folder)["trained_on"]["game"].as_str().filter(|&it| Some(it) != game)
    {
        return Err(Problem::new(folder, format!("holds a model of `{old}`, so it is left alone"))
            .hint("name another folder, or move this one away"));
    }
    write(folder, files, "".as_ref(), monitor)?;
    let (dials, file) = (model.dials(), folder.join(DIALS_FILE));
    let old = Dials::read(Folder::Disk(folder))?;
    if old != dials && old != Dials::default() {
        let kept = place_for_old_dials(folder);
        files::rename(&file, &kept).map_err(Problem::cannot_write(&kept))?;
    }
    if old != dials && dials != Dials::default() {
        files::replace(&file, &dials.as_file())?;
    }
    Ok(())
}

pub fn place_for_old_dials(folder: &Path) -> PathBuf {
    let mut places = (1..).map(|number| folder.join(format!("dials-before-reset-{number}.json")));
    places.find(|place| !place.exists()).unwrap_or_default()
}
