//! Proposes additions to a designer's tree, and keeps those that help on players whom the search did not see.

mod branches;
mod conditions;
mod decision_points;
mod editor;
mod proposal;
mod rules;

use std::collections::BTreeSet;

use playalike_learn::{
    CoverageSummary, Options, Replayed, Traces, accuracy, adapt, log_loss, score,
};
use playalike_output::Monitor;
use playalike_output::table::counted;
use playalike_scene::Problem;
use playalike_tree::Tree;

pub use proposal::{Figures, Growth, Line, Proposal};

/// One in so many groups is kept from the search, to test its proposals.
const TESTED_PART: usize = 4;
/// Changes this small are luck: in the share of unexplained actions, and in nats of log loss.
const SAME_COVERAGE: f64 = 0.002;
const SAME_LOSS: f64 = 0.005;

pub fn grow(
    tree: &Tree,
    traces: &Traces<'_>,
    options: &Options,
    monitor: &Monitor,
) -> Result<Growth, Vec<Problem>> {
    let alone = |problem| vec![problem];
    let (searched, tested, tested_on) = split(traces);
    let trial = Trial { tree, searched: &searched, tested: &tested, options };
    let mut choices = branches::proposals(tree, &searched, monitor).map_err(alone)?;
    let conditions = monitor
        .progress("Looking for conditions", 1, |_| conditions::proposals(&trial.replayed(tree)?));
    choices.extend(conditions.flatten().map_err(alone)?.into_iter().map(|only| vec![only]));
    let mut growth = Growth {
        original: tree.document.text.clone(),
        proposals: Vec::new(),
        tested_on,
        discarded: 0,
    };
    monitor
        .progress("Testing the proposals", choices.len() + 1, |progress| {
            let original = trial.figures(&growth.original)?;
            let mut before = original;
            for ways in choices {
                progress();
                // One that does not load, as it may not beside an unusual node, is not for the designer to mend.
                let tried = ways.into_iter().filter_map(|proposal| {
                    let after = trial
                        .figures(&growth.with(growth.proposals.iter().chain([&proposal])))
                        .ok()?;
                    after.improves_on(before, original).then_some(Proposal {
                        before,
                        after,
                        ..proposal
                    })
                });
                match tried.min_by(|one, other| one.after.cost().total_cmp(&other.after.cost())) {
                    Some(mut best) => {
                        if growth.proposals.iter().any(|it| it.title == best.title) {
                            best.title += &format!(" ({})", growth.proposals.len() + 1);
                        }
                        before = best.after;
                        growth.proposals.push(best);
                    }
                    None => growth.discarded += 1,
                }
            }
            Ok(growth)
        })
        .map_err(alone)?
}

/// The traces to search, those to test on, and what to call the latter.
fn split<'a>(traces: &Traces<'a>) -> (Traces<'a>, Traces<'a>, String) {
    let groups = BTreeSet::from_iter(traces.origins().map(|origin| origin.player.group()));
    if groups.len() < 2 {
        return (
            traces.clone(),
            traces.clone(),
            "the same play that the search saw, since it is all one group's".into(),
        );
    }
    let tested = BTreeSet::from_iter(groups.into_iter().skip(1).step_by(TESTED_PART));
    let [searched, others] =
        [false, true].map(|wanted| traces.only(|it| tested.contains(it.player.group()) == wanted));
    (searched, others, format!("{} that the search did not see", counted(tested.len(), "group")))
}

struct Trial<'a> {
    tree: &'a Tree,
    searched: &'a Traces<'a>,
    tested: &'a Traces<'a>,
    options: &'a Options,
}

impl Trial<'_> {
    fn replayed(&self, tree: &Tree) -> Result<Replayed<'_>, Problem> {
        let adaptations = adapt(tree, self.searched, self.options, &|| ())?;
        Replayed::new(
            tree,
            self.options.preset,
            self.searched,
            &Vec::from_iter(&adaptations),
            &|| (),
        )
    }

    /// Learns a tree from the searched players, and scores it on the others.
    fn figures(&self, xml: &str) -> Result<Figures, Vec<Problem>> {
        let alone = |problem| vec![problem];
        let tree = Tree::read(&self.tree.document.file, xml.as_bytes(), &[])?;
        let model = self.replayed(&tree).map_err(alone)?.fit().load(&[])?;
        let scores = score(&model, self.tested, &|| ()).map_err(alone)?;
        let coverage = CoverageSummary::of(scores.iter().map(|it| &it.coverage));
        Ok(Figures {
            unexplained: coverage.unexplained,
            interventions_per_action: coverage.interventions_per_action,
            next_action_accuracy: accuracy(&scores),
            log_loss: log_loss(&scores),
        })
    }
}

impl Figures {
    /// It explains more, or else needs fewer interventions and predicts no worse than the designer's tree.
    fn improves_on(self, old: Self, original: Self) -> bool {
        self.unexplained < old.unexplained - SAME_COVERAGE
            || self.unexplained < old.unexplained + SAME_COVERAGE
                && self.interventions_per_action < old.interventions_per_action
                && self.log_loss < original.log_loss + SAME_LOSS
    }

    fn cost(self) -> f64 {
        10.0 * self.unexplained + self.interventions_per_action + self.log_loss
    }
}
