//! New branches, for the actions that no leaf of a tree performs.

use std::sync::Arc;

use playalike_learn::{Gap, Traces, unperformable};
use playalike_output::Monitor;
use playalike_output::table::counted;
use playalike_scene::Problem;
use playalike_tree::{NodeId, Tree};

use super::Proposal;
use super::editor::Editor;
use crate::Induction;
use crate::jobs::Job;
use crate::search::{Branch, Plan};
use crate::write::{BranchWriter, job_name, uses};

/// For each job that the tree lacks, two proposals: its branches at the tree's start, and at its end.
pub fn proposals(
    tree: &Tree,
    traces: &Traces<'_>,
    monitor: &Monitor,
) -> Result<Vec<Vec<Proposal>>, Problem> {
    let gaps = unperformable(tree, traces.recordings)?;
    if gaps.is_empty() {
        return Ok(Vec::new());
    }
    // At the head of the list, a branch gets conditions that need none of the others.
    let fills_gap = |job: &Job, plan: &Plan| {
        let mut own = gaps.iter().filter(|gap| gap.verb == job.verb);
        own.any(|gap| plan.kinds.is_empty() || gap.kind.is_some_and(|it| plan.kinds.contains(&it)))
    };
    let mut induction = Induction::new(traces, &fills_gap, monitor)?;
    let places = keep_to_gaps(&mut induction, &gaps);
    let Induction { jobs, list, .. } = &induction;
    let (editor, document) = (Editor::new(&tree.document), &*tree.document);
    let top = document.element(tree.info(NodeId::ROOT).element);
    let main = document
        .sections("BehaviorTree")
        .find(|it| it.span.contains(&top.span.start))
        .unwrap_or(top);
    let mut top = document.children(main).next().unwrap_or(top);
    // What guards the whole tree, such as being alive, guards the new branches too.
    while let ("Sequence" | "ReactiveSequence", [guards @ .., guarded]) =
        (top.type_name(), &Vec::from_iter(document.children(top))[..])
        && guards.iter().all(|it| ["Check", "WaitUntil"].contains(&it.type_name()))
        && ["Fallback", "ReactiveFallback"].contains(&guarded.type_name())
    {
        top = guarded;
    }
    let (mut proposals, mut written) = (Vec::new(), document.text.clone());
    for &first in &places {
        let index = list[first].plan.job;
        let own =
            Vec::from_iter(places.iter().copied().filter(|&place| list[place].plan.job == index));
        if own[0] != first {
            continue;
        }
        let job = &jobs[index];
        let mut writer = BranchWriter::new(&induction, &written);
        let branches = Vec::from_iter(own.iter().map(|&place| writer.branch(place)));
        let last_resorts = own
            .iter()
            .zip(&branches)
            .map(|(&place, it)| it.clone().comment(uses(&induction, place)));
        let last_resorts = Vec::from_iter(last_resorts);
        let subtrees = Vec::from_iter(writer.approaches());
        let subtrees = (!subtrees.is_empty()).then(|| editor.after(main, &subtrees));
        written.extend(subtrees.iter().map(|it| it.text.as_str()));
        let children = Vec::from_iter(document.children(top));
        let placings = match (top.type_name(), children.first().zip(children.last())) {
            ("Fallback" | "ReactiveFallback", Some((first, last))) => {
                [vec![editor.before(first, &branches)], vec![editor.after(last, &last_resorts)]]
            }
            _ => [
                editor.wrap(top, "Fallback", [&branches, &[]]),
                editor.wrap(top, "Fallback", [&[], &last_resorts]),
            ],
        };
        let name = job_name(job, &list[first].plan.kinds, jobs);
        let is_this = |gap: &&Gap| {
            gap.verb == job.verb && gap.kind.is_none_or(|kind| job.kinds.contains(&kind))
        };
        let times = counted(gaps.iter().filter(is_this).map(|gap| gap.count).sum(), "action");
        let proposal = |(mut insertions, place): (Vec<_>, &str)| {
            insertions.extend(subtrees.clone());
            let evidence = format!("No leaf performs {times} with this verb and target.");
            Proposal::new(
                format!("Add “{name}”, {place} the tree's own branches"),
                evidence,
                insertions,
            )
        };
        proposals.push(placings.into_iter().zip(["before", "after"]).map(proposal).collect());
    }
    Ok(proposals)
}

/// The places of the branches that fill a gap. They lose the kinds that the tree has leaves for.
fn keep_to_gaps(Induction { table, jobs, list, .. }: &mut Induction, gaps: &[Gap]) -> Vec<usize> {
    let fills = |(place, branch): (usize, &mut Arc<Branch>)| {
        let (plan, job) = (&branch.plan, &jobs[branch.plan.job]);
        let mut own = gaps.iter().filter(|gap| gap.verb == job.verb);
        if plan.kinds.is_empty() {
            return own
                .any(|gap| gap.kind.is_none() || gap.kind == Some(table.player))
                .then_some(place);
        }
        let kinds =
            Vec::from_iter(own.filter_map(|gap| gap.kind).filter(|kind| plan.kinds.contains(kind)));
        if kinds.is_empty() {
            return None;
        }
        *branch = Plan { kinds, ..plan.clone() }.branch(table, jobs);
        Some(place)
    };
    list.iter_mut().enumerate().filter_map(fills).collect()
}
