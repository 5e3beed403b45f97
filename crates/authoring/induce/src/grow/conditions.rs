//! Turns a modifier that nearly always fires under some condition into that condition.

use playalike_learn::Replayed;
use playalike_learn::naming::label;
use playalike_scene::Problem;
use playalike_tree::Tree;
use rayon::prelude::*;

use super::Proposal;
use super::decision_points::{Habit, Place, decision_points};
use super::editor::Editor;
use super::rules::{Miner, Rule};
use crate::write::{Node, key_of};

/// A designer wrote a node for a reason, so it must still decide somewhere.
const WIDEST: f64 = 0.95;
/// How many ways to rank targets get a search for when they hold.
const KEYS_TRIED: usize = 20;
const MOST_PROPOSALS: usize = 12;

/// The most promising first.
pub fn proposals(replayed: &Replayed<'_>) -> Result<Vec<Proposal>, Problem> {
    let (columns, places) = decision_points(replayed)?;
    let miner = Miner::new(&columns, replayed.traces.infos().iter().map(|it| it.actions).sum());
    let proposal = |place| miner.proposal(&replayed.tree, place, &places);
    let mut found: Vec<_> = places.par_iter().with_max_len(1).filter_map(proposal).collect();
    found.sort_by(|one, other| other.0.total_cmp(&one.0));
    Ok(found.into_iter().take(MOST_PROPOSALS).map(|(_, proposal)| proposal).collect())
}

/// Whether this is a check that repeats a Filter on the way, and that players ignore as they do the Filter.
fn repeats(tree: &Tree, check: &Place, filter: &Place) -> bool {
    let follows =
        tree.lineage(filter.node).nth(1).is_some_and(|branch| tree.contains(branch, check.node));
    follows
        && check.habit == Habit::GoesAhead
        && check.node > filter.node
        && check.rows.iter().all(|it| it.1)
}

impl Miner<'_> {
    /// A term that ranks targets better than the tree does, and when.
    fn key(&self, place: &Place) -> Option<((usize, bool), Rule)> {
        let columns = self.columns;
        let terms = (0..columns.terms.len())
            .filter(|&it| columns.terms[it].is_about_candidate && columns.terms[it].is_reason());
        let stakes = |key| {
            let rows = place.rows.iter().filter(|it| columns.rows[it.0].chosen.is_some());
            (
                key,
                Vec::from_iter(
                    rows.copied()
                        .filter(|&(row, fired)| fired == (columns.before_chosen(key, row) == 0)),
                ),
            )
        };
        let mut keys =
            Vec::from_iter(terms.flat_map(|term| [(term, false), (term, true)]).map(stakes));
        // One that is often wrong may still be right under some condition.
        keys.sort_by_cached_key(|(_, stakes)| {
            stakes.iter().map(|it| if it.1 { -3 } else { 1 }).sum::<i64>()
        });
        let rules = keys
            .into_iter()
            .take(KEYS_TRIED)
            .filter_map(|(key, stakes)| Some((key, self.rule(stakes, 1.0)?)));
        rules.reduce(|best, it| if it.1.gain > best.1.gain { it } else { best })
    }

    fn proposal(&self, tree: &Tree, place: &Place, places: &[Place]) -> Option<(f64, Proposal)> {
        let (editor, columns, name) =
            (Editor::new(&tree.document), self.columns, label(tree, place.node));
        let element = tree.document.element(tree.info(place.node).element);
        let (key, rule) = match place.habit {
            Habit::TakesAnother => {
                self.key(place).map(|(key, rule)| (key_of(columns, key), rule))?
            }
            _ => (Default::default(), self.rule(place.rows.clone(), WIDEST)?),
        };
        let (when, words) = (rule.text(columns), rule.words(columns));
        let (title, evidence, insertions) = match place.habit {
            Habit::PassesOver => {
                let evidence = rule.evidence("Players passed it over");
                let check = Node::new("Check")
                    .with("name", format!("not when {words}"))
                    .with("if", rule.denial(columns));
                let check = [check.comment(&evidence)];
                let insertions = match tree
                    .document
                    .children(element)
                    .next()
                    .filter(|_| element.type_name() == "Sequence")
                {
                    Some(first) => vec![editor.before(first, &check)],
                    None => editor.wrap(element, "Sequence", [&check, &[]]),
                };
                (format!("Pass over “{name}” when {words}"), evidence, insertions)
            }
            Habit::GoesAhead => {
                let evidence = rule.evidence("Players went ahead");
                let check =
                    Node::new("Check").with("name", &words).with("if", when).comment(&evidence);
                (
                    format!("Go ahead without “{name}” when {words}"),
                    evidence,
                    editor.wrap(element, "Fallback", [&[], &[check]]),
                )
            }
            Habit::TakesRejected => {
                let (title, evidence) = (
                    format!("Waive “{name}” when {words}"),
                    rule.evidence("Players took a target that fails it"),
                );
                let mut insertions =
                    editor.around_port(element, ("keep", "true"), ["", &format!(" || {when}")])?;
                for check in places.iter().filter(|check| repeats(tree, check, place)) {
                    let waiver = Node::new("Check").with("name", &words).with("if", &when);
                    let check = tree.document.element(tree.info(check.node).element);
                    insertions.extend(editor.wrap(check, "Fallback", [&[], &[waiver]]));
                }
                insertions.push(editor.remark(element, &format!("{title}. {evidence}")));
                (title, evidence, insertions)
            }
            Habit::TakesAnother => {
                let (pick, lowest) = key;
                let evidence = rule.evidence(
                    "Where that is not the target that the tree takes, players preferred it",
                );
                let (title, around) = match (when.is_empty(), element.attribute("lowest")) {
                    (true, None) => {
                        (format!("For “{name}”, take {pick}"), (&*lowest, String::new()))
                    }
                    // The designer's key stays, and settles ties.
                    (true, _) => (
                        format!("Before “{name}”, prefer {pick}"),
                        ("", format!("{lowest} + 0.001 * ")),
                    ),
                    _ => (
                        format!("For “{name}”, take {pick}, when {words}"),
                        ("path(self, it)", format!("{when} ? {lowest} : ")),
                    ),
                };
                let mut insertions =
                    editor.around_port(element, ("lowest", around.0), [&around.1, ""])?;
                insertions.push(editor.remark(element, &format!("{title}. {evidence}")));
                (title, evidence, insertions)
            }
        };
        Some((rule.gain, Proposal::new(title, evidence, insertions)))
    }
}
