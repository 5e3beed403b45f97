//! What became of one network, and what the player can do about it.

use playalike_context::{Behavior, NetworkPlan, Verdict};
use playalike_learn::KeyScore;
use playalike_learn::contexts::{Evaluation, FEWEST_PATTERNS, Fitted, OutputError};
use serde::Serialize;

use super::curves::CurveChart;
use crate::accuracy::beside_baselines;
use playalike_output::table::{counted, duration, percent};

/// Less than this seldom shows a context's range of situations, however well it is predicted.
pub const ENOUGH_SECONDS: f64 = 60.0;
/// A network that keeps less of its gain on held-out play is learning its examples by heart.
const ENOUGH_CARRY_OVER: f64 = 0.8;
/// An output that gains less is only carried along by the others of its network.
const SLIGHT_GAIN: f64 = 0.03;

#[derive(Serialize)]
pub struct NetworkCard {
    pub outputs: Vec<&'static str>,
    inputs: usize,
    patterns: usize,
    pub verdict: Verdict,
    epochs: usize,
    pub held_out: Option<Evaluation>,
    #[serde(skip)]
    pub is_used: bool,
    #[serde(skip)]
    pub summary: String,
    #[serde(skip)]
    pub details: Vec<String>,
    #[serde(skip)]
    pub chart: Option<CurveChart>,
    /// Why it needs more play, if it does.
    #[serde(skip)]
    pub advice: Option<String>,
}

fn gain(evaluation: &Evaluation) -> f64 {
    1.0 - evaluation.loss / evaluation.constant_loss
}

fn describe(output: &OutputError) -> String {
    let OutputError { name, error, constant_error, .. } = *output;
    match &output.keys {
        Some(KeyScore { all, changes }) => {
            let changes = changes
                .iter()
                .map(|hits| format!(" Where it changes: {}.", beside_baselines(hits)));
            let shares = beside_baselines(all);
            let changes = String::from_iter(changes);
            format!("The likeliest “{name}” is the player's: {shares}.{changes}")
        }
        None => format!(
            "“{name}” is off by {error:.3} (root mean square), the constant by {constant_error:.3}, and the last value by {:.3}.",
            output.repeating_error.unwrap_or_default()
        ),
    }
}

impl NetworkCard {
    /// `seconds` is the time in its context, and `falls_back` whether a script plays that.
    pub fn new(
        behavior: &Behavior,
        plan: &NetworkPlan,
        fitted: &Fitted,
        seconds: f64,
        falls_back: bool,
    ) -> Self {
        let outputs = behavior.output_names(plan);
        let (named, patterns) = (outputs.join(", "), counted(fitted.patterns, "pattern"));
        let both = fitted.on_held_out.as_ref().zip(fitted.on_training.as_ref());
        let carry_over = both.map_or(1.0, |(held_out, training)| gain(held_out) / gain(training));
        let tested = fitted.on_held_out.iter().flat_map(|test| &test.outputs);
        let is_unlearned = |output: &&OutputError| {
            output.loss > (1.0 - SLIGHT_GAIN) * output.constant_loss && output.constant_error > 0.0
        };
        let unlearned: Vec<&str> =
            tested.filter(is_unlearned).map(|output| output.name.as_str()).collect();
        let advice = match fitted.verdict {
            Verdict::TooLittleData if seconds == 0.0 => {
                Some("nobody was ever in it; play it, or check its rules".into())
            }
            Verdict::TooLittleData => Some(format!(
                "{patterns} for {named} are too few; it needs {FEWEST_PATTERNS}, from at least 15 visits or 45 seconds"
            )),
            Verdict::NoBetterThanConstant => Some(format!(
                "the network for {named} is no better than a constant; play more, or give it inputs that are relevant to the choice"
            )),
            Verdict::Learned if !unlearned.is_empty() => Some(format!(
                "{} is predicted no better than by a constant; play more, give it more relevant inputs, or check that each mirror changes it as it should",
                unlearned.join(", ")
            )),
            Verdict::Learned if seconds < ENOUGH_SECONDS => Some(format!(
                "it has only {} of play; give it at least {}",
                duration(seconds),
                duration(ENOUGH_SECONDS)
            )),
            Verdict::Learned if carry_over < ENOUGH_CARRY_OVER => Some(format!(
                "only {} of what the network for {named} gained carries over to held-out play; more play would help",
                percent(carry_over)
            )),
            Verdict::Learned => None,
        };
        let summary = match (&fitted.on_held_out, fitted.verdict) {
            (Some(held_out), Verdict::Learned) => {
                format!("Its loss is {} below a constant's.", percent(gain(held_out)))
            }
            (Some(_), _) => "It is no better than a constant.".into(),
            (None, _) => "There is too little play to train it.".into(),
        };
        let mut details = vec![format!("{patterns} of {}.", counted(fitted.inputs, "input"))];
        details.extend((falls_back && fitted.verdict == Verdict::Learned).then(|| {
            "It is not used, because another network of its context was not learned.".into()
        }));
        if let Some(held_out) = &fitted.on_held_out {
            let (patterns, loss) = (counted(held_out.patterns, "pattern"), held_out.loss);
            details.push(format!(
                "On {patterns} held out, its loss is {loss:.3}, and the constant's {:.3}.",
                held_out.constant_loss
            ));
            details.extend(held_out.outputs.iter().map(describe));
        }
        Self {
            outputs,
            inputs: fitted.inputs,
            patterns: fitted.patterns,
            verdict: fitted.verdict,
            epochs: fitted.curve.best,
            held_out: fitted.on_held_out.clone(),
            is_used: fitted.verdict == Verdict::Learned && !falls_back,
            summary,
            details,
            chart: fitted
                .on_held_out
                .as_ref()
                .map(|held_out| CurveChart::new(&fitted.curve, held_out.constant_loss)),
            advice,
        }
    }
}
