//! What `learn` and the report say of a file of contexts.

mod curves;
mod network;
mod trackers;

use std::collections::BTreeMap;
use std::fmt;

use playalike_context::{ContextId, Model, NetworkPlan, Verdict};
use playalike_learn::contexts::{Observation, key_score};
use playalike_learn::{Baseline, Hits};
use playalike_scene::{Problem, Symbol};
use serde::Serialize;

use crate::page::{Figure, describe_data};
pub use network::ENOUGH_SECONDS;
use network::NetworkCard;
use playalike_learn::training::ContextsTraining;
use playalike_output::table::{Table, counted, duration, percent, precise_percent};
pub use trackers::TrackerCard;

#[derive(Serialize)]
pub struct ContextsSection {
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub data: String,
    #[serde(skip)]
    pub figures: Vec<Figure>,
    /// One for each context whose networks are not all used.
    #[serde(skip)]
    pub warnings: Vec<Problem>,
    traces: usize,
    seconds: f64,
    pub contexts: Vec<ContextRow>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub trackers: Vec<TrackerCard>,
    /// The commonest first.
    pub transitions: Vec<Transition>,
}

#[derive(Serialize)]
pub struct ContextRow {
    pub name: Symbol,
    pub within: Vec<&'static str>,
    /// While it was in control, and none of its sub-contexts.
    pub seconds: f64,
    pub share: f64,
    pub visits: usize,
    pub played_by: String,
    falls_back: bool,
    #[serde(skip)]
    uses_networks: bool,
    needs_more_play: bool,
    pub advice: Vec<String>,
    pub networks: Vec<NetworkCard>,
}

#[derive(Serialize)]
pub struct Transition {
    pub from: Symbol,
    pub to: Symbol,
    pub reason: Symbol,
    pub times: usize,
}

/// The control scheme of a context, in words.
pub fn played_by(model: &Model, id: ContextId) -> String {
    let (behavior, has_learned) = (&model.behavior, model.trained_on.is_some());
    let context = behavior.context(id);
    if let Some(script) = model.script(id).filter(|_| has_learned && model.falls_back(id)) {
        return format!("falls back to {}", behavior.describe(script));
    }
    let is_constant = |index: usize| has_learned && !model.has_weights(index);
    let outputs = |index: usize| behavior.output_names(&behavior.networks[index]).join(", ");
    let (own, shared): (Vec<usize>, Vec<usize>) =
        context.networks.iter().partition(|&&index| behavior.networks[index].context == id);
    let network = |index: usize| {
        let kind = if is_constant(index) { "constant" } else { "network" };
        let is_playing = |&(tracker, plan): &(usize, &playalike_context::TrackerPlan)| {
            plan.network == index && (!has_learned || model.tracker_row(tracker, None).is_some())
        };
        let is_tracked = behavior.trackers.iter().enumerate().any(|it| is_playing(&it));
        format!("a {kind}{} for {}", if is_tracked { " and trackers" } else { "" }, outputs(index))
    };
    let shared = (!shared.is_empty())
        .then(|| format!("shares {}", Vec::from_iter(shared.into_iter().map(outputs)).join(", ")));
    let script = context.script.map(|script| behavior.describe(script));
    let parts = own.into_iter().map(network).chain(shared).chain(script);
    Vec::from_iter(parts).join("; ")
}

impl ContextsSection {
    pub fn new(training: &ContextsTraining<'_>) -> Self {
        let ContextsTraining { behavior, lives, learned, model } = training;
        let mut decisions = vec![0u32; behavior.contexts.len()];
        for context in lives.iter().flat_map(|life| &life.contexts) {
            decisions[context.index()] += 1;
        }
        let total = behavior.seconds(decisions.iter().sum());
        let stays = || lives.iter().flat_map(|life| life.contexts.chunk_by(PartialEq::eq));
        let mut warnings = Vec::new();
        let row = |id: ContextId| {
            let (context, falls_back) = (behavior.context(id), model.falls_back(id));
            let seconds = behavior.seconds(decisions[id.index()]);
            // A shared network is shown once, where it is declared.
            let card = |(plan, fitted): (&NetworkPlan, _)| {
                let contexts = (0..).map(ContextId).zip(&decisions);
                let played = contexts.filter(|&(id, _)| behavior.plays_in(plan, id));
                let seconds = behavior.seconds(played.map(|(_, count)| count).sum());
                NetworkCard::new(behavior, plan, fitted, seconds, falls_back)
            };
            let all = behavior.networks.iter().zip(&learned.networks);
            let own = all.filter(|(plan, _)| plan.context == id);
            let networks: Vec<NetworkCard> = own.map(card).collect();
            // A weak network matters little if trackers work all its axes.
            let owned = (0..).zip(&behavior.networks).filter(|(_, plan)| plan.context == id);
            let needed =
                owned.zip(&networks).filter(|((index, _), _)| !model.is_all_tracked(*index));
            let mut needed = needed.map(|(_, card)| card);
            let mut advice: Vec<String> =
                needed.clone().filter_map(|card| card.advice.clone()).collect();
            advice.dedup();
            if let Some(weak) = needed.find(|card| card.verdict != Verdict::Learned) {
                let why = weak.advice.as_deref().unwrap_or_default();
                warnings.push(match falls_back {
                    true => {
                        let cause = format!("`{}` {}: {why}", context.name, played_by(model, id));
                        Problem::at(&behavior.file, context.line, cause)
                    }
                    false => Problem::at(
                        &behavior.file,
                        context.line,
                        format!(
                            "`{}` plays a constant for {}: {why}",
                            context.name,
                            weak.outputs.join(", ")
                        ),
                    ),
                });
            }
            ContextRow {
                name: context.name,
                within: behavior.parent_names(context),
                seconds,
                share: seconds / total,
                visits: stays().filter(|stay| stay[0] == id).count(),
                played_by: played_by(model, id),
                falls_back,
                uses_networks: !falls_back
                    && context.networks.iter().any(|&index| model.has_weights(index)),
                needs_more_play: !advice.is_empty(),
                advice,
                networks,
            }
        };
        let contexts: Vec<ContextRow> =
            (0..behavior.contexts.len() as u16).map(ContextId).map(row).collect();
        let trackers = match &learned.trackers[..] {
            [] => Vec::new(),
            fitted => TrackerCard::all(model, lives, fitted),
        };
        warnings.extend(trackers.iter().filter_map(|it| it.warning(behavior)));
        let traces = Observation::origins(lives);
        let mut data =
            describe_data(&format!("{} of play", duration(total)), traces.iter().copied());
        if let share @ ..1.0 = Observation::share_kept(lives) {
            data +=
                &format!(" The networks saw a random sample, {} of it.", precise_percent(share));
        }
        Self {
            name: behavior.file.file_name().unwrap_or_default().to_string_lossy().into(),
            data,
            figures: figures(&contexts),
            warnings,
            traces: traces.len(),
            seconds: total,
            contexts,
            trackers,
            transitions: transitions(lives),
        }
    }

    pub fn tracker_tables(&self) -> Vec<Table> {
        let numbers = self.trackers.iter().filter_map(TrackerCard::numbers);
        TrackerCard::comparison(&self.trackers).into_iter().chain(numbers).collect()
    }

    pub fn wanting(&self) -> Vec<&ContextRow> {
        self.contexts.iter().filter(|context| context.needs_more_play).collect()
    }
}

fn figures(contexts: &[ContextRow]) -> Vec<Figure> {
    let cards = || contexts.iter().flat_map(|context| &context.networks);
    let taught = contexts.iter().filter(|context| context.uses_networks);
    let used = cards().filter(|card| card.is_used).count();
    let mut figures = vec![
        Figure {
            value: format!("{used} of {}", cards().count()),
            meaning: "networks learned well enough to be used",
        },
        Figure {
            value: percent(taught.fold(0.0, |share, context| share + context.share)),
            meaning: "of the players' time is in contexts that networks play",
        },
    ];
    let tested = cards().filter(|card| card.is_used).filter_map(|card| card.held_out.as_ref());
    if let Some(keys) = key_score(tested) {
        let baseline = |name| Some(keys.all.baselines[&name]);
        let changes = keys.changes.as_ref();
        let shares = [
            (
                Some(keys.all.accuracy),
                "of held-out buttons and choices are predicted by those networks",
            ),
            (baseline(Baseline::HoldKeys), "would be predicted by holding the same keys"),
            (
                baseline(Baseline::MarkovChain),
                "would be predicted by a Markov chain, from the last key alone",
            ),
            (
                baseline(Baseline::Constant),
                "would be predicted by always guessing a context's commonest key",
            ),
            (
                changes.map(|hits| hits.accuracy),
                "of the changes of key are predicted by the networks",
            ),
            (
                changes.map(Hits::best_baseline),
                "of those changes would be predicted by the best of the three baselines",
            ),
        ];
        let known = shares
            .into_iter()
            .filter_map(|(share, meaning)| Some(Figure { value: percent(share?), meaning }));
        figures.extend(known);
    }
    figures
}

fn transitions(lives: &[Observation]) -> Vec<Transition> {
    let mut counts = BTreeMap::new();
    for change in lives.iter().flat_map(|life| &life.changes) {
        if let Some(from) = change.from {
            *counts.entry((from, change.to, change.reason)).or_insert(0) += 1;
        }
    }
    let mut transitions: Vec<_> = counts
        .into_iter()
        .map(|((from, to, reason), times)| Transition { from, to, reason, times })
        .collect();
    transitions.sort_by_key(|transition| std::cmp::Reverse(transition.times));
    transitions
}

impl fmt::Display for ContextsSection {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let traces = counted(self.traces, "trace");
        let title = format!("Learned from {} of play in {traces}.", duration(self.seconds));
        let mut table = Table::new(&title, ["time", "held-out loss", "a constant's", "played by"]);
        for context in &self.contexts {
            let tested = || context.networks.iter().filter_map(|card| card.held_out.as_ref());
            let losses = [
                tested().map(|test| test.loss).reduce(|a, b| a + b),
                tested().map(|test| test.constant_loss).reduce(|a, b| a + b),
            ];
            let [loss, constant] =
                losses.map(|loss| loss.map_or("-".into(), |loss| format!("{loss:.3}")));
            let cells = [duration(context.seconds), loss, constant, context.played_by.clone()];
            table.row(context.name.as_str(), cells);
        }
        write!(formatter, "{table}")?;
        TrackerCard::comparison(&self.trackers)
            .iter()
            .try_for_each(|it| write!(formatter, "{it}"))?;
        // A context that has had a warning is not told twice.
        let is_learned = |context: &&ContextRow| {
            context.networks.iter().all(|card| card.verdict == Verdict::Learned)
        };
        for context in self.wanting().into_iter().filter(is_learned) {
            context.advice.iter().try_for_each(|advice| {
                writeln!(formatter, "{} needs more play: {advice}", context.name)
            })?;
        }
        Ok(())
    }
}
