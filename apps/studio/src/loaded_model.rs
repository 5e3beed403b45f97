//! The chosen behavior and its model, kept in step with their files.

use std::path::PathBuf;

use playalike_agent::{AnyModel, Dials};
use playalike_context::CONTEXTS_FILE;
use playalike_scene::Problem;
use playalike_scene::recording::Vocabulary;
use playalike_tree::{DIALS_FILE, MODEL_FILE, TREE_FILE};

use crate::project::{Project, Stamp, within};

#[derive(Default)]
pub struct LoadedModel {
    /// The behavior's file.
    pub name: String,
    /// What agents play by: the last model or behavior that could be loaded.
    pub model: Option<AnyModel>,
    /// The behavior as its file is now, if that loads.
    as_written: Option<AnyModel>,
    /// Why the model is not what the files hold now.
    pub problems: Vec<Problem>,
    /// The other files of the designer's tree, by their names in the project.
    included: Vec<String>,
    /// Of the designer's files, and of the model's.
    stamps: [Vec<Stamp>; 2],
}

pub enum Change {
    /// The designer has edited the behavior.
    Edited,
    Reloaded,
}

impl LoadedModel {
    pub fn new(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    pub fn model_folder(&self) -> String {
        match self.name.rsplit_once('.').map_or("", |(stem, _)| stem) {
            _ if self.name == TREE_FILE => "model".into(),
            _ if self.name == CONTEXTS_FILE => "clone".into(),
            stem => format!("model-{stem}"),
        }
    }

    pub fn paths(&self, project: &Project) -> Result<(PathBuf, PathBuf), Problem> {
        Ok((project.path(&self.name)?, project.path(&self.model_folder())?))
    }

    pub fn is_learned(&self) -> bool {
        self.model.as_ref().is_some_and(|model| model.trained_on().is_some())
    }

    /// Whether the behavior was edited after its model was learned.
    pub fn is_stale(&self) -> bool {
        let [behavior, model] = &self.stamps;
        let edited = behavior.iter().flatten().map(|&(time, _)| time).max();
        let learned = model.first().copied().flatten();
        learned.zip(edited).is_some_and(|((learned, _), edited)| edited > learned)
    }

    /// The behavior's names that the game lacks: those that are a slip away from one that it has, and the others.
    pub fn unknown_names(&self, game: Option<&Vocabulary>) -> (Vec<Problem>, Vec<Problem>) {
        let pairs = self.as_written.iter().zip(game);
        let unknown = pairs.flat_map(|(it, game)| it.unknown_names(game, "this game"));
        unknown.partition(|problem| problem.hint.is_some())
    }

    /// Loads the files if they have changed, and says so if agents now have another model.
    pub fn refresh(&mut self, project: &Project, game: Option<&Vocabulary>) -> Option<Change> {
        // Contexts may name any of the trees as a script, and a tree may include others.
        let scripts =
            project.behaviors().into_iter().filter(|_| !self.name.to_lowercase().ends_with(".xml"));
        let scripts = scripts.chain(self.included.iter().cloned());
        let written = [self.name.clone()].into_iter().chain(scripts).map(|it| project.stamp(&it));
        let learned = [MODEL_FILE, TREE_FILE, CONTEXTS_FILE, DIALS_FILE]
            .map(|name| project.stamp(&within(&self.model_folder(), name)));
        let stamps = [written.collect(), learned.into()];
        if self.name.is_empty() || stamps == self.stamps {
            return None;
        }
        let [behavior, model] = std::mem::replace(&mut self.stamps, stamps);
        let has_model = self.stamps[1][0].is_some();
        let open = |name: &str| -> Result<AnyModel, Vec<Problem>> {
            let files =
                std::fs::read_dir(project.folder.join(name)).into_iter().flatten().flatten();
            for file in files {
                project
                    .path(&within(name, &file.file_name().to_string_lossy()))
                    .map_err(|problem| vec![problem])?;
            }
            let model = AnyModel::open(&project.path(name).map_err(|problem| vec![problem])?, &[])?;
            for file in included_by(&model, project) {
                project.path(&file).map_err(|problem| vec![problem])?;
            }
            Ok(model)
        };
        let (as_written, learned) =
            (open(&self.name), has_model.then(|| open(&self.model_folder())));
        if let Ok(model) = &as_written {
            self.stamps[0].truncate(self.stamps[0].len() - self.included.len());
            self.included = included_by(model, project);
            self.stamps[0].extend(self.included.iter().map(|name| project.stamp(name)));
        }
        let opened = [Some(&as_written), learned.as_ref()].into_iter().flatten();
        self.problems =
            opened.filter_map(|opened| opened.as_ref().err()).flatten().cloned().collect();
        self.as_written = as_written.as_ref().ok().cloned();
        // A name that looks misspelt may be right, so a model that was learned all the same is taken.
        let is_sound = self.problems.is_empty() && self.unknown_names(game).0.is_empty();
        let has_new_model = self.problems.is_empty() && model != self.stamps[1];
        // While a file is broken, the last good model plays on. If there is none, any that loads will do.
        if !is_sound && !has_new_model && self.model.is_some() {
            return None;
        }
        self.model = learned.and_then(Result::ok).or(as_written.ok());
        let was_edited = behavior != self.stamps[0] && !model.is_empty() && is_sound;
        Some(if was_edited { Change::Edited } else { Change::Reloaded })
    }

    /// Saves the dials with the model, and plays by them.
    pub fn tune(&mut self, project: &Project, dials: Dials) -> Result<(), Problem> {
        let Some(model) = self.model.as_ref().filter(|_| self.is_learned()) else { return Ok(()) };
        let name = within(&self.model_folder(), DIALS_FILE);
        let tuned = model
            .tuned(dials.clone(), name.as_ref())
            .map_err(|mut problems| problems.swap_remove(0))?;
        project.replace(&name, &dials.as_file())?;
        let may_end_warning = model.tree().is_some_and(|model| {
            let old = &model.tuning.dials;
            !model.warnings.is_empty()
                && (dials.modifiers.len() < old.modifiers.len() || dials.like != old.like)
        });
        self.model = Some(tuned);
        // Loading it all again gives every agent a new state, but nothing else takes back a warning.
        let stamp = project.stamp(&name).filter(|_| !may_end_warning);
        self.stamps[1].last_mut().into_iter().for_each(|known| *known = stamp);
        Ok(())
    }
}

fn included_by(model: &AnyModel, project: &Project) -> Vec<String> {
    let documents = model.tree().map(|model| &model.tree.document).into_iter();
    let files = documents
        .flat_map(|document| document.files().into_iter().filter(|&file| file != document.file));
    files
        .map(|file| file.strip_prefix(&project.folder).unwrap_or(file).to_string_lossy().into())
        .collect()
}
