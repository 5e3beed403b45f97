use playalike_learn::statistics::grouped;
use playalike_learn::{TraceOrigin, TraceResult};
use playalike_scene::Seconds;
use playalike_tree::Tree;

use super::words;
use playalike_output::table::thousands;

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
    results: impl Iterator<Item = (&'a TraceOrigin, &'a TraceResult)>,
) -> Vec<Leftover> {
    let all = results.flat_map(|(origin, result)| {
        result.leftovers.iter().map(move |left| ((left.why, left.verb), (origin, left)))
    });
    let counted = |(key, alike): (_, Vec<(&'a TraceOrigin, &'a playalike_learn::Leftover)>)| {
        (alike.iter().map(|(_, left)| left.count).sum::<usize>(), key, alike[alike.len() / 2])
    };
    let mut groups = Vec::from_iter(grouped(all).into_iter().map(counted));
    groups.sort_by_key(|&(count, ..)| std::cmp::Reverse(count));
    let leftovers = groups.into_iter().map(|(count, (unexplained, verb), (origin, left))| {
        let place = |node| match tree.lineage(node).find(|&node| tree.info(node).name.is_some()) {
            Some(named) => {
                format!("“{}”, {}", words::label(tree, named), tree.place(node))
            }
            None => format!("{}, {}", tree.info(node).tag, tree.place(node)),
        };
        Leftover {
            count: thousands(count),
            verb: words::spaced(verb),
            reason: unexplained.reason.describe().0,
            advice: unexplained.reason.describe().1,
            place: unexplained.node.map(place).unwrap_or_default(),
            example: words::example(origin, &left.first, Seconds(0.0)),
        }
    });
    leftovers.collect()
}
