//! One split of the pairs into those who teach and those who are held out.

use playalike::AnyModel;
use playalike_judge::{Case, Comparison};
use playalike_kitchen::teamwork::Teamwork;
use playalike_kitchen::{self as kitchen, Layout};
use playalike_learn::{Baselines, Options, Replayed, accuracy, action_baselines, adapt, score};
use playalike_scene::recording::{Recording, Source};
use playalike_scene::{Random, Symbol};
use playalike_tree::{Model, Preset, Tree};
use rayon::prelude::*;

use super::{FOLDS, MATCHES, Method};
use crate::commands::judge::own_statistics;
use crate::console::{Console, Failure};
use crate::study::contexts::{self, Bench};
use crate::{inputs, matches};

pub fn pair(recording: &Recording) -> &str {
    recording.header.players.first().map_or("", |player| player.group())
}

pub struct Fold<'a> {
    held_out: Vec<Recording>,
    /// By pair.
    teachers: Vec<Vec<&'a Recording>>,
    tree: Tree,
    layouts: Vec<Layout>,
    seed: u64,
    console: &'a Console,
}

/// How one kind of agent did in one fold.
pub struct Showing {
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
        console: &'a Console,
    ) -> Result<Self, Failure> {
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
            layouts: kitchen::layouts()?,
            seed: Random(seed).fork(number as u64).0,
            console,
        })
    }

    /// Learns from so many pairs, plays, and sets the matches beside the held-out people's.
    pub fn show(&self, method: Method, pairs: usize) -> Result<Showing, Failure> {
        let taught = Vec::from_iter(self.teachers.iter().take(pairs).flatten().copied().cloned());
        let model: Option<AnyModel> = match method {
            Method::OtherPeople => None,
            Method::Script => Some(Model::new(&self.tree, None).into()),
            Method::PaperPreset => Some(self.learn_tree(&taught, Preset::Paper, false)?.into()),
            Method::ContextsAlone => Some(self.learn_contexts(&taught)?),
            Method::TreeAlone => Some(self.learn_tree(&taught, Preset::Default, false)?.into()),
            Method::Both => Some(self.learn_tree(&taught, Preset::Default, true)?.into()),
        };
        let played = model.as_ref().map_or_else(|| taught.clone(), |model| self.play(model));
        let case = Case {
            // People are no copies of themselves, and are searched for the held-out pairs' keys.
            training: taught.iter().filter(|_| model.is_some()).collect(),
            own_statistics: Some(&own_statistics),
            seed: self.seed,
            ..Case::new(&self.held_out, &played)
        };
        let points = |match_: &Recording| Teamwork::of(match_, kitchen::cook_id(0)).points as f64;
        Ok(Showing {
            comparison: case.compare()?,
            scores: played.iter().map(|played| (played.header.map, points(played))).collect(),
            next_action_accuracy: match &model {
                Some(AnyModel::Tree(model)) => Some(self.predict(model)?),
                _ => None,
            },
        })
    }

    /// Of the held-out people's next actions.
    pub fn baselines(&self) -> Result<Baselines, Failure> {
        Ok(action_baselines(&inputs::traces(&self.held_out, &self.tree, self.console)?)?)
    }

    fn learn_tree(
        &self,
        taught: &[Recording],
        preset: Preset,
        with_movement: bool,
    ) -> Result<Model, Failure> {
        let traces = inputs::traces(&taught, &self.tree, self.console)?;
        self.console.progress("Adapting tree.xml", 2 * traces.parts().len(), |progress| {
            let adaptations = adapt(&self.tree, &traces, &Options::new(preset), progress)?;
            let each = Vec::from_iter(&adaptations);
            let replayed = Replayed::new(&self.tree, preset, &traces, &each, progress)?;
            let mut learned = replayed.fit();
            if with_movement {
                // Too little play gives agents without it, as `learn` would.
                replayed.fit_movement(&mut learned, self.seed)?;
            }
            Ok(learned.load(&[])?)
        })
    }

    fn learn_contexts(&self, taught: &[Recording]) -> Result<AnyModel, Failure> {
        let &Self { ref layouts, seed, console, .. } = self;
        let bench = Bench { recordings: taught, layouts, matches: MATCHES, seed, console };
        Ok(bench.learn(&contexts::behavior(kitchen::CONTEXTS)?, Preset::Default)?.model.into())
    }

    fn play(&self, model: &AnyModel) -> Vec<Recording> {
        let played = matches::play(model, &self.layouts, MATCHES, self.seed, self.console);
        let name = |played: &kitchen::Match| format!("agents-{}", played.trial.pair);
        played.par_iter().map(|played| played.record(name(played), Source::Agent)).collect()
    }

    fn predict(&self, model: &Model) -> Result<f64, Failure> {
        let traces = inputs::traces(&self.held_out, &self.tree, self.console)?;
        Ok(accuracy(&score(model, &traces, &|| ())?))
    }
}
