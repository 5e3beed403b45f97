//! A whole training run of either method, with its progress and warnings.

use std::sync::Arc;

use playalike_context::{Behavior, Mirror, Model};
use playalike_output::Monitor;
use playalike_scene::Problem;
use playalike_scene::recording::RecordingSource;
use playalike_tree::{Preset, Tree};

use crate::contexts::{self, Observation};
use crate::{
    Adaptation, GroundResult, Learned, Options, Replayed, TraceResult, Traces,
    adapt_beside_baseline,
};

/// All that learning one tree gives.
pub struct TreeTraining<'a> {
    pub adaptations: Vec<Adaptation>,
    pub replayed: Replayed<'a>,
    pub learned: Learned,
    /// The paper's baseline, for each trace.
    pub delay_only: Vec<TraceResult>,
}

impl<'a> TreeTraining<'a> {
    pub fn new(
        tree: &Tree,
        traces: &'a Traces<'a>,
        options: &Options,
        monitor: &Monitor,
    ) -> Result<Self, Problem> {
        let label = format!("Adapting {}", tree.document.file.display());
        // Two stages count traces, and the bar's last third stands for the fit.
        monitor.progress(&label, 3 * traces.infos().len(), |progress| {
            let (adaptations, mut delay_only) =
                adapt_beside_baseline(tree, traces, options, progress)?;
            let each = Vec::from_iter(&adaptations);
            let replayed = Replayed::beside_baseline(
                (tree, options.preset),
                traces,
                &each,
                &mut delay_only,
                progress,
            )?;
            let learned = replayed.fit();
            Ok(Self { adaptations, replayed, learned, delay_only })
        })?
    }

    /// Adds learned movement, or says why there is none. Contexts that are not `written` are sketched.
    pub fn learn_movement(
        &mut self,
        written: &[Arc<Behavior>],
        seed: u64,
        monitor: &Monitor,
    ) -> Result<Vec<GroundResult>, Vec<Problem>> {
        let mut warnings = Vec::new();
        let results = monitor.progress("Learning how they move", 1, |_| {
            self.replayed.fit_movement(&mut self.learned, written, seed, &mut warnings)
        });
        monitor.warn(warnings);
        results.map_err(|problem| vec![problem])?
    }

    pub fn results(&self) -> impl Iterator<Item = &TraceResult> + Clone {
        self.replayed.results.iter()
    }
}

/// All that learning a file of contexts gives.
pub struct ContextsTraining<'a> {
    pub behavior: &'a Behavior,
    pub lives: Vec<Observation>,
    pub learned: contexts::Learned,
    /// Loaded from the learned files, so a model that cannot be loaded never replaces one that can.
    pub model: Arc<Model>,
}

impl<'a> ContextsTraining<'a> {
    pub fn new(
        behavior: &'a Behavior,
        recordings: &dyn RecordingSource,
        options: contexts::Options,
        monitor: &Monitor,
    ) -> Result<Self, Vec<Problem>> {
        let alone = |problem| vec![problem];
        let mirrors = if options.preset == Preset::Paper { &[][..] } else { &behavior.mirrors };
        let lives = lives(recordings, behavior, mirrors, monitor).map_err(alone)?;
        let label = format!("Training {}", behavior.file.display());
        let learned = monitor.progress(&label, behavior.networks.len(), |progress| {
            contexts::learn(behavior, &lives, options, progress)
        });
        let learned = learned.flatten().map_err(alone)?;
        Ok(Self { behavior, model: learned.load(&[])?.into(), lives, learned })
    }
}

/// The players' traces, of which there is at least one.
pub fn traces<'a>(
    recordings: &'a dyn RecordingSource,
    tree: &Tree,
    monitor: &Monitor,
) -> Result<Traces<'a>, Problem> {
    let mut warnings = Vec::new();
    let traces = Traces::new(recordings, &tree.settings, &mut warnings)?;
    monitor.warn(warnings);
    if traces.infos().is_empty() {
        blame_first(recordings, "no player takes an action, here or in any other recording")?;
    }
    Ok(traces)
}

/// The players' lives as the contexts see them, of which there is at least one.
pub fn lives(
    recordings: &dyn RecordingSource,
    behavior: &Behavior,
    mirrors: &[Mirror],
    monitor: &Monitor,
) -> Result<Vec<Observation>, Problem> {
    let mut warnings = Vec::new();
    let lives = Observation::all(behavior, recordings, mirrors, &mut warnings)?;
    monitor.warn(warnings);
    if lives.is_empty() {
        let cause = "no player works the declared controls, here or in any other recording";
        let hint = "contexts learn from a recording's `controls`, and trees from its `actions`";
        blame_first(recordings, cause).map_err(|problem| problem.hint(hint))?;
    }
    Ok(lives)
}

/// Fails, unless there is no recording.
fn blame_first(recordings: &dyn RecordingSource, cause: &str) -> Result<(), Problem> {
    recordings.in_batches(&mut |batch| {
        batch.first().map_or(Ok(()), |first| Err(Problem::new(first.name.as_ref(), cause)))
    })
}
