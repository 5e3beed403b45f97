//! The moments that one network learns from, in episodes, and which of them are held out.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use playalike_context::{Behavior, ContextId, FOLDS, Layout, NetworkPlan};
use playalike_scene::Random;

use super::Observation;

/// A long stay in a context is cut, so that even one take has about this many episodes.
const FEWEST_EPISODES: usize = 25;
/// The limits of that cut. Shorter episodes would be too like their neighbors to test anything.
const EPISODE_SECONDS: [f64; 2] = [3.0, 15.0];
/// Groups are held out only if they have such a share of the patterns.
const FAIR_SHARE: RangeInclusive<f64> = 0.08..=0.45;

/// One decision of one life.
#[derive(Clone, Copy)]
pub struct Example<'a> {
    pub life: &'a Observation,
    pub decision: usize,
    pub persona: &'a [f32],
}

impl<'a> Example<'a> {
    /// As in play, a life's first frame stands for those before it.
    pub fn frame(self, delay: usize) -> &'a [f32] {
        self.life.frame(self.decision.saturating_sub(delay))
    }

    pub fn before(self) -> Option<Self> {
        Some(Self { decision: self.decision.checked_sub(1)?, ..self })
    }

    pub fn code(self, output: usize) -> Option<f32> {
        self.life.codes[output][self.decision]
    }
}

/// One stay of one player in the contexts that a network plays.
#[derive(Clone)]
pub struct Episode<'a> {
    pub examples: Vec<Example<'a>>,
    /// The same moments in the mirrors, as far as they fall in the same context.
    pub reflected: Vec<Example<'a>>,
}

pub fn episodes<'a>(
    behavior: &Behavior,
    plan: &NetworkPlan,
    layout: &Layout,
    lives: &'a [Observation],
    persona_of: impl Fn(&Observation) -> &'a [f32],
) -> Vec<Episode<'a>> {
    let plays =
        |row: Option<ContextId>| row.is_some_and(|context| behavior.plays_in(plan, context));
    let in_context = lives.iter().flat_map(|life| &life.rows).filter(|&&row| plays(row)).count();
    let [shortest, longest] =
        EPISODE_SECONDS.map(|seconds| (seconds / behavior.interval.0).ceil() as usize);
    let longest = (in_context / FEWEST_EPISODES).clamp(shortest, longest);
    let is_usable = |example: &Example<'_>| {
        plays(example.life.rows[example.decision])
            && layout.learns_when.is_none_or(|column| example.frame(0)[column] != 0.0)
            && plan.outputs.iter().all(|&output| example.code(output).is_some())
    };
    let mut episodes = Vec::new();
    for life in lives {
        let (mut start, persona) = (0, persona_of(life));
        let stays = life.rows.chunk_by(|&first, &second| plays(first) == plays(second));
        for stay in stays.flat_map(|stay| stay.chunks(longest)) {
            let decisions = start..start + stay.len();
            start = decisions.end;
            let of = |life| {
                let examples =
                    decisions.clone().map(|decision| Example { life, decision, persona });
                let all: Vec<_> = examples.filter(is_usable).collect();
                if plan.is_instant { without_repeats(behavior, plan, layout, &all) } else { all }
            };
            let examples = of(life);
            if !examples.is_empty() {
                let reflected = life.reflections.iter().flat_map(of).collect();
                episodes.push(Episode { examples, reflected });
            }
        }
    }
    episodes
}

/// One example for each stretch in which the inputs stay the same. People take a moment to react,
/// so for controls it is what was held longest. A decision's label already looks ahead.
fn without_repeats<'a>(
    behavior: &Behavior,
    plan: &NetworkPlan,
    layout: &Layout,
    examples: &[Example<'a>],
) -> Vec<Example<'a>> {
    let presses_alike = |first: &Example<'_>, second: &Example<'_>| {
        plan.outputs.iter().all(|&output| first.code(output) == second.code(output))
    };
    let settled = |situation: &[Example<'a>]| match behavior.decides(plan) {
        true => situation[0],
        false => {
            situation.chunk_by(presses_alike).max_by_key(|held| held.len()).unwrap_or(situation)[0]
        }
    };
    let is_alike =
        |one: &Example<'_>, next: &Example<'_>| layout.sees_alike(one.frame(0), next.frame(0));
    examples.chunk_by(is_alike).map(settled).collect()
}

/// The episodes to train on, and those held out: whole groups of players where there are enough.
/// Each `fold` holds out another fifth.
pub fn split<'a>(episodes: Vec<Episode<'a>>, seed: u64, fold: usize) -> [Vec<Episode<'a>>; 2] {
    let group = |episode: &Episode<'a>| episode.examples[0].life.origin.player.group();
    let groups = Vec::from_iter(episodes.iter().map(group).collect::<BTreeSet<_>>());
    let offset = (Random(seed).below(FOLDS.min(episodes.len())) + fold) % FOLDS;
    let is_of_held_group = |episode: &Episode<'a>| {
        groups.partition_point(|&known| known < group(episode)) % FOLDS == offset
    };
    let size = |episode: &Episode<'_>| episode.examples.len() as f64;
    let share = episodes.iter().filter(|episode| is_of_held_group(episode)).map(size).sum::<f64>()
        / episodes.iter().map(size).sum::<f64>();
    let by_group = groups.len() >= FOLDS && FAIR_SHARE.contains(&share);
    let mut sides = [Vec::new(), Vec::new()];
    for (index, episode) in episodes.into_iter().enumerate() {
        let is_held_out =
            if by_group { is_of_held_group(&episode) } else { index % FOLDS == offset };
        sides[usize::from(is_held_out)].push(episode);
    }
    sides
}
