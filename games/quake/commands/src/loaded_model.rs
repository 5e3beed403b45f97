use std::path::Path;
use std::sync::Arc;

use playalike_agent::AnyModel;
use playalike_net::Network;
use playalike_quake::players::{LearnedPlayer, NavGraphCache};
use playalike_quake::{QuakeGame, Teacher};
use playalike_scene::{Problem, Random};

use playalike_agent::Error;
use playalike_game::Game;
use playalike_output::Monitor;
use playalike_project::inputs;
use playalike_project::name_check::NameCheck;

/// Whom the bots play like.
#[derive(clap::Args)]
pub struct Personas {
    /// Make every bot imitate this player. `playalike tune MODEL` lists them [default: each bot another]
    #[arg(long, value_name = "PLAYER", requires = "model")]
    like: Option<String>,
    /// From 0, the players with the worst aim, to 1, those with the best
    #[arg(
        long,
        value_name = "0..1",
        requires = "model",
        conflicts_with = "like",
        allow_negative_numbers = true
    )]
    skill: Option<f64>,
}

/// A model that can play Quake II.
pub struct LoadedModel {
    contexts: Arc<playalike_context::Model>,
    /// Unless it is a file of contexts that has learned nothing.
    pub teacher: Option<Teacher>,
    nav_graphs: Arc<NavGraphCache>,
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
        let trails = teacher.as_ref().map(|it| it.trails.clone()).unwrap_or_default();
        Ok(Self {
            contexts: contexts.clone(),
            teacher,
            nav_graphs: NavGraphCache::new(trails).into(),
        })
    }

    /// The options take the place of both saved dials.
    pub fn choosing(self, Personas { like, skill }: &Personas) -> Result<Self, Error> {
        let (model, option) = (
            AnyModel::Contexts(self.contexts.clone()),
            if like.is_some() { "--like" } else { "--skill" },
        );
        let mut dials = model.dials().clone();
        if like.is_some() || skill.is_some() {
            (dials.like, dials.skill) = (like.clone(), *skill);
        }
        match model.tuned(dials, option.as_ref())? {
            AnyModel::Contexts(contexts) => Ok(Self { contexts, ..self }),
            AnyModel::Tree(_) => Ok(self),
        }
    }

    fn changed(&self, change: impl FnOnce(&mut playalike_context::Model)) -> Self {
        let mut contexts = self.contexts.clone();
        change(Arc::make_mut(&mut contexts));
        Self { contexts, teacher: self.teacher.clone(), nav_graphs: self.nav_graphs.clone() }
    }

    /// The same model with its networks as they were before training, and no learned tracker.
    pub fn untrained(&self, seed: u64) -> Self {
        let mut random = Random(seed);
        self.changed(|model| {
            model.trackers.fill(None);
            let plans = model.behavior.networks.iter().zip(&model.layouts);
            for ((plan, layout), policy) in plans.zip(&mut model.policies) {
                if let Some((_, network)) =
                    policy.as_mut().and_then(|policy| policy.network.as_mut())
                {
                    let widths = [&[layout.width], &plan.hidden[..], &[layout.scores()]].concat();
                    *network = Network::new(&widths, || random.unit());
                }
            }
        })
    }

    /// A tracker that plays by written numbers is a script too.
    pub fn without_scripts(&self) -> Self {
        self.changed(|model| model.has_written_trackers = false)
    }

    /// The players whom its dials allow, shuffled.
    pub fn cast(&self, seed: u64) -> Vec<usize> {
        let mut cast = self
            .contexts
            .tuning
            .cast
            .clone()
            .unwrap_or_else(|| (0..self.contexts.players.len()).collect());
        cast.sort_by_key(|&player| Random(seed).fork(player as u64).0);
        cast
    }

    /// Nobody of the cast plays twice before all have played.
    pub fn double_of(&self, cast: &[usize], number: usize, seed: u64) -> LearnedPlayer {
        let player = cast.iter().cycle().nth(number);
        self.changed(|model| model.tuning.cast = player.map(|&player| vec![player])).double(seed)
    }

    pub fn double(&self, seed: u64) -> LearnedPlayer {
        LearnedPlayer::new(
            &AnyModel::Contexts(self.contexts.clone()).into(),
            self.teacher.as_ref(),
            self.nav_graphs.clone(),
            seed,
        )
    }
}
