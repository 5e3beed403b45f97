use playalike_learn::statistics::grouped;
use playalike_learn::{Trace, TraceResult};
use playalike_tree::Tree;

use super::words;
use crate::table::thousands;

/// The unexplained actions that share a reason, a verb and the node where regression stopped.
pub struct Leftover {
    pub count: String,
    pub verb: String,
    pub reason: &'static str,
    pub advice: &'static str,
    pub place: String,
    pub example: String,
}

/// The commonest first.
pub fn by_reason<'a>(
    tree: &Tree,
    results: impl Iterator<Item = (&'a Trace<'a>, &'a TraceResult)>,
) -> Vec<Leftover> {
    let steps = results.flat_map(|(trace, result)| {
        trace.steps.iter().zip(&result.steps).map(move |(step, verdict)| (trace, step, verdict))
    });
    let unexplained = steps.filter_map(|(trace, step, verdict)| {
        Some(((*verdict.as_ref().err()?, step.action.verb), (trace, step)))
    });
    let mut groups: Vec<_> = grouped(unexplained).into_iter().collect();
    groups.sort_by_key(|(_, steps)| std::cmp::Reverse(steps.len()));
    let leftovers = groups.into_iter().map(|((unexplained, verb), steps)| {
        let (trace, step) = steps[steps.len() / 2];
        let place = |node| match tree.lineage(node).find(|&node| tree.info(node).name.is_some()) {
            Some(named) => {
                format!("“{}”, {}", words::label(tree, named), tree.place(node))
            }
            None => format!("{}, {}", tree.info(node).tag, tree.place(node)),
        };
        Leftover {
            count: thousands(steps.len()),
            verb: words::spaced(verb),
            reason: unexplained.reason.describe().0,
            advice: unexplained.reason.describe().1,
            place: unexplained.node.map(place).unwrap_or_default(),
            example: words::example(trace, step, step.start),
        }
    });
    leftovers.collect()
}
