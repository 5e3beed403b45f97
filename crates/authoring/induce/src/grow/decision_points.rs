//! The decision points of a tree's modifiers, with each term's value there.

use std::collections::BTreeMap;

use playalike_learn::{Replayed, Sample};
use playalike_scene::Problem;
use playalike_tree::choice::{Alternative, Group};
use playalike_tree::modifiers::{Answer, Form, Modifier};
use playalike_tree::xml::ElementId;
use playalike_tree::{Kind, NodeId, Status, Tree};

use crate::data::{Candidates, Columns, Moment, Survey, Term, deal_into_folds};

/// A modifier that fired less often is not worth a condition.
const FEWEST_FIRINGS: usize = 10;
const MOST_POINTS: usize = 4000;

/// What a modifier does to its node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Habit {
    PassesOver,
    GoesAhead,
    TakesRejected,
    TakesAnother,
}

/// One habit at one element of the file, in all the uses of its subtree.
pub struct Place {
    pub habit: Habit,
    pub node: NodeId,
    /// Each with whether the habit showed there.
    pub rows: Vec<(usize, bool)>,
}

pub fn decision_points(replayed: &Replayed<'_>) -> Result<(Columns, Vec<Place>), Problem> {
    let (tree, traces) = (&replayed.tree, replayed.traces);
    let mut found = BTreeMap::<(ElementId, Habit), (NodeId, Vec<(&Sample, bool)>)>::new();
    for ((_, site), samples) in tree.sites().zip(&replayed.by_site) {
        let is_plain_check = matches!(tree.kind(site.node), Kind::Check { .. })
            && tree.passing_status(site.node) == Some(Status::Success);
        let habits = match (site.modifier, site.form) {
            (Modifier::Suppress, _) => vec![(site.node, Habit::PassesOver)],
            (Modifier::IgnoreCondition, _) if is_plain_check => vec![(site.node, Habit::GoesAhead)],
            (_, Form::Choice) => vec![(site.node, Habit::TakesAnother)],
            (_, Form::JointChoice) => {
                vec![(site.node, Habit::TakesRejected), (site.node.next(), Habit::TakesAnother)]
            }
            _ => Vec::new(),
        };
        for (node, habit) in habits {
            let usable = samples.kept.iter().filter(|sample| !sample.is_moot);
            let shown = usable.filter_map(|sample| Some((sample, sample.shows_habit(site, node)?)));
            found
                .entry((tree.info(node).element, habit))
                .or_insert((node, Vec::new()))
                .1
                .extend(shown);
        }
    }
    found.retain(|_, (_, samples)| samples.iter().filter(|it| it.1).count() >= FEWEST_FIRINGS);

    let mut by_trace = vec![Vec::new(); traces.infos().len()];
    for (place, (&(_, habit), (_, samples))) in found.iter().enumerate() {
        for &(sample, shows) in samples.iter().step_by(samples.len().div_ceil(MOST_POINTS)) {
            by_trace[sample.trace].push((place, habit, sample, shows));
        }
    }
    by_trace.iter_mut().for_each(|own| {
        own.sort_by(|a, b| a.2.step.cmp(&b.2.step).then(a.2.time.0.total_cmp(&b.2.time.0)))
    });
    let mut moments = traces.map(|index, trace| {
        let moment = |&(_, habit, sample, _): &(usize, Habit, &Sample, bool)| {
            let step = &trace.steps[sample.step];
            let ticks = &trace.recording.ticks[step.first_tick..=step.action_tick];
            let passed =
                ticks.partition_point(|tick| tick.time.reached_by(step.start + sample.time));
            moment(sample, habit, step.first_tick + passed.saturating_sub(1))
        };
        by_trace[index].iter().map(moment).collect()
    })?;
    deal_into_folds(traces, &mut moments);
    let mut places = Vec::from_iter(found.iter().map(|(&(_, habit), &(node, _))| Place {
        habit,
        node,
        rows: Vec::new(),
    }));
    by_trace
        .iter()
        .flatten()
        .enumerate()
        .for_each(|(row, &(place, .., shows))| places[place].rows.push((row, shows)));

    let mut terms = Survey::new(traces)?.terms;
    let first_notice = terms.len();
    terms.extend(notices(tree));
    let mut columns = Columns::new(terms, traces, &moments)?;
    for (term, column) in columns.terms.iter_mut().zip(&columns.columns).skip(first_notice) {
        if column.iter().all(|&value| value == 0.0 || value == 1.0) {
            term.make_flag();
        }
    }
    Ok((columns, places))
}

/// Its candidates are in the tree's order: the accepted ones, or for a Filter's habit all.
fn moment(sample: &Sample, habit: Habit, tick: usize) -> Moment {
    let alternatives = &sample.situation.alternatives;
    let counts =
        |it: &&Alternative| habit == Habit::TakesRejected || matches!(it.group, Group::Accepted(_));
    let listed = alternatives.iter().filter(counts).filter_map(|it| it.entity);
    let candidates = Vec::from_iter(listed.take(Candidates::BITS as usize));
    let taken = if let Answer::Choose(entity) = sample.answer {
        Some(entity)
    } else {
        alternatives[sample.taken()].entity
    };
    Moment {
        tick,
        fold: 0,
        chosen: candidates.iter().position(|&it| Some(it) == taken),
        candidates,
    }
}

/// The designer's own, which say what matters in this game.
fn notices(tree: &Tree) -> impl Iterator<Item = Term> {
    let notices = tree.document.elements().filter(|element| element.type_name() == "Notice");
    notices.filter_map(|notice| Term::of_notice(notice.value("name")?, notice.value("value")?))
}
