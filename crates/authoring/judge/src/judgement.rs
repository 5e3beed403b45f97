//! All the checks, on the agents and on the controls, and the verdict that follows.

use std::fmt;

use rayon::prelude::*;
use serde::{Serialize, Serializer};

use crate::comparison::Comparison;
use crate::contest::Contest;
use crate::controls::Control;
use crate::copying::{Copying, Originals};
use crate::data_used::{DataUsed, Overlap};
use crate::detector::{self, Detection};
use crate::distance::{self, Statistic};
use crate::outcomes::Outcome;
use crate::pool::Pool;
use crate::population::Sides;
use crate::spread::{self, Spread};
use crate::stalls::Stalls;

/// On each side. With fewer, no way of dealing them out is rare enough to count as evidence.
const FEWEST_GROUPS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// A check tells the agents from the people.
    Distinguishable,
    /// None does, in a test that was fair and could have caught them.
    NotDistinguished,
    /// None does, but the test was too weak or too lenient to prove anything.
    Inconclusive,
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Distinguishable => "distinguishable",
            Self::NotDistinguished => "not distinguished",
            Self::Inconclusive => "inconclusive",
        })
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A way to be told from people.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Check {
    Outcomes,
    Statistics,
    Detector,
    Spread,
    Copying,
}

impl Check {
    pub fn words(self) -> &'static str {
        ["outcomes", "statistics", "detector", "spread", "copying"][self as usize]
    }

    fn failed(
        has_giveaway: bool,
        detector: Option<&Detection>,
        spread: Option<&Spread>,
        copying: &Copying,
    ) -> Vec<Self> {
        let checks = [
            (Self::Statistics, has_giveaway),
            (Self::Detector, detector.is_some_and(Detection::is_giveaway)),
            (Self::Spread, spread.is_some_and(Spread::is_giveaway)),
            (Self::Copying, copying.is_giveaway()),
        ];
        checks.into_iter().filter_map(|(check, has_failed)| has_failed.then_some(check)).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ControlResult {
    pub name: Control,
    /// Empty if it slipped through.
    pub caught_by: Vec<Check>,
    #[serde(skip)]
    pub detector: Option<Detection>,
    #[serde(skip)]
    pub spread: Option<Spread>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Judgement {
    pub verdict: Verdict,
    /// In sentences.
    pub reasons: Vec<String>,
    /// The checks that tell the agents from the people.
    pub caught_by: Vec<Check>,
    #[serde(flatten)]
    pub data_used: DataUsed,
    pub outcomes: Vec<Outcome>,
    /// The biggest giveaways first.
    pub statistics: Vec<Statistic>,
    pub detector: Option<Detection>,
    pub spread: Option<Spread>,
    pub stalls: Vec<Stalls>,
    pub copying: Copying,
    pub controls: Vec<ControlResult>,
}

impl Comparison {
    /// The calls that [`Self::judge`] makes to its argument.
    pub const STEPS: usize = 1 + Control::ALL.len();

    pub fn judge(&self, progress: &(dyn Fn() + Sync)) -> Judgement {
        let (originals, pool) = (self.originals(), Pool::of(self.contest()));
        let statistics = distance::statistics(self.contest(), &pool);
        let (detector, spread) = (self.detector(), spread::compare(self.contest(), &pool));
        let copying = originals.search(&self.sides.agents);
        progress();
        let has_giveaway = statistics.iter().any(Statistic::is_giveaway);
        let outcomes = self.outcomes();
        let unlike = outcomes.iter().filter(|outcome| outcome.is_giveaway());
        let unlike = Vec::from_iter(unlike.map(|outcome| format!("“{}”", outcome.name)));
        let mut caught_by = Vec::from_iter(unlike.first().map(|_| Check::Outcomes));
        caught_by.extend(Check::failed(has_giveaway, detector.as_ref(), spread.as_ref(), &copying));
        let controls = Control::ALL.par_iter().map(|&control| self.try_out(control, &originals));
        let controls: Vec<ControlResult> = controls.inspect(|_| progress()).collect();
        let mut reasons = doubts(&self.data_used, &controls);
        // Agents that are caught even beside their teachers stay caught.
        let flattery = flattery(&self.data_used.overlap);
        let verdict = match (reasons.is_empty(), caught_by.is_empty(), &flattery) {
            (true, false, _) => Verdict::Distinguishable,
            (true, true, None) => Verdict::NotDistinguished,
            _ => Verdict::Inconclusive,
        };
        if !unlike.is_empty() {
            reasons.push(format!("The agents fare unlike people in {}.", unlike.join(", ")));
        }
        reasons.extend(findings(&statistics, detector.as_ref(), spread.as_ref(), &copying));
        reasons.extend(flattery);
        if reasons.is_empty() {
            reasons.push(
                "No check tells the agents from the people, and every control is caught.".into(),
            );
        }
        let (data_used, stalls) = (self.data_used.clone(), self.stalls());
        Judgement {
            verdict,
            reasons,
            caught_by,
            data_used,
            outcomes,
            statistics,
            detector,
            spread,
            stalls,
            copying,
            controls,
        }
    }

    fn try_out(&self, control: Control, originals: &Originals<'_>) -> ControlResult {
        let stand_ins = control.population(self);
        let sides = Sides { people: &self.sides.people, agents: &stand_ins };
        let contest = Contest { setting: &self.setting, sides };
        let pool = Pool::of(contest);
        let mut chances = distance::family_wise(contest, &pool).into_iter().flatten();
        let has_giveaway = chances.any(|p| p <= distance::SIGNIFICANT);
        let (detector, spread) = (detector::detect(contest), spread::compare(contest, &pool));
        let copying = originals.search(&stand_ins);
        let caught_by = Check::failed(has_giveaway, detector.as_ref(), spread.as_ref(), &copying);
        ControlResult { name: control, caught_by, detector, spread }
    }
}

/// Why no verdict could be trusted.
fn doubts(data_used: &DataUsed, controls: &[ControlResult]) -> Vec<String> {
    let sides = [("people", data_used.people.groups), ("agents", data_used.agents.groups)];
    let too_few = sides.into_iter().filter(|&(_, groups)| groups < FEWEST_GROUPS);
    let mut doubts = Vec::from_iter(too_few.map(|(side, groups)| {
        format!(
            "A side needs {FEWEST_GROUPS} groups on the shared maps, and the {side} have {groups}."
        )
    }));
    let slipped = controls.iter().filter(|control| control.caught_by.is_empty());
    let slipped = Vec::from_iter(slipped.map(|control| control.name.words()));
    if !slipped.is_empty() {
        doubts.push(format!(
            "These control populations, which are not people, also pass the checks: {}.",
            slipped.join(", ")
        ));
    }
    doubts
}

/// Why a pass would mean nothing.
fn flattery(overlap: &Overlap) -> Option<String> {
    let (fact, remedy) = match overlap {
        Overlap::None => return None,
        Overlap::Groups(groups) => {
            let others = if groups.len() > 1 { format!(" and {} more", groups.len() - 1) } else { String::new() };
            let fact = format!("The agents are judged against the players that they learned from (“{}”{others})", groups.first()?);
            (fact, "Learn with --hold-out, or judge against other people.")
        }
        Overlap::Unknown => (
            "Nothing says whom the agents learned from, so the judge assumes that they learned from these people".into(),
            "If they did not, give --model or --training.",
        ),
    };
    Some(format!(
        "{fact}. Agents resemble the players that they learned from, so passing for them proves nothing. {remedy}"
    ))
}

fn findings(
    statistics: &[Statistic],
    detector: Option<&Detection>,
    spread: Option<&Spread>,
    copying: &Copying,
) -> impl Iterator<Item = String> {
    let giveaways = statistics.iter().filter(|statistic| statistic.is_giveaway()).count();
    let findings = [
        (giveaways > 0).then(|| {
            format!("The agents differ beyond chance in {giveaways} of {} statistics.", statistics.len())
        }),
        detector.filter(|detector| detector.is_giveaway()).map(|Detection { auc, .. }| {
            format!("A detector knows them from ten seconds of play, with an AUC of {:.2}.", auc.value)
        }),
        spread.filter(|spread| spread.is_giveaway()).map(|Spread { ratio, .. }| {
            format!("They differ from one another {:.2} times as much as people do.", ratio.value)
        }),
        copying.is_giveaway().then(|| {
            format!(
                "An agent repeats {} changes of the controls from the training data; people share {}.",
                copying.agents, copying.people
            )
        }),
    ];
    findings.into_iter().flatten()
}
