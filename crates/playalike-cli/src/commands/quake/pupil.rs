use std::path::Path;
use std::sync::Arc;

use playalike::{AnyModel, Model};
use playalike_net::Network;
use playalike_quake::Teacher;
use playalike_quake::players::{Double, ROUTINES, Upbringing};
use playalike_scene::{Problem, Random};

use crate::console::{Console, Failure};
use crate::inputs;

/// A model that can play Quake II.
pub struct Pupil {
    model: Model,
    /// Unless it is a file of contexts that has learned nothing.
    pub teacher: Option<Teacher>,
    upbringing: Arc<Upbringing>,
}

impl Pupil {
    pub fn open(path: &Path, console: &Console) -> Result<Self, Failure> {
        let model = inputs::model(path, console)?;
        let AnyModel::Contexts(contexts) = &model else {
            return Err(Problem::new(path, "this is a tree, and Quake II is played by contexts")
                .hint("`playalike new quake DIR` writes some")
                .into());
        };
        if let Some(game) = contexts
            .trained_on
            .as_ref()
            .map(|data| data.game)
            .filter(|game| game.as_str() != playalike_quake::record::GAME)
        {
            return Err(Problem::new(
                path,
                format!("it was learned from `{game}`, and not from Quake II"),
            )
            .into());
        }
        let behavior = &contexts.behavior;
        let unknown = behavior
            .routines()
            .filter(|(name, _)| !ROUTINES.contains(&name.as_str()))
            .map(|(name, context)| {
                Problem::at(
                    &behavior.file,
                    context.line,
                    format!("Quake II has no routine `{name}`"),
                )
                .suggest(name.as_str(), ROUTINES)
            });
        let trees = behavior.scripts.iter().map(|script| {
            Problem::new(
                &script.tree.document.file,
                "in Quake II, a script must be one of the game's routines",
            )
        });
        let mut problems: Vec<Problem> = unknown.chain(trees).collect();
        problems.dedup();
        if !problems.is_empty() {
            return Err(problems.into());
        }
        console.warn(model.unknown_names(&playalike_quake::senses::vocabulary(), "Quake II"));
        let teacher = contexts
            .trained_on
            .is_some()
            .then(|| Teacher::read(&path.join(Teacher::FILE)))
            .transpose()?;
        Ok(Self {
            model: model.into(),
            upbringing: Upbringing::new(teacher.as_ref()).into(),
            teacher,
        })
    }

    /// The same model with its networks as they were before training.
    pub fn untrained(&self, path: &Path, seed: u64) -> Result<Self, Failure> {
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
        let model = AnyModel::from(model);
        Ok(Self {
            model: model.into(),
            teacher: self.teacher.clone(),
            upbringing: self.upbringing.clone(),
        })
    }

    pub fn double(&self, seed: u64) -> Double {
        Double::new(&self.model, self.upbringing.clone(), seed)
    }
}
