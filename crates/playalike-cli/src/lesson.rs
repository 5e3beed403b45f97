use playalike_context::{Behavior, Model};
use playalike_learn::contexts::{self, Observation};
use playalike_learn::{
    Adaptation, GroundResult, Learned, Options, Replayed, TraceResult, Traces,
    adapt_beside_baseline,
};
use playalike_scene::Problem;
use playalike_scene::recording::Library;
use playalike_tree::{Preset, Tree};

use crate::console::{Console, Failure};
use crate::inputs;

/// All that learning one tree gives.
pub struct Lesson<'a> {
    pub adaptations: Vec<Adaptation>,
    pub replayed: Replayed<'a>,
    pub learned: Learned,
    /// The paper's baseline, for each trace.
    pub delay_only: Vec<TraceResult>,
}

impl<'a> Lesson<'a> {
    pub fn new(
        tree: &Tree,
        traces: &'a Traces<'a>,
        options: &Options,
        console: &Console,
    ) -> Result<Self, Problem> {
        let label = format!("Adapting {}", tree.document.file.display());
        // Two stages count traces, and the bar's last third stands for the fit.
        console.progress(&label, 3 * traces.outlines().len(), |progress| {
            let (adaptations, mut delay_only) =
                adapt_beside_baseline(tree, traces, options, progress)?;
            let each = Vec::from_iter(&adaptations);
            let replayed = Replayed::new(tree, options.preset, traces, &each, progress)?;
            replayed.check_parameters(&mut delay_only)?;
            let learned = replayed.fit();
            Ok(Self { adaptations, replayed, learned, delay_only })
        })
    }

    /// Adds learned movement, or says why there is none. The paper's agents have none.
    pub fn learn_movement(
        &mut self,
        seed: u64,
        console: &Console,
    ) -> Result<Vec<GroundResult>, Problem> {
        console.progress("Learning how they move", 1, |_| {
            self.replayed.fit_movement(&mut self.learned, seed)
        })
    }

    pub fn results(&self) -> impl Iterator<Item = &TraceResult> + Clone {
        self.replayed.results.iter()
    }
}

/// All that learning a file of contexts gives.
pub struct ContextsLesson<'a> {
    pub behavior: &'a Behavior,
    pub lives: Vec<Observation>,
    pub learned: contexts::Learned,
    /// Loaded from the learned files, so a model that cannot be loaded never replaces one that can.
    pub model: Model,
}

impl<'a> ContextsLesson<'a> {
    pub fn new(
        behavior: &'a Behavior,
        recordings: &dyn Library,
        options: contexts::Options,
        console: &Console,
    ) -> Result<Self, Failure> {
        let mirrors = if options.preset == Preset::Paper { &[][..] } else { &behavior.mirrors };
        let lives = inputs::lives(recordings, behavior, mirrors, console)?;
        let label = format!("Training {}", behavior.file.display());
        let learned = console.progress(&label, behavior.networks.len(), |progress| {
            contexts::learn(behavior, &lives, options, progress)
        })?;
        Ok(Self { behavior, model: learned.load(&[])?, lives, learned })
    }
}
