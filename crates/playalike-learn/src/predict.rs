//! Next-action accuracy: from the scene just after an action, the model's likeliest next one.

use playalike_scene::Problem;
use playalike_tree::choice::{Habits, Situation};
use playalike_tree::modifiers::{Answer, Form, Mind, Modifier, Occasion, Site};
use playalike_tree::{Model, Order};

use crate::adapt::Adapter;
use crate::ghost::{Ghost, GhostMind};
use crate::replay::{Keeps, replay};
use crate::{Progress, TraceResult, Traces};

/// A run of answers that is less likely than this is not followed.
const NEGLIGIBLE: f64 = 1e-3;
/// Nor is one that has decided this often without acting. The tree is going round in circles.
const MOST_OCCASIONS: usize = 24;

pub struct TraceScore {
    /// The likeliest action before each step, unless the model would do nothing at all.
    pub predictions: Vec<Option<Order>>,
    pub correct: usize,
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

/// Tests a frozen model. A prediction may use the player's earlier steps, which give the ghost its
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
    let adapter =
        Adapter::new(&tree, model.preset, |site| tree.site_at(site.node, site.modifier).is_some());
    traces.map(|_, trace| {
        let mut predictions = Vec::new();
        let coverage =
            replay(&tree, trace, &adapter.adapt(trace), Keeps::Habits, |ghost, habits| {
                predictions.push(likeliest_action(model, ghost, habits));
            });
        let correct = predictions
            .iter()
            .zip(&trace.steps)
            .filter(|(guess, step)| **guess == Some(step.order()))
            .count();
        progress();
        TraceScore { predictions, correct, coverage }
    })
}

/// Runs the tree once for every run of answers, and sums their probabilities by the action that
/// they end in.
fn likeliest_action(
    model: &Model,
    ghost: &mut Ghost<'_>,
    habits: &mut Habits<'_>,
) -> Option<Order> {
    let habits = Habits(habits.0);
    let mut explorer =
        Explorer { model, habits, forks: Vec::new(), depth: 0, situation: Situation::default() };
    let mut actions: Vec<(Order, f64)> = Vec::new();
    loop {
        explorer.depth = 0;
        if let Some(acted) = ghost.run_frozen(&mut explorer) {
            match actions.iter_mut().find(|(order, _)| *order == acted.order) {
                Some((_, total)) => *total += explorer.probability(),
                None => actions.push((acted.order, explorer.probability())),
            }
        }
        if !explorer.turn_off() {
            return actions
                .into_iter()
                .max_by(|left, right| left.1.total_cmp(&right.1))
                .map(|(order, _)| order);
        }
    }
}

/// The answers to one occasion that are still to be followed, each with the probability of the
/// whole run up to it. The last is the current one.
type Fork = Vec<(Answer, f64)>;

struct Explorer<'a> {
    model: &'a Model,
    habits: Habits<'a>,
    forks: Vec<Fork>,
    depth: usize,
    situation: Situation,
}

impl Explorer<'_> {
    fn probability(&self) -> f64 {
        self.forks.last().and_then(|fork| fork.last()).map_or(1.0, |&(_, probability)| probability)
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

impl Mind for Explorer<'_> {
    const LOOKS_THROUGH_WAITING: bool = true;

    /// In a scene that stands still, neither a pause nor a restart changes what comes next.
    fn attends(&self, site: &Site) -> bool {
        !matches!(site.form, Form::Pause | Form::Rate)
    }

    fn answer(&mut self, occasion: &Occasion<'_>) -> Answer {
        if self.depth == self.forks.len() {
            let mut probabilities = Vec::new();
            self.situation.observe(occasion, &self.habits);
            self.model.policy(occasion.site).probabilities(&self.situation, &mut probabilities);
            let so_far = self.probability();
            let answers = self.situation.alternatives.iter().map(|alternative| alternative.answer);
            let mut fork: Fork =
                answers.zip(probabilities.iter().map(|probability| so_far * probability)).collect();
            fork.sort_by(|left, right| left.1.total_cmp(&right.1));
            let unlikely = fork.partition_point(|&(_, probability)| probability < NEGLIGIBLE);
            fork.drain(..unlikely.min(fork.len() - 1));
            self.forks.push(fork);
        }
        self.depth += 1;
        self.forks[self.depth - 1].last().map_or(Answer::AsWritten, |&(answer, _)| answer)
    }
}

impl GhostMind for Explorer<'_> {
    fn begin_moment(&mut self, moment: usize) {
        self.habits.begin_tick(moment == 0);
    }

    fn gives_up(&self) -> bool {
        self.depth > MOST_OCCASIONS
    }
}
