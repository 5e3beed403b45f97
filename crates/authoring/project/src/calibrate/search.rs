//! The search by CMA-ES, over the logarithms of the factors, and the test of what it finds.

use genoxide::prelude::{Algorithm, Cmaes, Fitness, Real};
use playalike_agent::Error;
use playalike_judge::{Comparison, Gaps, Outcome, Statistic};
use playalike_output::table::thousands;
use playalike_scene::Problem;

use super::factors::{Factors, LARGEST};
use super::trials::{PROGRESS_STEPS, Trials};

/// The weights in the loss, where the outcomes weigh 1. Drift is the factors' squared logarithms.
const TIMING: f64 = 0.15;
const STYLE: f64 = 0.15;
const DRIFT: f64 = 0.005;

/// The matches of a trial are chosen for about so many.
const GENERATIONS: u64 = 12;
const FEWEST_GENERATIONS: u64 = 3;
const MOST_GENERATIONS: usize = 30;
/// The first step, as a share of the range. Steps that shrank below half of it would be lost in the luck of the matches.
const STEP: f64 = 0.13;
const MOST_SEARCH_MATCHES: u16 = 40;
/// The test plays the old dials, the new, and perhaps those halfway. Each may take this part of the budget.
const TEST_PART: u64 = 10;
const TEST_MATCHES: std::ops::RangeInclusive<u16> = 4..=150;
/// A mean squared gap: each is about a seventh of a standard deviation.
const NEAR_OUTCOMES: f64 = 0.02;
/// A rise in the detector's AUC that the luck of its training explains.
const AUC_NOISE: f64 = 0.02;

/// One set of factors, in the matches of the test.
pub struct Tested {
    pub values: Vec<f64>,
    pub gaps: Gaps,
    pub auc: Option<f64>,
    pub outcomes: Vec<Outcome>,
    pub statistics: Vec<Statistic>,
}

pub struct Found {
    pub before: Tested,
    /// None if the old dials stay.
    pub after: Option<Tested>,
    /// The AUC of dials that came nearer, and were refused for it.
    pub refused_auc: Option<f64>,
    /// Of the test, on each map.
    pub matches: u16,
    pub ticks: u64,
}

fn loss(Gaps { outcomes, timing, style }: Gaps, values: &[f64]) -> f64 {
    let drift: f64 = values.iter().map(|&value| libm::log(value).powi(2)).sum();
    outcomes + TIMING * timing + STYLE * style + DRIFT * drift
}

impl Tested {
    fn of(comparison: Result<Comparison, Problem>, values: &[f64]) -> Result<Self, Problem> {
        comparison.map(|comparison| Self {
            values: values.into(),
            gaps: comparison.gaps(),
            auc: comparison.detector().map(|detector| detector.auc.value),
            outcomes: comparison.outcomes(),
            statistics: comparison.statistics(),
        })
    }

    fn is_nearer_than(&self, old: &Self) -> bool {
        let aim = |it: &Self| it.gaps.outcomes + TIMING * it.gaps.timing;
        // Timing is never bought with outcomes, unless those are as near as luck lets them be.
        let keeps_outcomes = self.gaps.outcomes <= old.gaps.outcomes.max(NEAR_OUTCOMES);
        keeps_outcomes
            && aim(self) < aim(old)
            && loss(self.gaps, &self.values) < loss(old.gaps, &old.values)
    }
}

pub fn calibrate(
    factors: &Factors<'_>,
    mut trials: Trials<'_>,
    seed: u64,
    progress: &(dyn Fn() + Sync),
) -> Result<Found, Error> {
    let mut shown = 0;
    let mut show = |trials: &Trials<'_>| {
        let due = (trials.spent as f64 / trials.budget as f64 * PROGRESS_STEPS as f64) as usize;
        // At least one step, which is where a job is cancelled.
        let steps = due.min(PROGRESS_STEPS).saturating_sub(shown).max(1);
        (0..steps).for_each(|_| progress());
        shown += steps;
    };
    let (old, best) = (factors.values(), search(factors, &mut trials, seed, &mut show)?);
    let halfway = Vec::from_iter(old.iter().zip(&best).map(|(old, new)| (old * new).sqrt()));

    let matches = trials.matches_for(trials.budget / TEST_PART);
    let matches = matches.clamp(*TEST_MATCHES.start(), *TEST_MATCHES.end());
    trials.begin_round(matches);
    let before = trials.play(std::slice::from_ref(&old), Tested::of)?.remove(0)?;
    let (mut after, mut refused_auc) = (None, None);
    for values in [best, halfway].map(|it| factors.rounded(&it)).into_iter().filter(|it| *it != old)
    {
        show(&trials);
        let tested = trials.play(&[values], Tested::of)?.remove(0).ok();
        let Some(nearer) = tested.filter(|it| it.is_nearer_than(&before)) else { continue };
        if nearer.auc <= before.auc.map(|auc| auc + AUC_NOISE) {
            after = Some(nearer);
            break;
        }
        refused_auc = refused_auc.or(nearer.auc);
    }
    Ok(Found { before, after, refused_auc, matches, ticks: trials.spent })
}

fn search(
    factors: &Factors<'_>,
    trials: &mut Trials<'_>,
    seed: u64,
    show: &mut dyn FnMut(&Trials<'_>),
) -> Result<Vec<f64>, Error> {
    let failed = |error: genoxide::Error| Error::new(factors.model.any().path(), error);
    let (count, bound) = (factors.all.len(), libm::log(LARGEST));
    let start = factors.values().into_iter().map(|it| libm::log(it).clamp(-bound, bound));
    let size = Cmaes::default_population_size(count).max(6);
    let builder = Cmaes::builder(Real::uniform(count, -bound..=bound).map_err(failed)?);
    let builder = builder.population_size(size).initial_mean(start.collect());
    let builder = builder.initial_step(STEP).min_step(STEP / 2.0).minimize().seed(seed);
    let mut strategy = builder.build().map_err(failed)?;

    let (size, allowed) = (size as u64, trials.budget - 3 * (trials.budget / TEST_PART));
    let least = trials.spent + FEWEST_GENERATIONS * size * trials.cost(1);
    if allowed < least {
        let (given, needed) = (thousands(trials.budget as usize), thousands(2 * least as usize));
        let problem =
            Problem::new("--ticks".as_ref(), format!("{given} are too few for this game"));
        return Err(problem.hint(format!("allow at least {needed}")).into());
    }
    let mut means = Vec::new();
    while means.len() < MOST_GENERATIONS {
        let matches = trials.matches_for(allowed / (GENERATIONS * size));
        let matches = matches.clamp(1, MOST_SEARCH_MATCHES);
        if !means.is_empty() && trials.spent + size * trials.cost(matches) > allowed {
            break;
        }
        trials.begin_round(matches);
        let values = Vec::from_iter(strategy.ask().iter().map(|logs| exponentials(logs)));
        let losses = trials.play(&values, |comparison, values| {
            Fitness::new(comparison.map_or(f64::MAX, |it| loss(it.gaps(), values)))
        })?;
        strategy.tell(&losses).map_err(failed)?;
        means.push(strategy.mean());
        show(trials);
    }
    // The mean wanders with the luck of each round, and the best trial was only the luckiest.
    let latest = &means[means.len() * 2 / 3..];
    let average = |at: usize| latest.iter().map(|mean| mean[at]).sum::<f64>() / latest.len() as f64;
    Ok(exponentials(&Vec::from_iter((0..count).map(average))))
}

fn exponentials(logs: &[f64]) -> Vec<f64> {
    logs.iter().copied().map(libm::exp).collect()
}
