use std::path::Path;
use std::sync::Arc;

use playalike_agent::{AnyModel, Model};
use playalike_net::Network;
use playalike_quake::players::{LearnedPlayer, TeacherProfile};
use playalike_quake::{QuakeGame, Teacher};
use playalike_scene::{Problem, Random};

use playalike_agent::Error;
use playalike_game::Game;
use playalike_output::Monitor;
use playalike_project::inputs;
use playalike_project::name_check::NameCheck;

/// A model that can play Quake II.
pub struct LoadedModel {
    model: Model,
    /// Unless it is a file of contexts that has learned nothing.
    pub teacher: Option<Teacher>,
    profile: Arc<TeacherProfile>,
}

impl LoadedModel {
    pub fn open(path: &Path, monitor: &Monitor) -> Result<Self, Error> {
        let model = inputs::model(path, monitor)?;
        let AnyModel::Contexts(contexts) = model.any() else {
            return Err(Problem::new(path, "this is a tree, and Quake II is played by contexts")
                .hint("`playalike new quake DIR` writes some")
                .into());
        };
        NameCheck { model: model.any(), allow_unseen: true, monitor }
            .against_game(QuakeGame::default().spec())?;
        if let Some(script) = contexts.behavior.scripts.first() {
            let cause = "in Quake II, a script must be one of the game's routines";
            return Err(Error::new(&script.tree.document.file, cause));
        }
        let file = path.join(Teacher::FILE);
        let teacher = contexts.trained_on.is_some().then(|| Teacher::read(&file)).transpose()?;
        let profile = TeacherProfile::new(teacher.as_ref()).into();
        Ok(Self { model: model.clone(), profile, teacher })
    }

    /// The same model with its networks as they were before training.
    pub fn untrained(&self, path: &Path, seed: u64) -> Result<Self, Error> {
        let mut random = Random(seed);
        let opened = match AnyModel::open(path, &[])? {
            AnyModel::Contexts(model) => Arc::into_inner(model),
            AnyModel::Tree(_) => None,
        };
        let mut model =
            opened.ok_or_else(|| Problem::new(path, "it has changed since it was opened"))?;
        for ((plan, layout), policy) in
            model.behavior.networks.iter().zip(&model.layouts).zip(&mut model.policies)
        {
            if let Some((_, network)) = policy.as_mut().and_then(|policy| policy.network.as_mut()) {
                *network = Network::new(
                    &[&[layout.width], &plan.hidden[..], &[layout.scores()]].concat(),
                    || random.unit(),
                );
            }
        }
        Ok(Self {
            model: model.into(),
            teacher: self.teacher.clone(),
            profile: self.profile.clone(),
        })
    }

    pub fn double(&self, seed: u64) -> LearnedPlayer {
        LearnedPlayer::new(&self.model, self.profile.clone(), seed)
    }
}
