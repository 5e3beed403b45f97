//! Groups branches that lead to one another, such as fetching a thing and then delivering it.

use super::leaves::job_name;
use crate::Induction;
use crate::chains::is_start;
use crate::jobs::{Job, Transition};
use crate::search::{List, compete};

/// Places in the list.
pub enum Part {
    Branch(usize),
    /// Its last step first.
    Chain(Vec<usize>),
}

/// The list in the order in which it is written, which chooses as the list does.
pub fn parts(list: &List, jobs: &[Job]) -> Vec<Part> {
    let transition = |place: usize| jobs[list[place].plan.job].transition;
    let (mut chains, mut taken) = (Vec::new(), vec![false; list.len()]);
    for first in
        (0..list.len()).filter(|&place| transition(place).is_some_and(|it| is_start(it, jobs)))
    {
        let (mut chain, mut states) = (vec![first], Vec::from_iter(transition(first)));
        let mut next = 0;
        while let Some(&Transition { attribute, to, .. }) = states.get(next) {
            let follows =
                |it: Transition| (it.attribute, it.from) == (attribute, to) && !is_start(it, jobs);
            let sequels = Vec::from_iter(
                (0..list.len())
                    .filter(|&place| !taken[place] && transition(place).is_some_and(follows)),
            );
            // They move up to the first step, and so must have no rival elsewhere.
            let has_rival = |&own: &usize| {
                (0..list.len()).any(|it| !sequels.contains(&it) && compete(&list[own], &list[it]))
            };
            if !sequels.iter().any(has_rival) {
                sequels.iter().for_each(|&place| taken[place] = true);
                states.extend(sequels.iter().filter_map(|&place| transition(place)));
                chain.splice(0..0, sequels);
            }
            next += 1;
        }
        chains.extend((chain.len() > 1).then_some(chain));
    }
    let part = |place: usize| match chains.iter().find(|chain| chain.last() == Some(&place)) {
        Some(chain) => Part::Chain(chain.clone()),
        None => Part::Branch(place),
    };
    (0..list.len()).filter(|&place| !taken[place]).map(part).collect()
}

/// By the commonest way through it.
pub fn name(induction: &Induction, places: &[usize]) -> String {
    let Induction { jobs, list, .. } = induction;
    let own = || places.iter().map(|&place| &jobs[list[place].plan.job]);
    let mut steps = Vec::from_iter(own().next_back());
    while let Some(last) =
        steps.last().and_then(|job| job.transition).filter(|_| steps.len() < places.len())
    {
        let sequels = own().filter(|job| {
            job.transition.is_some_and(|it| it.from == last.to && !is_start(it, jobs))
        });
        let Some(next) = sequels.max_by_key(|job| job.rows.len()) else { break };
        steps.push(next);
    }
    let mut names =
        Vec::from_iter(steps.iter().map(|job| playalike_learn::naming::spaced(job.verb)));
    names[0] = job_name(steps[0], &steps[0].kinds, jobs);
    names.join(", then ")
}
