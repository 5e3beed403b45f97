//! The chosen behavior and its model, kept in step with their files.

use std::path::PathBuf;

use playalike::AnyModel;
use playalike_context::CONTEXTS_FILE;
use playalike_scene::Problem;
use playalike_tree::{MODEL_FILE, TREE_FILE};

use crate::project::{Project, Stamp, within};

const STRONGEST: f64 = 16.0;

#[derive(Default)]
pub struct Pupil {
    /// The behavior's file.
    pub name: String,
    /// What agents play by: the last model or behavior that could be loaded, with the dials' strengths.
    pub model: Option<AnyModel>,
    /// Why that is not what the files hold now.
    pub problems: Vec<Problem>,
    /// Of the designer's files, and of the model's.
    stamps: [Vec<Stamp>; 2],
}

#[derive(PartialEq)]
pub enum Change {
    /// The designer has edited a behavior that has a model.
    NeedsLearning,
    Reloaded,
    Broken,
}

impl Pupil {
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
        let [behavior, model] =
            self.stamps.each_ref().map(|stamps| stamps.first().copied().flatten());
        model.zip(behavior).is_some_and(|((learned, _), (edited, _))| edited > learned)
    }

    /// Loads the files if they have changed.
    pub fn refresh(&mut self, project: &Project) -> Option<Change> {
        // Contexts may name any of the trees as a script.
        let scripts =
            project.behaviors().into_iter().filter(|_| !self.name.to_lowercase().ends_with(".xml"));
        let stamps = [
            [self.name.clone()]
                .into_iter()
                .chain(scripts)
                .map(|name| project.stamp(&name))
                .collect(),
            [MODEL_FILE, TREE_FILE, CONTEXTS_FILE]
                .map(|name| project.stamp(&within(&self.model_folder(), name)))
                .into(),
        ];
        if self.name.is_empty() || stamps == self.stamps {
            return None;
        }
        let [behavior, model] = std::mem::replace(&mut self.stamps, stamps);
        let has_model = self.stamps[1][0].is_some();
        let load = || {
            let (file, folder) = self.paths(project).map_err(|problem| vec![problem])?;
            let as_written = AnyModel::open(&file, &[])?;
            if has_model { AnyModel::open(&folder, &[]) } else { Ok(as_written) }
        };
        Some(match load() {
            Ok(loaded) => {
                (self.model, self.problems) = (Some(loaded), Vec::new());
                let was_edited = behavior != self.stamps[0] && !model.is_empty();
                if has_model && was_edited { Change::NeedsLearning } else { Change::Reloaded }
            }
            Err(problems) => {
                self.problems = problems;
                Change::Broken
            }
        })
    }

    /// Strengths for another set of modifiers are from before a reload, and are dropped.
    pub fn tune(&mut self, strengths: &[f64]) {
        if let Some(AnyModel::Tree(model)) = &mut self.model
            && model.strengths.len() == strengths.len()
        {
            std::sync::Arc::make_mut(model).strengths =
                strengths.iter().map(|strength| strength.clamp(0.0, STRONGEST)).collect();
        }
    }
}
