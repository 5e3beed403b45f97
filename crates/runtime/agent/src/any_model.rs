//! A model of either method, as the command line and the studio need to see it.

use std::path::Path;
use std::sync::Arc;

use playalike_context::{Behavior, CONTEXTS_FILE};
use playalike_scene::recording::{Teachers, Vocabulary};
use playalike_scene::{Folder, Problem, Seconds};
use playalike_tree::{
    DIALS_FILE, Dials, LeafType, MODEL_FILE, Method, ModelFile, Preset, TREE_FILE, TrainedOn, Tree,
    WEIGHTS_FILE,
};

use crate::TreeModel;

/// Internal to Playalike, and may change in any release.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub enum AnyModel {
    Tree(Arc<TreeModel>),
    Contexts(Arc<playalike_context::Model>),
}

impl From<playalike_tree::Model> for AnyModel {
    fn from(model: playalike_tree::Model) -> Self {
        Self::Tree(TreeModel { choices: model, movements: Vec::new() }.into())
    }
}

impl From<playalike_context::Model> for AnyModel {
    fn from(model: playalike_context::Model) -> Self {
        Self::Contexts(model.into())
    }
}

#[doc(hidden)]
impl AnyModel {
    pub fn as_written(behavior: Behavior) -> Self {
        playalike_context::Model::as_written(behavior, Preset::Default).into()
    }

    /// Whether a behavior's file is one of contexts, by its name.
    pub fn is_contexts(file: &Path) -> bool {
        file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
    }

    pub fn open(path: &Path, custom: &[LeafType]) -> Result<Self, Vec<Problem>> {
        if !path.is_dir() {
            return Ok(match Self::is_contexts(path) {
                true => Self::as_written(Behavior::open(path, custom)?),
                false => playalike_tree::Model::new(&Tree::open(path, custom.into())?, None).into(),
            });
        }
        if !Folder::Disk(path).has(MODEL_FILE) {
            let problem = Problem::new(path, format!("this folder holds no {MODEL_FILE}"));
            return Err(vec![
                problem.hint("name a folder that `playalike learn` wrote, or a behavior's file"),
            ]);
        }
        Self::load(Folder::Disk(path), custom)
    }

    pub fn load(folder: Folder<'_>, custom: &[LeafType]) -> Result<Self, Vec<Problem>> {
        let alone = |problem| vec![problem];
        let tree = || Tree::load(folder, TREE_FILE, custom.into());
        let file =
            folder.has(MODEL_FILE).then(|| ModelFile::read(folder)).transpose().map_err(alone)?;
        Ok(match file {
            Some(file) => {
                let mut model = if file.method == Method::Contexts {
                    let (files, numbers) =
                        ([CONTEXTS_FILE, WEIGHTS_FILE], file.parse().map_err(alone)?);
                    playalike_context::Model::load(folder, files, numbers, custom)?.into()
                } else {
                    let numbers = file.parse().map_err(alone)?;
                    Self::Tree(TreeModel::load(&tree()?, numbers, folder, custom)?.into())
                };
                let unfit =
                    model.tune(Dials::read(folder).map_err(alone)?, &folder.path(DIALS_FILE));
                match &mut model {
                    Self::Tree(model) => Arc::make_mut(model).choices.warnings.extend(unfit),
                    Self::Contexts(model) => Arc::make_mut(model).warnings.extend(unfit),
                }
                model
            }
            None if folder.has(CONTEXTS_FILE) => {
                Self::as_written(Behavior::read(folder, CONTEXTS_FILE, custom)?)
            }
            None => playalike_tree::Model::new(&tree()?, None).into(),
        })
    }

    pub fn tree(&self) -> Option<&playalike_tree::Model> {
        if let Self::Tree(model) = self { Some(&model.choices) } else { None }
    }

    pub fn dials(&self) -> &Dials {
        match self {
            Self::Tree(model) => &model.tuning.dials,
            Self::Contexts(model) => &model.tuning.dials,
        }
    }

    /// Its contexts: those of a tree's movement, or its own.
    pub fn contexts(&self) -> &[playalike_context::Model] {
        match self {
            Self::Tree(model) => &model.movements,
            Self::Contexts(model) => std::slice::from_ref(model),
        }
    }

    pub fn decision_interval(&self) -> Seconds {
        const USUAL: f64 = 0.1;
        let of_tree = self.tree().and_then(|model| model.tree.settings.interval);
        let all = self.contexts().iter().map(|model| model.behavior.interval).chain(of_tree);
        Seconds(all.map(|it| it.0).reduce(f64::min).unwrap_or(USUAL))
    }

    pub fn warnings(&self) -> &[Problem] {
        match self {
            Self::Tree(model) => &model.warnings,
            Self::Contexts(model) => &model.warnings,
        }
    }

    /// What messages call it: its folder or, if it has not learned, its behavior's file.
    pub fn path(&self) -> &Path {
        let file = match self {
            Self::Tree(model) => &model.tree.document.file,
            Self::Contexts(model) => &model.behavior.file,
        };
        let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
        folder.filter(|_| self.trained_on().is_some()).unwrap_or(file)
    }

    /// The names that its behavior uses, and `source` does not.
    pub fn unknown_names(&self, known: &Vocabulary, source: &str) -> Vec<Problem> {
        match self {
            Self::Tree(model) => model.tree.unknown_names(known, source),
            Self::Contexts(model) => model.behavior.unknown_names(known, source),
        }
    }

    pub fn teachers(&self) -> Teachers {
        let mut teachers = self.trained_on().map(TrainedOn::teachers).unwrap_or_default();
        for group in &self.dials().calibrated_on {
            teachers.held_out.remove(group);
            teachers.learned_from.insert(group.clone());
        }
        teachers
    }

    pub fn trained_on(&self) -> Option<&TrainedOn> {
        match self {
            Self::Tree(model) => model.trained_on.as_ref(),
            Self::Contexts(model) => model.trained_on.as_ref(),
        }
    }
}
