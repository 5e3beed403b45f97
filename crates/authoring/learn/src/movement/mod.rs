//! Learns the contexts that work the keys for a tree. They learn each key with the target that the
//! player turned out to use next.

mod keys;
mod sketch;
mod survey;

use std::collections::BTreeSet;
use std::sync::Arc;

use playalike_context::{Behavior, Model, Verdict};
use playalike_scene::recording::Playback;
use playalike_scene::{Folder, Problem, Seconds};
use playalike_tree::movement::Ground;
use playalike_tree::{MOVEMENT_FILES, Preset};

pub use sketch::starting_contexts;

use crate::contexts::{self, Observation, TreeFindings};
use crate::{KeyScore, Learned, Replayed, TraceInfo, TraceResult, Traces};
use survey::Survey;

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
    TooLittlePlay,
    NoBetterThanConstant,
}

impl NoMovement {
    pub fn describe(self) -> &'static str {
        match self {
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
            let behavior = match own {
                Some(behavior) => behavior.clone(),
                None => self.sketch(ground, files[0])?.into(),
            };
            let (recordings, mut found) = (self.traces.recordings, Vec::new());
            let lives = Observation::under_tree(
                &findings,
                &behavior,
                recordings,
                &behavior.mirrors,
                &mut found,
            );
            warnings.extend(found.into_iter().filter(|_| own.is_some()));
            let options = contexts::Options { preset: Preset::Default, seed };
            let contexts::Learned { networks, numbers, other_files } =
                contexts::learn_into(files, &behavior, &lives.map_err(alone)?, options, &|| ())
                    .map_err(alone)?;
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
                _ if has(Verdict::Learned) => None,
                _ if has(Verdict::NoBetterThanConstant) => Some(NoMovement::NoBetterThanConstant),
                _ => Some(NoMovement::TooLittlePlay),
            };
            if result.shortfall.is_none() {
                learned.numbers.movements.push(numbers);
                learned.movement_files.extend(other_files);
            }
            results.push(result);
        }
        Ok(results)
    }

    fn sketch(&self, ground: Ground, name: &str) -> Result<Behavior, Vec<Problem>> {
        let survey = Survey::of(self.traces.recordings, Some(ground)).map_err(|it| vec![it])?;
        let text = sketch::movement(&survey, ground, &|feature| self.traces.may_use(feature));
        Behavior::read(Folder::Memory(&[(name, text.as_bytes())]), name, &[])
    }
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
    movements: &[&Model],
    traces: &Traces<'_>,
    result_of: impl Fn(usize) -> &'a TraceResult + Sync,
) -> Result<Option<KeyScore>, Problem> {
    if movements.is_empty() {
        return Ok(None);
    }
    let (findings, mut evaluations) = (findings(traces, result_of)?, Vec::new());
    for model in movements {
        let lives = Observation::under_tree(
            &findings,
            &model.behavior,
            traces.recordings,
            &[],
            &mut Vec::new(),
        )?;
        evaluations.extend(contexts::score(model, &lives).into_iter().flatten());
    }
    let moves =
        evaluations.iter().flat_map(|it| &it.outputs).filter(|it| it.name.as_str() == "move");
    Ok(KeyScore::pooled(&Vec::from_iter(moves.filter_map(|output| output.keys.as_ref()))))
}
