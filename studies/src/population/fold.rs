//! One split of the pairs into those who teach and those who are held out.

use playalike_agent::{AnyModel, Error};
use playalike_game::Game;
use playalike_judge::{Comparison, JudgeInput};
use playalike_kitchen::teamwork::Teamwork;
use playalike_kitchen::{self as kitchen, KitchenGame};
use playalike_learn::training::{ContextsTraining, TreeTraining, traces};
use playalike_learn::{Baselines, Options, accuracy, action_baselines, score};
use playalike_output::Monitor;
use playalike_project::RunOptions;
use playalike_scene::recording::Recording;
use playalike_scene::{Random, Symbol};
use playalike_tree::{Model, Preset, Tree};
use serde::Serialize;

use crate::{contexts, matches};

pub const FOLDS: usize = 3;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// The pairs that were learned from, which shows the floor.
    OtherPeople,
    Script,
    PaperPreset,
    ContextsAlone,
    TreeAlone,
    Both,
}

pub fn pair(recording: &Recording) -> &str {
    recording.header.players.first().map_or("", |player| player.group())
}

pub struct Fold<'a> {
    held_out: Vec<Recording>,
    /// By pair.
    teachers: Vec<Vec<&'a Recording>>,
    tree: Tree,
    game: KitchenGame,
    seed: u64,
    monitor: &'a Monitor,
}

/// How one kind of agent did in one fold.
pub struct FoldResult {
    pub comparison: Comparison,
    /// Of each match, with its map.
    pub scores: Vec<(Symbol, f64)>,
    pub next_action_accuracy: Option<f64>,
}

impl<'a> Fold<'a> {
    pub fn new(
        recordings: &'a [Recording],
        pairs: &[&str],
        number: usize,
        seed: u64,
        monitor: &'a Monitor,
    ) -> Result<Self, Error> {
        let of_pair =
            |&name: &&str| Vec::from_iter(recordings.iter().filter(|it| pair(it) == name));
        let mut teachers = Vec::from_iter(pairs.iter().map(of_pair));
        let size = pairs.len() / FOLDS;
        teachers.rotate_left(number * size);
        let (name, text) = kitchen::TREES[0];
        Ok(Self {
            held_out: teachers.drain(..size).flatten().cloned().collect(),
            teachers,
            tree: Tree::read(name.as_ref(), text.as_bytes(), &[])?,
            game: KitchenGame::new()?,
            seed: Random(seed).fork(number as u64).0,
            monitor,
        })
    }

    /// Learns from so many pairs, plays, and sets the matches beside the held-out people's.
    pub fn show(&self, method: Method, pairs: usize) -> Result<FoldResult, Error> {
        let taught = Vec::from_iter(self.teachers.iter().take(pairs).flatten().copied().cloned());
        let model: Option<AnyModel> = match method {
            Method::OtherPeople => None,
            Method::Script => Some(Model::new(&self.tree, None).into()),
            Method::PaperPreset => Some(self.learn_tree(&taught, Preset::Paper, false)?),
            Method::ContextsAlone => Some(self.learn_contexts(&taught)?),
            Method::TreeAlone => Some(self.learn_tree(&taught, Preset::Default, false)?),
            Method::Both => Some(self.learn_tree(&taught, Preset::Default, true)?),
        };
        let played = model.as_ref().map_or_else(|| Ok(taught.clone()), |model| self.play(model))?;
        let statistics = |recording: &Recording| self.game.statistics(recording);
        let case = JudgeInput {
            // People are no copies of themselves, and are searched for the held-out pairs' keys.
            training: taught.iter().filter(|_| model.is_some()).collect(),
            own_statistics: Some(&statistics),
            seed: self.seed,
            ..JudgeInput::new(&self.held_out, &played)
        };
        let points = |match_: &Recording| Teamwork::of(match_, kitchen::cook_id(0)).points as f64;
        Ok(FoldResult {
            comparison: case.compare()?,
            scores: played.iter().map(|played| (played.header.map, points(played))).collect(),
            next_action_accuracy: match &model {
                Some(AnyModel::Tree(model)) => Some(self.predict(model)?),
                _ => None,
            },
        })
    }

    /// Of the held-out people's next actions.
    pub fn baselines(&self) -> Result<Baselines, Error> {
        Ok(action_baselines(&traces(&self.held_out, &self.tree, self.monitor)?)?)
    }

    fn learn_tree(
        &self,
        taught: &[Recording],
        preset: Preset,
        with_movement: bool,
    ) -> Result<AnyModel, Error> {
        let traces = traces(&taught, &self.tree, self.monitor)?;
        let mut training =
            TreeTraining::new(&self.tree, &traces, &Options::new(preset), self.monitor)?;
        if with_movement {
            // Too little play gives agents without it, as `learn` would.
            training.learn_movement(&contexts::movement()?, self.seed, self.monitor)?;
        }
        Ok(training.learned.load_whole(&[])?)
    }

    fn learn_contexts(&self, taught: &[Recording]) -> Result<AnyModel, Error> {
        let options =
            playalike_learn::contexts::Options { preset: Preset::Default, seed: self.seed };
        let behavior = contexts::behavior(kitchen::CONTEXTS)?;
        Ok(AnyModel::Contexts(
            ContextsTraining::new(&behavior, &taught, options, self.monitor)?.model,
        ))
    }

    fn play(&self, model: &AnyModel) -> Result<Vec<Recording>, Error> {
        let options = RunOptions { keep_recordings: true, ..matches::options(self.seed) };
        let played = matches::play(&model.clone().into(), options, self.monitor)?;
        Ok(played.recordings.into_recordings()?)
    }

    fn predict(&self, model: &Model) -> Result<f64, Error> {
        let traces = traces(&self.held_out, &self.tree, self.monitor)?;
        Ok(accuracy(&score(model, &traces, &|| ())?))
    }
}
