//! What became of each tracker, and how it compares with the players.

use playalike_context::tracker::slot;
use playalike_context::{Behavior, Model, TrackerPlan};
use playalike_learn::contexts::{
    FEWEST_TRACKED_SECONDS, FittedTracker, Observation, TrackerEvaluation, TrackingFigures,
    Untracked, score_trackers,
};
use playalike_output::table::{Table, decimals, duration};
use playalike_scene::{Problem, Symbol};
use serde::Serialize;

/// The table of numbers lists so many players. The JSON has all.
const MOST_LISTED: usize = 16;

#[derive(Serialize)]
pub struct TrackerCard {
    context: Symbol,
    output: Symbol,
    error: Symbol,
    played_by: &'static str,
    #[serde(skip)]
    untracked: Option<Untracked>,
    #[serde(skip)]
    line: usize,
    #[serde(flatten)]
    evaluation: TrackerEvaluation,
    /// The crowd's come first.
    numbers: Vec<TrackerNumbers>,
}

#[derive(Serialize)]
struct TrackerNumbers {
    player: Option<String>,
    delay: f32,
    gain: f32,
    lead: f32,
    noise: f32,
    persistence: f32,
    fastest: f32,
    error: f32,
    offsets: Vec<(Symbol, f32)>,
}

fn error_of(behavior: &Behavior, plan: &TrackerPlan) -> Symbol {
    let mut inputs = plan.inputs.iter().map(|&input| &behavior.inputs[input]);
    inputs.find(|it| it.columns.start == plan.columns.error).map_or("".into(), |it| it.name)
}

impl TrackerCard {
    /// `fitted` is empty unless the model was just learned.
    pub fn all(model: &Model, lives: &[Observation], fitted: &[FittedTracker]) -> Vec<Self> {
        let behavior = &model.behavior;
        let card = |(index, evaluation)| {
            let (plan, learned): (&TrackerPlan, &Option<_>) =
                (&behavior.trackers[index], &model.trackers[index]);
            let offsets = &plan.inputs[plan.inputs.len() - plan.columns.offsets.len()..];
            let numbers = |player: Option<usize>| {
                let row = model.tracker_row(index, player).filter(|_| learned.is_some())?;
                Some(TrackerNumbers {
                    player: player.map(|it| model.players[it].clone()),
                    delay: row[slot::DELAY],
                    gain: row[slot::GAIN],
                    lead: row[slot::LEAD],
                    noise: row[slot::NOISE],
                    persistence: row[slot::PERSISTENCE],
                    fastest: row[slot::FASTEST],
                    error: row[slot::ERROR],
                    offsets: offsets
                        .iter()
                        .map(|&it| behavior.inputs[it].name)
                        .zip(row[slot::OFFSETS..].iter().copied())
                        .collect(),
                })
            };
            Self {
                context: behavior.context(behavior.networks[plan.network].context).name,
                output: behavior.outputs[plan.output].name,
                played_by: match (learned, model.tracker_row(index, None)) {
                    (Some(_), _) => "learned numbers",
                    (None, Some(_)) => "scripted numbers",
                    (None, None) => "the network",
                },
                error: error_of(behavior, plan),
                untracked: fitted
                    .get(index)
                    .and_then(|it: &FittedTracker| it.as_ref().err().copied()),
                line: plan.line,
                evaluation,
                numbers: [None]
                    .into_iter()
                    .chain((0..model.players.len()).map(Some))
                    .filter_map(numbers)
                    .collect(),
            }
        };
        score_trackers(model, lives).into_iter().enumerate().map(card).collect()
    }

    fn name(&self) -> String {
        format!("{}: {} by {}", self.context, self.output, self.error)
    }

    fn reason(&self) -> Option<String> {
        Some(match self.untracked? {
            Untracked::TooLittleData => format!("it needs {}", duration(FEWEST_TRACKED_SECONDS)),
            Untracked::NotFollowed => "the players do not follow this target".into(),
            Untracked::Response(found) => {
                format!("a turn of 1 lowers the error by {}", decimals(found.into(), 2))
            }
            Untracked::Misfit => "no numbers aim as well as the players".into(),
        })
    }

    /// If the fault may be in the file.
    pub fn warning(&self, behavior: &Behavior) -> Option<Problem> {
        let hint = match self.untracked? {
            Untracked::Response(_) => {
                "`error` is how far the axis must still turn, with the axis's own sign and unit"
            }
            Untracked::Misfit => "try a shorter `decision_interval`",
            _ => return None,
        };
        let cause = format!("the tracker for `{}` is not learned: {}", self.output, self.reason()?);
        Some(Problem::at(&behavior.file, self.line, cause).hint(hint))
    }

    /// None if there is no tracker.
    pub fn comparison(cards: &[Self]) -> Option<Table> {
        let mut table = Table::new(
            "Each tracker, replayed on the players' targets",
            ["time", "median error", "upper quartile", "median rate", "played by"],
        );
        table.note = "Each figure is the tracker's / the players' / that of not turning.".into();
        for card @ Self { evaluation: it, .. } in cards {
            let three = |read: fn(TrackingFigures) -> f32| {
                let figures = [it.tracker, Some(it.players), Some(it.not_turning)];
                figures
                    .map(|own| {
                        own.filter(|_| it.seconds > 0.0)
                            .map_or("-".into(), |own| decimals(read(own).into(), 1))
                    })
                    .join(" / ")
            };
            table.note.extend(
                card.reason().map(|why| format!(" {} was not learned: {why}.", card.name())),
            );
            table.row(
                card.name(),
                [
                    duration(it.seconds),
                    three(|it| it.median_error),
                    three(|it| it.upper_quartile_error),
                    three(|it| it.median_rate),
                    card.played_by.into(),
                ],
            );
        }
        Some(table).filter(|_| !cards.is_empty())
    }

    /// None unless it was learned.
    pub fn numbers(&self) -> Option<Table> {
        let offsets = self.numbers.first()?.offsets.iter().map(|(name, _)| name.as_str());
        let header = ["delay", "gain", "lead", "noise", "persistence", "fastest", "median error"];
        let mut table = Table::new(
            &format!("The tracker for {}", self.name()),
            header.into_iter().chain(offsets),
        );
        table.note = "Delay, lead and persistence are in seconds, and the gain is the share of the error that is corrected in a second. All errors are on the same targets.".into();
        for it in self.numbers.iter().take(1 + MOST_LISTED) {
            let own = [
                (it.delay, 2),
                (it.gain, 1),
                (it.lead, 2),
                (it.noise, 1),
                (it.persistence, 2),
                (it.fastest, 0),
                (it.error, 1),
            ];
            let all = own.into_iter().chain(it.offsets.iter().map(|&(_, weight)| (weight, 2)));
            table.row(
                it.player.as_deref().unwrap_or("all players"),
                all.map(|(number, digits)| decimals(number.into(), digits)),
            );
        }
        Some(table)
    }
}
