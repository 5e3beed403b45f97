//! What the learner should know about the game.

use std::collections::BTreeSet;

use super::Node;
use crate::Induction;
use crate::data::can_name;

/// If so many targets turn up on the way, players change their minds for them.
const MANY_NEW: f64 = 0.01;

pub fn tree(induction: &Induction, givens: impl Iterator<Item = Node>) -> Option<Node> {
    let terms = &induction.table.terms;
    let notice = |&term: &usize| {
        Node::new("Notice").with("name", terms[term].name()).with("value", terms[term].text("it"))
    };
    let mut nodes = Vec::from_iter(givens.chain(sharpen(induction)).chain(reconsider(induction)));
    nodes.extend(induction.notices.iter().map(notice));
    let tested = induction.list.iter().flat_map(|it| &it.plan.clauses).map(|it| it.condition.term);
    let masks =
        tested.chain(induction.notices.iter().copied()).filter_map(|term| terms[term].masks);
    let cues = BTreeSet::from_iter(
        masks.flat_map(|[theirs, own]| [format!("target.{theirs}"), format!("self.{own}")]),
    );
    nodes.extend(cues.into_iter().enumerate().map(|(index, cue)| {
        Node::new("Overlook").with("cue", cue).comment(if index == 0 {
            "These are sets of bits, whose size means nothing."
        } else {
            ""
        })
    }));
    let comment = "Never ticked. The Notices tell most about where players leave the tree, the most telling first.";
    (!nodes.is_empty()).then(|| {
        Node::tree("LearningSettings", Node::new("Sequence").children(nodes)).comment(comment)
    })
}

/// Elsewhere agents keep the players' own rates, as a slip costs no more than itself.
fn sharpen(Induction { jobs, is_crowded, .. }: &Induction) -> Option<Node> {
    let comment = "In a shared chain of jobs, one slip holds everybody up. So agents favor the likeliest choice and step.";
    let node = Node::new("Sharpen").with("choices", 2).with("steps", 1.7).comment(comment);
    (*is_crowded && jobs.iter().any(|job| job.transition.is_some())).then_some(node)
}

fn reconsider(Induction { table, jobs, .. }: &Induction) -> Option<Node> {
    let targets = || table.decisions.iter().filter_map(|it| it.deed.target.as_ref());
    let turns_up = |kind| {
        let own = || targets().filter(move |it| it.kind == kind);
        own().filter(|it| it.is_new).count() as f64 > MANY_NEW * own().count() as f64
    };
    let kinds = table
        .of_kind
        .keys()
        .filter(|&&kind| can_name(kind) && table.census.kinds[&kind].most <= 64 && turns_up(kind));
    let counts = Vec::from_iter(kinds.take(8).map(|kind| format!("count({kind})")));
    let node = Node::new("Reconsider");
    if !counts.is_empty() {
        return Some(
            node.with("value", counts.join(" + "))
                .comment("Players often go for a target that turned up on the way."),
        );
    }
    let has_partner = can_name(table.player) && table.census.kinds.get(&table.player)?.most > 1;
    let shared = jobs.iter().find_map(|job| job.transition).filter(|_| has_partner)?;
    let comment =
        "A player who kept to a choice would go on to do the job that another has just done.";
    Some(
        node.with("value", format!("nearest({}).{}", table.player, shared.attribute))
            .comment(comment),
    )
}
