//! Next-action prediction: from the scene just after an action, how likely an agent in the player's
//! place is to take each action next.

use playalike_scene::Problem;
use playalike_tree::choice::{Habits, Situation, TunedPolicy};
use playalike_tree::modifiers::{Answer, DecisionPoint, Form, Modifier, ModifierDecider, Site};
use playalike_tree::{Model, Order};

use crate::adapt::Adapter;
use crate::ghost::{Ghost, GhostDecider};
use crate::replay::{Keeps, replay};
use crate::statistics::grouped;
use crate::{Progress, TraceResult, Traces};

/// A run of answers that is less likely than this is not followed. In a log loss, whatever is less
/// likely counts as this likely.
const NEGLIGIBLE: f64 = 1e-3;
/// Nor is one that has decided this often without acting. The tree is going round in circles.
const MOST_DECISION_POINTS: usize = 24;

pub struct TraceScore {
    /// The likeliest action before each step, unless the model would do nothing at all.
    pub predictions: Vec<Option<Order>>,
    pub correct: usize,
    /// The [`surprise`] at the player's actions, summed.
    loss: f64,
    /// How well the model's own modifiers cover the trace, if the ghost may pause anywhere.
    pub coverage: TraceResult,
}

/// The share of all the traces' actions that were predicted.
pub fn accuracy<'a>(scores: impl IntoIterator<Item = &'a TraceScore>) -> f64 {
    let add = |(correct, all), score: &TraceScore| {
        (correct + score.correct, all + score.predictions.len())
    };
    let (correct, all) = scores.into_iter().fold((0, 0), add);
    correct as f64 / all.max(1) as f64
}

/// The mean over all the traces' actions, in nats.
pub fn log_loss(scores: &[TraceScore]) -> f64 {
    let actions: usize = scores.iter().map(|score| score.predictions.len()).sum();
    scores.iter().map(|score| score.loss).sum::<f64>() / actions.max(1) as f64
}

/// The log loss of one outcome that had this chance.
pub(crate) fn surprise(chance: f64) -> f64 {
    libm::log(1.0 / chance.clamp(NEGLIGIBLE, 1.0))
}

/// Tests a frozen model, as its dials have it play. A prediction may use the player's earlier steps, which give the ghost its
/// state and its habits, and nothing later.
pub fn score(
    model: &Model,
    traces: &Traces<'_>,
    progress: Progress<'_>,
) -> Result<Vec<TraceScore>, Problem> {
    // Waiting is looked through, so the ghost may pause anywhere to keep in step with the player.
    let learned = &model.tree;
    let unlearned =
        learned.nodes().filter(|&node| learned.site_at(node, Modifier::Delay).is_none());
    let pauses = unlearned.filter_map(|node| learned.possible_site(node, Modifier::Delay));
    let tree = learned.armed(learned.sites().map(|(_, site)| *site).chain(pauses));
    let has_a_say = |site: &Site| {
        let own = learned.site_at(site.node, site.modifier);
        site.modifier == Modifier::Delay
            || own.is_some_and(|own| model.tuned_policy(own, false).is_some())
    };
    let (adapter, cast) = (Adapter::new(&tree, model.preset, has_a_say), cast(model));
    traces.map(|_, trace| {
        let (mut predictions, mut correct, mut loss) = (Vec::new(), 0, 0.0);
        let mut coverage =
            replay(&tree, trace, &adapter.adapt(trace), Keeps::Habits, |ghost, habits| {
                let actions = next_actions(model, &cast, ghost, habits);
                let is_taken = |action: &&Action| action.order == ghost.step.order();
                let likeliest =
                    actions.iter().max_by(|one, other| one.chance.total_cmp(&other.chance));
                let taken = actions.iter().find(is_taken);
                predictions.push(likeliest.map(|action| action.order));
                correct += usize::from(likeliest.filter(is_taken).is_some());
                loss += surprise(taken.map_or(0.0, |action| action.chance));
            });
        coverage.check_parameters(&tree, &model.parameters, &model.players, trace);
        progress();
        TraceScore { predictions, correct, loss, coverage }
    })
}

/// The players whose personas agents draw from, each with its share of the agents.
pub(crate) fn cast(model: &Model) -> Vec<(Option<usize>, f64)> {
    let count = model.personas_in_play().len() as f64;
    let by_player = grouped(model.personas_in_play().map(|persona| (persona.player, ())));
    let shares =
        by_player.into_iter().map(|(player, own)| (Some(player), own.len() as f64 / count));
    if count == 0.0 { vec![(None, 1.0)] } else { shares.collect() }
}

struct Action {
    order: Order,
    /// Given that the agent acts.
    chance: f64,
}

/// Runs the tree once for every run of answers, and sums their probabilities by the action that
/// they end in.
fn next_actions(
    model: &Model,
    cast: &[(Option<usize>, f64)],
    ghost: &mut Ghost<'_>,
    habits: &mut Habits<'_>,
) -> Vec<Action> {
    let (habits, situation) = (Habits(habits.0), Situation::default());
    let mut explorer =
        ExploringDecider { model, cast, habits, forks: Vec::new(), depth: 0, situation };
    let (mut actions, mut idle) = (Vec::<Action>::new(), 0.0);
    loop {
        explorer.depth = 0;
        let acted = ghost.run_frozen(&mut explorer);
        let chance = explorer.run().map_or(1.0, Run::probability);
        match acted {
            None => idle += chance,
            Some(acted) => match actions.iter_mut().find(|known| known.order == acted.order) {
                Some(known) => known.chance += chance,
                None => actions.push(Action { order: acted.order, chance }),
            },
        }
        if !explorer.turn_off() {
            actions.iter_mut().for_each(|action| action.chance /= (1.0 - idle).max(NEGLIGIBLE));
            return actions;
        }
    }
}

/// A run of answers, up to this one.
struct Run {
    answer: Answer,
    /// For each of the cast: the chance that an agent has their persona, and gives these answers.
    by_player: Vec<f64>,
}

impl Run {
    fn probability(&self) -> f64 {
        self.by_player.iter().sum()
    }
}

/// The answers to one decision point that are still to be followed. The last is the current one.
type Fork = Vec<Run>;

struct ExploringDecider<'a> {
    model: &'a Model,
    cast: &'a [(Option<usize>, f64)],
    habits: Habits<'a>,
    forks: Vec<Fork>,
    depth: usize,
    situation: Situation,
}

impl ExploringDecider<'_> {
    fn run(&self) -> Option<&Run> {
        self.forks.last()?.last()
    }

    /// The current run, continued by each answer to the situation that is worth following.
    fn fork(&self, policy: TunedPolicy<'_>) -> Fork {
        let (mut learned, mut chances) = (Vec::new(), Vec::new());
        policy.learned(&self.situation, &mut learned);
        let alternatives = self.situation.alternatives.iter();
        let mut fork =
            Vec::from_iter(alternatives.map(|it| Run { answer: it.answer, by_player: Vec::new() }));
        for (place, &(player, share)) in self.cast.iter().enumerate() {
            let so_far = self.run().map_or(share, |run| run.by_player[place]);
            chances.clone_from(&learned);
            policy.apply(player, &self.situation, &mut chances);
            fork.iter_mut()
                .zip(&chances)
                .for_each(|(run, chance)| run.by_player.push(so_far * chance));
        }
        fork.sort_by(|one, other| one.probability().total_cmp(&other.probability()));
        let unlikely = fork.partition_point(|run| run.probability() < NEGLIGIBLE);
        fork.drain(..unlikely.min(fork.len() - 1));
        fork
    }

    /// Moves on to the next run of answers, if one is left.
    fn turn_off(&mut self) -> bool {
        while let Some(fork) = self.forks.last_mut() {
            fork.pop();
            if !fork.is_empty() {
                return true;
            }
            self.forks.pop();
        }
        false
    }
}

impl ModifierDecider for ExploringDecider<'_> {
    const LOOKS_THROUGH_WAITING: bool = true;

    /// In a scene that stands still, neither a pause nor a restart changes what comes next.
    fn attends(&self, site: &Site) -> bool {
        !matches!(site.form, Form::Pause | Form::Rate)
    }

    fn answer(&mut self, point: &DecisionPoint<'_>) -> Answer {
        let Some(policy) = self.model.tuned_policy(point.site, false) else {
            return Answer::AsWritten;
        };
        if self.depth == self.forks.len() {
            self.situation.observe(point, &self.habits);
            self.forks.push(self.fork(policy));
        }
        self.depth += 1;
        self.forks[self.depth - 1].last().map_or(Answer::AsWritten, |run| run.answer)
    }
}

impl GhostDecider for ExploringDecider<'_> {
    fn begin_moment(&mut self, moment: usize) {
        self.habits.begin_tick(moment == 0);
    }

    fn gives_up(&self) -> bool {
        self.depth > MOST_DECISION_POINTS
    }
}
