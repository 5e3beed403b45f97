//! The search over the logarithms of the factors, and the test of what it finds.

use genoxide::prelude::{Algorithm, Cmaes, Fitness, Real};
use playalike_agent::Error;
use playalike_judge::{Comparison, Gaps, Outcome, Statistic};
use playalike_output::table::thousands;
use playalike_scene::Problem;

use super::factors::{Factors, LARGEST};
use super::response::{self, Response};
use super::trials::{PROGRESS_STEPS, Trials};

/// For each round of trials, how far every logarithm steps from the best guess so far.
const STEPS: [f64; 3] = [0.45, 0.35, 0.3];
/// What is left of an earlier round's say in the gaps' levels.
const FADE: f64 = 0.3;
/// The next guess lies within this of the last, where a linear model still holds.
const TRUSTED: f64 = 0.8;
const MOST_SEARCH_MATCHES: u16 = 40;
/// Of CMA-ES on the model, which plays no match.
const GENERATIONS: usize = 150;
/// The test plays the old dials, the new, and perhaps those halfway. Each may take this part of the budget.
const TEST_PART: u64 = 10;
const TEST_MATCHES: std::ops::RangeInclusive<u16> = 4..=150;
/// A mean squared gap: each is about a fifth of a standard deviation.
const NEAR_OUTCOMES: f64 = 0.04;
/// A rise in the detector's AUC that the luck of its training explains.
const AUC_NOISE: f64 = 0.02;
/// Other people often get as much, so below it no agent is easier to detect than another.
const AUC_OF_PEOPLE: f64 = 0.53;

/// One set of factors, in the matches of the test.
pub struct Tested {
    pub values: Vec<f64>,
    loss: f64,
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

impl Tested {
    fn of(comparison: Result<Comparison, Problem>, values: &[f64]) -> Result<Self, Problem> {
        comparison.map(|comparison| Self {
            values: values.into(),
            loss: response::loss(
                comparison.leads().iter().map(|it| (it.kind, it.size)),
                &logarithms(values),
            ),
            gaps: comparison.gaps(),
            auc: comparison.detector().map(|detector| detector.auc.value),
            outcomes: comparison.outcomes(),
            statistics: comparison.statistics(),
        })
    }

    /// Timing is never bought with outcomes, unless those are as near as luck lets them be.
    fn is_nearer_than(&self, old: &Self) -> bool {
        self.loss < old.loss && self.gaps.outcomes <= old.gaps.outcomes.max(NEAR_OUTCOMES)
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
        if nearer.auc <= before.auc.map(|auc| auc.max(AUC_OF_PEOPLE) + AUC_NOISE) {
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
    let (count, bound) = (factors.all.len(), libm::log(LARGEST));
    let all_trials = (2 * STEPS.len() * response::design(count, 1.0).len()) as u64;
    let allowed = trials.budget - 3 * (trials.budget / TEST_PART);
    let least = trials.spent + all_trials * trials.cost(1);
    if allowed < least {
        let (given, needed) = (thousands(trials.budget as usize), thousands(2 * least as usize));
        let problem =
            Problem::new("--ticks".as_ref(), format!("{given} are too few for this game"));
        return Err(problem.hint(format!("try {needed}")).into());
    }
    let mut center = logarithms(&factors.values());
    center.iter_mut().for_each(|log| *log = log.clamp(-bound, bound));
    let (mut response, mut left) = (Response::default(), all_trials);
    for step in STEPS {
        response.fade(FADE);
        let matches = trials.matches_for(allowed.saturating_sub(trials.spent) / left);
        for steps in response::design(count, step) {
            trials.begin_round(matches.clamp(1, MOST_SEARCH_MATCHES));
            let pair = [1.0, -1.0].map(|sign| {
                Vec::from_iter(
                    center.iter().zip(&steps).map(|(log, step)| libm::exp(log + sign * step)),
                )
            });
            let leads = trials.play(&pair, |it, _| it.map(|it| it.leads()).unwrap_or_default())?;
            response.add(&center, &steps, [&leads[0], &leads[1]]);
            left -= 2;
            show(trials);
        }
        center = least_loss(&response, &center, bound, seed)
            .map_err(|error| Error::new(factors.model.any().path(), error))?;
    }
    Ok(exponentials(&center))
}

/// The logarithms near `center`, and within the `bound`, of which the response expects most.
fn least_loss(
    response: &Response,
    center: &[f64],
    bound: f64,
    seed: u64,
) -> Result<Vec<f64>, genoxide::Error> {
    let moved = |steps: &[f64]| {
        Vec::from_iter(
            center.iter().zip(steps).map(|(log, step)| (log + step).clamp(-bound, bound)),
        )
    };
    let builder = Cmaes::builder(Real::uniform(center.len(), -TRUSTED..=TRUSTED)?);
    let builder = builder.initial_mean(center.iter().map(|_| 0.0).collect());
    let mut strategy = builder.minimize().seed(seed).build()?;
    for _ in 0..GENERATIONS {
        let losses = strategy.ask().iter().map(|steps| Fitness::new(response.loss(&moved(steps))));
        let losses = Vec::from_iter(losses);
        strategy.tell(&losses)?;
    }
    Ok(moved(&strategy.mean()))
}

fn logarithms(values: &[f64]) -> Vec<f64> {
    values.iter().copied().map(libm::log).collect()
}

fn exponentials(logs: &[f64]) -> Vec<f64> {
    logs.iter().copied().map(libm::exp).collect()
}
