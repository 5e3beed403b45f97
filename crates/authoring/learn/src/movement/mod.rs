//! Learns the contexts that work the keys for a tree. They learn each key with the target that the
//! player turned out to use next.

mod keys;
mod sketch;
mod survey;

use std::collections::BTreeSet;
use std::sync::Arc;

use playalike_agent::TreeModel;
use playalike_context::{Behavior, Model, Verdict};
use playalike_scene::recording::Playback;
use playalike_scene::{Folder, Problem, Seconds};
use playalike_tree::movement::Ground;
use playalike_tree::{MOVEMENT_FILES, Preset};

pub use sketch::starting_contexts;

use crate::contexts::{self, Observation, TreeFindings};
use crate::{KeyScore, Learned, Replayed, TraceInfo, TraceResult, Traces};
use survey::Survey;

const NEARLY_ALWAYS: f64 = 0.95;

/// What came of the play on one ground.
pub struct GroundResult {
    pub ground: Ground,
    pub recordings: usize,
    pub with_controls: usize,
    pub behavior: Arc<Behavior>,
    /// Whether the contexts are the designer's, and not a sketch.
    pub is_written: bool,
    /// For each of the behavior's networks.
    pub networks: Vec<contexts::Fitted>,
    pub shortfall: Option<NoMovement>,
}

/// Why a model moves by the game's routes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoMovement {
    /// As in a game where players click on what they want. A network could only add noise.
    SameAsRoutes,
    TooLittlePlay,
    NoBetterThanConstant,
}

impl NoMovement {
    pub fn describe(self) -> &'static str {
        match self {
            Self::SameAsRoutes => "the players take those too",
            Self::TooLittlePlay => "there is too little play to train a network on",
            Self::NoBetterThanConstant => {
                "a network predicts the moves no better than their shares do"
            }
        }
    }
}

impl GroundResult {
    /// The networks that set `move`.
    pub fn steering_networks(&self) -> impl Iterator<Item = &contexts::Fitted> + Clone {
        let steers =
            |outputs: &[usize]| outputs.iter().any(|&it| self.behavior.steering_of(it).is_some());
        let plans = self.behavior.networks.iter().zip(&self.networks);
        plans.filter(move |(plan, _)| steers(&plan.outputs)).map(|(_, fitted)| fitted)
    }

    fn unlearned_contexts(&self) -> impl Iterator<Item = Problem> {
        let plans = self.behavior.networks.iter().zip(&self.networks);
        let unlearned = plans.filter(|(_, it)| it.verdict != Verdict::Learned && it.patterns > 0);
        unlearned.map(|(plan, _)| {
            let name = self.behavior.context(plan.context).name;
            let cause = format!("a network of `{name}` could not be learned, so agents will not press keys there as players did");
            Problem::at(&self.behavior.file, plan.line, cause).hint("record more play in that situation")
        })
    }
}

impl Replayed<'_> {
    /// Adds learned movement for each ground to what [`Self::fit`] gave. Where no contexts are
    /// `written` for a ground, they are sketched from the recordings.
    pub fn fit_movement(
        &self,
        learned: &mut Learned,
        written: &[Arc<Behavior>],
        seed: u64,
        warnings: &mut Vec<Problem>,
    ) -> Result<Vec<GroundResult>, Vec<Problem>> {
        let alone = |problem| vec![problem];
        let findings = findings(self.traces, |index| &self.results[index]).map_err(alone)?;
        let mut results = Vec::new();
        for ground in BTreeSet::from_iter(self.traces.infos().iter().map(|trace| trace.ground)) {
            let files = MOVEMENT_FILES[learned.numbers.movements.len()];
            let own = written
                .iter()
                .find(|it| it.steering.as_ref().is_some_and(|it| it.ground == ground));
            let mut found = Vec::new();
            let behavior =
                own.map_or_else(|| self.sketch(ground, files[0], warnings), |it| Ok(it.clone()));
            let observed = behavior.and_then(|it| {
                let lives = Observation::under_tree(
                    &findings,
                    &it,
                    self.traces.recordings,
                    &it.mirrors,
                    &mut found,
                );
                Ok((lives.map_err(alone)?, it))
            });
            let (lives, behavior) = match (observed, own) {
                (Ok(observed), _) => observed,
                (Err(problems), Some(_)) => return Err(problems),
                // The designer wrote nothing wrong, and still gets the tree.
                (Err(problems), None) => {
                    let cause = format!(
                        "no contexts could be written for its movement, so its agents take the game's routes: {}",
                        problems[0].cause
                    );
                    warnings.push(
                        Problem::new(&self.tree.document.file, cause)
                            .hint("rename what this names in the recordings"),
                    );
                    continue;
                }
            };
            warnings.extend(found.into_iter().filter(|_| own.is_some()));
            let only_walks = behavior.controls().is_empty()
                && behavior.steering.as_ref().is_some_and(|it| it.keys.is_none());
            let takes_routes = own.is_none()
                && only_walks
                && Observation::share_by_route(&lives, &behavior) > NEARLY_ALWAYS;
            let options = contexts::Options { preset: Preset::Default, seed };
            let trained = (!takes_routes)
                .then(|| contexts::learn_into(files, &behavior, &lives, options, &|| ()));
            let (networks, kept) = match trained.transpose().map_err(alone)? {
                Some(it) => (it.networks, Some((it.numbers, it.other_files))),
                None => (Vec::new(), None),
            };
            let count = |counts: fn(&&TraceInfo) -> bool| {
                let on_it = self.traces.infos().iter().filter(|trace| trace.ground == ground);
                BTreeSet::from_iter(on_it.filter(counts).map(|trace| trace.origin.recording)).len()
            };
            let (recordings, with_controls) = (count(|_| true), count(|trace| trace.has_controls));
            let is_written = own.is_some();
            let mut result = GroundResult {
                ground,
                recordings,
                with_controls,
                behavior,
                is_written,
                networks,
                shortfall: None,
            };
            let has = |verdict| result.steering_networks().any(|it| it.verdict == verdict);
            result.shortfall = match () {
                _ if takes_routes => Some(NoMovement::SameAsRoutes),
                _ if has(Verdict::Learned) => None,
                _ if has(Verdict::NoBetterThanConstant) => Some(NoMovement::NoBetterThanConstant),
                _ => Some(NoMovement::TooLittlePlay),
            };
            if let Some((numbers, other_files)) = kept.filter(|_| result.shortfall.is_none()) {
                warnings.extend(result.unlearned_contexts());
                learned.numbers.movements.push(numbers);
                learned.movement_files.extend(other_files);
            }
            results.push(result);
        }
        let is_used =
            |it: &&Arc<Behavior>| results.iter().any(|result| Arc::ptr_eq(&result.behavior, it));
        warnings.extend(written.iter().filter(|it| !is_used(it)).map(|it| {
            Problem::new(
                &it.file,
                "no recording is on its `ground`, or another file has the same, so it is not used",
            )
        }));
        Ok(results)
    }

    fn sketch(
        &self,
        ground: Ground,
        name: &str,
        warnings: &mut Vec<Problem>,
    ) -> Result<Arc<Behavior>, Vec<Problem>> {
        let survey = Survey::of(self.traces.recordings, Some(ground)).map_err(|it| vec![it])?;
        let (text, left_out) =
            sketch::movement(&survey, ground, None, &|it| self.traces.may_use(it));
        warnings.extend(
            left_out.into_iter().map(|cause| Problem::new(&self.tree.document.file, cause)),
        );
        Ok(Behavior::read(Folder::Memory(&[(name, text.as_bytes())]), name, &[])?.into())
    }
}

/// The contexts that `learn` would write, with an expression for whether a target is `shut`.
pub fn starting_movement(
    traces: &Traces<'_>,
    ground: Ground,
    shut: String,
) -> Result<String, Problem> {
    let survey = Survey::of(traces.recordings, Some(ground))?;
    Ok(sketch::movement(&survey, ground, Some(shut), &|it| traces.may_use(it)).0)
}

/// `result_of` gives how the tree explained a trace.
fn findings<'a>(
    traces: &Traces<'_>,
    result_of: impl Fn(usize) -> &'a TraceResult + Sync,
) -> Result<TreeFindings, Problem> {
    let each = traces.map(|index, trace| {
        let mut playback = Playback::new(&trace.recording.ticks);
        let kinds = trace.steps.iter().filter_map(|step| {
            Some(playback.settle(step.action_tick).get(step.action.target?)?.kind())
        });
        let lead_ins = trace.steps.iter().zip(&result_of(index).lead_ins).map(|(step, lead_in)| {
            let lead_in = lead_in.unwrap_or_default();
            let length = (f64::from(lead_in.moments) - 0.5) * trace.interval.0;
            (step.start + Seconds(length), lead_in.makes_room)
        });
        (BTreeSet::from_iter(kinds), Vec::from_iter(lead_ins))
    })?;
    let mut findings = TreeFindings::default();
    for (origin, (kinds, lead_ins)) in traces.origins().zip(each) {
        findings.kinds.extend(kinds);
        findings.lead_ins.insert((origin.recording, origin.player.entity), lead_ins);
    }
    Ok(findings)
}

/// How well movements predict the players' moves and keys, given the targets that they turned out to
/// use. `result_of` gives how the tree explained a trace. None if no movement met any play.
pub fn score_movement<'a>(
    model: &TreeModel,
    traces: &Traces<'_>,
    result_of: impl Fn(usize) -> &'a TraceResult + Sync,
) -> Result<Option<KeyScore>, Problem> {
    let in_use = model.grounds.iter().filter_map(|&ground| model.movement_on(ground));
    let movements = Vec::from_iter(in_use.map(|index| &model.movements[index]));
    if movements.is_empty() {
        return Ok(None);
    }
    let (findings, mut evaluations) = (findings(traces, result_of)?, Vec::new());
    for movement in movements {
        let (behavior, recordings) = (&movement.behavior, traces.recordings);
        let lives = Observation::under_tree(&findings, behavior, recordings, &[], &mut Vec::new())?;
        let (persona, sharpness) =
            (average_persona(model, movement), model.tree.settings.sharpen_steps);
        evaluations.extend(
            contexts::score_as(movement, &lives, &persona, sharpness).into_iter().flatten(),
        );
    }
    let moves =
        evaluations.iter().flat_map(|it| &it.outputs).filter(|it| it.name.as_str() == "move");
    Ok(KeyScore::pooled(&Vec::from_iter(moves.filter_map(|output| output.keys.as_ref()))))
}

/// Of those that agents draw from.
fn average_persona(model: &TreeModel, movement: &Model) -> Vec<f32> {
    let (mut mean, count) = (vec![0.0; movement.tendencies.len()], model.personas_in_play().len());
    for name in model.personas_in_play().filter_map(|persona| model.players.get(persona.player)) {
        let own = movement.persona(movement.players.binary_search(name).ok());
        mean.iter_mut().zip(own).for_each(|(mean, shift)| *mean += shift / count as f32);
    }
    mean
}
