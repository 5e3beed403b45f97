//! Finds when a change to a tree would do as players did (sequential covering).

use std::sync::Arc;

use playalike_output::table::{percent, thousands};

use crate::data::{Columns, Condition, FOLDS, steady_sum, thresholds};

/// Where a change matters at all, it must be right this often.
const LEAST_SHARE: f64 = 2.0 / 3.0;
/// A condition must save so many interventions: for each action, and at the least.
const PRICE: f64 = 0.001;
const LEAST_PRICE: f64 = 8.0;
const MOST_CONDITIONS: usize = 3;
const MOST_CASES: usize = 2;
/// What a wrong change counts against a right one, in each search. The higher find the purer cases.
const CAUTIONS: [f64; 3] = [1.0, 1.6, 2.5];

/// A row in which a change would matter, and whether it would then do as the player did.
pub type Stake = (usize, bool);

/// When to make a change: in any of some cases, each of which is all of some conditions.
#[derive(Clone, Default)]
pub struct Rule {
    cases: Vec<Vec<Arc<Condition>>>,
    /// Those in which it holds.
    stakes: Vec<Stake>,
    /// In interventions saved, less the price of its conditions.
    pub gain: f64,
}

impl Rule {
    fn share(&self) -> f64 {
        self.stakes.iter().filter(|it| it.1).count() as f64 / self.stakes.len().max(1) as f64
    }

    fn spelled(&self, spell: impl Fn(&Condition) -> String, [and, or]: [&str; 2]) -> String {
        let case =
            |case: &Vec<Arc<Condition>>| Vec::from_iter(case.iter().map(|it| spell(it))).join(and);
        Vec::from_iter(self.cases.iter().map(case)).join(or)
    }

    /// Empty if it always holds.
    pub fn text(&self, columns: &Columns) -> String {
        self.spelled(|it| it.text(columns, "it"), [" && ", " || "])
    }

    /// The expression for when it does not hold.
    pub fn denial(&self, columns: &Columns) -> String {
        let conditions = self.cases.concat();
        match &conditions[..] {
            // An amount that is missing is neither under a threshold nor over it.
            [only] if !columns.columns[only.term].iter().any(|it| it.is_nan()) => {
                Condition::new(columns, only.term, only.test.opposite()).text(columns, "it")
            }
            _ => format!("!({})", self.text(columns)),
        }
    }

    pub fn words(&self, columns: &Columns) -> String {
        self.spelled(|it| it.words(columns), [" and ", ", or when "])
    }

    pub fn evidence(&self, what: &str) -> String {
        format!(
            "{what} in {} of {} such cases.",
            percent(self.share()),
            thousands(self.stakes.len())
        )
    }
}

pub struct Miner<'a> {
    pub columns: &'a Columns,
    conditions: Vec<Arc<Condition>>,
    price: f64,
}

impl<'a> Miner<'a> {
    pub fn new(columns: &'a Columns, actions: usize) -> Self {
        let mut conditions = Condition::all(columns);
        conditions.retain(|it| !it.is_about_candidate());
        Self { columns, conditions, price: LEAST_PRICE.max(PRICE * actions as f64) }
    }

    /// It may hold in at most a share `widest` of the stakes.
    pub fn rule(&self, mut stakes: Vec<Stake>, widest: f64) -> Option<Rule> {
        let (mut rule, most) = (Rule::default(), widest * stakes.len() as f64);
        while rule.cases.len() < MOST_CASES {
            let cases = CAUTIONS.into_iter().flat_map(|caution| self.narrowings(&stakes, caution));
            let fits = |it: &Rule| {
                (it.stakes.len() + rule.stakes.len()) as f64 <= most
                    && (rule.cases.is_empty() || !it.cases[0].is_empty())
            };
            let good = cases.filter(|it| it.gain > 0.0 && it.share() >= LEAST_SHARE && fits(it));
            let Some(case) = good.reduce(|best, it| if it.gain > best.gain { it } else { best })
            else {
                break;
            };
            stakes.retain(|stake| case.stakes.binary_search(stake).is_err());
            rule.cases.extend(case.cases);
            rule.stakes.extend(case.stakes);
            rule.gain += case.gain;
        }
        Some(rule).filter(|it| !it.cases.is_empty())
    }

    fn saved<'s>(&self, stakes: impl Iterator<Item = &'s Stake>, caution: f64) -> f64 {
        let mut folds = [0.0; FOLDS];
        stakes.for_each(|&(row, is_right)| {
            folds[self.columns.rows[row].fold] += if is_right { 1.0 } else { -caution }
        });
        steady_sum(folds)
    }

    /// With the best of many more thresholds, and of equals the roundest.
    fn sharpened(
        &self,
        condition: &Arc<Condition>,
        stakes: &[Stake],
        caution: f64,
    ) -> Arc<Condition> {
        const THRESHOLDS: usize = 200;
        let Condition { term, test, .. } = **condition;
        let Some(first) = test.threshold() else { return condition.clone() };
        let column = &self.columns.columns[term];
        let tried = thresholds(&Vec::from_iter(stakes.iter().map(|it| column[it.0])), THRESHOLDS);
        let merit = |threshold: f32| {
            let within =
                stakes.iter().filter(|it| test.with_threshold(threshold).passes(column[it.0]));
            // A digit costs as much as one case.
            self.saved(within, caution) - format!("{threshold:e}").find('e').unwrap_or(0) as f64
        };
        let merits = tried.into_iter().chain([first]).map(|it| (merit(it), it));
        let best = merits.max_by(|one, other| one.0.total_cmp(&other.0)).map_or(first, |it| it.1);
        Condition::new(self.columns, term, test.with_threshold(best))
    }

    /// Single cases: without a condition, and then with one more each time.
    fn narrowings(&self, stakes: &[Stake], caution: f64) -> Vec<Rule> {
        let case = |conditions: Vec<_>, stakes: Vec<Stake>| Rule {
            gain: self.saved(stakes.iter(), 1.0) - self.price * (conditions.len() + 1) as f64,
            cases: vec![conditions],
            stakes,
        };
        let mut rules = vec![case(Vec::new(), stakes.into())];
        for last in 0..MOST_CONDITIONS {
            let Rule { cases, stakes, .. } = &rules[last];
            let saved = |it: &Condition| {
                self.saved(stakes.iter().filter(|stake| it.mask(stake.0) != 0), caution)
            };
            let tried = self.conditions.iter().map(|it| (saved(it), it));
            let Some((_, best)) = tried.reduce(|best, it| if it.0 > best.0 { it } else { best })
            else {
                break;
            };
            let best = self.sharpened(best, stakes, caution);
            let within = stakes.iter().copied().filter(|stake| best.mask(stake.0) != 0);
            rules.push(case(
                [&cases[0][..], std::slice::from_ref(&best)].concat(),
                within.collect(),
            ));
        }
        rules
    }
}
