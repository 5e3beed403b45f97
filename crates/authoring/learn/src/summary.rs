use playalike_tree::modifiers::Modifier;
use serde::Serialize;

use crate::TraceResult;
use crate::statistics::MeanAndDeviation;

/// How well a tree covers some traces, and at what price.
#[derive(Clone, Debug, Serialize)]
pub struct CoverageSummary {
    pub traces: usize,
    pub actions: usize,
    /// The mean over traces of the share of their actions that stay unexplained.
    pub unexplained: f64,
    pub unexplained_deviation: f64,
    pub unexplained_actions: usize,
    /// Every firing of a modifier other than Delay, over the explained actions.
    pub interventions_per_action: f64,
    /// The share of matches in which the ghost acted after the player.
    pub late_matches: f64,
    #[serde(skip)]
    pub unexplained_by_trace: Vec<f64>,
}

impl TraceResult {
    pub fn unexplained(&self) -> usize {
        self.steps.iter().filter(|step| step.is_err()).count()
    }
}

impl CoverageSummary {
    pub fn of<'a>(results: impl Iterator<Item = &'a TraceResult> + Clone) -> Self {
        let share = |part: usize, whole: usize| part as f64 / whole.max(1) as f64;
        let by_trace: Vec<f64> =
            results.clone().map(|result| share(result.unexplained(), result.steps.len())).collect();
        let steps = results.flat_map(|result| &result.steps);
        let matches = steps.clone().flatten();
        let (actions, explained) = (steps.count(), matches.clone().count());
        let all = matches.clone().flat_map(|step| &step.firings);
        let firings = all.filter(|firing| firing.modifier != Modifier::Delay);
        let spread = MeanAndDeviation::of(&by_trace);
        Self {
            traces: by_trace.len(),
            actions,
            unexplained: spread.mean,
            unexplained_deviation: spread.deviation,
            unexplained_actions: actions - explained,
            interventions_per_action: share(firings.count(), explained),
            late_matches: share(matches.filter(|step| step.is_late).count(), explained),
            unexplained_by_trace: by_trace,
        }
    }
}
